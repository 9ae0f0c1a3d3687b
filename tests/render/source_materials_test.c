#include "level/build.h"
#include "studio.h"
#include "support/forge.h"

// Shows a half-lit wall of the material "m" in front of one coloured 100 100 100.
static void show_vmt(studio *s, const char *text) {
    write_text_file(s->folder, "materials/m.vmt", text);
    if (s->level->surfaces.count == 0) {
        add_image(s, "back.tga", 0x646464ff, 0x646464ff);
        write_vtf(s->folder, "materials/t.vtf", 0, 2, (uint32_t[]){0xc80000ff, 0x00c80040, 0x0000c8ff, 0x0000c8ff});
        add_lightmap(s, add_wall(s, "textures/m", 100), (rgb){128, 128, 128});
        add_wall(s, "back", 400);
    }
    capture_log();
    show(s);
}

static void draw_at(studio *s, double time) {
    s->scene.time = time;
    draw(s);
}

static void set_world_key(studio *s, const char *key, const char *value) {
    fw_array_push(&s->level->entities, FW_MEM_LEVEL, (fw_level_entity){0});
    fw_level_add_value(s->level, s->level->entities.items, key, value);
}

static void each_shader_and_flag_gives_its_colours(void **state) {
    static const struct {
        const char *text;
        rgb left, right;
    } cases[] = {
        {"LightmappedGeneric { $basetexture t }", {100, 0, 0}, {0, 100, 0}},
        {"UnlitGeneric { $basetexture t $color \"[.5 1 1]\" }", {100, 0, 0}, {0, 200, 0}},
        {"UnlitGeneric { $basetexture t $translucent 1 }", {200, 0, 0}, {75, 125, 75}},
        {"UnlitGeneric { $basetexture t $alpha .5 }", {150, 50, 50}, {50, 150, 50}},
        {"UnlitGeneric { $basetexture t $alphatest 1 }", {200, 0, 0}, {100, 100, 100}},
        {"UnlitGeneric { $basetexture t $alphatest 1 $alphatestreference .2 }", {200, 0, 0}, {0, 200, 0}},
        {"LightmappedGeneric { $basetexture t $additive 1 }", {200, 100, 100}, {100, 200, 100}},
        {"LightmappedGeneric { $basetexture t $selfillum 1 }", {200, 0, 0}, {0, 125, 0}},
        {"DecalModulate { $basetexture t }", {157, 0, 0}, {0, 157, 0}},
        {"UnlitGeneric { $basetexture t $frame 1 }", {0, 0, 200}, {0, 0, 200}},
        {"UnlitGeneric { $basetexture t $basetexturetransform \"center .5 .5 scale 1 1 rotate 180 translate 0 0\" }",
         {0, 200, 0},
         {200, 0, 0}},
        {"LightmappedGeneric { $basetexture t %compilenodraw 1 }", {100, 100, 100}, {100, 100, 100}},
    };
    studio *s = *state;
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        show_vmt(s, cases[i].text);
        assert_left(s, cases[i].left.r, cases[i].left.g, cases[i].left.b);
        assert_right(s, cases[i].right.r, cases[i].right.g, cases[i].right.b);
    }
    show_vmt(s, "Water { $fogcolor \"{200 0 0}\" }");
    assert_true(pixel(s, MIDDLE, MIDDLE).r > 2 * pixel(s, MIDDLE, MIDDLE).g && pixel(s, MIDDLE, MIDDLE).g > 25);
}

static void vertex_alpha_blends_in_the_second_texture_whatever_its_own_alpha(void **state) {
    studio *s = *state;
    show_vmt(s, "WorldVertexTransition { $basetexture t $frame 1 $basetexture2 t }");
    assert_right(s, 0, 100, 0);
    for (int i = 0; i < 4; i++) {
        s->level->vertices.items[i].color[3] = 64;
    }
    show(s);
    assert_right(s, 0, 25, 75);
}

static void proxies_scroll_animate_and_fade(void **state) {
    studio *s = *state;
    show_vmt(s, "UnlitGeneric { $basetexture t Proxies { TextureScroll { textureScrollVar $basetexturetransform\n"
                "textureScrollRate .25 textureScrollAngle 0 } } }");
    draw_at(s, 2);
    assert_left(s, 0, 200, 0);
    show_vmt(s, "UnlitGeneric { $basetexture t Proxies { AnimatedTexture { animatedTextureVar $basetexture\n"
                "animatedTextureFrameNumVar $frame animatedTextureFrameRate 4 } } }");
    assert_left(s, 200, 0, 0);
    draw_at(s, 0.3);
    assert_left(s, 0, 0, 200);
    show_vmt(s, "UnlitGeneric { $basetexture t Proxies { Sine { resultVar $alpha sinePeriod 4 } } }");
    draw_at(s, 3);
    assert_left(s, 100, 100, 100);
}

static void a_clamped_texture_does_not_repeat(void **state) {
    studio *s = *state;
    write_vtf(s->folder, "materials/c.vtf", VTF_CLAMPS_U, 1, (uint32_t[]){0xc80000ff, 0x00c800ff});
    show_vmt(s, "UnlitGeneric { $basetexture c $basetexturetransform \"translate 1 0\" }");
    assert_left(s, 0, 200, 0);
}

static void missing_materials_are_grids_of_their_stored_colour_with_one_line(void **state) {
    studio *s = *state;
    add_wall(s, "textures/brick/gone", 100);
    add_wall(s, "textures/m", 200);
    for (int i = 0; i < 2; i++) {
        fw_material *material = &s->level->materials.items[i];
        material->width = material->height = 512;
        material->reflectivity = fw_v3(0.4f, 0.2f, 0.05f);
    }
    show_vmt(s, "LightmappedGeneric { $basetexture stock }");
    rgb shown = pixel(s, 20, 20);
    assert_near(shown.r, 168, 10);
    assert_near(shown.g, 123, 10);
    assert_near(shown.b, 65, 10);
    assert_int_equal(count_occurrences(captured_log(), "\n"), 1);
    assert_contains(captured_log(), "2 textures are missing: textures/brick/gone, materials/stock.vtf\n");
}

static void the_sky_shows_the_box_that_the_map_names(void **state) {
    studio *s = *state;
    write_vtf(s->folder, "materials/skybox/t.vtf", 0, 1, (uint32_t[]){0xc80000ff, 0x00c80000});
    write_text_file(s->folder, "materials/skybox/dayrt.vmt", "Sky { $basetexture skybox/t }");
    set_world_key(s, "skyname", "day");
    add_wall(s, "textures/tools/toolsskybox", 100);
    s->level->materials.items[0].surface_flags = FW_SURFACE_SKY;
    show(s);
    assert_left(s, 200, 0, 0);
    assert_right(s, 0, 200, 0);
}

static void show_wad_texture(studio *s, const char *name, uint32_t surface_flags) {
    s->level->materials.items[0] = (fw_material){.name = name, .surface_flags = surface_flags};
    show(s);
}

static void quakes_names_cut_holes_animate_and_glow(void **state) {
    studio *s = *state;
    blob file = wad_of(2, (wad_item[]){{"{fence", 55, 255, 16},
                                       {"+0blink", 55, 55, 16},
                                       {"+1blink", 155, 155, 16},
                                       {"lamp", 55, 235, 16},
                                       {"*water", 55, 55, 16},
                                       {"sky1", 0, 155, 32},
                                       {0}});
    blob_write(s->folder, "q.wad", &file);
    write_palette(s->folder);
    set_world_key(s, "wad", "C:\\quake\\q.wad");
    show_vmt(s, "UnlitGeneric { }");
    show_wad_texture(s, "textures/{fence", 0);
    assert_left(s, 100, 28, 5);
    assert_right(s, 100, 100, 100);
    show_wad_texture(s, "textures/lamp", 0);
    assert_left(s, 100, 28, 5);
    assert_right(s, 20, 235, 9);
    show_wad_texture(s, "textures/*water", 0);
    assert_middle(s, 100, 53, 38);
    show_wad_texture(s, "textures/+0blink", 0);
    assert_middle(s, 100, 28, 5);
    draw_at(s, 0.3);
    assert_middle(s, 50, 78, 5);
    s->level->materials.items[1].surface_flags = FW_SURFACE_NO_DRAW;
    show_wad_texture(s, "textures/sky1", FW_SURFACE_SKY);
    assert_middle(s, 100, 155, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(each_shader_and_flag_gives_its_colours),
        studio_test(vertex_alpha_blends_in_the_second_texture_whatever_its_own_alpha),
        studio_test(proxies_scroll_animate_and_fade),
        studio_test(a_clamped_texture_does_not_repeat),
        studio_test(missing_materials_are_grids_of_their_stored_colour_with_one_line),
        studio_test(the_sky_shows_the_box_that_the_map_names),
        studio_test(quakes_names_cut_holes_animate_and_glow),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
