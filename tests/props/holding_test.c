// Picking props up, carrying, dropping and throwing them.
#include "yard.h"

#define TOLD(output, word) KEY(output, "probe,Who," word ",0,-1")
#define BOX_AHEAD(keys)                                                                                                \
    CRATE("box", keys TOLD("OnPhysGunPickup", "taken") TOLD("OnPhysGunDrop", "dropped"), 40, -12, 0, 64, 12, 24)       \
    PROBE("probe")
#define START ENTITY("info_player_start", KEY("origin", "0 0 0"))

static void tap(const char *button) {
    play_run("+%s", button);
    play_ticks(1);
    play_run("-%s", button);
    play_ticks(1);
}

static bool holds(const char *name) {
    return fw_entity_equal(play_player()->held, play_entity(name));
}

static bool try_to_take(void) {
    play_run("setang 45 0 0");
    play_ticks(8);
    tap("use");
    return !fw_entity_is_none(play_player()->held);
}

static void take_box(void) {
    assert_true(try_to_take());
    play_run("setang 0 0 0");
    play_seconds(0.75f);
    assert_true(holds("box"));
}

static void use_picks_up_and_sets_down(void **state) {
    (void)state;
    play_map(FLAT_WORLD BOX_AHEAD(""));
    take_box();
    assert_non_null(strstr(captured_log(), "taken by player"));
    assert_true(fw_entity_equal(fw_holder_of(play_world(), play_entity("box")), play_player()->entity));
    fw_vec3 ahead = center_of("box");
    assert_true(ahead.x > 40 && ahead.z > 45);

    play_run("setang 0 90 0; +forward");
    play_seconds(2);
    fw_vec3 offset = fw_sub(center_of("box"), play_player()->move.origin);
    assert_true(fw_distance(offset, fw_v3(0, ahead.x, ahead.z)) < 1);
    assert_float_equal(play_pose("box").angles.yaw, 90, 1);
    assert_float_equal(play_player()->move.velocity.y, 320, 0.1f);

    play_run("-forward");
    play_seconds(1);
    tap("use");
    play_seconds(1.5f);
    assert_false(holds("box"));
    assert_float_equal(center_of("box").z, 12, 0.2f);
    assert_non_null(strstr(captured_log(), "dropped by player"));
}

static int shots, commands_with_full_hands;

static void shoot(fw_player_move *move) {
    shots += (move->command.buttons & FW_BUTTON_ATTACK) != 0;
    commands_with_full_hands += !fw_entity_is_none(move->held);
}

static void attack_throws_and_fires_no_weapon_until_pressed_again(void **state) {
    (void)state;
    play_start(&(play_desc){FLAT_WORLD BOX_AHEAD(KEY("mass", "10")), .game = &(fw_game){.player.post_think = shoot}});
    take_box();
    play_run("+attack");
    play_ticks(2);
    assert_false(holds("box"));
    assert_float_equal(body_of("box").velocity.x, 600, 1);
    play_seconds(0.5f);
    assert_int_equal(shots, 0);
    assert_true(commands_with_full_hands > 40);
    play_run("-attack");
    play_ticks(1);
    tap("attack");
    assert_int_equal(shots, 1);
}

static bool refuse(fw_world *world, fw_entity player, fw_entity prop) {
    return !fw_player_of(world, player) || fw_physics_of(world, prop).mass == 0;
}

static void limits_flags_and_the_games_rule_refuse(void **state) {
    (void)state;
    const play_desc refused[] = {
        {.map = FLAT_WORLD BOX_AHEAD(KEY("mass", "36"))},
        {.map = FLAT_WORLD BOX_AHEAD(KEY("spawnflags", "8192"))},
        {.map = FLAT_WORLD BOX_AHEAD(KEY("spawnflags", "32768"))},
        {.map = FLAT_WORLD CRATE("beam", "", 40, -70, 0, 64, 70, 24)},
        {.map = FLAT_WORLD ENTITY("prop_physics", KEY("origin", "52 0 8") KEY("mass", "5") KEY("spawnflags", "512"))},
        {.map = FLAT_WORLD BOX_AHEAD(""), .commands = "sv_carry_mass 20"},
        {.map = FLAT_WORLD BOX_AHEAD(""), .game = &(fw_game){.rules.may_pick_up = refuse}},
    };
    for (size_t i = 0; i < FW_COUNT(refused); i++) {
        play_start(&refused[i]);
        assert_false(try_to_take());
    }
    play_map(FLAT_WORLD PROBE("probe")
                 ENTITY("prop_physics", KEY("origin", "52 0 8") KEY("mass", "5") TOLD("OnPlayerPickup", "taken")));
    assert_true(try_to_take());
    play_until_logged("taken by player", 2);
}

static void the_hold_ends_with_a_forced_drop_a_teleport_a_death_or_the_prop(void **state) {
    (void)state;
    const char *const endings[] = {"ent_fire box ForceDrop", "setpos 0 40 0", "ent_fire !player SetHealth 0",
                                   "ent_fire box DisableMotion", "ent_fire box Kill"};
    for (size_t i = 0; i < FW_COUNT(endings); i++) {
        play_map(FLAT_WORLD BOX_AHEAD(""));
        take_box();
        play_run("%s", endings[i]);
        play_ticks(3);
        assert_true(fw_entity_is_none(play_player()->held));
        assert_true(is_gone("box") || strstr(captured_log(), "dropped by player"));
    }
}

static fw_entity add_bot_at(fw_vec3 feet, fw_angles view) {
    fw_entity bot = fw_add_bot(play_world(), "bot");
    fw_teleport(play_world(), bot, &feet, &view, NULL);
    fw_set_bot_command(play_world(), bot, &(fw_user_command){.view_angles = view});
    play_ticks(8);
    return bot;
}

static void a_prop_has_one_holder_and_falls_when_they_leave(void **state) {
    (void)state;
    play_start(&(play_desc){FLAT_WORLD BOX_AHEAD(""), .commands = "maxplayers 2"});
    fw_entity bot = add_bot_at(fw_v3(110, 0, 0), (fw_angles){.yaw = 180});
    assert_true(fw_pick_up(play_world(), bot, play_entity("box")));
    assert_false(fw_pick_up(play_world(), play_player()->entity, play_entity("box")));
    play_seconds(1);
    assert_true(center_of("box").z > 45);
    fw_remove_bot(play_world(), bot);
    play_seconds(1);
    assert_float_equal(center_of("box").z, 12, 0.5f);
}

static void a_held_prop_never_passes_a_thin_wall_and_its_holder_passes_it(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX BOX(200, -512, 0, 201, 512, 512)) START BOX_AHEAD(KEY("mass", "1")));
    take_box();
    play_run("+forward");
    for (int i = 0; i < 256; i++) {
        play_run("setang %d %d 0", i < 96 ? 0 : i * 37 % 160 - 80, i < 96 ? 0 : i / 5 * 131 % 180 - 90);
        play_ticks(1);
        assert_true(center_of("box").x < 190);
        if (i == 95) {
            assert_float_equal(play_player()->move.origin.x, 184, 0.1f);
            assert_true(holds("box"));
        }
    }
}

static void a_prop_that_is_left_behind_a_wall_is_dropped(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX BOX(200, -512, 0, 208, -20, 512) BOX(200, 20, 0, 208, 512, 512))
                 START CRATE("box", "", 40, -50, 0, 64, 50, 24));
    take_box();
    play_run("sv_maxspeed 100; +forward");
    play_seconds(4);
    assert_true(play_player()->move.origin.x > 100);
    play_run("-forward; noclip; +forward");
    play_seconds(1);
    assert_false(holds("box"));
    assert_true(center_of("box").x < 200);
}

static float highest_in(int ticks, void (*act)(int tick)) {
    float highest = 0;
    for (int i = 0; i < ticks; i++) {
        act(i);
        play_ticks(1);
        for (fw_entity player = FW_NO_ENTITY; (player = fw_next_player(play_world(), player)).generation;) {
            highest = fw_max(highest, fw_player_of(play_world(), player)->move.origin.z);
        }
    }
    return highest;
}

static void hop_and_grab(int tick) {
    play_run("setang 89 0 0; %cjump; %cuse", tick % 2 ? '+' : '-', tick % 14 == 3 || tick % 22 == 8 ? '+' : '-');
}

static void nobody_flies_on_what_they_stand_on(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 9"))
                 CRATE("board", "", -30, -30, 0, 30, 30, 8));
    play_seconds(0.5f);
    assert_false(fw_pick_up(play_world(), play_player()->entity, play_entity("board")));
    assert_true(highest_in(640, hop_and_grab) < 110);
}

static void lift_the_lower_board(int tick) {
    (void)tick;
    play_run("setang -80 0 0");
    fw_pick_up(play_world(), play_player()->entity, play_entity("lower"));
}

static void nobody_flies_on_what_lies_on_their_prop(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 17")) CRATE(
        "lower", KEY("mass", "20"), -50, -50, 0, 50, 50, 8) CRATE("upper", KEY("mass", "1"), -40, -40, 8, 40, 40, 16));
    play_seconds(0.5f);
    assert_true(highest_in(320, lift_the_lower_board) < 30);
}

static void lift_each_other(int tick) {
    fw_entity bot = fw_next_player(play_world(), play_player()->entity);
    play_run("setang -60 0 0; %cjump", tick % 50 == 20 ? '+' : '-');
    fw_set_bot_command(
        play_world(), bot,
        &(fw_user_command){.view_angles = {-60, 180, 0}, .buttons = tick % 50 == 20 ? FW_BUTTON_JUMP : 0});
    fw_pick_up(play_world(), play_player()->entity, play_entity("far"));
    fw_pick_up(play_world(), bot, play_entity("own"));
}

static void two_players_do_not_fly_on_each_others_props(void **state) {
    (void)state;
    play_start(&(play_desc){WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 9"))
                                CRATE("own", "", -24, -24, 0, 24, 24, 8) CRATE("far", "", 36, -24, 0, 84, 24, 8),
                            .commands = "maxplayers 2"});
    add_bot_at(fw_v3(60, 0, 9), (fw_angles){.yaw = 180});
    assert_true(highest_in(640, lift_each_other) < 110);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(use_picks_up_and_sets_down),
        cmocka_unit_test(attack_throws_and_fires_no_weapon_until_pressed_again),
        cmocka_unit_test(limits_flags_and_the_games_rule_refuse),
        cmocka_unit_test(the_hold_ends_with_a_forced_drop_a_teleport_a_death_or_the_prop),
        cmocka_unit_test(a_prop_has_one_holder_and_falls_when_they_leave),
        cmocka_unit_test(a_held_prop_never_passes_a_thin_wall_and_its_holder_passes_it),
        cmocka_unit_test(a_prop_that_is_left_behind_a_wall_is_dropped),
        cmocka_unit_test(nobody_flies_on_what_they_stand_on),
        cmocka_unit_test(nobody_flies_on_what_lies_on_their_prop),
        cmocka_unit_test(two_players_do_not_fly_on_each_others_props),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
