#include "games.h"

static void rocket_jumps_are_predicted_exactly_at_150_ms(void **state) {
    (void)state;
    arena_serve(
        WORLD(FLOOR_BOX BOX(1500, -4000, 0, 1600, 4000, 2000)) ENTITY("info_player_start", KEY("origin", "0 0 0")), "");
    match_node *client = arena_join("Jumper", 150);
    match_run(client, "give all; god");
    match_seconds(1);
    match_run(client, "impulse 3; setang 80 0");
    match_seconds(1);
    fw_client_stats before = match_stats(client).client;
    match_run(client, "+forward");
    for (int jump = 0; jump < 8; jump++) {
        match_run(client, "+jump; +attack; %s", jump % 2 ? "+duck" : "");
        match_ticks(3);
        match_run(client, "-jump; -attack; -duck");
        float highest = 0;
        for (int tick = 0; tick < 150; tick++) {
            match_ticks(1);
            highest = fw_max(highest, match_player(client)->move.origin.z);
        }
        assert_true(highest > 150);
    }
    fw_client_stats after = match_stats(client).client;
    print_message("%d of %d commands mispredicted\n", (int)(after.prediction_errors - before.prediction_errors),
                  (int)(after.predicted_commands - before.predicted_commands));
    assert_true(after.predicted_commands - before.predicted_commands > 1200);
    assert_int_equal(after.prediction_errors, before.prediction_errors);
}

static void the_cost_of_a_rocket_jump_is_no_prediction_error_either(void **state) {
    (void)state;
    arena_serve(ARENA_FLOOR, "");
    match_node *client = arena_join("Jumper", 150);
    match_run(client, "give weapon_rocketlauncher; give item_armor_combat; setang 89 0");
    match_seconds(1);
    uint64_t errors = match_stats(client).client.prediction_errors;
    match_run(client, "+jump; +attack");
    match_seconds(0.5);
    match_run(client, "-jump; -attack");
    match_seconds(3);
    assert_in_range(fw_client_health(match_client(client)), 60, 95);
    assert_int_equal(match_stats(client).client.prediction_errors, errors);
}

// The target runs across at 320 u/s, so the server has it some 60 u from where it is drawn.
static void a_runner_is_hit_where_the_shooter_saw_them(void **state) {
    (void)state;
    arena_serve(ARENA_FLOOR, "");
    match_node *shooter = arena_join("Shooter", 150);
    match_run(shooter, "give weapon_shotgun");
    match_seconds(1);
    fw_entity runner = add_dummy(match_world(), 0);
    fw_teleport(match_world(), runner, &(fw_vec3){100, -400, 0.1f}, NULL, NULL);
    fw_set_bot_command(match_world(), runner, &(fw_user_command){.view_angles.yaw = 90, .forward = 450});
    match_seconds(0.5);
    for (int i = 0; i < 200 && fw_client_find_entity(match_client(shooter), runner)->pose.origin.y < -3; i++) {
        match_ticks(1);
    }
    match_run(shooter, "+attack");
    match_seconds(0.3);
    assert_in_range(fw_common_of(match_world(), runner)->health, 1, 70);
}

static void clients_learn_scores_teams_and_pings_and_team_chat_stays_in_the_team(void **state) {
    (void)state;
    arena_serve(ARENA_FLOOR, "mp_teamplay 1");
    match_node *red = arena_join("Red", 100), *blue = arena_join("Blue", 20);
    match_run(red, "kill; say_team plans");
    match_seconds(9);
    match_node *late = arena_join("Late", 20);
    match_run(red, "say_team more");
    match_seconds(0.5);
    const fw_player_info *info = fw_client_player_info(match_client(late), match_player(red)->entity);
    require(info, "no roster entry");
    assert_true(info->team == ARENA_RED && info->score == -1 && info->deaths == 1);
    assert_in_range(info->ping, 85, 140);
    assert_contains(match_log(red), "(team) Red: plans");
    assert_contains(match_log(late), "(team) Red: more");
    assert_contains(match_log(match_server()), "(team) Red: plans");
    assert_lacks(match_log(blue), "(team)");
}

static void a_late_joiner_sees_the_time_of_a_run_between_timers(void **state) {
    (void)state;
    arena_serve(ARENA_FLOOR ENTITY("target_startTimer", KEY("targetname", "go"))
                    ENTITY("target_stopTimer", KEY("targetname", "stop")),
                "");
    fw_entity runner = add_dummy(match_world(), 500);
    fw_fire(match_world(), "go", "Use", &(fw_signal){.activator = runner}, 0);
    fw_fire(match_world(), "stop", "Use", &(fw_signal){.activator = runner}, 1);
    match_seconds(1.5);
    fw_client *late = match_client(arena_join("Late", 20));
    const arena_player *seen = fw_client_data_of(late, fw_client_find_entity(late, runner), "player");
    require(seen, "the runner was not sent");
    assert_near(seen->best_run, 1, 0.02);
}

// The server repeats a silent player's last command, so they run on.
static void a_stalled_client_does_not_stop_its_clock(void **state) {
    (void)state;
    arena_serve(COURSE, "");
    match_node *runner = arena_join("Runner", 20);
    match_run(runner, "+forward");
    match_seconds(1);
    match_freeze(runner, true);
    match_until_logged(match_server(), "finished in", 3);
    match_ticks(2);
    assert_near(match_in(match_world())->record, 2, 0.05);
}

static void commands_held_back_at_the_start_line_gain_no_time(void **state) {
    (void)state;
    arena_serve(COURSE, "");
    match_node *runner = arena_join("Runner", 20);
    match_run(runner, "+forward");
    for (int i = 0; i < 100 && match_player(runner)->move.origin.x < 190; i++) {
        match_ticks(1);
    }
    match_set_link(runner, MATCH_LINK(20, 0, 100));
    match_seconds(0.25);
    match_set_link(runner, MATCH_LINK(20, 0, 0));
    match_until_logged(match_server(), "finished in", 3);
    match_ticks(2);
    assert_in_range(1000 * match_in(match_world())->record, 1980, 2100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rocket_jumps_are_predicted_exactly_at_150_ms),
        cmocka_unit_test(the_cost_of_a_rocket_jump_is_no_prediction_error_either),
        cmocka_unit_test(a_runner_is_hit_where_the_shooter_saw_them),
        cmocka_unit_test(clients_learn_scores_teams_and_pings_and_team_chat_stays_in_the_team),
        cmocka_unit_test(a_late_joiner_sees_the_time_of_a_run_between_timers),
        cmocka_unit_test(commands_held_back_at_the_start_line_gain_no_time),
        cmocka_unit_test(a_stalled_client_does_not_stop_its_clock),
    };
    return cmocka_run_group_tests(tests, NULL, arena_stop);
}
