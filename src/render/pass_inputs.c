#include "render/pass_inputs.h"

#include <cglm/vec4.h>

#include "render/animation.h"

#define UNCLAMPED 1e30f

static void set_vec4(vec4 out, fw_vec3 xyz, float w) {
    glm_vec4_copy((vec4){xyz.x, xyz.y, xyz.z, w}, out);
}

static bool has_clamped_image(const fw_pass *pass) {
    return pass->frames && pass->layer->frame_count > 0 && (pass->frames[0]->clamps[0] || pass->frames[0]->clamps[1]);
}

bool fw_pass_is_plain(const fw_stroke *stroke, const fw_pass *pass) {
    const fw_layer *layer = pass->layer;
    return fw_pass_replaces(pass) && pass->blend.color == 1 && pass->blend.color_by_alpha == 0 &&
           layer->alpha_test == FW_KEEP_ALL && !layer->is_clamped && !has_clamped_image(pass) &&
           layer->opacity.source != FW_SHADE_DISTANCE && !stroke->fog && fw_stroke_opacity(stroke) == 1;
}

static void fill_shade_channel(fw_vertex_inputs *inputs, const fw_shade *shade, int channel, double time) {
    float *tint = &inputs->tint[channel];
    switch (shade->source) {
    case FW_SHADE_FULL:
        *tint = 1;
        break;
    case FW_SHADE_CONSTANT:
        *tint = fw_clamp(shade->values[channel % 3], 0, 1);
        break;
    case FW_SHADE_WAVE:
        *tint = fw_clamp(fw_wave_value(&shade->wave, time), 0, 1);
        break;
    case FW_SHADE_VERTEX:
        inputs->vertex_tint[channel] = 1;
        break;
    case FW_SHADE_INVERSE_VERTEX:
        *tint = 1;
        inputs->vertex_tint[channel] = -1;
        break;
    case FW_SHADE_HIGHLIGHT:
    case FW_SHADE_DISTANCE:
        *tint = channel < 3 ? 1 : 0;
        break;
    }
}

static void fill_shade(fw_vertex_inputs *inputs, const fw_stroke *stroke, const fw_pass *pass, double time) {
    const fw_layer *layer = pass->layer;
    for (int channel = 0; channel < 3; channel++) {
        fill_shade_channel(inputs, &layer->tint, channel, time);
        if (stroke->tint && !pass->blend.multiplies) {
            inputs->tint[channel] *= (float)stroke->tint[channel] / 255;
            inputs->vertex_tint[channel] *= (float)stroke->tint[channel] / 255;
        }
    }
    fill_shade_channel(inputs, &layer->opacity, 3, time);
    inputs->u_row[3] = layer->opacity.source == FW_SHADE_HIGHLIGHT ? 1 : 0;
    inputs->v_row[3] = layer->opacity.source == FW_SHADE_DISTANCE ? 1 / layer->opacity.values[0] : 0;
}

static void fill_uv(fw_vertex_inputs *inputs, const fw_stroke *stroke, const fw_layer *layer, double time) {
    const fw_texture *sized_by = stroke->look && layer->uv_source == FW_UV_FROM_VERTEX ? stroke->look->sized_by : NULL;
    fw_uv_mapping mapping = fw_layer_uv_mapping(layer, sized_by ? 1 / (float)sized_by->width : 1,
                                                sized_by ? 1 / (float)sized_by->height : 1, time);
    memcpy(inputs->u_row, mapping.u_row, sizeof mapping.u_row);
    memcpy(inputs->v_row, mapping.v_row, sizeof mapping.v_row);
    memcpy(inputs->turbulence, mapping.u_ripple, sizeof mapping.u_ripple);
    memcpy(inputs->turbulence + 2, mapping.v_ripple, sizeof mapping.v_ripple);
    inputs->uv_weights[3] = mapping.ripple_phase;
    if (layer->uv_source == FW_UV_FROM_POSITION) {
        set_vec4(inputs->u_axis, layer->uv_axes[0], 0);
        set_vec4(inputs->v_axis, layer->uv_axes[1], 0);
    } else {
        inputs->uv_weights[layer->uv_source] = 1;
    }
}

static void fill_movement(fw_vertex_inputs *inputs, const fw_view *view, const fw_material_desc *desc, double time) {
    if (desc->sway_count > 0) {
        fw_vec3 sway = fw_material_sway(desc, time);
        glm_vec4_muladds(inputs->to_clip[0], sway.x, inputs->to_clip[3]);
        glm_vec4_muladds(inputs->to_clip[1], sway.y, inputs->to_clip[3]);
        glm_vec4_muladds(inputs->to_clip[2], sway.z, inputs->to_clip[3]);
    }
    if (desc->billboard == FW_BILLBOARD_FACING) {
        set_vec4(inputs->left, view->axes.left, 0);
        set_vec4(inputs->up, view->axes.up, 0);
    } else if (desc->billboard == FW_BILLBOARD_ON_AXIS) {
        inputs->left[3] = 1;
    } else {
        const fw_wave *wave = &desc->ripple.wave;
        bool falls = wave->shape == FW_WAVE_FALLING;
        float spread = wave->frequency != 0 ? desc->ripple.cycles_per_unit : 0;
        glm_vec4_copy((vec4){wave->base + (falls ? wave->amplitude : 0), fw_wave_phase(wave, time), spread,
                             desc->ripple.cycles_per_u},
                      inputs->ripple);
        fw_wave_shape shape = falls ? FW_WAVE_RISING : wave->shape == FW_WAVE_NOISE ? FW_WAVE_SINE : wave->shape;
        inputs->ripple_shapes[shape] = falls ? -wave->amplitude : wave->amplitude;
    }
}

void fw_fill_vertex_inputs(fw_vertex_inputs *inputs, const fw_stroke *stroke, const fw_pass *pass, double time) {
    *inputs = (fw_vertex_inputs){0};
    memcpy(inputs->to_clip, stroke->view->to_clip, sizeof inputs->to_clip);
    set_vec4(inputs->eye, stroke->view->eye, pass->is_lit);
    fill_shade(inputs, stroke, pass, time);
    fill_uv(inputs, stroke, pass->layer, time);
    if (stroke->look) {
        fill_movement(inputs, stroke->view, stroke->look->desc, time);
    }
    if (stroke->fog) {
        set_vec4(inputs->fog_surface, fw_scale(stroke->fog->surface.normal, -1), stroke->fog->surface.distance);
    }
}

void fw_fill_fragment_inputs(fw_fragment_inputs *inputs, const fw_stroke *stroke, const fw_pass *pass,
                             const fw_texture *texture) {
    static const float tests[][2] = {
        [FW_KEEP_ALL] = {0, -1},
        [FW_KEEP_ABOVE_ZERO] = {1, 0.5f / 255},
        [FW_KEEP_BELOW_HALF] = {-1, -0.5f},
        [FW_KEEP_FROM_HALF] = {1, 0.5f},
    };
    const fw_pass_blend *blend = &pass->blend;
    const float *test = tests[pass->layer->alpha_test];
    float opacity = fw_stroke_opacity(stroke);
    // The multiplying blend state doubles, so that a pass can brighten.
    float neutral = blend->multiplies ? 0.5f : 0;
    float scale = blend->multiplies ? opacity / 2 : opacity;
    *inputs = (fw_fragment_inputs){
        .weights = {blend->color * scale, blend->color_by_alpha * scale, blend->alpha * scale,
                    blend->constant * scale + neutral * (1 - opacity)},
        .alpha = {blend->cover * opacity, blend->cover_by_alpha * opacity, test[0], test[1]},
        .uv_box = {-UNCLAMPED, -UNCLAMPED, UNCLAMPED, UNCLAMPED},
        .neutral = {neutral, neutral, neutral, 0},
    };
    if (pass->layer->alpha_cutoff > 0) {
        inputs->alpha[3] = pass->layer->alpha_cutoff;
    }
    for (int axis = 0; texture && axis < 2; axis++) {
        if (pass->layer->is_clamped || texture->clamps[axis]) {
            inputs->uv_box[axis] = 0.5f / (float)(axis ? texture->height : texture->width);
            inputs->uv_box[2 + axis] = 1 - inputs->uv_box[axis];
        }
    }
    if (stroke->fog) {
        fw_plane surface = stroke->fog->surface;
        float eye_depth = surface.distance - fw_dot(surface.normal, stroke->view->eye);
        glm_vec4_copy((vec4){eye_depth, 1 / stroke->fog->distance, 1, -1}, inputs->fog);
    }
}
