// How fast a map's collision is built, and traced with player hulls and rays.
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"
#include "bench.h"
#include "collide/collision.h"
#include "formats/level_file.h"

enum {
    RUNS = 7,
    GENERATED_COUNT = 50000,
    WORKLOAD_SIZE_LIMIT = 1 << 28,
    MASK = FW_CONTENTS_SOLID | FW_CONTENTS_PLAYER_CLIP,
};

static const fw_bounds hull = {{-16, -16, 0}, {16, 16, 72}};

typedef struct segment {
    fw_vec3 start, end;
} segment;

typedef struct workload {
    const char *kind;
    fw_bounds box;
    FW_ARRAY(segment) segments;
} workload;

static bool read_workload(workload *work, const char *folder, const char *map, fw_error *error) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s.%s.f32", folder, map, work->kind);
    fw_bytes bytes;
    if (!fw_os_read_file(path, WORKLOAD_SIZE_LIMIT, &bytes, error)) {
        return false;
    }
    bool whole = bytes.size > 0 && bytes.size % sizeof(segment) == 0;
    if (whole) {
        fw_array_reserve(&work->segments, FW_MEM_GENERAL, bytes.size / sizeof(segment));
        memcpy(work->segments.items, bytes.data, bytes.size);
        work->segments.count = (uint32_t)(bytes.size / sizeof(segment));
    }
    fw_free(bytes.data);
    return whole || fw_fail(error, "%s: expected one or more rows of six floats", path);
}

static fw_vec3 random_direction(fw_random *random) {
    for (;;) {
        fw_vec3 point = fw_random_point(random, (fw_bounds){{-1, -1, -1}, {1, 1, 1}});
        if (fw_length(point) <= 1 && fw_length(point) > 0.01f) {
            return fw_normalize(point);
        }
    }
}

// Moves of up to 16 units from just above a floor, and rays of 8192 from eye height there.
static bool generate_workloads(workload *moves, workload *rays, const fw_level *level, fw_error *error) {
    fw_collision *collision = fw_collision_build(level, &(fw_collision_options){0});
    fw_random random = {1};
    for (int tries = 0; moves->segments.count < GENERATED_COUNT && tries < 200 * GENERATED_COUNT; tries++) {
        fw_vec3 from = fw_random_point(&random, level->models.items[0].bounds);
        fw_trace drop = fw_trace_world(collision, &(fw_sweep){from, fw_add(from, fw_v3(0, 0, -256)), hull, MASK});
        if (drop.start_solid || drop.normal.z < 0.7f || drop.surface_flags & FW_SURFACE_SKY) {
            continue;
        }
        fw_vec3 feet = fw_add(drop.end, fw_v3(0, 0, fw_min(fw_random_between(&random, 0, 8), from.z - drop.end.z)));
        fw_vec3 eye = fw_add(feet, fw_v3(0, 0, 64));
        float length = fw_random_between(&random, 0, 16);
        fw_array_push(&moves->segments, FW_MEM_GENERAL,
                      (segment){feet, fw_add_scaled(feet, random_direction(&random), length)});
        fw_array_push(&rays->segments, FW_MEM_GENERAL,
                      (segment){eye, fw_add_scaled(eye, random_direction(&random), 8192)});
    }
    fw_collision_destroy(collision);
    return moves->segments.count > 0 || fw_fail(error, "%s: found no floor to trace from", level->path);
}

static void time_traces(const fw_collision *collision, const workload *work, const char *map) {
    double seconds[RUNS];
    uint32_t hits = 0;
    for (int run = 0; run < RUNS; run++) {
        hits = 0;
        double began = fw_os_time();
        for (uint32_t i = 0; i < work->segments.count; i++) {
            const segment *path = &work->segments.items[i];
            hits += fw_trace_world(collision, &(fw_sweep){path->start, path->end, work->box, MASK}).fraction < 1;
        }
        seconds[run] = fw_os_time() - began;
    }
    double millions = work->segments.count * 1e-6;
    printf("{\"bench\":\"trace\",\"map\":\"%s\",\"path\":\"%s\",\"kind\":\"%s\",\"traces\":%u,\"hits\":%u,"
           "\"millions_per_second\":%.3f,\"best_millions_per_second\":%.3f}\n",
           map, fw_collision_path(collision), work->kind, work->segments.count, hits,
           millions / bench_percentile(seconds, RUNS, 0.5), millions / bench_percentile(seconds, RUNS, 0));
}

static void time_build(const fw_level *level, const char *map) {
    double seconds[RUNS];
    size_t bytes = 0;
    for (int run = 0; run < RUNS; run++) {
        double began = fw_os_time();
        fw_collision *collision = fw_collision_build(level, &(fw_collision_options){0});
        seconds[run] = fw_os_time() - began;
        bytes = fw_memory_usage_of(FW_MEM_COLLISION).bytes;
        fw_collision_destroy(collision);
    }
    printf("{\"bench\":\"trace\",\"map\":\"%s\",\"kind\":\"build\",\"brushes\":%u,\"triangles\":%u,\"ms\":%.2f,"
           "\"bytes\":%zu}\n",
           map, level->brushes.count, level->triangles.count, 1e3 * bench_percentile(seconds, RUNS, 0.5), bytes);
}

static bool run_on_level(const fw_level *level, const char *map, const char *folder, fw_error *error) {
    workload moves = {.kind = "move", .box = hull};
    workload rays = {.kind = "ray"};
    bool ready = folder ? read_workload(&moves, folder, map, error) && read_workload(&rays, folder, map, error)
                        : generate_workloads(&moves, &rays, level, error);
    if (ready) {
        time_build(level, map);
        for (int portable = !fw_os_has_avx2(); portable <= 1; portable++) {
            fw_collision *collision = fw_collision_build(level, &(fw_collision_options){.portable = portable});
            time_traces(collision, &moves, map);
            time_traces(collision, &rays, map);
            fw_collision_destroy(collision);
        }
    }
    fw_array_free(&moves.segments);
    fw_array_free(&rays.segments);
    return ready;
}

int bench_trace(const bench_arguments *arguments) {
    if (arguments->word_count < 1 || arguments->word_count > 2) {
        return 2;
    }
    const char *map = arguments->words[0];
    fw_error error;
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level = bench_mount_content(arguments, vfs, &error) ? fw_load_level(vfs, map, &error) : NULL;
    bool done = level && run_on_level(level, map, arguments->word_count > 1 ? arguments->words[1] : NULL, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    if (level) {
        fw_level_destroy(level);
    }
    fw_vfs_destroy(vfs);
    return !done;
}
