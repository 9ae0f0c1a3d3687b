#include "formats/material_check.h"

#include "base/text.h"
#include "formats/image_file.h"
#include "formats/vmt.h"
#include "formats/wad.h"

static bool check_vmt(fw_vfs *vfs, const char *path, fw_error *error) {
    char name[FW_VFS_PATH_SIZE];
    const char *start = path + (fw_name_starts_with(path, "materials/") ? strlen("materials/") : 0);
    fw_format(name, sizeof name, "%.*s", (int)(strlen(start) - strlen(".vmt")), start);
    fw_arena arena = {.tag = FW_MEM_IMAGES};
    bool is_read = fw_load_vmt(vfs, name, &arena, error) != NULL;
    fw_arena_free(&arena);
    return is_read || (!*error->message && fw_fail(error, "%s: the material that it patches is missing", path));
}

static void pass_over(const fw_wad_texture *texture, void *user) {
    (void)texture, (void)user;
}

static bool check_wad(fw_vfs *vfs, const char *path, fw_error *error) {
    fw_bytes bytes = {0};
    bool is_read = fw_vfs_read(vfs, path, FW_WAD_FILE_LIMIT, &bytes, error) &&
                   fw_read_wad(path, bytes.data, bytes.size, pass_over, NULL, error);
    fw_free(bytes.data);
    return is_read;
}

bool fw_check_material_file(fw_vfs *vfs, const char *path, fw_error *error) {
    if (fw_name_ends_with(path, ".vmt")) {
        return check_vmt(vfs, path, error);
    }
    if (fw_name_ends_with(path, ".wad")) {
        return check_wad(vfs, path, error);
    }
    fw_picture picture = {0};
    bool is_read = fw_name_ends_with(path, ".shader") || fw_read_image_file(vfs, path, 0, &picture, error);
    fw_free(picture.image.pixels);
    return is_read;
}
