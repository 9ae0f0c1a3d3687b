#include "bake/sight_lines.h"

enum {
    MAX_WIDENINGS = 6, // A window that has been passed on this often opens fully, which ends the search
    MAX_BORDERS = FW_OPENING_MAX_CORNERS + 8,
    MAX_CORNERS = FW_OPENING_MAX_CORNERS + MAX_BORDERS + 1,
};

#define ON_PLANE 1e-6
#define SHORTEST_EDGE 1e-3

typedef struct window {
    double low[2], high[2]; // Along the passage's axes
    uint32_t search;        // It is shut unless this is the one in hand
    uint32_t widenings;
    uint32_t next_waiting; // At the same cell, counted from 1
    bool is_waiting;
} window;

typedef struct searcher {
    const fw_passages *passages;
    const fw_passage *source;
    uint32_t search;
    window *windows;
    uint32_t *first_waiting; // By cell, counted from 1
    uint32_t *order;         // Cells, nearest to the source first
    uint32_t *reached_by;    // By cell, the last search to flood it
    uint32_t waiting_count;
    uint64_t steps;
    uint8_t *row;
} searcher;

// Around the lines that cross the source and then one window, facing in.
typedef struct beam {
    fw_dplane borders[MAX_BORDERS];
    uint32_t count;
} beam;

static fw_passage passage_through(const fw_cells *cells, uint32_t index, bool to_back) {
    fw_opening opening = cells->openings.items[index];
    fw_polygon outline = fw_polygon_at(&cells->outlines, index);
    fw_dplane plane = to_back ? fw_flip_plane(opening.plane) : opening.plane;
    double scale = 1 / sqrt(fw_ddot(plane.normal, plane.normal));
    plane = (fw_dplane){fw_dscale(plane.normal, scale), plane.distance * scale};
    fw_dvec3 along = fw_dcross(fabs(plane.normal.z) > 0.7 ? (fw_dvec3){0, 1, 0} : (fw_dvec3){0, 0, 1}, plane.normal);
    along = fw_dscale(along, 1 / sqrt(fw_ddot(along, along)));
    return (fw_passage){.plane = plane,
                        .axes = {along, fw_dcross(plane.normal, along)},
                        .origin = fw_dscale(plane.normal, plane.distance),
                        .outline = outline,
                        .is_clockwise = to_back,
                        .to = to_back ? opening.back : opening.front};
}

fw_passages fw_list_passages(const fw_cells *cells) {
    fw_passages list = {.cells = cells, .count = 2 * cells->openings.count};
    list.items = FW_NEW_ARRAY(FW_MEM_BAKE, fw_passage, list.count);
    list.starts = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, cells->cells.count + 2);
    for (uint32_t i = 0; i < cells->openings.count; i++) {
        list.starts[cells->openings.items[i].front + 2]++;
        list.starts[cells->openings.items[i].back + 2]++;
    }
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        list.starts[i + 2] += list.starts[i + 1];
    }
    for (uint32_t i = 0; i < cells->openings.count; i++) {
        list.items[list.starts[cells->openings.items[i].front + 1]++] = passage_through(cells, i, true);
        list.items[list.starts[cells->openings.items[i].back + 1]++] = passage_through(cells, i, false);
    }
    return list;
}

void fw_passages_free(fw_passages *passages) {
    fw_free(passages->items);
    fw_free(passages->starts);
}

// Tilts a plane about each edge of `near` until it touches `far`, with one polygon on each side. `normal` is the way in
// which `near` runs anticlockwise, and `rise` is that or its opposite, towards `far`. `inwards` is 1 if the lines end
// up on the side of `far`, and -1 if on that of `near`.
static void add_borders(beam *lines, fw_polygon near, fw_dvec3 normal, fw_dvec3 rise, fw_polygon far, double inwards) {
    for (uint32_t i = 0; i < near.count && lines->count < MAX_BORDERS; i++) {
        fw_dvec3 corner = near.corners[i];
        fw_dvec3 out = fw_dcross(fw_dsub(near.corners[i + 1 < near.count ? i + 1 : 0], corner), normal);
        double length = sqrt(fw_ddot(out, out)), tilt = -INFINITY;
        if (length < SHORTEST_EDGE) {
            continue;
        }
        out = fw_dscale(out, 1 / length);
        for (uint32_t j = 0; j < far.count; j++) {
            fw_dvec3 offset = fw_dsub(far.corners[j], corner);
            double aside = fw_ddot(offset, out), height = fw_ddot(offset, rise);
            double needed = height > 10 * ON_PLANE ? -aside / height : aside < -ON_PLANE ? INFINITY : -INFINITY;
            tilt = needed > tilt ? needed : tilt;
        }
        if (isfinite(tilt)) {
            fw_dvec3 facing = fw_dscale(fw_dadd_scaled(out, rise, tilt), inwards / sqrt(1 + tilt * tilt));
            lines->borders[lines->count++] = (fw_dplane){facing, fw_ddot(facing, corner)};
        }
    }
}

// False if no line crosses both.
static bool aim(const fw_passage *source, const fw_passage *passage, const window *open, beam *lines) {
    fw_dvec3 rectangle[4], start_room[MAX_CORNERS], end_room[MAX_CORNERS];
    for (int i = 0; i < 4; i++) {
        fw_dvec3 edge = fw_dadd_scaled(passage->origin, passage->axes[1], i < 2 ? open->low[1] : open->high[1]);
        rectangle[i] = fw_dadd_scaled(edge, passage->axes[0], i == 1 || i == 2 ? open->high[0] : open->low[0]);
    }
    fw_polygon end = fw_polygon_front((fw_polygon){rectangle, 4}, source->plane, ON_PLANE, end_room);
    fw_polygon start = fw_polygon_front(source->outline, fw_flip_plane(passage->plane), ON_PLANE, start_room);
    lines->borders[0] = passage->plane;
    lines->borders[1] = source->plane;
    lines->count = 2;
    add_borders(lines, end, passage->plane.normal, fw_dscale(passage->plane.normal, -1), start, -1);
    add_borders(lines, start, fw_dscale(source->plane.normal, source->is_clockwise ? -1 : 1), source->plane.normal, end,
                1);
    return start.count >= 3 && end.count >= 3;
}

static bool may_follow(const fw_passage *source, const fw_passage *passage) {
    return fw_polygon_sides(source->outline, passage->plane, ON_PLANE) & FW_BEHIND &&
           fw_polygon_sides(passage->outline, source->plane, ON_PLANE) & FW_IN_FRONT;
}

static bool widen(window *open, const fw_passage *passage, fw_polygon around) {
    bool has_grown = false;
    for (int axis = 0; axis < 2; axis++) {
        for (uint32_t i = 0; i < around.count; i++) {
            double along = fw_ddot(around.corners[i], passage->axes[axis]);
            has_grown |= along < open->low[axis] - ON_PLANE || along > open->high[axis] + ON_PLANE;
            open->low[axis] = along < open->low[axis] ? along : open->low[axis];
            open->high[axis] = along > open->high[axis] ? along : open->high[axis];
        }
    }
    return has_grown;
}

static void mark(uint8_t *row, uint32_t cell) {
    row[cell / 8] |= (uint8_t)(1u << cell % 8);
}

static void shine_on(searcher *self, const beam *lines, uint32_t index) {
    const fw_passage *passage = &self->passages->items[index];
    if (!(fw_polygon_sides(self->source->outline, passage->plane, ON_PLANE) & FW_BEHIND)) {
        return;
    }
    fw_dvec3 rooms[2][MAX_CORNERS];
    fw_polygon lit = passage->outline;
    for (uint32_t i = 0, turn = 0; i < lines->count; i++) {
        fw_plane_sides where = fw_polygon_sides(lit, lines->borders[i], ON_PLANE);
        if (!(where & FW_IN_FRONT)) {
            return;
        }
        lit = where == FW_ACROSS ? fw_polygon_front(lit, lines->borders[i], ON_PLANE, rooms[turn++ % 2]) : lit;
    }
    window *open = &self->windows[index];
    if (open->search != self->search) {
        *open = (window){.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}, .search = self->search};
        mark(self->row, passage->to);
    }
    if (widen(open, passage, lit) && !open->is_waiting) {
        if (++open->widenings > MAX_WIDENINGS) {
            widen(open, passage, passage->outline);
        }
        open->is_waiting = true;
        open->next_waiting = self->first_waiting[passage->to];
        self->first_waiting[passage->to] = index + 1;
        self->waiting_count++;
    }
}

static void shine_through(searcher *self, const beam *lines, uint32_t cell) {
    const uint32_t *starts = self->passages->starts;
    self->steps += 2 + starts[cell + 1] - starts[cell];
    for (uint32_t i = starts[cell]; i < starts[cell + 1]; i++) {
        shine_on(self, lines, i);
    }
}

static uint32_t put_in_order(searcher *self, fw_dvec3 eye, int32_t child, uint32_t count) {
    while (child >= 0) {
        const fw_vis_node *node = &self->passages->cells->nodes.items[child];
        bool in_front = fw_height_over(fw_widen_plane(node->plane), eye) >= 0;
        count = put_in_order(self, eye, in_front ? node->front : node->back, count);
        child = in_front ? node->back : node->front;
    }
    self->order[count] = (uint32_t)~child;
    return count + 1;
}

// Nearer cells go first, so that most windows are complete before they are passed on. False if the steps ran out.
static bool follow_lines(searcher *self, uint64_t most_steps) {
    const fw_passage *source = self->source;
    uint32_t count = put_in_order(self, fw_polygon_center(source->outline), 0, 0);
    self->steps = 0;
    shine_through(self, &(beam){{source->plane}, 1}, source->to);
    for (uint32_t place = 0; self->waiting_count > 0; place = place + 1 < count ? place + 1 : 0) {
        uint32_t cell = self->order[place];
        while (self->first_waiting[cell]) {
            uint32_t index = self->first_waiting[cell] - 1;
            window *open = &self->windows[index];
            self->first_waiting[cell] = open->next_waiting;
            open->is_waiting = false;
            self->waiting_count--;
            beam lines;
            if (self->steps <= most_steps && aim(source, &self->passages->items[index], open, &lines)) {
                shine_through(self, &lines, cell);
            }
        }
    }
    return self->steps <= most_steps;
}

// Through every passage that faces away from the source and reaches in front of it.
static void flood(searcher *self) {
    const fw_passages *passages = self->passages;
    uint32_t count = 0;
    self->order[count++] = self->source->to;
    self->reached_by[self->source->to] = self->search;
    while (count > 0) {
        uint32_t cell = self->order[--count];
        mark(self->row, cell);
        for (uint32_t i = passages->starts[cell]; i < passages->starts[cell + 1]; i++) {
            const fw_passage *passage = &passages->items[i];
            if (self->reached_by[passage->to] != self->search && may_follow(self->source, passage)) {
                self->reached_by[passage->to] = self->search;
                self->order[count++] = passage->to;
            }
        }
    }
}

void fw_find_cells_in_sight(const fw_passages *passages, uint32_t cell, uint64_t most_steps, uint8_t *row) {
    uint32_t cell_count = passages->cells->cells.count;
    searcher self = {.passages = passages,
                     .windows = FW_NEW_ARRAY(FW_MEM_BAKE, window, passages->count),
                     .first_waiting = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, cell_count),
                     .order = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, cell_count),
                     .reached_by = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, cell_count),
                     .row = row};
    mark(row, cell);
    for (uint32_t i = passages->starts[cell]; i < passages->starts[cell + 1]; i++) {
        self.source = &passages->items[i];
        self.search++;
        mark(row, self.source->to);
        if (!follow_lines(&self, most_steps)) {
            flood(&self);
        }
    }
    fw_free(self.windows);
    fw_free(self.first_waiting);
    fw_free(self.order);
    fw_free(self.reached_by);
}
