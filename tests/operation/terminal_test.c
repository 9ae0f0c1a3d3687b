// flywheel-server under a shell, on a real terminal.
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "child.h"

#define WIPE "\r\033[J"

static bool is_cooked(const child *shell) {
    struct termios modes;
    assert_int_equal(tcgetattr(shell->input, &modes), 0);
    return (modes.c_lflag & (ICANON | ECHO)) == (ICANON | ECHO);
}

// After the end of the line that was typed.
static void await_answer(child *shell, const char *text) {
    await(shell, "\n");
    await(shell, text);
}

static child *start_server(const char *folder) {
    child *shell = start_on_terminal(folder);
    await(shell, "shell> ");
    type(shell, SERVER " +sv_hibernate_postgame_delay 0\n");
    await(shell, "client connects\r\n");
    type(shell, "echo ready\n");
    await_answer(shell, "ready\r\n");
    await(shell, "] ");
    return shell;
}

static void lines_are_edited_completed_and_remembered_without_secrets(void **state) {
    (void)state;
    const char *folder = small_folder();
    child *shell = start_server(folder);
    type(shell, "cho Zoë 日本語\177\001e\n");
    await_answer(shell, "Zoë 日本\r\n");
    type(shell, "sv_hib\t\t");
    await(shell, "sv_hibernate_postgame_delay  sv_hibernate_when_empty\r\n] sv_hibernate_");
    type(shell, "\025map fl\t\n");
    await(shell, "Loaded maps/flat.map");
    type(shell, "sv_password hunter22\nwait; sv_pasword hunter22\n\004quit\n");
    await(shell, "shell> ");
    assert_true(is_cooked(shell));
    assert_string_equal(file_text(folder, "console_history.txt"), "echo ready\necho Zoë 日本\nmap flat \nquit\n");
    type(shell, SERVER "\n");
    await(shell, "] ");
    type(shell, "\033[A\033[A\033[A\n");
    await_answer(shell, "Zoë 日本\r\n");
    end_child(NULL);
}

static void log_lines_go_above_a_half_typed_line(void **state) {
    (void)state;
    child *shell = start_server(small_folder());
    char line[128];
    fw_format(line, sizeof line, "echo %0100d", 7);
    type(shell, "alias tock \"echo tick; wait 4; tock\"; tock\n");
    type(shell, line);
    await(shell, "7\033[1A" WIPE "tick\r\n] echo 000");
    type(shell, "8\n");
    await(shell, "000078\r\n] ");
    end_child(NULL);
}

static void the_terminal_is_given_back_on_a_stop_and_left_alone_from_the_background(void **state) {
    (void)state;
    child *shell = start_server(small_folder());
    type(shell, "alias tock \"echo tick; wait 4; tock\"; tock\necho half");
    await(shell, "echo half");
    assert_false(is_cooked(shell));
    type(shell, "\032");
    await(shell, "shell> ");
    assert_true(is_cooked(shell));
    type(shell, "bg\necho $((6 * 7))\n");
    await(shell, "42\r\n");
    await(shell, "tick\r\ntick\r\n");
    assert_true(is_cooked(shell));
    type(shell, "fg\n");
    await(shell, "] echo half");
    assert_false(is_cooked(shell));
    type(shell, "way\n");
    await_answer(shell, "halfway\r\n");
    type(shell, "\003");
    await(shell, "shell> ");
    assert_true(is_cooked(shell));

    type(shell, SERVER " +wait 2 +version +wait 2 +quit & wait; echo status $?\n");
    await(shell, "Flywheel ");
    await(shell, "status 0");
    assert_true(is_cooked(shell));
    end_child(NULL);
}

static void the_terminal_is_given_back_after_a_crash(void **state) {
    (void)state;
    child *shell = start_server(small_folder());
    type(shell, "half");
    await(shell, "half");
    assert_false(is_cooked(shell));
    kill(tcgetpgrp(shell->input), SIGABRT);
    await(shell, "shell> ");
    assert_true(is_cooked(shell));
    end_child(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_edited_completed_and_remembered_without_secrets),
        cmocka_unit_test(log_lines_go_above_a_half_typed_line),
        cmocka_unit_test(the_terminal_is_given_back_on_a_stop_and_left_alone_from_the_background),
        cmocka_unit_test(the_terminal_is_given_back_after_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
