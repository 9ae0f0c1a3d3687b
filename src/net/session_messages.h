// The reliable messages about a connection itself; docs/multiplayer.md has the table. The first byte of a message is
// its kind, and those from FW_SESSION_KIND_LIMIT on are about the running map.
//
// Once connected, a client sends its SETTINGs. The server sends its CONVARs and a MAP. The client loads that map and
// answers READY with the MAP's serial, and the server gives it a player. A later MAP starts that exchange again.
#pragma once

#include "net/channel.h"

enum {
    FW_SESSION_KIND_LIMIT = 64,
    FW_SESSION_NAME_SIZE = 64,
    FW_SESSION_TEXT_SIZE = 1024,
    FW_DEFAULT_PORT = 27015,
};

typedef enum fw_session_kind {
    // From a client
    FW_SESSION_SETTING = 1, // name, text: a userinfo convar
    FW_SESSION_READY,       // serial
    // From either
    FW_SESSION_COMMAND, // text: one console command
    // From the server
    FW_SESSION_MAP,    // serial, checksum, text: a file under maps/, with its extension
    FW_SESSION_CONVAR, // name, text: a replicated convar
    FW_SESSION_PRINT,  // text: a line for the console
    FW_SESSION_CHAT,   // text: a line for the console and the screen
} fw_session_kind;

// Each kind has only the members named above. Texts are single lines of printable UTF-8.
typedef struct fw_session_message {
    fw_session_kind kind;
    uint32_t serial;
    uint64_t checksum;
    const char *name, *text;
} fw_session_message;

// Texts are cut to their limits, and what is not printable in them is replaced.
void fw_send_session_message(fw_channel *channel, const fw_session_message *message);
// Takes a whole message, and leaves the texts in its bytes. False if it is malformed or of another kind.
bool fw_read_session_message(fw_reader bytes, fw_session_message *message);
bool fw_is_session_message(fw_reader bytes);

// Copies as many whole characters as fit. Tabs and newlines become spaces; other control characters, and those that
// turn the direction of writing, become '?'.
void fw_copy_line(char *line, size_t size, const char *text);
