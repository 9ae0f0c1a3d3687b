// Text: UTF-8 to letters, letters to lines, and lines to quads.
#include "hud/internal.h"

#define DEFAULT_SIZE 20.0f
#define PIXEL_LIMIT 1024.0f
// Larger glyphs start at whole pixels, and need a quarter of the room.
#define LARGEST_PHASED 40.0f
// In line heights, so that a text fits the width that was measured for it.
#define ROUNDING 1e-3f

enum {
    ELLIPSIS = 0x2026
};

// Lengths are in line heights.
typedef struct placed_letter {
    fw_letter letter;
    uint32_t code;
    float kerning; // From the one before
} placed_letter;

typedef struct text_line {
    int first, end;
    int next; // The first of the following line
    float width;
} text_line;

typedef struct writer {
    fw_hud *hud;
    fw_font font;
    float pixels;
    fw_reveal reveal;
    int count;
    placed_letter letters[FW_HUD_TEXT_SIZE];
} writer;

// A byte that begins no whole character is taken alone.
static uint32_t take_code(const uint8_t **text) {
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = *(*text)++;
    if (first < 0x80) {
        return first;
    }
    int more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t code = first & 0x3fu >> more;
    for (int i = 0; i < more; i++) {
        if (((*text)[i] & 0xc0) != 0x80) {
            return FW_REPLACEMENT_CHARACTER;
        }
        code = code << 6 | ((*text)[i] & 0x3fu);
    }
    if (first < 0xc0 || first > 0xf4 || code < lowest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) {
        return FW_REPLACEMENT_CHARACTER;
    }
    *text += more;
    return code;
}

static void read_letters(writer *w, const char *text, bool one_line) {
    fw_fonts *fonts = &w->hud->fonts;
    fw_letter before = {0};
    const uint8_t *next = (const uint8_t *)text, *end = next + strnlen(text, FW_HUD_TEXT_SIZE - 1);
    for (w->count = 0; next < end;) {
        uint32_t code = take_code(&next);
        code = code == '\t' || (code == '\n' && one_line) ? ' ' : code;
        if (code != '\r') {
            fw_letter letter = code == '\n' ? (fw_letter){0} : fw_find_letter(fonts, w->font, code);
            w->letters[w->count++] = (placed_letter){letter, code, fw_kerning(fonts, before, letter)};
            before = letter;
        }
    }
}

// As many letters as fit, and at least one. With `at_spaces` it ends after a word, if there is a whole one.
static text_line fit_line(const writer *w, int first, float limit, bool at_spaces) {
    text_line line = {.first = first, .end = first}, words = {0};
    for (; line.end < w->count && w->letters[line.end].code != '\n'; line.end++) {
        const placed_letter *next = &w->letters[line.end];
        if (at_spaces && next->code == ' ' && line.end > first) {
            words = next[-1].code == ' ' && words.next ? words : line;
            words.next = line.end + 1;
        }
        float width = line.width + (line.end > first ? next->kerning : 0) + next->letter.advance;
        if (width > limit + ROUNDING && line.end > first && !(at_spaces && next->code == ' ')) {
            line.next = line.end;
            return words.next ? words : line;
        }
        line.width = width;
    }
    line.next = line.end + 1;
    return line.width > limit + ROUNDING && words.next ? (text_line){first, words.end, line.next, words.width} : line;
}

static void cut_short(writer *w, float limit) {
    if (fit_line(w, 0, limit, false).end == w->count) {
        return;
    }
    fw_letter ellipsis = fw_find_letter(&w->hud->fonts, w->font, ELLIPSIS);
    text_line kept = fit_line(w, 0, limit - ellipsis.advance, false);
    w->count = kept.width + ellipsis.advance > limit + ROUNDING ? 0 : kept.end;
    while (w->count > 0 && w->letters[w->count - 1].code == ' ') {
        w->count--;
    }
    w->letters[w->count++] = (placed_letter){.letter = ellipsis, .code = ELLIPSIS};
}

static fw_color glowing(fw_color color, float share) {
    return (fw_color){(uint8_t)((float)color.r + (float)(255 - color.r) * share),
                      (uint8_t)((float)color.g + (float)(255 - color.g) * share),
                      (uint8_t)((float)color.b + (float)(255 - color.b) * share), color.a};
}

// The pen is in pixels, on the baseline.
static void draw_line(writer *w, text_line line, float x, float y, fw_color color, bool is_shadow) {
    fw_hud *hud = w->hud;
    if (!(y > -w->pixels && y < (float)hud->height + w->pixels)) {
        return;
    }
    float phases = w->pixels <= LARGEST_PHASED ? FW_GLYPH_PHASES : 1;
    for (int i = line.first; i < line.end && (float)i < w->reveal.letters && x < (float)hud->width + w->pixels; i++) {
        const placed_letter *placed = &w->letters[i];
        x += i > line.first ? placed->kerning * w->pixels : 0;
        float place = floorf(x * phases + 0.5f) / phases, column = floorf(place);
        x += placed->letter.advance * w->pixels;
        if (!(x > -w->pixels)) {
            continue;
        }
        fw_glyph_look look = {w->pixels, (int)((place - column) * FW_GLYPH_PHASES), is_shadow};
        fw_atlas_patch patch = fw_find_glyph(&hud->fonts, &hud->atlas, placed->letter, look);
        float age = w->reveal.letters - (float)i, width = patch.width, height = patch.height;
        fw_color shown = age < w->reveal.glowing && !is_shadow ? glowing(color, 1 - age / w->reveal.glowing) : color;
        fw_hud_add_quad(hud, &(fw_quad){column + (float)patch.left + width / 2, y + (float)patch.top + height / 2,
                                        width / 2, height / 2, .shape = {patch.x, patch.y, width, height}, .cosine = 1,
                                        .kind = FW_QUAD_PICTURE, .color = shown, .end_color = shown});
    }
}

fw_hud_box fw_hud_write(fw_hud *hud, float x, float y, const fw_text_style *style, const char *text, fw_reveal reveal) {
    style = style ? style : &(const fw_text_style){0};
    float size = fminf(style->size > 0 ? style->size : DEFAULT_SIZE, PIXEL_LIMIT / hud->scale);
    float limit = style->max_width > 0 ? style->max_width / size : INFINITY;
    float share_left = style->align == FW_ALIGN_CENTER ? 0.5f : style->align == FW_ALIGN_RIGHT ? 1 : 0;
    fw_color color = fw_color_or_white(style->color);
    writer w; // Not zeroed, since it is large
    w.hud = hud;
    w.font = fw_choose_font(&hud->fonts, style->font, style->bold);
    w.pixels = size * hud->scale;
    w.reveal = reveal;
    read_letters(&w, text, style->one_line);
    if (style->one_line) {
        cut_short(&w, limit);
        limit = INFINITY;
    }
    fw_hud_box box = {.y = y};
    for (int first = 0; first < w.count || first == 0;) {
        text_line line = fit_line(&w, first, limit, true);
        float left = roundf((x - line.width * size * share_left) * hud->scale);
        float baseline = roundf((y + box.height + w.font.ascent * size) * hud->scale);
        if (style->shadow && color.a) {
            draw_line(&w, line, left, baseline + fmaxf(1, roundf(w.pixels / 28)),
                      fw_hud_faded((fw_color){.a = color.a}, 0.8f), true);
        }
        if (color.a) {
            draw_line(&w, line, left, baseline, color, false);
        }
        box.width = fmaxf(box.width, line.width * size);
        box.height += size;
        first = line.next;
    }
    box.x = x - box.width * share_left;
    return box;
}

fw_hud_box fw_hud_text(fw_hud *hud, float x, float y, const fw_text_style *style, const char *format, ...) {
    char text[FW_HUD_TEXT_SIZE + 3]; // With room for the whole of the last character
    va_list arguments;
    va_start(arguments, format);
    fw_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    return fw_hud_write(hud, x, y, style, text, (fw_reveal){.letters = INFINITY});
}

fw_hud_box fw_hud_measure(fw_hud *hud, const fw_text_style *style, const char *text) {
    return fw_hud_write(hud, 0, 0, style, text, (fw_reveal){0});
}
