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
    bool has_clusters, has_instance;
    uint32_t cluster_count, clusters[FW_PROP_CLUSTER_LIMIT];
    fw_prop_instance instance;
} fw_prop_slot;

typedef struct fw_prop_list {
    FW_ARRAY(fw_prop_slot) slots;
    FW_ARRAY(uint32_t) models_in_view; // Whose `in_view` is not empty
    fw_prop_instances blended;         // The furthest first
} fw_prop_list;

// Loads every prop's model, seen or not, so that none is loaded as it comes round a corner.
void fw_prop_list_build(fw_prop_list *list, fw_prop_models *models, const fw_level *level, const fw_scene *scene,
                        const fw_view *view, uint32_t eye_cluster);
void fw_prop_list_free(fw_prop_list *list);
