#include "net/acceptor.h"

#include <math.h>
#include <sodium.h>

#include "net/channel_state.h"
#include "net/handshake.h"
#include "net/wire.h"

enum {
    ATTEMPTS = 1024,
    HOST_BUCKETS = 1024,
    COOKIE_SECONDS = 20,
    GREETING_SECONDS = 5,
    // Key exchanges: at once, then each second. One that ends in a connection costs its host nothing.
    EXCHANGE_BURST = 64,
    EXCHANGE_RATE = 256,
    HOST_EXCHANGE_RATE = 2,
    QUERY_MARK = 0xff,
    // In one poll, so that handshakes take a small part of a tick. An exchange waits its turn; the others are dropped.
    EXCHANGES_PER_POLL = 4,
    PROOF_CHECKS_PER_POLL = 16,
    GREETINGS_PER_POLL = 128, // Of each kind that may get a reply
    BROKEN_PROOF_LIMIT = 4,   // For one attempt, so that those cannot take every check
    // A connection whose address sends more datagrams than this waits among the strangers for a while.
    PACKET_BURST = 1024,
    PACKET_RATE = 4096,
    DISFAVOUR_SECONDS = 10,
};
_Static_assert((FW_PACKET_MARK | FW_MAX_CONNECTIONS >> 8) < QUERY_MARK, "no packet may look like a query");

typedef enum attempt_phase {
    UNUSED,
    OFFERED,
    ANSWERED,
    SETTLED,
} attempt_phase;

// A handshake with a proven address. It is kept once settled, so that a repeated datagram starts nothing new.
typedef struct attempt {
    attempt_phase phase;
    fw_refusal refusal;
    fw_address peer;
    uint8_t token[FW_TOKEN_SIZE];
    uint64_t serial;
    int broken_proofs;
    uint64_t checked_in;                   // The poll that last checked a proof
    uint8_t answer[FW_NOISE_OPENING_SIZE]; // The offer, until it is answered
    fw_noise noise;
} attempt;

// A leaky bucket. The zero value is empty.
typedef struct allowance {
    double used, time;
} allowance;

typedef struct poll_work {
    int hellos, offers, refusals, proof_checks;
} poll_work;

typedef struct standing {
    allowance packets;
    double disfavoured_until;
    bool has_pass;
} standing;

struct fw_acceptor {
    uint32_t version;
    int max_connections;
    double timeout;
    fw_net_handler handler;
    fw_query_taker query_taker;
    bool was_queried; // In this poll
    fw_ban_check *check_ban;
    void *ban_user;

    bool has_password;
    fw_key psk, cookie_key;
    uint8_t salt[FW_SALT_SIZE], host_key[crypto_shorthash_KEYBYTES];
    uint32_t clock_offset; // Keeps cookies from telling the server's clock

    int slots_used; // No slot from here on has had a channel
    fw_channel *channels[FW_MAX_CONNECTIONS];
    uint64_t attempt_of_slot[FW_MAX_CONNECTIONS];
    standing standings[FW_MAX_CONNECTIONS];
    bool passes_are_stale;

    uint64_t polls;
    poll_work work;

    double greeting_until;
    uint64_t attempts_made, attempts_answered;
    attempt attempts[ATTEMPTS];
    allowance exchanges, hosts[HOST_BUCKETS];
    fw_outbox outbox;
};

static bool has_room(allowance *bucket, double now, double rate, double burst) {
    bucket->used = fmax(0, bucket->used - fmax(0, now - bucket->time) * rate);
    bucket->time = now;
    return bucket->used + 1 <= burst;
}

// One IPv6 host commonly has a whole /64.
static allowance *allowance_of_host(fw_acceptor *acceptor, const fw_address *peer) {
    uint8_t hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, peer->ip, fw_address_is_v4(peer) ? 16 : 8, acceptor->host_key);
    return &acceptor->hosts[(hash[0] | hash[1] << 8) % HOST_BUCKETS];
}

static uint32_t cookie_time(const fw_acceptor *acceptor, double now) {
    return (uint32_t)(int64_t)now + acceptor->clock_offset;
}

static void sign_cookie(const fw_acceptor *acceptor, const fw_datagram *request, uint32_t time, uint8_t *mac) {
    fw_datagram input;
    input.size = 0;
    fw_put_bytes(&input, request->peer.ip, sizeof request->peer.ip);
    fw_put_u16(&input, request->peer.port);
    fw_put_bytes(&input, request->data + 1, FW_TOKEN_SIZE);
    fw_put_u32(&input, time);
    crypto_generichash(mac, FW_TAG_SIZE, input.data, input.size, acceptor->cookie_key.bytes, FW_KEY_SIZE);
}

static fw_datagram *begin_reply(fw_acceptor *acceptor, double now, const fw_datagram *request, fw_handshake_kind kind) {
    fw_datagram *reply = fw_outbox_add(&acceptor->outbox, now, &request->peer);
    fw_handshake_begin(reply, kind, request->data + 1);
    return reply;
}

static void refuse(fw_acceptor *acceptor, double now, const fw_datagram *request, fw_refusal refusal) {
    fw_datagram *reply = begin_reply(acceptor, now, request, FW_REFUSAL);
    fw_put_u8(reply, refusal);
    fw_put_u32(reply, acceptor->version);
}

static void take_hello(fw_acceptor *acceptor, double now, const fw_datagram *hello, fw_reader body) {
    uint32_t magic = fw_read_u32(&body);
    if ((magic ^ FW_HELLO_MAGIC) & 0xffffff || acceptor->work.hellos++ >= GREETINGS_PER_POLL) {
        return;
    }
    if (magic != FW_HELLO_MAGIC || fw_read_u32(&body) != acceptor->version) {
        refuse(acceptor, now, hello, FW_REFUSED_VERSION);
        return;
    }
    acceptor->greeting_until = now + GREETING_SECONDS;
    uint8_t mac[FW_TAG_SIZE];
    sign_cookie(acceptor, hello, cookie_time(acceptor, now), mac);
    fw_datagram *reply = begin_reply(acceptor, now, hello, FW_CHALLENGE);
    fw_put_u32(reply, cookie_time(acceptor, now));
    fw_put_bytes(reply, mac, sizeof mac);
    fw_put_bytes(reply, acceptor->salt, FW_SALT_SIZE);
    fw_put_u8(reply, acceptor->has_password);
}

static bool belongs_to(const fw_datagram *request, const attempt *known) {
    return known->phase != UNUSED && memcmp(known->token, request->data + 1, FW_TOKEN_SIZE) == 0 &&
           fw_address_equal(&known->peer, &request->peer);
}

// The oldest attempt gives way.
static void start_attempt(fw_acceptor *acceptor, double now, const fw_datagram *offer, const uint8_t *message) {
    allowance *host = allowance_of_host(acceptor, &offer->peer);
    if (acceptor->attempts_made - acceptor->attempts_answered == EXCHANGE_BURST ||
        !has_room(host, now, HOST_EXCHANGE_RATE, EXCHANGE_BURST) ||
        !has_room(&acceptor->exchanges, now, EXCHANGE_RATE, EXCHANGE_BURST)) {
        return;
    }
    host->used++;
    acceptor->exchanges.used++;
    attempt *place = &acceptor->attempts[acceptor->attempts_made % ATTEMPTS];
    *place = (attempt){.phase = OFFERED, .peer = offer->peer, .serial = acceptor->attempts_made++};
    memcpy(place->token, offer->data + 1, FW_TOKEN_SIZE);
    memcpy(place->answer, message, sizeof place->answer);
}

static void send_answer(fw_acceptor *acceptor, double now, const attempt *known) {
    fw_datagram *reply = fw_outbox_add(&acceptor->outbox, now, &known->peer);
    fw_handshake_begin(reply, FW_ANSWER, known->token);
    fw_put_u16(reply, (uint32_t)(known - acceptor->attempts));
    fw_put_bytes(reply, known->answer, sizeof known->answer);
}

static void answer_offers(fw_acceptor *acceptor, double now) {
    for (int i = 0; i < EXCHANGES_PER_POLL && acceptor->attempts_answered < acceptor->attempts_made; i++) {
        attempt *next = &acceptor->attempts[acceptor->attempts_answered++ % ATTEMPTS];
        fw_handshake_start_noise(&next->noise, false, acceptor->version, next->token, acceptor->salt);
        uint8_t nothing = 0;
        if (fw_noise_read_opening(&next->noise, next->answer, &nothing, 0) &&
            fw_noise_write_opening(&next->noise, &nothing, 0, next->answer)) {
            next->phase = ANSWERED;
            send_answer(acceptor, now, next);
        } else {
            sodium_memzero(next, sizeof *next);
        }
    }
}

static bool turn_away_if_banned(fw_acceptor *acceptor, double now, const fw_datagram *offer) {
    fw_ban_notice notice = {0};
    if (!acceptor->check_ban || !acceptor->check_ban(acceptor->ban_user, &offer->peer, &notice)) {
        return false;
    }
    fw_datagram *reply = begin_reply(acceptor, now, offer, FW_BAN);
    fw_put_u32(reply, notice.minutes);
    fw_put_bytes(reply, notice.reason, FW_BAN_NOTICE_TEXT);
    return true;
}

static void take_offer(fw_acceptor *acceptor, double now, const fw_datagram *offer, fw_reader body) {
    uint32_t time = fw_read_u32(&body);
    uint8_t mac[FW_TAG_SIZE];
    sign_cookie(acceptor, offer, time, mac);
    if (crypto_verify_16(mac, body.data + body.position) != 0 || cookie_time(acceptor, now) - time > COOKIE_SECONDS ||
        acceptor->work.offers++ >= GREETINGS_PER_POLL) {
        return;
    }
    if (turn_away_if_banned(acceptor, now, offer)) {
        return;
    }
    attempt *known = NULL;
    for (int i = 0; i < ATTEMPTS && !known; i++) {
        known = belongs_to(offer, &acceptor->attempts[i]) ? &acceptor->attempts[i] : NULL;
    }
    if (!known) {
        start_attempt(acceptor, now, offer, body.data + body.position + FW_TAG_SIZE);
    } else if (known->phase == ANSWERED) {
        send_answer(acceptor, now, known);
    }
}

static void drop(fw_acceptor *acceptor, double now, int slot, const char *reason) {
    fw_channel_close(acceptor->channels[slot], reason);
    fw_channel_flush(acceptor->channels[slot], now);
    fw_channel_free(acceptor->channels[slot]);
    acceptor->channels[slot] = NULL;
}

static fw_refusal admit(fw_acceptor *acceptor, double now, const attempt *proven, const fw_session_keys *keys) {
    int count = 0;
    for (int slot = 0; slot < acceptor->slots_used; slot++) {
        if (acceptor->channels[slot] && fw_address_equal(&acceptor->channels[slot]->peer, &proven->peer)) {
            if (acceptor->attempt_of_slot[slot] > proven->serial) {
                return FW_NOT_REFUSED; // A straggler from an attempt that the client gave up
            }
            drop(acceptor, now, slot, "replaced by a new connection from the same address");
        }
        count += acceptor->channels[slot] != NULL;
    }
    if (count >= acceptor->max_connections) {
        return FW_REFUSED_FULL;
    }
    int slot = 0;
    while (acceptor->channels[slot]) {
        slot++;
    }
    fw_channel_setup setup = {slot, proven->peer, keys, &acceptor->outbox, &acceptor->handler, acceptor->timeout};
    acceptor->channels[slot] = fw_channel_new(&setup, now);
    acceptor->attempt_of_slot[slot] = proven->serial;
    acceptor->standings[slot] = (standing){0};
    acceptor->passes_are_stale = true;
    acceptor->slots_used = slot < acceptor->slots_used ? acceptor->slots_used : slot + 1;
    allowance_of_host(acceptor, &proven->peer)->used--;
    if (acceptor->handler.connected) {
        acceptor->handler.connected(acceptor->handler.user, slot, acceptor->channels[slot]);
    }
    return FW_NOT_REFUSED;
}

// Acceptance needs no datagram of its own: the channel's packets tell the client.
static void take_proof(fw_acceptor *acceptor, double now, const fw_datagram *proof, fw_reader body) {
    attempt *known = &acceptor->attempts[fw_read_u16(&body) % ATTEMPTS];
    if (!belongs_to(proof, known)) {
        return;
    }
    if (known->phase == ANSWERED) {
        if (known->checked_in == acceptor->polls || acceptor->work.proof_checks == PROOF_CHECKS_PER_POLL) {
            return;
        }
        known->checked_in = acceptor->polls;
        acceptor->work.proof_checks++;
        fw_session_keys keys;
        uint8_t nothing;
        fw_noise_result result =
            fw_noise_read_final(&known->noise, &acceptor->psk, body.data + body.position, &nothing, 0, &keys);
        if (result == FW_NOISE_BROKEN) {
            known->phase = ++known->broken_proofs < BROKEN_PROOF_LIMIT ? ANSWERED : SETTLED;
            return;
        }
        known->phase = SETTLED; // So that an attempt is one guess
        known->refusal = result == FW_NOISE_DONE ? admit(acceptor, now, known, &keys) : FW_REFUSED_PASSWORD;
        sodium_memzero(&known->noise, sizeof known->noise);
        sodium_memzero(&keys, sizeof keys);
    }
    if (known->refusal != FW_NOT_REFUSED && acceptor->work.refusals++ < GREETINGS_PER_POLL) {
        refuse(acceptor, now, proof, known->refusal);
    }
}

// Past its allowance a sender loses its pass, and what it has queued is dropped before it is decrypted.
static void take_packet(fw_acceptor *acceptor, double now, int slot, const fw_datagram *packet) {
    standing *sender = &acceptor->standings[slot];
    if (!fw_address_equal(&packet->peer, &acceptor->channels[slot]->peer)) {
        return;
    }
    if (acceptor->outbox.port->favour && !has_room(&sender->packets, now, PACKET_RATE, PACKET_BURST)) {
        sender->disfavoured_until = now + DISFAVOUR_SECONDS;
        return;
    }
    sender->packets.used++;
    fw_channel_receive(acceptor->channels[slot], now, packet);
}

static void renew_passes(fw_acceptor *acceptor, double now) {
    for (int slot = 0; slot < acceptor->slots_used; slot++) {
        standing *sender = &acceptor->standings[slot];
        bool has_pass = acceptor->channels[slot] && now >= sender->disfavoured_until;
        acceptor->passes_are_stale |= has_pass != sender->has_pass;
        sender->has_pass = has_pass;
    }
    fw_port *port = acceptor->outbox.port;
    if (acceptor->passes_are_stale && port->favour) {
        fw_lane_pass passes[FW_MAX_CONNECTIONS];
        int count = 0;
        for (int slot = 0; slot < acceptor->slots_used; slot++) {
            if (acceptor->standings[slot].has_pass) {
                passes[count++] =
                    (fw_lane_pass){acceptor->channels[slot]->peer, (uint16_t)(FW_PACKET_MARK << 8 | slot)};
            }
        }
        port->favour(port, passes, count);
    }
    acceptor->passes_are_stale = false;
}

static void take_datagram(void *user, double now, const fw_datagram *datagram) {
    fw_acceptor *acceptor = user;
    if (datagram->size > 0 && datagram->data[0] == QUERY_MARK && acceptor->query_taker.take) {
        acceptor->was_queried = true;
        acceptor->query_taker.take(acceptor->query_taker.user, now, datagram, &acceptor->outbox);
        return;
    }
    int slot = fw_packet_slot(datagram);
    if (slot >= 0) {
        if (slot < FW_MAX_CONNECTIONS && acceptor->channels[slot]) {
            take_packet(acceptor, now, slot, datagram);
        }
        return;
    }
    fw_reader body;
    int kind = fw_handshake_open(datagram, &body);
    if (kind == FW_HELLO) {
        take_hello(acceptor, now, datagram, body);
    } else if (kind == FW_OFFER) {
        take_offer(acceptor, now, datagram, body);
    } else if (kind == FW_PROOF) {
        take_proof(acceptor, now, datagram, body);
    }
}

bool fw_acceptor_is_greeting(const fw_acceptor *acceptor, double now) {
    return now < acceptor->greeting_until;
}

void fw_acceptor_poll(fw_acceptor *acceptor, double now) {
    acceptor->polls++;
    acceptor->work = (poll_work){0};
    fw_port_drain(acceptor->outbox.port, now, take_datagram, acceptor);
    if (acceptor->was_queried) {
        acceptor->was_queried = false;
        fw_outbox_flush(&acceptor->outbox, now); // No tick need follow
    }
    answer_offers(acceptor, now);
    renew_passes(acceptor, now);
}

void fw_acceptor_flush(fw_acceptor *acceptor, double now) {
    for (int slot = 0; slot < acceptor->slots_used; slot++) {
        fw_channel *channel = acceptor->channels[slot];
        if (channel) {
            fw_channel_flush(channel, now);
            if (channel->phase == FW_CHANNEL_FINISHED) {
                fw_channel_free(channel);
                acceptor->channels[slot] = NULL;
            }
        }
    }
    fw_outbox_flush(&acceptor->outbox, now);
}

bool fw_acceptor_set_password(fw_acceptor *acceptor, const char *password, fw_error *error) {
    if (!fw_stretch_password(password ? password : "", acceptor->salt, &acceptor->psk, error)) {
        return false;
    }
    acceptor->has_password = password && *password;
    return true;
}

void fw_acceptor_set_ban_check(fw_acceptor *acceptor, fw_ban_check *check, void *user) {
    acceptor->check_ban = check;
    acceptor->ban_user = user;
}

void fw_acceptor_set_max_connections(fw_acceptor *acceptor, int count) {
    acceptor->max_connections = count < FW_MAX_CONNECTIONS ? count : FW_MAX_CONNECTIONS;
}

fw_acceptor *fw_acceptor_new(fw_port *port, const fw_acceptor_options *options, fw_error *error) {
    if (!fw_start_cryptography(error)) {
        return NULL;
    }
    fw_acceptor *acceptor = FW_NEW(FW_MEM_NET, fw_acceptor);
    acceptor->version = options->version;
    acceptor->timeout = options->timeout;
    acceptor->handler = options->handler;
    acceptor->query_taker = options->query_taker;
    acceptor->outbox.port = port;
    fw_acceptor_set_max_connections(acceptor, options->max_connections);
    randombytes_buf(&acceptor->cookie_key, sizeof acceptor->cookie_key);
    randombytes_buf(acceptor->salt, sizeof acceptor->salt);
    randombytes_buf(acceptor->host_key, sizeof acceptor->host_key);
    acceptor->clock_offset = randombytes_random();
    if (!fw_acceptor_set_password(acceptor, options->password, error)) {
        fw_free(acceptor);
        return NULL;
    }
    return acceptor;
}

void fw_acceptor_free(fw_acceptor *acceptor, double now, const char *reason) {
    if (!acceptor) {
        return;
    }
    for (int slot = 0; slot < acceptor->slots_used; slot++) {
        if (acceptor->channels[slot]) {
            drop(acceptor, now, slot, reason);
        }
    }
    fw_outbox_flush(&acceptor->outbox, now);
    sodium_memzero(acceptor, sizeof *acceptor);
    fw_free(acceptor);
}
