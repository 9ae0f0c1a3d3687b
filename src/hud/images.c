// A game's images. The atlas holds each at the mipmap level that suits its size on the screen.
#include "formats/image_file.h"
#include "hud/internal.h"

enum {
    PICTURE_LIMIT = 1024,
    LEVEL_LIMIT = 16,
};

// No glyph's key has this bit.
#define IMAGE_KEY (UINT64_C(1) << 63)

static fw_image read_image(fw_vfs *vfs, const char *name) {
    char path[FW_VFS_PATH_SIZE];
    fw_picture picture;
    fw_error error;
    if (!fw_find_image_file(vfs, name, path)) {
        fw_warn("The HUD leaves out an image: %s: there is no such file", name);
        return (fw_image){0};
    }
    if (!fw_read_image_file(vfs, path, FW_HUD_ATLAS_WIDTH, &picture, &error)) {
        fw_warn("The HUD leaves out an image: %s", error.message);
        return (fw_image){0};
    }
    fw_image image = picture.image;
    for (size_t i = 0; i < (size_t)image.width * image.height * 4; i++) {
        image.pixels[i] = i % 4 == 3 ? image.pixels[i] : (uint8_t)((image.pixels[i] * image.pixels[i | 3] + 127) / 255);
    }
    image.levels = 1;
    fw_image_add_mipmaps(&image, LEVEL_LIMIT);
    return image;
}

static bool find_picture(fw_hud *hud, const char *name, uint32_t *number) {
    fw_hud_pictures *pictures = &hud->pictures;
    if (fw_name_map_get(&pictures->numbers, name, number)) {
        return true;
    }
    if (pictures->list.count == PICTURE_LIMIT) {
        if (!pictures->has_refused) {
            fw_warn("The HUD leaves out an image: %s: a map may show %d", name, PICTURE_LIMIT);
        }
        pictures->has_refused = true;
        return false;
    }
    fw_hud_picture picture = {fw_strdup(FW_MEM_UI, name), read_image(hud->vfs, name)};
    *number = pictures->list.count;
    fw_array_push(&pictures->list, FW_MEM_UI, picture);
    pictures->numbers.tag = FW_MEM_UI;
    fw_name_map_set(&pictures->numbers, picture.name, *number);
    return true;
}

// The smallest that is not stretched, among those that fit the atlas.
static uint32_t level_for(const fw_image *image, const fw_quad *quad) {
    uint32_t level = 0;
    while (level + 1 < image->levels &&
           ((image->width > image->height ? image->width : image->height) >> level > FW_HUD_ATLAS_WIDTH ||
            ((float)(image->width >> level) >= 4 * quad->half_width &&
             (float)(image->height >> level) >= 4 * quad->half_height))) {
        level++;
    }
    return level;
}

void fw_hud_image(fw_hud *hud, const char *name, fw_hud_box box, fw_color tint) {
    uint32_t number;
    if (!name || !find_picture(hud, name, &number) || !hud->pictures.list.items[number].image.pixels) {
        return;
    }
    const fw_image *image = &hud->pictures.list.items[number].image;
    fw_quad quad = fw_hud_quad_of(hud, box, fw_color_or_white(tint));
    uint32_t level = level_for(image, &quad);
    bool is_new;
    uint64_t key = IMAGE_KEY | (number * LEVEL_LIMIT + level);
    fw_atlas_patch *patch = &fw_hud_table_entry(&hud->atlas.patches, key, &is_new)->patch;
    if (is_new) {
        fw_image part = fw_image_level(image, level);
        *patch = fw_atlas_reserve(&hud->atlas, (int)part.width, (int)part.height);
        size_t row_size = part.width * sizeof(fw_color);
        for (int y = 0; y < patch->height; y++) {
            memcpy(fw_atlas_row(&hud->atlas, *patch, y), part.pixels + (size_t)y * row_size, row_size);
        }
    }
    if (patch->width) {
        quad.kind = FW_QUAD_PICTURE;
        memcpy(quad.shape, (float[]){patch->x, patch->y, patch->width, patch->height}, sizeof quad.shape);
        fw_hud_add_quad(hud, &quad);
    }
}

void fw_hud_pictures_free(fw_hud_pictures *pictures) {
    for (uint32_t i = 0; i < pictures->list.count; i++) {
        fw_free(pictures->list.items[i].name);
        fw_free(pictures->list.items[i].image.pixels);
    }
    fw_array_free(&pictures->list);
    fw_name_map_free(&pictures->numbers);
    pictures->has_refused = false;
}
