#include "support/match.h"

#include <stdlib.h>

#include "base/log.h"
#include "engine/internal.h"
#include "net/memory_network.h"

struct match_node {
    fw_port lent; // What the engine gets of `wire`, which outlasts its connections and follows the match's clock
    fw_port *wire;
    fw_engine *engine;
    fw_game game;
    fw_input input;
    double frame_rate, last_frame;
    bool frozen;
    fw_string log;
};

static struct {
    fw_memory_network network;
    FW_ARRAY(match_node *) nodes; // The server is first
    const char *folders[2];
    double now;
    bool stops_at_exit;
} match;

static int receive_lent(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    (void)now;
    fw_port *wire = ((match_node *)port)->wire;
    return wire->receive(wire, match.now, datagrams, capacity);
}

static void send_lent(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    (void)now;
    fw_port *wire = ((match_node *)port)->wire;
    wire->send(wire, match.now, datagrams, count);
}

static void give_back(fw_port *port) {
    (void)port;
}

static fw_port *lend_port(void *node, const fw_address *local, fw_error *error) {
    (void)local, (void)error;
    return &((match_node *)node)->lent;
}

// Lets each link take in what was sent to it and pass on what is due, so that delays do not depend on frame rates.
static void move_packets(void) {
    for (uint32_t i = 1; i < match.nodes.count; i++) {
        fw_port *wire = match.nodes.items[i]->wire;
        wire->receive(wire, match.now, &(fw_datagram){0}, 0);
    }
}

static void keep_line(fw_log_level level, const char *line, void *user) {
    (void)level;
    fw_string_format(&((match_node *)user)->log, "%s\n", line);
}

static void run_frame(match_node *node, double seconds) {
    fw_log_set_sink(keep_line, node);
    fw_engine_frame(node->engine, seconds, &node->input);
    resume_capturing_log();
}

static match_node *add_node(const fw_engine_desc *desc, const fw_address *address, fw_link_conditions link,
                            uint64_t seed) {
    match_node *node = FW_NEW(FW_MEM_GENERAL, match_node);
    node->game = desc->game ? *desc->game : (fw_game){0};
    node->wire = fw_link_model_open(fw_memory_port_open(&match.network, address), link, seed);
    node->lent = (fw_port){receive_lent, send_lent, give_back, .address = *address};
    node->last_frame = match.now;
    fw_array_push(&match.nodes, FW_MEM_GENERAL, node);
    fw_engine_desc own = *desc;
    own.game = &node->game;
    fw_log_set_sink(keep_line, node);
    node->engine = fw_engine_create(&own);
    resume_capturing_log();
    require(node->engine, "an engine did not start:\n%s", match_log(node));
    fw_engine_set_port_opener(node->engine, (fw_port_opener){node, lend_port});
    run_frame(node, 0);
    return node;
}

void match_quit(match_node *node) {
    fw_log_set_sink(keep_line, node);
    fw_engine_destroy(node->engine);
    resume_capturing_log();
    node->engine = NULL;
}

void match_stop(void) {
    for (uint32_t i = match.nodes.count; i-- > 0;) {
        match_node *node = match.nodes.items[i];
        match_quit(node);
        node->wire->close(node->wire);
        fw_array_free(&node->log);
        fw_free(node);
    }
    fw_array_free(&match.nodes);
    match.now = 0;
}

match_node *match_start(const match_desc *desc) {
    match_stop();
    capture_log();
    match.folders[0] = desc->content ? desc->content : scratch_folder();
    match.folders[1] = scratch_folder();
    if (!match.stops_at_exit) {
        match.stops_at_exit = atexit(match_stop) == 0;
    }
    if (desc->map) {
        write_text_file(match_folder(), "maps/test.map", desc->map);
    }
    fw_string commands = {0};
    fw_string_format(&commands, "sv_cheats 1\nmaxplayers 64\n%s\n%s", desc->commands ? desc->commands : "",
                     desc->map ? "map test" : "");
    fw_engine_desc engine = {.game = desc->game,
                             .role = desc->listen ? FW_ROLE_LISTEN : FW_ROLE_DEDICATED,
                             .content = match.folders,
                             .content_count = 2,
                             .user_folder = desc->user_folder,
                             .commands = commands.items};
    fw_address address = fw_address_v4(10, 0, 0, 1, 27015);
    match_node *server = add_node(&engine, &address, (fw_link_conditions){0}, 0);
    fw_array_free(&commands);
    server->frame_rate = desc->frame_rate;
    require(fw_engine_world(server->engine), "the map did not load:\n%s", match_log(server));
    return server;
}

match_node *match_add(const match_client_desc *desc) {
    static const match_client_desc plain;
    desc = desc ? desc : &plain;
    uint32_t number = match.nodes.count;
    fw_string commands = {0};
    fw_string_format(&commands, "name client%u\n%s\n%s", number, desc->commands ? desc->commands : "",
                     desc->stays_home ? "" : "connect " MATCH_ADDRESS);
    fw_engine_desc engine = {.game = desc->game ? desc->game : &match_server()->game,
                             .content = desc->content ? &desc->content : match.folders,
                             .user_folder = desc->user_folder,
                             .content_count = desc->content ? 1 : 2,
                             .commands = commands.items};
    fw_address address = fw_address_v4(10, 1, (uint8_t)(number >> 8), (uint8_t)number, 27005);
    match_node *client = add_node(&engine, &address, desc->link, desc->seed ? desc->seed : number);
    fw_array_free(&commands);
    client->frame_rate = desc->frame_rate > 0 ? desc->frame_rate : fw_server_tick_rate(match_server()->engine->server);
    return client;
}

void match_until_playing(match_node *client) {
    for (double start = match.now; !fw_engine_is_remote(client->engine) || fw_is_connecting(client->engine);) {
        require(match.now - start < 30, "the client did not get to play:\n%s\nThe server:\n%s", match_log(client),
                match_log(match_server()));
        match_ticks(1);
    }
}

match_node *match_join(const match_client_desc *desc) {
    match_node *client = match_add(desc);
    match_until_playing(client);
    return client;
}

void match_freeze(match_node *node, bool frozen) {
    node->frozen = frozen;
    node->last_frame = match.now;
}

void match_set_link(match_node *node, fw_link_conditions link) {
    fw_link_model_set(node->wire, link);
}

void match_set_input(match_node *node, fw_input input) {
    node->input = input;
}

void match_run(match_node *node, const char *format, ...) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    assert_true(fw_vformat(text, sizeof text, format, arguments));
    va_end(arguments);
    fw_console_queue(fw_engine_console(node->engine), text);
    run_frame(node, 0);
}

static double frame_length(const match_node *node) {
    return node->frame_rate > 0 ? 1 / node->frame_rate : fw_engine_tick_interval(node->engine);
}

void match_seconds(double seconds) {
    const double slack = 1e-9; // Sums of frames are rounded
    double end = match.now + seconds;
    for (;;) {
        match_node *next = NULL;
        double time = end + 2 * slack;
        for (uint32_t i = 0; i < match.nodes.count; i++) {
            match_node *node = match.nodes.items[i];
            if (node->engine && !node->frozen && node->last_frame + frame_length(node) < time - slack) {
                next = node;
                time = node->last_frame + frame_length(node);
            }
        }
        if (!next) {
            break;
        }
        match.now = fmax(match.now, time);
        next->last_frame = time;
        if (next == match_server()) {
            move_packets();
        }
        run_frame(next, frame_length(next));
        if (next == match_server()) {
            move_packets();
        }
    }
    match.now = fmax(match.now, end);
}

void match_ticks(int count) {
    fw_engine *server = match_server()->engine;
    match_seconds(count * (server ? fw_engine_tick_interval(server) : 1.0 / 64));
}

double match_until_logged(match_node *node, const char *text, double limit) {
    double start = match.now;
    while (!strstr(match_log(node), text)) {
        require(match.now - start < limit, "no \"%s\" after %g s in:\n%s", text, limit, match_log(node));
        match_ticks(1);
    }
    return match.now - start;
}

double match_time(void) {
    return match.now;
}

const char *match_log(const match_node *node) {
    return node->log.count ? node->log.items : "";
}

void match_clear_log(match_node *node) {
    node->log.count = 0;
}

fw_engine *match_engine(const match_node *node) {
    return node->engine;
}

fw_client *match_client(const match_node *node) {
    return fw_engine_client(node->engine);
}

fw_net_readout match_stats(const match_node *node) {
    return fw_engine_net_readout(node->engine);
}

match_node *match_server(void) {
    return match.nodes.items[0];
}

fw_world *match_world(void) {
    fw_world *world = fw_engine_world(match_server()->engine);
    require(world, "the server has no map:\n%s", match_log(match_server()));
    return world;
}

const fw_player *match_player(const match_node *node) {
    const fw_engine *server = match_server()->engine;
    if (node == match_server() && server->server->local_player) {
        return &server->server->local_player->shared;
    }
    const fw_peers *peers = &server->network.peers;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        const fw_peer *peer = peers->all.items[i];
        if (peer->feed && fw_address_equal(fw_channel_peer(peer->channel), &node->lent.address)) {
            return fw_player_of(match_world(), fw_feed_player(peer->feed));
        }
    }
    test_fail(__FILE__, __LINE__, "it has no player:\n%s", match_log(node));
}

const char *match_folder(void) {
    return match.folders[1];
}

fw_port *match_open_port(const char *address) {
    fw_address parsed;
    fw_error error;
    require(fw_address_parse(address, 27015, &parsed, &error), "%s", error.message);
    fw_port *port = fw_memory_port_open(&match.network, &parsed);
    require(port, "%s is taken", address);
    return port;
}
