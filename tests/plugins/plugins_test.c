#include <unistd.h>

#include "flywheel/plugin.h"
#include "support/match.h"

static void copy_plugin(const char *from, const char *folder, const char *name) {
    fw_bytes file;
    fw_error error;
    require(fw_os_read_file(from, 1 << 26, &file, &error), "%s", error.message);
    write_file(folder, name, file.data, file.size);
    fw_free(file.data);
}

static const char *serve_with(const char *file, const char *name, const char *commands) {
    const char *folder = scratch_folder();
    copy_plugin(file, folder, name);
    match_start(&(match_desc){FLAT_WORLD, .commands = commands, .user_folder = folder});
    return folder;
}

static match_node *join_as(const char *command) {
    return match_join(&(match_client_desc){.commands = command});
}

#define SERVER_LOG match_log(match_server())

static void a_plugin_hears_maps_ticks_events_and_each_client_once(void **state) {
    (void)state;
    serve_with(WITNESS, "plugins/witness.so", "plugin_load witness; plugin_load witness.so");
    match_node *client = join_as("name Ann");
    match_run(match_server(), "restart");
    match_seconds(2.5);
    match_quit(client);
    match_seconds(0.2);
    assert_int_equal(count_occurrences(SERVER_LOG, "Loaded the plugin"), 1);
    assert_int_equal(count_occurrences(SERVER_LOG, "witness map"), 2);
    assert_int_equal(count_occurrences(SERVER_LOG, "witness connect Ann from 10."), 1);
    assert_int_equal(count_occurrences(SERVER_LOG, "witness event player_spawn"), 2);
    assert_int_equal(count_occurrences(SERVER_LOG, "witness spawn of client 2"), 2);
    assert_int_equal(count_occurrences(SERVER_LOG, "witness second"), 4);
    assert_int_equal(count_occurrences(SERVER_LOG, "witness disconnect Ann (quit)"), 1);
}

static void a_plugin_can_refuse_a_client_and_swallow_a_command(void **state) {
    (void)state;
    serve_with(WITNESS, "plugins/witness.so", "plugin_load witness");
    match_until_logged(match_add(&(match_client_desc){.commands = "name Pest"}), "not welcome", 5);
    match_node *client = join_as("name Ann");
    fw_string many_words = {0};
    for (int i = 0; i < 100; i++) {
        fw_string_format(&many_words, "rude ");
    }
    match_run(client, "say polite; say rude; cmd SAY rude; cmd witness_emit");
    fw_engine_request(match_engine(client), "say", many_words.items); // Its console would not send so many
    fw_array_free(&many_words);
    match_seconds(0.5);
    assert_contains(SERVER_LOG, "Ann: polite");
    assert_lacks(SERVER_LOG, "rude");
    assert_lacks(SERVER_LOG, "disconnect Pest");
    assert_lacks(SERVER_LOG, "Pest left");
    assert_int_equal(count_occurrences(match_log(client), "witness command say from Ann"), 4);
    assert_contains(SERVER_LOG, "witness event emitted");
    assert_lacks(match_log(client), "witness event");
}

static void unloading_takes_its_commands_and_convars_and_it_loads_again(void **state) {
    (void)state;
    serve_with(WITNESS, "plugins/witness.so", "");
    for (int round = 0; round < 3; round++) {
        match_clear_log(match_server());
        match_run(match_server(), "plugin_load witness; witness_greet; witness_level; witness_level 9; plugin_print");
        assert_contains(SERVER_LOG, "hello from witness_greet");
        assert_contains(SERVER_LOG, "\"7\"");
        assert_contains(SERVER_LOG, "witness: Logs");
        match_run(match_server(), "plugin_unload witness");
        assert_contains(SERVER_LOG, "witness unload");
        match_clear_log(match_server());
        match_run(match_server(), "witness_greet; witness_level 3; cvarlist witness");
        match_seconds(1.5);
        assert_int_equal(count_occurrences(SERVER_LOG, "Unknown command"), 2);
        assert_int_equal(count_occurrences(SERVER_LOG, "witness"), 2);
    }
}

static void only_the_user_folder_gives_plugins_and_each_refusal_has_its_cause(void **state) {
    (void)state;
    const char *folder = serve_with(FUTURE, "plugins/future.so", "");
    copy_plugin(WITNESS, match_folder(), "plugins/content.so");
    copy_plugin(WITNESS, folder, "outside.so");
    copy_plugin(WITNESS, folder, "plugins/witness.so");
    write_text_file(folder, "plugins/text.so",
                    "This is no library, but it is long enough to have a header read from it.");
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/plugins/half.so", folder);
    copy_plugin(WITNESS, folder, "plugins/half.so");
    assert_int_equal(truncate(path, 2000), 0);
    static const char *const cases[][2] = {
        {"plugin_load half", "half.so: truncated"},
        {"plugin_load content", "there is no"},
        {"plugin_load ../outside", "no folder"},
        {"plugin_load " WITNESS, "no folder"},
        {"plugin_load future", "version 1000"},
        {"plugin_load text", "text.so"},
        {"hostname decline; plugin_load witness; witness_greet", "Unknown command"},
        {"plugin_unload witness", "no plugin"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        match_clear_log(match_server());
        match_run(match_server(), "%s; plugin_print", cases[i][0]);
        assert_contains(SERVER_LOG, cases[i][1]);
        assert_contains(SERVER_LOG, "plugins: 0");
    }
    match_node *client = join_as("");
    match_run(client, "cmd plugin_load witness");
    match_until_logged(client, "no such command", 2);

    fw_format(path, sizeof path, "%s/plugins/linked.so", folder);
    assert_int_equal(symlink(VOTEMAP, path), 0);
    match_run(match_server(), "plugin_load linked");
    assert_contains(SERVER_LOG, "Loaded the plugin linked");
}

static void most_of_the_players_can_vote_for_a_map(void **state) {
    (void)state;
    serve_with(VOTEMAP, "plugins/votemap.so", "plugin_load votemap; votemap_delay 1");
    write_text_file(match_folder(), "maps/other.map", FLAT_WORLD);
    match_node *ann = join_as("name Ann"), *bo = join_as("name Bo"), *cy = join_as("name Cy");
    match_run(ann, "say !vote Other; say !vote test; say !vote other; cmd votemap \"x;quit\"");
    match_until_logged(bo, "Ann votes for other (1 of 2)", 1);
    match_until_logged(ann, "There is no such map", 1);
    assert_int_equal(count_occurrences(match_log(bo), "Ann votes"), 1);
    match_quit(ann);
    match_seconds(0.2);
    match_run(bo, "cmd votemap other");
    match_seconds(2);
    assert_lacks(SERVER_LOG, "passed");
    match_run(cy, "say \"!vote other\"");
    match_until_logged(bo, "The vote has passed: other in 1 s", 1);
    assert_near(match_until_logged(match_server(), "Loaded maps/other.map", 2), 1, 0.1);
}

#define assert_open_ended(type, last, offset) assert_int_equal(offsetof(type, last), offset)
#define assert_fixed(type, last, offset, size)                                                                         \
    assert_open_ended(type, last, offset);                                                                             \
    assert_int_equal(sizeof(type), size)

// Plugins that are already built hold these numbers, so never edit them. If one has to change, raise FW_PLUGIN_VERSION,
// and give the earlier plugins a table of functions that converts.
static void what_version_1_compiles_into_a_plugin_stays_where_it_is(void **state) {
    (void)state;
    if (sizeof(void *) != 8) {
        skip();
    }
    assert_open_ended(fw_plugin, event, 72);
    assert_open_ended(fw_plugin_api, emit_event, 296);
    assert_open_ended(fw_plugin_client, player, 24);
    assert_open_ended(fw_command_call, user, 40);
    assert_open_ended(fw_player, held, 428);
    assert_open_ended(fw_player_info, ping, 56);
    assert_open_ended(fw_common, model_scale, 164);
    // The plugin makes room for these.
    assert_fixed(fw_convar_desc, user, 56, 64);
    assert_fixed(fw_command_desc, user, 32, 40);
    assert_fixed(fw_value, tick, 8, 24);
    assert_fixed(fw_signal, activator, 32, 40);
    assert_fixed(fw_key_value, value, 8, 16);
    assert_fixed(fw_sweep, mask, 48, 52);
    assert_fixed(fw_trace, entity, 44, 52);
    assert_fixed(fw_damage, point, 36, 48);
    assert_fixed(fw_game_event, temporary, 92, 96);
    assert_true(FW_LOG_DEBUG == 3 && FW_TYPE_TICK == 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugin_hears_maps_ticks_events_and_each_client_once),
        cmocka_unit_test(a_plugin_can_refuse_a_client_and_swallow_a_command),
        cmocka_unit_test(unloading_takes_its_commands_and_convars_and_it_loads_again),
        cmocka_unit_test(only_the_user_folder_gives_plugins_and_each_refusal_has_its_cause),
        cmocka_unit_test(most_of_the_players_can_vote_for_a_map),
        cmocka_unit_test(what_version_1_compiles_into_a_plugin_stays_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
