// A game's project file, and the settings file beside it.
#pragma once

#include "base/arena.h"
#include "launch/arguments.h"

typedef struct fw_project {
    fw_arena arena;
    const char *name;
    const char *start_map;  // NULL for none
    const char *server_map; // A dedicated server's; NULL for the same
    fw_text_list content;   // Folders, as the system names them
    const char *settings;   // The text of settings.cfg
} fw_project;

// Reads `path`, or if that is NULL the first flywheel.project in the `--content` folders (the last first), the current
// folder, the program's folder and the built-in content. Free the result after a failure too.
bool fw_load_project(const char *path, const fw_text_list *content, fw_project *project, fw_error *error);
void fw_project_free(fw_project *project);
