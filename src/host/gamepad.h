// Gamepads, which may come and go. Buttons and triggers are keys; all pads drive the one player.
#pragma once

#include <SDL.h>

#include "host/router.h"

enum {
    FW_GAMEPAD_LIMIT = 8
};

typedef struct fw_gamepads {
    fw_convar *dead_zone;
    SDL_GameController *pads[FW_GAMEPAD_LIMIT];
    float axes[SDL_CONTROLLER_AXIS_MAX];
    bool trigger_pulled[2];
    fw_key pad_direction, menu_direction; // What is held on the direction pad, and on that or the left stick
    double repeat_time;
} fw_gamepads;

void fw_gamepads_add_convars(fw_gamepads *gamepads, fw_console *console);
// Those that are already plugged in then arrive as events.
void fw_gamepads_start(void);
void fw_gamepads_stop(fw_gamepads *gamepads);
// Ignores events of other kinds.
void fw_gamepads_handle(fw_gamepads *gamepads, const SDL_Event *event, fw_router *router);
void fw_gamepads_read_sticks(const fw_gamepads *gamepads, fw_input *input);
// Once a frame. In the menu the left stick acts as the direction pad, and both repeat.
void fw_gamepads_steer_menu(fw_gamepads *gamepads, fw_router *router);
