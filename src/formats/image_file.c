#include "formats/image_file.h"

#include "base/text.h"
#include "formats/vtf.h"

static const char *const extensions[] = {".tga", ".jpg", ".png", ".jpeg"};

const char *fw_vtf_image_name(const char *path, uint32_t frame, bool keeps_alpha, fw_arena *arena) {
    char name[FW_VFS_PATH_SIZE + 16];
    fw_format(name, sizeof name, "%s#%u%s", path, frame, keeps_alpha ? "" : "o");
    return fw_arena_strdup(arena, name);
}

size_t fw_image_file_name_length(const char *name) {
    const char *mark = strrchr(name, '#');
    return mark && mark - name >= 4 && fw_name_starts_with(mark - 4, ".vtf") ? (size_t)(mark - name) : strlen(name);
}

// Gives the rest of the name.
static const char *split_name(const char *name, char file[FW_VFS_PATH_SIZE]) {
    size_t length = fw_image_file_name_length(name);
    fw_format(file, FW_VFS_PATH_SIZE, "%.*s", (int)length, name);
    return name + length;
}

bool fw_find_image_file(fw_vfs *vfs, const char *name, char path[FW_VFS_PATH_SIZE]) {
    split_name(name, path);
    if (fw_name_ends_with(path, ".vtf")) {
        return fw_vfs_exists(vfs, path) && fw_copy_text(path, FW_VFS_PATH_SIZE, name);
    }
    size_t stem_length = strlen(name);
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        if (fw_name_ends_with(name, extensions[i])) {
            if (fw_copy_text(path, FW_VFS_PATH_SIZE, name) && fw_vfs_exists(vfs, path)) {
                return true;
            }
            stem_length -= strlen(extensions[i]);
        }
    }
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        if (fw_format(path, FW_VFS_PATH_SIZE, "%.*s%s", (int)stem_length, name, extensions[i]) &&
            fw_vfs_exists(vfs, path)) {
            return true;
        }
    }
    return false;
}

static void make_opaque(fw_image *image) {
    fw_image last = fw_image_level(image, image->levels - 1);
    size_t size = (size_t)(last.pixels - image->pixels) + (size_t)4 * last.width * last.height;
    for (size_t i = 3; i < size; i += 4) {
        image->pixels[i] = 255;
    }
}

static fw_picture picture_of(const fw_vtf *vtf, const char *choice, uint32_t enough) {
    double asked = 0;
    const char *rest = *choice ? fw_scan_number(choice + 1, &asked) : NULL;
    uint32_t frame = asked > 0 && asked < vtf->frames ? (uint32_t)asked : 0, level = 0;
    while (enough && level + 1 < vtf->levels && (vtf->width >> level > enough || vtf->height >> level > enough)) {
        level++;
    }
    fw_picture picture = {level ? fw_vtf_level(vtf, frame, 0, level) : fw_vtf_image(vtf, frame, 0),
                          {vtf->clamps[0], vtf->clamps[1]}};
    if (rest && *rest == 'o') {
        make_opaque(&picture.image);
    }
    return picture;
}

bool fw_read_image_file(fw_vfs *vfs, const char *path, uint32_t enough, fw_picture *picture, fw_error *error) {
    char file_path[FW_VFS_PATH_SIZE];
    const char *choice = split_name(path, file_path);
    fw_bytes file;
    *picture = (fw_picture){0};
    if (!fw_vfs_read(vfs, file_path, FW_IMAGE_FILE_LIMIT, &file, error)) {
        return false;
    }
    fw_vtf vtf;
    bool is_vtf = fw_name_ends_with(file_path, ".vtf");
    bool is_read = is_vtf ? fw_read_vtf(file_path, file.data, file.size, &vtf, error)
                          : fw_decode_image(file_path, file.data, file.size, &picture->image, error);
    if (is_read && is_vtf) {
        *picture = picture_of(&vtf, choice, enough);
    }
    fw_free(file.data);
    return is_read;
}

uint32_t fw_count_vtf_frames(fw_vfs *vfs, const char *path) {
    fw_bytes file = {0};
    fw_error error;
    fw_vtf vtf;
    bool is_read = fw_vfs_read(vfs, path, FW_IMAGE_FILE_LIMIT, &file, &error) &&
                   fw_read_vtf(path, file.data, file.size, &vtf, &error);
    fw_free(file.data);
    return is_read ? vtf.frames : 1;
}
