#include <stdlib.h>

#include "level/box_index.h"
#include "maps.h"

#define CUBE BOX(0, 0, 0, 16, 16, 16)
// What follows it on each face's line is a comment.
#define FLAGGED(texture, flags) texture " 0 0 0 1 1 " flags " //"

static fw_vec3 corner_of(const fw_level *level, const fw_surface *surface, uint32_t index) {
    return level->vertices.items[surface->vertices.first + level->indices.items[surface->indices.first + index]]
        .position;
}

// Of the materials whose names hold `word`.
static float drawn_area(const fw_level *level, const char *word) {
    float area = 0;
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        bool counts = strstr(level->materials.items[surface->material].name, word);
        for (uint32_t j = 0; counts && j < surface->indices.count; j += 3) {
            fw_vec3 a = corner_of(level, surface, j), normal = level->vertices.items[surface->vertices.first].normal;
            area += fw_dot(normal, fw_cross(fw_sub(corner_of(level, surface, j + 1), a),
                                            fw_sub(corner_of(level, surface, j + 2), a))) /
                    2;
        }
    }
    return area;
}

static void expect_area(const char *text, const char *word, float area) {
    fw_level *level = level_of_text(text);
    assert_near(drawn_area(level, word), area, 0.01);
    fw_level_destroy(level);
}

static void buried_parts_of_faces_are_not_drawn(void **state) {
    (void)state;
    expect_area(WORLD(CUBE BOX(16, 0, 0, 32, 16, 16)), "", 10 * 256);
    expect_area(WORLD(CUBE BOX(8, 0, 0, 32, 16, 16)), "", 10 * 256);
    expect_area(WORLD(CUBE BOX(4, 4, 4, 8, 8, 8)), "", 6 * 256);
    expect_area(WORLD(CUBE) ENTITY("func_detail", BOX(4, 4, 8, 8, 8, 20)), "", 6 * 256 + 4 * 16);
    expect_area(ENTITY("func_door", CUBE BOX(16, 0, 0, 32, 16, 16)), "", 10 * 256);
}

static void of_coincident_faces_the_later_is_drawn(void **state) {
    (void)state;
    expect_area(WORLD(CUBE BOX_OF("red", 0, 0, 0, 16, 16, 16)), "grey", 0);
    expect_area(WORLD(CUBE BOX_OF("red", 0, 0, 0, 16, 16, 16)), "red", 6 * 256);
}

static void nothing_is_hidden_by_what_moves_or_can_be_seen_through(void **state) {
    (void)state;
#define AROUND(texture) BOX_OF(texture, -8, -8, -8, 24, 24, 24)
    static const char *const maps[] = {
        WORLD(CUBE AROUND("*water")),
        WORLD(CUBE AROUND("glass/pane")),
        WORLD(CUBE AROUND("{bars")),
        WORLD(CUBE AROUND("clip")),
        WORLD(CUBE AROUND("caulk")),
        WORLD(CUBE AROUND(FLAGGED("e1u1/a", "0 16 0"))),
        WORLD(CUBE) ENTITY("func_door", AROUND("red")),
        WORLD(CUBE) ENTITY("func_detail_illusionary", AROUND("red")),
        WORLD(CUBE) ENTITY("func_detail_fence", AROUND("red")),
        WORLD(AROUND("red")) ENTITY("func_door", CUBE),
    };
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        expect_area(maps[i], "grey", 6 * 256);
    }
}

static void water_has_no_faces_within_itself_or_against_walls(void **state) {
    (void)state;
    expect_area(WORLD(CUBE BOX_OF("*water", 16, 0, 0, 32, 16, 16) BOX_OF("*water", 32, 0, 0, 48, 16, 16)), "water",
                9 * 256);
}

static void scripts_and_material_files_say_what_is_solid_and_opaque(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    write_text_file(
        folder, "scripts/a.shader",
        "textures/a/pane { { map x\nblendFunc add\n} }\ntextures/a/flame { surfaceparm nonsolid\n{ map x } }\n"
        "TEXTURES\\a\\window { { map x }\n{ map y\nblendFunc filter } }\ntextures/a/pool { surfaceParm WATER }");
    write_text_file(folder, "materials/a/net.vmt", "LightmappedGeneric { $alphatest 1 }");
    write_text_file(folder, "a.map",
                    WORLD(AROUND("a/pane") AROUND("a/flame") AROUND("a/pool") AROUND("a/net")
                              BOX_OF("a/window", 0, 0, 0, 16, 16, 16)));
    fw_vfs *vfs = mount_folder(folder);
    fw_level *level = level_of_file(vfs, "a.map");
    assert_near(drawn_area(level, "window"), 6 * 256, 0.01);
    assert_true(level->occluders.count == 1 && level->occluders.items[0] == 4);
    assert_int_equal(level->brushes.items[1].contents, FW_CONTENTS_OTHER);
    assert_int_equal(level->brushes.items[2].contents, FW_CONTENTS_WATER);
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
}

static void expect_contents(const char *text, uint32_t contents, uint32_t occluders) {
    fw_level *level = level_of_text(text);
    assert_int_equal(level->brushes.items[0].contents, contents);
    assert_int_equal(level->occluders.count, occluders);
    fw_level_destroy(level);
}

static void flags_after_a_face_count_in_quake_2_and_only_detail_elsewhere(void **state) {
    (void)state;
    expect_contents(WORLD(AROUND(FLAGGED("e1u1/a", "32 0 0"))), FW_CONTENTS_WATER, 0);
    expect_contents(WORLD(AROUND(FLAGGED("e1u1/a", "536870912 0 0"))), FW_CONTENTS_SOLID | FW_CONTENTS_LADDER, 1);
    expect_contents("// Game: Quake 2\n" WORLD(AROUND(FLAGGED("a", "65536 0 0"))), FW_CONTENTS_PLAYER_CLIP, 0);
    expect_contents(WORLD(AROUND(FLAGGED("a", "32 4 0"))), FW_CONTENTS_SOLID, 1);
    expect_contents(WORLD(AROUND(FLAGGED("a", "134217728 0 0"))), FW_CONTENTS_SOLID, 0);
}

static void an_omitted_layer_takes_its_groups_and_entities_along(void **state) {
    (void)state;
#define GROUP(type, id, rest) ENTITY("func_group", KEY("_tb_type", type) KEY("_tb_id", id) rest CUBE)
#define OMITTED KEY("_tb_layer_omit_from_export", "1")
    fw_level *level =
        level_of_text(WORLD(CUBE) ENTITY("func_door", KEY("_tb_group", "3") CUBE) GROUP("_tb_layer", "1", OMITTED)
                          GROUP("_tb_group", "2", KEY("_tb_layer", "1")) GROUP("_tb_group", "3", KEY("_tb_group", "2"))
                              GROUP("_tb_layer", "4", "") GROUP("_tb_group", "5", KEY("_tb_group", "5"))
                                  ENTITY("light", KEY("_tb_layer", "1")) ENTITY("info_target", KEY("_tb_layer", "4")));
    assert_true(level->brushes.count == 3 && level->entities.count == 2 && level->models.count == 1);
    assert_string_equal(fw_level_value(level, &level->entities.items[1], "classname", ""), "info_target");
    fw_level_destroy(level);
    level = level_of_text(WORLD(OMITTED KEY("message", "kept") CUBE) ENTITY("light", "") GROUP("_tb_layer", "1", ""));
    assert_true(level->brushes.count == 1 && level->entities.count == 1);
    assert_string_equal(fw_level_value(level, level->entities.items, "message", ""), "kept");
    fw_level_destroy(level);
}

typedef struct edge {
    fw_vec3 from, to;
} edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(edge));
}

typedef FW_ARRAY(edge) edge_list;

// Those of the world's triangles that no other runs back along, bit for bit.
static edge_list find_open_edges(const fw_level *level) {
    edge_list all = {0}, open = {0};
    for (uint32_t i = 0; i < level->models.items[0].surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        for (uint32_t j = 0; !level->materials.items[surface->material].uv_in_widths && j < surface->indices.count;
             j++) {
            fw_array_push(&all, FW_MEM_LEVEL,
                          (edge){corner_of(level, surface, j), corner_of(level, surface, j / 3 * 3 + (j + 1) % 3)});
        }
    }
    require(all.items, "nothing is drawn");
    qsort(all.items, all.count, sizeof(edge), compare_edges);
    for (uint32_t i = 0; i < all.count; i++) {
        if (!bsearch(&(edge){all.items[i].to, all.items[i].from}, all.items, all.count, sizeof(edge), compare_edges)) {
            fw_array_push(&open, FW_MEM_LEVEL, all.items[i]);
        }
    }
    fw_array_free(&all);
    return open;
}

// Where one open edge starts in the middle of another.
static uint32_t count_t_junctions(const fw_level *level) {
    edge_list open = find_open_edges(level);
    fw_box_index starts = {0};
    for (uint32_t i = 0; i < open.count; i++) {
        fw_box_index_add(&starts, (fw_bounds){open.items[i].from, open.items[i].from});
    }
    fw_box_index_build(&starts);
    uint32_t count = 0;
    for (uint32_t i = 0; i < open.count; i++) {
        edge line = open.items[i];
        fw_box_index_find(&starts,
                          fw_bounds_expand(fw_bounds_add_point((fw_bounds){line.from, line.from}, line.to), 0.01f));
        fw_vec3 way = fw_normalize(fw_sub(line.to, line.from));
        for (uint32_t j = 0; j < starts.found.count; j++) {
            fw_vec3 offset = fw_sub(open.items[starts.found.items[j]].from, line.from);
            float along = fw_dot(offset, way);
            count += along > 0.05f && along < fw_distance(line.from, line.to) - 0.05f &&
                     fw_length(fw_cross(offset, way)) < 0.01f;
        }
    }
    fw_box_index_free(&starts);
    fw_array_free(&open);
    return count;
}

static fw_level *heap_of_boxes(uint64_t seed, bool is_turned) {
    fw_random random = {seed};
    fw_string text = {0};
    fw_string_format(&text, "{\n" KEY("classname", "worldspawn"));
    for (int i = 0; i < 40; i++) {
        fw_vec3 low = fw_random_point(&random, (fw_bounds){{0, 0, 0}, {12, 12, 12}});
        fw_vec3 size = fw_random_point(&random, (fw_bounds){{1, 1, 1}, {7, 7, 7}});
        low = fw_v3(4000 + 64 * floorf(low.x), 64 * floorf(low.y), 64 * floorf(low.z));
        fw_vec3 high = fw_add_scaled(low, fw_v3(floorf(size.x), floorf(size.y), floorf(size.z)), 64);
        fw_vec3 turn = fw_scale(fw_random_point(&random, (fw_bounds){{0, 0, 0}, {90, 90, 90}}), is_turned);
        write_box(&text, "a", (fw_bounds){low, high}, (fw_angles){turn.x, turn.y, turn.z});
    }
    fw_string_format(&text, "}\n");
    fw_level *level = level_of_text(text.items);
    fw_array_free(&text);
    return level;
}

static void a_heap_of_boxes_has_a_closed_skin_with_nothing_inside(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        fw_level *level = heap_of_boxes(seed, seed % 2);
        edge_list open = find_open_edges(level);
        float open_length = 0;
        for (uint32_t i = 0; i < open.count; i++) {
            open_length += fw_distance(open.items[i].from, open.items[i].to);
        }
        require(open.count == 0, "seed %d leaves %u open edges, %g long", (int)seed, open.count, open_length);
        fw_collision *collision = fw_collision_build(level, &(fw_collision_options){0});
        fw_random random = {seed};
        int buried = 0;
        for (int i = 0; i < 1000; i++) {
            spot on = random_spot(&random, level);
            buried += fw_world_contents(collision, fw_add_scaled(on.position, on.normal, 0.05f)) != 0;
        }
        assert_in_range(buried, 0, 10); // Beside a crease, just in front is inside the neighbour
        fw_collision_destroy(collision);
        fw_array_free(&open);
        fw_level_destroy(level);
    }
}

static void real_maps_have_no_t_junctions(void **state) {
    (void)state;
    fw_vfs *vfs = mount_folder(openarena_folder());
    static const char *const names[] = {"oacmpdm5", "oacmpdm8", "oacmpctf1", "oacmpdm2"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        fw_level *level = openarena_source(vfs, names[i]);
        uint32_t count = count_t_junctions(level);
        require(count == 0, "%s has %u", names[i], count);
        fw_level_destroy(level);
    }
    fw_vfs_destroy(vfs);
}

static void the_count_of_t_junctions_notices_one(void **state) {
    (void)state;
    fw_level *level = level_of_text(WORLD(CUBE BOX(16, 0, 0, 32, 8, 16)));
    assert_int_equal(count_t_junctions(level), 0);
    fw_level_destroy(level);
    // Two models are not joined. Their tops and bottoms, taken as one, meet in a T each.
    level = level_of_text(WORLD(CUBE) ENTITY("func_wall", KEY("origin", "0 0 0") BOX(16, 0, 0, 32, 8, 16)));
    const uint32_t level_faces[] = {4, 5, 10, 11};
    for (size_t i = 0; i < FW_COUNT(level_faces); i++) {
        level->surfaces.items[i] = level->surfaces.items[level_faces[i]];
    }
    level->models.items[0].surfaces.count = FW_COUNT(level_faces);
    assert_int_equal(count_t_junctions(level), 2);
    fw_level_destroy(level);
}

static void in_quake_3_a_first_face_that_is_not_solid_decides(void **state) {
    (void)state;
#define WEDGE(first, rest)                                                                                             \
    "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) " first " 0 0 0 1 1\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) " rest " 0 0 0 1 1\n"         \
    "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) " rest " 0 0 0 1 1\n( 8 0 0 ) ( 0 0 8 ) ( 0 8 0 ) " rest " 0 0 0 1 1\n}\n"
    expect_contents(WORLD(WEDGE("common/nodraw", "a")), FW_CONTENTS_OTHER, 0);
    expect_contents(WORLD(WEDGE("common/clip", "a")), FW_CONTENTS_PLAYER_CLIP, 0);
    expect_contents(WORLD(WEDGE("a", "common/nodraw")), FW_CONTENTS_SOLID, 0);
    expect_contents(WORLD(WEDGE("common/caulk", "a")), FW_CONTENTS_SOLID, 1);
}

static void a_displacement_keeps_its_alpha(void **state) {
    (void)state;
#define SIDE(plane, rest)                                                                                              \
    "side { plane \"" plane "\" material a uaxis \"[1 0 0 0] 1\" vaxis \"[0 1 0 0] 1\" " rest "}\n"
    const char *folder = scratch_folder();
    write_text_file(
        folder, "a.vmf",
        "world { solid {" SIDE("(0 0 0) (0 1 0) (0 0 1)", "") SIDE("(64 0 0) (64 0 1) (64 1 0)", "")
            SIDE("(0 0 0) (0 0 1) (1 0 0)", "") SIDE("(0 64 0) (1 64 0) (0 64 1)", "")
                SIDE("(0 0 0) (1 0 0) (0 1 0)", "")
                    SIDE("(0 0 16) (0 1 16) (1 0 16)",
                         "dispinfo { power 1 startposition \"[0 0 16]\" alphas { row1 \"255 99.6 1e3\" } }") "} }");
    fw_vfs *vfs = mount_folder(folder);
    fw_level *level = level_of_file(vfs, "a.vmf");
    const uint8_t alphas[] = {0, 0, 0, 255, 100, 255, 0, 0, 0};
    assert_int_equal(level->vertices.count, FW_COUNT(alphas));
    for (size_t i = 0; i < FW_COUNT(alphas); i++) {
        assert_int_equal(level->vertices.items[i].color[3], alphas[i]);
    }
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buried_parts_of_faces_are_not_drawn),
        cmocka_unit_test(of_coincident_faces_the_later_is_drawn),
        cmocka_unit_test(nothing_is_hidden_by_what_moves_or_can_be_seen_through),
        cmocka_unit_test(water_has_no_faces_within_itself_or_against_walls),
        cmocka_unit_test(scripts_and_material_files_say_what_is_solid_and_opaque),
        cmocka_unit_test(flags_after_a_face_count_in_quake_2_and_only_detail_elsewhere),
        cmocka_unit_test(an_omitted_layer_takes_its_groups_and_entities_along),
        cmocka_unit_test(a_heap_of_boxes_has_a_closed_skin_with_nothing_inside),
        cmocka_unit_test(real_maps_have_no_t_junctions),
        cmocka_unit_test(the_count_of_t_junctions_notices_one),
        cmocka_unit_test(in_quake_3_a_first_face_that_is_not_solid_decides),
        cmocka_unit_test(a_displacement_keeps_its_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
