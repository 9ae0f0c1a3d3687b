#include "bake/occluders.h"

#include "bake/keys.h"
#include "level/hull.h"

void fw_place_models(const fw_level *level, fw_vec3 *origins, bool *cast_shadows) {
    static const char *const keys[] = {"_shadow", "_castshadows", "_cs", "vrad_brush_cast_shadows"};
    cast_shadows[0] = true;
    for (uint32_t i = 1; i < level->entities.count; i++) {
        const fw_level_entity *entity = &level->entities.items[i];
        if (entity->model == FW_LEVEL_NONE) {
            continue;
        }
        origins[entity->model] = fw_level_entity_pose(level, entity).origin;
        for (size_t key = 0; key < FW_COUNT(keys); key++) {
            cast_shadows[entity->model] |= fw_key_number(level, entity, keys[key], 0) > 0;
        }
    }
}

static void add_triangle(fw_occluders *list, fw_ray_triangle triangle, fw_vec3 origin, fw_occluder owner) {
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = fw_add(triangle.corners[i], origin);
    }
    fw_array_push(&list->triangles, FW_MEM_BAKE, triangle);
    fw_array_push(&list->owners, FW_MEM_BAKE, owner);
}

static void add_surface(fw_occluders *list, const fw_level *level, uint32_t index, bool is_sky, fw_vec3 origin) {
    const fw_surface *surface = &level->surfaces.items[index];
    const fw_vertex *vertices = &level->vertices.items[surface->vertices.first];
    for (uint32_t i = surface->indices.first; i + 3 <= surface->indices.first + surface->indices.count; i += 3) {
        const uint32_t *corners = &level->indices.items[i];
        bool is_curved = !fw_vec3_equal(vertices[corners[0]].normal, vertices[surface->vertices.count - 1].normal);
        add_triangle(list,
                     (fw_ray_triangle){
                         {vertices[corners[0]].position, vertices[corners[1]].position, vertices[corners[2]].position}},
                     origin, (fw_occluder){index, i, is_sky, is_curved});
    }
}

// Of the solids that are never drawn, these stand for walls; the others are clips.
static bool stands_for_wall(const char *name) {
    return fw_name_contains(name, "nodraw") || fw_name_contains(name, "caulk") || fw_name_ends_with(name, "/null");
}

bool fw_is_opaque_brush(const fw_level *level, const fw_brush *brush, const fw_bake_material *materials) {
    bool is_wall = false, is_clear = false;
    for (uint32_t i = brush->sides.first; i < brush->sides.first + brush->sides.count; i++) {
        uint32_t index = level->brush_sides.items[i].material;
        const fw_material *material = &level->materials.items[index];
        bool is_drawn = !(material->surface_flags & FW_SURFACE_NO_DRAW);
        if (!is_drawn && fw_name_contains(material->name, "blocklight")) {
            return true;
        }
        is_wall |= is_drawn || stands_for_wall(material->name);
        is_clear |= is_drawn && !materials[index].is_opaque && !materials[index].is_sky;
    }
    return is_wall && !is_clear && brush->contents & FW_CONTENTS_SOLID;
}

static bool has_side_with(const fw_level *level, const fw_brush *brush, uint32_t flags) {
    for (uint32_t i = brush->sides.first; i < brush->sides.first + brush->sides.count; i++) {
        if (level->materials.items[level->brush_sides.items[i].material].surface_flags & flags) {
            return true;
        }
    }
    return false;
}

static void add_undrawn_sides(fw_occluders *list, const fw_level *level, const fw_brush *brush, fw_vec3 origin,
                              fw_hull *hull) {
    const fw_brush_side *sides = &level->brush_sides.items[brush->sides.first];
    fw_dplane planes[FW_HULL_MAX_FACES];
    uint32_t count = brush->sides.count < FW_HULL_MAX_FACES ? brush->sides.count : FW_HULL_MAX_FACES;
    for (uint32_t i = 0; i < count; i++) {
        planes[i] = (fw_dplane){fw_widen(sides[i].plane.normal), sides[i].plane.distance};
    }
    fw_error too_thin;
    if (!fw_hull_build(hull, planes, count, &too_thin)) {
        return;
    }
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const fw_hull_face *face = &hull->faces.items[i];
        const fw_dvec3 *corners = &hull->corners.items[face->corners.first];
        bool is_drawn = !(level->materials.items[sides[face->source].material].surface_flags & FW_SURFACE_NO_DRAW);
        // A little inside, so that a drawn face in the same plane is met first.
        fw_vec3 place = fw_add_scaled(origin, fw_narrow(face->plane.normal), -1.0f / 32);
        for (uint32_t corner = 2; !is_drawn && corner < face->corners.count; corner++) {
            add_triangle(
                list,
                (fw_ray_triangle){{fw_narrow(corners[0]), fw_narrow(corners[corner - 1]), fw_narrow(corners[corner])}},
                place, (fw_occluder){.surface = FW_LEVEL_NONE});
        }
    }
}

fw_occluders fw_list_occluders(const fw_level *level, const fw_bake_material *materials) {
    fw_occluders list = {.origins = FW_NEW_ARRAY(FW_MEM_BAKE, fw_vec3, level->models.count),
                         .opaque_brushes = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, level->brushes.count)};
    bool *cast_shadows = FW_NEW_ARRAY(FW_MEM_BAKE, bool, level->models.count);
    fw_place_models(level, list.origins, cast_shadows);
    fw_hull hull = {0};
    for (uint32_t index = 0; index < level->models.count; index++) {
        const fw_model *model = &level->models.items[index];
        if (!cast_shadows[index]) {
            continue;
        }
        for (uint32_t i = model->surfaces.first; i < model->surfaces.first + model->surfaces.count; i++) {
            const fw_bake_material *material = &materials[level->surfaces.items[i].material];
            if (material->is_opaque || material->is_sky) {
                add_surface(&list, level, i, material->is_sky, list.origins[index]);
            }
        }
        for (uint32_t i = model->brushes.first; i < model->brushes.first + model->brushes.count; i++) {
            const fw_brush *brush = &level->brushes.items[i];
            list.opaque_brushes[i] = fw_is_opaque_brush(level, brush, materials) ? FW_CONTENTS_SOLID : 0;
            if (list.opaque_brushes[i] && has_side_with(level, brush, FW_SURFACE_NO_DRAW)) {
                add_undrawn_sides(&list, level, brush, list.origins[index], &hull);
            }
        }
    }
    fw_hull_free(&hull);
    fw_free(cast_shadows);
    return list;
}

void fw_occluders_free(fw_occluders *occluders) {
    fw_array_free(&occluders->triangles);
    fw_array_free(&occluders->owners);
    fw_free(occluders->origins);
    fw_free(occluders->opaque_brushes);
}
