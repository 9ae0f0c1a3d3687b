#include "props/convex.h"

#include "level/hull.h"

#define WELD_DISTANCE 0.01f

static void clear(fw_convex *convex) {
    convex->corners.count = convex->faces.count = convex->loops.count = convex->edges.count = 0;
    convex->bounds = fw_bounds_empty();
    convex->is_flat = false;
}

static uint32_t corner_at(fw_convex *convex, fw_vec3 point) {
    for (uint32_t i = 0; i < convex->corners.count; i++) {
        fw_vec3 apart = fw_sub(convex->corners.items[i], point);
        if (fw_dot(apart, apart) < WELD_DISTANCE * WELD_DISTANCE) {
            return i;
        }
    }
    fw_array_push(&convex->corners, FW_MEM_PROPS, point);
    convex->bounds = fw_bounds_add_point(convex->bounds, point);
    return convex->corners.count - 1;
}

static fw_convex_face face_of(const fw_level *level, uint32_t material) {
    const fw_material *desc = &level->materials.items[material];
    return (fw_convex_face){.kind = fw_surface_kind_of(desc->name, desc->surface_flags),
                            .is_slick = desc->surface_flags & FW_SURFACE_SLICK};
}

static void add_face(fw_convex *convex, fw_convex_face face, fw_vec3 normal, const uint32_t *loop, uint32_t count) {
    face.plane = (fw_plane){normal, fw_dot(normal, convex->corners.items[loop[0]])};
    face.loop = (fw_range){convex->loops.count, count};
    for (uint32_t i = 0; i < count; i++) {
        fw_array_push(&convex->loops, FW_MEM_PROPS, loop[i]);
    }
    fw_array_push(&convex->faces, FW_MEM_PROPS, face);
}

// The face whose loop runs from one corner to the other, or the count of faces.
static uint32_t face_along(const fw_convex *convex, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < convex->faces.count; i++) {
        fw_range range = convex->faces.items[i].loop;
        const uint32_t *loop = convex->loops.items + range.first;
        for (uint32_t j = 0, before = range.count - 1; j < range.count; before = j++) {
            if (loop[before] == from && loop[j] == to) {
                return i;
            }
        }
    }
    return convex->faces.count;
}

static void find_middle(fw_convex *convex) {
    convex->middle = fw_v3(0, 0, 0);
    for (uint32_t i = 0; i < convex->corners.count; i++) {
        convex->middle = fw_lerp(convex->middle, convex->corners.items[i], 1 / (float)(i + 1));
    }
}

static void find_edges(fw_convex *convex) {
    for (uint32_t i = 0; i < convex->faces.count; i++) {
        fw_range range = convex->faces.items[i].loop;
        const uint32_t *loop = convex->loops.items + range.first;
        for (uint32_t j = 0, before = range.count - 1; j < range.count; before = j++) {
            uint32_t other = loop[before] < loop[j] ? face_along(convex, loop[j], loop[before]) : convex->faces.count;
            if (other < convex->faces.count) {
                fw_array_push(&convex->edges, FW_MEM_PROPS, (fw_convex_edge){{loop[before], loop[j]}, {i, other}});
            }
        }
    }
}

static void add_polygon(fw_convex *convex, fw_convex_face face, const fw_dvec3 *corners, uint32_t count) {
    face.loop.first = convex->loops.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = corner_at(convex, fw_narrow(corners[i]));
        const uint32_t *loops = convex->loops.items;
        if (face.loop.count == 0 || (corner != loops[convex->loops.count - 1] && corner != loops[face.loop.first])) {
            fw_array_push(&convex->loops, FW_MEM_PROPS, corner);
            face.loop.count++;
        }
    }
    if (face.loop.count >= 3) {
        fw_array_push(&convex->faces, FW_MEM_PROPS, face);
    }
}

void fw_convex_of_brush(fw_convex *convex, const fw_level *level, const fw_brush *brush) {
    clear(convex);
    const fw_brush_side *sides = level->brush_sides.items + brush->sides.first;
    // A brush's own faces come before the bevels that may take it past the limit.
    uint32_t count = brush->sides.count < FW_HULL_MAX_FACES ? brush->sides.count : FW_HULL_MAX_FACES;
    fw_dplane planes[FW_HULL_MAX_FACES];
    for (uint32_t i = 0; i < count; i++) {
        planes[i] = (fw_dplane){fw_widen(sides[i].plane.normal), sides[i].plane.distance};
    }
    fw_hull hull = {0};
    fw_error error;
    bool is_closed = count > 0 && fw_hull_build(&hull, planes, count, &error);
    for (uint32_t i = 0; is_closed && i < hull.faces.count; i++) {
        const fw_hull_face *built = &hull.faces.items[i];
        fw_convex_face face = face_of(level, sides[built->source].material);
        face.plane = sides[built->source].plane;
        add_polygon(convex, face, hull.corners.items + built->corners.first, built->corners.count);
    }
    fw_hull_free(&hull);
    if (convex->faces.count < 4) {
        clear(convex);
    }
    find_edges(convex);
    find_middle(convex);
}

void fw_convex_of_triangle(fw_convex *convex, const fw_level *level, const fw_solid_triangle *triangle) {
    clear(convex);
    const fw_vec3 *corners = triangle->corners;
    fw_vec3 normal = fw_normalize(fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0])));
    for (int i = 0; i < 3; i++) {
        corner_at(convex, corners[i]);
    }
    if (convex->corners.count < 3 || fw_vec3_is_zero(normal)) {
        return;
    }
    convex->is_flat = true;
    find_middle(convex);
    fw_convex_face face = face_of(level, triangle->material);
    add_face(convex, face, normal, (const uint32_t[]){0, 1, 2}, 3);
    add_face(convex, face, fw_scale(normal, -1), (const uint32_t[]){2, 1, 0}, 3);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t next = (i + 1) % 3;
        add_face(convex, face, fw_normalize(fw_cross(fw_sub(corners[next], corners[i]), normal)),
                 (const uint32_t[]){next, i}, 2);
        fw_array_push(&convex->edges, FW_MEM_PROPS, (fw_convex_edge){{i, next}, {0, 2 + i}});
        fw_array_push(&convex->edges, FW_MEM_PROPS, (fw_convex_edge){{next, i}, {1, 2 + i}});
    }
}

void fw_convex_of_box(fw_convex *convex, fw_bounds box) {
    static const uint32_t loops[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const fw_vec3 normals[6] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    clear(convex);
    convex->bounds = box;
    for (int i = 0; i < 8; i++) {
        fw_array_push(
            &convex->corners, FW_MEM_PROPS,
            fw_v3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z));
    }
    for (int i = 0; i < 6; i++) {
        add_face(convex, (fw_convex_face){.kind = FW_KIND_STONE}, normals[i], loops[i], 4);
    }
    find_edges(convex);
    find_middle(convex);
}

void fw_convex_place(fw_convex *placed, const fw_convex *convex, const fw_axes *axes, fw_vec3 offset) {
    fw_vec3 *corners = fw_array_reserve(&placed->corners, FW_MEM_PROPS, convex->corners.count);
    fw_convex_face *faces = fw_array_reserve(&placed->faces, FW_MEM_PROPS, convex->faces.count);
    const fw_axes turn = *axes;
    placed->corners.count = convex->corners.count;
    placed->faces.count = convex->faces.count;
    placed->loops = convex->loops;
    placed->edges = convex->edges;
    placed->middle = fw_add(fw_rotate(&turn, convex->middle), offset);
    for (uint32_t i = 0; i < convex->corners.count; i++) {
        corners[i] = fw_add(fw_rotate(&turn, convex->corners.items[i]), offset);
    }
    for (uint32_t i = 0; i < convex->faces.count; i++) {
        const fw_convex_face *face = &convex->faces.items[i];
        fw_vec3 normal = fw_rotate(&turn, face->plane.normal);
        faces[i].plane = (fw_plane){normal, face->plane.distance + fw_dot(normal, offset)};
        faces[i].loop = face->loop;
    }
}

void fw_convex_free(fw_convex *convex) {
    fw_array_free(&convex->corners);
    fw_array_free(&convex->faces);
    fw_array_free(&convex->loops);
    fw_array_free(&convex->edges);
}
