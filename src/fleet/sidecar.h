// JSON requests to a port of 127.0.0.1, and nowhere else: no proxy is used and no redirection followed.
#pragma once

#include "base/text.h"
#include "base/thread.h"

enum {
    FW_SIDECAR_REPLY_LIMIT = 1 << 20
};

typedef struct fw_sidecar fw_sidecar;

typedef struct fw_sidecar_request {
    const char *method, *path;
    const char *body; // Or NULL
    double deadline;
    fw_flag *cancel; // Or NULL
} fw_sidecar_request;

// Loads libcurl. NULL on failure.
fw_sidecar *fw_sidecar_open(uint16_t port, fw_error *error);
void fw_sidecar_close(fw_sidecar *sidecar);
// The HTTP status, or 0 if there was no whole answer. `reply` is replaced with the body, or else with the cause.
int fw_sidecar_ask(fw_sidecar *sidecar, const fw_sidecar_request *request, fw_string *reply);
