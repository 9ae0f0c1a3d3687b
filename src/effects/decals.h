// Marks, cut once from the triangles that the level draws.
#pragma once

#include "effects/lifetime.h"
#include "level/box_index.h"
#include "level/scene_effects.h"

enum {
    FW_DECAL_LIMIT = 2048,
    FW_DECAL_VERTEX_LIMIT = 768, // Of one
    FW_DECAL_POOL_VERTICES = 49152,
    FW_NEW_DECAL_LIMIT = 128, // In a frame
};

// Where a brush entity is drawn, until the next frame; NULL if it is not.
typedef const fw_pose *fw_find_pose(void *user, fw_entity entity);

// The zero value is empty.
typedef struct fw_decal_pool {
    struct fw_kept_decal *decals;
    fw_ring ring;
    fw_decal_vertex *vertices;
    uint64_t vertices_used; // Ever; they go round the array
    uint32_t new_count;
    fw_box_index runs; // Of `run_length` of the world's surfaces each
    uint32_t run_length;
    FW_ARRAY(fw_scene_decal) listed;
} fw_decal_pool;

// The decal is in the model's own frame. Its entity counts unless that is model 0.
void fw_cut_decal(fw_decal_pool *pool, const fw_level *level, const fw_decal *decal, uint32_t model, uint8_t image);
// Ages them, keeps the newest `limit`, and replaces `listed`.
void fw_list_decals(fw_decal_pool *pool, float dt, uint32_t limit, fw_find_pose *find_pose, void *user);
void fw_decal_pool_free(fw_decal_pool *pool);
