// Lines down the middle of the picture: notices, and what the dead and the spectators need to know.
#include <stdio.h>

#include "client/hud/parts.h"

#define NOTICE_SECONDS 4.0f
#define TRIUMPH_SECONDS 2.0f
#define LOW_LINE (FW_HUD_HEIGHT - MARGIN - (TYPE_SMALL + PAD) / 2)
#define LINE_ABOVE (LOW_LINE - (TYPE_SMALL + TYPE_LARGE) / 2 - PAD - GAP)

void arena_draw_notices(const arena_hud_frame *frame) {
    const arena_note *notice = &frame->memory->notice, *triumph = &frame->memory->triumph;
    float presence = arena_presence(frame->now - notice->time, NOTICE_SECONDS);
    if (presence > 0) {
        arena_banner(frame->hud, 190, (fw_text_style){TYPE_LARGE, notice->color, .bold = true}, presence, notice->text);
    }
    presence = arena_presence(frame->now - triumph->time, TRIUMPH_SECONDS);
    if (presence > 0) {
        arena_banner(frame->hud, 232, (fw_text_style){TYPE_BODY, triumph->color, .bold = true}, presence,
                     triumph->text);
    }
}

// `advice` may be empty.
static void draw_note(fw_hud *hud, fw_color color, const char *title, const char *advice) {
    arena_banner(hud, LINE_ABOVE, (fw_text_style){TYPE_LARGE, color, .bold = true}, 1, title);
    if (*advice) {
        arena_banner(hud, LOW_LINE, (fw_text_style){TYPE_SMALL, .color = WHITE}, 1, advice);
    }
}

void arena_draw_death_note(const arena_hud_frame *frame) {
    const arena_kill *death = &frame->memory->own_death;
    char title[FW_PLAYER_NAME_SIZE + 16] = "You died", advice[96] = "";
    if (*death->killer.text) {
        snprintf(title, sizeof title, "Fragged by %s", death->killer.text);
    }
    arena_text key = arena_key_text(frame->hud, "+attack");
    if (*key.text && frame->match->mode != ARENA_TIMED_RUN) {
        snprintf(advice, sizeof advice, "%s to respawn", key.text);
    }
    draw_note(frame->hud, WHITE, title, advice);
}

static int add_advice(const fw_hud *hud, char *out, size_t size, const char *command, const char *what) {
    arena_text key = arena_key_text(hud, command);
    return *key.text ? snprintf(out, size, "%s: %s   ·   ", key.text, what) : 0;
}

void arena_draw_spectator_note(const arena_hud_frame *frame) {
    const fw_player_info *watched = fw_client_player_info(frame->client, frame->fields->watched);
    char title[FW_PLAYER_NAME_SIZE + 16] = "Spectating", advice[512];
    int length = add_advice(frame->hud, advice, sizeof advice, "+attack", watched ? "next player" : "follow a player");
    if (watched) {
        snprintf(title, sizeof title, "Watching %s", watched->name);
        length += add_advice(frame->hud, advice + length, sizeof advice - (size_t)length, "+jump", "fly free");
    }
    snprintf(advice + length, sizeof advice - (size_t)length, "Esc: join the match");
    draw_note(frame->hud, watched ? arena_color_of(watched) : WHITE, title, advice);
}
