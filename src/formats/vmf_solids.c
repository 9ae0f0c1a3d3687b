// Solids, their sides and their displacements.
#include "formats/lexer.h"
#include "formats/vmf.h"

enum {
    NO_HULL_COLLISION = 4,
    NO_RAY_COLLISION = 8,
    MAX_ROW = (1 << FW_DISPLACEMENT_MAX_POWER) + 1,
};

typedef struct builder {
    fw_vmf_reader *reader;
    const fw_vmf_scope *scope;
    const fw_vmf_placement *placement;
} builder;

// Reads a value by a pattern, in which '#' is a number and any other character is itself.
static bool scan(const builder *self, const fw_vmf_node *pair, const char *pattern, double *numbers) {
    fw_error cause;
    fw_lexer lexer = fw_lexer_of(pair->value, self->scope->file.path, &cause);
    for (const char *at = pattern; *at; at++) {
        if (*at == '#') {
            *numbers++ = fw_lex_number(&lexer);
        } else if (*at != ' ') {
            fw_lex_expect(&lexer, *at);
        }
    }
    return (!lexer.failed && fw_lex_peek(&lexer) == 0) ||
           fw_vmf_fail(self->reader, self->scope, pair->line,
                       "expected '%s' with a number for each #, but %s is '%.100s'", pattern, pair->name, pair->value);
}

static const fw_vmf_node *required(const builder *self, const fw_vmf_node *block, const char *key) {
    const fw_vmf_node *pair = fw_vmf_pair(block, key);
    if (!pair) {
        fw_vmf_fail(self->reader, self->scope, block->line, "this %s has no '%s'", block->name, key);
    }
    return pair;
}

static bool scan_required(const builder *self, const fw_vmf_node *block, const char *key, const char *pattern,
                          double *numbers) {
    const fw_vmf_node *pair = required(self, block, key);
    return pair && scan(self, pair, pattern, numbers);
}

static double optional_number(const builder *self, const fw_vmf_node *block, const char *key) {
    const fw_vmf_node *pair = fw_vmf_pair(block, key);
    double number = 0;
    return pair && scan(self, pair, "#", &number) ? number : 0;
}

static fw_dvec3 triple_at(const double *numbers) {
    return (fw_dvec3){numbers[0], numbers[1], numbers[2]};
}

// A table or row that is left out is all zeros.
static void read_row(const builder *self, const fw_vmf_node *table, uint32_t row, double *numbers, uint32_t count) {
    char key[16];
    fw_format(key, sizeof key, "row%u", row);
    const fw_vmf_node *pair = table ? fw_vmf_pair(table, key) : NULL;
    const char *at = pair ? pair->value : NULL;
    memset(numbers, 0, count * sizeof *numbers);
    for (uint32_t i = 0; i < count && at; i++) {
        at = fw_scan_number(at, &numbers[i]);
    }
    if (pair && (!at || at[strspn(at, " \t")])) {
        fw_vmf_fail(self->reader, self->scope, pair->line, "expected %u numbers in this row of %s", count, table->name);
    }
}

static void read_offsets(const builder *self, const fw_vmf_node *info, uint32_t side, fw_dvec3 lift,
                         fw_displaced_point *points) {
    const fw_vmf_node *normals = fw_vmf_block(info, "normals"), *distances = fw_vmf_block(info, "distances"),
                      *shifts = fw_vmf_block(info, "offsets"), *alphas = fw_vmf_block(info, "alphas");
    for (uint32_t row = 0; row < side; row++) {
        double normal[3 * MAX_ROW], distance[MAX_ROW], shift[3 * MAX_ROW], alpha[MAX_ROW];
        read_row(self, alphas, row, alpha, side);
        read_row(self, normals, row, normal, 3 * side);
        read_row(self, distances, row, distance, side);
        read_row(self, shifts, row, shift, 3 * side);
        for (uint32_t i = 0; i < side; i++) {
            fw_dvec3 offset = fw_dadd_scaled(triple_at(shift + 3 * i), triple_at(normal + 3 * i), distance[i]);
            points->alpha = (uint8_t)(fmin(fmax(alpha[i], 0), 255) + 0.5);
            points->offset = fw_narrow(fw_dadd_scaled(fw_vmf_turn(self->placement, offset), lift, 1));
            if (!fw_level_holds_point(points++->offset)) {
                fw_vmf_fail(self->reader, self->scope, info->line, "a displacement reaches past %d units",
                            FW_LEVEL_MAX_COORDINATE);
            }
        }
    }
}

static void add_displacement(const builder *self, const fw_vmf_node *info, fw_dvec3 normal) {
    double power = 0, start[3] = {0};
    if (!scan_required(self, info, "power", "#", &power) ||
        !scan_required(self, info, "startposition", "[# # #]", start)) {
        return;
    }
    uint32_t flags = (uint32_t)fmin(fmax(optional_number(self, info, "flags"), 0), UINT32_MAX);
    fw_displacement displacement = {
        .start = fw_vmf_place(self->placement, triple_at(start)),
        .power = (uint32_t)fmin(fmax(power, 0), UINT32_MAX),
        .contents = flags & NO_HULL_COLLISION  ? 0
                    : flags & NO_RAY_COLLISION ? FW_CONTENTS_PLAYER_CLIP
                                               : FW_CONTENTS_SOLID,
    };
    fw_error cause;
    fw_displaced_point *offsets = fw_draft_displace_face(&self->reader->draft, displacement, &cause);
    if (!offsets) {
        fw_vmf_fail(self->reader, self->scope, info->line, "%s", cause.message);
        return;
    }
    fw_dvec3 lift = fw_dscale(normal, optional_number(self, info, "elevation"));
    read_offsets(self, info, fw_displacement_side(&displacement), lift, offsets);
}

// The texture moves with the face.
static fw_texture_axis read_axis(const builder *self, const fw_vmf_node *side, const char *key) {
    double numbers[5] = {0};
    scan_required(self, side, key, "[# # # #] #", numbers);
    double scale = numbers[4] == 0 ? 1 : numbers[4];
    fw_dvec3 direction = fw_dscale(fw_vmf_turn(self->placement, triple_at(numbers)), 1 / scale);
    return (fw_texture_axis){direction, numbers[3] - fw_ddot(direction, self->placement->offset)};
}

static void add_side(const builder *self, const fw_vmf_node *side) {
    double numbers[9] = {0};
    scan_required(self, side, "plane", "(# # #) (# # #) (# # #)", numbers);
    fw_dvec3 points[3];
    for (size_t i = 0; i < 3; i++) {
        points[i] = fw_vmf_place(self->placement, triple_at(numbers + 3 * i));
    }
    fw_draft_face face = {.plane = fw_plane_through(points), .in_texels = true, .has_zero_alpha = true};
    face.axes[0] = read_axis(self, side, "uaxis");
    face.axes[1] = read_axis(self, side, "vaxis");
    face.light_hints.luxel_size = (float)fmin(fmax(optional_number(self, side, "lightmapscale"), 0), 1024);
    const fw_vmf_node *material = required(self, side, "material"), *info = fw_vmf_block(side, "dispinfo");
    if (!material || self->reader->failed) {
        return;
    }
    fw_draft *draft = &self->reader->draft;
    fw_error cause;
    if (!fw_draft_material(draft, material->value, strlen(material->value), &face.material, &cause) ||
        !fw_draft_add_face(draft, &face, &cause)) {
        fw_vmf_fail(self->reader, self->scope, side->line, "%s", cause.message);
    } else if (info) {
        add_displacement(self, info, face.plane.normal);
    }
}

void fw_vmf_add_solids(fw_vmf_reader *reader, const fw_vmf_scope *scope, const fw_vmf_node *block, uint32_t entity,
                       const fw_vmf_placement *placement) {
    const builder self = {reader, scope, placement};
    for (const fw_vmf_node *solid = block->first; solid && !reader->failed; solid = solid->next) {
        if (!fw_vmf_is_block(solid, "solid")) {
            continue;
        }
        fw_error cause;
        if (!fw_draft_begin_brush(&reader->draft, entity, scope->parent ? scope->map_line : solid->line, &cause)) {
            fw_vmf_fail(reader, scope, solid->line, "%s", cause.message);
        }
        for (const fw_vmf_node *side = solid->first; side && !reader->failed; side = side->next) {
            if (fw_vmf_is_block(side, "side")) {
                add_side(&self, side);
            }
        }
    }
}
