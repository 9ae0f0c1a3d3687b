#include "server/server.h"

#include "console/mistakes.h"
#include "move/move.h"
#include "server/props.h"

enum {
    REQUEST_LIMIT = 65536,
};

static void note_next_map(fw_convar *convar, void *user) {
    (void)convar;
    if (((const fw_server *)user)->world) {
        fw_print("This takes effect when a map is next loaded.");
    }
}

fw_server *fw_server_create(const fw_server_desc *desc) {
    fw_server *server = FW_NEW(FW_MEM_SERVER, fw_server);
    server->desc = *desc;
    server->request_texts.tag = FW_MEM_SERVER;
    fw_console *console = desc->console;
    server->developer = fw_find_convar(console, "developer");
    server->tick_rate =
        fw_add_convar(console, &(fw_convar_desc){"sv_tickrate", "64", "Ticks a second, from the next map on",
                                                 FW_CVAR_REPLICATED | FW_CVAR_NOTIFY, 10, 1000, note_next_map, server});
    server->max_players = fw_add_convar(
        console, &(fw_convar_desc){"maxplayers", desc->link ? "1" : "32", "Places for players, from the next map on",
                                   FW_CVAR_INTEGER, 1, FW_PLAYER_LIMIT, note_next_map, server});
    server->start_time = fw_add_convar(
        console, &(fw_convar_desc){"sv_start_time", "0", "Seconds on the clock when a map starts, to try a long uptime",
                                   FW_CVAR_INTEGER, 0, 1e9, note_next_map, server});
    server->respawn_time =
        fw_add_convar(console, &(fw_convar_desc){"mp_respawn_time", "3", "Seconds that a player stays dead",
                                                 FW_CVAR_NOTIFY, .max = 3600});
    server->command_patience = fw_add_convar(
        console, &(fw_convar_desc){"sv_maxusrcmdprocessticks", "24",
                                   "Ticks that a player waits for late commands, and may then catch up; 0 is 1000",
                                   FW_CVAR_INTEGER, .max = FW_LONGEST_WAIT});
    server->stream_linger = fw_add_convar(
        console, &(fw_convar_desc){"sv_stream_linger", "5", "Seconds that a section is kept after it was last wanted",
                                   FW_CVAR_REPLICATED, .max = 3600});
    server->props_debug = fw_add_convar(
        console,
        &(fw_convar_desc){
            "phys_debug", "0",
            "1 draws the hulls, contacts and joints of props; 2 adds masses and surfaces; 3 the other hulls in use",
            FW_CVAR_CHEAT | FW_CVAR_INTEGER, .max = 3});
    fw_add_convar(console, &(fw_convar_desc){"hostname", "Flywheel", .help = "The server's name"});
    fw_add_move_convars(&server->movement, console);
    server->replication.show_digests = fw_add_convar(
        server->desc.console,
        &(fw_convar_desc){"sv_showdigests", "0", "Every so many ticks, print a hash of what each client should know",
                          FW_CVAR_INTEGER, .max = 1e6});
    fw_add_shot_convars(&server->shots, console);
    return server;
}

void fw_server_destroy(fw_server *server) {
    fw_array_free(&server->movement.settings);
    fw_array_free(&server->players);
    fw_array_free(&server->requests);
    fw_array_free(&server->debug.shapes);
    fw_array_free(&server->moved_bodies);
    fw_array_free(&server->carries);
    fw_array_free(&server->found);
    fw_arena_free(&server->request_texts);
    fw_timeline_free(&server->timeline);
    if (server->replication.schema) {
        fw_schema_destroy(server->replication.schema);
    }
    fw_free(server);
}

double fw_server_tick_rate(const fw_server *server) {
    return server->world ? server->world->desc.tick_rate : fw_convar_float(server->tick_rate);
}

void fw_server_start_map(fw_server *server, const fw_level *level, const fw_collision *collision) {
    double tick_rate = fw_server_tick_rate(server);
    int places = fw_convar_int(server->max_players);
    server->world = fw_world_create(&(fw_world_desc){
        .registry = server->desc.registry,
        .level = level,
        .collision = collision,
        .models = server->desc.models,
        .tick_rate = tick_rate,
        .first_tick = (int64_t)(fw_convar_int(server->start_time) * tick_rate),
        .player_slots = (uint32_t)(places == 1 && server->desc.link ? 1 + server->bot_places : places),
        .user = server->desc.game->user,
        .server = server,
        .find_by_sight = fw_find_by_sight,
    });
    server->world->developer = fw_convar_int(server->developer);
    server->space = (fw_space){.collision = collision,
                               .tick_rate = (float)tick_rate,
                               .tick = server->world->tick,
                               .has_ladders = fw_level_has_ladders(level)};
    server->spawns_made = 0;
    server->movement.changed = true;
    fw_replication_start(server);
    fw_world_spawn_level(server->world);
    FW_RUN_SYSTEMS(server->desc.systems, map_loaded, server->world)
}

void fw_server_end_map(fw_server *server) {
    if (!server->world) {
        return;
    }
    FW_RUN_SYSTEMS(server->desc.systems, map_ending, server->world)
    server->world->ending = true;
    for (uint32_t i = server->players.count; i-- > 0;) {
        fw_server_drop_player(server, server->players.items[i]);
    }
    if (server->props) {
        fw_props_destroy(server->props);
        server->props = NULL;
    }
    fw_world_destroy(server->world);
    server->world = NULL;
    fw_space_free(&server->space);
    fw_history_free(&server->shots.history);
    server->requests.count = 0;
    server->debug.shapes.count = 0;
    fw_replication_end(server);
}

void fw_server_begin_tick(fw_server *server) {
    fw_world *world = server->world;
    server->space.tick = ++world->tick;
    world->developer = fw_convar_int(server->developer);
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_server_player *player = server->players.items[i];
        fw_follow_entity(world, player);
        player->previous_eye = fw_player_eye(&player->shared);
    }
}

void fw_server_run_entities(fw_server *server) {
    fw_server_finish_movers(server);
    fw_run_thinks(server->world);
    fw_run_events(server->world);
    fw_server_catch_up_movers(server);
    for (uint32_t i = server->players.count; i-- > 0;) {
        if (server->players.items[i]->leaving) {
            fw_server_drop_player(server, server->players.items[i]);
        }
    }
    fw_run_removals(server->world);
}

void fw_post_entity_request(fw_self self, const char *kind, const char *payload, fw_entity activator) {
    fw_post_input_request(self, kind, payload, &(fw_signal){.activator = activator});
}

void fw_post_input_request(fw_self self, const char *kind, const char *payload, const fw_signal *signal) {
    fw_server *server = self.world->desc.server;
    if (fw_take_sound_request(self, kind, payload)) {
        return;
    }
    if (server->requests.count >= REQUEST_LIMIT) {
        fw_warn_once(self, "the request '%s' is dropped: the limit is %d in a tick", kind, REQUEST_LIMIT);
        return;
    }
    fw_request request = {
        .kind = fw_arena_strdup(&server->request_texts, kind),
        .payload = fw_arena_strdup(&server->request_texts, payload ? payload : ""),
        .caller = self.entity,
        .activator = signal->activator,
        .input_caller = signal->caller,
    };
    fw_array_push(&server->requests, FW_MEM_SERVER, request);
}

void fw_server_answer_requests(fw_server *server, void (*answer)(void *user, const fw_request *request), void *user) {
    uint32_t due = server->requests.count;
    for (uint32_t i = 0; i < due; i++) {
        fw_request request = server->requests.items[i];
        answer(user, &request);
    }
    uint32_t later = server->requests.count - due;
    server->requests.count = 0;
    if (later == 0) {
        fw_arena_reset(&server->request_texts);
        return;
    }
    fw_arena old_texts = server->request_texts;
    server->request_texts = (fw_arena){.tag = FW_MEM_SERVER};
    for (uint32_t i = 0; i < later; i++) {
        fw_request request = server->requests.items[due + i];
        fw_post_input_request((fw_self){server->world, request.caller, NULL}, request.kind, request.payload,
                              &(fw_signal){.caller = request.input_caller, .activator = request.activator});
    }
    fw_arena_free(&old_texts);
}

fw_debug_draw *fw_world_debug_draw(fw_world *world) {
    return &world->desc.server->debug;
}

uint64_t fw_server_state_hash(fw_server *server) {
    uint64_t hash = fw_hash_world(server->world, fw_hash_value(FW_HASH_START, server->spawns_made));
    for (uint32_t i = 0; i < server->players.count; i++) {
        const fw_server_player *player = server->players.items[i];
        const int64_t numbers[] = {player->death_tick, player->invulnerable, player->shared.command.buttons,
                                   player->shared.camera.index, player->shared.held.index};
        hash = fw_hash_move_state(fw_hash_value(hash, numbers), &player->shared.move);
        hash = fw_hash_value(fw_hash_value(hash, player->shared.view_angles), player->unpaid_damage);
        for (uint32_t j = 0; j < player->within.count; j++) {
            hash = fw_hash_value(hash, player->within.items[j].trigger);
        }
    }
    return server->props ? fw_rigid_hash(server->props->scene, hash) : hash;
}

const fw_convar *fw_world_convar(const fw_world *world, const char *name) {
    return fw_expect_convar(world->desc.server->desc.console, name);
}
