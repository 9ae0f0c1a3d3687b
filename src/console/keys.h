// Keys, mouse buttons and gamepad controls, under Source's names.
#pragma once

#include <stdbool.h>

// A key with a printable character is that character's ASCII code, in lower case.
typedef enum fw_key {
    FW_KEY_NONE = 0,
    FW_KEY_SPACE = ' ',
    FW_KEY_TAB = 128,
    FW_KEY_ENTER,
    FW_KEY_ESCAPE,
    FW_KEY_BACKSPACE,
    FW_KEY_UPARROW,
    FW_KEY_DOWNARROW,
    FW_KEY_LEFTARROW,
    FW_KEY_RIGHTARROW,
    FW_KEY_ALT,
    FW_KEY_CTRL,
    FW_KEY_SHIFT,
    FW_KEY_RALT,
    FW_KEY_RCTRL,
    FW_KEY_RSHIFT,
    FW_KEY_LWIN,
    FW_KEY_RWIN,
    FW_KEY_APP,
    FW_KEY_F1,
    FW_KEY_F12 = FW_KEY_F1 + 11,
    FW_KEY_INS,
    FW_KEY_DEL,
    FW_KEY_PGUP,
    FW_KEY_PGDN,
    FW_KEY_HOME,
    FW_KEY_END,
    FW_KEY_PAUSE,
    FW_KEY_CAPSLOCK,
    FW_KEY_NUMLOCK,
    FW_KEY_SCROLLLOCK,
    FW_KEY_KP_HOME,
    FW_KEY_KP_UPARROW,
    FW_KEY_KP_PGUP,
    FW_KEY_KP_LEFTARROW,
    FW_KEY_KP_5,
    FW_KEY_KP_RIGHTARROW,
    FW_KEY_KP_END,
    FW_KEY_KP_DOWNARROW,
    FW_KEY_KP_PGDN,
    FW_KEY_KP_ENTER,
    FW_KEY_KP_INS,
    FW_KEY_KP_DEL,
    FW_KEY_KP_SLASH,
    FW_KEY_KP_MULTIPLY,
    FW_KEY_KP_MINUS,
    FW_KEY_KP_PLUS,
    FW_KEY_MOUSE1,
    FW_KEY_MOUSE2,
    FW_KEY_MOUSE3,
    FW_KEY_MOUSE4,
    FW_KEY_MOUSE5,
    FW_KEY_MWHEELUP,
    FW_KEY_MWHEELDOWN,
    FW_KEY_A_BUTTON,
    FW_KEY_B_BUTTON,
    FW_KEY_X_BUTTON,
    FW_KEY_Y_BUTTON,
    FW_KEY_BACK,
    FW_KEY_START,
    FW_KEY_STICK1,
    FW_KEY_STICK2,
    FW_KEY_L_SHOULDER,
    FW_KEY_R_SHOULDER,
    FW_KEY_L_TRIGGER,
    FW_KEY_R_TRIGGER,
    FW_KEY_UP,
    FW_KEY_DOWN,
    FW_KEY_LEFT,
    FW_KEY_RIGHT,
    FW_KEY_COUNT,
} fw_key;

// Ignores letter case. FW_KEY_NONE if there is no such key.
fw_key fw_key_from_name(const char *name);
// NULL if the number is no key.
const char *fw_key_name(fw_key key);

static inline bool fw_key_is_gamepads(fw_key key) {
    return key >= FW_KEY_A_BUTTON;
}
