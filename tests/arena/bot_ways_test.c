// The bots' commands, and each thing that a bot can do, on a small map of its own.
#include <flywheel/ai.h>

#include "games.h"

#define START ENTITY("info_player_deathmatch", KEY("origin", "-200 0 1"))
#define PRIZE(origin) ENTITY("item_armor_body", KEY("origin", origin))
// A corridor along X, 256 wide, with no floor.
#define WALLS                                                                                                          \
    BOX(-320, -160, -512, 832, -128, 1024)                                                                             \
    BOX(-320, 128, -512, 832, 160, 1024) BOX(-320, -128, -512, -288, 128, 1024) BOX(800, -128, -512, 832, 128, 1024)
#define CORRIDOR WALLS BOX(-288, -128, -32, 800, 128, 0)
#define LEDGE BOX(400, -128, 0, 800, 128, 256)
#define YARD                                                                                                           \
    WORLD(BOX(-512, -512, -32, 512, 512, 0))                                                                           \
    START ENTITY("info_player_deathmatch", KEY("origin", "200 0 1") KEY("angle", "180"))

static int count_bots(fw_world *world) {
    int count = 0;
    for (fw_entity at = FW_NO_ENTITY; !fw_entity_is_none(at = fw_next_player(world, at));) {
        count += fw_player_of(world, at)->is_bot;
    }
    return count;
}

static void assert_quota(const char *value) {
    capture_log();
    play_run("bot_quota");
    assert_contains(captured_log(), value);
}

static void a_single_player_adds_and_kicks_bots_and_the_quota_follows(void **state) {
    (void)state;
    arena_play(YARD, "maxplayers 1; bot_quota 5");
    play_ticks(8);
    assert_int_equal(count_bots(play_world()), 5);
    play_run("bot_add; bot_add Widget; bot_add WIDGET; bot_kick nobody; bot_kick gasket");
    play_ticks(8);
    assert_contains(captured_log(), "there is already a bot named 'WIDGET'");
    assert_contains(captured_log(), "there is no bot named 'nobody'");
    assert_quota("= \"6\"");
    play_run("restart");
    play_ticks(8);
    assert_int_equal(count_bots(play_world()), 6);
    assert_non_null(fw_player_of(play_world(), play_entity("Widget")));
    assert_true(fw_entity_is_none(fw_find(play_world(), "Gasket", NULL)));
    play_run("bot_kick");
    play_ticks(2);
    assert_int_equal(count_bots(play_world()), 0);
    assert_quota("= \"0\"");
}

static void a_bot_is_kicked_by_its_whole_name_alone(void **state) {
    (void)state;
    arena_play(YARD, "bot_add A*; bot_add Ax; bot_add \"Ax 2\"; bot_kick Ax 2; bot_kick Ay");
    assert_quota("= \"3\"");
}

static void bots_in_a_single_player_game_open_no_port(void **state) {
    (void)state;
    arena_stop(NULL);
    fw_game game = arena_create();
    match_node *host =
        match_start(&(match_desc){.map = YARD, .commands = "maxplayers 1; bot_quota 3", .game = &game, .listen = true});
    match_ticks(8);
    assert_int_equal(count_bots(match_world()), 3);
    assert_lacks(match_log(host), "Listening");
    match_stop();
    arena_destroy(&game);
}

static void a_bot_gives_its_place_to_a_person_and_takes_it_back(void **state) {
    (void)state;
    arena_serve(YARD, "maxplayers 2; bot_quota 3");
    match_ticks(8);
    assert_int_equal(count_bots(match_world()), 2);
    assert_int_equal(count_occurrences(match_log(match_server()), "No place is free"), 1);
    match_node *first = arena_join("first", 20);
    assert_int_equal(count_bots(match_world()), 1);
    match_run(match_server(), "restart");
    match_seconds(1);
    assert_non_null(match_player(first));
    arena_join("second", 20);
    assert_int_equal(count_bots(match_world()), 0);
    match_until_logged(match_add(&(match_client_desc){.game = &(fw_game){0}}), "the server is full", 5);
    match_run(first, "disconnect");
    match_seconds(1);
    assert_int_equal(count_bots(match_world()), 1);
}

static void a_rehearsal_foretells_a_move_and_changes_nothing(void **state) {
    (void)state;
    arena_play(WORLD(CORRIDOR) START ENTITY("trigger_teleport", KEY("target", "far") KEY("spawnflags", "1")
                                                                    TRIGGER_BOX(0, -128, 0, 32, 128, 64))
                   ENTITY("info_teleport_destination", KEY("targetname", "far") KEY("origin", "500 0 40")),
               "");
    fw_world *world = play_world();
    fw_entity dummy = add_dummy(world, -100);
    fw_user_command run = {.forward = 320};
    play_ticks(2);
    fw_rehearsal body = {dummy, .state = fw_player_of(world, dummy)->move};
    int ticks = 0;
    for (; !body.teleported; ticks++) {
        assert_true(ticks < 64 && fw_rehearse(world, &body, &run, fw_tick_interval(world)));
    }
    assert_int_equal(body.trigger_count, 1);
    assert_near(body.reached.x, -14, 3);
    assert_near(fw_player_of(world, dummy)->move.origin.x, -100, 0);
    fw_set_bot_command(world, dummy, &run);
    play_ticks(ticks);
    assert_vec3_near(fw_player_of(world, dummy)->move.origin, body.state.origin, 0);
    assert_false(fw_rehearse(world, &(fw_rehearsal){.player = FW_WORLD_ENTITY}, &run, 0.1f));
}

// clang-format off
static const struct {
    const char *name, *map;
} courses[] = {
    {"stairs and a crate", WORLD(CORRIDOR BOX(0, -128, 0, 800, 128, 16) BOX(16, -128, 16, 800, 128, 32)
                                 BOX(300, -128, 32, 800, 128, 92)) START PRIZE("600 0 112")},
    {"a gap", WORLD(WALLS BOX(-288, -128, -32, 100, 128, 0) BOX(240, -128, -32, 800, 128, 0)) START PRIZE("600 0 20")},
    {"a drop", WORLD(WALLS BOX(-288, -128, -32, 100, 128, 0) BOX(-288, -128, -232, 800, 128, -200)) START
               PRIZE("600 0 -180")},
    {"a trap to walk round", WORLD(CORRIDOR) START PRIZE("600 0 20")
        ENTITY("trigger_hurt", KEY("damage", "1000") KEY("spawnflags", "1") TRIGGER_BOX(0, -128, 0, 400, 40, 200))},
    {"lava to walk round", WORLD(CORRIDOR BOX_OF("*lava", 0, -128, 0, 400, 40, 12)) START PRIZE("600 0 20")},
    {"a door", WORLD(CORRIDOR) START PRIZE("600 0 20")
        ENTITY("func_door", KEY("movedir", "-90 0 0") KEY("spawnflags", "256") KEY("speed", "300")
               BOX(200, -128, 0, 208, 128, 128))},
    {"a ladder", WORLD(CORRIDOR LEDGE BOX_OF("tools/toolsinvisibleladder", 396, -32, 0, 400, 32, 256)) START
                 PRIZE("600 0 276")},
    {"a pool under a wall", WORLD(WALLS BOX(-288, -128, -256, 0, 128, 0) BOX(0, -128, -288, 500, 128, -256)
                                  BOX(500, -128, -256, 800, 128, 0) BOX(240, -128, -120, 272, 128, 1024)
                                  BOX_OF("*water", 0, -128, -256, 500, 128, -8)) START PRIZE("700 0 20")},
    {"a lift", WORLD(CORRIDOR LEDGE) START PRIZE("600 0 276")
        ENTITY("func_plat", KEY("height", "248") BOX(272, -64, 248, 400, 64, 256))},
    {"a jump pad", WORLD(CORRIDOR LEDGE) START PRIZE("600 0 276")
        ENTITY("q3_trigger_push", KEY("target", "top") TRIGGER_BOX(100, -32, 0, 164, 32, 8))
        ENTITY("info_target", KEY("targetname", "top") KEY("origin", "400 0 360"))},
    {"a pad that throws straight up", WORLD(CORRIDOR LEDGE) START PRIZE("600 0 276")
        ENTITY("q3_trigger_push", KEY("target", "top") TRIGGER_BOX(328, -32, 0, 392, 32, 8))
        ENTITY("info_target", KEY("targetname", "top") KEY("origin", "360 0 360"))},
    {"a teleporter", WORLD(CORRIDOR LEDGE) START PRIZE("700 0 276")
        ENTITY("trigger_teleport", KEY("target", "top") KEY("spawnflags", "1") TRIGGER_BOX(100, 64, 0, 132, 128, 96))
        ENTITY("info_teleport_destination", KEY("targetname", "top") KEY("origin", "500 0 264"))},
};
// clang-format on

// The local player watches, so that the bot is alone.
static fw_entity start_alone(const char *map) {
    arena_play(map, "");
    play_run("spectate; bot_add Solo");
    play_ticks(2);
    return play_entity("Solo");
}

static void a_bot_finds_its_way_to_armour_past_each_obstacle(void **state) {
    (void)state;
    int failures = 0;
    for (size_t i = 0; i < FW_COUNT(courses); i++) {
        fw_entity bot = start_alone(courses[i].map);
        fw_world *world = play_world();
        while (fields_of(world, bot)->armor == 0 && fw_tick(world) < fw_ticks_in(world, 15)) {
            play_ticks(1);
            assert_false(fw_player_of(world, bot)->move.liquid & FW_CONTENTS_LAVA);
        }
        if (fields_of(world, bot)->armor == 0 || fw_player_info_of(world, bot)->deaths > 0) {
            fw_vec3 feet = fw_player_of(world, bot)->move.origin;
            print_error("%s: the bot ended at %.0f %.0f %.0f, with %d deaths\n", courses[i].name, feet.x, feet.y,
                        feet.z, fw_player_info_of(world, bot)->deaths);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

static void a_bot_learns_to_go_round_a_door_that_stays_shut(void **state) {
    (void)state;
    fw_entity bot = start_alone(WORLD(CORRIDOR BOX(200, -128, 128, 208, 128, 1024) BOX(200, -128, 0, 208, -32, 128) BOX(
        200, 32, 0, 208, 64, 128) BOX(-100, 32, 0, 200, 64, 1024)) START PRIZE("300 0 20")
                                    ENTITY("func_door", KEY("spawnflags", "2048") BOX(200, -32, 0, 208, 32, 128)));
    play_seconds(20);
    assert_true(fields_of(play_world(), bot)->armor > 0);
}

static void a_bot_fires_only_at_what_it_sees_and_not_at_once(void **state) {
    (void)state;
    fw_entity bot = start_alone(WORLD(CORRIDOR BOX(200, -128, 0, 208, 128, 1024)) START);
    fw_world *world = play_world();
    fw_entity dummy = add_dummy(world, 400);
    int bullets = fields_of(world, bot)->ammo[ARENA_RIFLE];
    play_seconds(5);
    assert_int_equal(fields_of(world, bot)->ammo[ARENA_RIFLE], bullets);
    fw_teleport(world, bot, &(fw_vec3){700, 0, 1}, &(fw_angles){.yaw = 180}, &(fw_vec3){0});
    play_seconds(0.3f);
    assert_int_equal(fields_of(world, bot)->ammo[ARENA_RIFLE], bullets);
    play_seconds(8);
    assert_true(fw_player_info_of(world, dummy)->deaths > 0);
}

static void a_bot_that_is_walled_in_gives_up_but_not_soon(void **state) {
    (void)state;
    fw_entity bot = start_alone(WORLD(CORRIDOR BOX(200, -128, 0, 208, 128, 1024)) START PRIZE("-100 0 20"));
    fw_world *world = play_world();
    play_seconds(90);
    assert_int_equal(fw_player_info_of(world, bot)->deaths, 0);
    fw_teleport(world, bot, &(fw_vec3){500, 0, 1}, NULL, NULL);
    play_seconds(50);
    assert_int_equal(fw_player_info_of(world, bot)->deaths, 0);
    play_seconds(15);
    assert_int_equal(fw_player_info_of(world, bot)->deaths, 1);
}

static void a_bot_leads_its_rockets_and_fires_none_at_close_range(void **state) {
    (void)state;
    fw_entity bot = start_alone(WORLD(FLOOR_BOX) START);
    fw_world *world = play_world();
    fw_entity dummy = add_dummy(world, 500);
    arena_player *gear = fields_of(world, bot);
    *gear = (arena_player){ARENA_LAUNCHER, 1 << ARENA_LAUNCHER, .ammo = {[ARENA_LAUNCHER] = 20}};
    play_run("bot_difficulty 3");
    // It runs across the bot's view, and is out of the splash by the time an unled rocket arrives.
    fw_teleport(world, bot, &(fw_vec3){-200, 0, 1}, &(fw_angles){0}, &(fw_vec3){0});
    fw_set_bot_command(world, dummy, &(fw_user_command){.side = 320});
    play_seconds(2);
    assert_true(fw_common_of(world, dummy)->health < 100);

    fw_set_bot_command(world, dummy, &(fw_user_command){0});
    fw_respawn(world, dummy);
    int rockets = gear->ammo[ARENA_LAUNCHER];
    for (int tick = 0; tick < 192; tick++) {
        fw_teleport(world, bot, &(fw_vec3){0, 2000, 1}, NULL, NULL);
        fw_teleport(world, dummy, &(fw_vec3){100, 2000, 1}, NULL, NULL);
        play_ticks(1);
    }
    assert_int_equal(gear->ammo[ARENA_LAUNCHER], rockets);
}

static void bots_spare_their_teammates(void **state) {
    (void)state;
    arena_play(YARD, "mp_teamplay 1; mp_friendlyfire 1");
    play_run("spectate; bot_add A; bot_add B; bot_add C");
    play_ticks(4);
    play_run("bot_kick B");
    fw_world *world = play_world();
    fw_entity mates[] = {play_entity("A"), play_entity("C")};
    assert_int_equal(fw_player_info_of(world, mates[0])->team, fw_player_info_of(world, mates[1])->team);
    int bullets = fields_of(world, mates[0])->ammo[ARENA_RIFLE];
    play_seconds(15);
    assert_int_equal(fields_of(world, mates[0])->ammo[ARENA_RIFLE], bullets);
    assert_int_equal(fields_of(world, mates[1])->ammo[ARENA_RIFLE], bullets);
}

static int kills_in_a_minute(int difficulty) {
    char commands[64];
    fw_format(commands, sizeof commands, "mp_fraglimit 0; bot_quota 4; bot_difficulty %d", difficulty);
    arena_play(YARD, commands);
    play_run("spectate");
    play_seconds(60);
    return count_occurrences(captured_log(), " killed ");
}

static void harder_bots_kill_faster(void **state) {
    (void)state;
    int easy = kills_in_a_minute(0);
    assert_true(easy > 0 && kills_in_a_minute(3) > 3 * easy / 2);
}

static void the_same_match_ends_the_same_way(void **state) {
    (void)state;
    fw_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        arena_play(YARD, "bot_quota 4");
        play_seconds(30);
        ends[i] = play_pose("Sprocket").origin;
    }
    assert_vec3_near(ends[0], ends[1], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_player_adds_and_kicks_bots_and_the_quota_follows),
        cmocka_unit_test(a_bot_is_kicked_by_its_whole_name_alone),
        cmocka_unit_test(bots_in_a_single_player_game_open_no_port),
        cmocka_unit_test(a_bot_gives_its_place_to_a_person_and_takes_it_back),
        cmocka_unit_test(a_rehearsal_foretells_a_move_and_changes_nothing),
        cmocka_unit_test(a_bot_finds_its_way_to_armour_past_each_obstacle),
        cmocka_unit_test(a_bot_learns_to_go_round_a_door_that_stays_shut),
        cmocka_unit_test(a_bot_fires_only_at_what_it_sees_and_not_at_once),
        cmocka_unit_test(a_bot_that_is_walled_in_gives_up_but_not_soon),
        cmocka_unit_test(a_bot_leads_its_rockets_and_fires_none_at_close_range),
        cmocka_unit_test(bots_spare_their_teammates),
        cmocka_unit_test(harder_bots_kill_faster),
        cmocka_unit_test(the_same_match_ends_the_same_way),
    };
    return cmocka_run_group_tests(tests, NULL, arena_stop);
}
