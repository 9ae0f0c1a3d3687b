// What the fuzz targets share.
//
// An input is parts with FUZZ_MARK between them, so that a mutation may change a part's length. For most targets the
// first byte is a digit that picks a format, and the parts after it are that format's files.
#pragma once

#include "support/support.h"
#include "vfs/vfs.h"

#define FUZZ_MARK "\n@@\n"

typedef struct fuzz_seeds {
    void (*take)(const char *name, fw_reader input, void *user);
    void *user;
    fw_string input; // The one being put together
} fuzz_seeds;

typedef struct fuzz_target {
    const char *name;
    bool (*run)(fw_reader input);    // True if the input was accepted, as every seed is
    void (*seed)(fuzz_seeds *seeds); // Those that are not files in fuzz/seeds. May be NULL
    int longest_input;
} fuzz_target;

// It ends with NULL.
extern const fuzz_target *const fuzz_targets[];
extern const fuzz_target fuzz_compiled_maps, fuzz_text_maps, fuzz_textures, fuzz_models, fuzz_archives, fuzz_configs,
    fuzz_scripts, fuzz_demos, fuzz_to_server, fuzz_to_client, fuzz_queries;

// Also fails if the run leaves any of the engine's memory allocated.
bool fuzz_run(const fuzz_target *target, fw_reader input);
void fuzz_visit_seeds(const fuzz_target *target, fuzz_seeds *seeds);
// The inputs that once found a fault.
void fuzz_visit_regressions(const fuzz_target *target, fuzz_seeds *seeds);

// For a run that keeps something for later ones. LeakSanitizer still looks, when the fuzzer ends.
void fuzz_excuse_kept_memory(void);
// The lines logged by this run. They are printed too if FUZZ_LOG is set.
const char *fuzz_log(void);

// False at the input's end.
bool fuzz_next_part(fw_reader *input, fw_reader *part);
// A copy with nothing after its zero, so that a read past it is caught. For fw_free().
fw_bytes fuzz_copy(fw_reader bytes);
// The file's path is from the project's root. For fw_free().
fw_bytes fuzz_read_own_file(const char *path);

typedef struct fuzz_format {
    bool (*read)(fw_vfs *vfs, const char *first_file);
    const char *files[4];
    void (*mend)(fw_bytes first_file); // Puts checksums right. May be NULL
} fuzz_format;

// Writes the input's files into fuzz_folder(), has them read, and removes them.
bool fuzz_run_format(const fuzz_format *formats, size_t count, fw_reader input);
// The only place where files may be written. Each call gives the same one.
const char *fuzz_folder(void);
void fuzz_write(const char *name, const void *data, size_t size);
// A file, or a folder with all in it.
void fuzz_remove(const char *name);

// A seed is its first byte, its parts, and its name.
void fuzz_begin_seed(fuzz_seeds *seeds, int format);
void fuzz_add_part(fuzz_seeds *seeds, const void *data, size_t size);
// A part whose first byte says what it is.
void fuzz_add_step(fw_string *input, int kind, fw_reader bytes);
void fuzz_add_file(fuzz_seeds *seeds, const char *folder, const char *name);
void fuzz_end_seed(fuzz_seeds *seeds, const char *name);
void fuzz_seed(fuzz_seeds *seeds, const char *name, int format, const void *data, size_t size);
void fuzz_seed_file(fuzz_seeds *seeds, int format, const char *folder, const char *name);

// fence.c: while it is up, sockets, name look-ups and plugins are refused, and a write outside the folder aborts.
void fuzz_set_fence(const char *folder);
