// Players on movers.
#include <stdlib.h>

#include "engine/host_hooks.h"
#include "support/play.h"

// clang-format off
#define MOVER(name, ...) ENTITY("func_wall", KEY("targetname", name) __VA_ARGS__)
#define NO_FLOOR WORLD(BOX(-9000, -9000, -9000, -8990, -8990, -8990)) ENTITY("info_player_start", KEY("origin", "0 0 0"))
#define PLATFORM MOVER("lift", KEY("origin", "0 0 0") BOX(-256, -256, -8, 256, 256, 0))
#define CABIN MOVER("lift", KEY("origin", "0 0 0") BOX(-64, -64, -8, 64, 64, 0) BOX(-64, -64, 160, 64, 64, 168) \
                            BOX(-72, -64, 0, -64, 64, 160) BOX(64, -64, 0, 72, 64, 160))
// clang-format on

static const int tick_rates[] = {10, 33, 64, 128, 1000};

static void start(const char *map, int tick_rate) {
    char commands[64];
    fw_format(commands, sizeof commands, "sv_tickrate %d; maxplayers 2", tick_rate);
    play_start(&(play_desc){.map = map, .commands = commands});
}

static void board(fw_vec3 lift_place, fw_vec3 offset) {
    fw_vec3 feet = fw_add(lift_place, fw_add(offset, fw_v3(0, 0, FW_TRACE_STAND_OFF)));
    fw_set_pose(play_world(), play_entity("lift"), (fw_pose){.origin = lift_place});
    fw_teleport(play_world(), play_player()->entity, &feet, NULL, &(fw_vec3){0});
    play_ticks(2);
}

static void set_rate(fw_pose rate) {
    fw_move_at(play_world(), play_entity("lift"), rate);
}

static fw_vec3 place_on_lift(const fw_player *player) {
    fw_pose lift = play_pose("lift");
    fw_axes axes = fw_angles_to_axes(lift.angles);
    return fw_unrotate(&axes, fw_sub(player->move.origin, lift.origin));
}

static bool is_riding(void) {
    return fw_entity_equal(play_player()->move.ground, play_entity("lift"));
}

static void lifts_never_block_or_hurt_their_riders(void **state) {
    (void)state;
    const fw_vec3 places[] = {{0, 0, 0}, {15000, -15000, 15900}, {60000, 60000, -32760}};
    const float speeds[] = {10, -10, 1000, -1000};
    for (size_t i = 0; i < FW_COUNT(tick_rates); i++) {
        start(NO_FLOOR PLATFORM, tick_rates[i]);
        for (size_t j = 0; j < FW_COUNT(places) * FW_COUNT(speeds); j++) {
            fw_vec3 place = places[j / FW_COUNT(speeds)];
            float speed = speeds[j % FW_COUNT(speeds)];
            board(place, fw_v3(0, 0, 0));
            fw_move_to(play_world(), play_entity("lift"), (fw_pose){.origin = fw_add(place, fw_v3(0, 0, speed))}, 1);
            for (int tick = 1; tick <= tick_rates[i] + 2; tick++) {
                play_ticks(1);
                require(is_riding() && !play_player_is_in_solid(), "lost at %d Hz, case %zu, tick %d", tick_rates[i], j,
                        tick);
                assert_near(play_pose("lift").origin.z, place.z + speed * fw_min((float)tick / (float)tick_rates[i], 1),
                            0.01);
                assert_vec3_near(place_on_lift(play_player()), fw_v3(0, 0, 0), 0.1);
            }
            assert_near(play_number("!player", "health"), 100, 0);
        }
    }
}

typedef struct jump {
    float height;
    int ticks;
    fw_vec3 landing;
} jump;

static jump jump_once(void) {
    jump seen = {0};
    play_run("+jump");
    play_ticks(1);
    play_run("-jump");
    assert_false(is_riding());
    for (; !is_riding(); seen.ticks++) {
        require(seen.ticks < 2000 && !play_player_is_in_solid(), "the jump did not end well");
        seen.height = fw_max(seen.height, place_on_lift(play_player()).z);
        play_ticks(1);
    }
    seen.landing = place_on_lift(play_player());
    return seen;
}

static void a_jump_on_a_lift_or_in_a_train_is_as_on_the_ground(void **state) {
    (void)state;
    const fw_vec3 velocities[] = {{0, 0, 10},    {0, 0, -10}, {0, 0, 500},  {0, 0, 1000},
                                  {0, 0, -1000}, {300, 0, 0}, {-300, 0, 0}, {1000, 0, 0}};
    const fw_vec3 by_the_wall = {-47.9f, 0, 0};
    for (size_t i = 0; i < FW_COUNT(tick_rates); i++) {
        start(NO_FLOOR CABIN, tick_rates[i]);
        board(fw_v3(0, 0, 0), by_the_wall);
        jump still = jump_once();
        int slack = 1 + tick_rates[i] / 128; // A landing may count from 2 units above the floor, or from touching it
        for (size_t j = 0; j < FW_COUNT(velocities); j++) {
            board(fw_v3(0, 0, 0), by_the_wall);
            set_rate((fw_pose){.origin = velocities[j]});
            play_ticks(3);
            jump moving = jump_once();
            require(fabsf(moving.height - still.height) < 0.25f && abs(moving.ticks - still.ticks) <= slack,
                    "%d Hz, case %zu: %g high for %d ticks, not %g for %d", tick_rates[i], j, moving.height,
                    moving.ticks, still.height, still.ticks);
            play_ticks(2);
            assert_near(place_on_lift(play_player()).x, by_the_wall.x, 0.25);
            assert_near(play_number("!player", "health"), 100, 0);
        }
    }
}

static void a_rider_ducks_and_stands_up_on_a_fast_lift(void **state) {
    (void)state;
    for (int direction = -1; direction <= 1; direction += 2) {
        start(NO_FLOOR CABIN, 64);
        board(fw_v3(0, 0, 0), fw_v3(0, 0, 0));
        set_rate((fw_pose){.origin.z = 1000.0f * (float)direction});
        play_run("+duck");
        play_seconds(0.6f);
        assert_true(play_player()->move.ducked && is_riding());
        play_run("-duck");
        play_seconds(0.6f);
        assert_true(!play_player()->move.ducked && is_riding());
        play_run("+jump; wait; +duck");
        play_seconds(1.2f);
        assert_true(play_player()->move.ducked && is_riding() && !play_player_is_in_solid());
        assert_near(play_number("!player", "health"), 100, 0);
    }
}

static void a_disc_takes_its_rider_round_and_turns_their_view(void **state) {
    (void)state;
    for (size_t i = 0; i < FW_COUNT(tick_rates); i++) {
        start(NO_FLOOR PLATFORM, tick_rates[i]);
        board(fw_v3(0, 0, 0), fw_v3(200, 0, 0));
        set_rate((fw_pose){.angles.yaw = 90});
        play_seconds(1);
        assert_vec3_near(play_player()->move.origin, fw_v3(0, 200, 0), 0.1);
        fw_stop_moving(play_world(), play_entity("lift"));
        play_ticks(2);
        assert_near(play_player()->view_angles.yaw, 90, 0.01);
    }
}

static void a_post_holds_a_rider_back_while_the_disc_turns_on(void **state) {
    (void)state;
    start(NO_FLOOR PLATFORM MOVER("post", BOX(0, 60, 1, 300, 70, 100)), 64);
    board(fw_v3(0, 0, 0), fw_v3(200, 0, 0));
    set_rate((fw_pose){.angles.yaw = 45});
    play_seconds(1);
    assert_near(play_pose("lift").angles.yaw, 45, 0.001);
    assert_near(play_player()->move.origin.y, 44, 0.1);
    assert_true(is_riding() && !play_player_is_in_solid());
}

static void a_rider_keeps_their_place_on_a_rocking_platform(void **state) {
    (void)state;
    for (size_t i = 0; i < FW_COUNT(tick_rates); i++) {
        start(NO_FLOOR PLATFORM, tick_rates[i]);
        board(fw_v3(0, 0, 0), fw_v3(150, 40, 0));
        fw_oscillate(play_world(), play_entity("lift"), (fw_pose){.angles = {25, 0, 10}}, 2, 0);
        for (int tick = 0; tick < tick_rates[i] * 4; tick++) {
            play_ticks(1);
            require(is_riding() && !play_player_is_in_solid(), "lost at %d Hz, tick %d", tick_rates[i], tick);
        }
        assert_vec3_near(play_pose("lift").origin, fw_v3(0, 0, 0), 0);
        assert_near(play_pose("lift").angles.pitch, 0, 0.001);
        assert_vec3_near(place_on_lift(play_player()), fw_v3(150, 40, 0), 1);
    }
}

static void a_child_carries_with_its_parents_motion_and_its_own(void **state) {
    (void)state;
    start(NO_FLOOR ENTITY("info_teleport_destination", KEY("targetname", "hub") KEY("origin", "0 0 0"))
              MOVER("lift", KEY("parentname", "hub") KEY("origin", "0 0 0") BOX(-64, -64, -8, 64, 64, 0)),
          64);
    play_ticks(2);
    fw_move_at(play_world(), play_entity("hub"), (fw_pose){.origin.x = 200});
    set_rate((fw_pose){.origin.z = 100});
    play_seconds(1);
    assert_vec3_near(play_player()->move.origin, fw_v3(200, 0, 100), 0.1);
    assert_near(jump_once().landing.x, 0, 0.1);
}

static void two_players_ride_side_by_side_or_one_on_the_other(void **state) {
    (void)state;
    const fw_vec3 seats[] = {{32.1f, 0, 0.1f}, {0, 0, 72.1f}};
    const fw_vec3 velocities[] = {{0, 0, 1000}, {0, 0, -1000}, {500, 0, 0}, {-500, 0, 0}};
    for (size_t i = 0; i < FW_COUNT(seats) * FW_COUNT(velocities); i++) {
        start(NO_FLOOR PLATFORM, 64);
        fw_entity bot = fw_add_bot(play_world(), "bot");
        fw_teleport(play_world(), bot, &seats[i % 2], NULL, NULL);
        board(fw_v3(0, 0, 0), fw_v3(0, 0, 0));
        set_rate((fw_pose){.origin = velocities[i / 2]});
        play_seconds(1);
        assert_vec3_near(play_pose("lift").origin, velocities[i / 2], 0.01);
        assert_vec3_near(place_on_lift(play_player()), fw_v3(0, 0, 0), 0.1);
        assert_vec3_near(place_on_lift(fw_player_of(play_world(), bot)), seats[i % 2], 0.2);
    }
}

static void a_rider_touches_a_thin_trigger_that_the_lift_passes_in_one_tick(void **state) {
    (void)state;
    start(NO_FLOOR PLATFORM PROBE("probe") ENTITY("trigger_multiple", KEY("OnStartTouch", "probe,Say,met,0,-1")
                                                                          TRIGGER_BOX(-64, -64, 285, 64, 64, 286)),
          10);
    board(fw_v3(0, 0, 0), fw_v3(0, 0, 0));
    set_rate((fw_pose){.origin.z = 1000});
    play_seconds(1);
    assert_int_equal(count_occurrences(captured_log(), "probe met"), 1);
}

static void ignore_request(void *user, const fw_request *request) {
    (void)user;
    (void)request;
}

static void do_nothing(void *user) {
    (void)user;
}

static void note_scene(void *user, const fw_scene *scene) {
    float *heights = user;
    if (scene && scene->model_count == 1) {
        heights[0] = scene->models[0].pose.origin.z;
        heights[1] = scene->eye.origin.z;
    }
}

static void a_lift_and_its_riders_eye_are_drawn_evenly_between_ticks(void **state) {
    (void)state;
    static float heights[2];
    fw_engine *engine = play_map(NO_FLOOR PLATFORM);
    static const fw_host_hooks hooks = {heights, ignore_request, NULL, do_nothing, .draw = note_scene};
    fw_engine_set_host_hooks(engine, &hooks);
    board(fw_v3(0, 0, 0), fw_v3(0, 0, 0));
    set_rate((fw_pose){.origin.z = 300});
    play_ticks(2);
    for (int frame = 0; frame < 100; frame++) {
        float before = heights[0];
        fw_engine_frame(engine, 1.0 / 300, NULL);
        assert_near(heights[0] - before, 1, 0.01);
        assert_near(heights[1] - heights[0], 64, 0.1);
    }
}

static void a_jump_and_a_door_are_the_same_after_thirty_days(void **state) {
    (void)state;
    fw_vec3 fresh[200];
    for (int aged = 0; aged < 2; aged++) {
        play_start(&(play_desc){
            .map = FLAT_WORLD ENTITY("func_door", KEY("targetname", "door") KEY("speed", "77") KEY("wait", "0.1")
                                                      BOX(200, 0, 0, 264, 8, 96))
                ENTITY("func_rotating", KEY("targetname", "fan") KEY("spawnflags", "1") BOX(400, 0, 0, 464, 8, 96)),
            .commands = aged ? "sv_start_time 2592000" : ""});
        assert_true(fw_tick(play_world()) == (aged ? 2592000LL * 64 : 0));
        play_run("ent_fire door Open; +jump");
        for (size_t tick = 0; tick < FW_COUNT(fresh); tick++) {
            play_ticks(1);
            fw_vec3 now = {play_pose("door").origin.x, play_pose("fan").angles.yaw, play_player()->move.origin.z};
            fresh[tick] = aged ? fresh[tick] : now;
            assert_vec3_near(now, fresh[tick], 0);
        }
    }
    assert_true(fresh[50].x > 280 && fresh[199].x == 232);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lifts_never_block_or_hurt_their_riders),
        cmocka_unit_test(a_jump_on_a_lift_or_in_a_train_is_as_on_the_ground),
        cmocka_unit_test(a_rider_ducks_and_stands_up_on_a_fast_lift),
        cmocka_unit_test(a_disc_takes_its_rider_round_and_turns_their_view),
        cmocka_unit_test(a_post_holds_a_rider_back_while_the_disc_turns_on),
        cmocka_unit_test(a_rider_keeps_their_place_on_a_rocking_platform),
        cmocka_unit_test(a_child_carries_with_its_parents_motion_and_its_own),
        cmocka_unit_test(two_players_ride_side_by_side_or_one_on_the_other),
        cmocka_unit_test(a_rider_touches_a_thin_trigger_that_the_lift_passes_in_one_tick),
        cmocka_unit_test(a_lift_and_its_riders_eye_are_drawn_evenly_between_ticks),
        cmocka_unit_test(a_jump_and_a_door_are_the_same_after_thirty_days),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
