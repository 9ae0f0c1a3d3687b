#include "net/fragments.h"
#include "stage.h"

// With a gap, the client lacks one of the two states that make a trend, and the plain difference must do.
static void steady_motion_costs_less_once_two_states_in_a_row_have_arrived(void **state) {
    (void)state;
    stage s = make_stage();
    viewer steady = make_viewer(&s), gapped = make_viewer(&s);
    for (int i = 0; i < 100; i++) {
        add_crate(&s, in_room(0), 0);
    }
    for (int round = 0; round < 40; round++, next_round(&s)) {
        float along = 3.0f * (float)(round < 30 ? round : 30); // They stop dead, against their trend
        fw_vec3 place = fw_add(in_room(0), fw_v3(along, -along, along));
        for (uint32_t i = 0; i < 100; i++) {
            set_crate(&s, i, place, 0);
        }
        size_t size = deliver(&steady, in_room(0), AMPLE).bytes.size;
        fw_entity_state got;
        cargo_of(&steady, 99, &got);
        assert_vec3_near(got.loose_pose.origin, place, 0);
        if (round % 2) {
            look_from(&gapped, in_room(0));
            continue;
        }
        size_t gapped_size = deliver(&gapped, in_room(0), AMPLE).bytes.size;
        cargo_of(&gapped, 99, &got);
        assert_vec3_near(got.loose_pose.origin, place, 0);
        // A crate that keeps its trend costs a bit for each of its nine hot words, and three more.
        assert_true(round < 2 || round > 30 || (size < 170 && gapped_size > 400));
    }
    free_viewer(&steady);
    free_viewer(&gapped);
    free_stage(&s);
}

static void subscribers_with_one_baseline_share_each_encoding(void **state) {
    (void)state;
    stage s = make_stage();
    viewer viewers[12];
    for (int i = 0; i < 12; i++) {
        viewers[i] = make_viewer(&s);
    }
    for (int i = 0; i < 300; i++) {
        add_crate(&s, in_room(0), 0);
    }
    for (int round = 0; round < 3; round++, next_round(&s)) {
        uint64_t before = fw_publisher_encodings(s.publisher);
        for (uint32_t i = 0; i < 200; i++) {
            set_crate(&s, i, in_room(0), round);
        }
        for (int i = 0; i < 12; i++) {
            if (round == 1 && i % 2) {
                look_from(&viewers[i], in_room(0));
            } else {
                deliver(&viewers[i], in_room(0), AMPLE);
            }
        }
        static const uint64_t expected[] = {300, 200, 400};
        assert_int_equal(fw_publisher_encodings(s.publisher) - before, expected[round]);
    }
    for (int i = 0; i < 12; i++) {
        assert_int_equal(cargo_of(&viewers[i], 199, NULL).count, 2);
        free_viewer(&viewers[i]);
    }
    free_stage(&s);
}

static void far_things_go_later_yet_nothing_starves(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    uint32_t sends[41] = {0}, last[41] = {0}, longest_wait = 0;
    for (int i = 0; i < 41; i++) {
        add_crate(&s, in_room(0), 0);
    }
    for (int round = 1; round <= 400; round++, next_round(&s)) {
        for (uint32_t i = 0; i < 41; i++) {
            set_crate(&s, i, fw_v3((float)i * 200, (float)round, 0), round);
        }
        fw_object_set_audience(s.publisher, 40, &(fw_audience){.kind = FW_AUDIENCE_OWNER, .owner = v.subscriber});
        fw_written_snapshot written = deliver(&v, fw_v3(-10, 0, 0), 80);
        assert_true(written.bytes.size <= 80 && written.updates + written.postponed == 41);
        for (uint32_t i = 0; i < v.snapshot.updates.count; i++) {
            sends[v.snapshot.updates.items[i].object]++;
            last[v.snapshot.updates.items[i].object] = s.stamp;
        }
        for (int i = 0; i < 41; i++) {
            longest_wait = s.stamp - last[i] > longest_wait ? s.stamp - last[i] : longest_wait;
        }
    }
    assert_int_equal(sends[40], 400);
    assert_true(sends[0] > 2 * sends[10] && sends[10] > 2 * sends[39]);
    assert_in_range(longest_wait, 5, 64);
    assert_int_equal(deliver(&v, fw_v3(-10, 0, 0), 0).updates, 1);
    free_viewer(&v);
    free_stage(&s);
}

static void a_payload_never_exceeds_what_the_transport_takes(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    static char label[FW_TEXT_LIMIT + 100];
    memset(label, 'x', sizeof label - 1);
    for (int i = 0; i < 10; i++) {
        uint32_t object = fw_object_add(s.publisher, s.rocket);
        fw_object_set(s.publisher, object, &(fw_projectile_state){.age = i}, &(cargo){.label = label});
        fw_object_set_audience(s.publisher, object, &(fw_audience){.kind = FW_AUDIENCE_OWNER, .owner = v.subscriber});
    }
    uint32_t last = 0, updates = 0;
    for (int i = 0; i < 20000; i++) {
        last = add_crate(&s, in_room(0), i);
    }
    for (int round = 0; round < 40; round++, next_round(&s)) {
        fw_publish_event(s.publisher, &(fw_game_event){.name = label, .text = label}, v.subscriber, NULL);
        fw_written_snapshot written = deliver(&v, in_room(0), SIZE_MAX);
        assert_true(written.bytes.size <= FW_PAYLOAD_LIMIT);
        updates += written.updates;
    }
    assert_int_equal(updates, 20010);
    assert_int_equal(strlen(cargo_of(&v, 9, NULL).label), FW_TEXT_LIMIT);
    assert_int_equal(cargo_of(&v, last, NULL).count, 19999);
    free_viewer(&v);
    free_stage(&s);
}

static void a_baseline_lasts_through_minutes_out_of_sight(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    uint32_t crate = add_crate(&s, in_room(0), 5);
    size_t whole = deliver(&v, in_room(0), AMPLE).bytes.size;
    for (int round = 0; round < 8000; round++) {
        next_round(&s);
        set_crate(&s, crate, in_room(0), 7999 - round);
        assert_int_equal(deliver(&v, in_room(5), AMPLE).updates, round == 0);
    }
    assert_false(has_object(&v, crate));
    next_round(&s);
    assert_true(deliver(&v, in_room(0), AMPLE).bytes.size < whole / 2);
    fw_entity_state got;
    assert_int_equal(cargo_of(&v, crate, &got).count, 0);
    assert_string_equal(got.model, "models/crate.glb");
    free_viewer(&v);
    free_stage(&s);
}

static void every_viewpoint_adds_to_what_is_seen(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    for (int room = -1; room < ROOMS; room++) {
        add_crate(&s, in_room(room), 0);
    }
    fw_subscriber_look(v.subscriber, &(fw_viewpoints){2, {in_room(0), in_room(6)}});
    for (int room = -1; room < ROOMS; room++) {
        assert_int_equal(fw_subscriber_sees(v.subscriber, (uint32_t)room + 1), room <= 1 || room >= 5);
    }
    s.level->visibility.rows = NULL;
    next_round(&s);
    assert_int_equal(deliver(&v, in_room(0), AMPLE).updates, ROOMS + 1);
    free_viewer(&v);
    free_stage(&s);
}

static void an_owner_who_leaves_is_forgotten(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    uint32_t crate = add_crate(&s, in_room(0), 0);
    fw_object_set_audience(s.publisher, crate, &(fw_audience){.kind = FW_AUDIENCE_OWNER, .owner = v.subscriber});
    look_from(&v, in_room(0));
    uint32_t old_label = fw_subscriber_write(v.subscriber, &(fw_command_timing){0}, AMPLE).label;
    free_viewer(&v);
    v = make_viewer(&s);
    next_round(&s);
    assert_int_equal(deliver(&v, in_room(0), AMPLE).updates, 0);
    next_round(&s);
    place_object(&s, crate, in_room(0));
    look_from(&v, in_room(0));
    fw_subscriber_write(v.subscriber, &(fw_command_timing){0}, AMPLE);
    fw_subscriber_take_receipt(v.subscriber, old_label, true);
    next_round(&s);
    assert_int_equal(deliver(&v, in_room(0), AMPLE).updates, 1);
    free_viewer(&v);
    free_stage(&s);
}

static void temporary_events_wait_for_the_next_snapshot_of_those_who_may_see_them(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v[3] = {make_viewer(&s), make_viewer(&s), make_viewer(&s)};
    fw_game_event event = {"spark", {3, 1},       {4, 2},         .origin = {500.3f, -7, 0.06f},
                           "Hot",   {1, 2, 3, 4}, {0, -1.5f, NAN}};
    fw_publish_event(s.publisher, &event, NULL, v[1].subscriber);
    fw_publish_event(s.publisher, &(fw_game_event){.name = "whisper", .origin = in_room(7)}, v[1].subscriber, NULL);
    for (int i = 0; i < 3; i++) {
        look_from(&v[i], in_room(i));
    }
    next_round(&s);
    for (int i = 0; i < 3; i++) {
        deliver(&v[i], in_room(i), AMPLE);
        assert_int_equal(v[i].snapshot.events.items.count, i < 2);
    }
    const fw_game_event *got = v[0].snapshot.events.items.items;
    assert_string_equal(got->name, "spark");
    assert_string_equal(got->text, "Hot");
    assert_vec3_near(got->origin, event.origin, 0.11);
    assert_true(got->temporary && got->entity.index == 3 && got->other.generation == 2 && got->color.a == 4);
    assert_true(got->values[1] == -1.5f && got->values[2] == 0);
    assert_string_equal(v[1].snapshot.events.items.items->name, "whisper");
    next_round(&s);
    for (int i = 0; i < 3; i++) {
        deliver(&v[i], in_room(i), AMPLE);
        assert_int_equal(v[i].snapshot.events.items.count, 0);
        free_viewer(&v[i]);
    }
    free_stage(&s);
}

static void a_footstep_of_a_player_in_the_snapshot_takes_few_bytes(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    fw_player_state player = {.origin = {900, 1200, -300}, .entity = {9, 1}};
    uint32_t object = fw_object_add(s.publisher, s.player);
    size_t sizes[3];
    for (int round = 0; round < 3; round++, next_round(&s)) {
        player.origin.x += 5;
        if (round == 2) {
            fw_game_event step = {"footstep", player.entity, .origin = player.origin, "textures/base/floor",
                                  .values = {319.7f, 64}};
            fw_publish_event(s.publisher, &step, NULL, NULL);
        }
        fw_object_set(s.publisher, object, &player, &(cargo){0});
        place_object(&s, object, player.origin);
        sizes[round] = deliver(&v, in_room(0), AMPLE).bytes.size;
    }
    assert_in_range(sizes[2] - sizes[1], 5, 9);
    const fw_game_event *got = v.snapshot.events.items.items;
    assert_true(fw_entity_equal(got->entity, player.entity) && fw_vec3_equal(got->origin, player.origin));
    assert_string_equal(got->text, "textures/base/floor");
    assert_true(got->values[0] == 319.7f && got->values[1] == 64);
    free_viewer(&v);
    free_stage(&s);
}

static void a_copy_has_every_change_and_outlives_the_publisher(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    uint32_t kept = add_crate(&s, in_room(0), 1), removed = add_crate(&s, in_room(0), 2);
    add_crate(&s, in_room(0), 3);
    for (int round = 0; round < 2; round++) {
        fw_snapshot_clear(&v.snapshot);
        look_from(&v, in_room(0));
        fw_subscriber_copy(v.subscriber, &v.snapshot);
        v.snapshot.stamp = s.stamp;
        assert_int_equal(v.snapshot.updates.count, 3 - round);
        if (round == 0) {
            assert_true(fw_replica_store(v.replica, &v.snapshot));
            fw_publisher_begin(s.publisher, s.stamp);
            fw_object_set(s.publisher, kept, &(fw_entity_state){0}, &(cargo){.label = "new"});
            fw_object_remove(s.publisher, removed);
            fw_publish_event(s.publisher, &(fw_game_event){.name = "land", .origin = in_room(1)}, NULL, NULL);
        }
    }
    fw_unsubscribe(v.subscriber);
    fw_publisher_destroy(s.publisher);
    v.subscriber = NULL;
    s.publisher = NULL;
    assert_true(fw_replica_store(v.replica, &v.snapshot));
    assert_string_equal(cargo_of(&v, kept, NULL).label, "new");
    assert_false(has_object(&v, removed));
    assert_string_equal(v.snapshot.events.items.items[0].name, "land");
    free_viewer(&v);
    free_stage(&s);
}

static void a_second_of_versions_is_kept_and_steady_play_allocates_nothing(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    uint32_t moving = add_crate(&s, in_room(0), 0), brief = add_crate(&s, in_room(0), 0);
    uint64_t allocations = 0;
    for (int round = 1; round <= 600; round++, next_round(&s)) {
        allocations = round == 300 ? fw_memory_usage_of(FW_MEM_NET).allocations : allocations;
        set_crate(&s, moving, fw_v3(100, (float)round, 0), round);
        fw_object_remove(s.publisher, brief);
        brief = add_crate(&s, in_room(round % ROOMS), round);
        fw_publish_event(s.publisher, &(fw_game_event){.name = "spark", .origin = in_room(0)}, NULL, NULL);
        deliver(&v, in_room(round % 2), AMPLE);
    }
    assert_int_equal(fw_memory_usage_of(FW_MEM_NET).allocations, allocations);
    for (fw_stamp stamp = 1; stamp <= 600; stamp++) {
        assert_int_equal(fw_replica_version(v.replica, moving, stamp).stamp, stamp >= 600 - 64 ? stamp : 0);
    }
    free_viewer(&v);
    free_stage(&s);
}

static void the_timing_of_commands_arrives_and_other_maps_are_told_apart(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    look_from(&v, in_room(0));
    fw_reader bytes = fw_subscriber_write(v.subscriber, &(fw_command_timing){true, FIRST_TICK + 40, 3}, AMPLE).bytes;
    assert_int_equal(fw_replica_decode(v.replica, bytes, &v.snapshot), FW_DECODED);
    assert_true(v.snapshot.timing.is_known && v.snapshot.timing.tick == FIRST_TICK + 40 &&
                v.snapshot.timing.arrival == 3);
    const fw_world_info *info = fw_replica_info(v.replica);
    assert_true(info->epoch == EPOCH && info->tick_rate == 64 && info->first_tick == FIRST_TICK &&
                info->player_slots == 64);
    assert_int_equal(fw_replica_decode(v.replica, fw_reader_of("\x08", 1), &v.snapshot), FW_DECODING_OTHER_MAP);
    assert_int_equal(fw_replica_decode(v.replica, fw_reader_of(NULL, 0), &v.snapshot), FW_DECODING_MALFORMED);
    free_viewer(&v);
    free_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_motion_costs_less_once_two_states_in_a_row_have_arrived),
        cmocka_unit_test(subscribers_with_one_baseline_share_each_encoding),
        cmocka_unit_test(far_things_go_later_yet_nothing_starves),
        cmocka_unit_test(a_payload_never_exceeds_what_the_transport_takes),
        cmocka_unit_test(a_baseline_lasts_through_minutes_out_of_sight),
        cmocka_unit_test(every_viewpoint_adds_to_what_is_seen),
        cmocka_unit_test(an_owner_who_leaves_is_forgotten),
        cmocka_unit_test(temporary_events_wait_for_the_next_snapshot_of_those_who_may_see_them),
        cmocka_unit_test(a_footstep_of_a_player_in_the_snapshot_takes_few_bytes),
        cmocka_unit_test(a_copy_has_every_change_and_outlives_the_publisher),
        cmocka_unit_test(a_second_of_versions_is_kept_and_steady_play_allocates_nothing),
        cmocka_unit_test(the_timing_of_commands_arrives_and_other_maps_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
