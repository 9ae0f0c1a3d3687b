#include "probes.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define PASSWORD "soak"
#define CHALLENGE "\xff\xff\xff\xff\x41"

enum {
    ANSWER_SECONDS = 30
};

static const struct script {
    const char *name;
    int type;
    const char *request;
    size_t size;
    const char *expected;
} scripts[PROBE_KINDS] = {
    {"a query", SOCK_DGRAM, BYTES("\xff\xff\xff\xff\x56\xff\xff\xff\xff"), "\xff\xff\xff\xff\x45"},
    {"RCON", SOCK_STREAM,
     BYTES("\x0e\0\0\0\1\0\0\0\3\0\0\0" PASSWORD "\0\0"
           "\x1b\0\0\0\2\0\0\0\2\0\0\0status; echo done\0\0"),
     "done"},
    {"a request for metrics", SOCK_STREAM, BYTES("GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n"), "# TYPE"},
};

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// 0 on failure.
static uint16_t free_tcp_port(void) {
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (descriptor >= 0) {
        if (bind(descriptor, (struct sockaddr *)&address, size) == 0) {
            getsockname(descriptor, (struct sockaddr *)&address, &size);
        }
        close(descriptor);
    }
    return ntohs(address.sin_port);
}

bool probes_turn_on(probes *all, server_process *server, fw_error *error) {
    all->each[PROBE_QUERY].port = all->each[PROBE_RCON].port = server->address.port;
    all->each[PROBE_METRICS].port = free_tcp_port();
    char command[128];
    fw_format(command, sizeof command, "rcon_password " PASSWORD "; metrics_port %d", all->each[PROBE_METRICS].port);
    bool fine = server_process_tell(server, command, error);
    for (double deadline = fw_os_time() + ANSWER_SECONDS;
         fine && !(server_process_answer(server, "Serving metrics on") &&
                   server_process_answer(server, "The remote console is on"));) {
        fw_os_sleep_until(fw_os_time() + 0.01);
        fine = server_process_listen(server, error) &&
               (fw_os_time() < deadline ||
                fw_fail(error, "the server has not opened its ports:\n%s", server->log.items + server->answered));
    }
    return fine;
}

bool probes_are_idle(const probes *all) {
    return !all->each[PROBE_QUERY].is_open && !all->each[PROBE_RCON].is_open && !all->each[PROBE_METRICS].is_open;
}

bool probes_begin(probes *all, fw_error *error) {
    all->deadline = fw_os_time() + ANSWER_SECONDS;
    for (int kind = 0; kind < PROBE_KINDS; kind++) {
        probe *self = &all->each[kind];
        struct sockaddr_in address = loopback(self->port);
        self->descriptor = socket(AF_INET, scripts[kind].type | SOCK_CLOEXEC, 0);
        self->is_open = self->descriptor >= 0;
        self->reply.count = 0;
        if (!self->is_open || connect(self->descriptor, (struct sockaddr *)&address, sizeof address) != 0 ||
            send(self->descriptor, scripts[kind].request, scripts[kind].size, MSG_NOSIGNAL) < 0) {
            return fw_fail(error, "cannot send %s: %s", scripts[kind].name, strerror(errno));
        }
    }
    return true;
}

static void advance(probes *all, probe_kind kind) {
    probe *self = &all->each[kind];
    char bytes[4096];
    for (ssize_t size; (size = recv(self->descriptor, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;) {
        fw_string_append(&self->reply, bytes, (size_t)size);
        if (kind == PROBE_QUERY && (size_t)size == scripts[kind].size && memcmp(bytes, BYTES(CHALLENGE)) == 0) {
            memcpy(bytes, scripts[kind].request, strlen(CHALLENGE));
            send(self->descriptor, bytes, (size_t)size, 0);
        }
    }
    const char *expected = scripts[kind].expected;
    if (self->reply.count > 0 && memmem(self->reply.items, self->reply.count, expected, strlen(expected))) {
        close(self->descriptor);
        self->is_open = false;
        all->rounds += probes_are_idle(all);
    }
}

bool probes_advance(probes *all, fw_error *error) {
    for (int kind = 0; kind < PROBE_KINDS; kind++) {
        if (all->each[kind].is_open) {
            advance(all, (probe_kind)kind);
        }
        if (all->each[kind].is_open && fw_os_time() > all->deadline) {
            return fw_fail(error, "the server has not answered %s", scripts[kind].name);
        }
    }
    return true;
}

void probes_stop(probes *all) {
    for (int kind = 0; kind < PROBE_KINDS; kind++) {
        if (all->each[kind].is_open) {
            close(all->each[kind].descriptor);
        }
        fw_array_free(&all->each[kind].reply);
    }
}
