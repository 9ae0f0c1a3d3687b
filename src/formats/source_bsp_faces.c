// Source BSP: faces, flat or displaced.
#include "formats/source_bsp.h"
#include "level/displacement.h"

enum {
    NONE_OF_16_BITS = 0xffff,
    PRIMITIVE_COUNT_MASK = 0x7fff,
    TRIANGLE_LIST = 0,
    NO_HULL_COLLISION = 4,
    NO_RAY_COLLISION = 8,
    FULL_LIGHT = 128,
};

// In place of a displacement's least tessellation, which no game uses.
#define HAS_FLAGS 0x80000000u

bool fw_source_read_face(const source_file *file, uint32_t index, source_face *face) {
    fw_reader reader = fw_source_records(file, SOURCE_FACES, index);
    uint32_t plane = fw_read_u16(&reader);
    fw_read_u16(&reader); // Its place on its node
    *face = (source_face){.edges.first = fw_read_u32(&reader), .mapping.flags = SOURCE_HIDDEN};
    face->edges.count = fw_read_u16(&reader);
    uint32_t mapping = fw_read_u16(&reader), displacement = fw_read_u16(&reader);
    face->displacement = displacement == NONE_OF_16_BITS || mapping == NONE_OF_16_BITS ? FW_LEVEL_NONE : displacement;
    fw_read_u16(&reader); // Its body of water
    for (size_t i = 0; i < FW_COUNT(face->styles); i++) {
        face->styles[i] = fw_read_u8(&reader);
    }
    face->light_offset = fw_read_i32(&reader);
    fw_read_f32(&reader); // Its area
    face->light_min[0] = fw_read_i32(&reader);
    face->light_min[1] = fw_read_i32(&reader);
    face->light_size[0] = fw_read_u32(&reader) + 1;
    face->light_size[1] = fw_read_u32(&reader) + 1;
    fw_read_u32(&reader); // The face that it was cut from
    face->primitives.count = fw_read_u16(&reader) & PRIMITIVE_COUNT_MASK;
    face->primitives.first = fw_read_u16(&reader);
    return fw_source_plane(file, plane, &face->plane) && fw_source_has_range(file, SOURCE_FACE_EDGES, face->edges) &&
           fw_source_has_range(file, SOURCE_PRIMITIVES, face->primitives) &&
           (mapping == NONE_OF_16_BITS || fw_source_mapping(file, mapping, &face->mapping));
}

// A face's corners run clockwise.
static bool read_corner(const source_file *file, const source_face *face, uint32_t corner, fw_vec3 *point) {
    fw_reader listed = fw_source_records(file, SOURCE_FACE_EDGES, face->edges.first + corner);
    uint32_t edge = fw_read_u32(&listed);
    bool is_reversed = (int32_t)edge < 0;
    edge = is_reversed ? 0 - edge : edge;
    fw_reader ends = fw_source_records(file, SOURCE_EDGES, edge);
    uint32_t start = fw_read_u16(&ends), end = fw_read_u16(&ends), vertex = is_reversed ? end : start;
    fw_reader stored = fw_source_records(file, SOURCE_VERTICES, vertex);
    *point = fw_read_vec3(&stored);
    return fw_source_has(file, SOURCE_EDGES, edge) && fw_source_has(file, SOURCE_VERTICES, vertex) &&
           (fw_level_holds_point(*point) ||
            fw_fail(file->error, "vertex %u is not within %d units of the origin", vertex, FW_LEVEL_MAX_COORDINATE));
}

typedef struct face_builder {
    source_file *file;
    fw_level *level;
    source_face face;
    const source_face_fate *fate;
    fw_surface surface;
} face_builder;

static float along(source_axis axis, fw_vec3 point) {
    return fw_dot(axis.direction, point) + axis.shift;
}

static fw_vertex vertex_at(const face_builder *self, fw_vec3 point, const float luxel[2]) {
    const fw_material *material = &self->level->materials.items[self->surface.material];
    const source_face *face = &self->face;
    fw_vertex vertex = {
        .position = point,
        .normal = face->plane.normal,
        .uv = {fw_usable_coordinate(along(face->mapping.image[0], point) / (float)material->width),
               fw_usable_coordinate(along(face->mapping.image[1], point) / (float)material->height)},
        .color = {FULL_LIGHT, FULL_LIGHT, FULL_LIGHT}, // With no share of a blend's second texture
    };
    if (self->fate->lightmap != FW_LEVEL_NONE) {
        const fw_lightmap *page = &self->level->lightmaps.items[self->fate->lightmap];
        float u = fw_clamp(luxel[0], -0.5f, (float)face->light_size[0] - 0.5f);
        float v = fw_clamp(luxel[1], -0.5f, (float)face->light_size[1] - 0.5f);
        vertex.lightmap_uv[0] = ((float)self->fate->x + 0.5f + u) / (float)page->width;
        vertex.lightmap_uv[1] = ((float)self->fate->y + 0.5f + v) / (float)page->height;
    }
    return vertex;
}

static void add_triangle(fw_level *level, uint32_t a, uint32_t b, uint32_t c) {
    fw_array_push(&level->indices, FW_MEM_LEVEL, a);
    fw_array_push(&level->indices, FW_MEM_LEVEL, b);
    fw_array_push(&level->indices, FW_MEM_LEVEL, c);
}

// Where a fan would leave cracks at T-junctions, the compiler lists the triangles. It adds nothing if there is no such
// list.
static bool add_listed_triangles(face_builder *self) {
    source_file *file = self->file;
    fw_reader primitive = fw_source_records(file, SOURCE_PRIMITIVES, self->face.primitives.first);
    uint32_t kind = fw_read_u16(&primitive) & 0xff;
    fw_range listed = {.first = fw_read_u16(&primitive)};
    listed.count = fw_read_u16(&primitive);
    fw_read_u16(&primitive);
    bool has_own_vertices = fw_read_u16(&primitive) > 0;
    if (self->face.primitives.count != 1 || kind != TRIANGLE_LIST || has_own_vertices) {
        return true;
    }
    if (!fw_source_has_range(file, SOURCE_PRIMITIVE_INDICES, listed) ||
        !fw_level_has_room(self->level, (fw_level_growth){.indices = listed.count}, file->error)) {
        return false;
    }
    fw_reader indices = fw_source_records(file, SOURCE_PRIMITIVE_INDICES, listed.first);
    for (uint32_t i = 0; i < listed.count / 3; i++) {
        uint32_t a = fw_read_u16(&indices), b = fw_read_u16(&indices), c = fw_read_u16(&indices);
        uint32_t corners = self->face.edges.count;
        if (a >= corners || b >= corners || c >= corners) {
            return fw_fail(file->error, "it uses a corner past the face's %u", corners);
        }
        add_triangle(self->level, a, c, b);
    }
    return true;
}

static bool add_polygon(face_builder *self) {
    fw_level *level = self->level;
    const source_face *face = &self->face;
    uint64_t count = face->edges.count;
    if (!fw_level_has_room(level, (fw_level_growth){.vertices = count, .indices = 3 * count}, self->file->error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        fw_vec3 point;
        if (!read_corner(self->file, face, i, &point)) {
            return false;
        }
        const float luxel[2] = {along(face->mapping.light[0], point) - (float)face->light_min[0],
                                along(face->mapping.light[1], point) - (float)face->light_min[1]};
        fw_vertex vertex = vertex_at(self, point, luxel);
        fw_array_push(&level->vertices, FW_MEM_LEVEL, vertex);
    }
    if (!add_listed_triangles(self)) {
        return fw_source_blame(self->file, SOURCE_PRIMITIVES, face->primitives.first);
    }
    bool needs_fan = level->indices.count == self->surface.indices.first;
    for (uint32_t i = 2; needs_fan && i < count; i++) {
        add_triangle(level, 0, i, i - 1);
    }
    return true;
}

static bool read_displacement(const source_file *file, uint32_t index, fw_displacement *displacement) {
    fw_reader reader = fw_source_records(file, SOURCE_DISPLACEMENTS, index);
    displacement->start = fw_widen(fw_read_vec3(&reader));
    displacement->first_offset = fw_read_u32(&reader);
    fw_read_u32(&reader); // Its triangles' tags
    displacement->power = fw_read_u32(&reader);
    uint32_t flags = fw_read_u32(&reader);
    flags = flags & HAS_FLAGS ? flags : 0;
    displacement->contents = flags & NO_HULL_COLLISION  ? 0
                             : flags & NO_RAY_COLLISION ? FW_CONTENTS_PLAYER_CLIP
                                                        : FW_CONTENTS_SOLID;
    if (displacement->power < 1 || displacement->power > FW_DISPLACEMENT_MAX_POWER) {
        return fw_fail(file->error, "its power is %d, not 1 to %d", (int32_t)displacement->power,
                       FW_DISPLACEMENT_MAX_POWER);
    }
    uint32_t side = fw_displacement_side(displacement);
    return fw_source_has_range(file, SOURCE_DISPLACEMENT_POINTS, (fw_range){displacement->first_offset, side * side});
}

static bool add_displaced_points(face_builder *self, const fw_displacement *displacement, const fw_dvec3 corners[4]) {
    uint32_t side = fw_displacement_side(displacement);
    fw_reader points = fw_source_records(self->file, SOURCE_DISPLACEMENT_POINTS, displacement->first_offset);
    for (uint32_t i = 0; i < side * side; i++) {
        // Its lightmap is stretched from corner to corner.
        uint32_t row = i / side, column = i % side;
        const float luxel[2] = {(float)(self->face.light_size[0] - 1) * (float)column / (float)(side - 1),
                                (float)(self->face.light_size[1] - 1) * (float)row / (float)(side - 1)};
        fw_vertex vertex = vertex_at(self, fw_narrow(fw_displacement_base(displacement, corners, i)), luxel);
        fw_vec3 direction = fw_read_vec3(&points);
        vertex.position = fw_add_scaled(vertex.position, direction, fw_read_f32(&points));
        vertex.color[3] = (uint8_t)(fw_clamp(fw_read_f32(&points), 0, 255) + 0.5f);
        if (!fw_level_holds_point(vertex.position)) {
            return fw_fail(self->file->error, "it reaches past %d units", FW_LEVEL_MAX_COORDINATE);
        }
        fw_array_push(&self->level->vertices, FW_MEM_LEVEL, vertex);
    }
    return true;
}

static bool add_displacement(face_builder *self) {
    source_file *file = self->file;
    uint32_t index = self->face.displacement;
    if (!fw_source_has(file, SOURCE_DISPLACEMENTS, index)) {
        return false;
    }
    if (self->face.edges.count != 4) {
        return fw_fail(file->error, "it is displaced, but has %u corners", self->face.edges.count);
    }
    fw_dvec3 corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        fw_vec3 point;
        if (!read_corner(file, &self->face, 3 - i, &point)) {
            return false;
        }
        corners[i] = fw_widen(point);
    }
    fw_displacement displacement = {0};
    if (!read_displacement(file, index, &displacement)) {
        return fw_source_blame(file, SOURCE_DISPLACEMENTS, index);
    }
    uint64_t count = (uint64_t)fw_displacement_side(&displacement) * fw_displacement_side(&displacement);
    fw_level_growth growth = {.vertices = count, .indices = 6 * count, .triangles = 2 * count};
    if (!fw_level_has_room(self->level, growth, file->error) || !add_displaced_points(self, &displacement, corners)) {
        return fw_source_blame(file, SOURCE_DISPLACEMENTS, index);
    }
    fw_level_add_displacement(self->level, &displacement, self->surface.material,
                              !(self->face.mapping.flags & SOURCE_HIDDEN));
    return true;
}

// So that edges show in a map that was compiled without light.
static void shade_by_direction(fw_level *level, uint32_t first_vertex) {
    for (uint32_t i = first_vertex; i < level->vertices.count; i++) {
        fw_vertex *vertex = &level->vertices.items[i];
        float light = 0.76f + fw_dot(vertex->normal, fw_v3(-0.13f, -0.06f, 0.24f));
        memset(vertex->color, (int)(fw_clamp(light, 0, 1) * FULL_LIGHT), 3);
    }
}

// Water is drawn from both sides, so the faces that the compiler adds for the view from within are not needed.
static bool is_under_water(const source_file *file, const source_face *face) {
    return (face->mapping.flags & SOURCE_WARPED) && !file->is_on_brush[face->mapping.texture] &&
           face->plane.normal.z < 0.5f;
}

bool fw_source_add_face(source_file *file, uint32_t index) {
    fw_level *level = file->level;
    face_builder self = {.file = file, .level = level, .fate = &file->fates[index]};
    if (!fw_source_read_face(file, index, &self.face)) {
        return false;
    }
    bool is_displaced = self.face.displacement != FW_LEVEL_NONE;
    if (!is_displaced && ((self.face.mapping.flags & SOURCE_HIDDEN) || is_under_water(file, &self.face))) {
        return true;
    }
    self.surface = (fw_surface){.vertices.first = level->vertices.count,
                                .indices.first = level->indices.count,
                                .lightmap = self.fate->lightmap,
                                .fog = FW_LEVEL_NONE};
    if (!fw_source_material(file, &self.face.mapping, false, &self.surface.material) ||
        !(is_displaced ? add_displacement : add_polygon)(&self)) {
        return false;
    }
    if (file->counts[SOURCE_LUXELS] == 0) {
        shade_by_direction(level, self.surface.vertices.first);
    }
    uint32_t surface = level->surfaces.count;
    fw_level_end_surface(level, self.surface);
    if (surface < level->surfaces.count) {
        file->fates[index].surface = surface;
        if (is_displaced && level->models.count == 0) {
            fw_array_push(&file->unlisted_surfaces, FW_MEM_LEVEL, surface);
        }
    }
    return true;
}
