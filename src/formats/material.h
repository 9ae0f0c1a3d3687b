// How a material looks, whatever file described it: layers of images that are blended in order. Zero is the default
// of every field.
#pragma once

#include <stdint.h>

#include "flywheel/math.h"

#define FW_LIQUID_OPACITY 0.65f

enum {
    FW_LAYER_LIMIT = 8,
    FW_LAYER_FRAME_LIMIT = 64,
    FW_UV_CHANGE_LIMIT = 8,
};

typedef enum fw_wave_shape {
    FW_WAVE_SINE, // This and the next two swing from -1 to 1
    FW_WAVE_TRIANGLE,
    FW_WAVE_SQUARE,
    FW_WAVE_RISING, // From 0 to 1
    FW_WAVE_FALLING,
    FW_WAVE_NOISE,
} fw_wave_shape;

// base + amplitude * shape(phase + frequency * seconds), where the shape repeats at 1.
typedef struct fw_wave {
    fw_wave_shape shape;
    float base, amplitude, phase, frequency;
} fw_wave;

typedef enum fw_uv_change_kind {
    FW_UV_TRANSFORM,  // u' = values[0] u + values[2] v + values[4]; v' takes the odd ones
    FW_UV_SCROLL,     // Two values, in images a second
    FW_UV_ROTATE,     // One value, in degrees a second about the image's middle
    FW_UV_STRETCH,    // The wave is the image's size
    FW_UV_TURBULENCE, // The wave ripples through space
} fw_uv_change_kind;

typedef struct fw_uv_change {
    fw_uv_change_kind kind;
    float values[6];
    fw_wave wave;
} fw_uv_change;

typedef enum fw_uv_source {
    FW_UV_FROM_VERTEX,
    FW_UV_FROM_LIGHTMAP,
    FW_UV_FROM_REFLECTION,
    FW_UV_FROM_POSITION,
} fw_uv_source;

// Where a layer's tint or opacity comes from.
typedef enum fw_shade_source {
    FW_SHADE_FULL,
    FW_SHADE_CONSTANT,
    FW_SHADE_WAVE,
    FW_SHADE_VERTEX,
    FW_SHADE_INVERSE_VERTEX,
    FW_SHADE_HIGHLIGHT, // Opacity only
    FW_SHADE_DISTANCE,  // Opacity only: full from values[0] units away
} fw_shade_source;

typedef struct fw_shade {
    fw_shade_source source;
    float values[3];
    fw_wave wave;
} fw_shade;

// A blend factor, as a sum: constant + color * the layer's colour + alpha * its opacity + behind * the colour behind.
typedef struct fw_blend_factor {
    int8_t constant, color, alpha, behind;
} fw_blend_factor;

typedef enum fw_alpha_test {
    FW_KEEP_ALL,
    FW_KEEP_ABOVE_ZERO,
    FW_KEEP_BELOW_HALF,
    FW_KEEP_FROM_HALF,
} fw_alpha_test;

typedef struct fw_layer {
    const char **frames; // Image names. With none the layer is white
    uint32_t frame_count;
    float frames_per_second;
    bool is_lightmap, is_clamped;
    bool is_lit; // Its image is multiplied by the light, with no layer for that

    bool is_blended; // The result is layer * own_factor + behind * behind_factor
    fw_blend_factor own_factor, behind_factor;
    fw_alpha_test alpha_test;
    float alpha_cutoff; // In place of the half of FW_KEEP_FROM_HALF
    bool writes_depth;  // One that is not blended always does
    bool needs_equal_depth;

    fw_shade tint, opacity;
    fw_uv_source uv_source;
    fw_vec3 uv_axes[2]; // For FW_UV_FROM_POSITION
    fw_uv_change uv_changes[FW_UV_CHANGE_LIMIT];
    uint32_t uv_change_count;
} fw_layer;

static inline void fw_blend_by_alpha(fw_layer *layer) {
    layer->is_blended = true;
    layer->own_factor = (fw_blend_factor){.alpha = 1};
    layer->behind_factor = (fw_blend_factor){.constant = 1, .alpha = -1};
}

typedef enum fw_sides {
    FW_SIDES_FRONT,
    FW_SIDES_BACK,
    FW_SIDES_BOTH,
} fw_sides;

typedef enum fw_billboard {
    FW_BILLBOARD_NONE,
    FW_BILLBOARD_FACING,  // Each quad faces the eye
    FW_BILLBOARD_ON_AXIS, // Each quad turns about its long axis
} fw_billboard;

// Moves vertices along their normals. The wave's phase grows with x + y + z and with u.
typedef struct fw_ripple {
    fw_wave wave;
    float cycles_per_unit, cycles_per_u;
} fw_ripple;

// Moves the whole surface by direction * wave.
typedef struct fw_sway {
    fw_wave wave;
    fw_vec3 direction;
} fw_sway;

// Among what is not opaque, lower orders are drawn first. Any number up to the last may be used.
enum {
    FW_ORDER_AUTOMATIC = 0,
    FW_ORDER_OPAQUE = 3,
    FW_ORDER_DECAL = 4,
    FW_ORDER_SEE_THROUGH = 5,
    FW_ORDER_BLENDED = 9,
    FW_ORDER_LAST = 16,
};

// The light that it gives when a level is baked, in the numbers of Quake 3's scripts.
typedef struct fw_script_light {
    float sky_strength, sun_strength;
    fw_vec3 color; // Of its emission, unless it is zero
    fw_vec3 sun_color;
    float sun_yaw, sun_elevation, sun_spread; // Degrees
} fw_script_light;

typedef struct fw_material_desc {
    fw_layer *layers;
    uint32_t layer_count;
    fw_sides sides;
    uint32_t order;
    bool is_decal, is_recessed; // It wins, or loses, against a surface in the same plane
    bool is_hidden, is_portal, has_no_mipmaps;

    fw_billboard billboard;
    fw_ripple ripple;
    fw_sway sways[3];
    uint32_t sway_count;

    bool is_sky;             // Its layers are clouds
    const char *sky_faces;   // With "_rt", "_lf", "_bk", "_ft", "_up" or "_dn", an image's name; or NULL
    const fw_layer *sky_box; // Or those six faces as layers, of which only images and coordinates count
    float cloud_height;

    float emission;             // For baking: q3map_surfacelight
    const char *emission_image; // What gives that light its colour, in place of the layers; or NULL

    fw_script_light light;

    fw_vec3 fog_color;
    float fog_distance; // Where the fog hides everything; 0 if it is no fog
} fw_material_desc;
