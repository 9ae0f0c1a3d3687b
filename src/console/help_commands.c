// The commands that show what the console has.
#include "console/internal.h"

enum {
    FLAG_NAMES_SIZE = 128
};

// Each name has a space before it.
static void name_flags(uint32_t flags, char text[FLAG_NAMES_SIZE]) {
    static const struct {
        uint32_t flag;
        const char *name;
    } names[] = {
        {FW_CVAR_ARCHIVE, "archive"},       {FW_CVAR_CHEAT, "cheat"},
        {FW_CVAR_NOTIFY, "notify"},         {FW_CVAR_REPLICATED, "replicated"},
        {FW_CVAR_USERINFO, "userinfo"},     {FW_CVAR_PROTECTED, "protected"},
        {FW_CVAR_HIDDEN, "hidden"},         {FW_CVAR_DEVELOPMENT_ONLY, "developmentonly"},
        {FW_CVAR_PLAYER_COMMAND, "player"}, {FW_CVAR_SERVER_CAN_EXECUTE, "server_can_execute"},
    };
    text[0] = 0;
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        size_t length = strlen(text);
        if (flags & names[i].flag) {
            fw_format(text + length, FLAG_NAMES_SIZE - length, " %s", names[i].name);
        }
    }
}

static void print_value(const fw_convar *convar) {
    char range[96] = "";
    if (convar->numeric && convar->min < convar->max) {
        fw_format(range, sizeof range, " min. %.10g max. %.10g", convar->min, convar->max);
    }
    bool secret = convar->symbol->flags & FW_CVAR_PROTECTED && *convar->initial;
    fw_print("\"%s\" = \"%s\" ( def. \"%s\" )%s", convar->symbol->name, fw_convar_shown_text(convar),
             secret ? "***" : convar->initial, range);
}

void fw_describe_symbol(const fw_symbol *symbol) {
    switch (symbol->kind) {
    case FW_SYMBOL_ALIAS:
        fw_print("alias %s \"%s\"", symbol->name, symbol->text.items);
        break;
    case FW_SYMBOL_COMMAND:
        fw_print("\"%s\"", symbol->name);
        break;
    case FW_SYMBOL_CONVAR:
        print_value(&symbol->convar);
        break;
    case FW_SYMBOL_REMOVED:
        return;
    }
    char flags[FLAG_NAMES_SIZE];
    name_flags(symbol->flags, flags);
    if (*flags) {
        fw_print("%s", flags);
    }
    if (*symbol->help) {
        fw_print(" - %s", symbol->help);
    }
}

static void help(const fw_command_call *call) {
    if (call->count < 2) {
        fw_print("help NAME describes a command or convar, find TEXT searches them, and cvarlist lists them all.");
        return;
    }
    const fw_symbol *symbol = fw_find_usable_symbol(call->console, call->words[1]);
    if (symbol) {
        fw_describe_symbol(symbol);
    } else {
        fw_buffer_warn(call->console->buffer, "help: no command or convar is named \"%.128s\"", call->words[1]);
    }
}

typedef bool symbol_filter(const fw_symbol *symbol, const fw_command_call *call);

static uint32_t print_matches(const fw_command_call *call, symbol_filter *matches, void (*print)(const fw_symbol *)) {
    fw_console *console = call->console;
    fw_sort_symbols(console);
    uint32_t count = 0;
    for (uint32_t i = 0; i < console->sorted.count; i++) {
        const fw_symbol *symbol = console->sorted.items[i];
        if (symbol->kind != FW_SYMBOL_ALIAS && fw_symbol_is_listed(console, symbol) && matches(symbol, call)) {
            print(symbol);
            count++;
        }
    }
    return count;
}

static bool mentions_every_word(const fw_symbol *symbol, const fw_command_call *call) {
    for (int i = 1; i < call->count; i++) {
        if (!fw_name_contains(symbol->name, call->words[i]) && !fw_name_contains(symbol->help, call->words[i])) {
            return false;
        }
    }
    return true;
}

static void find(const fw_command_call *call) {
    if (call->count < 2) {
        fw_buffer_warn(call->console->buffer, "Usage: find TEXT...");
    } else if (!print_matches(call, mentions_every_word, fw_describe_symbol)) {
        fw_print("No command or convar mentions %s", call->raw);
    }
}

static bool differs(const fw_symbol *symbol, const fw_command_call *call) {
    (void)call;
    return symbol->kind == FW_SYMBOL_CONVAR && !fw_convar_is_default(&symbol->convar);
}

static void differences(const fw_command_call *call) {
    if (!print_matches(call, differs, fw_describe_symbol)) {
        fw_print("Every convar has its default value");
    }
}

static bool has_prefix(const fw_symbol *symbol, const fw_command_call *call) {
    return call->count < 2 || fw_name_starts_with(symbol->name, call->words[1]);
}

static void print_row(const fw_symbol *symbol) {
    char flags[FLAG_NAMES_SIZE];
    name_flags(symbol->flags, flags);
    fw_print("%-26s : %-8s :%-18s : %s", symbol->name,
             symbol->kind == FW_SYMBOL_CONVAR ? fw_convar_shown_text(&symbol->convar) : "cmd", flags, symbol->help);
}

static void cvarlist(const fw_command_call *call) {
    fw_print("%u convars and commands", print_matches(call, has_prefix, print_row));
}

void fw_add_help_commands(fw_console *console) {
    static const fw_command_desc commands[] = {
        {.name = "help", .run = help, .help = "help NAME: describe a command, convar or alias"},
        {.name = "find", .run = find, .help = "find TEXT...: search the names and help of commands and convars"},
        {.name = "differences", .run = differences, .help = "Show the convars that are not at their defaults"},
        {.name = "cvarlist", .run = cvarlist, .help = "cvarlist [PREFIX]: list the convars and commands"},
    };
    for (size_t i = 0; i < FW_COUNT(commands); i++) {
        fw_add_command(console, &commands[i]);
    }
    fw_console_set_completer(console, "help", fw_list_symbol_names, console);
}
