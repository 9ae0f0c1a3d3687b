#include "client/hud/style.h"

#include <stdio.h>
#include <string.h>

#define FADE_SECONDS 0.35f
#define LONGEST_TIME 1e7

float arena_presence(double age, float life) {
    return fw_clamp((life - (float)age) / FADE_SECONDS, 0, 1);
}

float arena_label(fw_hud *hud, float x, float y, fw_text_style style, const char *text) {
    style.one_line = true;
    return fw_hud_text(hud, x, y - style.size / 2, &style, "%s", text).width;
}

float arena_number(fw_hud *hud, float x, float y, fw_text_style style, int number) {
    return fw_hud_text(hud, x, y - style.size / 2, &style, "%d", number).width;
}

void arena_banner(fw_hud *hud, float y, fw_text_style style, float presence, const char *text) {
    float x = fw_hud_width(hud) / 2, height = style.size + PAD;
    style.align = FW_ALIGN_CENTER;
    style.one_line = true;
    style.max_width = 2 * (x - MARGIN - PAD);
    style.color = fw_hud_faded(style.color, presence);
    float width = fw_hud_measure(hud, &style, text).width + 2 * PAD;
    fw_hud_fill(hud, (fw_hud_box){x - width / 2, y - height / 2, width, height}, fw_hud_faded(PANEL, presence), RADIUS);
    arena_label(hud, x, y, style, text);
}

static int64_t count_in(double seconds, int parts) {
    return seconds > 0 ? (int64_t)(fmin(seconds, LONGEST_TIME) * parts + 0.5) : 0;
}

arena_text arena_clock_text(double seconds) {
    arena_text out;
    int whole = (int)count_in(ceil(seconds), 1);
    snprintf(out.text, sizeof out.text, "%d:%02d", whole / 60, whole % 60);
    return out;
}

arena_text arena_run_text(double seconds) {
    arena_text out;
    int64_t parts = count_in(seconds, 1000);
    snprintf(out.text, sizeof out.text, "%d:%02d.%03d", (int)(parts / 60000), (int)(parts / 1000 % 60),
             (int)(parts % 1000));
    return out;
}

arena_text arena_key_text(const fw_hud *hud, const char *command) {
    static const char *const friendly[][2] = {
        {"MOUSE1", "Left click"}, {"MOUSE2", "Right click"},    {"MOUSE3", "Middle click"},
        {"MWHEELUP", "Wheel up"}, {"MWHEELDOWN", "Wheel down"}, {"UPARROW", "↑"},
        {"DOWNARROW", "↓"},       {"LEFTARROW", "←"},           {"RIGHTARROW", "→"},
    };
    arena_text out = {""};
    const char *key = fw_hud_key_for(hud, command);
    for (int i = 0; key && i < ARENA_COUNT(friendly); i++) {
        if (strcmp(key, friendly[i][0]) == 0) {
            snprintf(out.text, sizeof out.text, "%s", friendly[i][1]);
            return out;
        }
    }
    for (size_t i = 0; key && key[i] && i + 1 < sizeof out.text; i++) {
        char c = key[i];
        bool starts_word = i == 0 || key[i - 1] == '_';
        c = (char)(starts_word && c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
        c = (char)(!starts_word && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
        out.text[i] = (char)(c == '_' ? ' ' : c);
    }
    return out;
}
