// Where each lit surface's light goes in the lightmaps. Flat surfaces lie on a grid that is fixed in the world, so
// coplanar neighbours have their texels in the same places.
#pragma once

#include "bake/materials.h"
#include "bake/parts.h"

enum {
    FW_CHART_BORDER = 1, // Texels around a chart, which repeat its edge
    FW_CHART_LIMIT = 1 << 18,
};

typedef struct fw_chart {
    uint32_t surface, model;
    uint32_t width, height; // Without the border
    uint32_t x, y;          // Of its first texel, in the pages laid one below the other
    uint32_t grid_columns;  // Of a curved surface's vertices; zero if it is cast along `axis`
    uint32_t axis;
    int32_t first[2]; // The first texel's place in the world's grid
    float luxel_size;
    bool is_flat;
} fw_chart;

typedef struct fw_charts {
    FW_ARRAY(fw_chart) all;
    uint32_t *of_surface; // Or FW_LEVEL_NONE
    float (*places)[2];   // For each vertex, in its chart, where texel (0, 0) has its middle at 0
    uint32_t side, rows;  // Pages are square, but for the last, which ends with the rows
} fw_charts;

// False if the level has nothing to light, or with a warning too much.
bool fw_lay_out_charts(fw_charts *charts, const fw_parts *parts, const fw_bake_material *materials);
void fw_charts_free(fw_charts *charts);

static inline size_t fw_chart_texel(const fw_charts *charts, const fw_chart *chart, uint32_t x, uint32_t y) {
    return (size_t)(chart->y + y) * charts->side + chart->x + x;
}
static inline size_t fw_charts_texel_count(const fw_charts *charts) {
    return (size_t)charts->side * charts->rows;
}
