#include "formats/q3_shader.h"

#include "base/text.h"
#include "formats/q3_shader_words.h"

enum {
    SCRIPT_SIZE_LIMIT = 16 << 20
};

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct parser {
    fw_shader_words words;
    fw_arena *arena;
    fw_material_desc material;
    fw_layer layer;
    bool layer_has_opacity;
} parser;

typedef struct directive {
    const char *name;
    void (*read)(parser *p); // NULL if it has no bearing on the picture
} directive;

static bool read_wave_numbers(parser *p, fw_wave_shape shape, fw_wave *wave) {
    float values[4];
    if (!fw_shader_read_numbers(&p->words, values, 4)) {
        return false;
    }
    *wave = (fw_wave){shape, values[0], values[1], values[2], values[3]};
    return true;
}

static bool read_wave(parser *p, fw_wave *wave) {
    int shape = 0;
    return fw_shader_read_choice(&p->words, "a wave's shape",
                                 CHOICES("sin", "triangle", "square", "sawtooth", "inversesawtooth", "noise"),
                                 &shape) &&
           read_wave_numbers(p, (fw_wave_shape)shape, wave);
}

static bool read_vec3(parser *p, fw_vec3 *vector) {
    float values[3];
    if (!fw_shader_read_numbers(&p->words, values, 3)) {
        return false;
    }
    *vector = fw_v3(values[0], values[1], values[2]);
    return true;
}

// For a number that may be left out or given as "-".
static float read_optional_number(parser *p, float fallback) {
    double value = 0;
    bool given = fw_shader_next_argument(&p->words) && fw_scan_number(p->words.word, &value);
    return given && value >= 1 && value <= 1e6 ? (float)value : fallback;
}

static void read_map(parser *p) {
    fw_layer *layer = &p->layer;
    if (!fw_shader_next_argument(&p->words)) {
        fw_shader_warn(&p->words, "expected an image's name");
        return;
    }
    layer->is_lightmap = fw_shader_word_is(&p->words, "$lightmap");
    layer->frame_count = 0;
    if (p->words.word[0] != '$' && !fw_shader_word_is(&p->words, "*white")) {
        layer->frames = fw_arena_alloc(p->arena, sizeof *layer->frames);
        layer->frames[layer->frame_count++] = fw_arena_strdup(p->arena, p->words.word);
    }
}

static void read_clamp_map(parser *p) {
    p->layer.is_clamped = true;
    read_map(p);
}

static void read_anim_map(parser *p) {
    fw_layer *layer = &p->layer;
    if (!fw_shader_read_numbers(&p->words, &layer->frames_per_second, 1)) {
        return;
    }
    layer->frames = fw_arena_alloc(p->arena, FW_LAYER_FRAME_LIMIT * sizeof *layer->frames);
    for (layer->frame_count = 0; fw_shader_next_argument(&p->words);) {
        if (layer->frame_count == FW_LAYER_FRAME_LIMIT) {
            fw_shader_warn(&p->words, "an animation is limited to %d frames", FW_LAYER_FRAME_LIMIT);
            return;
        }
        layer->frames[layer->frame_count++] = fw_arena_strdup(p->arena, p->words.word);
    }
}

static bool find_blend_factor(parser *p, fw_blend_factor *factor) {
    // What is behind a layer counts as opaque.
    static const struct {
        const char *name;
        fw_blend_factor factor;
    } factors[] = {
        {"GL_ZERO", {0}},
        {"GL_ONE", {.constant = 1}},
        {"GL_SRC_COLOR", {.color = 1}},
        {"GL_ONE_MINUS_SRC_COLOR", {.constant = 1, .color = -1}},
        {"GL_SRC_ALPHA", {.alpha = 1}},
        {"GL_ONE_MINUS_SRC_ALPHA", {.constant = 1, .alpha = -1}},
        {"GL_DST_COLOR", {.behind = 1}},
        {"GL_ONE_MINUS_DST_COLOR", {.constant = 1, .behind = -1}},
        {"GL_DST_ALPHA", {.constant = 1}},
        {"GL_ONE_MINUS_DST_ALPHA", {0}},
        {"GL_SRC_ALPHA_SATURATE", {0}},
    };
    for (size_t i = 0; i < FW_COUNT(factors); i++) {
        if (fw_shader_word_is(&p->words, factors[i].name)) {
            *factor = factors[i].factor;
            return true;
        }
    }
    return fw_shader_warn(&p->words, "expected a blend factor, not '%s'", p->words.word);
}

static void read_blend(parser *p) {
    fw_blend_factor own = {0}, behind = {0};
    fw_shader_next_argument(&p->words);
    if (fw_shader_word_is(&p->words, "add")) {
        own.constant = behind.constant = 1;
    } else if (fw_shader_word_is(&p->words, "filter")) {
        own.behind = 1;
    } else if (fw_shader_word_is(&p->words, "blend")) {
        own.alpha = 1;
        behind = (fw_blend_factor){.constant = 1, .alpha = -1};
    } else {
        if (!find_blend_factor(p, &own)) {
            return;
        }
        fw_shader_next_argument(&p->words);
        if (!find_blend_factor(p, &behind)) {
            return;
        }
    }
    static const fw_blend_factor zero = {0}, one = {.constant = 1};
    p->layer.is_blended = memcmp(&own, &one, sizeof own) != 0 || memcmp(&behind, &zero, sizeof behind) != 0;
    p->layer.own_factor = own;
    p->layer.behind_factor = behind;
}

static void read_alpha_test(parser *p) {
    int choice = 0;
    if (fw_shader_read_choice(&p->words, "GT0, LT128 or GE128", CHOICES("GT0", "LT128", "GE128"), &choice)) {
        p->layer.alpha_test = (fw_alpha_test)(FW_KEEP_ABOVE_ZERO + choice);
    }
}

static void read_depth_test(parser *p) {
    int choice = 0;
    fw_shader_read_choice(&p->words, "lequal or equal", CHOICES("lequal", "equal"), &choice);
    p->layer.needs_equal_depth = choice == 1;
}

static void read_depth_write(parser *p) {
    p->layer.writes_depth = true;
}

static void read_shade(parser *p, fw_shade *shade, int channels) {
    static const struct {
        const char *name;
        fw_shade_source source;
    } sources[] = {
        {"identity", FW_SHADE_FULL},
        {"identityLighting", FW_SHADE_FULL},
        {"entity", FW_SHADE_FULL},
        {"oneMinusEntity", FW_SHADE_FULL},
        {"const", FW_SHADE_CONSTANT},
        {"constant", FW_SHADE_CONSTANT},
        {"wave", FW_SHADE_WAVE},
        {"vertex", FW_SHADE_VERTEX},
        {"exactVertex", FW_SHADE_VERTEX},
        {"lightingDiffuse", FW_SHADE_VERTEX},
        {"oneMinusVertex", FW_SHADE_INVERSE_VERTEX},
        {"lightingSpecular", FW_SHADE_HIGHLIGHT},
        {"portal", FW_SHADE_DISTANCE},
    };
    fw_shader_next_argument(&p->words);
    size_t i = 0;
    while (i < FW_COUNT(sources) && !fw_shader_word_is(&p->words, sources[i].name)) {
        i++;
    }
    if (i == FW_COUNT(sources)) {
        fw_shader_warn(&p->words, "expected a source of colour or opacity, not '%s'", p->words.word);
        return;
    }
    fw_shade read = {.source = sources[i].source};
    if (read.source == FW_SHADE_DISTANCE) {
        read.values[0] = read_optional_number(p, 256);
    }
    if ((read.source != FW_SHADE_CONSTANT || fw_shader_read_numbers(&p->words, read.values, channels)) &&
        (read.source != FW_SHADE_WAVE || read_wave(p, &read.wave))) {
        *shade = read;
    }
}

static void read_tint(parser *p) {
    read_shade(p, &p->layer.tint, 3);
    if (p->layer.tint.source == FW_SHADE_VERTEX && !p->layer_has_opacity) {
        p->layer.opacity.source = FW_SHADE_VERTEX;
    }
}

static void read_opacity(parser *p) {
    read_shade(p, &p->layer.opacity, 1);
    p->layer_has_opacity = true;
}

static void read_uv_source(parser *p) {
    static const fw_uv_source sources[] = {FW_UV_FROM_VERTEX, FW_UV_FROM_VERTEX, FW_UV_FROM_LIGHTMAP,
                                           FW_UV_FROM_REFLECTION, FW_UV_FROM_POSITION};
    int choice = 0;
    if (fw_shader_read_choice(&p->words, "a source of texture coordinates",
                              CHOICES("base", "texture", "lightmap", "environment", "vector"), &choice) &&
        (sources[choice] != FW_UV_FROM_POSITION ||
         (read_vec3(p, &p->layer.uv_axes[0]) && read_vec3(p, &p->layer.uv_axes[1])))) {
        p->layer.uv_source = sources[choice];
    }
}

static bool read_uv_change_arguments(parser *p, fw_uv_change *change) {
    switch (change->kind) {
    case FW_UV_TRANSFORM:
        return fw_shader_read_numbers(&p->words, change->values, 6);
    case FW_UV_SCROLL:
        return fw_shader_read_numbers(&p->words, change->values, 2);
    case FW_UV_ROTATE:
        return fw_shader_read_numbers(&p->words, change->values, 1);
    case FW_UV_STRETCH:
        return read_wave(p, &change->wave);
    case FW_UV_TURBULENCE:
        break;
    }
    // Many scripts name the shape here, as they do for the other waves.
    fw_shader_words ahead = p->words;
    if (fw_shader_next_argument(&ahead) && fw_shader_word_is(&ahead, "sin")) {
        p->words = ahead;
    }
    return read_wave_numbers(p, FW_WAVE_SINE, &change->wave);
}

static void read_uv_change(parser *p) {
    enum {
        SCALE = FW_UV_TURBULENCE + 1,
        FROM_ENTITY,
    };
    int kind = 0;
    if (!fw_shader_read_choice(&p->words, "a kind of tcMod",
                               CHOICES("transform", "scroll", "rotate", "stretch", "turb", "scale", "entityTranslate"),
                               &kind) ||
        kind == FROM_ENTITY) {
        return;
    }
    fw_uv_change change = {.kind = kind == SCALE ? FW_UV_TRANSFORM : (fw_uv_change_kind)kind};
    if (kind == SCALE ? !fw_shader_read_numbers(&p->words, &change.values[0], 1) ||
                            !fw_shader_read_numbers(&p->words, &change.values[3], 1)
                      : !read_uv_change_arguments(p, &change)) {
        return;
    }
    if (p->layer.uv_change_count == FW_UV_CHANGE_LIMIT) {
        fw_shader_warn(&p->words, "a stage is limited to %d tcMods", FW_UV_CHANGE_LIMIT);
        return;
    }
    p->layer.uv_changes[p->layer.uv_change_count++] = change;
}

static void read_cull(parser *p) {
    int choice = 0;
    fw_shader_read_choice(&p->words, "front, back or none",
                          CHOICES("front", "back", "backSide", "backSided", "none", "disable", "twoSided"), &choice);
    p->material.sides = choice == 0 ? FW_SIDES_FRONT : choice <= 3 ? FW_SIDES_BACK : FW_SIDES_BOTH;
}

static void read_sort(parser *p) {
    static const char *const names[FW_ORDER_LAST + 1] = {
        [1] = "portal", [2] = "sky",        [3] = "opaque",    [4] = "decal",    [5] = "seeThrough",
        [6] = "banner", [8] = "underwater", [10] = "additive", [16] = "nearest",
    };
    double number = 0;
    if (fw_shader_next_argument(&p->words) && fw_parse_number(p->words.word, &number)) {
        p->material.order = (uint32_t)fmin(fmax(number, 1), FW_ORDER_LAST);
        return;
    }
    for (uint32_t order = 0; order < FW_COUNT(names); order++) {
        if (names[order] && fw_shader_word_is(&p->words, names[order])) {
            p->material.order = order;
            p->material.is_portal |= order == 1;
            return;
        }
    }
    fw_shader_warn(&p->words, "expected a sort order, not '%s'", p->words.word);
}

static void read_deform(parser *p) {
    fw_material_desc *material = &p->material;
    float values[3];
    fw_sway sway;
    fw_shader_next_argument(&p->words);
    if (fw_shader_word_is(&p->words, "autosprite")) {
        material->billboard = FW_BILLBOARD_FACING;
    } else if (fw_shader_word_is(&p->words, "autosprite2")) {
        material->billboard = FW_BILLBOARD_ON_AXIS;
    } else if (fw_shader_word_is(&p->words, "wave")) {
        if (fw_shader_read_numbers(&p->words, values, 1) && read_wave(p, &material->ripple.wave)) {
            material->ripple.cycles_per_unit = fabsf(values[0]) > 1e-3f ? 1 / values[0] : 0;
        }
    } else if (fw_shader_word_is(&p->words, "bulge")) {
        if (fw_shader_read_numbers(&p->words, values, 3)) {
            float turn = (float)(2 * FW_PI);
            material->ripple = (fw_ripple){.wave = {.amplitude = values[1], .frequency = values[2] / turn},
                                           .cycles_per_u = values[0] / turn};
        }
    } else if (fw_shader_word_is(&p->words, "move")) {
        if (material->sway_count == FW_COUNT(material->sways)) {
            fw_shader_warn(&p->words, "a shader is limited to %zu moves", FW_COUNT(material->sways));
        } else if (read_vec3(p, &sway.direction) && read_wave(p, &sway.wave)) {
            material->sways[material->sway_count++] = sway;
        }
    } else if (!fw_shader_word_is(&p->words, "normal") && !fw_shader_word_is(&p->words, "projectionShadow") &&
               !fw_name_starts_with(p->words.word, "text")) {
        fw_shader_warn(&p->words, "expected a kind of deformVertexes, not '%s'", p->words.word);
    }
}

static void read_sky(parser *p) {
    p->material.is_sky = true;
    if (fw_shader_next_argument(&p->words) && !fw_shader_word_is(&p->words, "-") &&
        !fw_shader_word_is(&p->words, "full") && !fw_shader_word_is(&p->words, "half")) {
        p->material.sky_faces = fw_arena_strdup(p->arena, p->words.word);
    }
    p->material.cloud_height = read_optional_number(p, 512);
}

static void read_fog(parser *p) {
    float distance = 0;
    if (read_vec3(p, &p->material.fog_color) && fw_shader_read_numbers(&p->words, &distance, 1)) {
        p->material.fog_distance = fw_max(distance, 1);
    }
}

static void read_surface_parameter(parser *p) {
    fw_shader_next_argument(&p->words);
    p->material.is_hidden |= fw_shader_word_is(&p->words, "nodraw");
}

static void read_polygon_offset(parser *p) {
    p->material.is_decal = true;
}

static void read_portal(parser *p) {
    p->material.is_portal = true;
}

static void read_no_mipmaps(parser *p) {
    p->material.has_no_mipmaps = true;
}

static void read_emission(parser *p) {
    double value = 0;
    if (fw_shader_next_argument(&p->words) && fw_scan_number(p->words.word, &value)) {
        p->material.emission = (float)fmax(fmin(value, 1e7), 0);
    }
}

static void read_emission_image(parser *p) {
    if (fw_shader_next_argument(&p->words)) {
        p->material.emission_image = fw_arena_strdup(p->arena, p->words.word);
    }
}

static float read_amount(parser *p) {
    double value = 0;
    bool given = fw_shader_next_argument(&p->words) && fw_scan_number(p->words.word, &value);
    return given ? (float)fmin(fmax(value, -1e6), 1e6) : 0;
}

static void read_sky_light(parser *p) {
    p->material.light.sky_strength = read_amount(p);
}

static fw_vec3 read_optional_color(parser *p) {
    float red = read_amount(p);
    float green = read_amount(p);
    return fw_v3(red, green, read_amount(p));
}

static void read_light_color(parser *p) {
    p->material.light.color = read_optional_color(p);
}

static void read_sun(parser *p) {
    fw_script_light *light = &p->material.light;
    light->sun_color = read_optional_color(p);
    light->sun_strength = read_amount(p);
    light->sun_yaw = read_amount(p);
    light->sun_elevation = read_amount(p);
    light->sun_spread = read_amount(p);
}

static const directive layer_directives[] = {
    {"map", read_map},
    {"clampMap", read_clamp_map},
    {"animMap", read_anim_map},
    {"blendFunc", read_blend},
    {"alphaFunc", read_alpha_test},
    {"depthFunc", read_depth_test},
    {"depthWrite", read_depth_write},
    {"rgbGen", read_tint},
    {"alphaGen", read_opacity},
    {"tcGen", read_uv_source},
    {"texGen", read_uv_source},
    {"tcMod", read_uv_change},
    {"detail", NULL},
    {0},
};

static const directive material_directives[] = {
    {"cull", read_cull},
    {"sort", read_sort},
    {"deformVertexes", read_deform},
    {"skyParms", read_sky},
    {"fogParms", read_fog},
    {"surfaceParm", read_surface_parameter},
    {"polygonOffset", read_polygon_offset},
    {"portal", read_portal},
    {"noMipmaps", read_no_mipmaps},
    {"q3map_surfaceLight", read_emission},
    {"q3map_lightImage", read_emission_image},
    {"q3map_skyLight", read_sky_light},
    {"q3map_lightRGB", read_light_color},
    {"q3map_sun", read_sun},
    {"q3map_sunExt", read_sun},
    {"noPicmip", NULL},
    {"tessSize", NULL},
    {"light", NULL},
    {"entityMergable", NULL},
    {"clampTime", NULL},
    {"fogOnly", NULL},
    {0},
};

static void read_directive(parser *p, const directive *known) {
    while (known->name && !fw_shader_word_is(&p->words, known->name)) {
        known++;
    }
    if (known->read) {
        known->read(p);
    } else if (!known->name && !fw_name_starts_with(p->words.word, "q3map") &&
               !fw_name_starts_with(p->words.word, "qer")) {
        fw_shader_warn(&p->words, "unknown keyword '%s'", p->words.word);
    }
    while (fw_shader_next_argument(&p->words)) {
    }
}

// These start after an opening brace, and give false if the text ends before its partner.
static bool read_layer(parser *p) {
    p->layer = (fw_layer){0};
    p->layer_has_opacity = false;
    while (fw_shader_next_word(&p->words)) {
        if (fw_shader_word_is(&p->words, "}")) {
            return true;
        }
        if (fw_shader_word_is(&p->words, "{")) {
            fw_shader_warn(&p->words, "a stage cannot hold another; is a '}' missing?");
            fw_shader_skip_block(&p->words);
        } else {
            read_directive(p, layer_directives);
        }
    }
    return false;
}

static bool read_material(parser *p) {
    fw_layer layers[FW_LAYER_LIMIT];
    fw_material_desc *material = &p->material;
    *material = (fw_material_desc){0};
    while (fw_shader_next_word(&p->words)) {
        if (fw_shader_word_is(&p->words, "}")) {
            material->layers = fw_arena_alloc(p->arena, material->layer_count * sizeof *layers);
            memcpy(material->layers, layers, material->layer_count * sizeof *layers);
            return true;
        }
        if (!fw_shader_word_is(&p->words, "{")) {
            read_directive(p, material_directives);
        } else if (material->layer_count == FW_LAYER_LIMIT) {
            fw_shader_warn(&p->words, "a shader is limited to %d stages", FW_LAYER_LIMIT);
            fw_shader_skip_block(&p->words);
        } else if (read_layer(p)) {
            layers[material->layer_count++] = p->layer;
        }
    }
    return false;
}

static void take_name(char name[FW_VFS_PATH_SIZE], const char *word) {
    fw_copy_text(name, FW_VFS_PATH_SIZE, word);
    for (char *c = name; *c; c++) {
        *c = (char)(*c == '\\' ? '/' : *c);
    }
}

void fw_read_q3_shaders(const char *path, const char *text, const fw_shader_search *search) {
    parser p = {.words = {.path = path, .next = text, .line = 1}, .arena = search->arena};
    fw_name_map defined = {.tag = search->arena->tag};
    char name[FW_VFS_PATH_SIZE] = "";
    while (fw_shader_next_word(&p.words)) {
        if (!fw_shader_word_is(&p.words, "{")) {
            if (name[0]) {
                fw_shader_warn(&p.words, "expected '{' after '%s', not '%s'", name, p.words.word);
            }
            take_name(name, p.words.word);
            continue;
        }
        uint32_t first_line = p.words.line, place = 0;
        bool wanted = fw_name_map_get(search->wanted, name, &place) && !fw_name_map_get(&defined, name, NULL);
        if (!(wanted ? read_material(&p) : fw_shader_skip_block(&p.words))) {
            p.words.line = first_line;
            fw_shader_warn(&p.words, "the '{' of '%s' is never closed", name);
        } else if (wanted) {
            fw_material_desc *material = fw_arena_alloc(p.arena, sizeof *material);
            *material = p.material;
            search->found[place] = material;
            fw_name_map_set(&defined, fw_arena_strdup(p.arena, name), place);
        }
        name[0] = 0;
    }
    fw_name_map_free(&defined);
}

typedef struct script_loader {
    fw_vfs *vfs;
    const fw_shader_search *search;
} script_loader;

static void load_script(const char *path, void *user) {
    const script_loader *loader = user;
    fw_bytes text;
    fw_error error;
    if (!fw_vfs_read_text(loader->vfs, path, SCRIPT_SIZE_LIMIT, &text, &error)) {
        fw_warn("%s", error.message);
        return;
    }
    fw_read_q3_shaders(path, (const char *)text.data, loader->search);
    fw_free(text.data);
}

void fw_load_q3_shaders(fw_vfs *vfs, const fw_shader_search *search) {
    fw_vfs_list(vfs, "scripts", ".shader", load_script, &(script_loader){vfs, search});
}
