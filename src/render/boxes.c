#include "render/boxes.h"

// Light wraps round to the faces that look away from it, and a little falls from above, so that no two faces of a box
// look alike.
static fw_mesh_vertex shade_face(const fw_scene_box *box, fw_vec3 normal) {
    const fw_light_sample *sample = &box->light;
    float facing = (1 + fw_dot(normal, sample->direction)) / 2;
    float from_above = 0.85f + 0.15f * normal.z + 0.15f * fabsf(normal.x);
    fw_vec3 light = fw_add_scaled(fw_scale(sample->ambient, from_above), sample->directed, facing * facing);
    // Dimming all three alike keeps the hue of a light that is too bright to store.
    float scale = 255 / fw_max(fw_max(light.x, light.y), fw_max(light.z, 255.0f / FW_FULL_LIGHT));
    fw_mesh_vertex vertex = {.normal = normal, .color = {box->color[0], box->color[1], box->color[2], 255}};
    for (int i = 0; i < 3; i++) {
        vertex.light[i] = (uint8_t)fw_clamp(fw_vec3_at(light, i) * scale + 0.5f, 0, 255);
    }
    return vertex;
}

static void add_face(fw_box_batch *batch, fw_mesh_vertex vertex, fw_vec3 middle, fw_vec3 across, fw_vec3 along) {
    static const float corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    for (size_t i = 0; i < FW_COUNT(corners); i++) {
        vertex.position = fw_add_scaled(fw_add_scaled(middle, across, corners[i][0]), along, corners[i][1]);
        fw_array_push(&batch->vertices, FW_MEM_RENDER, vertex);
    }
}

// Only the faces that look at the eye, so a box that holds the eye hides nothing.
static void add_box(fw_box_batch *batch, const fw_scene_box *box, fw_vec3 eye) {
    const fw_vec3 directions[3] = {box->axes.forward, box->axes.left, box->axes.up};
    fw_vec3 halves[3];
    for (int axis = 0; axis < 3; axis++) {
        halves[axis] = fw_scale(directions[axis], fw_vec3_at(box->half_size, axis));
    }
    for (int axis = 0; axis < 3; axis++) {
        float distance = fw_dot(fw_sub(eye, box->center), directions[axis]);
        if (fabsf(distance) > fw_vec3_at(box->half_size, axis)) {
            float side = distance > 0 ? 1.0f : -1.0f;
            add_face(batch, shade_face(box, fw_scale(directions[axis], side)),
                     fw_add_scaled(box->center, halves[axis], side), halves[(axis + 1) % 3], halves[(axis + 2) % 3]);
        }
    }
}

void fw_box_batch_draw(fw_box_batch *batch, fw_painter *painter, const fw_scene *scene, const fw_view *view) {
    static const fw_layer paint = {.tint = {.source = FW_SHADE_VERTEX}};
    batch->vertices.count = 0;
    for (uint32_t i = 0; i < scene->box_count; i++) {
        const fw_scene_box *box = &scene->boxes[i];
        fw_bounds bounds = fw_bounds_expand((fw_bounds){box->center, box->center}, fw_length(box->half_size));
        if (fw_view_sees(view, &bounds)) {
            add_box(batch, box, view->eye);
        }
    }
    if (batch->vertices.count > 0) {
        fw_mesh_upload(&batch->mesh, batch->vertices.items, batch->vertices.count);
        fw_paint(painter, &(fw_stroke){.view = view, .mesh = &batch->mesh, .range = {0, batch->vertices.count}},
                 &(fw_pass){.layer = &paint, .blend = {.color = 1, .cover = 1}, .is_lit = true, .writes_depth = true});
    }
}

void fw_box_batch_free(fw_box_batch *batch) {
    fw_mesh_free(&batch->mesh);
    fw_array_free(&batch->vertices);
}
