#include "level/sky_room.h"

#include "base/text.h"
#include "level/build.h"

#define USUAL_SCALE 16.0f
// Takes in a floor that lies under the walls.
#define FLOOR_THICKNESS 64.0f

const fw_level_entity *fw_find_sky_camera(const fw_level *level) {
    for (uint32_t i = 0; i < level->entities.count; i++) {
        if (fw_name_equal(fw_level_value(level, &level->entities.items[i], "classname", ""), "sky_camera")) {
            return &level->entities.items[i];
        }
    }
    return NULL;
}

static bool is_sky_brush(const fw_level *level, const fw_brush *brush) {
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        uint32_t material = level->brush_sides.items[brush->sides.first + i].material;
        if (level->materials.items[material].surface_flags & FW_SURFACE_SKY) {
            return true;
        }
    }
    return false;
}

static fw_bounds nearest_sky_brush(const fw_level *level, fw_vec3 from, fw_vec3 way) {
    fw_bounds line = fw_bounds_add_point((fw_bounds){from, from}, fw_add_scaled(from, way, FW_LEVEL_MAX_COORDINATE));
    fw_bounds nearest = fw_bounds_empty();
    float least = INFINITY;
    fw_range brushes = level->models.items[0].brushes;
    for (uint32_t i = brushes.first; i < brushes.first + brushes.count; i++) {
        fw_bounds bounds = fw_brush_bounds(level, &level->brushes.items[i]);
        float distance = fw_min(fw_dot(bounds.min, way), fw_dot(bounds.max, way));
        if (distance < least && fw_bounds_overlap(bounds, line) && is_sky_brush(level, &level->brushes.items[i])) {
            least = distance;
            nearest = bounds;
        }
    }
    return nearest;
}

static bool holds_spawn_point(const fw_level *level, fw_bounds room) {
    for (uint32_t i = 0; i < level->entities.count; i++) {
        const fw_level_entity *entity = &level->entities.items[i];
        if (fw_name_starts_with(fw_level_value(level, entity, "classname", ""), "info_player_")) {
            fw_vec3 origin = fw_level_entity_pose(level, entity).origin;
            if (fw_bounds_overlap(room, (fw_bounds){origin, origin})) {
                return true;
            }
        }
    }
    return false;
}

static float number_of(const fw_level *level, const fw_level_entity *entity, const char *key, float fallback) {
    float number;
    return fw_parse_floats(fw_level_value(level, entity, key, ""), &number, 1) ? number : fallback;
}

static fw_haze haze_of(const fw_level *level, const fw_level_entity *camera) {
    float color[3];
    if (!fw_parse_floats(fw_level_value(level, camera, "fogcolor", ""), color, 3)) {
        color[0] = color[1] = color[2] = 255;
    }
    return (fw_haze){fw_scale(fw_v3(color[0], color[1], color[2]), 1.0f / 255),
                     number_of(level, camera, "fogstart", 500), number_of(level, camera, "fogend", 2000),
                     number_of(level, camera, "fogenable", 0) != 0 ? number_of(level, camera, "fogmaxdensity", 1) : 0};
}

void fw_set_sky_room(fw_level *level, const fw_level_entity *camera, fw_bounds bounds) {
    fw_vec3 origin = fw_level_entity_pose(level, camera).origin;
    if (!fw_bounds_overlap(bounds, bounds)) {
        for (uint32_t side = 0; side < 6; side++) {
            bounds = fw_bounds_union(bounds, nearest_sky_brush(level, origin, fw_axial_normal(side)));
        }
        bounds = fw_bounds_expand(bounds, FLOOR_THICKNESS);
    }
    if (!fw_bounds_overlap(bounds, (fw_bounds){origin, origin}) || holds_spawn_point(level, bounds)) {
        return;
    }
    float scale = number_of(level, camera, "scale", USUAL_SCALE);
    level->sky_room = (fw_sky_room){scale >= 1 && scale <= 4096 ? scale : USUAL_SCALE, origin,
                                    fw_bounds_expand(bounds, 1), haze_of(level, camera)};
}
