// A Quake 3 map holds the entities of every game type. Those of free-for-all stay.
#include <stdio.h>
#include <string.h>

#include "classes/q3.h"

static bool lists_free_for_all(const char *game_types) {
    for (const char *word = game_types; *word;) {
        size_t length = strcspn(word, " ,\t");
        if (length == strlen("ffa") && fw_name_matches("ffa*", word)) {
            return true;
        }
        word += length > 0 ? length : 1;
    }
    return false;
}

static bool excludes(fw_world *world, const fw_key_value *pair) {
    if (fw_name_matches("notfree", pair->key)) {
        fw_value value = FW_STRING_VALUE(pair->value);
        return fw_convert_value(world, &value, FW_TYPE_INT) && value.integer != 0;
    }
    if (fw_name_matches("gametype", pair->key)) {
        return *pair->value && !lists_free_for_all(pair->value);
    }
    return fw_name_matches("!gametype", pair->key) && lists_free_for_all(pair->value);
}

// Reads the map's own keys, so that it works for a game's classes too. What is removed now never spawns.
static void remove_excluded(fw_world *world, const char *class_name) {
    for (fw_entity entity = FW_NO_ENTITY; !fw_entity_is_none(entity = fw_next_entity(world, entity));) {
        int count = 0;
        const fw_key_value *keys = fw_map_keys(world, fw_self_of(world, entity, class_name).entity, &count);
        for (int i = 0; i < count; i++) {
            if (excludes(world, &keys[i])) {
                fw_remove(world, entity);
            }
        }
    }
}

static void attach_model(fw_world *world, fw_entity mover, const char *model) {
    const fw_key_value keys[] = {{"model", model}, {"solid", "0"}};
    fw_entity prop = fw_spawn(world, "prop_dynamic", keys, 2);
    fw_set_parent(world, prop, mover);
    fw_set_local_pose(world, prop, (fw_pose){0});
}

static void attach_second_models(fw_world *world, const char *class_name) {
    for (fw_entity entity = FW_NO_ENTITY; !fw_entity_is_none(entity = fw_next_entity(world, entity));) {
        const fw_common *common = fw_common_of(world, entity);
        int count = 0;
        const fw_key_value *keys = fw_map_keys(world, fw_self_of(world, entity, class_name).entity, &count);
        for (int i = 0; i < count && common->has_brushes && !common->removed; i++) {
            if (same_text(keys[i].key, "model2") && *keys[i].value) {
                attach_model(world, entity, keys[i].value);
            }
        }
    }
}

// The key names one file, or an intro and then the file that repeats.
static void start_music(fw_self self) {
    int count = 0;
    const fw_key_value *keys = fw_map_keys(self.world, self.entity, &count);
    for (int i = 0; i < count; i++) {
        char first[FW_SOUND_NAME_SIZE] = "", second[FW_SOUND_NAME_SIZE] = "";
        _Static_assert(FW_SOUND_NAME_SIZE == 192, "the widths in the format");
        if (fw_name_matches("music", keys[i].key) && sscanf(keys[i].value, "%191s %191s", first, second) > 0) {
            fw_play_music(self.world, &(fw_music){*second ? second : first, .intro = *second ? first : NULL});
        }
    }
}

static void spawn_quake3_level(fw_self self) {
    remove_excluded(self.world, NULL);
    attach_second_models(self.world, NULL);
    start_music(self);
}

// Elsewhere these keys may mean something else to another class.
static void spawn_other_level(fw_self self) {
    remove_excluded(self.world, "q3_entity");
    attach_second_models(self.world, "q3_entity");
}

static const fw_field entity_fields[] = {
    // The level has acted on these.
    FW_UNUSED_KEY("notfree"),
    FW_UNUSED_KEY("gametype"),
    FW_UNUSED_KEY("!gametype"),
    FW_UNUSED_KEY("model2"),
    // These concern other game types, bots, the map compiler, or lights on movers.
    FW_UNUSED_KEY("notteam"),
    FW_UNUSED_KEY("notsingle"),
    FW_UNUSED_KEY("notq3a"),
    FW_UNUSED_KEY("notta"),
    FW_UNUSED_KEY("notbot"),
    FW_UNUSED_KEY("bot_notteam"),
    FW_UNUSED_KEY("color"),
    FW_UNUSED_KEY("light"),
};

void fw_register_q3_level(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "q3_entity",
                                    .help = "The base of Quake 3's classes. One with `notfree` set, a `gametype` "
                                            "without `ffa` or a `!gametype` with it is removed.",
                                    FW_FIELDS(entity_fields),
                                    .flags = FW_CLASS_ABSTRACT,
                                });
    fw_register_class(registry, &(fw_class){
                                    .name = "worldspawn",
                                    .base = "worldspawn",
                                    .help = "The level itself.",
                                    .flags = FW_CLASS_SPAWNS_FIRST,
                                    .spawn = spawn_other_level,
                                });
    fw_register_class(
        registry,
        &(fw_class){
            .name = "q3_worldspawn",
            .base = "worldspawn",
            .help = "A Quake 3 level. It plays its `music`, and removes every entity that is not for free-for-all; a "
                    "game with other game types gives it another `spawn`.",
            .spawn = spawn_quake3_level,
        });
}
