// Source BSP: brushes, which come with their bevels.
#include "formats/source_bsp.h"
#include "level/tool_textures.h"

enum {
    SOLID = 0x1,
    WINDOW = 0x2,
    GRATE = 0x8,
    SLIME = 0x10,
    WATER = 0x20,
    PLAYER_CLIP = 0x10000,
    LADDER = 0x20000000,
    NO_MAPPING = 0xffff,
};

// The compiler swaps tool textures that draw alike, so their names say nothing and the contents must decide.
static uint32_t translate_contents(uint32_t theirs, bool is_drawn) {
    if (theirs & (WATER | SLIME)) {
        return theirs & SLIME ? FW_CONTENTS_SLIME : FW_CONTENTS_WATER;
    }
    if (theirs & LADDER) {
        return FW_CONTENTS_LADDER | (is_drawn || (theirs & SOLID) ? FW_CONTENTS_SOLID : FW_CONTENTS_PLAYER_CLIP);
    }
    if (theirs & (SOLID | WINDOW | GRATE)) {
        return FW_CONTENTS_SOLID;
    }
    return theirs & PLAYER_CLIP ? FW_CONTENTS_PLAYER_CLIP : FW_CONTENTS_OTHER;
}

// What a brush's sides say together.
typedef struct side_flags {
    uint32_t any;
    bool is_drawn;
} side_flags;

// A side with no texture gets FW_LEVEL_NONE.
static bool read_side(source_file *file, uint32_t index, fw_brush_side *side, side_flags *flags) {
    fw_reader reader = fw_source_records(file, SOURCE_BRUSH_SIDES, index);
    uint32_t plane = fw_read_u16(&reader), mapping_index = fw_read_u16(&reader);
    side->material = FW_LEVEL_NONE;
    if (!fw_source_plane(file, plane, &side->plane)) {
        return false;
    }
    if (mapping_index == NO_MAPPING) {
        return true;
    }
    source_mapping mapping;
    if (!fw_source_mapping(file, mapping_index, &mapping)) {
        return false;
    }
    file->is_on_brush[mapping.texture] = true;
    flags->any |= mapping.flags;
    flags->is_drawn |= !(mapping.flags & SOURCE_HIDDEN);
    return fw_source_material(file, &mapping, false, &side->material);
}

static void fill_bare_sides(fw_level *level, fw_brush_side *sides, uint32_t count) {
    uint32_t material = FW_LEVEL_NONE;
    for (uint32_t i = 0; i < count && material == FW_LEVEL_NONE; i++) {
        material = sides[i].material;
    }
    if (level->materials.count == 0) {
        fw_array_push(&level->materials, FW_MEM_LEVEL,
                      (fw_material){.name = "textures/tools/toolsnodraw", .surface_flags = FW_SURFACE_NO_DRAW});
    }
    for (uint32_t i = 0; i < count; i++) {
        if (sides[i].material == FW_LEVEL_NONE) {
            sides[i].material = material == FW_LEVEL_NONE ? 0 : material;
        }
    }
}

static bool add_brush(source_file *file, uint32_t index, const char *class_name) {
    fw_level *level = file->level;
    fw_reader reader = fw_source_records(file, SOURCE_BRUSHES, index);
    fw_range stored = {.first = fw_read_u32(&reader)};
    stored.count = fw_read_u32(&reader);
    if (stored.count == 0) {
        return true;
    }
    if (!fw_source_has_range(file, SOURCE_BRUSH_SIDES, stored) ||
        !fw_level_has_room(level, (fw_level_growth){.brush_sides = stored.count}, file->error)) {
        return false;
    }
    fw_brush brush = {.sides = {level->brush_sides.count, stored.count}};
    fw_array_reserve(&level->brush_sides, FW_MEM_LEVEL, level->brush_sides.count + stored.count);
    fw_brush_side *sides = &level->brush_sides.items[brush.sides.first];
    side_flags flags = {0};
    for (uint32_t i = 0; i < stored.count; i++) {
        if (!read_side(file, stored.first + i, &sides[i], &flags)) {
            return fw_source_blame(file, SOURCE_BRUSH_SIDES, stored.first + i);
        }
    }
    // The compiler lets through brushes that have no volume, and games play such maps.
    fw_error no_volume;
    if (!fw_put_axial_sides_first(sides, stored.count, &no_volume) ||
        !fw_bounds_overlap(fw_brush_bounds(level, &brush), fw_brush_bounds(level, &brush))) {
        return true;
    }
    fill_bare_sides(level, sides, stored.count);
    brush.contents = translate_contents(fw_read_u32(&reader), flags.is_drawn);
    if (brush.contents == FW_CONTENTS_SOLID && (flags.any & SOURCE_TRIGGER) && !flags.is_drawn &&
        !fw_trigger_texture_is_solid_on(class_name)) {
        brush.contents = FW_CONTENTS_TRIGGER;
    }
    file->is_sky_brush[index] = flags.any & SOURCE_SKY;
    level->brush_sides.count += stored.count;
    fw_array_push(&level->brushes, FW_MEM_LEVEL, brush);
    return true;
}

bool fw_source_add_brushes(source_file *file, uint32_t model) {
    const char *class_name = file->model_classes[model] ? file->model_classes[model] : "";
    for (uint32_t i = file->first_brush[model]; i != FW_LEVEL_NONE; i = file->next_brush[i]) {
        if (!add_brush(file, i, class_name)) {
            return fw_source_blame(file, SOURCE_BRUSHES, i);
        }
    }
    return true;
}
