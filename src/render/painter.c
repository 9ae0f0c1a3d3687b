#include "render/painter.h"

#include <epoxy/gl.h>

#include "render/animation.h"
#include "render/pass_inputs.h"

static const fw_pass_blend translucent = {.color_by_alpha = 1, .cover_by_alpha = 1};

static uint32_t upload_grey(uint32_t height, uint8_t value, uint32_t level_limit) {
    fw_image image = fw_image_create(4, height);
    memset(image.pixels, value, (size_t)4 * height * 4);
    fw_image_add_mipmaps(&image, level_limit);
    uint32_t handle = fw_upload_image(&image, UINT32_MAX);
    fw_free(image.pixels);
    return handle;
}

bool fw_painter_init(fw_painter *painter, const fw_gpu_limits *limits, fw_error *error) {
    // These two are shaped like the textures and atlases that they stand in for, which saves shader variants.
    *painter = (fw_painter){.white = upload_grey(4, 255, UINT32_MAX),
                            .full_light = upload_grey(3, FW_FULL_LIGHT, 1),
                            .has_anisotropy = limits->anisotropy > 1};
    glGenSamplers(1, &painter->image_sampler);
    glGenSamplers(1, &painter->lightmap_sampler);
    glSamplerParameteri(painter->lightmap_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(painter->lightmap_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(painter->lightmap_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return fw_programs_init(&painter->programs, limits->is_software, error);
}

void fw_painter_free(fw_painter *painter) {
    fw_programs_free(&painter->programs);
    glDeleteSamplers(1, &painter->image_sampler);
    glDeleteSamplers(1, &painter->lightmap_sampler);
    glDeleteTextures(1, &painter->white);
    glDeleteTextures(1, &painter->full_light);
}

static void set_filter(const fw_painter *painter, fw_texture_filter filter) {
    static const GLint minifiers[2][3] = {{GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                          {GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
    GLuint sampler = painter->image_sampler;
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, minifiers[filter.smooth][0]);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        minifiers[filter.smooth][filter.mipmaps ? 1 + filter.trilinear : 0]);
    if (painter->has_anisotropy) {
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                            filter.smooth && filter.mipmaps ? (float)filter.anisotropy : 1);
    }
}

static void set_enabled(GLenum feature, bool enabled) {
    if (enabled) {
        glEnable(feature);
    } else {
        glDisable(feature);
    }
}

void fw_painter_begin(fw_painter *painter, const fw_render_settings *settings, double time) {
    painter->time = time;
    painter->fullbright = settings->fullbright;
    painter->stats = (fw_render_stats){0};
    set_filter(painter, settings->filter);
    glBindSampler(FW_IMAGE_UNIT, painter->image_sampler);
    glBindSampler(FW_LIGHTMAP_UNIT, painter->lightmap_sampler);
    glEnable(GL_DEPTH_TEST);
    glBlendEquation(GL_FUNC_ADD);
    fw_painter_forget(painter);
}

void fw_painter_forget(fw_painter *painter) {
    painter->knows_state = false;
    painter->programs.in_use = NULL;
}

void fw_painter_end(const fw_painter *painter) {
    glBindSampler(FW_IMAGE_UNIT, 0);
    glBindSampler(FW_LIGHTMAP_UNIT, 0);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_TRUE);
    glBindVertexArray(0);
    fw_use_no_program(&painter->programs);
}

static fw_paint_state state_for(const fw_painter *painter, const fw_stroke *stroke, const fw_pass *pass,
                                const fw_texture *texture, bool is_plain) {
    const fw_material_desc *desc = stroke->look ? stroke->look->desc : NULL;
    bool is_translucent = fw_stroke_opacity(stroke) < 1;
    return (fw_paint_state){.blends = !is_plain,
                            .multiplies = pass->blend.multiplies,
                            .writes_depth = pass->writes_depth && !is_translucent,
                            .needs_equal_depth = pass->needs_equal_depth && !is_translucent,
                            .culls = desc && desc->sides != FW_SIDES_BOTH && !desc->billboard,
                            .culls_front = desc && desc->sides == FW_SIDES_BACK,
                            .push = desc ? desc->is_recessed - desc->is_decal : 0,
                            .image = texture ? texture->handle : painter->white,
                            .atlas = stroke->atlas ? stroke->atlas : painter->full_light,
                            .vertex_array = stroke->mesh->vertex_array,
                            .index_buffer = stroke->index_buffer};
}

static void set_state(fw_painter *painter, fw_paint_state next) {
    const fw_paint_state *last = &painter->state;
    bool all = !painter->knows_state;
    if (all || next.blends != last->blends || next.multiplies != last->multiplies) {
        set_enabled(GL_BLEND, next.blends);
        glBlendFunc(next.multiplies ? GL_DST_COLOR : GL_ONE, next.multiplies ? GL_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA);
    }
    if (all || next.writes_depth != last->writes_depth || next.needs_equal_depth != last->needs_equal_depth) {
        glDepthMask(next.writes_depth);
        glDepthFunc(next.needs_equal_depth ? GL_EQUAL : GL_LEQUAL);
    }
    if (all || next.culls != last->culls || next.culls_front != last->culls_front) {
        set_enabled(GL_CULL_FACE, next.culls);
        glCullFace(next.culls_front ? GL_FRONT : GL_BACK);
    }
    if (all || next.push != last->push) {
        set_enabled(GL_POLYGON_OFFSET_FILL, next.push != 0);
        glPolygonOffset((float)next.push, 2 * (float)next.push);
    }
    if (all || next.atlas != last->atlas) {
        glActiveTexture(GL_TEXTURE0 + FW_LIGHTMAP_UNIT);
        glBindTexture(GL_TEXTURE_2D, next.atlas);
        glActiveTexture(GL_TEXTURE0 + FW_IMAGE_UNIT);
    }
    if (all || next.image != last->image) {
        glBindTexture(GL_TEXTURE_2D, next.image);
    }
    if (all || next.vertex_array != last->vertex_array || next.index_buffer != last->index_buffer) {
        glBindVertexArray(next.vertex_array);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, next.index_buffer);
    }
    painter->state = next;
    painter->knows_state = true;
}

static void draw(fw_painter *painter, const fw_stroke *stroke) {
    GLenum mode = stroke->is_lines ? GL_LINES : GL_TRIANGLES;
    if (stroke->index_buffer) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
        const void *offset = (const void *)(stroke->range.first * sizeof(uint32_t));
        glDrawElements(mode, (GLsizei)stroke->range.count, GL_UNSIGNED_INT, offset);
    } else {
        glDrawArrays(mode, (GLint)stroke->range.first, (GLsizei)stroke->range.count);
    }
    painter->stats.draw_calls++;
    painter->stats.triangles += stroke->is_lines ? 0 : stroke->range.count / 3;
}

static void paint(fw_painter *painter, const fw_stroke *stroke, const fw_pass *pass, bool is_fog_itself) {
    bool is_plain = fw_pass_is_plain(stroke, pass);
    fw_program_kind kind = is_plain       ? FW_PROGRAM_PLAIN
                           : stroke->fog  ? FW_PROGRAM_FOG_LAYER
                           : pass->is_lit ? FW_PROGRAM_LAYER
                                          : FW_PROGRAM_UNLIT_LAYER;
    const fw_layer *layer = pass->layer;
    const fw_texture *texture =
        pass->frames && layer->frame_count ? pass->frames[fw_layer_frame(layer, painter->time)] : NULL;
    fw_vertex_inputs vertex;
    fw_fill_vertex_inputs(&vertex, stroke, pass, painter->time);
    if (is_plain) {
        // The plain program adds the opacity to the colour, and has no weights of its own.
        vertex.tint[3] *= pass->blend.alpha;
        vertex.vertex_tint[3] *= pass->blend.alpha;
        vertex.u_row[3] *= pass->blend.alpha;
    }
    fw_fragment_inputs fragment;
    fw_fill_fragment_inputs(&fragment, stroke, pass, texture);
    if (is_fog_itself) {
        fragment.fog[2] = 0;
        fragment.fog[3] = 1;
    }
    fw_haze_inputs haze = fw_haze_inputs_of(&painter->haze, pass->blend.multiplies);
    fw_light_inputs lights;
    // A script may take a surface's light from its vertices' colours.
    bool takes_lights =
        stroke->lights && !painter->fullbright && (pass->is_lit || layer->tint.source == FW_SHADE_VERTEX);
    if (takes_lights) {
        fw_tint_light_inputs(&lights, stroke->lights,
                             fw_v3(vertex.tint[0] + vertex.vertex_tint[0], vertex.tint[1] + vertex.vertex_tint[1],
                                   vertex.tint[2] + vertex.vertex_tint[2]));
    }
    if (!fw_use_program(&painter->programs, kind, &vertex, &fragment, painter->haze.most > 0 ? &haze : NULL,
                        takes_lights ? &lights : NULL)) {
        return;
    }
    set_state(painter, state_for(painter, stroke, pass, texture, is_plain));
    draw(painter, stroke);
}

void fw_paint(fw_painter *painter, const fw_stroke *stroke, const fw_pass *pass) {
    fw_pass shown = *pass;
    shown.is_lit &= !painter->fullbright;
    paint(painter, stroke, &shown, false);
}

void fw_paint_fog(fw_painter *painter, const fw_stroke *stroke) {
    fw_vec3 color = stroke->fog->color;
    fw_layer layer = {.tint = {.source = FW_SHADE_CONSTANT, .values = {color.x, color.y, color.z}}};
    fw_stroke untinted = *stroke;
    untinted.tint = NULL;
    bool has_holes = !stroke->look->is_sky && stroke->look->passes[0].layer->alpha_test != FW_KEEP_ALL;
    paint(painter, &untinted, &(fw_pass){.layer = &layer, .blend = translucent, .needs_equal_depth = has_holes}, true);
}

void fw_paint_colors(fw_painter *painter, const fw_stroke *stroke) {
    static const fw_layer layer = {.tint = {.source = FW_SHADE_VERTEX}, .opacity = {.source = FW_SHADE_VERTEX}};
    paint(painter, stroke, &(fw_pass){.layer = &layer, .blend = translucent}, false);
}
