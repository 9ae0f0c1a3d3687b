#include "bake/visibility.h"

#include "bake/sight_lines.h"

enum {
    USUAL_MOST_CELLS = 8192,
    CELL_LIMIT = 1 << 15,
    ENOUGH_SOURCES = 1024, // Cells are divided until there are about this many to look from
    BATCH = 32,            // Cells between reports of progress
    OUTER_NODES = 6,
    OUTSIDE = 0, // The leaf and the cluster beyond the level's bounds, which sees and is seen by all
};

#define USUAL_MOST_STEPS UINT64_C(400000000)
#define NEAR_ENTITY 1.0f
#define NEAR_SURFACE 0.25f
#define SHARE_OF_CUTTING 0.05f

typedef struct survey {
    fw_cells cells;
    fw_passages passages;
    uint32_t *cluster_of;       // By cell
    FW_ARRAY(uint32_t) sources; // The cells that are clusters of their own
    uint32_t cluster_count;
    uint32_t first_source; // Of the batch in hand
    uint64_t steps_each;
    uint8_t *seen; // A row of cells for each source
    size_t seen_size;
} survey;

typedef FW_ARRAY(uint32_t) cell_list;

static void find_cells_touching(const fw_cells *cells, fw_bounds box, int32_t child, cell_list *found) {
    fw_vec3 center = fw_bounds_center(box), half = fw_sub(box.max, center);
    while (child >= 0) {
        const fw_vis_node *node = &cells->nodes.items[child];
        fw_vec3 normal = node->plane.normal;
        float height = fw_dot(normal, center) - node->plane.distance;
        float reach = fw_dot(fw_v3(fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)), half);
        if (fabsf(height) <= reach) {
            find_cells_touching(cells, box, height >= 0 ? node->back : node->front, found);
        }
        child = height >= 0 ? node->front : node->back;
    }
    if (!cells->cells.items[~child].is_solid && fw_bounds_overlap(box, cells->cells.items[~child].bounds)) {
        fw_array_push(found, FW_MEM_BAKE, (uint32_t)~child);
    }
}

static int32_t root_of(const fw_cells *cells) {
    return cells->nodes.count > 0 ? 0 : ~0;
}

// Gives a cluster to each cell that can be reached from `start` and has none: one each, or the same to all.
static void claim_region(survey *self, uint32_t start, bool is_inhabited) {
    if (self->cluster_of[start] != FW_LEVEL_NONE) {
        return;
    }
    cell_list waiting = {0};
    fw_array_push(&waiting, FW_MEM_BAKE, start);
    self->cluster_of[start] = self->cluster_count++;
    for (uint32_t done = 0; done < waiting.count; done++) {
        uint32_t cell = waiting.items[done];
        if (is_inhabited) {
            fw_array_push(&self->sources, FW_MEM_BAKE, cell);
        }
        for (uint32_t i = self->passages.starts[cell]; i < self->passages.starts[cell + 1]; i++) {
            uint32_t next = self->passages.items[i].to;
            if (self->cluster_of[next] == FW_LEVEL_NONE) {
                self->cluster_of[next] = is_inhabited ? self->cluster_count++ : self->cluster_of[start];
                fw_array_push(&waiting, FW_MEM_BAKE, next);
            }
        }
    }
    fw_array_free(&waiting);
}

// A sealed region with no entity in it, such as the void around a level, is not worth dividing. Source N is cluster
// N + 1.
static void assign_clusters(survey *self, const fw_level *level) {
    const fw_cells *cells = &self->cells;
    fw_passages_free(&self->passages);
    fw_free(self->cluster_of);
    self->passages = fw_list_passages(cells);
    self->sources.count = 0;
    self->cluster_of = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, cells->cells.count);
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        self->cluster_of[i] = FW_LEVEL_NONE;
    }
    self->cluster_count = OUTSIDE + 1;
    cell_list inhabited = {0};
    for (uint32_t i = 0; i < level->entities.count; i++) {
        const fw_level_entity *entity = &level->entities.items[i];
        fw_vec3 origin = fw_level_entity_pose(level, entity).origin;
        if (entity->model == FW_LEVEL_NONE && fw_level_value(level, entity, "origin", NULL)) {
            find_cells_touching(cells, fw_bounds_expand((fw_bounds){origin, origin}, NEAR_ENTITY), root_of(cells),
                                &inhabited);
        }
    }
    for (uint32_t i = 0; i < inhabited.count; i++) {
        claim_region(self, inhabited.items[i], true);
    }
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        if (!cells->cells.items[i].is_solid) {
            claim_region(self, i, inhabited.count == 0);
        }
    }
    fw_array_free(&inhabited);
}

static void look_from(void *user, uint32_t index) {
    const survey *self = user;
    uint32_t source = self->first_source + index;
    fw_find_cells_in_sight(&self->passages, self->sources.items[source], self->steps_each,
                           self->seen + source * self->seen_size);
}

static bool report(const fw_visibility_options *options, float share) {
    return !options->progress || options->progress(options->user, share);
}

static bool look_from_all(survey *self, const fw_visibility_options *options) {
    uint64_t ways_out = 1;
    for (uint32_t i = 0; i < self->sources.count; i++) {
        ways_out += self->passages.starts[self->sources.items[i] + 1] - self->passages.starts[self->sources.items[i]];
    }
    self->steps_each = (options->most_steps ? options->most_steps : USUAL_MOST_STEPS) / ways_out;
    self->seen_size = (self->cells.cells.count + 7) / 8;
    self->seen = FW_NEW_ARRAY(FW_MEM_BAKE, uint8_t, self->seen_size * self->sources.count);
    for (; self->first_source < self->sources.count; self->first_source += BATCH) {
        if (!report(options, SHARE_OF_CUTTING +
                                 (1 - SHARE_OF_CUTTING) * (float)self->first_source / (float)self->sources.count)) {
            return false;
        }
        uint32_t left = self->sources.count - self->first_source;
        fw_job_group group = {0};
        fw_jobs_submit(options->jobs, &group, look_from, self, left < BATCH ? left : BATCH);
        fw_jobs_wait(options->jobs, &group);
    }
    return report(options, 1);
}

static bool source_sees(const survey *self, uint32_t from, uint32_t to) {
    uint32_t cell = self->sources.items[to];
    return self->seen[from * self->seen_size + cell / 8] >> cell % 8 & 1;
}

static void let_see(uint8_t *rows, size_t row_size, uint32_t a, uint32_t b) {
    rows[a * row_size + b / 8] |= (uint8_t)(1u << b % 8);
    rows[b * row_size + a / 8] |= (uint8_t)(1u << a % 8);
}

// Sight goes both ways, so two cells are hidden from each other if the search from either says so.
static void write_rows(const survey *self, fw_arena *arena, fw_visibility *visibility) {
    uint32_t row_size = (self->cluster_count + 7) / 8;
    uint8_t *rows = fw_arena_alloc(arena, (size_t)row_size * self->cluster_count);
    for (uint32_t i = 0; i < self->cluster_count; i++) {
        let_see(rows, row_size, i, i);
        let_see(rows, row_size, i, OUTSIDE);
    }
    for (uint32_t a = 0; a < self->sources.count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (source_sees(self, a, b) && source_sees(self, b, a)) {
                let_see(rows, row_size, a + 1, b + 1);
            }
        }
    }
    visibility->cluster_count = self->cluster_count;
    visibility->row_size = row_size;
    visibility->rows = rows;
}

static int32_t renumber(int32_t child) {
    return child < 0 ? child - 1 : child + OUTER_NODES;
}

static void write_tree(const survey *self, fw_visibility *visibility) {
    const fw_cells *cells = &self->cells;
    for (uint32_t side = 0; side < OUTER_NODES; side++) {
        int32_t inside = side + 1 < OUTER_NODES ? (int32_t)side + 1 : renumber(root_of(cells));
        fw_array_push(&visibility->nodes, FW_MEM_BAKE,
                      (fw_vis_node){fw_box_side(cells->bounds, side), ~OUTSIDE, inside});
    }
    for (uint32_t i = 0; i < cells->nodes.count; i++) {
        fw_vis_node node = cells->nodes.items[i];
        fw_array_push(&visibility->nodes, FW_MEM_BAKE,
                      (fw_vis_node){node.plane, renumber(node.front), renumber(node.back)});
    }
    fw_array_push(&visibility->leaves, FW_MEM_BAKE, (fw_vis_leaf){.bounds = cells->bounds, .cluster = OUTSIDE});
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        fw_array_push(&visibility->leaves, FW_MEM_BAKE,
                      (fw_vis_leaf){.bounds = cells->cells.items[i].bounds, .cluster = self->cluster_of[i]});
    }
}

// The leaves are counted in the first pass and filled in the second.
static void list_surfaces(const fw_cells *cells, const fw_level *level, fw_visibility *visibility) {
    cell_list touched = {0};
    fw_range surfaces = level->models.items[0].surfaces;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t surface = surfaces.first; surface < surfaces.first + surfaces.count; surface++) {
            touched.count = 0;
            fw_bounds bounds = fw_bounds_expand(level->surfaces.items[surface].bounds, NEAR_SURFACE);
            find_cells_touching(cells, bounds, root_of(cells), &touched);
            for (uint32_t i = 0; i < touched.count; i++) {
                fw_range *listed = &visibility->leaves.items[touched.items[i] + 1].surfaces;
                if (pass == 1) {
                    visibility->leaf_surfaces.items[listed->first + listed->count] = surface;
                }
                listed->count++;
            }
        }
        for (uint32_t i = 0; pass == 0 && i < visibility->leaves.count; i++) {
            fw_range *listed = &visibility->leaves.items[i].surfaces;
            listed->first = visibility->leaf_surfaces.count;
            visibility->leaf_surfaces.count += listed->count;
            listed->count = 0;
        }
        fw_array_reserve(&visibility->leaf_surfaces, FW_MEM_BAKE, visibility->leaf_surfaces.count);
    }
    fw_array_free(&touched);
}

bool fw_compute_visibility(const fw_level *level, const fw_visibility_options *options, fw_arena *arena,
                           fw_visibility *visibility) {
    *visibility = (fw_visibility){0};
    if (!report(options, 0)) {
        return false;
    }
    uint32_t most_cells = options->most_cells ? options->most_cells : USUAL_MOST_CELLS;
    most_cells = most_cells < CELL_LIMIT ? most_cells : CELL_LIMIT;
    survey self = {.cells = fw_cut_into_cells(level, most_cells)};
    assign_clusters(&self, level);
    if (self.sources.count < ENOUGH_SOURCES) {
        uint32_t wanted = ENOUGH_SOURCES - self.sources.count, room = most_cells - self.cells.cells.count;
        fw_divide_cells(&self.cells, self.sources.items, self.sources.count, wanted < room ? wanted : room);
        assign_clusters(&self, level);
    }
    bool is_done = look_from_all(&self, options);
    if (is_done) {
        write_rows(&self, arena, visibility);
        write_tree(&self, visibility);
        list_surfaces(&self.cells, level, visibility);
    }
    fw_free(self.seen);
    fw_free(self.cluster_of);
    fw_array_free(&self.sources);
    fw_passages_free(&self.passages);
    fw_cells_free(&self.cells);
    return is_done;
}
