#include "vfs/vpk.h"

#include <libdeflate.h>

#include "base/text.h"

#define SIGNATURE 0x55aa1234u
#define DIRECTORY_SUFFIX "_dir.vpk"

enum {
    FIRST_HEADER_SIZE = 12,
    SECOND_HEADER_SIZE = 28,
    DIRECTORY_SIZE_LIMIT = 256 << 20,
    ENTRY_LIMIT = 1 << 20,
    SIZE_LIMIT = 1 << 30,
    IN_DIRECTORY_FILE = 0x7fff,
    ENTRY_END = 0xffff,
};

// The pointers lead into the directory. The file is the preloaded bytes, then those in the part.
typedef struct vpk_entry {
    const char *folder, *stem, *extension;
    const uint8_t *preloaded;
    uint32_t crc, offset, size;
    uint16_t preloaded_size, part;
} vpk_entry;

struct fw_vpk {
    char *os_path;
    fw_bytes directory;
    uint64_t data_start;
    FW_ARRAY(vpk_entry) entries;
};

// Empty at the end of a list, and of the bytes.
static const char *read_name(fw_reader *reader) {
    const uint8_t *start = reader->data + reader->position;
    size_t length = strnlen((const char *)start, fw_reader_left(reader));
    return fw_read_span(reader, length + 1) ? (const char *)start : "";
}

static bool read_entry(fw_vpk *vpk, fw_reader *reader, vpk_entry entry, fw_error *error) {
    entry.crc = fw_read_u32(reader);
    entry.preloaded_size = fw_read_u16(reader);
    entry.part = fw_read_u16(reader);
    entry.offset = fw_read_u32(reader);
    entry.size = fw_read_u32(reader);
    if (fw_read_u16(reader) != ENTRY_END && !reader->overrun) {
        return fw_fail(error, "damaged: entry %u of its directory has no end mark", vpk->entries.count);
    }
    if (vpk->entries.count == ENTRY_LIMIT) {
        return fw_fail(error, "its entries are over the limit of %d", ENTRY_LIMIT);
    }
    entry.preloaded = fw_read_span(reader, entry.preloaded_size);
    fw_array_push(&vpk->entries, FW_MEM_FILES, entry);
    return true;
}

static bool read_entries(fw_vpk *vpk, fw_error *error) {
    fw_reader reader = fw_reader_of(vpk->directory.data, vpk->directory.size);
    vpk_entry entry = {0};
    while (*(entry.extension = read_name(&reader))) {
        while (*(entry.folder = read_name(&reader))) {
            while (*(entry.stem = read_name(&reader))) {
                if (!read_entry(vpk, &reader, entry, error)) {
                    return false;
                }
            }
        }
    }
    return !reader.overrun || fw_fail(error, "damaged: its directory ends within entry %u", vpk->entries.count);
}

static bool check_header(const fw_bytes *header, uint32_t *version, uint32_t *directory_size, fw_error *error) {
    fw_reader reader = fw_reader_of(header->data, header->size);
    if (fw_read_u32(&reader) != SIGNATURE) {
        return fw_fail(error, "not a VPK archive. Of one in numbered parts, mount the %s", DIRECTORY_SUFFIX);
    }
    *version = fw_read_u32(&reader);
    *directory_size = fw_read_u32(&reader);
    if (*version != 1 && *version != 2) {
        return fw_fail(error, "VPK version %u cannot be read, only 1 and 2", *version);
    }
    return *directory_size <= DIRECTORY_SIZE_LIMIT ||
           fw_fail(error, "a directory of %u bytes is over the limit of %d", *directory_size, DIRECTORY_SIZE_LIMIT);
}

static bool read_directory(fw_vpk *vpk, fw_error *error) {
    fw_bytes header;
    if (!fw_os_read_part(vpk->os_path, 0, FIRST_HEADER_SIZE, &header, error)) {
        return false;
    }
    uint32_t version = 0, size = 0;
    bool is_sound = check_header(&header, &version, &size, error);
    fw_free(header.data);
    uint64_t start = version == 1 ? FIRST_HEADER_SIZE : SECOND_HEADER_SIZE;
    vpk->data_start = start + size;
    if (is_sound && !fw_os_read_part(vpk->os_path, start, size, &vpk->directory, error)) {
        return false;
    }
    return (is_sound && read_entries(vpk, error)) || fw_fail(error, "%s: %s", vpk->os_path, error->message);
}

fw_vpk *fw_vpk_open(const char *os_path, fw_error *error) {
    fw_vpk *vpk = FW_NEW(FW_MEM_FILES, fw_vpk);
    vpk->os_path = fw_strdup(FW_MEM_FILES, os_path);
    if (!read_directory(vpk, error)) {
        fw_vpk_close(vpk);
        return NULL;
    }
    return vpk;
}

void fw_vpk_close(fw_vpk *vpk) {
    if (vpk) {
        fw_array_free(&vpk->entries);
        fw_free(vpk->directory.data);
        fw_free(vpk->os_path);
        fw_free(vpk);
    }
}

uint32_t fw_vpk_entry_count(const fw_vpk *vpk) {
    return vpk->entries.count;
}

// A single space stands for a piece of a name that is absent.
static const char *piece_of(const char *stored) {
    return strcmp(stored, " ") == 0 ? "" : stored;
}

bool fw_vpk_entry_name(const fw_vpk *vpk, uint32_t entry, char *name, size_t size) {
    const vpk_entry *found = &vpk->entries.items[entry];
    const char *folder = piece_of(found->folder), *extension = piece_of(found->extension);
    // Many entries share these two, so measuring a vast one for each would take an age.
    return strnlen(folder, size) < size && strnlen(extension, size) < size &&
           fw_format(name, size, "%s%s%s%s%s", folder, *folder ? "/" : "", piece_of(found->stem), *extension ? "." : "",
                     extension);
}

static bool read_from_part(const fw_vpk *vpk, const vpk_entry *entry, fw_bytes *bytes, fw_error *error) {
    if (entry->size == 0) {
        *bytes = (fw_bytes){0};
        return true;
    }
    if (entry->part == IN_DIRECTORY_FILE) {
        return fw_os_read_part(vpk->os_path, vpk->data_start + entry->offset, entry->size, bytes, error);
    }
    if (!fw_name_ends_with(vpk->os_path, DIRECTORY_SUFFIX)) {
        return fw_fail(error, "it is in part %u, but the archive's name does not end with %s", entry->part,
                       DIRECTORY_SUFFIX);
    }
    char path[FW_OS_PATH_SIZE];
    size_t length = strlen(vpk->os_path);
    fw_format(path, sizeof path, "%.*s_%03u%s", (int)(length - strlen(DIRECTORY_SUFFIX)), vpk->os_path, entry->part,
              vpk->os_path + length - strlen(".vpk"));
    return fw_os_read_part(path, entry->offset, entry->size, bytes, error);
}

bool fw_vpk_read(const fw_vpk *vpk, uint32_t entry, size_t size_limit, fw_bytes *bytes, fw_error *error) {
    const vpk_entry *wanted = &vpk->entries.items[entry];
    size_t size = (size_t)wanted->preloaded_size + wanted->size;
    size_t limit = size_limit < SIZE_LIMIT ? size_limit : SIZE_LIMIT;
    if (size > limit) {
        return fw_fail(error, "%zu bytes is over the limit of %zu", size, limit);
    }
    fw_bytes rest;
    if (!read_from_part(vpk, wanted, &rest, error)) {
        return false;
    }
    uint8_t *data = fw_realloc(FW_MEM_FILES, rest.data, size + 1);
    if (wanted->preloaded_size > 0) {
        memmove(data + wanted->preloaded_size, data, wanted->size);
        memcpy(data, wanted->preloaded, wanted->preloaded_size);
    }
    data[size] = 0;
    uint32_t crc = libdeflate_crc32(0, data, size);
    if (crc != wanted->crc) {
        fw_free(data);
        return fw_fail(error, "damaged: its CRC is %08x instead of %08x", crc, wanted->crc);
    }
    *bytes = (fw_bytes){data, size};
    return true;
}

bool fw_vpk_is_part(const char *os_path) {
    const char *number = strrchr(os_path, '_');
    size_t digits = number ? strspn(number + 1, "0123456789") : 0;
    char directory[FW_OS_PATH_SIZE];
    return digits >= 3 && fw_name_equal(number + 1 + digits, ".vpk") &&
           fw_format(directory, sizeof directory, "%.*s_dir%s", (int)(number - os_path), os_path,
                     number + 1 + digits) &&
           fw_os_path_kind(directory) == FW_PATH_FILE;
}
