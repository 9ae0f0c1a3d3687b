// The pixels of sprites, beams, decals and dynamic lights.
#include "base/log.h"
#include "level/scene_effects.h"
#include "studio.h"

enum {
    OWN = FW_MADE_IMAGE_COUNT,
    SCRIPTED,
    MISSING,
};

static const char *const images[] = {[OWN] = "halves", "shiny", "absent"};
static const fw_color white = {255, 255, 255, 255};

static fw_scene_effects *add_effects(studio *s) {
    static fw_scene_effects effects;
    effects = (fw_scene_effects){.images = images};
    add_image(s, "halves.tga", 0xff0000ff, 0x00ff00ff);
    add_image(s, "grey.tga", 0x808080ff, 0x808080ff);
    s->scene.effects = &effects;
    return &effects;
}

static void sprites_add_or_cover_far_to_near_and_walls_hide_them(void **state) {
    studio *s = *state;
    fw_scene_sprite sprites[] = {
        {{100, 0, 0}, .size = 60, .color = {0, 0, 255, 128}, FW_MADE_SPARK, .cover = 255},
        {{200, 0, 0}, .size = 120, .color = {255, 0, 0, 255}, FW_MADE_SPARK, .cover = 255},
        {{400, 0, 0}, .size = 500, .color = white, FW_MADE_SPARK},
    };
    fw_scene_effects *effects = add_effects(s);
    effects->sprites = sprites;
    effects->sprite_count = 3;
    add_wall(s, "grey", 300);
    show(s);
    assert_middle(s, 127, 0, 128);
    assert_left(s, 128, 128, 128);
    assert_int_equal(fw_renderer_stats(s->renderer).draw_calls, 2);
    sprites[0].cover = 0;
    draw(s);
    assert_middle(s, 255, 0, 128);
    s->scene.haze = (fw_haze){{0, 0, 0}, 100, 300, 1};
    draw(s);
    assert_middle(s, 128, 0, 128);
}

static void an_image_is_a_file_or_a_material_and_a_missing_one_is_a_glow(void **state) {
    studio *s = *state;
    fw_scene_sprite sprite = {{100, 0, 0}, .size = 120, .color = white, OWN};
    fw_scene_effects *effects = add_effects(s);
    effects->sprites = &sprite;
    effects->sprite_count = 1;
    add_script(s, "shiny { { map grey } }");
    show(s);
    assert_left(s, 255, 0, 0);
    assert_right(s, 0, 255, 0);
    sprite.rotation = 180;
    draw(s);
    assert_left(s, 0, 255, 0);
    sprite.image = SCRIPTED;
    draw(s);
    assert_left(s, 128, 128, 128);
    sprite.image = MISSING;
    draw(s);
    fw_log_drain();
    assert_true(pixel(s, MIDDLE, MIDDLE).b > 220);
    assert_contains(captured_log(), "absent: there is no such image or material");
}

static void sprites_fill_the_picture_only_so_many_times(void **state) {
    studio *s = *state;
    static fw_scene_sprite sprites[4000];
    for (size_t i = 0; i < FW_COUNT(sprites); i++) {
        sprites[i] = (fw_scene_sprite){{1000, 0, 0}, .size = 2500, .color = white};
    }
    fw_scene_effects *effects = add_effects(s);
    effects->sprites = sprites;
    effects->sprite_count = FW_COUNT(sprites);
    show(s);
    assert_int_equal(fw_renderer_stats(s->renderer).triangles, 2 * 128);
}

static void a_beam_is_a_band_between_its_ends(void **state) {
    studio *s = *state;
    fw_scene_effects *effects = add_effects(s);
    effects->sprites = &(fw_scene_sprite){{100, 70, 0}, {0, -80, 0}, 30, .color = white, FW_MADE_SPARK, FW_SPRITE_BEAM};
    effects->sprite_count = 1;
    show(s);
    assert_left(s, 255, 255, 255);
    assert_middle(s, 255, 255, 255);
    assert_right(s, 0, 0, 0);
    assert_pixel(s, MIDDLE, MIDDLE / 2, 0, 0, 0);
}

static void a_decal_multiplies_a_wall_at_any_distance_but_not_a_grating(void **state) {
    studio *s = *state;
    fw_scene_effects *effects = add_effects(s);
    fw_decal_vertex corners[3];
    effects->decals = &(fw_scene_decal){corners, 3, .radius = 1e6f, .color = white, .image = OWN};
    effects->decal_count = 1;
    add_wall(s, "grey", 100);
    for (int i = 0; i < 3; i++) {
        corners[i] = (fw_decal_vertex){{100, i == 1 ? -900 : 0, i == 2 ? 900.0f : -90.0f}, {0.25f, 0.5f}, .opacity = 1};
    }
    show(s);
    assert_left(s, 128, 128, 128);
    assert_right(s, 128, 0, 0);
    s->scene.eye = (fw_pose){{-9000, -45, 0}, {0, 0.1f, 20}};
    s->scene.fov = 1;
    draw(s);
    assert_middle(s, 128, 0, 0);
    add_script(s, "grey { { map grey\nalphaFunc GE128 } }");
    show(s);
    assert_middle(s, 128, 128, 128);
}

static void darken(studio *s, fw_surface *wall) {
    for (int i = 0; i < 4; i++) {
        memset(corners_of(s, wall)[i].color, 0, 3);
    }
}

// From 50 units with a radius of 100, (1 - 1/4)^2 of it arrives.
static void check_light(studio *s, fw_scene_effects *effects) {
    fw_scene_light light = {{50, 0, 0}, 100, {1, 0, 0}};
    effects->lights = &light;
    effects->light_count = 1;
    show(s);
    assert_middle(s, 72, 0, 0);
    assert_pixel(s, 1, 1, 0, 0, 0);
    light.origin.x = 150;
    draw(s);
    assert_middle(s, 0, 0, 0);
    effects->lights = NULL;
    effects->light_count = 0;
}

static void a_light_shows_on_the_near_side_of_every_kind_of_surface(void **state) {
    studio *s = *state;
    fw_scene_effects *effects = add_effects(s);
    fw_surface *wall = add_wall(s, "grey", 100);
    darken(s, wall);
    check_light(s, effects);
    add_lightmap(s, wall, (rgb){0, 0, 0});
    check_light(s, effects);
    add_script(s, "grey { { map grey }\n{ map grey\nblendFunc blend }\n{ map $lightmap\nblendFunc filter } }");
    check_light(s, effects);
    wall->lightmap = FW_LEVEL_NONE;
    add_script(s, "grey { { map grey\nrgbGen vertex } }");
    check_light(s, effects);
}

static void a_light_reaches_a_turned_brush_model_and_the_brightest_are_kept(void **state) {
    studio *s = *state;
    fw_scene_effects *effects = add_effects(s);
    fw_array_push(&s->level->models, FW_MEM_LEVEL, (fw_model){0});
    darken(s, add_wall(s, "grey", 100));
    s->scene.models = &(fw_scene_model){1, {{0, 500, 0}, {.yaw = 90}}, {255, 255, 255, 255}};
    s->scene.model_count = 1;
    s->scene.eye = s->scene.models->pose;
    fw_scene_light lights[40];
    for (int i = 0; i < 40; i++) {
        lights[i] = (fw_scene_light){{0, 550, 0}, 100, {i == 30 ? 1.0f : 0, 0.02f, 0}};
    }
    effects->lights = lights;
    effects->light_count = 40;
    show(s);
    assert_middle(s, 72, 23, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(sprites_add_or_cover_far_to_near_and_walls_hide_them),
        studio_test(an_image_is_a_file_or_a_material_and_a_missing_one_is_a_glow),
        studio_test(sprites_fill_the_picture_only_so_many_times),
        studio_test(a_beam_is_a_band_between_its_ends),
        studio_test(a_decal_multiplies_a_wall_at_any_distance_but_not_a_grating),
        studio_test(a_light_shows_on_the_near_side_of_every_kind_of_surface),
        studio_test(a_light_reaches_a_turned_brush_model_and_the_brightest_are_kept),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
