#include "stream/shortcuts.h"

#include "base/name_map.h"
#include "base/text.h"

enum {
    REACHED_LIMIT = 32, // Entities followed from one entrance
    KEYS_READ = 128,    // Of each
    NAME_SIZE = 128,
    SHORTCUT_LIMIT = 16384,
};

typedef struct search {
    const fw_level *level;
    fw_name_map first_named;
    uint32_t *next_named;
    struct {
        uint32_t entity;
        bool is_exit;
    } reached[REACHED_LIMIT];
    uint32_t reached_count;
} search;

static void reach_named(search *self, const char *name, bool is_exit) {
    uint32_t entity = FW_LEVEL_NONE;
    fw_name_map_get(&self->first_named, name, &entity);
    for (uint32_t tried = 0; entity != FW_LEVEL_NONE && tried < REACHED_LIMIT; tried++) {
        uint32_t place = 0;
        while (place < self->reached_count && self->reached[place].entity != entity) {
            place++;
        }
        if (place < self->reached_count) {
            self->reached[place].is_exit |= is_exit;
        } else if (place < REACHED_LIMIT) {
            self->reached[place].entity = entity;
            self->reached[place].is_exit = is_exit;
            self->reached_count++;
        }
        entity = self->next_named[entity];
    }
}

static void follow(search *self, uint32_t place) {
    const fw_level_entity *entity = &self->level->entities.items[self->reached[place].entity];
    const char *class = fw_level_value(self->level, entity, "classname", "");
    if (fw_name_equal(class, "point_teleport") || fw_name_equal(class, "point_viewcontrol")) {
        self->reached[place].is_exit = true;
        return;
    }
    bool teleports = fw_name_equal(class, "trigger_teleport") || fw_name_equal(class, "target_teleporter");
    for (uint32_t i = 0; i < entity->keys.count && i < KEYS_READ; i++) {
        const fw_key_value *pair = &self->level->keys.items[entity->keys.first + i];
        char name[NAME_SIZE];
        if (fw_name_equal(pair->key, "target")) {
            reach_named(self, pair->value, teleports);
        } else if (fw_name_starts_with(pair->key, "On") &&
                   fw_format(name, sizeof name, "%.*s", (int)strcspn(pair->value, ",\x1b"), pair->value)) {
            reach_named(self, name, false);
        }
    }
}

static void add_exits(search *self, uint32_t entrance, fw_shortcuts *found) {
    const fw_level *level = self->level;
    const fw_level_entity *entities = level->entities.items;
    self->reached[0].entity = entrance;
    self->reached[0].is_exit = false;
    self->reached_count = 1;
    for (uint32_t i = 0; i < self->reached_count; i++) {
        follow(self, i);
    }
    fw_bounds bounds = fw_bounds_move(level->models.items[entities[entrance].model].bounds,
                                      fw_level_entity_pose(level, &entities[entrance]).origin);
    for (uint32_t i = 0; i < self->reached_count; i++) {
        if (self->reached[i].is_exit) {
            fw_vec3 exit = fw_level_entity_pose(level, &entities[self->reached[i].entity]).origin;
            fw_array_push(found, FW_MEM_RENDER, (fw_shortcut){bounds, exit});
        }
    }
}

fw_shortcuts fw_find_shortcuts(const fw_level *level) {
    search self = {.level = level,
                   .first_named = {.tag = FW_MEM_RENDER},
                   .next_named = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, level->entities.count)};
    for (uint32_t i = 1; i < level->entities.count; i++) {
        const char *name = fw_level_value(level, &level->entities.items[i], "targetname", "");
        self.next_named[i] = FW_LEVEL_NONE;
        if (*name) {
            fw_name_map_get(&self.first_named, name, &self.next_named[i]);
            fw_name_map_set(&self.first_named, name, i);
        }
    }
    fw_shortcuts found = {0};
    for (uint32_t i = 1; i < level->entities.count && found.count < SHORTCUT_LIMIT; i++) {
        if (level->entities.items[i].model != FW_LEVEL_NONE) {
            add_exits(&self, i, &found);
        }
    }
    fw_name_map_free(&self.first_named);
    fw_free(self.next_named);
    return found;
}
