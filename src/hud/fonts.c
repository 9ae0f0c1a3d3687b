#include "hud/fonts.h"

#include <stb_truetype.h>

#include "base/bytes.h"

enum {
    FILE_LIMIT = 32 << 20,
    SIZE_STEPS = 4, // To a pixel
    // The layout of a font file's start
    TABLE_COUNT_AT = 4,
    TABLES_AT = 12,
    TABLE_SIZE = 16,
};

typedef struct fw_face {
    char name[FW_VFS_PATH_SIZE];
    fw_bytes file; // Empty if it cannot be used
    stbtt_fontinfo info;
    float unit, ascent; // In line heights
} fw_face;

static uint64_t big_endian(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

// stb_truetype checks no bounds. This catches accidents, such as a file that was cut short, and no more.
static bool has_whole_tables(fw_bytes file) {
    if (file.size < TABLES_AT || stbtt_GetFontOffsetForIndex(file.data, 0) != 0) {
        return false;
    }
    size_t end = TABLES_AT + big_endian(file.data + TABLE_COUNT_AT, 2) * TABLE_SIZE;
    bool is_whole = end <= file.size;
    for (size_t at = TABLES_AT; is_whole && at < end; at += TABLE_SIZE) {
        is_whole = big_endian(file.data + at + 8, 4) + big_endian(file.data + at + 12, 4) <= file.size;
    }
    return is_whole;
}

static bool open_face(fw_face *face) {
    int ascent = 0, descent = 0, gap;
    if (has_whole_tables(face->file) && stbtt_InitFont(&face->info, face->file.data, 0)) {
        stbtt_GetFontVMetrics(&face->info, &ascent, &descent, &gap);
    }
    if (ascent <= descent) {
        fw_free(face->file.data);
        face->file = (fw_bytes){0};
        return false;
    }
    face->unit = 1 / (float)(ascent - descent);
    face->ascent = (float)ascent * face->unit;
    return true;
}

static void read_system_face(fw_face *face, int number) {
    static const char *const folders[] = {
        "truetype/dejavu", "dejavu-sans-fonts", "TTF", "truetype/droid", "google-droid-sans-fonts", "droid",
    };
    static const char *const files[] = {"DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DroidSansFallbackFull.ttf"};
    for (size_t i = 0; i < FW_COUNT(folders); i++) {
        fw_error error;
        fw_format(face->name, sizeof face->name, "/usr/share/fonts/%s/%s", folders[i], files[number]);
        if (fw_os_read_file(face->name, FILE_LIMIT, &face->file, &error) && open_face(face)) {
            return;
        }
    }
    if (number == FW_FACE_REGULAR) {
        fw_warn("The HUD has no default font: install DejaVu Sans (fonts-dejavu-core)");
    }
}

static const fw_face *face_numbered(fw_fonts *fonts, int number) {
    if (!fonts->faces[number]) {
        fonts->faces[number] = FW_NEW(FW_MEM_UI, fw_face);
        read_system_face(fonts->faces[number], number);
    }
    return fonts->faces[number];
}

static fw_face *read_game_face(const fw_vfs *vfs, const char *name) {
    fw_face *face = FW_NEW(FW_MEM_UI, fw_face);
    fw_copy_text(face->name, sizeof face->name, name);
    // A map is a stranger's file, so its archive is left out.
    fw_vfs *trusted = fw_vfs_create_view(vfs);
    fw_error error;
    if (!fw_vfs_read(trusted, name, FILE_LIMIT, &face->file, &error)) {
        fw_warn("The HUD uses its default font: %s", error.message);
    } else if (!open_face(face)) {
        fw_warn("The HUD uses its default font: %s: it is not one whole TrueType font", name);
    }
    fw_vfs_destroy(trusted);
    return face;
}

// Negative if it cannot be used.
static int find_game_face(fw_fonts *fonts, const char *name) {
    for (int number = FW_FIRST_GAME_FACE; number < FW_FACE_LIMIT; number++) {
        if (!fonts->faces[number]) {
            fonts->faces[number] = read_game_face(fonts->vfs, name);
        }
        if (strncmp(fonts->faces[number]->name, name, FW_VFS_PATH_SIZE - 1) == 0) {
            return fonts->faces[number]->file.data ? number : -1;
        }
    }
    if (!fonts->has_refused) {
        fonts->has_refused = true;
        fw_warn("The HUD uses its default font: %s: a game may have %d fonts", name,
                FW_FACE_LIMIT - FW_FIRST_GAME_FACE);
    }
    return -1;
}

fw_font fw_choose_font(fw_fonts *fonts, const char *name, bool bold) {
    int face = name && *name ? find_game_face(fonts, name) : -1;
    if (face < 0) {
        face = bold && face_numbered(fonts, FW_FACE_BOLD)->file.data ? FW_FACE_BOLD : FW_FACE_REGULAR;
    }
    return (fw_font){face, bold, face_numbered(fonts, face)->ascent};
}

static bool search_faces(fw_fonts *fonts, fw_font font, uint32_t code, fw_letter *letter) {
    const int order[] = {font.face, font.bold ? FW_FACE_BOLD : FW_FACE_REGULAR, FW_FACE_REGULAR, FW_FACE_LAST_RESORT};
    for (size_t i = 0; i < FW_COUNT(order); i++) {
        const fw_face *face = face_numbered(fonts, order[i]);
        int glyph = face->file.data ? stbtt_FindGlyphIndex(&face->info, (int)code) : 0;
        if (glyph) {
            int advance, bearing;
            stbtt_GetGlyphHMetrics(&face->info, glyph, &advance, &bearing);
            *letter = (fw_letter){(uint16_t)order[i], (uint16_t)glyph, (float)advance * face->unit};
            return true;
        }
    }
    return false;
}

fw_letter fw_find_letter(fw_fonts *fonts, fw_font font, uint32_t code) {
    bool is_new;
    uint64_t key = (uint64_t)(font.face + 1) << 32 | (uint64_t)font.bold << 31 | code;
    fw_letter *letter = &fw_hud_table_entry(&fonts->letters, key, &is_new)->letter;
    if (is_new && !search_faces(fonts, font, code, letter) &&
        !search_faces(fonts, font, FW_REPLACEMENT_CHARACTER, letter)) {
        search_faces(fonts, font, '?', letter);
    }
    return *letter;
}

float fw_kerning(fw_fonts *fonts, fw_letter first, fw_letter second) {
    if (first.face != second.face || !first.glyph || !second.glyph) {
        return 0;
    }
    bool is_new;
    uint64_t key = (uint64_t)first.face << 32 | (uint64_t)first.glyph << 16 | second.glyph;
    float *kerning = &fw_hud_table_entry(&fonts->kernings, key, &is_new)->kerning;
    if (is_new) {
        const fw_face *face = fonts->faces[first.face];
        *kerning = (float)stbtt_GetGlyphKernAdvance(&face->info, first.glyph, second.glyph) * face->unit;
    }
    return *kerning;
}

// Averages each row over `radius` to both sides, and writes it as a column.
static void blur_and_turn(const uint8_t *from, uint8_t *to, int width, int height, int radius) {
    for (int y = 0; y < height; y++, from += width) {
        int sum = 0;
        for (int x = -radius; x < width; x++) {
            sum += (x + radius < width ? from[x + radius] : 0) - (x > radius ? from[x - radius - 1] : 0);
            if (x >= 0) {
                to[x * height + y] = (uint8_t)(sum / (2 * radius + 1));
            }
        }
    }
}

static fw_atlas_patch draw_glyph(fw_fonts *fonts, fw_hud_atlas *atlas, fw_letter letter, fw_glyph_look look) {
    const fw_face *face = fonts->faces[letter.face];
    float scale = face->unit * look.pixels, shift = (float)look.phase / FW_GLYPH_PHASES;
    int left, top, right, bottom;
    stbtt_GetGlyphBitmapBoxSubpixel(&face->info, letter.glyph, scale, scale, shift, 0, &left, &top, &right, &bottom);
    int margin = look.blurred ? 1 + (int)(look.pixels / 28) : 0;
    int width = right - left + 2 * margin, height = bottom - top + 2 * margin;
    fw_atlas_patch patch = fw_atlas_reserve(atlas, right > left && bottom > top ? width : 0, height);
    if (!patch.width) {
        return patch;
    }
    size_t size = (size_t)width * (size_t)height;
    uint8_t *coverage = memset(fw_array_reserve(&fonts->coverage, FW_MEM_UI, 2 * size), 0, size);
    stbtt_MakeGlyphBitmapSubpixel(&face->info, &coverage[margin * width + margin], right - left, bottom - top, width,
                                  scale, scale, shift, 0, letter.glyph);
    if (look.blurred) {
        blur_and_turn(coverage, coverage + size, width, height, margin);
        blur_and_turn(coverage + size, coverage, patch.height, patch.width, margin);
    }
    for (int y = 0; y < height; y++) {
        fw_color *row = fw_atlas_row(atlas, patch, y);
        for (int x = 0; x < width; x++, coverage++) {
            // Blending in the screen's gamma thins light letters, and a blur thins their shadows.
            uint8_t value = (uint8_t)(*coverage + *coverage * (255 - *coverage) / (look.blurred ? 255 : 640));
            row[x] = (fw_color){value, value, value, value};
        }
    }
    patch.left = (int16_t)(left - margin);
    patch.top = (int16_t)(top - margin);
    return patch;
}

fw_atlas_patch fw_find_glyph(fw_fonts *fonts, fw_hud_atlas *atlas, fw_letter letter, fw_glyph_look look) {
    uint64_t steps = (uint64_t)(look.pixels * SIZE_STEPS + 0.5f);
    if (!letter.glyph || !steps) {
        return (fw_atlas_patch){0};
    }
    bool is_new;
    uint64_t key = steps << 32 | (uint64_t)look.blurred << 31 | (uint64_t)look.phase << 24 |
                   (uint64_t)letter.face << 16 | letter.glyph;
    fw_atlas_patch *patch = &fw_hud_table_entry(&atlas->patches, key, &is_new)->patch;
    if (is_new) {
        look.pixels = (float)steps / SIZE_STEPS;
        *patch = draw_glyph(fonts, atlas, letter, look);
    }
    return *patch;
}

void fw_fonts_free(fw_fonts *fonts) {
    for (int i = 0; i < FW_FACE_LIMIT; i++) {
        if (fonts->faces[i]) {
            fw_free(fonts->faces[i]->file.data);
            fw_free(fonts->faces[i]);
        }
    }
    fw_hud_table_free(&fonts->letters);
    fw_hud_table_free(&fonts->kernings);
    fw_array_free(&fonts->coverage);
    *fonts = (fw_fonts){.vfs = fonts->vfs};
}
