// `stream_overlay`: the level from above, with each section coloured by its state.
#pragma once

#include "render/renderer.h"

fw_convar *fw_stream_map_add_convar(fw_console *console);
// In the window's top left corner. `level` is the renderer's.
void fw_stream_map_show(const fw_renderer *renderer, const fw_level *level, fw_pose eye, float scale);
