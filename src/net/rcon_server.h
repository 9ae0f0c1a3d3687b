// The remote console's server: connections, logins and their limits. What a command does is the owner's business.
#pragma once

#include "net/rcon_failures.h"
#include "net/rcon_frame.h"

enum {
    FW_RCON_GUEST_LIMIT = 32, // Connections that have not logged in
    FW_RCON_OPERATOR_LIMIT = 16,
    FW_RCON_LOGIN_SECONDS = 10,
    FW_RCON_STALL_SECONDS = 30, // For which output may go unread
    FW_RCON_COMMANDS_A_TURN = 4,
};

typedef struct fw_rcon_server fw_rcon_server;

typedef struct fw_rcon_owner {
    void *user;
    bool (*refuses)(void *user, const fw_address *peer);
    bool (*trusts)(void *user, const fw_address *peer); // Then its failures never ban it
    void (*run)(void *user, const fw_address *peer, const char *command, fw_string *output);
} fw_rcon_owner;

// It lets nobody in until it has a password. NULL on failure.
fw_rcon_server *fw_rcon_server_open(const fw_address *local, const fw_rcon_owner *owner, fw_error *error);
void fw_rcon_server_close(fw_rcon_server *server);
const fw_address *fw_rcon_server_address(const fw_rcon_server *server);
// Readable while a turn would find work.
int fw_rcon_server_descriptor(const fw_rcon_server *server);
// A new one lifts the bans, and ends the logins but that of a command which is running.
void fw_rcon_server_set_password(fw_rcon_server *server, const char *password);
// One turn, of bounded work.
void fw_rcon_serve(fw_rcon_server *server, const fw_rcon_ban_rules *rules, double now);
