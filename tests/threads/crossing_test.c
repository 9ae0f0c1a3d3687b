// What each thread sees of the other under host_thread_mode 1.
#include "base/thread.h"
#include "support/match.h"

static struct rig {
    fw_engine *engine;
    fw_convar *value;
    pthread_t main_thread, tick_thread, callback_thread;
    fw_flag ticked, drawn;
    void (*in_tick)(void);
    void (*in_think)(fw_client *client);
} rig;

static bool is_main(pthread_t thread) {
    return pthread_equal(thread, rig.main_thread);
}

static void note_change(fw_convar *convar, void *user) {
    (void)user;
    rig.callback_thread = pthread_self();
    fw_print("changed to %s", fw_convar_text(convar));
}

static void set_up(fw_engine *engine) {
    rig.value = fw_add_convar(fw_engine_console(engine), &(fw_convar_desc){"value", "old", .changed = note_change});
}

static void tick(fw_engine *engine) {
    (void)engine;
    rig.tick_thread = pthread_self();
    if (rig.in_tick) {
        rig.in_tick();
    }
}

static void think(fw_client *client, float dt) {
    (void)dt;
    if (rig.in_think) {
        rig.in_think(client);
    }
}

static bool take_request(fw_engine *engine, const fw_request *request) {
    fw_print("%s taken at tick %d", request->kind, (int)fw_tick(fw_engine_world(engine)));
    return true;
}

static void hear(fw_client *client, const fw_game_event *event) {
    (void)client;
    if (strcmp(event->name, "spark") == 0 || strcmp(event->name, "news") == 0) {
        fw_print("heard %s", event->name);
    }
}

static const fw_game game = {
    .setup = set_up, .tick = tick, .console_request = take_request, .client = {.think = think, .event = hear}};

static void start(fw_role role) {
    play_stop();
    rig = (struct rig){.main_thread = pthread_self()};
    rig.engine = play_start(&(play_desc){FLAT_WORLD, .game = &game, .role = role, .commands = "host_thread_mode 1"});
    capture_log();
}

// One frame of one tick. Gives what it logged.
static const char *run_side_by_side(void (*in_tick)(void), void (*in_think)(fw_client *client)) {
    start(FW_ROLE_LISTEN);
    rig.in_tick = in_tick;
    rig.in_think = in_think;
    play_ticks(1);
    rig.in_tick = NULL;
    rig.in_think = NULL;
    return captured_log();
}

static void wait_for(fw_flag *flag) {
    if (!fw_flag_wait(flag, fw_os_time() + 30)) {
        fw_print("the other thread never came");
    }
}

static void ticks_follow_the_convar_from_thread_to_thread(void **state) {
    (void)state;
    start(FW_ROLE_LISTEN);
    play_ticks(1);
    pthread_t worker = rig.tick_thread;
    assert_false(is_main(worker));
    play_run("host_thread_mode 0");
    play_ticks(1);
    assert_true(is_main(rig.tick_thread));
    play_run("host_thread_mode 1");
    play_ticks(2);
    assert_true(pthread_equal(rig.tick_thread, worker));
    play_run("restart");
    play_ticks(1);
    assert_true(pthread_equal(rig.tick_thread, worker));
}

static void a_dedicated_server_ignores_the_convar(void **state) {
    (void)state;
    start(FW_ROLE_DEDICATED);
    play_ticks(3);
    assert_true(is_main(rig.tick_thread));
}

static void set_in_tick(void) {
    fw_convar_set(rig.value, "server's");
    fw_print("tick sees %s", fw_convar_text(rig.value));
    fw_flag_raise(&rig.ticked);
    wait_for(&rig.drawn);
}

static void read_in_think(fw_client *client) {
    (void)client;
    wait_for(&rig.ticked);
    fw_print("think sees %s, and %s game", fw_convar_text(rig.value), fw_engine_game(rig.engine) ? "the" : "no");
    fw_flag_raise(&rig.drawn);
}

static void the_client_sees_the_servers_change_after_the_join(void **state) {
    (void)state;
    assert_string_equal(run_side_by_side(set_in_tick, read_in_think),
                        "think sees old, and the game\nchanged to server's\ntick sees server's\n");
    assert_string_equal(fw_convar_text(rig.value), "server's");
    assert_false(is_main(rig.callback_thread));
}

static void set_in_think(fw_client *client) {
    fw_convar_set(rig.value, "first");
    fw_convar_set(rig.value, "client's");
    fw_client_command(client, "echo from the client");
    fw_print("think sees %s", fw_convar_text(rig.value));
    fw_flag_raise(&rig.drawn);
}

static void read_and_set_in_tick(void) {
    wait_for(&rig.drawn);
    fw_print("tick sees %s", fw_convar_text(rig.value));
    fw_convar_set(rig.value, "server's");
    fw_console_queue(fw_engine_console(rig.engine), "echo from the server");
}

static void the_clients_changes_come_after_the_ticks(void **state) {
    (void)state;
    assert_string_equal(run_side_by_side(read_and_set_in_tick, set_in_think),
                        "think sees client's\ntick sees old\nchanged to server's\nchanged to first\n"
                        "changed to client's\n");
    assert_true(is_main(rig.callback_thread));
    capture_log();
    play_run("echo typed");
    assert_string_equal(captured_log(), "from the server\nfrom the client\ntyped\n");
}

static void queue_much(fw_client *client) {
    for (int i = 0; i < 5000; i++) {
        fw_client_command(client, "incrementvar cl_forwardspeed 0 10000 1");
    }
}

static void much_queued_text_is_all_kept(void **state) {
    (void)state;
    run_side_by_side(NULL, queue_much);
    play_ticks(1);
    assert_int_equal(fw_convar_int(fw_find_convar(fw_engine_console(rig.engine), "cl_forwardspeed")), 5450);
}

static void ask_in_tick(void) {
    fw_engine_request(rig.engine, "setpos", "100 0 50");
    fw_engine_request(rig.engine, "net_stats", "");
    fw_engine_request(rig.engine, "say", "hello");
    fw_engine_request(rig.engine, "quit", "");
    fw_engine_request_map(rig.engine, "test");
    fw_flag_raise(&rig.ticked);
    wait_for(&rig.drawn);
}

static void look_at_engine(fw_client *client) {
    (void)client;
    double age;
    wait_for(&rig.ticked);
    fw_print("quit %d map %d chat %d", fw_engine_wants_quit(rig.engine), fw_engine_map_is_pending(rig.engine),
             fw_engine_chat_line(rig.engine, 0, &age) != NULL);
    fw_flag_raise(&rig.drawn);
}

static void the_servers_requests_cross_at_the_join(void **state) {
    (void)state;
    const char *log = run_side_by_side(ask_in_tick, look_at_engine);
    assert_contains(log, "quit 0 map 0 chat 0\nConsole: hello\ncommands 1 ");
    look_at_engine(NULL);
    assert_contains(captured_log(), "quit 1 map 1 chat 1");
    fw_player_readout player;
    assert_true(fw_engine_player_readout(rig.engine, &player));
    assert_near(player.origin.x, 100, 0);
}

static void ask_in_think(fw_client *client) {
    (void)client;
    fw_flag_raise(&rig.drawn);
    fw_print("answered %d", fw_engine_request(rig.engine, "favour", ""));
}

static void finish_late(void) {
    wait_for(&rig.drawn);
    fw_os_sleep_until(fw_os_time() + 0.02);
    fw_entity made = fw_create_entity(fw_engine_world(rig.engine), "info_target");
    fw_set_key(fw_engine_world(rig.engine), made, "targetname", "latecomer");
}

static void the_clients_request_waits_for_the_ticks(void **state) {
    (void)state;
    assert_string_equal(run_side_by_side(finish_late, ask_in_think), "favour taken at tick 1\nanswered 1\n");
}

static void emit_in_tick(void) {
    fw_world *world = fw_engine_world(rig.engine);
    fw_emit_event(world, &(fw_game_event){"spark", .temporary = true});
    fw_emit_event(world, &(fw_game_event){.name = "news"});
}

static void move_in_think(fw_client *client) {
    (void)client;
    fw_engine_request(rig.engine, "setpos", "100 0 50");
}

static void an_early_join_loses_none_of_the_ticks_events(void **state) {
    (void)state;
    run_side_by_side(emit_in_tick, move_in_think);
    play_ticks(2);
    assert_int_equal(count_occurrences(captured_log(), "heard spark"), 1);
    assert_int_equal(count_occurrences(captured_log(), "heard news"), 1);
}

static void print_text(const char *text, void *user) {
    (void)user;
    fw_print("%s", text);
}

static void complete_in_think(fw_client *client) {
    (void)client;
    fw_flag_raise(&rig.drawn);
    fw_console_complete(fw_engine_console(rig.engine), "ent_fire late", print_text, NULL);
}

static void completion_waits_for_the_ticks(void **state) {
    (void)state;
    assert_string_equal(run_side_by_side(finish_late, complete_in_think), "ent_fire latecomer\n");
}

static void add_names(void) {
    for (int i = 0; i < 300; i++) {
        char name[32];
        fw_format(name, sizeof name, "made_%d", i);
        fw_add_convar(fw_engine_console(rig.engine), &(fw_convar_desc){name, .initial = "7"});
    }
}

static void find_and_add_names(fw_client *client) {
    (void)client;
    fw_console *console = fw_engine_console(rig.engine);
    const fw_convar *last = NULL;
    for (double deadline = fw_os_time() + 30; !last && fw_os_time() < deadline;) {
        last = fw_find_convar(console, "made_299");
    }
    fw_print("found %d", last ? fw_convar_int(last) : 0);
    fw_print("added %d", fw_add_command(console, &(fw_command_desc){.name = "made_here"}));
}

static void either_side_may_add_names(void **state) {
    (void)state;
    assert_string_equal(run_side_by_side(add_names, find_and_add_names), "found 7\nadded 1\n");
}

static void log_much(void) {
    for (int i = 0; i < 1000; i++) {
        fw_print("%*d", i % 400 == 1 ? 900 : 1, i);
    }
}

static void the_workers_lines_arrive_whole_and_in_order(void **state) {
    (void)state;
    fw_string expected = {0};
    for (int i = 0; i < 1000; i++) {
        fw_string_format(&expected, "%*d\n", i % 400 == 1 ? 900 : 1, i);
    }
    assert_string_equal(run_side_by_side(log_much, NULL), expected.items);
    fw_array_free(&expected);
}

static void the_trace_shows_each_threads_stages_in_order(void **state) {
    (void)state;
    start(FW_ROLE_LISTEN);
    play_run("host_trace 1");
    fw_engine_frame(rig.engine, 2.0 / 64, NULL);
    const char *const parts[] = {
        "stage frame.pending_map\nstage input.hud\n",
        "stage input.send\nstage input.hud\n",
        "stage input.send\nstage frame.fork\nstage client.predict\n",
        "stage hud.update\nstage frame.join\nstage net.poll\nstage server.read\n",
        "stage tick.script\nstage net.poll\nstage server.think\n",
        "stage server.post_send\nstage client.read\nstage predict.pre_packet\n",
    };
    const char *rest = captured_log();
    for (size_t i = 0; i < FW_COUNT(parts); i++) {
        rest = strstr(rest, parts[i]);
        require(rest, "no\n%sin its place in\n%s", parts[i], captured_log());
    }
}

// All that the UI does while it draws.
static void act_as_ui(fw_client *client, float dt) {
    (void)client, (void)dt;
    if (!rig.engine) {
        return;
    }
    char notice[FW_NOTICE_SIZE];
    fw_player_readout player;
    double age;
    const fw_chat_line *line = fw_engine_chat_line(rig.engine, 0, &age);
    fw_engine_notice(rig.engine, notice);
    fw_engine_player_readout(rig.engine, &player);
    fw_convar *gravity = fw_find_convar(fw_engine_console(rig.engine), "sv_gravity");
    if (line && strstr(line->text, "lighter") && fw_engine_net_readout(rig.engine).remote_clients == 2) {
        fw_convar_set(gravity, "400");
    }
}

static void remote_players_come_play_and_go(void **state) {
    (void)state;
    play_stop();
    rig = (struct rig){.main_thread = pthread_self()};
    match_node *host =
        match_start(&(match_desc){FLAT_WORLD, .commands = "host_thread_mode 1", .listen = true, .frame_rate = 40,
                                  .game = &(fw_game){.tick = tick, .client.think = act_as_ui}});
    rig.engine = match_engine(host);
    match_client_desc desc = {"host_thread_mode 1; +forward; +left", &(fw_game){0}, .link = MATCH_LINK(80, 10, 2)};
    match_node *first = match_join(&desc);
    match_node *second = match_join(&desc);
    match_run(first, "name Ann; status; setpos 500 500 9; say lighter please; kill");
    match_run(host, "+forward");
    match_until_logged(second, "\"sv_gravity\" changed to 400", 5);
    match_until_logged(first, "hostname: ", 5);
    assert_false(is_main(rig.tick_thread));
    match_run(host, "changelevel test");
    match_seconds(3);
    match_until_playing(first);
    assert_true(fw_length(match_player(first)->move.velocity) > 100);
    match_quit(second);
    match_until_logged(first, "left the game", 5);

    match_run(first, "host_trace 5");
    match_seconds(0.5);
    assert_contains(match_log(first), "stage client.predict");
    assert_lacks(match_log(first), "frame.fork");
    match_stop();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_follow_the_convar_from_thread_to_thread),
        cmocka_unit_test(a_dedicated_server_ignores_the_convar),
        cmocka_unit_test(the_client_sees_the_servers_change_after_the_join),
        cmocka_unit_test(the_clients_changes_come_after_the_ticks),
        cmocka_unit_test(much_queued_text_is_all_kept),
        cmocka_unit_test(the_servers_requests_cross_at_the_join),
        cmocka_unit_test(the_clients_request_waits_for_the_ticks),
        cmocka_unit_test(an_early_join_loses_none_of_the_ticks_events),
        cmocka_unit_test(completion_waits_for_the_ticks),
        cmocka_unit_test(either_side_may_add_names),
        cmocka_unit_test(the_workers_lines_arrive_whole_and_in_order),
        cmocka_unit_test(the_trace_shows_each_threads_stages_in_order),
        cmocka_unit_test(remote_players_come_play_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
