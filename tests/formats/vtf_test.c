#include "base/memory.h"
#include "formats/vtf.h"
#include "support/forge.h"

static fw_vtf read_blob(const blob *file) {
    fw_vtf vtf;
    fw_error error;
    require(fw_read_vtf("a.vtf", file->data, file->size, &vtf, &error), "%s", error.message);
    return vtf;
}

static const char *refusal_of(const blob *file) {
    static fw_error error;
    fw_vtf vtf;
    assert_false(fw_read_vtf("a.vtf", file->data, file->size, &vtf, &error));
    return error.message;
}

// As 0xRRGGBBAA. It frees the image.
static uint32_t take_pixel(fw_image image, uint32_t level, size_t index) {
    uint32_t color;
    memcpy(&color, fw_image_level(&image, level).pixels + 4 * index, sizeof color);
    fw_free(image.pixels);
    return __builtin_bswap32(color);
}

static void each_pixel_format_gives_its_channels(void **state) {
    (void)state;
    static const struct {
        uint32_t format, size;
        uint64_t stored;
        uint32_t color;
    } cases[] = {
        {0, 4, 0x44332211, 0x11223344},
        {1, 4, 0x11223344, 0x11223344},
        {2, 3, 0x332211, 0x112233ff},
        {3, 3, 0x112233, 0x112233ff},
        {4, 2, 0x801f, 0xff0084ff},
        {5, 1, 0x40, 0x404040ff},
        {6, 2, 0x8040, 0x40404080},
        {8, 1, 0x40, 0x00000040},
        {9, 3, 0xff0000, 0},
        {10, 3, 0xff0000, 0xff0000ff},
        {10, 3, 0x0000ff, 0},
        {11, 4, 0x11443322, 0x11223344},
        {12, 4, 0x44112233, 0x11223344},
        {16, 4, 0x44112233, 0x112233ff},
        {17, 2, 0xffe0, 0xffff00ff},
        {18, 2, 0x7c10, 0xff0084ff},
        {19, 2, 0x4123, 0x11223344},
        {21, 2, 0x03e0, 0x00ff0000},
        {22, 2, 0x2211, 0x112200ff},
        {23, 4, 0x44332211, 0x11223344},
        {26, 4, 0x44332211, 0x11223344},
        {24, 8, UINT64_C(0x3c00bc0038004400), 0xffba00ff},
        {27, 4, 0x3f000000, 0xba0000ff},
        {25, 8, UINT64_C(0x080000000800ffff), 0xffba0080},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        blob file = vtf_header((vtf_desc){2, cases[i].format, 1, 1, .levels = 1});
        blob_add_number(&file, cases[i].stored, cases[i].size);
        fw_vtf vtf = read_blob(&file);
        uint32_t color = take_pixel(fw_vtf_image(&vtf, 0, 0), 0, 0);
        require(color == cases[i].color, "format %u gives %08x", cases[i].format, color);
    }
}

static void blocks_blend_their_ends_and_fit_any_size(void **state) {
    (void)state;
    const uint64_t red_to_blue = UINT64_C(0x000000e4001ff800), blue_to_red = UINT64_C(0x000000e4f800001f);
    const struct {
        uint32_t format;
        uint64_t alphas, colors;
        uint32_t row[4];
    } cases[] = {
        {13, 0, red_to_blue, {0xff0000ff, 0x0000ffff, 0xaa0055ff, 0x5500aaff}},
        {20, 0, blue_to_red, {0x0000ffff, 0xff0000ff, 0x7f007fff, 0}},
        {14, 0xf840, blue_to_red, {0x0000ff00, 0xff000044, 0x5500aa88, 0xaa0055ff}},
        {15, 07210 << 16 | 0x0046, red_to_blue, {0xff000046, 0x0000ff00, 0xaa00553c, 0x5500aa0a}},
        {15, 07621 << 16 | 0x6400, red_to_blue, {0xff000064, 0x0000ff14, 0xaa005500, 0x5500aaff}},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        blob file = vtf_header((vtf_desc){1, cases[i].format, 7, 2, .levels = 1});
        for (int block = 0; block < 2; block++) {
            blob_add_number(&file, cases[i].alphas, cases[i].alphas ? 8 : 0);
            blob_add_number(&file, cases[i].colors, 8);
        }
        fw_vtf vtf = read_blob(&file);
        for (size_t x = 0; x < 7; x++) {
            assert_int_equal(take_pixel(fw_vtf_image(&vtf, 0, 0), 0, x), cases[i].row[x % 4]);
        }
    }
}

// Each pixel holds its level, frame, face and slice.
static blob labelled(vtf_desc desc, uint32_t faces) {
    blob file = vtf_header(desc);
    for (uint32_t level = desc.levels; level-- > 0;) {
        uint32_t area = 16 >> 2 * level, slices = desc.depth >> level ? desc.depth >> level : 1;
        for (uint32_t i = 0; i < desc.frames * faces * slices * area; i++) {
            uint32_t image = i / area / slices;
            blob_add_number(&file, level | image / faces << 8 | image % faces << 16 | i / area % slices << 24, 4);
        }
    }
    return file;
}

static void every_version_finds_its_levels_frames_faces_and_thumbnail(void **state) {
    (void)state;
    for (uint32_t version = 0; version <= 5; version++) {
        uint32_t faces = version == 0 || version == 5 ? 6 : 7;
        blob file = labelled((vtf_desc){version, VTF_RGBA, 4, 4, VTF_CUBE | VTF_CLAMPS_V, 3, 3, 1, true}, faces);
        fw_vtf vtf = read_blob(&file);
        assert_true(vtf.faces == faces && !vtf.clamps[0] && vtf.clamps[1] && vtf.thumbnail);
        assert_int_equal(take_pixel(fw_vtf_image(&vtf, 2, 5), 0, 15), 0x00020500);
        assert_int_equal(take_pixel(fw_vtf_image(&vtf, 1, 3), 2, 0), 0x02010300);
        assert_int_equal(take_pixel(fw_vtf_thumbnail(&vtf), 0, 15), 0xff0000ff);
    }
    blob volume = labelled((vtf_desc){3, VTF_RGBA, 4, 4, 0, 2, 3, 4, false}, 1);
    fw_vtf vtf = read_blob(&volume);
    assert_int_equal(take_pixel(fw_vtf_image(&vtf, 1, 0), 1, 3), 0x01010000);
}

static void what_cannot_be_read_says_why(void **state) {
    (void)state;
    const struct {
        vtf_desc desc;
        const char *cause;
    } cases[] = {
        {{6, .width = 4, .height = 4}, "a.vtf: VTF version 7.6"},
        {{2, 7, .width = 4, .height = 4}, "image format 7"},
        {{2, .width = 16384, .height = 4}, "limit of 1 to 8192"},
        {{2, .width = 4, .height = 4, .levels = 4}, "4 mipmap levels"},
        {{4, .width = 8192, .height = 8192, .frames = 65535}, "ends before its last pixel"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        blob file = vtf_header(cases[i].desc);
        assert_contains(refusal_of(&file), cases[i].cause);
    }
}

static void spoiled_files_are_refused_or_decode_within_their_bytes(void **state) {
    (void)state;
    fw_random random = {2};
    int read = 0;
    for (uint32_t i = 0; i < 6000; i++) {
        blob file = labelled((vtf_desc){i % 6, i / 6 % 30, 4, 4, i % 7 ? 0 : VTF_CUBE, 2, 3, 1, true}, i % 7 ? 1 : 7);
        file = blob_spoiled(&file, &random);
        uint8_t *exact = memcpy(fw_alloc(FW_MEM_GENERAL, file.size), file.data, file.size);
        fw_vtf vtf;
        fw_error error;
        if (fw_read_vtf("a.vtf", exact, file.size, &vtf, &error)) {
            read++;
            fw_free(fw_vtf_image(&vtf, vtf.frames - 1, vtf.faces - 1).pixels);
            fw_free(vtf.thumbnail ? fw_vtf_thumbnail(&vtf).pixels : NULL);
        }
        fw_free(exact);
    }
    assert_in_range(read, 1000, 5500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_format_gives_its_channels),
        cmocka_unit_test(blocks_blend_their_ends_and_fit_any_size),
        cmocka_unit_test(every_version_finds_its_levels_frames_faces_and_thumbnail),
        cmocka_unit_test(what_cannot_be_read_says_why),
        cmocka_unit_test(spoiled_files_are_refused_or_decode_within_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
