// Runs Assimp on a prepared file. It reaches other files only through the game's file system.
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "base/library.h"
#include "base/text.h"
#include "base/thread.h"
#include "formats/model_reading.h"

typedef struct assimp {
    __typeof__(aiImportFileExWithProperties) *import;
    __typeof__(aiReleaseImport) *release;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiCreatePropertyStore) *create_settings;
    __typeof__(aiSetImportPropertyInteger) *set;
    __typeof__(aiReleasePropertyStore) *release_settings;
} assimp;

typedef struct named_file {
    const char *path;
    fw_bytes bytes;
} named_file;

typedef struct open_file {
    struct aiFile calls; // First, so that Assimp's pointer leads back here
    fw_reader reader;
} open_file;

typedef struct import {
    struct aiFileIO calls; // Likewise
    fw_vfs *vfs;
    fw_model_data *model;
    const char *name; // As Assimp knows it. Its extension picks the importer
    fw_bytes main_file;
    const fw_skinning *skinning;
    FW_ARRAY(named_file) others;
    fw_arena opened; // Assimp does not close its files when it fails
    size_t size;
    bool has_fault;
    fw_error fault;
} import;

static size_t read_bytes(struct aiFile *file, char *buffer, size_t size, size_t count) {
    fw_reader *reader = &((open_file *)file)->reader;
    size_t left = size ? fw_reader_left(reader) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(buffer, fw_read_span(reader, size * count), size * count);
    }
    return count;
}

static size_t tell(struct aiFile *file) {
    return ((open_file *)file)->reader.position;
}

static size_t size_of(struct aiFile *file) {
    return ((open_file *)file)->reader.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    size_t position = offset + (origin == aiOrigin_CUR ? tell(file) : origin == aiOrigin_END ? size_of(file) : 0);
    if (position > size_of(file)) {
        return aiReturn_FAILURE;
    }
    ((open_file *)file)->reader.position = position;
    return aiReturn_SUCCESS;
}

static bool read_other(import *run, const char *path, fw_bytes *bytes, fw_error *error) {
    if (!fw_vfs_read(run->vfs, path, run->size < FW_MODEL_FILE_LIMIT ? FW_MODEL_FILE_LIMIT - run->size : 0, bytes,
                     error)) {
        return false;
    }
    run->size += bytes->size;
    fw_model_format format = fw_model_format_of(run->name);
    if ((format != FW_MODEL_GLTF && !fw_decode_text(bytes, path, error)) ||
        (format == FW_MODEL_OBJ && !(fw_prepare_mtl(bytes, error) || fw_fail(error, "%s:%s", path, error->message)))) {
        fw_free(bytes->data);
        return false;
    }
    if (format == FW_MODEL_MD3) {
        // Assimp fails on a .skin of under eight bytes.
        static const char padding[] = "\n\n\n\n\n\n\n\n";
        bytes->data = fw_realloc(FW_MEM_FILES, bytes->data, bytes->size + sizeof padding);
        memcpy(bytes->data + bytes->size, padding, sizeof padding);
        bytes->size += strlen(padding);
    }
    return true;
}

static const fw_bytes *find_file(import *run, const char *name) {
    char path[FW_VFS_PATH_SIZE];
    if (strcmp(name, run->name) == 0) {
        return &run->main_file;
    }
    if (run->has_fault || !fw_path_from_model(run->model->path, name, path) || !fw_vfs_exists(run->vfs, path)) {
        return NULL;
    }
    for (uint32_t i = 0; i < run->others.count; i++) {
        if (fw_name_equal(run->others.items[i].path, path)) {
            return &run->others.items[i].bytes;
        }
    }
    fw_bytes bytes;
    if (!read_other(run, path, &bytes, &run->fault)) {
        run->has_fault = true;
        return NULL;
    }
    fw_array_push(&run->others, FW_MEM_FILES, (named_file){fw_arena_strdup(&run->model->arena, path), bytes});
    return &run->others.items[run->others.count - 1].bytes;
}

static struct aiFile *open_named(struct aiFileIO *calls, const char *name, const char *mode) {
    const fw_bytes *bytes = *mode == 'r' ? find_file((import *)calls, name) : NULL;
    if (!bytes) {
        return NULL;
    }
    open_file *file = fw_arena_alloc(&((import *)calls)->opened, sizeof *file);
    *file = (open_file){{.ReadProc = read_bytes, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                        fw_reader_of(bytes->data, bytes->size)};
    return &file->calls;
}

static void close_file(struct aiFileIO *calls, struct aiFile *file) {
    (void)calls, (void)file;
}

static bool load_assimp(assimp *library, fw_error *error) {
    const fw_library_function functions[] = {
        {"aiImportFileExWithProperties", &library->import}, {"aiReleaseImport", &library->release},
        {"aiGetErrorString", &library->last_error},         {"aiCreatePropertyStore", &library->create_settings},
        {"aiSetImportPropertyInteger", &library->set},      {"aiReleasePropertyStore", &library->release_settings},
    };
    return fw_load_library(FW_ASSIMP_LIBRARY, functions, FW_COUNT(functions), error);
}

static bool run_import(import *run, fw_error *error) {
    // Assimp keeps one last error for the whole process.
    static fw_mutex turn;
    assimp library;
    if (!load_assimp(&library, error)) {
        return false;
    }
    struct aiPropertyStore *settings = library.create_settings();
    library.set(settings, AI_CONFIG_IMPORT_MD3_HANDLE_MULTIPART, 0);
    library.set(settings, AI_CONFIG_IMPORT_MD3_LOAD_SHADERS, 0);
    unsigned steps = fw_model_format_of(run->name) == FW_MODEL_OBJ ? aiProcess_Triangulate : 0;
    fw_lock(&turn);
    const struct aiScene *scene = library.import(run->name, steps, &run->calls, settings);
    fw_error_set(error, "%s", run->has_fault ? run->fault.message : scene ? "" : library.last_error());
    fw_unlock(&turn);
    bool is_read = scene && !run->has_fault && fw_convert_scene(scene, run->skinning, run->model, error);
    library.release(scene);
    library.release_settings(settings);
    return is_read;
}

bool fw_import_model(fw_vfs *vfs, fw_bytes file, const fw_skinning *skinning, fw_model_data *model, fw_error *error) {
    const char *slash = strrchr(model->path, '/');
import run = {{open_named, close_file, NULL }, vfs, model, slash ? slash + 1 :model->path, file, skinning, .opened.tag = FW_MEM_FILES, .size = file.size };
    bool is_read = run_import(&run, error) || fw_fail(error, "%s: %s", model->path, error->message);
    for (uint32_t i = 0; i < run.others.count; i++) {
        fw_free(run.others.items[i].bytes.data);
    }
    fw_array_free(&run.others);
    fw_arena_free(&run.opened);
    return is_read;
}
