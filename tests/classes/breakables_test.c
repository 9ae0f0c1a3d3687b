#include "classes/rig.h"

#define PANE(...)                                                                                                      \
    NAMED("func_breakable", "b",                                                                                       \
          BLAMES("OnBreak", "broke") SAYS("OnHealthChanged", "") __VA_ARGS__ BOX(100, -32, 0, 108, 32, 96))
#define BROKE "event break '*1' to all: 0 8 64 96\n"

static void damage_wears_a_breakable_down_until_it_breaks(void **state) {
    (void)state;
    rig(PANE(KEY("health", "20") KEY("minhealthdmg", "2")));
    assert_string_equal(strike("b", 1.9f, FW_DAMAGE_BULLET), "");
    assert_string_equal(strike("b", -50, FW_DAMAGE_BULLET), "");
    assert_string_equal(strike("b", 2.5f, FW_DAMAGE_BULLET), "p 0.9\n");
    assert_string_equal(strike("b", 2.5f, FW_DAMAGE_BULLET), "p 0.75\n");
    assert_string_equal(strike("b", 1e30f, FW_DAMAGE_BULLET), BROKE "p 0\np broke by player\n");
    assert_int_equal(count_entities("b"), 0);
    assert_int_equal(fw_contents_at(play_world(), fw_v3(104, 0, 50)), 0);
}

static void inputs_change_its_health_when_damage_cannot(void **state) {
    (void)state;
    rig(PANE(FLAGS(1) KEY("health", "20")));
    assert_string_equal(strike("b", 100, FW_DAMAGE_BULLET), "");
    assert_string_equal(send_input("b", "SetHealth", "10"), "p 0.5\n");
    assert_string_equal(send_input("b", "AddHealth", "2147483647"), "p 1\n");
    queue_input("b", "RemoveHealth", "2147483647");
    assert_string_equal(requests_of("b", "Break", ""), BROKE "p 0\np broke by player\nsound break/glass\n");
}

static void some_breakables_shrug_off_blows(void **state) {
    (void)state;
    rig(PANE(""));
    assert_string_equal(strike("b", 100, FW_DAMAGE_BULLET), "");
    assert_contains(send_input("b", "Break", ""), "broke");

    rig(PANE(KEY("health", "1") KEY("material", "7")));
    assert_string_equal(strike("b", 100, FW_DAMAGE_BULLET), "");
    assert_string_equal(send_input("b", "Break", ""), "");

    rig(PANE(KEY("health", "1") KEY("damagefilter", "blasts")),
        NAMED("filter_damage_type", "blasts", KEY("damagetype", "64")));
    assert_string_equal(strike("b", 100, FW_DAMAGE_BULLET), "");
    assert_contains(strike("b", 1, FW_DAMAGE_BLAST), "broke");
}

static void crushing_damage_is_scaled_ignored_or_fatal(void **state) {
    (void)state;
    rig(PANE(KEY("health", "100") KEY("physdamagescale", "5")));
    assert_string_equal(strike("b", 10, FW_DAMAGE_CRUSH), "p 0.5\n");
    rig(PANE(FLAGS(1024) KEY("health", "100")));
    assert_string_equal(strike("b", 10, FW_DAMAGE_CRUSH), "");
    rig(PANE(FLAGS(512) KEY("health", "100")));
    assert_string_equal(strike("b", 10, FW_DAMAGE_CLUB), "p 0.9\n");
    assert_contains(strike("b", 1, FW_DAMAGE_CRUSH), "broke");
}

static void one_breaks_at_a_touch_and_can_explode(void **state) {
    (void)state;
    rig(PANE(FLAGS(2) KEY("explodemagnitude", "30")));
    play_run("+forward");
    play_until_logged("p broke by player", 64);
    assert_in_range(play_number("player", "health"), 70, 75);
}

static void another_gives_way_a_while_after_it_is_stood_on(void **state) {
    (void)state;
    rig(PANE(FLAGS(4) KEY("PressureDelay", "1")));
    play_run("+forward");
    assert_string_equal(log_of_ticks(150), "");
    play_run("-forward; setpos 104 0 97; setvel 0 0 0");
    assert_in_range(play_until_logged("p broke by player", 100), 64, 70);
}

#define PHYSBOX(...)                                                                                                   \
    NAMED("func_physbox", "b",                                                                                         \
          SAYS("OnAwakened", "woke") SAYS("OnMotionEnabled", "free") SAYS("OnDamaged", "hit")                          \
              BLAMES("OnPlayerUse", "used") __VA_ARGS__ BOX(40, -32, 0, 60, 32, 96))

static void a_physics_object_sleeps_and_wakes(void **state) {
    (void)state;
    rig(PHYSBOX(FLAGS(32768)));
    assert_string_equal(requests_of("b", "Wake", ""), "");
    assert_string_equal(requests_of("b", "EnableMotion", ""), "p free\np woke\n");
    assert_string_equal(requests_of("b", "EnableMotion", ""), "");
    assert_string_equal(requests_of("b", "Sleep", ""), "");
    assert_string_equal(strike("b", 5, FW_DAMAGE_BULLET), "p hit\np woke\n");
    assert_string_equal(requests_of("b", "DisableMotion", ""), "");
    assert_string_equal(strike("b", 5, FW_DAMAGE_BULLET), "p hit\n");
    assert_string_equal(send_input("b", "ForceDrop", ""), "");
    rig(PHYSBOX(FLAGS(4096)));
    assert_string_equal(send_input("b", "Wake", ""), "p woke\n");
    rig(PHYSBOX(""));
    assert_string_equal(send_input("b", "Wake", ""), "");
}

static void damage_or_force_can_set_it_free(void **state) {
    (void)state;
    rig(PHYSBOX(KEY("health", "100") KEY("damagetoenablemotion", "50")));
    assert_string_equal(strike("b", 50, FW_DAMAGE_BULLET), "p hit\n");
    assert_string_equal(strike("b", 1, FW_DAMAGE_BULLET), "p hit\np free\np woke\n");
    assert_contains(strike("b", 49, FW_DAMAGE_BULLET), "event break");

    rig(PHYSBOX(KEY("forcetoenablemotion", "20000")), NAMED("env_physexplosion", "e", FLAGS(1) AT(70, 0, 40)));
    assert_string_equal(send_input("e", "Explode", ""), "");
    queue_input("e", "AddOutput", "magnitude 150");
    assert_string_equal(send_input("e", "Explode", ""), "p free\np woke\n");
}

static const char *press_use(void) {
    play_run("+use");
    return log_of_ticks(2);
}

static void a_physbox_is_used_and_blocks_unless_its_flags_say_not(void **state) {
    (void)state;
    rig(PHYSBOX(""));
    assert_string_equal(press_use(), "p used by player\n");
    play_run("+forward");
    play_seconds(1);
    assert_near(play_player()->move.origin.x, 24, 0.1);
    rig(PHYSBOX(FLAGS(24576)));
    assert_string_equal(press_use(), "");
    play_run("+forward");
    play_seconds(1);
    assert_true(play_player()->move.origin.x > 100);
}

static void props_of_every_name_are_used_hurt_and_broken(void **state) {
    (void)state;
    const char *const names[] = {"prop_physics", "prop_physics_override", "prop_physics_multiplayer"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        char prop[512];
        fw_format(prop, sizeof prop,
                  NAMED("%s", "b",
                        FLAGS(266) AT(50, 0, 64) KEY("model", "can") KEY("health", "10") SAYS("OnPlayerUse", "used")
                            SAYS("OnTakeDamage", "hit") SAYS("OnBreak", "broke")),
                  names[i]);
        rig(prop);
        assert_near(play_number("b", "motion_enabled"), 0, 0);
        assert_string_equal(press_use(), "p used\n");
        assert_string_equal(strike("b", 10, FW_DAMAGE_CRUSH), "p hit\n");
        assert_string_equal(strike("b", 10, FW_DAMAGE_CLUB), "event break 'can' to all: 0 16 16 16\np hit\np broke\n");
    }
}

static void a_prop_that_a_game_made_solid_breaks_at_a_touch(void **state) {
    (void)state;
    rig(NAMED("prop_physics", "b", FLAGS(16) AT(50, 0, 40) SAYS("OnPlayerUse", "used") SAYS("OnBreak", "broke")));
    assert_string_equal(send_input("b", "Use", ""), "");
    fw_set_solid(play_world(), play_entity("b"), FW_SOLID_BLOCKS);
    play_run("+forward");
    play_until_logged("p broke", 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_wears_a_breakable_down_until_it_breaks),
        cmocka_unit_test(inputs_change_its_health_when_damage_cannot),
        cmocka_unit_test(some_breakables_shrug_off_blows),
        cmocka_unit_test(crushing_damage_is_scaled_ignored_or_fatal),
        cmocka_unit_test(one_breaks_at_a_touch_and_can_explode),
        cmocka_unit_test(another_gives_way_a_while_after_it_is_stood_on),
        cmocka_unit_test(a_physics_object_sleeps_and_wakes),
        cmocka_unit_test(damage_or_force_can_set_it_free),
        cmocka_unit_test(a_physbox_is_used_and_blocks_unless_its_flags_say_not),
        cmocka_unit_test(props_of_every_name_are_used_hurt_and_broken),
        cmocka_unit_test(a_prop_that_a_game_made_solid_breaks_at_a_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
