#include "bake/stored.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"
#include "flywheel/log.h"

// Little-endian, as is every machine that the engine runs on.
typedef struct header {
    char magic[4];
    uint32_t version;
    uint64_t checksum; // Of all that follows it
    uint64_t key, colors;
} header;

static uint64_t checksum_of(const uint8_t *file, size_t size) {
    return fw_hash_file(FW_HASH_START, file + offsetof(header, key), size - offsetof(header, key));
}

void fw_path_beside(const fw_level *level, const char *extension, char path[FW_VFS_PATH_SIZE]) {
    const char *dot = strrchr(level->path, '.');
    fw_format(path, FW_VFS_PATH_SIZE, "%.*s%s", (int)(dot ? (size_t)(dot - level->path) : strlen(level->path)),
              level->path, extension);
}

bool fw_read_stored(fw_vfs *vfs, const char *path, uint64_t key, const char *remedy, fw_stored *stored) {
    fw_bytes file;
    fw_error error;
    if (!fw_vfs_exists(vfs, path)) {
        return false;
    }
    if (!fw_vfs_read(vfs, path, FW_STORED_SIZE_LIMIT, &file, &error)) {
        fw_warn("%s; %s", error.message, remedy);
        return false;
    }
    header head = {0};
    memcpy(&head, file.data, file.size < sizeof head ? 0 : sizeof head);
    bool is_ours = memcmp(head.magic, "FWBK", sizeof head.magic) == 0;
    if (is_ours && head.version != FW_STORED_VERSION) {
        fw_warn("%s: has version %u, and only %d is read; %s", path, head.version, FW_STORED_VERSION, remedy);
    } else if (!is_ours || head.checksum != checksum_of(file.data, file.size)) {
        fw_warn("%s: is damaged; %s", path, remedy);
    } else if (head.key == key) {
        file.size -= sizeof head;
        memmove(file.data, file.data + sizeof head, file.size);
        *stored = (fw_stored){key, head.colors, file};
        return true;
    }
    fw_free(file.data);
    return false;
}

bool fw_write_stored(fw_vfs *vfs, const char *path, const fw_stored *stored, fw_error *error) {
    header head = {{'F', 'W', 'B', 'K'}, FW_STORED_VERSION, 0, stored->key, stored->colors};
    size_t size = sizeof head + stored->payload.size;
    if (size > FW_STORED_SIZE_LIMIT) {
        return fw_fail(error, "%s: would be over %d MiB", path, FW_STORED_SIZE_LIMIT >> 20);
    }
    uint8_t *file = fw_alloc(FW_MEM_BAKE, size);
    memcpy(file, &head, sizeof head);
    memcpy(file + sizeof head, stored->payload.data, stored->payload.size);
    head.checksum = checksum_of(file, size);
    memcpy(file, &head, sizeof head);
    bool written = fw_vfs_write(vfs, path, file, size, error);
    fw_free(file);
    return written;
}

typedef struct cached_file {
    const char *path;
    uint64_t size;
    double written;
} cached_file;

typedef struct listing {
    char folder[FW_OS_PATH_SIZE];
    fw_arena arena;
    FW_ARRAY(cached_file) files;
} listing;

static void list_file(const char *name, void *user) {
    listing *list = user;
    char path[FW_OS_PATH_SIZE];
    cached_file file;
    if (fw_name_ends_with(name, ".light") && fw_format(path, sizeof path, "%s/%s", list->folder, name) &&
        fw_os_file_facts(path, &file.size, &file.written)) {
        file.path = fw_arena_strdup(&list->arena, path);
        fw_array_push(&list->files, FW_MEM_BAKE, file);
    }
}

static int newest_first(const void *first, const void *second) {
    const cached_file *a = first, *b = second;
    return a->written != b->written ? (a->written < b->written) - (a->written > b->written) : strcmp(b->path, a->path);
}

void fw_trim_bake_cache(fw_vfs *vfs, uint64_t bytes) {
    listing list = {.arena.tag = FW_MEM_BAKE};
    fw_error no_folder;
    if (fw_vfs_user_path(vfs, FW_BAKE_CACHE_FOLDER, list.folder, &no_folder) &&
        fw_os_list_folder(list.folder, list_file, &list) && list.files.count > 0) {
        qsort(list.files.items, list.files.count, sizeof *list.files.items, newest_first);
        uint64_t total = list.files.items[0].size;
        for (uint32_t i = 1; i < list.files.count; i++) {
            total += list.files.items[i].size;
            if (total > bytes) {
                fw_os_remove_file(list.files.items[i].path);
            }
        }
    }
    fw_array_free(&list.files);
    fw_arena_free(&list.arena);
}
