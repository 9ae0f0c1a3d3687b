// Light from the sky, and from the surfaces that direct light has reached.
#include "bake/solver.h"

static fw_vec3 light_from(const fw_solver *solver, fw_ray_hit hit) {
    const fw_occluder *owner = hit.triangle == FW_RAY_MISS ? NULL : &solver->occluders.owners.items[hit.triangle];
    if (!owner || owner->is_sky) {
        return solver->lights.atmosphere.sky;
    }
    if (!hit.is_front || owner->surface == FW_LEVEL_NONE ||
        solver->charts.of_surface[owner->surface] == FW_LEVEL_NONE) {
        return fw_grey(0);
    }
    const fw_surface *surface = &solver->level->surfaces.items[owner->surface];
    const fw_chart *chart = &solver->charts.all.items[solver->charts.of_surface[owner->surface]];
    const uint32_t *corners = &solver->level->indices.items[owner->first_index];
    float(*places)[2] = solver->charts.places + surface->vertices.first;
    uint32_t texel[2];
    for (int way = 0; way < 2; way++) {
        float first = places[corners[0]][way];
        texel[way] = (uint32_t)(first + (places[corners[1]][way] - first) * hit.shares[0] +
                                (places[corners[2]][way] - first) * hit.shares[1] + 0.5f);
    }
    uint32_t luxel = solver->luxel_of_texel[fw_chart_texel(&solver->charts, chart, texel[0], texel[1])];
    if (luxel == FW_LEVEL_NONE) {
        return fw_grey(0);
    }
    // A lamp that all but touches a wall would otherwise send sparks across the room.
    fw_vec3 light = solver->total[luxel];
    float most = 4 * solver->lights.atmosphere.brightest,
          share = solver->lights.atmosphere.bounce * most / fw_max(fw_strongest(light), most);
    return fw_scale(fw_tint(light, solver->materials[surface->material].reflectance), share);
}

fw_vec3 fw_gather_light(const fw_solver *solver, fw_vec3 point, fw_vec3 normal, uint32_t ray_count, fw_random *random) {
    const float golden_cosine = -0.7373689f, golden_sine = 0.6754903f;
    fw_vec3 across = fw_normalize(fw_cross(normal, fabsf(normal.z) < 0.9f ? fw_v3(0, 0, 1) : fw_v3(1, 0, 0)));
    fw_vec3 along = fw_cross(normal, across), sum = {0};
    float sine, cosine, start = fw_random_share(random);
    fw_sin_cos(fw_random_between(random, 0, 360), &sine, &cosine);
    // A spiral over a disc, lifted onto the half sphere, weighs directions by their cosine.
    for (uint32_t ray = 0; ray < ray_count; ray++) {
        float share = fw_min(((float)ray + start) / (float)ray_count, 0.999f), out = sqrtf(share);
        fw_vec3 direction =
            fw_add_scaled(fw_add_scaled(fw_scale(normal, sqrtf(1 - share)), across, out * cosine), along, out * sine);
        sum = fw_add(sum, light_from(solver, fw_cast_ray(&solver->rays, point, direction, FW_ENDLESS_RAY)));
        float turned = cosine * golden_cosine - sine * golden_sine;
        sine = sine * golden_cosine + cosine * golden_sine;
        cosine = turned;
    }
    return fw_scale(sum, 1 / (float)ray_count);
}
