#include "render/draw_list.h"

// An item's key, from its most significant byte: phase and order, band of distance, three bytes that are the same for
// surfaces that can share a batch, and distance again.
enum {
    KEY_BYTES = 6,
    KEY_PHASE_SHIFT = 45,
    KEY_ORDER_SHIFT = 40,
    KEY_BAND_SHIFT = 32,
    KEY_GROUP_SHIFT = 8,
    STEPS_PER_OCTAVE = 8,
    NEAREST_BAND_STEP = 6 * STEPS_PER_OCTAVE,   // All within 64 units is one band
    FURTHEST_BAND_STEP = 10 * STEPS_PER_OCTAVE, // So is all beyond 1024, which has many materials on few pixels
};

void fw_draw_list_reset(fw_draw_list *list, const fw_render_world *world) {
    const fw_level *level = world->level;
    size_t surfaces = level->surfaces.count;
    list->has_cluster = false;
    fw_array_reserve(&list->potentially_visible, FW_MEM_RENDER, surfaces);
    fw_clump_set_reserve(&list->candidates, level->surfaces.count);
    fw_array_reserve(&list->surface_marks, FW_MEM_RENDER, surfaces);
    fw_array_reserve(&list->items, FW_MEM_RENDER, 2 * surfaces);
    fw_array_reserve(&list->spare_items, FW_MEM_RENDER, 2 * surfaces);
    fw_array_reserve(&list->batches, FW_MEM_RENDER, 2 * surfaces);
    fw_array_reserve(&list->indices, FW_MEM_RENDER, 2 * (size_t)level->indices.count);
}

void fw_draw_list_free(fw_draw_list *list) {
    fw_array_free(&list->batches);
    fw_array_free(&list->indices);
    fw_array_free(&list->potentially_visible);
    fw_clump_set_free(&list->candidates);
    fw_array_free(&list->surface_marks);
    fw_array_free(&list->items);
    fw_array_free(&list->spare_items);
}

static void find_potentially_visible(fw_draw_list *list, const fw_render_world *world, uint32_t cluster) {
    const fw_level *level = world->level;
    const fw_visibility *visibility = &level->visibility;
    bool *marks = list->surface_marks.items;
    memset(marks, cluster == FW_LEVEL_NONE, level->surfaces.count * sizeof *marks);
    for (uint32_t i = 0; cluster != FW_LEVEL_NONE && i < visibility->leaves.count; i++) {
        const fw_vis_leaf *leaf = &visibility->leaves.items[i];
        if (leaf->cluster != FW_LEVEL_NONE && fw_level_cluster_sees(level, cluster, leaf->cluster)) {
            for (uint32_t j = 0; j < leaf->surfaces.count; j++) {
                marks[visibility->leaf_surfaces.items[leaf->surfaces.first + j]] = true;
            }
        }
    }
    fw_range surfaces = level->models.items[0].surfaces;
    list->potentially_visible.count = 0;
    for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
        if (marks[i]) {
            fw_array_push(&list->potentially_visible, FW_MEM_RENDER, i);
        }
    }
    list->cluster = cluster;
    list->has_cluster = true;
    list->has_candidates = false;
}

static void find_candidates(fw_draw_list *list, const fw_render_world *world) {
    bool *is_taken = list->surface_marks.items;
    memset(is_taken, 0, world->level->surfaces.count * sizeof *is_taken);
    list->candidates.count = 0;
    for (uint32_t i = 0; i < list->potentially_visible.count; i++) {
        const fw_clump *clump = world->clumps[list->potentially_visible.items[i]];
        if (clump && !is_taken[clump->first_surface]) {
            is_taken[clump->first_surface] = true;
            fw_clump_set_add(&list->candidates, clump);
        }
    }
    list->has_candidates = true;
    list->world_changes = world->changes;
}

static bool is_fog(const fw_render_world *world, uint32_t fog) {
    return fog != FW_LEVEL_NONE && world->looks[world->level->fogs.items[fog].material].desc->fog_distance > 0;
}

static uint32_t fog_at(const fw_render_world *world, fw_vec3 point) {
    for (uint32_t i = 0; i < world->level->fogs.count; i++) {
        if (is_fog(world, i) && fw_bounds_overlap(world->level->fogs.items[i].bounds, (fw_bounds){point, point})) {
            return i;
        }
    }
    return FW_LEVEL_NONE;
}

// What lies outside every fog is still seen through the one that the eye is in.
static uint32_t fog_of(const fw_draw_list *list, const fw_render_world *world, const fw_clump *clump) {
    return is_fog(world, clump->fog) ? clump->fog : list->eye_fog;
}

// Roughly STEPS_PER_OCTAVE * log2(distance), from a float's own bits.
static uint64_t distance_step(float distance) {
    float clamped = fw_clamp(distance, 1, 1e9f);
    uint32_t bits;
    memcpy(&bits, &clamped, sizeof bits);
    return (bits >> 20) - 127 * STEPS_PER_OCTAVE;
}

static void add_item(fw_draw_list *list, fw_draw_item item, fw_draw_phase phase, uint64_t order, uint64_t band) {
    item.key |= (uint64_t)phase << KEY_PHASE_SHIFT | order << KEY_ORDER_SHIFT | band << KEY_BAND_SHIFT;
    fw_array_push(&list->items, FW_MEM_RENDER, item);
}

static void add_clump(fw_draw_list *list, const fw_render_world *world, const fw_view *view,
                      const fw_seen_lights *lights, const fw_clump *clump, uint32_t instance, bool is_translucent) {
    const fw_look *look = &world->looks[clump->material];
    float distance = fw_distance_to_bounds(view->eye, &clump->bounds);
    if (distance > list->drawn_distance && clump->section > 0) {
        return;
    }
    list->surface_count += clump->surface_count;
    uint32_t fog = fog_of(list, world, clump);
    uint32_t group = clump->material + 4099 * (instance + 1) + 262147 * (fog + 1) + 1048583 * clump->bank;
    uint32_t reaching = lights->count ? fw_lights_reaching(lights, &clump->bounds, clump->plane) : 0;
    group ^= reaching ? 0x800000 : 0;
    fw_draw_item item = {(uint64_t)(group & 0xffffff) << KEY_GROUP_SHIFT, clump, instance, reaching};
    if (look->is_sky) {
        if (!list->sky || distance < list->sky_distance) {
            list->sky = look;
            list->sky_distance = distance;
        }
        if (fog != FW_LEVEL_NONE) {
            add_item(list, item, FW_PHASE_SKY_FOG, 0, 0);
        }
    } else if (look->is_opaque && !is_translucent) {
        uint64_t step = distance_step(distance);
        uint64_t band = step < NEAREST_BAND_STEP    ? NEAREST_BAND_STEP
                        : step > FURTHEST_BAND_STEP ? FURTHEST_BAND_STEP
                                                    : step;
        item.key |= step;
        add_item(list, item, FW_PHASE_OPAQUE, 0, band / STEPS_PER_OCTAVE);
        if (look->pass_count > 1 || fog != FW_LEVEL_NONE) {
            add_item(list, item, FW_PHASE_LAYERS, 0, 0);
        }
    } else {
        uint64_t nearness = 255 - distance_step(fw_distance(view->eye, fw_bounds_center(clump->bounds)));
        uint32_t order = is_translucent ? FW_ORDER_BLENDED : look->order;
        add_item(list, item, FW_PHASE_BLENDED, order, order <= FW_ORDER_DECAL ? 0 : nearness);
    }
}

static void add_model(fw_draw_list *list, const fw_render_world *world, const fw_view *view,
                      const fw_scene_model *placed, uint32_t instance) {
    if (placed->model >= world->level->models.count || placed->color[3] == 0) {
        return;
    }
    fw_bounds bounds = fw_bounds_move(world->level->models.items[placed->model].bounds, placed->pose.origin);
    if (!fw_view_includes(view, &bounds)) {
        return;
    }
    fw_view local = fw_view_from_model(view, placed->pose);
    fw_seen_lights lights;
    fw_lights_from_model(&lights, &list->lights, placed->pose);
    fw_range surfaces = world->level->models.items[placed->model].surfaces;
    for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
        const fw_clump *clump = world->clumps[i];
        if (clump && clump->first_surface == i && fw_dot(clump->plane.normal, local.eye) >= clump->plane.distance &&
            fw_view_sees(&local, &clump->bounds)) {
            add_clump(list, world, &local, &lights, clump, instance, placed->color[3] < 255);
        }
    }
}

// A radix sort, since qsort() allocates. A byte that is the same in all takes no round.
static void sort_items(fw_draw_list *list) {
    uint32_t count = list->items.count, sizes[KEY_BYTES][256] = {0};
    fw_array_reserve(&list->spare_items, FW_MEM_RENDER, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = list->items.items[i].key;
        for (uint32_t byte = 0; byte < KEY_BYTES; byte++, key >>= 8) {
            sizes[byte][key & 255]++;
        }
    }
    for (uint32_t byte = 0; count > 0 && byte < KEY_BYTES; byte++) {
        fw_draw_items from = list->items;
        uint32_t *places = sizes[byte];
        if (places[from.items[0].key >> 8 * byte & 255] == count) {
            continue;
        }
        for (uint32_t value = 0, place = 0; value < 256; value++) {
            place += places[value];
            places[value] = place - places[value];
        }
        for (uint32_t i = 0; i < count; i++) {
            list->spare_items.items[places[from.items[i].key >> 8 * byte & 255]++] = from.items[i];
        }
        list->items = list->spare_items;
        list->items.count = count;
        list->spare_items = from;
    }
}

static bool can_join(const fw_batch *a, const fw_batch *b) {
    return a->phase == b->phase && a->material == b->material && a->bank == b->bank && a->fog == b->fog &&
           a->instance == b->instance && !a->lights == !b->lights;
}

static void append_to_batches(fw_draw_list *list, const fw_render_world *world, const fw_draw_item *item) {
    const fw_clump *clump = item->clump;
    fw_batch batch = {.phase = (fw_draw_phase)(item->key >> KEY_PHASE_SHIFT),
                      .material = clump->material,
                      .bank = clump->bank,
                      .fog = fog_of(list, world, clump),
                      .instance = item->instance,
                      .lights = item->lights,
                      .indices = {.first = list->indices.count}};
    if (list->batches.count == 0 || !can_join(&list->batches.items[list->batches.count - 1], &batch)) {
        fw_array_push(&list->batches, FW_MEM_RENDER, batch);
    }
    uint32_t count = clump->index_count;
    fw_array_reserve(&list->indices, FW_MEM_RENDER, (size_t)list->indices.count + count);
    uint32_t *out = list->indices.items + list->indices.count;
    memcpy(out, clump->indices, count * sizeof *out);
    for (uint32_t i = 0, first = clump->first_vertex; first > 0 && i < count; i++) {
        out[i] += first;
    }
    list->indices.count += count;
    list->batches.items[list->batches.count - 1].indices.count += count;
    list->batches.items[list->batches.count - 1].lights |= item->lights;
}

fw_outlook fw_draw_list_aim(fw_draw_list *list, const fw_render_world *world, const fw_view *view,
                            const fw_render_settings *settings) {
    uint32_t cluster = settings->no_vis            ? FW_LEVEL_NONE
                       : world->section_count == 1 ? fw_level_cluster_at(world->level, view->eye)
                                                   : fw_nearest_cluster(world->level, view->eye);
    if (!list->has_cluster || (cluster != list->cluster && !settings->lock_pvs)) {
        find_potentially_visible(list, world, cluster);
    }
    fw_outlook outlook = {.eye = view->eye, .cluster = list->cluster, .distance = settings->stream_distance};
    memcpy(outlook.sides, view->sides, sizeof outlook.sides);
    list->drawn_distance = fw_drawn_distance(world->level, outlook.cluster, outlook.distance);
    return outlook;
}

void fw_draw_list_build(fw_draw_list *list, const fw_render_world *world, const fw_scene *scene, const fw_view *view) {
    list->items.count = list->batches.count = list->indices.count = list->surface_count = 0;
    list->sky = NULL;
    fw_choose_lights(&list->lights, scene, view, world->level, list->cluster);
    list->eye_fog = fog_at(world, view->eye);
    if (!list->has_candidates || list->world_changes != world->changes) {
        find_candidates(list, world);
    }
    fw_clump_set_cull(&list->candidates, view);
    for (uint32_t i = 0; i < list->candidates.seen.count; i++) {
        const fw_clump *clump = list->candidates.seen.items[i];
        if (!view->sky_room || fw_view_includes(view, &clump->bounds)) {
            add_clump(list, world, view, &list->lights, clump, FW_LEVEL_NONE, false);
        }
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        add_model(list, world, view, &scene->models[i], i);
    }
    sort_items(list);
    for (uint32_t i = 0; i < list->items.count; i++) {
        append_to_batches(list, world, &list->items.items[i]);
    }
}
