// Holding a prop, and letting it go.
#include "sim/handling.h"

#include "move/move.h"

// The share of its distance from where it belongs that a held prop closes in a second, and at most in a tick.
#define CLOSING_RATE 32.0f
#define MOST_CLOSED 0.5f
#define TOP_CLOSING_SPEED 800.0f
// However light it is, in units a second squared.
#define TOP_ACCELERATION 16000.0f
// Units between the holder's hull and the prop, and the share of its radius that it is held below the line of sight.
#define CLEARANCE 8.0f
#define LOWERING 0.5f
// A prop of more kg is thrown with the same energy as this one.
#define LIGHT_MASS 15.0f
// What a swing may add to the holder's own velocity when a prop is only let go.
#define TOP_DROP_SPEED 150.0f

fw_release fw_read_hands(const fw_player *player, fw_handling *handling, fw_user_command *command) {
    bool holds = !fw_entity_is_none(player->held), attacks = command->buttons & FW_BUTTON_ATTACK;
    uint32_t pressed = command->buttons & ~player->command.buttons;
    bool throws = holds && (pressed & FW_BUTTON_ATTACK) && !handling->attack_is_spent;
    handling->attack_is_spent = attacks && (holds || handling->attack_is_spent);
    if (handling->attack_is_spent) {
        command->buttons &= ~(uint32_t)FW_BUTTON_ATTACK;
    }
    return throws ? FW_RELEASE_THROW : holds && (pressed & FW_BUTTON_USE) ? FW_RELEASE_DROP : FW_RELEASE_NONE;
}

static float radius_of(fw_bounds shape) {
    return fw_max(fw_distance(shape.min, shape.max) / 2, 1);
}

static fw_turn facing_of(const fw_player *player) {
    return fw_angles_to_turn((fw_angles){.yaw = player->view_angles.yaw});
}

fw_grip fw_take_grip(const fw_player *player, fw_bounds shape, fw_angles angles) {
    float radius = radius_of(shape), hull_radius = player->params.hull.width * sqrtf(0.5f);
    return (fw_grip){{hull_radius + CLEARANCE + radius, 0, -LOWERING * radius},
                     fw_turn_to_angles(fw_turn_by(fw_turn_back(facing_of(player)), fw_angles_to_turn(angles)))};
}

static fw_vec3 velocity_of(const fw_space *space, const fw_player *player) {
    const fw_move_state *move = &player->move;
    return fw_add(fw_add(move->velocity, move->base_velocity),
                  fw_space_surface_velocity(space, move->ground, move->origin));
}

static bool is_prop(const fw_body *body, const void *user) {
    (void)user;
    return body->is_prop;
}

// It is drawn in before a wall or the floor.
static fw_vec3 goal_of(const fw_space *space, const fw_player *player, const fw_grip *grip, fw_bounds shape) {
    fw_axes view = fw_angles_to_axes(player->view_angles);
    fw_vec3 eye = fw_player_eye(player), size = fw_sub(shape.max, shape.min);
    float half = fw_min(fw_min(fw_min(size.x, size.y), size.z), player->params.hull.width - 1) / 2;
    fw_sweep reach = {
        eye, fw_add(eye, fw_rotate(&view, grip->place)), {{-half, -half, -half}, {half, half, 0}}, FW_CONTENTS_SOLID};
    return fw_space_trace(space, &reach, &(fw_trace_filter){player->entity, true, is_prop, NULL, NULL}).end;
}

// As fast as still lets it stop in time.
static fw_vec3 closing(fw_vec3 gap, float acceleration, float dt) {
    return fw_at_most(fw_scale(gap, fw_min(CLOSING_RATE, MOST_CLOSED / dt)), sqrtf(acceleration * fw_length(gap)));
}

float fw_steer_held(const fw_space *space, const fw_player *player, const fw_grip *grip, float gravity,
                    fw_prop_motion *prop) {
    float dt = 1 / space->tick_rate;
    float acceleration = fw_clamp(player->params.carry_force * FW_UNITS_PER_METRE / prop->mass, 0, TOP_ACCELERATION);
    fw_vec3 carried = velocity_of(space, player);
    fw_vec3 gap = fw_sub(goal_of(space, player, grip, prop->shape), fw_add_scaled(prop->middle, carried, dt));
    fw_vec3 wanted = fw_add(carried, fw_at_most(closing(gap, acceleration, dt), TOP_CLOSING_SPEED));
    wanted.z += gravity * dt;
    prop->velocity = fw_add(prop->velocity, fw_at_most(fw_sub(wanted, prop->velocity), acceleration * dt));

    float turning = acceleration / radius_of(prop->shape);
    fw_vec3 twist = fw_turn_between(prop->turn, fw_turn_by(facing_of(player), fw_angles_to_turn(grip->angles)));
    prop->spin = fw_add(prop->spin, fw_at_most(fw_sub(closing(twist, turning, dt), prop->spin), turning * dt));
    return fw_length(gap);
}

fw_vec3 fw_release_velocity(const fw_space *space, const fw_player *player, fw_release how, fw_vec3 velocity,
                            float mass) {
    fw_vec3 carried = velocity_of(space, player);
    if (how != FW_RELEASE_THROW) {
        // One that was left behind does not follow.
        return fw_at_most(velocity, fw_length(carried) + TOP_DROP_SPEED);
    }
    return fw_add_scaled(carried, fw_angles_to_axes(player->view_angles).forward,
                         player->params.throw_speed * sqrtf(LIGHT_MASS / fw_max(mass, LIGHT_MASS)));
}
