// Props against movers, players and triggers, and the classes that make and join them.
#include "yard.h"

#define SAYS(output) KEY(output, "probe,Say," output ",0,-1")
#define CUBE(name, keys) CRATE(name, keys, -16, -16, 0, 16, 16, 32)
#define TRIGGER(class, flags, keys, ...)                                                                               \
    ENTITY(class, KEY("targetname", "zone") KEY("spawnflags", flags) keys TRIGGER_BOX(__VA_ARGS__))

static int said(const char *output) {
    char line[64];
    fw_format(line, sizeof line, "probe %s\n", output);
    return count_occurrences(captured_log(), line);
}

static void move_by(const char *name, fw_vec3 way, float yaw, float seconds) {
    fw_pose pose = play_pose(name);
    fw_move_to(play_world(), play_entity(name), (fw_pose){fw_add(pose.origin, way), {0, pose.angles.yaw + yaw, 0}},
               seconds);
}

static void a_closed_door_blocks_a_prop_and_an_open_one_does_not(void **state) {
    (void)state;
    play_map(YARD CUBE("crate", )
                 ENTITY("func_door", KEY("targetname", "door") KEY("movedir", "-90 0 0") KEY("wait", "-1")
                                         KEY("speed", "400") BOX(100, -64, 0, 104, 64, 128)));
    throw_at("crate", 600, 0, 0);
    play_seconds(2);
    assert_true(center_of("crate").x < 84.1f && center_of("crate").x > 60);
    play_run("ent_fire door Open");
    play_seconds(1);
    throw_at("crate", 600, 0, 0);
    play_seconds(2);
    assert_true(center_of("crate").x > 300);
}

static void a_lift_wakes_and_carries_a_stack(void **state) {
    (void)state;
    play_map(YARD ENTITY("func_wall", KEY("targetname", "lift") BOX(-64, -64, 0, 64, 64, 8))
                 CRATE("low", , -16, -16, 8, 16, 16, 40) CRATE("top", , -16, -16, 40, 16, 16, 72));
    play_seconds(1);
    assert_true(body_of("top").asleep);
    move_by("lift", fw_v3(100, 0, 200), 90, 4);
    play_seconds(6);
    assert_vec3_near(center_of("top"), fw_v3(100, 0, 256), 3);
    assert_near(play_pose("top").angles.yaw, 90, 3);
    assert_true(body_of("top").asleep);
    move_by("lift", fw_v3(0, 0, -1), 0, 4);
    play_seconds(5);
    assert_near(center_of("top").z, 255, 0.2);
}

static void props_follow_a_floor_that_is_disabled_moved_or_removed(void **state) {
    (void)state;
    play_map(YARD ENTITY("func_brush", KEY("targetname", "a") BOX(-64, -64, 300, 64, 64, 308))
                 ENTITY("func_brush", KEY("targetname", "b") BOX(-64, -64, 200, 64, 64, 208))
                     ENTITY("func_brush", KEY("targetname", "c") BOX(-64, -64, 100, 64, 64, 108))
                         CRATE("crate", , -16, -16, 308, 16, 16, 340));
    play_seconds(1);
    play_run("ent_fire a Disable");
    play_seconds(2);
    assert_near(center_of("crate").z, 224, 0.1);
    fw_teleport(play_world(), play_entity("b"), &(fw_vec3){500, 0, 0}, NULL, NULL);
    play_seconds(2);
    assert_vec3_near(center_of("crate"), fw_v3(0, 0, 124), 0.5);
    play_run("ent_fire c Kill");
    play_seconds(2);
    assert_near(center_of("crate").z, 16, 0.1);
}

static void a_mover_breaks_what_it_crushes_or_passes_through_it(void **state) {
    (void)state;
    play_map(YARD ENTITY("func_wall", KEY("targetname", "press") BOX(-200, -200, 64, 200, 200, 164)) CUBE("tough", )
                 CRATE("frail", KEY("health", "100"), 50, 0, 0, 82, 32, 32));
    play_seconds(1);
    move_by("press", fw_v3(0, 0, -64), 0, 1);
    play_seconds(2);
    assert_true(is_gone("frail"));
    assert_near(play_pose("press").origin.z, 114 - 64, 0);
    assert_vec3_near(center_of("tough"), fw_v3(0, 0, 16), 2);
    move_by("press", fw_v3(0, 0, 64), 0, 1);
    play_seconds(2);
    assert_vec3_near(center_of("tough"), fw_v3(0, 0, 16), 2);
    throw_at("tough", 0, 0, 600);
    play_ticks(8);
    assert_true(center_of("tough").z < 48.1f);
}

static void a_belt_carries_props(void **state) {
    (void)state;
    play_map(YARD ENTITY("func_conveyor", KEY("speed", "100") KEY("movedir", "0 90 0") BOX(-64, -64, 0, 64, 640, 8))
                 CRATE("crate", , -16, -16, 8, 16, 16, 40));
    play_seconds(2);
    assert_vec3_near(body_of("crate").velocity, fw_v3(0, 100, 0), 1);
}

static void a_prop_carries_its_children_and_follows_a_parent(void **state) {
    (void)state;
    play_map(YARD CRATE("crate", , -16, -16, 100, 16, 16, 132) ENTITY("info_target", KEY("targetname", "hook")) ENTITY(
        "func_brush", KEY("targetname", "lid") KEY("parentname", "crate") BOX(-16, -16, 124, 16, 16, 140)));
    play_seconds(2);
    assert_vec3_near(play_pose("lid").origin, fw_v3(0, 0, 32), 0.5);
    assert_true(body_of("crate").asleep);
    fw_set_parent(play_world(), play_entity("crate"), play_entity("hook"));
    fw_move_to(play_world(), play_entity("hook"), (fw_pose){.origin = {0, 0, 300}}, 1);
    play_seconds(2);
    assert_near(center_of("crate").z, 316, 0.2);
    fw_set_parent(play_world(), play_entity("crate"), FW_NO_ENTITY);
    play_seconds(3);
    assert_near(center_of("crate").z, 16, 0.2);
}

static void a_prop_bounces_off_a_player_and_hurts_them(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("crate", , 200, -16, 30, 232, 16, 62));
    throw_at("crate", -900, 0, 50);
    for (int i = 0; i < 64; i++) {
        play_ticks(1);
        assert_false(play_player_is_in_solid());
    }
    assert_true(center_of("crate").x > 32);
    assert_near(play_number("!player", "health"), 100 - 30 * 85 / 115.0 * (900 * 900 - 250 * 250) / 300000, 2);
    assert_vec3_near(play_player()->move.origin, fw_v3(0, 0, 0), 0.1);
}

static void a_prop_on_a_players_head_falls_when_they_leave(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("crate", , -8, -8, 80, 8, 8, 96));
    play_seconds(2);
    assert_near(center_of("crate").z, 80, 0.3);
    assert_true(body_of("crate").asleep);
    play_run("+forward");
    play_seconds(2);
    assert_near(center_of("crate").z, 8, 0.3);
    assert_true(play_player()->move.origin.x > 400);
}

static void a_thrown_prop_breaks_a_window_and_goes_on(void **state) {
    (void)state;
    play_map(YARD CUBE("crate", ) ENTITY("func_breakable", KEY("targetname", "glass") KEY("health", "20")
                                                               BOX(100, -64, 0, 101, 64, 128)));
    throw_at("crate", 350, 0, 0);
    play_seconds(2);
    assert_near(play_number("glass", "health"), 20, 0);
    throw_at("crate", 900, 0, 0);
    play_seconds(2);
    assert_true(is_gone("glass"));
    assert_true(center_of("crate").x > 300);
}

static void a_long_fall_breaks_a_prop_unless_it_ignores_impacts(void **state) {
    (void)state;
    play_map(YARD CRATE("frail", KEY("health", "50"), 0, 0, 600, 32, 32, 632)
                 CRATE("low", KEY("health", "50"), 100, 0, 30, 132, 32, 62)
                     CRATE("proof", KEY("health", "50") KEY("spawnflags", "1024"), 200, 0, 600, 232, 32, 632)
                         CRATE("egg", KEY("health", "50") KEY("spawnflags", "512"), 300, 0, 30, 332, 32, 62));
    play_seconds(2);
    assert_true(is_gone("frail") && is_gone("egg"));
    assert_near(play_number("low", "health"), 50, 0);
    assert_near(play_number("proof", "health"), 50, 0);
}

static void blasts_and_shots_throw_props_by_their_mass(void **state) {
    (void)state;
    play_map(YARD CRATE("light", , 50, -16, 0, 82, 16, 32) CRATE("heavy", KEY("mass", "600"), -82, -16, 0, -50, 16, 32)
                 ENTITY("env_explosion", KEY("targetname", "bang") KEY("origin", "0 0 16"))
                     ENTITY("env_physexplosion",
                            KEY("targetname", "puff") KEY("origin", "-66 -60 16") KEY("magnitude", "500")));
    play_seconds(1);
    play_run("ent_fire bang Explode");
    play_ticks(1);
    assert_near(body_of("light").velocity.x, 400 * 85 / 30.0, 15);
    assert_near(body_of("heavy").velocity.x, -400 * 85 / 600.0, 15);
    play_seconds(1);
    play_run("ent_fire puff Explode");
    play_ticks(1);
    assert_true(body_of("heavy").velocity.y > 100);
    play_seconds(3);
    fw_vec3 edge = fw_add(center_of("light"), fw_v3(0, 12, 0));
    fw_deal_damage(play_world(), play_entity("light"),
                   &(fw_damage){1, FW_DAMAGE_BULLET, .knockback = {30, 0, 0}, .point = edge});
    assert_near(body_of("light").velocity.x, 85, 0.1);
    assert_true(body_of("light").spin.z < -100);
}

static void inputs_commands_and_requests_wake_stop_and_freeze(void **state) {
    (void)state;
    play_map(YARD PROBE("probe")
                 CRATE("crate", KEY("spawnflags", "4096") SAYS("OnAwakened"), 0, 0, 4000, 32, 32, 4032));
    play_seconds(1);
    assert_near(center_of("crate").z, 4016, 0);
    fw_self crate = fw_self_of(play_world(), play_entity("crate"), NULL);
    const char *const steps[][2] = {{"ent_fire crate Wake", "ent_fire crate Sleep"},
                                    {"phys_wake", "phys_sleep crate"},
                                    {"ent_fire crate Wake", "ent_fire crate DisableMotion; wait 2; phys_wake"},
                                    {"ent_fire crate EnableMotion", "phys_sleep"}};
    for (size_t i = 0; i < FW_COUNT(steps); i++) {
        play_run("%s", steps[i][0]);
        play_ticks(8);
        assert_true(body_of("crate").velocity.z < -50);
        assert_int_equal(said("OnAwakened"), i + 1);
        play_run("%s", steps[i][1]);
        play_ticks(8);
        assert_true(body_of("crate").asleep && play_number("crate", "asleep") == 1);
    }
    fw_post_entity_request(crate, "phys_wake", "", FW_NO_ENTITY);
    play_ticks(1);
    assert_false(body_of("crate").asleep);
    fw_post_entity_request(fw_self_of(play_world(), FW_WORLD_ENTITY, NULL), "phys_sleep", "cra*", FW_NO_ENTITY);
    play_ticks(1);
    assert_true(body_of("crate").asleep);
}

static void a_hard_enough_impact_frees_a_fixed_prop(void **state) {
    (void)state;
    play_map(YARD PROBE("probe") CUBE("ram", )
                 CRATE("post", KEY("forcetoenablemotion", "15000") SAYS("OnMotionEnabled"), 40, -16, 0, 72, 16, 32));
    throw_at("ram", 300, 0, 0);
    play_seconds(1);
    assert_true(body_of("post").frozen && center_of("ram").x < 24.1f);
    throw_at("ram", 900, 0, 0);
    play_seconds(1);
    assert_false(body_of("post").frozen);
    assert_int_equal(said("OnMotionEnabled"), 1);
}

static void debris_passes_props_and_notsolid_leaves_the_world(void **state) {
    (void)state;
    play_map(YARD PROBE("probe") CUBE("crate", ) CRATE("debris", KEY("spawnflags", "16384"), -8, -8, 50, 8, 8, 66)
                 CRATE("ghost", KEY("notsolid", "1"), 100, 0, 0, 132, 32, 32)
                     ENTITY("prop_physics", KEY("targetname", "lost") KEY("origin", "9000 0 0") SAYS("OnOutOfWorld")));
    play_seconds(4);
    assert_near(center_of("debris").z, 8, 0.1);
    assert_true(center_of("ghost").z < -2000);
    assert_int_equal(said("OnOutOfWorld"), 1);
    assert_true(body_of("lost").asleep);
}

static void a_fast_prop_fires_a_thin_trigger_that_admits_physics(void **state) {
    (void)state;
    play_map(YARD PROBE("probe") CRATE("pebble", , 0, 0, 100, 2, 2, 102)
                 TRIGGER("trigger_multiple", "8", SAYS("OnStartTouch") SAYS("OnEndTouch"), 110, -64, 0, 111, 64, 128)
                     TRIGGER("trigger_multiple", "1", SAYS("OnTrigger"), 200, -64, 0, 300, 64, 128));
    throw_at("pebble", 2000, 0, 0);
    play_seconds(0.5f);
    assert_int_equal(said("OnStartTouch"), 1);
    assert_int_equal(said("OnEndTouch"), 1);
    assert_int_equal(said("OnTrigger"), 0);
}

static void a_sleeping_prop_stays_in_a_trigger_until_either_goes(void **state) {
    (void)state;
    play_map(YARD PROBE("probe") CUBE("crate", KEY("health", "1000"))
                 TRIGGER("trigger_hurt", "8", KEY("damage", "20") SAYS("OnStartTouchAll") SAYS("OnEndTouchAll"), -64,
                         -64, 0, 64, 64, 8));
    play_seconds(2.2f);
    assert_near(play_number("crate", "health"), 950, 0);
    play_run("ent_fire zone Disable");
    play_seconds(1);
    assert_true(body_of("crate").asleep);
    assert_int_equal(said("OnEndTouchAll"), 1);
    play_run("ent_fire zone Enable");
    play_ticks(3);
    assert_int_equal(said("OnStartTouchAll"), 2);
    play_run("ent_fire crate Kill");
    play_ticks(3);
    assert_int_equal(said("OnEndTouchAll"), 2);
    assert_int_equal(fw_find_touchers(play_world(), play_entity("zone"), NULL, 0), 0);
}

static void pushes_and_teleports_act_on_props(void **state) {
    (void)state;
    play_map(YARD CUBE("crate", )
                 TRIGGER("trigger_push", "8", KEY("speed", "200") KEY("pushdir", "0 0 0"), -64, -64, 0, 400, 64, 64)
                     TRIGGER("trigger_teleport", "8", KEY("target", "there"), 300, -64, 0, 301, 64, 64)
                         ENTITY("info_teleport_destination", KEY("targetname", "there") KEY("origin", "3000 3000 0")));
    play_seconds(1);
    assert_near(body_of("crate").velocity.x, 200, 1);
    play_seconds(2);
    assert_vec3_near(center_of("crate"), fw_v3(3000 + 200 * 200 / (2 * 0.648f * 800), 3000, 16), 5);
}

static void a_maker_throws_what_it_makes(void **state) {
    (void)state;
    play_map(YARD ENTITY("prop_physics", KEY("targetname", "ball") KEY("origin", "0 0 100"))
                 ENTITY("point_template", KEY("targetname", "mould") KEY("Template01", "ball") KEY("origin", "0 0 100")
                                              KEY("spawnflags", "2"))
                     ENTITY("env_entity_maker",
                            KEY("targetname", "maker") KEY("EntityTemplate", "mould") KEY("origin", "0 0 300")
                                KEY("PostSpawnSpeed", "400") KEY("PostSpawnDirection", "0 90 0")));
    play_run("ent_fire maker ForceSpawn");
    play_seconds(0.5f);
    assert_near(center_of("ball").y, 200, 15);
}

static void a_script_pushes_a_prop(void **state) {
    (void)state;
    play_map(YARD CUBE("crate", ));
    play_run(
        "script local c = world.find('crate') c:push(vec(0, 0, 3000)) local mass, velocity = c:physics() print('got', "
        "mass, velocity.z)");
    assert_near(body_of("crate").velocity.z, 100, 0.01);
    assert_contains(captured_log(), "got");
    assert_contains(captured_log(), "100");
}

#define JOINT(class, ...)                                                                                              \
    ENTITY(class, KEY("targetname", "joint") KEY("attach1", "arm") KEY("origin", "0 0 500") SAYS("OnBreak") __VA_ARGS__)
#define ARM YARD PROBE("probe") CRATE("arm", , 68, -8, 492, 132, 8, 508)

static void a_ballsocket_swings_at_its_length_until_it_is_broken(void **state) {
    (void)state;
    play_map(ARM JOINT("phys_ballsocket", ));
    throw_at("arm", 0, 100, 0);
    float lowest = 500, widest = 0;
    for (int i = 0; i < 128; i++) {
        play_ticks(1);
        assert_near(fw_distance(center_of("arm"), fw_v3(0, 0, 500)), 100, 1);
        lowest = fw_min(lowest, center_of("arm").z);
        widest = fw_max(widest, center_of("arm").y);
    }
    assert_true(lowest < 410 && widest > 20);
    play_run("ent_fire joint Break");
    play_seconds(3);
    assert_true(center_of("arm").z < 40 && is_gone("joint"));
    assert_int_equal(said("OnBreak"), 1);
}

static void a_hinge_keeps_its_plane_and_its_limits(void **state) {
    (void)state;
    play_map(
        ARM JOINT("phys_hinge", KEY("hingeaxis", "0 10 500") KEY("min_rotation", "-10") KEY("max_rotation", "30")));
    throw_at("arm", 0, 300, 0);
    play_seconds(4);
    assert_vec3_near(center_of("arm"), fw_v3(86.6f, 0, 450), 1);
    assert_true(body_of("arm").asleep);
}

static void friction_stops_a_hinge(void **state) {
    (void)state;
    play_map(ARM JOINT("phys_hinge", KEY("hingefriction", "1000")));
    play_run("ent_fire joint SetAngularVelocity 90");
    play_seconds(4);
    // It turns w^2 I / 2T radians.
    double inertia = 30 * (100 * 100 + (64 * 64 + 16 * 16) / 12.0);
    assert_near(play_pose("arm").angles.yaw, 90 * (FW_PI / 2) * inertia / (2 * 1000 * 0.4536 * 800), 4);
    assert_near(center_of("arm").z, 500, 1);
}

static void a_joint_breaks_above_its_limits(void **state) {
    (void)state;
    // The arm weighs 66 pounds, 100 inches from the hinge.
    play_map(ARM JOINT("phys_constraint", KEY("forcelimit", "75")));
    play_seconds(2);
    assert_vec3_near(center_of("arm"), fw_v3(100, 0, 500), 0.2);
    play_map(ARM JOINT("phys_constraint", KEY("forcelimit", "60")));
    play_seconds(2);
    assert_int_equal(said("OnBreak"), 1);
    assert_true(center_of("arm").z < 40);
    play_map(ARM JOINT("phys_hinge", KEY("torquelimit", "7500")));
    play_seconds(2);
    assert_int_equal(said("OnBreak"), 0);
    play_map(ARM JOINT("phys_hinge", KEY("torquelimit", "5500")));
    play_seconds(2);
    assert_int_equal(said("OnBreak"), 1);
}

static void a_weld_follows_a_mover_and_ends_with_it(void **state) {
    (void)state;
    play_map(ARM ENTITY("func_wall", KEY("targetname", "crane") BOX(60, -8, 500, 76, 8, 600))
                 JOINT("phys_constraint", KEY("attach2", "crane") KEY("spawnflags", "1")));
    play_seconds(1);
    move_by("crane", fw_v3(0, 200, 0), 0, 2);
    play_seconds(3);
    assert_vec3_near(center_of("arm"), fw_v3(100, 200, 500), 0.5);
    play_run("ent_fire joint TurnOff; ent_fire joint TurnOn 0 0.25");
    play_seconds(2);
    assert_near(center_of("arm").z, 475, 4);
    play_run("ent_fire crane Kill");
    play_seconds(3);
    assert_true(center_of("arm").z < 40);
}

static void a_joint_with_a_wrong_end_says_so(void **state) {
    (void)state;
    play_map(ARM JOINT("phys_constraint", KEY("attach2", "nobody")) JOINT("phys_hinge", KEY("attach2", "arm")));
    assert_contains(captured_log(), "nothing is named 'nobody'");
    assert_contains(captured_log(), "it needs a physics object at one end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closed_door_blocks_a_prop_and_an_open_one_does_not),
        cmocka_unit_test(a_lift_wakes_and_carries_a_stack),
        cmocka_unit_test(props_follow_a_floor_that_is_disabled_moved_or_removed),
        cmocka_unit_test(a_mover_breaks_what_it_crushes_or_passes_through_it),
        cmocka_unit_test(a_belt_carries_props),
        cmocka_unit_test(a_prop_carries_its_children_and_follows_a_parent),
        cmocka_unit_test(a_prop_bounces_off_a_player_and_hurts_them),
        cmocka_unit_test(a_prop_on_a_players_head_falls_when_they_leave),
        cmocka_unit_test(a_thrown_prop_breaks_a_window_and_goes_on),
        cmocka_unit_test(a_long_fall_breaks_a_prop_unless_it_ignores_impacts),
        cmocka_unit_test(blasts_and_shots_throw_props_by_their_mass),
        cmocka_unit_test(inputs_commands_and_requests_wake_stop_and_freeze),
        cmocka_unit_test(a_hard_enough_impact_frees_a_fixed_prop),
        cmocka_unit_test(debris_passes_props_and_notsolid_leaves_the_world),
        cmocka_unit_test(a_fast_prop_fires_a_thin_trigger_that_admits_physics),
        cmocka_unit_test(a_sleeping_prop_stays_in_a_trigger_until_either_goes),
        cmocka_unit_test(pushes_and_teleports_act_on_props),
        cmocka_unit_test(a_maker_throws_what_it_makes),
        cmocka_unit_test(a_script_pushes_a_prop),
        cmocka_unit_test(a_ballsocket_swings_at_its_length_until_it_is_broken),
        cmocka_unit_test(a_hinge_keeps_its_plane_and_its_limits),
        cmocka_unit_test(friction_stops_a_hinge),
        cmocka_unit_test(a_joint_breaks_above_its_limits),
        cmocka_unit_test(a_weld_follows_a_mover_and_ends_with_it),
        cmocka_unit_test(a_joint_with_a_wrong_end_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
