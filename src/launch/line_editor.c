#include "launch/line_editor.h"

#include <histedit.h>
#include <locale.h>

#include "base/library.h"
#include "base/os.h"
#include "base/tty.h"
#include "base/waiting.h"
#include "flywheel/log.h"

#define PROMPT "] "
// Seconds. A shell need not say when it brings a running job to the foreground.
#define FOREGROUND_CHECK_PERIOD 0.25

enum {
    HISTORY_LINES = 1000,
    HISTORY_FILE_LIMIT = 16 << 20,
    CHOICES_SHOWN = 200,
};

typedef struct libedit {
    __typeof__(el_init_fd) *init;
    __typeof__(el_end) *end;
    __typeof__(el_set) *set;
    __typeof__(el_gets) *gets;
    __typeof__(el_source) *source;
    __typeof__(el_resize) *resize;
    __typeof__(el_line) *line;
    __typeof__(el_wline) *wide_line;
    __typeof__(el_insertstr) *insert;
    __typeof__(el_deletestr) *erase;
    __typeof__(history_init) *history_init;
    __typeof__(history_end) *history_end;
    __typeof__(history) *history;
} libedit;

typedef struct editor {
    fw_line_editor_desc desc;
    libedit api;
    EditLine *line;
    History *history;
    bool saves_history, has_ended;
    int columns;
    mbstate_t decoding;
    fw_string screen; // What is to be written, in one piece
    fw_string output;
} editor;

// libedit's callbacks are given nothing that leads here without libedit's own functions.
static _Thread_local editor *running;

static bool load_libedit(libedit *api, fw_error *error) {
    const fw_library_function functions[] = {
        {"el_init_fd", &api->init},
        {"el_end", &api->end},
        {"el_set", &api->set},
        {"el_gets", &api->gets},
        {"el_source", &api->source},
        {"el_resize", &api->resize},
        {"el_line", &api->line},
        {"el_wline", &api->wide_line},
        {"el_insertstr", &api->insert},
        {"el_deletestr", &api->erase},
        {"history_init", &api->history_init},
        {"history_end", &api->history_end},
        {"history", &api->history},
    };
    // Debian numbers it differently from its makers.
    return fw_load_library("libedit.so.0", functions, FW_COUNT(functions), error) ||
           fw_load_library("libedit.so.2", functions, FW_COUNT(functions), error);
}

static ssize_t draw(void *user, const char *text, size_t size) {
    fw_string_append(&((editor *)user)->screen, text, size);
    return (ssize_t)size;
}

static void show(editor *self) {
    fw_write_output(self->screen.items, self->screen.count);
    self->screen.count = 0;
}

static void wipe_line(editor *self) {
    const LineInfoW *line = self->api.wide_line(self->line);
    int row = 0, column = (int)strlen(PROMPT);
    for (const wchar_t *c = line->buffer; c < line->cursor; c++) {
        int width = wcwidth(*c) < 0 ? 2 : wcwidth(*c); // Shown as ^X
        column += width;
        if (column >= self->columns) {
            row++;
            column = column > self->columns ? width : 0;
        }
    }
    if (row > 0) {
        fw_string_format(&self->screen, "\033[%dA", row);
    }
    fw_string_format(&self->screen, "\r\033[J");
}

// Shows the text above the line that is being typed.
static void interject(editor *self, const fw_string *text) {
    bool has_line = self->line && fw_tty_is_held();
    if (has_line) {
        wipe_line(self);
    }
    if (text->count) {
        fw_string_append(&self->screen, text->items, text->count);
    }
    if (has_line && !self->has_ended) {
        self->api.set(self->line, EL_REFRESH);
    }
}

static void pass_output(editor *self) {
    self->has_ended = !self->desc.take_output(self->desc.user, &self->output);
    if (self->output.count || self->has_ended) {
        interject(self, &self->output);
    }
}

static void follow_terminal(editor *self) {
    if (!fw_tty_is_held() && fw_tty_take_back()) {
        fw_string_format(&self->screen, "\r\033[J");
        self->api.set(self->line, EL_REFRESH);
    }
    if (fw_tty_is_held() && fw_tty_columns() != self->columns) {
        self->columns = fw_tty_columns();
        self->api.resize(self->line);
        interject(self, &(fw_string){0});
    }
}

// Bytes that are not UTF-8 are dropped.
static bool decode(editor *self, char byte, wchar_t *key) {
    size_t result = mbrtowc(key, &byte, 1, &self->decoding);
    if (result == (size_t)-1) {
        self->decoding = (mbstate_t){0};
        result = mbrtowc(key, &byte, 1, &self->decoding);
    }
    return result <= 1;
}

static int read_key(EditLine *line, wchar_t *key) {
    (void)line;
    editor *self = running;
    fw_tty_note_editing();
    while (!self->has_ended) {
        show(self);
        bool is_ours = fw_tty_is_held() && !fw_tty_is_lent();
        int ready = fw_wait_for_input((int[]){is_ours ? FW_STANDARD_INPUT : -1, self->desc.bell}, 2,
                                      is_ours ? INFINITY : FOREGROUND_CHECK_PERIOD);
        follow_terminal(self);
        char byte;
        int count = ready == 0 ? fw_os_read_input(&byte, 1) : 0;
        if (count > 0 && decode(self, byte, key)) {
            return 1;
        }
        self->has_ended = count < 0;
        if (ready == 1) {
            pass_output(self);
        }
    }
    return 0;
}

static size_t shared_length(const char *choices) {
    size_t length = strcspn(choices, "\n");
    for (const char *choice = choices; *choice; choice += strcspn(choice, "\n") + 1) {
        size_t same = 0;
        while (same < length && fw_lower(choice[same]) == fw_lower(choices[same])) {
            same++;
        }
        length = same;
    }
    while (length > 0 && (choices[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

static void list_choices(editor *self, const char *choices, size_t shared) {
    while (shared > 0 && !strchr(" ;", choices[shared - 1])) {
        shared--;
    }
    fw_string list = {0};
    int column = 0, count = 0;
    for (; *choices && count < CHOICES_SHOWN; choices += strcspn(choices, "\n") + 1, count++) {
        int length = (int)strcspn(choices + shared, "\n");
        bool wraps = column > 0 && column + length + 2 >= self->columns;
        fw_string_format(&list, "%s%.*s", wraps ? "\n" : column > 0 ? "  " : "", length, choices + shared);
        column = (wraps ? 0 : column) + length + 2;
    }
    fw_string_format(&list, "%s\n", *choices ? "  ..." : "");
    interject(self, &list);
    fw_array_free(&list);
}

static unsigned char complete(EditLine *line, int key) {
    (void)key;
    editor *self = running;
    const LineInfo *typed = self->api.line(line);
    fw_string text = {0};
    fw_string_append(&text, typed->buffer, (size_t)(typed->cursor - typed->buffer));
    const char *choices = self->desc.complete(self->desc.user, text.items);
    size_t shared = shared_length(choices);
    bool is_only = *choices && !strchr(choices, '\n')[1];
    if (is_only || shared > text.count) {
        const LineInfoW *wide = self->api.wide_line(line);
        text.count = 0;
        fw_string_format(&text, "%.*s%s", (int)shared, choices, is_only ? " " : "");
        self->api.erase(line, (int)(wide->cursor - wide->buffer));
        self->api.insert(line, text.items);
    } else if (*choices) {
        list_choices(self, choices, shared);
    }
    fw_array_free(&text);
    return *choices ? CC_REFRESH : CC_REFRESH_BEEP;
}

static void load_history(editor *self) {
    HistEvent event;
    self->api.history(self->history, &event, H_SETSIZE, HISTORY_LINES);
    self->api.history(self->history, &event, H_SETUNIQUE, 1);
    const char *path = self->desc.history_path;
    fw_bytes text = {0};
    fw_error error;
    self->saves_history = *path != 0;
    if (*path && fw_os_path_kind(path) != FW_PATH_MISSING &&
        !(fw_os_read_file(path, HISTORY_FILE_LIMIT, &text, &error) && fw_decode_text(&text, path, &error))) {
        fw_warn("the history is not kept: %s", error.message);
        self->saves_history = false;
    }
    for (char *rest = self->saves_history ? (char *)text.data : NULL; rest;) {
        char *line = strsep(&rest, "\r\n");
        fw_make_printable(line);
        if (*line) {
            self->api.history(self->history, &event, H_ENTER, line);
        }
    }
    fw_free(text.data);
}

static void remember(editor *self, const char *line) {
    HistEvent event;
    self->api.history(self->history, &event, H_ENTER, line);
    fw_string text = {0};
    for (int step = H_LAST; self->api.history(self->history, &event, step) == 0; step = H_PREV) {
        fw_string_format(&text, "%s\n", event.str);
    }
    fw_error error;
    if (self->saves_history && !fw_os_write_file(self->desc.history_path, text.items, text.count, &error)) {
        fw_warn("the history is no longer kept: %s", error.message);
        self->saves_history = false;
    }
    fw_array_free(&text);
}

static char *prompt(EditLine *line) {
    (void)line;
    return PROMPT;
}

static void configure(editor *self) {
    const libedit *api = &self->api;
    api->set(self->line, EL_PROMPT, prompt);
    api->set(self->line, EL_EDITOR, "emacs");
    api->set(self->line, EL_HIST, api->history, self->history);
    api->set(self->line, EL_GETCFN, read_key);
    api->set(self->line, EL_ADDFN, "complete", "Complete a name", complete);
    static const char *const keys[][2] = {
        {"^I", "complete"},
        {"^R", "em-inc-search-prev"},
        {"^W", "ed-delete-prev-word"},
        {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1~", "ed-move-to-beg"},
        {"\\e[4~", "ed-move-to-end"},
    };
    for (size_t i = 0; i < FW_COUNT(keys); i++) {
        api->set(self->line, EL_BIND, keys[i][0], keys[i][1], NULL);
    }
    api->source(self->line, NULL);
}

// libedit sets the terminal's modes when it starts and for each line, which a job in the background must not.
static void wait_for_foreground(editor *self) {
    EditLine *line = self->line;
    self->line = NULL;
    for (double seconds = 0; !self->has_ended && (seconds == 0 || fw_tty_is_lent());
         seconds = FOREGROUND_CHECK_PERIOD) {
        fw_wait_for_input(&self->desc.bell, 1, seconds);
        pass_output(self);
        show(self);
    }
    self->line = line;
}

static void read_lines(editor *self) {
    fw_string line = {0};
    while (!self->has_ended) {
        int count = 0;
        const char *typed = self->api.gets(self->line, &count);
        self->has_ended |= count < 0;
        if (typed && !self->has_ended) {
            show(self);
            line.count = 0;
            fw_string_append(&line, typed, strcspn(typed, "\r\n"));
            if (*fw_skip_space(line.items) && self->desc.enter(self->desc.user, line.items)) {
                remember(self, line.items);
            }
        } else if (!self->has_ended) {
            fw_string_format(&self->screen, "\nType quit to stop the server.\n");
        }
        wait_for_foreground(self);
    }
    fw_array_free(&line);
}

static void edit(editor *self, FILE *screen) {
    setvbuf(screen, NULL, _IONBF, 0);
    fw_tty_guard(self->desc.bell);
    self->columns = fw_tty_columns();
    self->history = self->api.history_init();
    self->line = self->api.init("flywheel", stdin, screen, screen, 0, 1, 2);
    if (self->line && self->history) {
        load_history(self);
        configure(self);
        read_lines(self);
    }
    // Ending it sets the modes too.
    if (self->line && !fw_tty_is_lent()) {
        self->api.end(self->line);
    }
    if (self->history) {
        self->api.history_end(self->history);
    }
    show(self);
}

bool fw_edit_lines(const fw_line_editor_desc *desc, fw_error *error) {
    editor self = {.desc = *desc};
    if (!load_libedit(&self.api, error)) {
        return false;
    }
    // For this thread alone, whatever the environment says: the console's text is UTF-8.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    FILE *screen = fopencookie(&self, "w", (cookie_io_functions_t){.write = draw});
    running = &self;
    wait_for_foreground(&self);
    if (screen) {
        if (!self.has_ended) {
            edit(&self, screen);
        }
        fclose(screen);
    }
    running = NULL;
    uselocale(previous);
    if (utf8) {
        freelocale(utf8);
    }
    fw_array_free(&self.screen);
    fw_array_free(&self.output);
    return true;
}
