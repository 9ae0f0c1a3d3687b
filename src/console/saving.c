#include "console/internal.h"
#include "console/syntax.h"

enum {
    UNUSED_SETTING_LIMIT = 1 << 14
};

void fw_keep_unused_setting(fw_console *console, const char *name, const char *arguments) {
    const char *config = fw_buffer_config(console->buffer);
    fw_words words;
    if (!config || !fw_name_equal(config, "cfg/config.cfg") || !fw_is_console_name(name) ||
        !fw_split_words(arguments, &words) || words.count != 1 || fw_why_unsavable(words.items[0])) {
        return;
    }
    uint32_t index = console->unused.count;
    if (!fw_name_map_get(&console->unused_indices, name, &index)) {
        if (index == UNUSED_SETTING_LIMIT) {
            return;
        }
        fw_unused_setting added = {.name = fw_arena_strdup(&console->arena, name)};
        fw_array_push(&console->unused, FW_MEM_CONSOLE, added);
        fw_name_map_set(&console->unused_indices, added.name, index);
    }
    fw_free(console->unused.items[index].value);
    console->unused.items[index].value = fw_strdup(FW_MEM_CONSOLE, words.items[0]);
}

fw_unused_setting *fw_find_unused_setting(const fw_console *console, const char *name) {
    uint32_t index;
    bool found = fw_name_map_get(&console->unused_indices, name, &index) && console->unused.items[index].value;
    return found ? &console->unused.items[index] : NULL;
}

void fw_console_save_convars(const fw_console *console, fw_string *config) {
    fw_wait_for_whole_console(console);
    for (uint32_t i = 0; i < console->symbols.count; i++) {
        const fw_symbol *symbol = console->symbols.items[i];
        if (symbol->kind == FW_SYMBOL_CONVAR && symbol->flags & FW_CVAR_ARCHIVE &&
            !fw_find_unused_setting(console, symbol->name)) {
            fw_string_format(config, "%s \"%s\"\n", symbol->name,
                             symbol->convar.own_text ? symbol->convar.own_text : symbol->text.items);
        }
    }
    for (uint32_t i = 0; i < console->unused.count; i++) {
        const fw_unused_setting *setting = &console->unused.items[i];
        if (setting->value) {
            fw_string_format(config, "%s \"%s\"\n", setting->name, setting->value);
        }
    }
}
