#include "studio.h"

#include "formats/model.h"
#include "support/rigged.h"

static fw_model_data *model;
static fw_scene_actor actors[50];

// The sample, 100 ahead and 20 units to its metre, with the hand in the middle of the picture.
static void stage(studio *s, uint32_t count) {
    fw_error error;
    write_rigged(s->folder, "arm.gltf", NULL, NULL);
    fw_model_destroy(model);
    model = fw_load_model(s->vfs, "arm.gltf", &error);
    require(model, "%s", error.message);
    for (uint32_t i = 0; i < count; i++) {
        actors[i] = (fw_scene_actor){model, {.origin = {100, 0, -40}}, 20 / METRE, .color = {255, 0, 0, 255}};
    }
    s->scene.actors = actors;
    s->scene.actor_count = count;
    set_convar(s, "mat_fullbright", "1");
}

static void play(fw_scene_actor *actor, const char *clip) {
    uint32_t number = 0;
    assert_true(fw_name_map_get(&model->rig.clips_by_name, clip, &number));
    actor->layers[0] = (fw_scene_layer){(uint16_t)number, 0, (uint16_t)model->rig.nodes.count, false, 2, 1};
    actor->layer_count = 1;
}

// At the file's x and y, each 6.4 pixels.
#define assert_at(s, x, y, ...) assert_pixel(s, (int)(MIDDLE - 6.4 * (x)), (int)(MIDDLE - 6.4 * ((y)-2)), __VA_ARGS__)

static void only_the_team_material_is_tinted_and_an_emissive_one_glows(void **state) {
    studio *s = *state;
    stage(s, 1);
    show(s);
    assert_at(s, 0, 2.5, 255, 0, 0);
    assert_at(s, 2, 2.5, 0, 255, 0);
}

static void each_copy_has_its_own_pose_in_one_draw_call(void **state) {
    studio *s = *state;
    stage(s, 50);
    for (int i = 0; i < 50; i++) {
        play(&actors[i], i == 7 ? "hop" : "glide");
    }
    actors[7].color[2] = 255;
    show(s);
    assert_at(s, 0, 2, 255, 0, 0);
    assert_at(s, 0, 4, 255, 0, 255);
    assert_at(s, 4, 2, 0, 255, 0);
    assert_int_equal(fw_renderer_stats(s->renderer).draw_calls, 1);
    actors[7].pose.origin.x = -2000;
    draw(s);
    assert_at(s, 2, 2, 0, 0, 0);
    assert_int_equal(fw_renderer_stats(s->renderer).triangles, 49 * 4);
}

static void a_held_model_follows_the_hand(void **state) {
    studio *s = *state;
    stage(s, 1);
    play(&actors[0], "bend");
    actors[0].held = model;
    assert_true(fw_name_map_get(&model->rig.nodes_by_name, "hand", &actors[0].hand));
    show(s);
    assert_at(s, -2.5, 2, 255, 0, 0);
    assert_at(s, -2, 4, 0, 255, 0);
}

static void a_view_model_is_before_a_nearer_wall_and_has_its_own_fov(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0x0000ffff, 0x0000ffff);
    add_wall(s, "wall", 20);
    stage(s, 1);
    show(s);
    assert_at(s, 0, 2, 0, 0, 255);
    actors[0].is_view_model = true;
    s->scene.view_model_fov = 2 * fw_atan2(2, 3); // Twice as near
    s->scene.eye = (fw_pose){{5, 1, 0}, {0, 0, 90}};
    draw(s);
    assert_at(s, 0, 2, 255, 0, 0);
    assert_at(s, 4, 2, 0, 255, 0);
    assert_at(s, 2, 2, 0, 0, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(only_the_team_material_is_tinted_and_an_emissive_one_glows),
        studio_test(each_copy_has_its_own_pose_in_one_draw_call),
        studio_test(a_held_model_follows_the_hand),
        studio_test(a_view_model_is_before_a_nearer_wall_and_has_its_own_fov),
    };
    int failures = cmocka_run_group_tests(tests, open_studio, close_studio);
    fw_model_destroy(model);
    return failures;
}
