// The few shader programs that draw every material. They are few because a software rasteriser compiles each, for each
// blend and depth state, to machine code.
#pragma once

#include <cglm/types.h>

#include "base/error.h"
#include "render/haze.h"
#include "render/lights.h"

typedef enum fw_program_kind {
    FW_PROGRAM_PLAIN,       // An opaque image, lit: most of any picture
    FW_PROGRAM_LAYER,       // Any pass
    FW_PROGRAM_UNLIT_LAYER, // The same without the cost of the lightmap
    FW_PROGRAM_FOG_LAYER,   // Any pass, faded by fog
    FW_PROGRAM_COUNT,
} fw_program_kind;

enum {
    FW_IMAGE_UNIT,
    FW_LIGHTMAP_UNIT,
};

// These two are sent as arrays of vec4. The shaders' sources name their parts in the same order.
typedef struct fw_vertex_inputs {
    vec4 to_clip[4];
    vec4 eye;         // w: 1 if the pass is lit
    vec4 tint;        // Added to the next
    vec4 vertex_tint; // Times the vertex's colour
    vec4 u_row;       // Times (u, v, 1), then the weight of the highlight in the opacity
    vec4 v_row;       // The same, then the weight of the distance
    vec4 uv_weights;  // Of the vertex's coordinates, the lightmap's and the reflection's; w: the turbulence's phase
    vec4 u_axis, v_axis;
    vec4 turbulence;
    vec4 ripple;        // Base, phase, cycles per unit, cycles per u
    vec4 ripple_shapes; // Amplitudes of sine, triangle, square and rising waves
    vec4 left, up;      // For facing billboards, else zero; left.w is 1 for those on an axis
    vec4 fog_surface;   // Its dot product with a position is the depth in the fog
} fw_vertex_inputs;

typedef struct fw_fragment_inputs {
    vec4 weights; // fw_pass_blend's color, color_by_alpha, alpha and constant
    vec4 alpha;   // cover and cover_by_alpha; then a fragment is dropped if its opacity * z < w
    vec4 uv_box;  // Coordinates are clamped between xy and zw
    vec4 fog;     // The eye's depth in it, and 1 / its distance; the pass's strength is z + w * the fog's
    vec4 neutral; // The output that changes nothing
} fw_fragment_inputs;

typedef struct fw_program {
    unsigned handle;
    int vertex_inputs, fragment_inputs, haze, lights;
    bool has_failed;
    // What it was last sent. Uniforms start as zeros too.
    fw_vertex_inputs vertex;
    fw_fragment_inputs fragment;
} fw_program;

typedef struct fw_programs {
    fw_program kinds[FW_PROGRAM_COUNT][4]; // By haze, plus two for dynamic lights. Each is built when first needed
    // With a pipeline, the kinds are fragment stages only and share this vertex stage, which is then compiled once.
    unsigned pipeline;
    fw_program vertex_stage;
    const fw_program *in_use; // NULL if that is not known
} fw_programs;

bool fw_programs_init(fw_programs *programs, bool share_vertex_stage, fw_error *error);
void fw_programs_free(fw_programs *programs);
// False if the driver refuses the program, which is logged once. The plain one ignores `fragment`, and the last
// two may be NULL.
bool fw_use_program(fw_programs *programs, fw_program_kind kind, const fw_vertex_inputs *vertex,
                    const fw_fragment_inputs *fragment, const fw_haze_inputs *haze, const fw_light_inputs *lights);
void fw_use_no_program(const fw_programs *programs);

// Zero if it fails. Each source follows a version line and `defines`. With one NULL, it is a stage for a pipeline.
unsigned fw_link_program(const char *defines, const char *vertex_source, const char *fragment_source, fw_error *error);
