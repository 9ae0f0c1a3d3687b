// Commands that are only imagined.
#include "flywheel/ai.h"
#include "server/server.h"

#define SHORTEST_COMMAND 0.001f
#define LONGEST_COMMAND 0.25f

static bool passes_body(const fw_body *body, const void *user) {
    const fw_rehearsal *rehearsal = user;
    return rehearsal->passes(body->entity, rehearsal->user);
}

bool fw_rehearse(fw_world *world, fw_rehearsal *rehearsal, const fw_user_command *command, float seconds) {
    const fw_player *real = fw_player_of(world, rehearsal->player);
    if (!real) {
        return false;
    }
    fw_player player = {.entity = real->entity, .move = rehearsal->state, .params = real->params, .command = *command};
    fw_sanitize_command(&player.command);
    fw_command_context context = {.space = fw_server_space(world->desc.server),
                                  .owner = world,
                                  .admits = fw_trigger_admits,
                                  .effect_of = fw_effect_of};
    fw_trace_filter filter = {real->entity, true, rehearsal->passes ? passes_body : NULL, .user = rehearsal};
    fw_command_result result;
    fw_run_bare_move(&context, &player, filter, fw_clamp(seconds, SHORTEST_COMMAND, LONGEST_COMMAND), &result);

    fw_vec3 velocity = player.move.velocity;
    rehearsal->reached = player.move.origin;
    fw_apply_move_effects(&context, &player, &result);
    rehearsal->state = player.move;
    rehearsal->events = result.events;
    rehearsal->teleported = result.teleported;
    rehearsal->launched = !result.teleported && !fw_vec3_equal(velocity, player.move.velocity);
    rehearsal->trigger_count = 0;
    for (uint32_t i = 0; i < result.touch_count && i < FW_COUNT(rehearsal->triggers); i++) {
        rehearsal->triggers[rehearsal->trigger_count++] = result.touches[i].trigger;
    }
    return true;
}
