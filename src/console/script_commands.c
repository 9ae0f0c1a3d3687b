// The commands that scripts are made of.
#include <float.h>

#include "console/internal.h"
#include "console/syntax.h"

enum {
    ALIAS_LIMIT = 1 << 18,
    CONFIG_PATH_SIZE = 512,
};

static void usage(const fw_command_call *call, const char *arguments) {
    fw_buffer_warn(call->console->buffer, "Usage: %s %s", call->words[0], arguments);
}

static void echo(const fw_command_call *call) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    fw_join_arguments(call->raw, text);
    fw_print("%s", text);
}

static void list_aliases(fw_console *console) {
    fw_sort_symbols(console);
    for (uint32_t i = 0; i < console->sorted.count; i++) {
        if (console->sorted.items[i]->kind == FW_SYMBOL_ALIAS) {
            fw_describe_symbol(console->sorted.items[i]);
        }
    }
}

static fw_symbol *add_alias(fw_console *console, const char *name) {
    if (!fw_is_console_name(name)) {
        fw_buffer_warn(console->buffer, "alias: \"%.128s\" is not one word of up to %d bytes", name,
                       FW_CONSOLE_NAME_SIZE - 1);
        return NULL;
    }
    if (console->alias_count == ALIAS_LIMIT) {
        fw_buffer_warn(console->buffer, "alias: there are already %d aliases", ALIAS_LIMIT);
        return NULL;
    }
    console->alias_count++;
    return fw_add_symbol(console, FW_SYMBOL_ALIAS, name, NULL, 0);
}

static void alias(const fw_command_call *call) {
    if (call->count == 1) {
        list_aliases(call->console);
        return;
    }
    fw_symbol *symbol = fw_find_symbol(call->console, call->words[1]);
    if (symbol && symbol->kind != FW_SYMBOL_ALIAS) {
        fw_buffer_warn(call->console->buffer, "alias: \"%s\" is already a %s", symbol->name,
                       symbol->kind == FW_SYMBOL_CONVAR ? "convar" : "command");
        return;
    }
    symbol = symbol ? symbol : add_alias(call->console, call->words[1]);
    if (symbol) {
        char body[FW_CONSOLE_COMMAND_SIZE];
        fw_join_arguments(fw_after_first_word(call->raw), body);
        fw_symbol_set_text(symbol, body);
    }
}

static void run_config(const fw_command_call *call, bool optional) {
    if (call->count < 2) {
        usage(call, "NAME");
        return;
    }
    fw_console *console = call->console;
    const fw_console_desc *owner = &console->desc;
    const char *name = call->words[1];
    char path[CONFIG_PATH_SIZE];
    if (!fw_format(path, sizeof path, "cfg/%s%s", name, fw_name_ends_with(name, ".cfg") ? "" : ".cfg")) {
        fw_buffer_warn(console->buffer, "exec: the name \"%.32s...\" is too long", name);
        return;
    }
    fw_bytes text = {0};
    fw_error error;
    fw_error_set(&error, "%s: no such file", path);
    if (owner->read_config && owner->read_config(owner->user, path, &text, &error)) {
        const char *start = text.data ? (const char *)text.data : "";
        fw_buffer_insert(console->buffer, FW_TEXT_CONFIG, path, start, strnlen(start, text.size));
        fw_free(text.data);
    } else if (!optional || (owner->config_exists && owner->config_exists(owner->user, path))) {
        fw_buffer_warn(console->buffer, "exec: %s", error.message);
    }
}

static void exec(const fw_command_call *call) {
    run_config(call, false);
}

static void exec_if_exists(const fw_command_call *call) {
    run_config(call, true);
}

static void wait_frames(const fw_command_call *call) {
    double frames = 1;
    if (call->count > 1 && (!fw_parse_number(call->words[1], &frames) || frames < 0)) {
        usage(call, "[FRAMES]");
        frames = 1;
    }
    fw_buffer_wait(call->console->buffer, (uint32_t)fmin(frames, UINT32_MAX));
}

static fw_convar *named_convar(const fw_command_call *call) {
    fw_symbol *symbol = fw_find_usable_symbol(call->console, call->words[1]);
    if (!symbol || symbol->kind != FW_SYMBOL_CONVAR) {
        fw_buffer_warn(call->console->buffer, "%s: \"%.128s\" is not a convar", call->words[0], call->words[1]);
        return NULL;
    }
    return &symbol->convar;
}

static bool has_value(const fw_convar *convar, const char *text) {
    double number;
    if (convar->numeric) {
        return fw_parse_number(text, &number) && number == convar->number;
    }
    return strcmp(fw_convar_text(convar), text) == 0;
}

static void toggle(const fw_command_call *call) {
    if (call->count < 2) {
        usage(call, "CONVAR [VALUE]...");
        return;
    }
    fw_convar *convar = named_convar(call);
    if (!convar) {
        return;
    }
    const char *next = call->count > 2 ? call->words[2] : fw_convar_bool(convar) ? "0" : "1";
    for (int i = 2; i + 1 < call->count; i++) {
        if (has_value(convar, call->words[i])) {
            next = call->words[i + 1];
            break;
        }
    }
    fw_convar_request(convar, next);
}

typedef struct adjustment {
    fw_convar *convar;
    double min, max, amount;
} adjustment;

static bool read_adjustment(const fw_command_call *call, const char *arguments, adjustment *read) {
    if (call->count != 5 || !fw_parse_number(call->words[2], &read->min) ||
        !fw_parse_number(call->words[3], &read->max) || !fw_parse_number(call->words[4], &read->amount) ||
        read->min > read->max) {
        usage(call, arguments);
        return false;
    }
    read->convar = named_convar(call);
    return read->convar != NULL;
}

static void request_number(fw_convar *convar, double number) {
    char text[32];
    fw_format_convar_number(text, sizeof text, number);
    fw_convar_request(convar, text);
}

static void incrementvar(const fw_command_call *call) {
    adjustment step;
    if (read_adjustment(call, "CONVAR MIN MAX STEP", &step)) {
        // Rounding must not make 0.2 + 0.1 pass a limit of 0.3.
        double slack = fabs(step.amount) * FLT_EPSILON;
        double sum = step.convar->number + step.amount;
        request_number(step.convar, sum > step.max + slack ? step.min : sum < step.min - slack ? step.max : sum);
    }
}

static void multvar(const fw_command_call *call) {
    adjustment factor;
    if (read_adjustment(call, "CONVAR MIN MAX FACTOR", &factor)) {
        request_number(factor.convar, fmin(fmax(factor.convar->number * factor.amount, factor.min), factor.max));
    }
}

void fw_add_script_commands(fw_console *console) {
    static const fw_command_desc commands[] = {
        {.name = "alias", .run = alias, .help = "alias NAME COMMANDS: name some commands. Alone, list the aliases"},
        {.name = "echo", .run = echo, .flags = FW_CVAR_SERVER_CAN_EXECUTE, .help = "echo TEXT: print it"},
        {.name = "exec", .run = exec, .help = "exec NAME: run cfg/NAME.cfg"},
        {.name = "execifexists", .run = exec_if_exists, .help = "execifexists NAME: run cfg/NAME.cfg if it is there"},
        {.name = "wait", .run = wait_frames, .help = "wait [FRAMES]: hold the rest of this script"},
        {.name = "toggle", .run = toggle, .help = "toggle CONVAR [VALUE]...: flip it, or go to the next value listed"},
        {.name = "incrementvar", .run = incrementvar, .help = "incrementvar CONVAR MIN MAX STEP: add, wrapping round"},
        {.name = "multvar", .run = multvar, .help = "multvar CONVAR MIN MAX FACTOR: multiply, within the limits"},
    };
    for (size_t i = 0; i < FW_COUNT(commands); i++) {
        fw_add_command(console, &commands[i]);
    }
    fw_console_set_completer(console, "toggle", fw_list_convar_names, console);
    fw_console_set_completer(console, "incrementvar", fw_list_convar_names, console);
    fw_console_set_completer(console, "multvar", fw_list_convar_names, console);
}
