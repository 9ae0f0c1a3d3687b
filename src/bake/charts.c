#include "bake/charts.h"

#include <stdlib.h>

#include "bake/keys.h"
#include "flywheel/log.h"

enum {
    LARGEST_PAGE = 1024,
    LARGEST_CHART = 510,
    LUXEL_BUDGET = 1 << 20,
};

static bool is_flat(const fw_vertex *vertices, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        fw_vec3 offset = fw_sub(vertices[i].position, vertices[0].position);
        if (fw_dot(vertices[i].normal, vertices[0].normal) < 0.9999f ||
            fabsf(fw_dot(offset, vertices[0].normal)) > 0.25f) {
            return false;
        }
    }
    return true;
}

// Patches and displacements are rows of vertices, with each triangle in one cell. Zero for any other mesh.
static uint32_t find_grid_columns(const fw_level *level, const fw_surface *surface) {
    const uint32_t *indices = &level->indices.items[surface->indices.first];
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i + 3 <= surface->indices.count; i += 3) {
        uint32_t low = indices[i], high = low;
        for (uint32_t corner = i + 1; corner < i + 3; corner++) {
            low = indices[corner] < low ? indices[corner] : low;
            high = indices[corner] > high ? indices[corner] : high;
        }
        least = high - low < least ? high - low : least;
        most = high - low > most ? high - low : most;
    }
    return least >= 2 && most - least <= 1 && surface->vertices.count % least == 0 ? least : 0;
}

// Each strip is as wide as it is where it is widest.
static void unroll_grid(const fw_vertex *vertices, uint32_t columns, uint32_t rows, float (*places)[2]) {
    for (int way = 0; way < 2; way++) {
        uint32_t lines = way ? rows : columns, length = way ? columns : rows;
        uint32_t step = way ? columns : 1, along = way ? 1 : columns;
        float reached = 0;
        for (uint32_t line = 0; line < lines; line++) {
            float widest = 0;
            for (uint32_t i = 0, at = line * step; line > 0 && i < length; i++, at += along) {
                widest = fw_max(widest, fw_distance(vertices[at].position, vertices[at - step].position));
            }
            reached += widest;
            for (uint32_t i = 0; i < length; i++) {
                places[line * step + i * along][way] = reached;
            }
        }
    }
}

// Gives the surface's vertices places in units, and the bounds of those.
static fw_bounds flatten(fw_chart *chart, const fw_level *level, float (*places)[2]) {
    const fw_surface *surface = &level->surfaces.items[chart->surface];
    const fw_vertex *vertices = &level->vertices.items[surface->vertices.first];
    uint32_t count = surface->vertices.count;
    chart->is_flat = is_flat(vertices, count);
    chart->grid_columns = chart->is_flat ? 0 : find_grid_columns(level, surface);
    if (chart->grid_columns) {
        unroll_grid(vertices, chart->grid_columns, count / chart->grid_columns, places);
    } else {
        // The odd factors keep rounding from deciding for a face at 45 degrees.
        fw_vec3 normal = vertices[0].normal;
        float x = fabsf(normal.x) * 1.013f, y = fabsf(normal.y), z = fabsf(normal.z) * 1.029f;
        chart->axis = z >= x && z >= y ? 2 : x >= y ? 0 : 1;
        for (uint32_t i = 0; i < count; i++) {
            places[i][0] = fw_vec3_at(vertices[i].position, chart->axis == 0 ? 1 : 0);
            places[i][1] = fw_vec3_at(vertices[i].position, chart->axis == 2 ? 1 : 2);
        }
    }
    fw_bounds extent = fw_bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        extent = fw_bounds_add_point(extent, fw_v3(places[i][0], places[i][1], 0));
    }
    return extent;
}

static void size_chart(fw_chart *chart, fw_bounds extent, float luxel_size) {
    uint32_t sides[2];
    for (int way = 0; way < 2; way++) {
        float low = floorf(fw_vec3_at(extent.min, way) / luxel_size),
              high = ceilf(fw_vec3_at(extent.max, way) / luxel_size);
        chart->first[way] = (int32_t)low;
        sides[way] = (uint32_t)fw_max(high - low, 1) + 1;
    }
    chart->luxel_size = luxel_size;
    chart->width = sides[0];
    chart->height = sides[1];
}

// The charts of one surface's parts, which stay together since it has one lightmap.
typedef struct bundle {
    fw_range charts;
    uint32_t width, height;
} bundle;

typedef FW_ARRAY(bundle) bundle_list;

// Places its charts on shelves, from its own corner. `order` has room for them all.
static void arrange(bundle *self, fw_chart *charts, uint64_t *order) {
    uint64_t area = 0;
    uint32_t limit = 0, x = 0, top = 0;
    for (uint32_t i = 0; i < self->charts.count; i++) {
        uint32_t width = charts[i].width + 2 * FW_CHART_BORDER, height = charts[i].height + 2 * FW_CHART_BORDER;
        order[i] = (uint64_t)(LARGEST_PAGE - height) << 32 | i;
        area += (uint64_t)width * height;
        limit = width > limit ? width : limit;
    }
    qsort(order, self->charts.count, sizeof *order, fw_compare_u64);
    limit = (uint32_t)fw_max((float)limit, 1.2f * sqrtf((float)area));
    self->width = self->height = 0;
    for (uint32_t i = 0; i < self->charts.count; i++) {
        fw_chart *chart = &charts[(uint32_t)order[i]];
        if (i == 0 || x + chart->width + 2 * FW_CHART_BORDER > limit) {
            x = 0;
            top = self->height;
            self->height += chart->height + 2 * FW_CHART_BORDER;
        }
        chart->x = x + FW_CHART_BORDER;
        chart->y = top + FW_CHART_BORDER;
        x += chart->width + 2 * FW_CHART_BORDER;
        self->width = x > self->width ? x : self->width;
    }
}

// Gives its luxels, without the four of each least chart, so that any budget can be met.
static uint64_t size_bundle(bundle *self, fw_chart *charts, const fw_bounds *extents, float luxel_size,
                            uint64_t *order) {
    for (int doublings = 0;; doublings++) {
        uint64_t luxels = 0;
        bool fits = true;
        for (uint32_t i = 0; i < self->charts.count; i++) {
            size_chart(&charts[i], extents[i], ldexpf(luxel_size, doublings));
            luxels += (uint64_t)charts[i].width * charts[i].height - 4;
            fits &= charts[i].width <= LARGEST_CHART && charts[i].height <= LARGEST_CHART;
        }
        if (fits) {
            arrange(self, charts, order);
        }
        if (fits && self->width <= LARGEST_PAGE && self->height <= LARGEST_PAGE) {
            return luxels;
        }
    }
}

// All texels grow alike until they fit the budget.
static void size_charts(fw_charts *charts, bundle_list bundles, const fw_level *level, const fw_bounds *extents,
                        uint64_t *order) {
    float scale = fw_key_number(level, level->entities.items, "_lightmapscale", 1);
    float usual = fw_clamp(FW_USUAL_LUXEL_SIZE * (scale > 0 ? scale : 1), 1, 1024), growth = 1;
    for (int attempt = 0; attempt < 64; attempt++, growth *= attempt % 2 ? 1.5f : 4.0f / 3) {
        uint64_t luxels = 0;
        for (bundle *next = bundles.items; next < bundles.items + bundles.count; next++) {
            fw_chart *first = &charts->all.items[next->charts.first];
            float asked = level->surfaces.items[first->surface].light_hints.luxel_size;
            luxels += size_bundle(next, first, extents + next->charts.first,
                                  (asked > 0 ? fw_clamp(asked, 1, 1024) : usual) * growth, order);
        }
        if (luxels <= LUXEL_BUDGET) {
            return;
        }
    }
}

// On shelves, the tallest first.
static void pack_bundles(fw_charts *charts, bundle_list bundles, uint64_t *order) {
    uint64_t area = 0;
    charts->side = 16;
    for (uint32_t i = 0; i < bundles.count; i++) {
        uint32_t width = bundles.items[i].width, height = bundles.items[i].height;
        order[i] = (uint64_t)(LARGEST_PAGE - height) << 32 | i;
        area += (uint64_t)width * height;
        while (charts->side < LARGEST_PAGE &&
               (charts->side < width || charts->side < height || (uint64_t)charts->side * charts->side < area)) {
            charts->side *= 2;
        }
    }
    qsort(order, bundles.count, sizeof *order, fw_compare_u64);
    uint32_t x = charts->side, top = 0;
    for (uint32_t i = 0; i < bundles.count; i++) {
        const bundle *next = &bundles.items[(uint32_t)order[i]];
        if (x + next->width > charts->side) {
            uint32_t left_in_page = charts->side - charts->rows % charts->side;
            x = 0;
            top = charts->rows + (next->height > left_in_page ? left_in_page : 0);
            charts->rows = top + next->height;
        }
        for (uint32_t chart = next->charts.first; chart < next->charts.first + next->charts.count; chart++) {
            charts->all.items[chart].x += x;
            charts->all.items[chart].y += top;
        }
        x += next->width;
    }
}

// A curved surface is stretched to end on texels, so that neighbours light their shared edge at the same points.
static void count_in_texels(fw_charts *charts, const fw_level *level, const fw_chart *chart, fw_bounds extent) {
    fw_range vertices = level->surfaces.items[chart->surface].vertices;
    for (int way = 0; way < 2; way++) {
        float last = (float)(way ? chart->height : chart->width) - 1;
        float step = chart->grid_columns ? fw_max(fw_vec3_at(extent.max, way), 1e-3f) / last : chart->luxel_size;
        for (uint32_t i = vertices.first; i < vertices.first + vertices.count; i++) {
            charts->places[i][way] = fw_clamp(charts->places[i][way] / step - (float)chart->first[way], 0, last);
        }
    }
}

static void list_charts(fw_charts *charts, const fw_level *level, const fw_bake_material *materials) {
    memset(charts->of_surface, 0xff, level->surfaces.count * sizeof *charts->of_surface);
    for (uint32_t model = 0; model < level->models.count; model++) {
        fw_range surfaces = level->models.items[model].surfaces;
        for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
            if (materials[level->surfaces.items[i].material].is_lit) {
                charts->of_surface[i] = charts->all.count;
                fw_array_push(&charts->all, FW_MEM_BAKE, (fw_chart){.surface = i, .model = model});
            }
        }
    }
}

bool fw_lay_out_charts(fw_charts *charts, const fw_parts *parts, const fw_bake_material *materials) {
    const fw_level *level = &parts->level;
    *charts = (fw_charts){.of_surface = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, level->surfaces.count)};
    list_charts(charts, level, materials);
    uint32_t count = charts->all.count;
    if (count > FW_CHART_LIMIT) {
        fw_warn("%s: is left unlit, since it has %u surfaces to light and the most is %d", level->path, count,
                FW_CHART_LIMIT);
    }
    if (count == 0 || count > FW_CHART_LIMIT) {
        return false;
    }
    charts->places = fw_alloc(FW_MEM_BAKE, level->vertices.count * sizeof *charts->places);
    fw_bounds *extents = FW_NEW_ARRAY(FW_MEM_BAKE, fw_bounds, count);
    uint64_t *order = FW_NEW_ARRAY(FW_MEM_BAKE, uint64_t, count);
    bundle_list bundles = {0};
    for (uint32_t i = 0; i < count; i++) {
        fw_chart *chart = &charts->all.items[i];
        if (i == 0 || parts->owners[chart->surface] != parts->owners[chart[-1].surface]) {
            fw_array_push(&bundles, FW_MEM_BAKE, (bundle){.charts.first = i});
        }
        bundles.items[bundles.count - 1].charts.count++;
        extents[i] = flatten(chart, level, charts->places + level->surfaces.items[chart->surface].vertices.first);
    }
    size_charts(charts, bundles, level, extents, order);
    for (uint32_t i = 0; i < count; i++) {
        count_in_texels(charts, level, &charts->all.items[i], extents[i]);
    }
    fw_free(extents);
    pack_bundles(charts, bundles, order);
    fw_array_free(&bundles);
    fw_free(order);
    return true;
}

void fw_charts_free(fw_charts *charts) {
    fw_array_free(&charts->all);
    fw_free(charts->of_surface);
    fw_free(charts->places);
    *charts = (fw_charts){0};
}
