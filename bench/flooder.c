#include "flooder.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/os.h"
#include "net/dialer.h"
#include "net/handshake.h"
#include "net/wire.h"
#include "replica/messages.h"

enum {
    SOURCES = 256,
    SOURCES_PER_DIALER = 4,
    KINDS = 8,
};

// Some also run real handshakes, one after another, and repeat their last datagram among the rest.
typedef struct source {
    fw_port tap;
    fw_port *port;
    fw_dialer *dialer;
    bool has_ended;
    fw_datagram last;
    flood_counts *counts;
} source;

typedef struct flood {
    const flood_plan *plan;
    flood_counts counts;
    fw_random random;
    uint8_t noise[4 * FW_DATAGRAM_SIZE];
    source sources[SOURCES];
    fw_datagram batch[FW_DATAGRAM_BATCH];
} flood;

static int receive_tapped(fw_port *tap, double now, fw_datagram *datagrams, int capacity) {
    fw_port *port = ((source *)tap)->port;
    return port->receive(port, now, datagrams, capacity);
}

static void send_tapped(fw_port *tap, double now, const fw_datagram *datagrams, int count) {
    source *self = (source *)tap;
    self->last = count > 0 ? datagrams[count - 1] : self->last;
    self->port->send(self->port, now, datagrams, count);
}

static void take_ending(void *user, int slot, const fw_ending *ending) {
    (void)slot;
    source *self = user;
    self->has_ended = true;
    self->counts->handshakes += ending->cause == FW_END_FULL;
}

static void dial(const flood *run, source *self, double now) {
    if (!self->dialer || self->has_ended) {
        fw_error error;
        fw_dialer_free(self->dialer, now, "");
        fw_dialer_options options = {run->plan->server, FW_PROTOCOL_VERSION, .handler = {self, .ended = take_ending}};
        self->dialer = fw_dialer_new(&self->tap, &options, now, &error);
        self->has_ended = false;
    }
    if (self->dialer) {
        fw_dialer_poll(self->dialer, now);
        fw_dialer_flush(self->dialer, now);
    }
}

static void put_noise(flood *run, fw_datagram *datagram, uint32_t size) {
    fw_put_bytes(datagram, run->noise + fw_random_below(&run->random, sizeof run->noise - size), size);
}

static void corrupt(flood *run, fw_datagram *datagram, const fw_datagram *sample, bool cuts) {
    fw_put_bytes(datagram, sample->data, cuts ? fw_random_below(&run->random, sample->size) : sample->size);
    if (!cuts && datagram->size > 0) {
        datagram->data[fw_random_below(&run->random, datagram->size)] ^=
            (uint8_t)(1 << fw_random_below(&run->random, 8));
    }
}

static void make_datagram(flood *run, const source *from, fw_datagram *datagram) {
    static const char info[] = "\xff\xff\xff\xffTSource Engine Query";
    const flood_plan *plan = run->plan;
    uint32_t kind = fw_random_below(&run->random, KINDS);
    datagram->peer = plan->server;
    datagram->size = 0;
    if (!from) { // A long packet under the player's own slot, with a new sequence number, must be decrypted
        fw_put_bytes(datagram, plan->samples[0].data, 2);
        put_noise(run, datagram, FW_DATAGRAM_SIZE - 2);
    } else if (kind == 0) {
        put_noise(run, datagram, fw_random_below(&run->random, FW_DATAGRAM_SIZE + 1));
    } else if (kind <= 2) {
        corrupt(run, datagram, &plan->samples[fw_random_below(&run->random, (uint32_t)plan->sample_count)], kind == 1);
    } else if (kind == 3) {
        fw_put_bytes(datagram, info, sizeof info);
    } else if (kind == 4) {
        fw_put_u32(datagram, UINT32_MAX);
        fw_put_u8(datagram, 'U' + fw_random_below(&run->random, 2));
        put_noise(run, datagram, 4);
    } else if (kind == 5 || from->last.size == 0) {
        fw_put_u8(datagram, FW_HELLO);
        put_noise(run, datagram, FW_TOKEN_SIZE);
        fw_put_u32(datagram, FW_HELLO_MAGIC);
        fw_put_u32(datagram, FW_PROTOCOL_VERSION);
        put_noise(run, datagram, FW_HELLO_SIZE - datagram->size);
    } else if (kind == 6) {
        fw_put_bytes(datagram, from->last.data, from->last.size);
    } else {
        corrupt(run, datagram, &from->last, false);
    }
}

// `from` is NULL for the insider.
static void send_batch(flood *run, const source *from, double now) {
    for (int i = 0; i < FW_DATAGRAM_BATCH; i++) {
        make_datagram(run, from, &run->batch[i]);
        run->counts.bytes += run->batch[i].size;
    }
    fw_port *port = from ? from->port : run->plan->insider;
    port->send(port, now, run->batch, FW_DATAGRAM_BATCH);
    run->counts.datagrams += FW_DATAGRAM_BATCH;
}

// The process ends after it, so nothing is freed.
static bool send_flood(flood *run) {
    for (size_t i = 0; i < sizeof run->noise; i++) {
        run->noise[i] = (uint8_t)fw_random_next(&run->random);
    }
    for (int i = 0; i < SOURCES; i++) {
        fw_error error;
        fw_address local = fw_address_v4(127, 1, (uint8_t)i, 1, 0);
        source *self = &run->sources[i];
        *self = (source){
            {.receive = receive_tapped, .send = send_tapped}, fw_udp_port_open(&local, &error), .counts = &run->counts};
        if (!self->port) {
            return false;
        }
    }
    double end = fw_os_time() + run->plan->seconds;
    for (int turn = 0; fw_os_time() < end; turn = (turn + 1) % SOURCES) {
        double now = fw_os_time();
        source *self = &run->sources[turn];
        if (turn % SOURCES_PER_DIALER == 0) {
            dial(run, self, now);
        } else {
            self->port->receive(self->port, now, run->batch, FW_DATAGRAM_BATCH);
        }
        send_batch(run, self, now);
        if (run->plan->insider) {
            send_batch(run, NULL, now);
        }
    }
    run->counts.cpu = fw_os_thread_time();
    return true;
}

bool flooder_start(flooder *child, const flood_plan *plan, fw_error *error) {
    int ends[2];
    if (pipe(ends) != 0) {
        return fw_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    *child = (flooder){fork(), ends[0]};
    if (child->id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        flood *run = FW_NEW(FW_MEM_GENERAL, flood);
        run->plan = plan;
        _exit(send_flood(run) && write(ends[1], &run->counts, sizeof run->counts) > 0 ? 0 : 1);
    }
    close(ends[1]);
    return child->id > 0 || fw_fail(error, "cannot start the flood: %s", strerror(errno));
}

bool flooder_finish(flooder *child, flood_counts *counts, fw_error *error) {
    bool has_counts = read(child->results, counts, sizeof *counts) == sizeof *counts;
    close(child->results);
    waitpid(child->id, NULL, 0);
    return has_counts || fw_fail(error, "the flood has failed");
}
