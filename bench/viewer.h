// A level in a window of its own, drawn by the renderer with no engine around it.
#pragma once

#include "bench.h"
#include "render/renderer.h"

enum {
    BENCH_VIEW_WIDTH = 1280,
    BENCH_VIEW_HEIGHT = 720,
};

typedef struct bench_viewer {
    struct SDL_Window *window;
    void *context;
    fw_renderer *renderer;
    fw_console *console;
    FW_ARRAY(fw_scene_model) models;
    fw_scene scene;
    double drawn_time; // The scene's, at the last picture
} bench_viewer;

bool bench_viewer_open(bench_viewer *viewer, fw_vfs *vfs, fw_jobs *jobs, fw_error *error);
// From the words +CONVAR VALUE.
bool bench_viewer_set_convars(bench_viewer *viewer, const bench_arguments *arguments, fw_error *error);
// Puts the brush models where the level has them, and the eye at its first spawn point.
void bench_viewer_show(bench_viewer *viewer, const fw_level *level);
// Returns once the picture is on the screen.
void bench_viewer_draw(bench_viewer *viewer);
void bench_viewer_close(bench_viewer *viewer);
