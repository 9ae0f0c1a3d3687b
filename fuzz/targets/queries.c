// Server queries in both directions, and the frames of the remote console.
#include "harness.h"
#include "net/handshake.h"
#include "net/lan_search.h"
#include "net/memory_network.h"
#include "net/rcon_frame.h"
#include "net/responder.h"

enum {
    REQUESTS, // Each part goes to a server, and again with its challenge as the last four bytes
    REPLIES,  // Each goes to a search for servers
    RCON,
};

#define ASKER fw_address_v4(10, 0, 0, 2, 27005)
#define SERVER fw_address_v4(10, 0, 0, 1, 27015)

static const fw_server_info sample_info = {"A server", "yard", "flywheel", "Arena", "1",   "a,b", 3,
                                           8,          1,      true,       false,   27015, 7};

static fw_datagram datagram_of(fw_reader bytes, fw_address peer) {
    fw_datagram datagram = {peer, (uint16_t)(bytes.size < FW_DATAGRAM_SIZE ? bytes.size : FW_DATAGRAM_SIZE), {0}};
    memcpy(datagram.data, bytes.data, datagram.size);
    return datagram;
}

static void describe(void *user, fw_query_kind kind, fw_query_reply *reply) {
    const char *text = user;
    if (kind == FW_QUERY_INFO) {
        fw_put_server_info(reply, &sample_info);
    }
    for (int i = 0; i < 8 && kind != FW_QUERY_INFO; i++) {
        if (kind == FW_QUERY_PLAYERS) {
            fw_put_query_player(reply, text, i, 1);
        } else {
            fw_put_query_rule(reply, "rule", text);
        }
    }
}

static bool ask(fw_reader input, fw_port *server, fw_port *asker) {
    static const fw_query_limits limits = {3, 2, 60};
    fw_bytes text = fuzz_copy(input);
    fw_responder *responder = fw_responder_new(describe, text.data);
    static fw_outbox outbox;
    outbox.port = server;
    bool is_answered = false;
    double now = 0;
    for (fw_reader part; fuzz_next_part(&input, &part); now += 0.1) {
        fw_datagram request = datagram_of(part, ASKER), reply;
        fw_responder_answer(responder, &limits, now, &request, &outbox);
        fw_outbox_flush(&outbox, now);
        uint32_t challenge;
        if (!asker->receive(asker, now, &reply, 1)) {
            continue;
        }
        require(reply.size <= request.size, "%d bytes for %d, to an unproven address", reply.size, request.size);
        require(fw_read_query_challenge(fw_reader_of(reply.data, reply.size), &challenge),
                "an answer with no challenge");
        memcpy(request.data + request.size - sizeof challenge, &challenge, sizeof challenge);
        fw_responder_answer(responder, &limits, now, &request, &outbox);
        fw_outbox_flush(&outbox, now);
        while (asker->receive(asker, now, &reply, 1)) {
            is_answered |= !fw_read_query_challenge(fw_reader_of(reply.data, reply.size), &challenge);
        }
    }
    fw_responder_free(responder);
    fw_free(text.data);
    asker->close(asker);
    return is_answered;
}

static bool answer(fw_reader input, fw_port *server, fw_port *asker) {
    fw_lan_search search = {.folder = sample_info.folder, .game = sample_info.game};
    fw_lan_search_start(&search, asker, 0);
    for (fw_reader part; fuzz_next_part(&input, &part);) {
        fw_bytes exact = fuzz_copy(part);
        fw_server_info info;
        if (fw_read_server_info(fw_reader_of(exact.data, exact.size), &info)) {
            const char *texts[] = {info.name, info.map, info.folder, info.game, info.version, info.tags};
            for (size_t i = 0; i < FW_COUNT(texts); i++) {
                require(!strpbrk(texts[i], "\n\r\x1b"), "a text is not one plain line");
            }
        }
        fw_free(exact.data);
        fw_datagram reply = datagram_of(part, ASKER);
        server->send(server, 0, &reply, 1);
        fw_lan_search_poll(&search, 0);
    }
    bool has_found = search.servers.count > 0;
    fw_lan_search_clear(&search);
    return has_found;
}

// What is read must be written as it came, and any text must come whole out of the frames that are written for it.
static bool read_rcon(fw_reader input) {
    fw_reader whole = fw_reader_slice(&input, input.position, fw_reader_left(&input)), stream = whole;
    fw_string written = {0};
    fw_rcon_frame frame;
    while (fw_read_rcon_frame(&stream, &frame) == FW_RCON_WHOLE) {
        require(frame.length <= FW_RCON_BODY_LIMIT && strlen(frame.body) <= frame.length, "a body has no end");
        fw_write_rcon_frames(&written, &frame);
    }
    require(written.count == stream.position && (!written.count || !memcmp(written.items, whole.data, written.count)),
            "the frames changed");
    bool is_read = written.count > 0;
    written.count = 0;
    fw_write_rcon_frames(&written, &(fw_rcon_frame){1, FW_RCON_OUTPUT, (const char *)whole.data, whole.size});
    for (stream = fw_reader_of(written.items, written.count); fw_read_rcon_frame(&stream, &frame) == FW_RCON_WHOLE;) {
        const uint8_t *part = fw_read_span(&whole, frame.length);
        require(part && memcmp(part, frame.body, frame.length) == 0, "the text changed");
    }
    require(fw_reader_left(&whole) == 0, "the text was cut");
    fw_array_free(&written);
    return is_read;
}

static bool run(fw_reader input) {
    int kind = fw_read_u8(&input) % 3;
    if (input.overrun || kind == RCON) {
        return !input.overrun && read_rcon(input);
    }
    fw_error error;
    require(fw_start_cryptography(&error), "%s", error.message);
    fw_memory_network network = {0};
    const fw_address addresses[] = {SERVER, ASKER};
    fw_port *server = fw_memory_port_open(&network, &addresses[0]),
            *asker = fw_memory_port_open(&network, &addresses[1]);
    bool is_accepted = (kind == REQUESTS ? ask : answer)(input, server, asker);
    server->close(server);
    return is_accepted;
}

static void seed(fuzz_seeds *seeds) {
    fuzz_begin_seed(seeds, REQUESTS);
    for (int kind = FW_QUERY_INFO; kind <= FW_QUERY_RULES; kind++) {
        fw_datagram request = {0};
        fw_write_query(&request, &(fw_query){(fw_query_kind)kind, 1});
        fuzz_add_part(seeds, request.data, request.size);
    }
    fuzz_end_seed(seeds, "requests");

    fw_datagram challenge = {0}, info = {0};
    fw_query_reply reply = {0};
    fw_write_query_challenge(&challenge, 1);
    fw_begin_query_reply(&reply, FW_QUERY_INFO);
    fw_put_server_info(&reply, &sample_info);
    fw_write_query_reply(&info, &reply, 1, 0);
    fw_array_free(&reply.bytes);
    fuzz_begin_seed(seeds, REPLIES);
    fuzz_add_part(seeds, challenge.data, challenge.size);
    fuzz_add_part(seeds, info.data, info.size);
    fuzz_end_seed(seeds, "replies");

    fuzz_begin_seed(seeds, RCON);
    fw_write_rcon_frames(&seeds->input, &(fw_rcon_frame){1, FW_RCON_LOGIN, "secret", 6});
    fw_write_rcon_frames(&seeds->input, &(fw_rcon_frame){2, FW_RCON_COMMAND, "status", 6});
    fuzz_end_seed(seeds, "rcon");
}

const fuzz_target fuzz_queries = {"queries", run, seed, 9 << 10};
