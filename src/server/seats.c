// Which mover each player is seen to ride.
#include "base/steps.h"
#include "server/server.h"

// Seconds: to take hold or let go, and that a jump keeps its hold.
#define GRIP_TIME 0.25f
#define LONGEST_JUMP 1.5f

void fw_update_seat(fw_server *server, fw_server_player *player) {
    const fw_world *world = server->world;
    const fw_move_state *move = &player->shared.move;
    fw_seat *seat = &player->seat;
    if (move->ground.index == 0 && fw_entity_is_none(seat->carrier)) {
        return;
    }
    const fw_entity_record *floor = move->ground.index ? fw_record_of(world, move->ground) : NULL;
    const fw_entity_record *carrier = fw_record_of(world, seat->carrier);
    if (floor && (floor->common.has_brushes || floor->common.has_model_shape) &&
        !fw_capture_of(server, floor->handle)->is_loose &&
        (!carrier || fw_root_of(world, floor) == fw_root_of(world, carrier))) {
        carrier = floor;
        player->seated_tick = world->tick;
    }
    bool jumps = fw_entity_is_none(move->ground) && move->mode == FW_MOVE_WALK &&
                 world->tick - player->seated_tick < fw_ticks_in(world, LONGEST_JUMP);
    float change = fw_max(fw_rounded(fw_tick_interval(world) / GRIP_TIME, FW_GRIP_STEP), FW_GRIP_STEP);
    float grip = fw_min(seat->grip + (carrier == floor || jumps ? change : -change), 1);
    *seat = carrier && carrier->common.solid == FW_SOLID_BLOCKS && grip > 0
                ? (fw_seat){carrier->handle, fw_place_on(carrier->common.pose, move->origin), grip}
                : (fw_seat){0};
}
