#include "models/solids.h"

#include "base/hash.h"
#include "models/wrap.h"

#define LEAST_SCALE (1.0f / 1024)
#define GREATEST_SCALE 1024.0f

enum {
    // Collision holds about as much again as the level does.
    BYTES_A_SIDE = 2 * sizeof(fw_brush_side),
    BYTES_A_TRIANGLE = 2 * sizeof(fw_solid_triangle),
};

float fw_usable_model_scale(const fw_model_data *model, float wish) {
    float reach = 1;
    for (int axis = 0; axis < 3; axis++) {
        reach = fw_max(reach, fw_max(-fw_vec3_at(model->bounds.min, axis), fw_vec3_at(model->bounds.max, axis)));
    }
    return wish > 0 ? fw_clamp(wish, LEAST_SCALE, fw_min(GREATEST_SCALE, FW_MODEL_REACH_LIMIT / reach)) : 1;
}

static fw_vec3 scaled(fw_vec3 point, float scale) {
    return fw_v3(fw_snap_to_wrap_grid(point.x * scale), fw_snap_to_wrap_grid(point.y * scale),
                 fw_snap_to_wrap_grid(point.z * scale));
}

fw_bounds fw_model_bounds(const fw_model_data *model, float scale) {
    fw_bounds bounds = {scaled(model->bounds.min, scale), scaled(model->bounds.max, scale)};
    fw_vec3 middle = fw_bounds_center(bounds);
    return fw_bounds_union(bounds, fw_bounds_expand((fw_bounds){middle, middle}, FW_WRAP_THICKNESS / 2));
}

static bool add_brush(fw_level *level, const fw_dplane *planes, uint32_t count) {
    fw_hull hull = {0};
    fw_error unused;
    bool has_volume = fw_hull_build(&hull, planes, count, &unused);
    if (has_volume) {
        fw_hull_add_bevels(&hull);
        fw_array_push(&level->brushes, FW_MEM_LEVEL,
                      (fw_brush){{level->brush_sides.count, hull.faces.count}, FW_CONTENTS_SOLID});
        for (uint32_t i = 0; i < hull.faces.count; i++) {
            fw_dplane plane = hull.faces.items[i].plane;
            fw_array_push(&level->brush_sides, FW_MEM_LEVEL,
                          (fw_brush_side){{fw_narrow(plane.normal), (float)plane.distance}, 0});
        }
    }
    fw_hull_free(&hull);
    return has_volume;
}

static void add_box(fw_level *level, fw_bounds box) {
    fw_dplane planes[6];
    for (uint32_t side = 0; side < 6; side++) {
        fw_vec3 normal = fw_axial_normal(side);
        planes[side] = (fw_dplane){fw_widen(normal), fw_dot(normal, side % 2 ? box.max : box.min)};
    }
    add_brush(level, planes, 6);
}

// The points are `stride` bytes apart.
static void add_hull(fw_level *level, const fw_vec3 *first, size_t stride, uint32_t count, float scale) {
    fw_vec3 *points = FW_NEW_ARRAY(FW_MEM_COLLISION, fw_vec3, count);
    fw_bounds bounds = fw_bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        points[i] = scaled(*(const fw_vec3 *)((const char *)first + i * stride), scale);
        bounds = fw_bounds_add_point(bounds, points[i]);
    }
    fw_dplane planes[FW_WRAP_FACE_LIMIT];
    if (!add_brush(level, planes, fw_wrap_points(points, count, planes))) {
        add_box(level, fw_bounds_expand(bounds, FW_WRAP_THICKNESS / 2));
    }
    fw_free(points);
}

static void add_triangles(fw_level *level, const fw_model_data *model, const fw_model_mesh *mesh, float scale) {
    for (uint32_t i = 0; i < mesh->indices.count; i += 3) {
        fw_vec3 corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t index = model->indices.items[mesh->indices.first + i + corner];
            corners[corner] = scaled(model->vertices.items[index].position, scale);
        }
        // A ray meets only a triangle's front.
        for (int back = 0; back <= model->materials.items[mesh->material].is_two_sided; back++) {
            fw_array_push(
                &level->triangles, FW_MEM_LEVEL,
                (fw_solid_triangle){{corners[0], corners[1 + back], corners[2 - back]}, 0, FW_CONTENTS_SOLID});
        }
    }
}

static int checksum_of(const fw_level *level) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < level->brush_sides.count; i++) {
        hash = fw_hash_value(hash, level->brush_sides.items[i]);
    }
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        hash = fw_hash_value(hash, level->triangles.items[i]);
    }
    return (int)((hash ^ hash >> 32) % UINT16_MAX) + 1;
}

fw_model_solids *fw_build_model_solids(const fw_model_data *model, float scale, fw_model_shape kind) {
    fw_level *level = fw_level_create(model->path);
    fw_array_push(&level->materials, FW_MEM_LEVEL,
                  (fw_material){.name = level->path, .surface_flags = model->surface_flags});
    if (kind == FW_MODEL_BOX) {
        add_box(level, fw_model_bounds(model, scale));
    } else if (model->pieces.count > 0) {
        for (uint32_t i = 0; i < model->pieces.count; i++) {
            fw_range piece = model->pieces.items[i];
            add_hull(level, &model->piece_points.items[piece.first], sizeof(fw_vec3), piece.count, scale);
        }
    } else if (kind == FW_MODEL_TRIANGLES && !model->is_scenery) {
        for (uint32_t i = 0; i < model->meshes.count; i++) {
            add_triangles(level, model, &model->meshes.items[i], scale);
        }
    } else if (!model->is_scenery) {
        add_hull(level, &model->vertices.items[0].position, sizeof(fw_model_vertex), model->vertices.count, scale);
    }
    fw_level_end_model(level);
    fw_model_solids *solids = FW_NEW(FW_MEM_COLLISION, fw_model_solids);
    *solids = (fw_model_solids){
        .shape = {level, fw_collision_build(level, &(fw_collision_options){.world_turns = true}), 0},
        .model = model,
        .scale = scale,
        .kind = kind,
        .checksum = checksum_of(level),
        .size = (size_t)level->brush_sides.count * BYTES_A_SIDE + (size_t)level->triangles.count * BYTES_A_TRIANGLE,
    };
    return solids;
}

void fw_model_solids_destroy(fw_model_solids *solids) {
    fw_collision_destroy((fw_collision *)solids->shape.collision);
    fw_level_destroy((fw_level *)solids->shape.level);
    fw_free(solids);
}
