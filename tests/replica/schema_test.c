#include <float.h>

#include "replica/tables.h"
#include "stage.h"

static cargo send_once(uint32_t layout_place, const void *sent, const cargo *data, void *got) {
    stage s = make_stage();
    viewer v = make_viewer(&s);
    const uint32_t layouts[] = {s.crate, s.player, s.owner, s.rocket};
    uint32_t object = fw_object_add(s.publisher, layouts[layout_place]);
    fw_object_set(s.publisher, object, sent, data);
    place_object(&s, object, in_room(0));
    deliver(&v, in_room(0), AMPLE);
    cargo arrived = cargo_of(&v, object, got);
    // Texts go with the replica, so equal ones are swapped for the sender's.
    if (layout_place != FW_LAYOUT_OWNER) {
        size_t offset = layout_place == FW_LAYOUT_ENTITY   ? offsetof(fw_entity_state, model)
                        : layout_place == FW_LAYOUT_PLAYER ? offsetof(fw_player_state, model)
                                                           : offsetof(fw_projectile_state, model);
        const char *model = *(const char *const *)((const char *)sent + offset);
        const char **got_model = (const char **)((char *)got + offset);
        assert_string_equal(*got_model, model ? model : "");
        *got_model = model;
    }
    if (layout_place == FW_LAYOUT_ENTITY) {
        const char *clip = ((const fw_entity_state *)sent)->playback.clip;
        assert_string_equal(((fw_entity_state *)got)->playback.clip, clip ? clip : "");
        ((fw_entity_state *)got)->playback.clip = clip;
    }
    assert_string_equal(arrived.label, data->label ? data->label : "");
    arrived.label = data->label;
    free_viewer(&v);
    free_stage(&s);
    return arrived;
}

// These name no members, so one that is added to a struct stops the build until it is given here, and then fails the
// test until it is in its table.
// clang-format off
static const fw_entity_state full_entity = {
    {{1, 2, 3}, {45, 270, -720}}, true, {1, {2, -3, 4}}, {5.1f, 6, 7},
    {INT64_C(1) << 40, 5, {{6.1f, 7, 8}, {9, 1, 2}}, {{3, 4, 5}, {6, 7, 8}}, FW_TRAJECTORY_SWING},
    true, true, 3, 4, {5, 6}, {7, 8}, {9, 1}, "models/a", 2, {{-3, -4, -5.1f}, {6, 7, 8}}, 2, true, {1, 2, 3, 4}, -5,
    true, 1.1f, 2, 3, 4, {"wave", INT64_C(1) << 41, 5.1f, -6, true}};
static const fw_player_state full_player = {
    {1, 2, 3}, 180, -45, 4, 5, 6, true, true, true, true, 7, {8, 9}, "models/b", {1, 2, 3, 4}, 5, {6, 7}, {8, 9, 1}, 1};
static const fw_projectile_state full_projectile = {{{1.1f, 2, 3}, {4, 5, 6}}, {7, 8, 9}, 1, 2, {3, 4}, "models/c"};
#define NEAR_PROP(n) {{n, 2}, {{3.1f, 4, 5}, {6, 7, 8}}, {9, 1, 2}, {3, 4, 5}, 6, 8, true}
static const fw_owner_state full_owner = {
    INT64_C(1) << 35,
    {{1, 2},
     {{1.1f, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 2, 3}, {4, 5}, FW_MOVE_NOCLIP, 6, 7, 8, 9, true, true, 1, 2, 3, 4, 5, {6, 7, 8}, 9, {1, 2, 3}},
     {{1, 2, 3, 4, 5}, 6, 7, 8, true, true, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
      29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, true},
     {.buttons = 0x80000001}, {1, 2, 3}, {4, 5}, 6, true, {7, 8}},
    1, 2, 3, {4, 5, 6}, 7, {8, 9, 1},
    {{NEAR_PROP(1), NEAR_PROP(2), NEAR_PROP(3), NEAR_PROP(4)}, {{1, 2, 3}, {4, 5, 6}}, true}, true};
// clang-format on

static void every_member_of_the_engines_structs_arrives(void **state) {
    (void)state;
    const void *const sent[] = {&full_entity, &full_player, &full_owner, &full_projectile};
    for (uint32_t kind = 0; kind < FW_LAYOUT_KINDS; kind++) {
        size_t size = fw_engine_fields((fw_layout_kind)kind).size;
        void *got = memset(fw_alloc(FW_MEM_GENERAL, size), 0xff, size);
        send_once(kind, sent[kind], &(cargo){0}, got);
        assert_memory_equal(got, sent[kind], size);
        fw_free(got);
    }
}

static void owners_get_their_fields_exactly_and_others_get_theirs_rounded(void **state) {
    (void)state;
    const cargo sent = {"Tea",        -5,     1,   2, 3, 4, -0.0f, 0.26f, {1.1f, -1.2f, 0}, {0.123f, 400, 0},
                        {9, 8, 7, 6}, {5, 4}, true};
    fw_owner_state got;
    for (uint32_t kind = 0; kind < FW_LAYOUT_KINDS; kind++) {
        static const fw_owner_state zeros;
        cargo data = send_once(kind, &zeros, &sent, &got);
        bool is_owner = kind >= FW_LAYOUT_OWNER;
        assert_true(data.due == -5 && data.count == 1 && data.private_count == 0 && signbit(data.exact));
        assert_true(data.secret == 2 * is_owner && data.guess == 3 * is_owner);
        assert_true(data.coarse == (is_owner ? 0.26f : 3 * 0.1f));
        assert_true(fw_vec3_equal(data.aim, is_owner ? sent.aim : fw_v3(1, -1.25f, 0)));
        assert_true(data.tilt.pitch == 0.123f && data.tilt.yaw == 400 && data.tint.a == 6 && data.open);
        assert_true(fw_entity_equal(data.friend, sent.friend));
    }
}

static void multiples_of_a_step_and_exact_floats_arrive_to_the_bit(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    uint32_t object = add_crate(&s, in_room(0), 0);
    fw_random random = {5};
    for (int round = 0; round < 3000; round++, next_round(&s)) {
        float steps = (float)((int32_t)fw_random_next(&random) >> (10 + round % 20));
        cargo sent = {.coarse = steps * 0.1f, .exact = fw_finite_float((uint32_t)fw_random_next(&random))};
        fw_entity_state got, entity = {.loose_pose = {{steps * FW_PLACE_STEP, 0, 0}, {0, steps * FW_ANGLE_STEP, 0}}};
        fw_object_set(s.publisher, object, &entity, &sent);
        deliver(&v, in_room(0), AMPLE);
        cargo data = cargo_of(&v, object, &got);
        assert_true(data.coarse == sent.coarse && fw_bits_of_float(data.exact) == fw_bits_of_float(sent.exact));
        assert_memory_equal(&got.loose_pose, &entity.loose_pose, sizeof(fw_pose));
    }
    free_viewer(&v);
    free_stage(&s);
}

static void numbers_that_are_not_finite_or_huge_arrive_finite(void **state) {
    (void)state;
    fw_entity_state got, sent = {.loose_pose.origin = {NAN, FLT_MAX, -INFINITY}};
    cargo data = send_once(FW_LAYOUT_ENTITY, &sent, &(cargo){.exact = INFINITY, .coarse = NAN, .tilt.yaw = NAN}, &got);
    assert_true(data.exact == 0 && data.coarse == 0 && data.tilt.yaw == 0);
    assert_true(fw_vec3_equal(got.loose_pose.origin, fw_v3(0, 0x1p26f, -0x1p26f)));
}

typedef struct later_cargo {
    int added;
    bool open;
    float count, coarse;
    const char *label;
} later_cargo;

static void fields_bind_by_name_and_type_when_the_tables_differ(void **state) {
    (void)state;
    static const fw_field fields[] = {
        FW_INT(later_cargo, added, .flags = FW_NETWORKED),
        FW_BOOL(later_cargo, open, .flags = FW_NETWORKED),
        FW_FLOAT(later_cargo, count, .flags = FW_NETWORKED),
        FW_FLOAT(later_cargo, coarse, .flags = FW_NETWORKED, .precision = 8),
        FW_STRING(later_cargo, label, .flags = FW_NETWORKED),
    };
    fw_registry *later = fw_registry_create();
    fw_register_class(later, &(fw_class){.name = "barrel"});
    fw_register_class(later, &(fw_class){.name = "crate", .size = sizeof(later_cargo), FW_FIELDS(fields)});
    stage s = make_stage();
    viewer v = {.subscriber = fw_subscribe(s.publisher), .replica = replica_of(&s, later)};
    uint32_t crate = add_crate(&s, in_room(0), 0), rocket = fw_object_add(s.publisher, s.rocket);
    cargo sent = {.label = "Tea", .count = 7, .coarse = 0.5f, .aim = {1, 2, 3}, .open = true};
    fw_object_set(s.publisher, crate, &full_entity, &sent);
    fw_object_set(s.publisher, rocket, &full_projectile, &sent);
    place_object(&s, rocket, in_room(0));
    deliver(&v, in_room(0), AMPLE);

    fw_entity_state entity;
    later_cargo got = {.added = 11, .count = 12};
    fw_replica_unpack(v.replica, fw_replica_version(v.replica, crate, 1), &entity, &got);
    assert_true(got.added == 11 && got.count == 12 && got.open && got.coarse == 0.5f && entity.team == -5);
    assert_string_equal(got.label, "Tea");
    fw_projectile_state projectile;
    fw_version version = fw_replica_version(v.replica, rocket, 1);
    const fw_layout *layout = fw_layout_at(fw_replica_schema(v.replica), version.layout);
    assert_true(!layout->type && layout->kind == FW_LAYOUT_PROJECTILE);
    assert_string_equal(layout->class_name, "rocket");
    fw_replica_unpack(v.replica, version, &projectile, NULL);
    assert_int_equal(projectile.serial, 2);
    free_viewer(&v);
    free_stage(&s);
    fw_registry_destroy(later);
}

static void an_engine_table_of_another_release_binds_too(void **state) {
    (void)state;
    static const fw_wire_field fields[] = {
        {"team", FW_TYPE_INT, 0, .is_hot = true},
        {"skeleton", 99, 4, .words = 5},
        {"visible", FW_TYPE_INT, 24, .order = 7},
        {"loose_pose.origin", FW_TYPE_VEC3, 28, .step = 2},
    };
    const struct {
        int team, skeleton[5], visible;
        fw_vec3 origin;
    } sent = {3, {1, 2, 3, 4, 5}, 1, {2, 4, 6}};
    fw_schema *other = FW_NEW(FW_MEM_NET, fw_schema);
    other->engine[FW_LAYOUT_ENTITY] = fw_schema_make_table(other, fields, FW_COUNT(fields));
    fw_schema_add_layout(other, (fw_layout){FW_LAYOUT_ENTITY, "crate", NULL}, fw_schema_make_table(other, NULL, 0));
    stage s = {.registry = cargo_registry(), .schema = other, .level = row_of_rooms()};
    s.publisher = fw_publisher_create(other, s.level, &(fw_world_info){.tick_rate = 64});
    next_round(&s);
    viewer v = make_viewer(&s);
    uint32_t object = fw_object_add(s.publisher, 0);
    fw_object_set(s.publisher, object, &sent, NULL);
    place_object(&s, object, in_room(0));
    deliver(&v, in_room(0), AMPLE);
    fw_entity_state got = full_entity;
    cargo_of(&v, object, &got);
    assert_true(got.team == 3 && !got.visible && got.brush_model == 0 &&
                fw_vec3_equal(got.loose_pose.origin, sent.origin));
    assert_string_equal(got.model, "");
    free_viewer(&v);
    free_stage(&s);
}

static void a_class_with_too_many_fields_is_named_and_sends_the_first(void **state) {
    (void)state;
    typedef struct wide {
        fw_vec3 a[99], b[99], c[99], d[99];
    } wide;
    static const fw_field fields[] = {
        FW_VEC3(wide, a[0], .key = "a", .count = 99, .flags = FW_NETWORKED),
        FW_VEC3(wide, b[0], .key = "b", .count = 99, .flags = FW_NETWORKED),
        FW_VEC3(wide, c[0], .key = "c", .count = 99, .flags = FW_NETWORKED),
        FW_VEC3(wide, d[0], .key = "d", .count = 99, .flags = FW_NETWORKED),
    };
    fw_registry *registry = fw_registry_create();
    fw_register_class(registry, &(fw_class){.name = "crate", .size = sizeof(wide), FW_FIELDS(fields)});
    capture_log();
    stage s = stage_of(registry, row_of_rooms());
    assert_contains(captured_log(), "the class 'crate' has over 1024 networked numbers: 'd45'");
    viewer v = make_viewer(&s);
    wide sent = {.d[43].z = 1, .d[44].x = 2}, got = {0};
    fw_entity_state entity = {0};
    uint32_t object = fw_object_add(s.publisher, s.crate);
    fw_object_set(s.publisher, object, &entity, &sent);
    place_object(&s, object, in_room(0));
    deliver(&v, in_room(0), AMPLE);
    fw_replica_unpack(v.replica, fw_replica_version(v.replica, object, 1), &entity, &got);
    assert_true(got.d[43].z == 1 && got.d[44].x == 0);
    free_viewer(&v);
    free_stage(&s);
}

// The sample is a world message and five snapshots, each after its size. They have every kind of update and event.
static void what_protocol_1_recorded_still_decodes(void **state) {
    (void)state;
    enum {
        RETURNED,
        REMOVED,
        IDLE,
        FIGURE = 64,
        OWNER = 128
    };
    fw_bytes bytes;
    fw_error error;
    require(fw_os_read_file(TEST_SOURCE_DIR "/tests/replica/protocol_1.bin", 1 << 20, &bytes, &error), "%s",
            error.message);
    fw_registry *registry = cargo_registry();
    viewer v = {0};
    for (fw_reader file = fw_reader_of(bytes.data, bytes.size); fw_reader_left(&file) > 0;) {
        size_t size = fw_read_u32(&file);
        fw_reader part = fw_reader_of(fw_read_span(&file, size), size);
        if (v.replica) {
            assert_int_equal(fw_replica_decode(v.replica, part, &v.snapshot), FW_DECODED);
            assert_true(fw_replica_store(v.replica, &v.snapshot));
        } else {
            v.replica = fw_replica_create(&part, registry, &error);
            require(v.replica, "%s", error.message);
        }
    }
    fw_player_state figure;
    fw_owner_state owner;
    assert_true(cargo_of(&v, RETURNED, NULL).count == 100 && !has_object(&v, REMOVED) &&
                cargo_of(&v, IDLE, NULL).count == 9);
    assert_string_equal(cargo_of(&v, FIGURE, &figure).label, "Second");
    assert_true(fw_vec3_equal(figure.origin, fw_v3(100, 2, 3)) && figure.yaw == 90 && figure.on_ground);
    assert_int_equal(cargo_of(&v, OWNER, &owner).secret, 100);
    assert_true(owner.tick == 1100 && owner.player.move.velocity.x == 0.1f * 100 && owner.player.params.gravity == 800);
    require(v.snapshot.events.items.count == 2, "the events are missing");
    const fw_game_event *events = v.snapshot.events.items.items;
    assert_string_equal(events[0].text, "textures/base/floor");
    assert_true(events[0].origin.x == 100 && events[0].values[0] == 319.5f && events[1].origin.x == 10.125f);
    free_viewer(&v);
    fw_registry_destroy(registry);
    fw_free(bytes.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_of_the_engines_structs_arrives),
        cmocka_unit_test(owners_get_their_fields_exactly_and_others_get_theirs_rounded),
        cmocka_unit_test(multiples_of_a_step_and_exact_floats_arrive_to_the_bit),
        cmocka_unit_test(numbers_that_are_not_finite_or_huge_arrive_finite),
        cmocka_unit_test(fields_bind_by_name_and_type_when_the_tables_differ),
        cmocka_unit_test(an_engine_table_of_another_release_binds_too),
        cmocka_unit_test(a_class_with_too_many_fields_is_named_and_sends_the_first),
        cmocka_unit_test(what_protocol_1_recorded_still_decodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
