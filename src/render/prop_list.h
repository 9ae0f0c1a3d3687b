// Which of a scene's props are seen, where, and in what light.
#pragma once

#include "level/scene.h"
#include "render/prop_models.h"
#include "render/view.h"

enum {
    FW_PROP_CLUSTER_LIMIT = 16 // One that touches more counts as seen from everywhere
};

// What was worked out for a place in the scene's list. It holds until the prop there differs.
typedef struct fw_prop_slot {
    fw_scene_prop prop;
    fw_bounds bounds;
    bool is_moving, has_clusters, has_instance;
    uint32_t cluster_count, clusters[FW_PROP_CLUSTER_LIMIT];
    fw_prop_instance instance;
} fw_prop_slot;

typedef struct fw_bone_rows {
    float rows[3][4];
} fw_bone_rows;

typedef struct fw_prop_list {
    FW_ARRAY(fw_prop_slot) slots;
    FW_ARRAY(uint32_t) models_in_view; // Whose `in_view` is not empty
    fw_prop_instances blended;         // The furthest first
    fw_prop_instances view_models;
    FW_ARRAY(fw_bone_rows) palettes;
    uint64_t round; // Counts its builds
} fw_prop_list;

// Loads every prop's model, seen or not, so that none is loaded as it comes round a corner.
void fw_prop_list_build(fw_prop_list *list, fw_prop_models *models, const fw_level *level, const fw_scene *scene,
                        const fw_view *view, uint32_t eye_cluster);
void fw_prop_list_free(fw_prop_list *list);

// The steps of that, which props and actors share.
bool fw_slot_is_seen(fw_prop_slot *slot, const fw_level *level, const fw_view *view, uint32_t eye_cluster);
void fw_place_instance(fw_prop_slot *slot);
void fw_light_instance(fw_prop_slot *slot, const fw_level *level, float least);
// All of a model's copies that are at rest have one palette.
void fw_rest_instance(fw_prop_list *list, fw_prop_model *model, fw_prop_instance *instance);
// With the dynamic lights.
fw_prop_instance fw_instance_in_scene(const fw_prop_slot *slot, const fw_scene *scene);
void fw_list_instance(fw_prop_list *list, fw_prop_model *model, const fw_prop_slot *slot, const fw_scene *scene,
                      fw_vec3 eye);

// actor_list.c
uint32_t fw_add_palette(fw_prop_list *list, const fw_rig *rig, const fw_frame *nodes);
void fw_list_actors(fw_prop_list *list, fw_prop_models *models, const fw_level *level, const fw_scene *scene,
                    const fw_view *view, uint32_t eye_cluster);
