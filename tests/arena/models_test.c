// What the arena draws for itself: the gun in view, figures, pickups and a spectator's camera.
#include "games.h"
#include "support/watch.h"

#define ROOM                                                                                                           \
    WORLD(FLOOR_BOX BOX(-564, -512, 0, -500, 512, 256))                                                                \
    ENTITY("info_player_deathmatch", KEY("origin", "0 0 0"))
#define CRATE ENTITY("prop_physics", KEY("model", "models/crate.gltf") KEY("origin", "56 0 17") KEY("mass", "30"))

static fw_scene scene;

static void watch(const char *map) {
    watch_scenes(arena_play(map, ""), &scene);
    play_seconds(0.5f);
}

static const fw_scene_actor *find_actor(bool is_view_model) {
    for (uint32_t i = 0; i < scene.actor_count; i++) {
        if (scene.actors[i].is_view_model == is_view_model) {
            return &scene.actors[i];
        }
    }
    return NULL;
}

static void tap(const char *button) {
    play_run("+%s", button);
    play_ticks(1);
    play_run("-%s", button);
    play_ticks(8);
}

static void the_gun_in_view_is_the_one_in_hand_and_the_dead_and_spectators_have_none(void **state) {
    (void)state;
    watch(ROOM);
    const void *rifle = find_actor(true)->model;
    play_run("give weapon_shotgun");
    play_ticks(4);
    assert_ptr_not_equal(find_actor(true)->model, rifle);
    play_run("kill");
    play_ticks(4);
    assert_null(find_actor(true));
    play_seconds(3.1f);
    assert_ptr_equal(find_actor(true)->model, rifle);
    play_run("spectate");
    play_ticks(4);
    assert_null(find_actor(true));
}

static void the_gun_is_put_away_for_a_prop_and_a_throw_fires_nothing(void **state) {
    (void)state;
    watch(ROOM CRATE);
    play_run("setang 40 0");
    tap("use");
    assert_false(fw_entity_is_none(play_player()->held));
    assert_null(find_actor(true));
    tap("attack");
    assert_non_null(find_actor(true));
    assert_int_equal(fields_of(play_world(), play_player()->entity)->ammo[ARENA_RIFLE], 100);
}

static void a_pickup_goes_when_it_is_taken_and_grows_back(void **state) {
    (void)state;
    watch(ROOM ENTITY("item_armor_shard", KEY("origin", "200 0 30") KEY("wait", "1")));
    assert_near(find_actor(false)->scale, 1, 0);
    play_run("setpos 200 0 1");
    play_ticks(4);
    assert_null(find_actor(false));
    play_run("setpos 0 0 1");
    play_seconds(1);
    assert_true(find_actor(false)->scale < 0.9f);
    play_seconds(0.5f);
    assert_near(find_actor(false)->scale, 1, 0);
}

static void a_spectator_sees_from_behind_and_never_from_inside_a_figure(void **state) {
    (void)state;
    watch(ROOM);
    fw_entity dummy = add_dummy(play_world(), 300);
    play_run("spectate");
    tap("attack");
    play_seconds(0.3f);
    assert_near(scene.eye.origin.x, 190, 5);
    assert_non_null(find_actor(false)->held);
    fw_teleport(play_world(), dummy, &(fw_vec3){-483, 0, 0.1f}, NULL, NULL);
    play_seconds(0.3f);
    assert_true(scene.eye.origin.x > -500);
    assert_null(find_actor(false));
}

static void a_demo_that_is_wound_back_shows_no_shot_from_its_future(void **state) {
    (void)state;
    arena_serve(ROOM, "");
    fw_game game = arena_create();
    match_node *viewer = match_join(&(match_client_desc){.game = &game, .user_folder = scratch_folder()});
    watch_scenes(match_engine(viewer), &scene);
    match_run(viewer, "record shot");
    match_seconds(2);
    match_run(viewer, "+attack");
    match_seconds(0.2);
    match_run(viewer, "-attack");
    match_seconds(1);
    match_run(viewer, "stop; playdemo shot");
    match_seconds(2.1);
    assert_contains(match_log(viewer), "Playing demos/shot");
    assert_true(count_sprites(&scene, FW_MADE_FLASH) > 0 || count_sprites(&scene, FW_MADE_SPARK) > 0);
    match_seconds(0.8);
    match_run(viewer, "demo_seek 0.5");
    match_seconds(1);
    assert_non_null(find_actor(true));
    assert_int_equal(count_sprites(&scene, FW_MADE_FLASH), 0);
    match_stop();
    arena_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gun_in_view_is_the_one_in_hand_and_the_dead_and_spectators_have_none),
        cmocka_unit_test(the_gun_is_put_away_for_a_prop_and_a_throw_fires_nothing),
        cmocka_unit_test(a_pickup_goes_when_it_is_taken_and_grows_back),
        cmocka_unit_test(a_spectator_sees_from_behind_and_never_from_inside_a_figure),
        cmocka_unit_test(a_demo_that_is_wound_back_shows_no_shot_from_its_future),
    };
    return cmocka_run_group_tests(tests, NULL, arena_stop);
}
