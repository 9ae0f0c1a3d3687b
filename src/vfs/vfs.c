#include "vfs/vfs.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/name_map.h"
#include "base/text.h"
#include "base/thread.h"
#include "vfs/archive.h"
#include "vfs/folder.h"
#include "vfs/journal.h"
#include "vfs/vpk.h"

// Both lists end with the strongest.
struct fw_vfs {
    FW_ARRAY(struct { fw_folder *folder; }) loose;
    FW_ARRAY(struct { fw_archive *archive; }) packed;
    fw_folder *user_folder;
    fw_archive *map_archive;
    fw_shared_lock map_lock;
    fw_journal *journal;
    bool is_view; // Its other mounts are borrowed
};

fw_vfs *fw_vfs_create(void) {
    fw_vfs *vfs = FW_NEW(FW_MEM_FILES, fw_vfs);
    vfs->journal = FW_NEW(FW_MEM_FILES, fw_journal);
    return vfs;
}

fw_vfs *fw_vfs_create_view(const fw_vfs *vfs) {
    fw_vfs *view = FW_NEW(FW_MEM_FILES, fw_vfs);
    *view = (fw_vfs){.loose = vfs->loose,
                     .packed = vfs->packed,
                     .user_folder = vfs->user_folder,
                     .journal = vfs->journal,
                     .is_view = true};
    return view;
}

void fw_vfs_destroy(fw_vfs *vfs) {
    if (!vfs) {
        return;
    }
    fw_vfs_mount_map_archive(vfs, "", NULL, 0, NULL);
    if (vfs->is_view) {
        fw_free(vfs);
        return;
    }
    for (uint32_t i = 0; i < vfs->loose.count; i++) {
        fw_folder_close(vfs->loose.items[i].folder);
    }
    for (uint32_t i = 0; i < vfs->packed.count; i++) {
        fw_archive_close(vfs->packed.items[i].archive);
    }
    fw_array_free(&vfs->loose);
    fw_array_free(&vfs->packed);
    fw_journal_free(vfs->journal);
    fw_free(vfs->journal);
    fw_free(vfs);
}

bool fw_vfs_mount_archive(fw_vfs *vfs, const char *os_path, fw_error *error) {
    fw_archive *archive = fw_archive_open(os_path, error);
    if (archive) {
        fw_array_reserve(&vfs->packed, FW_MEM_FILES, (size_t)vfs->packed.count + 1);
        vfs->packed.items[vfs->packed.count++].archive = archive;
    }
    return archive != NULL;
}

bool fw_vfs_mount_map_archive(fw_vfs *vfs, const char *name, const uint8_t *data, size_t size, fw_error *error) {
    fw_archive *archive = size ? fw_archive_open_bytes(name, data, size, error) : NULL;
    fw_lock_to_write(&vfs->map_lock);
    fw_archive *previous = vfs->map_archive;
    vfs->map_archive = archive;
    fw_unlock_shared(&vfs->map_lock);
    if (previous) {
        fw_archive_close(previous);
    }
    return archive || size == 0;
}

// With the lock held. A downloaded map must not replace configs, scripts or other maps.
static bool find_in_map(const fw_vfs *vfs, const char *path, uint32_t *file) {
    static const char *const folders[] = {"materials/", "textures/", "models/", "sound/", "sounds/"};
    char clean[FW_VFS_PATH_SIZE];
    if (!vfs->map_archive || fw_vfs_clean_path(path, clean)) {
        return false;
    }
    for (size_t i = 0; i < FW_COUNT(folders); i++) {
        if (fw_name_starts_with(clean, folders[i])) {
            return fw_archive_find(vfs->map_archive, clean, file);
        }
    }
    return false;
}

// Distinct names with a given start and end, to be sorted.
typedef struct name_list {
    const char *prefix, *suffix;
    bool keeps_spellings; // Names that differ only in case count as distinct
    fw_arena text;
    fw_name_map seen;
    FW_ARRAY(const char *) names;
} name_list;

static name_list start_list(const char *prefix, const char *suffix) {
    return (name_list){.prefix = prefix, .suffix = suffix, .text.tag = FW_MEM_FILES, .seen.tag = FW_MEM_FILES};
}

static void collect(const char *name, void *user) {
    name_list *list = user;
    if (fw_name_starts_with(name, list->prefix) && fw_name_ends_with(name, list->suffix) &&
        (list->keeps_spellings || !fw_name_map_get(&list->seen, name, NULL))) {
        const char *copy = fw_arena_strdup(&list->text, name);
        fw_name_map_set(&list->seen, copy, 0);
        fw_array_push(&list->names, FW_MEM_FILES, copy);
    }
}

static int by_name(const void *a, const void *b) {
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    int order = fw_name_compare(first, second);
    return order ? order : strcmp(first, second);
}

static void finish_list(name_list *list, fw_vfs_visitor *visit, void *user) {
    if (list->names.count > 1) {
        qsort(list->names.items, list->names.count, sizeof(const char *), by_name);
    }
    for (uint32_t i = 0; i < list->names.count; i++) {
        visit(list->names.items[i], user);
    }
    fw_array_free(&list->names);
    fw_name_map_free(&list->seen);
    fw_arena_free(&list->text);
}

static fw_folder *newest_folder(const fw_vfs *vfs) {
    return vfs->loose.items[vfs->loose.count - 1].folder;
}

static void mount_if_archive(const char *name, void *user) {
    fw_vfs *vfs = user;
    char os_path[FW_OS_PATH_SIZE];
    fw_error error;
    if ((fw_name_ends_with(name, ".pk3") || fw_name_ends_with(name, ".zip") || fw_name_ends_with(name, ".vpk")) &&
        fw_format(os_path, sizeof os_path, "%s/%s", fw_folder_os_path(newest_folder(vfs)), name) &&
        fw_os_path_kind(os_path) != FW_PATH_FOLDER && !fw_vpk_is_part(os_path) &&
        !fw_vfs_mount_archive(vfs, os_path, &error)) {
        fw_log(FW_LOG_WARNING, "%s; leaving it out", error.message);
    }
}

static bool mount_folder(fw_vfs *vfs, const char *os_path, bool must_exist, fw_error *error) {
    if (!os_path[0] || strlen(os_path) >= FW_OS_PATH_SIZE - FW_VFS_PATH_SIZE - 1) {
        return fw_fail(error, "'%.100s': the folder's path is empty or too long", os_path);
    }
    fw_path_kind kind = fw_os_path_kind(os_path);
    if (kind != FW_PATH_FOLDER && (must_exist || kind != FW_PATH_MISSING)) {
        return fw_fail(error, "%s: %s", os_path, kind == FW_PATH_MISSING ? "no such folder" : "not a folder");
    }
    name_list list = start_list("", "");
    list.keeps_spellings = true;
    if (!fw_os_list_folder(os_path, collect, &list) && must_exist) {
        return fw_fail(error, "%s: the folder cannot be read", os_path);
    }
    fw_array_reserve(&vfs->loose, FW_MEM_FILES, (size_t)vfs->loose.count + 1);
    vfs->loose.items[vfs->loose.count++].folder = fw_folder_open(os_path);
    finish_list(&list, mount_if_archive, vfs);
    return true;
}

bool fw_vfs_mount_folder(fw_vfs *vfs, const char *os_path, fw_error *error) {
    return mount_folder(vfs, os_path, true, error);
}

bool fw_vfs_mount_user_folder(fw_vfs *vfs, const char *os_path, fw_error *error) {
    if (!mount_folder(vfs, os_path, false, error)) {
        return false;
    }
    vfs->user_folder = newest_folder(vfs);
    return true;
}

static bool clean_file_path(const char *path, char clean[FW_VFS_PATH_SIZE], fw_error *error) {
    const char *fault = fw_vfs_clean_path(path, clean);
    if (fault) {
        return fw_fail(error, "%.200s: %s", path, fault);
    }
    return clean[0] || fw_fail(error, "'%.200s' is not a file's name", path);
}

typedef struct location {
    fw_archive *archive; // NULL for a loose file
    uint32_t file;
    char os_path[FW_OS_PATH_SIZE];
} location;

static bool locate(fw_vfs *vfs, const char *path, location *found, fw_error *error) {
    char clean[FW_VFS_PATH_SIZE];
    if (!clean_file_path(path, clean, error)) {
        return false;
    }
    const fw_folder *escaped = NULL;
    found->archive = NULL;
    for (uint32_t i = vfs->loose.count; i-- > 0;) {
        fw_folder_match match = fw_folder_find(vfs->loose.items[i].folder, clean, found->os_path);
        if (match == FW_FOLDER_FOUND) {
            return true;
        }
        escaped = match == FW_FOLDER_OUTSIDE ? vfs->loose.items[i].folder : escaped;
    }
    for (uint32_t i = vfs->packed.count; i-- > 0;) {
        found->archive = vfs->packed.items[i].archive;
        if (fw_archive_find(found->archive, clean, &found->file)) {
            return true;
        }
    }
    if (escaped) {
        return fw_fail(error, "%s: a link leads out of %s", path, fw_folder_os_path(escaped));
    }
    return fw_fail(error, "%s: no such file", path);
}

static void note(fw_vfs *vfs, const char *path, const fw_bytes *loose_bytes) {
    char clean[FW_VFS_PATH_SIZE];
    if (!fw_vfs_clean_path(path, clean)) {
        fw_journal_note(vfs->journal, clean, loose_bytes);
    }
}

static bool find_for_journal(fw_vfs *vfs, const char *path, char os_path[FW_OS_PATH_SIZE]) {
    location found;
    fw_error error;
    return locate(vfs, path, &found, &error) &&
           fw_copy_text(os_path, FW_OS_PATH_SIZE, found.archive ? "" : found.os_path);
}

uint32_t fw_vfs_begin_era(fw_vfs *vfs) {
    return fw_journal_begin_era(vfs->journal);
}

bool fw_vfs_find_change(fw_vfs *vfs, uint32_t era, char path[FW_VFS_PATH_SIZE]) {
    return fw_journal_find_change(vfs->journal, (fw_file_finder){vfs, find_for_journal}, era, path);
}

bool fw_vfs_exists(fw_vfs *vfs, const char *path) {
    location found;
    fw_error error;
    fw_lock_to_read(&vfs->map_lock);
    bool is_in_map = find_in_map(vfs, path, &found.file);
    fw_unlock_shared(&vfs->map_lock);
    bool exists = is_in_map || locate(vfs, path, &found, &error);
    if (!exists) {
        note(vfs, path, NULL);
    }
    return exists;
}

bool fw_vfs_read(fw_vfs *vfs, const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error) {
    location found;
    fw_lock_to_read(&vfs->map_lock);
    bool is_in_map = find_in_map(vfs, path, &found.file);
    bool was_read = is_in_map && fw_archive_read(vfs->map_archive, found.file, size_limit, bytes, error);
    fw_unlock_shared(&vfs->map_lock);
    if (is_in_map) {
        return was_read;
    }
    if (!locate(vfs, path, &found, error)) {
        note(vfs, path, NULL);
        return false;
    }
    was_read = found.archive ? fw_archive_read(found.archive, found.file, size_limit, bytes, error)
                             : fw_os_read_file(found.os_path, size_limit, bytes, error);
    if (was_read) {
        note(vfs, path, found.archive ? NULL : bytes);
    }
    return was_read;
}

bool fw_vfs_read_text(fw_vfs *vfs, const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error) {
    fw_bytes text;
    if (!fw_vfs_read(vfs, path, size_limit, &text, error)) {
        return false;
    }
    if (!fw_decode_text(&text, path, error)) {
        fw_free(text.data);
        return false;
    }
    *bytes = text;
    return true;
}

void fw_vfs_list(fw_vfs *vfs, const char *folder, const char *suffix, void (*visit)(const char *path, void *user),
                 void *user) {
    char clean[FW_VFS_PATH_SIZE];
    char prefix[FW_VFS_PATH_SIZE + 1];
    if (fw_vfs_clean_path(folder, clean)) {
        return;
    }
    fw_format(prefix, sizeof prefix, "%s%s", clean, clean[0] ? "/" : "");
    name_list list = start_list(prefix, suffix);
    for (uint32_t i = vfs->loose.count; i-- > 0;) {
        fw_folder_list(vfs->loose.items[i].folder, prefix, collect, &list);
    }
    for (uint32_t i = vfs->packed.count; i-- > 0;) {
        fw_archive_list(vfs->packed.items[i].archive, collect, &list);
    }
    finish_list(&list, visit, user);
}

bool fw_vfs_user_path(fw_vfs *vfs, const char *path, char os_path[FW_OS_PATH_SIZE], fw_error *error) {
    char clean[FW_VFS_PATH_SIZE];
    if (!vfs->user_folder) {
        return fw_fail(error, "%s: cannot write: there is no user folder", path);
    }
    return clean_file_path(path, clean, error) && fw_folder_find_place(vfs->user_folder, clean, os_path, error);
}

bool fw_vfs_write(fw_vfs *vfs, const char *path, const void *data, size_t size, fw_error *error) {
    char os_path[FW_OS_PATH_SIZE];
    return fw_vfs_user_path(vfs, path, os_path, error) && fw_os_write_file(os_path, data, size, error);
}

fw_os_stream *fw_vfs_create_stream(fw_vfs *vfs, const char *path, fw_error *error) {
    char os_path[FW_OS_PATH_SIZE];
    return fw_vfs_user_path(vfs, path, os_path, error) ? fw_os_create_stream(os_path, error) : NULL;
}

void fw_vfs_print_mounts(const fw_vfs *vfs) {
    if (vfs->map_archive) {
        fw_log(FW_LOG_INFO, "%s (%u files)", fw_archive_os_path(vfs->map_archive),
               fw_archive_file_count(vfs->map_archive));
    }
    for (uint32_t i = vfs->loose.count; i-- > 0;) {
        const fw_folder *folder = vfs->loose.items[i].folder;
        fw_log(FW_LOG_INFO, "%s%s", fw_folder_os_path(folder), folder == vfs->user_folder ? " (user folder)" : "");
    }
    for (uint32_t i = vfs->packed.count; i-- > 0;) {
        const fw_archive *archive = vfs->packed.items[i].archive;
        fw_log(FW_LOG_INFO, "%s (%u files)", fw_archive_os_path(archive), fw_archive_file_count(archive));
    }
}
