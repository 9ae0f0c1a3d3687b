#include "flywheel/trace.h"
#include "formats/level_file.h"
#include "formats/material_light.h"
#include "formats/vmt_look.h"
#include "level/surface_kinds.h"
#include "support/forge.h"

#define CUBE(texture)                                                                                                  \
    "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) " texture " 0 0 0 1 1\n( 8 0 0 ) ( 8 0 1 ) ( 8 1 0 ) " texture " 0 0 0 1 1\n"    \
    "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) " texture " 0 0 0 1 1\n( 0 8 0 ) ( 1 8 0 ) ( 0 8 1 ) " texture " 0 0 0 1 1\n"       \
    "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) " texture " 0 0 0 1 1\n( 0 0 8 ) ( 0 1 8 ) ( 1 0 8 ) " texture " 0 0 0 1 1\n}\n"

static const char *folder;
static fw_vfs *vfs;
static fw_arena arena;
static fw_error error;

static void start(void) {
    fw_vfs_destroy(vfs);
    fw_arena_free(&arena);
    folder = scratch_folder();
    vfs = fw_vfs_create();
    assert_true(fw_vfs_mount_folder(vfs, folder, &error));
}

static void put(const char *name, const char *text) {
    blob file = {0};
    blob_add(&file, text, strlen(text));
    blob_write(folder, name, &file);
}

static const fw_vmt *try_text(const char *text) {
    put("materials/m.vmt", text);
    return fw_load_vmt(vfs, "textures/m", &arena, &error);
}

static const fw_vmt *read_text(const char *text) {
    const fw_vmt *vmt = try_text(text);
    require(vmt, "%s", error.message);
    return vmt;
}

static void the_ways_that_people_write_a_material_read_the_same(void **state) {
    (void)state;
    static const char *const texts[] = {
        "\"LightmappedGeneric\"\n{\n\"$basetexture\" \"wände/é\"\n\"$color\" \"[1 0.5 0.2]\"\n\"$alpha\" \"0.25\"\n}\n",
        ("\xef\xbb\xbf// A wall\r\nLIGHTMAPPEDGENERIC\r\n{\r\n\t$BaseTexture\t\"Wände\\é\" // Why\r\n"
         "\t$COLOR \"[ 1e0 5E-1 +.2 ]\"\r\n\t$alpha 2.5e-01// So\r\n}"),
        "lightmappedgeneric{$basetexture \"/materials/wände/é.vtf \" $color\xc2\xa0[1, .5, .2] $alpha .25f",
        "LightmappedGeneric\r{\r$basetexture wände\\é.tga\r// No\r$color \"{255 127.5 51}\"\r$alpha \" 0.25\"\r}\r}\r",
    };
    start();
    for (size_t i = 0; i < FW_COUNT(texts); i++) {
        const fw_layer *layer = fw_describe_vmt(vfs, read_text(texts[i]), &arena)->layers;
        assert_string_equal(layer->frames[0], "materials/wände/é.vtf#0o");
        assert_vec3_near(fw_v3(layer->tint.values[0], layer->tint.values[1], layer->tint.values[2]),
                         fw_v3(1, 0.5f, 0.2f), 1e-6);
        assert_true(layer->is_lit && layer->is_blended && layer->opacity.values[0] == 0.25f);
    }
}

static void conditions_and_fallbacks_choose_a_modern_pc(void **state) {
    (void)state;
    start();
    const fw_vmt *vmt = read_text("Water { $a 1 [$WIN32] $a 2 [$X360] $b 1 [!$X360 && !$PS3] $c 1 [$OSX || $WINDOWS]\n"
                                  "\"GPU>=2?$d\" 1 $d 2 \"GPU<1?$d\" 3 \"hdr?$e\" 2 \"!hdr?$e\" 1 \"360?$a\" 3\n"
                                  "\">=dx90\" { $f 1 } $f 2 \"<dx90\" { $f 3 } Water_DX9 { $g 1 } Water_DX60 { $g 2 }\n"
                                  "Water_HDR_DX9 { $g 3 } \">=dx90_20b\" [$WIN32] { $h 1 } \"<=dx95\" { $i 1 } }");
    for (char key[] = "$a"; key[1] <= 'i'; key[1]++) {
        require(fw_vmt_number(vmt, key, 0) == 1, "%s is %s", key, fw_vmt_text(vmt, key, "missing"));
    }
}

static void patches_insert_and_replace_up_to_a_depth(void **state) {
    (void)state;
    start();
    put("materials/base.vmt", "UnlitGeneric { $a 1 $b 1 Proxies { Sine { } } }");
    put("materials/middle.vmt", "patch { include \"materials\\BASE.vmt\" replace { $a 2 $c 2 Proxies { } } }");
    const fw_vmt *vmt = read_text("Patch { insert { $b 3 $d 3 } include materials/middle.vmt }");
    assert_string_equal(vmt->name, "UnlitGeneric");
    assert_true(fw_vmt_number(vmt, "$a", 0) == 2 && fw_vmt_number(vmt, "$b", 0) == 3 && fw_vmt_flag(vmt, "$d"));
    assert_true(!fw_vmt_find(vmt, "$c") && fw_vmt_find(fw_vmt_find(vmt, "proxies"), "sine"));
    assert_null(try_text("patch { include materials/m.vmt }"));
    assert_contains(error.message, "materials/m.vmt: patches include each other deeper than the limit of 10");
    assert_null(try_text("patch { include materials/stock.vmt }"));
    assert_string_equal(error.message, "");
}

static void a_broken_file_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "m.vmt:1: expected a shader's name"},
        {"Sky\n$a 1", "m.vmt:2: expected '{'"},
        {"Sky\n{\n$a \"open\n$b \"1\"\n}", "m.vmt:3: a quoted string is not closed"},
        {"Sky {\n$a }", "m.vmt:2: expected a value"},
        {"a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{", "limit of 16"},
    };
    start();
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        assert_null(try_text(cases[i][0]));
        assert_contains(error.message, cases[i][1]);
    }
    char many[8192] = "Sky {";
    for (size_t i = strlen(many); i < sizeof many - 1; i++) {
        many[i] = i % 2 ? ' ' : 'a';
    }
    assert_null(try_text(many));
    assert_contains(error.message, "limit of 1024");
}

static fw_level *load_map(const char *text) {
    put("maps/a.map", text);
    fw_level *level = fw_load_level(vfs, "a", &error);
    require(level, "%s", error.message);
    return level;
}

static void compile_keys_shape_an_uncompiled_level_and_its_checksum(void **state) {
    (void)state;
    const char *map = "{\n\"classname\" \"worldspawn\"\n" CUBE("my/pond") CUBE("my/fence") CUBE("my/slab")
        CUBE("tools/toolsclip") "}";
    start();
    fw_level *bare = load_map(map);
    put("materials/my/slab.vmt", "LightmappedGeneric { $surfaceprop Wood_Plank }");
    put("materials/tools/toolsclip.vmt", "LightmappedGeneric { $basetexture tools/toolsclip }");
    fw_level *dressed = load_map(map);
    assert_true(dressed->checksum == bare->checksum);
    const fw_material *slab = &dressed->materials.items[2];
    assert_int_equal(fw_surface_kind_of(slab->name, slab->surface_flags), FW_KIND_WOOD);
    assert_true(dressed->materials.items[3].surface_flags & FW_SURFACE_NO_DRAW);

    put("materials/my/pond.vmt", "Water { %compileWater 1 }");
    put("materials/my/fence.vmt", "LightmappedGeneric { \"%playerClip\" 1 }");
    fw_level *changed = load_map(map);
    assert_true(changed->checksum != bare->checksum);
    assert_int_equal(changed->brushes.items[0].contents, FW_CONTENTS_WATER);
    assert_int_equal(changed->brushes.items[1].contents, FW_CONTENTS_PLAYER_CLIP);
    fw_level_destroy(bare);
    fw_level_destroy(dressed);
    fw_level_destroy(changed);
}

static void the_baker_learns_colour_emission_and_what_lets_light_through(void **state) {
    (void)state;
    start();
    write_vtf(folder, "materials/t.vtf", 0, 1, (uint32_t[]){0xff0000ff, 0x00ff0000});
    put("materials/my/wall.vmt", "LightmappedGeneric { $basetexture t }");
    put("materials/my/fence.vmt", "LightmappedGeneric { $basetexture t $alphatest 1 }");
    put("scripts/a.shader", "textures/my/lamp\n{\nq3map_surfacelight 400\n{\nmap materials/t.vtf\n}\n}\n");
    put("maps/a.rad", "// Lamps\r\nMY\\Wall\t255 255 0 200\r\n");
    fw_level *level =
        load_map("{\n\"classname\" \"worldspawn\"\n" CUBE("my/wall") CUBE("my/fence") CUBE("my/lamp") CUBE("no") "}");
    fw_material_light *lights = fw_measure_materials(vfs, level);
    assert_vec3_near(lights[0].color, fw_v3(0.5f, 0.5f, 0), 1e-4);
    assert_vec3_near(lights[0].emission, fw_v3(200, 200, 0), 1e-2);
    assert_true(!lights[0].passes_light && lights[0].opacity == 1);
    assert_vec3_near(lights[1].color, fw_v3(1, 0, 0), 1e-4);
    assert_true(lights[1].passes_light && lights[1].opacity == 0.5f && fw_vec3_is_zero(lights[1].emission));
    assert_vec3_near(lights[2].emission, fw_v3(400, 400, 0), 1e-2);
    assert_true(lights[3].color.x > 0 && !lights[3].passes_light);
    fw_free(lights);
    fw_level_destroy(level);
}

static void spoiled_text_is_refused_or_described_in_finite_numbers(void **state) {
    (void)state;
    const char *text =
        "WorldVertexTransition { $basetexture a $basetexture2 b $selfillum 1 $color \"{1 2 3}\" [$WIN32]\n"
        "$basetexturetransform2 \"center .5 .5 scale 2e3 1 rotate 45 translate 0 1\" \"GPU>1?$frame\" 3\n"
        "\">=dx90\" { $rate 2 } Proxies { TextureScroll { textureScrollVar $basetexturetransform\n"
        "textureScrollRate $rate } AnimatedTexture { animatedTextureVar $basetexture } } }";
    start();
    fw_random random = {3};
    int read = 0;
    for (int i = 0; i < 1500; i++) {
        char spoiled[512];
        fw_copy_text(spoiled, sizeof spoiled, text);
        for (int change = 0; change < 3; change++) {
            static const char marks[] = "{}[]\"?!$/\\ \n9e-<";
            spoiled[fw_random_below(&random, (uint32_t)strlen(text))] = marks[fw_random_below(&random, sizeof marks)];
        }
        fw_arena_reset(&arena);
        const fw_vmt *vmt = try_text(spoiled);
        const fw_material_desc *desc = vmt ? fw_describe_vmt(vfs, vmt, &arena) : NULL;
        for (uint32_t layer = 0; desc && layer < desc->layer_count; layer++) {
            assert_true(isfinite(desc->layers[layer].uv_changes[0].values[4] + desc->layers[layer].tint.values[0]));
        }
        read += vmt != NULL;
        assert_true(vmt || strstr(error.message, "m.vmt:"));
    }
    assert_in_range(read, 100, 1400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ways_that_people_write_a_material_read_the_same),
        cmocka_unit_test(conditions_and_fallbacks_choose_a_modern_pc),
        cmocka_unit_test(patches_insert_and_replace_up_to_a_depth),
        cmocka_unit_test(a_broken_file_is_refused_with_its_line),
        cmocka_unit_test(compile_keys_shape_an_uncompiled_level_and_its_checksum),
        cmocka_unit_test(the_baker_learns_colour_emission_and_what_lets_light_through),
        cmocka_unit_test(spoiled_text_is_refused_or_described_in_finite_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
