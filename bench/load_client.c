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
};
#define FULL_MOVE 450.0f
#define BLOCKED_SPEED 150.0f
// Ticks, as the real client has them.
#define COMMAND_MARGIN 0.75
#define FIRST_MARGIN 2.0

typedef struct made_command {
    fw_sent_command sent;
    double clock_offset;
} made_command;

struct load_client {
    load_commons *commons;
    int index;
    fw_port *port;
    fw_dialer *dialer;
    fw_channel *channel;
    fw_channel_stats counted;
    fw_replica *replica; // It stays empty if the client skims
    skimmer *skimmer;
    bool skims;
    int64_t ticks;

    FW_ARRAY(bool) is_seen_player; // By object
    uint32_t players_seen;
    bool is_playing, is_dead;
    int64_t snapshot_tick, answered_tick;
    int view_serial;
    float speed;

    fw_random random;
    float yaw, turn; // Degrees, and degrees a step
    int64_t turn_period;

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
    fail(client, ending->text);
}

static void take_message(void *user, int slot, fw_reader bytes) {
    (void)slot;
    load_client *client = user;
    fw_session_message message;
    if (fw_read_session_message(bytes, &message) && message.kind == FW_SESSION_MAP) {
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
    client->answered_tick = own->tick;
}

static bool decode(load_client *client, fw_reader bytes, fw_snapshot *snapshot, fw_owner_state *own, bool *has_own) {
    fw_replica *replica = client->replica;
    if (fw_replica_decode(replica, bytes, snapshot) != FW_DECODED || !fw_replica_store(replica, snapshot)) {
        return false;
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
    return true;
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
    if (!(client->skimmer ? skimmer_read(client->skimmer, bytes, snapshot, &own, &has_own)
                          : client->replica && decode(client, bytes, snapshot, &own, &has_own))) {
        fail(client, "a snapshot cannot be decoded");
        return;
    }
    if (is_late) {
        return;
    }
    client->snapshot_tick = fw_replica_info(client->replica)->first_tick + snapshot->stamp - 1;
    if (has_own) {
        take_own_state(client, &own);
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

load_client *load_client_open(load_commons *commons, int index, bool skims, double now) {
    load_client *client = FW_NEW(FW_MEM_GENERAL, load_client);
    client->commons = commons;
    client->index = index;
    client->skims = skims;
    client->random = (fw_random){(uint64_t)index};
    fw_address local = fw_address_v4(127, 0, (uint8_t)(1 + index / 250), (uint8_t)(1 + index % 250), 0);
    fw_dialer_options options = {
        .server = commons->server,
        .version = FW_PROTOCOL_VERSION,
        .handler = {client, take_channel, take_payload, take_message, .ended = take_ending},
    };
    client->port = fw_udp_port_open(&local, &commons->fault);
    client->dialer = client->port ? fw_dialer_new(client->port, &options, now, &commons->fault) : NULL;
    if (!client->dialer) {
        load_client_close(client, now);
        return NULL;
    }
    return client;
}

void load_client_close(load_client *client, double now) {
    fw_dialer_free(client->dialer, now, "the benchmark is over");
    if (client->port) {
        client->port->close(client->port);
    }
    skimmer_destroy(client->skimmer);
    fw_replica_destroy(client->replica);
    fw_array_free(&client->is_seen_player);
    fw_free(client);
}
