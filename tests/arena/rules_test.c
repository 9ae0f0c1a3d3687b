#include "games.h"

#define ITEM(classname, ...) ENTITY(classname, KEY("origin", "300 0 60") KEY("targetname", "item") __VA_ARGS__)

static fw_entity me(void) {
    return play_player()->entity;
}

static arena_player *own(void) {
    return fields_of(play_world(), me());
}

static int health_of(fw_entity player) {
    return fw_common_of(play_world(), player)->health;
}

static int score_of(fw_entity player) {
    return fw_player_info_of(play_world(), player)->score;
}

static void shoot_once(void) {
    play_run("+attack");
    play_ticks(1);
    play_run("-attack");
}

static void take(int weapon) {
    play_run("give all; impulse %d", weapon + 1);
    play_seconds(0.5f);
}

static void the_rifle_fires_at_one_rate_at_any_tick_rate(void **state) {
    (void)state;
    static const char *const rates[] = {"sv_tickrate 20", "sv_tickrate 64", "sv_tickrate 500"};
    for (size_t i = 0; i < FW_COUNT(rates); i++) {
        arena_play(ARENA_FLOOR, rates[i]);
        play_run("+attack");
        play_seconds(5.5f);
        assert_near(100 - own()->ammo[ARENA_RIFLE], 50, 1);
    }
}

static void the_rifle_hurts_a_head_more(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "");
    fw_entity dummy = add_dummy(play_world(), 100);
    play_ticks(8);
    shoot_once();
    assert_int_equal(health_of(dummy), 87);
    play_run("setang 12 0");
    play_seconds(0.3f);
    shoot_once();
    assert_int_equal(health_of(dummy), 78);
}

static void the_shotgun_is_one_blow_that_weakens_with_distance(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "");
    fw_entity near = add_dummy(play_world(), 60);
    play_run("setang 15 0");
    take(ARENA_SHOTGUN);
    shoot_once();
    assert_int_equal(health_of(near), 12);
    fw_remove_bot(play_world(), near);
    fw_entity far = add_dummy(play_world(), 500);
    play_run("setang 2 0");
    play_seconds(1);
    shoot_once();
    assert_in_range(health_of(far), 50, 92);
}

static void splash_falls_with_distance_and_a_wall_shelters(void **state) {
    (void)state;
    arena_play(WORLD(FLOOR_BOX BOX(400, -200, 0, 408, 200, 200)) ENTITY("info_player_start", KEY("origin", "0 0 0")),
               "");
    fw_entity beside = add_dummy(play_world(), 0), behind = add_dummy(play_world(), 430);
    fw_teleport(play_world(), beside, &(fw_vec3){383, 81, 0.1f}, NULL, NULL);
    take(ARENA_LAUNCHER);
    shoot_once();
    play_seconds(0.45f);
    assert_near(health_of(beside), 50, 1);
    assert_true(fw_player_of(play_world(), beside)->move.velocity.y > 50);
    assert_int_equal(health_of(behind), 100);
    assert_int_equal(health_of(me()), 100);
}

static void an_empty_weapon_gives_way_to_one_that_can_fire(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "");
    play_run("impulse 3");
    play_ticks(2);
    assert_int_equal(own()->weapon, ARENA_RIFLE);
    play_run("give weapon_shotgun");
    assert_int_equal(own()->weapon, ARENA_SHOTGUN);
    play_run("+attack");
    play_seconds(10);
    assert_int_equal(own()->ammo[ARENA_SHOTGUN], 0);
    assert_int_equal(own()->weapon, ARENA_RIFLE);
    assert_true(own()->ammo[ARENA_RIFLE] < 100);
}

static void an_item_drops_waits_until_it_is_needed_and_comes_back(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR ITEM("item_health", KEY("wait", "2")), "");
    assert_near(play_pose("item").origin.z, 20, 0.1);
    play_run("setpos 300 0 1");
    play_ticks(4);
    assert_near(play_number("item", "present"), 1, 0);
    play_run("hurtme 60");
    play_seconds(1.9f);
    assert_int_equal(health_of(me()), 65);
    play_seconds(0.3f);
    assert_int_equal(health_of(me()), 90);
    play_seconds(2);
    assert_int_equal(health_of(me()), 100);
}

static void an_item_can_be_made_at_a_place(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "");
    fw_spawn_at(play_world(), "ammo_shells", (fw_pose){.origin = {200, 50, 90}}, &(fw_key_value){"targetname", "box"},
                1);
    assert_vec3_near(play_pose("box").origin, fw_v3(200, 50, 20), 0.1);
}

static void armour_takes_two_thirds_and_a_surplus_drains(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "");
    play_run("give item_armor_combat; hurtme 30");
    assert_int_equal(own()->armor, 30);
    assert_int_equal(health_of(me()), 90);
    play_run("hurtme 60");
    assert_int_equal(own()->armor, 0);
    assert_int_equal(health_of(me()), 60);
    play_run("give item_health_mega; give item_quad; give item_armor_body");
    play_seconds(10);
    assert_int_equal(health_of(me()), 150);
    assert_int_equal(own()->armor, 190);
}

static void the_frag_limit_ends_the_match_and_the_map_starts_again(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "mp_fraglimit 1; mp_chattime 2; name Winner");
    fw_entity dummy = add_dummy(play_world(), 100);
    play_run("+attack");
    play_until_logged("The match is over: Winner wins. Next is test.", 300);
    assert_int_equal(score_of(me()), 1);
    assert_int_equal(fw_player_info_of(play_world(), dummy)->deaths, 1);
    int bullets = own()->ammo[ARENA_RIFLE];
    play_run("+forward");
    fw_vec3 place = play_player()->move.origin;
    play_seconds(1);
    assert_vec3_near(play_player()->move.origin, place, 0);
    assert_int_equal(own()->ammo[ARENA_RIFLE], bullets);
    play_seconds(1.2f);
    assert_false(match_in(play_world())->is_over);
    assert_int_equal(score_of(me()), 0);
}

static void the_cycle_goes_round_and_passes_over_missing_maps(void **state) {
    (void)state;
    arena_serve(ARENA_FLOOR, "mp_timelimit 0.01; mp_chattime 0");
    write_text_file(match_folder(), "maps/second.map", ARENA_FLOOR);
    write_text_file(match_folder(), "maps/broken.map", "{");
    write_text_file(match_folder(), "cfg/mapcycle.txt",
                    "\xef\xbb\xbf// Ours\r\nTEST\r\nnowhere\r\n\t\"second\" // Last");
    match_until_logged(match_server(), "Loaded maps/second.map", 2);
    assert_contains(match_log(match_server()), "cfg/mapcycle.txt:3: there is no map 'nowhere'");
    match_clear_log(match_server());
    match_until_logged(match_server(), "Next is TEST", 2);
    match_seconds(0.1);
    match_run(match_server(), "nextlevel broken");
    match_until_logged(match_server(), "cannot load the map 'broken'", 2);
    match_clear_log(match_server());
    match_until_logged(match_server(), "Loaded maps/", 2);
}

static void teams_are_even_and_spare_their_own(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "mp_teamplay 1");
    fw_world *world = play_world();
    fw_entity foe = add_dummy(world, -100), mate = add_dummy(world, 100);
    assert_int_equal(fw_common_of(world, foe)->team, ARENA_BLUE);
    assert_int_equal(fw_common_of(world, mate)->team, ARENA_RED);
    play_run("+attack");
    play_seconds(1);
    assert_int_equal(health_of(mate), 100);
    play_run("setang 0 180");
    play_until_logged("killed", 300);
    play_ticks(1);
    assert_int_equal(match_in(world)->red_score, 1);
    play_run("mp_friendlyfire 1; setang 0 0");
    play_seconds(2);
    assert_int_equal(match_in(world)->red_score, 0);
}

static void a_spectator_follows_players_and_cannot_be_hurt(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR ITEM("item_armor_body"), "");
    fw_entity first = add_dummy(play_world(), 100), second = add_dummy(play_world(), 200);
    play_run("spectate; hurtme 500; setpos 300 0 1");
    shoot_once();
    play_ticks(2);
    assert_true(fw_entity_equal(own()->watched, first) && !play_player()->move.dead && own()->armor == 0);
    fw_remove_bot(play_world(), first);
    play_ticks(3);
    assert_true(fw_entity_equal(own()->watched, second));
    play_run("jointeam auto");
    assert_contains(captured_log(), "only just changed");
    play_seconds(2);
    play_run("jointeam auto");
    assert_true(!own()->unarmed && play_player()->move.mode == FW_MOVE_WALK);
}

static void a_spectator_presses_no_button_and_lifts_no_prop(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR PROBE("probe") ENTITY("func_button",
                                                 KEY("spawnflags", "1025") KEY("OnPressed", "probe,Say,pressed")
                                                     BOX(40, -16, 48, 48, 16, 80))
                   ENTITY("prop_physics", KEY("model", "models/crate.gltf") KEY("origin", "0 56 17") KEY("mass", "30")),
               "");
    play_run("spectate; +use");
    play_ticks(4);
    play_run("-use; setang 40 90");
    play_ticks(4);
    play_run("+use");
    play_ticks(4);
    assert_lacks(captured_log(), "pressed");
    assert_true(fw_entity_is_none(play_player()->held));
    play_seconds(2);
    play_run("-use; jointeam auto");
    play_ticks(4);
    play_run("+use");
    play_until_logged("pressed", 8);
}

static void leaving_a_side_while_hurt_counts_as_a_death(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR, "mp_teamplay 1");
    play_run("jointeam \"blue\" ");
    assert_true(fw_common_of(play_world(), me())->team == ARENA_BLUE && score_of(me()) == 0);
    play_seconds(2);
    play_run("hurtme 90; jointeam red");
    play_ticks(1);
    assert_int_equal(score_of(me()), -1);
    assert_true(match_in(play_world())->blue_score == -1 && match_in(play_world())->red_score == 0);
}

static void a_player_comes_back_far_from_foes(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR ENTITY("info_player_deathmatch", KEY("origin", "3000 0 0"))
                   ENTITY("info_player_deathmatch", KEY("origin", "200 0 0")),
               "");
    add_dummy(play_world(), 100);
    for (int i = 1; i <= 5; i++) {
        play_run("kill");
        play_seconds(3.1f);
        assert_near(play_player()->move.origin.x, 3000, 1);
        assert_int_equal(score_of(me()), -i);
    }
}

static void run_the_course(const char *map) {
    arena_play(map, "");
    assert_int_equal(match_in(play_world())->mode, ARENA_TIMED_RUN);
    assert_true(own()->unarmed && play_player()->params.auto_bunny_hop);
    add_dummy(play_world(), 500);
    play_run("+forward");
    play_until_logged("finished in 0:02.0", 400);
    assert_near(own()->best_run, 2, 1 / 64.0);
    play_run("run_restart");
    play_seconds(1);
    play_run("noclip");
    play_ticks(2);
    assert_int_equal(own()->run_state, ARENA_RUN_IDLE);
    assert_near(match_in(play_world())->record, own()->best_run, 0);
}

static void a_run_counts_after_anything_that_happened_in_the_start_zone(void **state) {
    (void)state;
    static const char *const twice[][2] = {
        {"kill", ""}, {"noclip", "noclip"}, {"spectate", "jointeam auto"}, {"run_restart", ""}};
    for (size_t i = 0; i < FW_COUNT(twice); i++) {
        arena_play(COURSE, "");
        for (int step = 0; step < 2; step++) {
            play_run("%s", twice[i][step]);
            play_seconds(2.1f);
        }
        play_run("+forward");
        play_until_logged("finished in 0:02.0", 400);
    }
}

static void a_run_is_timed_between_its_zones_and_through_other_runners(void **state) {
    (void)state;
    run_the_course(COURSE);
    run_the_course(
        ARENA_FLOOR ENTITY("trigger_multiple", KEY("targetname", "mod_zone_start") KEY("spawnflags", "1") START_ZONE)
            ENTITY("trigger_multiple", KEY("targetname", "mod_zone_end") KEY("spawnflags", "1") END_ZONE));
}

static void a_restart_does_not_start_the_clock_at_a_spawn_point_outside_the_zone(void **state) {
    (void)state;
    arena_play(WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "800 0 0"))
                   ENTITY("trigger_run_start", START_ZONE) ENTITY("trigger_run_end", END_ZONE),
               "");
    play_run("setpos 0 0 1");
    play_ticks(4);
    play_run("run_restart; +forward");
    play_seconds(1);
    assert_lacks(captured_log(), "finished");
}

static void a_start_of_several_zones_is_left_with_the_last(void **state) {
    (void)state;
    arena_play(ARENA_FLOOR ENTITY("trigger_run_start", TRIGGER_BOX(-50, -50, 0, 50, 50, 100))
                   ENTITY("trigger_run_start", TRIGGER_BOX(50, -50, 0, 200, 50, 100))
                       ENTITY("trigger_run_end", END_ZONE),
               "");
    play_run("+forward");
    play_until_logged("finished in 0:02.0", 400);
}

static void runners_all_start_at_the_first_spawn_point_however_crowded(void **state) {
    (void)state;
    arena_play(COURSE ENTITY("info_player_start", KEY("origin", "800 0 0")), "maxplayers 32");
    for (int i = 1; i < 32; i++) {
        fw_entity runner = fw_add_bot(play_world(), "Runner");
        assert_vec3_near(fw_player_of(play_world(), runner)->move.origin, fw_v3(0, 0, 0), 1);
    }
}

static void a_spawn_point_that_gives_weapons_arms_no_spectator(void **state) {
    (void)state;
    arena_play(WORLD(FLOOR_BOX) ENTITY("info_player_deathmatch", KEY("origin", "0 0 0") KEY("target", "kit"))
                   ENTITY("target_give", KEY("targetname", "kit") KEY("target", "item")) ITEM("weapon_shotgun"),
               "");
    assert_true(arena_owns(own(), ARENA_SHOTGUN));
    play_run("spectate");
    play_ticks(4);
    assert_true(own()->unarmed);
}

static void a_rocket_does_not_change_sides_with_its_owner(void **state) {
    (void)state;
    static const char *const changes[] = {"jointeam blue", "spectate"};
    for (size_t i = 0; i < FW_COUNT(changes); i++) {
        arena_play(ARENA_FLOOR, "mp_teamplay 1");
        add_dummy(play_world(), -500);
        fw_entity mate = add_dummy(play_world(), 500);
        take(ARENA_LAUNCHER);
        shoot_once();
        play_run("%s", changes[i]);
        play_seconds(0.6f);
        assert_int_equal(health_of(mate), 100);
    }
}

static void the_cycle_gets_past_maps_that_do_not_load(void **state) {
    (void)state;
    arena_serve(ARENA_FLOOR, "mp_timelimit 0.01; mp_chattime 0");
    write_text_file(match_folder(), "maps/second.map", ARENA_FLOOR);
    write_text_file(match_folder(), "maps/broken.map", "{");
    write_text_file(match_folder(), "cfg/mapcycle.txt", "test\nbroken\nbroken\nsecond");
    match_until_logged(match_server(), "Loaded maps/second.map", 5);
    write_text_file(match_folder(), "cfg/mapcycle.txt", "broken");
    match_clear_log(match_server());
    match_until_logged(match_server(), "Loaded maps/second.map", 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rifle_fires_at_one_rate_at_any_tick_rate),
        cmocka_unit_test(the_rifle_hurts_a_head_more),
        cmocka_unit_test(the_shotgun_is_one_blow_that_weakens_with_distance),
        cmocka_unit_test(splash_falls_with_distance_and_a_wall_shelters),
        cmocka_unit_test(an_empty_weapon_gives_way_to_one_that_can_fire),
        cmocka_unit_test(an_item_drops_waits_until_it_is_needed_and_comes_back),
        cmocka_unit_test(an_item_can_be_made_at_a_place),
        cmocka_unit_test(armour_takes_two_thirds_and_a_surplus_drains),
        cmocka_unit_test(the_frag_limit_ends_the_match_and_the_map_starts_again),
        cmocka_unit_test(the_cycle_goes_round_and_passes_over_missing_maps),
        cmocka_unit_test(teams_are_even_and_spare_their_own),
        cmocka_unit_test(a_spectator_follows_players_and_cannot_be_hurt),
        cmocka_unit_test(a_spectator_presses_no_button_and_lifts_no_prop),
        cmocka_unit_test(leaving_a_side_while_hurt_counts_as_a_death),
        cmocka_unit_test(a_player_comes_back_far_from_foes),
        cmocka_unit_test(a_run_counts_after_anything_that_happened_in_the_start_zone),
        cmocka_unit_test(a_run_is_timed_between_its_zones_and_through_other_runners),
        cmocka_unit_test(a_restart_does_not_start_the_clock_at_a_spawn_point_outside_the_zone),
        cmocka_unit_test(a_start_of_several_zones_is_left_with_the_last),
        cmocka_unit_test(runners_all_start_at_the_first_spawn_point_however_crowded),
        cmocka_unit_test(a_spawn_point_that_gives_weapons_arms_no_spectator),
        cmocka_unit_test(a_rocket_does_not_change_sides_with_its_owner),
        cmocka_unit_test(the_cycle_gets_past_maps_that_do_not_load),
    };
    return cmocka_run_group_tests(tests, NULL, arena_stop);
}
