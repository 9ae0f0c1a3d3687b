// Made-up events for a window on SDL's offscreen driver, and a map to use them in.
#pragma once

#include <SDL.h>

#include "support/support.h"

// A floor and a place to stand.
static const char floor_map[] = "{\n\"classname\" \"worldspawn\"\n{\n"
                                "( -4096 0 0 ) ( -4096 1 0 ) ( -4096 0 1 ) floor 0 0 0 1 1\n"
                                "( 4096 0 0 ) ( 4096 0 1 ) ( 4096 1 0 ) floor 0 0 0 1 1\n"
                                "( 0 -4096 0 ) ( 0 -4096 1 ) ( 1 -4096 0 ) floor 0 0 0 1 1\n"
                                "( 0 4096 0 ) ( 1 4096 0 ) ( 0 4096 1 ) floor 0 0 0 1 1\n"
                                "( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) floor 0 0 0 1 1\n"
                                "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) floor 0 0 0 1 1\n"
                                "}\n}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 32\"\n}\n";

static inline void send(SDL_Event event) {
    assert_int_equal(SDL_PushEvent(&event), 1);
}

static inline void key_down(SDL_Scancode scancode, bool repeat) {
    send((SDL_Event){.key = {.type = SDL_KEYDOWN, .repeat = repeat, .keysym.scancode = scancode}});
}

static inline void key_up(SDL_Scancode scancode) {
    send((SDL_Event){.key = {.type = SDL_KEYUP, .keysym.scancode = scancode}});
}

static inline void tap(SDL_Scancode scancode) {
    key_down(scancode, false);
    key_up(scancode);
}

static inline void type(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    fw_copy_text(event.text.text, sizeof event.text.text, text);
    send(event);
}
