#include "stand_in.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/thread.h"
#include "formats/json.h"

static struct MHD_Daemon *http;
static fw_mutex mutex;
static sidecar_state now;
static const char *failing;

// An int64 is written as a string.
static bool read_int64(const fw_json *member, long long *value) {
    char *end = NULL;
    *value = member->kind == FW_JSON_STRING ? strtoll(member->text, &end, 10) : 0;
    return end && member->length > 0 && end == member->text + member->length;
}

static unsigned update_counter(const fw_json *body) {
    long long count = now.count, capacity = now.capacity, difference = 0;
    for (const fw_json *member = NULL; (member = fw_json_next(body, member));) {
        long long *field = fw_json_has_key(member, "count")       ? &count
                           : fw_json_has_key(member, "capacity")  ? &capacity
                           : fw_json_has_key(member, "countDiff") ? &difference
                                                                  : NULL;
        if (!field || !read_int64(member, field)) {
            return 400;
        }
    }
    if (count + difference < 0 || count + difference > capacity) {
        return 400;
    }
    now.count = count + difference;
    now.capacity = capacity;
    now.updates++;
    return 200;
}

static unsigned act(const char *method, const char *path, const fw_json *body) {
    if (strcmp(path, "/gameserver") == 0) {
        return strcmp(method, "GET") == 0 ? 200 : 405;
    }
    if (strcmp(path, "/v1beta1/counters/players") == 0) {
        return strcmp(method, "PATCH") != 0 ? 405 : body ? update_counter(body) : 400;
    }
    const struct {
        const char *path, *state;
        int *calls;
    } posts[] = {{"/health", now.state, &now.healths},
                 {"/ready", "Ready", &now.readies},
                 {"/allocate", "Allocated", &now.allocations},
                 {"/shutdown", "Shutdown", &now.shutdowns}};
    for (size_t i = 0; i < FW_COUNT(posts); i++) {
        if (strcmp(path, posts[i].path) == 0) {
            unsigned status = strcmp(method, "POST") != 0 ? 405 : body && body->count == 0 ? 200 : 400;
            *posts[i].calls += status == 200;
            now.state = status == 200 ? posts[i].state : now.state;
            return status;
        }
    }
    return 404;
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *upload, size_t *upload_size, void **state) {
    (void)user, (void)version;
    fw_string *text = *state;
    if (!text) {
        *state = FW_NEW(FW_MEM_GENERAL, fw_string);
        return MHD_YES;
    }
    if (*upload_size > 0) {
        fw_string_append(text, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    const char *type = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type");
    bool is_json = text->count > 0 && type && strcmp(type, "application/json") == 0;
    fw_json *body = is_json ? fw_parse_json(text->items, text->count, &(fw_error){0}) : NULL;
    char reply[256] = "{}";
    fw_lock(&mutex);
    bool fails = failing && fw_name_starts_with(path, failing);
    unsigned status = fails ? 500 : act(method, path, body && body->kind == FW_JSON_OBJECT ? body : NULL);
    now.failures += fails;
    now.mistakes += !fails && status != 200;
    if (status != 200) {
        fw_copy_text(reply, sizeof reply, "{\"code\":2,\"message\":\"no \x1b[31m%n\"}\n");
    } else if (strcmp(path, "/gameserver") == 0) {
        fw_format(reply, sizeof reply,
                  "{\"object_meta\":{\"labels\":{\"state\":\"Allocated\"}},\"status\":{\"state\":\"%s\"}}", now.state);
    }
    fw_unlock(&mutex);
    fw_free(body);
    struct MHD_Response *response = MHD_create_response_from_buffer(strlen(reply), reply, MHD_RESPMEM_MUST_COPY);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static void forget(void *user, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode code) {
    (void)user, (void)connection, (void)code;
    fw_string *text = *state;
    if (text) {
        fw_array_free(text);
        fw_free(text);
    }
}

void stand_in_start(int held) {
    stand_in_stop();
    now = (sidecar_state){.state = "Scheduled", .capacity = 1000};
    failing = NULL;
    require(listen(held, 8) == 0, "cannot listen");
    http = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer, NULL,
                            MHD_OPTION_LISTEN_SOCKET, held, MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    require(http, "the stand-in did not start");
}

void stand_in_stop(void) {
    if (http) {
        MHD_stop_daemon(http);
        http = NULL;
    }
}

sidecar_state stand_in(void) {
    fw_lock(&mutex);
    sidecar_state copy = now;
    fw_unlock(&mutex);
    return copy;
}

void stand_in_allocate(void) {
    fw_lock(&mutex);
    now.state = "Allocated";
    fw_unlock(&mutex);
}

void stand_in_fail(const char *path) {
    fw_lock(&mutex);
    failing = path;
    fw_unlock(&mutex);
}
