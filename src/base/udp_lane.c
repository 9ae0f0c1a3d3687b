// The two sockets share their port with SO_REUSEPORT, and a classic BPF program, which needs no privilege, picks one.
#include "base/udp_lane.h"

#include <linux/filter.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/hash.h"

#define IP_HEADER(offset) ((uint32_t)(SKF_NET_OFF + (offset)))

enum {
    // In the order in which they were bound.
    FIRST_SOCKET,
    LANE_SOCKET,
    // A key sums these, each times its own factor: the lead, the port, and the words of the address from the last.
    V4_TERMS = 3,
    V6_TERMS = 6,
    STEPS_PER_TERM = 4,
    KEYS_PER_RUN = 128, // A conditional jump is short
    UDP_HEADER_SIZE = 8,
};

typedef struct program {
    unsigned short count;
    struct sock_filter steps[FW_LANE_PASS_LIMIT + 128];
} program;

static void add(program *code, int operation, uint32_t constant, int if_true, int if_false) {
    code->steps[code->count++] =
        (struct sock_filter){(uint16_t)operation, (uint8_t)if_true, (uint8_t)if_false, constant};
}

static void add_terms(program *code, const uint32_t *places, int count, const uint32_t *factors) {
    for (int i = 0; i < count; i++) {
        add(code, BPF_LD | BPF_ABS | (i < 2 ? BPF_H : BPF_W), places[i], 0, 0);
        add(code, BPF_ALU | BPF_MUL, factors[i], 0, 0);
        add(code, BPF_ALU | BPF_ADD | BPF_X, 0, 0, 0);
        add(code, BPF_MISC | BPF_TAX, 0, 0, 0);
    }
}

// A packet with IP options has no port where this looks, and so goes to the first socket.
static void add_key_of_packet(program *code, const uint32_t *factors) {
    static const uint32_t v4[V4_TERMS] = {0, IP_HEADER(20), IP_HEADER(12)};
    static const uint32_t v6[V6_TERMS] = {0, IP_HEADER(40), IP_HEADER(20), IP_HEADER(16), IP_HEADER(12), IP_HEADER(8)};
    add(code, BPF_LDX | BPF_IMM, 0, 0, 0);
    add(code, BPF_LD | BPF_ABS | BPF_B, IP_HEADER(0), 0, 0);
    add(code, BPF_JMP | BPF_JGE, 6 << 4, V4_TERMS * STEPS_PER_TERM + 1, 0);
    add_terms(code, v4, V4_TERMS, factors);
    add(code, BPF_JMP | BPF_JA, V6_TERMS * STEPS_PER_TERM, 0, 0);
    add_terms(code, v6, V6_TERMS, factors);
    add(code, BPF_ALU | BPF_RSH, 1, 0, 0); // The system takes two steps to compare with a larger number
}

static uint32_t key_of_pass(const fw_lane_pass *pass, const uint32_t *factors) {
    uint32_t key = pass->lead * factors[0] + pass->peer.port * factors[1];
    for (int i = 2; i < (fw_address_is_v4(&pass->peer) ? V4_TERMS : V6_TERMS); i++) {
        uint32_t word;
        memcpy(&word, pass->peer.ip + sizeof word * (size_t)(V6_TERMS - 1 - i), sizeof word);
        key += ntohl(word) * factors[i];
    }
    return key >> 1;
}

static bool attach(const fw_udp *udp, int option, program *code) {
    struct sock_fprog whole;
    memset(&whole, 0, sizeof whole);
    whole.len = code->count;
    whole.filter = code->steps;
    return setsockopt(udp->descriptor, SOL_SOCKET, option, &whole, sizeof whole) == 0;
}

bool fw_udp_set_passes(const fw_udp *udp, const fw_lane_pass *passes, int count, uint64_t secret) {
    uint32_t factors[V6_TERMS];
    fw_random random = {secret};
    for (int i = 0; i < V6_TERMS; i++) {
        factors[i] = (uint32_t)fw_random_next(&random) | 1;
    }
    program code = {0};
    add_key_of_packet(&code, factors);
    count = count < FW_LANE_PASS_LIMIT ? count : FW_LANE_PASS_LIMIT;
    for (int done = 0; done < count;) {
        for (int left = count - done < KEYS_PER_RUN ? count - done : KEYS_PER_RUN; left > 0; left--) {
            add(&code, BPF_JMP | BPF_JEQ, key_of_pass(&passes[done++], factors), left - 1, left == 1);
        }
        add(&code, BPF_RET, LANE_SOCKET, 0, 0);
    }
    add(&code, BPF_RET, FIRST_SOCKET, 0, 0);
    return attach(udp, SO_ATTACH_REUSEPORT_CBPF, &code);
}

// A broadcast is not sorted, but copied to both sockets. Server queries are the only ones that mean anything.
static bool refuse_queries(const fw_udp *lane) {
    program code = {0};
    add(&code, BPF_LD | BPF_ABS | BPF_B, UDP_HEADER_SIZE, 0, 0);
    add(&code, BPF_JMP | BPF_JEQ, 0xff, 0, 1);
    add(&code, BPF_RET, 0, 0, 0);
    add(&code, BPF_RET, UINT32_MAX, 0, 0);
    return attach(lane, SO_ATTACH_FILTER, &code);
}

static bool set_option(const fw_udp *udp, int level, int option, int value) {
    return setsockopt(udp->descriptor, level, option, &value, sizeof value) == 0;
}

// The first socket was bound without SO_REUSEPORT, so a second server on this port still fails.
bool fw_udp_open_lane(const fw_udp *udp, fw_udp *lane) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address, room_size = sizeof(int);
    int room = 0;
    *lane = *udp;
    lane->descriptor = socket(udp->is_v4 ? AF_INET : AF_INET6, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool is_open = lane->descriptor >= 0 && getsockname(udp->descriptor, (struct sockaddr *)&address, &size) == 0 &&
                   getsockopt(udp->descriptor, SOL_SOCKET, SO_RCVBUF, &room, &room_size) == 0 &&
                   set_option(lane, SOL_SOCKET, SO_RCVBUF, room) &&
                   (udp->is_v4 || set_option(lane, IPPROTO_IPV6, IPV6_V6ONLY, 0)) && refuse_queries(lane) &&
                   set_option(udp, SOL_SOCKET, SO_REUSEPORT, 1) && set_option(lane, SOL_SOCKET, SO_REUSEPORT, 1) &&
                   bind(lane->descriptor, (struct sockaddr *)&address, size) == 0 && fw_udp_set_passes(udp, NULL, 0, 0);
    if (!is_open) {
        fw_udp_close(lane);
    }
    return is_open;
}
