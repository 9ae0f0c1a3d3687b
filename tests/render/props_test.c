#include "studio.h"

#include "base/log.h"
#include "formats/model.h"
#include "level/scene_effects.h"

// A square that faces -X at x = 0, 40 units each way from its origin. Its image is upright.
#define SQUARE                                                                                                         \
    "mtllib a.mtl\nusemtl a\nv 40 40 0\nv 40 -40 0\nv -40 -40 0\nv -40 40 0\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\n"         \
    "f 1/1 2/2 3/3 4/4\n"

static fw_model_data *model;
static fw_scene_prop props[200];

static void stage(studio *s, const char *material, uint32_t count) {
    fw_error error;
    write_text_file(s->folder, "a.obj", SQUARE);
    write_text_file(s->folder, "a.mtl", material);
    fw_model_destroy(model);
    model = fw_load_model(s->vfs, "a.obj", &error);
    require(model, "%s", error.message);
    for (uint32_t i = 0; i < count; i++) {
        props[i] = (fw_scene_prop){model, {.origin.x = 50 + (float)i}, 1, {255, 255, 255, 255}};
    }
    s->scene.props = props;
    s->scene.prop_count = count;
    set_convar(s, "mat_fullbright", "1");
}

static void a_prop_is_textured_tinted_placed_and_one_sided(void **state) {
    studio *s = *state;
    add_image(s, "a.tga", 0xff0000ff, 0x00ff00ff);
    stage(s, "newmtl a\nmap_Kd a.tga", 1);
    show(s);
    assert_left(s, 255, 0, 0);
    assert_right(s, 0, 255, 0);
    props[0].pose.angles.roll = 180;
    props[0].color[1] = 100;
    draw(s);
    assert_left(s, 0, 100, 0);
    props[0].scale = 0.25f;
    draw(s);
    assert_left(s, 0, 0, 0);
    assert_true(count_lit_pixels(s) > 0);
    props[0].pose.angles.yaw = 180;
    draw(s);
    assert_int_equal(count_lit_pixels(s), 0);
}

static void a_dynamic_light_brightens_a_prop_while_it_is_near(void **state) {
    studio *s = *state;
    stage(s, "newmtl a\nKd 0.1 0.1 0.1", 1);
    set_convar(s, "mat_fullbright", "0");
    show(s);
    rgb before = pixel(s, MIDDLE, MIDDLE);
    fw_scene_light light = {.radius = 400, .color = {2, 0, 0}};
    s->scene.effects = &(fw_scene_effects){.lights = &light, .light_count = 1};
    draw(s);
    assert_true(pixel(s, MIDDLE, MIDDLE).r > 3 * before.r / 2 && pixel(s, MIDDLE, MIDDLE).g < 5 * before.g / 4);
    light.radius = 40;
    draw(s);
    assert_middle(s, before.r, before.g, before.b);
}

static void holes_and_blends_show_what_is_behind_in_any_order(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0x0000ffff, 0x0000ffff);
    add_wall(s, "wall", 100);
    add_image(s, "a.tga", 0xff000000, 0xff0000ff);
    stage(s, "newmtl a\nmap_Kd a.tga\nmap_d a.tga", 1);
    show(s);
    assert_left(s, 0, 0, 255);
    assert_right(s, 255, 0, 0);
    props[0].color[3] = 128;
    draw(s);
    assert_right(s, 128, 0, 127);
    stage(s, "newmtl a\nd 0.5", 2);
    props[0].color[1] = props[0].color[2] = props[1].color[0] = props[1].color[2] = 0;
    show(s);
    assert_middle(s, 128, 64, 64);
}

static void copies_share_a_draw_call_and_are_culled(void **state) {
    static const uint8_t rows[] = {1, 2};
    studio *s = *state;
    fw_visibility *visibility = &s->level->visibility;
    fw_array_push(&visibility->nodes, FW_MEM_LEVEL, (fw_vis_node){{{1, 0, 0}, 199.5f}, .front = ~1, .back = ~0});
    fw_array_push(&visibility->leaves, FW_MEM_LEVEL, (fw_vis_leaf){.cluster = 0});
    fw_array_push(&visibility->leaves, FW_MEM_LEVEL, (fw_vis_leaf){.cluster = 1});
    visibility->cluster_count = 2;
    visibility->row_size = 1;
    visibility->rows = rows;
    stage(s, "newmtl a", 200);
    show(s);
    assert_int_equal(fw_renderer_stats(s->renderer).draw_calls, 1);
    assert_int_equal(fw_renderer_stats(s->renderer).triangles, 300);
    uint64_t allocations = fw_memory_usage_of(FW_MEM_RENDER).allocations;
    s->scene.eye.angles.yaw = 180;
    draw(s);
    assert_int_equal(fw_renderer_stats(s->renderer).triangles, 0);
    assert_int_equal(fw_memory_usage_of(FW_MEM_RENDER).allocations, allocations);
}

static void a_prop_takes_the_light_where_it_stands(void **state) {
    static const fw_light_probe probes[] = {{.ambient = {200, 100, 50}},
                                            {.ambient = {50, 50, 50}, .directed = {0, 0, 150}, 64, 128}};
    studio *s = *state;
    stage(s, "newmtl a", 1);
    set_convar(s, "mat_fullbright", "0");
    show(s);
    assert_middle(s, 227, 227, 227);
    s->level->light_scale = 1;
    s->level->light_grid = (fw_light_grid){{50, 0, 0}, {10, 10, 10}, {2, 1, 1}, probes};
    show(s);
    assert_middle(s, 200, 100, 50);
    props[0].pose.origin.x = 60;
    draw(s);
    assert_middle(s, 50, 50, 200);
}

static void a_script_gives_a_shader_name_its_main_image(void **state) {
    studio *s = *state;
    add_image(s, "paint.tga", 0x00ff00ff, 0x00ff00ff);
    add_image(s, "shine.tga", 0xff0000ff, 0xff0000ff);
    add_script(
        s, "skins/a\n{\ncull none\n{\nmap shine.tga\ntcGen environment\n}\n{\nmap paint.tga\nblendFunc blend\n}\n}");
    stage(s, "newmtl a\nmap_Kd skins/a.tga", 1);
    model->materials.items[0].may_be_shader = true;
    props[0].pose.angles.yaw = 180;
    show(s);
    assert_middle(s, 0, 255, 0);
}

static void a_missing_texture_is_a_checker_with_one_warning(void **state) {
    studio *s = *state;
    stage(s, "newmtl a\nmap_Kd absent.png", 3);
    capture_log();
    show(s);
    draw(s);
    fw_log_drain();
    assert_int_equal(count_occurrences(captured_log(), "absent.png"), 1);
    assert_true(count_lit_pixels(s) > 100 && pixel(s, MIDDLE, MIDDLE).g < 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_prop_is_textured_tinted_placed_and_one_sided),
        studio_test(a_dynamic_light_brightens_a_prop_while_it_is_near),
        studio_test(holes_and_blends_show_what_is_behind_in_any_order),
        studio_test(copies_share_a_draw_call_and_are_culled),
        studio_test(a_prop_takes_the_light_where_it_stands),
        studio_test(a_script_gives_a_shader_name_its_main_image),
        studio_test(a_missing_texture_is_a_checker_with_one_warning),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
