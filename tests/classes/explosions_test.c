#include "classes/rig.h"

#define WALL ENTITY("func_breakable", KEY("health", "1") BOX(50, -200, 0, 60, 200, 200))

static int health_of(const char *target) {
    return (int)play_number(target, "health");
}

static void an_explosion_hurts_less_with_distance_and_throws_the_player_back(void **state) {
    (void)state;
    rig(NAMED("env_explosion", "e", AT(141, 0, 36)));
    play_ticks(2);
    queue_input("e", "Explode", "");
    assert_string_equal(requests_of("e", "Explode", ""), "event explosion '' to all: 100 250 1\nsound explosion\n");
    assert_int_equal(health_of("player"), 50);
    assert_vec3_near(play_player()->move.velocity, fw_v3(-250, 0, 0), 0.1);
    play_ticks(1);
    assert_int_equal(count_entities("e"), 0);
}

static void a_wall_gives_shelter_even_as_it_breaks(void **state) {
    (void)state;
    rig(WALL, NAMED("env_explosion", "e",
                    FLAGS(70) AT(116, 0, 0) KEY("iMagnitude", "40") KEY("iRadiusOverride", "200")
                        KEY("DamageForce", "17000")));
    assert_contains(requests_of("e", "Explode", ""), "event explosion '' to all: 40 200\n");
    assert_lacks(captured_log(), "sound explosion");
    play_ticks(1);
    assert_int_equal(count_entities("func_breakable"), 0);
    assert_int_equal(health_of("player"), 100);
    send_input("e", "Explode", "");
    assert_near(health_of("player"), 80, 1);
    assert_near(fw_length(play_player()->move.velocity), 100, 0.1);
}

static void an_explosion_can_spare_some_or_all(void **state) {
    (void)state;
    rig(NAMED("env_explosion", "e", KEY("ignoredEntity", "hero")), NAMED("env_explosion", "e", FLAGS(1)),
        NAMED("env_explosion", "e", KEY("iMagnitude", "-5")), NAMED("env_explosion", "e", AT(300, 0, 0)),
        NAMED("env_explosion", "huge", KEY("iMagnitude", "1e38") KEY("DamageForce", "1e38") AT(3000, 0, 9)));
    queue_input("!player", "AddOutput", "targetname hero");
    send_input("e", "Explode", "");
    assert_int_equal(health_of("player"), 100);
    send_input("huge", "Explode", "");
    play_ticks(2);
    assert_true(play_player()->move.dead && fw_vec3_is_finite(play_player()->move.origin));
}

static void a_row_of_barrels_goes_up_to_its_end_and_blames_who_began_it(void **state) {
    (void)state;
    fw_string row = {0};
    for (int i = 0; i < 200; i++) {
        fw_string_format(&row,
                         NAMED("prop_physics", "barrel",
                               KEY("origin", "%d 500 8") KEY("health", "5") KEY("ExplodeDamage", "50")
                                   KEY("ExplodeRadius", "40") BLAMES("OnBreak", "bang")),
                         i * 30);
    }
    rig(row.items);
    fw_array_free(&row);
    assert_int_equal(count_occurrences(strike("barrel", 5, FW_DAMAGE_BULLET), "p bang by player"), 200);
    assert_int_equal(count_entities("barrel") + count_entities("env_explosion"), 0);
}

#define CAN(name, ...) NAMED("prop_physics", name, FLAGS(1) KEY("health", "100") SAYS("OnAwakened", name) __VA_ARGS__)

static void a_physics_explosion_strikes_objects_and_leaves_players_be(void **state) {
    (void)state;
    rig(NAMED("env_physexplosion", "e", AT(100, 0, 8) KEY("radius", "200")),
        NAMED("env_physexplosion", "gentle", FLAGS(1) AT(2000, 0, 8) KEY("targetentityname", "chosen")),
        CAN("near", AT(208, 0, 8)), CAN("chosen", AT(2050, 0, 8)), CAN("other", AT(1950, 0, 8)), WALL);
    assert_string_equal(send_input("e", "Explode", ""), "p near\n");
    assert_int_equal(health_of("near"), 50);
    assert_near(play_player()->move.velocity.x, 0, 0);
    assert_string_equal(send_input("gentle", "Explode", ""), "p chosen\n");
    assert_int_equal(health_of("chosen"), 100);
}

static void a_physics_explosion_can_push_the_players_that_it_sees(void **state) {
    (void)state;
    rig(NAMED("env_physexplosion", "e",
              FLAGS(14) AT(116, 0, 0) KEY("radius", "200") BLAMES("OnPushedPlayer", "pushed")),
        NAMED("env_physexplosion", "below", FLAGS(2) KEY("magnitude", "200") AT(-500, 0, 0)), WALL);
    assert_string_equal(send_input("e", "Explode", ""), "");
    queue_input("e", "AddOutput", "inner_radius 80");
    assert_string_equal(send_input("e", "Explode", ""), "p pushed by player\n");
    assert_vec3_near(play_player()->move.velocity, fw_v3(-100, 0, 0), 0.1);
    assert_int_equal(health_of("player"), 100);
    play_run("setpos -500 0 0.03125; setvel 0 0 0");
    play_ticks(2);
    send_input("below", "Explode", "");
    play_seconds(0.5f);
    assert_near(play_player()->move.origin.z, 100, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_explosion_hurts_less_with_distance_and_throws_the_player_back),
        cmocka_unit_test(a_wall_gives_shelter_even_as_it_breaks),
        cmocka_unit_test(an_explosion_can_spare_some_or_all),
        cmocka_unit_test(a_row_of_barrels_goes_up_to_its_end_and_blames_who_began_it),
        cmocka_unit_test(a_physics_explosion_strikes_objects_and_leaves_players_be),
        cmocka_unit_test(a_physics_explosion_can_push_the_players_that_it_sees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
