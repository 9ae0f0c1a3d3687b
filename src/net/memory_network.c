#include "net/memory_network.h"

#include "net/datagram_queue.h"

typedef struct memory_port {
    fw_port port;
    fw_memory_network *network;
    fw_datagram_queue arrived;
} memory_port;

static fw_port **find(const fw_memory_network *network, const fw_address *address) {
    for (uint32_t i = 0; i < network->ports.count; i++) {
        if (fw_address_equal(&network->ports.items[i]->address, address)) {
            return &network->ports.items[i];
        }
    }
    return NULL;
}

static int receive_from_memory(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    (void)now;
    return fw_datagram_queue_take(&((memory_port *)port)->arrived, 0, datagrams, capacity);
}

static void send_in_memory(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    (void)now;
    for (int i = 0; i < count; i++) {
        fw_port **target = find(((memory_port *)port)->network, &datagrams[i].peer);
        if (target) {
            fw_datagram datagram = datagrams[i];
            datagram.peer = port->address;
            fw_datagram_queue_add(&((memory_port *)*target)->arrived, &datagram, 0);
        }
    }
}

static void close_memory_port(fw_port *port) {
    memory_port *self = (memory_port *)port;
    fw_memory_network *network = self->network;
    fw_port **place = find(network, &port->address);
    if (place) {
        *place = network->ports.items[--network->ports.count];
    }
    if (network->ports.count == 0) {
        fw_array_free(&network->ports);
    }
    fw_datagram_queue_free(&self->arrived);
    fw_free(self);
}

fw_port *fw_memory_port_open(fw_memory_network *network, const fw_address *address) {
    if (find(network, address)) {
        return NULL;
    }
    memory_port *self = FW_NEW(FW_MEM_NET, memory_port);
    self->port = (fw_port){receive_from_memory, send_in_memory, close_memory_port, .address = *address};
    self->network = network;
    fw_array_push(&network->ports, FW_MEM_NET, &self->port);
    return &self->port;
}
