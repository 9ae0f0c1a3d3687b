#include "render/clump_set.h"

void fw_clump_set_reserve(fw_clump_set *set, uint32_t count) {
    fw_array_reserve(&set->blocks, FW_MEM_RENDER, count / FW_CLUMPS_A_BLOCK + 1);
    fw_array_reserve(&set->seen, FW_MEM_RENDER, count);
}

void fw_clump_set_add(fw_clump_set *set, const fw_clump *clump) {
    fw_clump_block *block = &set->blocks.items[set->count / FW_CLUMPS_A_BLOCK];
    uint32_t i = set->count++ % FW_CLUMPS_A_BLOCK;
    if (i == 0) {
        *block = (fw_clump_block){0};
    }
    for (int axis = 0; axis < 3; axis++) {
        block->corners[0][axis][i] = fw_vec3_at(clump->bounds.min, axis);
        block->corners[1][axis][i] = fw_vec3_at(clump->bounds.max, axis);
        block->plane[axis][i] = fw_vec3_at(clump->plane.normal, axis);
    }
    block->plane[3][i] = clump->plane.distance;
    block->clumps[i] = clump;
}

void fw_clump_set_cull(fw_clump_set *set, const fw_view *view) {
    uint32_t kept = 0;
    fw_vec3 eye = view->eye;
    for (uint32_t first = 0; first < set->count; first += FW_CLUMPS_A_BLOCK) {
        const fw_clump_block *block = &set->blocks.items[first / FW_CLUMPS_A_BLOCK];
        uint32_t is_seen[FW_CLUMPS_A_BLOCK];
        for (int i = 0; i < FW_CLUMPS_A_BLOCK; i++) {
            is_seen[i] = block->plane[0][i] * eye.x + block->plane[1][i] * eye.y + block->plane[2][i] * eye.z >=
                         block->plane[3][i];
        }
        for (int side = 0; side < 4; side++) {
            fw_vec3 normal = view->sides[side].normal;
            float distance = view->sides[side].distance;
            const float *x = block->corners[normal.x > 0][0], *y = block->corners[normal.y > 0][1];
            const float *z = block->corners[normal.z > 0][2];
            for (int i = 0; i < FW_CLUMPS_A_BLOCK; i++) {
                is_seen[i] &= normal.x * x[i] + normal.y * y[i] + normal.z * z[i] >= distance;
            }
        }
        for (uint32_t i = 0; i < FW_CLUMPS_A_BLOCK && first + i < set->count; i++) {
            set->seen.items[kept] = block->clumps[i];
            kept += is_seen[i];
        }
    }
    set->seen.count = kept;
}

void fw_clump_set_free(fw_clump_set *set) {
    fw_array_free(&set->blocks);
    fw_array_free(&set->seen);
}
