#include "bake/materials.h"

#include "bake/color.h"
#include "base/text.h"

#define MOST_REFLECTANCE 0.9f

enum {
    ON_LIQUID = 1,
    ON_SOLID = 2,
};

static uint8_t *survey_brushes(const fw_level *level) {
    uint8_t *uses = FW_NEW_ARRAY(FW_MEM_BAKE, uint8_t, level->materials.count);
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        const fw_brush *brush = &level->brushes.items[i];
        uint8_t use = brush->contents & FW_MASK_LIQUID ? ON_LIQUID : brush->contents & FW_CONTENTS_SOLID ? ON_SOLID : 0;
        for (uint32_t side = brush->sides.first; side < brush->sides.first + brush->sides.count; side++) {
            uses[level->brush_sides.items[side].material] |= use;
        }
    }
    return uses;
}

fw_bake_material *fw_describe_bake_materials(const fw_level *level, fw_vfs *vfs, fw_arena *arena) {
    fw_bake_material *materials = fw_arena_alloc(arena, level->materials.count * sizeof *materials);
    fw_material_light *measured = fw_measure_materials_with(vfs, level, &(fw_measure_options){.skips_images = true});
    uint8_t *uses = survey_brushes(level);
    for (uint32_t i = 0; i < level->materials.count; i++) {
        const fw_material *material = &level->materials.items[i];
        const fw_material_light *own = &measured[i];
        bool is_sky = own->is_sky || material->surface_flags & FW_SURFACE_SKY;
        bool is_liquid = uses[i] == ON_LIQUID;
        // Lava shines, and so does any liquid in Quake.
        bool shines =
            is_liquid && !own->is_scripted && (strchr(material->name, '*') || fw_name_contains(material->name, "lava"));
        materials[i] = (fw_bake_material){.is_scripted = own->is_scripted,
                                          .is_sky = is_sky,
                                          .is_lit = !is_sky && !own->ignores_light && !shines,
                                          .is_opaque = !is_sky && !own->passes_light && !is_liquid,
                                          .glow = roundf(fw_strongest(own->emission)),
                                          .light = own->script};
    }
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        materials[level->surfaces.items[i].material].is_used = true;
    }
    fw_free(uses);
    fw_free(measured);
    return materials;
}

void fw_color_bake_materials(fw_bake_material *materials, const fw_level *level, fw_vfs *vfs, fw_jobs *jobs,
                             const atomic_bool *is_cancelled) {
    fw_material_light *measured =
        fw_measure_materials_with(vfs, level, &(fw_measure_options){.jobs = jobs, .is_cancelled = is_cancelled});
    for (uint32_t i = 0; i < level->materials.count; i++) {
        const fw_material_light *own = &measured[i];
        materials[i].reflectance = fw_darker(own->color, fw_grey(MOST_REFLECTANCE));
        materials[i].glow_color = !fw_vec3_is_zero(own->script.color)
                                      ? fw_color_power(fw_hue(own->script.color), FW_SCREEN_GAMMA)
                                  : fw_vec3_is_zero(own->emission) ? own->color
                                                                   : fw_hue(own->emission);
    }
    fw_free(measured);
}
