// Follows the lines that leave a cell through the openings beyond it.
//
// For each way out of the cell, every further opening gets a window: a rectangle around all the places where those
// lines may cross it. Paths that meet share one window, so the work grows with the openings and not with the paths.
#pragma once

#include "bake/cells.h"

// An opening, crossed in one direction.
typedef struct fw_passage {
    fw_dplane plane;  // Facing the way that it is crossed
    fw_dvec3 axes[2]; // In the plane; the second is anticlockwise from the first
    fw_dvec3 origin;
    fw_polygon outline;
    bool is_clockwise;
    uint32_t to;
} fw_passage;

// It does not change once made, so any thread may use it.
typedef struct fw_passages {
    const fw_cells *cells;
    fw_passage *items;
    uint32_t count;
    uint32_t *starts; // Those out of a cell run from its start to the next cell's
} fw_passages;

fw_passages fw_list_passages(const fw_cells *cells);
void fw_passages_free(fw_passages *passages);

// Sets a bit in `row` for each cell that may be seen from `cell`. Each way out of it gets `most_steps`, and past that a
// quicker and more generous answer.
void fw_find_cells_in_sight(const fw_passages *passages, uint32_t cell, uint64_t most_steps, uint8_t *row);
