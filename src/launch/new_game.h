// `--new-game`: a copy of games/template, named after its folder.
#pragma once

#include "base/error.h"

// The folder must be empty or missing. It prints what to do next.
bool fw_write_new_game(const char *folder, fw_error *error);
