// Real engines against a peer that the test plays, and which keeps to no rules.
#include "base/hash.h"
#include "net/acceptor.h"
#include "net/dialer.h"
#include "net/session_messages.h"
#include "replica/messages.h"
#include "support/match.h"

#define FALSE_SERVER "10.9.9.9:27015"

static struct {
    fw_port *port;
    fw_acceptor *acceptor;
    fw_dialer *dialer;
    fw_channel *channel;
    fw_ending ending;
    uint32_t map_serial;
} stranger;

static fw_string world_message;

static void keep_channel(void *user, int slot, fw_channel *channel) {
    (void)user, (void)slot;
    stranger.channel = channel;
}

static void note_map(void *user, int slot, fw_reader bytes) {
    (void)user, (void)slot;
    fw_session_message message;
    if (fw_read_session_message(bytes, &message) && message.kind == FW_SESSION_MAP) {
        stranger.map_serial = message.serial;
    } else if (bytes.size > bytes.position && bytes.data[bytes.position] == FW_MESSAGE_WORLD) {
        world_message.count = 0;
        fw_string_append(&world_message, (const char *)bytes.data + bytes.position, fw_reader_left(&bytes));
    }
}

static void keep_ending(void *user, int slot, const fw_ending *ending) {
    (void)user, (void)slot;
    stranger.channel = NULL;
    stranger.ending = *ending;
}

static const fw_net_handler handler = {.connected = keep_channel, .message = note_map, .ended = keep_ending};

static void pass(double seconds) {
    for (double end = match_time() + seconds; match_time() < end; match_ticks(1)) {
        if (stranger.acceptor) {
            fw_acceptor_poll(stranger.acceptor, match_time());
            fw_acceptor_flush(stranger.acceptor, match_time());
        } else {
            fw_dialer_poll(stranger.dialer, match_time());
            fw_dialer_flush(stranger.dialer, match_time());
        }
    }
}

static void dismiss(void) {
    fw_acceptor_free(stranger.acceptor, match_time(), "done");
    fw_dialer_free(stranger.dialer, match_time(), "done");
    stranger.port->close(stranger.port);
    memset(&stranger, 0, sizeof stranger);
}

static match_node *lure_client(uint32_t version) {
    fw_error error;
    stranger.port = match_open_port(FALSE_SERVER);
    stranger.acceptor = fw_acceptor_new(stranger.port, &(fw_acceptor_options){version, 1, .handler = handler}, &error);
    match_node *client =
        match_add(&(match_client_desc){.commands = "alias sly \"fov 10\"; connect " FALSE_SERVER, .stays_home = true});
    pass(0.3);
    return client;
}

static void dial_server(void) {
    fw_error error;
    stranger.port = match_open_port("10.9.9.9:5000");
    fw_dialer_options options = {fw_address_v4(10, 0, 0, 1, 27015), FW_PROTOCOL_VERSION, .handler = handler};
    stranger.dialer = fw_dialer_new(stranger.port, &options, match_time(), &error);
    pass(0.3);
    assert_non_null(stranger.channel);
}

static void send_text(fw_session_kind kind, const char *name, const char *text) {
    fw_send_session_message(stranger.channel, &(fw_session_message){kind, .name = name, .text = text});
}

static void say_ready(void) {
    fw_send_session_message(stranger.channel, &(fw_session_message){FW_SESSION_READY, .serial = stranger.map_serial});
}

static const char *value_of(const match_node *node, const char *name) {
    return fw_convar_text(fw_find_convar(fw_engine_console(match_engine(node)), name));
}

static void a_client_refuses_a_servers_commands_and_settings(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    match_node *client = lure_client(FW_PROTOCOL_VERSION);
    const char *refused[] = {"bind w quit",      "exec autoexec",
                             "alias echo quit",  "sly",
                             "fov 10",           "quit",
                             "connect 10.0.0.1", "password",
                             "cmd status",       "+attack",
                             "script print(1)",  "ent_reference",
                             "\"echo;quit\"",    ""};
    for (size_t i = 0; i < FW_COUNT(refused); i++) {
        send_text(FW_SESSION_COMMAND, NULL, refused[i]);
    }
    send_text(FW_SESSION_COMMAND, NULL, "echo one; fov 10\nquit");
    send_text(FW_SESSION_CONVAR, "fov", "10");
    send_text(FW_SESSION_CONVAR, "sly", "quit");
    send_text(FW_SESSION_CONVAR, "sv_gravity", "1; quit");
    send_text(FW_SESSION_CONVAR, "sv_tickrate", "1e30");
    pass(0.2);
    assert_int_equal(count_occurrences(match_log(client), "Refused a command from the server"), FW_COUNT(refused));
    assert_contains(match_log(client), "\none; fov 10 quit\n");
    assert_string_equal(value_of(client, "fov"), "90");
    assert_string_equal(value_of(client, "sv_gravity"), "800");
    assert_string_equal(value_of(client, "sv_tickrate"), "1000");
    assert_false(fw_engine_wants_quit(match_engine(client)));
    dismiss();
}

static void a_client_refuses_a_map_name_that_leaves_its_folder(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    const char *names[] = {
        "../maps/test.map", "a/../test.map", "..\\maps\\test.map", "/maps/test.map", "c:test.map", "..", ""};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        match_node *client = lure_client(FW_PROTOCOL_VERSION);
        send_text(FW_SESSION_MAP, NULL, names[i]);
        pass(0.2);
        assert_contains(match_log(client), "Disconnected from " FALSE_SERVER ": the server named a map outside maps/");
        assert_null(fw_engine_level(match_engine(client)));
        dismiss();
    }
}

static void a_world_that_comes_before_any_map_gives_no_player(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    dial_server();
    say_ready();
    pass(0.2);
    dismiss();
    assert_true(world_message.count > 0);
    match_node *client = lure_client(FW_PROTOCOL_VERSION);
    fw_channel_send_message(stranger.channel, world_message.items, world_message.count);
    fw_array_free(&world_message);
    pass(1);
    assert_null(fw_client_player(match_client(client)));
    dismiss();
}

static void another_protocol_version_is_refused_with_both_numbers(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    assert_contains(match_log(lure_client(9999)),
                    "Cannot connect to " FALSE_SERVER ": the server has protocol version 9999, and this client has ");
    dismiss();
}

static void a_client_that_never_loads_loses_its_place(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){.map = FLAT_WORLD, .commands = "maxplayers 1; sv_load_timeout 5"});
    dial_server();
    match_run(server, "status");
    assert_contains(match_log(server), " loading 10.9.9.9:5000\n");
    for (int i = 0; i < 3; i++) {
        pass(2);
        match_run(server, "restart");
    }
    assert_string_equal(stranger.ending.text, "the map was not loaded after 5 s");
    match_join(NULL);
    dismiss();
}

static void a_strangers_texts_stay_text(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_node *witness = match_join(NULL);
    dial_server();
    send_text(FW_SESSION_SETTING, "name", "\";quit\n\x1b[2J%n");
    send_text(FW_SESSION_SETTING, "rate", "-1e300");
    send_text(FW_SESSION_SETTING, "cl_updaterate", "nan");
    send_text(FW_SESSION_COMMAND, NULL, "say a\"; quit\nquit");
    say_ready();
    say_ready();
    pass(1);
    assert_int_equal(count_occurrences(match_log(witness), "\";quit ?[2J%n joined the game\n"), 1);
    assert_contains(match_log(witness), "\";quit ?[2J%n: a\"; quit quit\n");
    assert_false(fw_engine_wants_quit(match_engine(server)) || fw_engine_wants_quit(match_engine(witness)));
    for (int i = 0; i < 200; i++) {
        char name[16];
        fw_format(name, sizeof name, "setting%d", i);
        send_text(FW_SESSION_SETTING, name, "1");
    }
    pass(1);
    assert_string_equal(stranger.ending.text, "the client has too many userinfo convars");
    dismiss();
}

static void a_malformed_message_ends_the_connection_on_either_side(void **state) {
    (void)state;
    static const struct {
        const char *bytes;
        size_t size;
    } messages[] = {{"", 0},           {"\x3f", 1},    {"\x02\0\0", 3}, {"\x03say", 4}, {"\x03say a\nb", 9},
                    {"\x03say\0b", 6}, {"\x03\xff", 3}};
    match_map(FLAT_WORLD);
    for (size_t i = 0; i < FW_COUNT(messages); i++) {
        dial_server();
        fw_channel_send_message(stranger.channel, messages[i].bytes, messages[i].size);
        pass(0.1);
        assert_string_equal(stranger.ending.text, "the client broke the protocol");
        dismiss();
        match_node *client = lure_client(FW_PROTOCOL_VERSION);
        fw_channel_send_message(stranger.channel, messages[i].bytes, messages[i].size);
        pass(0.1);
        assert_contains(match_log(client), "the server broke the protocol");
        dismiss();
    }
}

static void random_messages_are_read_only_if_they_are_whole_lines(void **state) {
    (void)state;
    fw_random random = {4};
    int accepted = 0;
    for (int round = 0; round < 200000; round++) {
        static const uint8_t pieces[] = {0, 0, 0, 'a', ' ', '\n', 0x1b, 0xc3, 0xa9, 0xe2, 0x80, 0xae};
        size_t size = 1 + fw_random_below(&random, 16);
        uint8_t *bytes = fw_alloc(FW_MEM_GENERAL, size);
        bytes[0] = (uint8_t)fw_random_below(&random, 10);
        for (size_t i = 1; i < size; i++) {
            bytes[i] = pieces[fw_random_below(&random, sizeof pieces)];
        }
        fw_session_message message;
        if (fw_read_session_message(fw_reader_of(bytes, size), &message)) {
            accepted++;
            assert_null(strpbrk(message.name, "\n\x1b"));
            assert_null(strpbrk(message.text, "\n\x1b"));
            assert_lacks(message.text, "\xe2\x80\xae");
        }
        fw_free(bytes);
    }
    assert_true(accepted > 1000);
}

// The real client's datagrams are passed on, and each is also sent changed and from an address that proves nothing.
static void an_unproven_address_gets_no_more_bytes_than_it_sent(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    fw_port *relay = match_open_port(FALSE_SERVER), *victim = match_open_port("10.6.6.6:6");
    match_add(&(match_client_desc){.commands = "connect " FALSE_SERVER, .stays_home = true});
    fw_address server_address = fw_address_v4(10, 0, 0, 1, 27015), client_address = {0};
    fw_random random = {3};
    int replies = 0;
    fw_datagram passing, reply;
    for (int step = 0; step < 60; step++, match_ticks(1)) {
        if (!relay->receive(relay, 0, &passing, 1)) {
            continue;
        }
        bool from_server = fw_address_equal(&passing.peer, &server_address);
        client_address = from_server ? client_address : passing.peer;
        passing.peer = from_server ? client_address : server_address;
        relay->send(relay, 0, &passing, 1);
        for (int i = 0; i < 12 && !from_server; i++) {
            fw_datagram forged = passing;
            forged.data[fw_random_below(&random, forged.size)] ^= (uint8_t)(i % 3 == 1);
            forged.size = (uint16_t)(i % 3 == 2 ? fw_random_below(&random, forged.size) : forged.size);
            victim->send(victim, 0, &forged, 1);
            match_ticks(1);
            size_t answered = 0;
            for (; victim->receive(victim, 0, &reply, 1); replies++) {
                answered += reply.size;
            }
            assert_true(answered <= forged.size);
        }
    }
    assert_true(replies >= 4);
    assert_contains(match_log(server), "connected from " FALSE_SERVER);
    assert_int_equal(match_stats(server).remote_clients, 1);
    relay->close(relay);
    victim->close(victim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_refuses_a_servers_commands_and_settings),
        cmocka_unit_test(a_client_refuses_a_map_name_that_leaves_its_folder),
        cmocka_unit_test(a_world_that_comes_before_any_map_gives_no_player),
        cmocka_unit_test(another_protocol_version_is_refused_with_both_numbers),
        cmocka_unit_test(a_client_that_never_loads_loses_its_place),
        cmocka_unit_test(a_strangers_texts_stay_text),
        cmocka_unit_test(a_malformed_message_ends_the_connection_on_either_side),
        cmocka_unit_test(random_messages_are_read_only_if_they_are_whole_lines),
        cmocka_unit_test(an_unproven_address_gets_no_more_bytes_than_it_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
