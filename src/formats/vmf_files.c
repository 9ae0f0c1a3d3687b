// Finds the files that instances name, and parses each once.
#include "formats/vmf.h"

enum {
    MAX_FILE_SIZE = 128 << 20,
    MAX_WARNINGS = 20,
};

// The length of the path without its last part.
static size_t parent_length(const char *path, size_t length) {
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') {
        length--;
    }
    return length - (length > 0);
}

// The path of `name` from the folder of `neighbour`. The file system takes no "..", so they are resolved here.
static bool path_beside(const char *neighbour, const char *name, char path[FW_VFS_PATH_SIZE]) {
    fw_copy_text(path, FW_VFS_PATH_SIZE, neighbour);
    size_t length = parent_length(path, strlen(path));
    while (*name) {
        size_t part = strcspn(name, "/\\");
        if (part == 2 && name[0] == '.' && name[1] == '.') {
            if (length == 0) {
                return false;
            }
            length = parent_length(path, length);
        } else if (part > 1 || (part == 1 && name[0] != '.')) {
            if (part >= FW_VFS_PATH_SIZE ||
                !fw_format(path + length, FW_VFS_PATH_SIZE - length, "%s%.*s", length ? "/" : "", (int)part, name)) {
                return false;
            }
            length += (length > 0) + part;
        }
        name += part + (name[part] != 0);
    }
    path[length] = 0;
    return fw_name_ends_with(path, ".vmf") || fw_copy_text(path + length, FW_VFS_PATH_SIZE - length, ".vmf");
}

static fw_vmf_file remember(fw_vmf_reader *reader, fw_vmf_file file) {
    file.path = fw_arena_strdup(&reader->arena, file.path);
    fw_name_map_set(&reader->file_indices, file.path, reader->files.count);
    fw_array_push(&reader->files, FW_MEM_LEVEL, file);
    return file;
}

static fw_vmf_file load(fw_vmf_reader *reader, const fw_vmf_scope *scope, uint32_t line, const char *path) {
    fw_vmf_file file = {.path = path};
    fw_bytes bytes = {0};
    fw_error cause;
    if (fw_vfs_read_text(reader->vfs, path, MAX_FILE_SIZE, &bytes, &cause)) {
        file.root = fw_vmf_parse(&reader->arena, path, (const char *)bytes.data, &cause);
        file.size = bytes.size;
        reader->draft.level->checksum = fw_hash_text_file(reader->draft.level->checksum, &bytes);
        fw_free(bytes.data);
    }
    if (!file.root) {
        fw_vmf_fail(reader, scope, line, "in this instance: %s", cause.message);
    }
    return remember(reader, file);
}

fw_vmf_file fw_vmf_find_instance(fw_vmf_reader *reader, const fw_vmf_scope *scope, uint32_t line, const char *name) {
    const char *neighbours[] = {scope->file.path, reader->draft.level->path, "maps/"};
    bool is_news = false;
    for (size_t i = 0; i < FW_COUNT(neighbours) && *name; i++) {
        char path[FW_VFS_PATH_SIZE];
        uint32_t index = 0;
        if (!path_beside(neighbours[i], name, path)) {
            is_news = true;
        } else if (fw_name_map_get(&reader->file_indices, path, &index)) {
            if (reader->files.items[index].root) {
                return reader->files.items[index];
            }
        } else if (fw_vfs_exists(reader->vfs, path)) {
            return load(reader, scope, line, path);
        } else {
            remember(reader, (fw_vmf_file){.path = path});
            is_news = true;
        }
    }
    if (is_news && reader->missing_files++ < MAX_WARNINGS) {
        fw_warn("%s:%u: left out the instance '%.200s': it is neither beside this file nor in maps/", scope->file.path,
                line, name);
    }
    return (fw_vmf_file){.path = ""};
}
