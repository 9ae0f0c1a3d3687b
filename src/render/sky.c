#include "render/sky.h"

#define PLANET_RADIUS 4096.0f
// Far enough apart that rounding never puts the box in front of the clouds.
#define BOX_DEPTH 0.999997f
#define CLOUD_DEPTH 0.99999f

enum {
    SECTORS = 24,
    RINGS = 24,
    CLOUD_RINGS_OVER_BOX = RINGS / 2 + 2, // Clouds end a little below the horizon
    QUAD_VERTICES = 6,
    BOX_VERTICES = FW_SKY_FACE_COUNT * QUAD_VERTICES,
    DOME_VERTICES = SECTORS * RINGS * QUAD_VERTICES,
};

static const uint32_t quad_corners[QUAD_VERTICES][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

// Where each face is, and the ways that its image runs, seen from inside.
static const struct face {
    fw_vec3 middle, right, down;
} faces[FW_SKY_FACE_COUNT] = {
    {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},  {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}}, {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},  {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}},
};

static fw_mesh_vertex box_vertex(const struct face *face, const uint32_t corner[2]) {
    float u = (float)corner[0], v = (float)corner[1];
    return (fw_mesh_vertex){
        .position = fw_add_scaled(fw_add_scaled(face->middle, face->right, 2 * u - 1), face->down, 2 * v - 1),
        .uv = {u, v}};
}

static fw_vec3 gradient_color(float rise) {
    static const fw_vec3 zenith = {58, 116, 200}, horizon = {206, 224, 238}, nadir = {104, 118, 136};
    float haze = (1 - fabsf(rise)) * (1 - fabsf(rise)) * (1 - fabsf(rise));
    return fw_lerp(rise > 0 ? zenith : nadir, horizon, haze);
}

// Clouds lie on a shell around a small planet that the eye stands on, so they crowd towards the horizon.
static fw_mesh_vertex dome_vertex(uint32_t sector, uint32_t ring, float cloud_height) {
    fw_angles angles = {.pitch = 180 * (float)ring / RINGS - 90, .yaw = 360 * (float)(sector % SECTORS) / SECTORS};
    fw_vec3 direction = fw_angles_to_axes(angles).forward;
    float shell = PLANET_RADIUS + cloud_height;
    float along = PLANET_RADIUS * direction.z;
    float distance = sqrtf(along * along + shell * shell - PLANET_RADIUS * PLANET_RADIUS) - along;
    fw_vec3 on_shell = fw_scale(direction, distance / shell);
    fw_vec3 color = gradient_color(direction.z);
    return (fw_mesh_vertex){.position = direction,
                            .normal = fw_scale(direction, -1),
                            .uv = {acosf(fw_clamp(on_shell.x, -1, 1)), acosf(fw_clamp(on_shell.y, -1, 1))},
                            .color = {(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255}};
}

static void build_mesh(fw_sky *sky, float cloud_height) {
    fw_mesh_vertex vertices[BOX_VERTICES + DOME_VERTICES];
    for (uint32_t i = 0; i < BOX_VERTICES; i++) {
        vertices[i] = box_vertex(&faces[i / QUAD_VERTICES], quad_corners[i % QUAD_VERTICES]);
    }
    for (uint32_t i = 0; i < DOME_VERTICES; i++) {
        uint32_t quad = i / QUAD_VERTICES;
        const uint32_t *corner = quad_corners[i % QUAD_VERTICES];
        vertices[BOX_VERTICES + i] = dome_vertex(quad % SECTORS + corner[0], quad / SECTORS + corner[1], cloud_height);
    }
    fw_mesh_upload(&sky->mesh, vertices, FW_COUNT(vertices));
    sky->cloud_height = cloud_height;
}

static fw_pass opaque_pass(const fw_layer *layer, const fw_texture *const *frames) {
    fw_pass passes[2];
    fw_add_passes(passes, 0, layer, frames);
    return passes[0];
}

static void draw_face(fw_painter *painter, fw_stroke stroke, uint32_t face, const fw_look *look) {
    const fw_texture *texture = look->sky_faces[face];
    // Staying a texel inside the edges keeps the opposite ones from wrapping round into the seams.
    float u = 1 / (float)texture->width, v = 1 / (float)texture->height;
    fw_layer layer = {
        .frame_count = 1, .uv_changes = {{.values = {1 - 2 * u, 0, 0, 1 - 2 * v, u, v}}}, .uv_change_count = 1};
    if (look->desc->sky_box && look->desc->sky_box[face].uv_change_count > 0) {
        // An image of the upper half alone, whose last row goes on down.
        layer.uv_changes[0] = look->desc->sky_box[face].uv_changes[0];
        layer.is_clamped = true;
    }
    fw_pass pass = opaque_pass(&layer, &texture);
    stroke.range = (fw_range){face * QUAD_VERTICES, QUAD_VERTICES};
    fw_paint(painter, &stroke, &pass);
}

void fw_sky_draw(fw_sky *sky, fw_painter *painter, const fw_view *view, const fw_look *look) {
    if (!sky->mesh.buffer || sky->cloud_height != look->desc->cloud_height) {
        build_mesh(sky, look->desc->cloud_height);
    }
    fw_view from_middle = fw_view_of_sky(view, BOX_DEPTH);
    fw_stroke stroke = {.view = &from_middle, .mesh = &sky->mesh};
    bool has_box = false;
    for (uint32_t face = 0; face < FW_SKY_FACE_COUNT; face++) {
        if (look->sky_faces[face]) {
            draw_face(painter, stroke, face, look);
            has_box = true;
        }
    }
    fw_view nearer = fw_view_of_sky(view, CLOUD_DEPTH);
    stroke.view = &nearer;
    stroke.range = (fw_range){BOX_VERTICES, has_box ? CLOUD_RINGS_OVER_BOX * SECTORS * QUAD_VERTICES : DOME_VERTICES};
    for (uint32_t i = 0; i < look->pass_count; i++) {
        fw_paint(painter, &stroke, &look->passes[i]);
    }
    if (!has_box && look->pass_count == 0) {
        static const fw_layer gradient = {.tint = {.source = FW_SHADE_VERTEX}};
        fw_pass pass = opaque_pass(&gradient, NULL);
        fw_paint(painter, &stroke, &pass);
    }
}

void fw_sky_free(fw_sky *sky) {
    fw_mesh_free(&sky->mesh);
}
