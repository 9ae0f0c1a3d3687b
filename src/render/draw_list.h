// What a frame draws, and in what order: the surfaces that may be seen, sorted and joined into batches.
#pragma once

#include "level/scene.h"
#include "render/clump_set.h"
#include "render/lights.h"
#include "render/world.h"

typedef enum fw_draw_phase {
    FW_PHASE_OPAQUE,  // The first pass of opaque materials, near to far so that little is shaded twice
    FW_PHASE_LAYERS,  // Their other passes, and fog
    FW_PHASE_SKY_FOG, // The sky is drawn before this, which lays fog over its surfaces
    FW_PHASE_BLENDED, // Every pass of the rest, by their order and then far to near
} fw_draw_phase;

// Surfaces that one draw call a pass covers.
typedef struct fw_batch {
    fw_draw_phase phase;
    uint32_t material, bank, fog;
    uint32_t instance; // Among the scene's models, or FW_LEVEL_NONE for the world
    uint32_t lights;   // A bit for each of the list's that reaches it
    fw_range indices;
} fw_batch;

typedef struct fw_draw_item {
    uint64_t key;
    const fw_clump *clump;
    uint32_t instance, lights;
} fw_draw_item;

typedef FW_ARRAY(fw_draw_item) fw_draw_items;

// The zero value is empty. It keeps its memory from frame to frame.
typedef struct fw_draw_list {
    FW_ARRAY(fw_batch) batches;
    FW_ARRAY(uint32_t) indices;
    const fw_look *sky; // The nearest in view, or NULL
    uint32_t surface_count;
    fw_seen_lights lights;

    FW_ARRAY(uint32_t) potentially_visible; // Surfaces
    fw_clump_set candidates;                // Theirs, each once
    bool has_candidates;
    uint64_t world_changes; // When those were found
    bool has_cluster;
    uint32_t cluster;
    FW_ARRAY(bool) surface_marks;
    fw_draw_items items, spare_items;
    float sky_distance, drawn_distance;
    uint32_t eye_fog;
} fw_draw_list;

// Forgets the previous world, and makes room for all of this one.
void fw_draw_list_reset(fw_draw_list *list, const fw_render_world *world);
// Chooses the cluster and the distance, and gives what the streamer must have in place before the list is built.
fw_outlook fw_draw_list_aim(fw_draw_list *list, const fw_render_world *world, const fw_view *view,
                            const fw_render_settings *settings);
void fw_draw_list_build(fw_draw_list *list, const fw_render_world *world, const fw_scene *scene, const fw_view *view);
void fw_draw_list_free(fw_draw_list *list);
