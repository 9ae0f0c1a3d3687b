// Turns glowing surfaces into panels of light, and glowing skies into the sky's light.
#include "bake/color.h"
#include "bake/lights.h"

enum {
    PANEL_BUDGET = 8192,
    DEEPEST_SPLIT = 24,
};

// What a surface gets when it sees nothing but a glow of 1.
#define QUAKE3_GLOW (0.75f * 4 / 255)
#define QUAKE3_SKY_LIGHT (0.7f * 4 / 255)
#define SOURCE_GLOW (8.0f / 255)
#define QUAKE2_GLOW (1.0f / 256)

// As compiled maps show it.
#define SKY_GLOW_SHARE 0.6f

#define SMALLEST_PANEL_SIDE 96.0f
#define PANEL_LIFT 0.25f

static fw_vec3 glow_of(const fw_lights *lights, const fw_surface *surface, const fw_bake_material *material) {
    float strength =
        material->glow * (material->is_scripted ? QUAKE3_GLOW : SOURCE_GLOW) + surface->light_hints.glow * QUAKE2_GLOW;
    if (material->is_sky) {
        strength = strength * SKY_GLOW_SHARE + fw_clamp(material->light.sky_strength, 0, 1e6f) * QUAKE3_SKY_LIGHT;
    }
    if (strength <= 0) {
        return fw_grey(0);
    }
    return fw_scale(fw_hue(fw_color_power(material->glow_color, lights->atmosphere.gamma / FW_SCREEN_GAMMA)), strength);
}

// Halves the longest side until none is over `side`.
static void add_panels(fw_lights *lights, fw_vec3 color, const fw_vec3 corners[3], float side,
                       int depth) { // NOLINT(misc-no-recursion): `depth` is bounded
    int longest = 0;
    float lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = fw_distance(corners[i], corners[(i + 1) % 3]);
        longest = lengths[i] > lengths[longest] ? i : longest;
    }
    fw_vec3 a = corners[longest], b = corners[(longest + 1) % 3], c = corners[(longest + 2) % 3];
    fw_vec3 facing = fw_cross(fw_sub(b, a), fw_sub(c, a));
    float area = fw_length(facing) / 2;
    if (area < 1e-3f || lights->all.count >= 2 * FW_LIGHT_LIMIT) {
        return;
    }
    if (lengths[longest] > side && area > side * side / 32 && depth < DEEPEST_SPLIT) {
        fw_vec3 middle = fw_lerp(a, b, 0.5f);
        add_panels(lights, color, (fw_vec3[]){a, middle, c}, side, depth + 1);
        add_panels(lights, color, (fw_vec3[]){middle, b, c}, side, depth + 1);
        return;
    }
    fw_vec3 normal = fw_normalize(facing), middle = fw_scale(fw_add(a, fw_add(b, c)), 1.0f / 3);
    fw_light panel = {FW_LIGHT_PANEL,
                      color,
                      fw_add_scaled(middle, normal, PANEL_LIFT),
                      normal,
                      .radius = fw_max(fw_distance(middle, a), fw_distance(middle, b)),
                      .edges = {fw_sub(b, a), fw_sub(c, a)},
                      .area = area};
    fw_array_push(&lights->all, FW_MEM_BAKE, panel);
}

// With no `side` it only measures. Gives the area.
static float add_surface(fw_lights *lights, const fw_level *level, const fw_surface *surface, fw_vec3 color,
                         fw_vec3 origin, float side) {
    const fw_vertex *vertices = &level->vertices.items[surface->vertices.first];
    const uint32_t *indices = &level->indices.items[surface->indices.first];
    float area = 0;
    for (uint32_t i = 0; i + 3 <= surface->indices.count; i += 3) {
        fw_vec3 corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            corners[corner] = fw_add(vertices[indices[i + corner]].position, origin);
        }
        area += fw_length(fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0]))) / 2;
        if (side > 0) {
            add_panels(lights, color, corners, side, 0);
        }
    }
    return area;
}

static float add_surfaces(fw_lights *lights, const fw_level *level, const fw_bake_material *materials,
                          const fw_vec3 *origins, float side) {
    float area = 0;
    for (uint32_t model = 0; model < level->models.count; model++) {
        fw_range surfaces = level->models.items[model].surfaces;
        for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
            const fw_surface *surface = &level->surfaces.items[i];
            fw_vec3 color = glow_of(lights, surface, &materials[surface->material]);
            if (materials[surface->material].is_sky) {
                lights->atmosphere.sky = fw_lighter(lights->atmosphere.sky, color);
            } else if (!fw_vec3_is_zero(color)) {
                area += add_surface(lights, level, surface, color, origins[model], side);
            }
        }
    }
    return area;
}

void fw_add_glowing_surfaces(fw_lights *lights, const fw_level *level, const fw_bake_material *materials,
                             const fw_vec3 *origins) {
    float area = add_surfaces(lights, level, materials, origins, 0);
    add_surfaces(lights, level, materials, origins, fw_max(SMALLEST_PANEL_SIDE, sqrtf(8 * area / PANEL_BUDGET)));
}
