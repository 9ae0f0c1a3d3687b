// The renderer's convars, read afresh for each picture.
#pragma once

#include "flywheel/console.h"
#include "stream/streamer.h"

// What the graphics driver offers.
typedef struct fw_gpu_limits {
    bool is_software;
    int samples, anisotropy, texture_side;
} fw_gpu_limits;

typedef struct fw_texture_filter {
    int anisotropy;
    bool trilinear, smooth, mipmaps;
} fw_texture_filter;

typedef struct fw_render_settings {
    fw_texture_filter filter;
    int samples;          // 1 without multisampling
    float gamma_exponent; // Colours are raised to this power
    float stream_distance;
    bool no_vis, lock_pvs, wireframe, fullbright;
} fw_render_settings;

typedef struct fw_render_convars {
    const fw_console *console;
    const fw_convar *antialias, *forceaniso, *trilinear, *mipmaptextures, *filtertextures, *monitorgamma, *fullbright,
        *wireframe;
    const fw_convar *novis, *lockpvs, *streaming, *stream_budget, *stream_distance, *stream_workers, *stream_delay;
} fw_render_convars;

fw_render_convars fw_find_render_convars(const fw_console *console);
fw_gpu_limits fw_query_gpu_limits(void);
fw_render_settings fw_read_render_settings(const fw_render_convars *set, const fw_gpu_limits *limits);
fw_stream_settings fw_read_stream_settings(const fw_render_convars *set);
