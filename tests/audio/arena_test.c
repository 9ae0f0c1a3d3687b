// The sample game's sounds, each out of silence.
#include "arena.h"
#include "audio/ears.h"
#include "support/play.h"

#define ITEM(classname, x) ENTITY(classname, KEY("origin", #x " 0 20"))

static fw_game game;
static ears *listener;

static int stop(void **state) {
    stop_listening(state);
    arena_destroy(&game);
    return 0;
}

static void fall_silent(void) {
    play_seconds(1);
    play_run("stopsound");
    hear_seconds(listener, 0.1f);
    hear_seconds(listener, 0.05f);
    assert_true(loudness(listener, BOTH) < SILENT);
}

static void expect(const char *name) {
    hear_seconds(listener, 0.15f);
    assert_contains(listener->started.items, name);
    require(loudness(listener, BOTH) > HEARD, "%s is at %f", name, loudness(listener, BOTH));
    play_run("-attack");
    fall_silent();
}

static void weapons_pickups_and_the_hud_are_heard(void **state) {
    (void)state;
    static const char *const steps[][2] = {
        {"+attack", "weapon/rifle"},
        {"setpos 200 0 0.1", "item/weapon"},
        {"+attack", "weapon/shotgun"},
        {"setpos 400 0 0.1", "item/ammo"},
        {"impulse 1", "weapon/switch"},
        {"setpos 600 0 0.1", "item/armor"},
        {"setpos 800 0 0.1", "item/health"},
        {"setpos 1000 0 0.1", "item/mega"},
        {"give weapon_rocketlauncher; +attack", "weapon/launcher"},
        {"say hello", "ui/chat"},
    };
    game = arena_create();
    const play_desc desc = {FLAT_WORLD ITEM("weapon_shotgun", 200) ITEM("ammo_shells", 400) ITEM("item_armor_body", 600)
                                ITEM("item_health_small", 800) ITEM("item_health_mega", 1000),
                            .commands = "maxplayers 2", .game = &game};
    listener = listen_to(play_start(&desc), false);
    fw_entity far = fw_add_bot(play_world(), "Far");
    fw_teleport(play_world(), far, &(fw_vec3){0, 6000, 0.1f}, NULL, NULL);
    fall_silent();
    for (size_t i = 0; i < FW_COUNT(steps); i++) {
        play_run("%s", steps[i][0]);
        expect(steps[i][1]);
    }
    fw_deal_damage(play_world(), far, &(fw_damage){.amount = 10, .attacker = play_player()->entity});
    expect("ui/hit");
    fw_deal_damage(play_world(), far, &(fw_damage){.amount = 100, .attacker = play_player()->entity});
    expect("ui/kill");
    play_run("endmatch");
    expect("ui/finish");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weapons_pickups_and_the_hud_are_heard),
    };
    return cmocka_run_group_tests(tests, NULL, stop);
}
