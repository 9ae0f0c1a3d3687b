// The top right corner: who killed whom, and with what.
#include <stdio.h>
#include <string.h>

#include "client/hud/parts.h"

#define FEED_SECONDS 6.0f
#define ROW_HEIGHT 26.0f
#define NAME_WIDTH 150.0f

static arena_feed_name name_of(const fw_client *client, fw_entity player) {
    const fw_player_info *info = fw_client_player_info(client, player);
    arena_feed_name name = {.color = arena_color_of(info)};
    snprintf(name.text, sizeof name.text, "%s", info ? info->name : "");
    return name;
}

void arena_hear_kill(arena_hud *self, fw_client *client, const fw_game_event *event) {
    arena_hud_memory *memory = &self->memory;
    bool is_own_fault = fw_entity_is_none(event->other) || fw_entity_equal(event->other, event->entity);
    bool is_my_death = fw_entity_equal(event->entity, memory->me);
    bool is_my_kill = !is_own_fault && fw_entity_equal(event->other, memory->me);
    arena_kill *kill = ARENA_PUSH_FRONT(memory->feed);
    *kill = (arena_kill){
        .time = self->now,
        .killer = name_of(client, is_own_fault ? FW_NO_ENTITY : event->other),
        .victim = name_of(client, event->entity),
        .cause = (int)fw_clamp(event->values[0], 0, ARENA_BY_SUICIDE),
        .concerns_me = is_my_death || is_my_kill,
    };
    if (is_my_death) {
        memory->own_death = *kill;
    } else if (is_my_kill) {
        memory->kill_time = self->now;
        memory->triumph = (arena_note){.time = self->now, .color = WHITE};
        snprintf(memory->triumph.text, sizeof memory->triumph.text, "You fragged %s", kill->victim.text);
        fw_client_play_sound(client, &(fw_sound){"ui/kill", .everywhere = true, .volume = 0.7f});
    }
}

static const char *deed_of(const arena_kill *kill) {
    if (*kill->killer.text) {
        return kill->cause >= 0 && kill->cause < ARENA_WEAPON_COUNT ? arena_weapon_of(kill->cause)->name : "killed";
    }
    return kill->cause == ARENA_BY_FALL      ? "fell"
           : kill->cause == ARENA_BY_SUICIDE ? "gave up"
           : kill->cause == ARENA_LAUNCHER   ? "blew up"
                                             : "died";
}

static void draw_row(const arena_hud_frame *frame, const arena_kill *kill, float top, float presence) {
    bool has_killer = *kill->killer.text;
    const arena_feed_name *first = has_killer ? &kill->killer : &kill->victim;
    const char *texts[] = {first->text, deed_of(kill), kill->victim.text};
    const fw_color colors[] = {first->color, DIM, kill->victim.color};
    fw_text_style styles[ARENA_COUNT(texts)];
    int count = has_killer ? 3 : 2;
    float width = 2 * PAD - 8;
    for (int i = 0; i < count; i++) {
        styles[i] = (fw_text_style){TYPE_SMALL, fw_hud_faded(colors[i], presence), .bold = i != 1,
                                    .max_width = NAME_WIDTH, .one_line = true};
        width += fw_hud_measure(frame->hud, &styles[i], texts[i]).width + 8;
    }
    float x = frame->width - MARGIN - width;
    fw_hud_fill(frame->hud, (fw_hud_box){x, top, width, ROW_HEIGHT},
                fw_hud_faded(kill->concerns_me ? DEEP_PANEL : PANEL, presence), RADIUS);
    if (kill->concerns_me) {
        fw_hud_fill(frame->hud, (fw_hud_box){x + 4, top + 5, 3, ROW_HEIGHT - 10}, fw_hud_faded(ACCENT, presence), 1.5f);
    }
    x += PAD;
    for (int i = 0; i < count; i++) {
        x += arena_label(frame->hud, x, top + ROW_HEIGHT / 2, styles[i], texts[i]) + 8;
    }
}

void arena_draw_feed(const arena_hud_frame *frame) {
    float top = MARGIN;
    for (int i = ARENA_FEED_LENGTH - 1; i >= 0; i--) {
        float presence = arena_presence(frame->now - frame->memory->feed[i].time, FEED_SECONDS);
        if (presence > 0) {
            draw_row(frame, &frame->memory->feed[i], top, presence);
            top += (ROW_HEIGHT + GAP / 2) * fw_min(2 * presence, 1); // The others slide up as it goes
        }
    }
}
