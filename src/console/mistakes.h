// Telling a game's author of a wrong name, in code that runs every tick.
#pragma once

#include "flywheel/console.h"

// Logs "'NAME' FAULT", unless it has before. Either thread may call it.
void fw_console_warn_once(const fw_console *console, const char *name, const char *fault);
// fw_find_convar(), with such a warning if there is none.
const fw_convar *fw_expect_convar(const fw_console *console, const char *name);
