#include "formats/model.h"
#include "level/surface_kinds.h"
#include "support/forge.h"

static const char *folder;
static fw_vfs *vfs;
static fw_model_data *model;
static fw_error error;
static mdl_files edited;

static void start(void) {
    fw_vfs_destroy(vfs);
    folder = scratch_folder();
    vfs = fw_vfs_create();
    assert_true(fw_vfs_mount_folder(vfs, folder, &error));
}

static bool load_skin(uint32_t skin) {
    fw_model_destroy(model);
    model = fw_load_model_skin(vfs, "models/a.mdl", skin, &error);
    return model != NULL;
}

static void load(const mdl_files *files) {
    write_mdl(folder, "a", files);
    require(load_skin(0), "%s", error.message);
}

static fw_bounds bounds_of_mesh(uint32_t mesh) {
    fw_bounds bounds = fw_bounds_empty();
    fw_range indices = model->meshes.items[mesh].indices;
    for (uint32_t i = indices.first; i < indices.first + indices.count; i++) {
        bounds = fw_bounds_add_point(bounds, model->vertices.items[model->indices.items[i]].position);
    }
    return bounds;
}

// Triangles that face away from their normals count against it.
static float area_facing_normals(void) {
    float area = 0;
    const fw_model_vertex *vertices = model->vertices.items;
    for (uint32_t i = 0; i < model->indices.count; i += 3) {
        const uint32_t *at = &model->indices.items[i];
        fw_vec3 first = vertices[at[0]].position;
        fw_vec3 facing = fw_cross(fw_sub(vertices[at[1]].position, first), fw_sub(vertices[at[2]].position, first));
        area += fw_dot(facing, vertices[at[0]].normal) / 2;
    }
    return area;
}

static void every_version_and_layout_gives_the_same_model(void **state) {
    (void)state;
    start();
    for (int i = 0; i < 28; i++) {
        load(mdl_of((mdl_desc){i < 24 ? 44 + i / 4 : 49, i >= 24, i & 1, i & 2, 0}));
        assert_true(model->meshes.count == 2 && model->indices.count == 12);
        assert_near(area_facing_normals(), 2 * 32 * 32, 0);
        assert_vec3_near(bounds_of_mesh(0).max, fw_v3(0, 32, 32), 0);
        assert_vec3_near(bounds_of_mesh(1).min, fw_v3(8, 0, 0), 0);
        assert_true(model->pieces.count == 2 && model->piece_points.count == 16);
        assert_vec3_near(model->piece_points.items[15], fw_v3(8, 32, 32), 1e-4);
        assert_true(model->mass == 12 && fw_surface_kind_of("", model->surface_flags) == FW_KIND_WOOD);
    }
}

static void a_model_with_bones_stands_as_its_first_frame_has_it(void **state) {
    (void)state;
    static const int ways[] = {0x02, 0x08, 0x20};
    start();
    for (size_t i = 0; i < FW_COUNT(ways); i++) {
        load(mdl_of((mdl_desc){48, .turn_flags = ways[i]}));
        assert_vec3_near(bounds_of_mesh(1).min, fw_v3(-32, 8, 0), 0.01);
        assert_vec3_near(model->vertices.items[0].normal, fw_v3(0, -1, 0), 0.001);
    }
}

static void materials_come_from_its_folders_by_skin(void **state) {
    (void)state;
    start();
    write_vtf(folder, "materials/t.vtf", 0, 1, (uint32_t[]){0, 0});
    write_text_file(folder, "materials/models/kit/front.vmt",
                    "VertexLitGeneric { $basetexture t $alphatest 1 $nocull 1 }");
    write_text_file(folder, "materials/models/other/gold.vmt", "UnlitGeneric { $color \"[1 .5 0]\" $additive 1 }");
    load(mdl_of((mdl_desc){.version = 48}));
    const fw_model_material *material = model->materials.items;
    assert_string_equal(material->image, "materials/t.vtf#0");
    assert_true(material->alpha_mode == FW_ALPHA_TESTED && material->is_two_sided && !material->is_missing);
    assert_true(material[1].is_missing && model->skin_count == 2);
    assert_true(load_skin(1));
    material = model->materials.items;
    assert_true(!material->image && material->color[1] == 0.5f && material->is_added && material->is_unlit);
    assert_true(load_skin(2) && model->materials.items[0].is_two_sided);
}

static void what_is_wrong_with_a_model_is_named(void **state) {
    (void)state;
    const struct {
        blob *file;
        size_t offset;
        uint32_t value;
        const char *cause;
    } cases[] = {
        {&edited.mdl, 4, 10, "models/a.mdl: MDL version 10"},
        {&edited.mdl, 220, 5000, "over the limit of 1024"},
        {&edited.mdl, 232, 1 << 30, "body parts lie outside"},
        {&edited.vvd, 8, 1, "compiled with another version"},
        {&edited.vvd, 16, 9, ".vvd ends before its last vertex"},
        {&edited.vvd, 64 + 16, 0x7fc00000, "past the limit of 32768"},
        {&edited.vtx, 32, 1 << 20, ".vtx is damaged"},
        {&edited.phy, 8, 2, ".phy ends within solid 1"},
    };
    start();
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        edited = *mdl_of((mdl_desc){.version = 48});
        blob_set(cases[i].file, cases[i].offset, cases[i].value, 4);
        write_mdl(folder, "a", &edited);
        assert_false(load_skin(0));
        assert_contains(error.message, cases[i].cause);
    }
    start();
    edited.vvd.size = 0;
    write_mdl(folder, "a", &edited);
    assert_false(load_skin(0));
    assert_contains(error.message, "no .vvd beside it");
}

static void spoiled_files_are_refused_or_give_a_sound_model(void **state) {
    (void)state;
    static const int ways[] = {0, 0x02, 0x08, 0x20};
    blob *parts[] = {&edited.mdl, &edited.vvd, &edited.vtx, &edited.phy};
    fw_random random = {5};
    int read = 0;
    start();
    for (int i = 0; i < 1200; i++) {
        edited = *mdl_of((mdl_desc){49, i % 3 == 0, i % 5 == 0, i % 7 == 0, ways[i / 4 % 4]});
        *parts[i % 4] = blob_spoiled(parts[i % 4], &random);
        write_mdl(folder, "a", &edited);
        if (!load_skin(1)) {
            continue;
        }
        read++;
        for (uint32_t j = 0; j < model->indices.count; j++) {
            assert_true(model->indices.items[j] < model->vertices.count);
        }
        for (uint32_t j = 0; j < model->meshes.count; j++) {
            assert_true(model->meshes.items[j].material < model->materials.count);
        }
        assert_true(isfinite(area_facing_normals() + fw_distance(model->bounds.min, model->bounds.max)));
    }
    assert_in_range(read, 300, 1100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_and_layout_gives_the_same_model),
        cmocka_unit_test(a_model_with_bones_stands_as_its_first_frame_has_it),
        cmocka_unit_test(materials_come_from_its_folders_by_skin),
        cmocka_unit_test(what_is_wrong_with_a_model_is_named),
        cmocka_unit_test(spoiled_files_are_refused_or_give_a_sound_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
