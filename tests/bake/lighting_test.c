#include "bake/stored.h"
#include "bake/stored_visibility.h"
#include "lit_map.h"

// The same as samples/room.map, which the samples were baked from.
static lit_map small_room(void) {
    lit_map map = {0};
    add_keys(&map.world, "'_lightmapscale' '2'");
    add_room(&map, fw_v3(-64, -64, 0), fw_v3(64, 64, 96), "stone");
    add_point_entity(&map, "light", "'origin' '0 0 64' 'light' '192' '_color' '1 0.5 0'");
    return map;
}

static bool was_stored(lit_map *map) {
    bake_map(map);
    return fw_lighting_progress(map->lighting).was_stored;
}

typedef struct cache_list {
    int count;
    char last[FW_VFS_PATH_SIZE];
} cache_list;

static void note_file(const char *path, void *user) {
    cache_list *list = user;
    list->count++;
    fw_copy_text(list->last, sizeof list->last, path);
}

static cache_list list_cache(const lit_map *map) {
    cache_list list = {0};
    fw_vfs_list(map->vfs, FW_BAKE_CACHE_FOLDER, "", note_file, &list);
    return list;
}

static void the_light_is_the_same_on_any_number_of_threads(void **state) {
    (void)state;
    lit_map map = {.threads = 1};
    add_room(&map, fw_v3(-192, -192, 0), fw_v3(192, 192, 128), "stone");
    add_world_box(&map, fw_v3(0, 0, 0), fw_v3(40, 40, 60), "lamp 0 0 0 1 1 0 1 300");
    add_point_entity(&map, "light", "'origin' '-60 0 90'");
    uint64_t alone = hash_light(bake_map(&map));
    map.threads = 5;
    assert_int_equal(hash_light(bake_map(&map)), alone);
    free_lit_map(&map);
}

static void a_map_is_visible_before_its_light_comes_and_the_level_never_changes(void **state) {
    (void)state;
    lit_map map = small_room();
    start_baking(&map);
    assert_near(floor_light(&map, 0, 0), 1, 0.01);
    const fw_level *first = fw_lighting_level(map.lighting);
    uint64_t before = hash_light(first);
    assert_int_not_equal(hash_light(finish_baking(&map)), before);
    assert_int_equal(hash_light(first), before);
    assert_false(fw_lighting_update(map.lighting));
    assert_int_equal(map.level->lightmaps.count, 0);
    free_lit_map(&map);
}

static void a_bake_can_be_cancelled_in_any_stage_and_leaves_nothing(void **state) {
    (void)state;
    lit_map map = {.user = scratch_folder(), .threads = 3};
    add_room(&map, fw_v3(-768, -768, 0), fw_v3(768, 768, 256), "stone");
    add_point_entity(&map, "light", "'origin' '0 0 128' 'light' '900'");
    size_t before = fw_memory_usage_of(FW_MEM_BAKE).bytes;
    for (uint32_t stage = FW_BAKE_PREPARING; stage <= FW_BAKE_BOUNCES; stage++) {
        start_baking(&map);
        while (fw_lighting_progress(map.lighting).stage < stage) {
            fw_lighting_wait(map.lighting, 0.0005);
        }
        fw_lighting_stop(map.lighting);
        map.lighting = NULL;
        assert_int_equal(fw_memory_usage_of(FW_MEM_BAKE).bytes, before);
        assert_int_equal(list_cache(&map).count, 0);
    }
    free_lit_map(&map);
}

static void the_cache_is_used_until_something_that_the_light_depends_on_changes(void **state) {
    (void)state;
    lit_map map = small_room();
    map.user = scratch_folder();
    uint64_t baked = hash_light(bake_map(&map));
    start_baking(&map);
    assert_int_equal(hash_light(fw_lighting_level(map.lighting)), baked);

    add_point_entity(&map, "logic_relay", "'OnTrigger' 'door,Open,,0,-1'");
    add_keys(&map.entities, "{ 'classname' 'trigger_once'");
    write_box(&map.entities, fw_v3(0, 0, 0), fw_v3(8, 8, 8), "trigger");
    add_keys(&map.entities, "}");
    assert_true(was_stored(&map));

    add_texture(&map, "stone", (uint8_t[]){250, 250, 250});
    assert_false(was_stored(&map));
    assert_true(was_stored(&map));
    add_point_entity(&map, "light", "'origin' '9 9 9'");
    assert_false(was_stored(&map));
    add_world_box(&map, fw_v3(20, 20, 20), fw_v3(30, 30, 30), "nodraw");
    assert_false(was_stored(&map));
    free_lit_map(&map);
}

static void a_damaged_cache_is_rebuilt_with_one_message(void **state) {
    (void)state;
    lit_map map = small_room();
    map.user = scratch_folder();
    uint64_t baked = hash_light(bake_map(&map));
    cache_list cache = list_cache(&map);
    fw_bytes file;
    fw_error error;
    assert_true(fw_vfs_read(map.vfs, cache.last, 1 << 20, &file, &error));
    const size_t places[] = {0, 4, 9, 17, 25, file.size / 2, file.size - 1};
    for (size_t i = 0; i < 2 * FW_COUNT(places); i++) {
        size_t place = places[i / 2];
        file.data[place] ^= 0x10;
        write_file(map.user, cache.last, file.data, i % 2 ? place : file.size);
        file.data[place] ^= 0x10;
        capture_log();
        assert_int_equal(hash_light(bake_map(&map)), baked);
        assert_true(was_stored(&map));
        assert_int_equal(count_occurrences(captured_log(), "baking the light again"), 1);
        assert_contains(captured_log(), cache.last);
    }
    fw_free(file.data);
    free_lit_map(&map);
}

static void the_cache_drops_its_oldest_files(void **state) {
    (void)state;
    lit_map map = small_room();
    map.user = scratch_folder();
    const char *const names[] = {"cache/light/a.light", "cache/light/b.light", "cache/light/c.light",
                                 "cache/light/notes.txt"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        write_text_file(map.user, names[i], "0123456789");
    }
    load_lit_map(&map);
    fw_trim_bake_cache(map.vfs, 25);
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        assert_int_equal(fw_vfs_exists(map.vfs, names[i]), i > 0);
    }
    free_lit_map(&map);
}

static void ship_sample(const lit_map *map, const char *sample, const char *name) {
    char path[FW_OS_PATH_SIZE];
    fw_bytes file;
    fw_error error;
    fw_format(path, sizeof path, TEST_SOURCE_DIR "/tests/bake/samples/%s", sample);
    require(fw_os_read_file(path, 1 << 20, &file, &error), "%s", error.message);
    write_file(map->content, name, file.data, file.size);
    fw_free(file.data);
}

static void files_of_version_1_are_taken_from_beside_the_map(void **state) {
    (void)state;
    lit_map map = small_room();
    load_lit_map(&map);
    ship_sample(&map, "version1.visibility", "maps/test.visibility");
    ship_sample(&map, "version1.light", "maps/test.light");
    assert_true(was_stored(&map));
    assert_non_null(map.level->visibility.rows);
    assert_vec3_near(light_on(&map, fw_v3(0, 0, 0), fw_v3(0, 0, 1)), fw_v3(0.635f, 0.314f, 0), 0.005);
    capture_log();
    add_point_entity(&map, "light", "'origin' '9 9 9'");
    assert_false(was_stored(&map));
    assert_string_equal(captured_log(), "");
    free_lit_map(&map);
}

// Two halves that do not see each other, the second of which may be at fault.
static void save_halves(lit_map *map, int32_t back, uint32_t cluster, uint32_t surface) {
    fw_vis_node node = {{{1, 0, 0}, 0}, ~0, back};
    fw_vis_leaf leaves[] = {{.cluster = 0}, {.cluster = cluster, .surfaces.count = 1}};
    fw_visibility halves = {{&node, 1, 1}, {leaves, 2, 2}, {&surface, 1, 1}, 2, 1, (uint8_t[]){1, 2}};
    char path[FW_VFS_PATH_SIZE];
    fw_error error;
    require(fw_save_visibility(map->vfs, map->level, &halves, path, &error), "%s", error.message);
    capture_log();
    load_lit_map(map);
}

static void stored_visibility_is_checked_and_used_while_the_geometry_is_the_same(void **state) {
    (void)state;
    lit_map map = small_room();
    map.user = scratch_folder();
    load_lit_map(&map);
    const int32_t faults[][3] = {{0, 1, 0}, {~2, 1, 0}, {~1, 2, 0}, {~1, 1, 9999}};
    for (size_t i = 0; i < FW_COUNT(faults); i++) {
        save_halves(&map, faults[i][0], (uint32_t)faults[i][1], (uint32_t)faults[i][2]);
        assert_null(map.level->visibility.rows);
        assert_contains(captured_log(), "maps/test.visibility: is damaged");
    }
    add_point_entity(&map, "light", "'origin' '9 9 9'");
    save_halves(&map, ~1, 1, 0);
    assert_int_equal(fw_level_cluster_at(map.level, fw_v3(-9, 0, 9)), 1);
    assert_false(fw_level_cluster_sees(map.level, 0, 1));
    add_world_box(&map, fw_v3(20, 20, 20), fw_v3(30, 30, 30), "stone");
    load_lit_map(&map);
    assert_null(map.level->visibility.rows);
    free_lit_map(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_light_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_map_is_visible_before_its_light_comes_and_the_level_never_changes),
        cmocka_unit_test(a_bake_can_be_cancelled_in_any_stage_and_leaves_nothing),
        cmocka_unit_test(the_cache_is_used_until_something_that_the_light_depends_on_changes),
        cmocka_unit_test(a_damaged_cache_is_rebuilt_with_one_message),
        cmocka_unit_test(the_cache_drops_its_oldest_files),
        cmocka_unit_test(files_of_version_1_are_taken_from_beside_the_map),
        cmocka_unit_test(stored_visibility_is_checked_and_used_while_the_geometry_is_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
