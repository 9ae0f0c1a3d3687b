// A client's connection to a remote server, from the handshake to its end. The engine loads the maps that it asks for.
#pragma once

#include "client/remote.h"
#include "console/console.h"
#include "net/dialer.h"
#include "net/session_messages.h"

typedef struct fw_session_desc {
    fw_client *client;
    fw_console *console;
    fw_port *port; // Taken over, also after a failure
    fw_address server;
    const char *password;
    double timeout;
    void *user;
    void (*chat)(void *user, const char *line);
} fw_session_desc;

typedef struct fw_session {
    fw_session_desc desc;
    fw_dialer *dialer;
    fw_channel *channel; // NULL before the handshake is done, and after the end
    bool was_connected, has_ended;
    fw_ending ending;
    double now;
    FW_ARRAY(uint8_t) inbox; // Session messages, each after its size

    // The map that the server has named, while it is still to be loaded.
    bool wants_map;
    char map[FW_SESSION_TEXT_SIZE];
    uint32_t map_serial;
    uint64_t map_checksum;
} fw_session;

// NULL on failure.
fw_session *fw_session_open(const fw_session_desc *desc, double now, fw_error *error);
// Tells the server the reason, unless the connection has ended.
void fw_session_free(fw_session *session, const char *reason);
// The same at the next flush, which sets `has_ended`.
void fw_session_close(fw_session *session, const char *reason);

// No game code runs in these two.
void fw_session_poll(fw_session *session, double now);
void fw_session_flush(fw_session *session, double now);
// Acts on the session messages that have arrived, then lets the client read the rest.
void fw_session_read(fw_session *session);

// Says that the wanted map is loaded.
void fw_session_say_ready(fw_session *session);
void fw_session_send_command(fw_session *session, const char *command);
// Sends it if it is userinfo.
void fw_session_tell_convar(fw_session *session, const fw_convar *convar);
