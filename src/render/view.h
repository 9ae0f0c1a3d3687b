// The camera, as the world or a placed model sees it.
#pragma once

#include <cglm/types.h>

#include "flywheel/math.h"

typedef struct fw_view {
    mat4 to_clip;
    fw_vec3 eye;
    fw_axes axes;
    fw_plane sides[4]; // Facing into what is seen
    // What has its middle in the 3D sky's room is all that the view of that room shows, and may be left out of others.
    const fw_bounds *sky_room; // NULL to show everything
    bool is_of_sky_room;
} fw_view;

// `fov` is in degrees across a 4:3 picture. There is no far plane.
fw_view fw_make_view(fw_pose eye, float fov, int width, int height);
// The same camera in the coordinates of a model at `pose`.
fw_view fw_view_from_model(const fw_view *view, fw_pose pose);
// The same camera at the origin, with everything drawn at one depth, where 1 is infinitely far.
fw_view fw_view_of_sky(const fw_view *view, float depth);
// Positions are taken as clip coordinates.
fw_view fw_view_of_screen(void);
bool fw_view_sees(const fw_view *view, const fw_bounds *bounds);
bool fw_view_includes(const fw_view *view, const fw_bounds *bounds);
fw_plane fw_plane_from_model(fw_plane plane, fw_pose pose);
