#include "rig.h"

static uint8_t pattern(uint32_t number, size_t offset) {
    return (uint8_t)((number * 7919u + (uint32_t)offset) * 2654435761u >> 24);
}

static uint8_t *make_bytes(uint32_t number, size_t size) {
    uint8_t *bytes = fw_alloc(FW_MEM_GENERAL, size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = i < 8 ? (uint8_t)(((uint64_t)size << 32 | number) >> 8 * i) : pattern(number, i);
    }
    return bytes;
}

static uint32_t check_bytes(fw_reader bytes) {
    uint32_t number = fw_read_u32(&bytes);
    require(fw_read_u32(&bytes) == bytes.size && !bytes.overrun, "number %u has the wrong size", number);
    for (size_t i = 8; i < bytes.size; i++) {
        require(bytes.data[i] == pattern(number, i), "number %u differs at byte %zu", number, i);
    }
    return number;
}

bool send_message(side *from, size_t size) {
    uint8_t *bytes = make_bytes(from->messages_sent, size);
    bool is_sent = fw_channel_send_message(from->channel, bytes, size);
    from->messages_sent += is_sent;
    fw_free(bytes);
    return is_sent;
}

bool send_payload(side *from, double now, size_t size) {
    require(from->payloads_sent < RIG_PAYLOADS, "too many payloads for the rig");
    uint8_t *bytes = make_bytes(from->payloads_sent, size);
    bool is_sent = fw_channel_send_payload(from->channel, now, bytes, size, from->payloads_sent);
    from->payloads_sent += is_sent;
    fw_free(bytes);
    return is_sent;
}

static void connected(void *user, int slot, fw_channel *channel) {
    side *self = user;
    *self = (side){.channel = channel, .slot = slot, .connections = self->connections + 1, .endings = self->endings};
}

static void payload(void *user, int slot, fw_reader bytes, bool is_late) {
    side *self = user;
    uint32_t number = check_bytes(bytes);
    require(slot == self->slot && !self->got[number], "payload %u came twice", number);
    require(is_late == (number < self->newest_payload), "payload %u has the wrong lateness", number);
    self->got[number] = true;
    self->newest_payload = is_late ? self->newest_payload : number;
    self->payloads_received++;
    self->late_payloads += is_late;
    self->payload_bytes += bytes.size;
}

static void message(void *user, int slot, fw_reader bytes) {
    side *self = user;
    require(slot == self->slot && check_bytes(bytes) == self->messages_received, "a message is out of order");
    self->messages_received++;
}

static void receipt(void *user, int slot, uint32_t label, bool is_delivered) {
    side *self = user;
    require(slot == self->slot && label < self->payloads_sent && !self->has_receipt[label], "stray receipt %u", label);
    self->has_receipt[label] = true;
    self->was_delivered[label] = is_delivered;
    self->receipts++;
}

static void ended(void *user, int slot, const fw_ending *ending) {
    side *self = user;
    require(slot == (self->channel ? self->slot : -1), "slot %d ended without being connected", slot);
    self->channel = NULL;
    self->ending = *ending;
    self->endings++;
}

static void slot_connected(void *user, int slot, fw_channel *channel) {
    connected((side *)user + slot, slot, channel);
}

static void slot_payload(void *user, int slot, fw_reader bytes, bool is_late) {
    payload((side *)user + slot, slot, bytes, is_late);
}

static void slot_message(void *user, int slot, fw_reader bytes) {
    message((side *)user + slot, slot, bytes);
}

static void slot_receipt(void *user, int slot, uint32_t label, bool is_delivered) {
    receipt((side *)user + slot, slot, label, is_delivered);
}

static void slot_ended(void *user, int slot, const fw_ending *ending) {
    ended((side *)user + slot, slot, ending);
}

fw_net_handler handler_of_sides(side *sides) {
    return (fw_net_handler){sides, slot_connected, slot_payload, slot_message, slot_receipt, slot_ended};
}

fw_net_handler handler_of_client(side *only) {
    return (fw_net_handler){only, connected, payload, message, receipt, ended};
}

static int receive_tapped(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    rig *test = (rig *)port;
    int count = test->server_port->receive(test->server_port, now, datagrams, capacity);
    for (int i = 0; i < count && test->is_recording; i++) {
        fw_array_push(&test->to_server, FW_MEM_GENERAL, datagrams[i]);
    }
    return count;
}

static void send_tapped(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    rig *test = (rig *)port;
    for (int i = 0; i < count; i++) {
        require(datagrams[i].size + 28 <= 1260, "a datagram of %d bytes is over the MTU", datagrams[i].size);
        if (test->is_recording) {
            fw_array_push(&test->from_server, FW_MEM_GENERAL, datagrams[i]);
        }
    }
    test->server_port->send(test->server_port, now, datagrams, count);
}

rig *rig_new(int max_connections, const char *password) {
    rig *test = FW_NEW(FW_MEM_GENERAL, rig);
    fw_address address = fw_address_v4(127, 0, 0, 1, 27015);
    test->server_port = fw_memory_port_open(&test->network, &address);
    test->tap = (fw_port){.receive = receive_tapped, .send = send_tapped, .address = address};
    fw_acceptor_options options = {VERSION, max_connections, password, .handler = handler_of_sides(test->slots)};
    fw_error error;
    test->acceptor = fw_acceptor_new(&test->tap, &options, &error);
    require(test->acceptor, "%s", error.message);
    return test;
}

void rig_free(rig *test) {
    for (int i = 0; i < test->client_count; i++) {
        fw_dialer_free(test->clients[i].dialer, test->now, "done");
        test->clients[i].port->close(test->clients[i].port);
    }
    fw_acceptor_free(test->acceptor, test->now, "done");
    test->server_port->close(test->server_port);
    fw_array_free(&test->to_server);
    fw_array_free(&test->from_server);
    fw_free(test);
    assert_int_equal(fw_memory_usage_of(FW_MEM_NET).blocks, 0);
}

void rig_dial(rig *test, client *player, uint32_t version, const char *password) {
    fw_dialer_options options = {test->tap.address, version, password, 0, handler_of_client(&player->side)};
    fw_error error;
    player->dialer = fw_dialer_new(player->port, &options, test->now, &error);
    require(player->dialer, "%s", error.message);
}

client *rig_add_client(rig *test, uint32_t version, const char *password, fw_link_conditions conditions,
                       uint64_t seed) {
    fw_address address = fw_address_v4(127, 0, 0, 2, (uint16_t)(1000 + test->client_count));
    client *player = &test->clients[test->client_count++];
    player->port = fw_link_model_open(fw_memory_port_open(&test->network, &address), conditions, seed);
    rig_dial(test, player, version, password);
    return player;
}

client *rig_connect(rig *test, fw_link_conditions conditions, uint64_t seed) {
    client *player = rig_add_client(test, VERSION, NULL, conditions, seed);
    while (!player->side.channel) {
        require(!player->side.endings, "seed %d: %s", (int)seed, player->side.ending.text);
        rig_tick(test);
    }
    return player;
}

void rig_tick(rig *test) {
    for (int i = 0; i < test->client_count; i++) {
        if (test->clients[i].dialer) {
            fw_dialer_flush(test->clients[i].dialer, test->now);
        }
    }
    if (test->acceptor) {
        fw_acceptor_poll(test->acceptor, test->now);
        fw_acceptor_flush(test->acceptor, test->now);
    }
    for (int i = 0; i < test->client_count; i++) {
        if (test->clients[i].dialer) {
            fw_dialer_poll(test->clients[i].dialer, test->now);
        }
    }
    test->now += 1.0 / TICK_RATE;
}

void rig_run(rig *test, double seconds) {
    for (double end = test->now + seconds; test->now < end;) {
        rig_tick(test);
    }
}
