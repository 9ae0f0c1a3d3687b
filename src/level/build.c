#include "level/build.h"

#include "base/text.h"
#include "level/sections.h"
#include "level/sky_room.h"

static bool fits(uint64_t count, int limit, const char *what, fw_error *error) {
    return count <= (uint64_t)limit || fw_fail(error, "the level has more than %d %s", limit, what);
}

bool fw_level_has_room(const fw_level *level, fw_level_growth growth, fw_error *error) {
    return fits(level->brush_sides.count + growth.brush_sides, FW_LEVEL_MAX_BRUSH_SIDES, "brush sides", error) &&
           fits(level->vertices.count + growth.vertices, FW_LEVEL_MAX_VERTICES, "vertices", error) &&
           fits(level->indices.count + growth.indices, FW_LEVEL_MAX_INDICES, "indices", error) &&
           fits(level->triangles.count + growth.triangles, FW_LEVEL_MAX_TRIANGLES, "solid triangles", error);
}

bool fw_put_axial_sides_first(fw_brush_side *sides, uint32_t count, fw_error *error) {
    for (uint32_t slot = 0; slot < 6; slot++) {
        fw_vec3 normal = fw_axial_normal(slot);
        uint32_t found = slot;
        while (found < count && fw_dot(sides[found].plane.normal, normal) < 1) {
            found++;
        }
        if (found >= count) {
            return fw_fail(error, "it has no side that faces %c%c", "-+"[slot % 2], "XYZ"[slot / 2]);
        }
        fw_brush_side side = sides[found];
        side.plane.normal = normal;
        sides[found] = sides[slot];
        sides[slot] = side;
    }
    return true;
}

void fw_level_end_surface(fw_level *level, fw_surface surface) {
    surface.vertices.count = level->vertices.count - surface.vertices.first;
    surface.indices.count = level->indices.count - surface.indices.first;
    if (surface.indices.count == 0) {
        level->vertices.count = surface.vertices.first;
        return;
    }
    surface.bounds = fw_bounds_empty();
    for (uint32_t i = surface.vertices.first; i < level->vertices.count; i++) {
        surface.bounds = fw_bounds_add_point(surface.bounds, level->vertices.items[i].position);
    }
    fw_array_push(&level->surfaces, FW_MEM_LEVEL, surface);
}

static fw_range range_after(fw_range previous, uint32_t end) {
    uint32_t first = previous.first + previous.count;
    return (fw_range){first, end - first};
}

uint32_t fw_level_end_model(fw_level *level) {
    fw_model previous = level->models.count ? level->models.items[level->models.count - 1] : (fw_model){0};
    fw_model model = {
        .brushes = range_after(previous.brushes, level->brushes.count),
        .triangles = range_after(previous.triangles, level->triangles.count),
        .surfaces = range_after(previous.surfaces, level->surfaces.count),
    };
    fw_bounds bounds = fw_bounds_empty();
    for (uint32_t i = model.brushes.first; i < level->brushes.count; i++) {
        bounds = fw_bounds_union(bounds, fw_brush_bounds(level, &level->brushes.items[i]));
    }
    for (uint32_t i = model.triangles.first; i < level->triangles.count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            bounds = fw_bounds_add_point(bounds, level->triangles.items[i].corners[corner]);
        }
    }
    for (uint32_t i = model.surfaces.first; i < level->surfaces.count; i++) {
        bounds = fw_bounds_union(bounds, level->surfaces.items[i].bounds);
    }
    if (bounds.min.x <= bounds.max.x) {
        model.bounds = bounds;
    }
    fw_array_push(&level->models, FW_MEM_LEVEL, model);
    return level->models.count - 1;
}

void fw_level_set_value(fw_level *level, fw_level_entity *entity, const char *key, const char *value) {
    fw_range old = entity->keys;
    for (uint32_t i = old.first + old.count; i-- > old.first;) {
        if (fw_name_equal(level->keys.items[i].key, key)) {
            level->keys.items[i].value = fw_arena_strdup(&level->arena, value);
            return;
        }
    }
    fw_level_add_value(level, entity, key, value);
}

void fw_level_add_value(fw_level *level, fw_level_entity *entity, const char *key, const char *value) {
    fw_range old = entity->keys;
    if (old.first + old.count != level->keys.count) {
        entity->keys.first = level->keys.count;
        for (uint32_t i = 0; i < old.count; i++) {
            fw_key_value pair = level->keys.items[old.first + i];
            fw_array_push(&level->keys, FW_MEM_LEVEL, pair);
        }
    }
    fw_key_value added = {fw_arena_strdup(&level->arena, key), fw_arena_strdup(&level->arena, value)};
    fw_array_push(&level->keys, FW_MEM_LEVEL, added);
    entity->keys.count++;
}

void fw_level_set_origin(fw_level *level, fw_level_entity *entity, fw_vec3 origin) {
    char text[64];
    fw_format(text, sizeof text, "%.9g %.9g %.9g", origin.x, origin.y, origin.z);
    fw_level_set_value(level, entity, "origin", text);
}

// Leaves `items` non-null, so that a user may add an offset of zero to it.
#define TRIM(array)                                                                                                    \
    ((array)->capacity = (array)->count,                                                                               \
     (array)->items = fw_realloc(FW_MEM_LEVEL, (array)->items, (array)->count * sizeof *(array)->items))

void fw_level_finish(fw_level *level) {
    const fw_level_entity *sky_camera = level->sky_room.scale > 0 ? NULL : fw_find_sky_camera(level);
    if (sky_camera) {
        fw_set_sky_room(level, sky_camera, fw_bounds_empty());
    }
    fw_level_cut(level, fw_level_section_bytes(level));
    TRIM(&level->materials);
    TRIM(&level->brush_sides);
    TRIM(&level->brushes);
    TRIM(&level->triangles);
    TRIM(&level->vertices);
    TRIM(&level->indices);
    TRIM(&level->surfaces);
    TRIM(&level->keys);
    TRIM(&level->visibility.leaf_surfaces);
}
