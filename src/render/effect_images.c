#include "render/effect_images.h"

#include <epoxy/gl.h>

#include "base/text.h"
#include "formats/q3_shader.h"
#include "render/made_images.h"

#define BYTES_LIMIT ((size_t)256 << 20)
// The size of most of Source's glows, for which the engine's own may have to stand in.
#define MADE_WIDTH 64.0f

static fw_effect_image made_image(fw_effect_images *images, int number) {
    if (!images->made) {
        fw_image all = fw_make_effect_images();
        images->made = fw_upload_image(&all, UINT32_MAX);
        fw_free(all.pixels);
    }
    int row = number / FW_MADE_COLUMNS;
    return (fw_effect_image){.handle = images->made,
                             .u = (float)(number % FW_MADE_COLUMNS) / FW_MADE_COLUMNS,
                             .v = (float)row / FW_MADE_ROWS,
                             .u_size = 1.0f / FW_MADE_COLUMNS,
                             .v_size = 1.0f / FW_MADE_ROWS,
                             .width = MADE_WIDTH,
                             .aspect = 1,
                             .is_glow = number == FW_MADE_GLOW};
}

static bool find_first_image(const fw_textures *textures, const fw_material_desc *desc, char path[FW_VFS_PATH_SIZE]) {
    for (uint32_t i = 0; desc && i < desc->layer_count; i++) {
        if (desc->layers[i].frame_count > 0) {
            return fw_library_find_image(&textures->library, desc->layers[i].frames[0], path);
        }
    }
    return false;
}

static bool find_image(const fw_textures *textures, const char *name, char path[FW_VFS_PATH_SIZE]) {
    if (fw_library_find_image(&textures->library, name, path)) {
        return true;
    }
    fw_arena arena = {.tag = FW_MEM_RENDER};
    const char *dot = strrchr(name, '.');
    bool has_ending = dot && (fw_name_equal(dot, ".vmt") || fw_name_equal(dot, ".spr"));
    fw_material material = {.name = has_ending ? fw_arena_strndup(&arena, name, (size_t)(dot - name)) : name};
    fw_error error;
    const fw_material_desc *desc = fw_library_describe(&textures->library, &material, &arena, &error);
    if (!desc && !has_ending) {
        fw_name_map wanted = {.tag = FW_MEM_RENDER};
        fw_name_map_set(&wanted, name, 0);
        fw_load_q3_shaders(textures->vfs, &(fw_shader_search){.wanted = &wanted, .found = &desc, .arena = &arena});
        fw_name_map_free(&wanted);
    }
    bool is_found = find_first_image(textures, desc, path);
    fw_arena_free(&arena);
    return is_found;
}

static bool read_image(const fw_effect_images *images, const fw_textures *textures, const char *name,
                       fw_picture *picture, fw_error *error) {
    char path[FW_VFS_PATH_SIZE];
    if (images->bytes >= BYTES_LIMIT) {
        return fw_fail(error, "%s: the images of effects are over the limit of %zu MiB", name, BYTES_LIMIT >> 20);
    }
    if (!find_image(textures, name, path)) {
        return fw_fail(error, "%s: there is no such image or material", name);
    }
    return fw_library_read_image(&textures->library, path, 0, picture, error);
}

void fw_load_effect_image(fw_effect_images *images, const fw_textures *textures, const char *name, uint8_t number) {
    fw_effect_image *loaded = &images->by_number[number];
    fw_picture picture = {0};
    fw_error error;
    if (number < FW_MADE_IMAGE_COUNT) {
        *loaded = made_image(images, number);
    } else if (read_image(images, textures, name, &picture, &error)) {
        fw_image *image = &picture.image;
        fw_image_add_mipmaps(image, UINT32_MAX);
        images->bytes += (size_t)image->width * image->height * 4;
        float width = (float)image->width, height = (float)image->height;
        // Half a texel in, since the sampler repeats.
        *loaded = (fw_effect_image){fw_upload_image(image, textures->side_limit),
                                    0.5f / width,
                                    0.5f / height,
                                    1 - 1 / width,
                                    1 - 1 / height,
                                    width,
                                    height / width,
                                    false};
        fw_free(image->pixels);
    } else {
        if (!images->has_warned) {
            fw_warn("%s; a glow stands in for it, and for any other effect's that is missing", error.message);
        }
        images->has_warned = true;
        *loaded = made_image(images, FW_MADE_GLOW);
    }
}

void fw_effect_images_clear(fw_effect_images *images) {
    for (int i = 0; i < FW_EFFECT_IMAGE_LIMIT; i++) {
        if (images->by_number[i].handle && images->by_number[i].handle != images->made) {
            glDeleteTextures(1, &images->by_number[i].handle);
        }
    }
    *images = (fw_effect_images){.made = images->made};
}

void fw_effect_images_free(fw_effect_images *images) {
    fw_effect_images_clear(images);
    glDeleteTextures(1, &images->made);
    images->made = 0;
}
