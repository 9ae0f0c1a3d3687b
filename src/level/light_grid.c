#include "level/leaf_light.h"

static fw_vec3 color_of(const uint8_t rgb[3]) {
    return fw_v3(rgb[0], rgb[1], rgb[2]);
}

static fw_vec3 direction_of(const fw_light_probe *probe) {
    const float degrees_per_step = 360.0f / 256;
    float across, up, x, y;
    fw_sin_cos((float)probe->polar * degrees_per_step, &across, &up);
    fw_sin_cos((float)probe->azimuth * degrees_per_step, &y, &x);
    return fw_v3(x * across, y * across, up);
}

fw_light_sample fw_level_light_at(const fw_level *level, fw_vec3 point) {
    const fw_light_sample even = {.ambient = {0.6f, 0.6f, 0.6f}, .directed = {0.4f, 0.4f, 0.4f}, .direction.z = 1};
    const fw_light_grid *grid = &level->light_grid;
    fw_light_sample in_leaf;
    if (level->leaf_light && fw_leaf_light_at(level, point, &in_leaf)) {
        return in_leaf;
    }
    if (!grid->probes) {
        return even;
    }
    uint32_t cells[3][2];
    float shares[3][2];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t last = grid->size[axis] - 1;
        float steps = fw_vec3_at(fw_sub(point, grid->origin), axis) / fw_vec3_at(grid->spacing, axis);
        steps = fw_clamp(steps, 0, (float)last);
        cells[axis][0] = (uint32_t)steps;
        cells[axis][1] = cells[axis][0] < last ? cells[axis][0] + 1 : last;
        shares[axis][1] = steps - (float)cells[axis][0];
        shares[axis][0] = 1 - shares[axis][1];
    }
    fw_light_sample sum = {0};
    float total = 0;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        const fw_light_probe *probe =
            &grid->probes[cells[0][x] + grid->size[0] * (cells[1][y] + grid->size[1] * cells[2][z])];
        fw_vec3 ambient = color_of(probe->ambient), directed = color_of(probe->directed);
        if (fw_vec3_is_zero(ambient) && fw_vec3_is_zero(directed)) {
            continue;
        }
        float share = shares[0][x] * shares[1][y] * shares[2][z];
        sum.ambient = fw_add_scaled(sum.ambient, ambient, share);
        sum.directed = fw_add_scaled(sum.directed, directed, share);
        sum.direction = fw_add_scaled(sum.direction, direction_of(probe), share);
        total += share;
    }
    float scale = total > 1e-12f ? level->light_scale / (255 * total) : 0;
    fw_vec3 direction = fw_normalize(sum.direction);
    return (fw_light_sample){fw_scale(sum.ambient, scale), fw_scale(sum.directed, scale),
                             fw_vec3_is_zero(direction) ? even.direction : direction};
}
