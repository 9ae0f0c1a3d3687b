#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/switchboard.h"
#include "base/system_address.h"
#include "engine/engine.h"
#include "flywheel/game.h"
#include "net/rcon_server.h"
#include "support/support.h"

enum {
    FRAME_LIMIT = 3000
};

static const char floor_map[] =
    "{\n\"classname\" \"worldspawn\"\n"
    "{\n( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) t 0 0 0 1 1\n( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) t 0 0 0 1 1\n"
    "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) t 0 0 0 1 1\n( -64 0 0 ) ( -64 1 0 ) ( -64 0 1 ) t 0 0 0 1 1\n"
    "( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) t 0 0 0 1 1\n( 0 -64 0 ) ( 0 -64 1 ) ( 1 -64 0 ) t 0 0 0 1 1\n}\n}\n";

static struct {
    fw_engine *engine;
    fw_address address;
    int counted;
    fw_string text;
} rig;

static void count(const fw_command_call *call) {
    (void)call;
    rig.counted++;
}

static void spill(const fw_command_call *call) {
    for (long left = strtol(call->raw, NULL, 10); left > 0; left--) {
        fw_print("%0999ld", left);
    }
}

static void add_commands(fw_engine *engine) {
    fw_add_command(fw_engine_console(engine), &(fw_command_desc){"count", .run = count});
    fw_add_command(fw_engine_console(engine), &(fw_command_desc){"spill", .run = spill});
}

static void run(const char *text) {
    fw_console_queue(fw_engine_console(rig.engine), text);
    fw_engine_step(rig.engine);
}

static int start(void **state) {
    (void)state;
    static const fw_game game = {.setup = add_commands};
    const char *folder = scratch_folder();
    write_text_file(folder, "maps/floor.map", floor_map);
    write_text_file(folder, "maps/other.map", floor_map);
    capture_log();
    rig.counted = 0;
    rig.engine = fw_engine_create(&(fw_engine_desc){&game, FW_ROLE_DEDICATED, .user_folder = folder});
    // The TCP port of the same number may be somebody else's.
    for (int i = 0; i < 10 && !strstr(captured_log(), "is on TCP"); i++) {
        run("rcon_password \"\"; disconnect");
        run("ip 127.0.0.1; hostport 0; rcon_password open; map floor");
    }
    const char *port = strstr(captured_log(), "is on TCP port 127.0.0.1:");
    require(port, "%s", captured_log());
    rig.address = fw_address_v4(127, 0, 0, 1, (uint16_t)strtol(strchr(port, ':') + 1, NULL, 10));
    capture_log();
    return 0;
}

static int stop(void **state) {
    (void)state;
    fw_engine_destroy(rig.engine);
    fw_array_free(&rig.text);
    return 0;
}

// From 127.0.0.`host`. The descriptor is -1 if nothing listens.
static fw_caller dial(uint8_t host) {
    fw_caller caller = {.descriptor = socket(AF_INET, SOCK_STREAM, 0)};
    fw_system_address from, to;
    fw_address own = fw_address_v4(127, 0, 0, host, 0);
    socklen_t size = fw_to_system_address(true, &own, &from);
    fw_to_system_address(true, &rig.address, &to);
    require(caller.descriptor >= 0 && bind(caller.descriptor, &from.any, size) == 0, "there is no socket");
    if (connect(caller.descriptor, &to.any, size) != 0) {
        fw_caller_close(&caller);
    }
    return caller;
}

static void say(const fw_caller *caller, int32_t id, int32_t type, const char *body) {
    fw_string stream = {0};
    fw_write_rcon_frames(&stream, &(fw_rcon_frame){id, type, body, strlen(body)});
    fw_caller_send(caller, stream.items, stream.count);
    fw_array_free(&stream);
}

// Runs the server meanwhile. False if the connection ends first.
static bool receive(const fw_caller *caller, uint8_t *bytes, size_t size) {
    for (int frames = 0; size > 0;) {
        if (poll(&(struct pollfd){caller->descriptor, .events = POLLIN}, 1, frames > 4) == 0) {
            require(frames++ < FRAME_LIMIT, "the server does not answer");
            fw_engine_step(rig.engine);
            continue;
        }
        int got = fw_caller_receive(caller, bytes, size);
        if (got < 0) {
            return false;
        }
        bytes += got;
        size -= (size_t)got;
    }
    return true;
}

static bool hear(const fw_caller *caller, fw_rcon_frame *frame) {
    static uint8_t bytes[FW_RCON_FRAME_LIMIT];
    if (!receive(caller, bytes, 4)) {
        return false;
    }
    size_t size = (size_t)(bytes[0] | bytes[1] << 8);
    require(size <= 4096, "a frame of %zu bytes", size);
    fw_reader stream = fw_reader_of(bytes, size + 4);
    return receive(caller, bytes + 4, size) && fw_read_rcon_frame(&stream, frame) == FW_RCON_WHOLE;
}

static void expect(const fw_caller *caller, int32_t id, int32_t type, const char *body) {
    fw_rcon_frame frame;
    require(hear(caller, &frame), "the connection has ended");
    assert_int_equal(frame.id, id);
    assert_int_equal(frame.type, type);
    assert_string_equal(frame.body, body);
}

static void expect_end(fw_caller *caller) {
    assert_false(hear(caller, &(fw_rcon_frame){0}));
    fw_caller_close(caller);
}

static fw_caller log_in(uint8_t host) {
    fw_caller caller = dial(host);
    say(&caller, 7, FW_RCON_LOGIN, "open");
    expect(&caller, 7, FW_RCON_OUTPUT, "");
    expect(&caller, 7, FW_RCON_VERDICT, "");
    return caller;
}

static bool gets_in(uint8_t host, const char *password) {
    fw_caller caller = dial(host);
    fw_rcon_frame frame = {0};
    say(&caller, 7, FW_RCON_LOGIN, password);
    while (frame.type != FW_RCON_VERDICT && hear(&caller, &frame)) {
    }
    fw_caller_close(&caller);
    return frame.type == FW_RCON_VERDICT && frame.id == 7;
}

static const char *output_of(const fw_caller *caller, const char *command) {
    say(caller, 1, FW_RCON_COMMAND, command);
    say(caller, 2, FW_RCON_OUTPUT, "");
    rig.text.count = 0;
    fw_rcon_frame frame = {0};
    while (hear(caller, &frame) && frame.id == 1) {
        fw_string_append(&rig.text, frame.body, frame.length);
    }
    assert_true(frame.id == 2 && frame.length == 0);
    assert_true(hear(caller, &frame) && frame.id == 2 && frame.length == 4);
    return rig.text.items;
}

static void frames_survive_any_cut_and_damage_is_noticed(void **state) {
    (void)state;
    fw_string text = {0}, stream = {0};
    for (int i = 0; i < 5000; i++) {
        fw_string_format(&text, "€");
    }
    fw_write_rcon_frames(&stream, &(fw_rcon_frame){-5, 0, text.items + 3, text.count - 3});
    fw_rcon_frame frame;
    fw_reader all = fw_reader_of(stream.items, stream.count);
    size_t total = 0;
    for (; fw_read_rcon_frame(&all, &frame) == FW_RCON_WHOLE; total += frame.length) {
        assert_true(frame.id == -5 && frame.length % 3 == 0);
    }
    assert_int_equal(total, text.count - 3);
    for (size_t size = 0; size < FW_RCON_FRAME_LIMIT; size++) {
        fw_reader part = fw_reader_of(stream.items, size);
        assert_true(fw_read_rcon_frame(&part, &frame) == FW_RCON_PARTIAL && part.position == 0);
    }
    const char *const broken[] = {"\x09\0\0\0abcdefgh\0\0", "\x01\x10\0\0abcdefgh\0\0", "\xff\xff\xff\xffghijklmn\0\0",
                                  "\x0a\0\0\0abcdefghij"};
    for (size_t i = 0; i < FW_COUNT(broken); i++) {
        fw_reader bytes = fw_reader_of(broken[i], 14);
        assert_int_equal(fw_read_rcon_frame(&bytes, &frame), FW_RCON_BROKEN);
    }
    fw_array_free(&text);
    fw_array_free(&stream);
}

static void output_is_the_consoles_own_with_requests_and_changes_of_map(void **state) {
    (void)state;
    fw_caller caller = log_in(1);
    output_of(&caller, "cvarlist");
    assert_true(rig.text.count > 3 * FW_RCON_BODY_LIMIT);
    capture_log();
    run("cvarlist");
    assert_string_equal(rig.text.items, captured_log());
    assert_contains(output_of(&caller, "status"), "map: floor\n");
    assert_contains(output_of(&caller, "changelevel nowhere"), "cannot load the map 'nowhere'");
    assert_contains(output_of(&caller, "changelevel other; status"), "map: other\n");
    assert_contains(captured_log(), "Loaded maps/other.map");
    assert_lacks(captured_log(), "map: other");
    assert_string_equal(output_of(&caller, ""), "");
    output_of(&caller, "disconnect");
    assert_contains(output_of(&caller, "status"), "no map is loaded");
    assert_contains(output_of(&caller, "spill 5000"), "(cut: rcon gives at most 4 MiB");
    fw_caller_close(&caller);
}

static void the_log_has_each_command_and_its_address_but_no_secret(void **state) {
    (void)state;
    fw_caller caller = log_in(3);
    output_of(&caller, "SV_Password hush1;count\nalias a \"echo; rcon_password hush2\"; echo %n\033[2J");
    assert_false(gets_in(3, "hush3"));
    assert_contains(captured_log(), "rcon from 127.0.0.3:");
    assert_contains(captured_log(), ": SV_Password ***; count; alias a \"echo; rcon_password ***; echo %n?[2J\n");
    assert_contains(captured_log(), "wrong password");
    assert_lacks(captured_log(), "hush");
    fw_caller_close(&caller);
}

static void frames_may_trickle_or_come_together_and_a_frame_runs_only_a_few(void **state) {
    (void)state;
    fw_caller caller = dial(1);
    fw_string stream = {0};
    fw_write_rcon_frames(&stream, &(fw_rcon_frame){7, FW_RCON_LOGIN, "open", 4});
    for (int i = 0; i < 400; i++) {
        fw_write_rcon_frames(&stream, &(fw_rcon_frame){i, FW_RCON_COMMAND, "count", 5});
    }
    for (int i = 0; i < 30; i++) {
        fw_caller_send(&caller, stream.items + i, 1);
        fw_engine_step(rig.engine);
    }
    fw_caller_send(&caller, stream.items + 30, stream.count - 30);
    shutdown(caller.descriptor, SHUT_WR);
    fw_engine_step(rig.engine);
    assert_in_range(rig.counted, 0, FW_RCON_COMMANDS_A_TURN);
    expect(&caller, 7, FW_RCON_OUTPUT, "");
    expect(&caller, 7, FW_RCON_VERDICT, "");
    for (int i = 0; i < 400; i++) {
        expect(&caller, i, FW_RCON_OUTPUT, "");
    }
    expect_end(&caller);
    assert_int_equal(rig.counted, 400);
    fw_array_free(&stream);
}

static void nothing_runs_without_the_exact_password(void **state) {
    (void)state;
    const char *const guesses[] = {"", "ope", "open ", "OPEN"};
    for (size_t i = 0; i < FW_COUNT(guesses); i++) {
        fw_caller caller = dial(1);
        say(&caller, 7, FW_RCON_LOGIN, guesses[i]);
        say(&caller, 8, FW_RCON_LOGIN, "open");
        say(&caller, 9, FW_RCON_COMMAND, "count");
        expect(&caller, 7, FW_RCON_OUTPUT, "");
        expect(&caller, -1, FW_RCON_VERDICT, "");
        expect_end(&caller);
    }
    fw_caller caller = dial(1);
    say(&caller, 9, FW_RCON_COMMAND, "count");
    expect(&caller, -1, FW_RCON_VERDICT, "");
    expect_end(&caller);
    caller = dial(1);
    fw_caller_send(&caller, "GET / HTTP/1.1\r\n", 16);
    expect_end(&caller);
    assert_int_equal(rig.counted, 0);
}

typedef enum standing {
    GUEST,
    OPERATOR,
    CUT_OFF
} standing;

// Gives the standing that the frame should leave, and counts it if it should run.
static standing add_random_frame(fw_string *stream, fw_random *random, standing before, int *commands) {
    uint32_t kind = fw_random_below(random, before == GUEST ? 6 : 24);
    if (kind == 0) {
        fw_string_append(stream, "\xff\xff\xff\x7f", 4);
        return CUT_OFF;
    }
    bool is_login = kind <= 3, is_right = kind >= 2, is_command = !is_login && kind != 4;
    int32_t other_type = (int32_t)(4 * fw_random_below(random, 3));
    const char *body = is_login ? (is_right ? "open" : "count") : is_command ? "count" : "open";
    int32_t type = is_login ? FW_RCON_LOGIN : is_command ? FW_RCON_COMMAND : other_type;
    fw_write_rcon_frames(stream, &(fw_rcon_frame){(int32_t)fw_random_next(random), type, body, strlen(body)});
    *commands += is_command && before == OPERATOR;
    return before != CUT_OFF && (is_login ? is_right : before == OPERATOR) ? OPERATOR : CUT_OFF;
}

static void of_any_stream_in_any_pieces_just_the_commands_after_a_login_run(void **state) {
    (void)state;
    run("sv_rcon_whitelist_address 127.0.0.1");
    fw_random random = {5};
    int commands = 0;
    for (int round = 0; round < 60; round++) {
        fw_string stream = {0};
        standing now = GUEST;
        for (uint32_t left = 1 + fw_random_below(&random, 40); left > 0; left--) {
            now = add_random_frame(&stream, &random, now, &commands);
        }
        fw_caller caller = dial(1);
        for (uint32_t sent = 0, size; sent < stream.count; sent += size) {
            size = 1 + fw_random_below(&random, fw_random_below(&random, stream.count - sent) + 1);
            fw_caller_send(&caller, stream.items + sent, size);
            fw_engine_step(rig.engine);
        }
        shutdown(caller.descriptor, SHUT_WR);
        while (hear(&caller, &(fw_rcon_frame){0})) {
        }
        fw_caller_close(&caller);
        fw_array_free(&stream);
        assert_int_equal(rig.counted, commands);
    }
    assert_true(commands > 50);
}

static void the_port_follows_the_password(void **state) {
    (void)state;
    fw_caller changer = log_in(1), other = log_in(1);
    output_of(&changer, "rcon_password open");
    output_of(&other, "count");
    output_of(&changer, "rcon_password new");
    expect_end(&other);
    assert_true(!gets_in(1, "open") && gets_in(1, "new"));
    say(&changer, 1, FW_RCON_COMMAND, "rcon_password \"\"; echo bye");
    expect(&changer, 1, FW_RCON_OUTPUT, "bye\n");
    expect_end(&changer);
    assert_int_equal(dial(1).descriptor, -1);
    run("rcon_password open");
    assert_true(gets_in(1, "open"));
}

static bool hibernates_after(const fw_caller *caller, const char *command) {
    capture_log();
    say(caller, 1, FW_RCON_COMMAND, command);
    for (int frames = 0; !strstr(captured_log(), command); frames++) {
        require(frames < FRAME_LIMIT, "the command is not run");
        usleep(200);
        fw_engine_step(rig.engine);
    }
    return fw_engine_hibernate(rig.engine);
}

static void commands_that_only_look_leave_the_server_asleep(void **state) {
    (void)state;
    fw_caller caller = log_in(1);
    assert_false(hibernates_after(&caller, "sv_hibernate_postgame_delay 0"));
    assert_true(hibernates_after(&caller, "status; plugin_print; profile"));
    assert_false(hibernates_after(&caller, "count"));
    fw_caller_close(&caller);
}

static void fail_times(uint8_t host, int times, double seconds_apart) {
    for (int i = 0; i < times; i++) {
        assert_false(gets_in(host, "wrong"));
        fw_engine_frame(rig.engine, seconds_apart, NULL);
    }
}

static void failures_ban_their_address_alone(void **state) {
    (void)state;
    run("sv_rcon_whitelist_address 127.0.0.4");
    fail_times(2, 4, 0);
    assert_true(gets_in(2, "open"));
    fail_times(2, 5, 0);
    fail_times(3, 9, 20);
    assert_true(gets_in(3, "open"));
    fail_times(3, 10, 20);
    fail_times(4, 12, 0);
    assert_true(!gets_in(2, "open") && !gets_in(3, "open") && gets_in(4, "open") && gets_in(1, "open"));
    run("sv_rcon_banpenalty 2");
    assert_true(gets_in(2, "open") && !gets_in(3, "open"));
    run("rcon_password new");
    assert_true(gets_in(3, "new"));
}

static void a_ban_from_the_game_shuts_out_old_and_new_connections(void **state) {
    (void)state;
    fw_caller caller = log_in(2);
    run("addip 0 127.0.0.2");
    say(&caller, 1, FW_RCON_COMMAND, "count");
    expect(&caller, -1, FW_RCON_VERDICT, "");
    expect_end(&caller);
    assert_true(!gets_in(2, "open") && gets_in(1, "open") && rig.counted == 0);
}

static void many_addresses_neither_grow_the_list_nor_wash_out_a_ban(void **state) {
    (void)state;
    fw_rcon_suspects suspects = {0};
    fw_rcon_ban_rules rules = {2, 30, 10, 0};
    fw_address first = {.ip = {0x20, [15] = 1}}, neighbour = {.ip = {0x20, [15] = 2}};
    assert_false(fw_rcon_count_failure(&suspects, &rules, &first, 0));
    assert_true(fw_rcon_count_failure(&suspects, &rules, &neighbour, 0));
    for (int i = 0; i < 2000; i++) {
        fw_address other = fw_address_v4(10, 0, (uint8_t)(i >> 8), (uint8_t)i, 1);
        assert_false(fw_rcon_count_failure(&suspects, &rules, &other, i));
    }
    assert_int_equal(suspects.count, FW_RCON_SUSPECT_LIMIT);
    assert_true(fw_rcon_is_banned(&suspects, &rules, &first, 1e6));
    fw_array_free(&suspects);
}

static void silent_connections_do_not_keep_the_operator_out(void **state) {
    (void)state;
    fw_caller slow = dial(1), crowd[3 * FW_RCON_GUEST_LIMIT];
    for (size_t i = 0; i < FW_COUNT(crowd); i++) {
        crowd[i] = dial(2);
        fw_engine_step(rig.engine);
    }
    expect_end(&crowd[0]);
    say(&slow, 7, FW_RCON_LOGIN, "open");
    expect(&slow, 7, FW_RCON_OUTPUT, "");
    expect(&slow, 7, FW_RCON_VERDICT, "");
    assert_true(gets_in(2, "open"));
    fw_engine_frame(rig.engine, FW_RCON_LOGIN_SECONDS + 1, NULL);
    for (size_t i = 1; i < FW_COUNT(crowd); i++) {
        assert_int_equal(poll(&(struct pollfd){crowd[i].descriptor, .events = POLLIN}, 1, 5000), 1);
        fw_caller_close(&crowd[i]);
    }
    assert_string_equal(output_of(&slow, "echo here"), "here\n");

    for (size_t i = 0; i < FW_RCON_OPERATOR_LIMIT; i++) {
        crowd[i] = log_in(1);
    }
    expect_end(&slow);
    for (size_t i = 0; i < FW_RCON_OPERATOR_LIMIT; i++) {
        fw_caller_close(&crowd[i]);
    }
}

static void one_who_does_not_read_holds_little_memory_and_is_dropped(void **state) {
    (void)state;
    fw_caller caller = log_in(1);
    size_t before = fw_memory_usage_of(FW_MEM_GENERAL).bytes;
    for (int i = 0; i < 100; i++) {
        say(&caller, i, FW_RCON_COMMAND, "spill 1000; count");
    }
    for (int i = 0; i < 1000; i++) {
        fw_engine_step(rig.engine);
    }
    assert_in_range(rig.counted, 1, 50);
    assert_true(fw_memory_usage_of(FW_MEM_GENERAL).bytes < before + (3 << 20));
    assert_true(gets_in(1, "open"));
    for (int i = 0; i < 100 && fw_memory_usage_of(FW_MEM_GENERAL).bytes > before + (1 << 19); i++) {
        fw_engine_frame(rig.engine, FW_RCON_STALL_SECONDS + 1, NULL);
    }
    assert_true(fw_memory_usage_of(FW_MEM_GENERAL).bytes < before + (1 << 19) && rig.counted <= 50);
    fw_caller_close(&caller);
}

static void run_both_until(fw_engine *client, const char *commands, const char *text) {
    fw_console_queue(fw_engine_console(client), commands);
    for (int i = 0; !strstr(captured_log(), text); i++) {
        require(i < FRAME_LIMIT, "%s", captured_log());
        fw_engine_step(client);
        fw_engine_step(rig.engine);
        usleep(200);
    }
}

static void the_rcon_command_prints_what_the_server_answers(void **state) {
    (void)state;
    fw_engine *client = fw_engine_create(&(fw_engine_desc){.user_folder = scratch_folder()});
    run_both_until(client, "rcon status", "join a server or set rcon_address first");
    char commands[128];
    fw_format(commands, sizeof commands, "rcon_address 127.0.0.1:%d; rcon_password no; rcon count", rig.address.port);
    run_both_until(client, commands, "the server refused rcon_password");
    run_both_until(client, "rcon_password open; rcon \"count; spill 9\"; rcon status", "\nmap: floor\n");
    assert_int_equal(count_occurrences(captured_log(), "\n000"), 9);
    assert_int_equal(rig.counted, 1);
    fw_engine_destroy(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_survive_any_cut_and_damage_is_noticed),
        cmocka_unit_test_setup_teardown(output_is_the_consoles_own_with_requests_and_changes_of_map, start, stop),
        cmocka_unit_test_setup_teardown(the_log_has_each_command_and_its_address_but_no_secret, start, stop),
        cmocka_unit_test_setup_teardown(frames_may_trickle_or_come_together_and_a_frame_runs_only_a_few, start, stop),
        cmocka_unit_test_setup_teardown(nothing_runs_without_the_exact_password, start, stop),
        cmocka_unit_test_setup_teardown(of_any_stream_in_any_pieces_just_the_commands_after_a_login_run, start, stop),
        cmocka_unit_test_setup_teardown(the_port_follows_the_password, start, stop),
        cmocka_unit_test_setup_teardown(commands_that_only_look_leave_the_server_asleep, start, stop),
        cmocka_unit_test_setup_teardown(failures_ban_their_address_alone, start, stop),
        cmocka_unit_test_setup_teardown(a_ban_from_the_game_shuts_out_old_and_new_connections, start, stop),
        cmocka_unit_test(many_addresses_neither_grow_the_list_nor_wash_out_a_ban),
        cmocka_unit_test_setup_teardown(silent_connections_do_not_keep_the_operator_out, start, stop),
        cmocka_unit_test_setup_teardown(one_who_does_not_read_holds_little_memory_and_is_dropped, start, stop),
        cmocka_unit_test_setup_teardown(the_rcon_command_prints_what_the_server_answers, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
