#include "bake/stored_visibility.h"

#include "bake/stored.h"
#include "base/hash.h"
#include "base/text.h"
#include "flywheel/log.h"
#include "formats/level_file.h"
#include "level/sections.h"

#define EXTENSION ".visibility"
#define REMEDY "going without it until flywheel-bake is run again"

// The arrays follow, as they are in memory.
typedef struct counts {
    uint32_t nodes, leaves, leaf_surfaces, clusters, row_size;
} counts;

static uint64_t hash_geometry(const fw_level *level) {
    const fw_model *world = &level->models.items[0];
    uint64_t *materials = FW_NEW_ARRAY(FW_MEM_BAKE, uint64_t, level->materials.count), hash = FW_HASH_START;
    for (uint32_t i = 0; i < level->materials.count; i++) {
        materials[i] = level->materials.items[i].surface_flags;
        for (const char *c = level->materials.items[i].name; *c; c++) {
            materials[i] = fw_hash_byte(materials[i], (uint8_t)fw_lower(*c));
        }
    }
    for (uint32_t i = world->brushes.first; i < world->brushes.first + world->brushes.count; i++) {
        const fw_brush *brush = &level->brushes.items[i];
        hash = fw_hash_value(hash, *brush);
        for (uint32_t side = brush->sides.first; side < brush->sides.first + brush->sides.count; side++) {
            const fw_brush_side *own = &level->brush_sides.items[side];
            hash = fw_hash_file(hash ^ materials[own->material], (const uint8_t *)&own->plane, sizeof own->plane);
        }
    }
    hash = fw_hash_bytes(hash, level->occluders.items, level->occluders.count * sizeof *level->occluders.items);
    for (uint32_t i = world->surfaces.first; i < world->surfaces.first + world->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        hash = fw_hash_value(hash, materials[surface->material]);
        for (uint32_t vertex = surface->vertices.first; vertex < surface->vertices.first + surface->vertices.count;
             vertex++) {
            hash = fw_hash_file(hash, (const uint8_t *)&level->vertices.items[vertex].position, sizeof(fw_vec3));
        }
    }
    fw_free(materials);
    return hash;
}

static void append(fw_string *bytes, const void *items, size_t size) {
    if (size > 0) {
        fw_string_append(bytes, items, size);
    }
}

bool fw_save_visibility(fw_vfs *vfs, const fw_level *level, const fw_visibility *visibility,
                        char path[FW_VFS_PATH_SIZE], fw_error *error) {
    counts sizes = {visibility->nodes.count, visibility->leaves.count, visibility->leaf_surfaces.count,
                    visibility->rows ? visibility->cluster_count : 0, visibility->row_size};
    fw_string bytes = {0};
    append(&bytes, &sizes, sizeof sizes);
    append(&bytes, visibility->nodes.items, sizes.nodes * sizeof(fw_vis_node));
    append(&bytes, visibility->leaves.items, sizes.leaves * sizeof(fw_vis_leaf));
    append(&bytes, visibility->leaf_surfaces.items, sizes.leaf_surfaces * sizeof(uint32_t));
    append(&bytes, visibility->rows, (size_t)sizes.clusters * sizes.row_size);
    fw_path_beside(level, EXTENSION, path);
    bool written = fw_write_stored(
        vfs, path, &(fw_stored){hash_geometry(level), .payload = {(uint8_t *)bytes.items, bytes.count}}, error);
    fw_array_free(&bytes);
    return written;
}

void fw_visibility_free(fw_visibility *visibility) {
    fw_array_free(&visibility->nodes);
    fw_array_free(&visibility->leaves);
    fw_array_free(&visibility->leaf_surfaces);
    *visibility = (fw_visibility){0};
}

// Each node has one parent, so that no walk is longer than the tree is large.
static bool are_nodes_sound(const fw_visibility *visibility) {
    bool *has_parent = FW_NEW_ARRAY(FW_MEM_BAKE, bool, visibility->nodes.count), is_sound = true;
    for (uint32_t i = 0; is_sound && i < visibility->nodes.count; i++) {
        const fw_vis_node *node = &visibility->nodes.items[i];
        is_sound = fw_vec3_is_finite(node->plane.normal) && isfinite(node->plane.distance);
        for (int side = 0; is_sound && side < 2; side++) {
            int32_t child = side ? node->back : node->front;
            is_sound = child < 0
                           ? (uint32_t)~child < visibility->leaves.count
                           : (uint32_t)child > i && (uint32_t)child < visibility->nodes.count && !has_parent[child];
            if (is_sound && child >= 0) {
                has_parent[child] = true;
            }
        }
    }
    fw_free(has_parent);
    return is_sound;
}

static bool is_sound(const fw_visibility *visibility, const fw_level *level) {
    uint64_t listed = 0;
    for (uint32_t i = 0; i < visibility->leaves.count; i++) {
        const fw_vis_leaf *leaf = &visibility->leaves.items[i];
        listed += leaf->surfaces.count;
        if (!fw_vec3_is_finite(leaf->bounds.min) || !fw_vec3_is_finite(leaf->bounds.max) ||
            (leaf->cluster != FW_LEVEL_NONE && leaf->cluster >= visibility->cluster_count) ||
            (uint64_t)leaf->surfaces.first + leaf->surfaces.count > visibility->leaf_surfaces.count) {
            return false;
        }
    }
    for (uint32_t i = 0; i < visibility->leaf_surfaces.count; i++) {
        if (visibility->leaf_surfaces.items[i] >= level->models.items[0].surfaces.count) {
            return false;
        }
    }
    return listed <= FW_STORED_SIZE_LIMIT && (uint64_t)visibility->row_size * 8 >= visibility->cluster_count &&
           are_nodes_sound(visibility);
}

#define TAKE(array, wanted, from)                                                                                      \
    (fw_array_reserve(array, FW_MEM_LEVEL, wanted), (array)->count = (wanted),                                         \
     memcpy((array)->items, from, (wanted) * sizeof *(array)->items), (from) += (wanted) * sizeof *(array)->items)

static bool adopt(fw_level *level, fw_bytes payload) {
    counts sizes = {0};
    memcpy(&sizes, payload.data, payload.size < sizeof sizes ? 0 : sizeof sizes);
    uint64_t row_bytes = (uint64_t)sizes.clusters * sizes.row_size;
    if (row_bytes > payload.size || payload.size != sizeof sizes + sizes.nodes * sizeof(fw_vis_node) +
                                                        sizes.leaves * sizeof(fw_vis_leaf) +
                                                        sizes.leaf_surfaces * sizeof(uint32_t) + row_bytes) {
        return false;
    }
    if (sizes.nodes == 0 || sizes.clusters == 0) {
        return true; // Nothing hides anything
    }
    const uint8_t *next = payload.data + sizeof sizes;
    fw_visibility visibility = {.cluster_count = sizes.clusters, .row_size = sizes.row_size};
    TAKE(&visibility.nodes, sizes.nodes, next);
    TAKE(&visibility.leaves, sizes.leaves, next);
    TAKE(&visibility.leaf_surfaces, sizes.leaf_surfaces, next);
    if (!is_sound(&visibility, level)) {
        fw_visibility_free(&visibility);
        return false;
    }
    visibility.rows = memcpy(fw_arena_alloc(&level->arena, row_bytes), next, row_bytes);
    fw_visibility_free(&level->visibility);
    level->visibility = visibility;
    if (level->sections.count > 1) {
        fw_level_cut(level, fw_level_section_bytes(level));
    }
    return true;
}

fw_level *fw_load_baked_level(fw_vfs *vfs, const char *name, fw_error *error) {
    fw_level *level = fw_load_level(vfs, name, error);
    if (!level || level->usual_texture_size == 0) {
        return level;
    }
    char path[FW_VFS_PATH_SIZE];
    fw_stored stored;
    fw_path_beside(level, EXTENSION, path);
    if (fw_vfs_exists(vfs, path) && fw_read_stored(vfs, path, hash_geometry(level), REMEDY, &stored)) {
        if (!adopt(level, stored.payload)) {
            fw_warn("%s: is damaged; " REMEDY, path);
        }
        fw_free(stored.payload.data);
    }
    return level;
}
