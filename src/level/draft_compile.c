// Turns a draft's shapes into the level's models.
#include <stdlib.h>

#include "base/text.h"
#include "level/draft.h"

enum {
    MAX_WARNINGS = 20
};

typedef enum membership {
    OWN_MODEL,
    IN_WORLD,
    IN_WORLD_NOT_SOLID,
    IN_WORLD_AS_LADDER,
} membership;

typedef struct compiler {
    fw_draft *draft;
    fw_level *level;
    fw_error *error;
    membership *memberships; // One for each entity
    fw_hull hull;
    uint32_t skipped_brushes;
} compiler;

static bool build_hull(compiler *self, const fw_draft_shape *brush, fw_error *cause) {
    fw_dplane planes[FW_HULL_MAX_FACES];
    for (uint32_t i = 0; i < brush->faces.count; i++) {
        planes[i] = self->draft->faces.items[brush->faces.first + i].plane;
    }
    return fw_hull_build(&self->hull, planes, brush->faces.count, cause);
}

// What a shape's faces say together. FW_SURFACE_NO_DRAW stays only if they all have it.
static fw_texture_role role_of(const fw_draft *draft, const fw_draft_shape *shape) {
    if (shape->patch != FW_LEVEL_NONE) {
        return draft->roles.items[shape->patch_material];
    }
    fw_texture_role all = {.surface_flags = FW_SURFACE_NO_DRAW};
    for (uint32_t i = 0; i < shape->faces.count; i++) {
        fw_texture_role role = draft->roles.items[draft->faces.items[shape->faces.first + i].material];
        all.contents |= role.contents;
        all.surface_flags &= role.surface_flags;
        all.marks_origin |= role.marks_origin;
    }
    return all;
}

static float uv_scale(const fw_level *level, bool in_texels) {
    return level->uv_in_texels && !in_texels ? FW_DRAFT_ASSUMED_TEXTURE_SIZE : 1;
}

static fw_surface begin_surface(const fw_level *level, uint32_t material) {
    return (fw_surface){.vertices.first = level->vertices.count,
                        .indices.first = level->indices.count,
                        .material = material,
                        .lightmap = FW_LEVEL_NONE,
                        .fog = FW_LEVEL_NONE};
}

static fw_vertex vertex_on(const fw_level *level, const fw_draft_face *face, fw_dvec3 point, fw_dvec3 origin) {
    fw_vertex vertex = {.position = fw_narrow(fw_dsub(point, origin)), .normal = fw_narrow(face->plane.normal)};
    for (int axis = 0; axis < 2; axis++) {
        double along = fw_ddot(face->axes[axis].direction, point) + face->axes[axis].shift;
        vertex.uv[axis] = fw_usable_coordinate((float)along * uv_scale(level, face->in_texels));
    }
    return vertex;
}

static void add_polygon(compiler *self, const fw_draft_face *face, fw_range corners, fw_dvec3 origin) {
    fw_level *level = self->level;
    fw_surface surface = begin_surface(level, face->material);
    surface.light_hints = face->light_hints;
    for (uint32_t i = 0; i < corners.count; i++) {
        fw_vertex vertex = vertex_on(level, face, self->hull.corners.items[corners.first + i], origin);
        fw_array_push(&level->vertices, FW_MEM_LEVEL, vertex);
        if (i >= 2) {
            fw_array_push(&level->indices, FW_MEM_LEVEL, 0);
            fw_array_push(&level->indices, FW_MEM_LEVEL, i - 1);
            fw_array_push(&level->indices, FW_MEM_LEVEL, i);
        }
    }
    fw_level_end_surface(level, surface);
}

static void warn_of_skipping(compiler *self, const fw_draft_shape *shape, const char *what, const char *cause) {
    if (self->skipped_brushes++ < MAX_WARNINGS) {
        fw_warn("%s:%u: skipped a %s: %s", self->level->path, shape->line, what, cause);
    }
}

static bool add_displacement(compiler *self, const fw_draft_face *face, const fw_dvec3 corners[4], fw_dvec3 origin) {
    fw_level *level = self->level;
    const fw_displacement *displacement = &self->draft->displacements.items[face->displacement - 1];
    uint64_t count = (uint64_t)fw_displacement_side(displacement) * fw_displacement_side(displacement);
    fw_level_growth growth = {.vertices = count, .indices = 6 * count, .triangles = 2 * count};
    if (!fw_level_has_room(level, growth, self->error)) {
        return false;
    }
    fw_surface surface = begin_surface(level, face->material);
    surface.light_hints = face->light_hints;
    for (uint32_t i = 0; i < count; i++) {
        fw_vertex vertex = vertex_on(level, face, fw_displacement_base(displacement, corners, i), origin);
        vertex.position = fw_add(vertex.position, self->draft->offsets.items[displacement->first_offset + i]);
        fw_array_push(&level->vertices, FW_MEM_LEVEL, vertex);
    }
    bool is_drawn = !(level->materials.items[face->material].surface_flags & FW_SURFACE_NO_DRAW);
    fw_level_add_displacement(level, displacement, face->material, is_drawn);
    fw_level_end_surface(level, surface);
    return true;
}

static bool add_displacements(compiler *self, const fw_draft_shape *shape, fw_dvec3 origin) {
    const fw_hull *hull = &self->hull;
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const fw_hull_face *side = &hull->faces.items[i];
        const fw_draft_face *face = &self->draft->faces.items[shape->faces.first + side->source];
        if (!face->displacement) {
            continue;
        }
        if (side->corners.count != 4) {
            warn_of_skipping(self, shape, "displacement", "its face does not have four corners");
        } else if (!add_displacement(self, face, &hull->corners.items[side->corners.first], origin)) {
            return false;
        }
    }
    return true;
}

static bool has_displacement(const fw_draft *draft, const fw_draft_shape *brush) {
    for (uint32_t i = 0; i < brush->faces.count; i++) {
        if (draft->faces.items[brush->faces.first + i].displacement) {
            return true;
        }
    }
    return false;
}

static bool add_brush(compiler *self, const fw_draft_shape *shape, uint32_t contents, fw_dvec3 origin) {
    fw_level *level = self->level;
    fw_hull *hull = &self->hull;
    fw_error cause;
    if (!build_hull(self, shape, &cause)) {
        warn_of_skipping(self, shape, "brush", cause.message);
        return true;
    }
    if (has_displacement(self->draft, shape)) {
        return add_displacements(self, shape, origin);
    }
    fw_hull_add_bevels(hull);
    uint64_t corners = hull->corners.count;
    fw_level_growth growth = {.brush_sides = hull->faces.count, .vertices = corners, .indices = 3 * corners};
    if (!fw_level_has_room(level, growth, self->error)) {
        return false;
    }
    fw_array_push(&level->brushes, FW_MEM_LEVEL, (fw_brush){{level->brush_sides.count, hull->faces.count}, contents});
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const fw_hull_face *side = &hull->faces.items[i];
        const fw_draft_face *face = &self->draft->faces.items[shape->faces.first + side->source];
        fw_plane plane = {fw_narrow(side->plane.normal),
                          (float)(side->plane.distance - fw_ddot(side->plane.normal, origin))};
        fw_array_push(&level->brush_sides, FW_MEM_LEVEL, (fw_brush_side){plane, face->material});
        if (level->materials.items[face->material].surface_flags & FW_SURFACE_NO_DRAW) {
            continue;
        }
        add_polygon(self, face, side->corners, origin);
    }
    return true;
}

static bool add_patch(compiler *self, const fw_draft_shape *shape, uint32_t contents, fw_vec3 origin) {
    fw_level *level = self->level;
    fw_patch_use use = {shape->patch_material, FW_LEVEL_NONE, FW_LEVEL_NONE, contents, origin};
    uint32_t first = level->vertices.count;
    if (!fw_level_add_patch(level, &self->draft->patches, shape->patch, &use, self->error)) {
        return false;
    }
    for (uint32_t i = first; i < level->vertices.count; i++) {
        level->vertices.items[i].uv[0] *= uv_scale(level, false);
        level->vertices.items[i].uv[1] *= uv_scale(level, false);
    }
    return true;
}

static bool has_solid_class(const fw_level *level, uint32_t entity) {
    return fw_trigger_texture_is_solid_on(fw_level_value(level, &level->entities.items[entity], "classname", ""));
}

static bool add_shape(compiler *self, const fw_draft_shape *shape, fw_vec3 origin) {
    fw_texture_role role = role_of(self->draft, shape);
    if (role.marks_origin) {
        return true;
    }
    uint32_t contents = fw_brush_contents_of(role.contents, !(role.surface_flags & FW_SURFACE_NO_DRAW));
    if (self->memberships[shape->entity] == IN_WORLD_NOT_SOLID) {
        contents = FW_CONTENTS_OTHER;
    } else if (self->memberships[shape->entity] == IN_WORLD_AS_LADDER) {
        contents = FW_CONTENTS_LADDER | (contents & FW_CONTENTS_SOLID ? FW_CONTENTS_SOLID : FW_CONTENTS_PLAYER_CLIP);
    } else if (contents == FW_CONTENTS_TRIGGER && has_solid_class(self->level, shape->entity)) {
        contents = FW_CONTENTS_SOLID;
    }
    bool added = shape->patch == FW_LEVEL_NONE ? add_brush(self, shape, contents, fw_widen(origin))
                                               : add_patch(self, shape, contents, origin);
    return added || fw_fail(self->error, "%s:%u: %s", self->level->path, shape->line, self->error->message);
}

static fw_bounds bounds_of(compiler *self, const fw_draft_shape *shape) {
    fw_bounds bounds = fw_bounds_empty();
    if (shape->patch == FW_LEVEL_NONE) {
        fw_error reported_later;
        return build_hull(self, shape, &reported_later) ? self->hull.bounds : bounds;
    }
    const fw_patch_set *set = &self->draft->patches;
    const fw_patch *patch = &set->patches.items[shape->patch];
    for (uint32_t i = 0; i < patch->width * patch->height; i++) {
        bounds = fw_bounds_add_point(bounds, set->controls.items[patch->first_control + i].position);
    }
    return bounds;
}

static bool is_empty(fw_bounds bounds) {
    return bounds.min.x > bounds.max.x;
}

// The centre of its origin brush, else its "origin" key, else the centre of its shapes.
static fw_vec3 choose_origin(compiler *self, const fw_level_entity *entity, const fw_draft_shape *shapes,
                             uint32_t count) {
    fw_bounds marked = fw_bounds_empty(), whole = fw_bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        fw_bounds *bounds = role_of(self->draft, &shapes[i]).marks_origin ? &marked : &whole;
        *bounds = fw_bounds_union(*bounds, bounds_of(self, &shapes[i]));
    }
    if (!is_empty(marked)) {
        return fw_bounds_center(marked);
    }
    float key[3];
    if (fw_parse_floats(fw_level_value(self->level, entity, "origin", ""), key, 3) &&
        fw_level_holds_point(fw_v3(key[0], key[1], key[2]))) {
        return fw_v3(key[0], key[1], key[2]);
    }
    return is_empty(whole) ? fw_v3(0, 0, 0) : fw_bounds_center(whole);
}

static bool add_entity_model(compiler *self, const fw_draft_shape *shapes, uint32_t count) {
    fw_level *level = self->level;
    fw_level_entity *entity = &level->entities.items[shapes->entity];
    if (level->models.count >= FW_LEVEL_MAX_MODELS) {
        return fw_fail(self->error, "%s:%u: the level has more than %d brush entities", level->path, entity->line,
                       FW_LEVEL_MAX_MODELS);
    }
    fw_vec3 origin = choose_origin(self, entity, shapes, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!add_shape(self, &shapes[i], origin)) {
            return false;
        }
    }
    entity->model = fw_level_end_model(level);
    fw_level_set_origin(level, entity, origin);
    return true;
}

static int compare_shapes(const void *a, const void *b) {
    const fw_draft_shape *first = a, *second = b;
    const uint32_t keys[][2] = {
        {first->entity, second->entity},
        {first->patch, second->patch},
        {first->faces.first, second->faces.first},
        {first->faces.count, second->faces.count},
        {first->line, second->line},
    };
    for (size_t i = 0; i < FW_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static bool add_models(compiler *self) {
    fw_draft_shape *shapes = self->draft->shapes.items;
    uint32_t count = self->draft->shapes.count;
    if (count > 0) {
        qsort(shapes, count, sizeof *shapes, compare_shapes);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (self->memberships[shapes[i].entity] != OWN_MODEL && !add_shape(self, &shapes[i], fw_v3(0, 0, 0))) {
            return false;
        }
    }
    fw_level_end_model(self->level);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && shapes[end].entity == shapes[first].entity) {
            end++;
        }
        if (self->memberships[shapes[first].entity] == OWN_MODEL &&
            !add_entity_model(self, &shapes[first], end - first)) {
            return false;
        }
    }
    return true;
}

static membership membership_of(const char *class_name) {
    if (fw_name_equal(class_name, "func_detail_illusionary")) {
        return IN_WORLD_NOT_SOLID;
    }
    if (fw_name_equal(class_name, "func_ladder")) {
        return IN_WORLD_AS_LADDER;
    }
    bool in_world = fw_name_equal(class_name, "worldspawn") || fw_name_equal(class_name, "func_group") ||
                    fw_name_equal(class_name, "func_detail") || fw_name_starts_with(class_name, "func_detail_");
    return in_world ? IN_WORLD : OWN_MODEL;
}

// Leaves one worldspawn, made up if the file has none, and then the entities that did not join it.
static void order_entities(compiler *self) {
    fw_level *level = self->level;
    fw_level_entity world = {.keys.first = level->keys.count, .line = 1};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < level->entities.count; i++) {
        fw_level_entity entity = level->entities.items[i];
        if (self->memberships[i] == OWN_MODEL) {
            level->entities.items[kept++] = entity;
        } else if (world.keys.count == 0 &&
                   fw_name_equal(fw_level_value(level, &entity, "classname", ""), "worldspawn")) {
            world = entity;
        }
    }
    fw_level_set_value(level, &world, "classname", "worldspawn");
    world.model = 0;
    fw_array_reserve(&level->entities, FW_MEM_LEVEL, kept + 1);
    memmove(level->entities.items + 1, level->entities.items, kept * sizeof world);
    level->entities.items[0] = world;
    level->entities.count = kept + 1;
}

// Floors are brightest, and no two walls of a box are alike, so that edges show without any lighting.
static void shade_by_direction(fw_level *level) {
    for (uint32_t i = 0; i < level->vertices.count; i++) {
        fw_vertex *vertex = &level->vertices.items[i];
        float light = FW_UNLIT_SHADE + fw_dot(vertex->normal, FW_UNLIT_SHADE_SLOPE);
        memset(vertex->color, (int)(fw_clamp(light, 0, 1) * 255 + 0.5f), 3);
        vertex->color[3] = 255;
    }
}

bool fw_draft_compile(fw_draft *draft, fw_error *error) {
    fw_level *level = draft->level;
    compiler self = {.draft = draft, .level = level, .error = error};
    self.memberships = FW_NEW_ARRAY(FW_MEM_LEVEL, membership, level->entities.count);
    for (uint32_t i = 0; i < level->entities.count; i++) {
        self.memberships[i] = membership_of(fw_level_value(level, &level->entities.items[i], "classname", ""));
    }
    for (uint32_t i = 0; i < draft->faces.count; i++) {
        level->uv_in_texels |= draft->faces.items[i].in_texels;
    }
    fw_patch_set_plan(&draft->patches);
    bool compiled = add_models(&self);
    if (compiled) {
        order_entities(&self);
        shade_by_direction(level);
        fw_level_finish(level);
    }
    if (self.skipped_brushes > MAX_WARNINGS) {
        fw_warn("%s: skipped %u more degenerate brushes", level->path, self.skipped_brushes - MAX_WARNINGS);
    }
    fw_hull_free(&self.hull);
    fw_free(self.memberships);
    return compiled;
}
