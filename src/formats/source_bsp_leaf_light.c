// Source BSP: the leaves' ambient samples and the world's lights, which light models.
#include "formats/source_bsp.h"
#include "level/leaf_light.h"

enum {
    GLOWING_SURFACE,
    POINT,
    SPOT,
    SUN,
    IS_IN_AMBIENT = 1,
    SOLID = 1,
};

static float luminance(fw_vec3 color) {
    return (color.x + color.y + color.z) / 3;
}

// The light that reaches faces towards +X, -X, +Y, -Y, +Z and -Z.
static fw_leaf_probe read_cube(fw_reader *reader, fw_vec3 position) {
    fw_vec3 sides[6], sum = {0};
    for (int i = 0; i < 6; i++) {
        float red = fw_read_u8(reader), green = fw_read_u8(reader), blue = fw_read_u8(reader);
        int exponent = (fw_read_u8(reader) ^ 128) - 128;
        sides[i] = fw_scale(fw_v3(red, green, blue), ldexpf(1, exponent < 16 ? exponent : 16));
        sum = fw_add(sum, sides[i]);
    }
    return (fw_leaf_probe){position, fw_scale(sum, 1.0f / 6),
                           fw_v3(luminance(fw_sub(sides[0], sides[1])), luminance(fw_sub(sides[2], sides[3])),
                                 luminance(fw_sub(sides[4], sides[5])))};
}

// Its place is in 255ths of the leaf's bounds.
static fw_leaf_probe read_placed_cube(fw_reader *reader, fw_bounds bounds) {
    fw_leaf_probe probe = read_cube(reader, bounds.min);
    fw_vec3 size = fw_scale(fw_sub(bounds.max, bounds.min), 1.0f / 255);
    probe.position.x += size.x * (float)fw_read_u8(reader);
    probe.position.y += size.y * (float)fw_read_u8(reader);
    probe.position.z += size.z * (float)fw_read_u8(reader);
    fw_read_u8(reader);
    return probe;
}

static bool read_probes(const source_file *file, uint32_t index, fw_leaf_probe *probes, fw_range *range) {
    const source_leaf *leaf = &file->leaves[index];
    if (index >= file->counts[SOURCE_LEAF_PROBES]) {
        bool is_apart = file->counts[SOURCE_LEAF_PROBES] == 0 && index < file->counts[SOURCE_PROBES];
        fw_reader cube = is_apart ? fw_source_records(file, SOURCE_PROBES, index) : leaf->light_cube;
        if (cube.size > 0) {
            probes[range->first + range->count++] = read_cube(&cube, fw_bounds_center(leaf->bounds));
        }
        return true;
    }
    fw_reader entry = fw_source_records(file, SOURCE_LEAF_PROBES, index);
    fw_range stored = {.count = fw_read_u16(&entry)};
    stored.first = fw_read_u16(&entry);
    if (!fw_source_has_range(file, SOURCE_PROBES, stored)) {
        return false;
    }
    if (range->first + stored.count > file->counts[SOURCE_PROBES] + index) {
        return fw_fail(file->error, "the leaves use more ambient samples than their lump holds");
    }
    fw_reader cubes = fw_source_records(file, SOURCE_PROBES, stored.first);
    while (range->count < stored.count) {
        probes[range->first + range->count++] = read_placed_cube(&cubes, leaf->bounds);
    }
    return true;
}

static fw_leaf_filling filling_of(const source_file *file, const source_leaf *leaf) {
    if (!(leaf->contents & SOLID)) {
        return FW_LEAF_OPEN;
    }
    fw_reader listed = fw_source_records(file, SOURCE_LEAF_BRUSHES, leaf->brushes.first);
    for (uint32_t i = 0; i < leaf->brushes.count; i++) {
        if (file->is_sky_brush[fw_read_u16(&listed)]) {
            return FW_LEAF_SKY;
        }
    }
    return FW_LEAF_WALL;
}

static float read_amount(fw_reader *reader) {
    return fw_clamp(fw_read_f32(reader), 0, 1e12f);
}

// False for one that adds nothing to the ambient samples.
static bool read_lamp(const source_file *file, uint32_t index, fw_lamp *lamp) {
    fw_reader reader = fw_source_records(file, SOURCE_LAMPS, index);
    *lamp = (fw_lamp){.origin = fw_read_vec3(&reader)};
    lamp->color.x = read_amount(&reader);
    lamp->color.y = read_amount(&reader);
    lamp->color.z = read_amount(&reader);
    lamp->direction = fw_read_vec3(&reader);
    fw_read_span(&reader, file->record_sizes[SOURCE_LAMPS] > 88 ? 16 : 4); // An offset for shadows, and its cluster
    uint32_t kind = fw_read_u32(&reader), style = fw_read_u32(&reader);
    float inner = fw_clamp(fw_read_f32(&reader), -1, 1), outer = fw_clamp(fw_read_f32(&reader), -1, 1);
    fw_read_f32(&reader); // How the cone's edge fades
    lamp->reach = read_amount(&reader);
    for (int i = 0; i < 3; i++) {
        lamp->falloff[i] = read_amount(&reader);
    }
    if (lamp->falloff[0] + lamp->falloff[1] + lamp->falloff[2] == 0) {
        lamp->falloff[2] = 1;
    }
    lamp->is_sun = kind == SUN;
    lamp->inner_cosine = kind == SPOT ? inner : kind == GLOWING_SURFACE ? 1 : -2;
    lamp->outer_cosine = kind == SPOT ? outer : kind == GLOWING_SURFACE ? 0 : -3;
    return kind <= SUN && !(fw_read_u32(&reader) & IS_IN_AMBIENT) && style < SOURCE_STYLE_COUNT &&
           !file->is_style_off[style] && fw_level_holds_point(lamp->origin) && fw_length(lamp->direction) < 1.01f;
}

bool fw_source_read_leaf_light(source_file *file) {
    fw_arena *arena = &file->level->arena;
    uint32_t leaf_count = file->counts[SOURCE_LEAVES], probe_count = 0, lamp_count = 0;
    if (file->counts[SOURCE_LUXELS] == 0) {
        return true;
    }
    fw_lit_leaf *leaves = fw_arena_alloc(arena, leaf_count * sizeof *leaves);
    fw_leaf_probe *probes = fw_arena_alloc(arena, (file->counts[SOURCE_PROBES] + leaf_count) * sizeof *probes);
    for (uint32_t i = 0; i < leaf_count; i++) {
        leaves[i] = (fw_lit_leaf){{.first = probe_count}, filling_of(file, &file->leaves[i])};
        if (leaves[i].filling == FW_LEAF_OPEN && !read_probes(file, i, probes, &leaves[i].probes)) {
            return fw_source_blame(file, SOURCE_LEAF_PROBES, i);
        }
        probe_count += leaves[i].probes.count;
    }
    fw_lamp *lamps = fw_arena_alloc(arena, file->counts[SOURCE_LAMPS] * sizeof *lamps);
    for (uint32_t i = 0; i < file->counts[SOURCE_LAMPS]; i++) {
        lamp_count += read_lamp(file, i, &lamps[lamp_count]);
    }
    fw_leaf_light *light = fw_arena_alloc(arena, sizeof *light);
    *light = (fw_leaf_light){leaves, probes, lamps, lamp_count};
    file->level->leaf_light = light;
    return true;
}
