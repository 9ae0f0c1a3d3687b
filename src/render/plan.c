#include "render/plan.h"

#include "level/sections.h"
#include "render/animation.h"
#include "stream/wants.h"

enum {
    SMALLEST_TILE = 128,
    SAMPLED_PLACES = 32,
};

typedef FW_ARRAY(uint32_t) number_list;

static bool is_drawn(const fw_surface *surface, const fw_look *looks) {
    return surface->indices.count > 0 && (looks[surface->material].pass_count > 0 || looks[surface->material].is_sky);
}

static void list_surfaces(fw_section_plan *plan, const fw_level *level, const fw_look *looks) {
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        plan->surfaces[level->surfaces.items[i].section].count += is_drawn(&level->surfaces.items[i], looks);
    }
    for (uint32_t i = 0, first = 0; i < level->sections.count; i++) {
        uint32_t count = plan->surfaces[i].count;
        plan->surfaces[i] = (fw_range){first, 0};
        first += count;
    }
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        if (is_drawn(&level->surfaces.items[i], looks)) {
            fw_range *range = &plan->surfaces[level->surfaces.items[i].section];
            plan->drawn_surfaces[range->first + range->count++] = i;
        }
    }
}

typedef struct need_listing {
    number_list parts;
    uint32_t *listed_for; // For each texture, its last section counted from 1
    uint32_t section, first_part;
} need_listing;

static void need_texture(need_listing *listing, const fw_texture *texture) {
    if (texture && listing->listed_for[texture->number] != listing->section + 1) {
        listing->listed_for[texture->number] = listing->section + 1;
        fw_array_push(&listing->parts, FW_MEM_RENDER, listing->first_part + texture->number);
    }
}

static void need_look(need_listing *listing, const fw_look *look) {
    need_texture(listing, look->sized_by);
    for (int face = 0; look->is_sky && face < FW_SKY_FACE_COUNT; face++) {
        need_texture(listing, look->sky_faces[face]);
    }
    for (const fw_pass *pass = look->passes; pass && pass < look->passes + look->pass_count; pass++) {
        for (uint32_t frame = 0; pass->frames && frame < pass->layer->frame_count; frame++) {
            need_texture(listing, pass->frames[frame]);
        }
    }
}

static void list_needs(fw_section_plan *plan, const fw_level *level, const fw_look *looks, uint32_t texture_count,
                       fw_arena *arena) {
    need_listing listing = {.listed_for = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, texture_count),
                            .first_part = level->sections.count};
    for (; listing.section < level->sections.count; listing.section++) {
        fw_range surfaces = plan->surfaces[listing.section];
        uint32_t first = listing.parts.count;
        for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
            need_look(&listing, &looks[level->surfaces.items[plan->drawn_surfaces[i]].material]);
        }
        plan->needs[listing.section] = (fw_range){first, listing.parts.count - first};
    }
    plan->needed_parts = fw_arena_alloc(arena, listing.parts.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < listing.parts.count; i++) {
        plan->needed_parts[i] = listing.parts.items[i];
    }
    fw_array_free(&listing.parts);
    fw_free(listing.listed_for);
}

typedef struct section_size {
    uint64_t vertices, texels;
} section_size;

static section_size measure_section(fw_section_plan *plan, const fw_level *level, const fw_look *looks,
                                    uint32_t index) {
    section_size size = {0};
    plan->bounds[index] = fw_bounds_empty();
    for (uint32_t i = 0; i < plan->surfaces[index].count; i++) {
        const fw_surface *surface = &level->surfaces.items[plan->drawn_surfaces[plan->surfaces[index].first + i]];
        const fw_material_desc *desc = looks[surface->material].desc;
        float turning = desc->billboard ? fw_distance(surface->bounds.min, surface->bounds.max) : 0;
        plan->bounds[index] =
            fw_bounds_union(plan->bounds[index], fw_bounds_expand(surface->bounds, fw_material_reach(desc) + turning));
        size.vertices += surface->vertices.count;
        if (surface->lightmap != FW_LEVEL_NONE) {
            fw_texel_box box = fw_surface_texels(level, surface);
            size.texels += fw_texel_box_area(box);
            while ((box.right - box.left > plan->tile_side || box.bottom - box.top > plan->tile_side) &&
                   4 * plan->tile_side <= plan->side_limit) {
                plan->tile_side *= 2;
            }
        }
    }
    return size;
}

static fw_outlook sample_place(const fw_level *level, uint32_t sample, float distance) {
    if (!fw_level_has_visibility(level)) {
        fw_bounds bounds = level->sections.items[sample * level->sections.count / SAMPLED_PLACES].bounds;
        return (fw_outlook){.eye = fw_bounds_center(bounds), .cluster = FW_LEVEL_NONE, .distance = distance};
    }
    const fw_vis_leaf *leaves = level->visibility.leaves.items;
    uint32_t count = level->visibility.leaves.count, leaf = sample * count / SAMPLED_PLACES;
    while (leaf + 1 < count && leaves[leaf].cluster == FW_LEVEL_NONE) {
        leaf++;
    }
    return (fw_outlook){.eye = fw_bounds_center(leaves[leaf].bounds), .cluster = leaves[leaf].cluster};
}

// Of the sections that are wanted, or with no `wants` of all. Packing leaves a share of each tile empty.
static fw_gpu_room add_up(const fw_section_plan *plan, const section_size *sizes, uint32_t count,
                          const uint8_t *wants) {
    fw_gpu_room room = {0};
    uint64_t tile = (uint64_t)plan->tile_side * plan->tile_side * 7 / 8;
    for (uint32_t i = 0; i < count; i++) {
        if (!wants || wants[i] != FW_WANT_NONE) {
            room.vertices += (uint32_t)sizes[i].vertices;
            room.tiles += (uint32_t)((sizes[i].texels + tile - 1) / tile);
        }
    }
    return room;
}

static uint32_t between(uint32_t value, uint32_t least, uint32_t most) {
    return value < least ? least : value > most ? most : value;
}

// Twice the most that a still eye wants, for what lies ahead and what lingers.
static void guess_working_set(fw_section_plan *plan, const fw_level *level, const section_size *sizes, float distance) {
    fw_gpu_room *most = &plan->working_set, whole = add_up(plan, sizes, level->sections.count, NULL);
    fw_wants wants;
    fw_wants_init(&wants, level, plan->bounds);
    for (uint32_t sample = 0; sample < SAMPLED_PLACES; sample++) {
        fw_outlook outlook = sample_place(level, sample, distance);
        fw_wants_update(&wants, &outlook);
        fw_gpu_room room = add_up(plan, sizes, level->sections.count, wants.of_section);
        most->vertices = between(2 * room.vertices, most->vertices, whole.vertices);
        most->tiles = between(2 * room.tiles, most->tiles, whole.tiles);
    }
    fw_wants_free(&wants);
}

fw_section_plan fw_plan_sections(const fw_level *level, const fw_look *looks, const fw_textures *textures,
                                 float distance, fw_arena *arena) {
    uint32_t count = level->sections.count;
    fw_section_plan plan = {.surfaces = fw_arena_alloc(arena, count * sizeof(fw_range)),
                            .drawn_surfaces = fw_arena_alloc(arena, level->surfaces.count * sizeof(uint32_t)),
                            .bounds = fw_arena_alloc(arena, count * sizeof(fw_bounds)),
                            .needs = fw_arena_alloc(arena, count * sizeof(fw_range)),
                            .side_limit = textures->side_limit};
    list_surfaces(&plan, level, looks);
    if (count > 1) {
        list_needs(&plan, level, looks, textures->all.count, arena);
        plan.tile_side = SMALLEST_TILE;
        section_size *sizes = FW_NEW_ARRAY(FW_MEM_RENDER, section_size, count);
        for (uint32_t i = 0; i < count; i++) {
            sizes[i] = measure_section(&plan, level, looks, i);
        }
        guess_working_set(&plan, level, sizes, distance);
        fw_free(sizes);
    }
    return plan;
}
