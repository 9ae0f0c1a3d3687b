// Console variables, commands and requests. Names ignore letter case.
#ifndef FLYWHEEL_CONSOLE_H
#define FLYWHEEL_CONSOLE_H

#include <stdbool.h>
#include <stdint.h>

#include "flywheel/trace.h"

typedef struct fw_console fw_console;
typedef struct fw_convar fw_convar;

/// Flags of convars and commands. Those that Source has keep its bit.
enum {
    FW_CVAR_DEVELOPMENT_ONLY = 1 << 1, ///< Unknown to the console unless `developer` is on
    FW_CVAR_HIDDEN = 1 << 4,           ///< Left out of lists, search and completion
    FW_CVAR_PROTECTED = 1 << 5,        ///< A secret: output says only whether it is set
    FW_CVAR_ARCHIVE = 1 << 7,          ///< Saved in config.cfg
    FW_CVAR_NOTIFY = 1 << 8,           ///< Changes are announced
    FW_CVAR_USERINFO = 1 << 9,         ///< A client's setting that the server may read
    FW_CVAR_REPLICATED = 1 << 13,      ///< The server's value binds its clients
    FW_CVAR_CHEAT = 1 << 14,           ///< Needs `sv_cheats 1`; a convar is reset when that ends
    FW_CVAR_INTEGER = 1 << 24,         ///< A number is cut to a whole one
    FW_CVAR_NEEDS_MAP = 1 << 25,       ///< A command that waits for a requested map to load before it runs
    /// A command that any player may give. A remote client sends it to the server, which runs it with `player` set and
    /// sends back what it prints. Its arguments are a stranger's.
    FW_CVAR_PLAYER_COMMAND = 1 << 26,
    FW_CVAR_SERVER_CAN_EXECUTE = 1 << 28, ///< A remote server may have this client run the command, or set the convar
};

typedef struct fw_convar_desc {
    const char *name;
    const char *initial; ///< The default. If it is a number, only numbers are accepted
    const char *help;
    uint32_t flags;
    double min, max; ///< If min < max, values are clamped to this range
    void (*changed)(fw_convar *convar, void *user);
    void *user;
} fw_convar_desc;

/// Copies the description. The convar lives as long as the console. A taken or malformed name logs an error and gives
/// NULL.
fw_convar *fw_add_convar(fw_console *console, const fw_convar_desc *desc);
/// NULL if there is none, which the four below read as 0 or "".
fw_convar *fw_find_convar(const fw_console *console, const char *name);
float fw_convar_float(const fw_convar *convar);
int fw_convar_int(const fw_convar *convar);
bool fw_convar_bool(const fw_convar *convar);
/// Valid until the value changes.
const char *fw_convar_text(const fw_convar *convar);
/// Sets it as code does, whatever `sv_cheats` is. A refused value logs the cause and gives false.
bool fw_convar_set(fw_convar *convar, const char *text);
bool fw_convar_set_float(fw_convar *convar, float value);

/// One run of a command. The strings last until it returns.
typedef struct fw_command_call {
    fw_console *console;
    int count;                ///< Of words, the command's name included
    const char *const *words; ///< Without their quotes
    const char *raw;          ///< Everything after the name, as typed
    fw_entity player;         ///< Who issued it; none for a dedicated server's own console
    void *user;
} fw_command_call;

typedef struct fw_command_desc {
    const char *name;
    const char *help;
    uint32_t flags;
    /// If NULL, the command posts a request whose kind is its name and whose payload is its raw arguments.
    void (*run)(const fw_command_call *call);
    void *user;
} fw_command_desc;

/// Copies the description. A taken or malformed name logs an error and gives false.
bool fw_add_command(fw_console *console, const fw_command_desc *desc);
/// Adds text to the end of the command buffer, to run at the next `frame.console`. False if the buffer is full.
bool fw_console_queue(fw_console *console, const char *text);

/// How commands and entities ask for what only the engine, the host or the game can do.
typedef struct fw_request {
    const char *kind;
    const char *payload;
    fw_entity player;            ///< From a command: who issued it
    fw_entity caller, activator; ///< From an entity
    fw_entity input_caller;      ///< From fw_post_input_request(): whose output made the entity ask
} fw_request;

/// Copies both strings. The request is answered when the command returns.
void fw_post_request(const fw_command_call *call, const char *kind, const char *payload);

#endif
