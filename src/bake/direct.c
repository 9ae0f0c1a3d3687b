// Light that comes straight from lamps, suns and panels.
#include "bake/solver.h"

enum {
    FIRST_RAYS = 4, // If these agree, the rest are not cast
    WEAK_PICK_LIMIT = 256,
};

typedef struct choice {
    uint32_t light;
    float reached; // The sum of the chances up to and including its own
} choice;

// The lights that may reach some bounds: the strong ones from the front, and the weak ones apart.
typedef struct shortlist {
    FW_ARRAY(uint32_t) strong;
    FW_ARRAY(choice) weak;
} shortlist;

typedef struct receiver {
    const fw_solver *solver;
    fw_direct_quality quality;
    fw_vec3 position, normal; // With no normal it takes light from every side
    fw_vec3 spots[8];         // Spread over its texel
    fw_random random;
    float owed; // The share of a ray that weak lights have earned
    fw_probe_light sum;
} receiver;

static float fade_at(const fw_light *light, float distance) {
    float left = light->range > 0 ? fw_max(1 - distance / light->range, 0) : 1;
    return left / (light->falloff[0] + (light->falloff[1] + light->falloff[2] * distance) * distance);
}

static float cone_at(const fw_light *light, float cosine) {
    float share = fw_clamp((cosine - light->outer_cone) / (light->inner_cone - light->outer_cone), 0, 1);
    return light->cone_power == 1 || share == 0 ? share : powf(share, light->cone_power);
}

static float most_within(const fw_light *light, fw_vec3 middle, float radius) {
    fw_vec3 offset = fw_sub(middle, light->position);
    float distance = fw_max(fw_length(offset) - radius, 0), strength = fw_strongest(light->color);
    if (light->kind == FW_LIGHT_POINT) {
        return strength * fade_at(light, distance);
    }
    if (light->kind == FW_LIGHT_PANEL) {
        distance = fw_max(distance - light->radius, 0);
        float facing = fw_clamp((fw_dot(offset, light->direction) + radius) / fw_max(distance, 1e-3f), 0, 1);
        return strength * facing * light->area / ((float)FW_PI * distance * distance + light->area);
    }
    return INFINITY;
}

static shortlist make_shortlist(const fw_solver *solver, fw_bounds bounds, float grain) {
    shortlist list = {0};
    fw_vec3 middle = fw_bounds_center(bounds);
    float radius = fw_distance(middle, bounds.max) + 1, reached = 0;
    for (uint32_t i = 0; i < solver->lights.all.count; i++) {
        float chance = most_within(&solver->lights.all.items[i], middle, radius) / grain;
        if (chance >= 0.5f) {
            fw_array_push(&list.strong, FW_MEM_BAKE, i);
        } else if (reached + chance > reached) {
            reached += chance;
            fw_array_push(&list.weak, FW_MEM_BAKE, (choice){i, reached});
        }
    }
    return list;
}

static float slant(const receiver *self, const fw_light *light, fw_vec3 towards) {
    if (fw_vec3_is_zero(self->normal)) {
        return 1;
    }
    float cosine = fw_dot(self->normal, towards);
    return cosine > 0 ? light->wrap + (1 - light->wrap) * cosine : 0;
}

// The share of the light's colour that arrives from one point of it, if nothing is in the way. `area` is the part of a
// panel that the point stands for.
static float share_from(const receiver *self, const fw_light *light, fw_vec3 source, float area) {
    if (light->kind == FW_LIGHT_SUN) {
        return slant(self, light, fw_scale(light->direction, -1));
    }
    fw_vec3 offset = fw_sub(source, self->position);
    float distance = fw_max(fw_length(offset), 1e-3f);
    fw_vec3 towards = fw_scale(offset, 1 / distance);
    float share = slant(self, light, towards), cosine = -fw_dot(towards, light->direction);
    if (share == 0) {
        return 0;
    }
    if (light->kind == FW_LIGHT_PANEL) {
        return share * fw_max(cosine, 0) * light->area / ((float)FW_PI * distance * distance + area);
    }
    return share * fade_at(light, distance) * (light->cone_power > 0 ? cone_at(light, cosine) : 1);
}

// A corner of a cube, of which each four in a row make a tetrahedron, moved at random within its eighth of the cube.
static fw_vec3 scatter(receiver *self, uint32_t ray, float radius) {
    uint64_t bits = fw_random_next(&self->random);
    float reach = radius * 0.75f / 65536, flip = ray & 4 ? -reach : reach;
    return fw_v3((float)(bits & 0xffff) * (ray & 1 ? -flip : flip),
                 (float)(bits >> 16 & 0xffff) * (ray & 2 ? -flip : flip),
                 (float)(bits >> 32 & 0xffff) * ((ray ^ ray >> 1) & 1 ? -flip : flip));
}

static bool sees(receiver *self, const fw_light *light, uint32_t ray) {
    const fw_solver *solver = self->solver;
    fw_vec3 from = self->spots[(ray + ray / 8 * 3) % 8],
            offset = scatter(self, ray, self->quality.most_rays > 1 ? light->radius : 0);
    if (light->kind == FW_LIGHT_POINT) {
        return !fw_rays_block(&solver->rays, from, fw_add(light->position, offset));
    }
    fw_ray_hit hit = fw_cast_ray(&solver->rays, from, fw_sub(offset, light->direction), FW_ENDLESS_RAY);
    return hit.triangle == FW_RAY_MISS || solver->occluders.owners.items[hit.triangle].is_sky;
}

static float seen_share(receiver *self, const fw_light *light, uint32_t rays) {
    uint32_t seen = 0, cast = 0;
    for (; cast < rays && !(cast == FIRST_RAYS && seen % FIRST_RAYS == 0); cast++) {
        seen += sees(self, light, cast);
    }
    return (float)seen / (float)cast;
}

static float panel_share(receiver *self, const fw_light *light, uint32_t rays) {
    float sum = 0, u = fw_random_share(&self->random), v = fw_random_share(&self->random);
    for (uint32_t ray = 0; ray < rays; ray++) {
        // Irrational steps cover the triangle evenly.
        u += 0.7548777f - (u + 0.7548777f >= 1 ? 1.0f : 0);
        v += 0.5698403f - (v + 0.5698403f >= 1 ? 1.0f : 0);
        bool is_folded = u + v > 1;
        fw_vec3 source = fw_add_scaled(light->position, light->edges[0], (is_folded ? 1 - u : u) - 1.0f / 3);
        source = fw_add_scaled(source, light->edges[1], (is_folded ? 1 - v : v) - 1.0f / 3);
        float share = share_from(self, light, source, light->area / (float)rays);
        sum += share > 0 && !fw_rays_block(&self->solver->rays, self->spots[ray % 8], source) ? share : 0;
    }
    return sum / (float)rays;
}

static void receive(receiver *self, const fw_light *light, float weight) {
    float share = share_from(self, light, light->position, light->area), strength = fw_strongest(light->color);
    float guess = share;
    if (light->kind == FW_LIGHT_PANEL && fw_distance(light->position, self->position) < 2 * light->radius) {
        guess = fw_max(share, most_within(light, self->position, 0) / strength / 4); // Its middle may be out of sight
    }
    float worth = guess * weight * strength / self->quality.grain;
    if (worth < 1) {
        self->owed += worth;
        if (self->owed < 1) {
            return;
        }
        self->owed -= 1;
        weight /= worth;
    }
    uint32_t rays = (uint32_t)fw_clamp(worth / 2, 1, (float)self->quality.most_rays);
    float arrived = weight * (light->kind == FW_LIGHT_PANEL ? panel_share(self, light, rays)
                                                            : share * seen_share(self, light, rays));
    self->sum.color = fw_add_scaled(self->sum.color, light->color, arrived);
    if (arrived > 0 && fw_vec3_is_zero(self->normal)) {
        fw_vec3 towards = light->kind == FW_LIGHT_SUN ? fw_scale(light->direction, -1)
                                                      : fw_normalize(fw_sub(light->position, self->position));
        self->sum.towards = fw_add_scaled(self->sum.towards, towards, arrived * strength);
    }
}

static void receive_all(receiver *self, const shortlist *list) {
    const fw_light *lights = self->solver->lights.all.items;
    self->owed = fw_random_share(&self->random);
    for (uint32_t i = 0; i < list->strong.count; i++) {
        receive(self, &lights[list->strong.items[i]], 1);
    }
    // Picks that are evenly spaced along the sum of the chances.
    const choice *weak = list->weak.items;
    if (list->weak.count == 0) {
        return;
    }
    float total = weak[list->weak.count - 1].reached, step = fw_max(1, total / WEAK_PICK_LIMIT);
    float start = fw_random_share(&self->random);
    for (uint32_t pick = 0, low = 0; ((float)pick + start) * step < total; pick++) {
        for (uint32_t high = list->weak.count - 1; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (weak[middle].reached > ((float)pick + start) * step) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        receive(self, &lights[weak[low].light], step / (weak[low].reached - (low ? weak[low - 1].reached : 0)));
    }
}

// On the ways to the neighbours that it sees, so that none is beyond a wall. The diagonal ones come first.
static void spread_spots(receiver *self, const fw_luxel *luxel) {
    static const int ways[8] = {1, 5, 3, 7, 0, 4, 2, 6};
    int count = 0;
    for (int i = 0; i < 8 && self->quality.most_rays > 1; i++) {
        if (luxel->open >> ways[i] & 1) {
            const fw_luxel *other = &self->solver->luxels.items[luxel->neighbours[ways[i]]];
            fw_vec3 offset = fw_add_scaled(fw_sub(other->position, luxel->position), luxel->normal,
                                           2 * fw_bulge_between(luxel, other));
            self->spots[count++] = fw_add_scaled(luxel->position, offset, i < 4 ? 0.45f : 0.35f);
        }
    }
    for (int i = count; i < 8; i++) {
        self->spots[i] = count > 0 ? self->spots[i - count] : luxel->position;
    }
}

void fw_light_block(fw_solver *solver, const fw_luxel_block *block, fw_direct_quality quality) {
    shortlist list = make_shortlist(solver, block->bounds, quality.grain);
    for (uint32_t i = 0; i < block->luxels.count && !fw_solver_is_cancelled(solver); i++) {
        uint32_t index = solver->order[block->luxels.first + i];
        const fw_luxel *luxel = &solver->luxels.items[index];
        receiver self = {solver, quality, luxel->position, luxel->normal, .random = fw_solver_random(index, 0)};
        spread_spots(&self, luxel);
        receive_all(&self, &list);
        solver->direct[index] = self.sum.color;
    }
    fw_array_free(&list.strong);
    fw_array_free(&list.weak);
}

void fw_light_points(const fw_solver *solver, fw_bounds bounds, const fw_vec3 *points, uint32_t count, uint32_t seed,
                     float grain, fw_probe_light *lights) {
    shortlist list = make_shortlist(solver, bounds, grain);
    for (uint32_t i = 0; i < count && !fw_solver_is_cancelled(solver); i++) {
        receiver self = {solver, {grain, 1}, points[i], .spots = {points[i]}, .random = fw_solver_random(i, seed)};
        receive_all(&self, &list);
        lights[i] = self.sum;
    }
    fw_array_free(&list.strong);
    fw_array_free(&list.weak);
}

void fw_fit_lights(fw_solver *solver) {
    for (uint32_t i = 0; i < solver->lights.all.count; i++) {
        fw_light *light = &solver->lights.all.items[i];
        for (int way = 0; light->kind == FW_LIGHT_POINT && way < 27; way++) {
            const int steps[3] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
            fw_vec3 direction = {(float)steps[0], (float)steps[1], (float)steps[2]};
            light->radius =
                way == 13 ? light->radius : fw_cast_ray(&solver->rays, light->position, direction, light->radius).reach;
        }
    }
}
