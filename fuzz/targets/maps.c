// Levels of every format, and the files baked for them, through to collision.
#include "bake/lighting.h"
#include "bake/stored_visibility.h"
#include "base/hash.h"
#include "collide/collision.h"
#include "formats/level_check.h"
#include "formats/level_file.h"
#include "formats/q3_sample.h"
#include "formats/source_sample.h"
#include "harness.h"

#define ROOM "tests/bake/samples"

static void explore(const fw_level *level) {
    fw_collision *collision = fw_collision_build(level, &(fw_collision_options){0});
    const fw_bounds near = {{-300, -300, -100}, {300, 300, 300}}, hull = {{-16, -16, 0}, {16, 16, 72}};
    fw_random random = {1};
    for (uint32_t i = 0; i < 12; i++) {
        fw_vec3 from = fw_random_point(&random, near), to = fw_random_point(&random, near);
        fw_sweep sweep = {from, to, i % 2 ? hull : (fw_bounds){.min = {0}}, UINT32_MAX};
        fw_pose pose = {.angles = {.yaw = 30 * (float)i}};
        fw_trace trace = i < 8 ? fw_trace_world(collision, &sweep)
                               : fw_trace_model(collision, i % level->models.count, &pose, &sweep);
        require(trace.fraction >= 0 && trace.fraction <= 1, "a trace went %g of its way", trace.fraction);
        fw_world_contents(collision, from);
        fw_level_cluster_sees(level, fw_level_cluster_at(level, from), fw_level_cluster_at(level, to));
        uint32_t clusters[8];
        fw_level_clusters_in(level, fw_bounds_expand((fw_bounds){from, from}, 64), clusters, FW_COUNT(clusters));
        fw_level_light_at(level, from);
    }
    fw_collision_destroy(collision);
}

static bool read_level(fw_vfs *vfs, const char *path) {
    fw_error error = {0};
    fw_level *level = fw_load_baked_level(vfs, fw_last_part(path), &error);
    if (!level) {
        require(strstr(error.message, "maps/"), "the error names no file: %s", error.message);
        fw_print("%s", error.message);
        return false;
    }
    if (level->sections.count == 1) {
        check_level(level);
    }
    explore(level);
    fw_level_destroy(level);
    return true;
}

static bool read_baked(fw_vfs *vfs, const char *path) {
    fw_bytes room = fuzz_read_own_file(ROOM "/room.map");
    fuzz_write("maps/room.map", room.data, room.size);
    fw_free(room.data);
    fw_error error;
    fw_level *level = fw_load_baked_level(vfs, "room", &error);
    require(level, "%s", error.message);
    if (fw_name_ends_with(path, ".light")) {
        fw_lighting *lighting = fw_lighting_start(&(fw_lighting_desc){level, vfs, .threads = 1});
        explore(fw_lighting_level(lighting));
        fw_lighting_stop(lighting);
    } else {
        explore(level);
    }
    fw_level_destroy(level);
    fuzz_remove("maps/room.map");
    return !strstr(fuzz_log(), path);
}

static void mend_baked(fw_bytes file) {
    if (file.size >= 16) {
        uint64_t checksum = fw_hash_file(FW_HASH_START, file.data + 16, file.size - 16);
        memcpy(file.data + 8, &checksum, sizeof checksum);
    }
}

static bool run_compiled(fw_reader input) {
    static const fuzz_format formats[] = {
        {read_level, .files = {"maps/a.bsp"}},
        {read_baked, {"maps/room.visibility"}, mend_baked},
        {read_baked, {"maps/room.light"}, mend_baked},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

static void seed_compiled(fuzz_seeds *seeds) {
    bsp *quake = make_bsp();
    fuzz_seed(seeds, "quake3", 0, quake->bytes, quake->size);
    // Most mutations would land in the lightmap, which comes last.
    put_at(quake, 12 + 8 * Q3_LIGHTMAPS, 0);
    put_at(quake, quake->offsets[Q3_SURFACES] + 28, UINT32_MAX);
    fuzz_seed(seeds, "quake3_unlit", 0, quake->bytes, quake->offsets[Q3_LIGHTMAPS]);
    fw_free(quake);

    static const sample_desc variants[] = {
        {0},
        {.version = 19, .prop_version = 4, .prop_size = 56},
        {.version = 21, .is_reordered = true},
        {.is_packed = true},
        {.is_hdr_only = true,
         .more_entities = "{\"classname\" \"sky_camera\" \"origin\" \"9 9 9\" \"scale\" \"16\" \"fogenable\" \"1\"}"},
    };
    for (size_t i = 0; i < FW_COUNT(variants); i++) {
        char name[32];
        fw_format(name, sizeof name, "source_%zu", i);
        sample file = write_sample(&variants[i]);
        fuzz_seed(seeds, name, 0, file.bytes.items, file.bytes.count);
        fw_array_free(&file.bytes);
    }
    fuzz_seed_file(seeds, 1, TEST_SOURCE_DIR, ROOM "/version1.visibility");
    fuzz_seed_file(seeds, 2, TEST_SOURCE_DIR, ROOM "/version1.light");
}

static bool run_text(fw_reader input) {
    static const fuzz_format formats[] = {
        {read_level, .files = {"maps/a.map", "scripts/a.shader"}},
        {read_level, .files = {"maps/a.vmf", "maps/b.vmf", "maps/c.vmf", "materials/a.vmt"}},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

static void seed_text(fuzz_seeds *seeds) {
    fuzz_seed_file(seeds, 0, TEST_SOURCE_DIR, ROOM "/room.map");
}

const fuzz_target fuzz_compiled_maps = {"compiled_maps", run_compiled, seed_compiled, 56 << 10};
const fuzz_target fuzz_text_maps = {"text_maps", run_text, seed_text, 8 << 10};
