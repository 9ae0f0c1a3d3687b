// Draws a scene's decals, sprites and beams. Each kind takes one upload, and one call while its images are the
// engine's.
#pragma once

#include "render/effect_images.h"
#include "render/painter.h"
#include "render/world.h"

typedef struct fw_effect_vertex {
    fw_vec3 position;
    float uv[2];
    uint8_t color[4]; // What it adds, and how much it covers
} fw_effect_vertex;

// Vertices with one texture. They end where the next run starts.
typedef struct fw_effect_run {
    uint32_t texture, first;
} fw_effect_run;

// The zero value is ready to draw.
typedef struct fw_effect_renderer {
    fw_effect_images images;
    uint32_t program, vertex_array, vertex_buffer, index_buffer;
    int to_clip;
    bool has_failed;
    float area; // That this frame's sprites have covered
    FW_ARRAY(fw_effect_vertex) vertices;
    FW_ARRAY(fw_effect_run) runs;
    FW_ARRAY(uint32_t) order, spare_order; // A sort key over a sprite's number
    FW_ARRAY(uint32_t) fogs;               // The level's volumes that are in view or around the eye
} fw_effect_renderer;

typedef struct fw_effect_frame {
    fw_painter *painter;
    const fw_render_world *world;
    const fw_scene_effects *effects; // May be NULL
    const fw_view *view;
} fw_effect_frame;

// After all that is opaque.
void fw_draw_decals(fw_effect_renderer *renderer, const fw_effect_frame *frame);
// After the whole level.
void fw_draw_sprites(fw_effect_renderer *renderer, const fw_effect_frame *frame);
// After the view models, with their view.
void fw_draw_view_model_sprites(fw_effect_renderer *renderer, const fw_effect_frame *frame);
void fw_effect_renderer_free(fw_effect_renderer *renderer);
