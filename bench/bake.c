// How long an uncompiled map takes to get its light. CPU time counts every thread.
#include <stdio.h>
#include <time.h>

#include "bake/lighting.h"
#include "base/text.h"
#include "bench.h"
#include "formats/level_file.h"

typedef struct moment {
    double wall, cpu;
} moment;

static moment since(moment start) {
    return (moment){fw_os_time() - start.wall, (double)clock() / CLOCKS_PER_SEC - start.cpu};
}

static bool measure(fw_vfs *vfs, const fw_level *level, int threads, fw_error *error) {
    moment start = since((moment){0}), reached[FW_BAKE_DONE + 1] = {0};
    double own_time = fw_os_thread_time();
    fw_lighting *lighting = fw_lighting_start(&(fw_lighting_desc){level, vfs, .threads = threads, .is_afresh = true});
    if (!lighting) {
        return fw_fail(error, "%s: is compiled, or has no lights", level->path);
    }
    own_time = fw_os_thread_time() - own_time;
    fw_bake_progress progress = {0};
    for (uint32_t stage = 0; stage <= FW_BAKE_DONE;) {
        fw_lighting_wait(lighting, 0.005);
        for (progress = fw_lighting_progress(lighting); stage <= progress.stage; stage++) {
            reached[stage] = since(start);
        }
    }
    printf("{\"bench\": \"bake\", \"map\": \"%s\", \"threads\": %d, \"texels\": %u, \"probes\": %u, \"load_cpu_ms\": "
           "%.1f, "
           "\"prepared_cpu_s\": %.2f, \"direct_s\": %.2f, \"direct_cpu_s\": %.2f, \"finished_s\": %.2f, "
           "\"finished_cpu_s\": %.2f, \"peak_mib\": %.1f}\n",
           level->path, threads, progress.texels, progress.probes, own_time * 1000, reached[FW_BAKE_DIRECT].cpu,
           reached[FW_BAKE_BOUNCES].wall, reached[FW_BAKE_BOUNCES].cpu, reached[FW_BAKE_DONE].wall,
           reached[FW_BAKE_DONE].cpu, (double)fw_memory_usage_of(FW_MEM_BAKE).peak_bytes / (1 << 20));
    fw_lighting_stop(lighting);
    return true;
}

int bench_bake(const bench_arguments *arguments) {
    double threads = fw_os_core_count();
    if (arguments->word_count < 1 || arguments->word_count > 2 ||
        (arguments->word_count == 2 &&
         !(fw_parse_number(arguments->words[1], &threads) && threads >= 1 && threads <= 256))) {
        return 2;
    }
    fw_error error;
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level =
        bench_mount_content(arguments, vfs, &error) ? fw_load_level(vfs, arguments->words[0], &error) : NULL;
    bool done = level && measure(vfs, level, (int)threads, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
    return done ? 0 : 1;
}
