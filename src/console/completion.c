#include <stdlib.h>

#include "console/internal.h"
#include "console/syntax.h"

static void list_names(fw_console *console, bool only_convars, fw_visit_text *visit, void *user) {
    for (uint32_t i = 0; i < console->symbols.count; i++) {
        const fw_symbol *symbol = console->symbols.items[i];
        if (fw_symbol_is_listed(console, symbol) && (!only_convars || symbol->kind == FW_SYMBOL_CONVAR)) {
            visit(symbol->name, user);
        }
    }
}

void fw_list_symbol_names(void *owner, fw_visit_text *visit, void *user) {
    list_names(owner, false, visit, user);
}

void fw_list_convar_names(void *owner, fw_visit_text *visit, void *user) {
    list_names(owner, true, visit, user);
}

void fw_console_set_completer(fw_console *console, const char *command, fw_list_arguments *list, void *owner) {
    fw_symbol *symbol = fw_find_symbol(console, command);
    if (symbol) {
        symbol->list_arguments = list;
        symbol->arguments_owner = owner;
    }
}

typedef struct candidates {
    const char *prefix;
    fw_arena texts;
    FW_ARRAY(const char *) words;
} candidates;

static void consider(const char *text, void *user) {
    candidates *found = user;
    // A file's name could otherwise bring a command of its own into the line.
    if (fw_name_starts_with(text, found->prefix) && !fw_why_unsavable(text)) {
        const char *copy = fw_arena_strdup(&found->texts, text);
        fw_array_push(&found->words, FW_MEM_CONSOLE, copy);
    }
}

static int compare_words(const void *a, const void *b) {
    int order = fw_name_compare(*(const char *const *)a, *(const char *const *)b);
    return order ? order : strcmp(*(const char *const *)a, *(const char *const *)b);
}

// NULL if the line ends in a comment.
static const char *last_command(const char *line) {
    uint32_t unused = 0;
    for (;;) {
        line += strspn(line, "; \t");
        const char *end = line + fw_command_length(line);
        end += strspn(end, " \t");
        if (*end != ';') {
            return *end ? NULL : line;
        }
        line = fw_skip_to_command(end, &unused);
    }
}

void fw_console_complete(fw_console *console, const char *line, fw_visit_text *visit, void *user) {
    const char *command = last_command(line);
    fw_words words;
    if (!command || !fw_split_words(command, &words) || words.count == 0) {
        return;
    }
    fw_wait_for_whole_console(console);
    candidates found = {.prefix = command, .texts.tag = FW_MEM_CONSOLE};
    const char *start = command;
    if (!strpbrk(command, " \t")) {
        fw_list_symbol_names(console, consider, &found);
    } else {
        const fw_symbol *symbol = fw_find_usable_symbol(console, words.items[0]);
        start = fw_after_first_word(command);
        found.prefix = start + (*start == '"');
        if (symbol && symbol->list_arguments) {
            symbol->list_arguments(symbol->arguments_owner, consider, &found);
        }
    }
    if (found.words.count) {
        qsort(found.words.items, found.words.count, sizeof *found.words.items, compare_words);
    }
    for (uint32_t i = 0; i < found.words.count; i++) {
        const char *word = found.words.items[i];
        const char *quote = fw_is_console_name(word) ? "" : "\"";
        char whole[FW_CONSOLE_COMMAND_SIZE];
        if ((i == 0 || !fw_name_equal(word, found.words.items[i - 1])) &&
            fw_format(whole, sizeof whole, "%.*s%s%s%s", (int)(start - line), line, quote, word, quote)) {
            visit(whole, user);
        }
    }
    fw_array_free(&found.words);
    fw_arena_free(&found.texts);
}
