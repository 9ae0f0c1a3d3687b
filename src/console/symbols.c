#include <stdlib.h>

#include "console/internal.h"
#include "console/syntax.h"

static fw_symbol *find_even_removed(const fw_console *console, const char *name) {
    uint32_t index;
    return fw_name_map_get(&console->symbol_indices, name, &index) ? console->symbols.items[index] : NULL;
}

fw_symbol *fw_find_symbol(const fw_console *console, const char *name) {
    fw_symbol *symbol = find_even_removed(console, name);
    return symbol && symbol->kind != FW_SYMBOL_REMOVED ? symbol : NULL;
}

static bool is_usable(const fw_console *console, const fw_symbol *symbol) {
    return !(symbol->flags & FW_CVAR_DEVELOPMENT_ONLY) || fw_convar_bool(console->developer);
}

fw_symbol *fw_find_usable_symbol(const fw_console *console, const char *name) {
    fw_symbol *symbol = fw_find_symbol(console, name);
    return symbol && is_usable(console, symbol) ? symbol : NULL;
}

bool fw_symbol_is_listed(const fw_console *console, const fw_symbol *symbol) {
    return !(symbol->flags & FW_CVAR_HIDDEN) && is_usable(console, symbol);
}

fw_symbol *fw_add_symbol(fw_console *console, fw_symbol_kind kind, const char *name, const char *help, uint32_t flags) {
    if (!name || !fw_is_console_name(name)) {
        fw_log(FW_LOG_ERROR, "\"%s\" cannot be a console name: it must be one word of up to %d bytes", name ? name : "",
               FW_CONSOLE_NAME_SIZE - 1);
        return NULL;
    }
    fw_symbol *symbol = fw_find_symbol(console, name);
    if (symbol && symbol->kind != FW_SYMBOL_ALIAS) {
        fw_log(FW_LOG_ERROR, "The console name \"%s\" is taken", name);
        return NULL;
    }
    symbol = find_even_removed(console, name);
    if (symbol) {
        fw_array_free(&symbol->convar.front_text);
    } else {
        symbol = fw_arena_alloc(&console->arena, sizeof *symbol);
        symbol->name = fw_arena_strdup(&console->arena, name);
        fw_name_map_set(&console->symbol_indices, symbol->name, console->symbols.count);
        fw_array_push(&console->symbols, FW_MEM_CONSOLE, symbol);
    }
    symbol->kind = kind;
    symbol->help = help ? fw_arena_strdup(&console->arena, help) : "";
    symbol->flags = flags;
    return symbol;
}

void fw_symbol_set_text(fw_symbol *symbol, const char *text) {
    size_t length = strlen(text);
    fw_array_reserve(&symbol->text, FW_MEM_CONSOLE, length + 1);
    symbol->text.count = 0;
    fw_string_append(&symbol->text, text, length);
}

bool fw_add_command(fw_console *console, const fw_command_desc *desc) {
    fw_wait_for_whole_console(console);
    fw_lock(&console->split.names);
    fw_symbol *symbol = fw_add_symbol(console, FW_SYMBOL_COMMAND, desc->name, desc->help, desc->flags);
    if (symbol) {
        symbol->run = desc->run;
        symbol->user = desc->user;
    }
    fw_unlock(&console->split.names);
    return symbol != NULL;
}

void fw_console_remove(fw_console *console, const char *name) {
    fw_wait_for_whole_console(console);
    fw_symbol *symbol = fw_find_symbol(console, name);
    if (symbol) {
        symbol->kind = FW_SYMBOL_REMOVED;
        symbol->flags = FW_CVAR_HIDDEN;
        symbol->run = NULL;
        symbol->convar.changed = NULL;
        fw_free(symbol->convar.own_text);
        symbol->convar.own_text = NULL;
    }
}

static int compare_symbols(const void *a, const void *b) {
    return fw_name_compare((*(fw_symbol *const *)a)->name, (*(fw_symbol *const *)b)->name);
}

void fw_sort_symbols(fw_console *console) {
    if (console->sorted.count == console->symbols.count) {
        return;
    }
    fw_array_reserve(&console->sorted, FW_MEM_CONSOLE, console->symbols.count);
    console->sorted.count = console->symbols.count;
    memcpy(console->sorted.items, console->symbols.items, console->sorted.count * sizeof(fw_symbol *));
    qsort(console->sorted.items, console->sorted.count, sizeof(fw_symbol *), compare_symbols);
}
