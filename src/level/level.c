#include "level/level.h"

#include "base/text.h"

fw_level *fw_level_create(const char *path) {
    fw_level *level = FW_NEW(FW_MEM_LEVEL, fw_level);
    level->arena.tag = FW_MEM_LEVEL;
    level->path = fw_arena_strdup(&level->arena, path);
    level->light_scale = 1;
    return level;
}

void fw_level_destroy(fw_level *level) {
    if (!level) {
        return;
    }
    fw_array_free(&level->materials);
    fw_array_free(&level->brush_sides);
    fw_array_free(&level->brushes);
    fw_array_free(&level->occluders);
    fw_array_free(&level->triangles);
    fw_array_free(&level->vertices);
    fw_array_free(&level->indices);
    fw_array_free(&level->surfaces);
    fw_array_free(&level->lightmaps);
    fw_array_free(&level->fogs);
    fw_array_free(&level->models);
    fw_array_free(&level->sections);
    fw_array_free(&level->section_brushes);
    fw_array_free(&level->section_triangles);
    fw_array_free(&level->keys);
    fw_array_free(&level->entities);
    fw_array_free(&level->visibility.nodes);
    fw_array_free(&level->visibility.leaves);
    fw_array_free(&level->visibility.leaf_surfaces);
    fw_arena_free(&level->arena);
    fw_free(level);
}

const char *fw_level_value(const fw_level *level, const fw_level_entity *entity, const char *key,
                           const char *fallback) {
    for (uint32_t i = entity->keys.count; i-- > 0;) {
        const fw_key_value *pair = &level->keys.items[entity->keys.first + i];
        if (fw_name_equal(pair->key, key)) {
            return pair->value;
        }
    }
    return fallback;
}

fw_pose fw_level_entity_pose(const fw_level *level, const fw_level_entity *entity) {
    fw_pose pose = {0};
    float values[3];
    if (fw_parse_floats(fw_level_value(level, entity, "origin", ""), values, 3)) {
        pose.origin = fw_v3(values[0], values[1], values[2]);
    }
    if (fw_parse_floats(fw_level_value(level, entity, "angles", ""), values, 3)) {
        pose.angles = (fw_angles){values[0], values[1], values[2]};
    } else if (fw_parse_floats(fw_level_value(level, entity, "angle", ""), values, 1)) {
        pose.angles.yaw = values[0];
    }
    return pose;
}

uint32_t fw_level_leaf_at(const fw_level *level, fw_vec3 point) {
    const fw_visibility *visibility = &level->visibility;
    if (visibility->leaves.count == 0) {
        return FW_LEVEL_NONE;
    }
    int32_t child = visibility->nodes.count > 0 ? 0 : ~0;
    while (child >= 0) {
        const fw_vis_node *node = &visibility->nodes.items[child];
        child = fw_dot(node->plane.normal, point) >= node->plane.distance ? node->front : node->back;
    }
    return (uint32_t)~child;
}

uint32_t fw_level_cluster_at(const fw_level *level, fw_vec3 point) {
    uint32_t leaf = fw_level_leaf_at(level, point);
    return leaf == FW_LEVEL_NONE ? leaf : level->visibility.leaves.items[leaf].cluster;
}

uint32_t fw_level_clusters_in(const fw_level *level, fw_bounds box, uint32_t *clusters, uint32_t capacity) {
    const fw_visibility *visibility = &level->visibility;
    fw_vec3 center = fw_bounds_center(box), half = fw_sub(box.max, center);
    int32_t waiting[256];
    waiting[0] = visibility->nodes.count > 0 ? 0 : ~0;
    uint32_t count = 0, depth = visibility->leaves.count > 0, steps_left = 8192;
    while (depth > 0) {
        int32_t child = waiting[--depth];
        while (child >= 0) {
            if (--steps_left == 0 || depth == FW_COUNT(waiting)) {
                return 0;
            }
            const fw_vis_node *node = &visibility->nodes.items[child];
            fw_vec3 normal = node->plane.normal;
            float height = fw_dot(normal, center) - node->plane.distance;
            float reach = fw_dot(fw_v3(fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)), half);
            child = height >= -reach ? node->front : node->back;
            if (height >= -reach && height < reach) {
                waiting[depth++] = node->back;
            }
        }
        uint32_t cluster = visibility->leaves.items[~child].cluster, place = 0;
        while (place < count && clusters[place] != cluster) {
            place++;
        }
        if (place == count && cluster != FW_LEVEL_NONE) {
            if (count == capacity) {
                return 0;
            }
            clusters[count++] = cluster;
        }
    }
    return count;
}

bool fw_level_cluster_sees(const fw_level *level, uint32_t from, uint32_t to) {
    const fw_visibility *visibility = &level->visibility;
    if (from == FW_LEVEL_NONE || to == FW_LEVEL_NONE || !visibility->rows) {
        return true;
    }
    return visibility->rows[(size_t)from * visibility->row_size + to / 8] >> to % 8 & 1;
}

fw_bounds fw_brush_bounds(const fw_level *level, const fw_brush *brush) {
    const fw_brush_side *sides = &level->brush_sides.items[brush->sides.first];
    return (fw_bounds){{-sides[0].plane.distance, -sides[2].plane.distance, -sides[4].plane.distance},
                       {sides[1].plane.distance, sides[3].plane.distance, sides[5].plane.distance}};
}

bool fw_level_has_ladders(const fw_level *level) {
    bool found = false;
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        found |= (level->brushes.items[i].contents & FW_CONTENTS_LADDER) != 0;
    }
    for (uint32_t i = 0; i < level->materials.count; i++) {
        found |= (level->materials.items[i].surface_flags & FW_SURFACE_LADDER) != 0;
    }
    return found;
}
