// `profile_overlay`: the stages that took longest in the last second.
#pragma once

#include "engine/engine.h"

fw_convar *fw_profile_overlay_add_convar(fw_console *console);
// At the window's left edge, from `top` down.
void fw_profile_overlay_show(const fw_engine *engine, float top, float scale);
