// Rockets fly with their owner's commands, and the owner's own push is applied there, so a rocket jump is predicted.
#include "server.h"

#define LIFETIME 12.0f
#define PUSH_PER_DAMAGE 5.5f
#define OWN_DAMAGE_SHARE 0.4f
// Pushes aim this far above a victim's middle, so that a blast on the floor lifts.
#define PUSH_LIFT 20.0f
// Until then it would fill its owner's view.
#define HIDDEN_DISTANCE 40.0f

enum {
    VICTIM_LIMIT = 512
};

void arena_launch_rocket(fw_player_move *move) {
    fw_projectile *rocket = fw_move_launch(move, "arena_rocket");
    if (rocket) {
        rocket->velocity = fw_scale(fw_angles_to_axes(rocket->pose.angles).forward, ARENA_ROCKET_SPEED);
    }
    if (rocket && move->world) {
        fw_set_team(move->world, rocket->entity, arena_team_of(move->world, move->player));
    }
}

// What a blast at `origin` does to whatever fills `box`. It falls evenly with the distance, and solids give shelter.
static fw_damage splash(const fw_player_move *move, fw_vec3 origin, fw_entity victim, fw_bounds box, bool is_direct) {
    fw_vec3 nearest = {fw_clamp(origin.x, box.min.x, box.max.x), fw_clamp(origin.y, box.min.y, box.max.y),
                       fw_clamp(origin.z, box.min.z, box.max.z)};
    fw_vec3 middle = fw_bounds_center(box);
    float share = is_direct ? 1 : 1 - fw_distance(origin, nearest) / ARENA_SPLASH_RADIUS;
    const fw_vec3 targets[] = {middle, nearest, {middle.x, middle.y, box.max.z - 1}};
    bool exposed = is_direct;
    for (int i = 0; i < ARENA_COUNT(targets) && share > 0 && !exposed; i++) {
        fw_trace trace = fw_move_trace(move, &(fw_sweep){origin, targets[i], .mask = FW_CONTENTS_SOLID});
        exposed = trace.fraction == 1 || fw_entity_equal(trace.entity, victim);
    }
    float amount = exposed ? share * arena_weapon_of(ARENA_LAUNCHER)->damage : 0;
    fw_vec3 away = fw_normalize(fw_sub(fw_add(middle, fw_v3(0, 0, PUSH_LIFT)), origin));
    return (fw_damage){amount, FW_DAMAGE_BLAST, .attacker = move->player,
                       .knockback = fw_scale(away, amount * PUSH_PER_DAMAGE)};
}

static void blast_others(const fw_player_move *move, const fw_projectile *rocket, fw_entity struck) {
    fw_world *world = move->world;
    fw_vec3 origin = rocket->pose.origin;
    fw_entity found[VICTIM_LIMIT];
    int count =
        fw_find_in_box(world, fw_bounds_expand((fw_bounds){origin, origin}, ARENA_SPLASH_RADIUS), found, VICTIM_LIMIT);
    for (int i = 0; i < count && i < VICTIM_LIMIT; i++) {
        const fw_common *common = fw_common_of(world, found[i]);
        if (!common || common->solid == FW_SOLID_TRIGGER || fw_entity_equal(found[i], move->player)) {
            continue;
        }
        fw_damage damage =
            splash(move, origin, found[i], fw_world_bounds(world, found[i]), fw_entity_equal(found[i], struck));
        damage.inflictor = rocket->entity;
        if (damage.amount > 0) {
            fw_deal_damage(world, found[i], &damage);
        }
    }
}

static void blast_owner(fw_player_move *move, const fw_projectile *rocket) {
    fw_move_state *state = move->state;
    const fw_hull *hull = &move->params.hull;
    float half = hull->width / 2;
    fw_bounds box = {{-half, -half, 0}, {half, half, state->ducked ? hull->ducked_height : hull->height}};
    fw_damage damage = splash(move, rocket->pose.origin, move->player, fw_bounds_move(box, state->origin), false);
    if (damage.amount <= 0 || state->dead || state->mode == FW_MOVE_NOCLIP || state->mode == FW_MOVE_FROZEN) {
        return;
    }
    state->velocity = fw_add(state->velocity, damage.knockback);
    state->ground = damage.knockback.z > 0 ? FW_NO_ENTITY : state->ground;
    if (move->world) {
        fw_deal_damage(move->world, move->player,
                       &(fw_damage){damage.amount * OWN_DAMAGE_SHARE, FW_DAMAGE_BLAST, move->player, rocket->entity,
                                    .knockback = {0, 0, 0}});
    }
}

static void fly(fw_projectile *rocket, fw_player_move *move) {
    // Or one could fire at a teammate, and change sides.
    if (move->world && arena_team_of(move->world, rocket->entity) != arena_team_of(move->world, move->player)) {
        rocket->finished = true;
        return;
    }
    fw_vec3 goal = fw_add_scaled(rocket->pose.origin, rocket->velocity, move->dt);
    fw_trace trace = fw_move_trace(move, &(fw_sweep){rocket->pose.origin, goal, .mask = FW_MASK_SHOT});
    float seconds = (float)(rocket->age + 1) * move->dt;
    rocket->pose.origin = trace.end;
    rocket->model = seconds * ARENA_ROCKET_SPEED > HIDDEN_DISTANCE ? "models/rocket.gltf" : "";
    rocket->finished = trace.fraction < 1 || seconds > LIFETIME;
    if (!rocket->finished || trace.surface_flags & FW_SURFACE_SKY) {
        return;
    }
    fw_vec3 normal = trace.contents & FW_CONTENTS_PLAYER ? fw_v3(0, 0, 0) : trace.normal;
    fw_move_emit_event(move, &(fw_game_event){ARENA_EVENT_BLAST, move->player, .origin = trace.end,
                                              .values = {normal.x, normal.y, normal.z}});
    fw_move_play_sound(move, &(fw_sound){"explosion", .origin = fw_add_scaled(trace.end, normal, 8), .radius = 3000});
    if (move->world) {
        blast_others(move, rocket, trace.entity);
    }
    blast_owner(move, rocket);
}

void arena_register_rocket(fw_registry *registry) {
    fw_register_class(registry,
                      &(fw_class){"arena_rocket", .help = "What the rocket launcher fires.", .simulate = fly});
}
