// The grid of probes that lights models.
#include "bake/solver.h"

enum {
    PROBE_BUDGET = 1 << 16,
    CELL_SIDE = 4, // Probes that share a list of lights
    CELL_SIZE = CELL_SIDE * CELL_SIDE * CELL_SIDE,
};

fw_light_grid fw_plan_probes(const fw_level *level) {
    fw_bounds bounds = level->models.items[0].bounds;
    for (float step = 64;;
         step +=
         16 * floorf(step / 64)) { // NOLINT(cert-flp30-c,clang-analyzer-security.FloatLoopCounter): whole numbers
        // Off the round numbers, on which floors and walls tend to lie.
        fw_light_grid grid = {.origin = fw_add(bounds.min, fw_v3(21.5f, 21.5f, 21.5f)), .spacing = fw_grey(step)};
        for (int axis = 0; axis < 3; axis++) {
            grid.size[axis] = (uint32_t)(fw_vec3_at(fw_sub(bounds.max, bounds.min), axis) / step) + 1;
        }
        if (fw_probe_count(&grid) <= PROBE_BUDGET) {
            return grid;
        }
    }
}

static uint32_t cells_along(const fw_light_grid *grid, int axis) {
    return (grid->size[axis] + CELL_SIDE - 1) / CELL_SIDE;
}

uint32_t fw_probe_cell_count(const fw_light_grid *grid) {
    return cells_along(grid, 0) * cells_along(grid, 1) * cells_along(grid, 2);
}

static uint8_t turn_of(float degrees) {
    return (uint8_t)(lrintf(degrees * 256 / 360) & 255);
}

static fw_light_probe make_probe(const fw_atmosphere *air, fw_probe_light direct, fw_vec3 gathered) {
    // Lights from opposite sides leave no direction, and count as ambient.
    float agreement = fw_min(fw_length(direct.towards) / fw_max(fw_strongest(direct.color), 1e-9f), 1);
    fw_vec3 ambient = fw_add_scaled(gathered, direct.color, (1 - agreement) / 3);
    fw_vec3 shade = fw_expose_light(air, ambient),
            lit = fw_expose_light(air, fw_add_scaled(ambient, direct.color, agreement));
    fw_vec3 way = direct.towards;
    fw_light_probe probe = {.polar = turn_of(fw_atan2(sqrtf(way.x * way.x + way.y * way.y), way.z)),
                            .azimuth = turn_of(fw_atan2(way.y, way.x))};
    // All zeros would mean that it is in a wall.
    fw_store_light(fw_lighter(shade, fw_grey(FW_BAKED_LIGHT_SCALE / 255)), probe.ambient);
    fw_store_light(fw_sub(lit, shade), probe.directed);
    return probe;
}

void fw_light_probe_cell(fw_solver *solver, uint32_t cell, float grain, uint32_t ray_count) {
    const fw_light_grid *grid = &solver->grid;
    const uint32_t first[3] = {cell % cells_along(grid, 0) * CELL_SIDE,
                               cell / cells_along(grid, 0) % cells_along(grid, 1) * CELL_SIDE,
                               cell / cells_along(grid, 0) / cells_along(grid, 1) * CELL_SIDE};
    fw_vec3 points[CELL_SIZE];
    uint32_t indices[CELL_SIZE], count = 0;
    fw_bounds bounds = fw_bounds_empty();
    for (uint32_t i = 0; i < CELL_SIZE; i++) {
        uint32_t x = first[0] + i % CELL_SIDE, y = first[1] + i / CELL_SIDE % CELL_SIDE,
                 z = first[2] + i / CELL_SIDE / CELL_SIDE;
        fw_vec3 point = fw_add(grid->origin, fw_tint(grid->spacing, fw_v3((float)x, (float)y, (float)z)));
        if (x < grid->size[0] && y < grid->size[1] && z < grid->size[2] && !fw_solver_is_solid(solver, point)) {
            bounds = fw_bounds_add_point(bounds, point);
            points[count] = point;
            indices[count++] = x + grid->size[0] * (y + grid->size[1] * z);
        }
    }
    if (count == 0) {
        return;
    }
    fw_probe_light direct[CELL_SIZE] = {0};
    fw_light_points(solver, bounds, points, count, cell, grain, direct);
    for (uint32_t i = 0; i < count; i++) {
        fw_random random = fw_solver_random(indices[i], 0);
        fw_vec3 above = fw_gather_light(solver, points[i], fw_v3(0, 0, 1), ray_count, &random);
        fw_vec3 below = fw_gather_light(solver, points[i], fw_v3(0, 0, -1), ray_count, &random);
        solver->probes[indices[i]] = make_probe(&solver->lights.atmosphere, direct[i], fw_lerp(above, below, 0.4f));
    }
}
