// One visit to a remote console: it logs in, runs the commands that it is given, prints their output, and leaves.
#pragma once

#include "base/address.h"

typedef struct fw_rcon_client fw_rcon_client;

// The host may be a name. Neither it nor the password needs to last.
fw_rcon_client *fw_rcon_client_start(const char *host, uint16_t default_port, const char *password, double now);
// NULL does nothing.
void fw_rcon_client_free(fw_rcon_client *client);
// False if it is too long, or too many wait.
bool fw_rcon_client_add(fw_rcon_client *client, const char *command);
// False once it is over. It has then logged any failure.
bool fw_rcon_client_poll(fw_rcon_client *client, double now);
