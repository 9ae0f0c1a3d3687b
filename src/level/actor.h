// A model that is posed anew in each frame of a scene.
#pragma once

#include "level/level.h"

enum {
    FW_ACTOR_LAYER_LIMIT = 12,
    FW_ACTOR_LIMIT = 4096,
};

// A clip that an entity plays: it was at `seconds` at `tick`.
typedef struct fw_clip_run {
    const char *clip;
    int64_t tick;
    float seconds, rate;
    bool loops;
} fw_clip_run;

// An fw_animation_layer, with its names looked up and its time within the clip.
typedef struct fw_scene_layer {
    uint16_t clip, first_node, end_node;
    bool adds;
    float seconds, weight;
} fw_scene_layer;

typedef struct fw_scene_actor {
    const struct fw_model_data *model; // It lasts as long as the level
    fw_pose pose;
    float scale;
    uint8_t color[4];
    uint32_t layer_count;
    fw_scene_layer layers[FW_ACTOR_LAYER_LIMIT];
    const struct fw_model_data *held; // Drawn at the node `hand`, or NULL
    uint32_t hand;
    float least_light;
    bool is_view_model; // `pose` is in the eye's frame
} fw_scene_actor;
