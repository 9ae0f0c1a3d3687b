#include "net/link_model.h"

#include <math.h>

#include "base/hash.h"
#include "net/datagram_queue.h"

// Each has its own random numbers, so that traffic one way does not change the fate of the other's.
typedef struct direction {
    fw_random random;
    fw_datagram_queue held;
} direction;

typedef struct link_model {
    fw_port port;
    fw_port *inner;
    fw_link_conditions conditions;
    direction in, out;
} link_model;

static double draw(direction *way) {
    return fw_random_between(&way->random, 0, 1);
}

static void enter(direction *way, const fw_link_conditions *conditions, double now, const fw_datagram *datagram) {
    if (draw(way) < conditions->loss) {
        return;
    }
    for (int copies = draw(way) < conditions->duplication ? 2 : 1; copies > 0; copies--) {
        double delay = fmax(0, conditions->lag + conditions->jitter * (2 * draw(way) - 1));
        if (draw(way) < conditions->reordering) {
            delay += 0.02 + 0.08 * draw(way);
        }
        fw_datagram_queue_add(&way->held, datagram, now + delay);
    }
}

static void send_due(link_model *model, double now) {
    fw_datagram due[FW_DATAGRAM_BATCH];
    for (int count = FW_DATAGRAM_BATCH; count == FW_DATAGRAM_BATCH;) {
        count = fw_datagram_queue_take(&model->out.held, now, due, FW_DATAGRAM_BATCH);
        model->inner->send(model->inner, now, due, count);
    }
}

static void hold_arrival(void *user, double now, const fw_datagram *datagram) {
    link_model *model = user;
    enter(&model->in, &model->conditions, now, datagram);
}

// Then the model costs nothing, so that a port can always have one.
static bool is_idle(const link_model *model) {
    const fw_link_conditions *c = &model->conditions;
    return c->lag == 0 && c->jitter == 0 && c->loss == 0 && c->duplication == 0 && c->reordering == 0 &&
           fw_datagram_queue_is_empty(&model->in.held) && fw_datagram_queue_is_empty(&model->out.held);
}

static int receive_through_model(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    link_model *model = (link_model *)port;
    if (is_idle(model)) {
        return model->inner->receive(model->inner, now, datagrams, capacity);
    }
    send_due(model, now);
    fw_port_drain(model->inner, now, hold_arrival, model);
    return fw_datagram_queue_take(&model->in.held, now, datagrams, capacity);
}

static void send_through_model(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    link_model *model = (link_model *)port;
    if (is_idle(model)) {
        model->inner->send(model->inner, now, datagrams, count);
        return;
    }
    for (int i = 0; i < count; i++) {
        enter(&model->out, &model->conditions, now, &datagrams[i]);
    }
    send_due(model, now);
}

static void favour_through_model(fw_port *port, const fw_lane_pass *passes, int count) {
    fw_port *inner = ((link_model *)port)->inner;
    inner->favour(inner, passes, count);
}

static void close_model(fw_port *port) {
    link_model *model = (link_model *)port;
    send_due(model, INFINITY); // What was sent is on its way, such as a last goodbye
    model->inner->close(model->inner);
    fw_datagram_queue_free(&model->in.held);
    fw_datagram_queue_free(&model->out.held);
    fw_free(model);
}

fw_port *fw_link_model_open(fw_port *inner, fw_link_conditions conditions, uint64_t seed) {
    link_model *model = FW_NEW(FW_MEM_NET, link_model);
    model->port = (fw_port){receive_through_model, send_through_model, close_model, inner->address,
                            inner->favour ? favour_through_model : NULL};
    model->inner = inner;
    model->conditions = conditions;
    fw_random seeds = {seed};
    model->in.random.state = fw_random_next(&seeds);
    model->out.random.state = fw_random_next(&seeds);
    return &model->port;
}

void fw_link_model_set(fw_port *port, fw_link_conditions conditions) {
    ((link_model *)port)->conditions = conditions;
}
