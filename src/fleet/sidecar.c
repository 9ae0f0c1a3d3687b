#include "fleet/sidecar.h"

#include <curl/curl.h>

#include "base/library.h"
#include "base/os.h"

enum {
    CANCEL_CHECK_MS = 20
};

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(global_init) X(global_cleanup) X(easy_init) X(easy_cleanup) X(easy_setopt) X(easy_getinfo) X(easy_strerror) \
    X(multi_init) X(multi_cleanup) X(multi_add_handle) X(multi_remove_handle) X(multi_perform) X(multi_poll) \
    X(multi_info_read) X(slist_append) X(slist_free_all)
// clang-format on
#define DECLARE(name) __typeof__(curl_##name) *(name);
#define FIND(name) {"curl_" #name, (void *)&sidecar->name},

struct fw_sidecar {
    CURL_FUNCTIONS(DECLARE)
    uint16_t port;
    CURLM *transfers; // It keeps the connection between requests
    struct curl_slist *headers;
};

fw_sidecar *fw_sidecar_open(uint16_t port, fw_error *error) {
    fw_sidecar *sidecar = FW_NEW(FW_MEM_NET, fw_sidecar);
    const fw_library_function functions[] = {CURL_FUNCTIONS(FIND)};
    if (!fw_load_library(FW_CURL_LIBRARY, functions, FW_COUNT(functions), error) ||
        !(sidecar->global_init(CURL_GLOBAL_NOTHING) == CURLE_OK || fw_fail(error, "libcurl failed to start"))) {
        fw_free(sidecar);
        return NULL;
    }
    sidecar->port = port;
    sidecar->transfers = sidecar->multi_init();
    sidecar->headers = sidecar->slist_append(NULL, "Content-Type: application/json");
    return sidecar;
}

void fw_sidecar_close(fw_sidecar *sidecar) {
    sidecar->multi_cleanup(sidecar->transfers);
    sidecar->slist_free_all(sidecar->headers);
    sidecar->global_cleanup();
    fw_free(sidecar);
}

static size_t keep_reply(const char *bytes, size_t size, size_t count, void *user) {
    fw_string *reply = user;
    if (reply->count + size * count > FW_SIDECAR_REPLY_LIMIT) {
        return 0;
    }
    fw_string_append(reply, bytes, size * count);
    return size * count;
}

static CURLcode finish(const fw_sidecar *sidecar, const fw_sidecar_request *request) {
    int count;
    while (sidecar->multi_perform(sidecar->transfers, &count) == CURLM_OK) {
        const CURLMsg *message = sidecar->multi_info_read(sidecar->transfers, &count);
        if (message) {
            return message->data.result;
        }
        if (fw_os_time() > request->deadline || (request->cancel && fw_flag_wait(request->cancel, 0))) {
            return CURLE_OPERATION_TIMEDOUT;
        }
        sidecar->multi_poll(sidecar->transfers, NULL, 0, CANCEL_CHECK_MS, NULL);
    }
    return CURLE_FAILED_INIT;
}

int fw_sidecar_ask(fw_sidecar *sidecar, const fw_sidecar_request *request, fw_string *reply) {
    char url[128];
    fw_format(url, sizeof url, "http://127.0.0.1:%u%s", sidecar->port, request->path);
    reply->count = 0;
    fw_string_append(reply, "", 0);
    CURL *transfer = sidecar->easy_init();
    sidecar->easy_setopt(transfer, CURLOPT_URL, url);
    sidecar->easy_setopt(transfer, CURLOPT_PROXY, ""); // Whatever the environment says
    sidecar->easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    sidecar->easy_setopt(transfer, CURLOPT_CUSTOMREQUEST, request->method);
    sidecar->easy_setopt(transfer, CURLOPT_HTTPHEADER, sidecar->headers);
    sidecar->easy_setopt(transfer, CURLOPT_WRITEFUNCTION, keep_reply);
    sidecar->easy_setopt(transfer, CURLOPT_WRITEDATA, reply);
    if (request->body) {
        sidecar->easy_setopt(transfer, CURLOPT_POSTFIELDS, request->body);
    }
    bool is_added = sidecar->multi_add_handle(sidecar->transfers, transfer) == CURLM_OK;
    CURLcode result = is_added ? finish(sidecar, request) : CURLE_FAILED_INIT;
    long status = 0;
    if (result == CURLE_OK) {
        sidecar->easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
    } else {
        reply->count = 0;
        fw_string_format(reply, "%s",
                         result == CURLE_WRITE_ERROR ? "the answer is too long" : sidecar->easy_strerror(result));
    }
    sidecar->multi_remove_handle(sidecar->transfers, transfer);
    sidecar->easy_cleanup(transfer);
    return (int)status;
}
