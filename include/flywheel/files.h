// A game's own text files. Paths are those of the content, with the user folder on top, and cannot leave it.
#ifndef FLYWHEEL_FILES_H
#define FLYWHEEL_FILES_H

#include "flywheel/engine.h"

/// Up to 16 MiB, as UTF-8 whatever its BOM said. NULL if there is no such file; also, with a warning, if it cannot be
/// read. Give the text to fw_free_text().
char *fw_read_text_file(fw_engine *engine, const char *path);
void fw_free_text(char *text);
/// Replaces a file in the user folder, wholly or not at all. A failure logs the cause and gives false.
bool fw_write_text_file(fw_engine *engine, const char *path, const char *text);

/// Whether `map NAME` would find a file.
bool fw_map_exists(fw_engine *engine, const char *name);
/// Without its extension; "" with no map.
const char *fw_current_map(const fw_engine *engine);

#endif
