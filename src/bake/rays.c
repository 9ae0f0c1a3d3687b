#include "bake/rays.h"

#include "base/memory.h"
#include "base/os.h"

static void set_lane(float rows[3][8], int lane, fw_vec3 value) {
    for (int axis = 0; axis < 3; axis++) {
        rows[axis][lane] = fw_vec3_at(value, axis);
    }
}

static uint32_t count_nodes(const fw_tree_node *nodes) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < count; i++) {
        for (int lane = 0; lane < 8; lane++) {
            uint32_t child = nodes[i].children[lane];
            if (nodes[i].contents[lane] && !(child & FW_TREE_LEAF) && child >= count) {
                count = child + 1;
            }
        }
    }
    return count;
}

fw_rays fw_rays_build(const fw_ray_triangle *triangles, uint32_t count, bool portable) {
    fw_tree_item *items = FW_NEW_ARRAY(FW_MEM_BAKE, fw_tree_item, count);
    for (uint32_t i = 0; i < count; i++) {
        const fw_vec3 *corners = triangles[i].corners;
        fw_bounds box =
            fw_bounds_add_point(fw_bounds_add_point((fw_bounds){corners[0], corners[0]}, corners[1]), corners[2]);
        box = fw_bounds_expand(box, 1.0f / 32);
        items[i] = (fw_tree_item){{box.min.x, box.min.y, box.min.z}, i, {box.max.x, box.max.y, box.max.z}, 1};
    }
    fw_rays rays = {.nodes = fw_tree_build(items, count)};
    fw_free(items);
    uint32_t node_count = count_nodes(rays.nodes);
    rays.packs = fw_alloc_aligned(FW_MEM_BAKE, node_count * sizeof *rays.packs);
    for (uint32_t i = 0; i < node_count; i++) {
        for (int lane = 0; lane < 8; lane++) {
            uint32_t child = rays.nodes[i].children[lane];
            if (rays.nodes[i].contents[lane] && child & FW_TREE_LEAF) {
                const fw_vec3 *corners = triangles[child & ~FW_TREE_LEAF].corners;
                set_lane(rays.packs[i].corner, lane, corners[0]);
                set_lane(rays.packs[i].edges[0], lane, fw_sub(corners[1], corners[0]));
                set_lane(rays.packs[i].edges[1], lane, fw_sub(corners[2], corners[0]));
            }
        }
    }
    fw_rays_use_portable(&rays);
    if (!portable && fw_os_has_avx2()) {
        fw_rays_use_avx2(&rays);
    }
    return rays;
}

void fw_rays_free(fw_rays *rays) {
    fw_free(rays->nodes);
    fw_free(rays->packs);
    *rays = (fw_rays){0};
}
