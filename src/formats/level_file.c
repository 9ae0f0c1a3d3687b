#include "formats/level_file.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"
#include "formats/vmt_look.h"

enum {
    MAX_FILE_SIZE = 512 << 20
};

static fw_level *read_bsp(fw_vfs *vfs, const char *path, const fw_bytes *bytes, fw_error *error) {
    if (bytes->size < 4 || memcmp(bytes->data, "VBSP", 4) != 0) {
        return fw_read_q3_bsp(path, bytes->data, bytes->size, error);
    }
    fw_level *level = fw_read_source_bsp(path, bytes->data, bytes->size, error);
    if (level) {
        fw_error reported_later;
        fw_vfs_mount_map_archive(vfs, path, level->archive, level->archive_size, &reported_later);
        fw_apply_vmt_surface_kinds(vfs, level);
    }
    return level;
}

static fw_level *read_vmf(fw_vfs *vfs, const char *path, const fw_bytes *bytes, fw_error *error) {
    return fw_read_vmf(vfs, path, (const char *)bytes->data, error);
}

static fw_level *read_map(fw_vfs *vfs, const char *path, const fw_bytes *bytes, fw_error *error) {
    return fw_read_map_among(vfs, path, (const char *)bytes->data, error);
}

// In the order that a name without an extension tries them.
static const struct level_format {
    const char *extension;
    bool is_text;
    fw_level *(*read)(fw_vfs *vfs, const char *path, const fw_bytes *bytes, fw_error *error);
} formats[] = {
    {".bsp", false, read_bsp},
    {".vmf", true, read_vmf},
    {".map", true, read_map},
};

static const struct level_format *format_of(const char *name) {
    for (size_t i = 0; i < FW_COUNT(formats); i++) {
        if (fw_name_ends_with(name, formats[i].extension)) {
            return &formats[i];
        }
    }
    return NULL;
}

static fw_level *load_file(fw_vfs *vfs, const char *path, const struct level_format *format, fw_error *error) {
    fw_bytes bytes = {0};
    if (!(format->is_text ? fw_vfs_read_text : fw_vfs_read)(vfs, path, MAX_FILE_SIZE, &bytes, error)) {
        return NULL;
    }
    fw_vfs *view = fw_vfs_create_view(vfs);
    fw_level *level = format->read(view, path, &bytes, error);
    fw_vfs_destroy(view);
    if (level) {
        level->checksum = format->is_text ? fw_hash_text_file(level->checksum, &bytes)
                                          : fw_hash_file(level->checksum, bytes.data, bytes.size);
    }
    fw_free(bytes.data);
    return level;
}

// Sets the path, or gives NULL.
static const struct level_format *find_file(fw_vfs *vfs, const char *name, char path[FW_VFS_PATH_SIZE],
                                            fw_error *error) {
    const struct level_format *named = format_of(name);
    char tried[sizeof error->message] = "";
    for (size_t i = 0; i < FW_COUNT(formats); i++) {
        if (named && named != &formats[i]) {
            continue;
        }
        if (!fw_format(path, FW_VFS_PATH_SIZE, "maps/%s%s", name, named ? "" : formats[i].extension)) {
            fw_error_set(error, "the map name '%.40s...' is too long", name);
            return NULL;
        }
        if (fw_vfs_exists(vfs, path)) {
            return &formats[i];
        }
        size_t used = strlen(tried);
        fw_format(tried + used, sizeof tried - used, "%s%s", used ? " or " : "", path);
    }
    fw_error_set(error, "not found: there is no %s", tried);
    return NULL;
}

fw_level *fw_load_level(fw_vfs *vfs, const char *name, fw_error *error) {
    char path[FW_VFS_PATH_SIZE];
    const struct level_format *format = find_file(vfs, name, path, error);
    return format ? load_file(vfs, path, format, error) : NULL;
}

bool fw_level_file_exists(fw_vfs *vfs, const char *name) {
    char path[FW_VFS_PATH_SIZE];
    return find_file(vfs, name, path, &(fw_error){0}) != NULL;
}

void fw_mount_level_files(fw_vfs *vfs, const fw_level *level) {
    fw_error error;
    if (!fw_vfs_mount_map_archive(vfs, level ? level->path : "", level ? level->archive : NULL,
                                  level ? level->archive_size : 0, &error)) {
        fw_warn("%s; leaving out the files that it carries", error.message);
    }
}

typedef struct name_list {
    fw_arena arena;
    FW_ARRAY(const char *) names;
} name_list;

static void collect_name(const char *path, void *user) {
    name_list *list = user;
    const struct level_format *format = format_of(path);
    if (format) {
        const char *name = path + strlen("maps/");
        name = fw_arena_strndup(&list->arena, name, strlen(name) - strlen(format->extension));
        fw_array_push(&list->names, FW_MEM_GENERAL, name);
    }
}

static int compare_names(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = fw_name_compare(first, second);
    return order ? order : strcmp(first, second);
}

void fw_list_levels(fw_vfs *vfs, void (*visit)(const char *name, void *user), void *user) {
    name_list list = {.arena.tag = FW_MEM_GENERAL};
    fw_vfs_list(vfs, "maps", "", collect_name, &list);
    if (list.names.count > 0) {
        qsort(list.names.items, list.names.count, sizeof *list.names.items, compare_names);
    }
    for (uint32_t i = 0; i < list.names.count; i++) {
        if (i == 0 || !fw_name_equal(list.names.items[i - 1], list.names.items[i])) {
            visit(list.names.items[i], user);
        }
    }
    fw_array_free(&list.names);
    fw_arena_free(&list.arena);
}
