#include "host/owner.h"

static void add_commands(void *user, fw_console *console) {
    fw_hosted *hosted = user;
    hosted->binds = fw_binds_create(console);
    hosted->host = fw_host_create(console, hosted->binds);
}

static bool takes_request(void *user, const char *kind) {
    (void)user;
    return fw_host_takes(kind);
}

static void answer_request(void *user, const fw_request *request) {
    fw_host_answer(((fw_hosted *)user)->host, request);
}

static void keep_default_binds(void *user) {
    fw_binds_keep_as_defaults(((fw_hosted *)user)->binds);
}

fw_engine_owner fw_hosted_owner(fw_hosted *hosted, const char *settings) {
    return (fw_engine_owner){hosted,         add_commands, takes_request,
                             answer_request, settings,     .settings_have_run = keep_default_binds};
}

void fw_hosted_free(fw_hosted *hosted) {
    fw_host_destroy(hosted->host);
    fw_binds_destroy(hosted->binds);
}
