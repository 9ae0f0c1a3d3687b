#include "client/client.h"
#include "engine/internal.h"
#include "formats/model.h"
#include "support/forge.h"
#include "support/play.h"

#define PROP(classname, model, ...)                                                                                    \
    ENTITY(classname, KEY("targetname", "it") KEY("model", "models/" model ".mdl") KEY("origin", "100 0 8") __VA_ARGS__)

static fw_engine *start(const char *map) {
    static mdl_files files;
    const char *folder = scratch_folder();
    files = *mdl_of((mdl_desc){.version = 48});
    write_mdl(folder, "shelf", &files);
    files.phy.size = 0;
    write_mdl(folder, "scenery", &files);
    write_text_file(folder, "materials/models/kit/gold.vmt", "UnlitGeneric { }");
    return play_start(&(play_desc){.map = map, .content = folder});
}

static float wall_at_height(float z) {
    fw_sweep ray = {{20, 16, z}, {1000, 16, z}, .mask = FW_MASK_SHOT};
    return fw_trace_sweep(play_world(), &ray, FW_NO_ENTITY).end.x;
}

static void props_are_solid_where_their_pieces_are(void **state) {
    (void)state;
    static const char *const maps[] = {FLAT_WORLD PROP("prop_static", "shelf", ),
                                       FLAT_WORLD PROP("prop_dynamic", "shelf", ),
                                       FLAT_WORLD PROP("prop_physics", "shelf", )};
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        start(maps[i]);
        assert_near(wall_at_height(12), 100, 0.1);
        assert_near(wall_at_height(24), 1000, 0);
        assert_near(wall_at_height(36), 100, 0.1);
    }
    play_seconds(1);
    assert_near(play_pose("it").origin.z, 0, 0.5);
}

static void a_model_with_no_solids_is_passed_through(void **state) {
    (void)state;
    start(FLAT_WORLD PROP("prop_static", "scenery", ) PROP("prop_dynamic", "scenery", )
              PROP("prop_physics", "scenery", ) PROP("prop_door_rotating", "scenery", ));
    play_run("ent_fire it Open; +forward");
    play_seconds(1.5f);
    assert_true(play_player()->move.origin.x > 200 && fw_common_of(play_world(), play_entity("it"))->visible);
}

static bool wears_gold(fw_engine *engine) {
    play_ticks(2);
    const fw_scene *scene = fw_client_build_scene(engine->client, 1, 0);
    assert_int_equal(scene->prop_count, 1);
    return scene->props[0].model->materials.items[0].is_unlit;
}

static void the_client_draws_the_skin_that_the_map_or_an_input_chose(void **state) {
    (void)state;
    assert_true(wears_gold(start(FLAT_WORLD PROP("prop_static", "shelf", KEY("skin", "1")))));
    assert_true(wears_gold(start(FLAT_WORLD PROP("prop_physics", "shelf", KEY("skin", "1")))));
    fw_engine *engine = start(FLAT_WORLD PROP("prop_dynamic", "shelf", KEY("skin", "7")));
    assert_false(wears_gold(engine));
    play_run("ent_fire it Skin 1");
    assert_true(wears_gold(engine));
    play_stop();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(props_are_solid_where_their_pieces_are),
        cmocka_unit_test(a_model_with_no_solids_is_passed_through),
        cmocka_unit_test(the_client_draws_the_skin_that_the_map_or_an_input_chose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
