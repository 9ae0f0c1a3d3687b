// The console as its owner sees it: the command buffer, requests, completion and saving.
#pragma once

#include "base/text.h"
#include "flywheel/console.h"

enum {
    FW_CONSOLE_WORD_LIMIT = 64,
    FW_CONSOLE_COMMAND_SIZE = 4096,
    FW_CONSOLE_NAME_SIZE = 64,
    FW_CONSOLE_VALUE_SIZE = 1024, // Of a convar's value or a key's bind
    FW_CONSOLE_BUFFER_LIMIT = 16 << 20,
};

// How a change of an FW_CVAR_NOTIFY convar is announced, given its name and shown text.
#define FW_NOTIFY_FORMAT "Server cvar \"%s\" changed to %s"

// What the console needs from its owner. Any may be NULL.
typedef struct fw_console_desc {
    void *user;
    // Gives the decoded text of a path such as "cfg/autoexec.cfg", for `exec`.
    bool (*read_config)(void *user, const char *path, fw_bytes *text, fw_error *error);
    // Lets `execifexists` tell a missing file from one that cannot be read.
    bool (*config_exists)(void *user, const char *path);
    // Called for each request, in order, once the command that posted it has returned. False if nobody took it, which
    // the console reports.
    bool (*answer)(void *user, const fw_request *request);
    // While true, the buffer stops before an FW_CVAR_NEEDS_MAP command.
    bool (*map_is_pending)(void *user);
    // The player who issues this console's commands.
    fw_entity (*local_player)(void *user);
    // While true, such a command or an FW_CVAR_PLAYER_COMMAND holds up only its own block, as this may take long.
    bool (*is_connecting)(void *user);
    // Offered each FW_CVAR_PLAYER_COMMAND, and under the name "cmd" what follows that. True if it went to a server.
    bool (*forward)(void *user, const char *name, const char *command);
    // After any convar has changed.
    void (*convar_changed)(void *user, const fw_convar *convar);
    // The front of a split console needs the whole of it: this must unite it and replay the journal.
    void (*end_split)(void *user);
    // Before any command runs.
    void (*note_command)(void *user, const char *name);
    // Whether an unknown command in this config is passed over in silence.
    bool (*excuses_unknown)(void *user, const char *config);
} fw_console_desc;

// It comes with its own commands (alias, exec, wait, find...) and the convars `sv_cheats` and `developer`.
fw_console *fw_console_create(const fw_console_desc *desc);
void fw_console_destroy(fw_console *console);

// One pass over the buffer. `wait N` holds the rest of its own block (one call of fw_console_queue(), with all that its
// aliases and configs put in) until the Nth pass after this one; other blocks go on.
void fw_console_run(fw_console *console);
// The same, without counting as a pass for `wait`.
void fw_console_run_due(fw_console *console);
// Queues text and runs it ahead of all that waits. Not from inside a command.
void fw_console_run_first(fw_console *console, const char *text);
// The path of the config that the running command stands in, or NULL.
const char *fw_console_running_config(const fw_console *console);

// These run one command from the other end of a connection, now, if it has FW_CVAR_PLAYER_COMMAND or
// FW_CVAR_SERVER_CAN_EXECUTE. Any other gets a warning.
void fw_console_run_for_player(fw_console *console, const char *command, fw_entity player);
void fw_console_run_for_server(fw_console *console, const char *command);
// Gives an FW_CVAR_REPLICATED convar a server's value, and ignores any other name. Until the convars are unbound the
// player cannot change it, and its own value is the one that code sets and that is saved.
void fw_console_bind_convar(fw_console *console, const char *name, const char *text);
void fw_console_unbind_convars(fw_console *console);

// Leaves the console to one other thread, and makes the caller its front. The front goes on seeing the convars as they
// were, with its own changes; those and the text that it queues wait in a journal. It may not run commands.
void fw_console_split(fw_console *console);
// For the front, once the other thread has stopped. The journal stays until it is replayed.
void fw_console_unite(fw_console *console);
void fw_console_replay(fw_console *console);
bool fw_console_is_front(const fw_console *console);
bool fw_console_has_journal(const fw_console *console);
// Whether fw_console_run_due() would find anything to do.
bool fw_console_has_due_text(const fw_console *console);
// The same, counting what waits for a later pass.
bool fw_console_has_text(const fw_console *console);

// Takes a command or a convar away. A pointer to the convar stays good.
void fw_console_remove(fw_console *console, const char *name);

typedef void fw_visit_convar(fw_convar *convar, void *user);
void fw_console_visit_convars(const fw_console *console, uint32_t flag, fw_visit_convar *visit, void *user);
const char *fw_convar_name(const fw_convar *convar);
uint32_t fw_convar_flags(const fw_convar *convar);
const char *fw_convar_help(const fw_convar *convar);
// The value, or while a server's binds it the one that will come back.
const char *fw_convar_own_text(const fw_convar *convar);
// Whether the text's first word names a command, an alias or a convar.
bool fw_console_can_run(const fw_console *console, const char *text);
bool fw_convar_is_default(const fw_convar *convar);
// The value, or for a secret only whether there is one.
const char *fw_convar_shown_text(const fw_convar *convar);

// A command's words. They point into the struct itself, so it must not be copied.
typedef struct fw_words {
    int count;
    const char *items[FW_CONSOLE_WORD_LIMIT];
    char storage[2 * FW_CONSOLE_COMMAND_SIZE];
} fw_words;

// Splits one command, or a request's payload, as the console does. False past the limits.
bool fw_split_words(const char *text, fw_words *words);

typedef void fw_visit_text(const char *text, void *user);
// Visits every value that a command's first argument could have.
typedef void fw_list_arguments(void *owner, fw_visit_text *visit, void *user);
void fw_console_set_completer(fw_console *console, const char *command, fw_list_arguments *list, void *owner);
// Visits, in name order, each whole line that `line` could be completed to.
void fw_console_complete(fw_console *console, const char *line, fw_visit_text *visit, void *user);

// Appends the commands that restore the FW_CVAR_ARCHIVE convars, and the settings in cfg/config.cfg that this run had
// no use for, such as the window's in a headless run.
void fw_console_save_convars(const fw_console *console, fw_string *config);
