// Symbolic links.
#pragma once

#include "base/os.h"

// Where a chain of links ends, even if nothing is there yet. For what is no link, that is the path itself.
void fw_follow_links(const char *path, char end[FW_OS_PATH_SIZE]);
