#include "render/passes.h"

uint32_t fw_add_passes(fw_pass *passes, uint32_t count, const fw_layer *layer, const fw_texture *const *frames) {
    fw_pass pass = {.layer = layer,
                    .frames = frames,
                    .is_lit = layer->is_lightmap || layer->is_lit,
                    .writes_depth = layer->writes_depth || !layer->is_blended,
                    .needs_equal_depth = layer->needs_equal_depth};
    fw_blend_factor own = layer->is_blended ? layer->own_factor : (fw_blend_factor){.constant = 1};
    fw_blend_factor behind = layer->is_blended ? layer->behind_factor : (fw_blend_factor){0};
    fw_pass_blend added = {.color = (float)(own.constant + own.color), .color_by_alpha = own.alpha};
    fw_pass_blend kept = {.multiplies = true,
                          .color = (float)(own.behind + behind.color),
                          .alpha = behind.alpha,
                          .constant = behind.constant};
    if (layer->frame_count == 0 && layer->opacity.source == FW_SHADE_FULL) {
        kept.constant += kept.alpha;
        kept.alpha = 0;
    }
    if (kept.color == 0) {
        added.cover = 1 - kept.constant;
        added.cover_by_alpha = -kept.alpha;
    } else {
        pass.blend = kept;
        passes[count++] = pass;
        if (added.color == 0 && added.color_by_alpha == 0) {
            return count;
        }
    }
    pass.blend = added;
    passes[count++] = pass;
    return count;
}

bool fw_pass_replaces(const fw_pass *pass) {
    return !pass->blend.multiplies && pass->blend.cover == 1 && pass->blend.cover_by_alpha == 0;
}

static bool hides_all_behind(const fw_pass *pass) {
    return fw_pass_replaces(pass) && pass->layer->alpha_test == FW_KEEP_ALL;
}

static bool is_bare_light(const fw_pass *pass) {
    const fw_layer *layer = pass->layer;
    const fw_pass_blend *blend = &pass->blend;
    return layer->is_lightmap && layer->tint.source == FW_SHADE_FULL && layer->alpha_test == FW_KEEP_ALL &&
           blend->color == 1 && blend->color_by_alpha == 0 && blend->alpha == 0 && blend->constant == 0;
}

static uint32_t remove_passes(fw_pass *passes, uint32_t count, uint32_t first, uint32_t removed) {
    memmove(passes + first, passes + first + removed, (count - first - removed) * sizeof *passes);
    return count - removed;
}

static uint32_t drop_hidden(fw_pass *passes, uint32_t count) {
    for (uint32_t i = count; i-- > 1;) {
        if (hides_all_behind(&passes[i]) && passes[i].writes_depth && !passes[i].needs_equal_depth) {
            return remove_passes(passes, count, 0, i);
        }
    }
    return count;
}

// Light, then an image that multiplies it, is the image lit.
static uint32_t fold_leading_light(fw_pass *passes, uint32_t count) {
    if (count < 2 || !is_bare_light(&passes[0]) || !hides_all_behind(&passes[0])) {
        return count;
    }
    fw_pass *image = &passes[1];
    if (!image->blend.multiplies || image->is_lit || image->blend.constant != 0 ||
        image->layer->alpha_test != FW_KEEP_ALL) {
        return count;
    }
    image->blend.multiplies = false;
    image->blend.cover = 1;
    image->is_lit = true;
    image->writes_depth = passes[0].writes_depth;
    image->needs_equal_depth = passes[0].needs_equal_depth;
    return remove_passes(passes, count, 0, 1);
}

// Light that multiplies an opaque stack of images is the same as lighting each that adds colour.
static uint32_t fold_following_light(fw_pass *passes, uint32_t count) {
    uint32_t light = 0;
    while (light < count && !passes[light].is_lit) {
        light++;
    }
    if (light == count || !fw_pass_replaces(&passes[0]) || !is_bare_light(&passes[light]) ||
        !passes[light].blend.multiplies) {
        return count;
    }
    for (uint32_t i = 0; i < light; i++) {
        passes[i].is_lit = !passes[i].blend.multiplies;
    }
    return remove_passes(passes, count, light, 1);
}

uint32_t fw_merge_passes(fw_pass *passes, uint32_t count) {
    count = fold_following_light(passes, fold_leading_light(passes, drop_hidden(passes, count)));
    // Over a first pass that wrote all its depths, the usual test gives the same with one state fewer.
    bool depth_is_whole = count > 0 && passes[0].writes_depth && passes[0].layer->alpha_test == FW_KEEP_ALL;
    for (uint32_t i = 1; depth_is_whole && i < count; i++) {
        passes[i].needs_equal_depth = passes[i].writes_depth = false;
    }
    return count;
}
