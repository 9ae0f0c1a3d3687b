// The commands about the player who issues them.
#include "base/log.h"
#include "engine/internal.h"

static bool set_position(const fw_engine_call *call) {
    fw_vec3 now = call->player->shared.move.origin;
    float n[3] = {now.x, now.y, now.z};
    if (call->count < 2 || call->count > 3 || !fw_call_floats(call, 0, n, call->count) ||
        !(fw_length(fw_v3(n[0], n[1], n[2])) < FW_PLACE_LIMIT)) {
        return false;
    }
    fw_teleport(call->world, call->player->shared.entity, &(fw_vec3){n[0], n[1], n[2]}, NULL, NULL);
    return true;
}

static bool set_angles(const fw_engine_call *call) {
    float n[3] = {0};
    if (call->count < 2 || call->count > 3 || !fw_call_floats(call, 0, n, call->count)) {
        return false;
    }
    fw_teleport(call->world, call->player->shared.entity, NULL, &(fw_angles){n[0], n[1], n[2]}, NULL);
    // At once, so that this frame's mouse motion and turning keys start from the new view.
    fw_refresh_client(call->engine);
    return true;
}

static bool set_velocity(const fw_engine_call *call) {
    float n[3];
    if (call->count != 3 || !fw_call_floats(call, 0, n, 3)) {
        return false;
    }
    fw_teleport(call->world, call->player->shared.entity, NULL, NULL, &(fw_vec3){n[0], n[1], n[2]});
    return true;
}

// Adding zero turns -0 into 0.
#define THREE(a, b, c) ((a) + 0.0f), ((b) + 0.0f), ((c) + 0.0f)

static void print_pose(const fw_engine_call *call, const char *suffix) {
    fw_vec3 feet = call->shown->move.origin;
    fw_angles view = call->shown->view_angles;
    fw_print("setpos%s %.6f %.6f %.6f;setang%s %.6f %.6f %.6f", suffix, THREE(feet.x, feet.y, feet.z), suffix,
             THREE(view.pitch, view.yaw, view.roll));
}

static bool get_position(const fw_engine_call *call) {
    print_pose(call, "");
    return true;
}

static bool get_exact_position(const fw_engine_call *call) {
    print_pose(call, "_exact");
    return true;
}

static bool get_velocity(const fw_engine_call *call) {
    fw_vec3 velocity = call->shown->move.velocity;
    fw_print("setvel %.6f %.6f %.6f", THREE(velocity.x, velocity.y, velocity.z));
    return true;
}

static bool switched(const fw_engine_call *call, bool now) {
    return call->count > 0 ? strcmp(call->arguments[0], "0") != 0 : !now;
}

static bool toggle_noclip(const fw_engine_call *call) {
    bool on = switched(call, call->player->shared.move.mode == FW_MOVE_NOCLIP);
    fw_set_move_mode(call->world, call->player->shared.entity, on ? FW_MOVE_NOCLIP : FW_MOVE_WALK);
    fw_print("noclip %s", on ? "ON" : "OFF");
    return true;
}

static bool toggle_god(const fw_engine_call *call) {
    call->player->invulnerable = switched(call, call->player->invulnerable);
    fw_print("godmode %s", call->player->invulnerable ? "ON" : "OFF");
    return true;
}

// What the game logs about the damage stays in the server's log, here and below.
static bool kill_self(const fw_engine_call *call) {
    fw_entity self = call->player->shared.entity;
    fw_log_diversion diversion = fw_log_divert((fw_log_diversion){0});
    fw_kill_player(call->world, call->player, &(fw_damage){.attacker = self, .inflictor = self});
    fw_log_divert(diversion);
    return true;
}

static bool hurt_self(const fw_engine_call *call) {
    fw_entity self = call->player->shared.entity;
    fw_damage damage = {.attacker = self, .inflictor = self};
    if (!fw_call_floats(call, 0, &damage.amount, 1)) {
        return false;
    }
    fw_log_diversion diversion = fw_log_divert((fw_log_diversion){0});
    fw_deal_damage(call->world, self, &damage);
    fw_log_divert(diversion);
    return true;
}

#define CHEAT (FW_CVAR_PLAYER_COMMAND | FW_CVAR_CHEAT)
#define READS (FW_NEEDS_PLAYER | FW_ONLY_READS_PLAYER)

const fw_engine_command fw_player_commands[] = {
    {"setpos", "X Y [Z]", "put your feet there", set_position, FW_NEEDS_PLAYER, CHEAT},
    {"setpos_exact", "X Y [Z]", "put your feet there", set_position, FW_NEEDS_PLAYER, CHEAT},
    {"setang", "PITCH YAW [ROLL]", "look that way", set_angles, FW_NEEDS_PLAYER, CHEAT},
    {"setang_exact", "PITCH YAW [ROLL]", "look that way", set_angles, FW_NEEDS_PLAYER, CHEAT},
    {"setvel", "X Y Z", "set your velocity", set_velocity, FW_NEEDS_PLAYER, CHEAT},
    {"getpos", "", "print your feet and view as commands", get_position, READS, FW_CVAR_PLAYER_COMMAND},
    {"getpos_exact", "", "print your feet and view as commands", get_exact_position, READS, FW_CVAR_PLAYER_COMMAND},
    {"getvel", "", "print your velocity as a command", get_velocity, READS, FW_CVAR_PLAYER_COMMAND},
    {"noclip", "[0|1]", "fly through walls", toggle_noclip, FW_NEEDS_PLAYER, CHEAT},
    {"god", "[0|1]", "take no damage", toggle_god, FW_NEEDS_PLAYER, CHEAT},
    {"kill", "", "die, and so respawn", kill_self, FW_NEEDS_PLAYER, FW_CVAR_PLAYER_COMMAND},
    {"hurtme", "AMOUNT", "take damage", hurt_self, FW_NEEDS_PLAYER, CHEAT},
    {0},
};
