#include <stdlib.h>

#include "formats/image.h"
#include "formats/level_file.h"
#include "studio.h"

#define WHITE 0xffffffff, 0xffffffff
#define RED_AND_GREEN 0xff0000ff, 0x00ff00ff

static void an_image_stands_upright_and_only_its_front_shows(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", RED_AND_GREEN);
    add_wall(s, "wall", 100);
    show(s);
    assert_left(s, 255, 0, 0);
    assert_right(s, 0, 255, 0);
    s->scene.eye = (fw_pose){{200, 0, 0}, {.yaw = 180}};
    draw(s);
    assert_int_equal(count_lit_pixels(s), 0);
}

static void light_comes_from_the_lightmap_or_else_the_vertices(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0x808080ff, 0x808080ff);
    s->level->light_scale = 2;
    fw_vertex *corners = corners_of(s, add_wall(s, "wall", 100));
    for (int i = 0; i < 4; i++) {
        memcpy(corners[i].color, (uint8_t[]){128, 64, 0}, 3);
    }
    add_lightmap(s, add_wall(s, "wall", 300), (rgb){10, 10, 10});
    add_lightmap(s, add_wall(s, "wall", 200), (rgb){0, 128, 250});
    show(s);
    assert_middle(s, 128, 64, 0);
    s->scene.eye.origin.x = 150;
    draw(s);
    assert_middle(s, 0, 128, 251);
    set_convar(s, "mat_fullbright", "1");
    draw(s);
    assert_middle(s, 128, 128, 128);
}

static void strong_quake_3_light_keeps_its_hue(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", WHITE);
    s->level->dialect = FW_DIALECT_QUAKE3;
    s->level->light_scale = 4;
    add_lightmap(s, add_wall(s, "wall", 100), (rgb){200, 100, 50});
    show(s);
    assert_middle(s, 255, 128, 64);
}

static void each_section_has_its_own_surfaces_and_light(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", WHITE);
    fw_array_push(&s->level->sections, FW_MEM_LEVEL, (fw_section){0});
    add_lightmap(s, add_wall(s, "wall", 200), (rgb){200, 0, 0});
    fw_surface *near = add_wall(s, "wall", 100);
    near->section = 1;
    add_lightmap(s, near, (rgb){0, 0, 200});
    s->scene.eye.origin.y = 100;
    show(s);
    assert_pixel(s, MIDDLE - 4, MIDDLE, 200, 0, 0);
    assert_pixel(s, MIDDLE + 4, MIDDLE, 0, 0, 200);
}

static void missing_textures_are_checkers_with_one_warning(void **state) {
    studio *s = *state;
    const char *names[] = {"a", "b", "c", "d", "e", "f"};
    for (int i = 0; i < 6; i++) {
        add_wall(s, names[i], 100 + 10 * (float)i);
    }
    show(s);
    assert_pixel(s, 4, 4, 255, 0, 255);
    assert_pixel(s, 12, 4, 0, 0, 0);
    assert_string_equal(captured_log(), "maps/test.bsp: 6 textures are missing: a, b, c, d and 2 more\n");
}

static void an_uncompiled_levels_missing_textures_are_greyish_and_differ(void **state) {
    studio *s = *state;
    s->level->usual_texture_size = 512;
    add_wall(s, "brick/wall", 100);
    add_wall(s, "wood/floor", 200);
    show(s);
    rgb first = pixel(s, 4, 4);
    s->scene.eye.origin.x = 110;
    draw(s);
    rgb second = pixel(s, MIDDLE + 4, MIDDLE + 4);
    const rgb both[] = {first, second};
    for (size_t i = 0; i < FW_COUNT(both); i++) {
        assert_true(both[i].g > 90 && abs(both[i].r - both[i].g) < 32 && abs(both[i].b - both[i].g) < 32);
    }
    assert_true(abs((first.r - first.g) - (second.r - second.g)) + abs((first.b - first.g) - (second.b - second.g)) >
                8);
    assert_contains(captured_log(), "2 textures are missing");
}

static void a_corrupt_image_is_named_and_the_level_still_draws(void **state) {
    studio *s = *state;
    write_text_file(s->folder, "wall.jpg", "\xff\xd8 and no more");
    add_wall(s, "wall", 100);
    show(s);
    assert_pixel(s, 4, 4, 255, 0, 255);
    assert_contains(captured_log(), "wall.jpg: the image's header is damaged");
}

static void a_brush_model_is_moved_turned_and_tinted(void **state) {
    studio *s = *state;
    add_image(s, "back.tga", 0x0000ffff, 0x0000ffff);
    add_image(s, "door.tga", RED_AND_GREEN);
    add_wall(s, "back", 500);
    fw_array_push(&s->level->models, FW_MEM_LEVEL, (fw_model){.surfaces = {.first = 1}});
    add_wall(s, "door", 100);
    show(s);
    assert_left(s, 0, 0, 255);

    fw_scene_model door = {.model = 1, .pose = {.angles = {.roll = 180}}, .color = {255, 128, 255, 255}};
    s->scene.models = &door;
    s->scene.model_count = 1;
    draw(s);
    assert_left(s, 0, 128, 0);
    assert_right(s, 255, 0, 0);
    door = (fw_scene_model){.model = 1, .pose = {.origin = {0, -100, 0}}, .color = {255, 255, 255, 128}};
    draw(s);
    assert_left(s, 0, 0, 255);
    assert_right(s, 128, 0, 127);
}

// Two clusters either side of x = 50 that cannot see each other, with a wall in the far one.
static void add_two_blind_rooms(studio *s) {
    static const uint8_t rows[] = {1, 2};
    add_image(s, "wall.tga", WHITE);
    add_wall(s, "wall", 100);
    fw_visibility *visibility = &s->level->visibility;
    fw_array_push(&visibility->nodes, FW_MEM_LEVEL, (fw_vis_node){{{1, 0, 0}, 50}, .front = ~1, .back = ~0});
    fw_array_push(&visibility->leaves, FW_MEM_LEVEL, (fw_vis_leaf){.cluster = 0});
    fw_array_push(&visibility->leaves, FW_MEM_LEVEL, (fw_vis_leaf){.cluster = 1, .surfaces = {0, 1}});
    fw_array_push(&visibility->leaf_surfaces, FW_MEM_LEVEL, 0);
    visibility->cluster_count = 2;
    visibility->row_size = 1;
    visibility->rows = rows;
}

static void the_visible_set_follows_the_eye_unless_ignored_or_locked(void **state) {
    studio *s = *state;
    add_two_blind_rooms(s);
    show(s);
    assert_middle(s, 0, 0, 0);
    set_convar(s, "r_novis", "1");
    draw(s);
    assert_middle(s, 255, 255, 255);
    set_convar(s, "r_novis", "0");
    draw(s);
    set_convar(s, "r_lockpvs", "1");
    s->scene.eye.origin.x = 60;
    draw(s);
    assert_middle(s, 0, 0, 0);
    set_convar(s, "r_lockpvs", "0");
    draw(s);
    assert_middle(s, 255, 255, 255);
}

static void surfaces_share_a_draw_call_and_cost_nothing_out_of_view(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", WHITE);
    for (int i = 0; i < 20; i++) {
        add_lightmap(s, add_wall(s, "wall", 300 + (float)i), (rgb){255, 255, 255});
    }
    show(s);
    assert_int_equal(fw_renderer_stats(s->renderer).draw_calls, 1);
    assert_int_equal(fw_renderer_stats(s->renderer).triangles, 40);
    s->scene.eye.angles.yaw = 180;
    draw(s);
    assert_int_equal(fw_renderer_stats(s->renderer).triangles, 0);
}

static void surfaces_that_are_culled_together_show_when_any_faces_the_eye(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", WHITE);
    add_wall(s, "wall", 100);
    add_wall(s, "wall", 200);
    s->scene.eye.origin.x = 150;
    show(s);
    assert_middle(s, 255, 255, 255);
    assert_int_equal(fw_renderer_stats(s->renderer).surfaces, 2);
    s->scene.eye = (fw_pose){{250, 0, 0}, {.yaw = 180}};
    draw(s);
    assert_int_equal(fw_renderer_stats(s->renderer).surfaces, 0);
    assert_int_equal(count_lit_pixels(s), 0);
}

static void lines_are_hidden_by_walls_unless_they_ask_not_to_be(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0x000000ff, 0x000000ff);
    add_wall(s, "wall", 100);
    fw_scene_line line = {{200, -300, -3}, {200, 300, -3}, {255, 255, 0, 255}, false};
    s->scene.lines = &line;
    s->scene.line_count = 1;
    show(s);
    assert_int_equal(count_lit_pixels(s), 0);
    line.through_walls = true;
    draw(s);
    assert_middle(s, 255, 255, 0);
    line = (fw_scene_line){{50, -300, -0.7f}, {50, 300, -0.7f}, {0, 255, 255, 255}, false};
    draw(s);
    assert_middle(s, 0, 255, 255);
}

static void boxes_are_lit_solid_and_drawn_in_one_call(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0x000000ff, 0x000000ff);
    add_wall(s, "wall", 100);
    fw_light_sample from_the_eye = {{0, 0, 0}, {0.5f, 0.5f, 0.5f}, {-1, 0, 0}};
    fw_axes straight = fw_angles_to_axes((fw_angles){0});
    fw_scene_box boxes[] = {
        {{50, 0, 0}, straight, {5, 5, 5}, {200, 100, 0}, from_the_eye},
        {{80, 0, 0}, straight, {5, 60, 5}, {0, 0, 200}, from_the_eye},
        {{200, 0, 0}, straight, {5, 500, 500}, {255, 255, 255}, from_the_eye},
        {{0, 0, 0}, straight, {20, 20, 20}, {255, 255, 255}, from_the_eye},
    };
    s->scene.boxes = boxes;
    s->scene.box_count = FW_COUNT(boxes);
    show(s);
    assert_middle(s, 100, 50, 0);
    assert_left(s, 0, 0, 100);
    assert_pixel(s, MIDDLE, 4, 0, 0, 0);
    assert_int_equal(fw_renderer_stats(s->renderer).draw_calls, 2);
    boxes[1].axes = fw_angles_to_axes((fw_angles){.roll = 90});
    set_convar(s, "mat_fullbright", "1");
    draw(s);
    assert_left(s, 0, 0, 0);
    assert_pixel(s, MIDDLE, MIDDLE / 2, 0, 0, 200);
}

static void liquids_tint_the_picture(void **state) {
    studio *s = *state;
    s->scene.eye_contents = FW_CONTENTS_WATER;
    draw(s);
    assert_true(pixel(s, 0, 0).b > pixel(s, 0, 0).r + 20);
    s->scene.eye_contents = FW_CONTENTS_LAVA;
    draw(s);
    assert_true(pixel(s, 63, 63).r > pixel(s, 63, 63).b + 100);
}

static int count_grey_pixels(const studio *s) {
    int count = 0;
    for (int i = 0; i < PICTURE_SIDE * PICTURE_SIDE; i++) {
        int red = pixel(s, i % PICTURE_SIDE, i / PICTURE_SIDE).r;
        count += red > 20 && red < 235;
    }
    return count;
}

static void antialiasing_and_wireframe_take_effect_at_once(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", WHITE);
    add_wall(s, "wall", 100);
    s->scene.eye = (fw_pose){{-100, 0, 0}, {.roll = 20}};
    show(s);
    assert_int_equal(count_grey_pixels(s), 0);
    set_convar(s, "mat_antialias", "4");
    draw(s);
    assert_true(count_grey_pixels(s) > 50);
    set_convar(s, "mat_antialias", "0");
    draw(s);
    assert_int_equal(count_grey_pixels(s), 0);
    assert_in_range(count_lit_pixels(s), 1000, 1050);
    set_convar(s, "mat_wireframe", "1");
    draw(s);
    assert_in_range(count_lit_pixels(s), 100, 250);
}

static void mipmaps_and_anisotropy_take_effect_at_once(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0xffffffff, 0x000000ff);
    fw_vertex *corners = corners_of(s, add_wall(s, "wall", 100));
    for (int i = 0; i < 4; i++) {
        corners[i].uv[1] *= 64;
    }
    show(s);
    assert_left(s, 128, 128, 128);
    set_convar(s, "mat_forceaniso", "16");
    draw(s);
    assert_true(pixel(s, MIDDLE / 2, MIDDLE).r > 180);
    set_convar(s, "mat_mipmaptextures", "0");
    draw(s);
    assert_left(s, 255, 255, 255);
}

static void a_lower_gamma_brightens(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", 0x404040ff, 0x404040ff);
    add_wall(s, "wall", 100);
    set_convar(s, "mat_monitorgamma", "1.1");
    show(s);
    assert_middle(s, 128, 128, 128);
}

static void points_project_by_the_4_by_3_field_of_view(void **state) {
    studio *s = *state;
    s->scene.fov = 90;
    fw_renderer_draw(s->renderer, &s->scene, 64, 36);
    float x = 0, y = 0;
    assert_true(fw_renderer_project(s->renderer, fw_v3(100, 100, 75), &x, &y));
    assert_near(x, 8, 0.01);
    assert_near(y, 0, 0.01);
    assert_false(fw_renderer_project(s->renderer, fw_v3(-100, 0, 0), &x, &y));
}

static void a_screenshot_is_the_picture_from_the_top(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", RED_AND_GREEN);
    add_wall(s, "wall", 100);
    s->scene.eye.angles.roll = 70;
    show(s);
    fw_bytes file = fw_renderer_screenshot(PICTURE_SIDE - 1, PICTURE_SIDE);
    fw_image image;
    fw_error error;
    require(fw_decode_image("shot.png", file.data, file.size, &image, &error), "%s", error.message);
    for (int i = 0; i < (PICTURE_SIDE - 1) * PICTURE_SIDE; i++) {
        assert_int_equal(image.pixels[4 * i], pixel(s, i % (PICTURE_SIDE - 1), i / (PICTURE_SIDE - 1)).r);
    }
    fw_free(image.pixels);
    fw_free(file.data);
}

static uint64_t count_allocations(void) {
    uint64_t count = 0;
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        count += fw_memory_usage_of((fw_memory_tag)tag).allocations;
    }
    return count;
}

static void frames_allocate_nothing_and_levels_leave_nothing(void **state) {
    studio *s = *state;
    add_two_blind_rooms(s);
    show(s);
    uint64_t allocations = count_allocations();
    for (int frame = 0; frame < 10; frame++) {
        s->scene.eye.origin.x = 10 * (float)frame;
        draw(s);
    }
    assert_int_equal(count_allocations(), allocations);
    size_t bytes = fw_memory_usage_of(FW_MEM_RENDER).bytes;
    show(s);
    assert_int_equal(fw_memory_usage_of(FW_MEM_RENDER).bytes, bytes);
    assert_int_equal(fw_memory_usage_of(FW_MEM_IMAGES).bytes, 0);

    fw_level_destroy(s->level);
    s->level = NULL;
    show(s);
    assert_int_equal(count_lit_pixels(s), 0);
}

static void add_box(fw_string *map, const char *texture, int left, int right, int bottom, int top) {
    const char *end = "0 0 0 1 1\n";
    fw_string_format(map, "{\n( %d 0 0 ) ( %d 1 0 ) ( %d 0 1 ) %s %s", left, left, left, texture, end);
    fw_string_format(map, "( %d 0 0 ) ( %d 0 1 ) ( %d 1 0 ) %s %s", right, right, right, texture, end);
    fw_string_format(map, "( 0 -512 0 ) ( 0 -512 1 ) ( 1 -512 0 ) %s %s", texture, end);
    fw_string_format(map, "( 0 512 0 ) ( 1 512 0 ) ( 0 512 1 ) %s %s", texture, end);
    fw_string_format(map, "( 0 0 %d ) ( 1 0 %d ) ( 0 1 %d ) %s %s", bottom, bottom, bottom, texture, end);
    fw_string_format(map, "( 0 0 %d ) ( 0 1 %d ) ( 1 0 %d ) %s %s}\n", top, top, top, texture, end);
}

static void a_text_map_has_grids_water_and_a_sky_without_any_file(void **state) {
    studio *s = *state;
    fw_string map = {0};
    fw_string_format(&map, "{\n\"classname\" \"worldspawn\"\n");
    add_box(&map, "dev/orange", -512, 512, -80, -64);
    add_box(&map, "dev/water", 128, 512, -64, -32);
    add_box(&map, "sky", -512, 512, 256, 272);
    fw_string_format(&map, "}\n");
    fw_error error;
    fw_level_destroy(s->level);
    s->level = fw_read_map("maps/test.map", map.items, &error);
    fw_array_free(&map);
    require(s->level, "%s", error.message);
    show(s);
    rgb zenith = pixel(s, MIDDLE, 0), horizon = pixel(s, MIDDLE, MIDDLE - 2);
    assert_true(zenith.b > zenith.r + 80 && horizon.r > zenith.r + 60);
    rgb floor = pixel(s, MIDDLE + 3, 60), water = pixel(s, MIDDLE + 3, 38);
    assert_true(floor.r > floor.g + 40 && floor.g > floor.b + 30);
    assert_true(water.b > floor.b + 30 && water.r > 70 && water.r < floor.r);

    s->scene.eye = (fw_pose){{300, 0, -48}, {.pitch = -89}};
    draw(s);
    assert_true(pixel(s, MIDDLE, MIDDLE).b < 190);
    // The water's bottom lies in the floor, and must not flicker through it.
    s->scene.eye.angles = (fw_angles){.pitch = 60, .yaw = 20};
    draw(s);
    for (int x = 0; x < PICTURE_SIDE; x++) {
        assert_true(pixel(s, x, 50).r > 200);
    }
    assert_string_equal(captured_log(), "");
}

static void coordinates_in_texels_follow_the_size_of_the_image(void **state) {
    studio *s = *state;
    add_image(s, "wall.tga", RED_AND_GREEN);
    s->level->uv_in_texels = true;
    fw_vertex *corners = corners_of(s, add_wall(s, "wall", 100));
    for (int i = 0; i < 4; i++) {
        corners[i].uv[0] *= 16;
    }
    show(s);
    assert_left(s, 255, 0, 0);
    assert_right(s, 0, 255, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(an_image_stands_upright_and_only_its_front_shows),
        studio_test(light_comes_from_the_lightmap_or_else_the_vertices),
        studio_test(strong_quake_3_light_keeps_its_hue),
        studio_test(each_section_has_its_own_surfaces_and_light),
        studio_test(missing_textures_are_checkers_with_one_warning),
        studio_test(an_uncompiled_levels_missing_textures_are_greyish_and_differ),
        studio_test(a_corrupt_image_is_named_and_the_level_still_draws),
        studio_test(a_brush_model_is_moved_turned_and_tinted),
        studio_test(the_visible_set_follows_the_eye_unless_ignored_or_locked),
        studio_test(surfaces_share_a_draw_call_and_cost_nothing_out_of_view),
        studio_test(surfaces_that_are_culled_together_show_when_any_faces_the_eye),
        studio_test(lines_are_hidden_by_walls_unless_they_ask_not_to_be),
        studio_test(boxes_are_lit_solid_and_drawn_in_one_call),
        studio_test(liquids_tint_the_picture),
        studio_test(antialiasing_and_wireframe_take_effect_at_once),
        studio_test(mipmaps_and_anisotropy_take_effect_at_once),
        studio_test(a_lower_gamma_brightens),
        studio_test(points_project_by_the_4_by_3_field_of_view),
        studio_test(a_screenshot_is_the_picture_from_the_top),
        studio_test(frames_allocate_nothing_and_levels_leave_nothing),
        studio_test(a_text_map_has_grids_water_and_a_sky_without_any_file),
        studio_test(coordinates_in_texels_follow_the_size_of_the_image),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
