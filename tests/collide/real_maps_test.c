// OpenArena's maps have what generated ones lack: slivers, many-sided brushes and curves.
#include "fixture.h"
#include "formats/level_file.h"

// Slides a hull from free places near brushes, as a player would. Gives the number of hits.
static int wander(const fw_level *level, fw_collision *paths[2], uint32_t model, fw_pose pose, int starts,
                  fw_random *random) {
    fw_range brushes = level->models.items[model].brushes;
    uint32_t mask = model == 0 ? FW_MASK_PLAYER_SOLID : FW_MASK_ALL;
    int hits = 0;
    for (int n = 0; n < starts && brushes.count > 0; n++) {
        const fw_brush *brush = &level->brushes.items[brushes.first + fw_random_below(random, brushes.count)];
        fw_vec3 place = fw_bounds_center(fw_bounds_at_pose(fw_brush_bounds(level, brush), pose));
        place = fw_add(place, random_point(random, 200));
        fw_vec3 travel = random_point(random, 400);
        for (int step = 0; step < 6; step++) {
            fw_sweep sweep = {place, fw_add(place, travel), player_hull, mask};
            fw_trace trace = fw_trace_model(paths[0], model, &pose, &sweep);
            fw_trace portable = fw_trace_model(paths[1], model, &pose, &sweep);
            require_same_bits(&trace, &portable);
            require(step == 0 || !trace.start_solid, "a trace ended in solid at %g %g %g", place.x, place.y, place.z);
            if (trace.start_solid || trace.fraction == 1) {
                break;
            }
            assert_near(fw_length(trace.normal), 1, 1e-3);
            place = trace.end;
            travel = fw_add_scaled(travel, trace.normal, -fw_dot(travel, trace.normal));
            hits++;
        }
    }
    return hits;
}

static void wander_in_map(const char *name, void *vfs) {
    fw_error error;
    fw_level *level = fw_load_level(vfs, name, &error);
    require(level, "%s", error.message);
    fw_collision *paths[2] = {fw_collision_build(level, &(fw_collision_options){0}),
                              fw_collision_build(level, &(fw_collision_options){.portable = true})};
    fw_random random = {level->brushes.count};
    require(wander(level, paths, 0, (fw_pose){0}, 3000, &random) > 50, "too few hits in %s", name);
    for (uint32_t model = 1; model < level->models.count; model++) {
        fw_vec3 turn = random_point(&random, 180);
        fw_pose pose = {random_point(&random, 4000), {turn.x, turn.y, turn.z}};
        wander(level, paths, model, pose, 100, &random);
    }
    fw_collision_destroy(paths[0]);
    fw_collision_destroy(paths[1]);
    fw_level_destroy(level);
}

static void a_sliding_hull_never_ends_in_solid_and_both_paths_agree(void **state) {
    (void)state;
    const char *folder = openarena_folder();
    fw_error error;
    fw_vfs *vfs = fw_vfs_create();
    require(fw_vfs_mount_folder(vfs, folder, &error), "%s", error.message);
    fw_list_levels(vfs, wander_in_map, vfs);
    fw_vfs_destroy(vfs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliding_hull_never_ends_in_solid_and_both_paths_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
