// Random worlds over random links, against a plain model of what each client should have.
#include "stage.h"

enum {
    THINGS = 80,
    CLIENTS = 3,
    BUSY_ROUNDS = 500,
    ALL_ROUNDS = BUSY_ROUNDS + 300,
    OBJECTS = 512,
    PARCELS = 1024,
};

typedef union any_state {
    fw_entity_state entity;
    fw_player_state player;
    fw_owner_state owner;
    fw_projectile_state projectile;
} any_state;

typedef struct thing {
    bool exists;
    uint32_t object, layout, pace;
    any_state state;
    cargo data;
    fw_vec3 origin;
    fw_audience_kind audience;
    int owner; // Or -1
    bool skips_owner;
} thing;

typedef struct link {
    uint32_t loss, receipt_loss, duplication, unread; // Percent. What is unread is acknowledged all the same
    uint32_t lag, jitter, budget;
    bool has_outages;
} link;

typedef enum parcel_kind {
    NOTHING,
    PAYLOAD,
    RECEIPT,
    RESYNC
} parcel_kind;

typedef struct parcel {
    parcel_kind kind;
    fw_stamp due, stamp;
    uint32_t label;
    bool is_delivered;
    fw_buffer_of_bytes bytes;
} parcel;

typedef struct client {
    viewer viewer;
    int room;
    uint32_t hidden, revealed; // Things that are overruled
    parcel parcels[PARCELS];
    uint64_t truth[ALL_ROUNDS + 2][OBJECTS]; // 0 for absent
    bool is_complete[ALL_ROUNDS + 2];
} client;

typedef struct trial {
    stage stage;
    fw_random random;
    link link;
    thing things[THINGS];
    client clients[CLIENTS];
    uint32_t resyncs, postponed, checked;
} trial;

static uint32_t below(trial *t, uint32_t limit) {
    return fw_random_below(&t->random, limit);
}

static bool chance(trial *t, uint32_t percent) {
    return below(t, 100) < percent;
}

static uint64_t digest(const stage *s, uint32_t layout, const any_state *state, const cargo *data) {
    fw_vec3 origin = layout == s->crate    ? state->entity.loose_pose.origin
                     : layout == s->player ? state->player.origin
                     : layout == s->owner  ? state->owner.player.move.origin
                                           : state->projectile.pose.origin;
    const char *model = layout == s->crate ? state->entity.model : layout == s->player ? state->player.model : "";
    uint64_t hash = fw_hash_value(fw_hash_value(FW_HASH_START, layout), origin);
    hash = fw_hash_bytes(fw_hash_bytes(hash, model, strlen(model) + 1), data->label, strlen(data->label));
    hash = fw_hash_value(fw_hash_value(hash, data->due), data->count);
    hash = fw_hash_value(fw_hash_value(hash, data->exact), data->open);
    return fw_hash_value(hash, data->aim) | 1;
}

static void change(trial *t, thing *it) {
    static const char *const texts[] = {"", "a", "A", "textures/base/floor", "a longer text, with \xc3\xa9"};
    const stage *s = &t->stage;
    it->origin.x = chance(t, 4) ? (float)below(t, ROOMS * ROOM_LENGTH) : it->origin.x;
    it->origin.y += (float)below(t, 200) / 32;
    it->data.label = chance(t, 10) ? texts[below(t, FW_COUNT(texts))] : it->data.label;
    it->data.due = chance(t, 10) ? (int64_t)fw_random_next(&t->random) : it->data.due;
    it->data.count = (int)below(t, 3);
    it->data.exact = chance(t, 30) ? fw_random_between(&t->random, -1e6f, 1e6f) : it->data.exact;
    it->data.aim.z = chance(t, 10) ? (float)below(t, 3) / 4 : it->data.aim.z;
    it->data.open ^= chance(t, 10);
    const char *model = texts[it->data.count];
    if (it->layout == s->crate) {
        it->state.entity = (fw_entity_state){.loose_pose.origin = it->origin, .model = model};
    } else if (it->layout == s->player) {
        it->state.player = (fw_player_state){.origin = it->origin, .model = model};
    } else if (it->layout == s->owner) {
        it->state.owner = (fw_owner_state){.player.move.origin = it->origin};
    } else {
        it->state.projectile = (fw_projectile_state){.pose.origin = it->origin};
    }
    if (chance(t, 3)) {
        it->audience = (fw_audience_kind)(chance(t, 70) ? 0 : below(t, 3));
        it->owner = (int)below(t, CLIENTS + 1) - 1;
        it->skips_owner = chance(t, 50);
    }
    fw_audience audience = {it->audience, fw_bounds_expand((fw_bounds){it->origin, it->origin}, 15.5f),
                            it->owner < 0 ? NULL : t->clients[it->owner].viewer.subscriber, it->skips_owner};
    fw_object_set(s->publisher, it->object, &it->state, &it->data);
    fw_object_set_audience(s->publisher, it->object, &audience);
}

static void stir(trial *t) {
    static const uint32_t paces[] = {1, 1, 5, 60, 200};
    const stage *s = &t->stage;
    const uint32_t layouts[] = {s->crate, s->crate, s->player, s->owner, s->rocket};
    // Clearing the world lets a number be reused by another kind of layout.
    bool clears = below(t, 300) == 0;
    for (thing *it = t->things; it < t->things + THINGS; it++) {
        if (it->exists && (clears || below(t, 400) == 0)) {
            fw_object_remove(s->publisher, it->object);
            it->exists = false;
        }
    }
    for (thing *it = t->things; it < t->things + THINGS; it++) {
        if (!it->exists && chance(t, 30)) {
            *it = (thing){true, .layout = layouts[below(t, 5)], paces[below(t, 5)], .data.label = "", .owner = -1};
            it->origin.x = (float)below(t, ROOMS * ROOM_LENGTH);
            it->object = fw_object_add(s->publisher, it->layout);
            require(it->object < OBJECTS, "object %u is not a low number", it->object);
            change(t, it);
        } else if (it->exists && below(t, it->pace) == 0) {
            change(t, it);
        }
    }
}

static bool should_see(const trial *t, int number, uint32_t index) {
    const thing *it = &t->things[index];
    const client *c = &t->clients[number];
    if (it->audience == FW_AUDIENCE_OWNER || it->owner == number) {
        return it->owner == number && (it->audience == FW_AUDIENCE_OWNER || !it->skips_owner);
    }
    if (index == c->hidden || index == c->revealed) {
        return index == c->revealed;
    }
    float from = (float)((c->room - 1) * ROOM_LENGTH), to = from + 3 * ROOM_LENGTH;
    return it->audience == FW_AUDIENCE_ALL || c->room < 0 ||
           (it->origin.x + 16.5f >= from && it->origin.x - 16.5f < to);
}

static void look(trial *t, int number, bool is_busy) {
    client *c = &t->clients[number];
    if (is_busy && chance(t, 3)) {
        c->room = (int)below(t, ROOMS + 1) - 1;
        c->hidden = below(t, THINGS);
        c->revealed = below(t, THINGS);
    }
    look_from(&c->viewer, in_room(c->room));
    for (uint32_t i = 0; i < THINGS; i++) {
        const thing *it = &t->things[i];
        if (it->exists && (i == c->hidden || i == c->revealed)) {
            fw_subscriber_overrule(c->viewer.subscriber, it->object, i == c->revealed);
        }
        if (it->exists) {
            bool sees = should_see(t, number, i);
            assert_int_equal(fw_subscriber_sees(c->viewer.subscriber, it->object), sees);
            c->truth[t->stage.stamp][it->object] = sees ? digest(&t->stage, it->layout, &it->state, &it->data) : 0;
        }
    }
}

static parcel *post(trial *t, client *c, parcel_kind kind, uint32_t label) {
    for (parcel *p = c->parcels; p < c->parcels + PARCELS; p++) {
        if (p->kind == NOTHING) {
            *p = (parcel){kind, t->stage.stamp + t->link.lag + below(t, t->link.jitter + 1), .label = label,
                          .bytes = p->bytes};
            return p;
        }
    }
    test_fail(__FILE__, __LINE__, "the link is full");
}

static void check_version(trial *t, const client *c, uint32_t object, fw_stamp stamp) {
    fw_version version = fw_replica_version(c->viewer.replica, object, stamp);
    uint64_t held = 0;
    if (!version.is_absent) {
        any_state state;
        cargo data;
        fw_replica_unpack(c->viewer.replica, version, &state, &data);
        held = digest(&t->stage, version.layout, &state, &data);
        t->checked++;
    }
    require(held == c->truth[stamp][object], "object %u is wrong at stamp %u", object, stamp);
}

static void take_payload(trial *t, client *c, const parcel *p, bool is_busy) {
    viewer *v = &c->viewer;
    post(t, c, RECEIPT, p->label)->is_delivered = !(is_busy && chance(t, t->link.receipt_loss));
    fw_decoding result = fw_replica_decode(v->replica, fw_reader_of(p->bytes.items, p->bytes.count), &v->snapshot);
    if (result == FW_DECODING_NO_BASELINE || (is_busy && chance(t, t->link.unread))) {
        post(t, c, RESYNC, 0)->stamp = v->snapshot.stamp;
        t->resyncs++;
        return;
    }
    assert_int_equal(result, FW_DECODED);
    assert_true(fw_replica_store(v->replica, &v->snapshot));
    fw_stamp stamp = v->snapshot.stamp;
    if (t->stage.stamp - stamp >= 64) {
        return;
    }
    for (uint32_t i = 0; i < v->snapshot.updates.count; i++) {
        check_version(t, c, v->snapshot.updates.items[i].object, stamp);
    }
    for (uint32_t object = 0; c->is_complete[stamp] && t->resyncs == 0 && object < OBJECTS; object++) {
        check_version(t, c, object, stamp);
    }
}

static void exchange(trial *t, client *c, bool is_busy) {
    fw_subscriber *subscriber = c->viewer.subscriber;
    if (chance(t, 90)) {
        size_t budget = below(t, t->link.budget) + (is_busy ? 0 : 300);
        fw_written_snapshot written = fw_subscriber_write(subscriber, &(fw_command_timing){0}, budget);
        bool is_out = t->link.has_outages && t->stage.stamp % 200 > 100;
        int copies = is_busy && (is_out || chance(t, t->link.loss)) ? 0 : 1 + chance(t, t->link.duplication);
        c->is_complete[t->stage.stamp] = written.postponed == 0;
        t->postponed += written.postponed;
        for (int i = 0; i < copies; i++) {
            fw_buffer_of_bytes *bytes = &post(t, c, PAYLOAD, written.label)->bytes;
            bytes->count = (uint32_t)written.bytes.size;
            memcpy(fw_array_reserve(bytes, FW_MEM_GENERAL, bytes->count), written.bytes.data, bytes->count);
        }
        if (copies == 0) {
            post(t, c, RECEIPT, written.label);
        }
    }
    for (parcel *p = c->parcels; p < c->parcels + PARCELS; p++) {
        if (p->kind == NOTHING || p->due > t->stage.stamp) {
            continue;
        }
        if (p->kind == PAYLOAD) {
            take_payload(t, c, p, is_busy);
        } else if (p->kind == RECEIPT) {
            fw_subscriber_take_receipt(subscriber, p->label, p->is_delivered);
        } else {
            fw_subscriber_resync(subscriber, p->stamp);
        }
        p->kind = NOTHING;
    }
}

typedef struct outcome {
    uint32_t resyncs, postponed;
} outcome;

static void run_trial(uint64_t seed, link conditions, outcome *total) {
    trial *t = FW_NEW(FW_MEM_GENERAL, trial);
    t->stage = make_stage();
    t->random.state = seed;
    t->link = conditions;
    for (int i = 0; i < CLIENTS; i++) {
        t->clients[i].viewer = make_viewer(&t->stage);
    }
    while (t->stage.stamp < ALL_ROUNDS) {
        bool is_busy = t->stage.stamp < BUSY_ROUNDS;
        next_round(&t->stage);
        if (is_busy) {
            stir(t);
        } else {
            t->link.jitter = 2;
        }
        for (int i = 0; i < CLIENTS; i++) {
            look(t, i, is_busy);
            exchange(t, &t->clients[i], is_busy);
        }
    }
    assert_true(t->checked > 500);
    next_round(&t->stage);
    for (int i = 0; i < CLIENTS; i++) {
        client *c = &t->clients[i];
        look(t, i, false);
        for (uint32_t object = 0; object < OBJECTS; object++) {
            check_version(t, c, object, t->stage.stamp);
        }
        assert_int_equal(fw_subscriber_write(c->viewer.subscriber, &(fw_command_timing){0}, AMPLE).updates, 0);
        free_viewer(&c->viewer);
        for (int p = 0; p < PARCELS; p++) {
            fw_array_free(&c->parcels[p].bytes);
        }
    }
    total->resyncs += t->resyncs;
    total->postponed += t->postponed;
    free_stage(&t->stage);
    fw_free(t);
}

static outcome run_trials(link conditions) {
    outcome total = {0};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        run_trial(seed * 1000 + conditions.loss + conditions.budget, conditions, &total);
    }
    return total;
}

static void every_snapshot_is_exact_on_a_good_link(void **state) {
    (void)state;
    assert_int_equal(run_trials((link){.lag = 2, .budget = AMPLE}).resyncs, 0);
}

static void loss_duplication_and_reordering_need_no_resync(void **state) {
    (void)state;
    assert_int_equal(run_trials((link){30, 30, 20, .lag = 3, .jitter = 14, .budget = AMPLE}).resyncs, 0);
}

static void outages_longer_than_the_history_need_no_resync(void **state) {
    (void)state;
    assert_int_equal(run_trials((link){5, .lag = 1, .jitter = 3, .budget = AMPLE, .has_outages = true}).resyncs, 0);
}

static void states_that_arrive_unacknowledged_need_no_resync(void **state) {
    (void)state;
    assert_int_equal(run_trials((link){0, 98, .lag = 1, .jitter = 3, .budget = AMPLE}).resyncs, 0);
}

static void a_round_trip_longer_than_the_history_needs_no_resync(void **state) {
    (void)state;
    assert_int_equal(run_trials((link){10, .lag = 40, .jitter = 5, .budget = AMPLE}).resyncs, 0);
}

static void tiny_budgets_lose_nothing(void **state) {
    (void)state;
    outcome total = run_trials((link){20, 10, 10, .lag = 2, .jitter = 8, .budget = 90});
    assert_true(total.postponed > 10000);
    assert_int_equal(total.resyncs, 0);
}

static void resyncs_repair_snapshots_that_were_never_read(void **state) {
    (void)state;
    assert_true(run_trials((link){10, 10, 10, 3, .lag = 3, .jitter = 8, .budget = 900}).resyncs > 50);
}

static void clients_converge_after_snapshots_that_are_seconds_late(void **state) {
    (void)state;
    assert_true(run_trials((link){20, 20, 20, .lag = 1, .jitter = 120, .budget = 3000}).resyncs > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_snapshot_is_exact_on_a_good_link),
        cmocka_unit_test(loss_duplication_and_reordering_need_no_resync),
        cmocka_unit_test(outages_longer_than_the_history_need_no_resync),
        cmocka_unit_test(states_that_arrive_unacknowledged_need_no_resync),
        cmocka_unit_test(a_round_trip_longer_than_the_history_needs_no_resync),
        cmocka_unit_test(tiny_budgets_lose_nothing),
        cmocka_unit_test(resyncs_repair_snapshots_that_were_never_read),
        cmocka_unit_test(clients_converge_after_snapshots_that_are_seconds_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
