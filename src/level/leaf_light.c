#include "level/leaf_light.h"

#define GAMMA 2.2f
#define FAINTEST_LAMP 0.005f
#define SUN_DISTANCE 131072.0f
// A lamp may be set into its wall by this much.
#define LAMP_CLEARANCE 4.0f

enum {
    MAX_LAMPS_TRACED = 8,
    MAX_DEPTH = 128,
    MAX_STEPS = 4096,
};

static float strongest(fw_vec3 color) {
    return fw_max(color.x, fw_max(color.y, color.z));
}

fw_vec3 fw_shown_light(fw_vec3 linear) {
    fw_vec3 shown = {powf(linear.x, 1 / GAMMA), powf(linear.y, 1 / GAMMA), powf(linear.z, 1 / GAMMA)};
    float most = strongest(shown);
    return most > FW_BRIGHTEST_SHOWN_LIGHT ? fw_scale(shown, FW_BRIGHTEST_SHOWN_LIGHT / most) : shown;
}

// What first stops a line; open if nothing does.
static fw_leaf_filling first_met(const fw_level *level, fw_vec3 from, fw_vec3 to) {
    struct stretch {
        int32_t child;
        fw_vec3 from, to;
    } waiting[MAX_DEPTH], at = {0, from, to};
    uint32_t depth = 0;
    for (int step = 0; step < MAX_STEPS && depth < MAX_DEPTH; step++) {
        if (at.child < 0) {
            fw_leaf_filling filling = level->leaf_light->leaves[~at.child].filling;
            if (filling != FW_LEAF_OPEN || depth == 0) {
                return filling;
            }
            at = waiting[--depth];
            continue;
        }
        const fw_vis_node *node = &level->visibility.nodes.items[at.child];
        float start = fw_dot(node->plane.normal, at.from) - node->plane.distance;
        float end = fw_dot(node->plane.normal, at.to) - node->plane.distance;
        if ((start >= 0) != (end >= 0)) {
            fw_vec3 crossing = fw_lerp(at.from, at.to, start / (start - end));
            waiting[depth++] = (struct stretch){end >= 0 ? node->front : node->back, crossing, at.to};
            at.to = crossing;
        }
        at.child = start >= 0 ? node->front : node->back;
    }
    return FW_LEAF_WALL;
}

// A model's origin often lies in the floor or a wall, so places beside it are tried too.
static const fw_lit_leaf *find_lit_leaf(const fw_level *level, fw_vec3 *point) {
    static const fw_vec3 ways[] = {{0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}};
    static const float distances[] = {1, 16, 64, 256};
    for (size_t i = 0; i < FW_COUNT(distances) * FW_COUNT(ways); i++) {
        fw_vec3 tried = fw_add_scaled(*point, ways[i % FW_COUNT(ways)], distances[i / FW_COUNT(ways)]);
        const fw_lit_leaf *leaf = &level->leaf_light->leaves[fw_level_leaf_at(level, tried)];
        if (leaf->probes.count > 0) {
            *point = tried;
            return leaf;
        }
    }
    return NULL;
}

static fw_leaf_probe blend_probes(const fw_leaf_light *light, fw_range probes, fw_vec3 point) {
    fw_leaf_probe sum = {0};
    float total = 0;
    for (uint32_t i = probes.first; i < probes.first + probes.count; i++) {
        fw_vec3 apart = fw_sub(light->probes[i].position, point);
        float share = 1 / (fw_clamp(fw_dot(apart, apart), 0, 1e12f) + 1);
        sum.mean = fw_add_scaled(sum.mean, light->probes[i].mean, share);
        sum.slope = fw_add_scaled(sum.slope, light->probes[i].slope, share);
        total += share;
    }
    return (fw_leaf_probe){point, fw_scale(sum.mean, 1 / total), fw_scale(sum.slope, 1 / total)};
}

typedef struct ray {
    fw_vec3 color, towards;
    float length;
    bool is_sun;
} ray;

// As if nothing were in the way.
static ray ray_from(const fw_lamp *lamp, fw_vec3 point) {
    if (lamp->is_sun) {
        return (ray){lamp->color, fw_scale(lamp->direction, -1), SUN_DISTANCE, true};
    }
    fw_vec3 apart = fw_sub(lamp->origin, point);
    float distance = fw_max(fw_length(apart), 1);
    fw_vec3 towards = fw_scale(apart, 1 / distance);
    float in_cone = (-fw_dot(towards, lamp->direction) - lamp->outer_cosine) /
                    fw_max(lamp->inner_cosine - lamp->outer_cosine, 1e-3f);
    float falloff = fw_max(lamp->falloff[0] + distance * (lamp->falloff[1] + distance * lamp->falloff[2]), 1e-3f);
    float strength = lamp->reach > 0 && distance > lamp->reach ? 0 : fw_clamp(in_cone, 0, 1) / falloff;
    return (ray){fw_scale(lamp->color, strength), towards, fw_max(distance - LAMP_CLEARANCE, 0), false};
}

// Of the lamps that the point's cluster may see. The strongest comes first.
static uint32_t find_strongest_rays(const fw_level *level, fw_vec3 point, ray rays[MAX_LAMPS_TRACED + 1]) {
    uint32_t count = 0, cluster = fw_level_cluster_at(level, point);
    for (uint32_t i = 0; i < level->leaf_light->lamp_count; i++) {
        const fw_lamp *lamp = &level->leaf_light->lamps[i];
        ray found = ray_from(lamp, point);
        float strength = strongest(found.color);
        if (!(strength > FAINTEST_LAMP) ||
            (!lamp->is_sun && !fw_level_cluster_sees(level, cluster, fw_level_cluster_at(level, lamp->origin)))) {
            continue;
        }
        uint32_t place = count;
        for (; place > 0 && strongest(rays[place - 1].color) < strength; place--) {
            rays[place] = rays[place - 1];
        }
        rays[place] = found;
        count += count < MAX_LAMPS_TRACED;
    }
    return count;
}

bool fw_leaf_light_at(const fw_level *level, fw_vec3 point, fw_light_sample *sample) {
    const fw_lit_leaf *leaf = level->visibility.nodes.count > 0 ? find_lit_leaf(level, &point) : NULL;
    if (!leaf) {
        return false;
    }
    fw_leaf_probe probe = blend_probes(level->leaf_light, leaf->probes, point);
    float lopsided = fw_min(fw_length(probe.slope) / (strongest(probe.mean) + 1e-6f), 2);
    fw_vec3 ambient = fw_scale(probe.mean, 1 - lopsided / 4), directed = fw_scale(probe.mean, lopsided);
    fw_vec3 direction = probe.slope;
    ray rays[MAX_LAMPS_TRACED + 1];
    uint32_t count = find_strongest_rays(level, point, rays);
    for (uint32_t i = 0; i < count; i++) {
        fw_vec3 end = fw_add_scaled(point, rays[i].towards, rays[i].length);
        if (first_met(level, point, end) == (rays[i].is_sun ? FW_LEAF_SKY : FW_LEAF_OPEN)) {
            directed = fw_add(directed, rays[i].color);
            direction = fw_add_scaled(direction, rays[i].towards, strongest(rays[i].color));
        }
    }
    fw_vec3 shaded = fw_shown_light(ambient), gain = fw_sub(fw_shown_light(fw_add(ambient, directed)), shaded);
    direction = fw_normalize(direction);
    *sample = (fw_light_sample){shaded, fw_v3(fw_max(gain.x, 0), fw_max(gain.y, 0), fw_max(gain.z, 0)),
                                fw_vec3_is_zero(direction) ? fw_v3(0, 0, 1) : direction};
    return true;
}
