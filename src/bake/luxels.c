// Finds the point of its surface that each texel stands for, and joins those that coplanar charts have in common.
#include <stdlib.h>

#include "bake/solver.h"

#define LIFT 0.2f  // Off the surface
#define INSET 0.2f // From its edge, where a wall may stand
// Filtering reads a texel from at most this far away, squared.
#define TEXEL_REACH 2.01f

enum {
    LONGEST_SEARCH = 256
};

typedef struct sample {
    float miss; // The square of its distance from the texel's middle
    fw_vec3 position, normal;
} sample;

typedef struct entry {
    uint64_t key;
    uint32_t next;
    float miss;
} entry;

typedef struct placer {
    fw_solver *solver;
    fw_vec3 *normals; // For each vertex
    FW_ARRAY(sample) samples;
    FW_ARRAY(entry) entries; // For each luxel
    uint32_t *buckets, bucket_mask;
} placer;

typedef struct triangle {
    fw_vec3 places[3], positions[3], normals[3];
    fw_vec3 facing, inwards[3];
    float inset;
} triangle;

// In the chart. Gives the square of the distance.
static float nearest_shares(const fw_vec3 places[3], fw_vec3 point, float shares[3]) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        shares[i] = fw_cross(fw_sub(places[(i + 1) % 3], point), fw_sub(places[(i + 2) % 3], point)).z;
        sum += shares[i];
    }
    if (fabsf(sum) > 1e-6f && shares[0] * sum >= 0 && shares[1] * sum >= 0 && shares[2] * sum >= 0) {
        for (int i = 0; i < 3; i++) {
            shares[i] /= sum;
        }
        return 0;
    }
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        fw_vec3 edge = fw_sub(places[(i + 1) % 3], places[i]), offset = fw_sub(point, places[i]);
        float along = fw_clamp(fw_dot(offset, edge) / fw_max(fw_dot(edge, edge), 1e-12f), 0, 1);
        fw_vec3 miss = fw_add_scaled(offset, edge, -along);
        if (fw_dot(miss, miss) < least) {
            least = fw_dot(miss, miss);
            shares[i] = 1 - along;
            shares[(i + 1) % 3] = along;
            shares[(i + 2) % 3] = 0;
        }
    }
    return least;
}

static fw_vec3 blend(const fw_vec3 values[3], const float shares[3]) {
    return fw_add_scaled(fw_add_scaled(values[0], fw_sub(values[1], values[0]), shares[1]),
                         fw_sub(values[2], values[0]), shares[2]);
}

static sample sample_at(const triangle *shape, const float shares[3], float miss) {
    // Off the whole numbers, on which the faces of walls tend to lie.
    fw_vec3 nudge = {0.031f, 0.047f, 0.023f};
    fw_vec3 position =
        fw_add(blend(shape->positions, shares), fw_add_scaled(nudge, shape->facing, -fw_dot(nudge, shape->facing)));
    for (int i = 0; i < 3; i++) {
        float depth = fw_dot(fw_sub(position, shape->positions[i]), shape->inwards[i]);
        position = fw_add_scaled(position, shape->inwards[i], fw_max(shape->inset - depth, 0));
    }
    fw_vec3 normal = fw_normalize(blend(shape->normals, shares));
    float lift = LIFT + fw_strongest(position) * 0x1p-20f;
    return (sample){miss, fw_add_scaled(position, shape->facing, lift),
                    fw_dot(normal, shape->facing) > 0.1f ? normal : shape->facing};
}

static bool measure_triangle(triangle *shape) {
    const fw_vec3 *corners = shape->positions;
    fw_vec3 facing = fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0]));
    float round = 0;
    shape->facing = fw_normalize(facing);
    for (int i = 0; i < 3; i++) {
        fw_vec3 edge = fw_sub(corners[(i + 1) % 3], corners[i]);
        shape->inwards[i] = fw_normalize(fw_cross(shape->facing, edge));
        round += fw_length(edge);
    }
    shape->inset = fw_min(INSET, fw_length(facing) / fw_max(round, 1e-6f));
    return shape->inset > 1e-3f;
}

static void sample_triangle(placer *self, const fw_chart *chart, const triangle *shape) {
    fw_bounds box = fw_bounds_add_point(
        fw_bounds_add_point((fw_bounds){shape->places[0], shape->places[0]}, shape->places[1]), shape->places[2]);
    uint32_t right = (uint32_t)ceilf(box.max.x), bottom = (uint32_t)ceilf(box.max.y);
    for (uint32_t y = (uint32_t)box.min.y; y <= bottom; y++) {
        for (uint32_t x = (uint32_t)box.min.x; x <= right; x++) {
            sample *best = &self->samples.items[y * chart->width + x];
            float shares[3] = {0};
            float miss =
                best->miss > 0 ? nearest_shares(shape->places, fw_v3((float)x, (float)y, 0), shares) : INFINITY;
            if (miss < best->miss) {
                *best = sample_at(shape, shares, miss);
            }
        }
    }
}

static void sample_chart(placer *self, const fw_chart *chart) {
    const fw_solver *solver = self->solver;
    const fw_level *level = solver->level;
    const fw_surface *surface = &level->surfaces.items[chart->surface];
    fw_array_reserve(&self->samples, FW_MEM_BAKE, (size_t)chart->width * chart->height);
    for (uint32_t i = 0; i < chart->width * chart->height; i++) {
        self->samples.items[i].miss = TEXEL_REACH;
    }
    for (uint32_t i = 0; i + 3 <= surface->indices.count && !fw_solver_is_cancelled(solver); i += 3) {
        triangle shape;
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = surface->vertices.first + level->indices.items[surface->indices.first + i + corner];
            shape.places[corner] = fw_v3(solver->charts.places[vertex][0], solver->charts.places[vertex][1], 0);
            shape.positions[corner] =
                fw_add(level->vertices.items[vertex].position, solver->occluders.origins[chart->model]);
            shape.normals[corner] = self->normals[vertex];
        }
        if (measure_triangle(&shape)) {
            sample_triangle(self, chart, &shape);
        }
    }
}

// Two texels at one place of one plane share a luxel, unless a wall stands between their surfaces.
static uint32_t find_twin(const placer *self, uint64_t key, const sample *wanted) {
    uint32_t index = self->buckets[key >> 32 & self->bucket_mask];
    for (int tries = 0; index != FW_LEVEL_NONE && tries < LONGEST_SEARCH;
         tries++, index = self->entries.items[index].next) {
        const fw_luxel *other = &self->solver->luxels.items[index];
        if (self->entries.items[index].key == key && fw_dot(other->normal, wanted->normal) > 0.9999f &&
            fabsf(fw_dot(fw_sub(other->position, wanted->position), wanted->normal)) < 0.25f &&
            !fw_rays_block(&self->solver->rays, wanted->position, other->position)) {
            return index;
        }
    }
    return FW_LEVEL_NONE;
}

static uint32_t add_luxel(placer *self, const fw_chart *chart, uint32_t x, uint32_t y) {
    fw_solver *solver = self->solver;
    const sample *found = &self->samples.items[y * chart->width + x];
    const int32_t place[] = {chart->first[0] + (int32_t)x, chart->first[1] + (int32_t)y,
                             (int32_t)(chart->model * 3 + chart->axis), (int32_t)(chart->luxel_size * 16)};
    uint64_t key = fw_hash_file(FW_HASH_START, (const uint8_t *)place, sizeof place);
    uint32_t index = chart->is_flat ? find_twin(self, key, found) : FW_LEVEL_NONE;
    if (index == FW_LEVEL_NONE) {
        index = solver->luxels.count;
        fw_luxel luxel = {found->position, found->normal, .model = (uint16_t)chart->model};
        memset(luxel.neighbours, 0xff, sizeof luxel.neighbours);
        fw_array_push(&solver->luxels, FW_MEM_BAKE, luxel);
        uint32_t *bucket = &self->buckets[key >> 32 & self->bucket_mask];
        fw_array_push(&self->entries, FW_MEM_BAKE, (entry){key, *bucket, found->miss});
        *bucket = chart->is_flat ? index : *bucket;
    } else if (found->miss < self->entries.items[index].miss) {
        self->entries.items[index].miss = found->miss;
        solver->luxels.items[index].position = found->position;
    }
    return index;
}

typedef struct corner {
    int32_t place[3];
    uint32_t vertex;
} corner;

static int by_place(const void *first, const void *second) {
    return memcmp(first, second, sizeof(corner));
}

// Curved surfaces that meet smoothly get the same normals there.
static void weld_normals(placer *self) {
    const fw_level *level = self->solver->level;
    const fw_vertex *vertices = level->vertices.items;
    FW_ARRAY(corner) corners = {0};
    for (uint32_t i = 0; i < self->solver->charts.all.count; i++) {
        const fw_chart *chart = &self->solver->charts.all.items[i];
        fw_range range = level->surfaces.items[chart->surface].vertices;
        for (uint32_t vertex = range.first; vertex < range.first + range.count; vertex++) {
            fw_vec3 at = fw_scale(fw_add(vertices[vertex].position, self->solver->occluders.origins[chart->model]), 2);
            self->normals[vertex] = vertices[vertex].normal;
            if (!chart->is_flat) {
                fw_array_push(&corners, FW_MEM_BAKE,
                              (corner){{(int32_t)lrintf(at.x), (int32_t)lrintf(at.y), (int32_t)lrintf(at.z)}, vertex});
            }
        }
    }
    if (corners.count > 0) {
        qsort(corners.items, corners.count, sizeof *corners.items, by_place);
    }
    for (uint32_t i = 0; i < corners.count; i++) {
        const corner *own = &corners.items[i];
        for (const corner *other = own + 1; other < corners.items + corners.count && other < own + 8 &&
                                            memcmp(own->place, other->place, sizeof own->place) == 0;
             other++) {
            if (fw_dot(vertices[own->vertex].normal, vertices[other->vertex].normal) > 0.6f) {
                self->normals[own->vertex] = fw_add(self->normals[own->vertex], vertices[other->vertex].normal);
                self->normals[other->vertex] = fw_add(self->normals[other->vertex], vertices[own->vertex].normal);
            }
        }
        self->normals[own->vertex] = fw_normalize(self->normals[own->vertex]);
    }
    fw_array_free(&corners);
}

void fw_place_luxels(fw_solver *solver) {
    const fw_charts *charts = &solver->charts;
    size_t texel_count = fw_charts_texel_count(charts), bucket_count = 16;
    while (bucket_count < texel_count / 2) {
        bucket_count *= 2;
    }
    placer self = {solver, FW_NEW_ARRAY(FW_MEM_BAKE, fw_vec3, solver->level->vertices.count),
                   .buckets = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, bucket_count),
                   .bucket_mask = (uint32_t)bucket_count - 1};
    memset(self.buckets, 0xff, bucket_count * sizeof *self.buckets);
    solver->luxel_of_texel = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, texel_count);
    memset(solver->luxel_of_texel, 0xff, texel_count * sizeof *solver->luxel_of_texel);
    weld_normals(&self);
    for (uint32_t i = 0; i < charts->all.count && !fw_solver_is_cancelled(solver); i++) {
        const fw_chart *chart = &charts->all.items[i];
        sample_chart(&self, chart);
        for (uint32_t y = 0; y < chart->height; y++) {
            for (uint32_t x = 0; x < chart->width; x++) {
                if (self.samples.items[y * chart->width + x].miss < TEXEL_REACH) {
                    solver->luxel_of_texel[fw_chart_texel(charts, chart, x, y)] = add_luxel(&self, chart, x, y);
                }
            }
        }
    }
    fw_array_free(&self.samples);
    fw_array_free(&self.entries);
    fw_free(self.buckets);
    fw_free(self.normals);
}
