#include "formats/vmt_look.h"

#include "base/text.h"
#include "formats/image_file.h"

#define WATER_OPACITY 0.75f
#define GLASS_OPACITY 0.2f
#define WHITE fw_v3(1, 1, 1)

enum {
    MOST_LAYERS = 3
};

typedef struct describer {
    fw_vfs *vfs;
    const fw_vmt *vmt;
    fw_arena *arena;
    fw_material_desc *desc;
} describer;

// The keys of one of a material's textures.
typedef struct texture_keys {
    const char *texture, *transform, *frame;
} texture_keys;

static const texture_keys first_keys = {"$basetexture", "$basetexturetransform", "$frame"};
static const texture_keys second_keys = {"$basetexture2", "$basetexturetransform2", "$frame2"};

// Shaders come in variants, such as SDK_LightmappedGeneric and Water_DX90.
static bool has_shader(const describer *self, const char *shader) {
    return fw_name_contains(self->vmt->name, shader);
}

static fw_shade constant(fw_vec3 values) {
    return (fw_shade){.source = FW_SHADE_CONSTANT, .values = {values.x, values.y, values.z}};
}

static const fw_vmt *find_proxy(const describer *self, const char *kind, const char *target_key, const char *target) {
    const fw_vmt *proxies = fw_vmt_find(self->vmt, "proxies");
    for (const fw_vmt *proxy = proxies ? proxies->first : NULL; proxy; proxy = proxy->next) {
        if (fw_name_equal(proxy->name, kind) && fw_name_equal(fw_vmt_text(proxy, target_key, ""), target)) {
            return proxy;
        }
    }
    return NULL;
}

// A proxy's number may be the name of one of the material's keys.
static float proxy_number(const describer *self, const fw_vmt *proxy, const char *key, float fallback) {
    const char *text = fw_vmt_text(proxy, key, "");
    return *text == '$' ? fw_vmt_number(self->vmt, text, fallback) : fw_vmt_number(proxy, key, fallback);
}

static fw_vec3 direction_at(float degrees) {
    return fw_angles_to_axes((fw_angles){.yaw = degrees}).forward;
}

static void read_after(const char *text, const char *word, float *values, int count) {
    while (*text && !fw_name_starts_with(text, word)) {
        text++;
    }
    text += *text ? strlen(word) : 0;
    double value = 0;
    for (int i = 0; i < count && (text = fw_scan_number(text, &value)) && fabs(value) < 1e6; i++) {
        values[i] = (float)value;
    }
}

// "center .5 .5 scale 1 1 rotate 0 translate 0 0"
static fw_uv_change read_transform(const char *text) {
    float center[2] = {0.5f, 0.5f}, scale[2] = {1, 1}, degrees = 0, shift[2] = {0};
    read_after(text, "center", center, 2);
    read_after(text, "scale", scale, 2);
    read_after(text, "rotate", &degrees, 1);
    read_after(text, "translate", shift, 2);
    fw_vec3 turn = direction_at(degrees);
    fw_uv_change change = {.values = {turn.x * scale[0], turn.y * scale[0], -turn.y * scale[1], turn.x * scale[1]}};
    for (int i = 0; i < 2; i++) {
        change.values[4 + i] = center[i] + shift[i] - change.values[i] * center[0] - change.values[2 + i] * center[1];
    }
    return change;
}

static void add_uv_changes(const describer *self, const char *key, fw_layer *layer) {
    const fw_vmt *scroll = find_proxy(self, "texturescroll", "texturescrollvar", key);
    const char *transform = fw_vmt_text(self->vmt, key, NULL);
    if (scroll) {
        float scale = proxy_number(self, scroll, "texturescale", 1);
        fw_vec3 speed = fw_scale(direction_at(proxy_number(self, scroll, "texturescrollangle", 0)),
                                 proxy_number(self, scroll, "texturescrollrate", 1));
        layer->uv_changes[layer->uv_change_count++] = (fw_uv_change){.values = {scale, 0, 0, scale}};
        layer->uv_changes[layer->uv_change_count++] = (fw_uv_change){FW_UV_SCROLL, .values = {speed.x, speed.y}};
    } else if (transform) {
        layer->uv_changes[layer->uv_change_count++] = read_transform(transform);
    }
}

static void add_frames(const describer *self, texture_keys keys, bool keeps_alpha, fw_layer *layer) {
    char path[FW_VFS_PATH_SIZE];
    const char *texture = fw_vmt_text(self->vmt, keys.texture, NULL);
    if (!texture || !fw_vmt_path(texture, ".vtf", path)) {
        return;
    }
    const fw_vmt *animation = find_proxy(self, "animatedtexture", "animatedtexturevar", keys.texture);
    uint32_t first = animation ? 0 : (uint32_t)fw_max(fw_vmt_number(self->vmt, keys.frame, 0), 0);
    uint32_t count = animation ? fw_count_vtf_frames(self->vfs, path) : 1;
    // A long animation keeps its length, with frames left out evenly.
    layer->frame_count = count < FW_LAYER_FRAME_LIMIT ? count : FW_LAYER_FRAME_LIMIT;
    layer->frames = fw_arena_alloc(self->arena, layer->frame_count * sizeof *layer->frames);
    for (uint32_t i = 0; i < layer->frame_count; i++) {
        layer->frames[i] = fw_vtf_image_name(path, first + i * count / layer->frame_count, keeps_alpha, self->arena);
    }
    if (animation) {
        float rate = fw_max(proxy_number(self, animation, "animatedtextureframerate", 15), 0);
        layer->frames_per_second = rate * (float)layer->frame_count / (float)count;
    }
}

static fw_layer *add_layer(const describer *self) {
    return &self->desc->layers[self->desc->layer_count++];
}

static fw_layer *add_texture(const describer *self, texture_keys keys, bool keeps_alpha) {
    fw_layer *layer = add_layer(self);
    add_frames(self, keys, keeps_alpha, layer);
    add_uv_changes(self, keys.transform, layer);
    fw_vec3 color = fw_vmt_color(self->vmt, "$color", WHITE), second = fw_vmt_color(self->vmt, "$color2", WHITE);
    // With that flag the second colour is paint for a part of the texture.
    second = fw_vmt_flag(self->vmt, "$blendtintbybasealpha") ? WHITE : second;
    layer->tint = constant(fw_v3(color.x * second.x, color.y * second.y, color.z * second.z));
    layer->is_lit = !has_shader(self, "unlit") && !has_shader(self, "sky") && !has_shader(self, "sprite") &&
                    !has_shader(self, "modulate") && !has_shader(self, "monitorscreen");
    return layer;
}

static fw_shade opacity_of(const describer *self) {
    const fw_vmt *sine = find_proxy(self, "sine", "resultvar", "$alpha");
    float period = sine ? proxy_number(self, sine, "sineperiod", 1) : 0;
    if (period > 0.001f) {
        float low = proxy_number(self, sine, "sinemin", 0), high = proxy_number(self, sine, "sinemax", 1);
        return (fw_shade){FW_SHADE_WAVE, .wave = {FW_WAVE_SINE, (low + high) / 2, (high - low) / 2, 0, 1 / period}};
    }
    float alpha = fw_vmt_number(self->vmt, "$alpha", 1);
    return alpha < 1 ? constant(fw_scale(WHITE, alpha)) : (fw_shade){0};
}

static void describe_textured(const describer *self) {
    const fw_vmt *vmt = self->vmt;
    bool is_translucent = fw_vmt_flag(vmt, "$translucent"), is_tested = fw_vmt_flag(vmt, "$alphatest");
    bool glows = fw_vmt_flag(vmt, "$selfillum") && !is_translucent && !is_tested;
    fw_layer *base = add_texture(self, first_keys, is_translucent || is_tested || glows);
    base->opacity = opacity_of(self);
    if (is_tested) {
        base->alpha_test = FW_KEEP_FROM_HALF;
        base->alpha_cutoff = fw_clamp(fw_vmt_number(vmt, "$alphatestreference", 0), 0, 1);
    }
    if (has_shader(self, "modulate")) {
        base->is_blended = true;
        base->own_factor.behind = 1;
        base->behind_factor.color = (int8_t)(has_shader(self, "decal") || fw_vmt_flag(vmt, "$mod2x"));
    } else if (fw_vmt_flag(vmt, "$additive")) {
        fw_blend_by_alpha(base);
        base->behind_factor.alpha = 0;
    } else if (is_translucent || base->opacity.source != FW_SHADE_FULL) {
        fw_blend_by_alpha(base);
    }
    if (base->is_blended || is_tested) {
        return;
    }
    if (fw_vmt_text(vmt, second_keys.texture, NULL) && has_shader(self, "worldvertextransition")) {
        fw_layer *second = add_texture(self, second_keys, false);
        fw_blend_by_alpha(second);
        second->opacity.source = FW_SHADE_VERTEX;
    }
    if (glows && base->is_lit && base->frame_count > 0) {
        fw_layer *glow = add_layer(self);
        *glow = *base;
        glow->is_lit = false;
        glow->tint = constant(fw_vmt_color(vmt, "$selfillumtint", WHITE));
        fw_blend_by_alpha(glow);
    }
}

// Nothing is mirrored or bent: water is its fog's colour, under drifting ripples.
static void describe_water(const describer *self) {
    fw_layer *body = add_layer(self);
    body->tint = constant(fw_vmt_color(self->vmt, "$fogcolor", fw_v3(0.1f, 0.25f, 0.3f)));
    body->opacity = constant(fw_scale(WHITE, WATER_OPACITY));
    fw_blend_by_alpha(body);
    fw_layer *ripples = add_layer(self);
    ripples->frames = fw_arena_alloc(self->arena, sizeof *ripples->frames);
    ripples->frames[ripples->frame_count++] = "textures/dev/water";
    ripples->opacity = constant(fw_scale(WHITE, 0.2f));
    ripples->uv_source = FW_UV_FROM_POSITION;
    ripples->uv_axes[0].x = ripples->uv_axes[1].y = 1 / 128.0f;
    ripples->uv_changes[ripples->uv_change_count++] = (fw_uv_change){FW_UV_SCROLL, .values = {0.03f, 0.02f}};
    fw_blend_by_alpha(ripples);
}

static void describe_glass(const describer *self) {
    fw_layer *pane = add_layer(self);
    pane->tint = constant(fw_vmt_color(self->vmt, "$refracttint", WHITE));
    pane->opacity = constant(fw_scale(WHITE, GLASS_OPACITY));
    pane->is_lit = true;
    fw_blend_by_alpha(pane);
}

fw_material_desc *fw_describe_vmt(fw_vfs *vfs, const fw_vmt *vmt, fw_arena *arena) {
    fw_material_desc *desc = fw_arena_alloc(arena, sizeof *desc);
    *desc = (fw_material_desc){.layers = fw_arena_alloc(arena, MOST_LAYERS * sizeof *desc->layers),
                               .sides = fw_vmt_flag(vmt, "$nocull") ? FW_SIDES_BOTH : FW_SIDES_FRONT,
                               .is_hidden = fw_vmt_flag(vmt, "$no_draw") || fw_vmt_flag(vmt, "%compilenodraw")};
    describer self = {vfs, vmt, arena, desc};
    desc->is_decal = fw_vmt_flag(vmt, "$decal") || has_shader(&self, "decal");
    if (has_shader(&self, "water")) {
        describe_water(&self);
    } else if (has_shader(&self, "refract")) {
        describe_glass(&self);
    } else {
        describe_textured(&self);
    }
    return desc;
}
