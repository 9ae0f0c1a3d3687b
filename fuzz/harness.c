#include "harness.h"

#include <ftw.h>
#include <stdio.h>

#include "base/log.h"

enum {
    MARK_SIZE = sizeof FUZZ_MARK - 1,
    OWN_FILE_LIMIT = 1 << 20,
};

const fuzz_target *const fuzz_targets[] = {&fuzz_compiled_maps, &fuzz_text_maps, &fuzz_textures, &fuzz_models,
                                           &fuzz_archives,      &fuzz_configs,   &fuzz_scripts,  &fuzz_demos,
                                           &fuzz_to_server,     &fuzz_to_client, &fuzz_queries,  NULL};

static struct {
    const char *folder;
    bool keeps_memory, prints_log;
    char log[16 << 10];
    size_t log_size;
} harness;

static void keep_line(fw_log_level level, const char *line, void *user) {
    (void)level, (void)user;
    require(!strchr(line, '\x1b'), "a terminal escape was logged");
    fw_format(harness.log + harness.log_size, sizeof harness.log - harness.log_size, "%s\n", line);
    harness.log_size += strlen(harness.log + harness.log_size);
    if (harness.prints_log) {
        fprintf(stderr, "%s\n", line);
    }
}

static void start_log(void) {
    harness.log[harness.log_size = 0] = 0;
    harness.prints_log = fw_os_environment("FUZZ_LOG") != NULL;
    fw_log_set_sink(keep_line, NULL);
}

const char *fuzz_log(void) {
    return harness.log;
}

void fuzz_excuse_kept_memory(void) {
    harness.keeps_memory = true;
}

bool fuzz_run(const fuzz_target *target, fw_reader input) {
    start_log();
    fuzz_set_fence(fuzz_folder());
    harness.keeps_memory = false;
    size_t blocks[FW_MEM_TAG_COUNT];
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        blocks[tag] = fw_memory_usage_of((fw_memory_tag)tag).blocks;
    }
    bool is_accepted = target->run(input);
    fuzz_set_fence(NULL);
    for (int tag = 0; tag < FW_MEM_TAG_COUNT && !harness.keeps_memory; tag++) {
        fw_memory_usage usage = fw_memory_usage_of((fw_memory_tag)tag);
        require(usage.blocks <= blocks[tag], "%zu blocks of %s leaked", usage.blocks - blocks[tag], usage.name);
    }
    return is_accepted;
}

bool fuzz_next_part(fw_reader *input, fw_reader *part) {
    size_t left = fw_reader_left(input);
    if (left == 0) {
        return false;
    }
    const uint8_t *start = input->data + input->position, *mark = memmem(start, left, FUZZ_MARK, MARK_SIZE);
    *part = fw_reader_of(start, mark ? (size_t)(mark - start) : left);
    input->position += part->size + (mark ? MARK_SIZE : 0);
    return true;
}

fw_bytes fuzz_copy(fw_reader bytes) {
    fw_bytes copy = {fw_alloc(FW_MEM_GENERAL, fw_reader_left(&bytes) + 1), fw_reader_left(&bytes)};
    if (copy.size > 0) {
        memcpy(copy.data, bytes.data + bytes.position, copy.size);
    }
    return copy;
}

static fw_bytes read_file(const char *folder, const char *name) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", folder, name);
    fw_bytes bytes;
    fw_error error;
    require(fw_os_read_file(path, OWN_FILE_LIMIT, &bytes, &error), "%s", error.message);
    return bytes;
}

fw_bytes fuzz_read_own_file(const char *path) {
    return read_file(TEST_SOURCE_DIR, path);
}

const char *fuzz_folder(void) {
    return harness.folder = harness.folder ? harness.folder : scratch_folder();
}

void fuzz_write(const char *name, const void *data, size_t size) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", fuzz_folder(), name);
    FILE *file = fopen(path, "wb");
    if (!file) {
        write_file(fuzz_folder(), name, data, size); // Slower, but it makes the folders
        return;
    }
    size_t written = fwrite(data, 1, size, file);
    require(fclose(file) == 0 && written == size, "cannot write %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void fuzz_remove(const char *name) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", fuzz_folder(), name);
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool fuzz_run_format(const fuzz_format *formats, size_t count, fw_reader input) {
    const fuzz_format *format = &formats[(uint8_t)(fw_read_u8(&input) - '0') % count];
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    require(fw_vfs_mount_folder(vfs, fuzz_folder(), &error), "%s", error.message);
    size_t written = 0;
    for (fw_reader part; written < FW_COUNT(format->files) && format->files[written] && fuzz_next_part(&input, &part);
         written++) {
        fw_bytes file = fuzz_copy(part);
        if (written == 0 && format->mend) {
            format->mend(file);
        }
        fuzz_write(format->files[written], file.data, file.size);
        fw_free(file.data);
    }
    bool is_accepted = written > 0 && format->read(vfs, format->files[0]);
    fw_vfs_destroy(vfs);
    while (written-- > 0) {
        fuzz_remove(format->files[written]);
    }
    return is_accepted;
}

void fuzz_begin_seed(fuzz_seeds *seeds, int format) {
    fw_string_format(&seeds->input, "%c", '0' + format);
}

void fuzz_add_part(fuzz_seeds *seeds, const void *data, size_t size) {
    fw_string_append(&seeds->input, data, size);
    fw_string_append(&seeds->input, FUZZ_MARK, MARK_SIZE);
}

void fuzz_add_step(fw_string *input, int kind, fw_reader bytes) {
    fw_string_append(input, &(char){(char)kind}, 1);
    if (fw_reader_left(&bytes) > 0) {
        fw_string_append(input, (const char *)bytes.data + bytes.position, fw_reader_left(&bytes));
    }
    fw_string_append(input, FUZZ_MARK, MARK_SIZE);
}

void fuzz_add_file(fuzz_seeds *seeds, const char *folder, const char *name) {
    fw_bytes file = read_file(folder, name);
    fuzz_add_part(seeds, file.data, file.size);
    fw_free(file.data);
}

void fuzz_end_seed(fuzz_seeds *seeds, const char *name) {
    seeds->take(name, fw_reader_of(seeds->input.items, seeds->input.count), seeds->user);
    fw_array_free(&seeds->input);
}

void fuzz_seed(fuzz_seeds *seeds, const char *name, int format, const void *data, size_t size) {
    fuzz_begin_seed(seeds, format);
    fuzz_add_part(seeds, data, size);
    fuzz_end_seed(seeds, name);
}

void fuzz_seed_file(fuzz_seeds *seeds, int format, const char *folder, const char *name) {
    fuzz_begin_seed(seeds, format);
    fuzz_add_file(seeds, folder, name);
    fuzz_end_seed(seeds, fw_last_part(name));
}

typedef struct listing {
    char folder[FW_OS_PATH_SIZE];
    fuzz_seeds *seeds;
} listing;

static void take_file(const char *name, void *user) {
    const listing *list = user;
    fw_bytes file = read_file(list->folder, name);
    list->seeds->take(name, fw_reader_of(file.data, file.size), list->seeds->user);
    fw_free(file.data);
}

static void visit_files(const char *kind, const fuzz_target *target, fuzz_seeds *seeds) {
    listing list = {.seeds = seeds};
    fw_format(list.folder, sizeof list.folder, TEST_SOURCE_DIR "/fuzz/%s/%s", kind, target->name);
    fw_os_list_folder(list.folder, take_file, &list);
}

void fuzz_visit_seeds(const fuzz_target *target, fuzz_seeds *seeds) {
    start_log();
    visit_files("seeds", target, seeds);
    if (target->seed) {
        target->seed(seeds);
    }
}

void fuzz_visit_regressions(const fuzz_target *target, fuzz_seeds *seeds) {
    visit_files("regressions", target, seeds);
}
