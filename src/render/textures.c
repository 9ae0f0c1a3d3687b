#include "render/textures.h"

#include <epoxy/gl.h>

#include "base/text.h"
#include "formats/generated_images.h"

// Many small files can each decode to the largest image, so their sum has a limit too.
#define DECODED_BYTES_LIMIT ((size_t)2 << 30)

enum {
    MISSING_NAMES_SHOWN = 4,
    // A software rasteriser compiles its shaders again for a texture of one level, so the fewest is two.
    FEWEST_LEVELS = 2,
};

void fw_textures_init(fw_textures *textures, fw_vfs *vfs, fw_jobs *jobs, uint32_t side_limit) {
    *textures = (fw_textures){.vfs = vfs,
                              .jobs = jobs,
                              .side_limit = side_limit,
                              .arena = {.tag = FW_MEM_RENDER},
                              .by_name = {.tag = FW_MEM_RENDER},
                              .missing_names = {.tag = FW_MEM_RENDER}};
}

void fw_textures_use_level(fw_textures *textures, const fw_level *level) {
    textures->stand_in_size = level->usual_texture_size;
    fw_open_material_library(&textures->library, textures->vfs, level);
    for (uint32_t i = 0; i < textures->library.wads.faults.count; i++) {
        fw_warn("%s", textures->library.wads.faults.items[i]);
    }
}

void fw_textures_free(fw_textures *textures) {
    for (uint32_t i = 0; i < textures->all.count; i++) {
        glDeleteTextures(1, &textures->all.items[i]->handle);
    }
    fw_close_material_library(&textures->library);
    fw_array_free(&textures->all);
    fw_array_free(&textures->missing);
    fw_name_map_free(&textures->by_name);
    fw_name_map_free(&textures->missing_names);
    fw_arena_free(&textures->arena);
}

static fw_texture *add_texture(fw_textures *textures, const char *path, bool is_generated) {
    uint32_t index = 0;
    if (fw_name_map_get(&textures->by_name, path, &index)) {
        return textures->all.items[index];
    }
    fw_texture *texture = fw_arena_alloc(&textures->arena, sizeof *texture);
    texture->path = fw_arena_strdup(&textures->arena, path);
    texture->is_generated = is_generated;
    texture->number = textures->all.count;
    fw_name_map_set(&textures->by_name, texture->path, textures->all.count);
    fw_array_push(&textures->all, FW_MEM_RENDER, texture);
    return texture;
}

const fw_texture *fw_textures_find(fw_textures *textures, const char *name, bool needs_mipmaps) {
    char path[FW_VFS_PATH_SIZE];
    bool has_file = fw_library_find_image(&textures->library, name, path);
    if (!has_file && !fw_is_grid_image(name)) {
        return NULL;
    }
    fw_texture *texture = add_texture(textures, has_file ? path : name, !has_file);
    texture->needs_mipmaps |= needs_mipmaps;
    return texture;
}

static const fw_texture *add_stand_in(fw_textures *textures, uint32_t tint) {
    char path[16];
    fw_format(path, sizeof path, "/%u", tint); // No file has an absolute path
    fw_texture *texture = add_texture(textures, path, true);
    texture->is_stand_in = texture->needs_mipmaps = true;
    texture->tint = tint;
    return texture;
}

void fw_textures_note_missing(fw_textures *textures, const char *name) {
    if (!fw_name_map_get(&textures->missing_names, name, NULL)) {
        const char *copy = fw_arena_strdup(&textures->arena, name);
        fw_name_map_set(&textures->missing_names, copy, 0);
        fw_array_push(&textures->missing, FW_MEM_RENDER, copy);
    }
}

const fw_texture *fw_textures_report_missing(fw_textures *textures, const char *name) {
    fw_textures_note_missing(textures, name);
    if (textures->stand_in_size) {
        return add_stand_in(textures, fw_stand_in_tint_of(name));
    }
    if (!textures->checker) {
        textures->checker = add_texture(textures, "", true);
        textures->checker->needs_mipmaps = true;
    }
    return textures->checker;
}

static bool read_image(fw_textures *textures, fw_texture *texture, fw_error *error) {
    if (atomic_load(&textures->decoded_bytes) >= DECODED_BYTES_LIMIT) {
        return fw_fail(error, "%s: the level's textures are over the limit of %zu MiB", texture->path,
                       DECODED_BYTES_LIMIT >> 20);
    }
    fw_picture picture;
    if (!fw_library_read_image(&textures->library, texture->path, 0, &picture, error)) {
        return false;
    }
    texture->image = picture.image;
    memcpy(texture->clamps, picture.clamps, sizeof picture.clamps);
    atomic_fetch_add(&textures->decoded_bytes, (size_t)picture.image.width * picture.image.height * 4);
    return true;
}

void fw_texture_decode(fw_textures *textures, fw_texture *texture) {
    texture->width = texture->height = FW_GENERATED_IMAGE_SPAN;
    fw_error error;
    if (texture->is_stand_in) {
        texture->width = texture->height = textures->stand_in_size;
        texture->image = fw_generate_stand_in_image(texture->tint);
    } else if (texture->is_generated) {
        texture->image =
            texture == textures->checker ? fw_generate_checker_image() : fw_generate_grid_image(texture->path);
    } else if (read_image(textures, texture, &error)) {
        texture->width = texture->image.width;
        texture->height = texture->image.height;
        texture->decoded_bytes = (size_t)texture->width * texture->height * 4;
    } else {
        if (!texture->is_damaged) {
            fw_warn("%s", error.message);
        }
        texture->is_damaged = true;
        texture->image = fw_generate_checker_image();
    }
    bool too_large = texture->width > textures->side_limit || texture->height > textures->side_limit;
    fw_image_add_mipmaps(&texture->image, texture->needs_mipmaps || too_large ? UINT32_MAX : FEWEST_LEVELS);
    atomic_store(&texture->is_decoded, true);
}

static void decode_texture(void *user, uint32_t index) {
    fw_textures *textures = user;
    fw_texture_decode(textures, textures->all.items[index]);
}

void fw_textures_start_loading(fw_textures *textures) {
    fw_jobs_submit(textures->jobs, &textures->decoding, decode_texture, textures, textures->all.count);
}

uint32_t fw_upload_image(const fw_image *image, uint32_t side_limit) {
    GLuint handle = 0;
    glGenTextures(1, &handle);
    glBindTexture(GL_TEXTURE_2D, handle);
    // The filter tells a driver, at the first level, whether to make room for more.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, image->levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    GLint uploaded = 0;
    for (uint32_t i = 0; i < image->levels; i++) {
        fw_image level = fw_image_level(image, i);
        if (level.width <= side_limit && level.height <= side_limit) {
            glTexImage2D(GL_TEXTURE_2D, uploaded++, GL_RGBA8, (GLsizei)level.width, (GLsizei)level.height, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, level.pixels);
        }
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, uploaded - 1);
    return handle;
}

static bool is_too_large(fw_image level, uint32_t side_limit) {
    return level.width > side_limit || level.height > side_limit;
}

static size_t size_on_gpu(const fw_image *image, uint32_t side_limit) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < image->levels; i++) {
        fw_image level = fw_image_level(image, i);
        bytes += is_too_large(level, side_limit) ? 0 : (size_t)level.width * level.height * 4;
    }
    return bytes;
}

static uint32_t first_level(const fw_image *image, uint32_t side_limit) {
    uint32_t first = 0;
    while (is_too_large(fw_image_level(image, first), side_limit)) {
        first++;
    }
    return first;
}

static void make_room(fw_texture *texture, uint32_t side_limit) {
    uint32_t first = texture->next_level = first_level(&texture->image, side_limit);
    texture->next_row = 0;
    glGenTextures(1, &texture->handle);
    glBindTexture(GL_TEXTURE_2D, texture->handle);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (uint32_t i = first; i < texture->image.levels; i++) {
        fw_image level = fw_image_level(&texture->image, i);
        glTexImage2D(GL_TEXTURE_2D, (GLint)(i - first), GL_RGBA8, (GLsizei)level.width, (GLsizei)level.height, 0,
                     GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)(texture->image.levels - first - 1));
}

static void send_rows(fw_texture *texture, uint32_t side_limit, size_t bytes) {
    uint32_t first = first_level(&texture->image, side_limit);
    glBindTexture(GL_TEXTURE_2D, texture->handle);
    for (size_t sent = 0; sent < bytes && texture->next_level < texture->image.levels;) {
        fw_image level = fw_image_level(&texture->image, texture->next_level);
        size_t row_size = (size_t)level.width * 4, affordable = (bytes - sent - 1) / row_size + 1;
        uint32_t left = level.height - texture->next_row, rows = affordable < left ? (uint32_t)affordable : left;
        glTexSubImage2D(GL_TEXTURE_2D, (GLint)(texture->next_level - first), 0, (GLint)texture->next_row,
                        (GLsizei)level.width, (GLsizei)rows, GL_RGBA, GL_UNSIGNED_BYTE,
                        level.pixels + row_size * texture->next_row);
        sent += row_size * rows;
        texture->next_level += rows == left;
        texture->next_row = rows == left ? 0 : texture->next_row + rows;
    }
}

static void free_image(fw_texture *texture) {
    fw_free(texture->image.pixels);
    texture->image = (fw_image){0};
}

bool fw_texture_upload(fw_textures *textures, fw_texture *texture, size_t bytes) {
    if (texture->handle) {
        send_rows(texture, textures->side_limit, bytes);
    } else {
        texture->gpu_bytes = size_on_gpu(&texture->image, textures->side_limit);
        textures->gpu_bytes += texture->gpu_bytes;
        if (texture->gpu_bytes <= bytes) {
            texture->handle = fw_upload_image(&texture->image, textures->side_limit);
            texture->next_level = texture->image.levels;
        } else {
            make_room(texture, textures->side_limit);
        }
    }
    if (texture->next_level < texture->image.levels) {
        return false;
    }
    free_image(texture);
    return true;
}

size_t fw_texture_next_allocation(const fw_textures *textures, const fw_texture *texture) {
    return texture->handle ? 0 : size_on_gpu(&texture->image, textures->side_limit);
}

void fw_texture_unload(fw_textures *textures, fw_texture *texture) {
    glDeleteTextures(1, &texture->handle);
    free_image(texture);
    textures->gpu_bytes -= texture->gpu_bytes;
    atomic_fetch_sub(&textures->decoded_bytes, texture->decoded_bytes);
    texture->gpu_bytes = texture->decoded_bytes = texture->handle = 0;
    atomic_store(&texture->is_decoded, false);
}

static void upload_decoded(fw_textures *textures) {
    for (uint32_t i = 0; i < textures->all.count; i++) {
        fw_texture *texture = textures->all.items[i];
        if (!texture->handle && atomic_load(&texture->is_decoded)) {
            fw_texture_upload(textures, texture, SIZE_MAX);
        }
    }
}

void fw_textures_warn_of_missing(const fw_textures *textures, const char *level_path) {
    uint32_t count = textures->missing.count;
    if (count == 0) {
        return;
    }
    fw_string names = {0};
    for (uint32_t i = 0; i < count && i < MISSING_NAMES_SHOWN; i++) {
        const char *name = textures->missing.items[i];
        fw_string_format(&names, "%s%.*s", i ? ", " : "", (int)fw_image_file_name_length(name), name);
    }
    if (count > MISSING_NAMES_SHOWN) {
        fw_string_format(&names, " and %u more", count - MISSING_NAMES_SHOWN);
    }
    const fw_wad_set *wads = &textures->library.wads;
    for (uint32_t i = 0; i < wads->missing.count; i++) {
        fw_string_format(&names, "%s%.64s", i ? ", " : "; WAD files not found: ", wads->missing.items[i]);
    }
    fw_warn("%s: %u texture%s missing: %s", level_path, count, count == 1 ? " is" : "s are", names.items);
    fw_array_free(&names);
}

void fw_textures_finish_loading(fw_textures *textures, const char *level_path) {
    do {
        upload_decoded(textures);
    } while (fw_jobs_help(textures->jobs, &textures->decoding));
    fw_jobs_wait(textures->jobs, &textures->decoding);
    upload_decoded(textures);
    fw_textures_warn_of_missing(textures, level_path);
}
