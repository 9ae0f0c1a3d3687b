// The real programs, run as a shell would run them.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "flywheel/flywheel.h"
#include "support/support.h"

#define CLIENT "'" TEST_BIN_DIR "/flywheel'"
#define SERVER "'" TEST_BIN_DIR "/flywheel-server'"

static fw_string output;
static const char *home;

static void new_home(void) {
    home = scratch_folder();
}

// Runs in the home folder, with no display. Gives the exit status.
FW_PRINTF(1, 2) static int run(const char *format, ...) {
    char command[4096], line[8192];
    va_list arguments;
    va_start(arguments, format);
    fw_vformat(command, sizeof command, format, arguments);
    va_end(arguments);
    fw_format(line, sizeof line,
              "cd '%s' && export HOME=\"$PWD\" && unset XDG_DATA_HOME DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER && { %s; "
              "} </dev/null 2>&1",
              home, command);
    FILE *pipe = popen(line, "r");
    require(pipe, "cannot run %s", line);
    output.count = 0;
    fw_string_append(&output, "", 0);
    for (size_t size; (size = fread(line, 1, sizeof line, pipe)) > 0;) {
        fw_string_append(&output, line, size);
    }
    int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void headless_runs_one_tick_a_frame_on_the_start_map(void **state) {
    (void)state;
    new_home();
    assert_int_equal(
        run(CLIENT " --headless 70 +sv_tickrate 100 ++forward +wait 65 +getvel +sv_state_hash +wait 10 +echo never"),
        0);
    assert_contains(output.items, "Loaded maps/start.map\nsetvel 320.000000 0.000000 0.000000\nstate_hash 64 ");
    assert_lacks(output.items, "never");
}

static void a_wrong_argument_exits_2_and_a_failed_map_1(void **state) {
    (void)state;
    new_home();
    const char *wrong[] = {
        "--nonsense",       "--headless",      "--headless many", "--headless -1", "--content nowhere",
        "--vault none.pk3", "-maxplayers 513", "--port 1",        "stray",         "+map start -novid"};
    for (size_t i = 0; i < FW_COUNT(wrong); i++) {
        assert_int_equal(run(CLIENT " %s", wrong[i]), 2);
        assert_contains(output.items, "usage:");
    }
    assert_int_equal(run(SERVER " --port 65536"), 2);
    assert_int_equal(run(CLIENT " --headless 5 +map nowhere"), 1);
    assert_contains(output.items, "cannot load the map 'nowhere'");
    assert_int_equal(run(SERVER " --bind 127.0.0.1 --port 0 +map nowhere"), 1);
    assert_int_equal(run("echo PK > bad.pk3; " SERVER " --headless 1 --vault bad.pk3"), 1);
    assert_contains(output.items, "bad.pk3");
    assert_int_equal(run(SERVER " --help"), 0);
    assert_contains(output.items, "--bind");
}

static void command_arguments_keep_their_shape(void **state) {
    (void)state;
    new_home();
    run(CLIENT " +sv_cheats 1 +setpos -10 -.5 300 +getpos --headless 3 +echo 'a;b' +hostname 'My server' +hostname "
               "+bind j +jump +bind j '+echo one; echo two'");
    assert_contains(output.items, "setpos -10.000000 -0.500000 300.000000;");
    assert_contains(output.items, "\na;b\n");
    assert_contains(output.items, "\"My server\"");
    assert_contains(output.items, "\"+jump\"");
    assert_contains(output.items, "one\ntwo\n");
}

static void settings_and_binds_are_saved_and_read_back(void **state) {
    (void)state;
    new_home();
    assert_int_equal(run(CLIENT " --headless 1 +sensitivity 1.25 +bind k 'say a; say // b' +unbind w +sv_gravity 1"),
                     0);
    assert_int_equal(run("test -f .local/share/flywheel/cfg/config.cfg && " CLIENT
                         " --headless 1 +sensitivity +bind k +bind w +bind s +sv_gravity"),
                     0);
    assert_contains(output.items, "\"sensitivity\" = \"1.25\"");
    assert_contains(output.items, "\"say a; say // b\"");
    assert_contains(output.items, "+back");
    assert_lacks(output.items, "+forward");
    assert_contains(output.items, "\"sv_gravity\" = \"800\"");
    assert_lacks(output.items, "nknown");
}

static void a_config_that_cannot_be_read_is_not_written_over(void **state) {
    (void)state;
    new_home();
    write_file(home, "user/cfg/config.cfg", "fov 100\n\0fov 101", 16);
    assert_int_equal(run(CLIENT " --user-dir user --headless 1 && wc -c user/cfg/config.cfg"), 0);
    assert_contains(output.items, "settings are not saved");
    assert_contains(output.items, "16 user/cfg/config.cfg");
}

static void the_project_file_names_the_game_its_content_and_its_map(void **state) {
    (void)state;
    new_home();
    write_text_file(home, "flywheel.project",
                    "\xef\xbb\xbf// A game\r\nNAME\t\"My ../Game\"\r\ncontent data\r\nstart_map first");
    write_text_file(home, "settings.cfg", "fov 100\nsensitivity 7");
    write_text_file(home, "data/maps/first.map", "{\n\"classname\" \"worldspawn\"\n}");
    write_text_file(home, "data/cfg/autoexec.cfg", "sensitivity 8");
    assert_int_equal(run(CLIENT " --headless 1 +fov +sensitivity && ls .local/share"), 0);
    assert_contains(output.items, "Loaded maps/first.map");
    assert_contains(output.items, "\"fov\" = \"100\"");
    assert_contains(output.items, "\"sensitivity\" = \"8\"");
    assert_contains(output.items, "my----game\n");
    write_text_file(home, "flywheel.project", "name x\ncolour red\n");
    assert_int_equal(run(SERVER " --headless 1"), 1);
    assert_contains(output.items, "flywheel.project:2: unknown key 'colour'");
}

static void with_no_display_it_says_so_and_takes_typed_commands(void **state) {
    (void)state;
    new_home();
    assert_int_equal(run("printf 'getvel; quit' | " CLIENT), 0);
    assert_contains(output.items, "There is no display");
    assert_contains(output.items, "setvel 0.000000");
}

static void a_display_that_cannot_be_opened_counts_as_none(void **state) {
    (void)state;
    new_home();
    // SDL would look for a message bus, and libdbus leaks when it finds none.
    assert_int_equal(run("DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: "
                         "DISPLAY=nonsense XDG_RUNTIME_DIR=\"$PWD\" " CLIENT " +quit"),
                     0);
    assert_contains(output.items, "There is no display");
}

static void the_command_lines_map_fails_the_run_even_after_the_start_map(void **state) {
    (void)state;
    new_home();
    assert_int_equal(run(CLIENT " --headless 9 +map start +wait 2 +map nowhere"), 0);
    write_text_file(home, "user/cfg/autoexec.cfg", "status");
    assert_int_equal(run(CLIENT " --user-dir user --headless 9 +map nowhere"), 1);
    assert_contains(output.items, "Loaded maps/start.map");
}

static void piped_commands_may_have_a_byte_order_mark_and_crlf(void **state) {
    (void)state;
    new_home();
    write_text_file(home, "typed",
                    "\xef\xbb\xbf"
                    "echo one\r\necho two\r\nquit");
    assert_int_equal(run(SERVER " --bind 127.0.0.1 --port 0 < typed"), 0);
    assert_contains(output.items, "one\ntwo\n");
}

static void a_termination_signal_stops_it_in_good_order(void **state) {
    (void)state;
    new_home();
    assert_int_equal(
        run(CLIENT " --user-dir user --headless 1000000000000 +fov 77 >log & for i in $(seq 600); do grep -q Loaded "
                   "log && break; sleep 0.05; done; kill $!; wait $! && cat user/cfg/config.cfg"),
        0);
    assert_contains(output.items, "fov \"77\"");
}

static void the_server_has_no_player_and_links_no_device_library(void **state) {
    (void)state;
    new_home();
    assert_int_equal(run(SERVER " --headless 3 -maxplayers 9 --port 0 --bind ::1 +status +getpos_exact +hostport +ip"),
                     0);
    assert_contains(output.items, "players: 0 of 9");
    assert_contains(output.items, "there is no local player");
    assert_contains(output.items, "\"hostport\" = \"0\"");
    assert_contains(output.items, "\"::1\"");
    assert_int_equal(run("ldd " SERVER), 0);
    assert_contains(output.items, "libzip");
    const char *devices[] = {"SDL", "libGL", "EGL", "epoxy", "openal", "libX", "imgui"};
    for (size_t i = 0; i < FW_COUNT(devices); i++) {
        assert_lacks(output.items, devices[i]);
    }
}

#define BAKE TEST_BIN_DIR "/flywheel-bake"

static void the_baker_writes_beside_the_map_and_links_no_device_library(void **state) {
    (void)state;
    new_home();
    assert_int_equal(run("mkdir -p game/maps && cp '" TEST_SOURCE_DIR "/tests/bake/samples/room.map' game/maps"), 0);
    assert_int_equal(run(BAKE " game/maps/room.map"), 0);
    assert_contains(output.items, "light: 100%\n");
    assert_contains(output.items, "visibility: 100%\n");
    assert_lacks(output.items, "\r");
    assert_int_equal(run(BAKE " --content game --output out --threads 3 room && ls game/maps/room.visibility && cmp "
                              "out/maps/room.light game/maps/room.light"),
                     0);
    assert_int_equal(run("echo x > game/maps/room.visibility && " SERVER
                         " --headless 1 --port 0 --bind ::1 --content game +map room"),
                     0);
    assert_contains(output.items, "maps/room.visibility: is damaged");
    assert_int_equal(run(BAKE " --threads 0 room"), 2);
    assert_int_equal(run(BAKE " nowhere"), 1);
    assert_contains(output.items, "maps/nowhere.map");
    assert_int_equal(run("ldd " BAKE), 0);
    assert_lacks(output.items, "SDL");
    assert_lacks(output.items, "epoxy");
}

static void crash(fw_engine *engine) {
    (void)engine;
    fw_print("famous last words");
    raise(SIGSEGV);
}

static void a_crash_leaves_a_log_with_a_backtrace_and_the_last_lines(void **state) {
    (void)state;
    new_home();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        close(STDERR_FILENO);
        capture_log();
        _exit(fw_launch(&(fw_game){.tick = crash},
                        &(fw_launch_options){
                            .argc = 5, .argv = (char *[]){"game", "--headless", "1", "--user-dir", (char *)home}}));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    assert_int_equal(run("cat crash-%d.log", (int)child), 0);
    assert_contains(output.items, "crashed with SIGSEGV");
    assert_contains(output.items, "launch_programs_test(");
    assert_contains(output.items, "Loaded maps/arena.map\nfamous last words\n");
}

static void the_entity_reference_in_the_docs_is_current(void **state) {
    (void)state;
    new_home();
    int status = run(SERVER " --user-dir . --headless 0 +ent_reference && diff entities.md '" TEST_SOURCE_DIR
                            "/docs/entities.md'");
    require(status == 0, "run `make entity-reference`:\n%.2000s", output.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headless_runs_one_tick_a_frame_on_the_start_map),
        cmocka_unit_test(a_wrong_argument_exits_2_and_a_failed_map_1),
        cmocka_unit_test(command_arguments_keep_their_shape),
        cmocka_unit_test(settings_and_binds_are_saved_and_read_back),
        cmocka_unit_test(a_config_that_cannot_be_read_is_not_written_over),
        cmocka_unit_test(the_project_file_names_the_game_its_content_and_its_map),
        cmocka_unit_test(with_no_display_it_says_so_and_takes_typed_commands),
        cmocka_unit_test(a_display_that_cannot_be_opened_counts_as_none),
        cmocka_unit_test(the_command_lines_map_fails_the_run_even_after_the_start_map),
        cmocka_unit_test(piped_commands_may_have_a_byte_order_mark_and_crlf),
        cmocka_unit_test(a_termination_signal_stops_it_in_good_order),
        cmocka_unit_test(the_server_has_no_player_and_links_no_device_library),
        cmocka_unit_test(the_baker_writes_beside_the_map_and_links_no_device_library),
        cmocka_unit_test(a_crash_leaves_a_log_with_a_backtrace_and_the_last_lines),
        cmocka_unit_test(the_entity_reference_in_the_docs_is_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
