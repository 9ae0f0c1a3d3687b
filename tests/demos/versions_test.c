// Stored demos play in later engines and games. A sample is never made anew: a change that one does not survive needs a
// new FW_DEMO_VERSION, a sample of that, and the old reader.
//
// version_1.dem is a remote client's, at a round trip of 100 ms and with 64 player slots. It starts while the lift
// rises, the player runs, turns and shoots, and another player walks in circles. The crate is opened after a second.
#include "demos/rig.h"

static fw_engine *play_sample(const fw_game *game, const char *commands) {
    fresh_home();
    fw_engine *engine = start_engine(game, commands);
    fw_error error;
    assert_true(fw_vfs_mount_folder(fw_engine_vfs(engine), SAMPLE_FOLDER, &error));
    run("playdemo version_1");
    return engine;
}

// As noted by the client that recorded it.
// clang-format off
static const struct {
    int frame;
    picture shown;
} moments[] = {
    {0, {{{{28.741f, 42.335f, 64.000f}, {0, -148.359f, 0}}, 105}, {0, 950, 109.586f}, {-100.297f, -128.975f, 0}, {-115.143f, 99.179f, 64}, 5, 1, 2, 2, 7, 100, 0, 0}},
    {40, {{{{-96.892f, -42.902f, 64.000f}, {0, -63.047f, 0}}, 105}, {0, 950, 149.530f}, {1.894f, -16.012f, 0}, {-95.511f, -149.346f, 64}, 5, 1, 2, 3, 7, 100, 0, 0}},
    {80, {{{{-25.943f, -177.483f, 64.000f}, {0, 18.984f, 0}}, 105}, {0, 950, 189.464f}, {125.022f, -105.756f, 0}, {27.112f, -159.570f, 64}, 5, 1, 2, 4, 7, 100, 0, 0}},
    {120, {{{{115.547f, -121.443f, 64.000f}, {0, 104.297f, 0}}, 105}, {0, 950, 229.396f}, {48.746f, -237.652f, 0}, {0.000f, 0.000f, 0}, 4, 0, 2, 4, 8, 100, 0, 0}},
    {160, {{{{74.981f, 25.260f, 64.000f}, {0, -173.672f, 0}}, 105}, {0, 950, 269.330f}, {-90.466f, -175.645f, 0}, {0.000f, 0.000f, 0}, 4, 0, 2, 5, 8, 100, 0, 0}},
    {200, {{{{-75.213f, 0.605f, 64.000f}, {0, -88.359f, 0}}, 105}, {0, 950, 309.263f}, {-43.367f, -30.724f, 0}, {-192.670f, -96.413f, 64}, 5, 1, 2, 6, 8, 100, 0, 0}},
};
// clang-format on

static void the_sample_of_version_1_shows_what_was_seen(void **state) {
    (void)state;
    play_sample(&noting_game, "");
    frames(200, 0.01);
    assert_string_equal(captured_log(), "Playing demos/version_1.dem: 2.0 s on yard\n"
                                        "Console: hello\n"
                                        "demos/version_1.dem has ended\n");
    for (size_t i = 0; i < FW_COUNT(moments); i++) {
        assert_pictures_match(&seen.pictures.items[moments[i].frame], &moments[i].shown, 0.01);
    }
    assert_string_equal(seen.heard.items, "blast '' 2\n"
                                          "footstep 'textures/dev/grey' 415.03\n"
                                          "footstep 'textures/dev/grey' 417.155\n"
                                          "footstep 'textures/dev/grey' 416.579\n"
                                          "footstep 'textures/dev/grey' 417.369\n"
                                          "blast '' 3\n"
                                          "footstep 'textures/dev/grey' 417.155\n"
                                          "footstep 'textures/dev/grey' 417.448\n"
                                          "footstep 'textures/dev/grey' 417.369\n"
                                          "footstep 'textures/dev/grey' 417.477\n"
                                          "footstep 'textures/dev/grey' 417.448\n"
                                          "footstep 'textures/dev/grey' 417.488\n"
                                          "blast '' 4\n"
                                          "player_say 'hello' 0\n"
                                          "opened 'quit' 0\n"
                                          "prize: gold\n"
                                          "footstep 'textures/dev/grey' 417.477\n"
                                          "footstep 'textures/dev/grey' 417.492\n"
                                          "footstep 'textures/dev/grey' 417.488\n"
                                          "footstep 'textures/dev/grey' 417.494\n"
                                          "blast '' 5\n"
                                          "footstep 'textures/dev/grey' 417.492\n"
                                          "footstep 'textures/dev/grey' 417.494\n"
                                          "footstep 'textures/dev/grey' 417.494\n"
                                          "footstep 'textures/dev/grey' 417.495\n");
}

// Since the sample, `paint` and `aim` are new, `label` has gone, `weight` has another type, and the rest have moved.
// There are barrels now, and no rockets.
typedef struct later_crate {
    int paint;
    int weight;
    int loot;
} later_crate;

typedef struct later_hero {
    fw_vec3 aim;
    int shots;
} later_hero;

static struct {
    later_crate box;
    later_hero own;
    fw_vec3 eye;
} later;

static void add_later_classes(fw_registry *registry) {
    static const fw_field fields[] = {
        FW_INT(later_crate, paint, .initial = 3, .flags = FW_NETWORKED),
        FW_INT(later_crate, weight, .initial = 40, .flags = FW_NETWORKED),
        FW_INT(later_crate, loot, .flags = FW_NETWORKED),
    };
    fw_register_class(registry, &(fw_class){.name = "barrel", .size = sizeof(later_crate), FW_FIELDS(fields)});
    fw_register_class(registry, &(fw_class){.name = "crate", .size = sizeof(later_crate), FW_FIELDS(fields)});
}

static void look_later(fw_client *client, fw_view *view) {
    later.eye = view->eye.origin;
    later.own = *(const later_hero *)fw_client_player_fields(client);
    for (const fw_client_entity *entity = NULL; (entity = fw_client_next_entity(client, entity));) {
        if (strcmp(entity->classname, "crate") == 0) {
            later.box = *(const later_crate *)entity->data;
        }
    }
}

static void it_plays_in_a_game_with_other_fields_classes_and_limits(void **state) {
    (void)state;
    static const fw_field hero_fields[] = {FW_VEC3(later_hero, aim, .flags = FW_PREDICTED),
                                           FW_INT(later_hero, shots, .flags = FW_PREDICTED)};
    static const fw_game game = {.classes = add_later_classes,
                                 .player = {.size = sizeof(later_hero), FW_FIELDS(hero_fields)},
                                 .client.view = look_later};
    play_sample(&noting_game, "");
    frames(200, 0.01);
    picture end = *last_picture();

    play_sample(&game, "maxplayers 512; sv_tickrate 100");
    assert_int_equal(later.box.loot, 7);
    frames(200, 0.01);
    assert_contains(captured_log(), "has ended\n");
    assert_lacks(captured_log(), "nknown");
    assert_vec3_near(later.eye, end.view.eye.origin, 0);
    assert_int_equal(later.own.shots, end.shots);
    assert_int_equal(later.box.loot, 8);
    assert_int_equal(later.box.paint, 3);
    assert_int_equal(later.box.weight, 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_of_version_1_shows_what_was_seen),
        cmocka_unit_test(it_plays_in_a_game_with_other_fields_classes_and_limits),
    };
    return cmocka_run_group_tests(tests, NULL, stop_rig);
}
