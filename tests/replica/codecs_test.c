#include "replica/bits.h"
#include "replica/commands.h"
#include "stage.h"

static fw_reader after_kind(const fw_buffer_of_bytes *bytes, fw_world_message kind) {
    fw_reader message = fw_reader_of(bytes->items, bytes->count);
    assert_int_equal(fw_read_u8(&message), kind);
    return message;
}

static void numbers_of_every_size_and_order_read_back(void **state) {
    (void)state;
    fw_buffer_of_bytes bytes = {0};
    fw_bit_writer out = fw_bits_replace(&bytes);
    size_t size = 0;
    for (uint32_t i = 0; i < 32 * 64; i++) {
        uint32_t number = (UINT32_MAX >> i / 64) + i / 32 % 2;
        fw_put_number(&out, number, i % 32);
        size += fw_number_size(number, i % 32);
    }
    assert_int_equal(fw_bits_written(&out), size);
    fw_bits_finish(&out);
    fw_bit_reader in = {bytes.items, bytes.count, 0, false};
    for (uint32_t i = 0; i < 32 * 64; i++) {
        assert_int_equal(fw_get_number(&in, i % 32), (UINT32_MAX >> i / 64) + i / 32 % 2);
    }
    assert_true(fw_bits_ended_well(&in));
    assert_true(fw_get_number(&in, 0) == 0 && in.failed);
    fw_array_free(&bytes);
}

static void texts_keep_their_case_and_stop_at_the_limit(void **state) {
    (void)state;
    fw_texts texts = {0};
    assert_int_equal(fw_texts_add(&texts, "ab", 2), 1);
    assert_int_equal(fw_texts_add(&texts, "Ab", 2), 2);
    assert_int_equal(fw_texts_find(&texts, "abc", 2), 1);
    assert_int_equal(fw_texts_find(&texts, "a", 1), FW_NO_TEXT);
    texts.bytes = FW_TEXTS_LIMIT - 33;
    assert_int_equal(fw_texts_add(&texts, "cd", 2), FW_NO_TEXT);
    assert_int_equal(fw_texts_add(&texts, "c", 1), 3);
    assert_int_equal(fw_texts_add(&texts, "Ab", 2), 2);
    assert_int_equal(fw_fitting_length("a\xe2\x82\xac", 3), 1);
    fw_texts_free(&texts);
}

static float any_float(fw_random *random) {
    uint32_t bits = (uint32_t)fw_random_next(random);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void random_batch(fw_random *random, fw_command_batch *batch) {
    *batch = (fw_command_batch){.epoch = 200, .count = fw_random_below(random, FW_COMMANDS_PER_PAYLOAD + 1)};
    fw_sent_command sent = {
        .command = {(uint32_t)fw_random_next(random), .tick = (int64_t)(fw_random_next(random) >> 17)}};
    for (uint32_t i = 0; i < batch->count; i++) {
        fw_user_command *command = &sent.command;
        command->number++;
        command->tick += 1 + fw_random_below(random, 5) / 4;
        if (fw_random_below(random, 2)) {
            *command = (fw_user_command){command->number,
                                         command->tick,
                                         {any_float(random), any_float(random), -0.0f},
                                         any_float(random),
                                         NAN,
                                         320,
                                         (uint32_t)fw_random_next(random),
                                         (uint8_t)(i * 9)};
            sent.view_serial = -(int)i;
            sent.seen = (fw_view_time){(int64_t)i - 1, command->tick - 3, any_float(random), any_float(random)};
        }
        batch->items[i] = sent;
    }
}

static void commands_arrive_to_the_bit(void **state) {
    (void)state;
    fw_random random = {1};
    fw_buffer_of_bytes bytes = {0};
    for (int trial = 0; trial < 500; trial++) {
        fw_command_batch sent, got;
        random_batch(&random, &sent);
        fw_write_commands(&bytes, &sent);
        fw_reader payload = fw_reader_of(bytes.items, bytes.count);
        assert_true(fw_read_commands(&payload, &got) && got.epoch == 200 && got.count == sent.count);
        for (uint32_t i = 0; i < got.count; i++) {
            const fw_sent_command *a = &sent.items[i], *b = &got.items[i];
            assert_true(a->command.number == b->command.number && a->view_serial == b->view_serial);
            assert_memory_equal(&a->command.tick, &b->command.tick,
                                offsetof(fw_user_command, impulse) + 1 - offsetof(fw_user_command, tick));
            assert_memory_equal(&a->seen, &b->seen, sizeof(fw_view_time));
        }
    }
    fw_array_free(&bytes);
}

static void ticks_that_are_out_of_range_or_do_not_rise_are_refused(void **state) {
    (void)state;
    static const int64_t ticks[][2] = {{0, INT64_C(1) << 48}, {-1, 0}, {5, 5}, {5, 4}, {0, (INT64_C(1) << 48) + 1},
                                       {INT64_MIN, INT64_MAX}};
    fw_buffer_of_bytes bytes = {0};
    for (size_t i = 0; i < FW_COUNT(ticks); i++) {
        fw_command_batch batch = {.count = 2, .items = {{.command.tick = ticks[i][0]}, {.command.tick = ticks[i][1]}}};
        fw_write_commands(&bytes, &batch);
        fw_reader payload = fw_reader_of(bytes.items, bytes.count);
        assert_int_equal(fw_read_commands(&payload, &batch), i == 0);
    }
    fw_array_free(&bytes);
}

// It names no members, so one that is added stops the build until it is given here.
static const fw_effect_entry full_effect = {{5, 6},
                                            true,
                                            {{1, -2, 3.5f},
                                             true,
                                             FW_LAUNCH_TIMED,
                                             {4, 5, 6},
                                             7,
                                             true,
                                             0.1f,
                                             FW_TELEPORT_BY,
                                             {{8, 9, 1e9f}, {-0.0f, 2, 3}},
                                             true,
                                             true,
                                             {4, 5, 6},
                                             true,
                                             1.5f}};
static const fw_game_event full_event = {
    "Hurt", {1, 2}, {3, 4}, {5, 6}, {0.1f, 1e20f, -3}, "a\tb", {7, 8, 9, 1}, {1, 0, -2.5f, 0, 0, 0, 0, 65536}, true};

static void effects_and_events_read_back_exactly(void **state) {
    (void)state;
    fw_buffer_of_bytes bytes = {0};
    fw_effect_entry effect;
    fw_write_effect_entry(&bytes, &full_effect);
    fw_reader message = after_kind(&bytes, FW_MESSAGE_EFFECT);
    assert_true(fw_read_effect_entry(&message, &effect));
    assert_memory_equal(&effect, &full_effect, sizeof effect);

    fw_event_list list = {0};
    fw_write_event(&bytes, &full_event);
    message = after_kind(&bytes, FW_MESSAGE_EVENT);
    assert_true(fw_read_event(&message, &list));
    const fw_game_event *got = list.items.items;
    assert_string_equal(got->name, "Hurt");
    assert_string_equal(got->text, "a\tb");
    assert_memory_equal(&got->entity, &full_event.entity, 3 * sizeof(fw_entity) + sizeof(fw_vec3));
    assert_memory_equal(got->values, full_event.values, sizeof got->values);
    assert_true(got->color.r == 7 && got->color.a == 1 && got->temporary);
    for (int i = 0; i < FW_EVENTS_PER_SNAPSHOT; i++) {
        fw_event_list_add(&list, &(fw_game_event){.name = "more"});
    }
    assert_int_equal(list.items.count, FW_EVENTS_PER_SNAPSHOT);
    assert_string_equal(list.items.items[1].text, "");
    fw_event_list_free(&list);
    fw_array_free(&bytes);
}

static void a_roster_name_arrives_as_one_printable_line(void **state) {
    (void)state;
    fw_buffer_of_bytes bytes = {0};
    fw_roster_entry got, sent = {{{3, 4}, "Zo\xc3\xab\n\x1b[2J\t\xff", true, 2, -70000, 5, 120}, true};
    fw_write_roster_entry(&bytes, &sent);
    fw_reader message = after_kind(&bytes, FW_MESSAGE_ROSTER);
    assert_true(fw_read_roster_entry(&message, &got) && got.has_left && got.info.is_bot && got.info.entity.index == 3);
    assert_true(got.info.team == 2 && got.info.score == -70000 && got.info.deaths == 5 && got.info.ping == 120);
    assert_string_equal(got.info.name, "Zo\xc3\xab ?[2J ?");
    memset(sent.info.name, 'x', sizeof sent.info.name);
    fw_write_roster_entry(&bytes, &sent);
    message = after_kind(&bytes, FW_MESSAGE_ROSTER);
    assert_true(fw_read_roster_entry(&message, &got));
    assert_int_equal(strlen(got.info.name), FW_PLAYER_NAME_SIZE - 1);
    fw_array_free(&bytes);
}

static void user_messages_and_resyncs_read_back(void **state) {
    (void)state;
    static uint8_t data[FW_USER_MESSAGE_LIMIT + 1] = {1, 0, 2};
    static const size_t sizes[] = {0, 3, FW_USER_MESSAGE_LIMIT, FW_USER_MESSAGE_LIMIT + 1};
    fw_buffer_of_bytes bytes = {0};
    for (size_t i = 0; i < FW_COUNT(sizes); i++) {
        fw_user_message got;
        fw_write_user_message(&bytes, &(fw_user_message){"Score", i ? data : NULL, sizes[i], {2, 3}});
        fw_reader message = after_kind(&bytes, FW_MESSAGE_USER);
        assert_int_equal(fw_read_user_message(&message, &got), sizes[i] <= FW_USER_MESSAGE_LIMIT);
        assert_string_equal(got.name, "Score");
        assert_true(got.size == sizes[i] && got.recipient.generation == 3 && memcmp(got.data, data, got.size) == 0);
    }
    uint32_t stamp;
    fw_write_resync(&bytes, 0x81020304);
    fw_reader message = after_kind(&bytes, FW_MESSAGE_RESYNC);
    assert_true(fw_read_resync(&message, &stamp) && stamp == 0x81020304);
    assert_false(fw_read_resync(&message, &stamp));
    fw_array_free(&bytes);
}

static bool read_any(int kind, fw_reader *bytes) {
    if (kind == 0) {
        fw_command_batch batch;
        bool is_read = fw_read_commands(bytes, &batch);
        assert_true(batch.count <= FW_COMMANDS_PER_PAYLOAD);
        return is_read;
    }
    fw_read_u8(bytes);
    fw_effect_entry effect;
    fw_roster_entry roster;
    fw_user_message user;
    fw_event_list list = {0};
    bool is_read = kind == 1   ? fw_read_effect_entry(bytes, &effect)
                   : kind == 2 ? fw_read_event(bytes, &list)
                   : kind == 3 ? fw_read_roster_entry(bytes, &roster)
                               : fw_read_user_message(bytes, &user);
    assert_true(!is_read || kind != 1 ||
                (fw_vec3_is_finite(effect.effect.push) && effect.effect.launch_mode <= FW_LAUNCH_TIMED));
    assert_true(!is_read || kind != 2 || (list.items.count == 1 && fw_vec3_is_finite(list.items.items->origin)));
    assert_true(!is_read || kind != 3 || !strpbrk(roster.info.name, "\n\r\x1b"));
    assert_true(!is_read || kind != 4 || strlen(user.name) + user.size < bytes->size);
    fw_event_list_free(&list);
    return is_read;
}

static void mutated_messages_are_refused_or_harmless(void **state) {
    (void)state;
    fw_random random = {2};
    fw_buffer_of_bytes samples[5] = {0};
    fw_command_batch batch;
    random_batch(&random, &batch);
    fw_write_commands(&samples[0], &batch);
    fw_write_effect_entry(&samples[1], &full_effect);
    fw_write_event(&samples[2], &full_event);
    fw_write_roster_entry(&samples[3], &(fw_roster_entry){.info.name = "Someone"});
    fw_write_user_message(&samples[4], &(fw_user_message){.name = "Score", .data = "abc", .size = 3});
    for (int kind = 0; kind < 5; kind++) {
        int refused = 0;
        for (int trial = 0; trial < 4000; trial++) {
            fw_reader bytes = mutated(&random, fw_reader_of(samples[kind].items, samples[kind].count));
            refused += !read_any(kind, &bytes);
            fw_free((void *)bytes.data);
        }
        assert_in_range(refused, 400, 3999);
        fw_array_free(&samples[kind]);
    }
}

static bool use_snapshot(fw_replica *replica, fw_reader payload, fw_snapshot *snapshot) {
    if (fw_replica_decode(replica, payload, snapshot) != FW_DECODED) {
        assert_true(snapshot->updates.count == 0 && snapshot->events.items.count == 0);
        return false;
    }
    assert_true(fw_replica_store(replica, snapshot));
    for (uint32_t i = 0; i < snapshot->updates.count; i++) {
        fw_version version = fw_replica_version(replica, snapshot->updates.items[i].object, UINT32_MAX);
        union {
            fw_entity_state entity;
            fw_owner_state owner;
        } got;
        cargo data = {.label = ""};
        if (!version.is_absent) {
            fw_replica_unpack(replica, version, &got, &data);
            assert_true(isfinite(data.exact) && fw_vec3_is_finite(data.aim) && strlen(data.label) <= FW_TEXT_LIMIT);
        }
    }
    return true;
}

static void mutated_worlds_and_snapshots_are_refused_or_harmless(void **state) {
    (void)state;
    stage s = make_stage();
    viewer v = make_viewer(&s);
    fw_buffer_of_bytes world = {0};
    fw_write_world(&world, s.publisher);
    fw_random random = {3};
    uint32_t player = fw_object_add(s.publisher, s.player), crate = add_crate(&s, in_room(0), 0);
    int refused_worlds = 0, refused_snapshots = 0;
    for (int round = 0; round < 1500; round++, next_round(&s)) {
        fw_player_state figure = {.origin = {(float)round, 0, 0}, .entity = {1, 1}};
        fw_object_set(s.publisher, player, &figure,
                      &(cargo){.label = round % 2 ? "odd" : "even", .exact = (float)round});
        place_object(&s, player, figure.origin);
        set_crate(&s, crate, in_room(round % 3), round);
        fw_publish_event(s.publisher, &(fw_game_event){"jump", figure.entity, .origin = figure.origin}, NULL, NULL);
        fw_publish_event(s.publisher, &full_event, v.subscriber, NULL);
        if (round % 2) {
            fw_subscriber_resync(v.subscriber, s.stamp - 1);
        }
        fw_reader payload = deliver(&v, in_room(0), AMPLE).bytes;

        fw_reader message = mutated(&random, fw_reader_of(world.items + 1, world.count - 1));
        fw_error error;
        fw_replica *odd = fw_replica_create(&message, s.registry, &error);
        fw_free((void *)message.data);
        if (!odd) {
            assert_contains(error.message, "cannot read the server's description of the map: it");
            refused_worlds++;
            odd = replica_of(&s, s.registry);
        }
        use_snapshot(odd, payload, &v.snapshot);
        for (int trial = 0; trial < 12; trial++) {
            fw_reader bytes = mutated(&random, payload);
            if (round % 2) {
                refused_snapshots += !use_snapshot(odd, bytes, &v.snapshot);
            } else {
                refused_snapshots += fw_replica_decode(v.replica, bytes, &v.snapshot) != FW_DECODED;
            }
            fw_free((void *)bytes.data);
        }
        fw_replica_destroy(odd);
    }
    assert_in_range(refused_worlds, 200, 1400);
    assert_in_range(refused_snapshots, 4000, 17000);
    fw_array_free(&world);
    free_viewer(&v);
    free_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_every_size_and_order_read_back),
        cmocka_unit_test(texts_keep_their_case_and_stop_at_the_limit),
        cmocka_unit_test(commands_arrive_to_the_bit),
        cmocka_unit_test(ticks_that_are_out_of_range_or_do_not_rise_are_refused),
        cmocka_unit_test(effects_and_events_read_back_exactly),
        cmocka_unit_test(a_roster_name_arrives_as_one_printable_line),
        cmocka_unit_test(user_messages_and_resyncs_read_back),
        cmocka_unit_test(mutated_messages_are_refused_or_harmless),
        cmocka_unit_test(mutated_worlds_and_snapshots_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
