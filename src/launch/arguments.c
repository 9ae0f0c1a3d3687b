#include "launch/arguments.h"

#include "base/os.h"
#include "client/controls.h"

#define COMMON_OPTIONS                                                                                                 \
    "  --content DIR     mount a folder and the archives in it, over the built-in content\n"                           \
    "  --vault FILE      mount one archive\n"                                                                          \
    "  --user-dir DIR    where configs, screenshots and crash logs are written\n"                                      \
    "  --headless N      run N ticks with no devices, as fast as possible when alone, then exit\n"                     \
    "  -maxplayers N     places for players, 1 to 512\n"                                                               \
    "  --export-editor-config DIR    write the files that TrenchBroom and Hammer need, and exit\n"

static const char *first_options(bool dedicated) {
    return dedicated ? "options:\n"
                       "  --bind ADDRESS    the address to serve on\n"
                       "  --port N          the UDP port to serve on; 0 picks a free one\n" COMMON_OPTIONS
                     : "options:\n" COMMON_OPTIONS;
}

void fw_write_usage(const char *program, bool dedicated, bool offers_new_game, fw_string *usage) {
    fw_string_format(usage,
                     "usage: %s [OPTION]... [+command args]...\n%s%s"
                     "  --help, --version\n"
                     "  +command args     a console command, such as +map start, +forward or +-forward",
                     program, first_options(dedicated),
                     offers_new_game ? "  --new-game DIR    write a small game to start your own from, and exit\n"
                                     : "");
}

static bool read_whole(const char *option, const char *text, double low, double high, int64_t *value, fw_error *error) {
    double number;
    if (!fw_parse_number(text, &number) || number != floor(number) || number < low || number > high) {
        return fw_fail(error, "%s takes a whole number from %.0f to %.0f, not '%s'", option, low, high, text);
    }
    *value = (int64_t)number;
    return true;
}

static bool add_path(fw_text_list *list, const char *option, const char *path, fw_path_kind kind, fw_error *error) {
    if (fw_os_path_kind(path) != kind) {
        return fw_fail(error, "%s %s: there is no such %s", option, path, kind == FW_PATH_FOLDER ? "folder" : "file");
    }
    fw_array_push(list, FW_MEM_GENERAL, path);
    return true;
}

static bool read_option(const char *option, const char *value, fw_arguments *arguments, fw_error *error) {
    int64_t number = 0;
    if (strcmp(option, "--content") == 0) {
        return add_path(&arguments->content, option, value, FW_PATH_FOLDER, error);
    }
    if (strcmp(option, "--vault") == 0) {
        return add_path(&arguments->vaults, option, value, FW_PATH_FILE, error);
    }
    if (strcmp(option, "--headless") == 0) {
        return read_whole(option, value, 0, 1e15, &arguments->headless_frames, error);
    }
    if (strcmp(option, "--port") == 0) {
        bool valid = read_whole(option, value, 0, UINT16_MAX, &number, error);
        fw_string_format(&arguments->commands, "hostport %d\n", (int)number);
        arguments->names_port = true;
        return valid;
    }
    if (strcmp(option, "-maxplayers") == 0) {
        bool valid = read_whole(option, value, 1, 512, &number, error);
        fw_string_format(&arguments->commands, "maxplayers %d\n", (int)number);
        return valid;
    }
    if (strcmp(option, "--export-editor-config") == 0) {
        arguments->editor_folder = value;
        return (*value && fw_os_path_kind(value) != FW_PATH_FILE) ||
               fw_fail(error, "%s takes a folder, not '%s'", option, value);
    }
    if (strcmp(option, "--new-game") == 0) {
        arguments->new_game_folder = value;
        return (*value && *value != '-') || fw_fail(error, "%s takes a folder, not '%s'", option, value);
    }
    if (strcmp(option, "--bind") == 0) {
        fw_string_format(&arguments->commands, "ip \"%s\"\n", value);
        return (*value && !strpbrk(value, "\"; \t\r\n")) || fw_fail(error, "--bind takes an address, not '%s'", value);
    }
    arguments->user_folder = value;
    return (*value && fw_os_path_kind(value) != FW_PATH_FILE) ||
           fw_fail(error, "--user-dir takes a folder, not '%s'", value);
}

static bool takes_value(const char *option, bool dedicated) {
    static const char *const options[] = {"--content",  "--vault",     "--user-dir",
                                          "--headless", "-maxplayers", "--export-editor-config",
                                          "--new-game", "--bind",      "--port"};
    bool found = false;
    for (size_t i = 0; i < FW_COUNT(options) - (dedicated ? 0 : 2); i++) {
        found |= strcmp(option, options[i]) == 0;
    }
    return found;
}

// "-5" and "-.5" are a command's arguments, and so is the "-attack" of an alias; a known option and "--" never are.
static bool ends_command(const char *word, bool dedicated) {
    double number;
    return (word[0] == '+' && word[1] && !fw_parse_number(word, &number)) || strncmp(word, "--", 2) == 0 ||
           takes_value(word, dedicated);
}

static void add_word(fw_string *commands, const char *word) {
    bool plain = *word && !strpbrk(word, " \t;{}()':") && !strstr(word, "//");
    fw_string_format(commands, plain || strchr(word, '"') ? " %s" : " \"%s\"", word);
}

static bool is_button(const char *word) {
    return word[0] == '+' && fw_is_button_name(word + 1);
}

// Gives the index of the first word that is not the command's.
static int read_command(int argc, char *const *argv, int index, bool dedicated, fw_string *commands) {
    // A button is its own command, so "+forward" means what "++forward" does.
    const char *name = argv[index] + !is_button(argv[index]);
    fw_string_format(commands, "%s", name);
    if (fw_name_equal(name, "map") && index + 1 < argc && !ends_command(argv[index + 1], dedicated)) {
        // It takes one word, so that a wrong option after it is not swallowed.
        add_word(commands, argv[index + 1]);
        fw_string_append(commands, "\n", 1);
        return index + 2;
    }
    int text_index = fw_name_equal(name, "bind") || fw_name_equal(name, "alias") ? index + 2 : 0;
    for (index++;
         index < argc && (!ends_command(argv[index], dedicated) || (index == text_index && is_button(argv[index])));
         index++) {
        add_word(commands, argv[index]);
    }
    fw_string_append(commands, "\n", 1);
    return index;
}

bool fw_parse_arguments(int argc, char *const *argv, bool dedicated, fw_arguments *arguments, fw_error *error) {
    *arguments = (fw_arguments){.headless_frames = -1};
    fw_string typed = {0};
    bool valid = true;
    for (int i = 1; i < argc && valid;) {
        const char *word = argv[i];
        if (word[0] == '+' && word[1]) {
            if (!arguments->first_map && fw_name_equal(word, "+map") && i + 1 < argc) {
                arguments->first_map = argv[i + 1];
            }
            i = read_command(argc, argv, i, dedicated, &typed);
        } else if (takes_value(word, dedicated)) {
            valid = i + 1 < argc ? read_option(word, argv[i + 1], arguments, error)
                                 : fw_fail(error, "%s needs a value", word);
            i += 2;
        } else {
            arguments->wants_help |= strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
            arguments->wants_version |= strcmp(word, "--version") == 0;
            valid = arguments->wants_help || arguments->wants_version || fw_fail(error, "unknown argument '%s'", word);
            i++;
        }
    }
    // Options come first wherever they stood, so that no `wait` holds them up.
    fw_string_format(&arguments->commands, "%s", typed.items ? typed.items : "");
    fw_array_free(&typed);
    return valid;
}

void fw_arguments_free(fw_arguments *arguments) {
    fw_array_free(&arguments->content);
    fw_array_free(&arguments->vaults);
    fw_array_free(&arguments->commands);
}
