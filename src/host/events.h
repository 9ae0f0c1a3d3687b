// Turns the system's events into keys for the router and into the engine's input.
#pragma once

#include "host/gamepad.h"
#include "host/window.h"

typedef struct fw_events {
    fw_window *window;
    fw_router router;
    fw_gamepads gamepads;
    bool in_background, close_asked;
    fw_convar *raw_input;
    bool mouse_captured, mouse_is_raw;
    bool drop_text; // The last key was the console's, so its character is not for typing
} fw_events;

void fw_events_add_convars(fw_events *events, fw_console *console);
void fw_events_start(fw_events *events);
void fw_events_stop(fw_events *events);
// Handles all that has arrived.
fw_input fw_events_poll(fw_events *events);
