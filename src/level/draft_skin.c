#include "level/draft_skin.h"

#include "level/seams.h"

fw_surface fw_draft_begin_surface(const fw_level *level, uint32_t material) {
    return (fw_surface){.vertices.first = level->vertices.count,
                        .indices.first = level->indices.count,
                        .material = material,
                        .lightmap = FW_LEVEL_NONE,
                        .fog = FW_LEVEL_NONE};
}

fw_vertex fw_draft_vertex(const fw_draft_face *face, fw_dvec3 point, fw_dvec3 origin) {
    fw_vertex vertex = {.position = fw_narrow(fw_dsub(point, origin)),
                        .normal = fw_narrow(face->plane.normal),
                        .color[3] = face->has_zero_alpha ? 0 : 255};
    for (int axis = 0; axis < 2; axis++) {
        double along = fw_ddot(face->axes[axis].direction, point) + face->axes[axis].shift;
        vertex.uv[axis] = fw_usable_coordinate((float)along);
    }
    return vertex;
}

void fw_skin_add_brush(fw_skin *skin, const fw_draft *draft, const fw_hull *hull, const fw_draft_face *faces,
                       uint32_t filling) {
    bool is_drawn[FW_HULL_MAX_FACES], any_is_drawn = false;
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const fw_draft_face *face = &faces[hull->faces.items[i].source];
        is_drawn[i] = !face->is_hidden && !(draft->roles.items[face->material].surface_flags & FW_SURFACE_NO_DRAW);
        any_is_drawn |= is_drawn[i];
    }
    // A brush that shows nothing of its own would leave a hole where it buried something.
    uint32_t owner = filling && any_is_drawn ? fw_carver_add(&skin->carver, hull, filling, is_drawn) : FW_LEVEL_NONE;
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const fw_hull_face *side = &hull->faces.items[i];
        if (is_drawn[i]) {
            const fw_draft_face *face = &faces[side->source];
            bool is_sprite = draft->roles.items[face->material].is_sprite;
            fw_array_push(&skin->faces, FW_MEM_LEVEL,
                          (fw_skin_face){.face = face, .owner = owner, .is_sprite = is_sprite});
            fw_polygon_list_add(&skin->polygons,
                                (fw_polygon){&hull->corners.items[side->corners.first], side->corners.count});
        }
    }
}

static void add_triangle(fw_level *level, uint32_t a, uint32_t b, uint32_t c) {
    fw_array_push(&level->indices, FW_MEM_LEVEL, a);
    fw_array_push(&level->indices, FW_MEM_LEVEL, b);
    fw_array_push(&level->indices, FW_MEM_LEVEL, c);
}

typedef struct skinner {
    fw_level *level;
    fw_dvec3 origin;
    fw_seams seams;
    FW_ARRAY(fw_range) parts; // Of the seams' corners
    uint32_t *vertex_of;      // By point: one more than the level's newest vertex there
} skinner;

static uint32_t add_vertex(skinner *self, const fw_draft_face *face, fw_vec3 position) {
    fw_vertex vertex = fw_draft_vertex(face, fw_dadd_scaled(self->origin, fw_widen(position), 1), self->origin);
    vertex.position = position;
    fw_array_push(&self->level->vertices, FW_MEM_LEVEL, vertex);
    return self->level->vertices.count - 1;
}

// The parts of a face share their vertices.
static void add_outline(skinner *self, const fw_draft_face *face, uint32_t first_vertex) {
    uint32_t *outline = self->seams.outline.items, count = self->seams.outline.count;
    fw_dvec3 sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        fw_vec3 position = self->seams.points.items[outline[i]];
        uint32_t *vertex = &self->vertex_of[outline[i]];
        *vertex = *vertex > first_vertex ? *vertex : add_vertex(self, face, position) + 1;
        outline[i] = *vertex - 1 - first_vertex;
        sum = fw_dadd_scaled(sum, fw_widen(position), 1);
    }
    if (!self->seams.outline_has_flat_corners) {
        for (uint32_t i = 2; i < count; i++) {
            add_triangle(self->level, outline[0], outline[i - 1], outline[i]);
        }
    } else if (count > 0) {
        // A fan from a corner would have triangles with no area, which seal nothing.
        uint32_t middle = add_vertex(self, face, fw_narrow(fw_dscale(sum, 1.0 / count))) - first_vertex;
        for (uint32_t i = 0; i < count; i++) {
            add_triangle(self->level, middle, outline[i], outline[(i + 1) % count]);
        }
    }
}

static bool carve_faces(skinner *self, fw_skin *skin, fw_error *error) {
    fw_carver_build(&skin->carver);
    for (uint32_t i = 0; i < skin->faces.count; i++) {
        fw_skin_face *face = &skin->faces.items[i];
        if (face->is_sprite) {
            continue;
        }
        const fw_polygon_list *left =
            fw_carve_face(&skin->carver, fw_polygon_at(&skin->polygons, i), face->face->plane.normal, face->owner);
        face->parts = (fw_range){self->parts.count, left->ranges.count};
        for (uint32_t j = 0; j < left->ranges.count; j++) {
            fw_polygon part = fw_polygon_at(left, j);
            fw_array_push(&self->parts, FW_MEM_LEVEL, (fw_range){self->seams.corners.count, part.count});
            for (uint32_t k = 0; k < part.count; k++) {
                fw_seams_add(&self->seams, fw_narrow(fw_dsub(part.corners[k], self->origin)));
            }
        }
        if (!fw_level_has_room(self->level, (fw_level_growth){.indices = self->seams.corners.count}, error)) {
            return false;
        }
    }
    return true;
}

static bool add_sprite(skinner *self, const fw_draft_face *face, fw_polygon whole, fw_error *error) {
    if (!fw_level_has_room(self->level, (fw_level_growth){.vertices = whole.count, .indices = 3ull * whole.count},
                           error)) {
        return false;
    }
    for (uint32_t i = 0; i < whole.count; i++) {
        add_vertex(self, face, fw_narrow(fw_dsub(whole.corners[i], self->origin)));
        if (i >= 2) {
            add_triangle(self->level, 0, i - 1, i);
        }
    }
    return true;
}

static bool add_face(skinner *self, const fw_skin_face *face, fw_polygon whole, fw_error *error) {
    fw_surface surface = fw_draft_begin_surface(self->level, face->face->material);
    surface.light_hints = face->face->light_hints;
    if (face->is_sprite && !add_sprite(self, face->face, whole, error)) {
        return false;
    }
    for (uint32_t i = 0; i < face->parts.count; i++) {
        fw_seams_trace(&self->seams, self->parts.items[face->parts.first + i]);
        uint64_t count = self->seams.outline.count;
        if (!fw_level_has_room(self->level, (fw_level_growth){.vertices = count + 1, .indices = 3 * count}, error)) {
            return false;
        }
        add_outline(self, face->face, surface.vertices.first);
    }
    fw_level_end_surface(self->level, surface);
    return true;
}

bool fw_skin_add_surfaces(fw_skin *skin, fw_level *level, fw_dvec3 origin, uint32_t first_vertex, fw_error *error) {
    skinner self = {.level = level, .origin = origin};
    for (uint32_t i = first_vertex; i < level->vertices.count; i++) {
        fw_seams_add(&self.seams, level->vertices.items[i].position);
    }
    bool added = carve_faces(&self, skin, error);
    if (added) {
        fw_seams_weld(&self.seams);
        self.vertex_of = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, self.seams.points.count);
    }
    for (uint32_t i = 0; added && i < skin->faces.count; i++) {
        added = add_face(&self, &skin->faces.items[i], fw_polygon_at(&skin->polygons, i), error);
    }
    fw_free(self.vertex_of);
    fw_array_free(&self.parts);
    fw_seams_free(&self.seams);
    return added;
}

void fw_skin_free(fw_skin *skin) {
    fw_carver_free(&skin->carver);
    fw_array_free(&skin->faces);
    fw_polygon_list_free(&skin->polygons);
    *skin = (fw_skin){0};
}
