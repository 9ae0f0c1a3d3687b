#include "sim/stance.h"

#include "base/steps.h"

static float blend(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

static float figure_height(const fw_move_state *state, const fw_hull *hull) {
    float above_eyes =
        blend(hull->height - hull->eye_height, hull->ducked_height - hull->ducked_eye_height, state->duck_progress);
    // The hull stays short until the player is upright. Were the figure to, they could look over cover unseen.
    bool is_down = state->ducked && state->duck_progress >= 1;
    return fw_clamp(state->eye_height + above_eyes, 0, is_down ? hull->ducked_height : hull->height);
}

fw_stance fw_stance_of(const fw_player *player) {
    return (fw_stance){
        .origin = fw_rounded_place(player->move.origin),
        .yaw = fw_rounded(fw_wrap_angle(player->view_angles.yaw), FW_PLAYER_ANGLE_STEP),
        .pitch = fw_rounded(fw_wrap_angle(player->view_angles.pitch), FW_PLAYER_ANGLE_STEP),
        .height = fw_rounded(figure_height(&player->move, &player->params.hull), FW_PLACE_STEP),
        .width = fw_rounded(player->params.hull.width, FW_PLACE_STEP),
    };
}

fw_stance fw_stance_lerp(fw_stance from, fw_stance to, float fraction) {
    fw_stance stance = to;
    stance.origin = fw_lerp(from.origin, to.origin, fraction);
    if (fraction < 1) {
        stance.yaw = fw_wrap_angle(from.yaw + fw_wrap_angle(to.yaw - from.yaw) * fraction);
        stance.pitch = blend(from.pitch, to.pitch, fraction);
        stance.height = blend(from.height, to.height, fraction);
        stance.width = blend(from.width, to.width, fraction);
    }
    return stance;
}
