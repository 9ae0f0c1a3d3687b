// The order of a bake.
#include "bake/solver.h"

#include "base/os.h"

enum {
    JOBS_A_THREAD_RUN = 256, // Work is handed out in this many pieces at most
    PREVIEW_BLOCKS = 1024,
    FINAL_RAY_BUDGET = 40 << 20,
    QUICK_RAYS = 6,
    EARLY_BOUNCE_RAYS = 12,
    EARLY_BOUNCES = 2,
};

// The rough cost of each step, for the progress shown.
enum {
    QUICK_COST = 2,
    DIRECT_COST = 10,
    RAYS_A_COST = 6,
    PROBE_CELL_COST = 8,
};

#define PREVIEW_SECONDS 1.0

typedef struct sharing {
    fw_solver *solver;
    fw_job *job;
    void *user;
    uint32_t count, run;
} sharing;

static void do_run(void *user, uint32_t index) {
    const sharing *self = user;
    for (uint32_t i = index * self->run;
         i < (index + 1) * self->run && i < self->count && !fw_solver_is_cancelled(self->solver); i++) {
        self->job(self->user, i);
    }
}

void fw_solver_share(fw_solver *solver, fw_job *job, void *user, uint32_t count) {
    sharing self = {solver, job, user, count, count / JOBS_A_THREAD_RUN + 1};
    fw_job_group group = {0};
    fw_jobs_submit(solver->jobs, &group, do_run, &self, (count + self.run - 1) / self.run);
    fw_jobs_wait(solver->jobs, &group);
}

uint64_t fw_solver_measure_materials(fw_solver *solver) {
    fw_color_bake_materials(solver->materials, solver->level, solver->vfs, solver->jobs, &solver->is_cancelled);
    uint64_t hash = FW_HASH_START;
    for (uint32_t i = 0; i < solver->level->materials.count; i++) {
        if (solver->materials[i].is_used) {
            hash =
                fw_hash_value(fw_hash_value(hash, solver->materials[i].reflectance), solver->materials[i].glow_color);
        }
    }
    return hash;
}

typedef struct pass {
    fw_solver *solver;
    uint32_t first_block, cost;
    fw_direct_quality quality;
    uint32_t ray_count, round;
} pass;

static void light_block(void *user, uint32_t index) {
    const pass *self = user;
    fw_light_block(self->solver, &self->solver->blocks.items[self->first_block + index], self->quality);
    atomic_fetch_add(&self->solver->work_done, self->cost);
}

static void gather_block(void *user, uint32_t index) {
    const pass *self = user;
    fw_solver *solver = self->solver;
    fw_range luxels = solver->blocks.items[index].luxels;
    for (uint32_t i = luxels.first; i < luxels.first + luxels.count; i++) {
        const fw_luxel *luxel = &solver->luxels.items[solver->order[i]];
        fw_random random = fw_solver_random(solver->order[i], self->round);
        solver->gathered[solver->order[i]] =
            fw_gather_light(solver, luxel->position, luxel->normal, self->ray_count, &random);
    }
    atomic_fetch_add(&solver->work_done, self->ray_count / RAYS_A_COST);
}

static void light_probe_cell(void *user, uint32_t index) {
    const pass *self = user;
    fw_light_probe_cell(self->solver, index, self->quality.grain, self->ray_count);
    atomic_fetch_add(&self->solver->work_done, self->cost);
}

// A step of brightness that is `shown` on the screen, about where it is half lit.
static float grain_of(const fw_solver *solver, float shown) {
    return solver->lights.atmosphere.gamma > 1 ? shown / 3 : shown;
}

static void publish(fw_solver *solver) {
    if (fw_solver_is_cancelled(solver)) {
        return;
    }
    fw_total_light(solver);
    fw_baked_light light = fw_paint_lightmaps(solver);
    if (fw_solver_is_cancelled(solver)) {
        fw_free(light.bytes);
    } else {
        solver->publish(solver->user, light);
    }
}

static void gather(fw_solver *solver, uint32_t round, uint32_t ray_count, int blurs) {
    fw_solver_share(solver, gather_block, &(pass){solver, .ray_count = ray_count, .round = round},
                    solver->blocks.count);
    for (int i = 0; i < blurs && !fw_solver_is_cancelled(solver); i++) {
        fw_smooth_light(solver, &solver->gathered, 1);
    }
}

static void build_solids(fw_solver *solver) {
    const fw_level *level = solver->level;
    fw_brush *brushes = FW_NEW_ARRAY(FW_MEM_BAKE, fw_brush, level->brushes.count);
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        brushes[i] = (fw_brush){level->brushes.items[i].sides, solver->occluders.opaque_brushes[i]};
    }
    solver->solid_level = *level;
    solver->solid_level.brushes.items = brushes;
    solver->solid_level.models.count = 1;
    solver->solids =
        fw_collision_build(&solver->solid_level, &(fw_collision_options){.jobs = solver->jobs, .skip_triangles = true});
}

static void prepare(fw_solver *solver) {
    solver->occluders = fw_list_occluders(solver->level, solver->materials);
    solver->rays = fw_rays_build(solver->occluders.triangles.items, solver->occluders.triangles.count, false);
    build_solids(solver);
    fw_add_glowing_surfaces(&solver->lights, solver->level, solver->materials, solver->occluders.origins);
    fw_fit_lights(solver);
    fw_place_luxels(solver);
    fw_link_luxels(solver);
    fw_group_luxels(solver);
    fw_vec3 **lights[] = {&solver->direct, &solver->gathered, &solver->scratch, &solver->total};
    for (size_t i = 0; i < FW_COUNT(lights); i++) {
        *lights[i] = FW_NEW_ARRAY(FW_MEM_BAKE, fw_vec3, solver->luxels.count);
    }
    solver->probes = FW_NEW_ARRAY(FW_MEM_BAKE, fw_light_probe, fw_probe_count(&solver->grid));
}

// One ray to each light, from the eye outwards. A large level shows how far that has come.
static void light_quickly(fw_solver *solver) {
    for (uint32_t i = 0; i < solver->luxels.count; i++) {
        float shade = FW_UNLIT_SHADE + fw_dot(solver->luxels.items[i].normal, FW_UNLIT_SHADE_SLOPE);
        solver->direct[i] = fw_grey(solver->lights.atmosphere.gamma > 1 ? shade * shade : shade);
    }
    pass quick = {solver, .cost = QUICK_COST, .quality = {grain_of(solver, 0.08f), 1}, .ray_count = QUICK_RAYS / 2};
    for (double shown = fw_os_time(); quick.first_block < solver->blocks.count; quick.first_block += PREVIEW_BLOCKS) {
        if (fw_os_time() > shown + PREVIEW_SECONDS) {
            publish(solver);
            shown = fw_os_time();
        }
        uint32_t left = solver->blocks.count - quick.first_block;
        fw_solver_share(solver, light_block, &quick, left < PREVIEW_BLOCKS ? left : PREVIEW_BLOCKS);
    }
    fw_smooth_light(solver, &solver->direct, 2);
    memset(solver->total, 0, solver->luxels.count * sizeof *solver->total);
    if (!fw_vec3_is_zero(solver->lights.atmosphere.sky)) {
        gather(solver, 1, QUICK_RAYS, 4);
    }
    publish(solver);
}

static void light_probes(fw_solver *solver) {
    pass probes = {solver, .cost = PROBE_CELL_COST, .quality.grain = grain_of(solver, 0.04f), .ray_count = 16};
    fw_solver_share(solver, light_probe_cell, &probes, fw_probe_cell_count(&solver->grid));
}

static void clean_up(fw_solver *solver) {
    void *blocks[] = {solver->direct, solver->gathered, solver->scratch,       solver->total,
                      solver->probes, solver->order,    solver->luxel_of_texel};
    for (size_t i = 0; i < FW_COUNT(blocks); i++) {
        fw_free(blocks[i]);
    }
    fw_array_free(&solver->blocks);
    fw_array_free(&solver->luxels);
    fw_collision_destroy(solver->solids);
    fw_free(solver->solid_level.brushes.items);
    fw_rays_free(&solver->rays);
    fw_occluders_free(&solver->occluders);
}

bool fw_solver_run(fw_solver *solver) {
    prepare(solver);
    uint32_t final_rays = (uint32_t)fw_clamp((float)FINAL_RAY_BUDGET / (float)(solver->luxels.count + 1), 48, 128);
    uint32_t block_cost =
        QUICK_COST + DIRECT_COST + EARLY_BOUNCES * (EARLY_BOUNCE_RAYS / RAYS_A_COST) + final_rays / RAYS_A_COST + 1;
    solver->work_planned = solver->blocks.count * block_cost + fw_probe_cell_count(&solver->grid) * PROBE_CELL_COST;

    solver->stage = FW_BAKE_DIRECT;
    light_quickly(solver);

    solver->stage = FW_BAKE_BOUNCES;
    for (uint32_t bounce = 0; bounce < EARLY_BOUNCES && !fw_solver_is_cancelled(solver); bounce++) {
        gather(solver, 2 + bounce, EARLY_BOUNCE_RAYS, 4);
        fw_total_light(solver);
    }
    light_probes(solver);
    publish(solver);

    solver->stage = FW_BAKE_REFINING;
    fw_solver_share(solver, light_block,
                    &(pass){solver, .cost = DIRECT_COST, .quality = {grain_of(solver, 0.012f), 16}},
                    solver->blocks.count);
    fw_smooth_light(solver, &solver->direct, 8);
    publish(solver);
    gather(solver, 2 + EARLY_BOUNCES, final_rays, 2);
    publish(solver);

    clean_up(solver);
    return !fw_solver_is_cancelled(solver);
}
