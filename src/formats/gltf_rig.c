// A glTF file's nodes and skins.
#include "formats/gltf.h"

typedef struct reading {
    fw_gltf *file;
    fw_rig *rig;
    fw_skinning *skinning;
    uint32_t *places;                // By the file's node: one more than its place in the rig
    FW_ARRAY(const fw_json *) nodes; // By the rig's
    FW_ARRAY(fw_range) skins;        // Their bones
    int64_t corner_count;
} reading;

// Leaves the numbers as they are if the node lacks them.
static bool read_numbers(const fw_json *node, const char *key, float *numbers, uint32_t count) {
    const fw_json *list = fw_json_get(node, key);
    if (list && (list->kind != FW_JSON_ARRAY || list->count != count)) {
        return false;
    }
    for (const fw_json *number = NULL; (number = fw_json_next(list, number));) {
        if (number->kind != FW_JSON_NUMBER || !(fabs(number->number) <= FW_GLTF_GREATEST_NUMBER)) {
            return false;
        }
        *numbers++ = (float)number->number;
    }
    return true;
}

static fw_frame frame_of(const float matrix[16]) {
    return (fw_frame){{fw_from_gltf(matrix + 8), fw_from_gltf(matrix), fw_from_gltf(matrix + 4)},
                      fw_scale(fw_from_gltf(matrix + 12), FW_UNITS_A_METRE)};
}

static bool read_placing(const fw_json *source, fw_rig_node *node) {
    float shift[3] = {0}, scale[3] = {1, 1, 1}, turn[4] = {0, 0, 0, 1}, matrix[16] = {0};
    if (!read_numbers(source, "translation", shift, 3) || !read_numbers(source, "scale", scale, 3) ||
        !read_numbers(source, "rotation", turn, 4) || !read_numbers(source, "matrix", matrix, 16)) {
        return false;
    }
    node->rest = (fw_placing){fw_scale(fw_from_gltf(shift), FW_UNITS_A_METRE), fw_from_gltf(scale),
                              fw_turn_normalize((fw_turn){fw_from_gltf(turn), turn[3]})};
    node->has_matrix = fw_json_get(source, "matrix") != NULL;
    if (node->has_matrix) {
        node->matrix = frame_of(matrix);
        const fw_axes *axes = &node->matrix.axes;
        node->rest.shift = node->matrix.origin;
        node->rest.scale = fw_v3(fw_length(axes->forward), fw_length(axes->left), fw_length(axes->up));
    }
    return true;
}

static bool read_nodes(reading *run, const fw_json *list, uint32_t parent) {
    fw_rig *rig = run->rig;
    for (const fw_json *reference = NULL; (reference = fw_json_next(list, reference));) {
        const fw_json *source = item(run->file, NODES, whole(reference));
        fw_rig_node node = {.parent = parent};
        uint32_t place = rig->nodes.count;
        if (place == FW_RIG_NODE_LIMIT) {
            return fw_fail(run->file->error, "its scene has over %d nodes", FW_RIG_NODE_LIMIT);
        }
        if (!read_placing(source, &node)) {
            return fw_fail(run->file->error, "nodes[%d] has a malformed translation, rotation, scale or matrix",
                           (int)whole(reference));
        }
        const char *name = fw_gltf_text(run->file, fw_json_get(source, "name"));
        if (name && !fw_name_map_get(&rig->nodes_by_name, name, NULL)) {
            fw_name_map_set(&rig->nodes_by_name, name, place);
        }
        run->places[whole(reference)] = place + 1;
        fw_array_push(&rig->nodes, FW_MEM_MODELS, node);
        fw_array_push(&run->nodes, FW_MEM_FILES, source);
        if (!read_nodes(run, fw_json_get(source, "children"), place)) {
            return false;
        }
        rig->nodes.items[place].end = rig->nodes.count;
    }
    return true;
}

static bool add_bone(const reading *run, uint32_t node, fw_frame mesh) {
    fw_array_push(&run->rig->bones, FW_MEM_MODELS, (fw_bone){node, mesh});
    return run->rig->bones.count <= FW_RIG_NODE_LIMIT ||
           fw_fail(run->file->error, "it has over %d joints and unskinned meshes", FW_RIG_NODE_LIMIT);
}

static bool read_skin(reading *run, const fw_json *skin) {
    fw_gltf *file = run->file;
    const fw_json *joints = fw_json_get(skin, "joints"), *reference = fw_json_get(skin, "inverseBindMatrices");
    fw_gltf_values matrices = {0};
    if (reference && !fw_open_gltf_values(file, reference, "MAT4", &matrices)) {
        return false;
    }
    if (!is_kind(joints, FW_JSON_ARRAY) || joints->count == 0 || (reference && matrices.count < joints->count)) {
        return fw_fail(file->error, "it has no joints, or fewer matrices than joints");
    }
    uint32_t index = 0;
    for (const fw_json *joint = NULL; (joint = fw_json_next(joints, joint)); index++) {
        if (!item(file, NODES, whole(joint)) || !run->places[whole(joint)]) {
            return fw_fail(file->error, "joint %u is not in the scene", index);
        }
        float matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
        for (uint32_t i = 0; reference && i < 16; i++) {
            matrix[i] = fw_gltf_share(&matrices, index, i);
            if (!(fabsf(matrix[i]) <= FW_GLTF_GREATEST_NUMBER)) {
                return fw_fail(file->error, "the matrix of joint %u has a number that is out of range", index);
            }
        }
        if (!add_bone(run, run->places[whole(joint)] - 1, frame_of(matrix))) {
            return false;
        }
    }
    return true;
}

// A skin is read when a node first uses it, since others may belong to other scenes.
static bool find_skin(reading *run, int64_t index, fw_range *bones) {
    const fw_json *skins = fw_json_get(run->file->root, "skins"), *skin = fw_json_next(skins, NULL);
    if (!is_kind(skins, FW_JSON_ARRAY) || index < 0 || index >= skins->count || index >= FW_RIG_NODE_LIMIT) {
        return fw_fail(run->file->error, "skins[%d] does not exist", (int)index);
    }
    while (run->skins.count <= index) {
        fw_array_push(&run->skins, FW_MEM_FILES, (fw_range){0});
    }
    if (run->skins.items[index].count == 0) {
        for (int64_t i = 0; i < index; i++) {
            skin = fw_json_next(skins, skin);
        }
        uint32_t first = run->rig->bones.count;
        if (!read_skin(run, skin)) {
            return fw_fail(run->file->error, "skins[%d]: %s", (int)index, run->file->error->message);
        }
        run->skins.items[index] = (fw_range){first, run->rig->bones.count - first};
    }
    *bones = run->skins.items[index];
    return true;
}

static bool read_influence(const fw_gltf_values *joints, const fw_gltf_values *weights, uint32_t vertex, fw_range bones,
                           fw_influence *influence) {
    float total = 0;
    for (uint32_t i = 0; i < 4; i++) {
        float weight = fw_gltf_share(weights, vertex, i);
        double joint = weight > 0 ? fw_gltf_number(joints, vertex, i) : 0;
        if (!(weight >= 0 && weight <= FW_GLTF_GREATEST_NUMBER && joint >= 0 && joint < bones.count)) {
            return false;
        }
        influence->bones[i] = (uint16_t)(bones.first + (uint32_t)joint);
        influence->weights[i] = weight;
        total += weight;
    }
    for (int i = 0; i < 4; i++) {
        influence->weights[i] = total > 0 ? influence->weights[i] / total : (float)(i == 0);
    }
    return true;
}

static bool read_corners(reading *run, const fw_json *primitive, fw_range bones, fw_range *corners) {
    fw_gltf *file = run->file;
    const fw_json *attributes = fw_json_get(primitive, "attributes"), *listed = fw_json_get(primitive, "indices");
    fw_gltf_values joints, weights, indices = {0};
    if (whole_in(primitive, "mode", FW_GLTF_TRIANGLES) > FW_GLTF_TRIANGLES) {
        return fw_fail(file->error, "strips and fans cannot be skinned");
    }
    if (!fw_open_gltf_values(file, fw_json_get(attributes, "JOINTS_0"), "VEC4", &joints) ||
        !fw_open_gltf_values(file, fw_json_get(attributes, "WEIGHTS_0"), "VEC4", &weights) ||
        (listed && !fw_open_gltf_values(file, listed, "SCALAR", &indices))) {
        return false;
    }
    int64_t vertex_count = whole_in(item(file, ACCESSORS, whole_in(attributes, "POSITION", -1)), "count", 0);
    *corners = (fw_range){run->skinning->corners.count, listed ? indices.count : (uint32_t)vertex_count};
    if (joints.count != vertex_count || weights.count != vertex_count) {
        return fw_fail(file->error, "it lacks a set of joints and weights for each position");
    }
    if (corners->first + corners->count > 3 * FW_MODEL_TRIANGLE_LIMIT) {
        return fw_fail(file->error, "over %d triangles are skinned", FW_MODEL_TRIANGLE_LIMIT);
    }
    for (uint32_t i = 0; i < corners->count; i++) {
        uint32_t vertex = listed ? (uint32_t)fw_gltf_number(&indices, i, 0) : i;
        fw_influence influence;
        if (vertex >= vertex_count || !read_influence(&joints, &weights, vertex, bones, &influence)) {
            return fw_fail(file->error, "vertex %u or one of its joints does not exist, or a weight is out of range",
                           vertex);
        }
        fw_array_push(&run->skinning->corners, FW_MEM_FILES, influence);
    }
    return true;
}

static bool bind_mesh(reading *run, uint32_t place) {
    const fw_json *node = run->nodes.items[place];
    int64_t mesh = whole_in(node, "mesh", -1);
    const fw_json *primitives = fw_json_get(item(run->file, MESHES, mesh), "primitives");
    bool has_skin = primitives && fw_json_get(node, "skin");
    fw_range bones = {0};
    if (has_skin && !find_skin(run, whole_in(node, "skin", -1), &bones)) {
        return false;
    }
    uint32_t own_bone = FW_LEVEL_NONE;
    for (const fw_json *primitive = NULL; (primitive = fw_json_next(primitives, primitive));) {
        fw_binding binding = {.bone = bones.first};
        if (has_skin && fw_json_get(fw_json_get(primitive, "attributes"), "JOINTS_0")) {
            if (!read_corners(run, primitive, bones, &binding.corners)) {
                return fw_fail(run->file->error, "meshes[%d]: %s", (int)mesh, run->file->error->message);
            }
        } else {
            if (own_bone == FW_LEVEL_NONE && !add_bone(run, place, FW_PLAIN_FRAME)) {
                return false;
            }
            binding.bone = own_bone = own_bone == FW_LEVEL_NONE ? run->rig->bones.count - 1 : own_bone;
        }
        if (run->skinning->bindings.count == FW_MODEL_PART_LIMIT) {
            return fw_fail(run->file->error, "its scene shows over %d primitives", FW_MODEL_PART_LIMIT);
        }
        fw_array_push(&run->skinning->bindings, FW_MEM_FILES, binding);
    }
    return true;
}

bool fw_read_gltf_rig(fw_gltf *file, fw_skinning *skinning) {
    reading run = {file, &file->model->rig, skinning,
                   .places = FW_NEW_ARRAY(FW_MEM_FILES, uint32_t, file->lists[NODES].count)};
    run.rig->nodes_by_name.tag = run.rig->clips_by_name.tag = FW_MEM_MODELS;
    const fw_json *scene = item(file, SCENES, whole_in(file->root, "scene", 0));
    bool is_read = read_nodes(&run, fw_json_get(scene, "nodes"), FW_LEVEL_NONE) && fw_read_gltf_clips(file, run.places);
    bool moves = run.rig->clips.count > 0 || fw_json_get(file->root, "skins");
    for (uint32_t i = 0; is_read && moves && i < run.nodes.count; i++) {
        is_read = bind_mesh(&run, i);
    }
    fw_free(run.places);
    fw_array_free(&run.nodes);
    fw_array_free(&run.skins);
    return is_read;
}
