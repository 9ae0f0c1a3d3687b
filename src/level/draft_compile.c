// Turns a draft's shapes into the level's models.
#include <stdlib.h>

#include "base/text.h"
#include "level/draft_layers.h"
#include "level/draft_skin.h"

enum {
    MAX_WARNINGS = 20
};

typedef enum membership {
    OWN_MODEL,
    LEFT_OUT,
    IN_WORLD,
    IN_WORLD_AS_DETAIL,
    IN_WORLD_SEE_THROUGH,
    IN_WORLD_NOT_SOLID,
    IN_WORLD_AS_LADDER,
} membership;

typedef struct compiler {
    fw_draft *draft;
    fw_level *level;
    fw_error *error;
    membership *memberships; // One for each entity
    fw_hull hull;
    fw_skin skin; // Of the model in hand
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
    uint32_t drawn_contents = 0;
    for (uint32_t i = 0; i < shape->faces.count; i++) {
        const fw_draft_face *face = &draft->faces.items[shape->faces.first + i];
        fw_texture_role role = draft->roles.items[face->material];
        role.contents = face->contents ? face->contents : role.contents;
        role.surface_flags |= face->is_hidden ? FW_SURFACE_NO_DRAW : 0;
        drawn_contents |= role.surface_flags & FW_SURFACE_NO_DRAW ? 0 : role.contents;
        all.contents |= role.contents;
        all.surface_flags &= role.surface_flags;
        all.marks_origin |= role.marks_origin || face->marks_origin;
        all.is_see_through |= role.is_see_through || face->is_see_through;
    }
    // Nodraw on its other faces does not make a decal or a flame solid. In Quake 3 the first face decides.
    bool is_hollow =
        shape->faces.count > 0 && draft->roles.items[draft->faces.items[shape->faces.first].material].makes_hollow;
    if (is_hollow || (drawn_contents && !(drawn_contents & FW_CONTENTS_SOLID))) {
        all.contents &= ~(uint32_t)FW_CONTENTS_SOLID;
    }
    return all;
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
    fw_surface surface = fw_draft_begin_surface(level, face->material);
    surface.light_hints = face->light_hints;
    for (uint32_t i = 0; i < count; i++) {
        fw_vertex vertex = fw_draft_vertex(face, fw_displacement_base(displacement, corners, i), origin);
        fw_displaced_point point = self->draft->offsets.items[displacement->first_offset + i];
        vertex.position = fw_add(vertex.position, point.offset);
        vertex.color[3] = point.alpha;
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

static bool is_structural(const compiler *self, const fw_draft_shape *brush) {
    bool is_detail = self->memberships[brush->entity] != IN_WORLD;
    for (uint32_t i = 0; i < brush->faces.count; i++) {
        is_detail |= self->draft->faces.items[brush->faces.first + i].is_detail;
    }
    return !is_detail;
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
    bool is_opaque = contents & FW_CONTENTS_SOLID && !role_of(self->draft, shape).is_see_through &&
                     self->memberships[shape->entity] != IN_WORLD_SEE_THROUGH;
    fw_skin_add_brush(&self->skin, self->draft, hull, &self->draft->faces.items[shape->faces.first],
                      is_opaque ? FW_CONTENTS_SOLID : contents & FW_MASK_LIQUID);
    if (is_opaque && is_structural(self, shape)) {
        fw_array_push(&level->occluders, FW_MEM_LEVEL, level->brushes.count);
    }
    fw_hull_add_bevels(hull);
    fw_level_growth growth = {.brush_sides = hull->faces.count, .vertices = self->skin.polygons.corners.count};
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
        level->vertices.items[i].color[3] = 255;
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

static bool end_model(compiler *self, fw_vec3 origin, uint32_t first_vertex, uint32_t line) {
    bool added = fw_skin_add_surfaces(&self->skin, self->level, fw_widen(origin), first_vertex, self->error);
    fw_skin_free(&self->skin);
    fw_level_end_model(self->level);
    return added || fw_fail(self->error, "%s:%u: %s", self->level->path, line, self->error->message);
}

static bool add_entity_model(compiler *self, const fw_draft_shape *shapes, uint32_t count) {
    fw_level *level = self->level;
    fw_level_entity *entity = &level->entities.items[shapes->entity];
    if (level->models.count >= FW_LEVEL_MAX_MODELS) {
        return fw_fail(self->error, "%s:%u: the level has more than %d brush entities", level->path, entity->line,
                       FW_LEVEL_MAX_MODELS);
    }
    fw_vec3 origin = choose_origin(self, entity, shapes, count);
    uint32_t first_vertex = level->vertices.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!add_shape(self, &shapes[i], origin)) {
            return false;
        }
    }
    entity->model = level->models.count;
    fw_level_set_origin(level, entity, origin);
    return end_model(self, origin, first_vertex, entity->line);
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
        membership place = self->memberships[shapes[i].entity];
        if (place != OWN_MODEL && place != LEFT_OUT && !add_shape(self, &shapes[i], fw_v3(0, 0, 0))) {
            return false;
        }
    }
    if (!end_model(self, fw_v3(0, 0, 0), 0, 1)) {
        return false;
    }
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
    if (fw_name_equal(class_name, "func_detail_fence")) {
        return IN_WORLD_SEE_THROUGH;
    }
    if (fw_name_equal(class_name, "func_detail") || fw_name_starts_with(class_name, "func_detail_")) {
        return IN_WORLD_AS_DETAIL;
    }
    return fw_name_equal(class_name, "worldspawn") || fw_name_equal(class_name, "func_group") ? IN_WORLD : OWN_MODEL;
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
    }
}

// `twins` has one more than each material's twin, or zero.
static uint32_t twin_in_widths(fw_draft *draft, uint32_t *twins, uint32_t material) {
    fw_level *level = draft->level;
    if (!twins[material]) {
        fw_material twin = level->materials.items[material];
        fw_texture_role role = draft->roles.items[material];
        twin.uv_in_widths = true;
        fw_array_push(&level->materials, FW_MEM_LEVEL, twin);
        fw_array_push(&draft->roles, FW_MEM_LEVEL, role);
        twins[material] = level->materials.count;
    }
    return twins[material] - 1;
}

// Only what draws a texture knows its size, so in a level that uses both units a material is listed once for each.
static bool settle_uv_units(fw_draft *draft, fw_error *error) {
    fw_level *level = draft->level;
    for (uint32_t i = 0; i < draft->faces.count; i++) {
        level->uv_in_texels |= draft->faces.items[i].in_texels;
    }
    uint32_t *twins = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, level->materials.count);
    for (uint32_t i = 0; level->uv_in_texels && i < draft->faces.count; i++) {
        fw_draft_face *face = &draft->faces.items[i];
        face->material = face->in_texels ? face->material : twin_in_widths(draft, twins, face->material);
    }
    for (uint32_t i = 0; level->uv_in_texels && i < draft->shapes.count; i++) {
        fw_draft_shape *shape = &draft->shapes.items[i];
        if (shape->patch != FW_LEVEL_NONE) {
            shape->patch_material = twin_in_widths(draft, twins, shape->patch_material);
        }
    }
    fw_free(twins);
    return level->materials.count <= FW_LEVEL_MAX_MATERIALS ||
           fw_fail(error, "%s: the level has more than %d materials", level->path, FW_LEVEL_MAX_MATERIALS);
}

bool fw_draft_compile(fw_draft *draft, fw_error *error) {
    fw_level *level = draft->level;
    compiler self = {.draft = draft, .level = level, .error = error};
    self.memberships = FW_NEW_ARRAY(FW_MEM_LEVEL, membership, level->entities.count);
    bool *is_omitted = fw_find_omitted_entities(level);
    for (uint32_t i = 0; i < level->entities.count; i++) {
        const char *class_name = fw_level_value(level, &level->entities.items[i], "classname", "");
        self.memberships[i] = is_omitted[i] ? LEFT_OUT : membership_of(class_name);
    }
    fw_free(is_omitted);
    fw_patch_set_plan(&draft->patches);
    bool compiled = settle_uv_units(draft, error) && add_models(&self);
    if (compiled) {
        order_entities(&self);
        shade_by_direction(level);
        fw_level_finish(level);
    }
    if (self.skipped_brushes > MAX_WARNINGS) {
        fw_warn("%s: skipped %u more degenerate brushes", level->path, self.skipped_brushes - MAX_WARNINGS);
    }
    fw_hull_free(&self.hull);
    fw_skin_free(&self.skin);
    fw_free(self.memberships);
    return compiled;
}
