#include "render/view.h"

#include <cglm/mat4.h>

#include "stream/wants.h"

#define NEAR_DISTANCE 3.0f

static void set_row(mat4 matrix, int row, fw_vec3 direction, float constant) {
    matrix[0][row] = direction.x;
    matrix[1][row] = direction.y;
    matrix[2][row] = direction.z;
    matrix[3][row] = constant;
}

fw_view fw_make_view(fw_pose eye, float fov, int width, int height) {
    fw_view view = {.eye = eye.origin, .axes = fw_angles_to_axes(eye.angles)};
    float half_height = tanf(glm_rad(fw_clamp(fov, 1, 179)) / 2) * 3 / 4;
    float half_width = half_height * (float)width / (float)height;
    fw_vec3 right = fw_scale(view.axes.left, -1 / half_width);
    fw_vec3 up = fw_scale(view.axes.up, 1 / half_height);
    fw_vec3 forward = view.axes.forward;
    set_row(view.to_clip, 0, right, -fw_dot(right, view.eye));
    set_row(view.to_clip, 1, up, -fw_dot(up, view.eye));
    set_row(view.to_clip, 2, forward, -fw_dot(forward, view.eye) - 2 * NEAR_DISTANCE);
    set_row(view.to_clip, 3, forward, -fw_dot(forward, view.eye));
    for (int i = 0; i < 4; i++) {
        fw_vec3 normal = fw_add_scaled(forward, i < 2 ? right : up, i % 2 ? 1 : -1);
        view.sides[i] = (fw_plane){normal, fw_dot(normal, view.eye)};
    }
    return view;
}

fw_plane fw_plane_from_model(fw_plane plane, fw_pose pose) {
    fw_axes axes = fw_angles_to_axes(pose.angles);
    return (fw_plane){fw_unrotate(&axes, plane.normal), plane.distance - fw_dot(plane.normal, pose.origin)};
}

fw_view fw_view_from_model(const fw_view *view, fw_pose pose) {
    fw_axes axes = fw_angles_to_axes(pose.angles);
    fw_view local = *view;
    mat4 to_world = {{axes.forward.x, axes.forward.y, axes.forward.z, 0},
                     {axes.left.x, axes.left.y, axes.left.z, 0},
                     {axes.up.x, axes.up.y, axes.up.z, 0},
                     {pose.origin.x, pose.origin.y, pose.origin.z, 1}};
    glm_mat4_mul(local.to_clip, to_world, local.to_clip);
    local.eye = fw_unrotate(&axes, fw_sub(view->eye, pose.origin));
    local.axes = (fw_axes){fw_unrotate(&axes, view->axes.forward), fw_unrotate(&axes, view->axes.left),
                           fw_unrotate(&axes, view->axes.up)};
    for (int i = 0; i < 4; i++) {
        local.sides[i] = fw_plane_from_model(view->sides[i], pose);
    }
    return local;
}

fw_view fw_view_of_sky(const fw_view *view, float depth) {
    fw_view sky = *view;
    sky.eye = (fw_vec3){0};
    glm_vec4_zero(sky.to_clip[3]);
    set_row(sky.to_clip, 2, fw_scale(view->axes.forward, depth), 0);
    for (int i = 0; i < 4; i++) {
        sky.sides[i].distance = 0;
    }
    return sky;
}

fw_view fw_view_of_screen(void) {
    return (fw_view){.to_clip = GLM_MAT4_IDENTITY_INIT};
}

bool fw_view_sees(const fw_view *view, const fw_bounds *bounds) {
    return fw_sides_admit(view->sides, bounds);
}

bool fw_view_includes(const fw_view *view, const fw_bounds *bounds) {
    if (!view->sky_room) {
        return true;
    }
    fw_vec3 middle = fw_bounds_center(*bounds);
    return fw_bounds_overlap(*view->sky_room, (fw_bounds){middle, middle}) == view->is_of_sky_room;
}
