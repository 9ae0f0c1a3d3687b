#include "stage.h"

static void fly(fw_projectile *projectile, fw_player_move *move) {
    (void)projectile;
    (void)move;
}

fw_registry *cargo_registry(void) {
    static const fw_field fields[] = {
        FW_STRING(cargo, label, .flags = FW_NETWORKED),
        FW_TICK(cargo, due, .flags = FW_NETWORKED),
        FW_INT(cargo, count, .flags = FW_NETWORKED),
        FW_INT(cargo, secret, .flags = FW_NETWORKED | FW_OWNER_ONLY),
        FW_INT(cargo, guess, .flags = FW_PREDICTED),
        FW_INT(cargo, private_count),
        FW_FLOAT(cargo, exact, .flags = FW_NETWORKED),
        FW_FLOAT(cargo, coarse, .flags = FW_NETWORKED, .precision = 0.1f),
        FW_VEC3(cargo, aim, .flags = FW_NETWORKED, .precision = 0.25f),
        FW_ANGLES(cargo, tilt, .flags = FW_NETWORKED),
        FW_COLOR(cargo, tint, .flags = FW_NETWORKED),
        FW_ENTITY(cargo, friend, .flags = FW_NETWORKED),
        FW_BOOL(cargo, open, .flags = FW_NETWORKED),
    };
    fw_registry *registry = fw_registry_create();
    fw_register_class(registry, &(fw_class){.name = "crate", .size = sizeof(cargo), FW_FIELDS(fields)});
    fw_register_class(registry, &(fw_class){.name = "rocket", .base = "crate", .simulate = fly});
    fw_register_class(registry, &(fw_class){.name = "player", .base = "crate"});
    return registry;
}

fw_level *row_of_rooms(void) {
    fw_level *level = fw_level_create("maps/rooms.bsp");
    fw_visibility *visibility = &level->visibility;
    uint8_t *rows = fw_arena_alloc(&level->arena, ROOMS);
    fw_array_push(&visibility->leaves, FW_MEM_LEVEL, (fw_vis_leaf){.cluster = FW_LEVEL_NONE});
    for (int room = 0; room < ROOMS; room++) {
        fw_plane start = {{1, 0, 0}, (float)(room * ROOM_LENGTH)};
        fw_array_push(&visibility->nodes, FW_MEM_LEVEL,
                      (fw_vis_node){start, room + 1 < ROOMS ? room + 1 : ~ROOMS, ~room});
        fw_array_push(&visibility->leaves, FW_MEM_LEVEL, (fw_vis_leaf){.cluster = (uint32_t)room});
        rows[room] = (uint8_t)(7 << room >> 1);
    }
    visibility->cluster_count = ROOMS;
    visibility->row_size = 1;
    visibility->rows = rows;
    fw_array_push(&level->materials, FW_MEM_LEVEL, (fw_material){.name = "textures/base/floor"});
    return level;
}

static uint32_t layout_of(const stage *s, const char *name, fw_layout_kind kind) {
    const fw_entity_class *type = fw_find_class(s->registry, name);
    return type ? fw_layout_number(s->schema, type, kind) : 0;
}

stage stage_of(fw_registry *registry, fw_level *level) {
    stage s = {.registry = registry, .schema = fw_schema_build(registry), .level = level};
    s.publisher = fw_publisher_create(s.schema, level, &(fw_world_info){EPOCH, 64, FIRST_TICK, 64});
    s.crate = layout_of(&s, "crate", FW_LAYOUT_ENTITY);
    s.rocket = layout_of(&s, "rocket", FW_LAYOUT_PROJECTILE);
    s.player = layout_of(&s, "player", FW_LAYOUT_PLAYER);
    s.owner = layout_of(&s, "player", FW_LAYOUT_OWNER);
    next_round(&s);
    return s;
}

stage make_stage(void) {
    return stage_of(cargo_registry(), row_of_rooms());
}

void free_stage(stage *s) {
    fw_publisher_destroy(s->publisher);
    fw_schema_destroy(s->schema);
    fw_registry_destroy(s->registry);
    fw_level_destroy(s->level);
}

void next_round(stage *s) {
    fw_publisher_begin(s->publisher, ++s->stamp);
}

fw_vec3 in_room(int room) {
    return fw_v3(((float)room + 0.5f) * ROOM_LENGTH, 0, 0);
}

void place_object(stage *s, uint32_t object, fw_vec3 origin) {
    fw_object_set_audience(s->publisher, object,
                           &(fw_audience){.bounds = fw_bounds_expand((fw_bounds){origin, origin}, 16)});
}

void set_crate(stage *s, uint32_t object, fw_vec3 origin, int count) {
    fw_entity_state state = {.loose_pose.origin = origin, .is_loose = true, .model = "models/crate.glb"};
    fw_object_set(s->publisher, object, &state, &(cargo){.count = count});
    place_object(s, object, origin);
}

uint32_t add_crate(stage *s, fw_vec3 origin, int count) {
    uint32_t object = fw_object_add(s->publisher, s->crate);
    set_crate(s, object, origin, count);
    return object;
}

fw_replica *replica_of(const stage *s, const fw_registry *registry) {
    fw_buffer_of_bytes world = {0};
    fw_write_world(&world, s->publisher);
    fw_reader message = fw_reader_of(world.items, world.count);
    assert_int_equal(fw_read_u8(&message), FW_MESSAGE_WORLD);
    fw_error error;
    fw_replica *replica = fw_replica_create(&message, registry, &error);
    require(replica, "%s", error.message);
    fw_array_free(&world);
    return replica;
}

viewer make_viewer(stage *s) {
    return (viewer){.subscriber = fw_subscribe(s->publisher), .replica = replica_of(s, s->registry)};
}

void free_viewer(viewer *v) {
    fw_unsubscribe(v->subscriber);
    fw_replica_destroy(v->replica);
    fw_snapshot_free(&v->snapshot);
}

void look_from(viewer *v, fw_vec3 eye) {
    fw_subscriber_look(v->subscriber, &(fw_viewpoints){1, {eye}});
}

fw_written_snapshot deliver(viewer *v, fw_vec3 eye, size_t budget) {
    look_from(v, eye);
    fw_written_snapshot written = fw_subscriber_write(v->subscriber, &(fw_command_timing){0}, budget);
    assert_int_equal(fw_replica_decode(v->replica, written.bytes, &v->snapshot), FW_DECODED);
    assert_int_equal(v->snapshot.updates.count, written.updates);
    assert_true(fw_replica_store(v->replica, &v->snapshot));
    fw_subscriber_take_receipt(v->subscriber, written.label, true);
    return written;
}

bool has_object(const viewer *v, uint32_t object) {
    return !fw_replica_version(v->replica, object, UINT32_MAX).is_absent;
}

cargo cargo_of(const viewer *v, uint32_t object, void *state) {
    union {
        fw_entity_state entity;
        fw_owner_state owner;
    } unwanted;
    cargo data = {0};
    require(has_object(v, object), "object %u is absent", object);
    fw_replica_unpack(v->replica, fw_replica_version(v->replica, object, UINT32_MAX), state ? state : &unwanted, &data);
    return data;
}

fw_reader mutated(fw_random *random, fw_reader bytes) {
    uint32_t way = fw_random_below(random, 8), size = (uint32_t)bytes.size;
    size = way == 0 ? fw_random_below(random, size) : size;
    uint8_t *copy = memcpy(fw_alloc(FW_MEM_GENERAL, size), bytes.data, size);
    for (uint32_t i = 0; way > 2 && i < way - 2; i++) {
        copy[fw_random_below(random, size)] ^= (uint8_t)(1 << fw_random_below(random, 8));
    }
    if (way == 1 || way == 2) {
        for (uint32_t i = fw_random_below(random, size), end = i + 6; i < end && i < size; i++) {
            copy[i] = way == 1 ? 0 : (uint8_t)fw_random_next(random);
        }
    }
    return fw_reader_of(copy, size);
}
