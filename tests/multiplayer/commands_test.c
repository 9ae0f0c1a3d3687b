// When and how a server runs a remote client's commands.
#include "client/client.h"
#include "support/match.h"

static int commands_run;

static void count_command(fw_player_move *move) {
    commands_run += move->world != NULL;
}

static match_node *join(const char *map, match_client_desc desc) {
    match_start(&(match_desc){.map = map, .game = &(fw_game){.player.pre_think = count_command}});
    match_node *client = match_join(&desc);
    match_seconds(3);
    commands_run = 0;
    return client;
}

static void commands_arrive_just_before_their_tick_and_one_runs_in_each(void **state) {
    (void)state;
    const match_client_desc cases[] = {{.link = MATCH_LINK(20, 0, 0)},
                                       {.link = MATCH_LINK(300, 0, 0), .frame_rate = 300},
                                       {.commands = "cl_cmdrate 8"}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        match_node *client = join(FLAT_WORLD, cases[i]);
        match_seconds(3);
        commands_run = 0;
        for (int tick = 1; tick <= 200; tick++) {
            match_ticks(1);
            assert_int_equal(commands_run, tick);
            assert_int_equal(match_player(client)->command.tick, fw_tick(match_world()));
        }
        assert_near(match_stats(client).client.command_lead, 0.016, 0.016);
    }
}

static void the_clock_follows_a_change_of_latency_either_way(void **state) {
    (void)state;
    match_node *client = join(FLAT_WORLD, (match_client_desc){.link = MATCH_LINK(20, 0, 0)});
    match_run(client, "+forward; +left");
    const double round_trips[] = {100, 400, 340, 20};
    for (size_t i = 0; i < FW_COUNT(round_trips); i++) {
        match_set_link(client, MATCH_LINK(round_trips[i], 0, 0));
        match_seconds(6);
        assert_int_equal(match_player(client)->command.tick, fw_tick(match_world()));
        assert_near(match_stats(client).client.pending_commands, round_trips[i] * 0.064 + 2, 2);
    }
    assert_int_equal(match_stats(client).client.prediction_errors, 0);
}

static void a_client_that_sends_four_commands_a_tick_gains_nothing(void **state) {
    (void)state;
    match_node *node = join(FLAT_WORLD, (match_client_desc){0});
    fw_client *client = match_client(node);
    match_run(node, "+forward");
    for (int tick = 0; tick < 320; tick++) {
        for (int extra = 0; extra < 4; extra++) {
            fw_client_create_move(client);
        }
        fw_client_send_batch(client, client->map.timing.now);
        match_ticks(1);
    }
    assert_in_range(commands_run, 100, 320);
    assert_near(match_player(node)->move.origin.x, 800, 800);
}

static void spoil(fw_client *client, fw_user_command *command) {
    (void)client;
    const float values[] = {NAN, INFINITY, -INFINITY, 1e30f, -720};
    command->view_angles = (fw_angles){values[command->number % 5], values[command->number / 5 % 5], NAN};
    command->forward = values[command->number / 3 % 5];
    command->side = command->up = values[command->number / 7 % 5];
    command->tick += 1000;
}

static void commands_that_are_not_numbers_are_tamed(void **state) {
    (void)state;
    match_node *client = join(FLAT_WORLD, (match_client_desc){.game = &(fw_game){.client.create_move = spoil}});
    for (int tick = 0; tick < 200; tick++) {
        match_ticks(1);
        assert_near(fw_length(match_player(client)->move.velocity), 200, 200);
        assert_near(match_player(client)->view_angles.pitch, 0, 89);
    }
    assert_in_range(commands_run, 195, 205);
    assert_int_equal(match_stats(client).client.prediction_errors, 0);
}

static void a_silent_player_waits_then_goes_on_then_stops(void **state) {
    (void)state;
    match_node *client =
        join(FLAT_WORLD ENTITY("trigger_multiple", KEY("spawnflags", "1") KEY("OnEndTouch", "!self,Kill")
                                                       TRIGGER_BOX(-99, -99, 0, 8000, 99, 99)),
             (match_client_desc){0});
    match_run(client, "+forward");
    match_seconds(1);
    match_freeze(client, true);
    match_ticks(4);
    float stopped_at = match_player(client)->move.origin.x;
    match_ticks(20);
    assert_near(match_player(client)->move.origin.x, stopped_at, 0);
    match_seconds(1);
    assert_near(match_player(client)->move.origin.x, stopped_at + 310, 15);
    match_seconds(4);
    assert_near(match_player(client)->move.velocity.x, 0, 0);
    assert_false(fw_entity_is_none(fw_find(match_world(), "trigger_multiple", NULL)));
    match_freeze(client, false);
    match_seconds(2);
    assert_near(match_player(client)->move.velocity.x, 320, 1);
    assert_int_equal(match_player(client)->command.tick, fw_tick(match_world()));
}

static void a_view_that_the_server_sets_holds_until_the_client_knows(void **state) {
    (void)state;
    match_node *client = join(FLAT_WORLD, (match_client_desc){.link = MATCH_LINK(200, 0, 0)});
    fw_teleport(match_world(), match_player(client)->entity, NULL, &(fw_angles){10, 120, 0}, NULL);
    for (int tick = 0; tick < 64; tick++) {
        match_ticks(1);
        assert_near(match_player(client)->view_angles.yaw, 120, 0);
    }
    match_run(client, "+left");
    match_seconds(0.3);
    assert_true(match_player(client)->view_angles.yaw > 140);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_arrive_just_before_their_tick_and_one_runs_in_each),
        cmocka_unit_test(the_clock_follows_a_change_of_latency_either_way),
        cmocka_unit_test(a_client_that_sends_four_commands_a_tick_gains_nothing),
        cmocka_unit_test(commands_that_are_not_numbers_are_tamed),
        cmocka_unit_test(a_silent_player_waits_then_goes_on_then_stops),
        cmocka_unit_test(a_view_that_the_server_sets_holds_until_the_client_knows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
