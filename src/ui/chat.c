#include "ui/chat.h"

#include "engine/hud.h"
#include "net/session_messages.h"

#define SHOWN_SECONDS 12.0
#define FADE_SECONDS 0.5
// In HUD units. The lines grow upwards from BOTTOM, and the input line hangs below it.
#define LEFT 24.0f
#define BOTTOM 560.0f
#define TOP 330.0f
#define WIDTH 400.0f
#define TEXT_SIZE 17.0f
#define PAD 8.0f
#define GAP 2.0f
#define RADIUS 4.0f

static const fw_color panel_color = {18, 22, 28, 170}, field_color = {18, 22, 28, 225};
static const fw_color all_color = {255, 138, 30, 255}, team_color = {40, 200, 190, 255};

void fw_chat_add_commands(fw_console *console) {
    fw_add_command(console,
                   &(fw_command_desc){"messagemode", "Type a line to all players", .flags = FW_CVAR_NEEDS_MAP});
    fw_add_command(console, &(fw_command_desc){"messagemode2", "Type a line to your team", .flags = FW_CVAR_NEEDS_MAP});
}

bool fw_chat_takes(const char *command) {
    return fw_name_equal(command, "messagemode") || fw_name_equal(command, "messagemode2");
}

void fw_chat_open(fw_chat *chat, const char *command) {
    *chat = (fw_chat){.is_open = true, .is_for_team = fw_name_equal(command, "messagemode2")};
}

void fw_chat_type(fw_chat *chat, const char *text) {
    if (!chat->is_open || !text) {
        return;
    }
    char added[FW_CHAT_TEXT_SIZE];
    fw_copy_line(added, sizeof added - strlen(chat->text), text);
    char *at = chat->text + chat->cursor;
    size_t length = strlen(added);
    memmove(at + length, at, strlen(at) + 1);
    memcpy(at, added, length); // NOLINT(bugprone-not-null-terminated-result): the rest follows
    chat->cursor += length;
}

static size_t step_back(const char *text, size_t at, bool by_word) {
    while (by_word && at > 0 && text[at - 1] == ' ') {
        at--;
    }
    do {
        at -= at > 0;
    } while (at > 0 && ((text[at] & 0xc0) == 0x80 || (by_word && text[at - 1] != ' ')));
    return at;
}

static size_t step_on(const char *text, size_t at, bool by_word) {
    do {
        at += text[at] != 0;
    } while (text[at] && ((text[at] & 0xc0) == 0x80 || (by_word && (text[at - 1] != ' ' || text[at] == ' '))));
    return at;
}

static void erase(fw_chat *chat, size_t from, size_t to) {
    memmove(chat->text + from, chat->text + to, strlen(chat->text + to) + 1);
    chat->cursor = from;
}

void fw_chat_key(fw_chat *chat, fw_engine *engine, fw_key key, bool ctrl, const fw_clipboard *clipboard) {
    if (key == FW_KEY_ENTER || key == FW_KEY_KP_ENTER) {
        chat->is_open = false;
        fw_engine_say(engine, chat->text, chat->is_for_team);
    } else if (key == FW_KEY_ESCAPE || key == FW_KEY_B_BUTTON || key == FW_KEY_START) {
        chat->is_open = false;
    } else if (key == FW_KEY_BACKSPACE) {
        erase(chat, step_back(chat->text, chat->cursor, ctrl), chat->cursor);
    } else if (key == FW_KEY_DEL) {
        erase(chat, chat->cursor, step_on(chat->text, chat->cursor, ctrl));
    } else if (key == FW_KEY_LEFTARROW) {
        chat->cursor = step_back(chat->text, chat->cursor, ctrl);
    } else if (key == FW_KEY_RIGHTARROW) {
        chat->cursor = step_on(chat->text, chat->cursor, ctrl);
    } else if (key == FW_KEY_HOME || key == FW_KEY_END) {
        chat->cursor = key == FW_KEY_END ? strlen(chat->text) : 0;
    } else if (ctrl && key == 'v' && clipboard->get) {
        fw_chat_type(chat, clipboard->get(clipboard->user));
    }
}

static float width_of(fw_hud *hud, const fw_text_style *style, const char *text, size_t from, size_t to) {
    char part[FW_CHAT_TEXT_SIZE];
    fw_format(part, sizeof part, "%.*s", (int)(to - from), text + from);
    return fw_hud_measure(hud, style, part).width;
}

static void draw_input(const fw_chat *chat, fw_hud *hud, float size, float width) {
    fw_color accent = chat->is_for_team ? team_color : all_color;
    float top = BOTTOM + 2 * GAP, y = top + PAD * 0.75f;
    fw_hud_fill(hud, (fw_hud_box){LEFT, top, width, size + 1.5f * PAD}, field_color, RADIUS);
    fw_hud_box label = fw_hud_text(hud, LEFT + PAD, y, &(fw_text_style){size, accent, .bold = true}, "%s",
                                   chat->is_for_team ? "Team" : "All");
    float x = label.x + label.width + PAD, room = LEFT + width - PAD - x;
    // A long line slides left, to keep the cursor in sight with a letter's room after it.
    fw_text_style style = {.size = size};
    size_t first = chat->cursor;
    while (first > 0 &&
           width_of(hud, &style, chat->text, step_back(chat->text, first, false), chat->cursor) < room - 2 * size) {
        first = step_back(chat->text, first, false);
    }
    fw_hud_fill(hud, (fw_hud_box){x + width_of(hud, &style, chat->text, first, chat->cursor), y, 1.5f, size}, accent,
                0);
    fw_hud_text(hud, x, y, &(fw_text_style){size, .max_width = room, .one_line = true}, "%s", chat->text + first);
}

void fw_chat_draw(const fw_chat *chat, const fw_engine *engine, fw_hud *hud, float scale) {
    float size = TEXT_SIZE * scale, width = fminf(WIDTH * scale, fw_hud_width(hud) - 2 * LEFT), bottom = BOTTOM;
    double age;
    const fw_chat_line *line;
    for (uint32_t back = 0; bottom > TOP && (line = fw_engine_chat_line(engine, back, &age)); back++) {
        float share = chat->is_open ? 1 : (float)((SHOWN_SECONDS - age) / FADE_SECONDS);
        if (share <= 0) {
            break;
        }
        fw_text_style style = {size, fw_hud_faded((fw_color){255, 255, 255, 255}, share), .max_width = width - 2 * PAD};
        fw_hud_box box = fw_hud_measure(hud, &style, line->text);
        bottom -= box.height + PAD * 0.75f;
        fw_hud_fill(hud, (fw_hud_box){LEFT, bottom, box.width + 2 * PAD, box.height + PAD * 0.75f},
                    fw_hud_faded(panel_color, share), RADIUS);
        fw_hud_text(hud, LEFT + PAD, bottom + PAD * 0.375f, &style, "%s", line->text);
        bottom -= GAP;
    }
    if (chat->is_open) {
        draw_input(chat, hud, size, width);
    }
}
