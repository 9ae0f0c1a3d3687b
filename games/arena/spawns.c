// Where and when a player comes back.
#include "server.h"

// Nearer than this to anyone, a point is taken.
#define ELBOW_ROOM 80.0f
// Further than this from every foe, one point is as safe as another.
#define SAFE_DISTANCE 1200.0f
#define SHORTEST_DEATH 1.0f

enum {
    CROWD_LIMIT = 512
};

void arena_list_spawns(fw_world *world) {
    arena_server *server = arena_server_of(world);
    server->spawn_count = 0;
    for (fw_entity entity = FW_NO_ENTITY;
         server->spawn_count < ARENA_SPAWN_LIMIT && !fw_entity_is_none(entity = fw_next_entity(world, entity));) {
        if (!fw_entity_is_none(fw_self_of(world, entity, "info_player_start").entity)) {
            server->spawns[server->spawn_count++] = entity;
        }
    }
}

static int team_of_spawn(const fw_common *point) {
    static const char *const names[][3] = {{"team_CTF_red*", "info_player_terrorist", "info_player_rebel"},
                                           {"team_CTF_blue*", "info_player_counterterrorist", "info_player_combine"}};
    for (int team = 0; team < ARENA_COUNT(names); team++) {
        for (int i = 0; i < ARENA_COUNT(names[0]); i++) {
            if (fw_name_matches(names[team][i], point->classname)) {
                return ARENA_RED + team;
            }
        }
    }
    return ARENA_NO_TEAM;
}

// Where the other living players are.
typedef struct crowd {
    int count;
    fw_vec3 places[CROWD_LIMIT];
    bool is_foe[CROWD_LIMIT];
} crowd;

static void find_crowd(const fw_world *world, fw_entity player, crowd *others) {
    int team = arena_team_of(world, player);
    others->count = 0;
    ARENA_EACH_PLAYER(other, world) {
        const fw_common *body = fw_common_of(world, other);
        if (!fw_entity_equal(other, player) && body->solid != FW_SOLID_NOT && others->count < CROWD_LIMIT) {
            others->is_foe[others->count] = team < ARENA_RED || body->team != team;
            others->places[others->count++] = body->pose.origin;
        }
    }
}

static bool is_enabled(const fw_world *world, fw_entity point) {
    return fw_exists(world, point) && !fw_get_field(world, point, "StartDisabled").boolean;
}

// 0 if nobody should start there.
static float safety_of(fw_world *world, fw_entity point, int team, const crowd *others) {
    if (!is_enabled(world, point)) {
        return 0;
    }
    const fw_common *common = fw_common_of(world, point);
    float nearest_foe = SAFE_DISTANCE * SAFE_DISTANCE;
    for (int i = 0; i < others->count; i++) {
        fw_vec3 offset = fw_sub(others->places[i], common->pose.origin);
        float squared = fw_dot(offset, offset);
        if (squared < ELBOW_ROOM * ELBOW_ROOM) {
            return 0;
        }
        nearest_foe = others->is_foe[i] ? fw_min(nearest_foe, squared) : nearest_foe;
    }
    int owner = team >= ARENA_RED ? team_of_spawn(common) : ARENA_NO_TEAM;
    return sqrtf(nearest_foe) * (owner == ARENA_NO_TEAM ? 1.0f : owner == team ? 4.0f : 0.0f);
}

static bool find_room_at(fw_world *world, fw_entity player, fw_entity point, fw_pose *spawn) {
    fw_pose pose = fw_common_of(world, point)->pose;
    if (!fw_find_room_for(world, player, &pose.origin)) {
        return false;
    }
    *spawn = (fw_pose){pose.origin, {pose.angles.pitch, pose.angles.yaw, 0}};
    return true;
}

// Runners pass through each other, so all get the same start.
static fw_entity first_point(fw_world *world, fw_entity player, fw_pose *spawn) {
    const arena_server *server = arena_server_of(world);
    for (int i = 0; i < server->spawn_count; i++) {
        if (is_enabled(world, server->spawns[i]) && find_room_at(world, player, server->spawns[i], spawn)) {
            return server->spawns[i];
        }
    }
    return FW_NO_ENTITY;
}

// A point far from foes, with enough chance in it that nobody can wait there. Alone, the map's order holds.
static fw_entity safe_point(fw_world *world, fw_entity player, fw_pose *spawn) {
    const arena_server *server = arena_server_of(world);
    fw_entity chosen = FW_NO_ENTITY;
    float best = 0;
    int team = arena_team_of(world, player);
    crowd others;
    find_crowd(world, player, &others);
    if (others.count == 0 && team < ARENA_RED) {
        return FW_NO_ENTITY;
    }
    for (int i = 0; i < server->spawn_count; i++) {
        float safety = safety_of(world, server->spawns[i], team, &others);
        safety *= safety > 0 ? fw_random_float(world, 0.4f, 1) : 0;
        if (safety > best && find_room_at(world, player, server->spawns[i], spawn)) {
            best = safety;
            chosen = server->spawns[i];
        }
    }
    return chosen;
}

bool arena_choose_spawn(fw_world *world, fw_entity player, fw_pose *spawn) {
    bool is_run = arena_server_of(world)->match.mode == ARENA_TIMED_RUN;
    fw_entity point = is_run ? first_point(world, player, spawn) : safe_point(world, player, spawn);
    if (fw_entity_is_none(point)) {
        return false;
    }
    fw_fire(world, fw_common_of(world, point)->target, "Use", &(fw_signal){.caller = point, .activator = player}, 0);
    return true;
}

bool arena_may_respawn(fw_world *world, fw_entity player, float seconds_dead) {
    const arena_server *server = arena_server_of(world);
    bool asks = fw_player_of(world, player)->command.buttons & (FW_BUTTON_ATTACK | FW_BUTTON_JUMP);
    return seconds_dead >= fw_convar_float(server->convars.respawn_time) ||
           (seconds_dead >= SHORTEST_DEATH && (asks || server->match.mode == ARENA_TIMED_RUN));
}
