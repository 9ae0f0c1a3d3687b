#include "client/client.h"
#include "formats/source_sample.h"
#include "level/sky_room.h"
#include "support/match.h"

#define FOG(name, ...) ENTITY("env_fog_controller", KEY("targetname", name) KEY("fogenable", "1") __VA_ARGS__)

static const char *folder_with(const char *more_entities) {
    const char *folder = scratch_folder();
    sample file = write_sample(&(sample_desc){.is_packed = true, .more_entities = more_entities});
    write_file(folder, "maps/tiny.bsp", file.bytes.items, file.bytes.count);
    fw_array_free(&file.bytes);
    return folder;
}

static const fw_scene *scene_of(const match_node *node) {
    return fw_client_build_scene(match_client(node), 1, 0);
}

static void a_player_climbs_swims_and_stands_on_the_hill(void **state) {
    (void)state;
    fw_engine *engine = play_start(&(play_desc){.content = folder_with(""), .commands = "map tiny"});
    play_run("setang -45 0 0; +forward");
    play_seconds(1.5f);
    assert_true(play_player()->move.origin.z > 100);
    play_run("-forward; setpos -200 200 1");
    play_ticks(2);
    assert_int_equal(play_player()->move.water_level, 3);
    play_run("setpos 90 160 64");
    play_seconds(1);
    assert_near(play_player()->move.origin.z, 8, 0.1);

    assert_true(fw_vfs_exists(fw_engine_vfs(engine), "materials/plain.txt"));
    play_run("map start");
    assert_false(fw_vfs_exists(fw_engine_vfs(engine), "materials/plain.txt"));
    play_stop();
}

static void a_client_predicts_on_it_and_gets_its_files(void **state) {
    (void)state;
    match_start(&(match_desc){.content = folder_with(""), .commands = "map tiny"});
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    match_seconds(1);
    uint64_t errors = match_client(client)->stats.prediction_errors;
    match_run(client, "+forward");
    match_seconds(1.5);
    assert_true(match_player(client)->move.origin.z > 64);
    assert_int_equal(match_client(client)->stats.prediction_errors, errors);
    assert_true(fw_vfs_exists(fw_engine_vfs(match_engine(client)), "materials/plain.txt"));

    match_node *other = match_add(&(match_client_desc){.content = folder_with(ENTITY("info_target", ""))});
    match_until_logged(other, "differs", 5);
    match_stop();
}

static void fog_follows_its_inputs_on_a_remote_client(void **state) {
    (void)state;
    match_map(FLAT_WORLD FOG("spare", KEY("fogstart", "1"))
                  FOG("fog", KEY("spawnflags", "1") KEY("fogcolor", "255 0 51") KEY("fogstart", "100")
                                 KEY("fogend", "900") KEY("fogmaxdensity", ".5") KEY("foglerptime", "2")));
    match_node *client = match_join(NULL);
    fw_haze haze = scene_of(client)->haze;
    assert_true(haze.start == 100 && haze.end == 900 && haze.most == 0.5f);
    assert_vec3_near(haze.color, fw_v3(1, 0, 0.2f), 1e-6);

    match_run(match_server(), "ent_fire fog SetStartDist 200; ent_fire fog SetEndDistLerpTo 1900;"
                              "ent_fire fog SetColorLerpTo \"0 0 0\"; ent_fire fog StartFogTransition");
    match_seconds(1);
    assert_near(scene_of(client)->haze.end, 1400, 60);
    match_seconds(1.5);
    haze = scene_of(client)->haze;
    assert_true(haze.start == 200 && haze.end == 1900 && fw_vec3_is_zero(haze.color));

    match_run(match_server(), "ent_fire fog TurnOff");
    match_seconds(0.25);
    assert_true(scene_of(client)->haze.most == 0);
    match_run(match_server(), "ent_fire fog Kill");
    match_seconds(0.25);
    assert_true(scene_of(client)->haze.start == 1);
    match_stop();
}

// The cluster of the spawn point is made to see only itself, and the prop stands in the other.
static uint32_t count_props_sent(const char *more_entities) {
    const char *folder = scratch_folder();
    sample file = write_sample(&(sample_desc){.more_entities = more_entities});
    memcpy(file.bytes.items + file.offsets[4] + file.sizes[4] - 3, (uint8_t[]){1, 2}, 2);
    write_file(folder, "maps/tiny.bsp", file.bytes.items, file.bytes.count);
    fw_array_free(&file.bytes);
    match_start(&(match_desc){.content = folder, .commands = "map tiny"});
    match_node *client = match_join(NULL);
    match_seconds(1);
    uint32_t count = scene_of(client)->prop_count;
    match_stop();
    return count;
}

#define FAR_PROP ENTITY("prop_dynamic", KEY("model", "far.obj") KEY("solid", "0") KEY("origin", "-200 0 200"))

static void what_is_in_the_sky_room_is_sent_to_everyone(void **state) {
    (void)state;
    assert_int_equal(count_props_sent(FAR_PROP ENTITY("sky_camera", KEY("origin", "-100 0 100"))),
                     count_props_sent(FAR_PROP) + 1);
}

#define SKY_ROOM BOX_OF("sky", 1000, 0, 500, 1200, 200, 516) BOX_OF("sky", 984, 0, 300, 1000, 200, 500)
#define SKY_CAMERA ENTITY("sky_camera", KEY("origin", "1100 100 400") KEY("scale", "32") KEY("fogenable", "1"))

static void an_uncompiled_maps_sky_room_is_found_by_its_sky_brushes(void **state) {
    (void)state;
    const fw_level *level = fw_engine_level(play_map(WORLD(FLOOR_BOX SKY_ROOM) SKY_CAMERA));
    assert_true(level->sky_room.scale == 32 && level->sky_room.haze.most == 1);
    assert_true(fw_is_in_sky_room(level, fw_v3(1190, 190, 310)) && !fw_is_in_sky_room(level, fw_v3(1190, 190, 200)));

    level = fw_engine_level(
        play_map(WORLD(FLOOR_BOX SKY_ROOM) SKY_CAMERA ENTITY("info_player_start", KEY("origin", "1050 50 350"))));
    assert_true(level->sky_room.scale == 0);
    play_stop();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_climbs_swims_and_stands_on_the_hill),
        cmocka_unit_test(a_client_predicts_on_it_and_gets_its_files),
        cmocka_unit_test(fog_follows_its_inputs_on_a_remote_client),
        cmocka_unit_test(what_is_in_the_sky_room_is_sent_to_everyone),
        cmocka_unit_test(an_uncompiled_maps_sky_room_is_found_by_its_sky_brushes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
