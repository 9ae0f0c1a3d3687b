// Quake 3 BSP: brushes, and the fog volumes that they shape.
#include "base/text.h"
#include "formats/q3_bsp.h"

static bool read_side(const q3_file *file, fw_reader *reader, uint32_t brush_material, fw_brush_side *side) {
    bool read = fw_q3_read_plane(file, reader, &side->plane);
    uint32_t material = fw_read_u32(reader);
    side->material = material < file->counts[Q3_MATERIALS] ? material : brush_material;
    return read;
}

static bool read_brush(const q3_file *file, uint32_t index, fw_range *sides, uint32_t *material) {
    fw_reader reader = fw_q3_records(file, Q3_BRUSHES, index);
    return fw_q3_read_range(file, &reader, Q3_BRUSH_SIDES, sides) &&
           fw_q3_read_index(file, &reader, Q3_MATERIALS, material);
}

// Leaves the sides just past the end of the level's array, for the caller to keep or not.
static bool stage_sides(q3_file *file, fw_range sides, uint32_t material, fw_brush *brush) {
    fw_level *level = file->level;
    if (!fw_level_has_room(level, (fw_level_growth){.brush_sides = sides.count}, file->error)) {
        return false;
    }
    *brush = (fw_brush){{level->brush_sides.count, sides.count}, file->material_contents[material]};
    fw_array_reserve(&level->brush_sides, FW_MEM_LEVEL, level->brush_sides.count + sides.count);
    fw_brush_side *staged = &level->brush_sides.items[brush->sides.first];
    fw_reader reader = fw_q3_records(file, Q3_BRUSH_SIDES, sides.first);
    for (uint32_t i = 0; i < sides.count; i++) {
        if (!read_side(file, &reader, material, &staged[i])) {
            return false;
        }
    }
    if (!fw_put_axial_sides_first(staged, sides.count, file->error)) {
        return false;
    }
    fw_bounds bounds = fw_brush_bounds(level, brush);
    return fw_bounds_overlap(bounds, bounds) || fw_fail(file->error, "it is inside out");
}

bool fw_q3_add_brush(q3_file *file, uint32_t index) {
    fw_range sides;
    uint32_t material;
    fw_brush brush;
    if (!read_brush(file, index, &sides, &material)) {
        return false;
    }
    if (sides.count == 0) {
        return true;
    }
    if (!stage_sides(file, sides, material, &brush)) {
        return false;
    }
    file->level->brush_sides.count += sides.count;
    fw_array_push(&file->level->brushes, FW_MEM_LEVEL, brush);
    return true;
}

static uint32_t material_named(fw_level *level, const char *name) {
    for (uint32_t i = 0; i < level->materials.count; i++) {
        if (fw_name_equal(level->materials.items[i].name, name)) {
            return i;
        }
    }
    fw_array_push(&level->materials, FW_MEM_LEVEL, (fw_material){.name = name});
    return level->materials.count - 1;
}

static bool shape_fog(q3_file *file, uint32_t brush_index, uint32_t open_side, fw_fog_volume *fog) {
    fw_range sides;
    uint32_t material;
    fw_brush brush;
    if (!read_brush(file, brush_index, &sides, &material) || !stage_sides(file, sides, material, &brush)) {
        return fw_q3_blame(file, Q3_BRUSHES, brush_index);
    }
    fog->bounds = fw_brush_bounds(file->level, &brush);
    fog->has_surface = open_side < sides.count;
    if (!fog->has_surface) {
        return true;
    }
    fw_reader side = fw_q3_records(file, Q3_BRUSH_SIDES, sides.first + open_side);
    return fw_q3_read_plane(file, &side, &fog->surface);
}

bool fw_q3_read_fogs(q3_file *file) {
    fw_level *level = file->level;
    fw_reader reader = file->lumps[Q3_FOGS];
    for (uint32_t i = 0; i < file->counts[Q3_FOGS]; i++) {
        const char *name =
            fw_arena_strndup(&level->arena, (const char *)fw_read_span(&reader, Q3_NAME_SIZE), Q3_NAME_SIZE);
        uint32_t brush = fw_read_u32(&reader), open_side = fw_read_u32(&reader);
        // A fog with no brush fills the level.
        fw_fog_volume fog = {.bounds = level->models.items[0].bounds, .material = material_named(level, name)};
        if (brush < file->counts[Q3_BRUSHES] && !shape_fog(file, brush, open_side, &fog)) {
            return fw_q3_blame(file, Q3_FOGS, i);
        }
        fw_array_push(&level->fogs, FW_MEM_LEVEL, fog);
    }
    return true;
}
