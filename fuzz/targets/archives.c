// Zip and VPK archives, and LZMA streams. A CRC is the last thing that is checked, so none needs putting right.
#include "harness.h"
#include "support/forge.h"
#include "vfs/archive.h"
#include "vfs/files.h"
#include "vfs/lzma.h"

#include <lzma.h>

enum {
    ZIP,
    CARRIED_ZIP,
    VPK,
    LZMA,
};

enum {
    SIZE_LIMIT = 4 << 20,
    FILES_READ = 16,
};

#define TEXT "the same words, the same words, the same words, and then some others"

typedef struct reading {
    fw_archive *archive;
    int files, refusals;
} reading;

static void read_entry(const char *path, void *user) {
    reading *all = user;
    uint32_t file;
    fw_bytes bytes;
    fw_error error;
    require(path[0] != '/' && !fw_name_starts_with(path, "../") && !strstr(path, "/../"), "%s leads out", path);
    require(fw_archive_find(all->archive, path, &file), "%s is listed, but not found", path);
    if (all->files++ >= FILES_READ) {
        return;
    }
    if (fw_archive_read(all->archive, file, SIZE_LIMIT, &bytes, &error)) {
        require(bytes.size <= SIZE_LIMIT && bytes.data[bytes.size] == 0, "%s has no end", path);
        fw_free(bytes.data);
    } else {
        fw_print("%s", error.message);
        all->refusals++;
    }
}

static bool read_all(fw_archive *archive) {
    reading all = {.archive = archive};
    if (archive) {
        fw_archive_list(archive, read_entry, &all);
        fw_archive_close(archive);
    }
    return all.files > 0 && all.refusals == 0;
}

static bool read_on_disk(fw_vfs *vfs, const char *path) {
    (void)vfs;
    fw_error error;
    fw_archive *archive = fw_archive_open(path_in(fuzz_folder(), path), &error);
    if (!archive) {
        fw_print("%s", error.message);
    }
    return read_all(archive);
}

static bool read_in_memory(fw_vfs *vfs, const char *path) {
    fw_bytes file, unpacked = {0};
    fw_error error;
    require(fw_vfs_read(vfs, path, SIZE_MAX, &file, &error), "%s", error.message);
    fw_reader packed = fw_reader_of(file.data, file.size);
    size_t size = fw_read_u16(&packed);
    bool is_read = fw_name_ends_with(path, ".zip") ? read_all(fw_archive_open_bytes(path, file.data, file.size, &error))
                                                   : fw_unpack_lzma(packed, size, &unpacked, &error);
    fw_free(unpacked.data);
    fw_free(file.data);
    return is_read;
}

static bool run(fw_reader input) {
    static const fuzz_format formats[] = {
        [ZIP] = {read_on_disk, .files = {"a.zip"}},
        [CARRIED_ZIP] = {read_in_memory, .files = {"a.zip"}},
        [VPK] = {read_on_disk, .files = {"a_dir.vpk", "a_000.vpk"}},
        [LZMA] = {read_in_memory, .files = {"a.lzma"}},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

static void seed_vpk(fuzz_seeds *seeds, uint64_t version) {
    blob tree = {0}, file = {0};
    for (uint64_t preloaded = 0; preloaded < 8; preloaded += 4) {
        blob_add(&tree, preloaded ? "vmt\0a/b\0one" : "txt\0c/d\0two", 12);
        blob_add_number(&tree, 0xcbf43926 | preloaded << 32 | (preloaded ? UINT64_C(0x7fff) << 48 : 0), 8);
        blob_add_number(&tree, preloaded | (9 - preloaded) << 32, 8);
        blob_add_number(&tree, 0xffff, 2);
        blob_add(&tree, "123456789", preloaded);
        blob_add_number(&tree, 0, 2);
    }
    blob_add_number(&tree, 0, 1);
    blob_add_number(&file, 0x55aa1234 | version << 32, 8);
    blob_add_number(&file, tree.size, 4);
    file.size += version == 1 ? 0 : 16;
    blob_add(&file, tree.data, tree.size);
    blob_add(&file, "123456789", 9);
    fuzz_begin_seed(seeds, VPK);
    fuzz_add_part(seeds, file.data, file.size);
    fuzz_add_part(seeds, "123456789", 9);
    fuzz_end_seed(seeds, version == 1 ? "vpk1" : "vpk2");
}

static void seed(fuzz_seeds *seeds) {
    const char *folder = scratch_folder();
    WRITE_ZIP(folder, "a.zip", {"a/stored.txt", TEXT, 0, 0}, TEXT_ITEM("b\\deflated.txt", TEXT));
    WRITE_ZIP(folder, "b.zip", {"c.txt", TEXT, 0, BZIP2}, TEXT_ITEM("../out", TEXT));
    fuzz_seed_file(seeds, ZIP, folder, "a.zip");
    fuzz_seed_file(seeds, CARRIED_ZIP, folder, "b.zip");
    seed_vpk(seeds, 1);
    seed_vpk(seeds, 2);

    uint8_t packed[256] = {sizeof TEXT};
    size_t end = 2 + FW_LZMA_PROPERTIES_SIZE;
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 0);
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    require(lzma_properties_encode(filters, packed + 2) == LZMA_OK &&
                lzma_raw_buffer_encode(filters, NULL, (const uint8_t *)TEXT, sizeof TEXT, packed, &end,
                                       sizeof packed) == LZMA_OK,
            "cannot pack");
    fuzz_seed(seeds, "lzma", LZMA, packed, end);
}

const fuzz_target fuzz_archives = {"archives", run, seed, 2 << 10};
