#include "base/lookup.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "base/thread.h"

// The system cannot be told to stop, so whichever of the caller and the thread lets go last frees it.
struct fw_lookup {
    atomic_int holders;
    char *text;
    uint16_t default_port;
    bool succeeded;
    fw_address address;
    fw_error error;
};

static void resolve(void *user) {
    fw_lookup *lookup = user;
    lookup->succeeded = fw_address_resolve(lookup->text, lookup->default_port, &lookup->address, &lookup->error);
    fw_lookup_free(lookup);
}

fw_lookup *fw_lookup_start(const char *text, uint16_t default_port) {
    fw_lookup *lookup = FW_NEW(FW_MEM_NET, fw_lookup);
    atomic_init(&lookup->holders, 2);
    lookup->text = fw_strdup(FW_MEM_NET, text);
    lookup->default_port = default_port;
    if (!fw_address_is_name(text) || !fw_thread_start_detached("lookup", resolve, lookup)) {
        resolve(lookup);
    }
    return lookup;
}

bool fw_lookup_is_done(const fw_lookup *lookup) {
    return atomic_load(&lookup->holders) == 1;
}

bool fw_lookup_result(const fw_lookup *lookup, fw_address *address, fw_error *error) {
    *address = lookup->address;
    *error = lookup->error;
    return lookup->succeeded;
}

void fw_lookup_free(fw_lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->holders, 1) == 1) {
        fw_free(lookup->text);
        fw_free(lookup);
    }
}
