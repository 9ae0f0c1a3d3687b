#include "bake/stored_visibility.h"
#include "bake/visibility.h"
#include "client/client.h"
#include "maps.h"
#include "support/match.h"

static void add_visibility(fw_level *level, fw_visibility_options options) {
    fw_visibility visibility;
    assert_true(fw_compute_visibility(level, &options, &level->arena, &visibility));
    fw_visibility_free(&level->visibility);
    level->visibility = visibility;
}

static bool lists_surface(const fw_level *level, uint32_t cluster, uint32_t surface) {
    const fw_visibility *visibility = &level->visibility;
    for (uint32_t i = 0; i < visibility->leaves.count; i++) {
        const fw_vis_leaf *leaf = &visibility->leaves.items[i];
        bool is_seen = leaf->cluster != FW_LEVEL_NONE && fw_level_cluster_sees(level, cluster, leaf->cluster);
        for (uint32_t j = 0; is_seen && j < leaf->surfaces.count; j++) {
            if (visibility->leaf_surfaces.items[leaf->surfaces.first + j] == surface) {
                return true;
            }
        }
    }
    return false;
}

// Rays meet only the occluders, so they go through glass and detail too. Each starts where an earlier one got to, from
// the level's entities on. The far ends that they reach are the hardest points: they lie on walls, behind narrow gaps.
// Gives the share of all pairs of those places that is hidden.
static double check_rays(fw_level *level, int count) {
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        level->brushes.items[i].contents = FW_CONTENTS_OTHER;
    }
    for (uint32_t i = 0; i < level->occluders.count; i++) {
        level->brushes.items[level->occluders.items[i]].contents = FW_CONTENTS_SOLID;
    }
    fw_collision *collision = fw_collision_build(level, &(fw_collision_options){.skip_triangles = true});
    fw_random random = {7};
    FW_ARRAY(fw_vec3) places = {0};
    for (uint32_t i = 1; i < level->entities.count; i++) {
        fw_vec3 origin = fw_level_entity_pose(level, &level->entities.items[i]).origin;
        if (level->entities.items[i].model == FW_LEVEL_NONE &&
            !(fw_world_contents(collision, origin) & FW_CONTENTS_SOLID)) {
            fw_array_push(&places, FW_MEM_LEVEL, origin);
        }
    }
    require(places.items, "%s has no entity in the open", level->path);
    int hidden = 0, reached = 0;
    for (int i = 0; i < count; i++) {
        fw_vec3 from = places.items[fw_random_below(&random, places.count)],
                to = places.items[fw_random_below(&random, places.count)];
        uint32_t cluster = fw_level_cluster_at(level, from);
        bool is_hidden = !fw_level_cluster_sees(level, cluster, fw_level_cluster_at(level, to));
        hidden += is_hidden;
        fw_trace trace =
            trace_ray(collision, from, i % 2 ? to : fw_random_point(&random, level->models.items[0].bounds));
        if (trace.start_solid) {
            continue;
        }
        reached++;
        fw_vec3 along = fw_lerp(from, trace.end, fw_random_between(&random, 0, 1));
        uint32_t far_cluster = fw_level_cluster_at(level, trace.end);
        require(cluster != FW_LEVEL_NONE && fw_level_cluster_sees(level, cluster, far_cluster) &&
                    fw_level_cluster_sees(level, fw_level_cluster_at(level, along), far_cluster),
                "%s: %.9g %.9g %.9g does not see %.9g %.9g %.9g", level->path, from.x, from.y, from.z, trace.end.x,
                trace.end.y, trace.end.z);
        if (i % 8 == 0) {
            fw_array_push(&places, FW_MEM_LEVEL, along);
        } else if (i % 8 == 1) {
            spot on = random_spot(&random, level);
            trace = trace_ray(collision, from, fw_add_scaled(on.position, on.normal, 0.1f));
            require(trace.fraction < 1 || lists_surface(level, cluster, on.surface), "%s: surface %u is left out",
                    level->path, on.surface);
        }
    }
    assert_true(reached > count * 9 / 10);
    fw_array_free(&places);
    fw_collision_destroy(collision);
    return (double)hidden / count;
}

typedef enum maze_kind {
    SEALED,
    LEAKY,
    OPEN
} maze_kind;

enum {
    ROOMS = 6,
    ROOM = 256,
};

// A wall along one axis with, most of the time, a gap that may be as narrow as half a unit.
static void write_wall(fw_string *text, fw_random *random, fw_vec3 start, fw_vec3 way, bool is_outer) {
    fw_vec3 bulk = fw_v3(way.y, way.x, ROOM);
    float gap = is_outer || fw_random_below(random, 4) == 0 ? 0 : (float)(1 << fw_random_below(random, 8)) / 2;
    float at = (float)(8 + fw_random_below(random, ROOM - 80));
    write_box(text, "a", (fw_bounds){start, fw_add(fw_add_scaled(start, way, at), bulk)}, (fw_angles){0});
    write_box(text, "a",
              (fw_bounds){fw_add_scaled(start, way, at + gap), fw_add(fw_add_scaled(start, way, ROOM + 1), bulk)},
              (fw_angles){0});
}

static fw_level *maze(uint64_t seed, maze_kind kind) {
    fw_random random = {seed};
    fw_string text = {0};
    const float far = 9000, side = ROOMS * ROOM;
    fw_string_format(&text,
                     ENTITY("info_player_start", KEY("origin", "9008 8 8")) "{\n" KEY("classname", "worldspawn"));
    fw_bounds inside = {{far, 0, 0}, {far + side, side, ROOM}};
    write_box(&text, "a", (fw_bounds){{far, 0, -16}, {far + side, side, 0}}, (fw_angles){0});
    if (kind != OPEN) {
        write_box(&text, "a", (fw_bounds){{far, kind == LEAKY ? 4.0f : 0, ROOM}, {far + side, side, ROOM + 16}},
                  (fw_angles){0});
    }
    for (int line = 0; line <= ROOMS; line++) {
        for (int room = 0; room < ROOMS; room++) {
            write_wall(&text, &random, fw_v3(far + (float)(room * ROOM), (float)(line * ROOM), 0), fw_v3(1, 0, 0),
                       line % ROOMS == 0);
            write_wall(&text, &random, fw_v3(far + (float)(line * ROOM), (float)(room * ROOM), 0), fw_v3(0, 1, 0),
                       line % ROOMS == 0);
        }
    }
    for (int i = 0; i < 12; i++) {
        fw_vec3 low = fw_add(fw_random_point(&random, inside), fw_v3(64, 64, 0)),
                size = fw_random_point(&random, (fw_bounds){{2, 2, 2}, {160, 160, 160}});
        write_box(&text, i % 4 ? "a" : "glass", (fw_bounds){low, fw_add(low, size)},
                  (fw_angles){size.x, size.y, size.z});
    }
    fw_string_format(&text, "}\n");
    for (int room = 0; room < ROOMS * ROOMS; room++) {
        fw_string_format(&text, ENTITY("light", KEY("origin", "%d %d 99")), 9099 + room % ROOMS * ROOM,
                         99 + room / ROOMS * ROOM);
    }
    fw_level *level = level_of_text(text.items);
    fw_array_free(&text);
    return level;
}

static void sealed_leaky_and_open_mazes_hide_much_and_nothing_in_sight(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        fw_level *level = maze(seed, (maze_kind)(seed % 3));
        add_visibility(level, (fw_visibility_options){0});
        double hidden = check_rays(level, 40000);
        print_message("maze %d: %.0f%% hidden\n", (int)seed, 100 * hidden);
        assert_true(hidden > 0.5);
        fw_level_destroy(level);
    }
}

static void a_small_budget_hides_less_and_still_nothing_in_sight(void **state) {
    (void)state;
    static const fw_visibility_options budgets[] = {
        {.most_cells = 1}, {.most_cells = 40}, {.most_cells = 300}, {.most_steps = 1}, {.most_steps = 200000}};
    for (size_t i = 0; i < FW_COUNT(budgets); i++) {
        fw_level *level = maze(i, SEALED);
        add_visibility(level, budgets[i]);
        assert_true(!budgets[i].most_cells || level->visibility.leaves.count <= budgets[i].most_cells + 1);
        check_rays(level, 20000);
        fw_level_destroy(level);
    }
}

static void real_maps_hide_much_and_nothing_in_sight(void **state) {
    (void)state;
    fw_vfs *vfs = mount_folder(openarena_folder());
    static const char *const names[] = {"oacmpdm1", "oacmpctf1"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        fw_level *level = openarena_source(vfs, names[i]);
        add_visibility(level, (fw_visibility_options){.most_cells = 800});
        double hidden = check_rays(level, 100000);
        print_message("%s: %u clusters, %.0f%% hidden\n", names[i], level->visibility.cluster_count, 100 * hidden);
        assert_true(hidden > 0.15);
        fw_level_destroy(level);
    }
    fw_vfs_destroy(vfs);
}

static void only_opaque_structural_brushes_hide(void **state) {
    (void)state;
#define HALL(wall, ...) WORLD(BOX(-512, -512, -16, 512, 512, 0) wall) __VA_ARGS__
#define ACROSS(texture) BOX_OF(texture, -8, -512, 0, 8, 512, 512)
#define ROOF BOX(-512, -512, 128, 512, 512, 144) BOX(-512, -512, 0, 512, -500, 128) BOX(-512, 500, 0, 512, 512, 128)
    static const char *const maps[] = {HALL(ROOF ACROSS("a"), ""),
                                       HALL(ROOF ACROSS("glass"), ""),
                                       HALL(ROOF ACROSS("*water"), ""),
                                       HALL(ROOF ACROSS("tools/toolsinvisible"), ""),
                                       HALL(ROOF, ENTITY("func_door", ACROSS("a"))),
                                       HALL(ROOF, ENTITY("func_detail", ACROSS("a"))),
                                       WORLD("")};
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        fw_level *level = level_of_text(maps[i]);
        add_visibility(level, (fw_visibility_options){0});
        uint32_t left = fw_level_cluster_at(level, fw_v3(-100, 0, 64)),
                 right = fw_level_cluster_at(level, fw_v3(100, 0, 64));
        assert_int_equal(fw_level_cluster_sees(level, left, right), i > 0);
        fw_level_destroy(level);
    }
}

typedef struct watcher {
    float share, patience;
} watcher;

static bool watch(void *user, float share) {
    watcher *self = user;
    assert_true(share >= self->share && share <= 1);
    self->share = share;
    return share <= self->patience;
}

static void threads_change_nothing_and_progress_can_give_up(void **state) {
    (void)state;
    fw_jobs *jobs = fw_jobs_start(3);
    fw_level *alone = maze(1, LEAKY), *shared = maze(1, LEAKY);
    watcher impatient = {0, 0.3f}, patient = {0, 1};
    fw_visibility none;
    assert_false(fw_compute_visibility(
        shared, &(fw_visibility_options){.jobs = jobs, .progress = watch, .user = &impatient}, &shared->arena, &none));
    assert_true(impatient.share < 1 && !none.nodes.items);
    add_visibility(alone, (fw_visibility_options){0});
    add_visibility(shared, (fw_visibility_options){.jobs = jobs, .progress = watch, .user = &patient});
    assert_true(patient.share == 1 && alone->visibility.cluster_count == shared->visibility.cluster_count);
    assert_memory_equal(alone->visibility.rows, shared->visibility.rows,
                        (size_t)alone->visibility.cluster_count * alone->visibility.row_size);
    fw_level_destroy(alone);
    fw_level_destroy(shared);
    assert_true(fw_jobs_stop(jobs, 10));
}

static uint32_t count_props_sent(const char *folder) {
    match_start(&(match_desc){.content = folder, .commands = "map hall"});
    match_node *client = match_join(NULL);
    match_seconds(1);
    uint32_t count = fw_client_build_scene(match_client(client), 1, 0)->prop_count;
    match_stop();
    return count;
}

static void once_it_is_baked_what_is_behind_a_wall_is_not_sent(void **state) {
    (void)state;
    const char *folder = scratch_folder();
#define PROP(origin) ENTITY("prop_dynamic", KEY("model", "a.obj") KEY("solid", "0") KEY("origin", origin))
    write_text_file(folder, "a.obj", "v 0 0 0\nv 8 0 0\nv 0 8 8\nf 1 2 3\n");
    write_text_file(folder, "maps/hall.map",
                    HALL(ROOF ACROSS("a"),
                         ENTITY("info_player_start", KEY("origin", "-100 0 0")) PROP("-200 0 32") PROP("200 0 32")));
    assert_int_equal(count_props_sent(folder), 2);
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    require(fw_vfs_mount_user_folder(vfs, folder, &error), "%s", error.message);
    fw_level *level = level_of_file(vfs, "maps/hall.map");
    add_visibility(level, (fw_visibility_options){0});
    char path[FW_VFS_PATH_SIZE];
    require(fw_save_visibility(vfs, level, &level->visibility, path, &error), "%s", error.message);
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
    assert_int_equal(count_props_sent(folder), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sealed_leaky_and_open_mazes_hide_much_and_nothing_in_sight),
        cmocka_unit_test(a_small_budget_hides_less_and_still_nothing_in_sight),
        cmocka_unit_test(real_maps_hide_much_and_nothing_in_sight),
        cmocka_unit_test(only_opaque_structural_brushes_hide),
        cmocka_unit_test(threads_change_nothing_and_progress_can_give_up),
        cmocka_unit_test(once_it_is_baked_what_is_behind_a_wall_is_not_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
