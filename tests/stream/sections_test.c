// Cutting levels, and telling from their entities where the eye may be sent.
#include "formats/level_file.h"
#include "level/sections.h"
#include "palace.h"
#include "stream/shortcuts.h"
#include "support/play.h"

static fw_level *load(const char *folder, const char *name) {
    fw_error error;
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level = fw_vfs_mount_folder(vfs, folder, &error) ? fw_load_level(vfs, name, &error) : NULL;
    fw_vfs_destroy(vfs);
    require(level, "%s", error.message);
    return level;
}

static fw_level *load_palace(palace_desc desc) {
    fw_error error;
    const char *folder = scratch_folder();
    desc.texture_side = 8;
    require(palace_write(&desc, folder, &error), "%s", error.message);
    return load(folder, "palace");
}

static fw_level *read_map(const char *text) {
    fw_error error;
    fw_level *level = fw_read_map("maps/test.map", text, &error);
    require(level, "%s", error.message);
    return level;
}

static bool holds(fw_bounds outer, fw_bounds inner) {
    fw_bounds both = fw_bounds_union(outer, inner);
    return fw_vec3_equal(both.min, outer.min) && fw_vec3_equal(both.max, outer.max);
}

static void check_members(const fw_level *level) {
    const fw_model *world = level->models.items;
    uint8_t *listings = fw_alloc(FW_MEM_GENERAL, (size_t)level->brushes.count + level->triangles.count);
    for (uint32_t i = 0; i < level->sections.count; i++) {
        const fw_section *section = &level->sections.items[i];
        for (uint32_t j = 0; j < section->brushes.count; j++) {
            uint32_t brush = level->section_brushes.items[section->brushes.first + j];
            assert_true(holds(section->solid_bounds, fw_brush_bounds(level, &level->brushes.items[brush])));
            listings[brush]++;
        }
        for (uint32_t j = 0; j < section->triangles.count; j++) {
            uint32_t triangle = level->section_triangles.items[section->triangles.first + j];
            for (int corner = 0; corner < 3; corner++) {
                fw_vec3 point = level->triangles.items[triangle].corners[corner];
                assert_true(holds(section->solid_bounds, (fw_bounds){point, point}));
            }
            listings[level->brushes.count + triangle]++;
        }
    }
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        assert_int_equal(listings[i], i < world->brushes.count);
    }
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        assert_int_equal(listings[level->brushes.count + i], i < world->triangles.count);
    }
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        assert_in_range(surface->section, 0, i < world->surfaces.count ? level->sections.count - 1 : 0);
        assert_true(i >= world->surfaces.count ||
                    holds(level->sections.items[surface->section].bounds, surface->bounds));
    }
    fw_free(listings);
}

static void a_small_level_stays_whole_and_a_large_one_is_cut_evenly(void **state) {
    (void)state;
    fw_level *level = load_palace((palace_desc){.side = 10});
    assert_int_equal(level->sections.count, 1);
    check_members(level);
    fw_level_destroy(level);

    level = load_palace((palace_desc){.side = 18});
    assert_in_range(level->sections.count, 30, 60);
    check_members(level);
    uint32_t vertices[60] = {0}, mean = level->vertices.count / (level->sections.count - 1);
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        vertices[level->surfaces.items[i].section] += level->surfaces.items[i].vertices.count;
    }
    float area = 0;
    for (uint32_t i = 1; i < level->sections.count; i++) {
        fw_vec3 size = fw_sub(level->sections.items[i].bounds.max, level->sections.items[i].bounds.min);
        assert_in_range(vertices[i], mean * 2 / 3, mean * 3 / 2);
        assert_true(size.x < 3 * size.y && size.y < 3 * size.x);
        area += size.x * size.y;
    }
    assert_true(area < 1.5f * (18 * PALACE_ROOM) * (18 * PALACE_ROOM));

    fw_level *again = load_palace((palace_desc){.side = 18});
    assert_int_equal(again->sections.count, level->sections.count);
    assert_memory_equal(again->sections.items, level->sections.items, level->sections.count * sizeof(fw_section));
    assert_memory_equal(again->surfaces.items, level->surfaces.items, level->surfaces.count * sizeof(fw_surface));
    fw_level_destroy(again);
    fw_level_destroy(level);
}

static void a_real_map_with_patches_and_brush_entities_loses_nothing(void **state) {
    (void)state;
    fw_level *level = load(openarena_folder(), "oacmpctf3");
    assert_int_equal(level->sections.count, 1);
    const size_t sizes[] = {1, 64 << 10};
    for (size_t i = 0; i < FW_COUNT(sizes); i++) {
        fw_level_cut(level, sizes[i]);
        assert_in_range(level->sections.count, 40, FW_LEVEL_MAX_SECTIONS);
        check_members(level);
    }
    fw_level_destroy(level);
}

#define CRATES BOX(0, 0, 0, 32, 32, 32) BOX(0, 0, 0, 32, 32, 32) BOX(0, 0, 0, 32, 32, 32) BOX(900, 0, 0, 932, 32, 32)

static void worldspawn_can_choose_the_size_of_sections(void **state) {
    (void)state;
    capture_log();
    fw_level *level = read_map(WORLD(KEY("section_kib", "1") FLOOR_BOX CRATES));
    assert_true(level->sections.count > 3);
    check_members(level);
    fw_level_destroy(level);
    level = read_map(WORLD(KEY("section_kib", "0") FLOOR_BOX CRATES));
    assert_int_equal(level->sections.count, 1);
    fw_level_destroy(level);
    assert_string_equal(captured_log(), "");
    level = read_map(WORLD(KEY("section_kib", "-3") FLOOR_BOX CRATES));
    assert_int_equal(level->sections.count, 1);
    assert_contains(captured_log(), "maps/test.map: worldspawn's section_kib is ignored");
    fw_level_destroy(level);
}

#define PLACE(class, name, x) ENTITY(class, KEY("targetname", name) KEY("origin", #x " 0 0"))

static void teleports_and_cameras_are_found_through_targets_and_outputs(void **state) {
    (void)state;
    // clang-format off
    fw_level *level = read_map(FLAT_WORLD
        ENTITY("trigger_teleport", KEY("target", "far") TRIGGER_BOX(0, 0, 0, 8, 8, 8))
        PLACE("info_teleport_destination", "FAR", 1000)
        ENTITY("func_button", KEY("OnPressed", "relay,Trigger,,0,-1") BOX(100, 0, 0, 108, 8, 8))
        ENTITY("logic_relay", KEY("targetname", "relay") KEY("OnTrigger", "relay,Trigger") KEY("OnTrigger", "camera,Enable"))
        PLACE("point_viewcontrol", "camera", 2000)
        ENTITY("trigger_multiple", KEY("target", "sender") TRIGGER_BOX(200, 0, 0, 208, 8, 8))
        ENTITY("target_teleporter", KEY("targetname", "sender") KEY("target", "exit"))
        PLACE("target_position", "exit", 3000)
        ENTITY("trigger_push", KEY("target", "exit") TRIGGER_BOX(300, 0, 0, 308, 8, 8)));
    // clang-format on
    fw_shortcuts found = fw_find_shortcuts(level);
    assert_int_equal(found.count, 3);
    for (uint32_t i = 0; i < found.count; i++) {
        assert_near(found.items[i].entrance.min.x, 100 * i, 0.01);
        assert_near(found.items[i].exit.x, 1000 * (i + 1), 0);
    }
    fw_array_free(&found);
    fw_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_level_stays_whole_and_a_large_one_is_cut_evenly),
        cmocka_unit_test(a_real_map_with_patches_and_brush_entities_loses_nothing),
        cmocka_unit_test(worldspawn_can_choose_the_size_of_sections),
        cmocka_unit_test(teleports_and_cameras_are_found_through_targets_and_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
