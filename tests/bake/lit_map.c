#include "lit_map.h"

#include "bake/stored_visibility.h"
#include "base/hash.h"
#include "base/log.h"
#include "formats/image.h"

void write_box(fw_string *text, fw_vec3 min, fw_vec3 max, const char *texture) {
    const fw_vec3 faces[6][3] = {
        {min, {min.x, max.y, min.z}, {min.x, min.y, max.z}}, {max, {max.x, max.y, min.z}, {max.x, min.y, max.z}},
        {min, {min.x, min.y, max.z}, {max.x, min.y, min.z}}, {max, {min.x, max.y, max.z}, {max.x, max.y, min.z}},
        {min, {max.x, min.y, min.z}, {min.x, max.y, min.z}}, {max, {max.x, min.y, max.z}, {min.x, max.y, max.z}},
    };
    fw_string_format(text, "{\n");
    for (size_t i = 0; i < 6; i++) {
        for (size_t j = 0; j < 3; j++) {
            fw_string_format(text, "( %g %g %g ) ", faces[i][j].x, faces[i][j].y, faces[i][j].z);
        }
        fw_string_format(text, "%s%s\n", texture, strchr(texture, ' ') ? "" : " 0 0 0 1 1");
    }
    fw_string_format(text, "}\n");
}

void add_world_box(lit_map *map, fw_vec3 min, fw_vec3 max, const char *texture) {
    write_box(&map->world, min, max, texture);
}

void add_room(lit_map *map, fw_vec3 min, fw_vec3 max, const char *texture) {
    fw_bounds out = fw_bounds_expand((fw_bounds){min, max}, 16);
    add_world_box(map, out.min, fw_v3(out.max.x, out.max.y, min.z), texture);
    add_world_box(map, fw_v3(out.min.x, out.min.y, max.z), out.max, texture);
    add_world_box(map, fw_v3(out.min.x, out.min.y, min.z), fw_v3(min.x, out.max.y, max.z), texture);
    add_world_box(map, fw_v3(max.x, out.min.y, min.z), fw_v3(out.max.x, out.max.y, max.z), texture);
    add_world_box(map, fw_v3(min.x, out.min.y, min.z), fw_v3(max.x, min.y, max.z), texture);
    add_world_box(map, fw_v3(min.x, max.y, min.z), fw_v3(max.x, out.max.y, max.z), texture);
}

void add_keys(fw_string *text, const char *keys) {
    for (; *keys; keys++) {
        fw_string_append(text, *keys == '\'' ? "\"" : keys, 1);
    }
    fw_string_append(text, "\n", 1);
}

void add_point_entity(lit_map *map, const char *class_name, const char *keys) {
    fw_string_format(&map->entities, "{\n\"classname\" \"%s\"\n", class_name);
    add_keys(&map->entities, keys);
    fw_string_format(&map->entities, "}\n");
}

static const char *content_of(lit_map *map) {
    map->content = map->content ? map->content : scratch_folder();
    return map->content;
}

void add_content(lit_map *map, const char *name, const char *text) {
    write_text_file(content_of(map), name, text);
}

void add_texture(lit_map *map, const char *name, const uint8_t rgb[3]) {
    char path[FW_VFS_PATH_SIZE];
    fw_format(path, sizeof path, "textures/%s.png", name);
    fw_bytes file = fw_encode_png(rgb, 1, 1);
    write_file(content_of(map), path, file.data, file.size);
    fw_free(file.data);
}

static void unload(lit_map *map) {
    fw_lighting_stop(map->lighting);
    map->lighting = NULL;
    fw_level_destroy(map->level);
    if (map->vfs) {
        fw_vfs_destroy(map->vfs);
    }
}

void load_lit_map(lit_map *map) {
    unload(map);
    fw_string text = {0};
    fw_string_format(&text, "{\n\"classname\" \"worldspawn\"\n%s}\n%s", map->world.items,
                     map->entities.items ? map->entities.items : "");
    add_content(map, "maps/test.map", text.items);
    fw_array_free(&text);
    fw_error error;
    map->vfs = fw_vfs_create();
    require(fw_vfs_mount_folder(map->vfs, map->content, &error) &&
                (!map->user || fw_vfs_mount_user_folder(map->vfs, map->user, &error)),
            "%s", error.message);
    map->level = fw_load_baked_level(map->vfs, "test", &error);
    require(map->level, "%s", error.message);
}

void start_baking(lit_map *map) {
    load_lit_map(map);
    map->lighting = fw_lighting_start(&(fw_lighting_desc){map->level, map->vfs, .threads = map->threads});
}

const fw_level *finish_baking(lit_map *map) {
    require(map->lighting && fw_lighting_wait(map->lighting, 500), "the bake did not finish");
    fw_log_drain();
    fw_lighting_update(map->lighting);
    return fw_lighting_level(map->lighting);
}

const fw_level *bake_map(lit_map *map) {
    start_baking(map);
    return finish_baking(map);
}

void free_lit_map(lit_map *map) {
    unload(map);
    fw_array_free(&map->world);
    fw_array_free(&map->entities);
    *map = (lit_map){0};
}

static fw_vec3 filter(const fw_level *level, const fw_lightmap *lightmap, fw_vec3 uv) {
    float x = uv.x * (float)lightmap->width - 0.5f, y = uv.y * (float)lightmap->height - 0.5f;
    fw_vec3 sum = {0};
    for (size_t corner = 0; corner < 4; corner++) {
        size_t column = (size_t)x + corner % 2, row = (size_t)y + corner / 2;
        require(column < lightmap->width && row < lightmap->height, "a texel outside the lightmap is read");
        const uint8_t *texel = lightmap->pixels + 3 * (row * lightmap->width + column);
        sum = fw_add_scaled(sum, fw_v3(texel[0], texel[1], texel[2]),
                            (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row)));
    }
    return fw_scale(sum, level->light_scale / 255);
}

static bool find_uv(const fw_vertex *vertices, const uint32_t *corners, fw_vec3 point, fw_vec3 normal, fw_vec3 *uv) {
    fw_vec3 first = vertices[corners[0]].position;
    fw_vec3 facing =
        fw_cross(fw_sub(vertices[corners[1]].position, first), fw_sub(vertices[corners[2]].position, first));
    if (fw_dot(fw_normalize(facing), normal) < 0.9f ||
        fabsf(fw_dot(fw_sub(point, first), fw_normalize(facing))) > 1.5f) {
        return false;
    }
    *uv = fw_v3(0, 0, 0);
    for (size_t i = 0; i < 3; i++) {
        fw_vec3 next = fw_sub(vertices[corners[(i + 1) % 3]].position, point),
                last = fw_sub(vertices[corners[(i + 2) % 3]].position, point);
        float share = fw_dot(fw_cross(next, last), facing) / fw_dot(facing, facing);
        if (share < -1e-6f) {
            return false;
        }
        *uv = fw_add_scaled(*uv, fw_v3(vertices[corners[i]].lightmap_uv[0], vertices[corners[i]].lightmap_uv[1], 0),
                            share);
    }
    return true;
}

fw_vec3 light_on(const lit_map *map, fw_vec3 point, fw_vec3 normal) {
    const fw_level *level = fw_lighting_level(map->lighting);
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        for (uint32_t index = 0; surface->lightmap != FW_LEVEL_NONE && index < surface->indices.count; index += 3) {
            fw_vec3 uv;
            if (find_uv(&level->vertices.items[surface->vertices.first],
                        &level->indices.items[surface->indices.first + index], point, normal, &uv)) {
                return filter(level, &level->lightmaps.items[surface->lightmap], uv);
            }
        }
    }
    test_fail(__FILE__, __LINE__, "no lit surface is at %g %g %g", point.x, point.y, point.z);
}

float floor_light(const lit_map *map, float x, float y) {
    return light_on(map, fw_v3(x, y, 0), fw_v3(0, 0, 1)).x;
}

uint64_t hash_light(const fw_level *lit) {
    uint64_t hash = FW_HASH_START;
    for (uint32_t i = 0; i < lit->lightmaps.count; i++) {
        const fw_lightmap *page = &lit->lightmaps.items[i];
        hash = fw_hash_file(hash, page->pixels, (size_t)3 * page->width * page->height);
    }
    const fw_light_grid *grid = &lit->light_grid;
    return !grid->probes ? hash
                         : fw_hash_file(hash, (const uint8_t *)grid->probes,
                                        sizeof(fw_light_probe) * grid->size[0] * grid->size[1] * grid->size[2]);
}
