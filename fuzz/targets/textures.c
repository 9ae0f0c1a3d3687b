// Images, and the materials that name them.
#include "base/name_map.h"
#include "formats/level_file.h"
#include "formats/material_library.h"
#include "formats/material_light.h"
#include "formats/q3_shader.h"
#include "formats/vmt_look.h"
#include "formats/vtf.h"
#include "harness.h"
#include "support/forge.h"

#include <stb/stb_image_write.h>

enum {
    IMAGE,
    VTF,
    WAD,
    VMT,
    SHADER,
};

static bool refuse(const fw_error *error, const char *path) {
    require(strstr(error->message, path), "the error names no file: %s", error->message);
    fw_print("%s", error->message);
    return false;
}

static void use_image(fw_image image) {
    require(image.width - 1 < FW_IMAGE_SIDE_LIMIT && image.height - 1 < FW_IMAGE_SIDE_LIMIT, "a bad size");
    if (image.width * image.height <= 1 << 16) {
        fw_image_add_mipmaps(&image, 16);
    }
    fw_free(image.pixels);
}

static bool read_image(fw_vfs *vfs, const char *path) {
    fw_picture picture;
    fw_error error;
    if (!fw_read_image_file(vfs, path, 0, &picture, &error)) {
        return refuse(&error, path);
    }
    use_image(picture.image);
    return true;
}

static bool read_vtf(fw_vfs *vfs, const char *path) {
    fw_bytes file = {0};
    fw_vtf vtf;
    fw_error error;
    if (fw_vfs_read(vfs, path, SIZE_MAX, &file, &error) && fw_read_vtf(path, file.data, file.size, &vtf, &error)) {
        use_image(fw_vtf_image(&vtf, vtf.frames - 1, vtf.faces - 1));
        if (vtf.thumbnail) {
            use_image(fw_vtf_thumbnail(&vtf));
        }
    }
    fw_free(file.data);
    return read_image(vfs, path);
}

// As the renderer and the light baker do, for a level that has the material.
static bool use_material(fw_vfs *vfs, const char *name) {
    char text[1024];
    fw_format(text, sizeof text,
              "{ \"classname\" \"worldspawn\" \"wad\" \"a.wad\" {\n"
              "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) %s 0 0 0 1 1\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) %s 0 0 0 1 1\n"
              "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) sky1 0 0 0 1 1\n( 9 0 0 ) ( 0 0 9 ) ( 0 9 0 ) +0b 0 0 0 1 1\n} }",
              name, name);
    fw_error error;
    fw_level *level = fw_read_map_among(vfs, "maps/a.map", text, &error);
    require(level, "%s", error.message);
    fw_material_library library;
    fw_open_material_library(&library, vfs, level);
    fw_arena arena = {0};
    bool is_accepted = library.wads.faults.count == 0;
    for (uint32_t i = 0; i < level->materials.count; i++) {
        fw_library_describe(&library, &level->materials.items[i], &arena, &error);
    }
    fw_free(fw_measure_materials(vfs, level));
    fw_arena_free(&arena);
    fw_close_material_library(&library);
    fw_level_destroy(level);
    return is_accepted;
}

static void use_wad_texture(const fw_wad_texture *texture, void *user) {
    (void)user;
    fw_wad_texture_glows(texture);
    use_image(fw_wad_image(texture, NULL, FW_WAD_WHOLE));
}

static bool read_wad(fw_vfs *vfs, const char *path) {
    fw_bytes file = {0};
    fw_error error;
    bool is_read = fw_vfs_read(vfs, path, SIZE_MAX, &file, &error) &&
                   fw_read_wad(path, file.data, file.size, use_wad_texture, NULL, &error);
    fw_free(file.data);
    is_read = is_read || refuse(&error, path);
    return use_material(vfs, "a") && is_read;
}

static void check_description(const fw_material_desc *desc) {
    require(desc->layer_count <= FW_LAYER_LIMIT && desc->sway_count <= FW_COUNT(desc->sways), "too many layers");
    require(desc->order <= FW_ORDER_LAST, "an order of %u", desc->order);
    for (uint32_t i = 0; i < desc->layer_count; i++) {
        const fw_layer *layer = &desc->layers[i];
        require(layer->frame_count <= FW_LAYER_FRAME_LIMIT && layer->uv_change_count <= FW_UV_CHANGE_LIMIT,
                "a bad layer");
        for (uint32_t frame = 0; frame < layer->frame_count; frame++) {
            require(layer->frames[frame], "a frame with no name");
        }
    }
}

static bool read_vmt(fw_vfs *vfs, const char *path) {
    (void)path;
    fw_arena arena = {0};
    fw_error error;
    const fw_vmt *vmt = fw_load_vmt(vfs, "a", &arena, &error);
    if (vmt) {
        check_description(fw_describe_vmt(vfs, vmt, &arena));
    } else {
        fw_print("%s", error.message);
    }
    fw_arena_free(&arena);
    return use_material(vfs, "a") && vmt;
}

static bool read_shader(fw_vfs *vfs, const char *path) {
    (void)path;
    static const char *const names[] = {"textures/a", "textures/b", "textures/flywheel/water", "textures/flywheel/sky"};
    const fw_material_desc *found[FW_COUNT(names)] = {0};
    fw_name_map wanted = {0};
    fw_arena arena = {0};
    for (uint32_t i = 0; i < FW_COUNT(names); i++) {
        fw_name_map_set(&wanted, names[i], i);
    }
    fw_load_q3_shaders(vfs, &(fw_shader_search){&wanted, found, &arena});
    bool has_any = false;
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        if (found[i]) {
            check_description(found[i]);
            has_any = true;
        }
    }
    fw_name_map_free(&wanted);
    fw_arena_free(&arena);
    return use_material(vfs, "a") && has_any;
}

static bool run(fw_reader input) {
    static const fuzz_format formats[] = {
        [IMAGE] = {read_image, .files = {"a.png"}},
        [VTF] = {read_vtf, .files = {"materials/a.vtf"}},
        [WAD] = {read_wad, .files = {"a.wad", "gfx/palette.lmp"}},
        [VMT] = {read_vmt, .files = {"materials/a.vmt", "materials/b.vmt", "materials/a.vtf"}},
        [SHADER] = {read_shader, .files = {"scripts/a.shader", "lights.rad"}},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

static void add_to_seed(void *seeds, void *data, int size) {
    fw_string_append(&((fuzz_seeds *)seeds)->input, data, (size_t)size);
}

static void seed_images(fuzz_seeds *seeds) {
    uint8_t pixels[16 * 16 * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)(i / 24 * 37);
    }
    for (int channels = 1; channels <= 4; channels++) {
        for (int kind = 0; kind < 3; kind++) {
            char name[32];
            fw_format(name, sizeof name, "image_%d_%d", kind, channels);
            fuzz_begin_seed(seeds, IMAGE);
            if (kind == 0) {
                stbi_write_png_to_func(add_to_seed, seeds, 16, 16, channels, pixels, 16 * channels);
            } else if (kind == 1) {
                stbi_write_jpg_to_func(add_to_seed, seeds, 16, 16, channels, pixels, 25 * channels);
            } else {
                stbi_write_tga_to_func(add_to_seed, seeds, 16, 16, channels, pixels);
            }
            fuzz_end_seed(seeds, name);
        }
    }
    fuzz_seed_file(seeds, IMAGE, TEST_SOURCE_DIR, "content/textures/flywheel/hazard.png");
}

static void seed(fuzz_seeds *seeds) {
    seed_images(seeds);
    static const uint32_t pixel_formats[] = {0, 9, 13, 15, 24, 29};
    for (uint32_t version = 0; version < FW_COUNT(pixel_formats); version++) {
        char name[32];
        fw_format(name, sizeof name, "vtf_%u", version);
        blob file = vtf_header(
            (vtf_desc){version, pixel_formats[version], 4, 4, version == 2 ? VTF_CUBE : 0, 2, 3, 1, version % 2});
        for (uint32_t i = 0; i < 200; i++) {
            blob_add_number(&file, (uint64_t)i * 0x9e3779b9, 4);
        }
        fuzz_seed(seeds, name, VTF, file.data, file.size);
    }
    const uint8_t pixels[FW_PALETTE_SIZE] = {9, 99, 199};
    for (int version = 2; version <= 3; version++) {
        blob file = wad_of(version, (const wad_item[]){{"a", 1, 250, 16}, {"sky1", 0, 9, 32}, {"+0b", 3, 4, 16}, {0}});
        fuzz_begin_seed(seeds, WAD);
        fuzz_add_part(seeds, file.data, file.size);
        fuzz_add_part(seeds, pixels, version == 2 ? FW_PALETTE_SIZE : 0);
        fuzz_end_seed(seeds, version == 2 ? "wad2" : "wad3");
    }
}

const fuzz_target fuzz_textures = {"textures", run, seed, 8 << 10};
