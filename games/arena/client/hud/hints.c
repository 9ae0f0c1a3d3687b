// A card of the main keys, as they are really bound, for a player's first seconds.
#include "client/hud/parts.h"

#define HINT_SECONDS 15.0f
#define ROW_HEIGHT 23.0f
#define CAP_HEIGHT 19.0f
#define CAP_PAD 5.0f
#define CAP_GAP 3.0f
#define ACTION_WIDTH 92.0f

enum {
    KEYS_IN_A_ROW = 4
};

typedef enum hint_use {
    ALWAYS,
    WHEN_ARMED,
    IN_A_RUN,
} hint_use;

static const struct hint {
    const char *action;
    hint_use use;
    const char *commands[KEYS_IN_A_ROW]; // None for the menu, whose key cannot be changed
} hints[] = {
    {"Move", ALWAYS, {"+forward", "+moveleft", "+back", "+moveright"}},
    {"Jump, duck", ALWAYS, {"+jump", "+duck"}},
    {"Fire", WHEN_ARMED, {"+attack"}},
    {"Weapons", WHEN_ARMED, {"impulse 1", "impulse 2", "impulse 3"}},
    {"Use, carry", ALWAYS, {"+use"}},
    {"Restart", IN_A_RUN, {"run_restart"}},
    {"Scores", ALWAYS, {"+showscores"}},
    {"Chat", ALWAYS, {"messagemode"}},
    {"Console", ALWAYS, {"toggleconsole"}},
    {"Menu, maps", ALWAYS, {NULL}},
};

typedef struct hint_row {
    const struct hint *hint;
    arena_text keys[KEYS_IN_A_ROW];
    float widths[KEYS_IN_A_ROW], width;
} hint_row;

// Its width is 0 if nothing is bound.
static hint_row find_keys(fw_hud *hud, const struct hint *hint) {
    hint_row row = {.hint = hint, .keys[0] = {"Esc"}};
    for (int i = 0; i < KEYS_IN_A_ROW; i++) {
        if (hint->commands[i]) {
            row.keys[i] = arena_key_text(hud, hint->commands[i]);
        }
        if (*row.keys[i].text) {
            float width = fw_hud_measure(hud, &(fw_text_style){TYPE_SMALL, .bold = true}, row.keys[i].text).width;
            row.widths[i] = ceilf(fw_max(width + 2 * CAP_PAD, CAP_HEIGHT + 3));
            row.width += row.widths[i] + CAP_GAP;
        }
    }
    return row;
}

static void draw_row(fw_hud *hud, const hint_row *row, float y, float presence) {
    bool is_menu = !row->hint->commands[0];
    float x = MARGIN + PAD;
    arena_label(hud, x, y, (fw_text_style){TYPE_SMALL, .color = fw_hud_faded(WHITE, presence)}, row->hint->action);
    x += ACTION_WIDTH;
    fw_text_style style = {TYPE_SMALL, fw_hud_faded(is_menu ? INK : WHITE, presence), FW_ALIGN_CENTER, .bold = true};
    for (int i = 0; i < KEYS_IN_A_ROW; i++) {
        if (row->widths[i] > 0) {
            fw_hud_fill(hud, (fw_hud_box){x, y - CAP_HEIGHT / 2, row->widths[i], CAP_HEIGHT},
                        fw_hud_faded(is_menu ? ACCENT : TRACK, presence), 3);
            arena_label(hud, x + row->widths[i] / 2, y, style, row->keys[i].text);
            x += row->widths[i] + CAP_GAP;
        }
    }
}

void arena_draw_hints(const arena_hud_frame *frame, float top, double seconds_played) {
    float presence = arena_presence(seconds_played, HINT_SECONDS), widest = 0;
    if (presence <= 0) {
        return;
    }
    hint_use use = frame->match->mode == ARENA_TIMED_RUN ? IN_A_RUN : WHEN_ARMED;
    hint_row rows[ARENA_COUNT(hints)];
    int count = 0;
    for (int i = 0; i < ARENA_COUNT(hints); i++) {
        rows[count] = find_keys(frame->hud, &hints[i]);
        if (rows[count].width > 0 && (hints[i].use == ALWAYS || hints[i].use == use)) {
            widest = fw_max(widest, rows[count++].width);
        }
    }
    float edge = PAD - (ROW_HEIGHT - CAP_HEIGHT) / 2;
    fw_hud_box card = {MARGIN, top, ACTION_WIDTH + widest - CAP_GAP + 2 * PAD, ROW_HEIGHT * (float)count + 2 * edge};
    fw_hud_fill(frame->hud, card, fw_hud_faded(PANEL, presence), RADIUS);
    for (int i = 0; i < count; i++) {
        draw_row(frame->hud, &rows[i], top + edge + ROW_HEIGHT * ((float)i + 0.5f), presence);
    }
}
