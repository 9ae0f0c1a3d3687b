// What a remote client predicts and draws of the props that it touches.
#include "client/client.h"
#include "server/server.h"
#include "support/match.h"
#include "yard.h"

#define FRAME_RATE 192.0
// As docs/physics.md gives them, for a round trip of 100 ms.
#define ERROR_BOUND 2.0f
#define SURPRISE_BOUND 24.0f

enum {
    TICKS_KEPT = 64
};

// A platform to stand on, with a taller crate at its far end.
#define PLATFORM(keys)                                                                                                 \
    WORLD(FLOOR_BOX keys)                                                                                              \
    ENTITY("info_player_start", KEY("origin", "0 0 33"))                                                               \
    CRATE("floor", KEY("mass", "60"), -64, -32, 0, 260, 32, 32) CRATE("crate", "", 60, -20, 32, 100, 20, 72)

static match_node *client;
// Over the frames since watch().
static struct seen {
    int frames;
    fw_vec3 eye, step;
    float worst_error, worst_swerve, worst_retreat;
    void (*check)(void);
    fw_vec3 guesses[TICKS_KEPT]; // Where the feet were first predicted, by tick
    int64_t guessed_ticks[TICKS_KEPT];
} seen;

static void note_frame(fw_client *own, fw_view *view) {
    fw_vec3 step = fw_sub(view->eye.origin, seen.eye);
    if (seen.frames++ > 1) {
        seen.worst_swerve = fw_max(seen.worst_swerve, fw_distance(step, seen.step));
        seen.worst_retreat = fw_max(seen.worst_retreat, -step.x);
    }
    int64_t tick = own->map.prediction.course.tick;
    if (seen.guessed_ticks[tick % TICKS_KEPT] != tick) {
        seen.guessed_ticks[tick % TICKS_KEPT] = tick;
        seen.guesses[tick % TICKS_KEPT] = own->map.prediction.player.move.origin;
    }
    seen.eye = view->eye.origin;
    seen.step = step;
    if (seen.check) {
        seen.check();
    }
}

static void note_tick(fw_world *world) {
    const fw_server_player *player = fw_server_player_of(world, fw_next_player(world, FW_NO_ENTITY));
    if (player && !player->is_waiting && seen.guessed_ticks[world->tick % TICKS_KEPT] == world->tick) {
        seen.worst_error =
            fw_max(seen.worst_error, fw_distance(seen.guesses[world->tick % TICKS_KEPT], player->shared.move.origin));
    }
}

static void watch(void (*check)(void)) {
    seen = (struct seen){.check = check};
}

static void join(const char *map, fw_link_conditions link) {
    seen = (struct seen){0};
    match_start(&(match_desc){map, .game = &(fw_game){.post_send = note_tick}});
    client = match_join(&(match_client_desc){.game = &(fw_game){.client.view = note_frame},
                                             .link = link,
                                             .frame_rate = FRAME_RATE,
                                             .user_folder = scratch_folder()});
    match_seconds(1.5);
}

static fw_entity named(const char *name) {
    return fw_find(match_world(), name, NULL);
}

static fw_vec3 middle_of(fw_entity prop) {
    const fw_client_entity *entity = fw_client_find_entity(match_client(client), prop);
    assert_non_null(entity);
    return fw_middle_at(entity->bounds, entity->pose);
}

static fw_vec3 drawn_middle(const char *name) {
    return middle_of(named(name));
}

static void standing_and_walking_on_a_resting_prop_is_predicted_exactly(void **state) {
    (void)state;
    join(PLATFORM(""), MATCH_LINK(100, 0, 0));
    uint64_t errors = match_client(client)->stats.prediction_errors;
    match_seconds(1);
    assert_true(fw_entity_equal(match_player(client)->move.ground, named("floor")));
    assert_int_equal(match_client(client)->stats.prediction_errors, errors);
    watch(NULL);
    match_run(client, "+back");
    match_seconds(0.15);
    match_run(client, "-back");
    match_seconds(1);
    assert_true(seen.worst_error < 0.1f);
}

static void crate_is_not_drawn_in_the_player(void) {
    assert_true(drawn_middle("crate").x - seen.eye.x > 16 + 20 - ERROR_BOUND);
}

static void push_crate(double seconds) {
    watch(crate_is_not_drawn_in_the_player);
    match_run(client, "+forward");
    match_seconds(seconds);
    match_run(client, "-forward");
    match_seconds(1);
    print_message("error %.2f, swerve %.2f, retreat %.2f\n", seen.worst_error, seen.worst_swerve, seen.worst_retreat);
    assert_true(fw_entity_equal(match_player(client)->move.ground, named("floor")));
    assert_true(seen.worst_error < ERROR_BOUND);
    // Running into anything takes this much from a frame's step.
    assert_true(seen.worst_swerve < 320 / FRAME_RATE);
    assert_true(seen.worst_retreat < 0.25f);
}

static void pushing_one_crate_from_another_errs_little_and_smoothly(void **state) {
    (void)state;
    const fw_link_conditions links[] = {MATCH_LINK(100, 0, 0), MATCH_LINK(100, 10, 2)};
    for (size_t i = 0; i < FW_COUNT(links); i++) {
        join(PLATFORM(""), links[i]);
        push_crate(1.1);
        assert_true(fw_physics_of(match_world(), named("crate")).center.x > 180);
    }
}

static void so_does_pushing_it_into_a_wall(void **state) {
    (void)state;
    join(PLATFORM(BOX(180, -64, 40, 188, 64, 128)), MATCH_LINK(100, 0, 0));
    push_crate(2);
    assert_float_equal(fw_physics_of(match_world(), named("crate")).center.x, 160, 1);
}

static void so_does_pushing_it_into_a_safe(void **state) {
    (void)state;
    join(PLATFORM("") CRATE("safe", KEY("mass", "200"), 180, -20, 32, 220, 20, 72), MATCH_LINK(100, 0, 0));
    push_crate(2);
}

static void a_crate_that_stops_without_warning_errs_by_its_travel_and_the_eye_glides_back(void **state) {
    (void)state;
    join(PLATFORM(""), MATCH_LINK(100, 0, 0));
    watch(NULL);
    match_run(client, "+forward");
    match_seconds(0.7);
    fw_freeze_physics(match_world(), named("crate"), true);
    match_seconds(1);
    print_message("error %.2f, swerve %.2f, retreat %.2f\n", seen.worst_error, seen.worst_swerve, seen.worst_retreat);
    assert_true(seen.worst_error > ERROR_BOUND && seen.worst_error < SURPRISE_BOUND);
    assert_true(seen.worst_retreat < 320 / FRAME_RATE);
    assert_float_equal(seen.eye.x, match_player(client)->move.origin.x, 0.1f);
}

static void rider_is_drawn_on_the_sled(void) {
    assert_float_equal(drawn_middle("sled").x, seen.eye.x, 1.5f);
}

static void a_rider_is_drawn_on_their_moving_floor(void **state) {
    (void)state;
    join(WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 17"))
             CRATE("sled", KEY("surfaceprop", "ice"), -48, -48, 0, 48, 48, 16),
         MATCH_LINK(100, 0, 0));
    fw_set_physics_velocity(match_world(), named("sled"), &(fw_vec3){250, 0, 0}, NULL);
    match_seconds(0.75);
    watch(rider_is_drawn_on_the_sled);
    match_seconds(1);
    assert_true(seen.eye.x > 300);
    assert_true(seen.worst_error < 0.5f && seen.worst_swerve < 0.25f);
}

static void tap(const char *button) {
    match_run(client, "+%s", button);
    match_ticks(2);
    match_run(client, "-%s", button);
}

static void take_box(void) {
    join(WORLD(FLOOR_BOX BOX(-512, 400, 0, 512, 408, 256)) ENTITY("info_player_start", KEY("origin", "0 0 0"))
             CRATE("box", KEY("mass", "10"), 40, -12, 0, 64, 12, 64),
         MATCH_LINK(150, 0, 0));
    tap("use");
    match_seconds(1);
    assert_true(fw_entity_equal(fw_client_player(match_client(client))->held, named("box")));
}

static void box_is_ahead(void) {
    fw_axes view = fw_angles_to_axes(match_client(client)->controls.view_angles);
    fw_vec3 place = fw_unrotate(&view, fw_sub(middle_of(fw_client_player(match_client(client))->held), seen.eye));
    assert_true(fw_distance(place, match_client(client)->map.prediction.handling.grip.place) < 10);
}

static void a_held_prop_stays_before_the_view_and_out_of_the_holders_way(void **state) {
    (void)state;
    take_box();
    uint64_t errors = match_client(client)->stats.prediction_errors;
    watch(box_is_ahead);
    match_run(client, "cl_yawspeed 120; +forward; +left");
    match_seconds(0.75);
    match_run(client, "-left");
    watch(NULL);
    match_seconds(2);
    assert_float_equal(match_player(client)->move.origin.y, 384, 0.1f);
    assert_true(fw_entity_equal(match_player(client)->held, named("box")));
    assert_true(drawn_middle("box").y < 400 - 8);
    assert_int_equal(match_client(client)->stats.prediction_errors, errors);
}

static void a_demo_shows_the_held_prop_where_it_was_seen(void **state) {
    (void)state;
    take_box();
    match_run(client, "record carry; +back");
    match_seconds(2);
    match_run(client, "stop; -back; playdemo carry");
    match_seconds(0.5);
    float from = seen.eye.x;
    watch(box_is_ahead);
    match_seconds(1);
    assert_non_null(match_client(client)->map.replayed);
    assert_float_equal(seen.eye.x, from - 320, 20);
}

static void with_the_server_on_a_worker_a_prop_is_carried_alike(void **state) {
    (void)state;
    seen = (struct seen){0};
    client = match_start(&(match_desc){FLAT_WORLD CRATE("box", KEY("mass", "10"), 40, -12, 0, 64, 12, 64),
                                       .commands = "host_thread_mode 1", .game = &(fw_game){.client.view = note_frame},
                                       .listen = true});
    match_seconds(0.5);
    tap("use");
    match_seconds(1);
    watch(box_is_ahead);
    match_run(client, "+forward");
    match_seconds(1);
    assert_true(seen.eye.x > 250);
    assert_true(fw_entity_equal(match_player(client)->held, named("box")));
}

static void box_flies_on(void) {
    static float last;
    float now = drawn_middle("box").x;
    assert_true(seen.frames == 1 || (now > last - 0.5f && now < last + 900 / FRAME_RATE));
    last = now;
}

static void a_throw_is_seen_at_once_and_never_turns_back(void **state) {
    (void)state;
    take_box();
    float held_at = drawn_middle("box").x;
    watch(box_flies_on);
    tap("attack");
    match_seconds(0.03);
    assert_true(fw_entity_is_none(fw_client_player(match_client(client))->held));
    assert_true(drawn_middle("box").x > held_at + 15);
    match_seconds(0.6);
    watch(NULL);
    match_seconds(4);
    assert_true(fw_distance(drawn_middle("box"), fw_physics_of(match_world(), named("box")).center) < 0.2f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standing_and_walking_on_a_resting_prop_is_predicted_exactly),
        cmocka_unit_test(pushing_one_crate_from_another_errs_little_and_smoothly),
        cmocka_unit_test(so_does_pushing_it_into_a_wall),
        cmocka_unit_test(so_does_pushing_it_into_a_safe),
        cmocka_unit_test(a_crate_that_stops_without_warning_errs_by_its_travel_and_the_eye_glides_back),
        cmocka_unit_test(a_rider_is_drawn_on_their_moving_floor),
        cmocka_unit_test(a_held_prop_stays_before_the_view_and_out_of_the_holders_way),
        cmocka_unit_test(a_demo_shows_the_held_prop_where_it_was_seen),
        cmocka_unit_test(with_the_server_on_a_worker_a_prop_is_carried_alike),
        cmocka_unit_test(a_throw_is_seen_at_once_and_never_turns_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
