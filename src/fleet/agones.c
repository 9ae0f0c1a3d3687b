// Each round compares the newest figures with what the sidecar has accepted, so whatever failed is simply tried again.
#include "fleet/agones.h"

#include "base/log.h"
#include "base/os.h"
#include "fleet/sidecar.h"
#include "formats/json.h"

#define REQUEST_SECONDS 2.0
#define SHUTDOWN_SECONDS 0.5
#define SHUTDOWN_RETRY_SECONDS 0.1

typedef enum call {
    HEALTH,
    STATE,
    READY,
    ALLOCATE,
    COUNT,
    CALLS,
} call;

static const struct {
    const char *method, *path;
} calls[CALLS] = {
    [HEALTH] = {"POST", "/health"},
    [STATE] = {"GET", "/gameserver"},
    [READY] = {"POST", "/ready"},
    [ALLOCATE] = {"POST", "/allocate"},
    [COUNT] = {"PATCH", "/v1beta1/counters/players"},
};

struct fw_agones {
    uint16_t port;
    double period;
    fw_figure_box box;
    fw_thread *thread;
    fw_flag stop;
    atomic_bool is_allocated;

    // The thread's own.
    fw_sidecar *sidecar;
    fw_string reply;
    bool is_silent, was_refused[CALLS]; // So that each trouble is logged once
    bool round_is_over;
    bool is_ready, is_stalled;
    uint32_t count, capacity;
};

static const char *printable_reply(fw_agones *agones) {
    char *text = agones->reply.items;
    text[strcspn(text, "\n")] = 0;
    text[strnlen(text, 200)] = 0;
    fw_make_printable(text);
    return text;
}

// Silence ends the round, so that the next health report does not queue behind several timeouts.
static bool ask(fw_agones *agones, call which, const char *body) {
    if (agones->round_is_over) {
        return false;
    }
    fw_sidecar_request request = {calls[which].method, calls[which].path, body, fw_os_time() + REQUEST_SECONDS,
                                  &agones->stop};
    int status = fw_sidecar_ask(agones->sidecar, &request, &agones->reply);
    if (status == 0 && !agones->is_silent && !fw_flag_wait(&agones->stop, 0)) {
        fw_print("Agones: waiting for the sidecar on port %u: %s", agones->port, printable_reply(agones));
    } else if (status != 0 && status != 200 && !agones->was_refused[which]) {
        fw_warn("Agones: %s %s got status %d, and will be tried again: %s", request.method, request.path, status,
                printable_reply(agones));
    }
    agones->round_is_over = agones->is_silent = status == 0;
    if (status != 0) {
        agones->was_refused[which] = status != 200;
    }
    return status == 200;
}

static void note_allocation(fw_agones *agones) {
    agones->is_ready = true; // To say so now would hand the server out a second time
    atomic_store(&agones->is_allocated, true);
    fw_print("Agones: allocated");
}

static void read_state(fw_agones *agones) {
    fw_error error;
    fw_json *server = fw_parse_json(agones->reply.items, agones->reply.count, &error);
    if (fw_json_is_text(fw_json_get(fw_json_get(server, "status"), "state"), "Allocated")) {
        note_allocation(agones);
    }
    fw_free(server);
}

static void report_count(fw_agones *agones, const fw_figures *figures) {
    // A count over the capacity is refused, and there can be one just after `maxplayers` was lowered.
    uint32_t count = figures->players < figures->slots ? figures->players : figures->slots;
    char body[64];
    fw_format(body, sizeof body, "{\"count\":\"%u\",\"capacity\":\"%u\"}", count, figures->slots);
    if ((count != agones->count || figures->slots != agones->capacity) && ask(agones, COUNT, body)) {
        agones->count = count;
        agones->capacity = figures->slots;
    }
}

static void run_round(fw_agones *agones) {
    const fw_figures *figures = fw_newest_figures(&agones->box);
    bool was_stalled = agones->is_stalled;
    agones->is_stalled = !fw_frames_advance(figures, fw_os_time());
    if (agones->is_stalled) {
        if (!was_stalled) {
            fw_warn("Agones: frames have stopped, and so have the health reports");
        }
        return;
    }
    agones->round_is_over = false;
    ask(agones, HEALTH, "{}");
    if (!figures->is_serving) {
        return;
    }
    if (!fw_agones_is_allocated(agones) && ask(agones, STATE, NULL)) {
        read_state(agones);
    }
    if (!agones->is_ready && ask(agones, READY, "{}")) {
        agones->is_ready = true;
        fw_print("Agones: ready");
    }
    if (agones->is_ready && figures->wants_allocation && !fw_agones_is_allocated(agones) &&
        ask(agones, ALLOCATE, "{}")) {
        note_allocation(agones);
    }
    report_count(agones, figures);
}

static void report_shutdown(fw_agones *agones) {
    fw_sidecar_request request = {"POST", "/shutdown", "{}", .deadline = fw_os_time() + SHUTDOWN_SECONDS};
    while (fw_sidecar_ask(agones->sidecar, &request, &agones->reply) != 200) {
        double next = fw_os_time() + SHUTDOWN_RETRY_SECONDS;
        if (next > request.deadline) {
            fw_warn("Agones: the sidecar did not take the shutdown: %s", printable_reply(agones));
            return;
        }
        fw_os_sleep_until(next);
    }
    fw_print("Agones: shut down");
}

static void report(void *user) {
    fw_agones *agones = user;
    fw_error error;
    agones->sidecar = fw_sidecar_open(agones->port, &error);
    if (!agones->sidecar) {
        fw_log(FW_LOG_ERROR, "Agones: %s", error.message);
        return;
    }
    do {
        run_round(agones);
    } while (!fw_flag_wait(&agones->stop, fw_os_time() + agones->period));
    report_shutdown(agones);
    fw_sidecar_close(agones->sidecar);
    fw_array_free(&agones->reply);
}

fw_agones *fw_agones_start(uint16_t port, double period, const fw_figures *first) {
    fw_agones *agones = FW_NEW(FW_MEM_NET, fw_agones);
    agones->port = port;
    agones->period = period;
    fw_figure_box_start(&agones->box);
    fw_agones_post(agones, first);
    agones->thread = fw_thread_start("agones", report, agones);
    if (!agones->thread) {
        fw_log(FW_LOG_ERROR, "Agones: the system gave no thread");
        fw_free(agones);
        return NULL;
    }
    return agones;
}

void fw_agones_post(fw_agones *agones, const fw_figures *figures) {
    fw_post_figures(&agones->box, figures);
}

bool fw_agones_is_allocated(const fw_agones *agones) {
    return atomic_load(&agones->is_allocated);
}

void fw_agones_stop(fw_agones *agones) {
    if (!agones) {
        return;
    }
    fw_flag_raise(&agones->stop);
    if (fw_thread_join(agones->thread, fw_os_time() + FW_THREAD_STOP_SECONDS)) {
        fw_free(agones);
    }
}
