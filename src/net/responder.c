#include "net/responder.h"

#include <math.h>
#include <sodium.h>

#include "net/hosts.h"

enum {
    HOST_BUCKETS = 2048,
    CHALLENGE_SECONDS = 30, // A challenge is good in its own period and the next
    // Challenges have allowances of their own, so that forged requests use up nothing of a proven address's.
    CHALLENGES_PER_QUERY = 4,
    // So that a burst stays short beside a tick.
    BURSTS_A_SECOND = 4,
    SMALLEST_BURST = 4,
};

// A leaky bucket, as the time at which it will be empty.
typedef double allowance;

typedef struct allowances {
    allowance total, hosts[HOST_BUCKETS];
} allowances;

typedef struct kept_reply {
    fw_query_reply reply;
    double good_until;
    uint32_t id;
} kept_reply;

struct fw_responder {
    fw_describe_server *describe;
    void *user;
    uint8_t challenge_key[crypto_shorthash_KEYBYTES], host_key[crypto_shorthash_KEYBYTES];
    uint64_t id;
    uint32_t replies_made;
    kept_reply kept[FW_QUERY_RULES - FW_QUERY_INFO + 1];
    allowances proven, unproven;
};

fw_responder *fw_responder_new(fw_describe_server *describe, void *user) {
    fw_responder *responder = FW_NEW(FW_MEM_NET, fw_responder);
    responder->describe = describe;
    responder->user = user;
    randombytes_buf(responder->challenge_key, sizeof responder->challenge_key);
    randombytes_buf(responder->host_key, sizeof responder->host_key);
    randombytes_buf(&responder->id, sizeof responder->id);
    return responder;
}

void fw_responder_free(fw_responder *responder) {
    for (size_t i = 0; responder && i < FW_COUNT(responder->kept); i++) {
        fw_array_free(&responder->kept[i].reply.bytes);
    }
    fw_free(responder);
}

uint64_t fw_responder_id(const fw_responder *responder) {
    return responder->id;
}

static uint32_t keyed_hash(const uint8_t *key, const fw_address *address, uint32_t number) {
    uint8_t input[sizeof address->ip + sizeof address->port + sizeof number], hash[crypto_shorthash_BYTES];
    memcpy(input, address->ip, sizeof address->ip);
    memcpy(input + sizeof address->ip, &address->port, sizeof address->port);
    memcpy(input + sizeof input - sizeof number, &number, sizeof number);
    crypto_shorthash(hash, input, sizeof input, key);
    fw_reader bytes = fw_reader_of(hash, sizeof hash);
    return fw_read_u32(&bytes);
}

// Never 0 or all ones, which clients send for none.
static uint32_t challenge_for(const fw_responder *responder, const fw_address *peer, uint32_t period) {
    return keyed_hash(responder->challenge_key, peer, period) % (UINT32_MAX - 1) + 1;
}

static bool has_room(allowance bucket, double now, double rate, double burst) {
    return rate <= 0 || (bucket - now) * rate + 0.5 < burst;
}

static void use(allowance *bucket, double now, double rate, double count) {
    *bucket = rate > 0 ? fmax(*bucket, now) + count / rate : 0;
}

static bool admit(fw_responder *responder, allowances *group, const fw_query_limits *limits, double now,
                  const fw_address *peer) {
    if (!has_room(group->total, now, limits->total_rate, fmax(SMALLEST_BURST, limits->total_rate / BURSTS_A_SECOND))) {
        return false;
    }
    fw_address host = fw_host_of(peer);
    allowance *own = &group->hosts[keyed_hash(responder->host_key, &host, 0) % HOST_BUCKETS];
    if (!has_room(*own, now, limits->host_rate, fmax(1, limits->host_rate * limits->window))) {
        return false;
    }
    use(own, now, limits->host_rate, 1);
    return true;
}

static const kept_reply *current_reply(fw_responder *responder, fw_query_kind kind, double now) {
    kept_reply *kept = &responder->kept[kind - FW_QUERY_INFO];
    if (now >= kept->good_until) {
        fw_begin_query_reply(&kept->reply, kind);
        responder->describe(responder->user, kind, &kept->reply);
        kept->good_until = now + FW_QUERY_REPLY_LIFE;
        kept->id = ++responder->replies_made;
    }
    return kept;
}

void fw_responder_answer(fw_responder *responder, const fw_query_limits *limits, double now, const fw_datagram *request,
                         fw_outbox *outbox) {
    fw_query query;
    if (!fw_read_query(fw_reader_of(request->data, request->size), &query)) {
        return;
    }
    const fw_address *peer = &request->peer;
    uint32_t period = (uint32_t)(int64_t)(now / CHALLENGE_SECONDS);
    uint32_t challenge = challenge_for(responder, peer, period);
    if (query.challenge != challenge && query.challenge != challenge_for(responder, peer, period - 1)) {
        fw_query_limits wider = {limits->host_rate * CHALLENGES_PER_QUERY, limits->window,
                                 limits->total_rate * CHALLENGES_PER_QUERY};
        if (admit(responder, &responder->unproven, &wider, now, peer)) {
            use(&responder->unproven.total, now, wider.total_rate, 1);
            fw_write_query_challenge(fw_outbox_add(outbox, now, peer), challenge);
        }
    } else if (admit(responder, &responder->proven, limits, now, peer)) {
        const kept_reply *kept = current_reply(responder, query.kind, now);
        uint32_t parts = fw_query_reply_parts(&kept->reply);
        use(&responder->proven.total, now, limits->total_rate, parts);
        for (uint32_t part = 0; part < parts; part++) {
            fw_write_query_reply(fw_outbox_add(outbox, now, peer), &kept->reply, kept->id, part);
        }
    }
}
