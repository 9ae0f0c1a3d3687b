#include "formats/vmf_text.h"
#include "support/support.h"

#define NAMED(class_name, name, ...) ENTITY(class_name, KEY("targetname", name) __VA_ARGS__)
#define INSTANCE(file, name, ...) NAMED("func_instance", name, KEY("file", file) __VA_ARGS__)
#define TURNED KEY("origin", "100 0 0") KEY("angles", "0 90 0")

// `inner` is optional.
static const char *folder_with(const char *part, const char *inner) {
    const char *folder = scratch_folder();
    write_text_file(folder, "maps/part.vmf", part);
    if (inner) {
        write_text_file(folder, "maps/inner.vmf", inner);
    }
    return folder;
}

static fw_vec3 facing(const fw_level *level, const char *name, const char *key) {
    float angles[3];
    assert_true(fw_parse_floats(fw_level_value(level, entity_named(level, name), key, ""), angles, 3));
    return fw_angles_to_axes((fw_angles){angles[0], angles[1], angles[2]}).forward;
}

static fw_bounds world_bounds(const fw_level *level, const char *name) {
    const fw_level_entity *entity = entity_named(level, name);
    return fw_bounds_at_pose(level->models.items[entity->model].bounds, fw_level_entity_pose(level, entity));
}

// The maps below are laid out by hand.
// clang-format off
static void brushes_and_their_textures_move_with_the_instance(void **state) {
    (void)state;
    fw_level *level = load_vmf(folder_with(WORLD(KEY("skyname", "inner") BOX HILL()), NULL),
                               INSTANCE("part", "i", TURNED) WORLD(KEY("skyname", "outer")));
    assert_int_equal(level->entities.count, 1);
    assert_string_equal(fw_level_value(level, level->entities.items, "skyname", ""), "outer");
    assert_vec3_near(fw_brush_bounds(level, level->brushes.items).min, fw_v3(68, 0, 0), 0);
    const fw_vertex *corner = vertex_at(level, &level->surfaces.items[6], fw_v3(68, 64, 16));
    assert_near(corner->uv[0], 64 / 0.25 + 8, 0);
    assert_near(corner->uv[1], -32 / 0.5, 0);
    vertex_at(level, &level->surfaces.items[0], fw_v3(98, 16, 24));
    fw_level_destroy(level);
}

static void places_and_directions_turn_with_the_instance(void **state) {
    (void)state;
    const char *folder = folder_with(
        NAMED("info_target", "spot", KEY("origin", "10 0 5"))
        NAMED("func_door", "door", KEY("origin", "8 0 0") KEY("movedir", "0 90 0") BOX)
        NAMED("trigger_push", "push", KEY("pushdir", "-90 0 0") BOX)
        NAMED("func_rotating", "fan", KEY("origin", "8 0 0") BOX), NULL);
    fw_level *level = load_vmf(folder, INSTANCE("part", "i", TURNED));
    assert_string_equal(values_of(level, "i-spot", "origin"), "100 10 5|");
    assert_vec3_near(facing(level, "i-spot", "angles"), fw_v3(0, 1, 0), 1e-6);
    assert_vec3_near(facing(level, "i-door", "movedir"), fw_v3(-1, 0, 0), 1e-6);
    assert_vec3_near(facing(level, "i-push", "pushdir"), fw_v3(0, 0, 1), 1e-6);
    assert_vec3_near(facing(level, "i-fan", "angles"), fw_v3(0, 1, 0), 1e-6);
    const char *brushes[] = {"i-door", "i-push", "i-fan"};
    for (size_t i = 0; i < FW_COUNT(brushes); i++) {
        assert_vec3_near(world_bounds(level, brushes[i]).min, fw_v3(68, 0, 0), 1e-3);
        assert_vec3_near(world_bounds(level, brushes[i]).max, fw_v3(100, 64, 16), 1e-3);
    }
    fw_level_destroy(level);
}

static void a_tilted_instance_tilts_its_spotlight(void **state) {
    (void)state;
    const char *folder = folder_with(NAMED("light_spot", "lamp", KEY("angles", "-90 0 0") KEY("pitch", "-90")), NULL);
    fw_level *level = load_vmf(folder, INSTANCE("part", "i", KEY("angles", "-90 0 0")));
    assert_string_equal(values_of(level, "i-lamp", "pitch"), "0|");
    assert_vec3_near(facing(level, "i-lamp", "angles"), fw_v3(1, 0, 0), 1e-6);
    fw_level_destroy(level);
}

static void nested_instances_add_up_their_places_and_names(void **state) {
    (void)state;
    const char *folder = folder_with(INSTANCE("inner", "b", TURNED),
                                     NAMED("info_target", "c", KEY("origin", "1 0 0")));
    fw_level *level = load_vmf(folder, WORLD() INSTANCE("part", "a", TURNED));
    assert_string_equal(values_of(level, "a-b-c", "origin"), "99 100 0|");
    assert_vec3_near(facing(level, "a-b-c", "angles"), fw_v3(-1, 0, 0), 1e-6);
    assert_int_equal(entity_named(level, "a-b-c")->line, 5);
    fw_level_destroy(level);
}

static void names_are_fixed_up_in_each_style(void **state) {
    (void)state;
    const char *folder = folder_with(
        NAMED("game_crate", "x",
              KEY("parentname", "y,hand") KEY("target", "@global") KEY("partner", "X") KEY("message", "x")
              KEY("Template01", "z") KEY("filtername", "")
              CONNECTIONS(KEY("OnUser1", "y,SetParent,x,0,-1") KEY("OnUser1", "!activator,Say,x,0,-1"))), NULL);
    fw_level *level = load_vmf(folder, INSTANCE("part", "pre") INSTANCE("part", "post", KEY("fixup_style", "1"))
                                       INSTANCE("part", "no", KEY("fixup_style", "2"))
                                       INSTANCE("part", "") INSTANCE("part", ""));
    const char *expected[][3] = {
        {"pre-x", "parentname", "pre-y,hand|"},
        {"x-post", "parentname", "y-post,hand|"},
        {"x", "parentname", "y,hand|"},
        {"pre-x", "target", "@global|"},
        {"pre-x", "partner", "pre-X|"},
        {"pre-x", "message", "x|"},
        {"pre-x", "filtername", "|"},
        {"pre-x", "OnUser1", "pre-y,SetParent,pre-x,0,-1|!activator,Say,x,0,-1|"},
        {"InstanceAuto1-x", "Template01", "InstanceAuto1-z|"},
        {"InstanceAuto2-x", "Template01", "InstanceAuto2-z|"},
    };
    for (size_t i = 0; i < FW_COUNT(expected); i++) {
        assert_string_equal(values_of(level, expected[i][0], expected[i][1]), expected[i][2]);
    }
    fw_level_destroy(level);
}

static void variables_are_replaced_and_have_defaults(void **state) {
    (void)state;
    const char *folder = folder_with(
        NAMED("game_text", "t", KEY("message", "$Say, $say_more, $color for $5")
              CONNECTIONS(KEY("OnUser1", "$who,Say,$say,0,-1")))
        INSTANCE("inner", "b", KEY("replace01", "$say $say!"))
        ENTITY("func_instance_parms", KEY("parm1", "$color color255 255 0 0") KEY("parm2", "$say string unsaid")),
        NAMED("game_text", "t", KEY("message", "$say $who")));
    fw_level *level = load_vmf(folder, INSTANCE("part", "a", KEY("replace01", "$say hi there")
                                                KEY("replace02", "$say_more bye") KEY("replace03", "$who @all")));
    assert_string_equal(values_of(level, "a-t", "message"), "hi there, bye, 255 0 0 for $5|");
    assert_string_equal(values_of(level, "a-t", "OnUser1"), "@all,Say,hi there,0,-1|");
    assert_string_equal(values_of(level, "a-b-t", "message"), "hi there! $who|");
    assert_int_equal(level->entities.count, 3);
    fw_level_destroy(level);
}

static void connections_pass_in_and_out_of_an_instance(void **state) {
    (void)state;
    const char *folder = folder_with(
        NAMED("func_instance_io_proxy", "proxy", CONNECTIONS(KEY("OnProxyRelay", "door,SetSpeed,50,1,-1")))
        NAMED("func_door", "door", CONNECTIONS(KEY("OnOpen", "proxy,ProxyRelay,,0.5,1") KEY("OnOpen", "bell,Ring,,0,-1"))),
        NULL);
    fw_level *level = load_vmf(folder,
        NAMED("logic_relay", "r", CONNECTIONS(KEY("OnTrigger", "i,instance:door;SetSpeed,,2,3")
                                              KEY("OnTrigger", "I\033instance:door;Lock\033\0330\033-1")))
        INSTANCE("part", "i", CONNECTIONS(KEY("instance:door;OnOpen", "lamp,TurnOn,,1,-1")
                                          KEY("instance:DOOR;OnClose", "j,instance:door;Open,,0,-1")))
        INSTANCE("part", "j"));
    assert_string_equal(values_of(level, "r", "OnTrigger"), "i-door,SetSpeed,50,3,3|i-door,Lock,,0,-1|");
    assert_string_equal(values_of(level, "i-door", "OnOpen"), "i-bell,Ring,,0,-1|lamp,TurnOn,,1.5,1|");
    assert_string_equal(values_of(level, "i-door", "OnClose"), "j-door,Open,,0,-1|");
    assert_string_equal(values_of(level, "j-door", "OnOpen"), "j-bell,Ring,,0,-1|");
    assert_int_equal(level->entities.count, 4);
    fw_level_destroy(level);
}

static void connections_pass_through_nested_instances(void **state) {
    (void)state;
    fw_level *level = load_vmf(folder_with(INSTANCE("inner", "b"), NAMED("func_door", "c")),
        INSTANCE("part", "a", CONNECTIONS(KEY("instance:b;instance:c;OnOpen", "a,instance:b;instance:c;Close,,1,-1"))));
    assert_string_equal(values_of(level, "a-b-c", "OnOpen"), "a-b-c,Close,,1,-1|");
    fw_level_destroy(level);
}

static void files_are_found_beside_their_includer_and_then_in_maps(void **state) {
    (void)state;
    const char *folder = folder_with(NAMED("info_target", "top"), NAMED("info_target", "shadowed"));
    write_text_file(folder, "maps/kit/inner.vmf", NAMED("info_target", "near"));
    write_text_file(folder, "maps/kit/room one.vmf",
                    INSTANCE("inner", "x") INSTANCE("part", "y") INSTANCE("..\\inner.vmf", "z"));
    fw_level *level = load_vmf(folder, INSTANCE("KIT\\Room One.VMF", "a"));
    entity_named(level, "a-x-near");
    entity_named(level, "a-y-top");
    entity_named(level, "a-z-shadowed");
    fw_level_destroy(level);
}

static void a_missing_instance_warns_once_and_a_broken_one_is_refused(void **state) {
    (void)state;
    const char *folder = folder_with("world\n{\n", NULL);
    fw_level *level = load_vmf(folder, INSTANCE("gone", "a") INSTANCE("gone", "b") INSTANCE("../../out", "c") WORLD(BOX));
    assert_int_equal(count_occurrences(captured_log(), "left out the instance 'gone'"), 1);
    assert_contains(captured_log(), "maps/a.vmf:13: left out the instance '../../out'");
    assert_int_equal(level->brushes.count, 1);
    fw_level_destroy(level);
    fw_error error;
    assert_null(try_vmf(folder, INSTANCE("part", "a"), &error));
    assert_contains(error.message, "maps/a.vmf:1: in this instance: maps/part.vmf:3: the 'world' block");
}
// clang-format on

// The error for a chain of files, each of which includes the next `copies` times with these keys.
static void expect_refused_chain(int copies, const char *keys, const char *last, const char *cause) {
    const char *folder = scratch_folder();
    const int length = 14;
    for (int i = 0; i <= length; i++) {
        fw_string text = {0};
        for (int copy = 0; copy < copies; copy++) {
            fw_string_format(&text, INSTANCE("%d", "i", "%s"), i + 1, keys);
        }
        char name[32];
        fw_format(name, sizeof name, "maps/%d.vmf", i);
        write_text_file(folder, name, i < length ? text.items : last);
        fw_array_free(&text);
    }
    fw_error error;
    assert_null(try_vmf(folder, INSTANCE("0", "i", KEY("replace01", "$a 0123456789abcdef")), &error));
    assert_contains(error.message, cause);
}

static void loops_and_runaway_growth_hit_a_limit(void **state) {
    (void)state;
    expect_refused_chain(2, "", INSTANCE("14", "i"), "instances nest more than 16 deep; does maps/14.vmf include");
    expect_refused_chain(10, "", WORLD(BOX), "the level has more than 16384 instances");
    expect_refused_chain(1, KEY("replace01", "$a $a$a$a$a$a$a$a$a"), WORLD(),
                         "maps/a.vmf:1: the instances come to more than 128 MiB");
    assert_int_equal(fw_memory_usage_of(FW_MEM_LEVEL).blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brushes_and_their_textures_move_with_the_instance),
        cmocka_unit_test(places_and_directions_turn_with_the_instance),
        cmocka_unit_test(a_tilted_instance_tilts_its_spotlight),
        cmocka_unit_test(nested_instances_add_up_their_places_and_names),
        cmocka_unit_test(names_are_fixed_up_in_each_style),
        cmocka_unit_test(variables_are_replaced_and_have_defaults),
        cmocka_unit_test(connections_pass_in_and_out_of_an_instance),
        cmocka_unit_test(connections_pass_through_nested_instances),
        cmocka_unit_test(files_are_found_beside_their_includer_and_then_in_maps),
        cmocka_unit_test(a_missing_instance_warns_once_and_a_broken_one_is_refused),
        cmocka_unit_test(loops_and_runaway_growth_hit_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
