// The engine's side of the HUD and of typed chat.
#pragma once

#include "engine/engine.h"
#include "hud/hud.h"

// From now on each frame is recorded in it. With NULL, as at the start, the game's `hud_draw` is not called.
void fw_engine_set_hud(fw_engine *engine, fw_hud *hud);
// At the end of render.start.
void fw_engine_record_hud(fw_engine *engine, bool has_scene, float dt);
// Between frames: the local player says one line, which is never read as commands.
void fw_engine_say(fw_engine *engine, const char *text, bool to_team);
