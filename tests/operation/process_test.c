// flywheel-server as a process: sleeping, stopping, odd descriptors, full disks and being killed.
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "engine/engine.h"

#define HIBERNATING "Hibernating until a client connects\n"
#define BANS "cfg/bans.txt"

static long tick_of(child *server) {
    type(server, "status\n");
    size_t place = (size_t)(await(server, "tick: ") - server->text.items);
    await(server, "userid");
    return strtol(server->text.items + place, NULL, 10);
}

static void run_client_until(fw_engine *client, const char *text) {
    for (double end = fw_os_time() + 60; !strstr(captured_log(), text); fw_os_sleep_until(fw_os_time() + 0.01)) {
        require(fw_os_time() < end, "no \"%s\" in:\n%s", text, captured_log());
        fw_engine_frame(client, 0.01, NULL);
    }
}

static void an_empty_server_sleeps_until_a_client_or_a_command_needs_it(void **state) {
    (void)state;
    const char *folder = small_folder();
    child *server = start_piped(folder, "exec " SERVER " +sv_hibernate_postgame_delay 0.1 +bot_quota 1 +map flat");
    size_t place = (size_t)(await(server, "Listening on 127.0.0.1:") - server->text.items);
    await(server, HIBERNATING);
    long port = strtol(server->text.items + place, NULL, 10), tick = tick_of(server);
    fw_os_sleep_until(fw_os_time() + 0.3);
    assert_int_equal(tick_of(server), tick);

    // Waking makes up no ticks, and `wait` counts ticks.
    fw_os_sleep_until(fw_os_time() + 0.15);
    double woken_at = fw_os_time();
    type(server, "wait 3; status\n");
    place = (size_t)(await(server, "tick: ") - server->text.items);
    long ticks_since = (long)(64 * (fw_os_time() - woken_at));
    await(server, HIBERNATING);
    assert_in_range(strtol(server->text.items + place, NULL, 10), tick + 2, tick + ticks_since + 1);
    type(server, "bot_add Late\n");
    await(server, HIBERNATING);
    type(server, "status\n");
    await(server, "\"Late\"");

    char commands[64];
    fw_format(commands, sizeof commands, "connect 127.0.0.1:%ld", port);
    capture_log();
    fw_engine *client = fw_engine_create(
        &(fw_engine_desc){.role = FW_ROLE_LISTEN, .content = &folder, .content_count = 1, .commands = commands});
    run_client_until(client, "Loaded");
    await(server, "Awake\n");
    fw_engine_destroy(client);
    await(server, HIBERNATING);

    type(server, "sv_hibernate_when_empty 0\n");
    await(server, "Awake\n");
    end_child(NULL);
}

static void signals_end_a_sleeping_server_in_good_order_but_nohup_holds(void **state) {
    (void)state;
    static const int signals[] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < FW_COUNT(signals); i++) {
        const char *folder = small_folder();
        child *server =
            start_piped(folder, "trap '' HUP; exec " SERVER " +sv_hibernate_postgame_delay 0 +map flat <&-");
        await(server, HIBERNATING);
        kill(server->id, signals[i]);
        assert_int_equal(await_exit(server), 0);
    }
    child *server = start_piped(small_folder(), "trap '' HUP; exec " SERVER " +echo up");
    await(server, "up\n");
    kill(server->id, SIGHUP);
    type(server, "wait 2; echo still\n");
    await(server, "still\n");
}

static void output_that_nobody_reads_holds_nothing_up(void **state) {
    (void)state;
    const char *folder = small_folder();
    fw_string flood = {0};
    fw_string_format(&flood, "alias a \"echo %0999d\"; alias b \"a;a;a;a;a;a;a;a;a;a\"\n", 0);
    for (int i = 0; i < 900; i++) {
        fw_string_format(&flood, "b\n");
    }
    write_text_file(folder, "cfg/flood.cfg", flood.items);
    fw_array_free(&flood);
    child *server = start_piped(folder, "exec " SERVER " +exec flood +wait 2 +addip 0 192.0.2.1");
    await_file(folder, BANS, "192.0.2.1");
    await(server, " lines are missing here");
    close(server->output);
    server->output = -1;
    type(server, "b; addip 0 192.0.2.2; wait 2; b; quit\n");
    assert_int_equal(await_exit(server), 0);
    assert_contains(file_text(folder, BANS), "192.0.2.2");

    server = start_piped(folder, "exec " SERVER " +log on +map flat +wait 2 +quit <&- >&- 2>&-");
    assert_int_equal(await_exit(server), 0);
    assert_int_equal(count_occurrences(joined_logs(folder), "Loaded maps/flat.map"), 1);
}

static void the_example_config_runs_cleanly_beside_a_clients_settings(void **state) {
    (void)state;
    const char *folder = small_folder();
    write_text_file(folder, "cfg/server.cfg", file_text(TEST_SOURCE_DIR, "content/cfg/server.example.cfg"));
    write_text_file(folder, "cfg/config.cfg", "sensitivity \"2\"\nname \"Ada\"\n");
    write_text_file(folder, "cfg/autoexec.cfg", "fov 100\n");
    child *server = start_piped(folder, "exec " SERVER " +map flat +status +changelevel flat +status +sv_password "
                                        "hunter22 +sv_password +nonsense +quit");
    await(server, "hostname: A Flywheel server");
    await(server, " of 16\n");
    await(server, "Unknown command \"nonsense\"");
    assert_int_equal(await_exit(server), 0);
    assert_int_equal(count_occurrences(server->text.items, "Unknown"), 1);
    assert_int_equal(count_files(folder, "logs"), 1);
    assert_contains(joined_logs(folder), "Z W Unknown command \"nonsense\"\n");
    assert_lacks(joined_logs(folder), "hunter22");
}

static void a_config_that_cannot_be_read_stops_a_start_but_not_a_running_server(void **state) {
    (void)state;
    const char *folder = small_folder();
    child *server = start_piped(folder, "exec " SERVER " +map flat");
    await(server, "Loaded");
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/cfg/server.cfg", folder);
    write_text_file(folder, "cfg/server.cfg", "sv_password hunter22\n");
    assert_int_equal(truncate(path, 1 << 30), 0); // Root can read past any permissions
    type(server, "changelevel flat\n");
    await(server, "server.cfg");
    await(server, "Loaded");

    server = start_piped(folder, "exec " SERVER " +map flat");
    await(server, "does not start without its settings");
    await(server, "server.cfg");
    assert_int_equal(await_exit(server), 1);
    assert_lacks(server->text.items, "Listening");

    assert_true(unlink(path) == 0 && symlink(TEST_SOURCE_DIR "/content/cfg/server.example.cfg", path) == 0);
    server = start_piped(folder, "exec " SERVER " +map flat +wait 2 +quit");
    await(server, "a link leads out");
    assert_int_equal(await_exit(server), 1);
}

static void logs_are_cut_by_size_and_only_old_logs_are_removed(void **state) {
    (void)state;
    const char *folder = small_folder();
    write_text_file(folder, "logs/notes.txt", "mine");
    write_text_file(folder, "logs/2001-01-01_000000_000.log", "ancient\n");
    child *server = start_piped(folder, "exec " SERVER " +sv_logfile_mb 0.01 +sv_logsdir_mb 0.03 +log on >/dev/null");
    char line[256];
    for (int i = 0; i < 300; i++) {
        fw_format(line, sizeof line, "echo %0200d\n", i);
        type(server, line);
    }
    type(server, "log off; echo unlogged; quit\n");
    assert_int_equal(await_exit(server), 0);
    const char *log = joined_logs(folder);
    assert_in_range(strlen(log), 10000, 31457);
    assert_contains(log, "0299\n");
    assert_true(!strstr(log, "ancient") && !strstr(log, "unlogged"));
    assert_string_equal(file_text(folder, "logs/notes.txt"), "mine");
}

static char *many_bans(void) {
    fw_string text = {0};
    fw_string_format(&text, "version 1\n");
    for (int i = 0; i < 2000; i++) {
        fw_string_format(&text, "10.1.%d.%d permanent \"%0100d\"\n", i / 256, i % 256, i);
    }
    return text.items;
}

static void a_full_disk_is_reported_once_and_costs_no_ban(void **state) {
    (void)state;
    const char *folder = small_folder();
    char *bans = many_bans();
    write_text_file(folder, BANS, bans);
    child *server = start_piped(folder, "ulimit -f 1; exec " SERVER " +log on +cvarlist");
    await(server, "log lines are being lost");
    type(server, "cvarlist; addip 0 192.0.2.1\n");
    await(server, "hold but are not saved");
    type(server, "listip 192.0.2.1; wait 2; echo the end; quit\n");
    await(server, "1 ban\nthe end\n");
    assert_int_equal(await_exit(server), 0);
    assert_int_equal(count_occurrences(server->text.items, "being lost"), 1);
    assert_string_equal(file_text(folder, BANS), bans);
    assert_int_equal(count_files(folder, "cfg"), 1);
    fw_free(bans);
}

// Without sleeping, as a save is short.
static void kill_when_seen(pid_t id, const char *folder, const char *name) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", folder, name);
    for (double end = fw_os_time() + 60; fw_os_path_kind(path) == FW_PATH_MISSING;) {
        require(fw_os_time() < end, "%s never came", path);
        fw_os_sleep_until(fw_os_time() + 0.0001);
    }
    kill(id, SIGKILL);
}

static void killing_a_server_as_it_saves_leaves_its_bans_whole(void **state) {
    (void)state;
    const char *folder = small_folder();
    char *bans = many_bans();
    write_text_file(folder, BANS, bans);
    write_text_file(folder, "cfg/churn.cfg", "addip 0 192.0.2.1; wait; removeip 192.0.2.1; wait; exec churn\n");
    for (int i = 0; i < 10; i++) {
        child *server = start_piped(folder, "exec " SERVER " +writeip +wait 2 +exec churn");
        await(server, "Saved 200");
        kill_when_seen(server->id, folder, BANS ".tmp");
        assert_int_equal(await_exit(server), -SIGKILL);
        assert_memory_equal(file_text(folder, BANS), bans, strlen(bans));
        assert_in_range(count_files(folder, "cfg"), 2, 3);
    }
    fw_free(bans);
}

static void writers_that_are_killed_leave_a_whole_config_and_one_spare_file_at_most(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    char path[FW_OS_PATH_SIZE], *text = many_bans();
    fw_format(path, sizeof path, "%s/cfg/config.cfg", folder);
    write_text_file(folder, "cfg/config.cfg", text);
    for (int round = 0; round < 40; round++) {
        pid_t writers[2];
        for (size_t i = 0; i < 2; i++) {
            fw_error error;
            writers[i] = fork();
            require(writers[i] >= 0, "no process");
            while (writers[i] == 0) {
                if (!fw_os_write_file(path, text, strlen(text), &error)) {
                    _exit(1);
                }
            }
        }
        fw_os_sleep_until(fw_os_time() + 0.0002 * round);
        int statuses[2];
        for (size_t i = 0; i < 2; i++) {
            kill(writers[i], SIGKILL);
            waitpid(writers[i], &statuses[i], 0);
        }
        assert_true(WIFSIGNALED(statuses[0]) && WIFSIGNALED(statuses[1]));
        assert_string_equal(file_text(folder, "cfg/config.cfg"), text);
        assert_in_range(count_files(folder, "cfg"), 1, 2);
    }
    fw_free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_server_sleeps_until_a_client_or_a_command_needs_it),
        cmocka_unit_test(signals_end_a_sleeping_server_in_good_order_but_nohup_holds),
        cmocka_unit_test(output_that_nobody_reads_holds_nothing_up),
        cmocka_unit_test(the_example_config_runs_cleanly_beside_a_clients_settings),
        cmocka_unit_test(a_config_that_cannot_be_read_stops_a_start_but_not_a_running_server),
        cmocka_unit_test(logs_are_cut_by_size_and_only_old_logs_are_removed),
        cmocka_unit_test(a_full_disk_is_reported_once_and_costs_no_ban),
        cmocka_unit_test(killing_a_server_as_it_saves_leaves_its_bans_whole),
        cmocka_unit_test(writers_that_are_killed_leave_a_whole_config_and_one_spare_file_at_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
