#include "level/sections.h"

#include "base/text.h"
#include "flywheel/log.h"
#include "level/sky_room.h"

// Roughly what each thing takes once it is built: on the GPU, or as a rigid hull.
enum {
    VERTEX_BYTES = 48,
    TEXEL_BYTES = 4,
    BRUSH_BYTES = 256,
    SIDE_BYTES = 32,
    TRIANGLE_BYTES = 64,
};

enum {
    BINS = 1024,
    STAND_IN_SHARE = 16, // One part in this many of a level's bytes
    STAND_IN_SECTIONS = 8,
};

// A thing is too large for a section if it is longer than this, and than twice the section.
#define OVERSIZE_LENGTH 2048.0f

// A surface, brush or solid triangle of model 0, numbered in that order.
typedef struct item {
    fw_vec3 center;
    float length;
    uint32_t bytes, number;
} item;

typedef struct cutter {
    fw_level *level;
    fw_model world;
    FW_ARRAY(item) items;
    uint32_t *section_of; // By an item's number
    uint64_t section_bytes;
    uint32_t section_count;
} cutter;

bool fw_level_has_visibility(const fw_level *level) {
    return level->visibility.leaves.count > 0 && level->visibility.rows;
}

static void span_texels(float low, float high, uint32_t size, uint32_t *first, uint32_t *end) {
    // Filtering reaches half a texel further, and multisampling a little outside the triangle.
    *first = (uint32_t)fw_clamp(floorf(low * (float)size - 1), 0, (float)size - 1);
    *end = (uint32_t)fw_clamp(ceilf(high * (float)size + 1), (float)*first + 1, (float)size);
}

fw_texel_box fw_surface_texels(const fw_level *level, const fw_surface *surface) {
    fw_bounds used = fw_bounds_empty();
    for (uint32_t i = 0; i < surface->vertices.count; i++) {
        const float *uv = level->vertices.items[surface->vertices.first + i].lightmap_uv;
        used = fw_bounds_add_point(used, fw_v3(uv[0], uv[1], 0));
    }
    const fw_lightmap *lightmap = &level->lightmaps.items[surface->lightmap];
    fw_texel_box box;
    span_texels(used.min.x, used.max.x, lightmap->width, &box.left, &box.right);
    span_texels(used.min.y, used.max.y, lightmap->height, &box.top, &box.bottom);
    return box;
}

static uint64_t estimate_bytes(const fw_level *level) {
    uint64_t bytes = (uint64_t)level->vertices.count * VERTEX_BYTES + (uint64_t)level->brushes.count * BRUSH_BYTES +
                     (uint64_t)level->brush_sides.count * SIDE_BYTES +
                     (uint64_t)level->triangles.count * TRIANGLE_BYTES;
    for (uint32_t i = 0; i < level->lightmaps.count; i++) {
        bytes += (uint64_t)level->lightmaps.items[i].width * level->lightmaps.items[i].height * TEXEL_BYTES;
    }
    return bytes;
}

size_t fw_level_section_bytes(const fw_level *level) {
    const char *text = level->entities.count ? fw_level_value(level, level->entities.items, "section_kib", NULL) : NULL;
    float kib;
    if (text && fw_parse_floats(text, &kib, 1) && (kib == 0 || (kib >= 1 && kib <= 65536))) {
        return (size_t)kib << 10;
    }
    if (text) {
        fw_warn("%s: worldspawn's section_kib is ignored: it must be 0, or from 1 to 65536", level->path);
    }
    return estimate_bytes(level) > FW_SMALL_LEVEL_BYTES ? FW_SECTION_BYTES : 0;
}

static fw_bounds triangle_bounds(const fw_solid_triangle *triangle) {
    fw_bounds bounds = {triangle->corners[0], triangle->corners[0]};
    return fw_bounds_add_point(fw_bounds_add_point(bounds, triangle->corners[1]), triangle->corners[2]);
}

static float longest_side(fw_bounds bounds) {
    fw_vec3 size = fw_sub(bounds.max, bounds.min);
    return fw_max(size.x, fw_max(size.y, size.z));
}

static void add_item(cutter *cut, uint32_t number, fw_bounds bounds, uint64_t bytes) {
    fw_array_push(&cut->items, FW_MEM_LEVEL,
                  (item){fw_bounds_center(bounds), longest_side(bounds),
                         bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX, number});
}

// Compilers fill a lightmap with surfaces from all over a level, so a section takes only the texels that it uses.
static void list_surfaces(cutter *cut) {
    const fw_level *level = cut->level;
    for (uint32_t i = 0; i < cut->world.surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[cut->world.surfaces.first + i];
        uint64_t texels = surface->lightmap == FW_LEVEL_NONE ? 0 : fw_texel_box_area(fw_surface_texels(level, surface));
        if (!(level->materials.items[surface->material].surface_flags & FW_SURFACE_SKY) &&
            !fw_is_in_sky_room(level, fw_bounds_center(surface->bounds))) {
            add_item(cut, i, surface->bounds, (uint64_t)surface->vertices.count * VERTEX_BYTES + texels * TEXEL_BYTES);
        }
    }
}

static void list_solids(cutter *cut) {
    const fw_level *level = cut->level;
    uint32_t number = cut->world.surfaces.count;
    for (uint32_t i = 0; i < cut->world.brushes.count; i++) {
        const fw_brush *brush = &level->brushes.items[cut->world.brushes.first + i];
        add_item(cut, number++, fw_brush_bounds(level, brush), BRUSH_BYTES + (uint64_t)brush->sides.count * SIDE_BYTES);
    }
    for (uint32_t i = 0; i < cut->world.triangles.count; i++) {
        add_item(cut, number++, triangle_bounds(&level->triangles.items[cut->world.triangles.first + i]),
                 TRIANGLE_BYTES);
    }
}

// Rises with the area that a surface's box can cover for each of its bytes. Below BINS.
static uint32_t prominence(const cutter *cut, const item *surface) {
    fw_bounds bounds = cut->level->surfaces.items[cut->world.surfaces.first + surface->number].bounds;
    fw_vec3 size = fw_sub(bounds.max, bounds.min);
    float area = fw_max(size.x * size.y, fw_max(size.y * size.z, size.z * size.x)) / ((float)surface->bytes + 1);
    uint32_t bits;
    memcpy(&bits, &area, sizeof bits);
    return bits >> 21 & (BINS - 1);
}

// With no visibility data, distance decides what is drawn. The largest surfaces stay in section 0 and stand in for the
// level beyond that distance.
static void keep_stand_in(cutter *cut) {
    uint64_t bytes[BINS] = {0}, total = 0, kept_bytes = 0;
    for (uint32_t i = 0; i < cut->items.count; i++) {
        bytes[prominence(cut, &cut->items.items[i])] += cut->items.items[i].bytes;
        total += cut->items.items[i].bytes;
    }
    uint32_t least = BINS, left = 0;
    while (least > 0 && (kept_bytes += bytes[least - 1]) <= total / STAND_IN_SHARE &&
           kept_bytes <= STAND_IN_SECTIONS * cut->section_bytes) {
        least--;
    }
    for (uint32_t i = 0; i < cut->items.count; i++) {
        if (prominence(cut, &cut->items.items[i]) < least) {
            cut->items.items[left++] = cut->items.items[i];
        }
    }
    cut->items.count = left;
}

static uint32_t bin_of(const item *thing, int axis, float start, float length) {
    return (uint32_t)fw_clamp((fw_vec3_at(thing->center, axis) - start) / length * BINS, 0, BINS - 1);
}

// Moves about `share` bytes to the front, from one end of the longest axis. Gives how many items that is, never 0 or
// all.
static uint32_t partition(item *items, uint32_t count, fw_bounds centers, uint64_t share) {
    fw_vec3 size = fw_sub(centers.max, centers.min);
    float length = longest_side(centers);
    if (length < 1) {
        return count / 2;
    }
    int axis = size.x == length ? 0 : size.y == length ? 1 : 2;
    float start = fw_vec3_at(centers.min, axis);
    uint64_t bytes[BINS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        bytes[bin_of(&items[i], axis, start, length)] += items[i].bytes;
    }
    uint32_t end = 1, front = 0;
    for (uint64_t taken = bytes[0]; end < BINS - 1 && taken + bytes[end] / 2 < share; end++) {
        taken += bytes[end];
    }
    for (uint32_t i = 0; i < count; i++) {
        item thing = items[i];
        if (bin_of(&thing, axis, start, length) < end) {
            items[i] = items[front];
            items[front++] = thing;
        }
    }
    return front;
}

// Gives the items at most `most` sections.
static void divide(cutter *cut, item *items, uint32_t count, uint32_t most) { // NOLINT(misc-no-recursion): `most` falls
    uint64_t bytes = 0;
    fw_bounds centers = fw_bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        bytes += items[i].bytes;
        centers = fw_bounds_add_point(centers, items[i].center);
    }
    uint64_t parts = (bytes + cut->section_bytes / 2) / cut->section_bytes;
    if (parts >= 2 && most >= 2 && count >= 2) {
        uint32_t front = partition(items, count, centers, bytes / parts * (parts / 2));
        divide(cut, items, front, most / 2);
        divide(cut, items + front, count - front, most - most / 2);
        return;
    }
    float longest = fw_max(OVERSIZE_LENGTH, 2 * longest_side(centers));
    bool is_used = false;
    for (uint32_t i = 0; i < count; i++) {
        if (items[i].length <= longest || items[i].bytes > cut->section_bytes / 16) {
            cut->section_of[items[i].number] = cut->section_count;
            is_used = true;
        }
    }
    cut->section_count += is_used;
}

static void list_members(fw_level *level, const uint32_t *section_of, fw_range members, bool are_brushes) {
    fw_section *sections = level->sections.items;
    uint32_t *list = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, members.count);
    uint32_t *next = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, level->sections.count);
    for (uint32_t i = 0; i < members.count; i++) {
        next[section_of[i]]++;
    }
    for (uint32_t i = 0, first = 0; i < level->sections.count; i++) {
        fw_range *range = are_brushes ? &sections[i].brushes : &sections[i].triangles;
        *range = (fw_range){first, next[i]};
        next[i] = first;
        first += range->count;
    }
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t member = members.first + i;
        fw_bounds *bounds = &sections[section_of[i]].solid_bounds;
        *bounds = fw_bounds_union(*bounds, are_brushes ? fw_brush_bounds(level, &level->brushes.items[member])
                                                       : triangle_bounds(&level->triangles.items[member]));
        list[next[section_of[i]]++] = member;
    }
    fw_free(next);
    if (are_brushes) {
        fw_free(level->section_brushes.items);
        level->section_brushes.items = list;
        level->section_brushes.count = level->section_brushes.capacity = members.count;
    } else {
        fw_free(level->section_triangles.items);
        level->section_triangles.items = list;
        level->section_triangles.count = level->section_triangles.capacity = members.count;
    }
}

static void write_sections(const cutter *cut) {
    fw_level *level = cut->level;
    level->sections.count = 0;
    for (uint32_t i = 0; i < cut->section_count; i++) {
        fw_array_push(&level->sections, FW_MEM_LEVEL,
                      (fw_section){.bounds = fw_bounds_empty(), .solid_bounds = fw_bounds_empty()});
    }
    for (uint32_t i = 0; i < cut->world.surfaces.count; i++) {
        fw_surface *surface = &level->surfaces.items[cut->world.surfaces.first + i];
        surface->section = cut->section_of[i];
        fw_section *section = &level->sections.items[surface->section];
        section->bounds = fw_bounds_union(section->bounds, surface->bounds);
    }
    const uint32_t *of_brushes = cut->section_of + cut->world.surfaces.count;
    list_members(level, of_brushes, cut->world.brushes, true);
    list_members(level, of_brushes + cut->world.brushes.count, cut->world.triangles, false);
}

void fw_level_cut(fw_level *level, size_t section_bytes) {
    cutter cut = {.level = level, .world = level->models.items[0], .section_bytes = section_bytes, .section_count = 1};
    size_t numbers = (size_t)cut.world.surfaces.count + cut.world.brushes.count + cut.world.triangles.count;
    cut.section_of = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, numbers);
    if (section_bytes > 0 && estimate_bytes(level) > section_bytes) {
        fw_array_reserve(&cut.items, FW_MEM_LEVEL, numbers);
        list_surfaces(&cut);
        if (!fw_level_has_visibility(level)) {
            keep_stand_in(&cut);
        }
        list_solids(&cut);
        divide(&cut, cut.items.items, cut.items.count, FW_LEVEL_MAX_SECTIONS - 1);
    }
    write_sections(&cut);
    fw_array_free(&cut.items);
    fw_free(cut.section_of);
}
