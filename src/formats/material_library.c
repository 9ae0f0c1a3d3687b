#include "formats/material_library.h"

#include "base/text.h"
#include "formats/vmt_look.h"

#define TEXTURE_FOLDER "textures/"
// Then the number of a view, and a texture's name. No file has an absolute path.
#define WAD_PREFIX "/wad"
#define QUAKE_FRAME_RATE 5.0f

void fw_open_material_library(fw_material_library *library, fw_vfs *vfs, const fw_level *level) {
    *library = (fw_material_library){.vfs = vfs, .level = level};
    fw_load_wads(&library->wads, vfs, level);
    const char *list = level->entities.count ? fw_level_value(level, level->entities.items, "_tb_textures", "") : "";
    while (*(list += strspn(list, "; \t")) && library->folders.count < FW_TEXTURE_FOLDER_LIMIT) {
        size_t length = strcspn(list, ";");
        fw_array_push(&library->folders, FW_MEM_IMAGES, fw_arena_strndup(&library->wads.arena, list, length));
        list += length;
    }
}

void fw_close_material_library(fw_material_library *library) {
    fw_array_free(&library->folders);
    fw_wad_set_free(&library->wads);
}

// Windows allows no '*' in a file's name, so '#' stands for it.
static bool find_loose(fw_vfs *vfs, const char *folder, const char *name, char path[FW_VFS_PATH_SIZE]) {
    char joined[FW_VFS_PATH_SIZE];
    if (!fw_format(joined, sizeof joined, "%s%s%s", folder, *folder ? "/" : "", name)) {
        return false;
    }
    char *star = strchr(joined, '*');
    if (fw_find_image_file(vfs, joined, path)) {
        return true;
    }
    if (star) {
        *star = '#';
    }
    return star && fw_find_image_file(vfs, joined, path);
}

static const fw_wad_texture *wad_texture_at(const fw_material_library *library, const char *path, fw_wad_view *view) {
    size_t length = strlen(WAD_PREFIX);
    if (strncmp(path, WAD_PREFIX, length) != 0 || path[length] < '0' || path[length] > '0' + FW_WAD_NEAR_SKY) {
        return NULL;
    }
    *view = (fw_wad_view)(path[length] - '0');
    return fw_find_wad_texture(&library->wads, path);
}

static bool name_wad_image(const fw_wad_texture *texture, fw_wad_view view, char path[FW_VFS_PATH_SIZE]) {
    return texture && fw_format(path, FW_VFS_PATH_SIZE, WAD_PREFIX "%d/%s", (int)view, texture->name);
}

bool fw_library_find_image(const fw_material_library *library, const char *name, char path[FW_VFS_PATH_SIZE]) {
    fw_wad_view view;
    if (wad_texture_at(library, name, &view)) {
        return fw_copy_text(path, FW_VFS_PATH_SIZE, name);
    }
    if (find_loose(library->vfs, "", name, path)) {
        return true;
    }
    if (!fw_name_starts_with(name, TEXTURE_FOLDER)) {
        return false;
    }
    name += strlen(TEXTURE_FOLDER);
    for (uint32_t i = 0; i < library->folders.count; i++) {
        const char *folder = library->folders.items[i];
        if (find_loose(library->vfs, folder, name, path)) {
            return true;
        }
    }
    return name == fw_last_part(name) && name_wad_image(fw_find_wad_texture(&library->wads, name), FW_WAD_WHOLE, path);
}

bool fw_library_read_image(const fw_material_library *library, const char *path, uint32_t enough, fw_picture *picture,
                           fw_error *error) {
    fw_wad_view view;
    const fw_wad_texture *texture = wad_texture_at(library, path, &view);
    if (!texture) {
        return fw_read_image_file(library->vfs, path, enough, picture, error);
    }
    *picture = (fw_picture){.image = fw_wad_image(texture, library->wads.palette, view)};
    return true;
}

static fw_material_desc *new_desc(uint32_t layer_count, fw_arena *arena) {
    fw_material_desc *desc = fw_arena_alloc(arena, sizeof *desc);
    desc->layers = fw_arena_alloc(arena, layer_count * sizeof *desc->layers);
    desc->layer_count = layer_count;
    return desc;
}

static void set_image(fw_layer *layer, const char *path, fw_arena *arena) {
    layer->frames = fw_arena_alloc(arena, sizeof *layer->frames);
    layer->frames[0] = fw_arena_strdup(arena, path);
    layer->frame_count = 1;
}

// A face is a Source material, or an image as Half-Life, Quake's ports and Quake 2 keep it.
static bool describe_sky_face(const fw_material_library *library, const char *sky, const char *side, fw_layer *layer,
                              fw_arena *arena, fw_error *error) {
    static const char *const places[][2] = {{"gfx/env/", ""}, {"gfx/env/", "_"}, {"env/", ""}, {"env/", "_"}};
    char name[FW_VFS_PATH_SIZE], path[FW_VFS_PATH_SIZE];
    fw_format(name, sizeof name, "skybox/%s%s", sky, side);
    const fw_vmt *vmt = fw_load_vmt(library->vfs, name, arena, error);
    if (vmt) {
        *layer = fw_describe_vmt(library->vfs, vmt, arena)->layers[0];
        return true;
    }
    for (size_t i = 0; i < FW_COUNT(places); i++) {
        if (fw_format(name, sizeof name, "%s%s%s%s", places[i][0], sky, places[i][1], side) &&
            fw_find_image_file(library->vfs, name, path)) {
            set_image(layer, path, arena);
            return true;
        }
    }
    return false;
}

static const fw_material_desc *describe_sky_box(const fw_material_library *library, fw_arena *arena, fw_error *error) {
    static const char *const sides[] = {"rt", "lf", "bk", "ft", "up", "dn"};
    const fw_level *level = library->level;
    const fw_level_entity *world = level->entities.items;
    const char *sky = world ? fw_level_value(level, world, "skyname", fw_level_value(level, world, "sky", "")) : "";
    fw_layer *faces = fw_arena_alloc(arena, FW_COUNT(sides) * sizeof *faces);
    bool has_any = false;
    for (size_t i = 0; *sky && i < FW_COUNT(sides); i++) {
        fw_error fault;
        if (describe_sky_face(library, sky, sides[i], &faces[i], arena, &fault)) {
            has_any = true;
        } else if (fault.message[0]) {
            *error = fault;
        }
    }
    if (!has_any) {
        return NULL;
    }
    fw_material_desc *desc = new_desc(0, arena);
    desc->is_sky = true;
    desc->sky_box = faces;
    return desc;
}

// Two sheets of cloud, side by side in one texture.
static const fw_material_desc *describe_quake_sky(const fw_wad_texture *texture, fw_arena *arena) {
    fw_material_desc *desc = new_desc(2, arena);
    desc->is_sky = true;
    desc->cloud_height = 512;
    for (uint32_t i = 0; i < 2; i++) {
        char path[FW_VFS_PATH_SIZE];
        fw_layer *layer = &desc->layers[i];
        float speed = (float)(i + 1) / 16;
        name_wad_image(texture, i ? FW_WAD_NEAR_SKY : FW_WAD_FAR_SKY, path);
        set_image(layer, path, arena);
        layer->uv_changes[layer->uv_change_count++] = (fw_uv_change){.values = {8, 0, 0, 8}};
        layer->uv_changes[layer->uv_change_count++] = (fw_uv_change){FW_UV_SCROLL, .values = {speed, speed}};
    }
    fw_blend_by_alpha(&desc->layers[1]);
    return desc;
}

// "+0name" runs through the digits, and "+aname" through the letters, until one is missing.
static void add_animation(const fw_material_library *library, const char *name, fw_layer *layer, fw_arena *arena) {
    enum {
        MOST_FRAMES = 10
    };
    char *frame_name = fw_arena_strdup(arena, name), *counter = frame_name + (fw_last_part(name) - name) + 1;
    const char **frames = fw_arena_alloc(arena, MOST_FRAMES * sizeof *frames);
    char path[FW_VFS_PATH_SIZE];
    uint32_t count = 0;
    *counter = fw_is_digit(*counter) ? '0' : 'a';
    for (; count < MOST_FRAMES && fw_library_find_image(library, frame_name, path); ++*counter) {
        frames[count++] = fw_arena_strdup(arena, path);
    }
    if (count > 1) {
        layer->frames = frames;
        layer->frame_count = count;
        layer->frames_per_second = QUAKE_FRAME_RATE;
    }
}

static bool every_frame_glows(const fw_material_library *library, const fw_layer *layer) {
    bool glows = library->wads.palette != NULL;
    for (uint32_t i = 0; glows && i < layer->frame_count; i++) {
        fw_wad_view view;
        const fw_wad_texture *texture = wad_texture_at(library, layer->frames[i], &view);
        glows = texture && fw_wad_texture_glows(texture);
    }
    return glows;
}

static void make_liquid(fw_material_desc *desc, const char *name) {
    fw_layer *layer = desc->layers;
    desc->sides = FW_SIDES_BOTH;
    desc->is_recessed = true;
    layer->uv_changes[layer->uv_change_count++] =
        (fw_uv_change){FW_UV_TURBULENCE, .wave = {.amplitude = 0.125f, .frequency = 0.16f}};
    if (fw_name_contains(name, "lava") || fw_name_contains(name, "tele")) {
        layer->is_lit = false;
    } else {
        layer->opacity = (fw_shade){FW_SHADE_CONSTANT, .values = {FW_LIQUID_OPACITY}};
        fw_blend_by_alpha(layer);
    }
}

// What the first character of a name means in Quake and Half-Life.
static const fw_material_desc *describe_quake_texture(const fw_material_library *library, const fw_material *material,
                                                      fw_arena *arena) {
    const char *name = fw_last_part(material->name);
    char path[FW_VFS_PATH_SIZE];
    bool is_marked = *name && strchr("{*!+", *name);
    if (!(is_marked || fw_find_wad_texture(&library->wads, name)) ||
        !fw_library_find_image(library, material->name, path)) {
        return NULL;
    }
    if (material->surface_flags & FW_SURFACE_SKY) {
        fw_wad_view view;
        const fw_wad_texture *texture = wad_texture_at(library, path, &view);
        return texture && texture->width == 2 * texture->height ? describe_quake_sky(texture, arena) : NULL;
    }
    fw_material_desc *desc = new_desc(2, arena);
    fw_layer *layer = desc->layers;
    set_image(layer, path, arena);
    layer->is_lit = true;
    layer->alpha_test = *name == '{' ? FW_KEEP_FROM_HALF : FW_KEEP_ALL;
    if (*name == '+' && name[1]) {
        add_animation(library, material->name, layer, arena);
    } else if (*name == '*' || *name == '!') {
        make_liquid(desc, name);
    }
    desc->layer_count = every_frame_glows(library, layer) ? 2 : 1;
    desc->layers[1] = *layer;
    desc->layers[1].is_lit = false;
    fw_blend_by_alpha(&desc->layers[1]);
    return desc;
}

const fw_material_desc *fw_library_describe(const fw_material_library *library, const fw_material *material,
                                            fw_arena *arena, fw_error *error) {
    error->message[0] = 0;
    if (material->surface_flags & FW_SURFACE_SKY) {
        const fw_material_desc *box = describe_sky_box(library, arena, error);
        return box ? box : describe_quake_texture(library, material, arena);
    }
    const fw_vmt *vmt = fw_load_vmt(library->vfs, material->name, arena, error);
    if (!vmt) {
        return describe_quake_texture(library, material, arena);
    }
    fw_material_desc *desc = fw_describe_vmt(library->vfs, vmt, arena);
    // A compiler gives water an underside, and takes away the faces that lie in the walls of its pool.
    if (library->level->usual_texture_size && (fw_vmt_role(vmt, (fw_texture_role){0}).contents & FW_MASK_LIQUID)) {
        desc->sides = FW_SIDES_BOTH;
        desc->is_recessed = true;
    }
    return desc;
}
