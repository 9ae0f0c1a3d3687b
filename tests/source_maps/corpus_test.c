// Other people's compiled Source maps: walked, and traced beside the .vmf files that they were made from.
#include "base/hash.h"
#include "collide/collision.h"
#include "formats/level_file.h"
#include "support/play.h"

enum {
    QUERY_COUNT = 20000
};

static struct {
    const char *folder;
    fw_vfs *shared;
    char names[32][64];
    uint32_t count;
} corpus;

static bool copy_file(const char *path, const char *start) {
    fw_bytes bytes;
    fw_error error;
    require(fw_vfs_read(corpus.shared, path, 1 << 28, &bytes, &error), "%s", error.message);
    char copy[FW_VFS_PATH_SIZE];
    fw_format(copy, sizeof copy, "maps%s", strrchr(path, '/'));
    bool is_wanted = fw_name_starts_with((const char *)bytes.data, start);
    if (is_wanted) {
        write_file(corpus.folder, copy, bytes.data, bytes.size);
    }
    fw_free(bytes.data);
    return is_wanted;
}

static void copy_compiled(const char *path, void *user) {
    (void)user;
    if (corpus.count < FW_COUNT(corpus.names) && copy_file(path, "VBSP")) {
        const char *name = strrchr(path, '/') + 1;
        fw_format(corpus.names[corpus.count++], sizeof corpus.names[0], "%.*s", (int)strlen(name) - 4, name);
    }
}

static void copy_source(const char *path, void *user) {
    (void)user;
    for (uint32_t i = 0; i < corpus.count; i++) {
        char ending[FW_VFS_PATH_SIZE];
        fw_format(ending, sizeof ending, "/%s.vmf", corpus.names[i]);
        if (fw_name_ends_with(path, ending)) {
            copy_file(path, "");
        }
    }
}

static void gather_maps(void) {
    const char *shared = shared_folder();
    if (!corpus.folder) {
        fw_error error;
        corpus.shared = fw_vfs_create();
        require(fw_vfs_mount_folder(corpus.shared, shared, &error), "%s", error.message);
        corpus.folder = scratch_folder();
        fw_vfs_list(corpus.shared, "corpus", ".bsp", copy_compiled, NULL);
        fw_vfs_list(corpus.shared, "corpus", ".vmf", copy_source, NULL);
        fw_vfs_destroy(corpus.shared);
    }
    assert_true(corpus.count >= 10);
}

static void walk_from(const char *map, fw_vec3 start) {
    float furthest = 0;
    for (int yaw = 0; yaw < 360; yaw += 90) {
        play_run("setpos %f %f %f; setvel 0 0 0; setang 0 %d 0", start.x, start.y, start.z, yaw);
        for (int tick = 0; tick == 0 || fw_entity_is_none(play_player()->move.ground); tick++) {
            require(tick < 400, "%s: there is no floor under %g %g %g", map, start.x, start.y, start.z);
            play_ticks(1);
        }
        fw_vec3 landed = play_player()->move.origin;
        play_run("+forward");
        for (int tick = 0; tick < 48; tick++) {
            play_ticks(1);
            require(!play_player_is_in_solid(), "%s: stuck on the way from %g %g %g", map, start.x, start.y, start.z);
        }
        play_run("-forward");
        fw_vec3 moved = fw_sub(play_player()->move.origin, landed);
        furthest = fw_max(furthest, fw_length(fw_v3(moved.x, moved.y, 0)));
    }
    require(furthest > 64, "%s: there is no way out from %g %g %g", map, start.x, start.y, start.z);
}

static void every_map_can_be_walked_from_its_spawn_points(void **state) {
    (void)state;
    gather_maps();
    fw_engine *engine = play_start(&(play_desc){.content = corpus.folder});
    for (uint32_t i = 0; i < corpus.count; i++) {
        capture_log();
        play_run("map %s", corpus.names[i]);
        assert_contains(captured_log(), ".bsp\n");
        assert_lacks(captured_log(), "leaving out");
        walk_from(corpus.names[i], play_player()->move.origin);
        const fw_level *level = fw_engine_level(engine);
        for (uint32_t j = 0; j < level->entities.count; j++) {
            const fw_level_entity *entity = &level->entities.items[j];
            if (fw_name_starts_with(fw_level_value(level, entity, "classname", ""), "info_player_")) {
                walk_from(corpus.names[i], fw_add(fw_level_entity_pose(level, entity).origin, fw_v3(0, 0, 1)));
            }
        }
    }
    play_stop();
}

typedef struct solids {
    fw_level *level;
    fw_collision *collision;
} solids;

static solids load_solids(fw_vfs *vfs, const char *name, const char *extension) {
    char file[128];
    fw_error error;
    fw_format(file, sizeof file, "%s%s", name, extension);
    fw_level *level = fw_load_level(vfs, file, &error);
    return (solids){level, level ? fw_collision_build(level, &(fw_collision_options){0}) : NULL};
}

// The world, and each brush entity where the map puts it.
static fw_trace trace_all(const solids *map, const fw_sweep *sweep) {
    const fw_level *level = map->level;
    fw_trace nearest = fw_trace_world(map->collision, sweep);
    for (uint32_t i = 1; i < level->entities.count; i++) {
        const fw_level_entity *entity = &level->entities.items[i];
        if (entity->model != FW_LEVEL_NONE) {
            fw_pose pose = fw_level_entity_pose(level, entity);
            fw_trace other = fw_trace_model(map->collision, entity->model, &pose, sweep);
            fw_trace_merge(&nearest, &other);
        }
    }
    return nearest;
}

// Half of them start beside something that is drawn, so that small things count too.
static fw_sweep random_sweep(fw_random *random, const fw_level *level, int number) {
    static const uint32_t masks[] = {FW_MASK_PLAYER_SOLID, FW_MASK_SHOT, FW_MASK_PLAYER_SOLID | FW_MASK_LIQUID};
    fw_bounds whole = level->models.items[0].bounds;
    const fw_surface *near = &level->surfaces.items[fw_random_below(random, level->models.items[0].surfaces.count)];
    fw_sweep sweep = {.start = fw_random_point(random, number % 4 < 2 ? whole : fw_bounds_expand(near->bounds, 96)),
                      .mask = masks[number % 3]};
    sweep.end = fw_random_point(random, whole);
    sweep.box = number % 2 ? (fw_bounds){{-16, -16, 0}, {16, 16, 72}} : (fw_bounds){0};
    return sweep;
}

static double share_that_agrees(const solids *compiled, const solids *source) {
    fw_random random = {6};
    int agreed = 0, hits = 0;
    for (int i = 0; i < QUERY_COUNT; i++) {
        fw_sweep sweep = random_sweep(&random, compiled->level, i);
        fw_trace a = trace_all(compiled, &sweep), b = trace_all(source, &sweep);
        float apart = fabsf(a.fraction - b.fraction) * fw_distance(sweep.start, sweep.end);
        agreed += a.start_solid == b.start_solid && (a.start_solid || apart < 0.25f);
        hits += a.fraction < 1 && !a.start_solid;
    }
    assert_true(hits > QUERY_COUNT / 20);
    return (double)agreed / QUERY_COUNT;
}

static void traces_agree_with_the_maps_source(void **state) {
    (void)state;
    gather_maps();
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    assert_true(fw_vfs_mount_folder(vfs, corpus.folder, &error));
    int pairs = 0;
    double worst = 1;
    for (uint32_t i = 0; i < corpus.count; i++) {
        solids both[] = {load_solids(vfs, corpus.names[i], ".bsp"), load_solids(vfs, corpus.names[i], ".vmf")};
        if (both[0].level && both[1].level) {
            double share = share_that_agrees(&both[0], &both[1]);
            print_message("%s: %.2f%% agree\n", corpus.names[i], 100 * share);
            worst = share < worst ? share : worst;
            pairs++;
        }
        for (size_t j = 0; j < FW_COUNT(both); j++) {
            if (both[j].level) {
                fw_collision_destroy(both[j].collision);
                fw_level_destroy(both[j].level);
            }
        }
    }
    fw_vfs_destroy(vfs);
    assert_true(pairs >= 7 && worst >= 0.99);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_map_can_be_walked_from_its_spawn_points),
        cmocka_unit_test(traces_agree_with_the_maps_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
