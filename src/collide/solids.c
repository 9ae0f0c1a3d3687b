#include "collide/solids.h"

static uint32_t blocks_for(const fw_brush *brush) {
    return (brush->sides.count + 7) / 8;
}

// In units of sizeof(fw_packed_brush).
static uint32_t packed_size(const fw_brush *brush) {
    return 1 +
           blocks_for(brush) * (uint32_t)((sizeof(fw_plane_block) + 8 * sizeof(uint32_t)) / sizeof(fw_packed_brush));
}

static fw_bounds brush_bounds(const fw_brush_side *sides) {
    return (fw_bounds){{-sides[0].plane.distance, -sides[2].plane.distance, -sides[4].plane.distance},
                       {sides[1].plane.distance, sides[3].plane.distance, sides[5].plane.distance}};
}

static void pack_brush(fw_packed_brush *packed, const fw_brush *brush, const fw_brush_side *sides) {
    fw_vec3 center = fw_bounds_center(brush_bounds(sides));
    // Whole numbers keep the planes of brushes on the grid exact.
    fw_vec3 origin = {floorf(center.x), floorf(center.y), floorf(center.z)};
    packed->origin = origin;
    packed->contents = brush->contents;
    packed->side_count = brush->sides.count;
    packed->block_count = blocks_for(brush);
    for (uint32_t i = 0; i < packed->block_count * 8; i++) {
        fw_plane plane = i < brush->sides.count ? sides[i].plane : (fw_plane){.distance = FW_NO_PLANE};
        fw_vec3 normal = plane.normal;
        double shift = (double)normal.x * origin.x + (double)normal.y * origin.y + (double)normal.z * origin.z;
        fw_plane_block *block = &packed->blocks[i / 8];
        // Adding zero turns -0 into 0.
        block->normal[0][i % 8] = normal.x + 0.0f;
        block->normal[1][i % 8] = normal.y + 0.0f;
        block->normal[2][i % 8] = normal.z + 0.0f;
        block->distance[i % 8] = (float)(plane.distance - shift);
    }
    uint32_t *materials = (uint32_t *)(packed->blocks + packed->block_count);
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        materials[i] = sides[i].material;
    }
}

static fw_tree_item tree_item(fw_bounds bounds, uint32_t id, uint32_t contents) {
    return (fw_tree_item){
        {bounds.min.x, bounds.min.y, bounds.min.z}, id, {bounds.max.x, bounds.max.y, bounds.max.z}, contents};
}

// These two give the number of items that they wrote.
static uint32_t add_brushes(fw_solids *solids, fw_range brushes, bool may_rotate, fw_tree_item *items) {
    const fw_level *level = solids->level;
    size_t size = 0;
    for (uint32_t i = 0; i < brushes.count; i++) {
        size += packed_size(&level->brushes.items[brushes.first + i]);
    }
    solids->brushes = fw_alloc_aligned(FW_MEM_COLLISION, size * sizeof(fw_packed_brush));
    uint32_t place = 0;
    for (uint32_t i = 0; i < brushes.count; i++) {
        const fw_brush *brush = &level->brushes.items[brushes.first + i];
        const fw_brush_side *sides = &level->brush_sides.items[brush->sides.first];
        fw_packed_brush *packed = &solids->brushes[place];
        pack_brush(packed, brush, sides);
        if (may_rotate) {
            packed->outline = solids->outlines.count;
            fw_solids_add_outline(solids, packed);
        }
        items[i] = tree_item(brush_bounds(sides), place, brush->contents);
        place += packed_size(brush);
    }
    return brushes.count;
}

static uint32_t add_triangles(fw_solids *solids, fw_range triangles, fw_tree_item *items) {
    uint32_t count = 0;
    solids->triangles = triangles.count > 0 ? &solids->level->triangles.items[triangles.first] : NULL;
    for (uint32_t i = 0; i < triangles.count; i++) {
        const fw_vec3 *corners = solids->triangles[i].corners;
        fw_vec3 across = fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0]));
        if (fw_dot(across, across) > 1e-12f) {
            fw_bounds bounds = {corners[0], corners[0]};
            bounds = fw_bounds_add_point(fw_bounds_add_point(bounds, corners[1]), corners[2]);
            items[count++] = tree_item(bounds, i | FW_SOLID_TRIANGLE, solids->triangles[i].contents);
        }
    }
    return count;
}

void fw_solids_build(fw_solids *solids, const fw_level *level, uint32_t model, bool skip_triangles, bool may_rotate) {
    *solids = (fw_solids){.level = level};
    fw_range brushes = level->models.items[model].brushes;
    fw_range triangles = skip_triangles ? (fw_range){0} : level->models.items[model].triangles;
    fw_tree_item *items = FW_NEW_ARRAY(FW_MEM_COLLISION, fw_tree_item, (size_t)brushes.count + triangles.count);
    uint32_t count = add_brushes(solids, brushes, may_rotate, items);
    count += add_triangles(solids, triangles, items + count);
    solids->nodes = fw_tree_build(items, count);
    fw_free(items);
}

void fw_solids_free(fw_solids *solids) {
    fw_free(solids->nodes);
    fw_free(solids->brushes);
    fw_array_free(&solids->outlines);
    fw_array_free(&solids->outline_vectors);
}
