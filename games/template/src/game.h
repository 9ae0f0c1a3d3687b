// What the game's files share.
#pragma once

#include <flywheel/flywheel.h>

// What the game keeps for each player. Every member has a row in the table in game.c.
typedef struct player_data {
    int gems;
} player_data;

extern const fw_game game;

void register_gem(fw_registry *registry);
void draw_hud(fw_client *client, fw_hud *hud);
