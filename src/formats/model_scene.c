// From Assimp's scene to a model: nodes are flattened, and the triangles of each material are put together.
#include <assimp/material.h>
#include <assimp/scene.h>

#include "base/text.h"
#include "formats/model_reading.h"
#include "level/build.h"

typedef FW_ARRAY(uint32_t) index_list;

typedef struct conversion {
    const struct aiScene *scene;
    fw_model_data *model;
    fw_model_format format;
    index_list *corners; // By material
    uint64_t triangles;
    fw_error *error;
    const fw_skinning *skinning;
    uint32_t primitives; // That have been met
    fw_frame *rest_pose; // By the rig's node
} conversion;

static const struct aiMaterialProperty *find_property(const struct aiMaterial *material, const char *key,
                                                      unsigned texture_type) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (strcmp(property->mKey.data, key) == 0 && property->mSemantic == texture_type && property->mIndex == 0) {
            return property;
        }
    }
    return NULL;
}

// Leaves the values as they are if the material lacks them.
static void read_shares(const struct aiMaterial *material, const char *key, float *values, unsigned count) {
    const struct aiMaterialProperty *property = find_property(material, key, 0);
    for (unsigned i = 0; property && property->mType == aiPTI_Float && i < count && i < property->mDataLength / 4;
         i++) {
        memcpy(&values[i], property->mData + sizeof(float) * i, sizeof(float));
        values[i] = values[i] > 0 ? fw_min(values[i], 1) : 0;
    }
}

static const char *read_text(const struct aiMaterial *material, const char *key, unsigned texture_type) {
    const struct aiMaterialProperty *property = find_property(material, key, texture_type);
    return property && property->mType == aiPTI_String ? property->mData + sizeof(uint32_t) : "";
}

static void undo_percent_escapes(char *uri) {
    static const char digits[] = "0123456789abcdef";
    const char *from = uri;
    while (*from) {
        const char *high = *from == '%' && from[1] ? strchr(digits, fw_lower(from[1])) : NULL;
        const char *low = high && from[2] ? strchr(digits, fw_lower(from[2])) : NULL;
        *uri++ = (char)(low ? (high - digits) * 16 + (low - digits) : *from);
        from += low ? 3 : 1;
    }
    *uri = 0;
}

static void embed_image(const conversion *run, const struct aiTexture *texture, fw_model_material *material) {
    fw_model_data *model = run->model;
    for (uint32_t i = 0; i < model->materials.count; i++) {
        const fw_model_material *other = &model->materials.items[i];
        if (other->embedded && strcmp(other->image, material->image) == 0) {
            material->embedded = other->embedded;
        }
    }
    material->embedded_size = texture->mWidth;
    if (!material->embedded) {
        material->embedded = memcpy(fw_arena_alloc(&model->arena, texture->mWidth), texture->pcData, texture->mWidth);
        model->embedded_size += texture->mWidth;
    }
}

static void find_image(const conversion *run, const char *written, fw_model_material *material) {
    char name[FW_VFS_PATH_SIZE], path[FW_VFS_PATH_SIZE + 16];
    fw_copy_text(name, sizeof name, written);
    double number = 0;
    const struct aiTexture *texture = NULL;
    if (run->format == FW_MODEL_GLTF) {
        bool is_inside = *name == '*' && fw_parse_number(name + 1, &number) && number >= 0;
        texture = is_inside && number < run->scene->mNumTextures ? run->scene->mTextures[(unsigned)number] : NULL;
        undo_percent_escapes(name);
    }
    if (texture) {
        fw_format(path, sizeof path, "%s: image %u", run->model->path, (unsigned)number);
    } else if (run->format == FW_MODEL_MD3 || !fw_path_from_model(run->model->path, name, path)) {
        fw_copy_text(path, sizeof path, name);
    }
    fw_make_printable(path);
    material->image = fw_arena_strdup(&run->model->arena, path);
    if (texture && texture->pcData && texture->mHeight == 0) {
        embed_image(run, texture, material);
    }
}

static void add_material(const conversion *run, const struct aiMaterial *source) {
    fw_model_material material = {{1, 1, 1, 1}, .alpha_cutoff = 0.5f, .may_be_shader = run->format == FW_MODEL_MD3};
    const char *image = read_text(source, "$tex.file", aiTextureType_DIFFUSE);
    // Assimp gives this name to an MD3 surface that has none.
    if (*image && strcmp(image, "dummy_texture.bmp") != 0) {
        find_image(run, image, &material);
    }
    if (run->format == FW_MODEL_GLTF) {
        const char *mode = read_text(source, "$mat.gltf.alphaMode", 0);
        const struct aiMaterialProperty *two_sided = find_property(source, "$mat.twosided", 0);
        read_shares(source, "$clr.diffuse", material.color, 4);
        read_shares(source, "$mat.gltf.alphaCutoff", &material.alpha_cutoff, 1);
        read_shares(source, "$clr.emissive", material.glow, 3);
        material.is_team = fw_name_equal(read_text(source, "?mat.name", 0), "team");
        for (int i = 0; i < 3; i++) {
            material.color[i] = powf(material.color[i], 1 / 2.2f); // glTF's colours are linear
            material.glow[i] = powf(material.glow[i], 1 / 2.2f);
        }
        material.alpha_mode = fw_name_equal(mode, "BLEND")  ? FW_ALPHA_BLENDED
                              : fw_name_equal(mode, "MASK") ? FW_ALPHA_TESTED
                                                            : FW_ALPHA_OPAQUE;
        material.is_two_sided = two_sided && two_sided->mDataLength > 0 && two_sided->mData[0];
    } else if (run->format == FW_MODEL_OBJ) {
        // Exporters leave a grey `Kd` beside an image that is meant to replace it.
        read_shares(source, "$clr.diffuse", material.color, material.image ? 0 : 3);
        read_shares(source, "$mat.opacity", &material.color[3], 1);
        material.alpha_mode = material.color[3] < 1                                    ? FW_ALPHA_BLENDED
                              : *read_text(source, "$tex.file", aiTextureType_OPACITY) ? FW_ALPHA_TESTED
                                                                                       : FW_ALPHA_OPAQUE;
    }
    fw_array_push(&run->model->materials, FW_MEM_MODELS, material);
}

static fw_vec3 vector_of(struct aiVector3D v) {
    return fw_v3(v.x, v.y, v.z);
}

static bool place_point(const conversion *run, const fw_frame *node, struct aiVector3D local, fw_vec3 *point) {
    const float limit = FW_MODEL_REACH_LIMIT;
    *point = fw_add(node->origin, fw_rotate(&node->axes, vector_of(local)));
    if (!(fabsf(point->x) <= limit && fabsf(point->y) <= limit && fabsf(point->z) <= limit)) {
        return fw_fail(run->error, "a vertex is not within %d units of the origin", FW_MODEL_REACH_LIMIT);
    }
    run->model->bounds = fw_bounds_add_point(run->model->bounds, *point);
    return true;
}

static bool add_piece_points(const conversion *run, const fw_frame *node, const struct aiMesh *mesh) {
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        fw_vec3 point;
        if (!place_point(run, node, mesh->mVertices[i], &point)) {
            return false;
        }
        fw_array_push(&run->model->piece_points, FW_MEM_MODELS, point);
    }
    return true;
}

static fw_vec3 unit_or_zero(fw_vec3 v) {
    fw_vec3 unit = fw_normalize(v);
    return fw_vec3_is_finite(unit) ? unit : fw_v3(0, 0, 0);
}

static bool add_triangles(const conversion *run, const struct aiMesh *mesh, uint32_t first, bool is_mirrored) {
    fw_model_vertex *vertices = run->model->vertices.items + first;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices != 3) {
            continue;
        }
        const unsigned *given = mesh->mFaces[i].mIndices;
        const uint32_t corners[3] = {given[0], given[is_mirrored ? 2 : 1], given[is_mirrored ? 1 : 2]};
        if (given[0] >= mesh->mNumVertices || given[1] >= mesh->mNumVertices || given[2] >= mesh->mNumVertices) {
            return fw_fail(run->error, "a triangle names a vertex that does not exist");
        }
        fw_vec3 start = vertices[corners[0]].position;
        fw_vec3 across =
            fw_cross(fw_sub(vertices[corners[1]].position, start), fw_sub(vertices[corners[2]].position, start));
        for (int corner = 0; corner < 3; corner++) {
            fw_model_vertex *vertex = &vertices[corners[corner]];
            if (!mesh->mNormals || fw_vec3_is_zero(vector_of(mesh->mNormals[corners[corner]]))) {
                vertex->normal = fw_add(vertex->normal, across);
            }
            fw_array_push(&run->corners[mesh->mMaterialIndex], FW_MEM_MODELS, first + corners[corner]);
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        vertices[i].normal = unit_or_zero(vertices[i].normal);
    }
    return true;
}

static fw_vec3 in_map_axes(struct aiVector3D v) {
    return fw_v3(v.z, v.x, v.y);
}

// Gives the rig the mesh's vertices, as they are in the file.
static bool bind_vertices(const conversion *run, const struct aiMesh *mesh, const fw_binding *binding) {
    fw_rig *rig = &run->model->rig;
    uint32_t first = rig->vertices.count;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        fw_array_push(&rig->vertices, FW_MEM_MODELS,
                      (fw_bound_vertex){fw_scale(in_map_axes(mesh->mVertices[i]), FW_UNITS_A_METRE),
                                        mesh->mNormals ? unit_or_zero(in_map_axes(mesh->mNormals[i])) : fw_v3(0, 0, 0),
                                        {{(uint16_t)binding->bone}, {1}}});
    }
    for (uint32_t i = 0; i < binding->corners.count / 3 * 3; i++) {
        const struct aiFace *face = i / 3 < mesh->mNumFaces ? &mesh->mFaces[i / 3] : NULL;
        if (!face || face->mNumIndices != 3 || face->mIndices[i % 3] >= mesh->mNumVertices) {
            return fw_fail(run->error, "a skinned triangle names a vertex that does not exist");
        }
        rig->vertices.items[first + face->mIndices[i % 3]].influence =
            run->skinning->corners.items[binding->corners.first + i];
    }
    return true;
}

static fw_frame file_frame(fw_model_format format) {
    float unit = format == FW_MODEL_GLTF ? FW_UNITS_A_METRE : 1;
    return format == FW_MODEL_MD3 ? FW_PLAIN_FRAME : (fw_frame){.axes = {{0, unit, 0}, {0, 0, unit}, {unit, 0, 0}}};
}

// A skinned vertex follows its joints, and not its node.
static fw_frame skinned_frame(const conversion *run, uint32_t vertex) {
    const fw_rig *rig = &run->model->rig;
    fw_frame skin = fw_skin_frame(rig, run->rest_pose, &rig->vertices.items[vertex].influence);
    fw_frame file = file_frame(run->format);
    return fw_frame_within(&skin, &file);
}

static bool is_mirror(const fw_axes *axes) {
    return fw_dot(fw_cross(axes->left, axes->up), axes->forward) < 0;
}

// It keeps a normal square to its face under an uneven scale.
static fw_vec3 turn_normal(const fw_axes *axes, fw_vec3 normal) {
    fw_axes for_normals = {fw_cross(axes->left, axes->up), fw_cross(axes->up, axes->forward),
                           fw_cross(axes->forward, axes->left)};
    return fw_scale(fw_rotate(&for_normals, normal), is_mirror(axes) ? -1 : 1);
}

// Those that the file lacks have been worked out in the rest pose.
static void bind_missing_normals(const conversion *run, uint32_t first) {
    fw_rig *rig = &run->model->rig;
    for (uint32_t i = first; i < rig->vertices.count; i++) {
        fw_bound_vertex *vertex = &rig->vertices.items[i];
        if (fw_vec3_is_zero(vertex->normal)) {
            fw_frame skin = fw_skin_frame(rig, run->rest_pose, &vertex->influence);
            vertex->normal = unit_or_zero(fw_unrotate(&skin.axes, run->model->vertices.items[i].normal));
        }
    }
}

static bool add_mesh(const conversion *run, const fw_frame *node, const struct aiMesh *mesh,
                     const fw_binding *binding) {
    uint32_t first = run->model->vertices.count;
    if (binding && !bind_vertices(run, mesh, binding)) {
        return false;
    }
    fw_frame own = *node;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        fw_model_vertex vertex = {0};
        own = binding && binding->corners.count > 0 ? skinned_frame(run, first + i) : own;
        if (!place_point(run, &own, mesh->mVertices[i], &vertex.position)) {
            return false;
        }
        if (mesh->mNormals) {
            vertex.normal = turn_normal(&own.axes, vector_of(mesh->mNormals[i]));
        }
        if (mesh->mTextureCoords[0]) {
            vertex.uv[0] = fw_usable_coordinate(mesh->mTextureCoords[0][i].x);
            vertex.uv[1] = fw_usable_coordinate(1 - mesh->mTextureCoords[0][i].y);
        }
        fw_array_push(&run->model->vertices, FW_MEM_MODELS, vertex);
    }
    if (!add_triangles(run, mesh, first, is_mirror(&own.axes))) {
        return false;
    }
    bind_missing_normals(run, first);
    return true;
}

static bool names_a_piece(const char *name) {
    return fw_name_starts_with(name, "UCX_") || fw_name_starts_with(name, "UBX_") ||
           fw_name_starts_with(name, "USP_") || fw_name_starts_with(name, "UCP_");
}

static fw_frame frame_of(const struct aiNode *node, const fw_frame *parent) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return fw_frame_within(parent, &(fw_frame){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                                               {m->a4, m->b4, m->c4}});
}

static bool add_node(conversion *run, const struct aiNode *node, const fw_frame *parent) {
    fw_model_data *model = run->model;
    // Assimp turns an MD3 to have Y up by its root alone.
    fw_frame own = run->format == FW_MODEL_MD3 ? *parent : frame_of(node, parent);
    uint32_t first_point = model->piece_points.count;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        uint32_t primitive = run->primitives++, bound = run->skinning->bindings.count;
        if (bound > 0 && primitive >= bound) {
            return fw_fail(run->error, "its nodes do not have the meshes that they name");
        }
        const fw_binding *binding = bound > 0 ? &run->skinning->bindings.items[primitive] : NULL;
        const struct aiMesh *mesh =
            node->mMeshes[i] < run->scene->mNumMeshes ? run->scene->mMeshes[node->mMeshes[i]] : NULL;
        if (!mesh || !mesh->mVertices || !(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) ||
            mesh->mMaterialIndex >= run->scene->mNumMaterials) {
            continue;
        }
        run->triangles += mesh->mNumFaces;
        if (run->triangles > FW_MODEL_TRIANGLE_LIMIT ||
            (uint64_t)model->vertices.count + model->piece_points.count + mesh->mNumVertices > FW_MODEL_VERTEX_LIMIT) {
            return fw_fail(run->error, "it has over %d vertices or %d triangles", FW_MODEL_VERTEX_LIMIT,
                           FW_MODEL_TRIANGLE_LIMIT);
        }
        bool is_piece = names_a_piece(node->mName.data) || names_a_piece(mesh->mName.data);
        if (!(is_piece ? add_piece_points(run, &own, mesh) : add_mesh(run, &own, mesh, binding))) {
            return false;
        }
    }
    if (model->piece_points.count > first_point) {
        fw_array_push(&model->pieces, FW_MEM_MODELS, (fw_range){first_point, model->piece_points.count - first_point});
    }
    bool is_added = model->pieces.count <= FW_MODEL_PIECE_LIMIT ||
                    fw_fail(run->error, "it has over %d meshes for collision", FW_MODEL_PIECE_LIMIT);
    for (unsigned i = 0; is_added && i < node->mNumChildren; i++) {
        is_added = add_node(run, node->mChildren[i], &own);
    }
    return is_added;
}

static void add_meshes_by_material(const conversion *run) {
    fw_model_data *model = run->model;
    for (unsigned i = 0; i < run->scene->mNumMaterials; i++) {
        const index_list *corners = &run->corners[i];
        if (corners->count > 0) {
            fw_array_push(&model->meshes, FW_MEM_MODELS,
                          (fw_model_mesh){{model->indices.count, corners->count}, model->materials.count});
            add_material(run, run->scene->mMaterials[i]);
            fw_array_reserve(&model->indices, FW_MEM_MODELS, (size_t)model->indices.count + corners->count);
            memcpy(model->indices.items + model->indices.count, corners->items, corners->count * sizeof(uint32_t));
            model->indices.count += corners->count;
        }
    }
}

bool fw_convert_scene(const struct aiScene *scene, const fw_skinning *skinning, fw_model_data *model, fw_error *error) {
    // Assimp adds a default one.
    if (scene->mNumMaterials > FW_MODEL_MATERIAL_LIMIT + 1) {
        return fw_fail(error, "it has over %d materials", FW_MODEL_MATERIAL_LIMIT);
    }
    conversion run = {scene,
                      model,
                      fw_model_format_of(model->path),
                      FW_NEW_ARRAY(FW_MEM_MODELS, index_list, scene->mNumMaterials),
                      .error = error,
                      .skinning = skinning};
    fw_frame root = file_frame(run.format);
    run.rest_pose = FW_NEW_ARRAY(FW_MEM_MODELS, fw_frame, model->rig.nodes.count);
    fw_pose_rig(&model->rig, NULL, 0, run.rest_pose);
    model->bounds = fw_bounds_empty();
    bool is_added = !scene->mRootNode || add_node(&run, scene->mRootNode, &root);
    if (is_added) {
        add_meshes_by_material(&run);
        fw_measure_rig(&model->rig);
    }
    fw_free(run.rest_pose);
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        fw_array_free(&run.corners[i]);
    }
    fw_free(run.corners);
    return is_added && (model->meshes.count > 0 || model->pieces.count > 0 || fw_fail(error, "it has no triangles"));
}
