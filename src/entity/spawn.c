// From keys to living entities.
#include "base/text.h"
#include "entity/world.h"

static fw_entity_record *unspawned(const fw_world *world, fw_entity entity) {
    fw_entity_record *record = fw_record_of(world, entity);
    return record && !record->spawned && !record->common.removed ? record : NULL;
}

static void attach(fw_world *world, fw_entity_record *record) {
    if (!*record->common.parent_name) {
        return;
    }
    // Source writes "parent,attachment".
    char name[256];
    fw_copy_text(name, sizeof name, record->common.parent_name);
    name[strcspn(name, ",")] = 0;
    fw_entity parent = fw_find(world, name, NULL);
    if (!fw_set_parent(world, record->handle, parent) || fw_entity_is_none(parent)) {
        if (fw_first_warning(world, name, "parent")) {
            fw_warn_about(world, record, "its parent '%s' %s", name,
                          fw_entity_is_none(parent) ? "does not exist" : "would make a loop, or a chain over 64 deep");
        }
    }
}

static void spawn_one(fw_world *world, fw_entity_record *record) {
    record->spawned = true;
    if (record->type->desc.spawn) {
        record->type->desc.spawn(fw_self_for(world, record));
    }
}

void fw_spawn_entities(fw_world *world, const fw_entity *entities, int count) {
    for (int i = 0; i < count; i++) {
        fw_entity_record *record = unspawned(world, entities[i]);
        if (record) {
            attach(world, record);
        }
    }
    for (int early = 1; early >= 0; early--) {
        for (int i = 0; i < count; i++) {
            fw_entity_record *record = unspawned(world, entities[i]);
            if (record && (!early || (record->type->desc.flags & FW_CLASS_SPAWNS_FIRST))) {
                spawn_one(world, record);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        fw_entity_record *record = fw_record_of(world, entities[i]);
        if (record && record->spawned && !record->activated && !record->common.removed) {
            record->activated = true;
            if (record->type->desc.activate) {
                record->type->desc.activate(fw_self_for(world, record));
            }
        }
    }
}

static fw_entity spawn(fw_world *world, const char *classname, const fw_pose *pose, const fw_key_value *keys,
                       int key_count) {
    fw_entity entity = fw_create_entity(world, classname);
    for (int i = 0; i < key_count; i++) {
        fw_set_key(world, entity, keys[i].key, keys[i].value);
    }
    if (pose) {
        fw_set_pose(world, entity, *pose);
    }
    fw_spawn_entities(world, &entity, 1);
    return entity;
}

fw_entity fw_spawn(fw_world *world, const char *classname, const fw_key_value *keys, int key_count) {
    return spawn(world, classname, NULL, keys, key_count);
}

fw_entity fw_spawn_at(fw_world *world, const char *classname, fw_pose pose, const fw_key_value *keys, int key_count) {
    return spawn(world, classname, &pose, keys, key_count);
}

const fw_key_value *fw_map_keys(const fw_world *world, fw_entity entity, int *count) {
    const fw_entity_record *record = fw_record_of(world, entity);
    const fw_level *level = world->desc.level;
    fw_range keys = record && record->level_entity != FW_LEVEL_NONE ? level->entities.items[record->level_entity].keys
                                                                    : (fw_range){0};
    *count = (int)keys.count;
    return keys.count ? &level->keys.items[keys.first] : NULL;
}

static fw_entity create_from_level(fw_world *world, uint32_t number) {
    const fw_level *level = world->desc.level;
    const fw_level_entity *source = &level->entities.items[number];
    fw_entity entity =
        number == 0 ? FW_WORLD_ENTITY : fw_create_entity(world, fw_level_value(level, source, "classname", ""));
    fw_entity_record *record = fw_record_of(world, entity);
    if (!record) {
        return entity;
    }
    record->level_entity = number;
    // The name goes first for the sake of warnings, and the model because it decides what "angle" means.
    fw_set_key(world, entity, "targetname", fw_level_value(level, source, "targetname", ""));
    if (number > 0 && source->model != FW_LEVEL_NONE) {
        char model[16];
        fw_format(model, sizeof model, "*%u", source->model);
        fw_set_key(world, entity, "model", model);
    }
    for (uint32_t i = 0; i < source->keys.count; i++) {
        const fw_key_value *pair = &level->keys.items[source->keys.first + i];
        if (!record->common.has_brushes || !fw_name_equal(pair->key, "model")) {
            fw_set_key(world, entity, pair->key, pair->value);
        }
    }
    return entity;
}

void fw_world_spawn_level(fw_world *world) {
    uint32_t count = world->desc.level->entities.count;
    fw_entity *entities = FW_NEW_ARRAY(FW_MEM_ENTITIES, fw_entity, count);
    for (uint32_t i = 0; i < count; i++) {
        entities[i] = create_from_level(world, i);
    }
    fw_spawn_entities(world, entities, (int)count);
    fw_free(entities);
    fw_run_removals(world);
}
