// The user command: everything that a player asks for in one tick.
#ifndef FLYWHEEL_COMMAND_H
#define FLYWHEEL_COMMAND_H

#include <stdint.h>

#include "flywheel/math.h"

enum {
    FW_BUTTON_ATTACK = 1 << 0,
    FW_BUTTON_JUMP = 1 << 1,
    FW_BUTTON_DUCK = 1 << 2,
    FW_BUTTON_FORWARD = 1 << 3,
    FW_BUTTON_BACK = 1 << 4,
    FW_BUTTON_USE = 1 << 5,
    FW_BUTTON_LEFT = 1 << 7,
    FW_BUTTON_RIGHT = 1 << 8,
    FW_BUTTON_MOVE_LEFT = 1 << 9,
    FW_BUTTON_MOVE_RIGHT = 1 << 10,
    FW_BUTTON_ATTACK2 = 1 << 11,
    FW_BUTTON_RELOAD = 1 << 13,
    FW_BUTTON_SCORE = 1 << 16,
    FW_BUTTON_SPEED = 1 << 17,
    FW_BUTTON_WALK = 1 << 18,
    FW_BUTTON_ZOOM = 1 << 19,
    FW_BUTTON_ATTACK3 = 1 << 25,
};

typedef struct fw_user_command {
    uint32_t number; ///< Its client's own count, from 1. A stand-in for a missing command repeats it: time by `tick`
    int64_t tick;    ///< The tick that it is meant for
    fw_angles view_angles;
    float forward, side, up; ///< The speed asked for, in units a second. Positive `side` is to the right
    uint32_t buttons;        ///< FW_BUTTON_*
    uint8_t impulse;
} fw_user_command;

#endif
