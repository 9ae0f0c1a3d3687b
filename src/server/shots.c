// Shots on the server. Lag compensation only reads the history: the world is never put back in time.
#include "server/server.h"

// What a client sees may be older than its round trip and its settings explain: by so many seconds, for its frames and
// its clocks' margins, and by so many times its jitter, with which those margins grow.
#define CLAIM_TOLERANCE 0.2
#define CLAIM_JITTERS 6

static const fw_color seen_color = {80, 150, 255, 255}, live_color = {255, 255, 255, 255};
static const fw_color impact_color = {255, 70, 50, 255};

void fw_add_shot_convars(fw_shots *shots, fw_console *console) {
    shots->max_unlag = fw_add_convar(
        console, &(fw_convar_desc){"sv_maxunlag", "1", "How many seconds into the past a shot may find other players",
                                   FW_CVAR_NOTIFY, .max = 2});
    shots->show_impacts =
        fw_add_convar(console, &(fw_convar_desc){"sv_showimpacts", "0",
                                                 "Seconds to draw each shot, and the hitboxes as its shooter saw them",
                                                 FW_CVAR_CHEAT, .max = 60});
    shots->show_hitboxes =
        fw_add_convar(console, &(fw_convar_desc){"sv_showhitboxes", "0", "Draw the hitboxes where the server has them",
                                                 FW_CVAR_CHEAT | FW_CVAR_INTEGER, .max = 1});
}

static fw_vec3 corner_of(const fw_hitbox *box, int number) {
    fw_vec3 half = box->half_size;
    fw_vec3 local = {number & 1 ? half.x : -half.x, number & 2 ? half.y : -half.y, number & 4 ? half.z : -half.z};
    return fw_add(box->center, fw_rotate(&box->axes, local));
}

static void draw_hitboxes(fw_server *server, const fw_stance *stance, fw_color color, float seconds) {
    fw_hitbox boxes[FW_PART_COUNT];
    fw_stance_hitboxes(stance, boxes);
    for (int i = 0; i < FW_PART_COUNT; i++) {
        for (int corner = 0; corner < 8; corner++) {
            for (int axis_bit = 1; axis_bit <= 4; axis_bit <<= 1) {
                if (!(corner & axis_bit)) {
                    fw_debug_line(&server->debug, corner_of(&boxes[i], corner), corner_of(&boxes[i], corner | axis_bit),
                                  color, seconds);
                }
            }
        }
    }
}

static bool can_be_shot(const fw_world *world, const fw_server_player *player) {
    return fw_record_at(world, player->shared.entity.index)->common.solid != FW_SOLID_NOT;
}

void fw_server_record_stances(fw_server *server) {
    fw_world *world = server->world;
    fw_shots *shots = &server->shots;
    bool shows = fw_convar_bool(shots->show_hitboxes);
    fw_sighting *row = fw_history_add(&shots->history, world->tick, world->desc.player_slots + 1, world->desc.tick_rate,
                                      fw_convar_float(shots->max_unlag));
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_server_player *player = server->players.items[i];
        fw_follow_entity(world, player);
        fw_update_seat(server, player);
        fw_sighting *sighting = &row[player->shared.entity.index];
        *sighting = (fw_sighting){fw_stance_of(&player->shared), player->life, player->placements,
                                  can_be_shot(world, player), player->seat};
        if (shows && sighting->solid && player != server->local_player) {
            draw_hitboxes(server, &sighting->stance, live_color, 0);
        }
    }
}

static void try_player(fw_server *server, fw_shot_search *search, const fw_server_player *player,
                       const fw_stance *stance) {
    if (!can_be_shot(server->world, player) || fw_entity_equal(player->shared.entity, search->shooter)) {
        return;
    }
    fw_shot_try_player(search, player->shared.entity, stance);
    float seconds = fw_convar_float(server->shots.show_impacts);
    if (seconds > 0) {
        draw_hitboxes(server, stance, seen_color, seconds);
    }
}

static void try_live_players(fw_server *server, fw_shot_search *search) {
    for (uint32_t i = 0; i < server->players.count; i++) {
        const fw_server_player *player = server->players.items[i];
        const fw_hull *hull = &player->shared.params.hull;
        if (fw_shot_comes_near(search, player->shared.move.origin, hull->width, hull->height)) {
            fw_stance stance = fw_stance_of(&player->shared);
            try_player(server, search, player, &stance);
        }
    }
}

static void try_seen_players(fw_server *server, fw_shot_search *search, fw_view_time seen, fw_entity carrier) {
    const fw_history *history = &server->shots.history;
    const fw_sighting *from_row = fw_history_row(history, seen.from), *to_row = fw_history_row(history, seen.to);
    for (uint32_t slot = 1; slot < history->slots; slot++) {
        const fw_sighting *to = &to_row[slot];
        if (!to->solid) {
            continue;
        }
        // As on the client, a jump is not blended.
        const fw_sighting *from = &from_row[slot];
        from = from->life == to->life && from->placements == to->placements ? from : to;
        fw_vec3 shift = {0};
        if (from->seat.grip > 0 || to->seat.grip > 0) {
            shift = fw_lerp(
                fw_seat_shift_for_shot(&server->space, &from->seat, from->stance.origin, carrier, seen.mover_lag),
                fw_seat_shift_for_shot(&server->space, &to->seat, to->stance.origin, carrier, seen.mover_lag),
                seen.fraction);
        }
        if (!fw_shot_comes_near(search, fw_add(fw_lerp(from->stance.origin, to->stance.origin, seen.fraction), shift),
                                fw_max(from->stance.width, to->stance.width),
                                fw_max(from->stance.height, to->stance.height))) {
            continue;
        }
        const fw_server_player *player = fw_server_player_of(server->world, fw_record_at(server->world, slot)->handle);
        if (player && player->life == to->life) {
            fw_stance stance = fw_stance_lerp(from->stance, to->stance, seen.fraction);
            stance.origin = fw_add(stance.origin, shift);
            try_player(server, search, player, &stance);
        }
    }
}

// The oldest tick that a shooter can have drawn when it made its running or last command.
static int64_t oldest_credible_tick(const fw_world *world, const fw_server_player *shooter) {
    if (!shooter || !shooter->feed || !shooter->feed->channel) {
        return 0;
    }
    fw_channel_stats link = fw_channel_stats_of(shooter->feed->channel);
    double age = link.round_trip + CLAIM_JITTERS * link.jitter + shooter->feed->own_delay + CLAIM_TOLERANCE;
    return shooter->course.tick - (int64_t)ceil(age * world->desc.tick_rate);
}

void fw_try_players(void *owner, fw_shot_search *search) {
    const fw_world *world = owner;
    fw_server *server = world->desc.server;
    const fw_server_player *shooter = fw_server_player_of(world, search->shooter);
    fw_view_time seen = shooter ? shooter->seen : (fw_view_time){0};
    int64_t reach = (int64_t)(fw_convar_float(server->shots.max_unlag) * world->desc.tick_rate);
    int64_t earliest = oldest_credible_tick(world, shooter);
    earliest = earliest > world->tick - reach ? earliest : world->tick - reach;
    if (reach > 0 && fw_history_admit(&server->shots.history, earliest, &seen)) {
        try_seen_players(server, search, seen, shooter ? shooter->seat.carrier : FW_NO_ENTITY);
    } else {
        try_live_players(server, search);
    }
    float seconds = fw_convar_float(server->shots.show_impacts);
    if (seconds > 0) {
        fw_vec3 end = search->nearest.trace.end;
        fw_debug_line(&server->debug, search->start, end, impact_color, seconds);
        fw_debug_box(&server->debug, fw_bounds_expand((fw_bounds){end, end}, 1), impact_color, seconds);
    }
}

fw_shot fw_trace_shot(fw_world *world, fw_entity shooter, fw_vec3 start, fw_vec3 end) {
    fw_shot_search search = fw_begin_shot(fw_server_space(world->desc.server), shooter, start, end);
    fw_try_players(world, &search);
    return search.nearest;
}

int fw_player_hitboxes(const fw_world *world, fw_entity player, fw_hitbox boxes[FW_HITBOX_LIMIT]) {
    const fw_player *shared = fw_player_of(world, player);
    if (!shared || shared->move.dead) {
        return 0;
    }
    fw_stance stance = fw_stance_of(shared);
    fw_stance_hitboxes(&stance, boxes);
    return FW_PART_COUNT;
}
