// What moves a model: its tree of nodes, the bones that hang on them, and its clips. In map units and axes.
#pragma once

#include "base/name_map.h"
#include "base/turn.h"
#include "level/actor.h"

enum {
    FW_RIG_NODE_LIMIT = 1024, // And of bones
    FW_RIG_CLIP_LIMIT = 1024,
    FW_RIG_CHANNEL_LIMIT = 1 << 18,
    FW_RIG_NUMBER_LIMIT = 1 << 24, // In the keys of all clips
    FW_CLIP_SECONDS_LIMIT = 3600,
};

// Where a node's axes and origin lie. The axes may be of any length.
typedef struct fw_frame {
    fw_axes axes;
    fw_vec3 origin;
} fw_frame;

#define FW_PLAIN_FRAME ((fw_frame){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline fw_vec3 fw_frame_point(const fw_frame *frame, fw_vec3 point) {
    return fw_add(frame->origin, fw_rotate(&frame->axes, point));
}

static inline fw_frame fw_frame_within(const fw_frame *outer, const fw_frame *inner) {
    return (fw_frame){{fw_rotate(&outer->axes, inner->axes.forward), fw_rotate(&outer->axes, inner->axes.left),
                       fw_rotate(&outer->axes, inner->axes.up)},
                      fw_frame_point(outer, inner->origin)};
}

// A node in its parent's frame.
typedef struct fw_placing {
    fw_vec3 shift, scale;
    fw_turn turn;
} fw_placing;

// Each is followed by all that hangs from it.
typedef struct fw_rig_node {
    uint32_t parent; // Or FW_LEVEL_NONE
    uint32_t end;    // Past the last that hangs from it
    fw_placing rest;
    bool has_matrix; // That stands for `rest`, and no clip moves it
    fw_frame matrix;
} fw_rig_node;

typedef struct fw_bone {
    uint32_t node;
    fw_frame mesh; // The frame of its vertices, in the node's
} fw_bone;

typedef struct fw_influence {
    uint16_t bones[4];
    float weights[4]; // They add up to 1
} fw_influence;

typedef struct fw_bound_vertex {
    fw_vec3 position, normal;
    fw_influence influence;
} fw_bound_vertex;

typedef enum fw_channel_kind {
    FW_CHANNEL_SHIFT,
    FW_CHANNEL_SCALE,
    FW_CHANNEL_TURN,
} fw_channel_kind;

typedef enum fw_key_curve {
    FW_KEYS_STEP,
    FW_KEYS_LINEAR,
    FW_KEYS_CUBIC, // A key is three values: the slope into it, its own, and the slope out of it
} fw_key_curve;

typedef struct fw_rig_channel {
    uint32_t node;
    fw_channel_kind kind;
    fw_key_curve curve;
    uint32_t key_count;
    uint32_t times, values; // In `numbers`. A value is four of them
} fw_rig_channel;

typedef struct fw_clip {
    fw_range channels;
    float seconds;
} fw_clip;

typedef struct fw_rig {
    FW_ARRAY(fw_rig_node) nodes;
    FW_ARRAY(fw_bone) bones;
    FW_ARRAY(fw_bound_vertex) vertices; // One for each of the model's; none if it has no skin and no clip
    FW_ARRAY(fw_clip) clips;
    FW_ARRAY(fw_rig_channel) channels;
    FW_ARRAY(float) numbers;
    fw_name_map nodes_by_name, clips_by_name;
    float reach; // No mix of its clips takes a vertex further from the origin
} fw_rig;

void fw_rig_free(fw_rig *rig);
size_t fw_rig_size(const fw_rig *rig);
// Once it has its vertices.
void fw_measure_rig(fw_rig *rig);

struct fw_animation_layer;

// False if it would do nothing.
bool fw_resolve_layer(const fw_rig *rig, const struct fw_animation_layer *layer, fw_scene_layer *resolved);
// Gives each node's frame in the model.
void fw_pose_rig(const fw_rig *rig, const fw_scene_layer *layers, uint32_t count, fw_frame *nodes);
// From a bound vertex to the model, in that pose.
fw_frame fw_skin_frame(const fw_rig *rig, const fw_frame *nodes, const fw_influence *influence);
// Where a node is once its model is placed and scaled, without the node's own scale and shear.
fw_pose fw_pose_of_node(const fw_frame *node, fw_pose model, float scale);
// 0 if there is no such clip.
float fw_rig_clip_seconds(const fw_rig *rig, const char *clip);
