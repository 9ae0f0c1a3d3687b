#include "fleet/metrics.h"

#include <microhttpd.h>
#include <netinet/in.h>

#include "base/library.h"
#include "base/log.h"
#include "base/os.h"
#include "base/thread.h"
#include "fleet/exposition.h"

enum {
    REQUEST_MEMORY = 16 << 10
};

#define HTTP_FUNCTIONS(X)                                                                                              \
    X(start_daemon)                                                                                                    \
    X(stop_daemon) X(create_response_from_buffer) X(add_response_header) X(queue_response) X(destroy_response)
#define DECLARE(name) __typeof__(MHD_##name) *(name);
#define FIND(name) {"MHD_" #name, (void *)&metrics->http.name},

struct fw_metrics {
    struct {
        HTTP_FUNCTIONS(DECLARE)
    } http;
    fw_address address;
    fw_figure_box box;
    fw_thread *thread;
    fw_flag stop;
    atomic_bool has_failed;
    fw_string page;
};

static unsigned write_page(fw_metrics *metrics, const char *method, const char *path) {
    const fw_figures *figures = fw_newest_figures(&metrics->box);
    fw_string *page = &metrics->page;
    page->count = 0;
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        fw_string_format(page, "only GET and HEAD are answered\n");
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    }
    if (strcmp(path, "/metrics") == 0) {
        fw_write_metrics(figures, fw_os_time(), page);
        return MHD_HTTP_OK;
    }
    if (strcmp(path, "/healthz") == 0) {
        bool is_well = fw_frames_advance(figures, fw_os_time());
        fw_string_format(page, "%s\n", !is_well ? "stalled" : figures->is_loading ? "loading" : "ok");
        return is_well ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    fw_string_format(page, "there are /metrics and /healthz\n");
    return MHD_HTTP_NOT_FOUND;
}

// It answers as soon as the headers are in, so no body is ever read and the connection then closes.
static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *upload,
                              size_t *upload_size, // NOLINT(readability-non-const-parameter): the library's type
                              void **state) {
    (void)version, (void)upload, (void)upload_size, (void)state;
    fw_metrics *metrics = user;
    unsigned status = write_page(metrics, method, path);
    struct MHD_Response *response =
        metrics->http.create_response_from_buffer(metrics->page.count, metrics->page.items, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        return MHD_NO;
    }
    metrics->http.add_response_header(response, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    metrics->http.add_response_header(response, "Allow", "GET, HEAD");
    enum MHD_Result result = metrics->http.queue_response(connection, status, response);
    metrics->http.destroy_response(response);
    return result;
}

typedef struct complaint {
    fw_mutex mutex;
    fw_error first;
} complaint;

// Only why it could not start is of interest. What scrapers do wrong must not fill the log.
static FW_PRINTF(2, 0) void keep_complaint(void *user, const char *format, va_list arguments) {
    complaint *kept = user;
    char *text = kept->first.message;
    fw_lock(&kept->mutex);
    if (!*text) {
        fw_vformat(text, sizeof kept->first.message, format, arguments);
        text[strcspn(text, "\n")] = 0;
    }
    fw_unlock(&kept->mutex);
}

static struct MHD_Daemon *start_daemon(fw_metrics *metrics, complaint *kept) {
    const fw_address *address = &metrics->address;
    struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons(address->port)};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = htons(address->port)};
    memcpy(&v4.sin_addr, address->ip + 12, sizeof v4.sin_addr);
    memcpy(&v6.sin6_addr, address->ip, sizeof v6.sin6_addr);
    bool is_v4 = fw_address_is_v4(address);
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | MHD_USE_ERROR_LOG | (is_v4 ? 0 : MHD_USE_DUAL_STACK);
    // clang-format off
    return metrics->http.start_daemon(flags, address->port, NULL, NULL, answer, metrics,
        MHD_OPTION_EXTERNAL_LOGGER, keep_complaint, kept,
        MHD_OPTION_SOCK_ADDR, is_v4 ? (struct sockaddr *)&v4 : (struct sockaddr *)&v6,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)FW_METRICS_CONNECTION_LIMIT,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)FW_METRICS_IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_MEMORY,
        MHD_OPTION_END);
    // clang-format on
}

// The library is loaded here, off the tick, and its thread inherits this one's priority and blocked signals.
static void serve(void *user) {
    fw_metrics *metrics = user;
    const fw_library_function functions[] = {HTTP_FUNCTIONS(FIND)};
    complaint kept = {0};
    char address[FW_ADDRESS_TEXT_SIZE];
    fw_address_print(&metrics->address, address);
    fw_thread_give_way();
    bool is_loaded = fw_load_library(FW_MICROHTTPD_LIBRARY, functions, FW_COUNT(functions), &kept.first);
    struct MHD_Daemon *daemon = is_loaded ? start_daemon(metrics, &kept) : NULL;
    if (!daemon) {
        atomic_store(&metrics->has_failed, true);
        fw_log(FW_LOG_ERROR, "cannot serve metrics on %s: %s", address, kept.first.message);
        return;
    }
    fw_print("Serving metrics on http://%s/metrics", address);
    while (!fw_flag_wait(&metrics->stop, INFINITY)) {
    }
    metrics->http.stop_daemon(daemon);
}

fw_metrics *fw_metrics_start(const fw_address *address, const fw_figures *first) {
    fw_metrics *metrics = FW_NEW(FW_MEM_NET, fw_metrics);
    metrics->address = *address;
    fw_figure_box_start(&metrics->box);
    fw_metrics_post(metrics, first);
    metrics->thread = fw_thread_start("metrics", serve, metrics);
    if (!metrics->thread) {
        fw_log(FW_LOG_ERROR, "cannot serve metrics: the system gave no thread");
        fw_free(metrics);
        return NULL;
    }
    return metrics;
}

void fw_metrics_post(fw_metrics *metrics, const fw_figures *figures) {
    fw_post_figures(&metrics->box, figures);
}

bool fw_metrics_has_failed(const fw_metrics *metrics) {
    return atomic_load(&metrics->has_failed);
}

void fw_metrics_stop(fw_metrics *metrics) {
    if (!metrics) {
        return;
    }
    fw_flag_raise(&metrics->stop);
    if (fw_thread_join(metrics->thread, fw_os_time() + FW_THREAD_STOP_SECONDS)) {
        fw_array_free(&metrics->page);
        fw_free(metrics);
    }
}
