#include "base/memory.h"
#include "files.h"
#include "support/forge.h"

enum {
    HERE = 0x7fff
};

#define CRC_OF_DIGITS 0xcbf43926 // Of "123456789": the check value of CRC-32

static void add_name(blob *tree, const char *name) {
    blob_add(tree, name, strlen(name) + 1);
}

// Each file holds the nine digits, of which some are preloaded and the rest at the same offset in the part.
static void add_file(blob *tree, const char *folder, const char *stem, const char *extension, size_t preloaded,
                     uint64_t part) {
    add_name(tree, extension);
    add_name(tree, folder);
    add_name(tree, stem);
    blob_add_number(tree, CRC_OF_DIGITS | preloaded << 32 | part << 48, 8);
    blob_add_number(tree, preloaded | (9 - preloaded) << 32, 8);
    blob_add_number(tree, 0xffff, 2);
    blob_add(tree, "123456789", preloaded);
    blob_add_number(tree, 0, 2);
}

static blob vpk_of(uint64_t version) {
    blob tree = {0}, file = {0};
    add_file(&tree, "Materials/Brick", "wall", "vmt", 0, HERE);
    add_file(&tree, " ", "readme", " ", 9, 5);
    add_file(&tree, "cfg", "split", "cfg", 4, HERE);
    add_file(&tree, "sound", "far", "wav", 2, 12);
    add_file(&tree, "../up", "out", "txt", 0, HERE);
    blob_add_number(&tree, 0, 1);
    blob_add_number(&file, 0x55aa1234 | version << 32, 8);
    blob_add_number(&file, tree.size, 4);
    file.size += version == 1 ? 0 : 16;
    blob_add(&file, tree.data, tree.size);
    blob_add(&file, "123456789", 9);
    return file;
}

static void both_versions_mount_from_a_folder_with_their_parts(void **state) {
    (void)state;
    for (uint64_t version = 1; version <= 2; version++) {
        const char *folder = scratch_folder();
        blob file = vpk_of(version);
        blob_write(folder, "pak01_dir.vpk", &file);
        write_text_file(folder, "pak01_012.vpk", "123456789");
        capture_log();
        fw_vfs *vfs = mounted(folder);
        assert_string_equal(captured_log(), "");
        assert_string_equal(listing_of(vfs, "", "t"), "Materials/Brick/wall.vmt ");
        assert_string_equal(text_of(vfs, "materials\\brick\\WALL.vmt"), "123456789");
        assert_string_equal(text_of(vfs, "readme"), "123456789");
        assert_string_equal(text_of(vfs, "cfg/split.cfg"), "123456789");
        assert_string_equal(text_of(vfs, "sound/far.wav"), "123456789");
        fw_vfs_destroy(vfs);
    }
}

static void a_bad_part_is_named_and_the_other_files_still_read(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    blob file = vpk_of(2);
    blob_write(folder, "a_dir.vpk", &file);
    fw_vfs *vfs = mounted(folder);
    assert_contains(text_of(vfs, "sound/far.wav"), "a_012.vpk");
    write_text_file(folder, "a_012.vpk", "1234");
    assert_contains(text_of(vfs, "sound/far.wav"), "a_012.vpk: truncated");
    write_text_file(folder, "a_012.vpk", "123456780");
    assert_contains(text_of(vfs, "sound/far.wav"), "a_dir.vpk: sound/far.wav: damaged: its CRC");
    assert_string_equal(text_of(vfs, "cfg/split.cfg"), "123456789");
    fw_bytes bytes;
    fw_error error;
    assert_false(fw_vfs_read(vfs, "cfg/split.cfg", 8, &bytes, &error));
    assert_contains(error.message, "9 bytes is over the limit of 8");
    fw_vfs_destroy(vfs);
}

static void a_single_file_mounts_alone_and_what_is_no_archive_says_why(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    blob file = vpk_of(1);
    blob_write(folder, "mod.VPK", &file);
    write_text_file(folder, "x_000.vpk", "just the data of some files");
    file = vpk_of(3);
    blob_write(folder, "newer.vpk", &file);
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    assert_true(fw_vfs_mount_archive(vfs, path_in(folder, "mod.VPK"), &error));
    assert_string_equal(text_of(vfs, "cfg/split.cfg"), "123456789");
    assert_contains(text_of(vfs, "sound/far.wav"), "does not end with _dir.vpk");
    assert_false(fw_vfs_mount_archive(vfs, path_in(folder, "x_000.vpk"), &error));
    assert_contains(error.message, "x_000.vpk: not a VPK archive");
    assert_false(fw_vfs_mount_archive(vfs, path_in(folder, "newer.vpk"), &error));
    assert_contains(error.message, "version 3");
    fw_vfs_destroy(vfs);
}

static void read_digits_or_fail(const char *path, void *vfs) {
    const char *text = text_of(vfs, path);
    require(strcmp(text, "123456789") == 0 || !*text || strstr(text, "error: "), "%s holds %s", path, text);
}

static void a_spoiled_archive_never_gives_wrong_bytes(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    blob file = vpk_of(2);
    fw_random random = {1};
    int opened = 0;
    for (int i = 0; i < 1000; i++) {
        blob spoiled = blob_spoiled(&file, &random);
        blob_write(folder, "a_dir.vpk", &spoiled);
        fw_vfs *vfs = fw_vfs_create();
        fw_error error;
        opened += fw_vfs_mount_archive(vfs, path_in(folder, "a_dir.vpk"), &error);
        fw_vfs_list(vfs, "", "", read_digits_or_fail, vfs);
        fw_vfs_destroy(vfs);
    }
    assert_in_range(opened, 100, 900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_versions_mount_from_a_folder_with_their_parts),
        cmocka_unit_test(a_bad_part_is_named_and_the_other_files_still_read),
        cmocka_unit_test(a_single_file_mounts_alone_and_what_is_no_archive_says_why),
        cmocka_unit_test(a_spoiled_archive_never_gives_wrong_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
