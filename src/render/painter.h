// Draws one pass over some triangles. It alone sets the programs and the blend, depth and texture state.
#pragma once

#include "render/looks.h"
#include "render/mesh.h"
#include "render/programs.h"
#include "render/renderer.h"
#include "render/settings.h"
#include "render/view.h"

// What the last stroke left set, so that the next sends only what differs.
typedef struct fw_paint_state {
    bool blends, multiplies, writes_depth, needs_equal_depth, culls, culls_front;
    int push;
    uint32_t image, atlas, vertex_array, index_buffer;
} fw_paint_state;

typedef struct fw_painter {
    fw_paint_state state;
    bool knows_state;
    fw_programs programs;
    uint32_t image_sampler, lightmap_sampler;
    uint32_t white, full_light;
    bool has_anisotropy;
    bool fullbright;
    fw_haze haze; // Over all that is painted
    double time;
    fw_render_stats stats;
} fw_painter;

typedef struct fw_fog {
    fw_vec3 color;
    float distance;
    fw_plane surface;
} fw_fog;

// What is drawn, and how it is placed.
typedef struct fw_stroke {
    const fw_view *view;
    const fw_mesh *mesh;
    fw_range range;        // Of the mesh's vertices, or of the indices
    uint32_t index_buffer; // Zero for none
    bool is_lines;
    uint32_t atlas;                // Zero for none
    const fw_look *look;           // NULL for still, two-sided triangles
    const uint8_t *tint;           // RGBA, or NULL
    const fw_fog *fog;             // Fades the pass out, or NULL
    const fw_light_inputs *lights; // Or NULL
} fw_stroke;

bool fw_painter_init(fw_painter *painter, const fw_gpu_limits *limits, fw_error *error);
void fw_painter_free(fw_painter *painter);
void fw_painter_begin(fw_painter *painter, const fw_render_settings *settings, double time);
// For whoever else binds a program, a texture or a vertex array, or sets the state, between two strokes.
void fw_painter_forget(fw_painter *painter);
// Leaves OpenGL's state as a new context has it.
void fw_painter_end(const fw_painter *painter);

void fw_paint(fw_painter *painter, const fw_stroke *stroke, const fw_pass *pass);
// Lays the stroke's fog over an opaque surface that has been drawn.
void fw_paint_fog(fw_painter *painter, const fw_stroke *stroke);
// Blends the vertices' own colours in.
void fw_paint_colors(fw_painter *painter, const fw_stroke *stroke);
