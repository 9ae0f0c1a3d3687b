#include "render/section.h"

#include "render/animation.h"
#include "render/lightmap_atlas.h"

#define FLAT_TOLERANCE 0.1f

// Where a surface's lightmap starts, in texels, and how many of those make one unit of the coordinates.
typedef struct light_mapping {
    bool is_placed;
    float x, y, width, height;
} light_mapping;

static void convert_vertices(const fw_level *level, const fw_surface *surface, const fw_look *look,
                             light_mapping mapping, fw_mesh_vertex *out) {
    bool has_lightmap = mapping.is_placed;
    // In a level with lightmaps, a script that goes without one means to be unlit.
    bool is_vertex_lit =
        !has_lightmap && (!look->is_scripted || level->lightmaps.count == 0 || surface->lightmap != FW_LEVEL_NONE);
    for (uint32_t i = 0; i < surface->vertices.count; i++, out++) {
        const fw_vertex *in = &level->vertices.items[surface->vertices.first + i];
        *out = (fw_mesh_vertex){.position = in->position,
                                .normal = in->normal,
                                .uv = {in->uv[0], in->uv[1]},
                                .lightmap_uv = {in->lightmap_uv[0], in->lightmap_uv[1]},
                                .color = {[3] = in->color[3]},
                                .light = {FW_FULL_LIGHT, FW_FULL_LIGHT, FW_FULL_LIGHT},
                                .has_lightmap = has_lightmap ? 255 : 0};
        fw_scale_light(in->color, level->light_scale, 255, 255, out->color);
        if (is_vertex_lit) {
            fw_scale_light(in->color, level->light_scale, FW_FULL_LIGHT, fw_brightest_light(level), out->light);
        }
        if (has_lightmap) {
            const fw_lightmap *lightmap = &level->lightmaps.items[surface->lightmap];
            out->lightmap_uv[0] = (mapping.x + in->lightmap_uv[0] * (float)lightmap->width) / mapping.width;
            out->lightmap_uv[1] = (mapping.y + in->lightmap_uv[1] * (float)lightmap->height) / mapping.height;
        }
    }
}

// The image stands upright on a square of the quad's size, however the quad was built.
static void make_facing_billboard(fw_mesh_vertex *quad) {
    fw_vec3 middle = {0};
    float middle_u = 0, middle_v = 0;
    for (int i = 0; i < 4; i++) {
        middle = fw_add_scaled(middle, quad[i].position, 0.25f);
        middle_u += quad[i].uv[0] / 4;
        middle_v += quad[i].uv[1] / 4;
    }
    float half_side = fw_distance(quad[0].position, middle) * sqrtf(0.5f);
    for (int i = 0; i < 4; i++) {
        quad[i].position = middle;
        quad[i].normal = fw_v3(quad[i].uv[0] < middle_u ? half_side : -half_side,
                               quad[i].uv[1] < middle_v ? half_side : -half_side, 0);
    }
}

static void make_axis_billboard(fw_mesh_vertex *quad) {
    // The corner nearest to the first shares a short edge with it, and the other two share the opposite one.
    int partner = 1;
    for (int i = 2; i < 4; i++) {
        if (fw_distance(quad[0].position, quad[i].position) < fw_distance(quad[0].position, quad[partner].position)) {
            partner = i;
        }
    }
    fw_vec3 ends[2] = {{0}};
    for (int i = 0; i < 4; i++) {
        int end = i != 0 && i != partner;
        ends[end] = fw_add_scaled(ends[end], quad[i].position, 0.5f);
    }
    fw_vec3 axis = fw_normalize(fw_sub(ends[1], ends[0]));
    fw_vec3 across = fw_sub(quad[0].position, ends[0]);
    for (int i = 0; i < 4; i++) {
        fw_vec3 end = ends[i != 0 && i != partner];
        fw_vec3 offset = fw_sub(quad[i].position, end);
        quad[i].position = end;
        quad[i].normal = fw_scale(axis, copysignf(fw_length(offset), fw_dot(offset, across)));
    }
}

// Gives how far a corner may be from its vertex.
static float make_billboards(fw_billboard kind, fw_mesh_vertex *vertices, uint32_t count) {
    float reach = 0;
    for (uint32_t first = 0; first + 4 <= count; first += 4) {
        (kind == FW_BILLBOARD_FACING ? make_facing_billboard : make_axis_billboard)(vertices + first);
        reach = fw_max(reach, fw_length(vertices[first].normal));
    }
    return reach;
}

// The plane that all the surface's triangles face out of, or zero.
static fw_plane find_plane(const fw_level *level, const fw_surface *surface) {
    const fw_vertex *vertices = &level->vertices.items[surface->vertices.first];
    const uint32_t *indices = &level->indices.items[surface->indices.first];
    fw_vec3 sum = {0};
    float area = 0;
    for (uint32_t i = 0; i + 3 <= surface->indices.count; i += 3) {
        fw_vec3 corner = vertices[indices[i]].position;
        fw_vec3 facing = fw_cross(fw_sub(vertices[indices[i + 1]].position, corner),
                                  fw_sub(vertices[indices[i + 2]].position, corner));
        sum = fw_add(sum, facing);
        area += fw_length(facing);
    }
    fw_vec3 normal = fw_normalize(sum);
    float distance = fw_dot(normal, vertices[0].position);
    bool is_flat = fw_length(sum) > 0.9999f * area;
    for (uint32_t i = 1; is_flat && i < surface->vertices.count; i++) {
        is_flat = fabsf(fw_dot(normal, vertices[i].position) - distance) < FLAT_TOLERANCE;
    }
    return is_flat ? (fw_plane){normal, distance - FLAT_TOLERANCE} : (fw_plane){0};
}

static void add_piece(fw_section_build *build, const fw_level *level, const fw_look *looks, uint32_t index,
                      light_mapping mapping) {
    const fw_surface *surface = &level->surfaces.items[index];
    const fw_look *look = &looks[surface->material];
    fw_piece piece = {.surface = index, .first_vertex = build->vertices.count};
    fw_array_reserve(&build->vertices, FW_MEM_RENDER, (size_t)build->vertices.count + surface->vertices.count);
    fw_mesh_vertex *vertices = build->vertices.items + piece.first_vertex;
    build->vertices.count += surface->vertices.count;
    convert_vertices(level, surface, look, mapping, vertices);

    float reach = fw_material_reach(look->desc);
    if (look->desc->billboard != FW_BILLBOARD_NONE) {
        reach += make_billboards(look->desc->billboard, vertices, surface->vertices.count);
    } else if (reach == 0 && look->desc->sides == FW_SIDES_FRONT) {
        piece.plane = find_plane(level, surface);
    }
    piece.bounds = fw_bounds_expand(surface->bounds, reach);
    fw_array_push(&build->pieces, FW_MEM_RENDER, piece);
}

static fw_section_build build_whole(const fw_level *level, const fw_look *looks, const fw_section_plan *plan) {
    fw_lightmap_atlas atlas = fw_build_lightmap_atlas(level, plan->side_limit);
    fw_section_build build = {.atlas = atlas.image};
    for (uint32_t i = 0; i < plan->surfaces->count; i++) {
        uint32_t lightmap = level->surfaces.items[plan->drawn_surfaces[i]].lightmap;
        fw_atlas_place place = lightmap == FW_LEVEL_NONE ? (fw_atlas_place){0} : atlas.places[lightmap];
        add_piece(&build, level, looks, plan->drawn_surfaces[i],
                  (light_mapping){place.is_placed, (float)place.x, (float)place.y, (float)atlas.image.width,
                                  (float)atlas.image.height});
    }
    fw_free(atlas.places);
    build.clumps = fw_join_pieces(level, looks, build.pieces.items, build.pieces.count);
    return build;
}

fw_section_build fw_build_section(const fw_level *level, const fw_look *looks, const fw_section_plan *plan,
                                  uint32_t section, uint32_t tile_limit) {
    if (plan->tile_side == 0) {
        return build_whole(level, looks, plan);
    }
    const uint32_t *surfaces = plan->drawn_surfaces + plan->surfaces[section].first;
    uint32_t count = plan->surfaces[section].count;
    fw_section_build build = {.places = FW_NEW_ARRAY(FW_MEM_RENDER, fw_tile_place, count)};
    build.atlas =
        fw_pack_lightmap_tiles(&(fw_tile_request){level, surfaces, count, plan->tile_side, tile_limit}, build.places);
    for (uint32_t i = 0; i < count; i++) {
        fw_tile_place place = build.places[i];
        add_piece(&build, level, looks, surfaces[i],
                  (light_mapping){place.tile != FW_LEVEL_NONE, place.x, place.y, 1, 1});
    }
    build.clumps = fw_join_pieces(level, looks, build.pieces.items, build.pieces.count);
    return build;
}

void fw_section_build_free(fw_section_build *build) {
    fw_array_free(&build->vertices);
    fw_array_free(&build->pieces);
    fw_clumps_free(&build->clumps);
    fw_free(build->atlas.pixels);
    fw_free(build->places);
    *build = (fw_section_build){0};
}
