#include "formats/level_check.h"
#include "formats/level_file.h"
#include "support/support.h"

static fw_vfs *mount(const char *folder) {
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    require(fw_vfs_mount_folder(vfs, folder, &error), "%s", error.message);
    return vfs;
}

static fw_level *load(fw_vfs *vfs, const char *name) {
    fw_error error;
    fw_level *level = fw_load_level(vfs, name, &error);
    require(level, "%s", error.message);
    check_level(level);
    return level;
}

static void append_name(const char *name, void *names) {
    fw_string_format(names, "%s ", name);
}

static void names_find_their_files(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    write_text_file(folder, "maps/both.bsp", "not a compiled level");
    write_text_file(folder, "maps/both.map", "{ \"classname\" \"worldspawn\" }");
    write_text_file(folder, "maps/deep/A.MAP", "{ \"classname\" \"info_player_start\" }");
    write_text_file(folder, "maps/notes.txt", "");
    fw_vfs *vfs = mount(folder);
    fw_error error;
    assert_null(fw_load_level(vfs, "both", &error));
    assert_string_equal(error.message, "maps/both.bsp: this is not a BSP file");
    assert_null(fw_load_level(vfs, "none", &error));
    assert_contains(error.message, "there is no maps/none.bsp or maps/none.vmf or maps/none.map");
    fw_level_destroy(load(vfs, "both.map"));
    fw_level_destroy(load(vfs, "deep/a"));
    fw_string names = {0};
    fw_list_levels(vfs, append_name, &names);
    require(names.items && fw_name_equal(names.items, "both deep/a "), "the list is '%s'", names.items);
    fw_array_free(&names);
    fw_vfs_destroy(vfs);
}

static void the_start_map_loads_without_warnings(void **state) {
    (void)state;
    fw_vfs *vfs = mount(TEST_SOURCE_DIR "/content");
    capture_log();
    fw_level *level = load(vfs, "start");
    assert_string_equal(captured_log(), "");
    uint32_t contents = 0;
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        contents |= level->brushes.items[i].contents;
    }
    assert_true(contents & FW_CONTENTS_WATER && contents & FW_CONTENTS_LADDER);
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
}

typedef struct survey {
    fw_vfs *vfs;
    int loaded;
} survey;

static void load_listed(const char *name, void *user) {
    survey *self = user;
    fw_level_destroy(load(self->vfs, name));
    self->loaded++;
}

static void every_openarena_map_loads(void **state) {
    (void)state;
    survey self = {mount(openarena_folder()), 0};
    fw_list_levels(self.vfs, load_listed, &self);
    assert_true(self.loaded >= 85);
    fw_vfs_destroy(self.vfs);
}

static fw_level *read_file(fw_vfs *vfs, const char *path, fw_error *error) {
    bool is_text = !fw_name_ends_with(path, ".bsp");
    fw_bytes bytes;
    require((is_text ? fw_vfs_read_text : fw_vfs_read)(vfs, path, 1 << 28, &bytes, error), "%s", error->message);
    const char *text = (const char *)bytes.data;
    fw_level *level = fw_name_ends_with(path, ".vmf") ? fw_read_vmf(vfs, path, text, error)
                      : is_text                       ? fw_read_map(path, text, error)
                      : *text == 'V'                  ? fw_read_source_bsp(path, bytes.data, bytes.size, error)
                                                      : fw_read_q3_bsp(path, bytes.data, bytes.size, error);
    fw_free(bytes.data);
    return level;
}

static void load_corpus_file(const char *path, void *user) {
    survey *self = user;
    fw_error error;
    fw_level *level = read_file(self->vfs, path, &error);
    require(level, "%s", error.message);
    check_level(level);
    self->loaded++;
    fw_level_destroy(level);
}

static void every_corpus_map_loads(void **state) {
    (void)state;
    survey self = {mount(shared_folder()), 0};
    fw_vfs_list(self.vfs, "corpus", ".map", load_corpus_file, &self);
    fw_vfs_list(self.vfs, "corpus", ".vmf", load_corpus_file, &self);
    int sources = self.loaded;
    fw_vfs_list(self.vfs, "corpus", ".bsp", load_corpus_file, &self);
    assert_true(sources > 110 && self.loaded > sources);
    fw_vfs_destroy(self.vfs);
}

static bool has_brush(const fw_level *level, fw_bounds wanted) {
    for (uint32_t i = 0; i < level->models.items[0].brushes.count; i++) {
        fw_bounds bounds = fw_brush_bounds(level, &level->brushes.items[i]);
        if (fw_distance(bounds.min, wanted.min) < 0.25f && fw_distance(bounds.max, wanted.max) < 0.25f) {
            return true;
        }
    }
    return false;
}

static void a_source_gives_the_brushes_of_its_compiled_map(void **state) {
    (void)state;
    fw_vfs *vfs = mount(openarena_folder());
    fw_error error;
    fw_level *compiled = load(vfs, "oacmpdm5"), *source = read_file(vfs, "sources/maps/oacmpdm5.map", &error);
    require(source, "%s", error.message);
    check_level(source);
    assert_int_equal(source->brushes.count, compiled->brushes.count);
    for (uint32_t i = 0; i < compiled->models.items[0].brushes.count; i++) {
        require(has_brush(source, fw_brush_bounds(compiled, &compiled->brushes.items[i])), "brush %u", i);
    }
    fw_level_destroy(source);
    fw_level_destroy(compiled);
    fw_vfs_destroy(vfs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_find_their_files),
        cmocka_unit_test(the_start_map_loads_without_warnings),
        cmocka_unit_test(every_openarena_map_loads),
        cmocka_unit_test(every_corpus_map_loads),
        cmocka_unit_test(a_source_gives_the_brushes_of_its_compiled_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
