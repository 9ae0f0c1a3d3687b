// What a map puts on the screen: the texts of game_text and target_print, and the colour of env_fade.
#include "base/hash.h"
#include "hud/internal.h"

#define TEXT_SIZE 24.0f
#define MARGIN 12.0f
#define LONGEST_TIME 1e6f
#define FLICKERS_A_SECOND 24
// No game_text has this channel.
#define CENTER_CHANNEL 0.5f

enum {
    EFFECT_FLICKER = 1,
    EFFECT_TYPING = 2,
};

// An event's values are a stranger's.
static float seconds_from(float value) {
    return value > 0 ? fminf(value, LONGEST_TIME) : 0;
}

// Maps write a line break as \n, and Quake 3's choose colours with ^ and a digit. Gives the number of letters.
static int copy_message(char out[FW_HUD_TEXT_SIZE], const char *text, bool drops_colors) {
    int length = 0, letters = 0;
    while (*text && length < FW_HUD_TEXT_SIZE - 1) {
        if (drops_colors && text[0] == '^' && fw_is_digit(text[1])) {
            text += 2;
            continue;
        }
        bool breaks = text[0] == '\\' && text[1] == 'n';
        letters += (*text & 0xc0) != 0x80;
        out[length++] = (char)(breaks ? '\n' : *text);
        text += breaks ? 2 : 1;
    }
    out[length] = 0;
    return letters;
}

// That of the same channel, or else a free one, or else the oldest.
static fw_caption *place_for(fw_hud *hud, float channel) {
    fw_caption *best = hud->captions;
    for (fw_caption *caption = hud->captions; caption < hud->captions + FW_CAPTION_LIMIT; caption++) {
        if (*caption->text && caption->channel == channel) {
            return caption;
        }
        best = *best->text && (!*caption->text || caption->start < best->start) ? caption : best;
    }
    return best;
}

static void start_text(fw_hud *hud, const fw_game_event *event) {
    const float *values = event->values;
    fw_caption *caption = place_for(hud, values[2]);
    *caption = (fw_caption){
        .color = fw_color_or_white(event->color),
        .x = values[0],
        .y = values[1],
        .channel = values[2],
        .effect = values[3] == EFFECT_FLICKER  ? EFFECT_FLICKER
                  : values[3] == EFFECT_TYPING ? EFFECT_TYPING
                                               : 0,
        .fade_in = seconds_from(values[4]),
        .fade_out = seconds_from(values[5]),
        .hold = seconds_from(values[6]),
        .letter_glow = seconds_from(values[7]),
        .start = hud->time,
    };
    caption->color.a = 255;
    int letters = copy_message(caption->text, event->text, false);
    if (caption->effect == EFFECT_TYPING) {
        caption->letter_gap = caption->fade_in;
        caption->fade_in *= (float)letters;
    }
}

void fw_hud_hear_event(fw_hud *hud, const fw_game_event *event) {
    const float *values = event->values;
    if (strcmp(event->name, "text") == 0 && event->text) {
        start_text(hud, event);
    } else if (strcmp(event->name, "center_print") == 0 && event->text) {
        fw_caption *caption = place_for(hud, CENTER_CHANNEL);
        *caption = (fw_caption){.color = {255, 255, 255, 255},
                                .x = -1,
                                .y = 0.3f,
                                .channel = CENTER_CHANNEL,
                                .hold = 2.7f,
                                .fade_out = 0.3f,
                                .start = hud->time};
        copy_message(caption->text, event->text, true);
    } else if (strcmp(event->name, "fade") == 0) {
        hud->fade = (fw_screen_fade){event->color,   seconds_from(values[0]), seconds_from(values[1]),
                                     values[2] != 0, values[3] != 0,          values[4] != 0,
                                     hud->time};
    }
}

void fw_hud_forget_map(fw_hud *hud) {
    hud->fade = (fw_screen_fade){0};
    for (int i = 0; i < FW_CAPTION_LIMIT; i++) {
        hud->captions[i].text[0] = 0;
    }
    // The map's own archive may have brought images.
    if (hud->pictures.list.count) {
        fw_hud_pictures_free(&hud->pictures);
        fw_atlas_empty(&hud->atlas);
    }
}

// From 0 before the time begins to 1 once it is over.
static float progress(float age, float seconds) {
    return age >= seconds ? 1 : age > 0 ? age / seconds : 0;
}

void fw_hud_add_fade(fw_hud *hud) {
    const fw_screen_fade *fade = &hud->fade;
    float age = (float)(hud->time - fade->start);
    float share = fade->clears ? 1 - progress(age - fade->hold, fade->duration) : progress(age, fade->duration);
    if (fade->stays || age < fade->duration + fade->hold) {
        fw_hud_fill(hud, (fw_hud_box){-2, -2, fw_hud_width(hud) + 4, FW_HUD_HEIGHT + 4},
                    fw_hud_faded(fade->color, share), 0);
        hud->first_multiplies = fade->multiplies && hud->quads.count;
    }
}

// -1 is the middle, and other places below zero count from the far side. The text stays on the screen.
static float start_along(float place, float size, float room) {
    float start = place == -1 ? (room - size) / 2 : place < 0 ? (1 + place) * room - size : place * room;
    return fmaxf(fminf(start, room - size - MARGIN), MARGIN);
}

static void draw_caption(fw_hud *hud, const fw_caption *caption, float age) {
    fw_reveal reveal = {.letters = INFINITY};
    float share = 1 - progress(age - caption->fade_in - caption->hold, caption->fade_out);
    if (caption->letter_gap > 0) {
        reveal = (fw_reveal){age / caption->letter_gap, caption->letter_glow / caption->letter_gap};
    } else {
        share *= progress(age, caption->fade_in);
    }
    if (caption->effect == EFFECT_FLICKER && share < 1) {
        share *= fw_random_between(&(fw_random){(uint64_t)(age * FLICKERS_A_SECOND)}, 0.2f, 1);
    }
    fw_text_style style = {.size = TEXT_SIZE,
                           .color = fw_hud_faded(caption->color, share),
                           .bold = true,
                           .shadow = true,
                           .align = caption->x == -1 ? FW_ALIGN_CENTER : FW_ALIGN_LEFT,
                           .max_width = fw_hud_width(hud) - 2 * MARGIN};
    fw_hud_box box = fw_hud_measure(hud, &style, caption->text);
    if (style.color.a) {
        fw_hud_write(hud, start_along(caption->x, box.width, fw_hud_width(hud)) - box.x,
                     start_along(caption->y, box.height, FW_HUD_HEIGHT), &style, caption->text, reveal);
    }
}

void fw_hud_add_captions(fw_hud *hud) {
    for (fw_caption *caption = hud->captions; caption < hud->captions + FW_CAPTION_LIMIT; caption++) {
        float age = (float)(hud->time - caption->start);
        if (age >= caption->fade_in + caption->hold + caption->fade_out) {
            caption->text[0] = 0;
        } else if (*caption->text) {
            draw_caption(hud, caption, age);
        }
    }
}
