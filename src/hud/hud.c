// The HUD's life and frame, and its shapes.
#include "hud/internal.h"

#define RADIANS_A_DEGREE 0.017453292f

fw_hud *fw_hud_create(fw_vfs *vfs, const fw_binds *binds) {
    fw_hud *hud = FW_NEW(FW_MEM_UI, fw_hud);
    hud->vfs = hud->fonts.vfs = vfs;
    hud->binds = binds;
    fw_hud_set_size(hud, FW_HUD_HEIGHT * 16 / 9, FW_HUD_HEIGHT);
    fw_hud_begin(hud, (fw_view){.fov = 90}, 0);
    return hud;
}

void fw_hud_destroy(fw_hud *hud) {
    if (hud) {
        fw_hud_forget_files(hud);
        fw_atlas_free(&hud->atlas);
        fw_array_free(&hud->quads);
        fw_free(hud);
    }
}

void fw_hud_set_size(fw_hud *hud, int width, int height) {
    hud->next_width = width > 0 ? width : 1;
    hud->next_height = height > 0 ? height : 1;
}

void fw_hud_forget_files(fw_hud *hud) {
    fw_fonts_free(&hud->fonts);
    fw_hud_pictures_free(&hud->pictures);
    fw_atlas_empty(&hud->atlas);
}

void fw_hud_begin(fw_hud *hud, fw_view view, float dt) {
    if (hud->height != hud->next_height) {
        fw_atlas_empty(&hud->atlas);
    }
    fw_atlas_tidy(&hud->atlas);
    hud->width = hud->next_width;
    hud->height = hud->next_height;
    hud->scale = (float)hud->height / FW_HUD_HEIGHT;
    hud->view = view;
    hud->time += dt;
    hud->quads.count = 0;
    hud->first_multiplies = hud->hides_crosshair = false;
    fw_hud_add_fade(hud);
}

fw_hud_list fw_hud_take_list(fw_hud *hud) {
    fw_hud_atlas *atlas = &hud->atlas;
    fw_hud_list list = {
        .width = hud->width,
        .height = hud->height,
        .quads = hud->quads.items,
        .count = hud->quads.count,
        .first_multiplies = hud->first_multiplies,
        .atlas = atlas->pixels,
        .atlas_height = atlas->height,
    };
    // An empty list is not drawn, so the changes wait.
    if (list.count) {
        list.changed_top = atlas->changed_top;
        list.changed_bottom = atlas->changed_bottom;
        atlas->changed_top = atlas->changed_bottom = 0;
    }
    return list;
}

void fw_hud_add_quad(fw_hud *hud, const fw_quad *quad) {
    float reach = quad->half_width + quad->half_height;
    bool is_seen = quad->half_width > 0 && quad->half_height > 0 && reach < INFINITY &&
                   fabsf(2 * quad->x - (float)hud->width) < (float)hud->width + 2 * reach &&
                   fabsf(2 * quad->y - (float)hud->height) < (float)hud->height + 2 * reach;
    if (is_seen && (quad->color.a || quad->end_color.a) && hud->quads.count < FW_HUD_QUAD_LIMIT) {
        fw_array_push(&hud->quads, FW_MEM_UI, *quad);
    }
}

// Halves go away from the middle, so that what is symmetric about it stays so.
static float snap(float pixels, int size) {
    float middle = floorf((float)size / 2);
    return middle + roundf(pixels - middle);
}

fw_quad fw_hud_quad_of(const fw_hud *hud, fw_hud_box box, fw_color color) {
    float left = snap(box.x * hud->scale, hud->width), top = snap(box.y * hud->scale, hud->height);
    float width = box.width > 0 ? fmaxf(snap((box.x + box.width) * hud->scale, hud->width) - left, 1) : 0;
    float height = box.height > 0 ? fmaxf(snap((box.y + box.height) * hud->scale, hud->height) - top, 1) : 0;
    return (fw_quad){left + width / 2, top + height / 2, width / 2,         height / 2,
                     .cosine = 1,      .color = color,   .end_color = color};
}

float fw_hud_width(const fw_hud *hud) {
    return (float)hud->width / hud->scale;
}

void fw_hud_fill(fw_hud *hud, fw_hud_box box, fw_color color, float radius) {
    fw_quad quad = fw_hud_quad_of(hud, box, color);
    quad.shape[0] = fminf(fmaxf(radius * hud->scale, 0), fminf(quad.half_width, quad.half_height));
    fw_hud_add_quad(hud, &quad);
}

void fw_hud_gradient(fw_hud *hud, fw_hud_box box, fw_color from, fw_color to, bool downwards) {
    fw_quad quad = fw_hud_quad_of(hud, box, from);
    if (downwards) {
        quad = (fw_quad){quad.x, quad.y, quad.half_height, quad.half_width, .sine = 1, .color = from};
    }
    quad.end_color = to;
    fw_hud_add_quad(hud, &quad);
}

// What is thinner than a pixel is drawn one wide, and fainter.
static fw_quad stroke(const fw_hud *hud, float x, float y, float thickness, fw_color color) {
    float pixels = thickness * hud->scale;
    color = fw_hud_faded(color, pixels);
    return (fw_quad){x * hud->scale, y * hud->scale, .half_height = fmaxf(pixels, 1) / 2, .color = color,
                     .end_color = color};
}

void fw_hud_line(fw_hud *hud, float x0, float y0, float x1, float y1, float thickness, fw_color color) {
    fw_quad quad = stroke(hud, (x0 + x1) / 2, (y0 + y1) / 2, thickness, color);
    float length = hypotf(x1 - x0, y1 - y0);
    quad.half_width = length * hud->scale / 2 + quad.half_height;
    quad.shape[0] = quad.half_height;
    quad.cosine = length > 0 ? (x1 - x0) / length : 1;
    quad.sine = length > 0 ? (y1 - y0) / length : 0;
    fw_hud_add_quad(hud, &quad);
}

void fw_hud_arc(fw_hud *hud, float x, float y, float radius, float from, float to, float thickness, fw_color color) {
    if (!(radius >= 0) || !isfinite(from + to)) {
        return;
    }
    fw_quad quad = stroke(hud, x, y, thickness, color);
    float middle = (from + to) / 2 * RADIANS_A_DEGREE, half = fminf(fabsf(to - from) / 2, 180) * RADIANS_A_DEGREE;
    quad.kind = FW_QUAD_ARC;
    quad.shape[0] = radius * hud->scale;
    quad.shape[1] = quad.half_height;
    quad.shape[2] = cosf(half);
    quad.shape[3] = fmaxf(sinf(half), 0);
    quad.half_width = quad.half_height = quad.shape[0] + quad.shape[1];
    quad.cosine = sinf(middle);
    quad.sine = -cosf(middle);
    fw_hud_add_quad(hud, &quad);
}

void fw_hud_hide_crosshair(fw_hud *hud) {
    hud->hides_crosshair = true;
}

void fw_hud_add_crosshair(fw_hud *hud) {
    static const fw_hud_box arms[] = {{-9, -1, 5, 2}, {4, -1, 5, 2}, {-1, -9, 2, 5}, {-1, 4, 2, 5}};
    float x = fw_hud_width(hud) / 2, y = FW_HUD_HEIGHT / 2.0f;
    for (size_t i = 0; i < FW_COUNT(arms) && !hud->hides_crosshair; i++) {
        fw_hud_box arm = {x + arms[i].x, y + arms[i].y, arms[i].width, arms[i].height};
        fw_hud_fill(hud, (fw_hud_box){arm.x - 1, arm.y - 1, arm.width + 2, arm.height + 2}, (fw_color){0, 0, 0, 200},
                    0);
        fw_hud_fill(hud, arm, (fw_color){245, 245, 245, 255}, 0);
    }
}

bool fw_hud_project(const fw_hud *hud, fw_vec3 point, float *x, float *y) {
    fw_axes axes = fw_angles_to_axes(hud->view.eye.angles);
    fw_vec3 seen = fw_unrotate(&axes, fw_sub(point, hud->view.eye.origin));
    if (!(seen.x > 0.01f)) {
        return false;
    }
    float half_height = tanf(fw_clamp(hud->view.fov, 1, 179) * RADIANS_A_DEGREE / 2) * 3 / 4;
    float units = FW_HUD_HEIGHT / (2 * half_height * seen.x);
    *x = fw_hud_width(hud) / 2 - seen.y * units;
    *y = FW_HUD_HEIGHT / 2.0f - seen.z * units;
    return true;
}

const char *fw_hud_key_for(const fw_hud *hud, const char *command) {
    for (fw_key key = 0; hud->binds && key < FW_KEY_COUNT; key++) {
        if (fw_binds_runs(hud->binds, key, command)) {
            return fw_key_name(key);
        }
    }
    return NULL;
}
