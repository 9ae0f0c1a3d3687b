#include "render/clumps.h"

#include <stdlib.h>

#include "render/section.h"

// A clump's surfaces have their middles in one cube of this side, and none is longer.
#define CELL_SIDE 512.0f

enum {
    ANY_FACING = 6,
};

typedef struct member {
    struct {
        uint32_t material, fog, facing;
        int32_t cell[3];
        uint32_t loner; // Differs in all that stay alone
    } kind;
    uint32_t piece;
} member;

// Along which axis, and which way. Those that face alike can still be culled by a plane.
static uint32_t facing_of(fw_vec3 normal) {
    for (int axis = 0; axis < 3; axis++) {
        if (fw_vec3_at(normal, axis) != 0 && fw_vec3_at(normal, (axis + 1) % 3) == 0 &&
            fw_vec3_at(normal, (axis + 2) % 3) == 0) {
            return 2 * (uint32_t)axis + (fw_vec3_at(normal, axis) < 0);
        }
    }
    return ANY_FACING;
}

// Blended surfaces are ordered one by one, and each surface's own middle says whether it is in the 3D sky.
static bool may_join(const fw_level *level, const fw_look *look, const fw_piece *piece) {
    fw_range world = level->models.items[0].surfaces;
    fw_vec3 size = fw_sub(piece->bounds.max, piece->bounds.min);
    return piece->surface - world.first < world.count && (look->is_opaque || look->is_sky) && size.x <= CELL_SIDE &&
           size.y <= CELL_SIDE && size.z <= CELL_SIDE &&
           !(level->sky_room.scale > 0 &&
             fw_bounds_overlap(level->sky_room.bounds, fw_bounds_expand(piece->bounds, 2 * CELL_SIDE)));
}

static member describe(const fw_level *level, const fw_look *looks, const fw_piece *piece, uint32_t index) {
    const fw_surface *surface = &level->surfaces.items[piece->surface];
    member self = {{surface->material, surface->fog, .facing = facing_of(piece->plane.normal)}, index};
    if (may_join(level, &looks[surface->material], piece)) {
        for (int axis = 0; axis < 3; axis++) {
            float cell = floorf(fw_vec3_at(fw_bounds_center(piece->bounds), axis) / CELL_SIDE);
            self.kind.cell[axis] = (int32_t)fw_clamp(cell, -1e9f, 1e9f);
        }
    } else {
        self.kind.loner = index + 1;
    }
    return self;
}

static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    int order = memcmp(&a->kind, &b->kind, sizeof a->kind);
    return order ? order : (a->piece > b->piece) - (a->piece < b->piece);
}

static void add_to_clump(fw_clump *clump, const fw_level *level, const fw_piece *piece, uint32_t *indices) {
    fw_range own = level->surfaces.items[piece->surface].indices;
    for (uint32_t i = 0; i < own.count; i++) {
        indices[i] = piece->first_vertex + level->indices.items[own.first + i];
    }
    clump->index_count += own.count;
    clump->surface_count++;
    clump->bounds = fw_bounds_union(clump->bounds, piece->bounds);
    clump->plane.distance = fw_min(clump->plane.distance, piece->plane.distance);
}

fw_clumps fw_join_pieces(const fw_level *level, const fw_look *looks, fw_piece *pieces, uint32_t count) {
    if (count == 0) {
        return (fw_clumps){0};
    }
    member *members = FW_NEW_ARRAY(FW_MEM_RENDER, member, count);
    size_t index_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        members[i] = describe(level, looks, &pieces[i], i);
        index_count += level->surfaces.items[pieces[i].surface].indices.count;
    }
    qsort(members, count, sizeof *members, compare_members);
    fw_clumps clumps = {.indices = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, index_count)};
    uint32_t *indices = clumps.indices;
    for (uint32_t i = 0; i < count; i++) {
        fw_piece *piece = &pieces[members[i].piece];
        const fw_surface *surface = &level->surfaces.items[piece->surface];
        if (i == 0 || memcmp(&members[i].kind, &members[i - 1].kind, sizeof members->kind) != 0) {
            fw_array_push(&clumps.all, FW_MEM_RENDER,
                          (fw_clump){piece->bounds, piece->plane, surface->material, surface->fog, surface->section,
                                     piece->surface, .indices = indices});
        }
        piece->clump = clumps.all.count - 1;
        fw_clump *clump = &clumps.all.items[piece->clump];
        add_to_clump(clump, level, piece, indices);
        indices += surface->indices.count;
        if (clump->surface_count > 1 && members[i].kind.facing == ANY_FACING) {
            clump->plane = (fw_plane){0};
        }
    }
    fw_free(members);
    return clumps;
}

void fw_clumps_free(fw_clumps *clumps) {
    fw_array_free(&clumps->all);
    fw_free(clumps->indices);
    *clumps = (fw_clumps){0};
}
