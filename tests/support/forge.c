#include "support/forge.h"

#include <stdio.h>

size_t blob_add(blob *file, const void *data, size_t size) {
    require(file->size + size < sizeof file->data, "the file is too large");
    memcpy(file->data + file->size, data, size);
    file->size += size;
    return file->size - size;
}

size_t blob_add_number(blob *file, uint64_t value, size_t size) {
    return blob_add(file, &value, size);
}

void blob_set(blob *file, size_t offset, uint64_t value, size_t size) {
    require(offset + size < sizeof file->data, "the file is too large");
    memcpy(file->data + offset, &value, size);
    file->size = offset + size > file->size ? offset + size : file->size;
}

void blob_set_floats(blob *file, size_t offset, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        blob_set(file, offset + 4 * i, bits, 4);
    }
}

blob blob_spoiled(const blob *file, fw_random *random) {
    static const uint32_t words[] = {0, 1, 2, 64, 0xffff, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff, 0x7f800000};
    blob spoiled = *file;
    for (uint32_t left = 1 + fw_random_below(random, 4); left > 0; left--) {
        uint32_t place = fw_random_below(random, (uint32_t)file->size - 4);
        if (fw_random_below(random, 2)) {
            spoiled.data[place] = (uint8_t)fw_random_next(random);
        } else {
            blob_set(&spoiled, place & ~3u, words[fw_random_below(random, FW_COUNT(words))], 4);
        }
    }
    spoiled.size = fw_random_below(random, 8) ? spoiled.size : fw_random_below(random, (uint32_t)file->size);
    return spoiled;
}

void blob_write(const char *folder, const char *name, const blob *file) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", folder, name);
    (void)remove(path);
    FILE *stream = fopen(path, "wb");
    if (!stream) {
        write_file(folder, name, file->data, file->size);
        return;
    }
    size_t written = fwrite(file->data, 1, file->size, stream);
    require(fclose(stream) == 0 && written == file->size, "cannot write %s", path);
}

blob vtf_header(vtf_desc desc) {
    size_t size = desc.minor_version < 2 ? 64 : desc.minor_version < 3 ? 80 : 104;
    uint32_t side = desc.has_thumbnail ? 4 : 0;
    blob file = {0};
    blob_add(&file, "VTF", 4);
    const uint32_t fields[][3] = {{4, 7, 4},
                                  {8, desc.minor_version, 4},
                                  {12, (uint32_t)size, 4},
                                  {16, desc.width, 2},
                                  {18, desc.height, 2},
                                  {20, desc.flags, 4},
                                  {24, desc.frames, 2},
                                  {52, desc.format, 4},
                                  {56, desc.levels, 1},
                                  {57, side ? 13 : UINT32_MAX, 4},
                                  {61, side, 1},
                                  {62, side, 1},
                                  {63, desc.depth, 1}};
    for (size_t i = 0; i < FW_COUNT(fields); i++) {
        blob_set(&file, fields[i][0], fields[i][1], fields[i][2]);
    }
    if (desc.minor_version >= 3) {
        blob_set(&file, 68, 3, 4);
        blob_set(&file, 80, 0x02435243, 8); // A CRC
        blob_set(&file, 88, (uint64_t)(size + (size_t)2 * side) << 32 | 0x30, 8);
        blob_set(&file, 96, (uint64_t)size << 32 | 0x01, 8);
    }
    file.size = size;
    blob_add_number(&file, 0xf800, (size_t)2 * side);
    return file;
}

void write_vtf(const char *folder, const char *name, uint32_t flags, uint32_t frames, const uint32_t *colors) {
    blob file = vtf_header((vtf_desc){4, VTF_RGBA, 16, 16, flags, frames, .levels = 1});
    for (uint32_t i = 0; i < frames * 256; i++) {
        blob_add_number(&file, __builtin_bswap32(colors[i / 256 * 2 + i % 16 / 8]), 4);
    }
    blob_write(folder, name, &file);
}

static void add_wad_texture(blob *file, const wad_item *item, bool has_palette) {
    size_t start = file->size;
    blob_set(file, start + 16, (uint64_t)16 << 32 | item->width, 8);
    file->size = start + 40;
    for (uint32_t level = 0; level < 4; level++) {
        uint32_t width = item->width >> level;
        blob_set(file, start + 24 + (size_t)4 * level, file->size - start, 4);
        for (uint32_t i = 0; i < width * (16 >> level); i++) {
            blob_add_number(file, i % width < width / 2 ? item->left : item->right, 1);
        }
    }
    blob_add_number(file, 256, has_palette ? 2 : 0);
    for (uint32_t i = 0; has_palette && i < 256; i++) {
        blob_add_number(file, i | (255 - i) << 8 | 7 << 16, 3);
    }
}

blob wad_of(int version, const wad_item *items) {
    blob file = {0}, directory = {0};
    blob_add(&file, version == 3 ? "WAD3" : "WAD2", 4);
    file.size = 12;
    for (; items->name; items++) {
        size_t start = file.size, entry = directory.size;
        add_wad_texture(&file, items, version == 3);
        blob_add_number(&directory, start, 4);
        blob_add_number(&directory, file.size - start, 4);
        blob_add_number(&directory, file.size - start, 4);
        blob_add_number(&directory, version == 3 ? 0x43 : 0x44, 4);
        blob_add(&directory, items->name, strlen(items->name));
        directory.size = entry + 32;
    }
    blob_set(&file, 4, directory.size / 32, 4);
    blob_set(&file, 8, blob_add(&file, directory.data, directory.size), 4);
    return file;
}

void write_palette(const char *folder) {
    blob file = {0};
    for (uint32_t i = 0; i < 256; i++) {
        blob_add_number(&file, (255 - i) | i << 8 | 9 << 16, 3);
    }
    blob_write(folder, "gfx/palette.lmp", &file);
}

enum {
    CHECKSUM = 0x1234567
};

// Makes room for records, and writes their count and their offset from `base` at `field`.
static size_t add_table(blob *file, size_t base, size_t field, size_t count, size_t stride) {
    size_t start = file->size;
    blob_set(file, base + field, (start - base) << 32 | count, 8);
    file->size = start + count * stride;
    return start;
}

static void add_text(blob *file, size_t base, size_t field, const char *text) {
    blob_set(file, field, blob_add(file, text, strlen(text) + 1) - base, 4);
}

static void add_turning_bone(blob *mdl, int flags) {
    size_t bone = add_table(mdl, 0, 156, 1, 216);
    blob_set(mdl, bone + 4, UINT32_MAX, 4);
    blob_set_floats(mdl, bone + 56, (float[]){1}, 1);
    blob_set_floats(mdl, bone + 92, (float[]){(float)FW_PI / 2000, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, 13);
    size_t sequence = add_table(mdl, 0, 188, 1, 212), animation = add_table(mdl, 0, 180, 1, 100);
    blob_set(mdl, sequence + 60, blob_add_number(mdl, 0, 2) - sequence, 4);
    blob_set(mdl, animation + 56, blob_add_number(mdl, (uint64_t)flags << 8, 4) - animation, 4);
    if (flags == 0x02) {
        blob_add_number(mdl, 0x80008000 | (uint64_t)(16384 + 11585) << 32, 6);
    } else if (flags == 0x20) {
        blob_add_number(mdl, 1 << 20 | UINT64_C(1) << 41 | (uint64_t)(1048576 + 741455) << 42, 8);
    } else {
        blob_add_number(mdl, UINT64_C(6) << 32, 6);
        blob_add_number(mdl, 1000 << 16 | 0x0101, 4);
    }
}

static void make_mdl(blob *mdl, mdl_desc desc) {
    static const char *const materials[] = {"Front", "back", "gold"};
    blob_add(mdl, "IDST", 4);
    blob_set(mdl, 4, (uint64_t)CHECKSUM << 32 | (uint32_t)desc.version, 8);
    blob_set(mdl, 152, desc.turn_flags ? 0 : 0x10, 4);
    blob_set_floats(mdl, 328, (float[]){12}, 1);
    mdl->size = 408;
    add_text(mdl, 0, 308, "Wood_Crate");
    size_t textures = add_table(mdl, 0, 204, 3, 64), folders = add_table(mdl, 0, 212, 2, 4);
    for (size_t i = 0; i < 3; i++) {
        add_text(mdl, textures + 64 * i, textures + 64 * i, materials[i]);
    }
    add_text(mdl, 0, folders, "models\\other\\");
    add_text(mdl, 0, folders + 4, "models\\kit\\");
    blob_set(mdl, 220, 2, 4);
    blob_set(mdl, add_table(mdl, 0, 224, 2, 4), UINT64_C(0x0001000200010000), 8);
    size_t part = add_table(mdl, 0, 232, 1, 16), choice = mdl->size;
    blob_set(mdl, part + 4, 1, 4);
    blob_set(mdl, part + 12, choice - part, 4);
    mdl->size += 148;
    size_t meshes = add_table(mdl, choice, 72, 2, 116);
    for (size_t i = 0; i < 2; i++) {
        blob_set(mdl, meshes + 116 * i, i, 4);
        blob_set(mdl, meshes + 116 * i + 8, (4 * i) << 32 | 4, 8);
    }
    if (desc.turn_flags) {
        add_turning_bone(mdl, desc.turn_flags);
    }
}

static void make_vvd(blob *vvd, mdl_desc desc) {
    blob_add(vvd, "IDSV", 4);
    blob_set(vvd, 4, (uint64_t)CHECKSUM << 32 | 4, 8);
    blob_set(vvd, 16, 8, 4);
    vvd->size = 64;
    size_t runs = add_table(vvd, 0, 48, desc.has_runs ? 2 : 0, 12);
    if (desc.has_runs) {
        blob_set(vvd, runs + 4, UINT64_C(3) << 32 | 5, 8);
        blob_set(vvd, runs + 16, UINT64_C(5) << 32, 8);
    }
    blob_set(vvd, 56, vvd->size, 4);
    for (uint32_t stored = 0; stored < 8; stored++) {
        uint32_t i = (stored + (desc.has_runs ? 3 : 0)) % 8;
        float across = (float)(i & 1), up = (float)(i >> 1 & 1);
        size_t start = vvd->size;
        blob_set_floats(vvd, start,
                        (float[]){1, 0, 0, 0, i < 4 ? 0 : 8, 32 * across, 32 * up, -1, 0, 0, 1 - across, 1 - up}, 12);
        blob_set(vvd, start + 15, 1, 1);
    }
}

static void make_vtx(blob *vtx, mdl_desc desc) {
    static const uint16_t listed[] = {3, 2, 1, 1, 2, 0}, folded[] = {3, 2, 1, 0};
    size_t widening = desc.is_widened ? 8 : 0, count = desc.is_folded ? 4 : 6;
    blob_set(vtx, 0, 7, 4);
    blob_set(vtx, 16, CHECKSUM, 4);
    vtx->size = 36;
    size_t detail = add_table(vtx, add_table(vtx, add_table(vtx, 0, 28, 1, 8), 0, 1, 8), 0, 1, 12);
    size_t meshes = add_table(vtx, detail, 0, 2, 9);
    for (size_t mesh = 0; mesh < 2; mesh++) {
        // The first group is empty, so that the second shows how large they are.
        size_t group = add_table(vtx, meshes + 9 * mesh, 0, 2, 25 + widening) + 25 + widening;
        size_t corners = add_table(vtx, group, 0, 4, 9);
        for (size_t i = 0; i < 4; i++) {
            blob_set(vtx, corners + 9 * i + 4, 3 - i, 2);
        }
        memcpy(vtx->data + add_table(vtx, group, 8, count, 2), desc.is_folded ? folded : listed, 2 * count);
        size_t strip = add_table(vtx, group, 16, 1, 27 + widening);
        blob_set(vtx, strip, count, 4);
        blob_set(vtx, strip + 18, desc.is_folded ? 2 : 1, 1);
    }
}

static void make_phy(blob *phy) {
    enum {
        SOLID = 48,
        PIECES = SOLID + 48,
        PIECE_SIZE = 16 + 3 * 16,
        POINTS = PIECES + 2 * PIECE_SIZE,
        TREE = POINTS + 16 * 16,
        END = TREE + 3 * 28,
    };
    blob_set(phy, 0, 16, 4);
    blob_set(phy, 8, 1, 4);
    blob_set(phy, 16, END - 20, 4);
    blob_add(phy, "VPHY", 4);
    blob_set(phy, SOLID + 32, TREE - SOLID, 4);
    blob_set(phy, TREE, 56, 4);
    for (size_t box = 0; box < 2; box++) {
        size_t piece = PIECES + box * PIECE_SIZE, node = TREE + 28 + 28 * box;
        blob_set(phy, node + 4, piece - node, 4);
        blob_set(phy, piece, POINTS - piece, 4);
        blob_set(phy, piece + 12, 3, 2);
        for (size_t i = 0; i < 9; i++) {
            fw_vec3 corner = {i & 1 ? 8.0f : 0, i & 2 ? 32.0f : 0, (i & 4 ? 8.0f : 0) + (box ? 24.0f : 0)};
            blob_set(phy, piece + 20 + i / 3 * 16 + i % 3 * 4, 8 * box + i % 8, 2);
            corner = fw_scale(corner, 0.0254f);
            blob_set_floats(phy, POINTS + 16 * (8 * box + i % 8), (float[]){corner.x, -corner.z, corner.y}, 3);
        }
    }
    phy->size = END;
}

const mdl_files *mdl_of(mdl_desc desc) {
    static mdl_files files;
    memset(&files, 0, sizeof files);
    make_mdl(&files.mdl, desc);
    make_vvd(&files.vvd, desc);
    make_vtx(&files.vtx, desc);
    make_phy(&files.phy);
    return &files;
}

void write_mdl(const char *folder, const char *name, const mdl_files *files) {
    static const char *const extensions[] = {"mdl", "vvd", "dx90.vtx", "phy"};
    const blob *parts[] = {&files->mdl, &files->vvd, &files->vtx, &files->phy};
    for (size_t i = 0; i < FW_COUNT(parts); i++) {
        char path[256];
        fw_format(path, sizeof path, "models/%s.%s", name, extensions[i]);
        if (parts[i]->size > 0) {
            blob_write(folder, path, parts[i]);
        }
    }
}
