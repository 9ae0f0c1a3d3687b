#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hash.h"
#include "engine/remote.h"
#include "flywheel/player.h"
#include "net/responder.h"
#include "support/match.h"

#define HOSTILE_NAME "a;quit %n 'é'"
#define MAP "{\n\"classname\" \"worldspawn\"\n" FLOOR "}\n"
#define FLOOR                                                                                                          \
    "{\n( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) t 0 0 0 1 1\n( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) t 0 0 0 1 1\n"                  \
    "( 512 0 0 ) ( 512 0 1 ) ( 512 1 0 ) t 0 0 0 1 1\n( -512 0 0 ) ( -512 1 0 ) ( -512 0 1 ) t 0 0 0 1 1\n"            \
    "( 0 512 0 ) ( 1 512 0 ) ( 0 512 1 ) t 0 0 0 1 1\n( 0 -512 0 ) ( 0 -512 1 ) ( 1 -512 0 ) t 0 0 0 1 1\n}\n"

typedef struct answer {
    int datagrams;
    size_t size;
    uint8_t bytes[FW_QUERY_REPLY_LIMIT];
} answer;

static void add_rules(fw_engine *engine) {
    fw_console *console = fw_engine_console(engine);
    fw_add_convar(console, &(fw_convar_desc){"secret_rule", "hush", .flags = FW_CVAR_NOTIFY | FW_CVAR_PROTECTED});
    for (int i = 0; i < 300; i++) {
        char name[32];
        fw_format(name, sizeof name, "rule_%d", i);
        fw_add_convar(console, &(fw_convar_desc){name, "value", .flags = FW_CVAR_NOTIFY});
    }
}

static const fw_game game = {.setup = add_rules};

static match_node *start(const char *commands) {
    return match_start(&(match_desc){MAP, .commands = commands, .game = &game});
}

static void send_bytes(fw_port *port, const void *bytes, size_t size) {
    fw_datagram request = {fw_address_v4(10, 0, 0, 1, 27015), .size = (uint16_t)size};
    memcpy(request.data, bytes, size);
    port->send(port, 0, &request, 1);
}

static void send_query(fw_port *port, fw_query_kind kind, uint32_t challenge) {
    fw_datagram request;
    fw_write_query(&request, &(fw_query){kind, challenge});
    send_bytes(port, request.data, request.size);
}

// After a frame with no tick. The parts of a split reply are joined; of several whole ones the last is kept.
static const answer *hear(fw_port *port) {
    static answer heard;
    heard.size = 0;
    match_run(match_server(), " ");
    fw_datagram datagram;
    for (heard.datagrams = 0; port->receive(port, 0, &datagram, 1) == 1; heard.datagrams++) {
        size_t header = datagram.data[0] == 0xfe ? 12 : 0;
        heard.size = header && datagram.data[9] > 0 ? heard.size : 0;
        require(!header || (datagram.data[9] < datagram.data[8] && datagram.data[5] < 0x80), "a bad split header");
        memcpy(heard.bytes + heard.size, datagram.data + header, datagram.size - header);
        heard.size += datagram.size - header;
    }
    return &heard;
}

static uint32_t get_challenge(fw_port *port) {
    send_query(port, FW_QUERY_RULES, FW_NO_CHALLENGE);
    const answer *heard = hear(port);
    uint32_t challenge;
    assert_true(fw_read_query_challenge(fw_reader_of(heard->bytes, heard->size), &challenge));
    return challenge;
}

static const answer *ask(fw_query_kind kind) {
    fw_port *port = match_open_port("10.9.0.1:5000");
    send_query(port, kind, get_challenge(port));
    const answer *heard = hear(port);
    port->close(port);
    return heard;
}

static fw_server_info ask_info(void) {
    const answer *heard = ask(FW_QUERY_INFO);
    fw_server_info info;
    assert_true(fw_read_server_info(fw_reader_of(heard->bytes, heard->size), &info));
    return info;
}

static const char *next_text(fw_reader *bytes) {
    const char *text = (const char *)bytes->data + bytes->position;
    require(fw_read_span(bytes, strnlen(text, fw_reader_left(bytes)) + 1), "a text has no end");
    return text;
}

static void info_and_players_describe_the_match(void **state) {
    (void)state;
    start("hostname \"My %s box\"; sv_tags a,b; sv_password open");
    match_join(&(match_client_desc){.commands = "password open; name \"" HOSTILE_NAME "\""});
    match_seconds(2);
    fw_set_score(match_world(), fw_add_bot(match_world(), "Bot\n\033[2J\""), -7, 0);
    match_seconds(1);
    fw_server_info info = ask_info();
    assert_string_equal(info.name, "My %s box");
    assert_string_equal(info.map, "test");
    assert_string_equal(info.tags, "a,b");
    assert_true(info.players == 2 && info.bots == 1 && info.max_players == 64 && info.port == 27015);
    assert_true(info.has_password && info.is_dedicated);

    const answer *heard = ask(FW_QUERY_PLAYERS);
    assert_memory_equal(heard->bytes, "\xff\xff\xff\xff\x44\x02\x00", 7);
    fw_reader bytes = fw_reader_of(heard->bytes + 7, heard->size - 7);
    assert_string_equal(next_text(&bytes), HOSTILE_NAME);
    assert_int_equal(fw_read_i32(&bytes), 0);
    assert_near(fw_read_f32(&bytes), 3.2, 0.2);
    assert_int_equal(fw_read_u8(&bytes), 1);
    assert_null(strpbrk(next_text(&bytes), "\n\033"));
    assert_int_equal(fw_read_i32(&bytes), -7);
    assert_near(fw_read_f32(&bytes), 1, 0.05);
    assert_true(!bytes.overrun && fw_reader_left(&bytes) == 0);
}

static void rules_are_the_notify_convars_without_secrets_in_a_split_reply(void **state) {
    (void)state;
    start("sv_gravity 123; sv_password hush; rcon_password hush");
    const answer *heard = ask(FW_QUERY_RULES);
    assert_true(heard->datagrams > 3);
    assert_memory_equal(heard->bytes, "\xff\xff\xff\xff\x45", 5);
    fw_reader bytes = fw_reader_of(heard->bytes + 5, heard->size - 5);
    fw_string rules = {0};
    for (int left = fw_read_u16(&bytes); left > 0; left--) {
        fw_string_format(&rules, "%s=", next_text(&bytes));
        fw_string_format(&rules, "%s\n", next_text(&bytes));
    }
    assert_int_equal(fw_reader_left(&bytes), 0);
    assert_contains(rules.items, "sv_gravity=123\n");
    assert_int_equal(count_occurrences(rules.items, "=value\n"), 300);
    assert_lacks(rules.items, "hush");
    assert_lacks(rules.items, "hostport");
    fw_array_free(&rules);
}

static void counts_over_255_leave_room_and_people_and_long_lists_are_cut(void **state) {
    (void)state;
    const int cases[][6] = {{300, 512, 290, 254, 255, 244}, {512, 512, 0, 255, 255, 0}, {9, 8, 8, 8, 8, 7}};
    fw_query_reply reply = {0};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_server_info info = {.players = cases[i][0], .max_players = cases[i][1], .bots = cases[i][2]};
        fw_begin_query_reply(&reply, FW_QUERY_INFO);
        fw_put_server_info(&reply, &info);
        assert_true(fw_read_server_info(fw_reader_of(reply.bytes.items, reply.bytes.count), &info));
        assert_memory_equal(((int[]){info.players, info.max_players, info.bots}), &cases[i][3], 3 * sizeof(int));
    }
    fw_begin_query_reply(&reply, FW_QUERY_PLAYERS);
    for (int i = 0; i < 512; i++) {
        fw_put_query_player(&reply, "p", 0, 0);
    }
    assert_true(reply.bytes.items[5] == 255 && reply.bytes.count == 6 + 255 * 11);
    fw_begin_query_reply(&reply, FW_QUERY_RULES);
    for (int i = 0; i < 20000; i++) {
        fw_put_query_rule(&reply, "a", "b");
    }
    assert_int_equal(fw_query_reply_parts(&reply), 32);
    assert_int_equal(reply.bytes.count, 7 + 4 * (reply.bytes.items[5] | reply.bytes.items[6] << 8));
    fw_array_free(&reply.bytes);
}

static void an_unproven_address_gets_no_more_bytes_than_it_sent(void **state) {
    (void)state;
    start("sv_max_queries_sec 0; sv_max_queries_sec_global 0");
    fw_port *port = match_open_port("10.9.0.1:5000");
    uint8_t request[40] = "\xff\xff\xff\xffTSource Engine Query";
    int answered = 0;
    for (int kind = 'A'; kind <= 'i'; kind++) {
        for (size_t size = 0; size <= sizeof request; size++) {
            request[4] = (uint8_t)kind;
            send_bytes(port, request, size);
            const answer *heard = hear(port);
            require(heard->datagrams <= 1 && heard->size <= size, "%zu bytes for %zu of '%c'", heard->size, size, kind);
            answered += heard->datagrams;
        }
    }
    assert_int_equal(answered, (41 - 25) + 2 * (41 - 9));
    port->close(port);
}

static void a_challenge_is_good_for_one_address_and_for_a_while(void **state) {
    (void)state;
    start("sv_tickrate 10");
    fw_port *port = match_open_port("10.9.0.1:5000"), *other = match_open_port("10.9.0.2:5000");
    uint32_t challenge = get_challenge(port);
    send_query(other, FW_QUERY_INFO, challenge);
    assert_int_equal(hear(other)->bytes[4], 'A');
    for (int i = 0; i < 2; i++) {
        match_seconds(30.5);
        send_query(port, FW_QUERY_INFO, challenge);
        assert_int_equal(hear(port)->bytes[4], "IA"[i]);
    }
    match_run(match_server(), "sv_allow_queries 0");
    send_query(port, FW_QUERY_INFO, challenge);
    assert_int_equal(hear(port)->datagrams, 0);
    port->close(port);
    other->close(other);
}

static int count_answers(fw_port *port, uint32_t challenge, int queries) {
    for (int i = 0; i < queries; i++) {
        send_query(port, FW_QUERY_INFO, challenge);
    }
    return hear(port)->datagrams;
}

static void rates_are_limited_for_each_address_and_overall(void **state) {
    (void)state;
    start("");
    fw_port *port = match_open_port("10.9.0.1:5000");
    uint32_t challenge = get_challenge(port);
    assert_int_equal(count_answers(port, 0, 1000), 4 * 90 - 1);
    assert_int_equal(count_answers(port, challenge, 1000), 90);
    match_seconds(2);
    assert_int_equal(count_answers(port, challenge, 1000), 6);
    // Two addresses may share an allowance by chance, but hardly three.
    int served = 0;
    for (int i = 0; i < 2; i++) {
        fw_port *other = match_open_port(i ? "10.9.0.2:5000" : "10.9.0.3:5000");
        served += count_answers(other, 0, 1);
        other->close(other);
    }
    assert_true(served > 0);

    match_run(match_server(), "sv_max_queries_sec 0");
    match_seconds(1);
    assert_int_equal(count_answers(port, challenge, 1000), 125);
    port->close(port);
}

static void a_reply_is_reused_for_a_moment(void **state) {
    (void)state;
    start("hostname old");
    ask_info();
    match_run(match_server(), "hostname new");
    assert_string_equal(ask_info().name, "old");
    match_seconds(2 * FW_QUERY_REPLY_LIFE);
    assert_string_equal(ask_info().name, "new");
}

static void a_damaged_info_reply_is_refused_or_gives_plain_lines(void **state) {
    (void)state;
    start("");
    const answer *heard = ask(FW_QUERY_INFO);
    fw_random random = {1};
    int accepted = 0;
    for (int i = 0; i < 5000; i++) {
        uint32_t size = (uint32_t)heard->size - (i % 2 ? fw_random_below(&random, (uint32_t)heard->size) : 0);
        uint8_t *bytes = memcpy(fw_alloc(FW_MEM_GENERAL, size), heard->bytes, size);
        bytes[fw_random_below(&random, size)] = (uint8_t)fw_random_below(&random, i % 3 ? 32 : 256);
        fw_server_info info;
        accepted += fw_read_server_info(fw_reader_of(bytes, size), &info);
        for (const char *c = info.name; *c; c++) {
            assert_true((uint8_t)*c >= ' ');
        }
        fw_free(bytes);
    }
    assert_in_range(accepted, 1000, 4000);
}

static void answer_as(fw_port *port, const fw_server_info *info) {
    fw_datagram datagram;
    while (port->receive(port, 0, &datagram, 1) == 1) {
        fw_query query;
        assert_true(fw_read_query(fw_reader_of(datagram.data, datagram.size), &query));
        fw_query_reply reply = {0};
        fw_begin_query_reply(&reply, FW_QUERY_INFO);
        fw_put_server_info(&reply, info);
        reply.bytes.items[6] = '\033';
        if (query.challenge == 5) {
            fw_write_query_reply(&datagram, &reply, 0, 0);
        } else {
            fw_write_query_challenge(&datagram, 5);
        }
        port->send(port, 0, &datagram, 1);
        fw_array_free(&reply.bytes);
    }
}

static void the_lan_list_shows_this_games_servers_once_each(void **state) {
    (void)state;
    start("hostname Ours; sv_password x");
    const char *const addresses[] = {"10.0.5.5:27020", "127.0.0.1:7", "10.0.5.5:27016", "10.0.0.1:9"};
    fw_server_info infos[] = {{"_[2J%n", "twin", "flywheel", "Flywheel", .max_players = 4},
                              {"_[2J%n", "twin", "flywheel", "Flywheel", .max_players = 4},
                              {"_", "other", "cstrike", "Flywheel", .id = 1},
                              {"_", "late", "flywheel", "Flywheel", .id = 2}};
    fw_port *ports[4];
    for (size_t i = 0; i < FW_COUNT(ports); i++) {
        ports[i] = match_open_port(addresses[i]);
    }
    match_node *client = match_add(&(match_client_desc){.stays_home = true, .link = MATCH_LINK(100, 0, 0)});
    match_run(client, "cl_lan_addresses \"10.0.0.1 10.0.5.5 127.0.0.1:7 10.0.0.1:9\"; lan_servers");
    for (int tick = 0; tick < 128; tick++) {
        match_ticks(1);
        for (size_t i = 0; i < FW_COUNT(ports); i++) {
            answer_as(ports[i], &infos[i]);
        }
    }
    assert_contains(match_log(client), "locked test             \"Ours\"\n");
    assert_contains(match_log(client), "127.0.0.1:7             0/4 ");
    assert_contains(match_log(client), "\"?[2J%n\"\n");
    assert_contains(match_log(client), "3 servers found");
    const fw_lan_search *search = fw_engine_lan(match_engine(client));
    assert_int_equal(search->servers.items[0].address.port, 9); // By address, not by who answered first
    assert_near(search->servers.items[1].ping, 0.12, 0.025);
    assert_null(search->port);

    match_run(client, "cl_lan_addresses nowhere; lan_servers");
    assert_contains(match_log(client), "cl_lan_addresses: address \"nowhere\": not an IPv4 or IPv6 address");
    for (size_t i = 0; i < FW_COUNT(ports); i++) {
        ports[i]->close(ports[i]);
    }
}

static void qstat_lists_the_server_with_its_players_and_rules(void **state) {
    (void)state;
    if (access("/usr/bin/quakestat", X_OK) != 0) {
        print_message("Skipped: Debian's qstat is not installed\n");
        skip();
    }
    const char *folder = scratch_folder();
    write_text_file(folder, "maps/test.map", MAP);
    capture_log();
    fw_engine *server = fw_engine_create(
        &(fw_engine_desc){&game, FW_ROLE_DEDICATED, .user_folder = folder,
                          .commands = "ip 127.0.0.1; hostport 0; maxplayers 8; hostname Box; map test"});
    fw_engine_step(server);
    fw_set_score(fw_engine_world(server), fw_add_bot(fw_engine_world(server), "a;b %n"), 12, 0);
    const char *address = strstr(captured_log(), "127.0.0.1:");
    require(address, "%s", captured_log());
    static char command[128], output[16384];
    fw_format(command, sizeof command, "/usr/bin/quakestat -raw '|' -P -R -a2s %.*s", (int)strcspn(address, "\n"),
              address);
    FILE *qstat = popen(command, "r"); // NOLINT(cert-env33-c)
    require(qstat, "cannot run %s", command);
    while (poll(&(struct pollfd){fileno(qstat), .events = POLLIN}, 1, 5) == 0) {
        fw_engine_step(server);
    }
    assert_true(fread(output, 1, sizeof output - 1, qstat) > 0);
    pclose(qstat);
    fw_engine_destroy(server);
    assert_contains(output, "|Box|test|8|1|");
    assert_contains(output, "a;b %n|12|");
    assert_contains(output, "sv_gravity=800");
    assert_int_equal(count_occurrences(output, "=value"), 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_and_players_describe_the_match),
        cmocka_unit_test(rules_are_the_notify_convars_without_secrets_in_a_split_reply),
        cmocka_unit_test(counts_over_255_leave_room_and_people_and_long_lists_are_cut),
        cmocka_unit_test(an_unproven_address_gets_no_more_bytes_than_it_sent),
        cmocka_unit_test(a_challenge_is_good_for_one_address_and_for_a_while),
        cmocka_unit_test(rates_are_limited_for_each_address_and_overall),
        cmocka_unit_test(a_reply_is_reused_for_a_moment),
        cmocka_unit_test(a_damaged_info_reply_is_refused_or_gives_plain_lines),
        cmocka_unit_test(the_lan_list_shows_this_games_servers_once_each),
        cmocka_unit_test(qstat_lists_the_server_with_its_players_and_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
