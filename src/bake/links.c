// Which luxels are neighbours, which of those see each other, and which are worked on together.
#include <stdlib.h>

#include "bake/solver.h"

enum {
    BLOCK_SIZE = 64,
    LINKS_A_JOB = 1024,
};

#define LARGEST_BLOCK_SIDE 384.0f
// A texel that counts for less than this beyond a wall does not show there.
#define LEAST_SHARE 0.02f

static void name_neighbours(fw_solver *solver, const fw_chart *chart) {
    static const int steps[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    for (uint32_t y = 0; y < chart->height; y++) {
        for (uint32_t x = 0; x < chart->width; x++) {
            const uint32_t *texel = &solver->luxel_of_texel[fw_chart_texel(&solver->charts, chart, x, y)];
            for (int way = 0; *texel != FW_LEVEL_NONE && way < 8; way++) {
                uint32_t *neighbour = &solver->luxels.items[*texel].neighbours[way];
                if (*neighbour == FW_LEVEL_NONE) {
                    *neighbour = texel[(ptrdiff_t)steps[way][1] * solver->charts.side + steps[way][0]];
                }
            }
        }
    }
}

static void look_round(const fw_solver *solver, fw_luxel *luxel) {
    luxel->is_buried = fw_solver_is_solid(solver, luxel->position);
    for (int way = 0; way < 8; way++) {
        if (luxel->neighbours[way] == FW_LEVEL_NONE) {
            continue;
        }
        const fw_luxel *other = &solver->luxels.items[luxel->neighbours[way]];
        float rise = fw_bulge_between(luxel, other);
        fw_vec3 here = fw_add_scaled(luxel->position, luxel->normal, rise),
                there = fw_add_scaled(other->position, other->normal, rise);
        if (!fw_rays_block(&solver->rays, here, there)) {
            luxel->open |= (uint8_t)(1 << way);
            continue;
        }
        fw_ray_hit ahead = fw_cast_ray(&solver->rays, here, fw_sub(there, here), 1);
        fw_ray_hit back = fw_cast_ray(&solver->rays, there, fw_sub(here, there), 1);
        // Behind a patch or under terrain, which have no inside.
        luxel->is_buried |= ahead.triangle != FW_RAY_MISS && !ahead.is_front &&
                            solver->occluders.owners.items[ahead.triangle].is_curved;
        luxel->walled |= (uint8_t)((back.reach > LEAST_SHARE) << way);
    }
}

static void look_round_some(void *user, uint32_t job) {
    fw_solver *solver = user;
    for (uint32_t i = job * LINKS_A_JOB;
         i < (job + 1) * LINKS_A_JOB && i < solver->luxels.count && !fw_solver_is_cancelled(solver); i++) {
        look_round(solver, &solver->luxels.items[i]);
    }
}

void fw_link_luxels(fw_solver *solver) {
    for (uint32_t i = 0; i < solver->charts.all.count; i++) {
        name_neighbours(solver, &solver->charts.all.items[i]);
    }
    fw_solver_share(solver, look_round_some, solver, (solver->luxels.count + LINKS_A_JOB - 1) / LINKS_A_JOB);
    for (uint32_t i = 0; i < solver->luxels.count; i++) {
        fw_luxel *luxel = &solver->luxels.items[i];
        for (int way = 0; way < 8; way++) {
            if (luxel->neighbours[way] == FW_LEVEL_NONE || solver->luxels.items[luxel->neighbours[way]].is_buried) {
                luxel->open &= (uint8_t) ~(1 << way);
                luxel->walled &= (uint8_t) ~(1 << way);
            }
        }
    }
}

// Along a curve that fills space in cubes of 32 units, and repeats after 32,768.
static uint64_t place_on_curve(fw_vec3 point) {
    uint64_t place = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t cell = (uint32_t)(int32_t)floorf(fw_vec3_at(point, axis) / 32);
        for (int bit = 0; bit < 10; bit++) {
            place |= (uint64_t)(cell >> bit & 1) << (3 * bit + axis);
        }
    }
    return place;
}

static void put_nearest_first(fw_solver *solver) {
    uint32_t count = solver->blocks.count;
    uint64_t *keys = FW_NEW_ARRAY(FW_MEM_BAKE, uint64_t, count);
    fw_luxel_block *sorted = FW_NEW_ARRAY(FW_MEM_BAKE, fw_luxel_block, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint64_t)fw_clamp(fw_distance(fw_bounds_center(solver->blocks.items[i].bounds), solver->eye) / 512,
                                     0, 1e6f)
                      << 32 |
                  i;
    }
    qsort(keys, count, sizeof *keys, fw_compare_u64);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = solver->blocks.items[(uint32_t)keys[i]];
    }
    fw_free(solver->blocks.items);
    solver->blocks.items = sorted;
    solver->blocks.capacity = count;
    fw_free(keys);
}

void fw_group_luxels(fw_solver *solver) {
    uint64_t *keys = FW_NEW_ARRAY(FW_MEM_BAKE, uint64_t, solver->luxels.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < solver->luxels.count; i++) {
        if (!solver->luxels.items[i].is_buried) {
            keys[count++] = place_on_curve(solver->luxels.items[i].position) << 32 | i;
        }
    }
    qsort(keys, count, sizeof *keys, fw_compare_u64);
    solver->order = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        solver->order[i] = (uint32_t)keys[i];
        fw_vec3 point = solver->luxels.items[solver->order[i]].position;
        fw_luxel_block *last = i > 0 ? &solver->blocks.items[solver->blocks.count - 1] : NULL;
        fw_bounds grown = fw_bounds_add_point(last ? last->bounds : fw_bounds_empty(), point);
        if (last && last->luxels.count < BLOCK_SIZE &&
            fw_strongest(fw_sub(grown.max, grown.min)) <= LARGEST_BLOCK_SIDE) {
            last->luxels.count++;
            last->bounds = grown;
        } else {
            fw_array_push(&solver->blocks, FW_MEM_BAKE, (fw_luxel_block){{i, 1}, {point, point}});
        }
    }
    fw_free(keys);
    put_nearest_first(solver);
}
