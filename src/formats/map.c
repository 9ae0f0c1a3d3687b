// Uncompiled .map files: standard, Valve 220 and brush-primitive faces, and patches.
#include "base/text.h"
#include "formats/entity_text.h"
#include "formats/level_file.h"
#include "formats/map_flags.h"
#include "formats/q3_shader_roles.h"
#include "formats/vmt_look.h"
#include "level/draft.h"

typedef struct parser {
    fw_lexer lexer;
    fw_draft draft;
    bool says_quake2;
    fw_error cause; // Why the draft refused something
} parser;

static bool fail_with_cause(parser *self) {
    return fw_lexer_fail(&self->lexer, "%s", self->cause.message);
}

static fw_dvec3 read_triple(fw_lexer *lexer) {
    double x = fw_lex_number(lexer);
    double y = fw_lex_number(lexer);
    return (fw_dvec3){x, y, fw_lex_number(lexer)};
}

static fw_dvec3 read_bracketed_triple(fw_lexer *lexer) {
    fw_lex_expect(lexer, '(');
    fw_dvec3 triple = read_triple(lexer);
    fw_lex_expect(lexer, ')');
    return triple;
}

static uint32_t read_material(parser *self) {
    fw_token name = fw_lex_text(&self->lexer, "a texture's name");
    uint32_t material = 0;
    if (!fw_draft_material(&self->draft, name.text, name.length, &material, &self->cause)) {
        fail_with_cause(self);
    }
    return material;
}

// Quake 2 and 3 add content flags, surface flags and a value.
static fw_face_flags read_flags(fw_lexer *lexer) {
    double numbers[3] = {0};
    for (size_t i = 0; fw_is_digit(fw_lex_peek(lexer)) || fw_lex_peek(lexer) == '-'; i++) {
        double number = fw_lex_number(lexer);
        if (i < FW_COUNT(numbers)) {
            numbers[i] = fmin(fmax(number, INT32_MIN), UINT32_MAX);
        }
    }
    return (fw_face_flags){(uint32_t)(int64_t)numbers[0], (uint32_t)(int64_t)numbers[1], numbers[2]};
}

static void read_scales(fw_lexer *lexer, fw_texture_axis axes[2]) {
    for (int i = 0; i < 2; i++) {
        double scale = fw_lex_number(lexer);
        axes[i].direction = fw_dscale(axes[i].direction, scale == 0 ? 1 : 1 / scale);
    }
}

// [ X Y Z SHIFT ] [ X Y Z SHIFT ] ROTATION SCALE SCALE. The axes already hold the rotation.
static void read_valve_alignment(fw_lexer *lexer, fw_texture_axis axes[2]) {
    for (int i = 0; i < 2; i++) {
        fw_lex_expect(lexer, '[');
        axes[i].direction = read_triple(lexer);
        axes[i].shift = fw_lex_number(lexer);
        fw_lex_expect(lexer, ']');
    }
    fw_lex_number(lexer);
    read_scales(lexer, axes);
}

// SHIFT SHIFT ROTATION SCALE SCALE, for a texture that is cast along the world axis nearest to the normal.
static void read_standard_alignment(fw_lexer *lexer, fw_dvec3 normal, fw_texture_axis axes[2]) {
    fw_dvec3 right = {1, 0, 0}, up = {0, 0, 1};
    if (fabs(normal.z) >= fabs(normal.x) && fabs(normal.z) >= fabs(normal.y)) {
        up = (fw_dvec3){0, 1, 0};
    } else if (fabs(normal.x) >= fabs(normal.y)) {
        right = (fw_dvec3){0, 1, 0};
    }
    axes[0].shift = fw_lex_number(lexer);
    axes[1].shift = fw_lex_number(lexer);
    float sine, cosine;
    fw_sin_cos((float)fmod(fw_lex_number(lexer), 360), &sine, &cosine);
    axes[0].direction = fw_dadd_scaled(fw_dscale(right, cosine), up, sine);
    axes[1].direction = fw_dadd_scaled(fw_dscale(right, sine), up, -cosine);
    read_scales(lexer, axes);
}

// ( ( A B SHIFT ) ( A B SHIFT ) ), over a level line in the face and the line that runs down it.
static void read_primitive_alignment(fw_lexer *lexer, fw_dvec3 normal, fw_texture_axis axes[2]) {
    double lean = sqrt(normal.x * normal.x + normal.y * normal.y);
    fw_dvec3 level = lean > 1e-6 ? (fw_dvec3){-normal.y / lean, normal.x / lean, 0} : (fw_dvec3){0, 1, 0};
    fw_dvec3 down = fw_dcross(level, normal);
    fw_lex_expect(lexer, '(');
    for (int i = 0; i < 2; i++) {
        fw_dvec3 row = read_bracketed_triple(lexer);
        axes[i] = (fw_texture_axis){fw_dadd_scaled(fw_dscale(level, row.x), down, row.y), row.z};
    }
    fw_lex_expect(lexer, ')');
}

static bool read_face(parser *self, bool is_primitive) {
    fw_lexer *lexer = &self->lexer;
    fw_dvec3 points[3];
    for (int i = 0; i < 3; i++) {
        points[i] = read_bracketed_triple(lexer);
    }
    fw_draft_face face = {.plane = fw_plane_through(points), .in_texels = !is_primitive};
    if (is_primitive) {
        read_primitive_alignment(lexer, face.plane.normal, face.axes);
    }
    face.material = read_material(self);
    if (!is_primitive && fw_lex_peek(lexer) == '[') {
        read_valve_alignment(lexer, face.axes);
    } else if (!is_primitive) {
        read_standard_alignment(lexer, face.plane.normal, face.axes);
    }
    if (!lexer->failed && !fw_draft_add_face(&self->draft, &face, &self->cause)) {
        return fail_with_cause(self);
    }
    fw_face_flags flags = read_flags(lexer);
    if (!lexer->failed) {
        fw_apply_face_flags(&self->draft, flags, self->says_quake2);
    }
    return !lexer->failed;
}

static void read_brush(parser *self, uint32_t entity, uint32_t line, bool is_primitive) {
    if (!fw_draft_begin_brush(&self->draft, entity, line, &self->cause)) {
        fail_with_cause(self);
    }
    while (fw_lex_peek(&self->lexer) == '(' && read_face(self, is_primitive)) {
    }
}

static void read_control_point(fw_lexer *lexer, fw_vertex *control) {
    fw_lex_expect(lexer, '(');
    control->position = fw_narrow(read_triple(lexer));
    if (!fw_level_holds_point(control->position)) {
        fw_lexer_fail(lexer, "a patch reaches past %d units", FW_LEVEL_MAX_COORDINATE);
    }
    control->uv[0] = fw_usable_coordinate((float)fw_lex_number(lexer));
    control->uv[1] = fw_usable_coordinate((float)fw_lex_number(lexer));
    fw_lex_expect(lexer, ')');
}

static int64_t read_patch_side(fw_lexer *lexer) {
    return (int64_t)fmin(fmax(fw_lex_number(lexer), INT32_MIN), INT32_MAX);
}

// TEXTURE ( WIDTH HEIGHT ... ) ( COLUMN ... ), where a column is ( ( X Y Z U V ) ... ).
static void read_patch(parser *self, uint32_t entity, uint32_t line) {
    fw_lexer *lexer = &self->lexer;
    uint32_t material = read_material(self);
    fw_lex_expect(lexer, '(');
    int64_t width = read_patch_side(lexer), height = read_patch_side(lexer);
    read_flags(lexer);
    if (!fw_lex_expect(lexer, ')')) {
        return;
    }
    fw_vertex *controls = fw_draft_add_patch(&self->draft, entity, line, material, width, height, &self->cause);
    if (!controls) {
        fail_with_cause(self);
        return;
    }
    fw_lex_expect(lexer, '(');
    for (int64_t x = 0; x < width && fw_lex_expect(lexer, '('); x++) {
        for (int64_t y = 0; y < height; y++) {
            read_control_point(lexer, &controls[y * width + x]);
        }
        fw_lex_expect(lexer, ')');
    }
    fw_lex_expect(lexer, ')');
}

static void read_shape(parser *self, uint32_t entity) {
    fw_lexer *lexer = &self->lexer;
    uint32_t line = lexer->line;
    if (fw_lex_keyword(lexer, "brushDef")) {
        fw_lex_expect(lexer, '{');
        read_brush(self, entity, line, true);
        fw_lex_expect(lexer, '}');
    } else if (fw_lex_keyword(lexer, "patchDef2")) {
        fw_lex_expect(lexer, '{');
        read_patch(self, entity, line);
        fw_lex_expect(lexer, '}');
    } else if (fw_lex_peek(lexer) == '(' || fw_lex_peek(lexer) == '}') {
        read_brush(self, entity, line, false);
    } else {
        fw_lexer_fail_expecting(lexer, "a face, brushDef or patchDef2");
    }
    fw_lex_expect(lexer, '}');
}

// A group's key would be lost when it joins the world.
static void pass_on_lightmap_scales(fw_draft *draft) {
    const fw_level *level = draft->level;
    float scale = 0;
    for (uint32_t i = 0; i < draft->shapes.count; i++) {
        const fw_draft_shape *shape = &draft->shapes.items[i];
        if ((i == 0 || shape->entity != shape[-1].entity) &&
            !fw_parse_floats(fw_level_value(level, &level->entities.items[shape->entity], "_lightmapscale", ""), &scale,
                             1)) {
            scale = 0;
        }
        for (uint32_t face = 0; scale > 0 && face < shape->faces.count; face++) {
            draft->faces.items[shape->faces.first + face].light_hints.luxel_size =
                FW_USUAL_LUXEL_SIZE * fw_min(scale, 64);
        }
    }
}

static void read_entity(parser *self) {
    fw_lexer *lexer = &self->lexer;
    fw_level *level = self->draft.level;
    if (!fw_lex_expect(lexer, '{') || !fw_begin_entity(lexer, level)) {
        return;
    }
    while (!lexer->failed && !fw_lex_accept(lexer, '}')) {
        if (fw_lex_accept(lexer, '{')) {
            read_shape(self, level->entities.count - 1);
        } else {
            fw_read_entity_key(lexer, level);
        }
    }
}

fw_level *fw_read_map(const char *path, const char *text, fw_error *error) {
    return fw_read_map_among(NULL, path, text, error);
}

fw_level *fw_read_map_among(fw_vfs *vfs, const char *path, const char *text, fw_error *error) {
    fw_level *level = fw_level_create(path);
    level->usual_texture_size = 128;
    parser self = {
        .lexer = fw_lexer_of(text, path, error), .draft.level = level, .says_quake2 = fw_map_says_quake2(text)};
    do {
        read_entity(&self);
    } while (fw_lex_peek(&self.lexer));
    fw_apply_shader_roles(vfs, &self.draft);
    pass_on_lightmap_scales(&self.draft);
    fw_apply_vmt_roles(vfs, &self.draft);
    bool read = !self.lexer.failed && fw_draft_compile(&self.draft, error);
    fw_draft_free(&self.draft);
    if (!read) {
        fw_level_destroy(level);
        return NULL;
    }
    return level;
}
