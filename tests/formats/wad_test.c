#include "formats/material_library.h"
#include "level/build.h"
#include "support/forge.h"

static const char *folder;
static fw_vfs *vfs;
static fw_level *level;
static fw_material_library library;

static void start(void) {
    fw_error error;
    fw_vfs_destroy(vfs);
    folder = scratch_folder();
    vfs = fw_vfs_create();
    assert_true(fw_vfs_mount_folder(vfs, folder, &error));
}

static void put_wad(const char *name, int version, uint8_t index) {
    blob file = wad_of(version, (wad_item[]){{"WALL", index, 0, 16}, {"unused", 0, 0, 16}, {0}});
    blob_write(folder, name, &file);
}

static void open_with(const char *key, const char *value) {
    fw_close_material_library(&library);
    fw_level_destroy(level);
    level = fw_level_create("maps/a.map");
    fw_array_push(&level->materials, FW_MEM_LEVEL, (fw_material){.name = "textures/wall"});
    fw_array_push(&level->entities, FW_MEM_LEVEL, (fw_level_entity){0});
    fw_level_add_value(level, level->entities.items, key, value);
    fw_open_material_library(&library, vfs, level);
}

// As 0xRRGGBBAA; zero if there is no such image.
static uint32_t first_pixel(const char *name) {
    char path[FW_VFS_PATH_SIZE];
    fw_picture picture;
    fw_error error;
    uint32_t color = 0;
    if (fw_library_find_image(&library, name, path)) {
        require(fw_library_read_image(&library, path, 0, &picture, &error), "%s", error.message);
        memcpy(&color, picture.image.pixels, sizeof color);
        fw_free(picture.image.pixels);
    }
    return __builtin_bswap32(color);
}

static void a_wad_is_found_however_the_editor_wrote_its_path(void **state) {
    (void)state;
    static const char *const lists[] = {
        "gfx/base.wad",
        "C:\\Games\\Half-Life\\valve\\GFX\\Base.WAD",
        "../../gfx/base.wad;other.wad",
        "/home/me/base.wad",
        " gone.wad ; base.wad ;;",
    };
    start();
    put_wad("gfx/base.wad", 3, 16);
    put_wad("other.wad", 3, 32);
    for (size_t i = 0; i < FW_COUNT(lists); i++) {
        open_with("wad", lists[i]);
        assert_int_equal(first_pixel("textures/wall"), 0x10ef07ff);
        assert_true(library.wads.textures.count == 1 && library.wads.faults.count == 0);
    }
    assert_int_equal(library.wads.missing.count, 1);
    assert_string_equal(library.wads.missing.items[0], "gone.wad");
}

static void quakes_textures_are_grey_with_one_message_until_there_is_a_palette(void **state) {
    (void)state;
    start();
    put_wad("a.wad", 2, 5);
    put_wad("b.wad", 2, 6);
    open_with("wad", "a.wad;b.wad");
    assert_int_equal(first_pixel("textures/wall"), 0x545454ff);
    assert_int_equal(library.wads.faults.count, 1);
    assert_contains(library.wads.faults.items[0], "gfx/palette.lmp");
    write_palette(folder);
    open_with("wad", "a.wad;b.wad");
    assert_int_equal(first_pixel("textures/wall"), 0xfa0509ff);
    assert_int_equal(library.wads.faults.count, 0);
}

static void loose_images_are_found_in_the_editors_collections(void **state) {
    (void)state;
    start();
    fw_bytes png = fw_encode_png((uint8_t[]){1, 2, 3}, 1, 1);
    write_file(folder, "textures/base/wall.png", png.data, png.size);
    write_file(folder, "textures/#water.png", png.data, png.size);
    fw_free(png.data);
    open_with("_tb_textures", "textures");
    assert_int_equal(first_pixel("textures/wall"), 0);
    assert_int_equal(first_pixel("textures/*water"), 0x010203ff);
    open_with("_tb_textures", "textures/none;textures\\base");
    assert_int_equal(first_pixel("textures/wall"), 0x010203ff);
}

static void a_damaged_wad_is_named_and_the_next_is_read(void **state) {
    (void)state;
    start();
    blob file = wad_of(3, (wad_item[]){{"wall", 0, 0, 16}, {0}});
    blob_set(&file, 12 + 16, 4096, 4);
    blob_write(folder, "a.wad", &file);
    put_wad("b.wad", 3, 1);
    open_with("wad", "a.wad;b.wad");
    assert_string_equal(library.wads.faults.items[0], "a.wad: entry 0, 'wall': it is cut short");
    assert_int_equal(first_pixel("textures/wall"), 0x01fe07ff);
}

static void decode_all_views(const fw_wad_texture *texture, void *count) {
    ++*(int *)count;
    for (int view = FW_WAD_WHOLE; view <= FW_WAD_NEAR_SKY; view++) {
        fw_free(fw_wad_image(texture, NULL, (fw_wad_view)view).pixels);
    }
}

static void spoiled_files_are_refused_or_decode_within_their_bytes(void **state) {
    (void)state;
    fw_random random = {4};
    int decoded = 0, refused = 0;
    for (int i = 0; i < 4000; i++) {
        blob file = wad_of(2 + i % 2, (wad_item[]){{"{sixteen_letters", 255, 230, 8}, {0}});
        file = blob_spoiled(&file, &random);
        uint8_t *exact = memcpy(fw_alloc(FW_MEM_GENERAL, file.size), file.data, file.size);
        fw_error error;
        refused += !fw_read_wad("a.wad", exact, file.size, decode_all_views, &decoded, &error);
        fw_free(exact);
    }
    assert_true(decoded > 1000 && refused > 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wad_is_found_however_the_editor_wrote_its_path),
        cmocka_unit_test(quakes_textures_are_grey_with_one_message_until_there_is_a_palette),
        cmocka_unit_test(loose_images_are_found_in_the_editors_collections),
        cmocka_unit_test(a_damaged_wad_is_named_and_the_next_is_read),
        cmocka_unit_test(spoiled_files_are_refused_or_decode_within_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
