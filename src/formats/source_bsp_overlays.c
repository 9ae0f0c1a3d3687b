// Source BSP: overlays, which are cut out of the faces that they lie on and so share their light.
#include "formats/source_bsp.h"

enum {
    MAX_FACES = 64,
    FACE_COUNT_BITS = 14, // The rest is its place among overlays that overlap
    ORDER_COUNT = 4,
    MAX_CORNERS = 24, // Each of three cuts at most doubles them, even if rounding bends the polygon
    MAX_TRIANGLES_TRIED = 1 << 23,
};

#define LIFT 0.0625f

typedef struct overlay {
    uint32_t mapping, order, face_count, faces[MAX_FACES];
    fw_vec3 corners[4]; // On its plane, with a z of zero
    float uvs[4][2];
    fw_vec3 origin;
    fw_axes axes;
} overlay;

static overlay read_overlay(const source_file *file, uint32_t index) {
    fw_reader reader = fw_source_records(file, SOURCE_OVERLAYS, index);
    fw_read_u32(&reader); // Its number in the editor
    overlay read = {.mapping = fw_read_u16(&reader)};
    uint32_t packed = fw_read_u16(&reader);
    read.order = packed >> FACE_COUNT_BITS;
    read.face_count = packed & ((1 << FACE_COUNT_BITS) - 1);
    for (int i = 0; i < MAX_FACES; i++) {
        read.faces[i] = fw_read_u32(&reader);
    }
    float ends[4], extras[4];
    for (int i = 0; i < 4; i++) {
        ends[i] = fw_usable_coordinate(fw_read_f32(&reader));
    }
    for (int i = 0; i < 4; i++) {
        read.corners[i] = fw_read_vec3(&reader);
        extras[i] = read.corners[i].z;
        read.corners[i].z = 0;
        read.uvs[i][0] = ends[i / 2];
        read.uvs[i][1] = ends[i == 1 || i == 2 ? 3 : 2];
    }
    read.origin = fw_read_vec3(&reader);
    read.axes.up = fw_read_vec3(&reader);
    // The corners' third coordinates hold the first axis, and whether the second is mirrored.
    read.axes.forward = fw_v3(extras[0], extras[1], extras[2]);
    read.axes.left = fw_scale(fw_cross(read.axes.up, read.axes.forward), extras[3] == 1 ? -1 : 1);
    return read;
}

// A point of a face, and how much each corner of one half of the overlay counts there.
typedef struct cut_point {
    fw_vertex vertex;
    float weights[3];
} cut_point;

static cut_point weigh(const overlay *laid, const int half[3], fw_vertex vertex) {
    fw_vec3 at = fw_unrotate(&laid->axes, fw_sub(vertex.position, laid->origin));
    const fw_vec3 corners[3] = {laid->corners[half[0]], laid->corners[half[1]], laid->corners[half[2]]};
    float area = fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0])).z;
    cut_point point = {.vertex = vertex};
    for (int i = 0; i < 3; i++) {
        float weight = fw_cross(fw_sub(corners[(i + 1) % 3], at), fw_sub(corners[(i + 2) % 3], at)).z;
        point.weights[i] = fabsf(area) > 1e-3f ? fw_clamp(weight / area, -1e9f, 1e9f) : -1;
    }
    return point;
}

static float mix(float a, float b, float t) {
    return a + (b - a) * t;
}

static cut_point between(const cut_point *a, const cut_point *b, float t) {
    cut_point point = *a;
    point.vertex.position = fw_lerp(a->vertex.position, b->vertex.position, t);
    point.vertex.normal = fw_normalize(fw_lerp(a->vertex.normal, b->vertex.normal, t));
    for (int i = 0; i < 3; i++) {
        point.weights[i] = mix(a->weights[i], b->weights[i], t);
        point.vertex.color[i] = (uint8_t)mix(a->vertex.color[i], b->vertex.color[i], t);
    }
    for (int i = 0; i < 2; i++) {
        point.vertex.lightmap_uv[i] = mix(a->vertex.lightmap_uv[i], b->vertex.lightmap_uv[i], t);
    }
    return point;
}

// Keeps the part where a weight is not negative.
static uint32_t cut(cut_point points[MAX_CORNERS], uint32_t count, int weight) {
    cut_point kept[MAX_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cut_point *from = &points[i], *to = &points[(i + 1) % count];
        float start = from->weights[weight], end = to->weights[weight];
        if (start >= 0) {
            kept[kept_count++] = *from;
        }
        if ((start > 0 && end < 0) || (start < 0 && end > 0)) {
            kept[kept_count++] = between(from, to, start / (start - end));
        }
    }
    memcpy(points, kept, kept_count * sizeof *kept);
    return kept_count;
}

static void add_piece(fw_level *level, const overlay *laid, const int half[3], const fw_vertex triangle[3],
                      uint32_t first_vertex) {
    cut_point points[MAX_CORNERS];
    uint32_t count = 3, first = level->vertices.count - first_vertex;
    for (int i = 0; i < 3; i++) {
        points[i] = weigh(laid, half, triangle[i]);
    }
    for (int i = 0; i < 3; i++) {
        count = cut(points, count, i);
    }
    for (uint32_t i = 0; count >= 3 && i < count; i++) {
        fw_vertex vertex = points[i].vertex;
        const float *weights = points[i].weights;
        for (int axis = 0; axis < 2; axis++) {
            vertex.uv[axis] =
                fw_usable_coordinate(weights[0] * laid->uvs[half[0]][axis] + weights[1] * laid->uvs[half[1]][axis] +
                                     weights[2] * laid->uvs[half[2]][axis]);
        }
        vertex.position = fw_add_scaled(vertex.position, vertex.normal, LIFT * (float)(1 + laid->order));
        vertex.color[3] = 255;
        fw_array_push(&level->vertices, FW_MEM_LEVEL, vertex);
        if (i >= 2) {
            fw_array_push(&level->indices, FW_MEM_LEVEL, first);
            fw_array_push(&level->indices, FW_MEM_LEVEL, first + i - 1);
            fw_array_push(&level->indices, FW_MEM_LEVEL, first + i);
        }
    }
}

static bool lay_on_surface(source_file *file, const overlay *laid, fw_surface under, uint32_t material) {
    static const int halves[2][3] = {{0, 1, 2}, {0, 2, 3}};
    const fw_level_growth growth = {.vertices = (uint64_t)2 * MAX_CORNERS, .indices = (uint64_t)6 * MAX_CORNERS};
    fw_level *level = file->level;
    fw_surface surface = {.vertices.first = level->vertices.count,
                          .indices.first = level->indices.count,
                          .material = material,
                          .lightmap = under.lightmap,
                          .fog = FW_LEVEL_NONE};
    for (uint32_t i = 0; i < under.indices.count; i += 3) {
        if (!fw_level_has_room(level, growth, file->error)) {
            return false;
        }
        fw_vertex triangle[3];
        for (uint32_t j = 0; j < 3; j++) {
            triangle[j] =
                level->vertices.items[under.vertices.first + level->indices.items[under.indices.first + i + j]];
        }
        add_piece(level, laid, halves[0], triangle, surface.vertices.first);
        add_piece(level, laid, halves[1], triangle, surface.vertices.first);
    }
    if (level->indices.count > surface.indices.first) {
        fw_array_push(&file->unlisted_surfaces, FW_MEM_LEVEL, level->surfaces.count);
    }
    fw_level_end_surface(level, surface);
    return true;
}

static bool add_overlay(source_file *file, const overlay *laid, uint32_t *triangles_tried) {
    source_mapping mapping;
    uint32_t material;
    if (laid->face_count > MAX_FACES) {
        return fw_fail(file->error, "it lies on %u faces, and has room for %d", laid->face_count, MAX_FACES);
    }
    if (!fw_source_mapping(file, laid->mapping, &mapping) || !fw_source_material(file, &mapping, true, &material)) {
        return false;
    }
    for (uint32_t i = 0; i < laid->face_count; i++) {
        if (!fw_source_has(file, SOURCE_FACES, laid->faces[i])) {
            return false;
        }
        uint32_t surface = file->fates[laid->faces[i]].surface;
        if (surface == FW_LEVEL_NONE) {
            continue;
        }
        fw_surface under = file->level->surfaces.items[surface];
        *triangles_tried += under.indices.count / 3;
        if (*triangles_tried > MAX_TRIANGLES_TRIED) {
            return fw_fail(file->error, "the overlays lie on more than %d triangles", MAX_TRIANGLES_TRIED);
        }
        if (!lay_on_surface(file, laid, under, material)) {
            return false;
        }
    }
    return true;
}

bool fw_source_add_overlays(source_file *file) {
    uint32_t triangles_tried = 0;
    for (uint32_t order = 0; order < ORDER_COUNT; order++) {
        for (uint32_t i = 0; i < file->counts[SOURCE_OVERLAYS]; i++) {
            overlay laid = read_overlay(file, i);
            if (laid.order == order && !add_overlay(file, &laid, &triangles_tried)) {
                return fw_source_blame(file, SOURCE_OVERLAYS, i);
            }
        }
    }
    return true;
}
