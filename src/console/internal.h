// What the console's own files share.
#pragma once

#include "base/arena.h"
#include "base/name_map.h"
#include "base/thread.h"
#include "console/buffer.h"

typedef enum fw_symbol_kind {
    FW_SYMBOL_COMMAND,
    FW_SYMBOL_CONVAR,
    FW_SYMBOL_ALIAS,
    FW_SYMBOL_REMOVED, // It is found by nothing, and waits for its name to be used again
} fw_symbol_kind;

struct fw_convar {
    fw_console *console;
    struct fw_symbol *symbol;
    const char *initial;
    double number, min, max;
    bool numeric;
    char *own_text; // While a server's value binds it
    void (*changed)(fw_convar *convar, void *user);

    // The value as the front of a split console has it.
    fw_string front_text;
    double front_number;
    bool front_is_stale;
};

// Whatever a command's first word can name.
typedef struct fw_symbol {
    fw_symbol_kind kind;
    const char *name, *help;
    uint32_t flags;
    void *user;
    fw_string text; // A convar's value or an alias's body
    fw_convar convar;
    void (*run)(const fw_command_call *call);
    fw_list_arguments *list_arguments;
    void *arguments_owner;
} fw_symbol;

// A line of config.cfg that could not be applied, kept so that saving does not lose it.
typedef struct fw_unused_setting {
    char *name;
    char *value; // NULL once a convar of that name has been set
} fw_unused_setting;

typedef struct fw_console_split_state {
    bool is_on;
    const fw_console *outer;       // What the front was the front of before
    FW_ARRAY(fw_convar *) stale;   // Changed by the other thread
    FW_ARRAY(fw_convar *) journal; // What the front has set, and NULL for text that it has queued
    FW_ARRAY(char) texts;          // One for each of those, ended by a zero
    fw_mutex names;                // Held to add a name, and to find a convar
} fw_console_split_state;

struct fw_console {
    fw_console_desc desc;
    fw_buffer *buffer;
    fw_arena arena; // Symbols and their fixed strings
    FW_ARRAY(fw_symbol *) symbols, sorted;
    fw_name_map symbol_indices;
    uint32_t alias_count;
    FW_ARRAY(fw_unused_setting) unused;
    fw_name_map unused_indices;
    FW_ARRAY(fw_request) requests;
    fw_arena request_texts;
    fw_convar *cheats, *developer;
    fw_console_split_state split;
    uint64_t warnings[64]; // Hashes of those given once; `split.names` guards them
    uint32_t warning_count;
};

// console.c: `text` is the whole command.
void fw_call_command(fw_console *console, const fw_symbol *command, const fw_words *words, const char *text,
                     fw_entity player);

// symbols.c
fw_symbol *fw_find_symbol(const fw_console *console, const char *name);
// The same, as a player finds it: development-only names need `developer`.
fw_symbol *fw_find_usable_symbol(const fw_console *console, const char *name);
// Takes the place of an alias of that name. Logs an error and gives NULL if the name is malformed or otherwise taken.
fw_symbol *fw_add_symbol(fw_console *console, fw_symbol_kind kind, const char *name, const char *help, uint32_t flags);
void fw_symbol_set_text(fw_symbol *symbol, const char *text);
bool fw_symbol_is_listed(const fw_console *console, const fw_symbol *symbol);
// Brings `sorted` up to date.
void fw_sort_symbols(fw_console *console);

// convar.c
// Sets it as a player does, so cheats need `sv_cheats`.
bool fw_convar_request(fw_convar *convar, const char *text);
// Runs a command whose first word is the convar's name.
void fw_convar_command(fw_convar *convar, const char *arguments);
// Sets it unannounced, even while it is bound.
void fw_convar_impose(fw_convar *convar, const char *text);
// The shortest text that gives the number back, to a float's precision.
void fw_format_convar_number(char *buffer, size_t size, double number);

// split.c
void fw_update_front(fw_convar *convar);
void fw_note_stored(fw_convar *convar);
// These two give false if the caller is not the front, or no longer, and must do the work itself.
bool fw_journal_text(fw_console *console, const char *text);
bool fw_journal_value(fw_convar *convar, const char *text, double number);
void fw_wait_for_whole_console(const fw_console *console);

// saving.c
// Keeps the running command if it is a setting in config.cfg.
void fw_keep_unused_setting(fw_console *console, const char *name, const char *arguments);
fw_unused_setting *fw_find_unused_setting(const fw_console *console, const char *name);

// script_commands.c, help_commands.c, remote.c
void fw_add_remote_commands(fw_console *console);
void fw_add_script_commands(fw_console *console);
void fw_add_help_commands(fw_console *console);
void fw_describe_symbol(const fw_symbol *symbol);

// completion.c; their owner is the console
fw_list_arguments fw_list_symbol_names, fw_list_convar_names;
