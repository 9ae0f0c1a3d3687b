#include "render/looks.h"

#include "base/text.h"
#include "formats/generated_images.h"
#include "formats/q3_shader.h"

// What stands in for a texture of a compiled Source map: its name, the colour of its field, and the texels across it.
#define PLAIN_GRID "textures/dev/light"
#define PLAIN_GRID_SHADE 0.82f
#define PLAIN_GRID_TEXELS 512.0f

typedef struct material_use {
    bool is_drawn, is_fog, on_liquid, on_solid;
} material_use;

static material_use *survey_uses(const fw_level *level) {
    material_use *uses = FW_NEW_ARRAY(FW_MEM_RENDER, material_use, level->materials.count);
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        uses[level->surfaces.items[i].material].is_drawn = true;
    }
    for (uint32_t i = 0; i < level->fogs.count; i++) {
        uses[level->fogs.items[i].material].is_fog = true;
    }
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        const fw_brush *brush = &level->brushes.items[i];
        for (uint32_t side = 0; side < brush->sides.count; side++) {
            material_use *use = &uses[level->brush_sides.items[brush->sides.first + side].material];
            use->on_liquid |= (brush->contents & FW_MASK_LIQUID) != 0;
            use->on_solid |= (brush->contents & FW_CONTENTS_SOLID) != 0;
        }
    }
    return uses;
}

// The image of the material's own name, lit.
static fw_material_desc *describe_unscripted(const fw_material *material, material_use use, fw_arena *arena) {
    fw_material_desc *desc = fw_arena_alloc(arena, sizeof *desc);
    if (use.is_fog) {
        return desc;
    }
    desc->layers = fw_arena_alloc(arena, sizeof *desc->layers);
    desc->layer_count = 1;
    fw_layer *layer = desc->layers;
    layer->frames = fw_arena_alloc(arena, sizeof *layer->frames);
    layer->frames[layer->frame_count++] = material->name;
    layer->is_lit = !(material->surface_flags & FW_SURFACE_SKY);
    if (material->surface_flags & FW_SURFACE_SKY) {
        desc->is_sky = true;
        desc->cloud_height = 512;
    } else if ((use.on_liquid && !use.on_solid) || fw_name_equal(material->name, "textures/dev/water")) {
        desc->sides = FW_SIDES_BOTH;
        desc->is_recessed = true; // Its sides and bottom lie in the walls of its pool
        fw_blend_by_alpha(layer);
        layer->opacity = (fw_shade){.source = FW_SHADE_CONSTANT, .values = {FW_LIQUID_OPACITY}};
        layer->uv_changes[layer->uv_change_count++] = (fw_uv_change){.kind = FW_UV_SCROLL, .values = {0.03f, 0.02f}};
    }
    return desc;
}

// One image serves them all, in each material's own colour.
static void use_plain_grid(fw_layer *layer, const fw_material *material, const fw_level *level) {
    layer->frames[0] = PLAIN_GRID;
    layer->tint.source = FW_SHADE_CONSTANT;
    for (int i = 0; i < 3; i++) {
        float linear = fw_clamp(fw_vec3_at(material->reflectivity, i), 0.01f, 1);
        layer->tint.values[i] = powf(linear, 1 / FW_IMAGE_GAMMA) / PLAIN_GRID_SHADE;
    }
    float across = (float)(level->uv_in_texels ? FW_GENERATED_IMAGE_SPAN : material->width) / PLAIN_GRID_TEXELS;
    float down = (float)(level->uv_in_texels ? FW_GENERATED_IMAGE_SPAN : material->height) / PLAIN_GRID_TEXELS;
    layer->uv_changes[layer->uv_change_count++] = (fw_uv_change){.values = {across, 0, 0, down}};
}

static bool has_first_image(const fw_material_desc *desc, const fw_textures *textures) {
    char path[FW_VFS_PATH_SIZE];
    const char *name = desc->layer_count > 0 && desc->layers->frame_count > 0 ? desc->layers->frames[0] : NULL;
    return !name || fw_is_grid_image(name) || fw_library_find_image(&textures->library, name, path);
}

static const fw_material_desc *describe(const fw_level *level, const fw_material *material, material_use use,
                                        fw_textures *textures, fw_arena *arena) {
    fw_error error;
    const fw_material_desc *found = fw_library_describe(&textures->library, material, arena, &error);
    if (error.message[0]) {
        fw_warn("%s", error.message);
    }
    bool remembers_color = material->width > 0 && !(material->surface_flags & FW_SURFACE_SKY);
    if (found && (!remembers_color || found->is_hidden || has_first_image(found, textures))) {
        return found;
    }
    fw_material_desc *desc = describe_unscripted(material, use, arena);
    if (remembers_color && !has_first_image(desc, textures)) {
        fw_textures_note_missing(textures, found ? found->layers->frames[0] : material->name);
        use_plain_grid(desc->layers, material, level);
    }
    return desc;
}

// A grid in place of a stain or a sign would only hide what it lies on.
static const fw_material_desc *as_overlay(const fw_material_desc *desc, fw_arena *arena) {
    fw_material_desc *laid = memcpy(fw_arena_alloc(arena, sizeof *desc), desc, sizeof *desc);
    laid->is_decal = true;
    laid->is_hidden |=
        desc->layer_count > 0 && desc->layers->frame_count > 0 && strcmp(desc->layers->frames[0], PLAIN_GRID) == 0;
    return laid;
}

// NULL if the layer is better left out: a checker helps in place of a wall, but not over one or across the sky.
static const fw_texture *const *find_frames(const fw_look *look, const fw_layer *layer, fw_textures *textures,
                                            fw_arena *arena) {
    const fw_texture **frames = fw_arena_alloc(arena, layer->frame_count * sizeof *frames);
    bool is_complete = true;
    for (uint32_t i = 0; i < layer->frame_count; i++) {
        frames[i] = fw_textures_find(textures, layer->frames[i], !look->desc->has_no_mipmaps);
        if (!frames[i]) {
            is_complete = false;
            if (look->is_scripted || !look->is_sky) {
                frames[i] = fw_textures_report_missing(textures, layer->frames[i]);
            }
        }
    }
    bool is_overlay = layer == look->desc->layers ? look->is_scripted && layer->is_blended : look->sized_by != NULL;
    return is_complete || !(look->is_sky || is_overlay) ? frames : NULL;
}

static void find_sky_faces(fw_look *look, fw_textures *textures) {
    static const char *const suffixes[FW_SKY_FACE_COUNT] = {"rt", "lf", "bk", "ft", "up", "dn"};
    for (int face = 0; face < FW_SKY_FACE_COUNT; face++) {
        char name[FW_VFS_PATH_SIZE];
        if (!look->desc->sky_box) {
            fw_format(name, sizeof name, "%s_%s", look->desc->sky_faces, suffixes[face]);
        } else if (look->desc->sky_box[face].frame_count > 0) {
            fw_copy_text(name, sizeof name, look->desc->sky_box[face].frames[0]);
        } else {
            continue;
        }
        look->sky_faces[face] = fw_textures_find(textures, name, false);
        if (!look->sky_faces[face]) {
            fw_textures_report_missing(textures, name);
        }
    }
}

static void plan_passes(fw_look *look, fw_textures *textures, fw_arena *arena) {
    const fw_material_desc *desc = look->desc;
    fw_pass passes[FW_PASS_LIMIT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < desc->layer_count; i++) {
        const fw_texture *const *frames = find_frames(look, &desc->layers[i], textures, arena);
        if (frames) {
            count = fw_add_passes(passes, count, &desc->layers[i], frames);
            if (!look->sized_by && desc->layers[i].frame_count > 0) {
                look->sized_by = frames[0];
            }
        }
    }
    if (count == 0) {
        return;
    }
    if (desc->is_portal && !passes[0].blend.multiplies) {
        // No other view is drawn behind it, so it stands on black.
        passes[0].blend.cover = 1;
        passes[0].blend.cover_by_alpha = 0;
        passes[0].writes_depth = true;
    }
    look->pass_count = fw_merge_passes(passes, count);
    look->passes = memcpy(fw_arena_alloc(arena, count * sizeof *passes), passes, count * sizeof *passes);
    look->is_opaque = fw_pass_replaces(&passes[0]) && passes[0].writes_depth && !desc->is_decal;
    look->order = desc->order              ? desc->order
                  : desc->is_decal         ? FW_ORDER_DECAL
                  : passes[0].writes_depth ? FW_ORDER_SEE_THROUGH
                                           : FW_ORDER_BLENDED;
}

const fw_look *fw_build_looks(const fw_level *level, fw_textures *textures, fw_arena *arena) {
    uint32_t count = level->materials.count;
    material_use *uses = survey_uses(level);
    // A level may list a name more than once, with different flags.
    fw_name_map wanted = {.tag = FW_MEM_RENDER};
    for (uint32_t i = 0; i < count; i++) {
        if (uses[i].is_drawn || uses[i].is_fog) {
            fw_name_map_set(&wanted, level->materials.items[i].name, i);
        }
    }
    const fw_material_desc **scripts = fw_arena_alloc(arena, count * sizeof *scripts);
    fw_load_q3_shaders(textures->vfs, &(fw_shader_search){.wanted = &wanted, .found = scripts, .arena = arena});

    fw_look *looks = fw_arena_alloc(arena, count * sizeof *looks);
    for (uint32_t i = 0; i < count; i++) {
        const fw_material *material = &level->materials.items[i];
        fw_look *look = &looks[i];
        uint32_t place = 0;
        if (!(uses[i].is_drawn || uses[i].is_fog) || !fw_name_map_get(&wanted, material->name, &place)) {
            continue;
        }
        look->is_scripted = scripts[place] != NULL;
        look->desc = look->is_scripted ? scripts[place] : describe(level, material, uses[i], textures, arena);
        look->desc = material->is_overlay ? as_overlay(look->desc, arena) : look->desc;
        if (!uses[i].is_drawn || look->desc->is_hidden || (material->surface_flags & FW_SURFACE_NO_DRAW)) {
            continue;
        }
        look->is_sky = look->desc->is_sky || (look->desc->layer_count == 0 && material->surface_flags & FW_SURFACE_SKY);
        if (look->desc->sky_faces || look->desc->sky_box) {
            find_sky_faces(look, textures);
        }
        plan_passes(look, textures, arena);
        if (!level->uv_in_texels || material->uv_in_widths || look->is_sky) {
            look->sized_by = NULL;
        }
    }
    fw_name_map_free(&wanted);
    fw_free(uses);
    return looks;
}
