// The arena's HUD. Its parts are in hud/.
#pragma once

#include "shared.h"

typedef struct arena_hud arena_hud;

arena_hud *arena_hud_create(void);
void arena_hud_set_up(arena_hud *self, fw_console *console);
void arena_hud_destroy(arena_hud *self);

// Each is for the client hook of the same job.
void arena_hud_forget_map(arena_hud *self);
void arena_hud_hear(arena_hud *self, fw_client *client, const fw_game_event *event);
void arena_hud_see_buttons(arena_hud *self, uint32_t buttons);
void arena_hud_update(arena_hud *self, const fw_client *client, float dt);
void arena_hud_draw(arena_hud *self, fw_client *client, fw_hud *hud);
