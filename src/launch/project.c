#include "launch/project.h"

#include "console/syntax.h"
#include "engine/engine.h"

#define PROJECT_FILE "flywheel.project"

enum {
    PROJECT_SIZE_LIMIT = 1 << 20,
    NAME_SIZE_LIMIT = 64,
};

static bool read_text(fw_project *project, const char *path, size_t limit, char **text, fw_error *error) {
    fw_bytes bytes = {0};
    bool read = fw_os_read_file(path, limit, &bytes, error) && fw_decode_text(&bytes, path, error);
    *text = read ? fw_arena_strdup(&project->arena, (const char *)bytes.data) : NULL;
    fw_free(bytes.data);
    return read;
}

static bool read_setting(fw_project *project, const char *folder, const char *key, const char *value, fw_error *error) {
    if (fw_name_equal(key, "name")) {
        project->name = fw_arena_strdup(&project->arena, value);
        return (*value && strlen(value) <= NAME_SIZE_LIMIT) ||
               fw_fail(error, "a name has 1 to %d bytes", NAME_SIZE_LIMIT);
    }
    if (fw_name_equal(key, "start_map")) {
        project->start_map = *value ? fw_arena_strdup(&project->arena, value) : NULL;
        return true;
    }
    if (fw_name_equal(key, "server_map")) {
        project->server_map = *value ? fw_arena_strdup(&project->arena, value) : NULL;
        return true;
    }
    if (!fw_name_equal(key, "content")) {
        return fw_fail(error, "unknown key '%s': expected name, content, start_map or server_map", key);
    }
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s%s%s", *value == '/' ? "" : folder, *value == '/' ? "" : "/", value);
    const char *kept = fw_arena_strdup(&project->arena, path);
    fw_array_push(&project->content, FW_MEM_GENERAL, kept);
    return fw_os_path_kind(path) == FW_PATH_FOLDER || fw_fail(error, "there is no folder %s", path);
}

static bool read_line(fw_project *project, const char *folder, const char *line, fw_error *error) {
    fw_words words;
    if (!fw_split_words(line, &words)) {
        return fw_fail(error, "the line is too long");
    }
    if (words.count != 2) {
        return fw_fail(error, "expected a key and one value; put quotes around a value with spaces");
    }
    return read_setting(project, folder, words.items[0], words.items[1], error);
}

static bool read_project(fw_project *project, const char *path, fw_error *error) {
    char folder[FW_OS_PATH_SIZE];
    const char *slash = strrchr(path, '/');
    fw_format(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 1, slash ? path : ".");
    char *text;
    if (!read_text(project, path, PROJECT_SIZE_LIMIT, &text, error)) {
        return false;
    }
    uint32_t line = 1;
    for (const char *rest = text; *(rest = fw_skip_to_command(rest, &line)); rest += fw_command_length(rest)) {
        if (!read_line(project, folder, fw_arena_strndup(&project->arena, rest, fw_command_length(rest)), error)) {
            return fw_fail(error, "%s:%u: %s", path, line, error->message);
        }
    }
    text = NULL;
    char settings[FW_OS_PATH_SIZE];
    fw_format(settings, sizeof settings, "%s/settings.cfg", folder);
    if (fw_os_path_kind(settings) != FW_PATH_MISSING &&
        !read_text(project, settings, FW_CONSOLE_BUFFER_LIMIT, &text, error)) {
        return false;
    }
    project->settings = text ? text : "";
    return true;
}

static bool is_in(const char *folder, char path[FW_OS_PATH_SIZE]) {
    return fw_format(path, FW_OS_PATH_SIZE, "%s/" PROJECT_FILE, folder) && fw_os_path_kind(path) == FW_PATH_FILE;
}

static bool find_project(const fw_text_list *content, char path[FW_OS_PATH_SIZE]) {
    for (uint32_t i = content->count; i-- > 0;) {
        if (is_in(content->items[i], path)) {
            return true;
        }
    }
    char folder[FW_OS_PATH_SIZE];
    return is_in(".", path) || (fw_os_program_folder(folder) && is_in(folder, path)) ||
           (fw_find_builtin_content(folder) && is_in(folder, path));
}

bool fw_load_project(const char *path, const fw_text_list *content, fw_project *project, fw_error *error) {
    *project = (fw_project){.name = "Flywheel", .start_map = "start", .settings = ""};
    char found[FW_OS_PATH_SIZE];
    if (path) {
        return read_project(project, path, error);
    }
    return !find_project(content, found) || read_project(project, found, error);
}

void fw_project_free(fw_project *project) {
    fw_array_free(&project->content);
    fw_arena_free(&project->arena);
}
