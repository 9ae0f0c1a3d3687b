#include "bake/parts.h"

#include <string.h>

enum {
    MOST_PARTS = 128 // Of one surface. One with more stays whole
};

// A part is a fan of triangles. Gives the index after it.
static uint32_t end_of_fan(const uint32_t *indices, uint32_t first, uint32_t count) {
    uint32_t end = first + 3;
    while (end < count && indices[end] == indices[first] && indices[end + 1] == indices[end - 1]) {
        end += 3;
    }
    return end;
}

static uint32_t count_parts(const fw_level *level, const fw_surface *surface) {
    const fw_vertex *vertices = &level->vertices.items[surface->vertices.first];
    const uint32_t *indices = &level->indices.items[surface->indices.first];
    for (uint32_t i = 1; i < surface->vertices.count; i++) {
        if (!fw_vec3_equal(vertices[i].normal, vertices[0].normal)) {
            return 1;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < surface->indices.count; i = end_of_fan(indices, i, surface->indices.count)) {
        count++;
    }
    return count > 0 && count <= MOST_PARTS ? count : 1;
}

static void add_whole(fw_level *split, const fw_level *level, fw_surface surface) {
    memcpy(split->vertices.items + split->vertices.count, level->vertices.items + surface.vertices.first,
           surface.vertices.count * sizeof(fw_vertex));
    surface.vertices.first = split->vertices.count;
    split->vertices.count += surface.vertices.count;
    split->surfaces.items[split->surfaces.count++] = surface;
}

static void add_fans(fw_level *split, const fw_level *level, const fw_surface *surface) {
    const fw_vertex *vertices = &level->vertices.items[surface->vertices.first];
    const uint32_t *indices = &level->indices.items[surface->indices.first];
    for (uint32_t first = 0, end = 0; first < surface->indices.count; first = end) {
        end = end_of_fan(indices, first, surface->indices.count);
        fw_surface part = *surface;
        part.indices = (fw_range){surface->indices.first + first, end - first};
        part.vertices = (fw_range){split->vertices.count, 2};
        fw_vertex *own = split->vertices.items + part.vertices.first;
        own[0] = vertices[indices[first]];
        own[1] = vertices[indices[first + 1]];
        for (uint32_t i = first; i < end; i += 3, part.vertices.count++) {
            own[part.vertices.count] = vertices[indices[i + 2]];
            memcpy(split->indices.items + surface->indices.first + i,
                   (uint32_t[]){0, part.vertices.count - 1, part.vertices.count}, sizeof(uint32_t[3]));
        }
        split->vertices.count += part.vertices.count;
        split->surfaces.items[split->surfaces.count++] = part;
    }
}

static void *copy_of(fw_arena *arena, const void *items, size_t size) {
    void *copy = fw_arena_alloc(arena, size);
    return size > 0 ? memcpy(copy, items, size) : copy;
}

fw_parts fw_split_into_parts(const fw_level *level, uint32_t most, fw_arena *arena) {
    uint32_t *counts = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, level->surfaces.count);
    size_t part_count = level->surfaces.count, vertex_count = 0;
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        counts[i] = part_count + MOST_PARTS <= most ? count_parts(level, surface) : 1;
        part_count += counts[i] - 1;
        vertex_count += counts[i] == 1 ? surface->vertices.count : surface->indices.count / 3 + 2 * counts[i];
    }
    fw_parts parts = {*level, fw_arena_alloc(arena, part_count * sizeof(uint32_t))};
    fw_level *split = &parts.level;
    split->vertices.items = fw_arena_alloc(arena, vertex_count * sizeof(fw_vertex));
    split->surfaces.items = fw_arena_alloc(arena, part_count * sizeof(fw_surface));
    split->indices.items = copy_of(arena, level->indices.items, level->indices.count * sizeof(uint32_t));
    split->models.items = copy_of(arena, level->models.items, level->models.count * sizeof(fw_model));
    split->vertices.count = split->surfaces.count = 0;
    for (fw_model *model = split->models.items; model < split->models.items + split->models.count; model++) {
        uint32_t first = split->surfaces.count;
        for (uint32_t i = model->surfaces.first; i < model->surfaces.first + model->surfaces.count; i++) {
            for (uint32_t part = 0; part < counts[i]; part++) {
                parts.owners[split->surfaces.count + part] = i;
            }
            if (counts[i] == 1) {
                add_whole(split, level, level->surfaces.items[i]);
            } else {
                add_fans(split, level, &level->surfaces.items[i]);
            }
        }
        model->surfaces = (fw_range){first, split->surfaces.count - first};
    }
    fw_free(counts);
    return parts;
}

fw_level fw_join_parts(const fw_parts *parts, const fw_level *level, fw_arena *arena) {
    const fw_level *split = &parts->level;
    fw_level joined = *level;
    joined.vertices = split->vertices;
    joined.surfaces.items = copy_of(arena, level->surfaces.items, level->surfaces.count * sizeof(fw_surface));
    joined.indices.items = copy_of(arena, split->indices.items, split->indices.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < split->surfaces.count; i++) {
        const fw_surface *part = &split->surfaces.items[i];
        fw_surface *whole = &joined.surfaces.items[parts->owners[i]];
        if (i == 0 || parts->owners[i] != parts->owners[i - 1]) {
            whole->vertices = (fw_range){part->vertices.first, 0};
            whole->lightmap = part->lightmap;
        }
        for (uint32_t index = part->indices.first; index < part->indices.first + part->indices.count; index++) {
            joined.indices.items[index] += whole->vertices.count;
        }
        whole->vertices.count += part->vertices.count;
    }
    return joined;
}
