// The real programs as separate processes, talking over loopback.
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/udp.h"
#include "support/support.h"

#define CLIENT "flywheel"
#define SERVER "flywheel-server"

enum {
    PATIENCE = 60 // Seconds
};

typedef struct program {
    pid_t id;
    char log_path[FW_OS_PATH_SIZE];
    fw_bytes log;
} program;

static program programs[8];
static int program_count;

FW_PRINTF(2, 3) static program *start(const char *name, const char *format, ...) {
    program *started = &programs[program_count++];
    const char *home = scratch_folder();
    char arguments[1024], line[3 * FW_OS_PATH_SIZE];
    va_list values;
    va_start(values, format);
    fw_vformat(arguments, sizeof arguments, format, values);
    va_end(values);
    write_text_file(home, "log", "");
    fw_format(started->log_path, sizeof started->log_path, "%s/log", home);
    fw_format(line, sizeof line, "cd '%s' && exec '" TEST_BIN_DIR "/%s' --user-dir . %s </dev/null >>log 2>&1", home,
              name, arguments);
    assert_int_equal(posix_spawn(&started->id, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL}, environ), 0);
    return started;
}

static const char *log_of(program *running) {
    fw_error error;
    fw_free(running->log.data);
    require(fw_os_read_file(running->log_path, 1 << 20, &running->log, &error), "%s", error.message);
    return (const char *)running->log.data;
}

// Gives what follows the text.
static const char *await_text(program *running, const char *text) {
    for (double end = fw_os_time() + PATIENCE;; fw_os_sleep_until(fw_os_time() + 0.01)) {
        const char *found = strstr(log_of(running), text);
        if (found && strchr(found, '\n')) {
            return found + strlen(text);
        }
        require(fw_os_time() < end, "no \"%s\" in:\n%s", text, log_of(running));
    }
}

static int await_exit(program *running) {
    int status = 0;
    for (double end = fw_os_time() + PATIENCE; waitpid(running->id, &status, WNOHANG) == 0;) {
        require(fw_os_time() < end, "it did not end:\n%s", log_of(running));
        fw_os_sleep_until(fw_os_time() + 0.01);
    }
    running->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static int end_programs(void **unused) {
    (void)unused;
    for (; program_count > 0; program_count--) {
        program *last = &programs[program_count - 1];
        if (last->id) {
            kill(last->id, SIGKILL);
            waitpid(last->id, NULL, 0);
        }
        fw_free(last->log.data);
        *last = (program){0};
    }
    return 0;
}

static int port_of(program *server, const char *announcement) {
    return (int)strtol(await_text(server, announcement), NULL, 10);
}

static void two_clients_play_on_a_dedicated_server_until_it_is_stopped(void **state) {
    (void)state;
    program *server = start(SERVER, "--bind 127.0.0.1 --port 0 +sv_cheats 1");
    int port = port_of(server, "Listening on 127.0.0.1:");
    program *idle = start(CLIENT, "--headless 100000 +name idle +connect 127.0.0.1:%d", port);
    await_text(server, "idle joined the game");
    program *runner = start(CLIENT,
                            "--headless 100000 +name runner +connect 127.0.0.1:%d +say 'a; b' +getpos +setpos 0 0 9000 "
                            "+wait 64 +getvel +net_stats +quit",
                            port);
    assert_int_equal(await_exit(runner), 0);
    assert_int_equal(count_occurrences(log_of(runner), "Loaded"), 1);
    assert_true(strstr(log_of(runner), "Connecting to") == (const char *)runner->log.data);
    assert_contains(log_of(runner), "setvel 0.000000 0.000000 -");
    await_text(idle, "runner: a; b\n");
    await_text(idle, "runner left the game (quit)");

    program *second = start(SERVER, "--bind 127.0.0.1 --port %d", port);
    assert_int_equal(await_exit(second), 1);
    assert_contains(log_of(second), "cannot open UDP port 127.0.0.1:");

    kill(server->id, SIGTERM);
    assert_int_equal(await_exit(server), 0);
    await_text(idle, "the server has shut down");
    assert_int_equal(await_exit(idle), 0);
}

static void killing_either_side_gives_the_other_a_message(void **state) {
    (void)state;
    program *host = start(CLIENT, "--headless 1000000000000 -maxplayers 3 +ip 127.0.0.1 +hostport 0 +sv_timeout 2");
    int port = port_of(host, "Listening on 127.0.0.1:");
    program *victim = start(CLIENT, "--headless 100000 +name victim +connect 127.0.0.1:%d", port);
    program *other = start(CLIENT, "--headless 100000 +cl_timeout 2 +connect 127.0.0.1:%d +getpos", port);
    await_text(host, "victim joined the game");
    await_text(other, "setpos");
    kill(victim->id, SIGKILL);
    await_text(other, "victim left the game (timed out");
    kill(host->id, SIGKILL);
    await_text(other, "timed out: nothing arrived for 2 s\n");
    assert_int_equal(await_exit(other), 0);
}

static void it_works_over_ipv6(void **state) {
    (void)state;
    fw_udp probe;
    fw_error error;
    if (!fw_udp_open(&probe, &(fw_address){.ip = {[15] = 1}}, &error)) {
        print_message("skipped: %s\n", error.message);
        skip();
    }
    fw_udp_close(&probe);
    program *server = start(SERVER, "--bind ::1 --port 0");
    program *client =
        start(CLIENT, "--headless 100000 +connect '[::1]:%d' +status", port_of(server, "Listening on [::1]:"));
    await_text(client, "players: 1 of 32");
    kill(client->id, SIGTERM);
    await_text(server, "Player left the game (quit)");
}

static void a_headless_run_opens_no_port_unless_it_is_asked_to(void **state) {
    (void)state;
    program *runs[] = {start(SERVER, "--headless 2 +rcon_password secret"),
                       start(CLIENT, "--headless 2 -maxplayers 4")};
    for (size_t i = 0; i < FW_COUNT(runs); i++) {
        assert_int_equal(await_exit(runs[i]), 0);
        assert_string_equal(log_of(runs[i]), i == 0 ? "Loaded maps/arena.map\n" : "Loaded maps/start.map\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(two_clients_play_on_a_dedicated_server_until_it_is_stopped, end_programs),
        cmocka_unit_test_teardown(killing_either_side_gives_the_other_a_message, end_programs),
        cmocka_unit_test_teardown(it_works_over_ipv6, end_programs),
        cmocka_unit_test_teardown(a_headless_run_opens_no_port_unless_it_is_asked_to, end_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
