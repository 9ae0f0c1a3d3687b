// The three numbers that Quake 2 and 3 write after a face of a .map.
#pragma once

#include "level/draft.h"

typedef struct fw_face_flags {
    uint32_t contents, surface;
    double value;
} fw_face_flags;

// By the comment that TrenchBroom starts a file with.
bool fw_map_says_quake2(const char *text);
// To the draft's newest face. Quake 3 heeds only the detail flag and its maps carry stale ones, so the rest count only
// if the file or the texture's name is Quake 2's.
void fw_apply_face_flags(fw_draft *draft, fw_face_flags flags, bool says_quake2);
