#include "render/effects.h"

#include <epoxy/gl.h>
#include <stddef.h>

#include "render/offset.h"

// A sprite is drawn nearer by this share of its size, and no more than so far, so that walls cut less off it.
#define PULL 0.3f
#define LONGEST_PULL 14.0f
#define SIZE_LIMIT 4096.0f
// Areas at a depth of 1: of a picture at the usual `fov`, and of all the sprites in it.
#define PICTURE_AREA 4.0f
#define AREA_LIMIT (128 * PICTURE_AREA)

enum {
    // Keys from here on are for sprites that only add light and have an image of their own. Their order does not
    // matter, so they are kept together.
    FIRST_IMAGE_KEY = 0xffff - FW_EFFECT_IMAGE_LIMIT,
    FOG_LIMIT = 8,
};

_Static_assert(4 * FW_SCENE_SPRITE_LIMIT <= 1 << 16, "indices have 16 bits");

static const char vertex_source[] = "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 1) in vec2 own_uv;\n"
                                    "layout(location = 2) in vec4 color;\n"
                                    "uniform mat4 to_clip;\n"
                                    "out vec2 uv;\n"
                                    "out vec4 shade;\n"
                                    "void main() {\n"
                                    "    gl_Position = to_clip * vec4(position, 1);\n"
                                    "    uv = own_uv;\n"
                                    "    shade = color;\n"
                                    "}\n";

static const char fragment_source[] = "uniform sampler2D image;\n"
                                      "in vec2 uv;\n"
                                      "in vec4 shade;\n"
                                      "out vec4 result;\n"
                                      "void main() {\n"
                                      "    vec4 own = texture(image, uv);\n"
                                      "    result = vec4(own.rgb, 1) * own.a * shade;\n"
                                      "}\n";

static void create(fw_effect_renderer *renderer) {
    fw_error error;
    renderer->program = fw_link_program("", vertex_source, fragment_source, &error);
    renderer->has_failed = !renderer->program;
    if (renderer->has_failed) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
        return;
    }
    renderer->to_clip = glGetUniformLocation(renderer->program, "to_clip");
    glGenVertexArrays(1, &renderer->vertex_array);
    glGenBuffers(1, &renderer->vertex_buffer);
    glGenBuffers(1, &renderer->index_buffer);
    glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->vertex_buffer);
    GLsizei stride = sizeof(fw_effect_vertex);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, fw_buffer_offset(offsetof(fw_effect_vertex, position)));
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, fw_buffer_offset(offsetof(fw_effect_vertex, uv)));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride, fw_buffer_offset(offsetof(fw_effect_vertex, color)));
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
    }
    static const int corners[6] = {0, 1, 2, 0, 2, 3};
    uint16_t *indices = FW_NEW_ARRAY(FW_MEM_RENDER, uint16_t, 6 * FW_SCENE_SPRITE_LIMIT);
    for (int i = 0; i < 6 * FW_SCENE_SPRITE_LIMIT; i++) {
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, renderer->index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof *indices * 6 * FW_SCENE_SPRITE_LIMIT, indices, GL_STATIC_DRAW);
    fw_free(indices);
}

void fw_effect_renderer_free(fw_effect_renderer *renderer) {
    fw_effect_images_free(&renderer->images);
    glDeleteProgram(renderer->program);
    glDeleteVertexArrays(1, &renderer->vertex_array);
    glDeleteBuffers(1, &renderer->vertex_buffer);
    glDeleteBuffers(1, &renderer->index_buffer);
    fw_array_free(&renderer->vertices);
    fw_array_free(&renderer->runs);
    fw_array_free(&renderer->order);
    fw_array_free(&renderer->spare_order);
    fw_array_free(&renderer->fogs);
}

static const fw_effect_image *image_numbered(fw_effect_renderer *renderer, const fw_effect_frame *frame,
                                             uint8_t number) {
    if (!renderer->images.by_number[number].handle) {
        fw_load_effect_image(&renderer->images, &frame->world->textures, frame->effects->images[number], number);
    }
    return &renderer->images.by_number[number];
}

static void begin(fw_effect_renderer *renderer, const fw_effect_frame *frame, bool has_fog) {
    fw_painter_forget(frame->painter);
    if (renderer->images.era != frame->effects->image_era) {
        fw_effect_images_clear(&renderer->images);
        renderer->images.era = frame->effects->image_era;
    }
    glActiveTexture(GL_TEXTURE0 + FW_IMAGE_UNIT);
    renderer->vertices.count = renderer->runs.count = renderer->order.count = renderer->fogs.count = 0;
    const fw_level *level = frame->world->level;
    for (uint32_t i = 0; has_fog && i < level->fogs.count && renderer->fogs.count < FOG_LIMIT; i++) {
        const fw_fog_volume *fog = &level->fogs.items[i];
        if (frame->world->looks[fog->material].desc->fog_distance > 0 && fw_view_sees(frame->view, &fog->bounds)) {
            fw_array_push(&renderer->fogs, FW_MEM_RENDER, i);
        }
    }
}

static bool holds(const fw_bounds *bounds, fw_vec3 point) {
    return fw_bounds_overlap(*bounds, (fw_bounds){point, point});
}

// The share that fog leaves of something at a point. What is behind it is at least as foggy, so it only has to fade.
static float clarity(const fw_effect_renderer *renderer, const fw_effect_frame *frame, fw_vec3 point) {
    const fw_haze *haze = &frame->painter->haze;
    fw_vec3 eye = frame->view->eye;
    float clear = 1;
    if (haze->most > 0) {
        fw_haze_inputs inputs = fw_haze_inputs_of(haze, false);
        float depth = fw_dot(fw_sub(point, eye), frame->view->axes.forward);
        clear -= fw_clamp(inputs.ramp[0] * depth + inputs.ramp[1], 0, inputs.ramp[2]);
    }
    for (uint32_t i = 0; i < renderer->fogs.count; i++) {
        const fw_fog_volume *fog = &frame->world->level->fogs.items[renderer->fogs.items[i]];
        if (holds(&fog->bounds, point) || holds(&fog->bounds, eye)) {
            fw_plane surface = fog->has_surface ? fog->surface : (fw_plane){.distance = 1};
            float near = surface.distance - fw_dot(surface.normal, eye);
            float far = surface.distance - fw_dot(surface.normal, point);
            float inside = (fw_max(near, 0) + fw_max(far, 0)) / (fabsf(near) + fabsf(far) + 1e-6f);
            float distance = frame->world->looks[fog->material].desc->fog_distance;
            return clear * (1 - sqrtf(fw_min(fw_distance(point, eye) * inside / distance, 1)));
        }
    }
    return clear;
}

static fw_effect_vertex *add_vertices(fw_effect_renderer *renderer, const fw_effect_image *image, uint32_t count) {
    if (renderer->runs.count == 0 || renderer->runs.items[renderer->runs.count - 1].texture != image->handle) {
        fw_array_push(&renderer->runs, FW_MEM_RENDER, (fw_effect_run){image->handle, renderer->vertices.count});
    }
    fw_array_reserve(&renderer->vertices, FW_MEM_RENDER, (size_t)renderer->vertices.count + count);
    renderer->vertices.count += count;
    return renderer->vertices.items + renderer->vertices.count - count;
}

static void shade(uint8_t out[4], fw_color color, uint8_t cover, float opacity) {
    uint32_t factor = (uint32_t)(opacity * (float)color.a * 258);
    out[0] = (uint8_t)(color.r * factor >> 16);
    out[1] = (uint8_t)(color.g * factor >> 16);
    out[2] = (uint8_t)(color.b * factor >> 16);
    out[3] = (uint8_t)(cover * factor >> 16);
}

// Decals are triangles, and multiply; the others are quads.
static void flush(fw_effect_renderer *renderer, const fw_effect_frame *frame, bool are_decals) {
    if (renderer->vertices.count > 0 && !renderer->program && !renderer->has_failed) {
        create(renderer);
    }
    if (renderer->vertices.count == 0 || renderer->has_failed) {
        return;
    }
    glUseProgram(renderer->program);
    glUniformMatrix4fv(renderer->to_clip, 1, GL_FALSE, (const float *)frame->view->to_clip);
    glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(renderer->vertices.count * sizeof(fw_effect_vertex)),
                 renderer->vertices.items, GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFunc(are_decals ? GL_DST_COLOR : GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_LEQUAL);
    glDisable(GL_CULL_FACE);
    (are_decals ? glEnable : glDisable)(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -4);
    for (uint32_t i = 0; i < renderer->runs.count; i++) {
        uint32_t first = renderer->runs.items[i].first;
        uint32_t count =
            (i + 1 < renderer->runs.count ? renderer->runs.items[i + 1].first : renderer->vertices.count) - first;
        glBindTexture(GL_TEXTURE_2D, renderer->runs.items[i].texture);
        if (are_decals) {
            glDrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)count);
        } else {
            glDrawElements(GL_TRIANGLES, (GLsizei)(count / 4 * 6), GL_UNSIGNED_SHORT,
                           fw_buffer_offset(sizeof(uint16_t) * (first / 4) * 6));
        }
        frame->painter->stats.draw_calls++;
        frame->painter->stats.triangles += are_decals ? count / 3 : count / 2;
    }
}

// The normals of a view's sides are longer than 1.
static void measure_sides(const fw_view *view, fw_plane sides[4]) {
    for (int i = 0; i < 4; i++) {
        float scale = 1 / fw_length(view->sides[i].normal);
        sides[i] = (fw_plane){fw_scale(view->sides[i].normal, scale), view->sides[i].distance * scale};
    }
}

static bool sees_ball(const fw_plane sides[4], fw_vec3 middle, float radius) {
    float least = INFINITY;
    for (int i = 0; i < 4; i++) {
        least = fw_min(least, fw_dot(sides[i].normal, middle) - sides[i].distance);
    }
    return least > -radius;
}

// A mark would hang in the air over the holes of a grating, and come loose from a surface that moves.
static bool takes_decals(const fw_look *look) {
    return look->is_opaque && !look->is_sky && look->passes[0].layer->alpha_test == FW_KEEP_ALL &&
           !look->desc->billboard && look->desc->sway_count == 0 && look->desc->ripple.wave.amplitude == 0;
}

static void add_decal(fw_effect_renderer *renderer, const fw_effect_frame *frame, const fw_scene_decal *decal) {
    const fw_effect_image *image = image_numbered(renderer, frame, decal->image);
    float clear = clarity(renderer, frame, decal->origin);
    fw_axes axes = decal->pose ? fw_angles_to_axes(decal->pose->angles) : (fw_axes){0};
    fw_effect_vertex *out = add_vertices(renderer, image, decal->vertex_count);
    uint32_t material = FW_LEVEL_NONE;
    bool is_taken = false;
    uint8_t whole[4];
    shade(whole, decal->color, 255, clear);
    for (const fw_decal_vertex *in = decal->vertices; in < decal->vertices + decal->vertex_count; in++) {
        if (in->material != material) {
            material = in->material;
            is_taken = takes_decals(&frame->world->looks[material]);
        }
        if (is_taken) {
            out->position = decal->pose ? fw_add(decal->pose->origin, fw_rotate(&axes, in->position)) : in->position;
            out->uv[0] = image->u + image->u_size * in->uv[0];
            out->uv[1] = image->v + image->v_size * in->uv[1];
            memcpy(out->color, whole, sizeof whole);
            if (in->opacity != 1) {
                shade(out->color, decal->color, 255, clear * in->opacity);
            }
            out++;
        }
    }
    renderer->vertices.count = (uint32_t)(out - renderer->vertices.items);
}

void fw_draw_decals(fw_effect_renderer *renderer, const fw_effect_frame *frame) {
    if (!frame->effects || frame->effects->decal_count == 0) {
        return;
    }
    begin(renderer, frame, true);
    fw_plane sides[4];
    measure_sides(frame->view, sides);
    // Products are the same in any order, so each texture's are drawn together: the engine's, and then each other.
    bool is_wanted[FW_EFFECT_IMAGE_LIMIT] = {true};
    for (int wanted = 0; wanted < FW_EFFECT_IMAGE_LIMIT; wanted++) {
        for (uint32_t i = 0; is_wanted[wanted] && i < frame->effects->decal_count; i++) {
            const fw_scene_decal *decal = &frame->effects->decals[i];
            int group = decal->image < FW_MADE_IMAGE_COUNT ? 0 : decal->image;
            is_wanted[group] = true;
            if (group == wanted && sees_ball(sides, decal->origin, decal->radius)) {
                add_decal(renderer, frame, decal);
            }
        }
    }
    flush(renderer, frame, true);
}

// From the middle of its image's top edge to that of the bottom one.
typedef struct quad {
    fw_vec3 top, bottom, left;
    float top_opacity, bottom_opacity;
} quad;

static quad shape_band(const fw_scene_sprite *sprite, fw_vec3 eye) {
    fw_vec3 from = sprite->origin, to = fw_add(from, sprite->axis), ray = fw_normalize(fw_sub(from, eye));
    fw_vec3 across = fw_normalize(fw_cross(sprite->axis, ray));
    if (sprite->shape == FW_SPRITE_STREAK) {
        // Seen from its end, or at rest, it is still as long as it is wide.
        across = fw_vec3_is_zero(across) ? fw_normalize(fw_cross(fw_v3(0.01f, 0.02f, 1), ray)) : across;
        fw_vec3 cap = fw_scale(fw_cross(ray, across), sprite->size / 2);
        from = fw_sub(from, cap);
        to = fw_add(to, cap);
    }
    return (quad){from, to, fw_scale(across, sprite->size / 2), 1, 1};
}

static fw_axes level_axes_along(fw_vec3 forward) {
    fw_vec3 left = fw_normalize(fw_v3(-forward.y, forward.x, 0));
    left = fw_vec3_is_zero(left) ? fw_v3(0, 1, 0) : left;
    return (fw_axes){forward, left, fw_cross(forward, left)};
}

static quad shape_picture(const fw_scene_sprite *sprite, const fw_effect_image *image, const fw_view *view) {
    float size = sprite->shape == FW_SPRITE_SCALED ? fw_min(sprite->size * image->width, SIZE_LIMIT) : sprite->size;
    fw_vec3 middle = sprite->origin;
    fw_axes axes = view->axes;
    float opacity = 1;
    if (sprite->shape == FW_SPRITE_FLAT) {
        axes = level_axes_along(fw_normalize(fw_scale(sprite->axis, -1)));
    } else if (sprite->shape == FW_SPRITE_IN_VIEW_MODEL) {
        middle = fw_add(view->eye, fw_rotate(&axes, middle));
    } else {
        // One that would fill the picture fades instead, which also spares the most costly pixels.
        float depth = fw_dot(fw_sub(middle, view->eye), axes.forward);
        opacity = fw_clamp(2.5f * depth / size - 0.75f, 0, 1);
        float nearer = 1 - fw_min(fw_min(PULL * size, LONGEST_PULL) / fw_max(depth, 1), 0.5f);
        middle = fw_lerp(view->eye, middle, nearer);
        size *= nearer;
    }
    float turn = sprite->rotation * (float)(FW_PI / 180), sine = sinf(turn) * size / 2, cosine = cosf(turn) * size / 2;
    fw_vec3 up = fw_scale(fw_add_scaled(fw_scale(axes.up, cosine), axes.left, sine), image->aspect);
    return (quad){fw_add(middle, up), fw_sub(middle, up), fw_add_scaled(fw_scale(axes.left, cosine), axes.up, -sine),
                  opacity, opacity};
}

static void add_sprite(fw_effect_renderer *renderer, const fw_effect_frame *frame, const fw_scene_sprite *sprite) {
    const fw_effect_image *image = image_numbered(renderer, frame, sprite->image);
    bool is_beam = sprite->shape == FW_SPRITE_BEAM;
    quad shape = is_beam || sprite->shape == FW_SPRITE_STREAK ? shape_band(sprite, frame->view->eye)
                                                              : shape_picture(sprite, image, frame->view);
    if (sprite->shape != FW_SPRITE_IN_VIEW_MODEL && (renderer->fogs.count > 0 || frame->painter->haze.most > 0)) {
        float clear = clarity(renderer, frame, sprite->origin);
        shape.top_opacity *= clear;
        shape.bottom_opacity *= is_beam ? clarity(renderer, frame, shape.bottom) : clear;
    }
    if (shape.top_opacity + shape.bottom_opacity == 0) {
        return;
    }
    fw_vec3 way = fw_sub(fw_lerp(shape.top, shape.bottom, 0.5f), frame->view->eye);
    float area = 2 * fw_length(fw_cross(shape.left, fw_sub(shape.top, shape.bottom))) / (fw_dot(way, way) + 1);
    renderer->area += fw_min(area, PICTURE_AREA);
    // A beam has the middle of a dot all the way.
    bool is_even = is_beam && (image->is_glow || sprite->image == FW_MADE_SPARK);
    float left = image->u, right = left + image->u_size;
    float top = image->v + (is_even ? image->v_size / 2 : 0), bottom = is_even ? top : top + image->v_size;
    fw_effect_vertex *out = add_vertices(renderer, image, 4);
    out[0] = (fw_effect_vertex){fw_add(shape.top, shape.left), .uv = {left, top}};
    out[1] = (fw_effect_vertex){fw_add(shape.bottom, shape.left), .uv = {left, bottom}};
    out[2] = (fw_effect_vertex){fw_sub(shape.bottom, shape.left), .uv = {right, bottom}};
    out[3] = (fw_effect_vertex){fw_sub(shape.top, shape.left), .uv = {right, top}};
    shade(out[0].color, sprite->color, sprite->cover, shape.top_opacity);
    shade(out[1].color, sprite->color, sprite->cover, shape.bottom_opacity);
    memcpy(out[2].color, out[1].color, sizeof out->color);
    memcpy(out[3].color, out[0].color, sizeof out->color);
}

// Lower for what is further, from a float's own bits.
static uint32_t depth_key(float depth) {
    float clamped = fw_clamp(depth, 1, 1e7f);
    uint32_t bits;
    memcpy(&bits, &clamped, sizeof bits);
    return FIRST_IMAGE_KEY - 1 - ((bits - (127u << 23)) >> 12);
}

// By the upper two bytes. Those of equal depth keep their order, so they do not flicker.
static void sort_order(fw_effect_renderer *renderer) {
    uint32_t count = renderer->order.count;
    fw_array_reserve(&renderer->spare_order, FW_MEM_RENDER, count);
    uint32_t *buffers[2] = {renderer->order.items, renderer->spare_order.items};
    for (int round = 0; round < 2; round++) {
        uint32_t starts[257] = {0}, shift = round ? 24 : 16;
        for (uint32_t i = 0; i < count; i++) {
            starts[(buffers[round][i] >> shift & 255) + 1]++;
        }
        for (int value = 0; value < 256; value++) {
            starts[value + 1] += starts[value];
        }
        for (uint32_t i = 0; i < count; i++) {
            buffers[1 - round][starts[buffers[round][i] >> shift & 255]++] = buffers[round][i];
        }
    }
}

void fw_draw_sprites(fw_effect_renderer *renderer, const fw_effect_frame *frame) {
    if (!frame->effects || frame->effects->sprite_count == 0) {
        return;
    }
    begin(renderer, frame, true);
    const fw_view *view = frame->view;
    fw_plane sides[4];
    measure_sides(view, sides);
    fw_array_reserve(&renderer->order, FW_MEM_RENDER, frame->effects->sprite_count);
    for (uint32_t i = 0; i < frame->effects->sprite_count; i++) {
        const fw_scene_sprite *sprite = &frame->effects->sprites[i];
        const fw_effect_image *image = image_numbered(renderer, frame, sprite->image);
        fw_vec3 middle = sprite->origin;
        float radius = sprite->size * (sprite->shape == FW_SPRITE_SCALED ? image->width : 1) * (1 + image->aspect) / 2;
        if (sprite->shape >= FW_SPRITE_STREAK) {
            middle = fw_add_scaled(middle, sprite->axis, 0.5f);
            radius += fw_length(sprite->axis) / 2;
        }
        if (sprite->shape != FW_SPRITE_IN_VIEW_MODEL && sees_ball(sides, middle, radius)) {
            uint32_t key = sprite->cover == 0 && image->handle != renderer->images.made
                               ? FIRST_IMAGE_KEY + (uint32_t)sprite->image
                               : depth_key(fw_dot(fw_sub(middle, view->eye), view->axes.forward));
            renderer->order.items[renderer->order.count++] = key << 16 | i;
        }
    }
    sort_order(renderer);
    renderer->area = 0;
    for (uint32_t i = 0; i < renderer->order.count && renderer->area < AREA_LIMIT; i++) {
        add_sprite(renderer, frame, &frame->effects->sprites[renderer->order.items[i] & 0xffff]);
    }
    flush(renderer, frame, false);
}

void fw_draw_view_model_sprites(fw_effect_renderer *renderer, const fw_effect_frame *frame) {
    if (!frame->effects || frame->effects->sprite_count == 0) {
        return;
    }
    begin(renderer, frame, false);
    for (uint32_t i = 0; i < frame->effects->sprite_count; i++) {
        if (frame->effects->sprites[i].shape == FW_SPRITE_IN_VIEW_MODEL) {
            add_sprite(renderer, frame, &frame->effects->sprites[i]);
        }
    }
    flush(renderer, frame, false);
}
