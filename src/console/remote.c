// What crosses between a server's console and its clients': commands in both directions, and replicated convars.
#include "console/internal.h"
#include "console/syntax.h"

// The text is never cut at semicolons and no alias is followed, so it can do nothing but what its first word allows.
static bool run_if_flagged(fw_console *console, const char *text, uint32_t flag, fw_entity player) {
    fw_words words;
    bool is_whole = fw_split_words(text, &words);
    // Chat reads its text as typed, so that may have any number of words.
    bool can_run = words.count > 0 &&
                   (is_whole || fw_name_equal(words.items[0], "say") || fw_name_equal(words.items[0], "say_team"));
    fw_symbol *symbol = can_run ? fw_find_usable_symbol(console, words.items[0]) : NULL;
    if (!symbol || !(symbol->flags & flag)) {
        return false;
    }
    if (symbol->kind == FW_SYMBOL_COMMAND) {
        fw_call_command(console, symbol, &words, text, player);
        return true;
    }
    if (flag == FW_CVAR_SERVER_CAN_EXECUTE) {
        fw_convar_command(&symbol->convar, fw_after_first_word(text));
    }
    return flag == FW_CVAR_SERVER_CAN_EXECUTE;
}

void fw_console_run_for_player(fw_console *console, const char *command, fw_entity player) {
    if (!run_if_flagged(console, command, FW_CVAR_PLAYER_COMMAND, player)) {
        fw_warn("The server takes no such command from players: %.64s", command);
    }
}

void fw_console_run_for_server(fw_console *console, const char *command) {
    if (!run_if_flagged(console, command, FW_CVAR_SERVER_CAN_EXECUTE, (fw_entity){0})) {
        fw_warn("Refused a command from the server: %.64s", command);
    }
}

static void send_to_server(const fw_command_call *call) {
    const fw_console_desc *owner = &call->console->desc;
    if (call->count < 2) {
        fw_buffer_warn(call->console->buffer, "Usage: cmd COMMAND [ARGUMENT]...");
    } else if (!owner->forward || !owner->forward(owner->user, call->words[0], call->raw)) {
        fw_console_run_for_player(call->console, call->raw, call->player);
    }
}

void fw_add_remote_commands(fw_console *console) {
    fw_add_command(console, &(fw_command_desc){"cmd", "cmd COMMAND: have the server run a player's command",
                                               FW_CVAR_NEEDS_MAP, .run = send_to_server});
}

void fw_console_visit_convars(const fw_console *console, uint32_t flag, fw_visit_convar *visit, void *user) {
    for (uint32_t i = 0; i < console->symbols.count; i++) {
        fw_symbol *symbol = console->symbols.items[i];
        if (symbol->kind == FW_SYMBOL_CONVAR && symbol->flags & flag) {
            visit(&symbol->convar, user);
        }
    }
}

void fw_console_bind_convar(fw_console *console, const char *name, const char *text) {
    fw_convar *convar = fw_find_convar(console, name);
    if (convar && convar->symbol->flags & FW_CVAR_REPLICATED) {
        convar->own_text = convar->own_text ? convar->own_text : fw_strdup(FW_MEM_CONSOLE, fw_convar_text(convar));
        fw_convar_impose(convar, text);
    }
}

static void unbind(fw_convar *convar, void *user) {
    (void)user;
    char *own = convar->own_text;
    convar->own_text = NULL;
    if (own) {
        fw_convar_impose(convar, own);
    }
    fw_free(own);
}

void fw_console_unbind_convars(fw_console *console) {
    fw_console_visit_convars(console, FW_CVAR_REPLICATED, unbind, NULL);
}
