// Props as clients see them, and what must not change their course.
#include "base/hash.h"
#include "base/turn.h"
#include "engine/internal.h"
#include "server/props.h"
#include "support/match.h"
#include "yard.h"

static float degrees_between(fw_angles a, fw_angles b) {
    return fw_length(fw_turn_between(fw_angles_to_turn(a), fw_angles_to_turn(b))) / FW_RADIANS_PER_DEGREE;
}

static void turns_survive_angles_and_packing_also_at_the_poles(void **state) {
    (void)state;
    fw_random random = {3};
    for (int i = 0; i < 5000; i++) {
        fw_angles angles = {fw_random_between(&random, -90, 90), fw_random_between(&random, -180, 180),
                            fw_random_between(&random, -180, 180)};
        angles.pitch = i % 2 ? angles.pitch : 90 + angles.pitch * 1e-4f * (float)(i % 10);
        fw_turn turn = fw_angles_to_turn(angles);
        assert_vec3_near(fw_turn_to_axes(turn).left, fw_angles_to_axes(angles).left, 1e-5);
        assert_near(degrees_between(fw_turn_to_angles(turn), angles), 0, 0.001);
        assert_near(degrees_between(fw_turn_to_angles(fw_unpack_turn(fw_pack_turn(turn))), angles), 0, 0.1);
    }
    fw_turn wild = fw_unpack_turn((fw_packed_turn){-7, {INT32_MAX, INT32_MIN, 5}});
    assert_near(fw_turn_dot(wild, wild), 1, 1e-5);
}

// Its origin is far from its brushes.
#define FAR_CRATE CRATE("crate", KEY("origin", "1 1 1"), 3000, 0, 100, 3032, 32, 132)

static void watch_tumbling(match_node *watcher) {
    fw_entity crate = fw_find(match_world(), "crate", NULL);
    fw_set_physics_velocity(match_world(), crate, &(fw_vec3){0, 50, 0}, &(fw_vec3){0.5f, 400, 0});
    match_seconds(0.5);
    fw_pose before = {.origin.x = 0};
    fw_vec3 middle_before = {0, 0, 0};
    for (int frame = 0; frame < 256; frame++) {
        match_seconds(1.0 / 256);
        const fw_client_entity *shown = fw_client_find_entity(match_client(watcher), crate);
        require(shown, "the client lacks the crate");
        fw_axes axes = fw_angles_to_axes(shown->pose.angles);
        fw_vec3 middle =
            fw_add(shown->pose.origin, fw_rotate(&axes, fw_bounds_center(fw_common_of(match_world(), crate)->bounds)));
        if (frame > 0) {
            assert_near(degrees_between(before.angles, shown->pose.angles), 360.0 / 256, 0.25);
            assert_vec3_near(fw_sub(middle, middle_before), fw_v3(0, 50.0f / 256, 0), 0.05);
        }
        before = shown->pose;
        middle_before = middle;
    }
}

static void a_prop_tumbles_evenly_over_the_poles_for_remote_and_local_clients(void **state) {
    (void)state;
    match_start(&(match_desc){.map = YARD FAR_CRATE, .commands = "sv_gravity 0"});
    match_node *client = match_join(&(match_client_desc){.frame_rate = 256, .link = MATCH_LINK(60, 0, 0)});
    match_seconds(2);
    watch_tumbling(client);
    watch_tumbling(match_start(
        &(match_desc){.map = YARD FAR_CRATE, .commands = "sv_gravity 0", .listen = true, .frame_rate = 256}));
    match_stop();
}

static fw_string heap_map(int count) {
    fw_string map = {0};
    fw_string_format(&map, YARD);
    for (int i = 0; i < count; i++) {
        fw_string_format(
            &map,
            ENTITY("prop_physics", KEY("model", "models/%s.gltf") KEY("origin", "%d %d %d") KEY("angles", "%d 20 0")),
            i % 3 ? "crate" : "barrel", i % 4 * 20, i % 3 * 20, 40 + i * 60, i * 37);
    }
    return map;
}

static uint64_t bytes_in_a_second(match_node *client) {
    uint64_t before = match_stats(client).channel.bytes_received;
    match_seconds(1);
    return match_stats(client).channel.bytes_received - before;
}

static void sleeping_props_cost_no_bytes_and_a_late_joiner_sees_them(void **state) {
    (void)state;
    match_map(YARD);
    match_node *client = match_join(NULL);
    match_seconds(2);
    uint64_t without_props = bytes_in_a_second(client);
    fw_string map = heap_map(16);
    match_map(map.items);
    fw_array_free(&map);
    match_seconds(25);
    client = match_join(NULL);
    match_seconds(2);
    assert_near((double)bytes_in_a_second(client), (double)without_props, 64);
    fw_entity props[16];
    assert_int_equal(fw_find_all(match_world(), "prop_physics", NULL, props, 16), 16);
    for (int i = 0; i < 16; i++) {
        const fw_client_entity *shown = fw_client_find_entity(match_client(client), props[i]);
        require(shown, "the client lacks prop %d", i);
        assert_vec3_near(shown->pose.origin, fw_common_of(match_world(), props[i])->pose.origin, 0.05);
        assert_near(degrees_between(shown->pose.angles, fw_common_of(match_world(), props[i])->pose.angles), 0, 0.1);
    }
    match_stop();
}

typedef struct hearing {
    int count;
    fw_game_event first;
} hearing;

static void hear(fw_client *client, const fw_game_event *event) {
    hearing *heard = fw_client_user(client);
    if (strcmp(event->name, "impact") == 0 && heard->count++ == 0) {
        heard->first = *event;
    }
}

static void clients_hear_impacts_at_a_limited_rate(void **state) {
    (void)state;
    static hearing heard;
    fw_string map = {0};
    fw_string_format(&map, YARD);
    for (int i = 0; i < 100; i++) {
        add_crate(&map, "crate", fw_v3((float)i * 40, 0, 416));
    }
    match_start(&(match_desc){
        .map = map.items, .commands = "sv_gravity 0", .game = &(fw_game){.client = {&heard, .event = hear}}});
    fw_array_free(&map);
    match_join(NULL);
    match_run(match_server(), "sv_gravity 800");
    match_seconds(1.2);
    assert_in_range(heard.count, 1, 16);
    assert_near(heard.first.values[0], 800, 13);
    assert_int_equal((int)heard.first.values[1], FW_KIND_WOOD);
    assert_near(heard.first.origin.z, 0, 13);
    match_stop();
}

static uint64_t hash_after(const char *map, const char *commands, float nudge) {
    fw_engine *engine = play_start(&(play_desc){.map = map, .commands = commands});
    play_seconds(2);
    throw_at("prop_physics", nudge, 0, 0);
    return fw_server_state_hash(engine->server);
}

static void the_state_hash_repeats_and_sees_velocities(void **state) {
    (void)state;
    fw_string map = heap_map(24);
    uint64_t hash = hash_after(map.items, "", 0);
    assert_true(hash == hash_after(map.items, "phys_debug 3", 0));
    assert_true(hash == hash_after(map.items, "host_thread_mode 1", 0));
    assert_true(hash != hash_after(map.items, "", 0.001f));
    fw_array_free(&map);
}

static void a_map_without_props_has_no_scene(void **state) {
    (void)state;
    fw_engine *engine = play_map(YARD ENTITY("func_door", BOX(0, 0, 0, 8, 8, 8)));
    play_ticks(4);
    assert_null(engine->server->props);
    assert_int_equal(fw_memory_usage_of(FW_MEM_PROPS).bytes, 0);
}

static uint64_t cross_long_level(const char *map, const char *commands, uint32_t *resident) {
    fw_engine *engine = play_start(&(play_desc){.map = map, .commands = commands});
    uint32_t sections = fw_engine_level(engine)->sections.count;
    require(sections > 8, "the level has only %u sections", sections);
    fw_entity crate = play_entity("crate");
    fw_teleport(play_world(), crate, &(fw_vec3){30000, 0, 40}, NULL, &(fw_vec3){0, 0, -3000});
    play_seconds(3);
    assert_near(center_of("crate").z, 16, 0.2);
    fw_teleport(play_world(), crate, &(fw_vec3){30000, 0, 16}, &(fw_angles){0}, &(fw_vec3){-4500, 0, 0});
    for (int i = 0; i < 700; i++) {
        play_ticks(1);
        assert_near(center_of("crate").z, 16, 0.2);
    }
    assert_near(center_of("crate").x, 30000 - 4500.0 * 4500 / (2 * 0.648 * 800), 100);
    *resident = fw_resident_hull_sections(engine->server);
    return fw_rigid_hash(engine->server->props->scene, 0);
}

static void hulls_come_and_go_with_no_effect_on_a_fast_or_teleported_prop(void **state) {
    (void)state;
    fw_string map = {0};
    fw_string_format(&map, "{\n" KEY("classname", "worldspawn") KEY("section_kib", "64"));
    for (int i = 0; i < 8192; i++) {
        int column = i / 16;
        fw_vec3 corner = {(float)column * 64 - 1024, (float)(i % 16) * 64 - 512, -16};
        add_box(&map, "dev/grey", (fw_bounds){corner, fw_add(corner, fw_v3(64, 64, 16))});
    }
    fw_string_format(&map, "}\n" ENTITY("info_player_start", KEY("origin", "0 300 0"))
                               CRATE("crate", , -16, -16, 0, 16, 16, 32));
    uint32_t few, many;
    assert_true(cross_long_level(map.items, "sv_stream_linger 0", &few) ==
                cross_long_level(map.items, "sv_stream_linger 100", &many));
    assert_true(few > 0 && few + 4 < many);
    fw_array_free(&map);
}

static void phys_debug_draws_and_phys_status_counts(void **state) {
    (void)state;
    fw_engine *engine = play_map(FLAT_WORLD CRATE("crate", , 100, 0, 0, 132, 32, 32));
    play_run("phys_debug 1");
    fw_server_run_props(engine->server);
    assert_int_equal(engine->server->debug.shapes.count, 12 + 4);
    play_run("phys_status");
    assert_contains(captured_log(), "props 1 awake 1 contacts 1 constraints 0 sections_with_hulls 1 of 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_survive_angles_and_packing_also_at_the_poles),
        cmocka_unit_test(a_prop_tumbles_evenly_over_the_poles_for_remote_and_local_clients),
        cmocka_unit_test(sleeping_props_cost_no_bytes_and_a_late_joiner_sees_them),
        cmocka_unit_test(clients_hear_impacts_at_a_limited_rate),
        cmocka_unit_test(the_state_hash_repeats_and_sees_velocities),
        cmocka_unit_test(a_map_without_props_has_no_scene),
        cmocka_unit_test(hulls_come_and_go_with_no_effect_on_a_fast_or_teleported_prop),
        cmocka_unit_test(phys_debug_draws_and_phys_status_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
