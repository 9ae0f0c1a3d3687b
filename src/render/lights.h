// Dynamic lights: which of a scene's count for a view, which reach a surface, and what they add to it or to a model.
#pragma once

#include "level/scene.h"
#include "level/scene_effects.h"
#include "render/view.h"

enum {
    FW_SEEN_LIGHT_LIMIT = 16
};

// In columns, so that a box is tested against several at once.
typedef struct fw_seen_lights {
    uint32_t count;
    fw_bounds bounds; // Around all
    float x[FW_SEEN_LIGHT_LIMIT], y[FW_SEEN_LIGHT_LIMIT], z[FW_SEEN_LIGHT_LIMIT], radius[FW_SEEN_LIGHT_LIMIT];
    fw_vec3 color[FW_SEEN_LIGHT_LIMIT];
} fw_seen_lights;

// Those that look largest and brightest.
void fw_choose_lights(fw_seen_lights *lights, const fw_scene *scene, const fw_view *view, const fw_level *level,
                      uint32_t eye_cluster);
// The same lights in the coordinates of a model at `pose`.
void fw_lights_from_model(fw_seen_lights *local, const fw_seen_lights *lights, fw_pose pose);
// A bit for each that reaches the box and is not behind the plane, which may be zero.
uint32_t fw_lights_reaching(const fw_seen_lights *lights, const fw_bounds *bounds, fw_plane plane);
// Adds the scene's lights to those of a model, as the shaders of props take them: `direction` is times a normal and 1.
void fw_add_dynamic_lights(const fw_scene *scene, const fw_bounds *bounds, float ambient[3], float directed[3],
                           float direction[4]);

// Sent as an array of vec4.
typedef struct fw_light_inputs {
    vec4 count; // In x
    struct {
        vec4 place; // From the eye; w: 1 / radius^2
        vec4 color;
    } lights[FW_SEEN_LIGHT_LIMIT];
} fw_light_inputs;

static inline int fw_light_vectors(const fw_light_inputs *inputs) {
    return 1 + 2 * (int)inputs->count[0];
}

// With the `chosen` ones, for the world or a model. Gives `inputs`, or NULL if there are none.
const fw_light_inputs *fw_fill_light_inputs(fw_light_inputs *inputs, const fw_seen_lights *lights, uint32_t chosen,
                                            const fw_view *view, const fw_scene_model *model);
void fw_tint_light_inputs(fw_light_inputs *tinted, const fw_light_inputs *inputs, fw_vec3 tint);

// With LIGHTS defined as 0 or not, and LIGHT_LIMIT. The normal is the triangle's own, so that the vertex stage costs no
// more. A light that grazes a surface still gives it some, as a rocket along a floor should. Colours are
// near the square root of light, so squares are added: a flash fills a shadow and does not bleach what is in the sun.
#define FW_LIGHTS_DECLARATION                                                                                          \
    "#if LIGHTS\n"                                                                                                     \
    "uniform vec4 lights[1 + 2 * LIGHT_LIMIT];\n"                                                                      \
    "vec3 dynamic_light(vec3 to_eye, vec3 baked) {\n"                                                                  \
    "    vec3 normal = cross(dFdx(to_eye), dFdy(to_eye)), sum = vec3(0);\n"                                            \
    "    normal *= inversesqrt(dot(normal, normal) + 1e-30);\n"                                                        \
    "    for (int i = 0; i < int(lights[0].x); i++) {\n"                                                               \
    "        vec4 place = lights[1 + 2 * i];\n"                                                                        \
    "        vec3 to_light = place.xyz + to_eye;\n"                                                                    \
    "        float square = dot(to_light, to_light), height = dot(to_light, normal);\n"                                \
    "        float near = max(1 - square * place.w, 0);\n"                                                             \
    "        float facing = (0.4 + 0.6 * height * inversesqrt(square + 1e-3)) * clamp(1 + height / 8, 0, 1);\n"        \
    "        sum += lights[2 + 2 * i].rgb * (near * near * max(facing, 0));\n"                                         \
    "    }\n"                                                                                                          \
    "    return sqrt(sum * sum + baked * baked) - baked;\n"                                                            \
    "}\n"                                                                                                              \
    "#endif\n"
