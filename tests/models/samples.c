#include "samples.h"

#define GLTF_MEMBERS                                                                                                   \
    "\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"                                        \
    "\"nodes\":[{\"children\":[1]},{\"mesh\":0,\"scale\":[1,1,1]}],"                                                   \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},\"indices\":2,\"material\":0}]}]," \
    "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],\"textures\":[{\"source\":0}],"   \
    "\"images\":[{\"bufferView\":1,\"mimeType\":\"image/png\"}],"                                                      \
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"                          \
    "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":3,\"type\":\"VEC2\"},"                       \
    "{\"bufferView\":1,\"componentType\":5121,\"count\":3,\"type\":\"SCALAR\"}],"                                      \
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":60},{\"buffer\":0,\"byteOffset\":60,\"byteLength\":4}]"

static const char *folder;
static fw_vfs *vfs;

const char *fresh_files(void) {
    fw_error error;
    if (vfs) {
        fw_vfs_destroy(vfs);
    }
    vfs = fw_vfs_create();
    folder = scratch_folder();
    require(fw_vfs_mount_folder(vfs, folder, &error), "%s", error.message);
    return folder;
}

fw_vfs *files(void) {
    return vfs;
}

void put_text(const char *name, const char *text) {
    write_text_file(folder, name, text);
}

void put_bytes(const char *name, fw_bytes bytes) {
    write_file(folder, name, bytes.data, bytes.size);
    fw_free(bytes.data);
}

static fw_bytes bytes_of(fw_string text) {
    return (fw_bytes){(uint8_t *)text.items, text.count};
}

#define APPEND(out, type, ...) fw_string_append(out, (const char *)(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

fw_bytes sample_buffer(void) {
    fw_string out = {0};
    APPEND(&out, float, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0.25f, 1, 0, 0, 1);
    APPEND(&out, uint8_t, 0, 1, 2, 0);
    return bytes_of(out);
}

fw_bytes sample_gltf(const char *rest) {
    fw_string out = {0};
    fw_string_format(&out, "{%s" GLTF_MEMBERS ",\"buffers\":[{\"byteLength\":64,\"uri\":\"data.bin\"}]}", rest);
    return bytes_of(out);
}

fw_bytes sample_glb(const char *rest) {
    fw_string json = {0}, out = {0};
    fw_string_format(&json, "{%s" GLTF_MEMBERS ",\"buffers\":[{\"byteLength\":64}]}   ", rest);
    uint32_t size = json.count / 4 * 4;
    fw_bytes data = sample_buffer();
    APPEND(&out, uint32_t, 0x46546c67, 2, 28 + size + 64, size, 0x4e4f534a);
    fw_string_append(&out, json.items, size);
    APPEND(&out, uint32_t, 64, 0x004e4942);
    fw_string_append(&out, (const char *)data.data, data.size);
    fw_free(data.data);
    fw_array_free(&json);
    return bytes_of(out);
}

static void append_name(fw_string *out, const char *name) {
    char padded[64] = "";
    fw_copy_text(padded, sizeof padded, name);
    fw_string_append(out, padded, sizeof padded);
}

fw_bytes sample_md3(const char *shader) {
    fw_string out = {0};
    APPEND(&out, uint32_t, 0x33504449, 15);
    append_name(&out, "models/sample.md3");
    APPEND(&out, uint32_t, 0, 1, 0, 1, 0, 108, 164, 164, 400, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x33504449);
    append_name(&out, "surface");
    APPEND(&out, uint32_t, 0, 1, 1, 3, 1, 176, 108, 188, 212, 236);
    append_name(&out, shader);
    APPEND(&out, uint32_t, 0, 0, 2, 1); // Clockwise
    APPEND(&out, float, 0, 0.25f, 1, 0, 0, 1);
    APPEND(&out, int16_t, 64, 0, 0, 0, 0, 64, 0, 0, 0, 0, 64, 0);
    return bytes_of(out);
}

fw_model_data *load_model(const char *name) {
    fw_error error;
    fw_model_data *model = fw_load_model(vfs, name, &error);
    require(model, "%s", error.message);
    check_model(model);
    return model;
}

const char *refusal_of(const char *name) {
    static fw_error error;
    require(!fw_load_model(vfs, name, &error), "%s was read", name);
    assert_contains(error.message, name);
    return error.message;
}

void check_model(const fw_model_data *model) {
    assert_true(model->meshes.count + model->pieces.count > 0);
    for (uint32_t i = 0; i < model->vertices.count; i++) {
        const fw_model_vertex *vertex = &model->vertices.items[i];
        assert_true(fw_bounds_overlap(model->bounds, (fw_bounds){vertex->position, vertex->position}));
        assert_true(fw_length(vertex->normal) < 1.01f && isfinite(vertex->uv[0] + vertex->uv[1]));
    }
    for (uint32_t i = 0; i < model->indices.count; i++) {
        assert_true(model->indices.items[i] < model->vertices.count);
    }
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        fw_model_mesh mesh = model->meshes.items[i];
        assert_true(mesh.material < model->materials.count && mesh.indices.count % 3 == 0 &&
                    mesh.indices.first + mesh.indices.count <= model->indices.count);
    }
}

double volume_of(const fw_model_data *model) {
    double sum = 0;
    const fw_model_vertex *vertices = model->vertices.items;
    for (uint32_t i = 0; i < model->indices.count; i += 3) {
        const uint32_t *corners = &model->indices.items[i];
        sum += fw_dot(vertices[corners[0]].position,
                      fw_cross(vertices[corners[1]].position, vertices[corners[2]].position));
    }
    return sum / 6;
}
