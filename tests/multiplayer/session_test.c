// Connecting, staying through map changes, and leaving.
#include "base/memory.h"
#include "engine/internal.h"
#include "support/match.h"

static int count_players(void) {
    int count = 0;
    for (fw_entity p = fw_next_player(match_world(), FW_NO_ENTITY); !fw_entity_is_none(p);
         p = fw_next_player(match_world(), p)) {
        count++;
    }
    return count;
}

static const char *notice_of(const match_node *client) {
    static char text[FW_NOTICE_SIZE];
    fw_engine_notice(match_engine(client), text);
    return text;
}

static void expect_refusal(match_node *client, const char *cause) {
    match_until_logged(client, cause, 40);
    assert_false(fw_engine_is_remote(match_engine(client)));
    assert_null(fw_engine_level(match_engine(client)));
    assert_contains(notice_of(client), cause);
    assert_false(fw_engine_wants_quit(match_engine(client)));
}

static void a_client_joins_moves_and_leaves(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    assert_contains(match_log(server), "Listening on " MATCH_ADDRESS "\n");
    match_node *first = match_join(NULL);
    match_node *second = match_add(&(match_client_desc){.link = MATCH_LINK(100, 10, 5), .frame_rate = 144});
    assert_string_equal(notice_of(second), "Connecting to " MATCH_ADDRESS "...");
    match_until_playing(second);
    assert_string_equal(notice_of(second), "");
    assert_null(fw_engine_world(match_engine(second)));
    assert_string_equal(fw_engine_map_name(match_engine(second)), "test");
    assert_contains(match_log(first), "client2 joined the game\n");

    match_run(second, "setpos 0 500 0; +forward");
    match_seconds(2);
    assert_true(match_player(second)->move.origin.x > 400);
    match_run(second, "disconnect");
    match_until_logged(first, "client2 left the game (disconnected)\n", 1);
    assert_string_equal(notice_of(second), "");
    match_ticks(2);
    assert_int_equal(count_players(), 1);

    match_run(second, "retry");
    match_until_playing(second);
    match_run(first, "retry");
    match_until_playing(first);
    assert_int_equal(count_players(), 2);
}

static void thirty_two_clients_join_at_once_and_leave_no_memory_behind(void **state) {
    (void)state;
    match_stop();
    size_t before = fw_memory_usage_of(FW_MEM_NET).bytes + fw_memory_usage_of(FW_MEM_SERVER).bytes;
    match_map(FLAT_WORLD);
    match_node *clients[32];
    for (int i = 0; i < 32; i++) {
        clients[i] = match_add(&(match_client_desc){.link = MATCH_LINK(4 * i, 2, 2)});
    }
    for (int i = 0; i < 32; i++) {
        match_until_playing(clients[i]);
    }
    assert_int_equal(count_players(), 32);
    match_stop();
    assert_int_equal(fw_memory_usage_of(FW_MEM_NET).bytes + fw_memory_usage_of(FW_MEM_SERVER).bytes, before);
}

static void commands_wait_for_the_connection_without_holding_up_others(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_freeze(server, true);
    match_node *client = match_add(NULL);
    match_run(client, "say early; getpos; echo after");
    match_seconds(1);
    match_run(client, "echo typed");
    assert_contains(match_log(client), "typed\n");
    assert_lacks(match_log(client), "after");
    match_freeze(server, false);
    match_until_logged(client, "client1: early\n", 3);
    assert_contains(match_log(client), "setang 0.000000 0.000000 0.000000\nafter\n");
}

static void a_password_is_needed_and_never_shown(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .commands = "sv_password \"open; sesame\""});
    match_node *client = match_add(NULL);
    expect_refusal(client, "Cannot connect to " MATCH_ADDRESS ": the server needs a password");
    match_run(client, "password wrong; retry");
    expect_refusal(client, "the password is wrong");
    match_run(client, "password \"open; sesame\"; retry; password");
    match_until_playing(client);
    match_run(server, "sv_password; sv_password \"\"");
    match_join(NULL);
    assert_int_equal(count_players(), 2);
    assert_lacks(match_log(server), "sesame");
    assert_lacks(match_log(client), "sesame");
}

static void bots_and_the_host_take_places_too(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .commands = "maxplayers 3", .listen = true});
    fw_add_bot(match_world(), "robot");
    match_join(NULL);
    match_node *late = match_add(NULL);
    expect_refusal(late, "the server is full");
    match_run(server, "kick robot");
    match_ticks(2);
    match_run(late, "retry");
    match_until_playing(late);

    match_run(server, "maxplayers 2; restart");
    match_seconds(1);
    assert_int_equal(count_players(), 2);
    assert_int_equal(match_stats(server).remote_clients, 1);
    match_run(server, "maxplayers 1; restart");
    match_seconds(1);
    assert_int_equal(match_stats(server).remote_clients, 0);
    assert_contains(match_log(late), "Disconnected from");
}

static void the_last_of_512_places_can_be_taken(void **state) {
    (void)state;
    match_start(&(match_desc){.map = FLAT_WORLD, .commands = "maxplayers 512"});
    for (int i = 0; i < 511; i++) {
        fw_teleport(match_world(), fw_add_bot(match_world(), "robot"),
                    &(fw_vec3){100.0f * (float)(1 + i % 32), (float)(3 * i - 3 * (i % 32)), 0}, NULL, NULL);
    }
    match_node *client = match_join(NULL);
    expect_refusal(match_add(NULL), "the server is full");
    match_run(client, "status");
    match_until_logged(client, "active\n", 1);
    assert_contains(match_log(client), "players: 512 of 512\n");
    assert_int_equal(count_occurrences(match_log(client), " bot\n"), 511);
}

static void a_game_of_one_player_opens_no_port(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .commands = "maxplayers 1", .listen = true});
    assert_lacks(match_log(server), "Listening");
    expect_refusal(match_add(&(match_client_desc){.commands = "cl_timeout 2"}), "timed out: no connection to");
}

static void a_bad_address_or_map_leaves_the_running_game_alone(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .listen = true});
    match_node *client = match_join(NULL);
    match_run(server, "connect 10.0.0.1:99999");
    assert_contains(match_log(server), "Cannot connect to 10.0.0.1:99999");
    match_run(server, "changelevel nowhere");
    match_run(client, "map nowhere; changelevel test; restart; ent_create info_target; kick client1; sv_say hello");
    assert_int_equal(count_occurrences(match_log(client), "only the server can do that"), 5);
    match_seconds(0.5);
    assert_int_equal(count_players(), 2);
    match_run(client, "map test");
    assert_non_null(fw_engine_world(match_engine(client)));
    match_until_logged(server, "client1 left the game", 1);
}

static void a_map_that_is_missing_or_differs_is_refused(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    const char *own = scratch_folder();
    match_node *client = match_add(&(match_client_desc){.content = own});
    expect_refusal(client, "cannot load the server's map: not found: there is no maps/test.map");
    write_text_file(own, "maps/test.map", FLAT_WORLD ENTITY("info_target", ""));
    match_run(client, "retry");
    expect_refusal(client, "maps/test.map differs from the server's (checksum ");
    match_until_logged(server, "differs from the server's", 1);
    assert_lacks(match_log(server), "joined");
    write_text_file(own, "maps/test.map", FLAT_WORLD);
    match_run(client, "retry");
    match_until_playing(client);
}

static void a_map_with_other_line_ends_is_the_same_map(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    fw_string text = {0};
    fw_string_format(&text, "\xef\xbb\xbf");
    for (const char *c = FLAT_WORLD; c[1]; c++) {
        fw_string_append(&text, *c == '\n' ? "\r\n" : c, *c == '\n' ? 2 : 1);
    }
    const char *own = scratch_folder();
    write_text_file(own, "maps/test.map", text.items);
    fw_array_free(&text);
    assert_non_null(fw_client_player(match_client(match_join(&(match_client_desc){.content = own}))));
}

static void the_checksum_covers_a_maps_instances(void **state) {
    (void)state;
    const char *folders[] = {scratch_folder(), scratch_folder()};
    for (int i = 0; i < 2; i++) {
        write_text_file(
            folders[i], "maps/whole.vmf",
            "world\n{\n" KEY("classname", "worldspawn") "}\nentity\n" ENTITY("func_instance", KEY("file", "part.vmf")));
    }
    write_text_file(folders[0], "maps/part.vmf", "world\n{\n}\nentity\n" ENTITY("info_target", KEY("origin", "0 0 1")));
    write_text_file(folders[1], "maps/part.vmf", "world\n{\n}\nentity\n" ENTITY("info_target", KEY("origin", "0 0 2")));
    match_start(&(match_desc){.content = folders[0], .commands = "map whole"});
    match_join(NULL);
    expect_refusal(match_add(&(match_client_desc){.content = folders[1]}), "maps/whole.vmf differs");
}

static void map_changes_keep_the_clients(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    write_text_file(match_folder(), "maps/other.map",
                    WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "3000 0 0")));
    match_node *clients[] = {match_join(NULL), match_join(&(match_client_desc){.link = MATCH_LINK(200, 20, 10)})};
    const char *changes[] = {"changelevel other", "restart", "sv_tickrate 100; map other",
                             "map test; wait 3; map test; wait 9; map other"};
    for (size_t i = 0; i < FW_COUNT(changes); i++) {
        uint32_t generation = fw_engine_load_generation(match_engine(clients[1]));
        match_run(server, "%s", changes[i]);
        match_seconds(4);
        assert_int_equal(count_players(), 2);
        assert_int_not_equal(fw_engine_load_generation(match_engine(clients[1])), generation);
        for (int c = 0; c < 2; c++) {
            assert_string_equal(fw_engine_map_name(match_engine(clients[c])), "other");
            assert_near(fw_client_player(match_client(clients[c]))->move.origin.x, 3000, 100);
        }
    }
    assert_near(match_stats(clients[0]).tick_rate, 100, 1e-9);
    assert_int_equal(count_occurrences(match_log(server), "joined the game"), 2);
    assert_lacks(match_log(server), "left the game");
}

static void server_cfg_runs_before_each_map_and_cannot_loop(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    write_text_file(folder, "cfg/server.cfg", "maxplayers 5; echo before; map test; status; map test");
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .content = folder});
    match_ticks(5);
    match_run(server, "changelevel test; echo typed; getpos");
    match_ticks(5);
    assert_int_equal(count_occurrences(match_log(server), "before\n"), 2);
    assert_int_equal(count_occurrences(match_log(server), "players: 0 of 5\n"), 2);
    assert_int_equal(count_occurrences(match_log(server), "Loaded"), 2);
    server = match_start(&(match_desc){.map = FLAT_WORLD, .content = folder, .listen = true});
    assert_lacks(match_log(server), "before");
}

static void kicked_players_are_told_why(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_node *named = match_join(&(match_client_desc){.commands = "name \"Big Bad: Wolf\""});
    match_node *numbered = match_join(NULL);
    match_run(server, "kick nobody; kickid 99; kick \"big bad: wolf\" 100%%n: too loud (really)");
    assert_contains(match_log(server), "no remote player or bot is named \"nobody\"");
    assert_contains(match_log(server), "no remote player has the user id 99");
    expect_refusal(named, "Disconnected from " MATCH_ADDRESS ": kicked: 100%n: too loud (really)");
    match_until_logged(numbered, "Big Bad: Wolf left the game (kicked: 100%n", 1);
    match_run(server, "kickid 3");
    expect_refusal(numbered, ": kicked");
}

static void quitting_tells_the_other_side(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_node *first = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    match_node *second = match_join(NULL);
    match_quit(first);
    match_until_logged(server, "client1 left the game (quit)", 0.2);
    match_run(server, "disconnect");
    expect_refusal(second, "the server has closed the game");
    match_run(server, "map test");
    match_run(second, "retry");
    match_until_playing(second);
    match_quit(server);
    expect_refusal(second, "the server has shut down");
}

static void silence_ends_a_connection_on_both_sides(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_node *hung = match_join(NULL);
    match_node *other = match_join(NULL);
    match_run(server, "sv_timeout 3");
    match_freeze(hung, true);
    assert_near(match_until_logged(other, "client1 left the game (timed out: nothing arrived for 3 s)", 5), 3, 0.2);
    match_run(other, "cl_timeout 4");
    match_freeze(server, true);
    match_seconds(3.5);
    assert_string_equal(notice_of(other), "Nothing has come from the server for 3 s");
    expect_refusal(other, "timed out: nothing arrived for 4 s");
}

static void nobody_pauses_while_there_are_remote_players(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .listen = true});
    match_set_input(server, (fw_input){.menu_open = true});
    match_ticks(2);
    assert_true(fw_engine_is_paused(match_engine(server)));
    match_node *client = match_join(NULL);
    match_set_input(client, (fw_input){.console_open = true});
    int64_t tick = fw_tick(match_world());
    uint64_t commands = match_stats(client).client.commands;
    match_ticks(64);
    assert_int_equal(fw_tick(match_world()), tick + 64);
    assert_true(match_stats(client).client.commands > commands + 50);
    match_quit(client);
    match_ticks(3);
    assert_true(fw_engine_is_paused(match_engine(server)));
}

static void a_remote_clients_frame_has_only_the_client_stages(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    match_node *client = match_join(NULL);
    match_run(client, "host_trace 1");
    match_clear_log(client);
    match_run(client, "host_trace 8");
    assert_contains(match_log(client), "frame.pending_map\nstage net.poll\nstage client.read\n");
    match_ticks(8);
    assert_contains(match_log(client), "stage net.poll\nstage input.hud\nstage input.console\nstage "
                                       "input.create_move\nstage input.send\nstage client.read\n");
    assert_contains(match_log(client), "stage client.predict\n");
    assert_lacks(match_log(client), "stage server.");
    assert_lacks(match_log(client), "stage tick.");
}

static double figure(match_node *node, const char *name) {
    char key[64];
    fw_format(key, sizeof key, " %s ", name);
    match_clear_log(node);
    match_run(node, "net_stats");
    const char *found = strstr(match_log(node), key);
    double value = 0;
    require(found && fw_scan_number(found + strlen(key), &value), "no %s in %s", name, match_log(node));
    assert_int_equal(count_occurrences(match_log(node), "\n"), 1);
    return value;
}

static void the_fake_link_is_a_cheat_and_shows_in_the_figures(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_node *client = match_join(NULL);
    match_run(client, "net_fakelag 200; net_fakeloss 10; net_fakejitter 5; net_fakedup 5; net_fakereorder 1");
    match_seconds(8);
    assert_near(figure(client, "ping_ms"), 225, 30);
    assert_near(figure(client, "loss_percent"), 10, 6);
    assert_true(figure(client, "snapshots") > 300);
    match_run(server, "sv_cheats 0; net_stats reset");
    match_seconds(8);
    assert_true(figure(client, "ping_ms") < 20);
    match_run(client, "net_fakelag 100");
    assert_contains(match_log(client), "net_fakelag is a cheat");
    assert_near(figure(server, "ticks"), 512, 0);
    assert_near(figure(server, "clients"), 1, 0);
    assert_true(figure(server, "tick_ms_p50") > 0);
    assert_true(figure(server, "tick_ms_p50") <= figure(server, "tick_ms_p99"));
    assert_true(figure(server, "tick_ms_p99") <= figure(server, "tick_ms_max"));
}

static struct {
    int count;
    size_t bytes;
} received;

static void take_message(fw_client *client, const fw_user_message *message) {
    (void)client;
    const uint8_t *data = message->data;
    assert_true(data[0] == (uint8_t)received.count && data[message->size - 1] == data[0]);
    received.count++;
    received.bytes += message->size;
}

static void send_messages(int count, size_t size) {
    static uint8_t data[FW_USER_MESSAGE_LIMIT];
    received.count = 0;
    received.bytes = 0;
    for (int i = 0; i < count; i++) {
        memset(data, i, size);
        assert_true(fw_send_message(match_world(), &(fw_user_message){.name = "bulk", .data = data, .size = size}));
    }
}

static void a_flood_of_messages_arrives_whole_or_ends_with_a_reason(void **state) {
    (void)state;
    match_start(&(match_desc){.map = FLAT_WORLD, .game = &(fw_game){.client.message = take_message}});
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 10, 10)});
    send_messages(1024, 1024);
    match_seconds(10);
    assert_int_equal(received.count, 1024);
    assert_int_equal(received.bytes, 1 << 20);
    send_messages(10, FW_USER_MESSAGE_LIMIT);
    expect_refusal(client, "bytes of reliable messages are waiting");
}

static double bytes_a_second(match_node *client) {
    match_seconds(1);
    uint64_t before = match_stats(client).channel.bytes_received;
    match_seconds(2);
    return (double)(match_stats(client).channel.bytes_received - before) / 2;
}

static void the_rate_is_the_clients_within_the_servers_bounds(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_node *client = match_join(&(match_client_desc){.commands = "rate 50000"});
    send_messages(2048, 1024);
    assert_near(bytes_a_second(client), 50000, 5000);
    match_run(server, "sv_minrate 80000");
    assert_near(bytes_a_second(client), 80000, 8000);
    match_run(server, "sv_maxrate 100000");
    match_run(client, "rate 900000");
    assert_near(bytes_a_second(client), 100000, 10000);
}

static void user_ids_and_epochs_start_again_without_harm(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD), *first = match_join(NULL);
    fw_engine *engine = match_engine(server);
    engine->network.peers.last_user_id = FW_LAST_USER_ID - 1;
    match_join(NULL);
    match_join(NULL);
    fw_peer **peers = engine->network.peers.all.items;
    assert_int_equal(peers[0]->user_id, 2);
    assert_int_equal(peers[1]->user_id, FW_LAST_USER_ID);
    assert_int_equal(peers[2]->user_id, 3);
    engine->server->replication.epoch = UINT8_MAX - 1;
    for (int change = 0; change < 3; change++) {
        match_run(server, "changelevel test");
        match_seconds(1);
        assert_true(fw_client_is_playing(match_client(first)) && match_player(first)->command.number > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_joins_moves_and_leaves),
        cmocka_unit_test(thirty_two_clients_join_at_once_and_leave_no_memory_behind),
        cmocka_unit_test(commands_wait_for_the_connection_without_holding_up_others),
        cmocka_unit_test(a_password_is_needed_and_never_shown),
        cmocka_unit_test(bots_and_the_host_take_places_too),
        cmocka_unit_test(the_last_of_512_places_can_be_taken),
        cmocka_unit_test(a_game_of_one_player_opens_no_port),
        cmocka_unit_test(a_bad_address_or_map_leaves_the_running_game_alone),
        cmocka_unit_test(a_map_that_is_missing_or_differs_is_refused),
        cmocka_unit_test(a_map_with_other_line_ends_is_the_same_map),
        cmocka_unit_test(the_checksum_covers_a_maps_instances),
        cmocka_unit_test(map_changes_keep_the_clients),
        cmocka_unit_test(server_cfg_runs_before_each_map_and_cannot_loop),
        cmocka_unit_test(kicked_players_are_told_why),
        cmocka_unit_test(quitting_tells_the_other_side),
        cmocka_unit_test(silence_ends_a_connection_on_both_sides),
        cmocka_unit_test(nobody_pauses_while_there_are_remote_players),
        cmocka_unit_test(a_remote_clients_frame_has_only_the_client_stages),
        cmocka_unit_test(the_fake_link_is_a_cheat_and_shows_in_the_figures),
        cmocka_unit_test(a_flood_of_messages_arrives_whole_or_ends_with_a_reason),
        cmocka_unit_test(the_rate_is_the_clients_within_the_servers_bounds),
        cmocka_unit_test(user_ids_and_epochs_start_again_without_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
