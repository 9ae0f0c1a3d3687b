// A host as an engine's owner, for programs that open a window without the launcher.
#pragma once

#include "host/host.h"

// Both are made as the engine starts.
typedef struct fw_hosted {
    fw_binds *binds;
    fw_host *host;
} fw_hosted;

// The binds that `settings` makes are the defaults.
fw_engine_owner fw_hosted_owner(fw_hosted *hosted, const char *settings);
// After the engine is destroyed.
void fw_hosted_free(fw_hosted *hosted);
