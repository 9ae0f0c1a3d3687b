// Small files that ask for vast memory, depth or time. Each is refused, in a process that may have 1 GiB.
#include <sys/resource.h>

#include "formats/q3_bsp.h"
#include "harness.h"
#include "vfs/files.h"

#define VAST 0x10000000
#define GLTF "0{\"asset\":{\"version\":\"2.0\"},"
#define WORLD "world { \"classname\" \"worldspawn\" }\n"
#define INSTANCE(file) "entity { \"classname\" \"func_instance\" \"file\" \"" file "\" }\n"

static fw_string bomb;
static struct {
    double seconds;
    char name[128];
} slowest;

static bool run_timed(const fuzz_target *target, fw_reader input, const char *name) {
    double start = fw_os_thread_time();
    bool is_accepted = fuzz_run(target, input);
    double seconds = fw_os_thread_time() - start;
    if (seconds > slowest.seconds) {
        slowest.seconds = seconds;
        fw_format(slowest.name, sizeof slowest.name, "%s: %s", target->name, name);
    }
    return is_accepted;
}

static void expect(const fuzz_target *target, const char *complaint) {
    run_timed(target, fw_reader_of(bomb.items, bomb.count), complaint);
    bomb.count = 0;

    assert_contains(fuzz_log(), complaint);
}

static void add(const char *text, int times) {
    for (int i = 0; i < times; i++) {
        fw_string_append(&bomb, text, strlen(text));
    }
}

// The text starts with the format's digit.
static void expect_of(const fuzz_target *target, const char *start, const char *repeated, int times,
                      const char *complaint) {
    add(start, 1);
    add(repeated, times);
    expect(target, complaint);
}

static void keep_if_named(const char *name, fw_reader input, void *wanted) {
    if (strcmp(name, wanted) == 0) {
        fw_string_append(&bomb, (const char *)input.data, input.size);
    }
}

// Gives the seed's first file.
static uint8_t *start_from(const fuzz_target *target, const char *seed) {
    fuzz_visit_seeds(target, &(fuzz_seeds){keep_if_named, .user = (void *)seed});
    require(bomb.count > 0, "there is no seed %s", seed);
    return (uint8_t *)bomb.items + 1;
}

static uint8_t *find(const char *bytes, size_t size) {
    uint8_t *found = memmem(bomb.items, bomb.count, bytes, size);
    require(found, "the seed has no %s", bytes);
    return found;
}

static void put(uint8_t *at, uint32_t value) {
    memcpy(at, &value, sizeof value);
}

static uint32_t number_at(const uint8_t *at) {
    fw_reader reader = fw_reader_of(at, 4);
    return fw_read_u32(&reader);
}

static void deep_nesting_is_refused(void **state) {
    (void)state;
    expect_of(&fuzz_text_maps, "0", "{\n", 100000, "maps/a.map:3: expected a face");
    expect_of(&fuzz_text_maps, "1", "a {\n", 100000, "maps/a.vmf:33: blocks nest more than 32 deep");
    expect_of(&fuzz_text_maps, "1" WORLD INSTANCE("b.vmf") FUZZ_MARK, INSTANCE("b.vmf"), 1,
              "instances nest more than 16 deep");
    expect_of(&fuzz_textures, "3", "a {\n", 100000, "a.vmt:17: blocks nest deeper than the limit of 16");
    expect_of(&fuzz_textures, "3", "patch { include materials/a.vmt }", 1,
              "patches include each other deeper than the limit of 10");
    expect_of(&fuzz_textures, "4textures/a\n", "{\n", 100000, "a.shader:4: a stage cannot hold another");
    expect_of(&fuzz_models, "0", "[", 100000, "nested over 64 deep");
    expect_of(&fuzz_models, GLTF "\"nodes\":[{\"children\":[0]}],\"scenes\":[{\"nodes\":[0]}]}", "", 0,
              "it has two parents");
    expect_of(&fuzz_configs, "1exec a", "", 0, "nested too deeply without a wait): cfg/a.cfg -> cfg/a.cfg");
    expect_of(&fuzz_configs, "1alias a \"a; a\"; a", "", 0, "nested too deeply without a wait): a -> a");
    expect_of(&fuzz_scripts, "0return ", "(", 1000, "maps/yard.lua: C stack overflow");
    expect_of(&fuzz_scripts, "0function f() return f() + 1 end f()", "", 0, "maps/yard.lua:1: stopped: stack overflow");
    expect_of(&fuzz_scripts, "0('a'):rep(999):find(('a?'):rep(999))", "", 0, "pattern too complex");
}

static void text_that_multiplies_is_refused(void **state) {
    (void)state;
    add("1" WORLD, 1);
    add(INSTANCE("b.vmf"), 1000);
    expect_of(&fuzz_text_maps, FUZZ_MARK, INSTANCE("c.vmf"), 1000, "more than 16384 instances");
    expect_of(&fuzz_text_maps, "0{ \"classname\" \"worldspawn\" { patchDef2 { a ( 99999999 99999999 0 0 0 )", "", 0,
              "each side must be odd, from 3 to 129");
    expect_of(&fuzz_text_maps, "0{ \"classname\" \"worldspawn\" {\n", "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n",
              2000, "more than 1024 faces");
    expect_of(&fuzz_textures, "3a {", " a b", 2000, "the limit of 1024 keys");
    expect_of(&fuzz_models, "2v 0 0 0\nf", " 1", 100000, "over 1024 corners");
    expect_of(&fuzz_models,
              GLTF "\"buffers\":[{\"byteLength\":2000000000,\"uri\":\"data.bin\"}],\"bufferViews\":[{\"buffer\":0,"
                   "\"byteLength\":2000000000}]}" FUZZ_MARK,
              "data", 1, "the buffers are over 134217728 bytes");
    expect_of(&fuzz_configs, "1echo", " a", 100000, "cfg/a.cfg:1: Dropped a command of more than 4095 bytes");
    add("1alias a \"\"\n", 1);
    for (int name = 'b'; name <= 'z'; name++) {
        fw_string_format(&bomb, "alias %c \"%c; %c; %c; %c\"\n", name, name - 1, name - 1, name - 1, name - 1);
    }
    expect_of(&fuzz_configs, "z", "", 0, "too many commands without a wait");
    expect_of(&fuzz_scripts, "0local s = ('a'):rep(1 << 40)", "", 0, "resulting string too large");
    expect_of(&fuzz_scripts, "0('a'):rep(40):find(('a*'):rep(40) .. 'b')", "", 0, "too many instructions");
}

static void vast_counts_are_refused(void **state) {
    (void)state;
    uint8_t *file = start_from(&fuzz_compiled_maps, "quake3");
    put(file + number_at(file + 8 + 8 * Q3_VISIBILITY), VAST);
    expect(&fuzz_compiled_maps, "maps/a.bsp: the visibility lump cannot hold 268435456 clusters");
    put(start_from(&fuzz_compiled_maps, "source_0") + 12 + 16 * 3, VAST);
    expect(&fuzz_compiled_maps, "maps/a.bsp: the vertex lump runs past the end");
    put(start_from(&fuzz_compiled_maps, "version1.visibility") + 32, VAST);
    expect(&fuzz_compiled_maps, "maps/room.visibility: is damaged");
    put(start_from(&fuzz_textures, "vtf_0") + 16, 0x80008000);
    expect(&fuzz_textures, "a.vtf: 32768 x 32768 pixels is not within the limit");
    put(start_from(&fuzz_textures, "wad3") + 4, VAST);
    expect(&fuzz_textures, "a.wad: 268435456 entries is over the limit");
    put(start_from(&fuzz_models, "md3") + 164 + 80, VAST);
    expect(&fuzz_models, "a.md3: surface 0, at byte 164, is damaged");
    put(start_from(&fuzz_models, "glb") + 12, VAST);
    expect(&fuzz_models, "a.glb: its chunks are damaged");
    put(start_from(&fuzz_models, "mdl_44") + 232, VAST);
    expect(&fuzz_models, "a.mdl: its body parts lie outside the file");
    put(start_from(&fuzz_archives, "vpk2") + 8, 2 * VAST);
    expect(&fuzz_archives, "a directory of 536870912 bytes is over the limit");
    put(start_from(&fuzz_demos, "whole") + 13, VAST);
    expect(&fuzz_demos, "cut short at byte 12");
}

static void images_larger_than_their_data_are_refused(void **state) {
    (void)state;
    uint8_t *png = start_from(&fuzz_textures, "image_0_4");
    put(png + 16, __builtin_bswap32(8192));
    put(png + 20, __builtin_bswap32(8192));
    expect(&fuzz_textures, "a.png: the image is damaged (cut short)");
    start_from(&fuzz_textures, "image_0_4");
    put(find("IDAT", 4) - 4, __builtin_bswap32(4 * VAST));
    expect(&fuzz_textures, "a.png: the image is damaged (cut short)");
    start_from(&fuzz_textures, "image_1_3");
    put(find("\xff\xc0", 2) + 5, 0x00200020);
    expect(&fuzz_textures, "a.png: the image is damaged (cut short)");
    put(start_from(&fuzz_textures, "image_2_4") + 12, 0x20002000);
    expect(&fuzz_textures, "a.png: the file ends before its last pixel");
}

static void expect_of_zip(uint32_t packed_size, uint32_t size, const char *complaint) {
    static const char zeros[1 << 20];
    const char *folder = scratch_folder();
    WRITE_ZIP(folder, "a.zip", {"maps/a.bsp", zeros, sizeof zeros, DEFLATED});
    fw_bytes bytes;
    fw_error error;
    require(fw_os_read_file(path_in(folder, "a.zip"), SIZE_MAX, &bytes, &error), "%s", error.message);
    uint8_t *entry = memmem(bytes.data, bytes.size, "PK\1\2", 4);
    require(entry, "it has no directory");
    put(entry + 20, packed_size ? packed_size : number_at(entry + 20));
    put(entry + 24, size);
    write_file(folder, "a.zip", bytes.data, bytes.size);
    fw_free(bytes.data);
    fw_vfs *vfs = mounted(folder);
    assert_contains(text_of(vfs, "maps/a.bsp"), complaint);
    fw_vfs_destroy(vfs);
}

static void archive_bombs_are_refused(void **state) {
    (void)state;
    expect_of_zip(0, 100, "damaged");
    expect_of_zip(0, 1u << 30, "over the limit of 200 to 1");
    expect_of_zip(0, 3u << 30, "bytes is over the limit");
    expect_of_zip(1u << 30, 1u << 30, "more than the whole archive");
    start_from(&fuzz_compiled_maps, "source_3");
    put(find("LZMA", 4) + 4, VAST / 8);
    expect(&fuzz_compiled_maps, "more than 200 times the file's size");
}

static void spoil_each_number(const char *name, fw_reader input, void *target) {
    static const char *const binary[] = {"quake3_unlit", "source_0", "vtf_3", "wad3", "md3", "mdl_44", "vpk2", "a.zip"};
    size_t end = 0;
    for (size_t i = 0; i < FW_COUNT(binary); i++) {
        end = strcmp(name, binary[i]) == 0 ? input.size : end;
    }
    for (size_t place = 1; place + 4 <= end; place += 4) {
        // Padding, and the pixels of an empty image, say nothing new.
        if (place > 16 && number_at(input.data + place) == 0 &&
            memcmp(input.data + place - 16, input.data + place - 12, 16) == 0) {
            continue;
        }
        fw_bytes copy = fuzz_copy(input);
        put(copy.data + place, VAST);
        run_timed(target, fw_reader_of(copy.data, copy.size), name);
        fw_free(copy.data);
    }
}

// Running out of memory ends the process, and each target checks that what it accepts is sound.
static void no_number_in_a_binary_file_takes_the_memory(void **state) {
    (void)state;
    const fuzz_target *targets[] = {&fuzz_compiled_maps, &fuzz_textures, &fuzz_models, &fuzz_archives};
    for (size_t i = 0; i < FW_COUNT(targets); i++) {
        fuzz_visit_seeds(targets[i], &(fuzz_seeds){spoil_each_number, .user = (void *)targets[i]});
    }
}

static int cap_memory(void **state) {
    (void)state;
#ifdef SANITIZED // They reserve terabytes of addresses
    return 0;
#else
    return setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30});
#endif
}

static int report(void **state) {
    (void)state;
    fw_array_free(&bomb);
    print_message("The slowest took %.3f s: %s\n", slowest.seconds, slowest.name);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_nesting_is_refused),   cmocka_unit_test(text_that_multiplies_is_refused),
        cmocka_unit_test(vast_counts_are_refused),   cmocka_unit_test(images_larger_than_their_data_are_refused),
        cmocka_unit_test(archive_bombs_are_refused), cmocka_unit_test(no_number_in_a_binary_file_takes_the_memory),
    };
    return cmocka_run_group_tests(tests, cap_memory, report);
}
