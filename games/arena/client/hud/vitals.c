// The bottom corners: health and armour on the left, weapons on the right, and what was just picked up.
#include <stdio.h>
#include <string.h>

#include "client/hud/parts.h"

#define GAUGE_WIDTH 148.0f
#define GAUGE_HEIGHT 62.0f
#define GAUGE_TOP (FW_HUD_HEIGHT - MARGIN - GAUGE_HEIGHT)
#define BAR_HEIGHT 4.0f
#define WEAPON_WIDTH 200.0f
#define SLOT_HEIGHT 26.0f
#define ICON_SIZE 22.0f
#define PICKUP_SECONDS 2.5f
#define LOW_HEALTH 25
#define FULL_LEVEL 100.0f

static void draw_bar(fw_hud *hud, fw_hud_box panel, float share, fw_color color, fw_color surplus_color) {
    fw_hud_box bar = {panel.x + PAD, panel.y + panel.height - PAD, panel.width - 2 * PAD, BAR_HEIGHT};
    const struct {
        float share;
        fw_color color;
    } layers[] = {{1, TRACK}, {share, color}, {share - 1, surplus_color}};
    for (int i = 0; i < ARENA_COUNT(layers); i++) {
        fw_hud_box part = {bar.x, bar.y, bar.width * fw_clamp(layers[i].share, 0, 1), bar.height};
        fw_hud_fill(hud, part, layers[i].color, BAR_HEIGHT / 2);
    }
}

// Gives the square that is left for its icon.
static fw_hud_box draw_gauge(fw_hud *hud, float x, int value, fw_color color, fw_color bar_color, fw_color surplus) {
    fw_hud_box panel = {x, GAUGE_TOP, GAUGE_WIDTH, GAUGE_HEIGHT};
    float y = panel.y + 26;
    fw_hud_fill(hud, panel, PANEL, RADIUS);
    arena_number(hud, x + GAUGE_WIDTH - PAD, y, (fw_text_style){TYPE_HUGE, color, FW_ALIGN_RIGHT, .bold = true},
                 value < 999 ? value : 999);
    draw_bar(hud, panel, (float)value / FULL_LEVEL, bar_color, surplus);
    return (fw_hud_box){x + PAD, y - ICON_SIZE / 2, ICON_SIZE, ICON_SIZE};
}

void arena_draw_vitals(const arena_hud_frame *frame) {
    fw_hud *hud = frame->hud;
    int health = fw_client_health(frame->client), armor = frame->fields->armor;
    bool is_low = health <= LOW_HEALTH;
    fw_color color = is_low ? DANGER : ACCENT;
    fw_hud_box icon = draw_gauge(hud, MARGIN, health, is_low ? DANGER : WHITE, color, WHITE);
    fw_hud_fill(hud, (fw_hud_box){icon.x + 7, icon.y, 8, icon.height}, color, 1.5f);
    fw_hud_fill(hud, (fw_hud_box){icon.x, icon.y + 7, icon.width, 8}, color, 1.5f);
    if (frame->match->mode == ARENA_TIMED_RUN) {
        return;
    }
    color = armor > 0 ? TEAL : (fw_color){120, 130, 143, 255};
    icon = draw_gauge(hud, MARGIN + GAUGE_WIDTH + GAP, armor, armor > 0 ? WHITE : color, color, WHITE);
    fw_hud_fill(hud, (fw_hud_box){icon.x + 1, icon.y, 20, 13}, color, 2);
    fw_hud_fill(hud, (fw_hud_box){icon.x + 1, icon.y + 1, 20, 21}, color, 10);
}

static void draw_slot(const arena_hud_frame *frame, int weapon, fw_hud_box box) {
    bool is_owned = arena_owns(frame->fields, weapon), is_held = weapon == frame->fields->weapon;
    fw_color color = arena_weapon_of(weapon)->color;
    float y = box.y + box.height / 2;
    char command[32];
    snprintf(command, sizeof command, "impulse %d", weapon + 1);
    fw_hud_fill(frame->hud, box, is_held ? color : fw_hud_faded(PANEL, is_owned ? 1 : 0.5f), RADIUS);
    fw_text_style style = {TYPE_SMALL,
                           is_held    ? INK
                           : is_owned ? color
                                      : fw_hud_faded(WHITE, 0.55f),
                           .bold = true, .max_width = 22};
    arena_label(frame->hud, box.x + 8, y, style, arena_key_text(frame->hud, command).text);
    if (is_owned) {
        int ammo = frame->fields->ammo[weapon];
        style = (fw_text_style){TYPE_SMALL, is_held ? INK : ammo > 0 ? WHITE : DANGER, .align = FW_ALIGN_RIGHT};
        arena_number(frame->hud, box.x + box.width - 8, y, style, ammo);
    }
}

void arena_draw_weapons(const arena_hud_frame *frame) {
    fw_hud *hud = frame->hud;
    int held = frame->fields->weapon;
    if (!arena_owns(frame->fields, held)) {
        return;
    }
    const arena_weapon_desc *weapon = arena_weapon_of(held);
    int ammo = frame->fields->ammo[held];
    float share = (float)ammo / (float)weapon->ammo_limit;
    fw_hud_box panel = {frame->width - MARGIN - WEAPON_WIDTH, GAUGE_TOP, WEAPON_WIDTH, GAUGE_HEIGHT};
    fw_hud_fill(hud, panel, PANEL, RADIUS);
    fw_text_style style = {TYPE_HUGE, share <= 0.1f ? DANGER : WHITE, FW_ALIGN_RIGHT, .bold = true};
    float taken = arena_number(hud, panel.x + panel.width - PAD, panel.y + 26, style, ammo);
    style = (fw_text_style){TYPE_SMALL, DIM, .max_width = fw_max(panel.width - 2 * PAD - GAP - taken, 1)};
    arena_label(hud, panel.x + PAD, panel.y + 26, style, weapon->name);
    draw_bar(hud, panel, share, weapon->color, weapon->color);

    float step = (WEAPON_WIDTH + GAP) / ARENA_WEAPON_COUNT;
    for (int i = 0; i < ARENA_WEAPON_COUNT; i++) {
        draw_slot(frame, i,
                  (fw_hud_box){panel.x + step * (float)i, panel.y - GAP - SLOT_HEIGHT, step - GAP, SLOT_HEIGHT});
    }
}

void arena_hear_pickup(arena_hud *self, const fw_game_event *event) {
    int kind = (int)fw_clamp(event->values[0], -1, 100), weapon = (int)fw_clamp(event->values[1], -1, 100);
    arena_note *note = ARENA_PUSH_FRONT(self->memory.pickups);
    note->time = self->now;
    note->color = kind == ARENA_HEALTH ? ACCENT : kind == ARENA_ARMOR ? TEAL : arena_weapon_of(weapon)->color;
    if (kind == ARENA_WEAPON) {
        snprintf(note->text, sizeof note->text, "%s", event->text);
    } else {
        snprintf(note->text, sizeof note->text, "+%d  %s", (int)fw_clamp(event->values[2], 0, 9999), event->text);
    }
}

void arena_draw_pickups(const arena_hud_frame *frame) {
    float right = frame->width - MARGIN, y = GAUGE_TOP - SLOT_HEIGHT - GAP - PAD - SLOT_HEIGHT / 2;
    for (int i = 0; i < ARENA_PICKUP_NOTES; i++) {
        const arena_note *note = &frame->memory->pickups[i];
        float presence = arena_presence(frame->now - note->time, PICKUP_SECONDS);
        if (presence > 0) {
            fw_text_style style = {TYPE_SMALL, fw_hud_faded(note->color, presence), FW_ALIGN_RIGHT, .bold = true};
            float width = fw_hud_measure(frame->hud, &style, note->text).width + 2 * PAD;
            fw_hud_fill(frame->hud, (fw_hud_box){right - width, y - SLOT_HEIGHT / 2, width, SLOT_HEIGHT},
                        fw_hud_faded(PANEL, presence), RADIUS);
            arena_label(frame->hud, right - PAD, y, style, note->text);
            y -= SLOT_HEIGHT + GAP / 2;
        }
    }
}
