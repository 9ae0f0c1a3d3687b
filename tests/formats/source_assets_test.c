// Other people's archives, textures, materials and models, checked against what those files say of themselves.
#include "formats/model.h"
#include "formats/vmt_look.h"
#include "formats/vtf.h"
#include "support/support.h"
#include "vfs/vpk.h"

typedef struct survey {
    char root[FW_OS_PATH_SIZE];
    fw_vfs *vfs;
    int count;
    fw_arena arena;
} survey;

static int visit_all(const char *suffix, void (*visit)(const char *path, void *survey)) {
    survey self = {0};
    fw_error error;
    fw_format(self.root, sizeof self.root, "%s/corpus", shared_folder());
    self.vfs = fw_vfs_create();
    require(fw_vfs_mount_folder(self.vfs, self.root, &error), "%s", error.message);
    fw_vfs_list(self.vfs, "", suffix, visit, &self);
    fw_vfs_destroy(self.vfs);
    fw_arena_free(&self.arena);
    return self.count;
}

static fw_bytes bytes_of(fw_vfs *vfs, const char *path) {
    fw_bytes bytes;
    fw_error error;
    require(fw_vfs_read(vfs, path, FW_IMAGE_FILE_LIMIT, &bytes, &error), "%s", error.message);
    return bytes;
}

static void read_entry(const char *path, void *user) {
    survey *archive = user;
    fw_free(bytes_of(archive->vfs, path).data);
    archive->count++;
}

static void check_archive(const char *path, void *user) {
    survey *self = user, archive = {.vfs = fw_vfs_create()};
    fw_error error;
    fw_format(archive.root, sizeof archive.root, "%s/%s", self->root, path);
    if (!fw_vpk_is_part(archive.root)) {
        require(fw_vfs_mount_archive(archive.vfs, archive.root, &error), "%s", error.message);
        fw_vfs_list(archive.vfs, "", "", read_entry, &archive);
        fw_vpk *vpk = fw_vpk_open(archive.root, &error);
        assert_true(archive.count > 0 && archive.count == (int)fw_vpk_entry_count(vpk));
        fw_vpk_close(vpk);
        self->count++;
    }
    fw_vfs_destroy(archive.vfs);
}

static void every_file_of_every_archive_has_its_crc(void **state) {
    (void)state;
    assert_true(visit_all(".vpk", check_archive) >= 3);
}

static double mean_difference(fw_image a, fw_image b, uint32_t channels) {
    double sum = 0;
    size_t count = (size_t)a.width * a.height;
    for (size_t i = 0; i < 4 * count; i++) {
        sum += i % 4 < channels ? fabs((double)a.pixels[i] - b.pixels[i]) : 0;
    }
    return channels ? sum / (double)(count * channels) : 0;
}

static void check_texture(const char *path, void *user) {
    survey *self = user;
    fw_bytes file = bytes_of(self->vfs, path);
    fw_vtf vtf;
    fw_error error;
    require(fw_read_vtf(path, file.data, file.size, &vtf, &error) && vtf.thumbnail, "%s", error.message);
    fw_image image = fw_vtf_image(&vtf, 0, 0), thumbnail = fw_vtf_thumbnail(&vtf);
    uint32_t level = 0;
    while (fw_image_level(&image, level).width > thumbnail.width) {
        level++;
    }
    // The thumbnail and the reflectivity are of the picture before grey, alpha and UV formats dropped channels.
    uint32_t kept = vtf.format == 5 || vtf.format == 6 || vtf.format == 8 ? 0 : vtf.format == 22 ? 2 : 3;
    double difference = mean_difference(fw_image_level(&image, level), thumbnail, kept);
    // The thumbnail is in blocks, which cost these vivid samples about 21. Red and blue swapped would give 55.
    bool is_in_blocks = (vtf.format >= 13 && vtf.format <= 15) || vtf.format == 20;
    require(difference < (is_in_blocks ? 1 : 25), "%s differs from its thumbnail by %.1f", path, difference);
    for (uint32_t channel = 0; channel < kept; channel++) {
        double sum = 0;
        for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
            sum += pow(image.pixels[4 * i + channel] / 255.0, FW_IMAGE_GAMMA);
        }
        double mean = sum / image.width / image.height;
        require(fabs(mean - fw_vec3_at(vtf.reflectivity, (int)channel)) < 0.02, "%s reflects %.3f", path, mean);
    }
    fw_image stored = fw_vtf_level(&vtf, 0, 0, 1), halved = fw_vtf_level(&vtf, 0, 0, 0);
    fw_image_add_mipmaps(&halved, 2);
    difference = mean_difference(stored, fw_image_level(&halved, 1), 4);
    require(difference < 8, "%s differs from its next level by %.1f", path, difference);
    void *blocks[] = {image.pixels, thumbnail.pixels, stored.pixels, halved.pixels, file.data};
    for (size_t i = 0; i < FW_COUNT(blocks); i++) {
        fw_free(blocks[i]);
    }
    self->count++;
}

static void every_texture_matches_its_thumbnail_reflectivity_and_mipmaps(void **state) {
    (void)state;
    assert_true(visit_all(".vtf", check_texture) >= 26);
}

static void check_material(const char *path, void *user) {
    survey *self = user;
    const char *folder = scratch_folder();
    fw_bytes file = bytes_of(self->vfs, path);
    write_file(folder, "materials/m.vmt", file.data, file.size);
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    assert_true(fw_vfs_mount_folder(vfs, folder, &error));
    const fw_vmt *vmt = fw_load_vmt(vfs, "m", &self->arena, &error);
    require(vmt, "%s: %s", path, error.message);
    const fw_layer *layer = fw_describe_vmt(vfs, vmt, &self->arena)->layers;
    assert_contains(layer->frames[0], fw_vmt_text(vmt, "$basetexture", "none"));
    assert_true(layer->is_lit == !strstr((const char *)file.data, "UnlitGeneric"));
    assert_true(layer->is_blended == !!strstr((const char *)file.data, "$translucent"));
    fw_vfs_destroy(vfs);
    fw_free(file.data);
    self->count++;
}

static void every_material_names_its_texture(void **state) {
    (void)state;
    assert_true(visit_all(".vmt", check_material) >= 27);
}

static void check_model(const char *path, void *user) {
    survey *self = user;
    fw_error error;
    fw_model_data *model = fw_load_model(self->vfs, path, &error);
    require(model && model->pieces.count > 0, "%s", error.message);
    fw_bytes file = bytes_of(self->vfs, path);
    fw_reader header = fw_reader_of(file.data + 104, 24);
    fw_bounds solid = fw_bounds_empty(), drawn = fw_bounds_empty();
    for (uint32_t i = 0; i < model->piece_points.count; i++) {
        solid = fw_bounds_add_point(solid, model->piece_points.items[i]);
    }
    // Its compiler puts the hull a quarter of a unit outside the solids.
    assert_vec3_near(fw_bounds_expand(solid, 0.25f).min, fw_read_vec3(&header), 0.002);
    assert_vec3_near(fw_bounds_expand(solid, 0.25f).max, fw_read_vec3(&header), 0.002);
    for (uint32_t i = 0; i < model->indices.count; i += 3) {
        const fw_model_vertex *vertices = model->vertices.items;
        const uint32_t *at = &model->indices.items[i];
        fw_vec3 first = vertices[at[0]].position;
        fw_vec3 facing = fw_cross(fw_sub(vertices[at[1]].position, first), fw_sub(vertices[at[2]].position, first));
        assert_true(fw_dot(facing, vertices[at[0]].normal) > -0.01f);
        drawn = fw_bounds_add_point(drawn, first);
    }
    assert_vec3_near(drawn.min, solid.min, 2.1);
    assert_vec3_near(drawn.max, solid.max, 2.1);
    fw_free(file.data);
    fw_model_destroy(model);
    self->count++;
}

static void every_model_fills_its_hull_and_faces_its_normals(void **state) {
    (void)state;
    assert_true(visit_all(".mdl", check_model) >= 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_of_every_archive_has_its_crc),
        cmocka_unit_test(every_texture_matches_its_thumbnail_reflectivity_and_mipmaps),
        cmocka_unit_test(every_material_names_its_texture),
        cmocka_unit_test(every_model_fills_its_hull_and_faces_its_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
