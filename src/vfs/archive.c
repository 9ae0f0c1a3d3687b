#include "vfs/archive.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <zip.h>

#include "base/arena.h"
#include "base/name_map.h"
#include "base/os.h"
#include "base/text.h"
#include "base/thread.h"
#include "vfs/lzma.h"
#include "vfs/vpk.h"

enum {
    ENTRY_LIMIT = 1 << 20,
    SIZE_LIMIT = 1 << 30,
    // Small files, such as plain images, honestly shrink a thousandfold. Large ones do not.
    ANY_RATIO_SIZE = 64 << 20,
    RATIO_LIMIT = 200,
};

typedef struct archived_file {
    const char *path;
    uint32_t entry; // The zip's or the VPK's number for it
} archived_file;

struct fw_archive {
    const char *os_path;
    fw_mutex lock; // Guards `zip`
    zip_t *zip;
    uint64_t zip_size;
    fw_vpk *vpk; // In place of `zip`
    fw_arena names;
    FW_ARRAY(archived_file) files;
    fw_name_map by_path;
};

static zip_t *open_zip(const char *os_path, fw_error *error) {
    fw_path_kind kind = fw_os_path_kind(os_path);
    if (kind != FW_PATH_FILE) {
        fw_error_set(error, "%s: %s", os_path, kind == FW_PATH_MISSING ? "no such archive" : "not a regular file");
        return NULL;
    }
    int code = 0;
    zip_t *zip = zip_open(os_path, ZIP_RDONLY, &code);
    if (zip) {
        return zip;
    }
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    fw_error_set(error, "%s: %s", os_path,
                 code == ZIP_ER_NOZIP ? "truncated, or not a zip archive: there is no directory at its end"
                                      : zip_error_strerror(&cause));
    zip_error_fini(&cause);
    return NULL;
}

// Folders, and names that could never be asked for, are left out.
static void add_entry(fw_archive *archive, uint32_t entry, const char *name) {
    char path[FW_VFS_PATH_SIZE];
    if (!name || fw_vfs_clean_path(name, path) || !path[0] || strchr("/\\", name[strlen(name) - 1])) {
        return;
    }
    archived_file file = {fw_arena_strdup(&archive->names, path), entry};
    fw_name_map_set(&archive->by_path, file.path, archive->files.count);
    fw_array_push(&archive->files, FW_MEM_FILES, file);
}

static fw_archive *open_vpk(const char *os_path, fw_error *error) {
    fw_vpk *vpk = fw_vpk_open(os_path, error);
    if (!vpk) {
        return NULL;
    }
    fw_archive *archive = FW_NEW(FW_MEM_FILES, fw_archive);
    *archive = (fw_archive){.vpk = vpk, .names.tag = FW_MEM_FILES, .by_path.tag = FW_MEM_FILES};
    archive->os_path = fw_arena_strdup(&archive->names, os_path);
    for (uint32_t entry = 0; entry < fw_vpk_entry_count(vpk); entry++) {
        char name[FW_VFS_PATH_SIZE];
        add_entry(archive, entry, fw_vpk_entry_name(vpk, entry, name, sizeof name) ? name : NULL);
    }
    return archive;
}

static fw_archive *index_zip(zip_t *zip, const char *os_path, uint64_t size, fw_error *error) {
    int64_t count = zip_get_num_entries(zip, 0);
    if (count > ENTRY_LIMIT) {
        fw_error_set(error, "%s: %" PRId64 " entries is over the limit of %d", os_path, count, ENTRY_LIMIT);
        zip_discard(zip);
        return NULL;
    }
    fw_archive *archive = FW_NEW(FW_MEM_FILES, fw_archive);
    *archive = (fw_archive){.zip = zip, .zip_size = size, .names.tag = FW_MEM_FILES, .by_path.tag = FW_MEM_FILES};
    archive->os_path = fw_arena_strdup(&archive->names, os_path);
    for (uint32_t entry = 0; entry < count; entry++) {
        add_entry(archive, entry, zip_get_name(zip, entry, ZIP_FL_ENC_RAW));
    }
    return archive;
}

fw_archive *fw_archive_open(const char *os_path, fw_error *error) {
    if (fw_name_ends_with(os_path, ".vpk")) {
        return open_vpk(os_path, error);
    }
    zip_t *zip = open_zip(os_path, error);
    uint64_t size = 0;
    char real_path[FW_OS_PATH_SIZE];
    fw_os_file_facts(fw_os_real_path(os_path, real_path) ? real_path : os_path, &size, &(double){0});
    return zip ? index_zip(zip, os_path, size, error) : NULL;
}

fw_archive *fw_archive_open_bytes(const char *name, const uint8_t *data, size_t size, fw_error *error) {
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(data, size, 0, &cause);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!zip) {
        fw_error_set(error, "%s: %s", name, zip_error_strerror(&cause));
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return zip ? index_zip(zip, name, size, error) : NULL;
}

void fw_archive_close(fw_archive *archive) {
    zip_discard(archive->zip);
    fw_vpk_close(archive->vpk);
    fw_name_map_free(&archive->by_path);
    fw_array_free(&archive->files);
    fw_arena_free(&archive->names);
    fw_free(archive);
}

const char *fw_archive_os_path(const fw_archive *archive) {
    return archive->os_path;
}

uint32_t fw_archive_file_count(const fw_archive *archive) {
    return archive->by_path.count;
}

bool fw_archive_find(const fw_archive *archive, const char *path, uint32_t *file) {
    return fw_name_map_get(&archive->by_path, path, file);
}

void fw_archive_list(const fw_archive *archive, fw_vfs_visitor *visit, void *user) {
    for (uint32_t i = 0; i < archive->files.count; i++) {
        visit(archive->files.items[i].path, user);
    }
}

static bool check_entry(const fw_archive *archive, const zip_stat_t *entry, size_t size_limit, fw_error *error) {
    size_t limit = size_limit < SIZE_LIMIT ? size_limit : SIZE_LIMIT;
    if (entry->encryption_method != ZIP_EM_NONE) {
        return fw_fail(error, "it is encrypted");
    }
    if (entry->size > limit) {
        return fw_fail(error, "%" PRIu64 " bytes is over the limit of %zu", entry->size, limit);
    }
    if (entry->size > ANY_RATIO_SIZE && entry->size / RATIO_LIMIT > entry->comp_size) {
        return fw_fail(error, "%" PRIu64 " bytes would unpack to %" PRIu64 ", over the limit of %d to 1",
                       entry->comp_size, entry->size, RATIO_LIMIT);
    }
    if (entry->comp_size > archive->zip_size) {
        return fw_fail(error, "damaged: it is said to take %" PRIu64 " bytes, more than the whole archive",
                       entry->comp_size);
    }
    if (entry->comp_size > entry->size * 2 + 1024) {
        return fw_fail(error, "damaged: %" PRIu64 " bytes are said to unpack to %" PRIu64, entry->comp_size,
                       entry->size);
    }
    return true;
}

// A deflated or LZMA entry is left packed, so that the slow part needs no lock. libzip unpacks the rarer kinds.
static bool fetch(zip_t *zip, const zip_stat_t *entry, fw_bytes *bytes, fw_error *error) {
    bool packed = entry->comp_method == ZIP_CM_DEFLATE || entry->comp_method == ZIP_CM_LZMA;
    zip_file_t *file = zip_fopen_index(zip, entry->index, packed ? ZIP_FL_COMPRESSED : 0);
    if (!file) {
        return fw_fail(error, "%s", zip_strerror(zip));
    }
    bytes->size = packed ? entry->comp_size : entry->size;
    bytes->data = fw_realloc(FW_MEM_FILES, NULL, bytes->size + 1);
    int64_t count = zip_fread(file, bytes->data, bytes->size);
    if (count < 0) {
        fw_error_set(error, "%s", zip_file_strerror(file));
    } else if ((size_t)count < bytes->size) {
        fw_error_set(error, "truncated after %" PRId64 " of %zu bytes", count, bytes->size);
    }
    zip_fclose(file);
    return count == (int64_t)bytes->size;
}

static bool inflate_entry(fw_bytes *bytes, size_t size, fw_error *error) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) {
        return fw_fail(error, "out of memory");
    }
    uint8_t *data = fw_realloc(FW_MEM_FILES, NULL, size + 1);
    enum libdeflate_result result = libdeflate_deflate_decompress(inflater, bytes->data, bytes->size, data, size, NULL);
    libdeflate_free_decompressor(inflater);
    fw_free(bytes->data);
    *bytes = (fw_bytes){data, size};
    switch (result) {
    case LIBDEFLATE_SUCCESS:
        return true;
    case LIBDEFLATE_INSUFFICIENT_SPACE:
        return fw_fail(error, "damaged: it unpacks to more than its stated %zu bytes", size);
    case LIBDEFLATE_SHORT_OUTPUT:
        return fw_fail(error, "truncated: it unpacks to less than its stated %zu bytes", size);
    default:
        return fw_fail(error, "damaged: the compressed data is not valid");
    }
}

static bool unpack_lzma_entry(fw_bytes *bytes, size_t size, fw_error *error) {
    fw_bytes packed = *bytes;
    fw_reader reader = fw_reader_of(packed.data, packed.size);
    fw_read_u32(&reader); // The packer's version, and the size of the properties
    *bytes = (fw_bytes){0};
    bool done = fw_unpack_lzma(reader, size, bytes, error);
    fw_free(packed.data);
    return done;
}

static bool check_crc(const fw_bytes *bytes, uint32_t expected, fw_error *error) {
    uint32_t crc = libdeflate_crc32(0, bytes->data, bytes->size);
    return crc == expected || fw_fail(error, "damaged: its CRC is %08x instead of %08x", crc, expected);
}

bool fw_archive_read(fw_archive *archive, uint32_t file, size_t size_limit, fw_bytes *bytes, fw_error *error) {
    const archived_file *wanted = &archive->files.items[file];
    if (archive->vpk) {
        return fw_vpk_read(archive->vpk, wanted->entry, size_limit, bytes, error) ||
               fw_fail(error, "%s: %s: %s", archive->os_path, wanted->path, error->message);
    }
    zip_stat_t entry;
    fw_bytes content = {0};

    fw_lock(&archive->lock);
    bool done = (zip_stat_index(archive->zip, wanted->entry, ZIP_FL_ENC_RAW, &entry) == 0 ||
                 fw_fail(error, "%s", zip_strerror(archive->zip))) &&
                check_entry(archive, &entry, size_limit, error) && fetch(archive->zip, &entry, &content, error);
    fw_unlock(&archive->lock);

    done = done && (entry.comp_method != ZIP_CM_DEFLATE || entry.comp_size + entry.size == 0 ||
                    inflate_entry(&content, entry.size, error));
    done = done && (entry.comp_method != ZIP_CM_LZMA || unpack_lzma_entry(&content, entry.size, error));
    if (!done || !check_crc(&content, entry.crc, error)) {
        fw_free(content.data);
        return fw_fail(error, "%s: %s: %s", archive->os_path, wanted->path, error->message);
    }
    content.data[content.size] = 0;
    *bytes = content;
    return true;
}
