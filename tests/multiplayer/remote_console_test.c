// What crosses between consoles: chat, names, convars and commands.
#include "support/match.h"

static void print_caller(const fw_command_call *call) {
    fw_world *world = fw_engine_world(call->user);
    fw_print("%s ran %s with <%s>", fw_player_info_of(world, call->player)->name, call->words[0], call->raw);
}

static bool answer_request(fw_engine *engine, const fw_request *request) {
    fw_print("request %s from %s", request->kind, fw_player_info_of(fw_engine_world(engine), request->player)->name);
    return true;
}

static void hear_on_server(fw_world *world, const fw_game_event *event, void *user) {
    (void)user;
    if (strcmp(event->name, "player_death") == 0 || (strcmp(event->text, "private") == 0)) {
        fw_print("the game notes %s", event->name);
    }
    if (strcmp(event->name, "player_say") == 0 && strcmp(event->text, "!gravity") == 0 &&
        fw_player_of(world, event->entity)) {
        fw_convar_set(fw_find_convar(fw_engine_console(match_engine(match_server())), "sv_gravity"), "200");
    }
}

static void hear_on_client(fw_client *client, const fw_game_event *event) {
    (void)client;
    if (strcmp(event->name, "player_say") == 0) {
        fw_print("event <%s>", event->text);
    }
}

static void greet(fw_world *world, fw_entity player) {
    const char *hat = fw_userinfo(world, player, "HAT");
    fw_print("joins with hat %s", hat ? hat : "unknown");
}

static void set_up(fw_engine *engine) {
    fw_console *console = fw_engine_console(engine);
    fw_add_command(console, &(fw_command_desc){"buy", "", FW_CVAR_PLAYER_COMMAND, print_caller, engine});
    fw_add_command(console,
                   &(fw_command_desc){"give", "", FW_CVAR_PLAYER_COMMAND | FW_CVAR_CHEAT, print_caller, engine});
    fw_add_command(console, &(fw_command_desc){"vote", "", .flags = FW_CVAR_PLAYER_COMMAND});
    fw_add_convar(console, &(fw_convar_desc){"hat", "none", .flags = FW_CVAR_USERINFO});
    fw_add_convar(console, &(fw_convar_desc){"mode", "calm", .flags = FW_CVAR_REPLICATED | FW_CVAR_ARCHIVE});
    fw_add_convar(console,
                  &(fw_convar_desc){"secret", "", .flags = FW_CVAR_REPLICATED | FW_CVAR_NOTIFY | FW_CVAR_PROTECTED});
    fw_add_convar(console, &(fw_convar_desc){"tint", "0", .flags = FW_CVAR_SERVER_CAN_EXECUTE});
    fw_add_system(engine, &(fw_system){.name = "listener", .event = hear_on_server});
}

static const fw_game game = {
    .setup = set_up, .console_request = answer_request, .rules.player_joined = greet, .client.event = hear_on_client};

static match_node *start(bool listen) {
    return match_start(&(match_desc){
        .map = FLAT_WORLD ENTITY("point_clientcommand", KEY("targetname", "teller")), .game = &game, .listen = listen});
}

static fw_convar *convar_of(const match_node *node, const char *name) {
    return fw_find_convar(fw_engine_console(match_engine(node)), name);
}

static const char *value_of(const match_node *node, const char *name) {
    return fw_convar_text(convar_of(node, name));
}

static const char *name_of(const match_node *node) {
    return fw_player_info_of(match_world(), match_player(node)->entity)->name;
}

static void chat_reaches_everyone_once_and_stays_text(void **state) {
    (void)state;
    match_node *nodes[] = {start(true), match_join(NULL),
                           match_join(&(match_client_desc){.link = MATCH_LINK(80, 10, 10)})};
    match_run(nodes[1], "say \"hi; quit // %%n%%s\"; say he said \"no\": (really) \x1b[31m\xe2\x80\xae!");
    match_run(nodes[0], "say welcome; sv_say notice");
    match_seconds(2);
    for (size_t i = 0; i < FW_COUNT(nodes); i++) {
        const char *log = match_log(nodes[i]);
        assert_int_equal(count_occurrences(log, "client1: hi; quit // %n%s\n"), 1);
        assert_contains(log, "client1: he said \"no\": (really) ?[31m???"
                             "!\n");
        assert_contains(log, "Player: welcome\n");
        assert_contains(log, "Console: notice\n");
        assert_contains(log, "event <hi; quit // %n%s>\n");
        assert_false(fw_engine_wants_quit(match_engine(nodes[i])));
        double age;
        assert_contains(fw_engine_chat_line(match_engine(nodes[i]), 0, &age)->text, "he said");
        assert_true(age > 0 && age < 2);
    }
    match_run(nodes[2], "say !gravity");
    match_seconds(2);
    for (size_t i = 0; i < FW_COUNT(nodes); i++) {
        assert_int_equal(count_occurrences(match_log(nodes[i]), "Server cvar \"sv_gravity\" changed to 200\n"), 1);
    }
}

static void chat_is_limited_in_rate_and_length(void **state) {
    (void)state;
    match_node *server = start(false);
    match_node *client = match_join(NULL);
    for (int i = 0; i < 20; i++) {
        match_run(client, "say spam");
    }
    match_seconds(2);
    assert_int_equal(count_occurrences(match_log(server), "client1: spam"), 5);
    assert_int_equal(count_occurrences(match_log(client), "not so fast"), 15);
    match_clear_log(server);
    match_run(client, "say %0254d\xc3\xa9; say %02000d", 0, 0);
    assert_contains(match_log(client), "Not sent, as it is over 1023 bytes");
    match_seconds(1);
    assert_int_equal(strlen(match_log(server)), strlen("[chat] client1: \n") + 254);
}

static void names_are_clean_unique_and_slow_to_change(void **state) {
    (void)state;
    match_node *server = start(true);
    match_node *twin = match_join(&(match_client_desc){.commands = "name PLAYER"});
    match_node *blank = match_join(&(match_client_desc){.commands = "name \"  \""});
    match_node *poser = match_join(&(match_client_desc){.commands = "name \" console \""});
    match_node *wordy =
        match_join(&(match_client_desc){.commands = "name \"%n;quit;\t0123456789012345678901\xc3\xa9 and more\""});
    assert_string_equal(name_of(twin), "(2)PLAYER");
    assert_string_equal(name_of(blank), "(3)Player");
    assert_string_equal(name_of(poser), "(4)console");
    assert_string_equal(name_of(wordy), "%n;quit; 0123456789012345678901");
    match_run(server, "name Host");
    match_until_logged(twin, "Player is now known as Host\n", 1);
    assert_string_equal(name_of(server), "Host");
    for (int i = 0; i < 30; i++) {
        match_run(twin, "name twin%d", i);
        match_ticks(2);
    }
    match_seconds(6);
    assert_string_equal(name_of(twin), "twin29");
    assert_int_equal(count_occurrences(match_log(blank), "known as twin"), 4);
}

static void status_shows_addresses_only_to_the_server(void **state) {
    (void)state;
    match_node *server = start(true);
    fw_add_bot(match_world(), "robot");
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    match_clear_log(server);
    match_run(client, "status");
    match_until_logged(client, "active\n", 1);
    assert_string_equal(match_log(server), "");
    const char *both[] = {"players: 3 of 64\n", "#      1 \"Player\" ", "#      - \"robot\" ", "#      2 \"client1\" ",
                          " 0% active"};
    match_run(server, "status");
    for (size_t i = 0; i < FW_COUNT(both); i++) {
        assert_contains(match_log(client), both[i]);
        assert_contains(match_log(server), both[i]);
    }
    assert_contains(match_log(server), " 10.1.0.1:27005\n");
    assert_lacks(match_log(client), "10.1.0.1");
    assert_lacks(match_log(client), "address");
}

static void the_servers_convars_bind_a_client_until_it_leaves(void **state) {
    (void)state;
    match_node *server = start(false);
    match_run(server, "mode wild; secret hunter2");
    match_node *client = match_join(&(match_client_desc){.commands = "mode mine; sv_gravity 5"});
    assert_string_equal(value_of(client, "mode"), "wild");
    assert_string_equal(value_of(client, "sv_gravity"), "800");
    match_run(server, "sv_gravity 300; secret hunter3; hostname elsewhere");
    match_until_logged(client, "Server cvar \"sv_gravity\" changed to 300\nServer cvar \"secret\" changed to ***\n", 1);
    assert_string_equal(value_of(client, "secret"), "");
    assert_string_equal(value_of(client, "hostname"), "Flywheel");

    match_run(client, "sv_gravity 1; toggle sv_cheats; incrementvar sv_gravity 0 900 1");
    assert_int_equal(count_occurrences(match_log(client), "is the server's to set"), 3);
    assert_true(fw_convar_set(convar_of(client, "sv_gravity"), "6"));
    assert_string_equal(value_of(client, "sv_gravity"), "300");
    fw_string config = {0};
    fw_console_save_convars(fw_engine_console(match_engine(client)), &config);
    assert_contains(config.items, "mode \"mine\"\n");
    fw_array_free(&config);

    match_run(client, "disconnect");
    assert_string_equal(value_of(client, "mode"), "mine");
    assert_string_equal(value_of(client, "sv_gravity"), "6");
    assert_string_equal(value_of(client, "sv_cheats"), "0");
}

static void the_game_reads_userinfo_of_local_and_remote_players(void **state) {
    (void)state;
    match_node *server = start(true);
    match_node *client = match_join(&(match_client_desc){.commands = "hat fez"});
    assert_contains(match_log(server), "joins with hat none\n");
    assert_contains(match_log(server), "joins with hat fez\n");
    match_run(client, "hat \"top; hat\"");
    match_run(server, "hat cap");
    match_ticks(4);
    fw_world *world = match_world();
    assert_string_equal(fw_userinfo(world, match_player(client)->entity, "hat"), "top; hat");
    assert_string_equal(fw_userinfo(world, match_player(server)->entity, "hat"), "cap");
    assert_null(fw_userinfo(world, match_player(client)->entity, "password"));
    assert_null(fw_userinfo(world, match_player(server)->entity, "sv_gravity"));
    assert_null(fw_userinfo(world, fw_add_bot(world, "robot"), "hat"));
    assert_null(fw_userinfo(world, FW_NO_ENTITY, "hat"));
}

static void player_commands_run_on_the_server_and_answer_their_sender(void **state) {
    (void)state;
    match_node *server = start(true);
    match_node *client = match_join(NULL);
    match_node *other = match_join(NULL);
    match_run(client, "buy \"a; b\" 2; vote; cmd buy more; give all; setpos 700 0 0");
    assert_true(fw_engine_request(match_engine(client), "setang", "0 90"));
    match_seconds(0.5);
    assert_contains(match_log(client), "client1 ran buy with <\"a; b\" 2>\nrequest vote from client1\nclient1 ran buy "
                                       "with <more>\nclient1 ran give with <all>\n");
    assert_lacks(match_log(server), " ran ");
    assert_lacks(match_log(other), " ran ");
    assert_near(match_player(client)->move.origin.x, 700, 0);
    match_run(client, "getpos; getvel");
    assert_contains(match_log(client), "setpos 700.000000 0.000000 ");
    assert_contains(match_log(client), "setang 0.000000 90.000000 0.000000\nsetvel 0.000000 ");

    match_run(server, "sv_cheats 0; cmd buy local; cmd quit");
    assert_contains(match_log(server),
                    "Player ran buy with <local>\nThe server takes no such command from players: quit\n");
    match_run(client, "give more; noclip");
    match_until_logged(client, "give is a cheat: it needs sv_cheats 1\nnoclip is a cheat", 1);
}

static void what_the_game_logs_on_a_death_or_chat_stays_on_the_server(void **state) {
    (void)state;
    match_node *server = start(false);
    match_node *client = match_join(NULL);
    match_run(client, "kill; say private");
    match_seconds(0.5);
    assert_contains(match_log(server),
                    "the game notes player_death\n[chat] client1: private\nthe game notes player_say\n");
    assert_lacks(match_log(client), "the game notes");
}

static void a_client_cannot_run_the_servers_other_commands(void **state) {
    (void)state;
    match_node *server = start(false);
    match_run(server, "alias shop quit");
    match_node *client = match_join(NULL);
    const char *attempts[] = {"quit",
                              "sv_gravity 1",
                              "sv_password",
                              "ent_create info_target",
                              "script print(1)",
                              "exec server",
                              "map test",
                              "kickid 2",
                              "shop",
                              "cmd quit",
                              "sv_say hello",
                              "echo hello",
                              "\"buy; quit\""};
    for (size_t i = 0; i < FW_COUNT(attempts); i++) {
        match_run(client, "cmd %s", attempts[i]);
    }
    match_clear_log(server);
    match_seconds(1);
    assert_int_equal(count_occurrences(match_log(client), "takes no such command"), FW_COUNT(attempts));
    assert_string_equal(match_log(server), "");
    assert_false(fw_engine_wants_quit(match_engine(server)));
}

static void commands_are_spread_out_and_a_flood_ends_the_connection(void **state) {
    (void)state;
    start(false);
    match_node *client = match_join(NULL);
    match_run(client, "alias ten \"buy;buy;buy;buy;buy;buy;buy;buy;buy;buy\"; alias hundred "
                      "\"ten;ten;ten;ten;ten;ten;ten;ten;ten;ten\"; hundred");
    match_seconds(0.5);
    assert_in_range(count_occurrences(match_log(client), " ran "), 40, 60);
    match_seconds(2);
    assert_int_equal(count_occurrences(match_log(client), " ran "), 100);
    for (int i = 0; i < 200; i++) {
        match_run(client, "hundred");
    }
    match_until_logged(client, "the client sent too many commands", 2);
}

static void a_maps_client_command_runs_only_if_both_sides_allow_it(void **state) {
    (void)state;
    match_node *server = start(false);
    match_node *client = match_join(NULL);
    match_node *other = match_join(NULL);
    match_run(server, "sv_allow_map_commands \"tint quit\"");
    fw_entity player = match_player(client)->entity;
    fw_fire_at(match_world(), fw_find(match_world(), "teller", NULL), "Command",
               &(fw_signal){.value = FW_STRING_VALUE("echo hello; tint 3; quit; fov 10; say me"), .activator = player},
               0);
    match_until_logged(other, "client1: me\n", 1);
    assert_contains(match_log(client), "hello\nRefused a command from the server: quit\n");
    assert_contains(match_log(server), "may not run 'fov'");
    assert_string_equal(value_of(client, "tint"), "3");
    assert_string_equal(value_of(other, "tint"), "0");
    assert_false(fw_engine_wants_quit(match_engine(client)) || fw_engine_wants_quit(match_engine(server)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chat_reaches_everyone_once_and_stays_text),
        cmocka_unit_test(chat_is_limited_in_rate_and_length),
        cmocka_unit_test(names_are_clean_unique_and_slow_to_change),
        cmocka_unit_test(status_shows_addresses_only_to_the_server),
        cmocka_unit_test(the_servers_convars_bind_a_client_until_it_leaves),
        cmocka_unit_test(the_game_reads_userinfo_of_local_and_remote_players),
        cmocka_unit_test(player_commands_run_on_the_server_and_answer_their_sender),
        cmocka_unit_test(what_the_game_logs_on_a_death_or_chat_stays_on_the_server),
        cmocka_unit_test(a_client_cannot_run_the_servers_other_commands),
        cmocka_unit_test(commands_are_spread_out_and_a_flood_ends_the_connection),
        cmocka_unit_test(a_maps_client_command_runs_only_if_both_sides_allow_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
