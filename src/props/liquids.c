// Buoyancy and drag. A body is taken as eight equal lumps, each lifted by as much of it as is under the surface.
#include "props/internal.h"

#define LIQUID_DENSITY 1000.0f // kg in a cubic metre
// In weights of the body. A hollow crate would otherwise shoot out of a pool.
#define LIFT_LIMIT 4.0f
// The share of its speed that a sunken body loses in a second, for each of those weights and one more.
#define DRAG 1.5f

// The height of the liquid at the body's middle; below its bounds if there is none.
static float surface_at(const fw_rigid_scene *scene, const fw_rigid *body, fw_bounds bounds) {
    fw_vec3 top = {body->center.x, body->center.y, bounds.max.z}, bottom = {top.x, top.y, bounds.min.z};
    fw_trace trace = scene->desc.trace(scene->desc.user, &(fw_sweep){top, bottom, .mask = FW_MASK_LIQUID});
    return trace.start_solid ? INFINITY : trace.fraction < 1 ? trace.end.z : -INFINITY;
}

void fw_float_body(const fw_rigid_scene *scene, fw_rigid *body, float seconds) {
    fw_bounds bounds = fw_rigid_bounds(body);
    float surface = surface_at(scene, body, bounds);
    if (surface < bounds.min.z) {
        return;
    }
    const fw_form *form = body->desc.form;
    fw_vec3 quarter = fw_scale(fw_sub(form->bounds.max, form->bounds.min), 0.25f);
    float lump_height = fw_max((bounds.max.z - bounds.min.z) / 2, 1);
    float sunk = 0;
    fw_vec3 moment = {0, 0, 0};
    for (int i = 0; i < 8; i++) {
        fw_vec3 arm = fw_rotate(&body->axes, fw_v3(i & 1 ? quarter.x : -quarter.x, i & 2 ? quarter.y : -quarter.y,
                                                   i & 4 ? quarter.z : -quarter.z));
        float share = fw_clamp((surface - body->center.z - arm.z) / lump_height + 0.5f, 0, 1) / 8;
        sunk += share;
        moment = fw_add_scaled(moment, arm, share);
    }
    float cubic_metres = FW_METRES_PER_UNIT * FW_METRES_PER_UNIT * FW_METRES_PER_UNIT;
    float lift = fw_min(form->bulk.volume * cubic_metres * LIQUID_DENSITY / body->desc.mass, LIFT_LIMIT);
    fw_vec3 gain = {0, 0, lift * scene->gravity * body->gravity_scale * seconds};
    fw_vec3 gyration = form->bulk.gyration;
    float widest = fw_max(gyration.x, fw_max(gyration.y, gyration.z)) * body->desc.inertia_scale;
    float kept = 1 / (1 + DRAG * (1 + lift) * sqrtf(sunk) * seconds);
    body->velocity = fw_scale(fw_add_scaled(body->velocity, gain, sunk), kept);
    body->spin = fw_scale(fw_add_scaled(body->spin, fw_cross(moment, gain), 1 / widest), kept);
}
