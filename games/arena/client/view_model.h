// The weapon in the player's own hands.
#pragma once

#include "shared.h"

// Times are seconds of the game's clock. The zero value shows nothing yet.
typedef struct arena_view_model {
    bool is_shown, has_fired;
    int weapon;
    double time, drawn_time, fired_time;
    float flash_turn;
    float stride, bobbing; // Cycles, and their strength
    fw_angles aim, lag;    // It trails a turn by `lag`
    float falling_speed;   // In the last frame
    float dip, dip_speed;  // A spring, which landing pushes down
} arena_view_model;

void arena_view_model_fire(arena_view_model *self, double now);
void arena_view_model_draw(arena_view_model *self, fw_client *client, double now);
