// A long match in virtual time: a dedicated arena with bots, its map cycle, and whole client engines that come and go
// over bad links in memory.
#include <inttypes.h>
#include <stdio.h>

#include "arena.h"
#include "audit.h"
#include "base/log.h"
#include "bench.h"
#include "engine/internal.h"
#include "net/link_model.h"
#include "net/memory_network.h"

// The rest of the time is spent on one map, to show what grows within a map.
#define CYCLING_SHARE 0.75
#define PLACE_TOLERANCE 0.05f // Units. Players' places are rounded
#define CYCLE_ALLOWANCE (64.0 * 1024)
#define LONG_MAP_ALLOWANCE (128.0 * 1024)

enum {
    TICK_RATE = 64,
    BOTS = 8,
    GUESTS = 3,
    SLOTS = 16,
    LONG_MAP_READINGS = 6,
    EXIT_LIMIT = 64,
    WARNINGS_SHOWN = 10,
    // A client costs more than the server does, so they come only for so many maps' time in each period.
    VISITING_MAPS = 2,
    VISITING_PERIOD = 9,
    // Seconds
    CHAT_TIME = 2,
    TIMEOUT = 5,
    PATIENCE = 20, // For a connection, a roster or a map change
};

typedef struct soak soak;

typedef struct node {
    fw_port lent; // What the engine gets of `wire`, which outlasts its connections and follows the soak's clock
    fw_port *wire;
    soak *run;
    fw_game game;
    fw_engine *engine;
} node;

typedef struct guest {
    node node;
    bool is_present, is_frozen;
    double next_move; // When it comes or goes
    double heard_at;
    fw_stamp stamp;
    int roster_lag[SLOTS + 1]; // Seconds for which an entry has differed from the server's
} guest;

struct soak {
    double seconds, map_seconds;
    int wanted_changes, cycle_length;
    char folder[FW_OS_PATH_SIZE];
    fw_memory_network network;
    node server;
    guest guests[GUESTS];
    fw_random random;
    double now, map_started, next_reading;
    uint32_t generation;
    int changes;
    uint64_t visits, lines, places_compared, warnings;
    double guest_seconds, bot_ticks;
    fw_vec3 places[AUDIT_ROWS][SLOTS + 1];
    bool leaks; // On purpose, which the readings should then show
    void *leaked;
    memory_series cycles, long_map;
    fw_error fault;
    step_audit audit;
};

static int receive_lent(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    (void)now;
    node *self = (node *)port;
    return self->wire->receive(self->wire, self->run->now, datagrams, capacity);
}

static void send_lent(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    (void)now;
    node *self = (node *)port;
    self->wire->send(self->wire, self->run->now, datagrams, count);
}

static void give_back(fw_port *port) {
    (void)port;
}

static fw_port *lend_port(void *user, const fw_address *local, fw_error *error) {
    (void)local, (void)error;
    return &((node *)user)->lent;
}

static void take_line(fw_log_level level, const char *line, void *user) {
    soak *run = user;
    if (level == FW_LOG_ERROR && !*run->fault.message) {
        fw_error_set(&run->fault, "%s", line);
    }
    if (level == FW_LOG_WARNING && run->warnings++ < WARNINGS_SHOWN) {
        fprintf(stderr, "%s\n", line);
    }
    audit_take_line(&run->audit, line);
}

// Runs, weaves and jumps, and fires at the nearest player with each weapon in turn.
static void play(fw_client *client, fw_user_command *command) {
    const fw_player *own = fw_client_player(client);
    uint32_t step = command->number;
    command->view_angles = (fw_angles){.yaw = (float)(step % 720) / 2};
    command->forward = 320;
    command->side = step % 128 < 64 ? 200 : -200;
    command->buttons = step % 97 < 3 ? FW_BUTTON_JUMP : 0;
    command->impulse = step % 300 == 0 ? 10 : 0;
    float nearest = 1000;
    for (const fw_mirrored *other = NULL; own && (other = fw_mirror_next_player(&client->map.mirror, other));) {
        fw_vec3 way = fw_sub(other->shown.pose.origin, own->move.origin);
        if (!fw_entity_equal(other->shown.entity, own->entity) && fw_length(way) < nearest) {
            nearest = fw_length(way);
            command->view_angles = fw_direction_to_angles(way);
            command->buttons |= FW_BUTTON_ATTACK;
        }
    }
}

static bool start_node(soak *run, node *self, const bench_arguments *arguments, int number, const char *commands) {
    static const fw_link_conditions links[GUESTS + 1] = {
        {.lag = 0},
        {.lag = 0.01},
        {.lag = 0.04, .jitter = 0.01, .loss = 0.02},
        {.lag = 0.1, .jitter = 0.03, .loss = 0.1, .duplication = 0.02, .reordering = 0.02},
    };
    fw_address address = fw_address_v4(10, 0, 0, (uint8_t)(1 + number), FW_DEFAULT_PORT);
    *self = (node){{receive_lent, send_lent, give_back, .address = address}, .run = run, .game = arena_create()};
    self->wire = fw_link_model_open(fw_memory_port_open(&run->network, &address), links[number], (uint64_t)number);
    self->game.client.create_move = play;
    self->engine = fw_engine_create(
        &(fw_engine_desc){&self->game, number ? FW_ROLE_LISTEN : FW_ROLE_DEDICATED, arguments->content,
                          arguments->content_count, .user_folder = number ? NULL : run->folder, .commands = commands});
    if (self->engine) {
        fw_engine_set_port_opener(self->engine, (fw_port_opener){self, lend_port});
        fw_engine_frame(self->engine, 0, NULL);
    }
    return self->engine != NULL;
}

static void stop_node(node *self) {
    if (self->wire) {
        fw_engine_destroy(self->engine);
        self->wire->close(self->wire);
        arena_destroy(&self->game);
    }
}

static void tell(const node *self, const char *format, ...) FW_PRINTF(2, 3);
static void tell(const node *self, const char *format, ...) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    fw_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    fw_console_queue(fw_engine_console(self->engine), text);
}

static void note_players(soak *run) {
    const fw_server *server = run->server.engine->server;
    for (uint32_t i = 0; i < server->players.count; i++) {
        run->bot_ticks += server->players.items[i]->shared.is_bot;
    }
    int64_t stamp = server->world->tick - server->world->desc.first_tick + 1;
    for (uint32_t i = 0; stamp % AUDIT_PERIOD == 0 && i < server->players.count; i++) {
        const fw_player *player = &server->players.items[i]->shared;
        run->places[stamp / AUDIT_PERIOD % AUDIT_ROWS][player->entity.index] = player->move.origin;
    }
}

// The digests are of what the server has published. This holds a client against the world itself.
static void compare_places(soak *run, const fw_replica *replica, fw_stamp stamp) {
    for (uint32_t object = 0; object < fw_replica_object_limit(replica); object++) {
        fw_version version = fw_replica_version(replica, object, stamp);
        if (!version.is_absent && fw_layout_at(fw_replica_schema(replica), version.layout)->kind == FW_LAYOUT_PLAYER) {
            fw_player_state state;
            fw_replica_unpack(replica, version, &state, NULL);
            fw_vec3 truth = run->places[stamp / AUDIT_PERIOD % AUDIT_ROWS][state.entity.index];
            run->places_compared++;
            if (fw_distance(state.origin, truth) > PLACE_TOLERANCE) {
                fw_error_set(&run->fault, "a client has player %u %.2f units from their place", state.entity.index,
                             fw_distance(state.origin, truth));
            }
        }
    }
}

static void compare_roster(soak *run, guest *self) {
    const fw_client_map *map = &self->node.engine->client->map;
    const fw_world *world = fw_engine_world(run->server.engine);
    for (uint32_t slot = 1; slot <= SLOTS && slot < map->roster.count; slot++) {
        const fw_player_info *known = &map->roster.items[slot];
        const fw_player_info *truth = fw_player_info_of(world, fw_record_at(world, slot)->handle);
        bool agrees = truth ? strcmp(known->name, truth->name) == 0 && known->score == truth->score : !*known->name;
        self->roster_lag[slot] = agrees ? 0 : self->roster_lag[slot] + 1;
        if (self->roster_lag[slot] > PATIENCE) {
            fw_error_set(&run->fault, "a client's roster is wrong about player %u", slot);
        }
    }
}

static void run_guest(soak *run, guest *self) {
    fw_engine *engine = self->node.engine;
    fw_engine_frame(engine, 1.0 / TICK_RATE, NULL);
    const fw_client_map *map = &engine->client->map;
    fw_stamp stamp = map->stamps.count ? map->stamps.items[map->stamps.count - 1] : 0;
    if (stamp != self->stamp && fw_client_is_playing(engine->client)) {
        self->heard_at = run->now;
        if (audit_take_view(&run->audit, map->mirror.replica, stamp, map->prediction.confirmed.player.entity.index)) {
            compare_places(run, map->mirror.replica, stamp);
        }
    }
    self->stamp = stamp;
    if (run->now - self->heard_at > PATIENCE) {
        fw_error_set(&run->fault, "a client has had no snapshot for %d s: %s", PATIENCE, fw_engine_farewell(engine));
    }
}

static void leave(guest *self) {
    tell(&self->node, "disconnect");
    fw_engine_frame(self->node.engine, 0, NULL);
    self->is_present = self->is_frozen = false;
}

// A visit lasts up to a map's time. One in four ends in silence.
static void come_or_go(soak *run, guest *self) {
    double span = run->map_seconds * fw_random_between(&run->random, 0.1f, 1);
    if (self->is_frozen) {
        leave(self);
    } else if (!self->is_present) {
        tell(&self->node, "connect 10.0.0.1");
        *self = (guest){self->node, .is_present = true, .heard_at = run->now};
        run->visits++;
    } else if (fw_random_below(&run->random, 4) == 0) {
        self->is_frozen = true;
        span = 2 * TIMEOUT;
    } else {
        leave(self);
        span *= fw_random_below(&run->random, 2); // It may be back at once
    }
    self->next_move = run->now + span;
}

// Memory is read with no client connected, so they leave shortly before.
static void direct_guest(soak *run, guest *self) {
    bool is_playing = self->is_present && !self->is_frozen && fw_client_is_playing(self->node.engine->client);
    if (fmod(run->now / run->map_seconds, VISITING_PERIOD) >= VISITING_MAPS ||
        run->now > run->next_reading - fmin(2 * TIMEOUT, run->map_seconds / 4)) {
        if (self->is_present) {
            leave(self);
        }
    } else if (run->now >= self->next_move) {
        come_or_go(run, self);
    } else if (is_playing) {
        run->guest_seconds++;
        compare_roster(run, self);
        if (fw_random_below(&run->random, 8) == 0) {
            run->lines++;
            tell(&self->node, run->lines % 2 ? "name guest%" PRIu64 : "say line %" PRIu64, run->lines);
        }
    }
}

// Or a client that walked through one would change the map out of turn.
static void close_exits(soak *run) {
    fw_world *world = fw_engine_world(run->server.engine);
    fw_entity exits[EXIT_LIMIT];
    int count = fw_find_all(world, "trigger_changelevel", NULL, exits, EXIT_LIMIT);
    for (int i = 0; i < count && i < EXIT_LIMIT; i++) {
        fw_remove(world, exits[i]);
    }
}

static void follow_maps(soak *run) {
    uint32_t generation = fw_engine_load_generation(run->server.engine);
    bool is_cycling = run->changes < run->wanted_changes;
    double long_map_period = run->seconds * (1 - CYCLING_SHARE) / LONG_MAP_READINGS;
    if (generation != run->generation) {
        run->generation = generation;
        run->map_started = run->now;
        close_exits(run);
        if (run->leaks) {
            run->leaked = fw_realloc(FW_MEM_GENERAL, run->leaked, (size_t)(2 * CYCLE_ALLOWANCE * (run->changes + 1)));
        }
        if (++run->changes % run->cycle_length == 0) {
            fw_array_push(&run->cycles, FW_MEM_GENERAL, read_own_memory());
        }
        run->next_reading = (run->changes + 1) % run->cycle_length == 0 ? run->now + run->map_seconds : INFINITY;
        if (run->changes == run->wanted_changes) {
            tell(&run->server, "mp_timelimit 0");
            run->next_reading = run->now + long_map_period;
        }
    } else if (is_cycling && run->now - run->map_started > run->map_seconds + PATIENCE) {
        fw_error_set(&run->fault, "the match does not end");
    } else if (!is_cycling && run->now >= run->next_reading) {
        fw_array_push(&run->long_map, FW_MEM_GENERAL, read_own_memory());
        run->next_reading += long_map_period;
    }
}

static bool play_through(soak *run, fw_error *error) {
    run->generation = fw_engine_load_generation(run->server.engine);
    close_exits(run);
    run->next_reading = run->cycle_length == 1 ? run->map_seconds : INFINITY;
    for (int64_t tick = 1; run->long_map.count < LONG_MAP_READINGS || run->now < run->seconds; tick++) {
        if (*run->fault.message || run->audit.wrong > 0) {
            return fw_fail(error, "%s, after %.0f s, on %s",
                           run->audit.wrong ? run->audit.first_fault.message : run->fault.message, run->now,
                           fw_engine_map_name(run->server.engine));
        }
        run->now = (double)tick / TICK_RATE;
        fw_engine_frame(run->server.engine, 1.0 / TICK_RATE, NULL);
        note_players(run);
        follow_maps(run);
        for (guest *self = run->guests; self < run->guests + GUESTS; self++) {
            if (tick % TICK_RATE == 0) {
                direct_guest(run, self);
            }
            if (self->is_present && !self->is_frozen) {
                run_guest(run, self);
            } else { // What it sent last goes on its way, and what comes is lost
                fw_datagram unread[8];
                receive_lent(&self->node.lent, 0, unread, FW_COUNT(unread));
            }
        }
    }
    return true;
}

static void report(const soak *run) {
    fw_client_stats sum = {0};
    for (int i = 0; i < GUESTS; i++) {
        fw_client_stats stats = fw_client_stats_of(run->guests[i].node.engine->client);
        sum.snapshots += stats.snapshots;
        sum.resyncs += stats.resyncs;
    }
    printf("{\"bench\":\"soak_simulated\",\"hours\":%.3f,\"map_changes\":%d,\"visits\":%" PRIu64
           ",\"client_hours\":%.3f,\"names_and_lines\":%" PRIu64,
           run->now / 3600, run->changes, run->visits, run->guest_seconds / 3600, run->lines);
    printf(",\"snapshots\":%" PRIu64 ",\"resyncs\":%" PRIu64 ",\"views\":%" PRIu64 ",\"views_compared\":%" PRIu64
           ",\"out_of_step\":%" PRIu64 ",\"places_compared\":%" PRIu64 ",\"warnings\":%" PRIu64,
           sum.snapshots, sum.resyncs, run->audit.views, run->audit.compared, run->audit.wrong, run->places_compared,
           run->warnings);
    printf(",\"mean_bots\":%.2f", run->bot_ticks / (run->now * TICK_RATE));
    print_memory_series("cycle", &run->cycles);
    print_memory_series("long_map", &run->long_map);
    printf(",\"cpu_s\":%.1f}\n", fw_os_thread_time());
}

static bool start(soak *run, const bench_arguments *arguments, char **maps, fw_error *error) {
    fw_string text = {0};
    for (int i = 0; i < run->cycle_length; i++) {
        fw_string_format(&text, "%s\n", maps[i]);
    }
    char path[FW_OS_PATH_SIZE];
    bool fine = bench_make_folder(run->folder, error) &&
                fw_format(path, sizeof path, "%s/cfg/mapcycle.txt", run->folder) &&
                fw_os_write_file(path, text.items, text.count, error);
    text.count = 0;
    fw_string_format(&text,
                     "maxplayers %d; sv_tickrate %d; bot_quota %d; mp_fraglimit 0; mp_timelimit %f; mp_chattime %d; "
                     "sv_timeout %d; sv_hibernate_when_empty 0; sv_showdigests %d; map %s",
                     SLOTS, TICK_RATE, BOTS, (run->map_seconds - CHAT_TIME) / 60, CHAT_TIME, TIMEOUT, AUDIT_PERIOD,
                     maps[0]);
    // So that taking readings does not show in them.
    fw_array_reserve(&run->cycles, FW_MEM_GENERAL, (uint32_t)run->wanted_changes);
    fw_array_reserve(&run->long_map, FW_MEM_GENERAL, 2 * LONG_MAP_READINGS);
    bool started =
        fine && start_node(run, &run->server, arguments, 0, text.items) && fw_engine_world(run->server.engine);
    for (int i = 0; i < GUESTS && started; i++) {
        started = start_node(run, &run->guests[i].node, arguments, i + 1, "");
    }
    fw_array_free(&text);
    return fine && (started || fw_fail(error, "%s", run->fault.message));
}

int bench_soak_simulated(const bench_arguments *arguments) {
    bench_arguments rest = *arguments;
    bool spoils = bench_take_flag(&rest, "--spoil"), leaks = bench_take_flag(&rest, "--leak");
    double hours;
    int changes;
    if (rest.word_count < 3 || !fw_parse_number(rest.words[0], &hours) || hours > 10000 ||
        !bench_read_whole(rest.words[1], 1, 100000, &changes) ||
        hours * 3600 * CYCLING_SHARE < changes * 4 * CHAT_TIME) {
        return 2;
    }
    soak *run = FW_NEW(FW_MEM_GENERAL, soak);
    run->seconds = hours * 3600;
    run->wanted_changes = changes;
    run->map_seconds = run->seconds * CYCLING_SHARE / changes;
    run->cycle_length = rest.word_count - 2;
    run->leaks = leaks;
    run->audit.spoils = spoils;
    fw_log_set_sink(take_line, run);
    fw_error error;
    bool fine = start(run, arguments, rest.words + 2, &error);
    if (fine) {
        fine = play_through(run, &error) && audit_passes(&run->audit, &error) &&
               memory_is_steady(&run->cycles, CYCLE_ALLOWANCE, &error) &&
               memory_is_steady(&run->long_map, LONG_MAP_ALLOWANCE, &error);
        report(run);
    }
    if (!fine) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (int i = 0; i < GUESTS; i++) {
        stop_node(&run->guests[i].node);
    }
    stop_node(&run->server);
    fw_log_set_sink(NULL, NULL);
    bench_remove_folder(run->folder);
    fw_array_free(&run->cycles);
    fw_array_free(&run->long_map);
    fw_free(run->leaked);
    fw_free(run);
    return fine ? 0 : 1;
}
