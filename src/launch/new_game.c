#include "launch/new_game.h"

#include "base/text.h"
#include "engine/engine.h"

// What the template calls itself, in file names and to people.
#define TEMPLATE_PROGRAM "mygame"
#define TEMPLATE_TITLE "My Game"

enum {
    NAME_SIZE = 56, // With " Game" added, it still fits a project's name
    FILE_SIZE_LIMIT = 1 << 20,
};

typedef struct copy {
    char program[NAME_SIZE + 8], title[NAME_SIZE + 8];
    const char *from, *to; // The folders that are being visited
    fw_error *error;
    bool failed;
} copy;

static bool is_letter_or_digit(char c) {
    return (fw_lower(c) >= 'a' && fw_lower(c) <= 'z') || fw_is_digit(c);
}

// The words of a name, with a separator between them. It is cut between characters.
static void join_words(const char *name, bool keeps_utf8, char separator, char words[NAME_SIZE]) {
    size_t length = 0;
    for (; *name && length < NAME_SIZE - 1; name++) {
        if (is_letter_or_digit(*name) || (keeps_utf8 && (*name & 0x80))) {
            words[length++] = *name;
        } else if (length > 0 && words[length - 1] != separator) {
            words[length++] = separator;
        }
    }
    for (; length > 0 && keeps_utf8 && (*name & 0xc0) == 0x80; name--) {
        length--;
    }
    length -= length > 0 && words[length - 1] == separator;
    words[length] = 0;
}

// Neither may be one of the engine's own, whose programs and user folders they would take.
static void choose_names(copy *self, const char *folder) {
    char name[FW_OS_PATH_SIZE], words[NAME_SIZE];
    fw_copy_text(name, sizeof name, fw_last_part(folder));
    fw_make_printable(name);

    join_words(name, false, '-', words);
    for (char *c = words; *c; c++) {
        *c = fw_lower(*c);
    }
    bool is_taken = fw_name_starts_with(words, "flywheel") || strcmp(words, "content") == 0;
    fw_format(self->program, sizeof self->program, "%s%s", *words ? words : "game", is_taken ? "-game" : "");

    join_words(name, true, ' ', words);
    for (char *c = words; *c; c++) {
        *c = (char)((c == words || c[-1] == ' ') && *c >= 'a' && *c <= 'z' ? *c - ('a' - 'A') : *c);
    }
    fw_format(self->title, sizeof self->title, "%s%s", *words ? words : "Game", is_taken ? " Game" : "");
}

static bool copy_file(const copy *self, const char *from, const char *to) {
    fw_bytes bytes = {0};
    if (!fw_os_read_file(from, FILE_SIZE_LIMIT, &bytes, self->error)) {
        return false;
    }
    fw_string text = {0};
    for (const char *at = (const char *)bytes.data, *end = at + bytes.size; at < end;) {
        if (strncmp(at, TEMPLATE_PROGRAM, strlen(TEMPLATE_PROGRAM)) == 0) {
            fw_string_format(&text, "%s", self->program);
            at += strlen(TEMPLATE_PROGRAM);
        } else if (strncmp(at, TEMPLATE_TITLE, strlen(TEMPLATE_TITLE)) == 0) {
            fw_string_format(&text, "%s", self->title);
            at += strlen(TEMPLATE_TITLE);
        } else {
            fw_string_append(&text, at++, 1);
        }
    }
    bool written = fw_os_write_file(to, text.items, text.count, self->error);
    fw_array_free(&text);
    fw_free(bytes.data);
    return written;
}

static void copy_entry(const char *name, void *user) {
    copy *self = user;
    char from[FW_OS_PATH_SIZE], to[FW_OS_PATH_SIZE];
    if (self->failed) {
        return;
    }
    if (!fw_format(from, sizeof from, "%s/%s", self->from, name) ||
        !fw_format(to, sizeof to, "%s/%s", self->to, name)) {
        self->failed = !fw_fail(self->error, "%.100s...: the path is too long", to);
    } else if (fw_os_path_kind(from) == FW_PATH_FOLDER) {
        copy inner = *self;
        inner.from = from;
        inner.to = to;
        self->failed = fw_os_list_folder(from, copy_entry, &inner) ? inner.failed
                                                                   : !fw_fail(self->error, "%s: cannot read it", from);
    } else {
        self->failed = !copy_file(self, from, to);
    }
}

static bool find_template(char path[FW_OS_PATH_SIZE]) {
    static const char *const places[] = {"template", "../games/template"}; // Installed, and in the source tree
    char content[FW_OS_PATH_SIZE];
    bool has_content = fw_find_builtin_content(content);
    for (size_t i = 0; has_content && i < FW_COUNT(places); i++) {
        if (fw_format(path, FW_OS_PATH_SIZE, "%s/%s", content, places[i]) && fw_os_path_kind(path) == FW_PATH_FOLDER) {
            return true;
        }
    }
    return false;
}

// A repository that has just been made is as good as empty.
static void note_entry(const char *name, void *has_entries) {
    *(bool *)has_entries |= strcmp(name, ".git") != 0;
}

// As one word for a shell.
static void append_quoted(fw_string *text, const char *word) {
    bool is_plain = true;
    for (const char *c = word; *c; c++) {
        is_plain &= is_letter_or_digit(*c) || strchr("/._-", *c);
    }
    fw_string_format(text, "%s", is_plain ? "" : "'");
    for (const char *c = word; *c; c++) {
        fw_string_append(text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    }
    fw_string_format(text, "%s", is_plain ? "" : "'");
}

// The option by which CMake reaches the engine that the template came with.
static void append_engine_option(fw_string *text, const char *template) {
    bool is_installed = !fw_name_ends_with(template, "/games/template");
    char above[FW_OS_PATH_SIZE], root[FW_OS_PATH_SIZE];
    fw_format(above, sizeof above, "%s/../..%s", template, is_installed ? "/.." : "");
    if (fw_os_real_path(above, root) && strcmp(root, "/usr") != 0 && strcmp(root, "/usr/local") != 0) {
        fw_string_format(text, " -D%s=", is_installed ? "CMAKE_PREFIX_PATH" : "FLYWHEEL_SOURCE");
        append_quoted(text, root);
    }
}

static void print_next_steps(const copy *self) {
    fw_string text = {0};
    fw_string_format(&text, "Wrote %s. To build, test and play it:\n\n    cd ", self->title);
    append_quoted(&text, self->to);
    fw_string_format(&text, "\n    cmake -B build");
    append_engine_option(&text, self->from);
    fw_string_format(&text,
                     "\n    cmake --build build --parallel %d\n    ctest --test-dir build\n    build/bin/%s\n\n"
                     "Its README.md says what each file does, and where to go from there.",
                     fw_os_core_count(), self->program);
    fw_print("%s", text.items);
    fw_array_free(&text);
}

bool fw_write_new_game(const char *folder, fw_error *error) {
    char template[FW_OS_PATH_SIZE], real[FW_OS_PATH_SIZE];
    if (!find_template(template)) {
        return fw_fail(error, "the template of a new game is missing: it belongs in share/flywheel/template");
    }
    bool has_entries = false;
    if (fw_os_path_kind(folder) == FW_PATH_MISSING && !fw_os_make_folders(folder, error)) {
        return false;
    }
    if (!fw_os_list_folder(folder, note_entry, &has_entries) || !fw_os_real_path(folder, real)) {
        return fw_fail(error, "%s: is no folder that can be read, so nothing was written", folder);
    }
    if (has_entries) {
        return fw_fail(error, "%s: is not empty, so nothing was written", folder);
    }
    copy self = {.from = template, .to = folder, .error = error};
    choose_names(&self, real);
    if (!fw_os_list_folder(template, copy_entry, &self)) {
        return fw_fail(error, "%s: cannot read it", template);
    }
    if (!self.failed) {
        print_next_steps(&self);
    }
    return !self.failed;
}
