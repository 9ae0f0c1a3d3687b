// What remote clients, late joiners and demos hear. Each listener has its own OpenAL context in this one process.
#include "audio/ears.h"
#include "client/client.h"

static ears *join(match_node **node, const match_client_desc *desc) {
    *node = match_add(desc);
    ears *listener = listen_to(match_engine(*node), false);
    match_until_playing(*node);
    return listener;
}

static void a_late_joiner_on_a_lossy_link_hears_the_loops_that_are_on(void **state) {
    (void)state;
    add_tone_file(&(tone_file){"opening.wav", 2, .left = 500});
    match_start(&(match_desc){FLAT_WORLD AMBIENT("on", "low", "99 0 64", KEY("spawnflags", "16"))
                                  AMBIENT("off", "high", "99 0 64", ),
                              .content = test_sounds()});
    fw_play_music(match_world(), &(fw_music){"mid", .intro = "opening"});
    match_seconds(1);
    match_run(match_server(), "ent_fire on PlaySound; ent_fire off StopSound");
    match_seconds(2);
    match_node *client;
    ears *listener = join(&client, &(match_client_desc){.link = MATCH_LINK(100, 20, 25)});
    hear_match(listener, 0.8);
    assert_true(tone(listener, LOW) > HEARD && tone(listener, HIGH) < SILENT);
    assert_true(tone(listener, 1000) > HEARD && tone(listener, 500) < SILENT);
    match_run(match_server(), "ent_fire on StopSound");
    match_seconds(0.5);
    hear_match(listener, 0.2);
    assert_true(tone(listener, LOW) < SILENT);
}

static void fire(fw_player_move *move) {
    if (move->command.buttons & ~move->state->old_buttons & FW_BUTTON_ATTACK) {
        fw_move_play_sound(move, &(fw_sound){"blip", .entity = move->player});
    }
}

static int steps_taken;

static void count_step(fw_world *world, const fw_game_event *event, void *user) {
    (void)world;
    (void)user;
    steps_taken += strcmp(event->name, "footstep") == 0;
}

static void add_counter(fw_engine *engine) {
    fw_add_system(engine, &(fw_system){.name = "steps", .event = count_step});
}

static const fw_game shooting = {.setup = add_counter, .player.pre_think = fire};

static void predicted_sounds_are_heard_at_once_and_once_by_each(void **state) {
    (void)state;
    match_start(&(match_desc){FLAT_WORLD, .content = test_sounds(), .game = &shooting});
    match_node *runner, *bystander;
    ears *own = join(&runner, &(match_client_desc){.link = MATCH_LINK(300, 0, 0)}), *other = join(&bystander, NULL);
    fw_teleport(match_world(), match_player(bystander)->entity, &(fw_vec3){0, -150, 1}, NULL, NULL);
    match_seconds(2);
    forget(own);
    forget(other);
    match_run(runner, "+attack");
    match_seconds(0.8);
    assert_true(tone_between(own, BOTH, 1000, 0, 0.08) > HEARD && loudness_between(own, BOTH, 0.12, 0.75) < SILENT);
    assert_true(loudness_between(other, BOTH, 0, 0.12) < SILENT);
    assert_true(loudness(other, LEFT) > fmax(3 * loudness(other, RIGHT), HEARD));

    steps_taken = 0;
    match_run(runner, "+forward");
    match_seconds(1.5);
    match_run(runner, "-forward");
    match_seconds(1);
    assert_in_range(steps_taken, 4, 6);
    const ears *both[] = {own, other};
    for (size_t i = 0; i < FW_COUNT(both); i++) {
        assert_int_equal(count_occurrences(both[i]->started.items, "blip"), 1);
        assert_int_equal(count_occurrences(both[i]->started.items, "step/stone"), steps_taken);
    }
}

static void a_threaded_listen_server_plays_each_sound_once(void **state) {
    (void)state;
    ears *listener =
        listen_to(play_start(&(play_desc){FLAT_WORLD AMBIENT("a", "low", "99 0 64", ), .content = test_sounds(),
                                          .commands = "host_thread_mode 1", .game = &shooting}),
                  false);
    steps_taken = 0;
    play_run("+attack; +forward; snd_doppler 0; wait 64; -forward");
    hear_seconds(listener, 2);
    assert_true(steps_taken >= 2 && tone(listener, LOW) > HEARD);
    assert_int_equal(count_occurrences(listener->started.items, "blip"), 1);
    assert_int_equal(count_occurrences(listener->started.items, "step/stone"), steps_taken);
}

static void a_sound_goes_only_to_its_recipient_and_those_in_earshot(void **state) {
    (void)state;
    match_start(&(match_desc){FLAT_WORLD, .content = test_sounds()});
    match_node *near, *far;
    ears *first = join(&near, NULL), *second = join(&far, NULL);
    fw_entity away = match_player(far)->entity;
    fw_teleport(match_world(), away, &(fw_vec3){3000, 0, 1}, NULL, NULL);
    match_seconds(1);
    fw_play_sound(match_world(), &(fw_sound){"mid", .origin = {0, 0, 64}});
    fw_play_sound(match_world(), &(fw_sound){"low", .everywhere = true, .recipient = away});
    fw_play_sound(match_world(), &(fw_sound){"high", .everywhere = true, .repeat = FW_SOUND_LOOP, .recipient = away});
    forget(first);
    hear_match(second, 0.5);
    assert_true(tone(first, 1000) > HEARD && tone(first, LOW) < SILENT && tone(first, HIGH) < SILENT);
    assert_true(tone(second, LOW) > HEARD && tone(second, HIGH) > HEARD);
    assert_lacks(second->started.items, "mid");
}

// Two places on floors, near each other, between which the level's visibility hides all.
static void find_hidden_pair(fw_world *world, const fw_level *level, fw_vec3 places[2]) {
    for (fw_entity a = FW_NO_ENTITY; !fw_entity_is_none(a = fw_next_entity(world, a));) {
        for (fw_entity b = a; !fw_entity_is_none(b = fw_next_entity(world, b));) {
            const fw_common *first = fw_common_of(world, a), *second = fw_common_of(world, b);
            places[0] = first->pose.origin;
            places[1] = second->pose.origin;
            if (fw_name_starts_with(first->classname, "info_player") &&
                fw_name_starts_with(second->classname, "info_player") && fw_distance(places[0], places[1]) < 800 &&
                !fw_level_cluster_sees(level, fw_level_cluster_at(level, fw_add(places[0], fw_v3(0, 0, 50))),
                                       fw_level_cluster_at(level, fw_add(places[1], fw_v3(0, 0, 24))))) {
                return;
            }
        }
    }
    fail_msg("all spawn points that are near each other may see each other");
}

static void a_player_out_of_sight_is_heard_muffled(void **state) {
    (void)state;
    match_start(&(match_desc){.content = openarena_folder(), .commands = "map oa_dm4"});
    match_node *client;
    ears *listener = join(&client, NULL);
    fw_vec3 places[2];
    find_hidden_pair(match_world(), fw_engine_level(match_engine(client)), places);
    fw_entity bot = fw_add_bot(match_world(), "bot");
    fw_teleport(match_world(), match_player(client)->entity, &places[0], NULL, NULL);
    fw_teleport(match_world(), bot, &places[1], NULL, NULL);
    match_seconds(1.5);
    match_run(client, "stopsound");
    match_seconds(0.2);
    fw_set_bot_command(match_world(), bot, &(fw_user_command){.buttons = FW_BUTTON_JUMP});
    hear_match(listener, 0.1);
    assert_null(fw_client_find_entity(match_client(client), bot));
    assert_string_equal(listener->started.items, "player/jump\n");
    assert_true(listener->scape.sources[listener->scape.source_count - 1].obstruction >= 0.5f);
    hear_match(listener, 1);
    assert_true(loudness(listener, BOTH) > 1e-4);
}

static void a_demo_has_its_sounds_and_a_seek_finds_the_loops(void **state) {
    (void)state;
    const char *folder = scratch_folder(), *content = test_sounds();
    write_text_file(folder, "maps/test.map", FLAT_WORLD AMBIENT("a", "low", "99 0 64", KEY("spawnflags", "16")));
    capture_log();
    fw_engine *engine = fw_engine_create(&(fw_engine_desc){
        .content = &content,
        .content_count = 1,
        .user_folder = folder,
        .commands =
            "sv_cheats 1; map test; record d; wait 32; play_sound mid !player; wait 32; ent_fire a PlaySound; wait 128;"
            "ent_fire a StopSound; wait 64; stop; playdemo d"});
    ears *listener = listen_to(engine, false);
    for (int frame = 0; !strstr(captured_log(), "Playing "); frame++) {
        require(frame < 400, "no demo plays:\n%s", captured_log());
        fw_engine_step(engine);
    }
    static const struct {
        const char *command;
        int frames;
        bool has_loop, has_shot;
    } parts[] = {{"", 56, false, true},
                 {"demo_seek 3.3", 20, false, false},
                 {"demo_seek 1.2", 20, true, false},
                 {"demo_seek 0.1", 16, false, false}};
    for (size_t i = 0; i < FW_COUNT(parts); i++) {
        fw_console_queue(fw_engine_console(engine), parts[i].command);
        for (int frame = 0; frame < parts[i].frames; frame++) {
            if (frame == 6) {
                forget(listener);
            }
            fw_engine_step(engine);
        }
        assert_int_equal(tone(listener, LOW) > HEARD, parts[i].has_loop);
        assert_int_equal(tone(listener, 1000) > HEARD, parts[i].has_shot);
    }
    stop_listening(NULL);
    fw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_late_joiner_on_a_lossy_link_hears_the_loops_that_are_on, stop_listening),
        cmocka_unit_test_teardown(predicted_sounds_are_heard_at_once_and_once_by_each, stop_listening),
        cmocka_unit_test_teardown(a_threaded_listen_server_plays_each_sound_once, stop_listening),
        cmocka_unit_test_teardown(a_sound_goes_only_to_its_recipient_and_those_in_earshot, stop_listening),
        cmocka_unit_test_teardown(a_player_out_of_sight_is_heard_muffled, stop_listening),
        cmocka_unit_test_teardown(a_demo_has_its_sounds_and_a_seek_finds_the_loops, stop_listening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
