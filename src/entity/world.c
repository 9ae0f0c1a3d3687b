#include "entity/world.h"

#include "base/text.h"

// Records never move. Each block of pages doubles the room, so a large world lies in few large blocks.
static uint32_t pages_in_block(uint32_t first_page) {
    return first_page ? first_page : 1;
}

static fw_entity_record *add_slot(fw_world *world) {
    uint32_t index = world->slot_count++;
    uint32_t page = index / FW_RECORDS_PER_PAGE;
    if (!world->pages[page]) {
        fw_entity_record *block =
            fw_alloc_aligned(FW_MEM_ENTITIES, pages_in_block(page) * FW_RECORDS_PER_PAGE * sizeof *block);
        for (uint32_t i = 0; i < pages_in_block(page); i++) {
            world->pages[page + i] = block + i * FW_RECORDS_PER_PAGE;
        }
    }
    fw_entity_record *record = fw_record_at(world, index);
    record->handle.index = index;
    return record;
}

static void *take_data(fw_world *world, const fw_entity_class *type) {
    if (type->desc.size == 0) {
        return NULL;
    }
    void **block = world->free_data[type->index];
    if (block) {
        world->free_data[type->index] = *block;
    } else {
        block = fw_arena_alloc(&world->data_arena, type->desc.size < sizeof *block ? sizeof *block : type->desc.size);
    }
    return memcpy(block, type->defaults, type->desc.size);
}

static void give_back_data(fw_world *world, const fw_entity_record *record) {
    if (record->data) {
        *(void **)record->data = world->free_data[record->type->index];
        world->free_data[record->type->index] = record->data;
    }
}

static const fw_entity_class *class_for(fw_world *world, const char *classname) {
    const fw_registry *registry = world->desc.registry;
    const fw_entity_class *type = NULL;
    if (world->desc.level->dialect == FW_DIALECT_QUAKE3) {
        char translated[128];
        fw_format(translated, sizeof translated, "q3_%s", classname);
        type = fw_find_class(registry, translated);
    }
    type = type ? type : fw_find_class(registry, classname);
    return type && !(type->desc.flags & FW_CLASS_ABSTRACT) ? type : NULL;
}

static fw_entity occupy(fw_world *world, fw_entity_record *record, const fw_entity_class *type, const char *classname) {
    fw_entity_record fresh = {
        .handle = {record->handle.index, record->handle.generation % UINT32_MAX + 1},
        .type = type ? type : world->desc.registry->classes.items[0],
        .common = {.classname = fw_keep_text(world, classname),
                   .name = "",
                   .target = "",
                   .damage_filter = "",
                   .parent_name = "",
                   .model = "",
                   .color = {255, 255, 255, 255},
                   .model_scale = 1},
        .alpha = 255,
        .brush_model = FW_LEVEL_NONE,
        .level_entity = FW_LEVEL_NONE,
        .first_child = FW_NO_INDEX,
        .think_place = FW_NO_INDEX,
        .mover_place = FW_NO_INDEX,
        .moved_tick = -1,
    };
    // The slot may still be in the watchers' lists.
    memcpy(fresh.changed, record->changed, sizeof fresh.changed);
    *record = fresh;
    record->data = take_data(world, record->type);
    fw_list_under_name(world, record, FW_BY_CLASSNAME, classname);
    world->entity_count++;
    fw_note_news(world, record);
    return record->handle;
}

static fw_entity_record *take_slot(fw_world *world) {
    if (world->first_free) {
        fw_entity_record *record = fw_record_at(world, world->first_free);
        world->first_free = record->next_free;
        return record;
    }
    return world->slot_count < FW_ENTITY_LIMIT ? add_slot(world) : NULL;
}

fw_entity fw_create_entity(fw_world *world, const char *classname) {
    if (world->ending) {
        return FW_NO_ENTITY;
    }
    bool reserved = fw_name_equal(classname, "player") || fw_name_equal(classname, "worldspawn");
    fw_entity_record *record = reserved ? NULL : take_slot(world);
    if (!record) {
        if (fw_first_warning(world, reserved ? classname : "", "cannot create")) {
            fw_warn("%s: cannot create '%s': %s", world->desc.level->path, classname,
                    reserved ? "only the engine makes those" : "the limit of 262144 entities is reached");
        }
        return FW_NO_ENTITY;
    }
    const fw_entity_class *type = class_for(world, classname);
    if (!type && fw_first_warning(world, classname, "unknown class")) {
        fw_warn("%s: unknown entity class '%s'", world->desc.level->path, classname);
    }
    return occupy(world, record, type, classname);
}

fw_entity fw_create_player_entity(fw_world *world, uint32_t slot) {
    return occupy(world, fw_record_at(world, slot), class_for(world, "player"), "player");
}

fw_world *fw_world_create(const fw_world_desc *desc) {
    fw_world *world = FW_NEW(FW_MEM_ENTITIES, fw_world);
    world->desc = *desc;
    world->tick = desc->first_tick;
    world->data_arena.tag = world->warnings.tag = FW_MEM_ENTITIES;
    world->free_data = FW_NEW_ARRAY(FW_MEM_ENTITIES, void *, desc->registry->classes.count);
    world->thinking.index = world->arriving.index = FW_NO_INDEX;
    fw_array_push(&world->connections, FW_MEM_ENTITIES, (fw_connection){0});
    fw_array_push(&world->listeners, FW_MEM_ENTITIES, (fw_listener_entry){0});
    fw_names_start(world);
    while (world->slot_count <= desc->player_slots) {
        add_slot(world);
    }
    occupy(world, fw_record_at(world, 0), class_for(world, "worldspawn"), "worldspawn");
    return world;
}

void fw_note_for(fw_world *world, fw_entity_record *record, fw_watcher watcher) {
    if (!record->changed[watcher]) {
        record->changed[watcher] = true;
        fw_array_push(&world->changes[watcher], FW_MEM_ENTITIES, record->handle.index);
    }
}

void fw_note_change(fw_world *world, fw_entity_record *record) {
    for (int watcher = 0; watcher < FW_WATCHER_COUNT; watcher++) {
        fw_note_for(world, record, (fw_watcher)watcher);
    }
}

void fw_note_news(fw_world *world, fw_entity_record *record) {
    fw_note_for(world, record, FW_WATCHER_CLIENTS);
}

void fw_mark_changed(fw_world *world, fw_entity entity) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        fw_note_news(world, record);
    }
}

static void mark_removed(fw_world *world, fw_entity_record *record) {
    if (!record->common.removed) {
        record->common.removed = true;
        fw_array_push(&world->removals, FW_MEM_ENTITIES, record->handle.index);
    }
}

void fw_remove(fw_world *world, fw_entity entity) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record && entity.index > world->desc.player_slots) {
        mark_removed(world, record);
    }
}

void fw_remove_player_entity(fw_world *world, fw_entity player) {
    mark_removed(world, fw_record_at(world, player.index));
}

static void call_destroy(fw_world *world, fw_entity_record *record) {
    if (record->spawned && record->type->desc.destroy) {
        record->spawned = false;
        record->type->desc.destroy(fw_self_for(world, record));
    }
}

static void vacate(fw_world *world, fw_entity_record *record) {
    while (record->first_child != FW_NO_INDEX) {
        fw_set_parent(world, fw_record_at(world, record->first_child)->handle, FW_NO_ENTITY);
    }
    fw_set_parent(world, record->handle, FW_NO_ENTITY);
    if (record->mover_place != FW_NO_INDEX) {
        world->movers.items[record->mover_place] = FW_NO_INDEX;
    }
    fw_cancel_think(fw_self_for(world, record));
    fw_drop_connections(world, record);
    fw_list_under_name(world, record, FW_BY_NAME, "");
    fw_list_under_name(world, record, FW_BY_CLASSNAME, "");
    fw_note_change(world, record);
    give_back_data(world, record);
    record->type = NULL;
    world->entity_count--;
    if (!fw_is_player_slot(world, record->handle.index)) {
        record->next_free = world->first_free;
        world->first_free = record->handle.index;
    }
}

void fw_run_removals(fw_world *world) {
    // A class's last call may remove more, and may still look at the others that go in this tick.
    for (uint32_t i = 0; i < world->removals.count; i++) {
        call_destroy(world, fw_record_at(world, world->removals.items[i]));
    }
    for (uint32_t i = 0; i < world->removals.count; i++) {
        vacate(world, fw_record_at(world, world->removals.items[i]));
    }
    world->removals.count = 0;
}

void fw_world_destroy(fw_world *world) {
    world->ending = true;
    for (uint32_t i = world->slot_count; i-- > 0;) {
        if (fw_record_at(world, i)->type) {
            call_destroy(world, fw_record_at(world, i));
        }
    }
    for (uint32_t page = 0; page < FW_COUNT(world->pages); page += pages_in_block(page)) {
        fw_free(world->pages[page]);
    }
    for (int watcher = 0; watcher < FW_WATCHER_COUNT; watcher++) {
        fw_array_free(&world->changes[watcher]);
    }
    fw_arena_free(&world->data_arena);
    fw_free(world->free_data);
    fw_array_free(&world->removals);
    fw_array_free(&world->movers);
    fw_array_free(&world->thinks);
    fw_array_free(&world->connections);
    fw_array_free(&world->listeners);
    fw_array_free(&world->recipients);
    fw_queue_free(&world->queue);
    fw_name_map_free(&world->warnings);
    fw_names_free(&world->names);
    fw_free(world);
}

const fw_common *fw_common_of(const fw_world *world, fw_entity entity) {
    const fw_entity_record *record = fw_record_of(world, entity);
    return record ? &record->common : NULL;
}

// The entity's class, or the nearest that it descends from, with this name. A NULL name matches any.
static const fw_entity_class *class_in_descent(const fw_entity_record *record, const char *class_name) {
    const fw_entity_class *type = record ? record->type : NULL;
    while (type && class_name && !fw_name_equal(type->desc.name, class_name)) {
        type = type->base;
    }
    return type;
}

fw_self fw_self_of(fw_world *world, fw_entity entity, const char *class_name) {
    const fw_entity_record *record = fw_record_of(world, entity);
    return record && class_in_descent(record, class_name) ? fw_self_for(world, record) : (fw_self){.world = world};
}

void *fw_added_data(fw_self self, const char *class_name) {
    const fw_entity_class *type = class_in_descent(fw_record_of(self.world, self.entity), class_name);
    return type && type->desc.added_size ? (char *)self.data + type->added_offset : NULL;
}

const fw_class *fw_base_of(fw_self self, const char *class_name) {
    static const fw_class nothing;
    const fw_entity_class *type = class_in_descent(fw_record_of(self.world, self.entity), class_name);
    return type && type->base ? &type->base->desc : &nothing;
}

fw_entity fw_next_entity(const fw_world *world, fw_entity previous) {
    for (uint32_t i = fw_entity_is_none(previous) ? 0 : previous.index + 1; i < world->slot_count; i++) {
        if (fw_record_at(world, i)->type) {
            return fw_record_at(world, i)->handle;
        }
    }
    return FW_NO_ENTITY;
}

void *fw_world_user(const fw_world *world) {
    return world->desc.user;
}

int64_t fw_tick(const fw_world *world) {
    return world->tick;
}

float fw_tick_interval(const fw_world *world) {
    return (float)(1 / world->desc.tick_rate);
}

int64_t fw_ticks_in(const fw_world *world, float seconds) {
    return (fw_moments_in(seconds, world->desc.tick_rate) + FW_MOMENTS_PER_TICK - 1) / FW_MOMENTS_PER_TICK;
}

float fw_random_float(fw_world *world, float low, float high) {
    return fw_random_between(&world->random, low, high);
}

int fw_random_int(fw_world *world, int low, int high) {
    return high <= low ? low
                       : (int)(low + (int64_t)(fw_random_next(&world->random) % (uint64_t)((int64_t)high - low + 1)));
}
