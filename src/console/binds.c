#include "console/binds.h"

#include "console/internal.h"
#include "console/syntax.h"

typedef struct key_state {
    char *text; // NULL if it is not bound
    char *default_text;
    fw_string release; // What letting go will run
    bool held;
} key_state;

struct fw_binds {
    fw_console *console;
    key_state keys[FW_KEY_COUNT];
    fw_string press;
};

static const fw_command_desc commands[] = {
    {.name = "bind", .help = "bind KEY [COMMANDS]: give a key its commands, or show them"},
    {.name = "unbind", .help = "unbind KEY: take a key's commands away"},
    {.name = "unbindall", .help = "Take every key's commands away"},
    {.name = "bind_list", .help = "List the keys that have commands"},
};

static void list_keys(void *owner, fw_visit_text *visit, void *user) {
    (void)owner;
    for (fw_key key = 0; key < FW_KEY_COUNT; key++) {
        if (fw_key_name(key)) {
            visit(fw_key_name(key), user);
        }
    }
}

fw_binds *fw_binds_create(fw_console *console) {
    fw_binds *binds = FW_NEW(FW_MEM_CONSOLE, fw_binds);
    binds->console = console;
    for (size_t i = 0; i < FW_COUNT(commands); i++) {
        fw_add_command(console, &commands[i]);
    }
    fw_console_set_completer(console, "bind", list_keys, NULL);
    fw_console_set_completer(console, "unbind", list_keys, NULL);
    return binds;
}

void fw_binds_destroy(fw_binds *binds) {
    if (!binds) {
        return;
    }
    for (fw_key key = 0; key < FW_KEY_COUNT; key++) {
        fw_free(binds->keys[key].text);
        fw_free(binds->keys[key].default_text);
        fw_array_free(&binds->keys[key].release);
    }
    fw_array_free(&binds->press);
    fw_free(binds);
}

bool fw_binds_take(const char *kind) {
    for (size_t i = 0; i < FW_COUNT(commands); i++) {
        if (fw_name_equal(kind, commands[i].name)) {
            return true;
        }
    }
    return false;
}

const char *fw_binds_text(const fw_binds *binds, fw_key key) {
    return fw_key_name(key) && binds->keys[key].text ? binds->keys[key].text : "";
}

void fw_binds_set(fw_binds *binds, fw_key key, const char *text) {
    if (!fw_key_name(key)) {
        return;
    }
    fw_free(binds->keys[key].text);
    binds->keys[key].text = *text ? fw_strdup(FW_MEM_CONSOLE, text) : NULL;
}

void fw_binds_keep_as_defaults(fw_binds *binds) {
    for (key_state *key = binds->keys; key < binds->keys + FW_KEY_COUNT; key++) {
        fw_free(key->default_text);
        key->default_text = key->text ? fw_strdup(FW_MEM_CONSOLE, key->text) : NULL;
    }
}

const char *fw_binds_default(const fw_binds *binds, fw_key key) {
    return fw_key_name(key) && binds->keys[key].default_text ? binds->keys[key].default_text : "";
}

static void print_bind(const fw_binds *binds, fw_key key) {
    if (binds->keys[key].text) {
        fw_print("\"%s\" = \"%s\"", fw_key_name(key), binds->keys[key].text);
    } else {
        fw_print("\"%s\" is not bound", fw_key_name(key));
    }
}

static void bind_key(fw_binds *binds, fw_key key, const char *arguments) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    fw_join_arguments(arguments, text);
    const char *cause = fw_why_unsavable(text);
    if (cause) {
        fw_buffer_warn(binds->console->buffer, "bind: the text for %s is refused: %s", fw_key_name(key), cause);
    } else {
        fw_binds_set(binds, key, text);
    }
}

static void answer_for_one_key(fw_binds *binds, const fw_request *request) {
    bool unbinds = fw_name_equal(request->kind, "unbind");
    fw_words words;
    if (!fw_split_words(request->payload, &words) || words.count == 0) {
        fw_buffer_warn(binds->console->buffer, "Usage: %s", unbinds ? "unbind KEY" : "bind KEY [COMMANDS]");
        return;
    }
    fw_key key = fw_key_from_name(words.items[0]);
    if (key == FW_KEY_NONE) {
        fw_buffer_warn(binds->console->buffer, "%s: \"%.64s\" is not a key", request->kind, words.items[0]);
    } else if (unbinds) {
        fw_binds_set(binds, key, "");
    } else if (words.count == 1) {
        print_bind(binds, key);
    } else {
        bind_key(binds, key, fw_after_first_word(request->payload));
    }
}

void fw_binds_answer(fw_binds *binds, const fw_request *request) {
    bool lists = fw_name_equal(request->kind, "bind_list");
    if (!lists && !fw_name_equal(request->kind, "unbindall")) {
        answer_for_one_key(binds, request);
        return;
    }
    for (fw_key key = 0; key < FW_KEY_COUNT; key++) {
        if (!lists) {
            fw_binds_set(binds, key, "");
        } else if (binds->keys[key].text) {
            print_bind(binds, key);
        }
    }
}

static const char *next_command(const char *text) {
    uint32_t line = 0;
    return fw_skip_to_command(text, &line);
}

bool fw_binds_runs(const fw_binds *binds, fw_key key, const char *command) {
    // A HUD asks this of every key in each frame, and most are unbound.
    if (key <= FW_KEY_NONE || key >= FW_KEY_COUNT || !binds->keys[key].text) {
        return false;
    }
    for (const char *text = next_command(fw_binds_text(binds, key)); *text;) {
        size_t length = fw_command_length(text);
        if (length == strlen(command) && fw_name_starts_with(text, command)) {
            return true;
        }
        text = next_command(text + length);
    }
    return false;
}

// Every button in the text gets the sign, so that "+jump;+duck" leaves nothing held. Other commands stay as they are.
static void write_buttons(fw_string *out, const char *text, char sign, fw_key key) {
    out->count = 0;
    while (*text) {
        int length = (int)fw_command_length(text);
        if (*text == '+') {
            fw_string_format(out, "%c%.*s %d\n", sign, length - 1, text + 1, (int)key);
        } else {
            fw_string_format(out, "%.*s\n", length, text);
        }
        text = next_command(text + length);
    }
}

void fw_binds_key(fw_binds *binds, fw_key key, bool down) {
    if (!fw_key_name(key) || binds->keys[key].held == down) {
        return;
    }
    key_state *state = &binds->keys[key];
    state->held = down;
    const char *text = next_command(fw_binds_text(binds, key));
    if (!down) {
        if (state->release.count) {
            fw_console_queue(binds->console, state->release.items);
        }
        state->release.count = 0;
    } else if (*text == '+') {
        write_buttons(&binds->press, text, '+', key);
        write_buttons(&state->release, text, '-', key);
        fw_console_queue(binds->console, binds->press.items);
    } else if (*text) {
        fw_console_queue(binds->console, text);
    }
}

void fw_binds_release_all(fw_binds *binds) {
    for (fw_key key = 0; key < FW_KEY_COUNT; key++) {
        fw_binds_key(binds, key, false);
    }
}

void fw_binds_save(const fw_binds *binds, fw_string *config) {
    fw_string_format(config, "unbindall\n");
    for (fw_key key = 0; key < FW_KEY_COUNT; key++) {
        if (binds->keys[key].text) {
            fw_string_format(config, "bind \"%s\" \"%s\"\n", fw_key_name(key), binds->keys[key].text);
        }
    }
}
