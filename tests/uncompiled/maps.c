#include "maps.h"

fw_vfs *mount_folder(const char *folder) {
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    require(fw_vfs_mount_folder(vfs, folder, &error), "%s", error.message);
    return vfs;
}

fw_level *level_of_text(const char *text) {
    fw_error error;
    fw_level *level = fw_read_map("a.map", text, &error);
    require(level, "%s", error.message);
    return level;
}

fw_level *level_of_file(fw_vfs *vfs, const char *path) {
    fw_bytes bytes;
    fw_error error;
    require(fw_vfs_read_text(vfs, path, 1 << 28, &bytes, &error), "%s", error.message);
    const char *text = (const char *)bytes.data;
    fw_level *level = (fw_name_ends_with(path, ".vmf") ? fw_read_vmf : fw_read_map_among)(vfs, path, text, &error);
    require(level, "%s", error.message);
    fw_free(bytes.data);
    return level;
}

fw_level *openarena_source(fw_vfs *vfs, const char *name) {
    char path[FW_VFS_PATH_SIZE];
    fw_format(path, sizeof path, "sources/maps/%s.map", name);
    return level_of_file(vfs, path);
}

void write_box(fw_string *text, const char *texture, fw_bounds box, fw_angles turn) {
    // Three corners of each side, with a bit for each axis.
    static const int sides[6][3] = {{0, 2, 4}, {1, 5, 3}, {0, 4, 1}, {2, 3, 6}, {0, 1, 2}, {4, 6, 5}};
    fw_axes axes = fw_angles_to_axes(turn);
    fw_vec3 center = fw_bounds_center(box);
    fw_string_format(text, "{\n");
    for (int side = 0; side < 6; side++) {
        for (int i = 0; i < 3; i++) {
            int bits = sides[side][i];
            fw_vec3 corner = fw_v3(bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                                   bits & 4 ? box.max.z : box.min.z);
            corner = fw_add(center, fw_rotate(&axes, fw_sub(corner, center)));
            fw_string_format(text, "( %.9g %.9g %.9g ) ", corner.x, corner.y, corner.z);
        }
        fw_string_format(text, "%s 0 0 0 1 1\n", texture);
    }
    fw_string_format(text, "}\n");
}

spot random_spot(fw_random *random, const fw_level *level) {
    spot found = {.surface = fw_random_below(random, level->models.items[0].surfaces.count)};
    const fw_surface *surface = &level->surfaces.items[found.surface];
    uint32_t first = surface->indices.first + 3 * fw_random_below(random, surface->indices.count / 3);
    fw_vec3 weights = fw_random_point(random, (fw_bounds){{0.1f, 0.1f, 0.1f}, {1, 1, 1}});
    for (uint32_t i = 0; i < 3; i++) {
        const fw_vertex *vertex = &level->vertices.items[surface->vertices.first + level->indices.items[first + i]];
        float weight = fw_vec3_at(weights, (int)i) / (weights.x + weights.y + weights.z);
        found.position = fw_add_scaled(found.position, vertex->position, weight);
        found.normal = fw_add_scaled(found.normal, vertex->normal, weight);
        found.uv[0] += vertex->uv[0] * weight;
        found.uv[1] += vertex->uv[1] * weight;
    }
    found.normal = fw_normalize(found.normal);
    return found;
}

fw_trace trace_ray(const fw_collision *collision, fw_vec3 from, fw_vec3 to) {
    return fw_trace_world(collision, &(fw_sweep){.start = from, .end = to, .mask = FW_CONTENTS_SOLID});
}
