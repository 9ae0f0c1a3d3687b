#include "formats/wad.h"

#include "base/text.h"

enum {
    NAME_SIZE = 16,
    ENTRY_SIZE = 32,
    WAD3_TEXTURE = 0x43,
    WAD2_TEXTURE = 0x44,
    FIRST_GLOWING = 224,
    HOLE = 255,
    SKY_HOLE = 0,
};

static bool read_texture(fw_reader lump, bool has_palette, fw_wad_texture *texture, fw_error *error) {
    fw_read_span(&lump, NAME_SIZE);
    texture->width = fw_read_u32(&lump);
    texture->height = fw_read_u32(&lump);
    size_t first_level = fw_read_u32(&lump);
    fw_read_span(&lump, 8);
    size_t last_level = fw_read_u32(&lump);
    if (lump.overrun) {
        return fw_fail(error, "its header is cut short");
    }
    if (texture->width - 1 >= FW_IMAGE_SIDE_LIMIT || texture->height - 1 >= FW_IMAGE_SIDE_LIMIT) {
        return fw_fail(error, "%u x %u pixels is not within the limit of 1 to %d a side", texture->width,
                       texture->height, FW_IMAGE_SIDE_LIMIT);
    }
    fw_reader indices = fw_reader_slice(&lump, first_level, (size_t)texture->width * texture->height);
    // The count of colours comes between the fourth level and the palette.
    size_t palette_start = last_level + (size_t)(texture->width / 8) * (texture->height / 8) + 2;
    fw_reader palette = fw_reader_slice(&lump, palette_start, FW_PALETTE_SIZE);
    texture->indices = indices.data;
    texture->palette = has_palette ? palette.data : NULL;
    return !(indices.overrun || (has_palette && palette.overrun)) || fw_fail(error, "it is cut short");
}

bool fw_read_wad(const char *path, const uint8_t *data, size_t size,
                 void (*visit)(const fw_wad_texture *texture, void *user), void *user, fw_error *error) {
    fw_reader file = fw_reader_of(data, size);
    const uint8_t *signature = fw_read_span(&file, 4);
    if (!signature || (memcmp(signature, "WAD2", 4) != 0 && memcmp(signature, "WAD3", 4) != 0)) {
        return fw_fail(error, "%s: not a WAD2 or WAD3 file", path);
    }
    uint32_t count = fw_read_u32(&file);
    if (count > FW_WAD_ENTRY_LIMIT) {
        return fw_fail(error, "%s: %u entries is over the limit of %d", path, count, FW_WAD_ENTRY_LIMIT);
    }
    fw_reader entries = fw_reader_slice(&file, fw_read_u32(&file), (size_t)count * ENTRY_SIZE);
    if (entries.overrun || file.overrun) {
        return fw_fail(error, "%s: the file ends before its directory does", path);
    }
    for (uint32_t i = 0; i < count; i++) {
        size_t offset = fw_read_u32(&entries), stored_size = fw_read_u32(&entries);
        const uint8_t *rest = fw_read_span(&entries, ENTRY_SIZE - 8);
        uint8_t kind = rest[4], compression = rest[5];
        bool has_palette = kind == WAD3_TEXTURE && signature[3] == '3';
        if (compression != 0 || (kind != WAD2_TEXTURE && !has_palette)) {
            continue;
        }
        fw_wad_texture texture = {0};
        memcpy(texture.name, rest + 8, NAME_SIZE);
        if (!read_texture(fw_reader_slice(&file, offset, stored_size), has_palette, &texture, error)) {
            fw_make_printable(texture.name);
            return fw_fail(error, "%s: entry %u, '%s': %s", path, i, texture.name, error->message);
        }
        visit(&texture, user);
    }
    return true;
}

// Quake's palette is rows of 16 shades, which run from dark to light in its first half and back in its second.
static uint8_t shade_of(uint8_t index) {
    uint32_t step = index < 128 || index >= FIRST_GLOWING ? index % 16u : 15 - index % 16u;
    return (uint8_t)(24 + 12 * step);
}

// Filtering would bring a hole's colour, which is garish, into its edges.
static void fill_holes_with_mean(fw_image image) {
    uint64_t sums[3] = {0}, solid = 0;
    size_t size = (size_t)4 * image.width * image.height;
    for (size_t i = 0; i < size; i += 4) {
        for (size_t channel = 0; image.pixels[i + 3] && channel < 3; channel++) {
            sums[channel] += image.pixels[i + channel];
        }
        solid += image.pixels[i + 3] != 0;
    }
    for (size_t i = 0; i < size; i += 4) {
        for (size_t channel = 0; !image.pixels[i + 3] && channel < 3; channel++) {
            image.pixels[i + channel] = (uint8_t)(solid ? sums[channel] / solid : 0);
        }
    }
}

bool fw_wad_texture_glows(const fw_wad_texture *texture) {
    bool may_glow = !texture->palette && texture->name[0] != '{' && texture->name[0] != '*';
    for (size_t i = 0; may_glow && i < (size_t)texture->width * texture->height; i++) {
        if (texture->indices[i] >= FIRST_GLOWING) {
            return true;
        }
    }
    return false;
}

fw_image fw_wad_image(const fw_wad_texture *texture, const uint8_t *game_palette, fw_wad_view view) {
    const uint8_t *palette = texture->palette ? texture->palette : game_palette;
    int hole = view == FW_WAD_NEAR_SKY ? SKY_HOLE : texture->name[0] == '{' ? HOLE : -1;
    bool glows = view == FW_WAD_WHOLE && fw_wad_texture_glows(texture);
    uint8_t colors[256][4];
    for (int i = 0; i < 256; i++) {
        for (int channel = 0; channel < 3; channel++) {
            colors[i][channel] = palette ? palette[3 * i + channel] : shade_of((uint8_t)i);
        }
        colors[i][3] = i == hole || (glows && i < FIRST_GLOWING) ? 0 : 255;
    }
    fw_image image = fw_image_create(view == FW_WAD_WHOLE ? texture->width : (texture->width + 1) / 2, texture->height);
    const uint8_t *row = texture->indices + (view == FW_WAD_FAR_SKY ? texture->width - image.width : 0);
    for (size_t y = 0; y < image.height; y++, row += texture->width) {
        for (size_t x = 0; x < image.width; x++) {
            memcpy(image.pixels + 4 * (y * image.width + x), colors[row[x]], 4);
        }
    }
    if (hole >= 0) {
        fill_holes_with_mean(image);
    }
    return image;
}
