// What makes a sound: players, entities, scripts and the client's game.
#include "audio/ears.h"
#include "level/surface_kinds.h"

#define FLOOR_OF(texture) WORLD(BOX_OF(texture, -4096, -4096, -64, 4096, 4096, 0)) START
#define START ENTITY("info_player_start", KEY("origin", "0 0 0"))

static void expect_sound(ears *listener, const char *commands, const char *name) {
    play_run("stopsound; %s", commands);
    hear_seconds(listener, 1);
    assert_contains(listener->started.items, name);
    assert_true(loudness(listener, BOTH) > 0.002);
    assert_lacks(captured_log(), "missing");
}

static void a_surface_is_known_by_its_flags_or_its_last_telling_word(void **state) {
    (void)state;
    assert_int_equal(fw_surface_kind_of("textures/base_floor/diamond", FW_SURFACE_METAL), FW_KIND_METAL);
    assert_int_equal(fw_surface_kind_of("METAL/WOODCRATE01", 0), FW_KIND_WOOD);
    assert_int_equal(fw_surface_kind_of("environment/office_floor", 0), FW_KIND_STONE);
    for (int kind = 0; kind < FW_KIND_COUNT; kind++) {
        assert_int_equal(fw_surface_kind_of(fw_surface_kind_name((fw_surface_kind)kind), 0), kind);
    }
}

static void footsteps_go_by_the_floor(void **state) {
    (void)state;
    expect_sound(listen_to_map(FLOOR_OF("dev/grey")), "+forward", "step/stone");
    expect_sound(listen_to_map(FLOOR_OF("metal/floor01")), "+forward", "step/metal");
    expect_sound(listen_to_map(FLOOR_OF("nature/grass")), "+forward", "step/dirt");
    expect_sound(listen_to_map(WORLD(FLOOR_BOX BOX_OF("dev/water", -512, -512, 0, 512, 512, 8)) START), "+forward",
                 "step/water");
    ears *listener = listen_to_map(FLOOR_OF("wood/planks"));
    expect_sound(listener, "+forward", "step/wood");
    assert_contains(listing(listener), "step/wood: 4 files");
}

static void a_player_is_heard_jumping_landing_splashing_and_dying(void **state) {
    (void)state;
    ears *listener = listen_to_map(WORLD(FLOOR_BOX BOX_OF("dev/water", 512, -64, 0, 640, 64, 40)) START);
    expect_sound(listener, "+jump", "player/jump\nstep/stone\nplayer/land");
    expect_sound(listener, "-jump; setpos 576 0 150", "player/splash");
    expect_sound(listener, "setpos 0 0 300", "player/hurt");
    expect_sound(listener, "kill", "player/death");
}

static void the_playground_has_ambience_and_its_machines_sound(void **state) {
    (void)state;
    ears *listener =
        listen_to(play_start(&(play_desc){.content = PLAYGROUND_CONTENT, .commands = "map playground"}), false);
    hear_seconds(listener, 0.5f);
    assert_contains(listener->started.items, "ambient/wind");
    assert_true(loudness(listener, BOTH) > 0.002);
    expect_sound(listener, "setpos -200 -272 1; ent_fire func_button Press", "buttons/button1");
    assert_contains(listener->started.items, "door/move");
    assert_contains(listener->started.items, "door/stop");
    expect_sound(listener, "setpos 48 -272 3", "world/teleport");
    expect_sound(listener, "setpos -320 160 3", "world/pad");
    assert_int_equal(count_occurrences(listener->started.items, "world/pad"), 1);
}

static void things_are_heard_breaking_exploding_sparking_and_colliding(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD ENTITY("func_breakable", KEY("material", "1") BOX(100, 0, 0, 132, 32, 32))
                                       ENTITY("env_explosion", KEY("origin", "900 0 32"))
                                           ENTITY("env_spark", KEY("origin", "100 0 64")));
    expect_sound(listener, "ent_fire func_breakable Break", "break/wood");
    expect_sound(listener, "ent_fire env_explosion Explode", "explosion");
    expect_sound(listener, "ent_fire env_spark SparkOnce", "spark");
    for (int kind = 0; kind < FW_KIND_COUNT; kind++) {
        fw_emit_event(play_world(), &(fw_game_event){"impact", .origin = {64, 0, 8}, .values = {400, (float)kind},
                                                     .temporary = true});
        hear_seconds(listener, 0.4f);
        assert_contains(listener->started.items, kind == FW_KIND_METAL ? "impact/metal" : "impact/");
        assert_true(loudness(listener, BOTH) > 0.005);
    }
    fw_emit_event(play_world(), &(fw_game_event){"impact", .temporary = true});
    hear_seconds(listener, 0.1f);
    assert_string_equal(listener->started.items, "");
}

static void a_prop_that_falls_is_heard_as_what_it_is_made_of(void **state) {
    (void)state;
    expect_sound(
        listen_to_map(FLAT_WORLD ENTITY("prop_physics", KEY("model", "models/crate.gltf") KEY("origin", "99 0 150"))),
        "", "impact/wood");
}

static void an_ambient_sound_fades_and_changes_whether_it_loops_or_not(void **state) {
    (void)state;
    add_tone_file(&(tone_file){"steady.wav", 5, .left = 1000});
    static const char *const maps[] = {FLAT_WORLD AMBIENT("a", "steady", "9000 0 0", KEY("spawnflags", "17")),
                                       FLAT_WORLD AMBIENT("a", "steady", "9000 0 0", KEY("spawnflags", "33")),
                                       FLAT_WORLD AMBIENT("a", "steady", "50 0 64", KEY("spawnflags", "32"))};
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        ears *listener = listen_to_map(maps[i]);
        play_run("ent_fire a FadeIn 1");
        hear_seconds(listener, 1.3f);
        double full = tone_between(listener, BOTH, 1000, 1.1, 1.25);
        assert_true(full > 0.1);
        assert_near(tone_between(listener, BOTH, 1000, 0.45, 0.55) / full, 0.5, 0.06);
        play_run("ent_fire a Volume 5; ent_fire a Pitch 150");
        hear_seconds(listener, 0.3f);
        assert_near(tone_between(listener, BOTH, 1500, 0.1, 0.25) / full, 0.5, 0.02);
        play_run("ent_fire a FadeOut 0.5");
        hear_seconds(listener, 0.8f);
        assert_near(tone_between(listener, BOTH, 1500, 0.2, 0.3) / full, 0.25, 0.05);
        assert_true(loudness_between(listener, BOTH, 0.65, 0.75) < SILENT);
    }
}

static void a_speaker_loops_or_is_global_or_comes_from_its_activator(void **state) {
    (void)state;
#define SPEAKER(name, flags)                                                                                           \
    ENTITY("target_speaker", KEY("targetname", name) KEY("noise", "sound/" name ".wav") KEY("origin", "5000 0 0")      \
                                 KEY("spawnflags", flags))
    ears *listener = listen_to_map(FLAT_WORLD SPEAKER("low", "5") SPEAKER("mid", "8") SPEAKER("high", "0"));
    play_seconds(1.2f);
    play_run("ent_fire mid Use; ent_fire high Use");
    hear_seconds(listener, 0.3f);
    assert_true(tone(listener, LOW) > 0.1 && tone(listener, 1000) > 0.1 && tone(listener, HIGH) < SILENT);
}

static void a_real_quake_map_plays_its_music(void **state) {
    (void)state;
    ears *listener =
        listen_to(play_start(&(play_desc){.content = openarena_folder(), .commands = "map oacmpdm1"}), false);
    play_run("snd_sfxvolume 0");
    hear_seconds(listener, 3);
    assert_true(loudness(listener, BOTH) > 0.002);
    assert_contains(listing(listener), "music/OA06.ogg: 1 file");
}

static void a_script_plays_loops_and_stops_sounds_and_music(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD);
    play_run("script \"world.play_sound('mid', {origin = vec(0, 99, 64), pitch = 2, loop = true}) "
             "world.play_music('low')\"");
    play_seconds(1.1f);
    hear_seconds(listener, 0.2f);
    assert_true(tone_between(listener, LEFT, 2000, 0, 0) > 0.1 && tone(listener, LOW) > 0.1);
    play_run("script \"world.stop_sound('mid') world.play_music()\"");
    hear_seconds(listener, 0.3f);
    assert_true(loudness_between(listener, BOTH, 0.15, 0.29) < SILENT);
}

static bool toggle_hum(fw_client *client, const char *key, bool down) {
    if (down) {
        fw_client_play_sound(client, &(fw_sound){key, .origin = {0, -99, 64}, .repeat = FW_SOUND_LOOP});
    } else {
        fw_client_stop_sound(client, FW_NO_ENTITY, key, 0.05f);
    }
    return true;
}

static void print_event(fw_client *client, const fw_game_event *event) {
    (void)client;
    fw_print("event %s", event->name);
}

static void the_client_plays_its_own_and_an_entity_is_heard_as_it_goes(void **state) {
    (void)state;
    fw_engine *engine =
        play_start(&(play_desc){FLAT_WORLD ENTITY("info_target", KEY("origin", "0 99 64")), .content = test_sounds(),
                                .game = &(fw_game){.client = {.key = toggle_hum, .event = print_event}}});
    ears *listener = listen_to(engine, false);
    fw_engine_offer_key(engine, "low", true);
    fw_engine_offer_key(engine, "low", true);
    hear_seconds(listener, 0.2f);
    assert_string_equal(listener->started.items, "low\n");
    assert_true(loudness(listener, RIGHT) > 3 * loudness(listener, LEFT));
    fw_engine_offer_key(engine, "low", false);
    play_seconds(0.2f);

    fw_self target = fw_self_of(play_world(), play_entity("info_target"), NULL);
    fw_post_entity_request(target, "play_sound", "high", FW_NO_ENTITY);
    fw_remove(target.world, target.entity);
    hear_seconds(listener, 0.2f);
    assert_true(loudness(listener, LEFT) > 3 * loudness(listener, RIGHT) && tone(listener, LOW) < SILENT);
    assert_lacks(captured_log(), "event fw.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_surface_is_known_by_its_flags_or_its_last_telling_word, stop_listening),
        cmocka_unit_test_teardown(footsteps_go_by_the_floor, stop_listening),
        cmocka_unit_test_teardown(a_player_is_heard_jumping_landing_splashing_and_dying, stop_listening),
        cmocka_unit_test_teardown(the_playground_has_ambience_and_its_machines_sound, stop_listening),
        cmocka_unit_test_teardown(things_are_heard_breaking_exploding_sparking_and_colliding, stop_listening),
        cmocka_unit_test_teardown(a_prop_that_falls_is_heard_as_what_it_is_made_of, stop_listening),
        cmocka_unit_test_teardown(an_ambient_sound_fades_and_changes_whether_it_loops_or_not, stop_listening),
        cmocka_unit_test_teardown(a_speaker_loops_or_is_global_or_comes_from_its_activator, stop_listening),
        cmocka_unit_test_teardown(a_real_quake_map_plays_its_music, stop_listening),
        cmocka_unit_test_teardown(a_script_plays_loops_and_stops_sounds_and_music, stop_listening),
        cmocka_unit_test_teardown(the_client_plays_its_own_and_an_entity_is_heard_as_it_goes, stop_listening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
