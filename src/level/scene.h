// What to draw of a level in one frame. The client fills it and the renderer reads it.
#pragma once

#include <stdint.h>

#include "level/actor.h"

typedef struct fw_scene_model {
    uint32_t model; // One of the level's brush models
    fw_pose pose;
    uint8_t color[4]; // Tint and opacity; all 255 leaves it as it is
} fw_scene_model;

typedef struct fw_scene_prop {
    const struct fw_model_data *model; // It lasts as long as the level
    fw_pose pose;
    float scale;
    uint8_t color[4];
} fw_scene_prop;

// Solid, turned and lit.
typedef struct fw_scene_box {
    fw_vec3 center;
    fw_axes axes;
    fw_vec3 half_size;
    uint8_t color[3];
    fw_light_sample light;
} fw_scene_box;

typedef struct fw_scene_line {
    fw_vec3 from, to;
    uint8_t color[4];
    bool through_walls;
} fw_scene_line;

typedef struct fw_scene_label {
    fw_vec3 position;
    uint8_t color[4];
    char text[96];
} fw_scene_label;

typedef struct fw_scene {
    fw_pose eye;
    // Degrees across a 4:3 picture, as in Source: a wider window sees more at the sides.
    float fov;
    double time;           // Seconds, for animated materials
    uint32_t eye_contents; // FW_CONTENTS_* at the eye, for the tint under water
    fw_haze haze;
    const fw_scene_model *models;
    uint32_t model_count;
    const fw_scene_prop *props; // One that keeps its place in the list is cheaper to draw
    uint32_t prop_count;
    const fw_scene_actor *actors;
    uint32_t actor_count;
    float view_model_fov; // 0 while view models are not shown
    const fw_scene_box *boxes;
    uint32_t box_count;
    const fw_scene_line *lines;
    uint32_t line_count;
    const fw_scene_label *labels;
    uint32_t label_count;
    const struct fw_scene_effects *effects; // May be NULL
} fw_scene;
