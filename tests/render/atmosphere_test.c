// What Source maps add: fog that fills the view, the 3D sky and overlays.
#include "studio.h"

static const fw_haze blue_haze = {{0, 0, 1}, 100, 500, 1};

static void haze_thickens_with_depth_up_to_its_limit(void **state) {
    studio *s = *state;
    add_image(s, "red.tga", 0xff0000ff, 0xff0000ff);
    add_wall(s, "red", 200);
    s->scene.haze = blue_haze;
    show(s);
    assert_middle(s, 191, 0, 64);
    assert_left(s, 191, 0, 64);
    s->scene.haze.end = 150;
    s->scene.haze.most = 0.5f;
    draw(s);
    assert_middle(s, 128, 0, 128);
    s->scene.haze.most = 0;
    draw(s);
    assert_middle(s, 255, 0, 0);
}

static void blended_passes_vanish_in_haze(void **state) {
    studio *s = *state;
    add_image(s, "red.tga", 0xff000080, 0xff000080);
    add_script(s, "added\n{\n{ map red\nblendFunc add }\n}\n"
                  "filtered\n{\n{ map red\nblendFunc filter }\n}\n"
                  "blended\n{\n{ map red\nblendFunc blend }\n}\n");
    add_wall(s, "red", 900);
    add_wall(s, "added", 800);
    add_wall(s, "filtered", 700);
    add_wall(s, "blended", 600);
    s->scene.haze = blue_haze;
    show(s);
    assert_middle(s, 0, 0, 255);
}

static void move_wall(studio *s, fw_surface *wall, fw_vec3 offset) {
    for (int i = 0; i < 4; i++) {
        corners_of(s, wall)[i].position = fw_add(corners_of(s, wall)[i].position, offset);
    }
    wall->bounds = fw_bounds_move(wall->bounds, offset);
}

static void the_sky_room_shows_enlarged_behind_the_level_in_its_own_haze(void **state) {
    studio *s = *state;
    add_image(s, "halves.tga", 0xff0000ff, 0x00ff00ff);
    add_image(s, "white.tga", 0xffffffff, 0xffffffff);
    add_wall(s, "sky", 2000);
    s->level->materials.items[0].surface_flags = FW_SURFACE_SKY;
    // The miniature stands in plain sight. Enlarged, it is nearer than the wall on the right.
    move_wall(s, add_wall(s, "halves", 20), fw_v3(40, 0, 0));
    move_wall(s, add_wall(s, "white", 1000), fw_v3(0, -1700, 0));
    s->level->sky_room = (fw_sky_room){16, {40, 0, 0}, {{30, -30, -30}, {70, 30, 30}}, {{0, 0, 1}, 0, 640, 1}};
    show(s);
    assert_left(s, 128, 0, 128);
    assert_right(s, 0, 128, 128);
    assert_pixel(s, PICTURE_SIDE - 2, MIDDLE, 255, 255, 255);

    s->scene.eye.origin.x = 160;
    draw(s);
    assert_left(s, 191, 0, 64);
}

static void an_overlay_wins_against_its_wall_unless_its_texture_is_missing(void **state) {
    studio *s = *state;
    add_image(s, "red.tga", 0xff0000ff, 0xff0000ff);
    add_wall(s, "sign", 100);
    add_wall(s, "red", 100);
    s->level->materials.items[0] = (fw_material){.name = "sign", .width = 16, .height = 16, .is_overlay = true};
    show(s);
    assert_middle(s, 255, 0, 0);
    add_image(s, "sign.tga", 0x00ff00ff, 0x00ff00ff);
    show(s);
    assert_middle(s, 0, 255, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(haze_thickens_with_depth_up_to_its_limit),
        studio_test(blended_passes_vanish_in_haze),
        studio_test(the_sky_room_shows_enlarged_behind_the_level_in_its_own_haze),
        studio_test(an_overlay_wins_against_its_wall_unless_its_texture_is_missing),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
