// Small maps written as text, baked, and looked at as the renderer would.
#pragma once

#include "bake/lighting.h"
#include "support/support.h"

typedef struct lit_map {
    fw_string world, entities;
    const char *content, *user; // Folders, made when first needed
    int threads;
    fw_vfs *vfs;
    fw_level *level;
    fw_lighting *lighting;
} lit_map;

void write_box(fw_string *text, fw_vec3 min, fw_vec3 max, const char *texture);
void add_world_box(lit_map *map, fw_vec3 min, fw_vec3 max, const char *texture);
// Six walls, 16 units thick, around this space.
void add_room(lit_map *map, fw_vec3 min, fw_vec3 max, const char *texture);
// Keys are written with ' for ".
void add_keys(fw_string *text, const char *keys);
void add_point_entity(lit_map *map, const char *class_name, const char *keys);
void add_content(lit_map *map, const char *name, const char *text);
void add_texture(lit_map *map, const char *name, const uint8_t rgb[3]);

// Writes maps/test.map and loads it, in place of what was loaded.
void load_lit_map(lit_map *map);
void start_baking(lit_map *map);
// Gives the finished level.
const fw_level *finish_baking(lit_map *map);
const fw_level *bake_map(lit_map *map);
void free_lit_map(lit_map *map);

// The filtered light at a point of the first surface that has it and faces that way.
fw_vec3 light_on(const lit_map *map, fw_vec3 point, fw_vec3 normal);
float floor_light(const lit_map *map, float x, float y);
uint64_t hash_light(const fw_level *lit);
