// Saving files under a running map, and the files for editors.
#include "formats/image.h"
#include "formats/json.h"
#include "support/play.h"

#define WITH_WALL FLAT_WORLD ENTITY("func_brush", KEY("targetname", "wall") BOX(500, -50, 0, 510, 50, 100))

static const char *folder;
static fw_engine *engine;
static int looks_reloaded;

static void start(const char *commands) {
    engine = play_start(&(play_desc){.content = folder, .commands = commands});
    play_run("setpos 100 200 0; setang 10 20");
    play_ticks(2);
}

static void new_folder(void) {
    folder = scratch_folder();
    write_text_file(folder, "maps/work.map", FLAT_WORLD);
}

// A file counts as written once the system's clock has moved on from its time.
static const char *save(const char *name, const void *data, size_t size) {
    write_file(folder, name, data, size);
    fw_os_sleep_until(fw_os_time() + 0.05);
    capture_log();
    play_ticks(40);
    return captured_log();
}

#define save_text(name, text) save(name, text, strlen(text))
#define has_wall() (!fw_entity_is_none(fw_find(play_world(), "wall", NULL)))

static void a_saved_map_is_loaded_and_the_player_stays(void **state) {
    (void)state;
    new_folder();
    start("developer 1; map work");
    assert_contains(save_text("maps/work.map", WITH_WALL), "maps/work.map has changed\nLoaded maps/work.map");
    assert_true(has_wall());
    assert_vec3_near(play_player()->move.origin, fw_v3(100, 200, 0), 0.1);
    assert_near(play_player()->view_angles.yaw, 20, 0);
    assert_string_equal(save_text("maps/work.map", WITH_WALL), "");
    assert_contains(save_text("maps/work.map", FLAT_WORLD ENTITY("func_brush", BOX(50, 50, 0, 400, 400, 400))),
                    "solid now");
    assert_false(play_player_is_in_solid());
}

static void nothing_is_reloaded_without_developer_or_for_an_earlier_map(void **state) {
    (void)state;
    new_folder();
    write_text_file(folder, "maps/other.map", FLAT_WORLD);
    start("map other");
    play_run("map work");
    assert_string_equal(save_text("maps/work.map", WITH_WALL), "");
    play_run("developer 1");
    play_ticks(10);
    assert_true(has_wall());
    assert_string_equal(save_text("maps/other.map", WITH_WALL), "");
}

static void a_map_that_is_cut_short_or_empty_leaves_the_old_one_running(void **state) {
    (void)state;
    new_folder();
    start("developer 1; map work");
    uint32_t generation = fw_engine_load_generation(engine);
    const size_t lengths[] = {0, 100, sizeof WITH_WALL - 4};
    for (size_t i = 0; i < FW_COUNT(lengths); i++) {
        assert_contains(save("maps/work.map", WITH_WALL, lengths[i]), "not reloaded: maps/work.map");
        assert_contains(fw_engine_reload_complaint(engine), "maps/work.map");
        assert_int_equal(fw_engine_load_generation(engine), generation);
    }
    save_text("maps/work.map", WITH_WALL);
    assert_true(has_wall());
    assert_string_equal(fw_engine_reload_complaint(engine), "");
}

static void a_new_or_saved_script_runs_unless_it_is_broken(void **state) {
    (void)state;
    new_folder();
    start("developer 1; map work");
    assert_contains(save_text("scripts/work.lua", "answer = 1 print('first')"), "first");
    assert_contains(save_text("scripts/work.lua", "answer = 2\nif then"), "not reloaded: scripts/work.lua:2:");
    play_run("script print('answer ' .. answer)");
    assert_contains(captured_log(), "answer 1");
    assert_contains(save_text("scripts/work.lua", "print('third')"), "third");
    assert_vec3_near(play_player()->move.origin, fw_v3(100, 200, 0), 0.1);
}

static void do_nothing(void *user) {
    (void)user;
}

static void draw_nothing(void *user, const fw_scene *scene) {
    (void)user, (void)scene;
}

static void count_reload(void *user, bool looks, bool sounds) {
    (void)user;
    looks_reloaded += looks && !sounds;
}

static void a_saved_texture_goes_to_the_host_without_restarting_the_map(void **state) {
    (void)state;
    new_folder();
    start("developer 1; map work");
    fw_engine_set_host_hooks(
        engine, &(fw_host_hooks){.update_resources = do_nothing, .draw = draw_nothing, .reload = count_reload});
    uint32_t generation = fw_engine_load_generation(engine);
    assert_false(fw_vfs_exists(fw_engine_vfs(engine), "textures/Wall.png"));
    fw_bytes file = fw_encode_png((const uint8_t[]){1, 2, 3}, 1, 1);
    assert_contains(save("textures/wall.png", file.data, file.size / 2), "not reloaded: textures/Wall.png");
    assert_int_equal(looks_reloaded, 0);
    save("textures/wall.png", file.data, file.size);
    assert_int_equal(looks_reloaded, 1);
    assert_int_equal(fw_engine_load_generation(engine), generation);
    fw_free(file.data);
}

typedef struct crate {
    int coins;
    bool shiny;
    fw_output on_opened;
} crate;

static void add_crate(fw_registry *registry) {
    static const fw_field fields[] = {
        FW_INT(crate, coins, .key = "coins", .initial = 5, .input = "SetCoins", .help = "How \"rich\"\nit is"),
        FW_BOOL(crate, shiny, .key = "shiny", .initial = 1), FW_OUTPUT(crate, on_opened, "OnOpened"),
        FW_SPAWNFLAG(4, "Locked")};
    fw_register_class(registry, &(fw_class){.name = "crate", .size = sizeof(crate), FW_FIELDS(fields)});
}

static fw_bytes exported(const char *name) {
    char path[FW_OS_PATH_SIZE];
    fw_bytes bytes;
    fw_error error;
    fw_format(path, sizeof path, "%s/%s", folder, name);
    require(fw_os_read_file(path, 1 << 24, &bytes, &error), "%s", error.message);
    return bytes;
}

static void editors_get_the_games_own_classes_and_textures(void **state) {
    (void)state;
    new_folder();
    engine = play_start(&(play_desc){.game = &(fw_game){.classes = add_crate}});
    fw_error error;
    assert_true(fw_engine_export_editor_config(engine, folder, "My \"game\"", &error));
    const char *const names[] = {"hammer.fgd", "trenchbroom.fgd"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        fw_bytes file = exported(names[i]);
        const char *text = (const char *)file.data;
        const char *own = strstr(text, " = crate : ");
        require(own, "no crate in %s", names[i]);
        assert_contains(own, "coins(integer) : \"coins\" : 5 : \"How 'rich' it is\"\n");
        assert_contains(own, "shiny(choices) : \"shiny\" : 1");
        assert_contains(own, "4 : \"Locked\" : 0");
        assert_contains(own, i == 0 ? "output OnOpened(void)" : "OnOpened(string)");
        assert_int_equal(count_occurrences(text, "input SetCoins(integer)"), i == 0);
        assert_int_equal(count_occurrences(text, "@SolidClass = func_door :"), 1);
        assert_int_equal(count_occurrences(text, "@SolidClass = func_detail :"), 1);
        assert_lacks(text, "= player ");
        assert_int_equal(count_occurrences(text, "\"") % 2, 0);
        fw_free(file.data);
    }
    fw_bytes file = exported("GameConfig.cfg");
    fw_json *config = fw_parse_json((char *)file.data, file.size, &error);
    require(config, "%s", error.message);
    assert_true(fw_json_is_text(fw_json_get(config, "name"), "My  game "));
    fw_free(config);
    fw_free(file.data);
    file = exported("assets/textures/dev/orange.png");
    fw_image image;
    assert_true(fw_decode_image("orange", file.data, file.size, &image, &error));
    assert_int_equal(image.width, 128);
    fw_free(image.pixels);
    fw_free(file.data);
    fw_format(error.message, sizeof error.message, "%s/hammer.fgd/below", folder);
    fw_error failure;
    assert_false(fw_engine_export_editor_config(engine, error.message, "", &failure));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_map_is_loaded_and_the_player_stays),
        cmocka_unit_test(nothing_is_reloaded_without_developer_or_for_an_earlier_map),
        cmocka_unit_test(a_map_that_is_cut_short_or_empty_leaves_the_old_one_running),
        cmocka_unit_test(a_new_or_saved_script_runs_unless_it_is_broken),
        cmocka_unit_test(a_saved_texture_goes_to_the_host_without_restarting_the_map),
        cmocka_unit_test(editors_get_the_games_own_classes_and_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
