// What players have said, and the line that the own player types.
#pragma once

#include "engine/engine.h"
#include "hud/hud.h"
#include "ui/gui.h"

enum {
    FW_CHAT_TEXT_SIZE = 256
};

// The zero value is closed.
typedef struct fw_chat {
    bool is_open, is_for_team;
    char text[FW_CHAT_TEXT_SIZE]; // One line of whole, printable characters
    size_t cursor;
} fw_chat;

// `messagemode` and `messagemode2`, which post requests.
void fw_chat_add_commands(fw_console *console);
bool fw_chat_takes(const char *command);
void fw_chat_open(fw_chat *chat, const char *command);
// Inserts as much as fits, if it is open.
void fw_chat_type(fw_chat *chat, const char *text);
// A press or a repeat. Enter sends the line and Escape drops it; both close it.
void fw_chat_key(fw_chat *chat, fw_engine *engine, fw_key key, bool ctrl, const fw_clipboard *clipboard);

void fw_chat_draw(const fw_chat *chat, const fw_engine *engine, fw_hud *hud, float scale);
