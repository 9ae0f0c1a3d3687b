// A real server or client, and a stranger at the other end of its connection, who does what the input's parts say.
// The seeds are what passes between a real client and a real server.
#include "net/acceptor.h"
#include "net/channel_state.h"
#include "net/dialer.h"
#include "replica/messages.h"
#include "rig.h"

typedef enum step_kind {
    CONNECT, // Lets the handshake run. Each pair of bytes is a place in the stranger's datagrams, and bits to flip
             // there
    GREET,   // Sends the messages with which a real peer begins
    TICK,
    MESSAGE,
    PAYLOAD,
    SEALED,   // All that a packet has behind its encryption
    DATAGRAM, // As it stands
    LOSE,     // The stranger does not hear what is on its way
    STEP_KINDS,
} step_kind;

enum {
    TICK_LIMIT = 40,
    HANDSHAKE_LIMIT = 6, // Ticks
    SEED_TICKS = 14,
};

#define FALSE_SERVER fw_address_v4(10, 0, 0, 3, 27015)
#define FALSE_CLIENT fw_address_v4(10, 0, 0, 4, 27005)
#define SERVE "maxplayers 4; map yard"
#define JOIN "+showscores; connect 10.0.0.3:27015"

// The steps that would send what a real peer sent.
typedef struct transcript {
    fw_string steps;
    size_t passed_on, greeting_size;
} transcript;

static transcript of_server, of_client;

typedef struct stranger {
    fw_port port; // Spoils what goes to `wire`
    fw_port *wire;
    fw_reader flips;
    size_t sent;
    fw_address victim;
    fw_acceptor *acceptor;
    fw_dialer *dialer;
    fw_channel *channel;
    double now;
    transcript *heard; // While seeds are recorded
} stranger;

static int receive(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    fw_port *wire = ((stranger *)port)->wire;
    return wire->receive(wire, now, datagrams, capacity);
}

static void send_spoiled(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    stranger *self = (stranger *)port;
    for (int i = 0; i < count; i++) {
        fw_datagram datagram = datagrams[i];
        for (fw_reader flips = self->flips; fw_reader_left(&flips) >= 2;) {
            size_t place = fw_read_u8(&flips) - self->sent;
            uint8_t bits = fw_read_u8(&flips);
            if (place < datagram.size) {
                datagram.data[place] ^= bits;
            }
        }
        self->sent += datagram.size;
        self->wire->send(self->wire, now, &datagram, 1);
    }
}

static void keep_channel(void *user, int slot, fw_channel *channel) {
    (void)slot;
    ((stranger *)user)->channel = channel;
}

static void forget_channel(void *user, int slot, const fw_ending *ending) {
    (void)slot, (void)ending;
    ((stranger *)user)->channel = NULL;
}

static void hear_message(void *user, int slot, fw_reader bytes) {
    (void)slot;
    transcript *heard = ((stranger *)user)->heard;
    if (heard) {
        fuzz_add_step(&heard->steps, MESSAGE, bytes);
        int kind = fw_read_u8(&bytes);
        if (!heard->greeting_size && (kind == FW_SESSION_READY || kind == FW_MESSAGE_WORLD)) {
            heard->greeting_size = heard->steps.count;
        }
    }
}

static void hear_payload(void *user, int slot, fw_reader bytes, bool is_late) {
    (void)slot, (void)is_late;
    transcript *heard = ((stranger *)user)->heard;
    if (heard) {
        fuzz_add_step(&heard->steps, PAYLOAD, bytes);
    }
}

static void start_stranger(stranger *self, bool serves) {
    fw_address address = serves ? FALSE_SERVER : FALSE_CLIENT;
    *self = (stranger){{receive, send_spoiled, .address = address},
                       fw_memory_port_open(rig_network(), &address),
                       .victim = serves ? RIG_CLIENT_ADDRESS : RIG_SERVER_ADDRESS};
    fw_net_handler handler = {self, keep_channel, hear_payload, hear_message, .ended = forget_channel};
    fw_error error;
    if (serves) {
        self->acceptor =
            fw_acceptor_new(&self->port, &(fw_acceptor_options){FW_PROTOCOL_VERSION, 1, .handler = handler}, &error);
    } else {
        self->dialer = fw_dialer_new(
            &self->port, &(fw_dialer_options){self->victim, FW_PROTOCOL_VERSION, .handler = handler}, 0, &error);
    }
    require(self->acceptor || self->dialer, "%s", error.message);
}

static void stop_stranger(stranger *self) {
    fw_acceptor_free(self->acceptor, self->now, "done");
    fw_dialer_free(self->dialer, self->now, "done");
    self->wire->close(self->wire);
}

static void serve_stranger(stranger *self) {
    self->now += RIG_TICK;
    if (self->acceptor) {
        fw_acceptor_poll(self->acceptor, self->now);
        fw_acceptor_flush(self->acceptor, self->now);
    } else {
        fw_dialer_poll(self->dialer, self->now);
        fw_dialer_flush(self->dialer, self->now);
    }
}

static void send_datagram(stranger *self, const fw_channel *sealer, fw_reader bytes) {
    fw_datagram datagram = {.peer = self->victim};
    size_t size = fw_reader_left(&bytes), room = FW_DATAGRAM_SIZE - (sealer ? FW_PACKET_HEADER_SIZE + FW_TAG_SIZE : 0);
    size = size < room ? size : room;
    if (sealer) {
        datagram.data[0] = FW_PACKET_MARK;
        datagram.data[1] = (uint8_t)sealer->slot;
        memcpy(datagram.data + 2, &sealer->next_sequence, sizeof sealer->next_sequence);
        fw_seal(&sealer->keys.sending, sealer->next_sequence, datagram.data, FW_PACKET_HEADER_SIZE,
                bytes.data + bytes.position, size, datagram.data + FW_PACKET_HEADER_SIZE);
    } else {
        memcpy(datagram.data, bytes.data + bytes.position, size);
    }
    datagram.size = (uint16_t)(size + FW_DATAGRAM_SIZE - room);
    self->wire->send(self->wire, self->now, &datagram, 1);
}

static void send_step(stranger *self, step_kind kind, fw_reader bytes) {
    const uint8_t *data = bytes.data + bytes.position;
    if (kind == DATAGRAM) {
        send_datagram(self, NULL, bytes);
    } else if (kind == LOSE) {
        while (self->wire->receive(self->wire, self->now, &(fw_datagram){0}, 1)) {
        }
    } else if (self->channel && kind == MESSAGE) {
        fw_channel_send_message(self->channel, data, fw_reader_left(&bytes));
    } else if (self->channel && kind == PAYLOAD) {
        fw_channel_send_payload(self->channel, self->now, data, fw_reader_left(&bytes), 0);
    } else if (self->channel && kind == SEALED) {
        send_datagram(self, self->channel, bytes);
        self->channel->next_sequence++;
    }
}

static void shake_hands(stranger *self, rig *victim, fw_reader flips) {
    self->flips = flips;
    for (int tick = 0; tick < HANDSHAKE_LIMIT && !self->channel; tick++) {
        rig_frames(victim, 1);
        serve_stranger(self);
    }
    self->flips = (fw_reader){0};
}

static void pass_on(transcript *heard, stranger *sender) {
    if (!sender->channel || heard->passed_on == heard->steps.count) {
        return;
    }
    fw_reader steps = fw_reader_of(heard->steps.items + heard->passed_on, heard->steps.count - heard->passed_on);
    for (fw_reader part; fuzz_next_part(&steps, &part);) {
        step_kind kind = (step_kind)fw_read_u8(&part);
        send_step(sender, kind, part);
    }
    for (int ticks = heard->greeting_size ? 1 : 2; ticks > 0; ticks--) {
        fuzz_add_step(&heard->steps, TICK, (fw_reader){0});
    }
    heard->passed_on = heard->steps.count;
}

static void record_transcripts(void) {
    if (of_server.steps.items) {
        return;
    }
    fuzz_excuse_kept_memory();
    stranger false_server, false_client;
    rig *server = rig_start(FW_ROLE_DEDICATED, "maxplayers 4; bot_quota 1; mp_teamplay 1; mp_timelimit 9; map sights");
    start_stranger(&false_server, true);
    rig *client = rig_start(FW_ROLE_LISTEN, JOIN);
    start_stranger(&false_client, false);
    false_server.heard = &of_client;
    false_client.heard = &of_server;
    for (int tick = 0, played = 0; played < SEED_TICKS; tick++) {
        require(tick < 200, "the client did not get to play:\n%s", fuzz_log());
        if (played > 0 || fw_client_player(client->engine->client)) {
            rig_play(client, played++);
        } else {
            rig_frames(client, 1);
        }
        if (played == 2) {
            fw_send_message(fw_engine_world(server->engine),
                            &(fw_user_message){.name = "note", .data = "text", .size = 5});
        }
        serve_stranger(&false_server);
        pass_on(&of_client, &false_client);
        serve_stranger(&false_client);
        rig_frames(server, 1);
        serve_stranger(&false_client);
        pass_on(&of_server, &false_server);
        serve_stranger(&false_server);
    }
    rig_stop(client);
    rig_stop(server);
    stop_stranger(&false_server);
    stop_stranger(&false_client);
}

typedef struct meeting {
    rig *victim;
    stranger stranger;
    fw_reader greeting; // Empty once it has been sent
    int steps_in_time;
    bool has_played;
} meeting;

static void tick(meeting *self) {
    serve_stranger(&self->stranger);
    rig_frames(self->victim, 1);
    fw_engine *engine = self->victim->engine;
    const fw_peers *peers = &engine->network.peers;
    self->has_played |=
        engine->client ? fw_client_player(engine->client) != NULL : peers->all.count && peers->all.items[0]->feed;
}

static void take_steps(meeting *self, fw_reader steps) {
    for (fw_reader part; self->steps_in_time < TICK_LIMIT && fuzz_next_part(&steps, &part);) {
        step_kind kind = (step_kind)(fw_read_u8(&part) % STEP_KINDS);
        self->steps_in_time += kind == TICK ? 1 : kind == CONNECT ? HANDSHAKE_LIMIT : 0;
        if (kind == CONNECT) {
            shake_hands(&self->stranger, self->victim, part);
        } else if (kind == GREET) {
            fw_reader greeting = self->greeting;
            self->greeting = (fw_reader){0};
            take_steps(self, greeting);
        } else if (kind == TICK) {
            tick(self);
        } else {
            send_step(&self->stranger, kind, part);
        }
    }
}

static bool meet(fw_role role, const transcript *real_peer, fw_reader input) {
    record_transcripts();
    meeting self = {.greeting = fw_reader_of(real_peer->steps.items, real_peer->greeting_size)};
    bool is_client = role == FW_ROLE_LISTEN;
    start_stranger(&self.stranger, is_client);
    self.victim = rig_borrow(role, is_client ? JOIN : SERVE);
    take_steps(&self, input);
    tick(&self);
    bool is_accepted = self.has_played && self.stranger.channel;
    require(!fw_engine_wants_quit(self.victim->engine), "a stranger made it quit");
    stop_stranger(&self.stranger);
    rig_give_back(self.victim);
    return is_accepted;
}

static void add_step(fuzz_seeds *seeds, step_kind kind, const void *data, size_t size) {
    fuzz_add_step(&seeds->input, (int)kind, fw_reader_of(data, size));
}

static void seed_from(fuzz_seeds *seeds, const transcript *real_peer) {
    record_transcripts();
    const fw_string *steps = &real_peer->steps;
    add_step(seeds, CONNECT, "\0\0", 2);
    fw_string_append(&seeds->input, steps->items, steps->count);
    fuzz_end_seed(seeds, "whole");

    add_step(seeds, CONNECT, NULL, 0);
    add_step(seeds, GREET, NULL, 0);
    fw_string_append(&seeds->input, steps->items + real_peer->greeting_size, steps->count - real_peer->greeting_size);
    fuzz_end_seed(seeds, "play");

    // A hello, and in a connection: a bare ack, a chunk that comes early, and a fragment.
    static const uint8_t hello[64] = {1, [9] = 'F', 'W', 'N', 1, FW_PROTOCOL_VERSION}, ack[10] = {0, 1, [6] = 1},
                         chunk[18] = {FW_HAS_CHUNK, [10] = 30, [14] = 2},
                         fragment[14] = {FW_BODY_FRAGMENT, [10] = 1, 2};
    add_step(seeds, DATAGRAM, hello, sizeof hello);
    add_step(seeds, CONNECT, NULL, 0);
    add_step(seeds, GREET, NULL, 0);
    add_step(seeds, SEALED, ack, sizeof ack);
    add_step(seeds, SEALED, chunk, sizeof chunk);
    add_step(seeds, SEALED, fragment, sizeof fragment);
    fw_reader play = fw_reader_of(steps->items + real_peer->greeting_size, steps->count - real_peer->greeting_size),
              part;
    for (int ticks = 0; ticks < 4 && fuzz_next_part(&play, &part);) {
        fuzz_add_part(seeds, part.data, part.size);
        ticks += fw_read_u8(&part) == TICK;
    }
    fuzz_end_seed(seeds, "channel");
}

static bool run_to_server(fw_reader input) {
    return meet(FW_ROLE_DEDICATED, &of_client, input);
}

static bool run_to_client(fw_reader input) {
    return meet(FW_ROLE_LISTEN, &of_server, input);
}

static void seed_to_server(fuzz_seeds *seeds) {
    seed_from(seeds, &of_client);
    static const uint8_t resync[] = {FW_MESSAGE_RESYNC, 1, 0, 0, 0};
    add_step(seeds, CONNECT, NULL, 0);
    add_step(seeds, GREET, NULL, 0);
    add_step(seeds, TICK, NULL, 0);
    add_step(seeds, MESSAGE, resync, sizeof resync);
    add_step(seeds, MESSAGE, "\3setpos 1 2 3", 14);
    add_step(seeds, TICK, NULL, 0);
    fuzz_end_seed(seeds, "resync");
}

static void seed_to_client(fuzz_seeds *seeds) {
    seed_from(seeds, &of_server);
}

const fuzz_target fuzz_to_server = {"to_server", run_to_server, seed_to_server, 4 << 10};
const fuzz_target fuzz_to_client = {"to_client", run_to_client, seed_to_client, 32 << 10};
