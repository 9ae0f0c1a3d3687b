// Checks a glTF 2.0 file. One that passes is claimed by Assimp's glTF 2 importer, so no other is tried.
#include "base/text.h"
#include "formats/gltf.h"

enum {
    GLB_VERSION = 2,
    GLB_JSON_CHUNK = 0x4e4f534a,
    GLB_DATA_CHUNK = 0x004e4942,
    MODE_FAN = 6,
    LIST_LIMIT = 1 << 18,
};

// Gives the member a key that means nothing.
static void hide(const fw_json *member) {
    memset(member->key, '_', member->key_length);
}

static void hide_unused(const fw_json *root) {
    static const char *const unused[] = {
        "animations",
        "skins",
        "skin",
        "JOINTS_0",
        "WEIGHTS_0",
        "cameras",
        "camera",
        "targets",
        "weights",
        "extensions",
        "extensionsUsed",
        "extensionsRequired",
        "extras",
        "normalTexture",
        "occlusionTexture",
        "emissiveTexture",
        "metallicRoughnessTexture",
        "generator",
        "copyright",
        "profile",
        "minVersion",
        "sampler",
    };
    for (const fw_json *value = root; value < root + root->size; value++) {
        // Without its image, such a factor would make the whole surface glow.
        if (value->kind == FW_JSON_OBJECT && fw_json_get(value, "emissiveTexture") &&
            fw_json_get(value, "emissiveFactor")) {
            hide(fw_json_get(value, "emissiveFactor"));
        }
        for (size_t i = 0; value->key && i < FW_COUNT(unused); i++) {
            if (fw_json_has_key(value, unused[i])) {
                hide(value);
            }
        }
    }
}

static bool check_version(const fw_gltf *file) {
    if (!is_kind(file->root, FW_JSON_OBJECT) ||
        !fw_json_is_text(fw_json_get(fw_json_get(file->root, "asset"), "version"), "2.0")) {
        return fw_fail(file->error, "it is not glTF 2.0");
    }
    const fw_json *required = fw_json_get(file->root, "extensionsRequired");
    for (const fw_json *name = NULL; (name = fw_json_next(required, name));) {
        char text[80] = "";
        fw_format(text, sizeof text, "%.*s", (int)name->length, name->text ? name->text : "");
        if (!fw_name_starts_with(text, "KHR_materials_") && !fw_name_starts_with(text, "KHR_lights_") &&
            !fw_name_equal(text, "KHR_texture_transform")) {
            return fw_fail(file->error, "it needs the extension %s, which is not supported", text);
        }
    }
    return true;
}

static bool gather_lists(fw_gltf *file) {
    static const struct {
        const char *key;
        uint32_t limit;
    } lists[LIST_COUNT] = {{"buffers", FW_GLTF_BUFFER_LIMIT},
                           {"bufferViews", LIST_LIMIT},
                           {"accessors", LIST_LIMIT},
                           {"images", 4 * FW_MODEL_MATERIAL_LIMIT},
                           {"materials", FW_MODEL_MATERIAL_LIMIT},
                           {"meshes", FW_MODEL_PART_LIMIT},
                           {"nodes", FW_MODEL_PART_LIMIT},
                           {"scenes", FW_MODEL_PART_LIMIT}};
    for (int kind = 0; kind < LIST_COUNT; kind++) {
        const fw_json *list = fw_json_get(file->root, lists[kind].key);
        if (list && (list->kind != FW_JSON_ARRAY || list->count > lists[kind].limit)) {
            return fw_fail(file->error, "'%s' is not a list of at most %u", lists[kind].key, lists[kind].limit);
        }
        for (const fw_json *member = NULL; (member = fw_json_next(list, member));) {
            if (member->kind != FW_JSON_OBJECT) {
                return fw_fail(file->error, "%s[%u] is not an object", lists[kind].key, file->lists[kind].count);
            }
            fw_array_push(&file->lists[kind], FW_MEM_FILES, member);
        }
    }
    return true;
}

// What a "data:" URI decodes to: 0 for a file's name, and -1 if it is malformed.
static int64_t inline_size(const fw_json *uri) {
    if (!is_kind(uri, FW_JSON_STRING) || uri->length == 0) {
        return -1;
    }
    if (uri->length < 5 || memcmp(uri->text, "data:", 5) != 0) {
        return uri->length < FW_VFS_PATH_SIZE ? 0 : -1;
    }
    const char *end = uri->text + uri->length, *comma = memchr(uri->text, ',', uri->length);
    if (!comma || comma - uri->text < 12 || comma - uri->text > 100 ||
        memchr(uri->text, ';', uri->length) != comma - 7 || memcmp(comma - 7, ";base64", 7) != 0 ||
        !memchr(uri->text, '/', (size_t)(comma - uri->text))) {
        return -1;
    }
    int64_t digits = 0, padding = 0;
    for (const char *at = comma + 1; at < end; at++) {
        at += at[0] == '\\' && at[1] == '/';
        bool is_digit = fw_is_digit(*at) || (fw_lower(*at) >= 'a' && fw_lower(*at) <= 'z') || *at == '+' || *at == '/';
        if (is_digit ? padding > 0 : *at != '=') {
            return -1;
        }
        digits += is_digit;
        padding += !is_digit;
    }
    return digits > 0 && padding <= 2 && (digits + padding) % 4 == 0 ? digits * 3 / 4 : -1;
}

// Assimp would notice too, but would leave the file open.
static bool is_shorter_file(const fw_gltf *file, const fw_json *uri, int64_t size) {
    char path[FW_VFS_PATH_SIZE];
    fw_bytes bytes = {0};
    bool is_shorter = fw_path_from_model(file->model->path, fw_gltf_text(file, uri), path) &&
                      fw_vfs_read(file->vfs, path, (size_t)size - 1, &bytes, &(fw_error){0});
    fw_free(bytes.data);
    return is_shorter;
}

static bool check_buffers(const fw_gltf *file) {
    int64_t total = 0;
    for (uint32_t i = 0; i < file->lists[BUFFERS].count; i++) {
        const fw_json *buffer = item(file, BUFFERS, i), *uri = fw_json_get(buffer, "uri");
        int64_t size = whole_in(buffer, "byteLength", -1), held = uri ? inline_size(uri) : file->data_size;
        bool is_own = i == 0 && file->data_size > 0;
        total += size;
        if (size < 1 || total > FW_MODEL_FILE_LIMIT || is_own == (uri != NULL) ||
            (is_own ? held < size : held != 0 && held != size)) {
            return fw_fail(file->error, "buffers[%u] lacks its data, or the buffers are over %d bytes", i,
                           FW_MODEL_FILE_LIMIT);
        }
        if (uri && held == 0 && is_shorter_file(file, uri, size)) {
            return fw_fail(file->error, "buffers[%u] is cut short", i);
        }
    }
    for (uint32_t i = 0; i < file->lists[VIEWS].count; i++) {
        const fw_json *view = item(file, VIEWS, i), *buffer = item(file, BUFFERS, whole_in(view, "buffer", -1));
        int64_t offset = whole_in(view, "byteOffset", 0), size = whole_in(view, "byteLength", -1);
        if (offset < 0 || size < 1 || offset + size > whole_in(buffer, "byteLength", 0)) {
            return fw_fail(file->error, "bufferViews[%u] does not lie in a buffer", i);
        }
    }
    return true;
}

static bool check_images(fw_gltf *file) {
    for (uint32_t i = 0; i < file->lists[IMAGES].count; i++) {
        const fw_json *image = item(file, IMAGES, i), *uri = fw_json_get(image, "uri");
        const fw_json *view = item(file, VIEWS, whole_in(image, "bufferView", -1));
        file->image_bytes += whole_in(view, "byteLength", 0);
        const fw_json *type = fw_json_get(image, "mimeType");
        bool has_type = is_kind(type, FW_JSON_STRING) && memchr(type->text, '/', type->length);
        if ((uri ? inline_size(uri) < 0 : !view || !has_type) || (uri && view && !has_type) ||
            file->image_bytes > FW_MODEL_FILE_LIMIT) {
            return fw_fail(file->error, "images[%u] lacks its data or media type, or the images are over %d bytes", i,
                           FW_MODEL_FILE_LIMIT);
        }
    }
    return true;
}

// The count of an accessor of floats, or with one component of indices; -1 if it is not one that lies in its view.
static int64_t count_of(const fw_gltf *file, const fw_json *reference, int components) {
    static const char *const shapes[] = {"", "SCALAR", "VEC2", "VEC3"};
    const fw_json *accessor = item(file, ACCESSORS, whole(reference));
    const fw_json *view = item(file, VIEWS, whole_in(accessor, "bufferView", -1));
    int64_t type = whole_in(accessor, "componentType", -1), count = whole_in(accessor, "count", -1);
    bool has_type =
        components > 1 ? type == FW_GLTF_FLOAT : type == FW_GLTF_U8 || type == FW_GLTF_U16 || type == FW_GLTF_U32;
    int64_t size = (int64_t)components * (type == FW_GLTF_U8 ? 1 : type == FW_GLTF_U16 ? 2 : 4);
    int64_t stride = whole_in(view, "byteStride", size), offset = whole_in(accessor, "byteOffset", 0);
    bool is_sound = has_type && fw_json_is_text(fw_json_get(accessor, "type"), shapes[components]) &&
                    !fw_json_get(accessor, "sparse") && count > 0 && offset >= 0 && stride >= size &&
                    offset + stride * (count - 1) + size <= whole_in(view, "byteLength", 0);
    return is_sound ? count : -1;
}

// NULL, or what is wrong with it.
static const char *check_primitive(fw_gltf *file, const fw_json *primitive) {
    const fw_json *attributes = fw_json_get(primitive, "attributes"), *indices = fw_json_get(primitive, "indices");
    int64_t count = count_of(file, fw_json_get(attributes, "POSITION"), 3);
    if (count < 0) {
        return "its positions are not plain floats that lie in a buffer view";
    }
    for (const fw_json *attribute = NULL; (attribute = fw_json_next(attributes, attribute));) {
        int components = fw_json_has_key(attribute, "TEXCOORD_0")                                         ? 2
                         : fw_json_has_key(attribute, "POSITION") || fw_json_has_key(attribute, "NORMAL") ? 3
                                                                                                          : 0;
        if (components == 0 && !fw_json_has_key(attribute, "JOINTS_0") && !fw_json_has_key(attribute, "WEIGHTS_0")) {
            hide(attribute);
        } else if (components > 0 && count_of(file, attribute, components) != count) {
            return "its normals or texture coordinates are not plain floats, one set for each position";
        }
    }
    int64_t corners = indices ? count_of(file, indices, 1) : count,
            mode = whole_in(primitive, "mode", FW_GLTF_TRIANGLES);
    if (mode < 0 || mode > MODE_FAN || corners < (mode < FW_GLTF_TRIANGLES ? 2 : 3)) {
        return "its mode is unknown, or its indices are too few or do not lie in a buffer view";
    }
    if (fw_json_get(primitive, "material") && !item(file, MATERIALS, whole_in(primitive, "material", -1))) {
        return "its material does not exist";
    }
    file->vertices += count;
    file->corners += mode > FW_GLTF_TRIANGLES ? 3 * corners : corners;
    bool fits = file->vertices <= FW_MODEL_VERTEX_LIMIT && file->corners / 3 <= FW_MODEL_TRIANGLE_LIMIT &&
                ++file->primitives <= FW_MODEL_PART_LIMIT;
    return fits ? NULL : "the model has over 2097152 vertices, 1048576 triangles or 16384 primitives";
}

static bool check_meshes(fw_gltf *file) {
    for (uint32_t i = 0; i < file->lists[MESHES].count; i++) {
        const fw_json *primitives = fw_json_get(item(file, MESHES, i), "primitives");
        const char *fault = is_kind(primitives, FW_JSON_ARRAY) && primitives->count ? NULL : "it has no primitives";
        for (const fw_json *primitive = NULL; !fault && (primitive = fw_json_next(primitives, primitive));) {
            fault = check_primitive(file, primitive);
        }
        if (fault) {
            return fw_fail(file->error, "meshes[%u]: %s", i, fault);
        }
    }
    return true;
}

static bool check_nodes(const fw_gltf *file, const fw_json *list, bool *visited, int depth) {
    if (list && (list->kind != FW_JSON_ARRAY || depth > FW_MODEL_DEPTH_LIMIT)) {
        return fw_fail(file->error, "its nodes are not in lists, or are nested over %d deep", FW_MODEL_DEPTH_LIMIT);
    }
    for (const fw_json *reference = NULL; (reference = fw_json_next(list, reference));) {
        int64_t index = whole(reference);
        const fw_json *node = item(file, NODES, index);
        if (!node || visited[index] || (fw_json_get(node, "mesh") && !item(file, MESHES, whole_in(node, "mesh", -1)))) {
            return fw_fail(file->error, "nodes[%d] or its mesh does not exist, or it has two parents", (int)index);
        }
        visited[index] = true;
        if (!check_nodes(file, fw_json_get(node, "children"), visited, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool check_scene(const fw_gltf *file) {
    const fw_json *scene = item(file, SCENES, whole_in(file->root, "scene", 0));
    bool *visited = FW_NEW_ARRAY(FW_MEM_FILES, bool, file->lists[NODES].count);
    bool is_tree =
        scene ? check_nodes(file, fw_json_get(scene, "nodes"), visited, 1) : fw_fail(file->error, "it has no scene");
    fw_free(visited);
    return is_tree;
}

static bool find_chunks(fw_gltf *file, const fw_bytes *bytes, fw_bytes *json) {
    fw_error *error = file->error;
    fw_reader reader = fw_reader_of(bytes->data, bytes->size);
    const uint8_t *magic = fw_read_span(&reader, 4);
    if (!magic || memcmp(magic, "glTF", 4) != 0 || fw_read_u32(&reader) != GLB_VERSION) {
        return fw_fail(error, "it is not binary glTF 2.0");
    }
    bool is_whole = fw_read_u32(&reader) == bytes->size;
    json->size = fw_read_u32(&reader);
    is_whole &= fw_read_u32(&reader) == GLB_JSON_CHUNK && json->size % 4 == 0;
    json->data = bytes->data + reader.position;
    fw_read_span(&reader, json->size);
    if (fw_reader_left(&reader) > 0) {
        file->data_size = fw_read_u32(&reader);
        is_whole &= fw_read_u32(&reader) == GLB_DATA_CHUNK;
        file->data = fw_read_span(&reader, (size_t)file->data_size);
    }
    return (is_whole && !reader.overrun) || fw_fail(error, "its chunks are damaged, or it is cut short");
}

// A model whose rig cannot be read is still worth having.
static void read_rig(fw_gltf *file, fw_skinning *skinning) {
    if (!fw_read_gltf_rig(file, skinning)) {
        fw_rig_free(&file->model->rig);
        skinning->bindings.count = 0;
        if (fw_json_get(file->root, "animations") || fw_json_get(file->root, "skins")) {
            fw_make_printable(file->error->message);
            file->model->rig_fault = fw_arena_strdup(&file->model->arena, file->error->message);
        }
    }
    for (uint32_t i = 0; i < file->lists[BUFFERS].count; i++) {
        fw_free(file->buffers[i].data);
    }
}

bool fw_prepare_gltf(fw_vfs *vfs, fw_bytes *bytes, fw_model_data *model, fw_skinning *skinning, fw_error *error) {
    fw_gltf file = {.error = error, .vfs = vfs, .model = model};
    fw_bytes json = *bytes;
    if (fw_name_ends_with(model->path, ".glb") && !find_chunks(&file, bytes, &json)) {
        return false;
    }
    fw_json *root = fw_parse_json((char *)json.data, json.size, error);
    file.root = root;
    bool is_sound = root && check_version(&file) && gather_lists(&file) && check_buffers(&file) &&
                    check_images(&file) && check_meshes(&file) && check_scene(&file);
    if (is_sound) {
        read_rig(&file, skinning);
        hide_unused(root);
    }
    for (int kind = 0; kind < LIST_COUNT; kind++) {
        fw_array_free(&file.lists[kind]);
    }
    fw_free(root);
    return is_sound;
}
