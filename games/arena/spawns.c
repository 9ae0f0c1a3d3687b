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

// 0 if nobody should start there.
static float safety_of(fw_world *world, fw_entity point, int team, const crowd *others) {
    const fw_common *common = fw_common_of(world, point);
    if (!common || fw_get_field(world, point, "StartDisabled").boolean) {
        return 0;
    }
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

// A point far from foes, with enough chance in it that nobody can wait there. Alone, the map's order holds.
bool arena_choose_spawn(fw_world *world, fw_entity player, fw_pose *spawn) {
    const arena_server *server = arena_server_of(world);
    fw_entity chosen = FW_NO_ENTITY;
    float best = 0;
    int team = arena_team_of(world, player);
    crowd others;
    find_crowd(world, player, &others);
    if (server->match.mode == ARENA_TIMED_RUN || (others.count == 0 && team < ARENA_RED)) {
        return false;
    }
    for (int i = 0; i < server->spawn_count; i++) {
        float safety = safety_of(world, server->spawns[i], team, &others);
        safety *= safety > 0 ? fw_random_float(world, 0.4f, 1) : 0;
        fw_pose pose = safety > best ? fw_common_of(world, server->spawns[i])->pose : *spawn;
        if (safety > best && fw_find_room_for(world, player, &pose.origin)) {
            best = safety;
            chosen = server->spawns[i];
            *spawn = (fw_pose){pose.origin, {pose.angles.pitch, pose.angles.yaw, 0}};
        }
    }
    if (best > 0) {
        fw_fire(world, fw_common_of(world, chosen)->target, "Use", &(fw_signal){.caller = chosen, .activator = player},
                0);
    }
    return best > 0;
}

bool arena_may_respawn(fw_world *world, fw_entity player, float seconds_dead) {
    const arena_server *server = arena_server_of(world);
    bool asks = fw_player_of(world, player)->command.buttons & (FW_BUTTON_ATTACK | FW_BUTTON_JUMP);
    return seconds_dead >= fw_convar_float(server->convars.respawn_time) ||
           (seconds_dead >= SHORTEST_DEATH && (asks || server->match.mode == ARENA_TIMED_RUN));
}
