#include "launch/terminal.h"

#include <stdatomic.h>

#include "base/log.h"
#include "base/spool.h"
#include "base/tty.h"
#include "base/waiting.h"
#include "launch/line_editor.h"

// Seconds that a reader gets to take the last lines.
#define LAST_LINES_SECONDS 2.0

enum {
    SHORTEST_SECRET = 4 // A shorter value would be found in every other line
};

typedef enum question {
    NO_QUESTION,
    ENTER,
    COMPLETE,
} question;

struct fw_terminal {
    fw_spool output;
    fw_thread *thread;
    bool has_colours;
    atomic_bool is_editing, is_stopping;
    char history_path[FW_OS_PATH_SIZE];

    // The editor asks, and waits for the engine's thread to answer.
    int asked_bell, answered_bell;
    _Atomic question asked;
    const char *asked_line;
    fw_string choices;
    bool holds_secret;

    // Input without the editor.
    char line[FW_CONSOLE_COMMAND_SIZE];
    size_t length;
    bool has_input_ended;
};

static void take_log_line(fw_log_level level, const char *line, void *user) {
    static const char *const colours[] = {
        [FW_LOG_WARNING] = "\033[33m", [FW_LOG_ERROR] = "\033[31m", [FW_LOG_DEBUG] = "\033[2m"};
    fw_terminal *terminal = user;
    const char *colour = terminal->has_colours ? colours[level] : NULL;
    fw_spool_add(&terminal->output, colour ? colour : "", line, colour ? "\033[0m" : "");
}

static bool take_output(void *user, fw_string *text) {
    uint64_t dropped;
    bool goes_on = fw_spool_take(&((fw_terminal *)user)->output, text, &dropped);
    if (dropped) {
        fw_string_format(text, "%llu lines are missing here, as the output was not being read\n",
                         (unsigned long long)dropped);
    }
    return goes_on;
}

static bool ask(fw_terminal *terminal, question kind, const char *line) {
    terminal->asked_line = line;
    terminal->asked = kind;
    fw_bell_ring(terminal->asked_bell);
    while (terminal->asked != NO_QUESTION && !terminal->is_stopping) {
        fw_wait_for_input(&terminal->answered_bell, 1, INFINITY);
        fw_bell_hush(terminal->answered_bell);
    }
    return terminal->asked == NO_QUESTION;
}

static bool ask_to_enter(void *user, const char *line) {
    fw_terminal *terminal = user;
    return ask(terminal, ENTER, line) && !terminal->holds_secret;
}

static const char *ask_to_complete(void *user, const char *line) {
    fw_terminal *terminal = user;
    return ask(terminal, COMPLETE, line) && terminal->choices.count ? terminal->choices.items : "";
}

static void run_terminal(void *user) {
    fw_terminal *terminal = user;
    fw_line_editor_desc editor = {terminal,    terminal->output.bell, terminal->history_path,
                                  take_output, ask_to_enter,          ask_to_complete};
    fw_error error;
    if (terminal->is_editing && !fw_edit_lines(&editor, &error)) {
        fw_warn("there is no line editing: %s", error.message);
    }
    terminal->is_editing = false;
    fw_string text = {0};
    while (take_output(terminal, &text)) {
        fw_write_output(text.items, text.count);
        fw_wait_for_input(&terminal->output.bell, 1, INFINITY);
    }
    fw_write_output(text.items, text.count);
    fw_array_free(&text);
}

fw_terminal *fw_terminal_start(const char *user_folder) {
    fw_terminal *terminal = FW_NEW(FW_MEM_CONSOLE, fw_terminal);
    if (user_folder) {
        fw_format(terminal->history_path, sizeof terminal->history_path, "%s/console_history.txt", user_folder);
    }
    bool can_edit = fw_tty_can_edit();
    terminal->has_colours = fw_os_output_is_terminal();
    terminal->asked_bell = can_edit ? fw_bell_open() : -1;
    terminal->answered_bell = can_edit ? fw_bell_open() : -1;
    terminal->is_editing = terminal->asked_bell >= 0 && terminal->answered_bell >= 0;
    terminal->thread = fw_spool_open(&terminal->output) ? fw_thread_start("terminal", run_terminal, terminal) : NULL;
    if (terminal->thread) {
        fw_log_set_sink(take_log_line, terminal);
    } else {
        terminal->is_editing = false;
    }
    return terminal;
}

static void look_for_secret(fw_convar *convar, void *user) {
    fw_terminal *terminal = user;
    const char *value = fw_convar_text(convar);
    terminal->holds_secret |= fw_name_contains(terminal->asked_line, fw_convar_name(convar)) ||
                              (strlen(value) >= SHORTEST_SECRET && strstr(terminal->asked_line, value));
}

static void add_choice(const char *text, void *user) {
    char choice[FW_CONSOLE_COMMAND_SIZE];
    fw_copy_text(choice, sizeof choice, text);
    fw_make_printable(choice);
    fw_string_format(user, "%s\n", choice);
}

static void answer_editor(fw_terminal *terminal, fw_console *console) {
    fw_bell_hush(terminal->asked_bell);
    question asked = terminal->asked;
    if (asked == ENTER) {
        // Also under a mistyped name.
        terminal->holds_secret = fw_name_contains(terminal->asked_line, "passw");
        fw_console_visit_convars(console, FW_CVAR_PROTECTED, look_for_secret, terminal);
        fw_console_queue(console, terminal->asked_line);
    } else if (asked == COMPLETE) {
        terminal->choices.count = 0;
        fw_console_complete(console, terminal->asked_line, add_choice, &terminal->choices);
    }
    if (asked != NO_QUESTION) {
        terminal->asked = NO_QUESTION;
        fw_bell_ring(terminal->answered_bell);
    }
}

static void end_line(fw_terminal *terminal, fw_console *console) {
    if (terminal->length >= sizeof terminal->line) {
        fw_warn("a line of over %zu bytes is dropped", sizeof terminal->line - 1);
    } else if (terminal->length > 0) {
        terminal->line[terminal->length] = 0;
        bool has_byte_order_mark = strncmp(terminal->line, "\xef\xbb\xbf", 3) == 0;
        fw_console_queue(console, terminal->line + (has_byte_order_mark ? 3 : 0));
    }
    terminal->length = 0;
}

static void read_plain_input(fw_terminal *terminal, fw_console *console) {
    char bytes[4096];
    int count = fw_os_read_input(bytes, sizeof bytes);
    for (int i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            end_line(terminal, console);
        } else if (terminal->length < sizeof terminal->line) {
            terminal->line[terminal->length++] = bytes[i];
        }
    }
    if (count < 0) {
        terminal->has_input_ended = true;
        end_line(terminal, console);
    }
}

void fw_terminal_serve(fw_terminal *terminal, fw_engine *engine) {
    bool is_editing = terminal->is_editing;
    if (is_editing) {
        answer_editor(terminal, fw_engine_console(engine));
    } else if (!terminal->has_input_ended) {
        read_plain_input(terminal, fw_engine_console(engine));
    }
    fw_engine_wake_on(engine, terminal->asked_bell, is_editing);
    fw_engine_wake_on(engine, FW_STANDARD_INPUT,
                      !is_editing && !terminal->has_input_ended && fw_engine_is_hibernating(engine) &&
                          !fw_tty_is_lent());
}

void fw_terminal_stop(fw_terminal *terminal) {
    if (!terminal) {
        return;
    }
    fw_log_drain();
    terminal->is_stopping = true;
    fw_bell_ring(terminal->answered_bell);
    fw_spool_close(&terminal->output);
    bool has_ended = !terminal->thread || fw_thread_join(terminal->thread, fw_os_time() + LAST_LINES_SECONDS);
    fw_tty_unguard();
    // Otherwise the log stays with it, since writing directly would wait for the same reader.
    if (has_ended) {
        fw_log_set_sink(NULL, NULL);
        fw_bell_close(terminal->asked_bell);
        fw_bell_close(terminal->answered_bell);
        fw_spool_free(&terminal->output);
        fw_array_free(&terminal->choices);
        fw_free(terminal);
    }
}
