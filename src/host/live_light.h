// Gives the renderer the level, and for an uncompiled one each newer light as it is baked.
#pragma once

#include "bake/lighting.h"
#include "ui/ui.h"

typedef struct fw_live_light {
    fw_convar *mode, *threads, *shows_progress;
    fw_engine *engine; // These three are NULL while no window is open
    fw_renderer *renderer;
    fw_ui *ui;
    fw_lighting *lighting;
    double start_time;
    char text[64];
} fw_live_light;

void fw_live_light_add_commands(fw_live_light *light, fw_console *console);
void fw_live_light_open(fw_live_light *light, fw_engine *engine, fw_renderer *renderer, fw_ui *ui);
void fw_live_light_close(fw_live_light *light);
// Cancels any bake. Once it returns, nothing reads the previous level. NULL leaves nothing to draw.
void fw_live_light_show_level(fw_live_light *light, const fw_level *level);
// Once a frame.
void fw_live_light_update(fw_live_light *light);
