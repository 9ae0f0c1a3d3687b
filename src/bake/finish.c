// From the luxels' light to the lightmaps' texels.
#include "bake/solver.h"

void fw_smooth_light(fw_solver *solver, fw_vec3 **light, float keep) {
    fw_vec3 *from = *light, *to = solver->scratch;
    for (uint32_t i = 0; i < solver->luxels.count; i++) {
        const fw_luxel *luxel = &solver->luxels.items[i];
        fw_vec3 sum = fw_scale(from[i], keep);
        float weight = keep;
        for (int way = 0; way < 8; way++) {
            if (luxel->open >> way & 1) {
                float share = way % 2 ? 0.5f : 1;
                sum = fw_add_scaled(sum, from[luxel->neighbours[way]], share);
                weight += share;
            }
        }
        to[i] = fw_scale(sum, 1 / weight);
    }
    solver->scratch = from;
    *light = to;
}

static fw_vec3 own_light(const fw_solver *solver, uint32_t luxel) {
    return fw_lighter(fw_add(solver->direct[luxel], solver->gathered[luxel]), fw_grey(0));
}

// A texel that shows on both sides of a wall takes the darker side's light, so none leaks through.
static bool settle(const fw_solver *solver, uint32_t index, fw_vec3 *light) {
    const fw_luxel *luxel = &solver->luxels.items[index];
    *light = luxel->is_buried ? fw_grey(INFINITY) : own_light(solver, index);
    unsigned sides = luxel->walled;
    for (int way = 0; sides && way < 8; way++) {
        if (sides >> way & 1) {
            *light = fw_darker(*light, own_light(solver, luxel->neighbours[way]));
        }
    }
    for (int way = 0; luxel->is_buried && !sides && way < 8; way++) {
        if (luxel->neighbours[way] != FW_LEVEL_NONE && !solver->luxels.items[luxel->neighbours[way]].is_buried) {
            *light = fw_darker(*light, own_light(solver, luxel->neighbours[way]));
        }
    }
    return isfinite(light->x);
}

void fw_total_light(fw_solver *solver) {
    // A door or lift that starts inside a wall comes out of it as bright as the rest of it.
    struct mean {
        fw_vec3 sum;
        float count;
    } *means = FW_NEW_ARRAY(FW_MEM_BAKE, struct mean, solver->level->models.count);
    for (uint32_t i = 0; i < solver->luxels.count; i++) {
        const fw_luxel *luxel = &solver->luxels.items[i];
        if (luxel->model > 0 && !luxel->is_buried) {
            means[luxel->model].sum = fw_add(means[luxel->model].sum, own_light(solver, i));
            means[luxel->model].count++;
        }
    }
    for (uint32_t i = 0; i < solver->luxels.count; i++) {
        const struct mean *mean = &means[solver->luxels.items[i].model];
        if (!settle(solver, i, &solver->total[i])) {
            solver->total[i] = fw_scale(mean->sum, 1 / fw_max(mean->count, 1));
        }
    }
    fw_free(means);
}

fw_vec3 fw_expose_light(const fw_atmosphere *atmosphere, fw_vec3 light) {
    light = fw_color_power(fw_lighter(fw_add(light, atmosphere->ambient), atmosphere->least), 1 / atmosphere->gamma);
    return fw_scale(light, atmosphere->brightest / fw_max(fw_strongest(light), atmosphere->brightest));
}

void fw_store_light(fw_vec3 shown, uint8_t rgb[3]) {
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] = (uint8_t)fw_clamp(fw_vec3_at(shown, channel) * (255 / FW_BAKED_LIGHT_SCALE) + 0.5f, 0, 255);
    }
}

fw_baked_light fw_create_baked_light(const fw_solver *solver) {
    size_t size = 3 * fw_charts_texel_count(&solver->charts) + fw_probe_count(&solver->grid) * sizeof(fw_light_probe);
    return (fw_baked_light){fw_alloc(FW_MEM_BAKE, size), size};
}

// A texel with no luxel repeats a neighbour's. `texel` is at (x, y) of the chart with its border.
static uint32_t luxel_beside(const fw_solver *solver, const fw_chart *chart, const uint32_t *texel, uint32_t x,
                             uint32_t y) {
    static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    uint32_t luxel = *texel;
    for (int way = 0; luxel == FW_LEVEL_NONE && way < 8; way++) {
        if (x + (uint32_t)steps[way][0] - FW_CHART_BORDER < chart->width &&
            y + (uint32_t)steps[way][1] - FW_CHART_BORDER < chart->height) {
            luxel = texel[(ptrdiff_t)steps[way][1] * solver->charts.side + steps[way][0]];
        }
    }
    return luxel;
}

typedef struct painting {
    const fw_solver *solver;
    uint8_t *pixels;
} painting;

static void paint_chart(void *user, uint32_t index) {
    const painting *self = user;
    const fw_solver *solver = self->solver;
    const fw_chart *chart = &solver->charts.all.items[index];
    size_t corner = fw_chart_texel(&solver->charts, chart, 0, 0) - (size_t)FW_CHART_BORDER * (solver->charts.side + 1);
    for (uint32_t y = 0; y < chart->height + 2 * FW_CHART_BORDER; y++) {
        for (uint32_t x = 0; x < chart->width + 2 * FW_CHART_BORDER; x++) {
            size_t texel = corner + (size_t)y * solver->charts.side + x;
            uint32_t luxel = luxel_beside(solver, chart, &solver->luxel_of_texel[texel], x, y);
            if (luxel != FW_LEVEL_NONE) {
                fw_store_light(fw_expose_light(&solver->lights.atmosphere, solver->total[luxel]),
                               self->pixels + 3 * texel);
            }
        }
    }
}

fw_baked_light fw_paint_lightmaps(fw_solver *solver) {
    fw_baked_light light = fw_create_baked_light(solver);
    fw_solver_share(solver, paint_chart, &(painting){solver, light.bytes}, solver->charts.all.count);
    memcpy(light.bytes + 3 * fw_charts_texel_count(&solver->charts), solver->probes,
           fw_probe_count(&solver->grid) * sizeof *solver->probes);
    return light;
}
