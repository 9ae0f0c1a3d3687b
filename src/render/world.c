#include "render/world.h"

static size_t gpu_bytes(const fw_render_world *world) {
    return world->banks.bytes + world->textures.gpu_bytes;
}

// NULL if the part is a section.
static fw_texture *texture_of(const fw_render_world *world, uint32_t part) {
    return part < world->section_count ? NULL : world->textures.all.items[part - world->section_count];
}

static void build_part(void *user, uint32_t part) {
    fw_render_world *world = user;
    if (part < world->section_count) {
        uint32_t tile_limit = world->plan.tile_side ? fw_bank_tile_limit(&world->plan) : 0;
        world->sections[part].build = fw_build_section(world->level, world->looks, &world->plan, part, tile_limit);
    } else {
        fw_texture_decode(&world->textures, texture_of(world, part));
    }
}

static void drop_part(void *user, uint32_t part) {
    fw_render_world *world = user;
    if (part >= world->section_count) {
        fw_texture_unload(&world->textures, texture_of(world, part));
        return;
    }
    fw_render_section *section = &world->sections[part];
    fw_range surfaces = world->plan.surfaces[part];
    for (uint32_t i = 0; i < surfaces.count; i++) {
        world->clumps[world->plan.drawn_surfaces[surfaces.first + i]] = NULL;
    }
    world->changes++;
    fw_clumps_free(&section->clumps);
    fw_banks_release(&world->banks, &section->lease);
}

static void discard_part(void *user, uint32_t part) {
    fw_render_world *world = user;
    if (part < world->section_count) {
        fw_section_build_free(&world->sections[part].build);
        fw_banks_release(&world->banks, &world->sections[part].arriving);
    } else {
        fw_texture_unload(&world->textures, texture_of(world, part));
    }
}

static void put_in_place(fw_render_world *world, uint32_t index) {
    drop_part(world, index);
    fw_render_section *section = &world->sections[index];
    fw_section_build build = section->build;
    *section = (fw_render_section){.lease = section->arriving, .clumps = build.clumps};
    for (uint32_t i = 0; i < build.pieces.count; i++) {
        fw_clump *clump = &section->clumps.all.items[build.pieces.items[i].clump];
        clump->bank = section->lease.bank;
        clump->first_vertex = section->lease.vertices.first;
        world->clumps[build.pieces.items[i].surface] = clump;
    }
    build.clumps = (fw_clumps){0};
    fw_section_build_free(&build);
}

static void note_peak(fw_render_world *world) {
    size_t bytes = gpu_bytes(world);
    world->peak_bytes = bytes > world->peak_bytes ? bytes : world->peak_bytes;
}

static size_t next_allocation(void *user, uint32_t part) {
    const fw_render_world *world = user;
    return part < world->section_count
               ? fw_banks_next_allocation(&world->banks, &world->sections[part].build, &world->sections[part].arriving)
               : fw_texture_next_allocation(&world->textures, texture_of(world, part));
}

static bool upload_part(void *user, uint32_t part, size_t bytes) {
    fw_render_world *world = user;
    bool is_section = part < world->section_count;
    bool is_done = is_section ? fw_banks_upload(&world->banks, &world->sections[part].build,
                                                &world->sections[part].arriving, bytes)
                              : fw_texture_upload(&world->textures, texture_of(world, part), bytes);
    note_peak(world);
    if (is_section && is_done) {
        put_in_place(world, part);
    }
    return is_done;
}

fw_render_world *fw_render_world_start(const fw_level *level, fw_vfs *vfs, fw_jobs *jobs, uint32_t side_limit,
                                       float distance) {
    fw_render_world *world = FW_NEW(FW_MEM_RENDER, fw_render_world);
    world->level = level;
    world->arena.tag = FW_MEM_RENDER;
    fw_textures_init(&world->textures, vfs, jobs, side_limit);
    fw_textures_use_level(&world->textures, level);
    world->looks = fw_build_looks(level, &world->textures, &world->arena);
    world->plan = fw_plan_sections(level, world->looks, &world->textures, distance, &world->arena);
    world->banks.plan = &world->plan;

    world->section_count = level->sections.count;
    world->sections = fw_arena_alloc(&world->arena, world->section_count * sizeof *world->sections);
    world->clumps = fw_arena_alloc(&world->arena, level->surfaces.count * sizeof *world->clumps);
    bool is_whole = world->section_count == 1;
    world->streamer = fw_streamer_create(&(fw_streamer_desc){
        .level = level,
        .bounds = world->plan.bounds,
        .part_count = world->section_count + (is_whole ? 0 : world->textures.all.count),
        .needs = world->plan.needs,
        .needed_parts = world->plan.needed_parts,
        .jobs = jobs,
        .device = {world, build_part, next_allocation, upload_part, discard_part, drop_part},
    });
    if (is_whole) {
        fw_textures_start_loading(&world->textures);
    }
    return world;
}

void fw_render_world_finish(fw_render_world *world) {
    fw_streamer_finish_load(world->streamer);
    if (world->section_count == 1) {
        fw_textures_finish_loading(&world->textures, world->level->path);
    } else {
        fw_textures_warn_of_missing(&world->textures, world->level->path);
    }
    note_peak(world);
}

void fw_render_world_destroy(fw_render_world *world) {
    if (!world) {
        return;
    }
    fw_streamer_destroy(world->streamer);
    fw_banks_free(&world->banks);
    fw_sky_free(&world->sky);
    fw_textures_free(&world->textures);
    fw_arena_free(&world->arena);
    fw_free(world);
}

fw_stream_report fw_render_world_report(const fw_render_world *world) {
    fw_stream_report report = {.section_count = world->section_count,
                               .gpu_bytes = gpu_bytes(world),
                               .peak_gpu_bytes = world->peak_bytes,
                               .texture_bytes = world->textures.gpu_bytes,
                               .counts = fw_streamer_counts(world->streamer)};
    for (uint32_t i = 0; i < world->section_count; i++) {
        report.sections[fw_streamer_state(world->streamer, i)]++;
    }
    for (uint32_t i = 0; i < world->banks.all.count; i++) {
        report.banks += world->banks.all.items[i].mesh.buffer != 0;
    }
    return report;
}
