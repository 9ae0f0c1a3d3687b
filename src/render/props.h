// Draws a scene's props: one call for each material of each model, however many there are of it.
#pragma once

#include "render/painter.h"
#include "render/prop_list.h"

// The shaders' sources name the parts in the same order.
typedef struct fw_prop_inputs {
    vec4 to_clip[4];
    vec4 eye; // w: 1 to take texture coordinates from the reflection
    vec4 color;
    vec4 rules; // Whether it is lit, the alpha cutoff, the least opacity, and how much of what is behind it covers
} fw_prop_inputs;

typedef struct fw_prop_program {
    uint32_t handle;
    int inputs, haze;
    bool has_failed;
    fw_prop_inputs last_sent;
} fw_prop_program;

// Start one with the first three members of `models`.
typedef struct fw_prop_renderer {
    fw_prop_models models;
    fw_prop_list list;
    fw_prop_program programs[8]; // By an alpha test, haze and skinning; each is built when it is first needed
    uint32_t instance_buffer, palette_buffer, palette_texture;
    fw_prop_instances instances; // As in that buffer: the blended, the view models, then each model's opaque ones
    // What the last draw call of a series left set
    const fw_prop_program *in_use;
    const fw_prop_look *last_look;
} fw_prop_renderer;

// This follows fw_prop_list_build(), and the others follow it.
void fw_upload_props(fw_prop_renderer *props);
void fw_draw_opaque_props(fw_prop_renderer *props, fw_painter *painter, const fw_view *view);
void fw_draw_blended_props(fw_prop_renderer *props, fw_painter *painter, const fw_view *view);
// Their opaque parts, or the rest.
void fw_draw_view_models(fw_prop_renderer *props, fw_painter *painter, const fw_view *view, bool blends);
// Drops all that belongs to a level.
void fw_prop_renderer_clear(fw_prop_renderer *props);
void fw_prop_renderer_free(fw_prop_renderer *props);
