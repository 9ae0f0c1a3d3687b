// fw_address_resolve() without the wait: a name is looked up on a thread of its own.
#pragma once

#include "base/address.h"

typedef struct fw_lookup fw_lookup;

// One for a text that is no name is done at once.
fw_lookup *fw_lookup_start(const char *text, uint16_t default_port);
bool fw_lookup_is_done(const fw_lookup *lookup);
// Once it is done.
bool fw_lookup_result(const fw_lookup *lookup, fw_address *address, fw_error *error);
// At any time, and without waiting. NULL does nothing.
void fw_lookup_free(fw_lookup *lookup);
