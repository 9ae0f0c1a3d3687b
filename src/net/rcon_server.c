#include "net/rcon_server.h"

#include <math.h>
#include <sodium.h>

#include "base/switchboard.h"
#include "net/handshake.h"
#include "net/hosts.h"

enum {
    ACCEPTS_A_TURN = 16, // Fewer than there are places, so each guest is listened to before it can lose its own
    FRAMES_A_TURN = 16,  // Of one connection
    BYTES_A_TURN = 64 << 10,
    KEPT_OUTPUT_SIZE = 64 << 10,
    // Popular clients take each read for one frame, so frames leave one by one, unless there are many.
    GAP_MILLISECONDS = 8,
    LONE_FRAMES = 32,
    COMPLAINT_BURST = 20, // Lines in the log about strangers; then one a second
};

typedef struct connection {
    fw_caller caller;
    bool is_operator;
    bool input_has_ended, is_ending, is_over; // An ending one only has its output to send
    double active_at;                         // For a guest, when it came
    uint32_t received, sent;
    uint32_t released, releases; // Bytes of the output that may be sent, and in how many steps
    double released_at;
    fw_string output;
    uint8_t input[FW_RCON_FRAME_LIMIT];
} connection;

struct fw_rcon_server {
    fw_rcon_owner owner;
    fw_switchboard board;
    bool has_password;
    uint8_t digest[crypto_generichash_BYTES];
    FW_ARRAY(connection *) connections; // In the order they came
    const connection *running;
    uint32_t turns;
    bool holds_output; // Until a gap has passed
    fw_rcon_suspects suspects;
    double complaints_end;

    // This turn
    fw_rcon_ban_rules rules;
    double now;
    int commands_left;
};

fw_rcon_server *fw_rcon_server_open(const fw_address *local, const fw_rcon_owner *owner, fw_error *error) {
    fw_switchboard board;
    if (!fw_start_cryptography(error) || !fw_switchboard_open(&board, local, error)) {
        return NULL;
    }
    fw_rcon_server *server = FW_NEW(FW_MEM_NET, fw_rcon_server);
    server->owner = *owner;
    server->board = board;
    return server;
}

static void clear_away(fw_rcon_server *server, bool all) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < server->connections.count; i++) {
        connection *client = server->connections.items[i];
        if (all && client->sent < client->output.count) { // Such as the answer to `quit`
            fw_caller_send(&client->caller, client->output.items + client->sent, client->output.count - client->sent);
        }
        if (all || client->is_over) {
            fw_caller_close(&client->caller);
            fw_array_free(&client->output);
            fw_free(client);
        } else {
            server->connections.items[kept++] = client;
        }
    }
    server->connections.count = kept;
}

void fw_rcon_server_close(fw_rcon_server *server) {
    clear_away(server, true);
    fw_switchboard_close(&server->board);
    fw_array_free(&server->connections);
    fw_array_free(&server->suspects);
    fw_free(server);
}

const fw_address *fw_rcon_server_address(const fw_rcon_server *server) {
    return &server->board.address;
}

int fw_rcon_server_descriptor(const fw_rcon_server *server) {
    return server->board.descriptor;
}

// Digests are compared, so the time tells neither the password's length nor how much of a guess was right.
static bool is_password(const fw_rcon_server *server, const char *text, size_t length) {
    uint8_t digest[sizeof server->digest];
    crypto_generichash(digest, sizeof digest, (const uint8_t *)text, length, NULL, 0);
    return crypto_verify_32(digest, server->digest) == 0 && server->has_password;
}

void fw_rcon_server_set_password(fw_rcon_server *server, const char *password) {
    if (is_password(server, password, strlen(password))) {
        return;
    }
    crypto_generichash(server->digest, sizeof server->digest, (const uint8_t *)password, strlen(password), NULL, 0);
    server->has_password = *password != 0;
    server->suspects.count = 0;
    for (uint32_t i = 0; i < server->connections.count; i++) {
        connection *client = server->connections.items[i];
        client->is_over |= client->is_operator && client != server->running;
    }
}

static bool is_barred(const fw_rcon_server *server, const fw_address *peer) {
    const fw_rcon_owner *owner = &server->owner;
    return owner->refuses(owner->user, peer) ||
           (fw_rcon_is_banned(&server->suspects, &server->rules, peer, server->now) &&
            !owner->trusts(owner->user, peer));
}

static int count_guests(const fw_rcon_server *server, const fw_address *host) {
    int count = 0;
    for (uint32_t i = 0; i < server->connections.count; i++) {
        const connection *client = server->connections.items[i];
        count += !client->is_operator && (!host || fw_same_host(host, &client->caller.peer));
    }
    return count;
}

// The oldest guest of the host that has the most gives way, so a host that crowds in only displaces itself.
static void make_room_for_guest(fw_rcon_server *server) {
    if (count_guests(server, NULL) < FW_RCON_GUEST_LIMIT) {
        return;
    }
    uint32_t chosen = 0;
    int most = 0;
    for (uint32_t i = 0; i < server->connections.count; i++) {
        const connection *client = server->connections.items[i];
        int count = client->is_operator ? 0 : count_guests(server, &client->caller.peer);
        chosen = count > most ? i : chosen;
        most = count > most ? count : most;
    }
    server->connections.items[chosen]->is_over = true;
    clear_away(server, false);
}

static void make_room_for_operator(fw_rcon_server *server) {
    connection *idlest = NULL;
    int count = 0;
    for (uint32_t i = 0; i < server->connections.count; i++) {
        connection *client = server->connections.items[i];
        if (client->is_operator && !client->is_over) {
            idlest = !idlest || client->active_at < idlest->active_at ? client : idlest;
            count++;
        }
    }
    if (idlest && count >= FW_RCON_OPERATOR_LIMIT) {
        idlest->is_over = true;
    }
}

static void accept_guests(fw_rcon_server *server) {
    fw_caller caller;
    for (int i = 0; i < ACCEPTS_A_TURN && fw_switchboard_accept(&server->board, &caller); i++) {
        if (is_barred(server, &caller.peer)) {
            fw_caller_close(&caller);
            continue;
        }
        make_room_for_guest(server);
        connection *client = FW_NEW(FW_MEM_NET, connection);
        client->caller = caller;
        client->active_at = server->now;
        fw_array_push(&server->connections, FW_MEM_NET, client);
    }
}

static void complain(fw_rcon_server *server, const connection *client, const char *text) {
    if (server->complaints_end - server->now < COMPLAINT_BURST) {
        server->complaints_end = fmax(server->complaints_end, server->now) + 1;
        char address[FW_ADDRESS_TEXT_SIZE];
        fw_warn("rcon from %s: %s", fw_address_print(&client->caller.peer, address), text);
    }
}

static void reply(connection *client, int32_t id, int32_t type, const char *body, size_t length) {
    fw_write_rcon_frames(&client->output, &(fw_rcon_frame){id, type, body, length});
}

static void refuse(connection *client) {
    reply(client, FW_RCON_REFUSED_ID, FW_RCON_VERDICT, "", 0);
    client->is_ending = true;
}

static void take_login(fw_rcon_server *server, connection *client, const fw_rcon_frame *frame) {
    const fw_address *peer = &client->caller.peer;
    reply(client, frame->id, FW_RCON_OUTPUT, "", 0);
    if (is_barred(server, peer)) {
        refuse(client);
    } else if (is_password(server, frame->body, frame->length)) {
        if (!client->is_operator) {
            make_room_for_operator(server);
        }
        client->is_operator = true;
        fw_rcon_forgive(&server->suspects, peer);
        reply(client, frame->id, FW_RCON_VERDICT, "", 0);
    } else {
        bool bans = !server->owner.trusts(server->owner.user, peer) &&
                    fw_rcon_count_failure(&server->suspects, &server->rules, peer, server->now);
        complain(server, client, bans ? "wrong password; the address is now banned from rcon" : "wrong password");
        refuse(client);
    }
}

static void run_command(fw_rcon_server *server, connection *client, const fw_rcon_frame *frame) {
    fw_string output = {0};
    server->commands_left--;
    server->running = client;
    server->owner.run(server->owner.user, &client->caller.peer, frame->body, &output);
    server->running = NULL;
    reply(client, frame->id, FW_RCON_OUTPUT, output.items, output.count);
    fw_array_free(&output);
}

static void take_frame(fw_rcon_server *server, connection *client, const fw_rcon_frame *frame) {
    if (frame->type == FW_RCON_LOGIN) {
        take_login(server, client, frame);
    } else if (!client->is_operator || server->owner.refuses(server->owner.user, &client->caller.peer)) {
        refuse(client);
    } else if (frame->type == FW_RCON_COMMAND) {
        run_command(server, client, frame);
    } else {
        // The end mark. Clients that were written for Valve's server wait for the second frame too.
        reply(client, frame->id, FW_RCON_OUTPUT, "", 0);
        if (frame->type == FW_RCON_OUTPUT) {
            reply(client, frame->id, FW_RCON_OUTPUT, "\0\1\0", 4);
        }
    }
    client->active_at = client->is_operator ? server->now : client->active_at;
}

// True if whole frames are left for a later turn.
static bool take_frames(fw_rcon_server *server, connection *client) {
    fw_reader stream = fw_reader_of(client->input, client->received), taken = stream;
    fw_rcon_frame frame;
    fw_rcon_reading reading = fw_read_rcon_frame(&stream, &frame);
    for (int count = 0; reading == FW_RCON_WHOLE && count < FRAMES_A_TURN; count++) {
        bool must_wait = client->output.count >= KEPT_OUTPUT_SIZE ||
                         (client->is_operator && frame.type == FW_RCON_COMMAND && server->commands_left == 0);
        if (must_wait || client->is_ending) {
            break;
        }
        take_frame(server, client, &frame);
        taken = stream;
        reading = fw_read_rcon_frame(&stream, &frame);
    }
    sodium_memzero(client->input, taken.position);
    client->received = (uint32_t)fw_reader_left(&taken);
    memmove(client->input, client->input + taken.position, client->received);
    if (reading == FW_RCON_BROKEN) {
        complain(server, client, "a malformed frame, or one of over 4096 bytes");
    }
    client->is_ending |= reading == FW_RCON_BROKEN || (reading == FW_RCON_PARTIAL && client->input_has_ended);
    return reading == FW_RCON_WHOLE;
}

static void release_output(const fw_rcon_server *server, connection *client) {
    if (client->released < client->output.count && 1000 * (server->now - client->released_at) >= GAP_MILLISECONDS) {
        fw_reader rest = fw_reader_of(client->output.items + client->released, client->output.count - client->released);
        fw_read_rcon_frame(&rest, &(fw_rcon_frame){0});
        client->released += (uint32_t)(++client->releases > LONE_FRAMES ? rest.size : rest.position);
        client->released_at = server->now;
    }
}

static void send_output(const fw_rcon_server *server, connection *client) {
    uint32_t left = client->released - client->sent;
    int count = left ? fw_caller_send(&client->caller, client->output.items + client->sent,
                                      left < BYTES_A_TURN ? left : BYTES_A_TURN)
                     : 0;
    client->is_over |= count < 0;
    if (count > 0) {
        client->sent += (uint32_t)count;
        client->active_at = client->is_operator ? server->now : client->active_at;
    }
    if (client->sent == client->output.count) {
        client->sent = client->released = client->releases = client->output.count = 0;
        client->is_over |= client->is_ending;
        if (client->output.capacity > KEPT_OUTPUT_SIZE) {
            fw_array_free(&client->output);
        }
    }
}

static void serve_connection(fw_rcon_server *server, connection *client) {
    bool has_frames = false;
    if (!client->is_ending) {
        int count = fw_caller_receive(&client->caller, client->input + client->received,
                                      sizeof client->input - client->received);
        client->input_has_ended |= count < 0;
        client->received += count > 0 ? (uint32_t)count : 0;
        has_frames = take_frames(server, client);
    }
    release_output(server, client);
    send_output(server, client);
    // A frame that waits can go on as soon as there is room for its answer, or at the alarm.
    bool reads = !client->is_ending && !client->input_has_ended && !has_frames;
    fw_caller_await(&server->board, &client->caller, reads,
                    client->sent < client->released || (has_frames && client->output.count == 0));
}

void fw_rcon_serve(fw_rcon_server *server, const fw_rcon_ban_rules *rules, double now) {
    server->rules = *rules;
    server->now = now;
    server->commands_left = FW_RCON_COMMANDS_A_TURN;
    if (server->holds_output || fw_switchboard_has_work(&server->board)) {
        server->holds_output = false;
        accept_guests(server);
        server->turns++; // So that each is first in turn
        for (uint32_t i = 0; i < server->connections.count; i++) {
            connection *client = server->connections.items[(server->turns + i) % server->connections.count];
            if (!client->is_over) {
                serve_connection(server, client);
                server->holds_output |= client->sent == client->released && client->output.count > 0;
            }
        }
        fw_switchboard_set_alarm(&server->board, server->holds_output ? GAP_MILLISECONDS + 1 : 0);
    }
    for (uint32_t i = 0; i < server->connections.count; i++) {
        connection *client = server->connections.items[i];
        double waited = now - client->active_at;
        client->is_over |= client->is_operator ? client->output.count > 0 && waited > FW_RCON_STALL_SECONDS
                                               : waited > FW_RCON_LOGIN_SECONDS;
    }
    clear_away(server, false);
}
