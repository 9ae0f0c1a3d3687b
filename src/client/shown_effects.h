// The client's effects: those that the game asks for, and those of the stock classes.
#pragma once

#include "client/placed_effects.h"

// Start one as zero.
typedef struct fw_shown_effects {
    bool is_on; // With no window nothing is kept
    fw_effects all;
    fw_placed_effects placed;
    fw_convar *decals, *dynamic, *particles, *shake;
} fw_shown_effects;

void fw_shown_effects_start(fw_shown_effects *effects, fw_console *console);
// With no level it frees everything.
void fw_shown_effects_reset(fw_shown_effects *effects, const fw_level *level);
// NULL if nobody would see them.
fw_effects *fw_client_effects(fw_client *client);
// event_effects.c: shows a stock class's event.
void fw_client_show_event(fw_client *client, const fw_game_event *event);
// Adds them to the client's scene, and shakes its eye.
void fw_client_show_effects(fw_client *client, float dt);
