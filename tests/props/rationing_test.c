// What is drawn when `rate` is too short for everything that moves.
#include "client/client.h"
#include "server/server.h"
#include "support/match.h"
#include "yard.h"

enum {
    COLUMNS = 25,
    PROPS = 500,
    REMEMBERED = 64, // Ticks
};
#define HOP_SPEED 400.0f

static match_node *client;
static fw_entity props[PROPS];
static fw_vec3 drawn[PROPS], places[REMEMBERED][PROPS];

static void start(int count, int rate) {
    fw_string map = {0};
    fw_string_format(&map, "%s", FLAT_WORLD);
    for (int i = 0; i < count; i++) {
        int row = i / COLUMNS;
        add_crate(&map, "crate", fw_v3(160 + 100 * (float)(i % COLUMNS), 100 * (float)row, 16));
    }
    match_map(map.items);
    fw_array_free(&map);
    client = match_join(&(match_client_desc){.link = MATCH_LINK(50, 0, 0)});
    match_run(client, "rate %d", rate);
    match_seconds(1.5);
    for (int i = 0, found = 0; found < count; i++) {
        const fw_entity_record *record = fw_record_at(match_world(), (uint32_t)i);
        if (record->type && fw_physics_of(match_world(), record->handle).mass > 0) {
            props[found++] = record->handle;
        }
    }
}

static fw_vec3 drawn_middle(int prop) {
    const fw_client_entity *entity = fw_client_find_entity(match_client(client), props[prop]);
    assert_non_null(entity);
    return fw_middle_at(entity->bounds, entity->pose);
}

static void keep_hopping(int count, int tick) {
    for (int i = tick % 64; i < count; i += 64) {
        fw_vec3 spin = {(float)(i * 37 % 200), (float)(i * 91 % 300) - 150, (float)(i * 13 % 100)};
        fw_set_physics_velocity(match_world(), props[i], &(fw_vec3){0, 0, HOP_SPEED}, &spin);
    }
}

// The least distance from where it truly was in so many of the last ticks.
static float distance_from_path(int prop, int tick, int ticks) {
    float least = INFINITY;
    for (int back = 0; back < ticks; back++) {
        least = fw_min(least, fw_distance(drawn[prop], places[(tick - back) % REMEMBERED][prop]));
    }
    return least;
}

static void five_hundred_props_glide_at_a_low_rate_and_end_in_their_places(void **state) {
    (void)state;
    start(PROPS, 64000);
    float longest_step = 0, stalest = 0;
    int pauses = 0, samples = 0;
    for (int tick = 0; tick < 192; tick++) {
        keep_hopping(PROPS, tick);
        match_ticks(1);
        for (int i = 0; i < PROPS; i++) {
            fw_vec3 now = drawn_middle(i);
            longest_step = tick > 0 ? fw_max(longest_step, fw_distance(now, drawn[i])) : 0;
            pauses += tick > 96 && fw_vec3_equal(now, drawn[i]);
            samples += tick > 96;
            drawn[i] = now;
            places[tick % REMEMBERED][i] = fw_physics_of(match_world(), props[i]).center;
        }
        stalest = tick > REMEMBERED ? fw_max(stalest, distance_from_path(0, tick, 12)) : 0;
    }
    print_message("step %.2f, stale %.2f, pauses %d of %d\n", longest_step, stalest, pauses, samples);
    assert_true(match_world()->desc.server->replication.postponed > 128 * PROPS / 4);
    // One that has waited long hurries a little.
    assert_true(longest_step < 2 * HOP_SPEED / 64);
    assert_true(pauses < samples / 50);
    assert_true(stalest < 8);

    for (int i = 0; i < PROPS; i++) {
        fw_freeze_physics(match_world(), props[i], true);
    }
    match_seconds(2);
    for (int i = 0; i < PROPS; i++) {
        assert_true(fw_distance(drawn_middle(i), fw_physics_of(match_world(), props[i]).center) < 0.1f);
    }
}

static void another_player_glides_too(void **state) {
    (void)state;
    start(100, 12000);
    fw_entity bot = fw_add_bot(match_world(), "runner");
    fw_teleport(match_world(), bot, &(fw_vec3){0, -1000, 0}, NULL, NULL);
    fw_set_bot_command(match_world(), bot, &(fw_user_command){.forward = 320});
    float before = 0;
    for (int tick = 0; tick < 256; tick++) {
        keep_hopping(100, tick);
        match_ticks(1);
        const fw_client_entity *runner = fw_client_find_entity(match_client(client), bot);
        if (tick > 128) {
            assert_float_equal(runner->pose.origin.x - before, 5, 3);
        }
        before = runner ? runner->pose.origin.x : 0;
    }
    assert_true(match_client(client)->map.prediction.confirmed.is_rationed);

    // A teleport is still no glide.
    fw_teleport(match_world(), bot, &(fw_vec3){0, -2000, 0}, NULL, NULL);
    float y = 0;
    for (int tick = 0; tick < 64; tick++) {
        keep_hopping(100, tick);
        match_ticks(1);
        y = fw_client_find_entity(match_client(client), bot)->pose.origin.y;
        assert_true(fabsf(y + 1000) < 1 || fabsf(y + 2000) < 1);
    }
    assert_float_equal(y, -2000, 1);
}

static void with_room_for_everything_nothing_drifts(void **state) {
    (void)state;
    start(20, 786432);
    for (int tick = 0; tick < 128; tick++) {
        keep_hopping(20, tick);
        match_ticks(1);
        for (int i = 0; i < 20; i++) {
            assert_true(fw_mirror_find(&match_client(client)->map.mirror, props[i])->glide.drift.left == 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_hundred_props_glide_at_a_low_rate_and_end_in_their_places),
        cmocka_unit_test(another_player_glides_too),
        cmocka_unit_test(with_room_for_everything_nothing_drifts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
