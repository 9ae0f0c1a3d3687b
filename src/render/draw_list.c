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
    NEAREST_BAND_STEP = 6 * STEPS_PER_OCTAVE, // All within 64 units is one band
};

void fw_draw_list_reset(fw_draw_list *list, const fw_render_world *world) {
    const fw_level *level = world->level;
    size_t surfaces = level->surfaces.count;
    list->has_cluster = false;
    fw_array_reserve(&list->potentially_visible, FW_MEM_RENDER, surfaces);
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
static uint32_t fog_of(const fw_draw_list *list, const fw_render_world *world, const fw_surface *surface) {
    return is_fog(world, surface->fog) ? surface->fog : list->eye_fog;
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

static void add_piece(fw_draw_list *list, const fw_render_world *world, const fw_view *view,
                      const fw_seen_lights *lights, const fw_piece *piece, uint32_t instance, bool is_translucent) {
    if (fw_dot(piece->plane.normal, view->eye) < piece->plane.distance || !fw_view_sees(view, &piece->bounds)) {
        return;
    }
    const fw_surface *surface = &world->level->surfaces.items[piece->surface];
    const fw_look *look = &world->looks[surface->material];
    float distance = fw_distance_to_bounds(view->eye, &piece->bounds);
    if (distance > list->drawn_distance && surface->section > 0) {
        return;
    }
    list->surface_count++;
    uint32_t fog = fog_of(list, world, surface);
    uint32_t group = surface->material + 4099 * (instance + 1) + 262147 * (fog + 1) + 1048583 * piece->bank;
    uint32_t reaching = lights->count ? fw_lights_reaching(lights, &piece->bounds, piece->plane) : 0;
    group ^= reaching ? 0x800000 : 0;
    fw_draw_item item = {(uint64_t)(group & 0xffffff) << KEY_GROUP_SHIFT, piece, instance, reaching};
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
        uint64_t band = (step > NEAREST_BAND_STEP ? step : NEAREST_BAND_STEP) / STEPS_PER_OCTAVE;
        item.key |= step;
        add_item(list, item, FW_PHASE_OPAQUE, 0, band);
        if (look->pass_count > 1 || fog != FW_LEVEL_NONE) {
            add_item(list, item, FW_PHASE_LAYERS, 0, 0);
        }
    } else {
        uint64_t nearness = 255 - distance_step(fw_distance(view->eye, fw_bounds_center(piece->bounds)));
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
        if (world->pieces[i]) {
            add_piece(list, world, &local, &lights, world->pieces[i], instance, placed->color[3] < 255);
        }
    }
}

// A radix sort, since qsort() allocates. The even number of rounds ends in `items`.
static void sort_items(fw_draw_list *list) {
    uint32_t count = list->items.count;
    fw_array_reserve(&list->spare_items, FW_MEM_RENDER, count);
    fw_draw_item *buffers[2] = {list->items.items, list->spare_items.items};
    for (uint32_t byte = 0; byte < KEY_BYTES; byte++) {
        const fw_draw_item *from = buffers[byte % 2];
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[(from[i].key >> 8 * byte & 255) + 1]++;
        }
        for (uint32_t value = 0; value < 256; value++) {
            starts[value + 1] += starts[value];
        }
        for (uint32_t i = 0; i < count; i++) {
            buffers[1 - byte % 2][starts[from[i].key >> 8 * byte & 255]++] = from[i];
        }
    }
}

static bool can_join(const fw_batch *a, const fw_batch *b) {
    return a->phase == b->phase && a->material == b->material && a->bank == b->bank && a->fog == b->fog &&
           a->instance == b->instance && !a->lights == !b->lights;
}

static void append_to_batches(fw_draw_list *list, const fw_render_world *world, const fw_draw_item *item) {
    const fw_surface *surface = &world->level->surfaces.items[item->piece->surface];
    fw_batch batch = {.phase = (fw_draw_phase)(item->key >> KEY_PHASE_SHIFT),
                      .material = surface->material,
                      .bank = item->piece->bank,
                      .fog = fog_of(list, world, surface),
                      .instance = item->instance,
                      .lights = item->lights,
                      .indices = {.first = list->indices.count}};
    if (list->batches.count == 0 || !can_join(&list->batches.items[list->batches.count - 1], &batch)) {
        fw_array_push(&list->batches, FW_MEM_RENDER, batch);
    }
    uint32_t count = surface->indices.count;
    fw_array_reserve(&list->indices, FW_MEM_RENDER, (size_t)list->indices.count + count);
    const uint32_t *in = world->level->indices.items + surface->indices.first;
    uint32_t *out = list->indices.items + list->indices.count;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = item->piece->first_vertex + in[i];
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
    for (uint32_t i = 0; i < list->potentially_visible.count; i++) {
        const fw_piece *piece = world->pieces[list->potentially_visible.items[i]];
        if (piece && fw_view_includes(view, &piece->bounds)) {
            add_piece(list, world, view, &list->lights, piece, FW_LEVEL_NONE, false);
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
