#include "console/internal.h"
#include "console/syntax.h"

void fw_post_request(const fw_command_call *call, const char *kind, const char *payload) {
    fw_console *console = call->console;
    fw_request request = {
        .kind = fw_arena_strdup(&console->request_texts, kind),
        .payload = fw_arena_strdup(&console->request_texts, payload ? payload : ""),
        .player = call->player,
    };
    fw_array_push(&console->requests, FW_MEM_CONSOLE, request);
}

static void answer_requests(fw_console *console) {
    for (uint32_t i = 0; i < console->requests.count; i++) {
        fw_request request = console->requests.items[i];
        if (!console->desc.answer || !console->desc.answer(console->desc.user, &request)) {
            fw_buffer_warn(console->buffer, "Nothing answers the request \"%s\"", request.kind);
        }
    }
    console->requests.count = 0;
    fw_arena_reset(&console->request_texts);
}

void fw_call_command(fw_console *console, const fw_symbol *command, const fw_words *words, const char *text,
                     fw_entity player) {
    const fw_console_desc *owner = &console->desc;
    if (command->flags & FW_CVAR_PLAYER_COMMAND && owner->forward && owner->forward(owner->user, command->name, text)) {
        return;
    }
    if (command->flags & FW_CVAR_CHEAT && !fw_convar_bool(console->cheats)) {
        fw_buffer_warn(console->buffer, "%s is a cheat: it needs sv_cheats 1", command->name);
        return;
    }
    if (owner->note_command) {
        owner->note_command(owner->user, command->name);
    }
    fw_command_call call = {
        .console = console,
        .count = words->count,
        .words = words->items,
        .raw = fw_after_first_word(text),
        .player = player,
        .user = command->user,
    };
    if (command->run) {
        command->run(&call);
    } else {
        fw_post_request(&call, command->name, call.raw);
    }
    if (console->requests.count) {
        answer_requests(console);
    }
}

static bool run_command(void *user, const char *text) {
    fw_console *console = user;
    fw_words words;
    if (!fw_split_words(text, &words)) {
        fw_buffer_warn(console->buffer, "Dropped a command of more than %d words: %.32s...", FW_CONSOLE_WORD_LIMIT,
                       text);
        return true;
    }
    if (words.count == 0) {
        return true;
    }
    const char *arguments = fw_after_first_word(text);
    fw_symbol *symbol = fw_find_usable_symbol(console, words.items[0]);
    const fw_console_desc *owner = &console->desc;
    if (!symbol) {
        const char *config = fw_buffer_config(console->buffer);
        if (!config || !owner->excuses_unknown || !owner->excuses_unknown(owner->user, config)) {
            fw_buffer_warn(console->buffer, "Unknown command \"%.128s\"", words.items[0]);
        }
        fw_keep_unused_setting(console, words.items[0], arguments);
        return true;
    }
    if (symbol->flags & (FW_CVAR_NEEDS_MAP | FW_CVAR_PLAYER_COMMAND) && owner->is_connecting &&
        owner->is_connecting(owner->user)) {
        fw_buffer_wait(console->buffer, 1);
        return false;
    }
    if (symbol->flags & FW_CVAR_NEEDS_MAP && owner->map_is_pending && owner->map_is_pending(owner->user)) {
        return false;
    }
    switch (symbol->kind) {
    case FW_SYMBOL_COMMAND:
        fw_call_command(console, symbol, &words, text,
                        owner->local_player ? owner->local_player(owner->user) : (fw_entity){0});
        break;
    case FW_SYMBOL_CONVAR:
        fw_convar_command(&symbol->convar, arguments);
        break;
    case FW_SYMBOL_ALIAS:
        fw_buffer_insert(console->buffer, FW_TEXT_ALIAS, symbol->name, symbol->text.items, symbol->text.count);
        break;
    case FW_SYMBOL_REMOVED:
        return false;
    }
    return true;
}

static void reset_cheats(fw_convar *cheats, void *user) {
    const fw_console *console = user;
    for (uint32_t i = 0; i < console->symbols.count && !fw_convar_bool(cheats); i++) {
        fw_symbol *symbol = console->symbols.items[i];
        if (symbol->kind == FW_SYMBOL_CONVAR && symbol->flags & FW_CVAR_CHEAT &&
            !fw_convar_is_default(&symbol->convar)) {
            fw_convar_set(&symbol->convar, symbol->convar.initial);
        }
    }
}

fw_console *fw_console_create(const fw_console_desc *desc) {
    fw_console *console = FW_NEW(FW_MEM_CONSOLE, fw_console);
    console->desc = desc ? *desc : (fw_console_desc){0};
    console->arena.tag = console->request_texts.tag = FW_MEM_CONSOLE;
    console->symbol_indices.tag = console->unused_indices.tag = FW_MEM_CONSOLE;
    console->buffer = fw_buffer_create(run_command, console);
    console->cheats = fw_add_convar(console, &(fw_convar_desc){
                                                 .name = "sv_cheats",
                                                 .initial = "0",
                                                 .help = "Allow the commands and convars that are marked as cheats",
                                                 .flags = FW_CVAR_NOTIFY | FW_CVAR_REPLICATED | FW_CVAR_INTEGER,
                                                 .max = 1,
                                                 .changed = reset_cheats,
                                                 .user = console,
                                             });
    console->developer = fw_add_convar(console, &(fw_convar_desc){
                                                    .name = "developer",
                                                    .initial = "0",
                                                    .help = "How much detail to log for developers",
                                                    .flags = FW_CVAR_INTEGER,
                                                    .max = 4,
                                                });
    fw_add_script_commands(console);
    fw_add_help_commands(console);
    fw_add_remote_commands(console);
    return console;
}

void fw_console_destroy(fw_console *console) {
    if (!console) {
        return;
    }
    for (uint32_t i = 0; i < console->symbols.count; i++) {
        fw_array_free(&console->symbols.items[i]->text);
        fw_free(console->symbols.items[i]->convar.own_text);
        fw_array_free(&console->symbols.items[i]->convar.front_text);
    }
    for (uint32_t i = 0; i < console->unused.count; i++) {
        fw_free(console->unused.items[i].value);
    }
    fw_buffer_destroy(console->buffer);
    fw_array_free(&console->symbols);
    fw_array_free(&console->sorted);
    fw_array_free(&console->unused);
    fw_array_free(&console->requests);
    fw_array_free(&console->split.stale);
    fw_array_free(&console->split.journal);
    fw_array_free(&console->split.texts);
    fw_name_map_free(&console->symbol_indices);
    fw_name_map_free(&console->unused_indices);
    fw_arena_free(&console->request_texts);
    fw_arena_free(&console->arena);
    fw_free(console);
}

bool fw_console_queue(fw_console *console, const char *text) {
    return fw_journal_text(console, text) || fw_buffer_queue(console->buffer, text);
}

void fw_console_run(fw_console *console) {
    fw_buffer_run(console->buffer, true);
}

void fw_console_run_due(fw_console *console) {
    fw_buffer_run(console->buffer, false);
}

bool fw_console_has_text(const fw_console *console) {
    return fw_buffer_has_text(console->buffer);
}

void fw_console_run_first(fw_console *console, const char *text) {
    if (fw_buffer_queue(console->buffer, text)) {
        fw_buffer_run_newest(console->buffer);
    }
}

const char *fw_console_running_config(const fw_console *console) {
    return fw_buffer_config(console->buffer);
}
