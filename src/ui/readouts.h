// What is written over the game: the scene's labels, and the readouts of `cl_showfps` and `cl_showpos`.
#pragma once

#include "engine/engine.h"
#include "render/renderer.h"
#include "ui/gui.h"

typedef struct fw_readouts {
    fw_convar *show_fps, *show_position;
    // Frames are averaged over half a second, so that the figures can be read.
    double seconds, longest;
    int frames;
    double shown_mean, shown_longest;
} fw_readouts;

void fw_readouts_add_convars(fw_readouts *readouts, fw_console *console);
void fw_readouts_count_frame(fw_readouts *readouts, double seconds);
// The scene may be NULL.
bool fw_readouts_is_empty(const fw_readouts *readouts, const fw_scene *scene);
void fw_readouts_show_labels(const fw_scene *scene, const fw_renderer *renderer);
// They hang from this point, which is their top right corner.
void fw_readouts_show(const fw_readouts *readouts, const fw_engine *engine, float right, float top, float scale);
