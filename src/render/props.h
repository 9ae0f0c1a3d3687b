// Draws a scene's props: one call for each material of each model, however many there are of it.
#pragma once

#include "render/painter.h"
#include "render/prop_list.h"

typedef struct fw_prop_program {
    uint32_t handle;
    int inputs, haze;
    bool has_failed;
} fw_prop_program;

// Start one with the first three members of `models`.
typedef struct fw_prop_renderer {
    fw_prop_models models;
    fw_prop_list list;
    fw_prop_program programs[8]; // By an alpha test, haze and skinning; each is built when it is first needed
    uint32_t instance_buffer, palette_buffer, palette_texture;
} fw_prop_renderer;

// These follow fw_prop_list_build(), in this order.
void fw_draw_opaque_props(fw_prop_renderer *props, fw_painter *painter, const fw_view *view);
void fw_draw_blended_props(fw_prop_renderer *props, fw_painter *painter, const fw_view *view);
void fw_draw_view_models(fw_prop_renderer *props, fw_painter *painter, const fw_view *view);
// Drops all that belongs to a level.
void fw_prop_renderer_clear(fw_prop_renderer *props);
void fw_prop_renderer_free(fw_prop_renderer *props);
