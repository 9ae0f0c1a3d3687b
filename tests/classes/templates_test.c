#include "classes/rig.h"

#define GROUP                                                                                                          \
    NAMED("logic_relay", "g_switch",                                                                                   \
          KEY("OnTrigger", "g_count,Add,1") KEY("OnTrigger#2", "g_lamp,SetParent,g_count")),                           \
        NAMED("math_counter", "g_count", SAYS("OutValue", "")),                                                        \
        NAMED("info_target", "g_lamp", KEY("parentname", "G_COUNT"))

static void each_copy_is_wired_to_itself(void **state) {
    (void)state;
    rig(GROUP, NAMED("point_template", "t",
                     KEY("Template01", "g_*") KEY("Template02", "g_lamp") SAYS("OnEntitySpawned", "made")));
    assert_int_equal(count_entities("g_*"), 0);
    assert_string_equal(send_input("t", "ForceSpawn", ""), "p made\n");
    send_input("g_switch", "Trigger", "");
    send_input("t", "ForceSpawn", "");
    assert_int_equal(count_entities("g_*"), 6);
    assert_int_equal(count_entities("g_switch"), 2);
    const fw_common *lamp = fw_common_of(play_world(), play_entity("g_lamp&0002"));
    assert_true(fw_entity_equal(lamp->parent, play_entity("g_count&0002")));
    send_input("g_lamp*", "ClearParent", "");
    assert_string_equal(send_input("g_switch", "Trigger", ""), "p 2\np 1\n");
    assert_true(fw_entity_equal(lamp->parent, play_entity("g_count&0002")));
}

static void flags_keep_the_originals_and_the_names(void **state) {
    (void)state;
    rig(GROUP, NAMED("point_template", "t", FLAGS(3) KEY("Template01", "g_*")));
    send_input("t", "ForceSpawn", "");
    assert_int_equal(count_entities("g_count"), 2);
}

static void two_templates_of_one_group_never_share_a_number(void **state) {
    (void)state;
    rig(GROUP, NAMED("point_template", "t", KEY("Template01", "g_*")),
        NAMED("point_template", "t", KEY("Template01", "g_*")));
    send_input("t", "ForceSpawn", "");
    assert_int_equal(count_entities("g_count&0001"), 1);
    assert_int_equal(count_entities("g_count&0002"), 1);
}

static void numbers_start_again_so_that_names_do_not_pile_up(void **state) {
    (void)state;
    rig(NAMED("logic_relay", "r", KEY("OnUser1", "r,Kill")), NAMED("point_template", "t", KEY("Template01", "r")));
    for (int i = 0; i < 9999; i++) {
        queue_input("t", "ForceSpawn", "");
    }
    send_input("r&0001", "Kill", "");
    send_input("t", "ForceSpawn", "");
    assert_int_equal(count_entities("r&0001"), 1);
    send_input("t", "ForceSpawn", "");
    assert_int_equal(count_entities("r&10000"), 1);
}

#define CRATE                                                                                                          \
    NAMED("func_physbox", "crate", BOX(484, -16, 0, 516, 16, 32)),                                                     \
        NAMED("point_template", "t", AT(400, 0, 0) KEY("Template01", "crate") KEY("Template02", "mark")),              \
        NAMED("info_target", "mark", AT(410, 0, 5) KEY("angles", "0 30 0"))
#define MAKER(...)                                                                                                     \
    NAMED("env_entity_maker", "m",                                                                                     \
          KEY("EntityTemplate", "t") SAYS("OnEntitySpawned", "made") SAYS("OnEntityFailedSpawn", "failed")             \
              __VA_ARGS__)

static bool is_solid(float x, float y, float z) {
    return fw_contents_at(play_world(), fw_v3(x, y, z)) & FW_CONTENTS_SOLID;
}

static void brushes_are_copied_relative_to_the_template_or_the_maker(void **state) {
    (void)state;
    rig(CRATE, MAKER(AT(0, 1000, 0) KEY("angles", "0 90 0")), NAMED("info_target", "spot", AT(-1000, 0, 64)));
    assert_false(is_solid(500, 0, 16));
    send_input("t", "ForceSpawn", "");
    assert_true(is_solid(500, 0, 16));
    send_input("mark", "Kill", "");
    assert_string_equal(send_input("m", "ForceSpawn", ""), "p made\n");
    assert_true(is_solid(0, 1100, 16));
    assert_vec3_near(play_pose("mark").origin, fw_v3(0, 1010, 5), 0.001);
    assert_near(play_pose("mark").angles.yaw, 120, 0.001);
    send_input("m", "ForceSpawnAtEntityOrigin", "spot");
    assert_true(is_solid(-900, 0, 80));
    assert_string_equal(send_input("m", "ForceSpawnAtEntityOrigin", "nowhere"), "p failed\n");
    send_input("t", "AddOutput", "origin 400 -500 0");
    send_input("t", "ForceSpawn", "");
    assert_true(is_solid(500, -500, 16));
}

static void a_maker_can_need_room_and_privacy(void **state) {
    (void)state;
    rig(CRATE, MAKER(FLAGS(24) AT(-100, 0, 0)), NAMED("info_target", "ahead", AT(300, 300, 0)));
    assert_string_equal(send_input("m", "ForceSpawn", ""), "p failed\n");
    play_run("setpos 0 200 0");
    assert_string_equal(send_input("m", "ForceSpawn", ""), "p made\n");
    assert_string_equal(send_input("m", "ForceSpawn", ""), "p failed\n");
    assert_string_equal(send_input("m", "ForceSpawnAtEntityOrigin", "ahead"), "p failed\n");
    play_run("setang 0 180 0");
    assert_string_equal(send_input("m", "ForceSpawnAtEntityOrigin", "ahead"), "p made\n");
}

static void an_automatic_maker_replaces_what_is_gone_when_nobody_looks(void **state) {
    (void)state;
    rig(CRATE, MAKER(FLAGS(3) AT(400, 0, 0)));
    assert_string_equal(log_of_ticks(100), "p made\n");
    send_input("crate", "Kill", "");
    assert_string_equal(log_of_ticks(100), "");
    play_run("setang 0 180 0");
    assert_string_equal(log_of_ticks(100), "p made\n");
    send_input("crate", "DisableMotion", "");
    send_input("crate", "AddOutput", "origin 0 0 500");
    assert_string_equal(log_of_ticks(100), "");
    play_run("setang 0 0 0");
    queue_input("m", "AddOutput", "spawnflags 5");
    assert_string_equal(log_of_ticks(100), "p made\n");
}

static void a_maker_gives_its_copies_a_velocity(void **state) {
    (void)state;
    rig(CRATE, MAKER(KEY("angles", "0 90 0") KEY("PostSpawnSpeed", "200") KEY("PostSpawnDirection", "0 90 0")
                         KEY("PostSpawnInheritAngles", "1") KEY("PostSpawnDirectionVariance", "0.1")));
    send_input("m", "ForceSpawn", "");
    fw_vec3 velocity = fw_get_field(play_world(), play_entity("crate"), "velocity").vector;
    assert_near(fw_length(velocity), 200, 0.01);
    assert_vec3_near(velocity, fw_v3(-200, 0, 0), 29);
    assert_true(velocity.z != 0);
}

static void faulty_templates_say_what_is_wrong_and_make_nothing(void **state) {
    (void)state;
    rig_faulty(NAMED("point_template", "t",
                     KEY("Template01", "t") KEY("Template02", "ghost") KEY("Template03", "worldspawn")
                         SAYS("OnEntitySpawned", "made")),
               MAKER(""));
    assert_contains(captured_log(), "nothing is named 'ghost'");
    assert_contains(captured_log(), "cannot copy the world, a template");
    assert_string_equal(send_input("t", "ForceSpawn", ""), "");
    send_input("t", "Kill", "");
    assert_contains(send_input("m", "ForceSpawn", ""), "no point_template named 't'");
    assert_contains(captured_log(), "p failed");
}

static void past_the_entity_limit_spawns_are_refused_and_a_player_still_gets_in(void **state) {
    (void)state;
    fw_string group = {0};
    for (int i = 0; i < 1000; i++) {
        fw_string_format(&group, NAMED("info_target", "dust", ""));
    }
    rig_after("maxplayers 4", group.items,
              NAMED("point_template", "t", KEY("Template01", "dust") SAYS("OnEntitySpawned", "made")),
              ENTITY("logic_timer", KEY("RefireTime", "0.01") KEY("OnTimer", "t,ForceSpawn")));
    fw_array_free(&group);
    const char *log = log_of_ticks(300);
    assert_int_equal(count_occurrences(log, "p made"), 262);
    assert_int_equal(count_occurrences(log, "the limit of 262144 entities is reached"), 1);
    assert_int_equal(count_entities("dust"), 262000);
    while (!fw_entity_is_none(fw_spawn(play_world(), "info_target", NULL, 0))) {
    }
    fw_entity bot = fw_add_bot(play_world(), "late");
    play_ticks(2);
    require(fw_player_of(play_world(), bot), "the bot did not get in");
    assert_int_equal(fw_common_of(play_world(), bot)->health, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_copy_is_wired_to_itself),
        cmocka_unit_test(flags_keep_the_originals_and_the_names),
        cmocka_unit_test(two_templates_of_one_group_never_share_a_number),
        cmocka_unit_test(numbers_start_again_so_that_names_do_not_pile_up),
        cmocka_unit_test(brushes_are_copied_relative_to_the_template_or_the_maker),
        cmocka_unit_test(a_maker_can_need_room_and_privacy),
        cmocka_unit_test(an_automatic_maker_replaces_what_is_gone_when_nobody_looks),
        cmocka_unit_test(a_maker_gives_its_copies_a_velocity),
        cmocka_unit_test(faulty_templates_say_what_is_wrong_and_make_nothing),
        cmocka_unit_test(past_the_entity_limit_spawns_are_refused_and_a_player_still_gets_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
