#include "flywheel/files.h"

#include "engine/internal.h"
#include "formats/level_file.h"

enum {
    TEXT_FILE_LIMIT = 16 << 20
};

char *fw_read_text_file(fw_engine *engine, const char *path) {
    fw_bytes bytes = {0};
    fw_error error;
    if (fw_vfs_exists(engine->vfs, path) && !fw_vfs_read_text(engine->vfs, path, TEXT_FILE_LIMIT, &bytes, &error)) {
        fw_warn("%s", error.message);
        return NULL;
    }
    return (char *)bytes.data;
}

void fw_free_text(char *text) {
    fw_free(text);
}

bool fw_write_text_file(fw_engine *engine, const char *path, const char *text) {
    fw_error error;
    bool written = fw_vfs_write(engine->vfs, path, text, strlen(text), &error);
    if (!written) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    return written;
}

bool fw_map_exists(fw_engine *engine, const char *name) {
    return fw_level_file_exists(engine->vfs, name);
}

const char *fw_current_map(const fw_engine *engine) {
    return fw_engine_map_name(engine);
}
