// The palace as a Quake 3 BSP file. Each room is a leaf and a cluster.
#include "base/array.h"
#include "base/os.h"
#include "base/text.h"
#include "layout.h"

typedef enum lump {
    ENTITIES,
    MATERIALS,
    PLANES,
    NODES,
    LEAVES,
    LEAF_SURFACES,
    LEAF_BRUSHES,
    MODELS,
    BRUSHES,
    BRUSH_SIDES,
    VERTICES,
    INDICES,
    FOGS,
    SURFACES,
    LIGHTMAPS,
    LIGHT_GRID,
    VISIBILITY,
    LUMP_COUNT,
} lump;

enum {
    PAGE_SIDE = 128,
    PAGE_SIZE = PAGE_SIDE * PAGE_SIDE * 3,
    PILLARS = 8,
    WALL = 4, // Thick, on each side of the boundary
};

typedef enum face_kind {
    FLOOR,
    CEILING,
    WALL_FACE,
    PILLAR_FACE,
    KIND_COUNT,
} face_kind;

// Cells along each side of a face, and texels along each side of its light.
static const struct { int cells, texels; } kinds[KIND_COUNT] = {{2, 12}, {3, 16}, {1, 12}, {1, 6}};

typedef FW_ARRAY(uint8_t) byte_list;

typedef struct writer {
    const palace_desc *desc;
    byte_list lumps[LUMP_COUNT];
    int counts[LUMP_COUNT];
    int room[2];
    // Each kind of face fills pages of its own, so a page's surfaces are far apart, as in a compiled map.
    int pages[KIND_COUNT], lit_faces[KIND_COUNT];
} writer;

static uint8_t *put(writer *out, lump to, const void *data, size_t size) {
    byte_list *bytes = &out->lumps[to];
    fw_array_reserve(bytes, FW_MEM_GENERAL, bytes->count + size);
    uint8_t *place = bytes->items + bytes->count;
    bytes->count += (uint32_t)size;
    return data ? memcpy(place, data, size) : memset(place, 0, size);
}

#define PUT(out, to, type, ...) put(out, to, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static int add_plane(writer *out, int axis, float sign, float place) {
    PUT(out, PLANES, float, axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0, sign * place);
    return out->counts[PLANES]++;
}

static void add_brush(writer *out, fw_bounds box, int material) {
    PUT(out, BRUSHES, int32_t, 6 * out->counts[BRUSHES], 6, material);
    out->counts[BRUSHES]++;
    for (int side = 0; side < 6; side++) {
        int plane = add_plane(out, side / 2, side % 2 ? 1 : -1, fw_vec3_at(side % 2 ? box.max : box.min, side / 2));
        PUT(out, BRUSH_SIDES, int32_t, plane, material);
    }
}

static fw_vec3 in_room(const writer *out, float x, float y, float z) {
    return fw_v3((float)out->room[0] * PALACE_ROOM + x, (float)out->room[1] * PALACE_ROOM + y, z);
}

static int material_of(const writer *out, face_kind kind) {
    int wings = (out->desc->side + PALACE_WING - 1) / PALACE_WING;
    int wing = out->room[1] / PALACE_WING * wings + out->room[0] / PALACE_WING;
    return wing * PALACE_WING_TEXTURES + (int)kind + KIND_COUNT * ((out->room[0] + out->room[1]) % 2);
}

// Its front is the side from which `across` turns anticlockwise to `up`.
typedef struct face {
    face_kind kind;
    fw_vec3 corner, across, up;
} face;

static fw_vec3 on_face(const face *quad, float u, float v) {
    return fw_add_scaled(fw_add_scaled(quad->corner, quad->across, u), quad->up, v);
}

static void light_face(writer *out, const face *quad, int corner[2]) {
    int texels = kinds[quad->kind].texels, across = PAGE_SIDE / texels;
    int slot = out->lit_faces[quad->kind]++ % (across * across);
    if (slot == 0) {
        out->pages[quad->kind] = out->counts[LIGHTMAPS]++;
        put(out, LIGHTMAPS, NULL, PAGE_SIZE);
    }
    corner[0] = slot % across * texels;
    corner[1] = slot / across * texels;
    fw_vec3 lamp = in_room(out, PALACE_ROOM / 2.0f, PALACE_ROOM / 2.0f, 200);
    fw_vec3 normal = fw_normalize(fw_cross(quad->across, quad->up));
    float color[3];
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = 40 + 23 * palace_chance(out->desc, out->room[0], out->room[1], 10 + channel);
    }
    uint8_t *page = out->lumps[LIGHTMAPS].items + (size_t)out->pages[quad->kind] * PAGE_SIZE;
    for (int i = 0; i < texels * texels; i++) {
        int x = i % texels, y = i / texels;
        fw_vec3 to_lamp = fw_sub(lamp, on_face(quad, (float)x / (float)(texels - 1), (float)y / (float)(texels - 1)));
        float light = 0.3f + 0.7f * fw_max(fw_dot(fw_normalize(to_lamp), normal), 0);
        for (int channel = 0; channel < 3; channel++) {
            page[3 * ((corner[1] + y) * PAGE_SIDE + corner[0] + x) + channel] = (uint8_t)(light * color[channel]);
        }
    }
}

static void add_face(writer *out, face quad) {
    int cells = kinds[quad.kind].cells, row = cells + 1, corner[2];
    light_face(out, &quad, corner);
    PUT(out, SURFACES, int32_t, material_of(out, quad.kind), -1, 1, out->counts[VERTICES], row * row,
        out->counts[INDICES], 6 * cells * cells, out->pages[quad.kind]);
    put(out, SURFACES, NULL, 72);
    PUT(out, LEAF_SURFACES, int32_t, out->counts[SURFACES]);
    out->counts[SURFACES]++;
    fw_vec3 normal = fw_normalize(fw_cross(quad.across, quad.up));
    float span = (float)kinds[quad.kind].texels - 1;
    for (int i = 0; i < row * row; i++) {
        int x = i % row, y = i / row;
        float u = (float)x / (float)cells, v = (float)y / (float)cells;
        fw_vec3 point = on_face(&quad, u, v);
        PUT(out, VERTICES, float, point.x, point.y, point.z, fw_dot(point, fw_normalize(quad.across)) / 256,
            fw_dot(point, fw_normalize(quad.up)) / 256, ((float)corner[0] + 0.5f + u * span) / PAGE_SIDE,
            ((float)corner[1] + 0.5f + v * span) / PAGE_SIDE, normal.x, normal.y, normal.z);
        PUT(out, VERTICES, uint8_t, 48, 48, 48, 255);
        if (x < cells && y < cells) {
            PUT(out, INDICES, int32_t, i, i + row + 1, i + 1, i, i + row, i + row + 1);
        }
    }
    out->counts[VERTICES] += row * row;
    out->counts[INDICES] += 6 * cells * cells;
}

// The part of a wall from `start` to `end` along it, and from `bottom` to the ceiling.
static void add_wall_piece(writer *out, int side, float start, float end, float bottom) {
    float at = (float)(side % 2) * PALACE_ROOM;
    fw_vec3 a = side < 2 ? in_room(out, at, start, bottom) : in_room(out, start, at, bottom);
    fw_vec3 b = side < 2 ? in_room(out, at, end, bottom) : in_room(out, end, at, bottom);
    fw_vec3 up = {0, 0, PALACE_HEIGHT - bottom}, thickness = {side < 2 ? WALL : 0, side < 2 ? 0 : WALL, 0};
    bool runs_forward = side == 0 || side == 3;
    add_face(out, (face){WALL_FACE, runs_forward ? a : b, runs_forward ? fw_sub(b, a) : fw_sub(a, b), up});
    add_brush(out, (fw_bounds){side % 2 ? fw_sub(a, thickness) : a, fw_add(side % 2 ? b : fw_add(b, thickness), up)},
              material_of(out, WALL_FACE));
}

static void add_wall(writer *out, int side) {
    int axis = side / 2, lower[2] = {out->room[0], out->room[1]};
    lower[axis] -= side % 2 == 0;
    bool is_outer = lower[axis] < 0 || lower[axis] == out->desc->side - 1;
    float door = palace_door(out->desc, lower[0], lower[1], axis) - (float)out->room[1 - axis] * PALACE_ROOM;
    float start = door - PALACE_DOOR / 2.0f, end = door + PALACE_DOOR / 2.0f;
    add_wall_piece(out, side, 0, start, 0);
    add_wall_piece(out, side, start, end, is_outer ? 0 : PALACE_DOOR_HEIGHT);
    add_wall_piece(out, side, end, PALACE_ROOM, 0);
}

// Two to a corner, clear of the lines from the room's middle to its doorways.
static void add_pillar(writer *out, int number) {
    float inset = number < 4 ? 96 : 256,
          height = 32 + 256 * palace_chance(out->desc, out->room[0], out->room[1], 20 + number);
    fw_vec3 low = in_room(out, (number & 1 ? PALACE_ROOM - inset : inset) - 24,
                          (number & 2 ? PALACE_ROOM - inset : inset) - 24, 0);
    fw_vec3 x = {48, 0, 0}, y = {0, 48, 0}, up = {0, 0, floorf(height)};
    add_face(out, (face){PILLAR_FACE, low, x, up});
    add_face(out, (face){PILLAR_FACE, fw_add(low, x), y, up});
    add_face(out, (face){PILLAR_FACE, fw_add(low, fw_add(x, y)), fw_scale(x, -1), up});
    add_face(out, (face){PILLAR_FACE, fw_add(low, y), fw_scale(y, -1), up});
    add_face(out, (face){PILLAR_FACE, fw_add(low, up), x, y});
    add_brush(out, (fw_bounds){low, fw_add(fw_add(low, up), fw_add(x, y))}, material_of(out, PILLAR_FACE));
}

static void add_room(writer *out) {
    int first = out->counts[SURFACES];
    for (int y = 0; y < PALACE_ROOM; y += 256) {
        for (int x = 0; x < PALACE_ROOM; x += 256) {
            add_face(out, (face){FLOOR, in_room(out, (float)x, (float)y, 0), {256, 0, 0}, {0, 256, 0}});
            if (x % 512 == 0 && y % 512 == 0) {
                add_face(out,
                         (face){CEILING, in_room(out, (float)x, (float)y, PALACE_HEIGHT), {0, 512, 0}, {512, 0, 0}});
            }
        }
    }
    for (int i = 0; i < 2; i++) {
        float bottom = i ? PALACE_HEIGHT : -32;
        add_brush(out, (fw_bounds){in_room(out, 0, 0, bottom), in_room(out, PALACE_ROOM, PALACE_ROOM, bottom + 32)},
                  material_of(out, i ? CEILING : FLOOR));
    }
    for (int side = 0; side < 4; side++) {
        add_wall(out, side);
    }
    for (int i = 0; i < PILLARS; i++) {
        add_pillar(out, i);
    }
    int x = out->room[0] * PALACE_ROOM, y = out->room[1] * PALACE_ROOM;
    PUT(out, LEAVES, int32_t, out->counts[LEAVES], 0, x, y, 0, x + PALACE_ROOM, y + PALACE_ROOM, PALACE_HEIGHT, first,
        out->counts[SURFACES] - first, 0, 0);
    out->counts[LEAVES]++;
}

// Gives the node or leaf for the rooms from `low` up to `high`.
static int32_t add_nodes(writer *out, const int low[2], const int high[2]) { // NOLINT(misc-no-recursion): 12 deep
    int axis = high[1] - low[1] > high[0] - low[0], middle = (low[axis] + high[axis]) / 2;
    if (middle == low[axis]) {
        return ~(low[1] * out->desc->side + low[0]);
    }
    int node = out->counts[NODES]++, front_low[2] = {low[0], low[1]}, back_high[2] = {high[0], high[1]};
    front_low[axis] = back_high[axis] = middle;
    int32_t record[9] = {add_plane(out, axis, 1, (float)middle * PALACE_ROOM)};
    put(out, NODES, NULL, sizeof record);
    record[1] = add_nodes(out, front_low, high);
    record[2] = add_nodes(out, low, back_high);
    memcpy(out->lumps[NODES].items + (size_t)node * sizeof record, record, sizeof record);
    return node;
}

static void add_visibility(writer *out) {
    int side = out->desc->side, rooms = side * side, row_size = (rooms + 63) / 64 * 8;
    PUT(out, LEAVES, int32_t, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (int i = 0; i < 6; i++) {
        float far = i < 4 ? (float)side * PALACE_ROOM : PALACE_HEIGHT;
        int plane = add_plane(out, i / 2, i % 2 ? -1 : 1, i % 2 ? far : 0);
        PUT(out, NODES, int32_t, plane, out->counts[NODES] + 1, ~rooms, 0, 0, 0, 0, 0, 0);
        out->counts[NODES]++;
    }
    add_nodes(out, (int[]){0, 0}, (int[]){side, side});
    if (!out->desc->lacks_visibility) {
        PUT(out, VISIBILITY, int32_t, rooms, row_size);
        for (int i = 0; i < rooms; i++) {
            palace_find_visible(out->desc, i % side, i / side, put(out, VISIBILITY, NULL, (size_t)row_size));
        }
    }
}

static void add_materials(writer *out) {
    int count = palace_texture_count(out->desc);
    for (int i = 0; i <= count; i++) {
        fw_format((char *)put(out, MATERIALS, NULL, 64), 64, "textures/palace/%d", i);
        // The last is the trigger's.
        PUT(out, MATERIALS, int32_t, i < count ? 0 : 0x80, i < count ? 1 : 0x40000000);
    }
}

static void add_models_and_entities(writer *out) {
    const palace_desc *desc = out->desc;
    float size = (float)desc->side * PALACE_ROOM, middle = size - PALACE_ROOM / 2.0f;
    PUT(out, MODELS, float, 0, 0, 0, size, size, PALACE_HEIGHT);
    PUT(out, MODELS, int32_t, 0, out->counts[SURFACES], 0, out->counts[BRUSHES]);
    put(out, MODELS, NULL, 24);
    PUT(out, MODELS, int32_t, 0, 0, out->counts[BRUSHES], 1);
    add_brush(out, (fw_bounds){{middle - 32, middle - 32, 0}, {middle + 32, middle + 32, 128}},
              palace_texture_count(desc));
    fw_string text = {0};
    fw_string_format(&text, "{\n\"classname\" \"worldspawn\"\n");
    if (desc->section_kib) {
        fw_string_format(&text, "\"section_kib\" \"%d\"\n", desc->section_kib);
    }
    fw_string_format(
        &text,
        "}\n{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"512 512 32\"\n}\n"
        "{\n\"classname\" \"trigger_teleport\"\n\"model\" \"*1\"\n\"target\" \"home\"\n}\n"
        "{\n\"classname\" \"misc_teleporter_dest\"\n\"targetname\" \"home\"\n\"origin\" \"512 512 32\"\n}\n%s",
        desc->entities ? desc->entities : "");
    put(out, ENTITIES, text.items, strlen(text.items));
    fw_array_free(&text);
}

bool palace_write_map(const palace_desc *desc, const char *path, fw_error *error) {
    writer out = {.desc = desc};
    add_materials(&out);
    for (out.room[1] = 0; out.room[1] < desc->side; out.room[1]++) {
        for (out.room[0] = 0; out.room[0] < desc->side; out.room[0]++) {
            add_room(&out);
        }
    }
    add_visibility(&out);
    add_models_and_entities(&out);

    uint32_t header[2 + 2 * LUMP_COUNT] = {[1] = 46}, size = sizeof header;
    memcpy(header, (const char[]){'I', 'B', 'S', 'P'}, 4);
    for (int i = 0; i < LUMP_COUNT; i++) {
        header[2 + 2 * i] = size;
        header[3 + 2 * i] = out.lumps[i].count;
        size += (out.lumps[i].count + 3) / 4 * 4;
    }
    uint8_t *file = memcpy(fw_alloc(FW_MEM_GENERAL, size), header, sizeof header);
    for (int i = 0; i < LUMP_COUNT; i++) {
        if (out.lumps[i].count > 0) {
            memcpy(file + header[2 + 2 * i], out.lumps[i].items, out.lumps[i].count);
        }
        fw_array_free(&out.lumps[i]);
    }
    bool written = fw_os_write_file(path, file, size, error);
    fw_free(file);
    return written;
}
