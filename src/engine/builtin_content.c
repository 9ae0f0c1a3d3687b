#include "base/text.h"
#include "engine/engine.h"

// A program that was built against an installed Flywheel has this: the path that flywheel/installed.h had.
extern const char fw_installed_header[] __attribute__((weak));

// Whether PREFIX/share/flywheel is there, given a path so many levels below PREFIX.
static bool is_under_prefix(const char *inside, int levels, char path[FW_OS_PATH_SIZE]) {
    char prefix[FW_OS_PATH_SIZE];
    fw_copy_text(prefix, sizeof prefix, inside);
    for (char *slash; levels > 0 && (slash = strrchr(prefix, '/')); levels--) {
        *slash = 0;
    }
    return levels == 0 && fw_format(path, FW_OS_PATH_SIZE, "%s/share/flywheel", prefix) &&
           fw_os_path_kind(path) == FW_PATH_FOLDER;
}

bool fw_find_builtin_content(char path[FW_OS_PATH_SIZE]) {
    char program[FW_OS_PATH_SIZE];
    return (fw_os_program_folder(program) && is_under_prefix(program, 1, path)) ||
           (fw_installed_header && is_under_prefix(fw_installed_header, 3, path)) ||
           (fw_copy_text(path, FW_OS_PATH_SIZE, FW_SOURCE_CONTENT) && fw_os_path_kind(path) == FW_PATH_FOLDER) ||
           is_under_prefix("/usr/local", 0, path) || is_under_prefix("/usr", 0, path);
}
