#include "props/form.h"

#include <stdlib.h>

#include "level/hull.h"
#include "props/bullet.h"

enum {
    SHORT_LIST = 48 // Is sorted faster by insertion
};

static void add_part(fw_form *form, fw_form_part part, fw_bounds bounds) {
    fw_box_tree_add(&form->tree, bounds, form->parts.count);
    fw_array_push(&form->parts, FW_MEM_PROPS, part);
}

static uint32_t selected(fw_selection selection, uint32_t place) {
    return selection.numbers ? selection.numbers[selection.range.first + place] : selection.range.first + place;
}

void fw_form_load(fw_form *form) {
    if (form->is_loaded) {
        return;
    }
    form->is_loaded = true;
    const fw_level *level = form->level;
    if (!level) {
        fw_array_push(&form->parts, FW_MEM_PROPS, (fw_form_part){0});
        return;
    }
    for (uint32_t i = 0; i < form->brushes.range.count; i++) {
        const fw_brush *brush = &level->brushes.items[selected(form->brushes, i)];
        if (brush->contents & FW_CONTENTS_SOLID) {
            add_part(form, (fw_form_part){.number = selected(form->brushes, i)}, fw_brush_bounds(level, brush));
        }
    }
    for (uint32_t i = 0; i < form->triangles.range.count; i++) {
        const fw_solid_triangle *triangle = &level->triangles.items[selected(form->triangles, i)];
        const fw_vec3 *corners = triangle->corners;
        if (triangle->contents & FW_CONTENTS_SOLID) {
            add_part(
                form, (fw_form_part){selected(form->triangles, i), true, NULL},
                fw_bounds_add_point(fw_bounds_add_point((fw_bounds){corners[0], corners[0]}, corners[1]), corners[2]));
        }
    }
}

void fw_form_unload(fw_form *form) {
    for (uint32_t i = 0; i < form->parts.count; i++) {
        if (form->parts.items[i].convex) {
            fw_convex_free(form->parts.items[i].convex);
            fw_free(form->parts.items[i].convex);
        }
    }
    fw_array_free(&form->parts);
    fw_array_free(&form->tree.nodes);
    form->tree = (fw_box_tree){0};
    form->is_loaded = false;
}

void fw_form_resize(fw_form *form, fw_bounds box) {
    form->bounds = box;
    form->is_weighed = false;
    if (form->is_loaded && form->parts.items[0].convex) {
        fw_convex_of_box(form->parts.items[0].convex, box);
    }
}

static void collect(uint32_t item, fw_number_list *found) {
    fw_array_push(found, FW_MEM_PROPS, item);
}

static int rising(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void search_node(const fw_box_node *nodes, const fw_box_node *node, const fw_bounds *box,
                        fw_number_list *found) {
    for (; fw_bounds_overlap(node->bounds, *box); node = &nodes[node->children[1]]) {
        if (node->height == 0) {
            collect(node->item, found);
            return;
        }
        search_node(nodes, &nodes[node->children[0]], box, found);
    }
}

void fw_find_in_tree(const fw_box_tree *tree, fw_bounds box, fw_number_list *found) {
    found->count = 0;
    if (tree->root) {
        search_node(tree->nodes.items, &tree->nodes.items[tree->root], &box, found);
    }
    if (found->count > SHORT_LIST) {
        qsort(found->items, found->count, sizeof *found->items, rising);
    }
    for (uint32_t i = 1; i < found->count; i++) {
        uint32_t item = found->items[i], place = i;
        for (; place > 0 && found->items[place - 1] > item; place--) {
            found->items[place] = found->items[place - 1];
        }
        found->items[place] = item;
    }
}

void fw_form_find_parts(fw_form *form, fw_bounds box, fw_number_list *found) {
    fw_form_load(form);
    form->was_used = true;
    if (form->parts.count > 1) {
        fw_find_in_tree(&form->tree, box, found);
        return;
    }
    found->count = 0;
    if (form->parts.count == 1 && fw_bounds_overlap(form->bounds, box)) {
        collect(0, found);
    }
}

const fw_convex *fw_form_hull(fw_form *form, uint32_t part) {
    fw_form_load(form);
    fw_form_part *kept = &form->parts.items[part];
    if (!kept->convex) {
        kept->convex = FW_NEW(FW_MEM_PROPS, fw_convex);
        if (!form->level) {
            fw_convex_of_box(kept->convex, form->bounds);
        } else if (kept->is_triangle) {
            fw_convex_of_triangle(kept->convex, form->level, &form->level->triangles.items[kept->number]);
        } else {
            fw_convex_of_brush(kept->convex, form->level, &form->level->brushes.items[kept->number]);
        }
    }
    return kept->convex;
}

// Integrals over the volume, about a point near it.
typedef struct moments {
    fw_vec3 about;
    double volume, first[3], second[3][3];
    double areas[FW_KIND_COUNT];
} moments;

// The tetrahedron between a triangle of the surface and that point, which counts against the sum if it faces it.
static void add_wedge(moments *sum, const fw_vec3 triangle[3], fw_surface_kind kind) {
    fw_vec3 points[4];
    for (int i = 0; i < 3; i++) {
        points[i] = fw_sub(triangle[i], sum->about);
    }
    points[3] = fw_add(fw_add(points[0], points[1]), points[2]);
    double volume = fw_ddot(fw_widen(points[0]), fw_dcross(fw_widen(points[1]), fw_widen(points[2]))) / 6;
    sum->volume += volume;
    sum->areas[kind] += fw_length(fw_cross(fw_sub(points[1], points[0]), fw_sub(points[2], points[0])));
    for (int row = 0; row < 3; row++) {
        sum->first[row] += volume * fw_vec3_at(points[3], row) / 4;
        for (int column = 0; column < 3; column++) {
            for (int i = 0; i < 4; i++) {
                sum->second[row][column] += volume * fw_vec3_at(points[i], row) * fw_vec3_at(points[i], column) / 20;
            }
        }
    }
}

static void add_hull(moments *sum, const fw_convex *hull) {
    for (uint32_t i = 0; i < hull->faces.count && !hull->is_flat; i++) {
        const fw_convex_face *face = &hull->faces.items[i];
        for (uint32_t j = 2; j < face->loop.count; j++) {
            const fw_vec3 triangle[3] = {fw_convex_corner(hull, face, 0), fw_convex_corner(hull, face, j - 1),
                                         fw_convex_corner(hull, face, j)};
            add_wedge(sum, triangle, face->kind);
        }
    }
}

static void find_inertia(const moments *sum, fw_form_bulk *bulk) {
    float spread[3][3];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            spread[row][column] =
                (float)((sum->second[row][column] - sum->first[row] * sum->first[column] / sum->volume) / sum->volume);
        }
    }
    bulk->axes = (fw_axes){{spread[1][1] + spread[2][2], -spread[0][1], -spread[0][2]},
                           {-spread[0][1], spread[0][0] + spread[2][2], -spread[1][2]},
                           {-spread[0][2], -spread[1][2], spread[0][0] + spread[1][1]}};
    fw_vec3 gyration = fw_bullet_principal_axes(&bulk->axes);
    // A rod would otherwise spin about its length faster than a step can follow.
    float least = fw_max(fw_max(gyration.x, fw_max(gyration.y, gyration.z)) / 20, 0.01f);
    bulk->gyration = fw_v3(fw_max(gyration.x, least), fw_max(gyration.y, least), fw_max(gyration.z, least));
}

static void find_radii(const fw_convex *hull, fw_form_bulk *bulk) {
    float depth = hull->faces.count > 0 ? INFINITY : 0;
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        fw_plane plane = hull->faces.items[i].plane;
        depth = fw_min(depth, plane.distance - fw_dot(plane.normal, bulk->center));
    }
    bulk->core = fw_max(bulk->core, depth);
    for (uint32_t i = 0; i < hull->corners.count; i++) {
        bulk->radius = fw_max(bulk->radius, fw_distance(hull->corners.items[i], bulk->center));
    }
}

const fw_form_bulk *fw_form_weigh(fw_form *form) {
    fw_form_bulk *bulk = &form->bulk;
    if (form->is_weighed) {
        return bulk;
    }
    form->is_weighed = true;
    fw_form_load(form);
    moments sum = {.about = fw_bounds_center(form->bounds)};
    for (uint32_t i = 0; i < form->parts.count && !form->parts.items[i].is_triangle; i++) {
        add_hull(&sum, fw_form_hull(form, i));
    }
    *bulk = (fw_form_bulk){0};
    if (!(sum.volume > 1e-3)) {
        return bulk;
    }
    bulk->volume = (float)sum.volume;
    bulk->center =
        fw_add(sum.about, fw_narrow(fw_dscale((fw_dvec3){sum.first[0], sum.first[1], sum.first[2]}, 1 / sum.volume)));
    find_inertia(&sum, bulk);
    for (uint32_t i = 0; i < form->parts.count; i++) {
        find_radii(fw_form_hull(form, i), bulk);
    }
    for (int kind = 0; kind < FW_KIND_COUNT; kind++) {
        bulk->kind = sum.areas[kind] > sum.areas[bulk->kind] ? (fw_surface_kind)kind : bulk->kind;
    }
    return bulk;
}
