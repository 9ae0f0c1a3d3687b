#include "load_client.h"

#include "base/hash.h"
#include "base/text.h"
#include "client/clock.h"
#include "net/dialer.h"
#include "net/session_messages.h"
#include "replica/commands.h"
#include "replica/replica.h"

enum {
    HISTORY = 256, // Commands
    COMMANDS_PER_TURN = 8,
    PACKET_HEADERS = 28,
    // The player's habits are counted in steps, whatever the tick rate.
    STEPS_PER_SECOND = 64,
    TURN_STEPS = 32,
    WEAVE_STEPS = 48,
    JUMP_STEPS = 128,
    JUMP_HELD_STEPS = 4,
    AIM_STEPS = 8,
    WEAPON_STEPS = 200,
    NEXT_WEAPON_IMPULSE = 10,
};
#define FULL_MOVE 450.0f
#define FIRING_RANGE 600.0f
#define BLOCKED_SPEED 150.0f
// Ticks, as the real client has them.
#define COMMAND_MARGIN 0.75
#define FIRST_MARGIN 2.0

typedef struct made_command {
    fw_sent_command sent;
    double clock_offset;
} made_command;

struct load_client {
    fw_port tap; // Over `port`
    fw_datagram last_packet;
    load_commons *commons;
    int index;
    fw_port *port;
    fw_dialer *dialer;
    fw_channel *channel;
    fw_channel_stats counted;
    fw_replica *replica; // It stays empty if the client skims
    skimmer *skimmer;
    bool skims, is_leaving;
    int64_t ticks;
    double now, heard_at;

    FW_ARRAY(bool) is_seen_player; // By object
    uint32_t players_seen;
    bool is_playing, is_dead;
    uint32_t slot;
    fw_vec3 origin;
    int64_t snapshot_tick, answered_tick;
    int view_serial;
    float speed;

    fw_random random;
    float yaw, turn; // Degrees, and degrees a step
    int64_t turn_period;
    bool has_target;
    fw_angles aim;

    fw_steered_clock clock;
    int64_t last_tick;
    uint32_t made, answered;
    made_command history[HISTORY];
};

static void fail(load_client *client, const char *cause) {
    if (!*client->commons->fault.message) {
        fw_error_set(&client->commons->fault, "client %d: %s", client->index, cause);
    }
}

static void take_channel(void *user, int slot, fw_channel *channel) {
    (void)slot;
    load_client *client = user;
    client->channel = channel;
    char name[32];
    fw_format(name, sizeof name, "load%d", client->index);
    fw_send_session_message(channel, &(fw_session_message){FW_SESSION_SETTING, .name = "name", .text = name});
}

static void take_ending(void *user, int slot, const fw_ending *ending) {
    (void)slot;
    load_client *client = user;
    client->channel = NULL;
    if (!client->is_leaving) {
        fail(client, ending->text);
    }
}

static void forget_map(load_client *client) {
    fw_replica_destroy(client->replica);
    client->replica = NULL;
    client->commons->playing -= client->is_playing;
    client->is_playing = false;
    client->is_seen_player.count = client->players_seen = client->made = client->answered = 0;
    client->clock = (fw_steered_clock){0};
}

static void take_message(void *user, int slot, fw_reader bytes) {
    (void)slot;
    load_client *client = user;
    fw_session_message message;
    if (fw_read_session_message(bytes, &message) && message.kind == FW_SESSION_MAP) {
        if (client->commons->audit) {
            forget_map(client);
        }
        fw_send_session_message(client->channel, &(fw_session_message){FW_SESSION_READY, .serial = message.serial});
    } else if (fw_read_u8(&bytes) == FW_MESSAGE_WORLD) {
        fw_error error = {"the map has changed"};
        fw_reader copy = bytes;
        if (client->replica || !(client->replica = fw_replica_create(&bytes, client->commons->registry, &error))) {
            fail(client, error.message);
        } else if (client->skims) {
            client->skimmer = skimmer_create(copy, client->commons->registry, &client->commons->lengths);
        }
    }
}

static void take_own_state(load_client *client, const fw_owner_state *own) {
    if (!client->is_playing) {
        client->is_playing = true;
        client->commons->playing++;
        client->last_tick = client->snapshot_tick;
        client->clock.offset = (double)(client->snapshot_tick - client->ticks) + FIRST_MARGIN;
    }
    if (own->view_serial != client->view_serial) {
        client->view_serial = own->view_serial;
        client->yaw = own->forced_view.yaw;
    }
    const fw_move_state *move = &own->player.move;
    client->commons->counts.deaths += move->dead && !client->is_dead;
    client->is_dead = move->dead;
    client->speed = fw_length(fw_v3(move->velocity.x, move->velocity.y, 0));
    client->slot = own->player.entity.index;
    client->origin = move->origin;
    client->answered_tick = own->tick;
}

static fw_decoding decode(load_client *client, fw_reader bytes, fw_snapshot *snapshot, fw_owner_state *own,
                          bool *has_own) {
    fw_replica *replica = client->replica;
    fw_decoding result = replica ? fw_replica_decode(replica, bytes, snapshot) : FW_DECODING_OTHER_MAP;
    if (result != FW_DECODED || !fw_replica_store(replica, snapshot)) {
        return result == FW_DECODED ? FW_DECODING_MALFORMED : result;
    }
    const fw_schema *schema = fw_replica_schema(replica);
    uint32_t updated = 0;
    for (uint32_t i = 0; i < snapshot->updates.count; i++) {
        const fw_update *update = &snapshot->updates.items[i];
        fw_layout_kind kind = update->is_absent ? FW_LAYOUT_ENTITY : fw_layout_at(schema, update->layout)->kind;
        while (client->is_seen_player.count <= update->object) {
            fw_array_push(&client->is_seen_player, FW_MEM_GENERAL, false);
        }
        bool *is_seen = &client->is_seen_player.items[update->object];
        client->players_seen -= *is_seen;
        *is_seen = kind == FW_LAYOUT_PLAYER;
        client->players_seen += *is_seen;
        updated += *is_seen;
        if (kind == FW_LAYOUT_OWNER) {
            fw_replica_unpack(replica, fw_replica_version(replica, update->object, snapshot->stamp), own, NULL);
            *has_own = true;
        }
    }
    load_counts *counts = &client->commons->counts;
    counts->whole_snapshots++;
    counts->players_seen += client->players_seen;
    counts->players_updated += updated;
    return FW_DECODED;
}

static void time_commands(load_client *client, const fw_command_timing *timing) {
    for (uint32_t back = 0; timing->is_known && back < client->made && back < HISTORY; back++) {
        const made_command *command = &client->history[(client->made - back) % HISTORY];
        if (command->sent.command.tick == timing->tick) {
            fw_clock_sample(&client->clock, command->clock_offset + (double)(timing->arrival - timing->tick),
                            fw_replica_info(client->replica)->tick_rate);
            return;
        }
    }
}

static void take_payload(void *user, int slot, fw_reader bytes, bool is_late) {
    (void)slot;
    load_client *client = user;
    fw_snapshot *snapshot = &client->commons->snapshot;
    fw_owner_state own;
    bool has_own = false;
    fw_decoding result = FW_DECODING_MALFORMED;
    if (!client->skimmer) {
        result = decode(client, bytes, snapshot, &own, &has_own);
    } else if (skimmer_read(client->skimmer, bytes, snapshot, &own, &has_own)) {
        result = FW_DECODED;
    }
    if (result == FW_DECODING_MALFORMED) {
        fail(client, "a snapshot cannot be decoded");
    } else if (result == FW_DECODING_NO_BASELINE) {
        fw_buffer_of_bytes *message = &client->commons->scratch;
        fw_write_resync(message, snapshot->stamp);
        fw_channel_send_message(client->channel, message->items, message->count);
        client->commons->counts.resyncs++;
    }
    if (result != FW_DECODED || is_late) {
        return;
    }
    client->heard_at = client->now;
    client->snapshot_tick = fw_replica_info(client->replica)->first_tick + snapshot->stamp - 1;
    if (has_own) {
        take_own_state(client, &own);
    }
    if (client->commons->audit && client->is_playing) {
        audit_take_view(client->commons->audit, client->replica, snapshot->stamp, client->slot);
    }
    time_commands(client, &snapshot->timing);
    load_counts *counts = &client->commons->counts;
    counts->snapshots++;
    counts->speed += client->speed;
    counts->command_age += (double)(client->snapshot_tick - client->answered_tick);
}

static fw_user_command think(load_client *client, double tick_rate) {
    static const float weave[] = {0, FULL_MOVE, 0, -FULL_MOVE};
    double steps_per_tick = STEPS_PER_SECOND / tick_rate;
    double steps = client->index * 37 + client->made * steps_per_tick;
    int64_t step = (int64_t)steps;
    if (step / TURN_STEPS != client->turn_period) {
        client->turn_period = step / TURN_STEPS;
        client->turn = client->speed > BLOCKED_SPEED ? fw_random_between(&client->random, -1.5f, 1.5f)
                                                     : fw_random_between(&client->random, 3, 7);
    }
    client->yaw = fw_wrap_angle(client->yaw + client->turn * (float)steps_per_tick);
    return (fw_user_command){
        .view_angles = {.pitch = (float)(10 * sin(steps / 40)), .yaw = client->yaw},
        .forward = FULL_MOVE,
        .side = weave[step / WEAVE_STEPS % 4],
        .buttons = step % JUMP_STEPS < JUMP_HELD_STEPS ? FW_BUTTON_JUMP : 0,
    };
}

// Aims at the nearest player, if any is in range.
static void choose_target(load_client *client) {
    const fw_schema *schema = fw_replica_schema(client->replica);
    float nearest = FIRING_RANGE;
    for (uint32_t object = 0; object < client->is_seen_player.count; object++) {
        fw_version version = fw_replica_version(client->replica, object, UINT32_MAX);
        if (version.is_absent || fw_layout_at(schema, version.layout)->kind != FW_LAYOUT_PLAYER) {
            continue;
        }
        fw_player_state other;
        fw_replica_unpack(client->replica, version, &other, NULL);
        fw_vec3 way = fw_sub(other.origin, client->origin);
        if (other.entity.index != client->slot && !other.dead && fw_length(way) < nearest) {
            nearest = fw_length(way);
            client->aim = fw_direction_to_angles(way);
        }
    }
    client->has_target = nearest < FIRING_RANGE;
}

// With each weapon in turn.
static void fight(load_client *client, fw_user_command *command) {
    if (client->made % AIM_STEPS == 0) {
        choose_target(client);
    }
    if (client->has_target) {
        command->view_angles = client->aim;
        command->buttons |= FW_BUTTON_ATTACK;
    }
    command->impulse = client->made % WEAPON_STEPS == 0 ? NEXT_WEAPON_IMPULSE : 0;
}

static void make_commands(load_client *client, double tick_rate) {
    fw_steered_clock *clock = &client->clock;
    if (clock->samples > 0) {
        fw_clock_steer(clock, clock->mean + fw_clock_margin(clock) + COMMAND_MARGIN, 1 / tick_rate, tick_rate);
    }
    int64_t newest = (int64_t)((double)client->ticks + clock->offset);
    if (newest - client->last_tick > COMMANDS_PER_TURN) {
        client->last_tick = newest - COMMANDS_PER_TURN;
    }
    while (client->last_tick < newest) {
        fw_user_command command = think(client, tick_rate);
        if (client->commons->audit) {
            fight(client, &command);
        }
        command.number = ++client->made;
        command.tick = ++client->last_tick;
        fw_view_time seen = {client->snapshot_tick - 1, client->snapshot_tick, fw_random_between(&client->random, 0, 1),
                             1};
        client->history[client->made % HISTORY] = (made_command){{command, client->view_serial, seen}, clock->offset};
        client->commons->counts.commands++;
    }
}

// Every command that no snapshot has answered yet.
static void send_commands(load_client *client, double now) {
    while (client->made - client->answered > FW_COMMANDS_PER_PAYLOAD ||
           (client->answered < client->made &&
            client->history[(client->answered + 1) % HISTORY].sent.command.tick <= client->answered_tick)) {
        client->answered++;
    }
    fw_command_batch batch;
    batch.epoch = fw_replica_info(client->replica)->epoch;
    batch.count = client->made - client->answered;
    for (uint32_t i = 0; i < batch.count; i++) {
        batch.items[i] = client->history[(client->answered + 1 + i) % HISTORY].sent;
    }
    fw_buffer_of_bytes *bytes = &client->commons->scratch;
    fw_write_commands(bytes, &batch);
    fw_channel_send_payload(client->channel, now, bytes->items, bytes->count, 0);
}

static void count_traffic(load_client *client) {
    fw_channel_stats now = fw_channel_stats_of(client->channel), before = client->counted;
    uint64_t down = now.packets_received - before.packets_received, up = now.packets_sent - before.packets_sent;
    load_counts *counts = &client->commons->counts;
    counts->down_packets += (double)down;
    counts->up_packets += (double)up;
    counts->down_bytes += (double)(now.bytes_received - before.bytes_received - down * PACKET_HEADERS);
    counts->up_bytes += (double)(now.bytes_sent - before.bytes_sent - up * PACKET_HEADERS);
    client->counted = now;
}

void load_client_turn(load_client *client, double now, int64_t ticks) {
    client->ticks = ticks;
    client->now = now;
    fw_dialer_poll(client->dialer, now);
    if (client->channel && client->replica) {
        if (client->is_playing) {
            make_commands(client, fw_replica_info(client->replica)->tick_rate);
        }
        send_commands(client, now);
    }
    fw_dialer_flush(client->dialer, now);
    if (client->channel) {
        count_traffic(client);
    }
}

static int receive_tapped(fw_port *tap, double now, fw_datagram *datagrams, int capacity) {
    fw_port *port = ((load_client *)tap)->port;
    return port->receive(port, now, datagrams, capacity);
}

static void send_tapped(fw_port *tap, double now, const fw_datagram *datagrams, int count) {
    load_client *client = (load_client *)tap;
    if (count > 0) {
        client->last_packet = datagrams[0];
    }
    client->port->send(client->port, now, datagrams, count);
}

load_client *load_client_open(load_commons *commons, int index, bool skims, double now) {
    load_client *client = FW_NEW(FW_MEM_GENERAL, load_client);
    client->tap = (fw_port){.receive = receive_tapped, .send = send_tapped};
    client->commons = commons;
    client->index = index;
    client->skims = skims;
    client->heard_at = now;
    client->random = (fw_random){(uint64_t)index};
    fw_address local = fw_address_v4(127, 0, (uint8_t)(1 + index / 250), (uint8_t)(1 + index % 250), 0);
    fw_dialer_options options = {
        .server = commons->server,
        .version = FW_PROTOCOL_VERSION,
        .handler = {client, take_channel, take_payload, take_message, .ended = take_ending},
    };
    fw_port *port = fw_udp_port_open(&local, &commons->fault);
    client->port = port ? fw_link_model_open(port, commons->link, port->address.port) : NULL;
    client->dialer = client->port ? fw_dialer_new(&client->tap, &options, now, &commons->fault) : NULL;
    if (!client->dialer) {
        load_client_close(client, now);
        return NULL;
    }
    return client;
}

void load_client_close(load_client *client, double now) {
    client->is_leaving = true;
    client->commons->playing -= client->is_playing;
    fw_dialer_free(client->dialer, now, "the benchmark is over");
    if (client->port) {
        client->port->close(client->port);
    }
    skimmer_destroy(client->skimmer);
    fw_replica_destroy(client->replica);
    fw_array_free(&client->is_seen_player);
    fw_free(client);
}

void load_client_vanish(load_client *client, double now) {
    fw_link_model_set(client->port, (fw_link_conditions){.loss = 1});
    load_client_close(client, now);
}

void load_client_send(load_client *client, const fw_session_message *message) {
    if (client->channel && client->is_playing) {
        fw_send_session_message(client->channel, message);
    }
}

double load_client_heard_at(const load_client *client) {
    return client->heard_at;
}

fw_port *load_client_port(const load_client *client) {
    return client->port;
}

const fw_datagram *load_client_last_packet(const load_client *client) {
    return &client->last_packet;
}
