#include "sim/seat.h"

#include "base/steps.h"
#include "entity/trajectory.h"

// Ticks: a frame runs no more.
#define LONGEST_LAG 9.0f

fw_vec3 fw_place_on(fw_pose carrier, fw_vec3 point) {
    fw_axes axes = fw_angles_to_axes(carrier.angles);
    return fw_rounded_place(fw_unrotate(&axes, fw_sub(point, carrier.origin)));
}

fw_vec3 fw_seat_shift(const fw_seat *seat, fw_vec3 origin, fw_pose carrier) {
    fw_vec3 now = fw_pose_in_parent(carrier, (fw_pose){.origin = seat->place}).origin;
    return fw_scale(fw_sub(now, origin), fw_clamp(seat->grip, 0, 1));
}

fw_vec3 fw_seat_shift_for_shot(const fw_space *space, const fw_seat *seat, fw_vec3 origin, fw_entity shooters_carrier,
                               float lag) {
    const fw_body *body = seat->grip > 0 ? fw_space_body(space, seat->carrier) : NULL;
    if (!body) {
        return fw_v3(0, 0, 0);
    }
    bool lags = body->moved_tick == space->tick && !fw_entity_equal(seat->carrier, shooters_carrier);
    return fw_seat_shift(
        seat, origin, lags ? fw_pose_lerp(body->pose, body->previous_pose, fw_clamp(lag, 0, LONGEST_LAG)) : body->pose);
}
