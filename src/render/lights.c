#include "render/lights.h"

#include <string.h>

// As in the shader: a light this far behind a surface gives it nothing.
#define BEHIND 8.0f

enum {
    CLUSTER_LIMIT = 32
};

static float brightest(fw_vec3 color) {
    return fw_max(color.x, fw_max(color.y, color.z));
}

static fw_bounds bounds_of(fw_vec3 origin, float radius) {
    return fw_bounds_expand((fw_bounds){origin, origin}, radius);
}

static bool may_be_seen(const fw_level *level, uint32_t eye_cluster, fw_vec3 origin, float radius) {
    if (eye_cluster == FW_LEVEL_NONE || fw_level_cluster_sees(level, eye_cluster, fw_level_cluster_at(level, origin))) {
        return true;
    }
    uint32_t clusters[CLUSTER_LIMIT];
    uint32_t count = fw_level_clusters_in(level, bounds_of(origin, 0.6f * radius), clusters, CLUSTER_LIMIT);
    for (uint32_t i = 0; i < count; i++) {
        if (fw_level_cluster_sees(level, eye_cluster, clusters[i])) {
            return true;
        }
    }
    return count == 0;
}

static void add_light(fw_seen_lights *lights, fw_vec3 origin, float radius, fw_vec3 color) {
    if (lights->count == 0) {
        *lights = (fw_seen_lights){.bounds = fw_bounds_empty()};
    }
    uint32_t i = lights->count++;
    lights->x[i] = origin.x;
    lights->y[i] = origin.y;
    lights->z[i] = origin.z;
    lights->radius[i] = radius;
    lights->color[i] = color;
    lights->bounds = fw_bounds_union(lights->bounds, bounds_of(origin, radius));
}

static fw_vec3 origin_of(const fw_seen_lights *lights, uint32_t i) {
    return fw_v3(lights->x[i], lights->y[i], lights->z[i]);
}

void fw_choose_lights(fw_seen_lights *lights, const fw_scene *scene, const fw_view *view, const fw_level *level,
                      uint32_t eye_cluster) {
    struct {
        float weight;
        const fw_scene_light *light;
    } best[FW_SEEN_LIGHT_LIMIT + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; scene->effects && !view->is_of_sky_room && i < scene->effects->light_count; i++) {
        const fw_scene_light *light = &scene->effects->lights[i];
        fw_bounds bounds = bounds_of(light->origin, light->radius);
        float weight =
            brightest(light->color) * light->radius / (light->radius + fw_distance(light->origin, view->eye));
        if ((count == FW_SEEN_LIGHT_LIMIT && weight <= best[count - 1].weight) || !fw_view_sees(view, &bounds) ||
            !may_be_seen(level, eye_cluster, light->origin, light->radius)) {
            continue;
        }
        uint32_t place = count;
        for (; place > 0 && best[place - 1].weight < weight; place--) {
            best[place] = best[place - 1];
        }
        best[place].weight = weight;
        best[place].light = light;
        count += count < FW_SEEN_LIGHT_LIMIT;
    }
    lights->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        add_light(lights, best[i].light->origin, best[i].light->radius, best[i].light->color);
    }
}

void fw_lights_from_model(fw_seen_lights *local, const fw_seen_lights *lights, fw_pose pose) {
    local->count = 0;
    if (lights->count == 0) {
        return;
    }
    fw_axes axes = fw_angles_to_axes(pose.angles);
    for (uint32_t i = 0; i < lights->count; i++) {
        add_light(local, fw_unrotate(&axes, fw_sub(origin_of(lights, i), pose.origin)), lights->radius[i],
                  lights->color[i]);
    }
}

uint32_t fw_lights_reaching(const fw_seen_lights *lights, const fw_bounds *bounds, fw_plane plane) {
    if (!fw_bounds_overlap(lights->bounds, *bounds)) {
        return 0;
    }
    fw_bounds box = *bounds;
    uint32_t reaching = 0;
    // The unused ones have no radius.
    for (uint32_t first = 0; first < lights->count; first += 4) {
        float room[4];
        for (size_t j = 0; j < 4; j++) {
            float x = lights->x[first + j], y = lights->y[first + j], z = lights->z[first + j];
            float radius = lights->radius[first + j];
            fw_vec3 gap = {x - fw_clamp(x, box.min.x, box.max.x), y - fw_clamp(y, box.min.y, box.max.y),
                           z - fw_clamp(z, box.min.z, box.max.z)};
            room[j] = fw_min(radius * radius - fw_dot(gap, gap),
                             fw_dot(plane.normal, fw_v3(x, y, z)) - plane.distance + BEHIND);
        }
        reaching |= (uint32_t)((room[0] > 0) | (room[1] > 0) << 1 | (room[2] > 0) << 2 | (room[3] > 0) << 3) << first;
    }
    return reaching;
}

void fw_add_dynamic_lights(const fw_scene *scene, const fw_bounds *bounds, float ambient[3], float directed[3],
                           float direction[4]) {
    fw_vec3 middle = fw_bounds_center(*bounds), sum = {0}, way = {0};
    for (uint32_t i = 0; scene->effects && i < scene->effects->light_count; i++) {
        const fw_scene_light *light = &scene->effects->lights[i];
        fw_vec3 to_light = fw_sub(light->origin, middle);
        float near = 1 - fw_dot(to_light, to_light) / (light->radius * light->radius);
        if (near > 0) {
            sum = fw_add_scaled(sum, light->color, near * near);
            way = fw_add_scaled(way, fw_normalize(to_light), near * near * brightest(light->color));
        }
    }
    if (!(brightest(sum) > 0)) {
        return;
    }
    // As on a surface, squares are added.
    fw_vec3 baked =
        fw_add_scaled(fw_v3(ambient[0], ambient[1], ambient[2]), fw_v3(directed[0], directed[1], directed[2]), 0.5f);
    sum = fw_sub(fw_v3(hypotf(sum.x, baked.x), hypotf(sum.y, baked.y), hypotf(sum.z, baked.z)), baked);
    // A model has one directed light, which turns towards these as they outshine it.
    fw_vec3 added = fw_scale(sum, 0.7f);
    float share =
        brightest(added) / (brightest(added) + brightest(fw_v3(directed[0], directed[1], directed[2])) + 1e-6f);
    way = fw_normalize(way);
    for (int i = 0; i < 3; i++) {
        ambient[i] += 0.3f * fw_vec3_at(sum, i);
        directed[i] += fw_vec3_at(added, i);
        direction[i] += (0.7f * fw_vec3_at(way, i) - direction[i]) * share;
    }
    direction[3] += (0.3f - direction[3]) * share;
}

const fw_light_inputs *fw_fill_light_inputs(fw_light_inputs *inputs, const fw_seen_lights *lights, uint32_t chosen,
                                            const fw_view *view, const fw_scene_model *model) {
    if (!chosen) {
        return NULL;
    }
    fw_axes axes = model ? fw_angles_to_axes(model->pose.angles) : (fw_axes){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < lights->count; i++) {
        if (chosen >> i & 1) {
            fw_vec3 place = fw_unrotate(&axes, fw_sub(origin_of(lights, i), view->eye)), color = lights->color[i];
            float radius = lights->radius[i];
            memcpy(inputs->lights[count].place, (vec4){place.x, place.y, place.z, 1 / (radius * radius)}, sizeof(vec4));
            memcpy(inputs->lights[count++].color, (vec4){color.x, color.y, color.z, 0}, sizeof(vec4));
        }
    }
    memcpy(inputs->count, (vec4){(float)count}, sizeof(vec4));
    return inputs;
}

void fw_tint_light_inputs(fw_light_inputs *tinted, const fw_light_inputs *inputs, fw_vec3 tint) {
    memcpy(tinted, inputs, (size_t)fw_light_vectors(inputs) * sizeof(vec4));
    for (int i = 0; i < (int)inputs->count[0]; i++) {
        for (int channel = 0; channel < 3; channel++) {
            tinted->lights[i].color[channel] *= fw_vec3_at(tint, channel);
        }
    }
}
