#include "base/hash.h"
#include "base/thread.h"
#include "formats/level_check.h"
#include "formats/level_file.h"
#include "formats/source_sample.h"
#include "support/support.h"

static fw_level *read_sample(const sample_desc *desc) {
    sample file = write_sample(desc);
    fw_error error;
    fw_level *level = fw_read_source_bsp("tiny.bsp", file.bytes.items, file.bytes.count, &error);
    require(level, "%s", error.message);
    fw_array_free(&file.bytes);
    check_level(level);
    return level;
}

static const fw_vertex *vertices_of(const fw_level *level, uint32_t surface) {
    return &level->vertices.items[level->surfaces.items[surface].vertices.first];
}

static void brushes_keep_their_contents_and_models(void **state) {
    (void)state;
    fw_level *level = read_sample(&(sample_desc){0});
    static const uint32_t contents[] = {FW_CONTENTS_SOLID,       FW_CONTENTS_SOLID,
                                        FW_CONTENTS_WATER,       FW_CONTENTS_LADDER | FW_CONTENTS_PLAYER_CLIP,
                                        FW_CONTENTS_PLAYER_CLIP, FW_CONTENTS_TRIGGER};
    assert_int_equal(level->brushes.count, FW_COUNT(contents));
    for (size_t i = 0; i < FW_COUNT(contents); i++) {
        assert_int_equal(level->brushes.items[i].contents, contents[i]);
    }
    assert_int_equal(level->models.items[0].brushes.count, 5);
    assert_int_equal(level->entities.items[2].model, 1);
    assert_vec3_near(level->models.items[1].bounds.max, fw_v3(8, 8, 8), 0);
    fw_level_destroy(level);

    level = read_sample(&(sample_desc){.more_entities = "{ \"classname\" \"func_button\" \"model\" \"*1\" }"});
    assert_int_equal(level->brushes.items[5].contents, FW_CONTENTS_SOLID);
    fw_level_destroy(level);
}

static void faces_look_out_and_remember_their_textures(void **state) {
    (void)state;
    fw_level *level = read_sample(&(sample_desc){0});
    const fw_surface *floor = level->surfaces.items;
    const fw_material *material = &level->materials.items[floor->material];
    assert_string_equal(material->name, "textures/brick/floor");
    assert_true(material->width == 256 && material->height == 128);
    assert_vec3_near(material->reflectivity, fw_v3(0.5f, 0.25f, 0.125f), 0);
    assert_vec3_near(surface_front(level, floor), fw_v3(0, 0, 2 * 512 * 512), 0);
    assert_int_equal(level->indices.items[0], 1); // The compiler's triangles, not a fan
    assert_true(vertices_of(level, 0)[2].uv[0] == 1 && vertices_of(level, 0)[2].uv[1] == 2);
    fw_level_destroy(level);
}

static void a_displacement_rises_where_its_points_say(void **state) {
    (void)state;
    fw_level *level = read_sample(&(sample_desc){0});
    const fw_vertex *peak = &vertices_of(level, 1)[8];
    assert_vec3_near(peak->position, fw_v3(160, 96, 40), 1e-3);
    assert_true(peak->color[3] == 255 && peak[1].color[3] == 0);
    assert_int_equal(level->triangles.count, 32);
    assert_true(surface_front(level, &level->surfaces.items[1]).z > 0);
    fw_level_destroy(level);
}

static void an_overlay_is_cut_out_of_its_face(void **state) {
    (void)state;
    fw_level *level = read_sample(&(sample_desc){0});
    const fw_surface *stain = &level->surfaces.items[2];
    assert_true(level->materials.items[stain->material].is_overlay && stain->lightmap == 0);
    assert_vec3_near(surface_front(level, stain), fw_v3(0, 0, 2 * 32 * 16), 0.1);
    for (uint32_t i = 0; i < stain->vertices.count; i++) {
        const fw_vertex *vertex = &vertices_of(level, 2)[i];
        assert_near(vertex->uv[0], (vertex->position.x + 144) / 32, 1e-3);
        assert_near(vertex->uv[1], (-120 - vertex->position.y) / 16, 1e-3);
    }
    fw_level_destroy(level);
}

static void leaves_list_the_displacements_and_overlays_in_them(void **state) {
    (void)state;
    fw_level *level = read_sample(&(sample_desc){0});
    const fw_visibility *visibility = &level->visibility;
    for (uint32_t cluster = 0; cluster < 2; cluster++) {
        const fw_vis_leaf *leaf = &visibility->leaves.items[fw_level_leaf_at(level, fw_v3(cluster ? -9 : 9, 0, 9))];
        assert_true(leaf->cluster == cluster && leaf->surfaces.count == 2);
        assert_int_equal(visibility->leaf_surfaces.items[leaf->surfaces.first + 1], 1 + cluster);
    }
    assert_true(fw_level_cluster_sees(level, 0, 1) && !fw_level_cluster_sees(level, 1, 0));
    fw_level_destroy(level);
}

static void check_light(const fw_level *level) {
    // The flat map of the two styles that are on, at every corner.
    const fw_lightmap *page = level->lightmaps.items;
    for (uint32_t i = 0; i < 4; i++) {
        const float *uv = vertices_of(level, 0)[i].lightmap_uv;
        size_t x = (size_t)(uv[0] * (float)page->width), y = (size_t)(uv[1] * (float)page->height);
        const uint8_t *texel = page->pixels + 3 * (y * page->width + x);
        assert_vec3_near(fw_scale(fw_v3(texel[0], texel[1], texel[2]), level->light_scale / 255), fw_v3(1, 1, 0), 0.01);
    }
    // A quarter from all around and three quarters from the sun, even for a point in the floor.
    fw_light_sample light = fw_level_light_at(level, fw_v3(10, 10, -4));
    assert_near(light.ambient.x, 0.5325, 1e-3);
    assert_near(light.ambient.x + light.directed.x, 1, 1e-3);
    assert_vec3_near(light.direction, fw_v3(0, 0, 1), 1e-3);
}

static void every_variant_of_the_format_gives_the_same_level(void **state) {
    (void)state;
    static const sample_desc variants[] = {{.version = 20},     {.version = 19},
                                           {.version = 21},     {.version = 21, .is_reordered = true},
                                           {.is_packed = true}, {.is_hdr_only = true}};
    uint64_t first = 0;
    for (size_t i = 0; i < FW_COUNT(variants); i++) {
        fw_level *level = read_sample(&variants[i]);
        first = i ? first : hash_level(level);
        assert_int_equal(hash_level(level), first);
        check_light(level);
        fw_level_destroy(level);
    }
}

static void static_props_of_every_version_become_entities(void **state) {
    (void)state;
    static const struct {
        int version, size;
        bool has_color;
    } layouts[] = {{4, 56, false}, {5, 60, false}, {6, 64, false},  {7, 68, true},  {7, 72, false},
                   {8, 68, true},  {9, 72, true},  {10, 72, false}, {10, 76, true}, {11, 80, true}};
    for (size_t i = 0; i < FW_COUNT(layouts); i++) {
        fw_level *level = read_sample(&(sample_desc){.prop_version = layouts[i].version, .prop_size = layouts[i].size});
        assert_int_equal(level->entities.count, 6);
        const fw_level_entity *prop = &level->entities.items[5];
        assert_string_equal(fw_level_value(level, prop, "classname", ""), "prop_static");
        assert_string_equal(fw_level_value(level, prop, "model", ""), "models/crate.mdl");
        assert_string_equal(fw_level_value(level, prop, "origin", ""), "-100 50 0");
        assert_string_equal(fw_level_value(level, prop, "angles", ""), "0 90 0");
        assert_string_equal(fw_level_value(level, prop, "solid", ""), "6");
        assert_string_equal(fw_level_value(level, prop, "skin", ""), "3");
        assert_string_equal(fw_level_value(level, prop, "rendercolor", ""), layouts[i].has_color ? "10 20 30" : "");
        assert_string_equal(fw_level_value(level, prop, "modelscale", ""), layouts[i].version == 11 ? "1.5" : "");
        fw_level_destroy(level);
    }
}

static bool says(fw_vfs *vfs, const char *path, const char *text) {
    fw_bytes bytes = {0};
    fw_error error;
    bool does = fw_vfs_read(vfs, path, 1000, &bytes, &error) && strcmp((const char *)bytes.data, text) == 0;
    fw_free(bytes.data);
    return does;
}

typedef struct reading {
    fw_vfs *vfs;
    int faults;
} reading;

static void read_often(void *user) {
    reading *self = user;
    for (int i = 0; i < 2000; i++) {
        fw_bytes bytes = {0};
        fw_error error;
        self->faults += !fw_vfs_read(self->vfs, "materials/packed.txt", 1000, &bytes, &error);
        fw_free(bytes.data);
    }
}

static void the_pakfile_is_mounted_for_its_map_alone(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    write_text_file(folder, "materials/packed.txt", "loose");
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    assert_true(fw_vfs_mount_folder(vfs, folder, &error));
    fw_level *level = read_sample(&(sample_desc){0});
    fw_mount_level_files(vfs, level);
    assert_true(says(vfs, "Materials\\PLAIN.txt", SAMPLE_TEXT) && says(vfs, "materials/packed.txt", SAMPLE_TEXT));
    assert_false(fw_vfs_exists(vfs, "cfg/sneak.cfg"));
    fw_vfs *for_next_map = fw_vfs_create_view(vfs);
    assert_true(says(for_next_map, "materials/packed.txt", "loose"));
    fw_vfs_destroy(for_next_map);

    reading worker = {vfs, 0};
    fw_thread *thread = fw_thread_start("reader", read_often, &worker);
    for (int i = 0; i < 2000; i++) {
        fw_mount_level_files(vfs, i % 2 ? NULL : level);
    }
    fw_level_destroy(level);
    assert_true(fw_thread_join(thread, fw_os_time() + 60));
    assert_int_equal(worker.faults, 0);
    assert_true(says(vfs, "materials/packed.txt", "loose") && !fw_vfs_exists(vfs, "materials/plain.txt"));
    fw_vfs_destroy(vfs);
}

// A lump below zero is the header.
static void expect_refusal(bool is_packed, int lump, uint32_t offset, int32_t value, const char *message) {
    sample file = write_sample(&(sample_desc){.is_packed = is_packed});
    memcpy(file.bytes.items + (lump < 0 ? 0 : file.offsets[lump]) + offset, &value, sizeof value);
    fw_error error;
    assert_null(fw_read_source_bsp("tiny.bsp", file.bytes.items, file.bytes.count, &error));
    assert_contains(error.message, message);
    fw_array_free(&file.bytes);
}

static void damage_is_named_with_its_place(void **state) {
    (void)state;
    expect_refusal(false, -1, 4, 29, "tiny.bsp: this is a Source BSP (version 29); only versions 19 to 21");
    expect_refusal(false, -1, 8 + 16 + 4, 1 << 20, "the plane lump runs past the end of the file");
    expect_refusal(false, -1, 8 + 16 + 4, 21, "the plane lump's 21 bytes are not a whole number of records");
    expect_refusal(false, 19, 8, 999, "brush 0: brush side 1: it uses plane 999, but the file has 42");
    expect_refusal(false, 6, 68, 9, "texinfo 0: it uses texture 9, but the file has 4");
    expect_refusal(false, 13, 0, -77, "face 0: it uses edge 77, but the file has 8");
    expect_refusal(false, 7, 20, 800, "face 0: its lightmap runs past the end of the luxel lump");
    expect_refusal(false, 26, 20, 9, "face 1: displacement 0: its power is 9");
    expect_refusal(false, 39, 0, 4, "face 0: primitive 0: it uses a corner past the face's 4");
    expect_refusal(false, 5, 32 + 4, 0, "node 1: a child is neither a leaf nor a later node");
    expect_refusal(false, 4, 4, 999, "the row of cluster 0 is cut short");
    expect_refusal(false, 45, 8, 5, "overlay 0: it uses face 5, but the file has 2");
    expect_refusal(false, 35, 20 + 144 + 24, 7, "the static prop lump: prop 0: it uses model 7, but the lump has 1");
}

static void lzma_bombs_are_refused_before_they_are_unpacked(void **state) {
    (void)state;
    uint64_t peak = fw_memory_usage_of(FW_MEM_FILES).peak_bytes;
    expect_refusal(true, 1, 4, INT32_MAX, "the plane lump: it would unpack to 2147483647 bytes, over the limit");
    expect_refusal(true, 8, 4, 200 << 20, "the luxel lump: the lumps would unpack to more than 200 times");
    assert_true(fw_memory_usage_of(FW_MEM_FILES).peak_bytes < peak + (1 << 20));
    expect_refusal(true, 8, 4, 4000, "the luxel lump: truncated");
    expect_refusal(true, 8, 8, 1 << 20, "the luxel lump: its LZMA data runs past its end");
}

static void mutate(sample *file, fw_random *random) {
    static const uint32_t odd_values[] = {0, 1, 2, 5, 0xffff, 0x7fff, UINT32_MAX, 0x80000000, 0x7fc00000, 0x7f7fffff};
    uint32_t lump = fw_random_below(random, SAMPLE_LUMP_COUNT), size = 1u << fw_random_below(random, 3);
    uint32_t start = file->sizes[lump] ? file->offsets[lump] : 0;
    uint32_t span = file->sizes[lump] ? file->sizes[lump] : file->bytes.count;
    uint32_t place = start + fw_random_below(random, span) / size * size;
    uint32_t value = fw_random_below(random, 3) ? odd_values[fw_random_below(random, FW_COUNT(odd_values))]
                                                : (uint32_t)fw_random_next(random);
    memcpy(file->bytes.items + place, &value, place + size <= file->bytes.count ? size : 1);
}

static void a_mutated_file_gives_a_sound_level_or_an_error(void **state) {
    (void)state;
    capture_log();
    fw_random random = {6};
    fw_vfs *vfs = fw_vfs_create();
    sample originals[] = {write_sample(&(sample_desc){0}), write_sample(&(sample_desc){.version = 19}),
                          write_sample(&(sample_desc){.is_packed = true})};
    int rounds = 12000, accepted = 0;
    for (int round = 0; round < rounds; round++) {
        sample file = originals[round % 8 < 2 ? 1 + round % 8 : 0];
        file.bytes.items = memcpy(fw_alloc(FW_MEM_GENERAL, file.bytes.count), file.bytes.items, file.bytes.count);
        for (uint32_t left = 1 + fw_random_below(&random, 4); left > 0; left--) {
            mutate(&file, &random);
        }
        size_t size = round % 50 == 7 ? fw_random_below(&random, file.bytes.count) : file.bytes.count;
        fw_error error;
        fw_level *level = fw_read_source_bsp("tiny.bsp", file.bytes.items, size, &error);
        if (level) {
            check_level(level);
            fw_mount_level_files(vfs, level);
            says(vfs, "materials/packed.txt", "");
            fw_mount_level_files(vfs, NULL);
            accepted++;
        } else {
            assert_contains(error.message, "tiny.bsp: ");
        }
        fw_level_destroy(level);
        fw_array_free(&file.bytes);
    }
    assert_in_range(accepted, (unsigned)rounds / 10, (unsigned)rounds * 9 / 10);
    for (size_t i = 0; i < FW_COUNT(originals); i++) {
        fw_array_free(&originals[i].bytes);
    }
    fw_vfs_destroy(vfs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brushes_keep_their_contents_and_models),
        cmocka_unit_test(faces_look_out_and_remember_their_textures),
        cmocka_unit_test(a_displacement_rises_where_its_points_say),
        cmocka_unit_test(an_overlay_is_cut_out_of_its_face),
        cmocka_unit_test(leaves_list_the_displacements_and_overlays_in_them),
        cmocka_unit_test(every_variant_of_the_format_gives_the_same_level),
        cmocka_unit_test(static_props_of_every_version_become_entities),
        cmocka_unit_test(the_pakfile_is_mounted_for_its_map_alone),
        cmocka_unit_test(damage_is_named_with_its_place),
        cmocka_unit_test(lzma_bombs_are_refused_before_they_are_unpacked),
        cmocka_unit_test(a_mutated_file_gives_a_sound_level_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
