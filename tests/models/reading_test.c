#include <stdlib.h>

#include "base/hash.h"
#include "models/solids.h"
#include "samples.h"

#define METRE 39.37008f

static fw_model_data *model;

// Assimp leaks a little when it gives up on a file.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
const char *__lsan_default_suppressions(void) {
    return "leak:libassimp.so";
}

static const fw_model_material *read_model(const char *name) {
    fw_model_destroy(model);
    model = NULL;
    model = load_model(name);
    return model->materials.items;
}

static const fw_model_vertex *first_corner(void) {
    return &model->vertices.items[model->indices.items[0]];
}

static void put_gltf(const char *rest) {
    fresh_files();
    put_bytes("m/a.gltf", sample_gltf(rest));
    put_bytes("m/data.bin", sample_buffer());
}

static void gltf_is_in_metres_with_y_up_and_z_forward(void **state) {
    (void)state;
    put_gltf("");
    put_bytes("m/a.GLB", sample_glb(""));
    for (int binary = 0; binary < 2; binary++) {
        const fw_model_material *material = read_model(binary ? "M\\A.glb" : "m/a.gltf");
        assert_vec3_near(first_corner()->position, fw_v3(0, METRE, 0), 1e-4);
        assert_vec3_near(model->vertices.items[1].position, fw_v3(0, 0, METRE), 1e-4);
        assert_vec3_near(first_corner()->normal, fw_normalize(fw_v3(1, 1, 1)), 1e-5);
        assert_near(first_corner()->uv[1], 0.25, 1e-6);
        assert_true(volume_of(model) > 0);
        assert_int_equal(material->embedded_size, 4);
        assert_memory_equal(material->embedded, "\0\1\2\0", 4);
    }
}

static void gltf_nodes_place_their_meshes_and_a_mirror_keeps_faces_outward(void **state) {
    (void)state;
    put_gltf("\"nodes\":[{\"children\":[1],\"translation\":[0,0,2]},{\"mesh\":0,\"scale\":[-3,1,1]}],");
    read_model("m/a.gltf");
    assert_vec3_near(first_corner()->position, fw_v3(2 * METRE, -3 * METRE, 0), 1e-3);
    assert_true(volume_of(model) > 0 && first_corner()->normal.x > 0 && first_corner()->normal.y < 0);
}

static void gltf_materials_have_colour_image_alpha_mode_and_sides(void **state) {
    (void)state;
    put_gltf("\"images\":[{\"uri\":\"../pictures/old%20oak.png\"}],\"materials\":[{\"alphaMode\":\"MASK\","
             "\"alphaCutoff\":0.25,\"doubleSided\":true,\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0},"
             "\"baseColorFactor\":[1,0.2176,0,0.5]}}],\"animations\":[{\"channels\":[7]}],");
    const fw_model_material *material = read_model("m/a.gltf");
    assert_string_equal(material->image, "pictures/old oak.png");
    assert_true(material->alpha_mode == FW_ALPHA_TESTED && material->alpha_cutoff == 0.25f && material->is_two_sided);
    assert_near(material->color[1], 0.5, 1e-3);
    assert_near(material->color[3], 0.5, 0);
}

static void faulty_gltf_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\"asset\":{\"version\":\"1.0\"},", "not glTF 2.0"},
        {"\"extensionsRequired\":[\"KHR_draco_mesh_compression\"],", "KHR_draco_mesh_compression"},
        {"\"nodes\":[{\"children\":[1]},{\"children\":[0]}],", "nodes[0]"},
        {"\"bufferViews\":[{\"buffer\":0,\"byteLength\":65}],", "bufferViews[0]"},
        {"\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":2000000000,\"type\":\"VEC3\"}],",
         "meshes[0]"},
        {"\"buffers\":[{\"byteLength\":2000000000,\"uri\":\"data.bin\"}],", "buffers[0]"},
        {"\"buffers\":[{\"byteLength\":64,\"uri\":\"absent.bin\"}],", "absent.bin"},
        {"\"nodes\":[{\"mesh\":0,\"scale\":[1e30,1,1]}],", "within 32768 units"},
        {"\"images\":[{\"bufferView\":1,\"mimeType\":\"png\"}],", "images[0]"},
        {"\"images\":[{\"uri\":\"data:png;base64,AAAA\"}],", "images[0]"},
        {"\"nodes\":[{}],", "no triangles"},
        {"\n\n\"a\":tru,", "line 3"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        put_gltf(cases[i][0]);
        assert_contains(refusal_of("m/a.gltf"), cases[i][1]);
    }
    char deep[4096] = "";
    put_text("deep.gltf", memset(deep, '[', sizeof deep - 1));
    assert_contains(refusal_of("deep.gltf"), "nested");
}

static void a_model_cannot_name_a_file_outside_the_game(void **state) {
    (void)state;
    const char *outside = fresh_files();
    put_bytes("data.bin", sample_buffer());
    const char *const uris[][2] = {{outside, ""}, {"../..", strrchr(outside, '/')}};
    for (size_t i = 0; i < FW_COUNT(uris); i++) {
        char rest[FW_OS_PATH_SIZE];
        fw_format(rest, sizeof rest, "\"buffers\":[{\"byteLength\":64,\"uri\":\"%s%s/data.bin\"}],", uris[i][0],
                  uris[i][1]);
        fresh_files();
        put_bytes("m/a.gltf", sample_gltf(rest));
        assert_contains(refusal_of("m/a.gltf"), "data.bin");
    }
}

static void no_other_format_is_read_under_any_name(void **state) {
    (void)state;
    static const char *const names[] = {"a.gltf", "a.glb", "a.obj", "a.md3", "a.stl"};
    fresh_files();
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        put_text(names[i], "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
                           "endloop\nendfacet\nendsolid a\n");
        refusal_of(names[i]);
    }
}

#define OBJ_SAMPLE                                                                                                     \
    "\xef\xbb\xbf# A comment\r\nMTLLIB my things.mtl\r\n\tv 1 0 0\r\nv 0 1.0e0 0 1 1 1\r\nv 0 0 \\\r\n1\r\n"           \
    "vt 0 0.75\r\nvn 0 1 0\r\nusemtl leaf\r\nf 1/1/1 2/1/1 3/1/1\r\nusemtl glass\r\ns 1\r\nf 1 2//1 -1\r\nl 1 2"
#define MTL_SAMPLE                                                                                                     \
    "Kd 1 1 1\nnewmtl leaf\nKd .6 .6 .6\nmap_Kd -s 1 1 1 maps\\a leaf.png\nmap_d a.png\nnewmtl glass\nKd 0 1 0\nd 0.5"

static void obj_is_in_map_units_with_y_up_and_finds_its_materials(void **state) {
    (void)state;
    fresh_files();
    put_text("m/a.obj", OBJ_SAMPLE);
    put_text("m/My Things.mtl", MTL_SAMPLE);
    const fw_model_material *materials = read_model("m/a.obj");
    assert_int_equal(model->meshes.count, 2);
    assert_vec3_near(first_corner()->position, fw_v3(0, 1, 0), 0);
    assert_vec3_near(first_corner()->normal, fw_v3(0, 0, 1), 0);
    assert_vec3_near(model->vertices.items[3].normal, fw_normalize(fw_v3(1, 1, 1)), 1e-5);
    assert_near(first_corner()->uv[1], 0.25, 0);
    assert_near(volume_of(model), 2.0 / 6, 1e-6);
    assert_string_equal(materials[0].image, "m/maps/a leaf.png");
    assert_true(materials[0].alpha_mode == FW_ALPHA_TESTED && materials[0].color[0] == 1);
    assert_true(materials[1].alpha_mode == FW_ALPHA_BLENDED && materials[1].color[0] == 0 && !materials[1].image);
}

static void faulty_obj_is_refused_with_its_line(void **state) {
    (void)state;
    fresh_files();
    put_text("a.obj", "v 0 0 0\nv 1 0 0\n\nf 1 2 3\n");
    assert_contains(refusal_of("a.obj"), "a.obj:4: a face names a vertex");
    put_text("b.obj", "v 0 0 0\r\nv 1 nan 0\r\n");
    assert_contains(refusal_of("b.obj"), "b.obj:2: expected a number");
    put_text("c.obj", "mtllib c.mtl\n" OBJ_BOX("box", 0, 0, 0, 1, 1, 1));
    read_model("c.obj");
    put_text("c.mtl", "newmtl a\nKd red\n");
    assert_contains(refusal_of("c.obj"), "c.mtl:2: expected a number");
}

static void meshes_named_for_collision_are_pieces_and_not_drawn(void **state) {
    (void)state;
    fresh_files();
    put_text("a.obj", OBJ_BOX("seen", 0, 0, 0, 2, 3, 4) OBJ_ARCH("UCX_"));
    read_model("a.obj");
    assert_int_equal(model->pieces.count, 3);
    assert_near(volume_of(model), 24, 1e-4);
    assert_vec3_near(model->bounds.max, fw_v3(8, 56, 116), 0);
}

static void md3_keeps_its_axes_and_its_shaders_name(void **state) {
    (void)state;
    fresh_files();
    put_bytes("models/a.md3", sample_md3("models/skins/a.tga"));
    const fw_model_material *material = read_model("models/a.md3");
    assert_string_equal(material->image, "models/skins/a.tga");
    assert_true(material->may_be_shader && volume_of(model) > 0);
    for (uint32_t i = 0; i < 3; i++) {
        const fw_model_vertex *vertex = &model->vertices.items[i];
        assert_near(vertex->uv[1], fw_dot(vertex->position, fw_v3(0.25f, 0, 1)), 1e-6);
    }
    fw_bytes cut = sample_md3("a");
    cut.size--;
    put_bytes("cut.md3", cut);
    assert_contains(refusal_of("cut.md3"), "surface 0");
}

static void mutate(fw_bytes *file, fw_random *random, bool is_text) {
    static const char letters[] = "0123456789012345-.e/ \n\"[]{},:\\";
    for (uint32_t left = 1 + fw_random_below(random, 3); left > 0; left--) {
        uint8_t *at = &file->data[fw_random_below(random, (uint32_t)file->size)];
        // Most changes keep to digits, so that the file still parses.
        for (bool wants_digit = is_text && fw_random_below(random, 3); wants_digit && at > file->data; at--) {
            if (fw_is_digit((char)*at)) {
                break;
            }
        }
        *at = is_text ? (uint8_t)letters[fw_random_below(random, sizeof letters - 1)] : (uint8_t)fw_random_next(random);
    }
    file->size -= fw_random_below(random, 16) ? 0 : fw_random_below(random, (uint32_t)file->size);
}

#define RICH_GLTF                                                                                                      \
    "\"images\":[{\"uri\":\"data:image/png;base64,AAECAw==\"}],\"meshes\":[{\"name\":\"a\",\"primitives\":["           \
    "{\"mode\":5,\"attributes\":{\"POSITION\":0,\"NORMAL\":0},\"material\":0},"                                        \
    "{\"mode\":6,\"attributes\":{\"POSITION\":0},\"indices\":2}]}],\"nodes\":[{\"children\":[1],\"mesh\":0,"           \
    "\"rotation\":[0,0,0,1]},{\"name\":\"UCX_a\",\"mesh\":0,\"matrix\":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}],"

static fw_bytes copy_of(const char *text) {
    return (fw_bytes){(uint8_t *)fw_strdup(FW_MEM_FILES, text), strlen(text)};
}

static void damaged_files_are_refused_or_give_sound_models(void **state) {
    (void)state;
    static const char *const names[] = {"m/a.gltf", "m/a.glb", "m/a.obj", "m/a.md3", "m/my things.mtl"};
    const char *wish = fw_os_environment("FLYWHEEL_MUTATIONS");
    long rounds = wish ? strtol(wish, NULL, 10) : 1000, read_count = 0;
    fw_random random = {5};
    put_gltf("");
    for (long round = 0; round < rounds; round++) {
        long kind = round % 5;
        fw_bytes file = kind == 0   ? sample_gltf(round % 2 ? RICH_GLTF : "")
                        : kind == 1 ? sample_glb("")
                        : kind == 3 ? sample_md3("a/b.tga")
                                    : copy_of(kind == 2 ? OBJ_SAMPLE : "\n" MTL_SAMPLE);
        mutate(&file, &random, kind != 3 && (kind != 1 || round % 4));
        put_bytes(names[kind], file);
        put_text(names[kind == 4 ? 2 : 4], kind == 4 ? OBJ_SAMPLE : MTL_SAMPLE);
        fw_error error;
        fw_model_data *damaged = fw_load_model(files(), names[kind == 4 ? 2 : kind], &error);
        if (damaged) {
            check_model(damaged);
            fw_model_solids_destroy(fw_build_model_solids(damaged, 1, FW_MODEL_HULLS));
            read_count++;
        } else {
            assert_contains(error.message, "m/a.");
        }
        fw_model_destroy(damaged);
    }
    assert_in_range(read_count, rounds / 10, rounds * 9 / 10);
}

static struct { int count, outward, empty; } real;

static void read_real_model(const char *path, void *user) {
    (void)user;
    fw_error error;
    fw_model_data *md3 = fw_load_model(files(), path, &error);
    if (!md3) {
        assert_contains(error.message, "no triangles");
        real.empty++;
        return;
    }
    check_model(md3);
    real.outward += volume_of(md3) > 0;
    if (real.count++ % 8 == 0) {
        fw_model_solids *solids = fw_build_model_solids(md3, 1, FW_MODEL_HULLS);
        assert_int_equal(solids->shape.level->brushes.count, 1);
        fw_model_solids_destroy(solids);
    }
    fw_model_destroy(md3);
}

static void openarenas_models_are_read(void **state) {
    (void)state;
    const char *folder = openarena_folder();
    fw_error error;
    fresh_files();
    require(fw_vfs_mount_folder(files(), folder, &error), "%s", error.message);
    fw_vfs_list(files(), "models", ".md3", read_real_model, NULL);
    print_message("%d read, %d of them with a positive volume; %d have only tags\n", real.count, real.outward,
                  real.empty);
    assert_true(real.count > 200 && real.outward > real.count * 2 / 3 && real.empty < real.count / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_is_in_metres_with_y_up_and_z_forward),
        cmocka_unit_test(gltf_nodes_place_their_meshes_and_a_mirror_keeps_faces_outward),
        cmocka_unit_test(gltf_materials_have_colour_image_alpha_mode_and_sides),
        cmocka_unit_test(faulty_gltf_is_refused_with_its_place),
        cmocka_unit_test(a_model_cannot_name_a_file_outside_the_game),
        cmocka_unit_test(no_other_format_is_read_under_any_name),
        cmocka_unit_test(obj_is_in_map_units_with_y_up_and_finds_its_materials),
        cmocka_unit_test(faulty_obj_is_refused_with_its_line),
        cmocka_unit_test(meshes_named_for_collision_are_pieces_and_not_drawn),
        cmocka_unit_test(md3_keeps_its_axes_and_its_shaders_name),
        cmocka_unit_test(damaged_files_are_refused_or_give_sound_models),
        cmocka_unit_test(openarenas_models_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
