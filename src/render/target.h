// Where a picture is drawn: straight into the window, or first into buffers that multisampling or gamma need.
#pragma once

#include "base/error.h"
#include "render/settings.h"

typedef struct fw_render_target {
    int width, height, samples; // Of the buffers; all zero while there are none
    bool is_usable;
    bool has_tried_window, resolves_to_window; // Some drivers do that only between equal formats
    unsigned drawn_frame, color_buffer, depth_buffer;
    unsigned resolved_frame, resolved_texture;
    unsigned gamma_program, backdrop_program, vertex_array;
    int exponent_location;
    bool is_filled;
} fw_render_target;

bool fw_render_target_init(fw_render_target *target, const fw_gpu_limits *limits, fw_error *error);
// Binds it and clears its depths. Its colours may be the last picture's until fw_render_target_fill().
void fw_render_target_begin(fw_render_target *target, const fw_render_settings *settings, int width, int height);
// Blackens what has no depth yet. It comes before anything is blended, and leaves OpenGL's state changed.
void fw_render_target_fill(fw_render_target *target);
// Brings the picture to the window.
void fw_render_target_end(fw_render_target *target, const fw_render_settings *settings);
void fw_render_target_free(fw_render_target *target);
