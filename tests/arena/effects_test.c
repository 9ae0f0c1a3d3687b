// What a fight looks like to the one who shoots and to one who watches, over a network.
#include "games.h"
#include "support/watch.h"

#define RANGE                                                                                                          \
    WORLD(FLOOR_BOX BOX(600, -512, 0, 664, 512, 256) BOX_OF("sky", -664, -512, 0, -600, 512, 256))                     \
    ENTITY("info_player_deathmatch", KEY("origin", "0 0 0"))                                                           \
    ENTITY("env_sprite", KEY("model", "lamp") KEY("origin", "0 0 99"))

static fw_scene scenes[2];
static match_node *shooter, *watcher;

static void start_range(void) {
    arena_serve(RANGE, "");
    match_seconds(1);
    shooter = arena_join("Shooter", 100);
    watch_scenes(match_engine(shooter), &scenes[0]);
    match_run(shooter, "setpos 0 0 1; setang 0 0; give all");
    watcher = arena_join("Watcher", 100);
    watch_scenes(match_engine(watcher), &scenes[1]);
    match_run(watcher, "setpos 0 300 1");
    match_seconds(1.5);
}

static void fire(int weapon, double seconds) {
    match_run(shooter, "impulse %d", weapon + 1);
    match_seconds(1);
    match_run(shooter, "+attack");
    match_ticks(2);
    match_run(shooter, "-attack");
    match_seconds(seconds);
}

static void each_pellet_marks_the_same_place_for_both_and_none_marks_the_sky(void **state) {
    (void)state;
    start_range();
    fire(ARENA_SHOTGUN, 1.5);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(scenes[i].effects->decal_count, arena_weapon_of(ARENA_SHOTGUN)->pellets);
        // All else has died away but the map's sprite, which was there before they joined.
        assert_int_equal(scenes[i].effects->sprite_count, 1);
    }
    assert_true(fw_distance(scenes[0].effects->decals[5].origin, scenes[1].effects->decals[5].origin) < 1);
    match_run(shooter, "setang 0 180");
    fire(ARENA_RIFLE, 0.2);
    assert_int_equal(count_sprites(&scenes[0], FW_MADE_SMOKE), 0);
    match_run(watcher, "setpos 200 0 1");
    match_run(shooter, "setang 0 0");
    fire(ARENA_RIFLE, 0.2);
    assert_true(count_sprites(&scenes[0], FW_MADE_CHIP) > 0);
    assert_int_equal(scenes[0].effects->decal_count, arena_weapon_of(ARENA_SHOTGUN)->pellets);
}

static void a_rocket_trails_smoke_and_light_and_leaves_one_scorch(void **state) {
    (void)state;
    start_range();
    fire(ARENA_LAUNCHER, 0.45);
    assert_int_equal(scenes[0].effects->light_count, 1);
    assert_int_equal(scenes[1].effects->light_count, 1);
    assert_true(count_sprites(&scenes[1], FW_MADE_SMOKE) > 10);
    match_seconds(3);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(scenes[i].effects->light_count, 0);
        assert_int_equal(scenes[i].effects->decal_count, 1);
        assert_int_equal(scenes[i].effects->decals->image, FW_MADE_SCORCH);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pellet_marks_the_same_place_for_both_and_none_marks_the_sky),
        cmocka_unit_test(a_rocket_trails_smoke_and_light_and_leaves_one_scorch),
    };
    return cmocka_run_group_tests(tests, NULL, arena_stop);
}
