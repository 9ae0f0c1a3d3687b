// A model's vertices on the GPU. Plain colours go with the vertices, so that they take no draw calls of their own.
#include <epoxy/gl.h>

#include "render/prop_models.h"

typedef struct paint {
    uint8_t color[4]; // The last is how much it takes of the tint
    uint8_t glow[4];
} paint;

typedef struct skinned_vertex {
    fw_model_vertex plain;
    fw_influence influence;
} skinned_vertex;

static bool is_plain(const fw_prop_look *look) {
    return look->image == FW_LEVEL_NONE && look->is_lit && !look->is_blended && look->alpha_cutoff == 0 &&
           look->color[0] <= 1 && look->color[1] <= 1 && look->color[2] <= 1;
}

static uint8_t byte_of(float share) {
    return (uint8_t)(fw_clamp(share, 0, 1) * 255 + 0.5f);
}

static void paint_mesh(const fw_prop_model *model, uint32_t index, paint *paints) {
    const fw_model_data *data = model->data;
    const fw_model_mesh *mesh = &data->meshes.items[index];
    const fw_model_material *material = &data->materials.items[mesh->material];
    fw_prop_look *look = &model->looks[index];
    paint own = {{255, 255, 255, material->is_team || !model->has_team ? 255 : 0}, {0}};
    for (int i = 0; i < 3; i++) {
        own.glow[i] = byte_of(material->glow[i]);
        if (is_plain(look)) {
            own.color[i] = byte_of(look->color[i]);
            look->color[i] = 1;
        }
    }
    for (uint32_t i = 0; i < mesh->indices.count; i++) {
        paints[data->indices.items[mesh->indices.first + i]] = own;
    }
    look->is_skinned = data->rig.vertices.count > 0;
}

static void join_plain_looks(fw_prop_model *model) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < model->look_count; i++) {
        fw_prop_look look = model->looks[i], *last = &model->looks[kept > 0 ? kept - 1 : 0];
        if (kept > 0 && is_plain(last) && is_plain(&look) && last->sides == look.sides &&
            last->indices.first + last->indices.count == look.indices.first) {
            last->indices.count += look.indices.count;
        } else {
            model->looks[kept++] = look;
        }
    }
    model->look_count = kept;
}

static void fill_buffer(GLenum target, uint32_t *buffer, const void *bytes, size_t size) {
    glGenBuffers(1, buffer);
    glBindBuffer(target, *buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
}

static void describe(GLuint attribute, GLint parts, GLenum type, GLsizei stride, size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    const void *start = (const void *)offset;
    glEnableVertexAttribArray(attribute);
    if (type == GL_UNSIGNED_SHORT) {
        glVertexAttribIPointer(attribute, parts, type, stride, start);
    } else {
        glVertexAttribPointer(attribute, parts, type, type == GL_UNSIGNED_BYTE, stride, start);
    }
}

static void upload_skinned(fw_prop_model *model) {
    const fw_model_data *data = model->data;
    skinned_vertex *vertices = FW_NEW_ARRAY(FW_MEM_RENDER, skinned_vertex, data->vertices.count);
    for (uint32_t i = 0; i < data->vertices.count; i++) {
        const fw_bound_vertex *bound = &data->rig.vertices.items[i];
        const float *uv = data->vertices.items[i].uv;
        vertices[i] = (skinned_vertex){{bound->position, bound->normal, {uv[0], uv[1]}}, bound->influence};
    }
    fill_buffer(GL_ARRAY_BUFFER, &model->vertices, vertices, data->vertices.count * sizeof *vertices);
    describe(12, 4, GL_UNSIGNED_SHORT, sizeof *vertices, offsetof(skinned_vertex, influence.bones));
    describe(13, 4, GL_FLOAT, sizeof *vertices, offsetof(skinned_vertex, influence.weights));
    fw_free(vertices);
}

void fw_upload_prop_mesh(fw_prop_model *model) {
    const fw_model_data *data = model->data;
    glGenVertexArrays(1, &model->vertex_array);
    glBindVertexArray(model->vertex_array);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, &model->indices, data->indices.items, data->indices.count * sizeof(uint32_t));

    GLsizei stride = data->rig.vertices.count > 0 ? sizeof(skinned_vertex) : sizeof(fw_model_vertex);
    if (data->rig.vertices.count > 0) {
        upload_skinned(model);
    } else {
        fill_buffer(GL_ARRAY_BUFFER, &model->vertices, data->vertices.items, data->vertices.count * (size_t)stride);
    }
    describe(0, 3, GL_FLOAT, stride, offsetof(fw_model_vertex, position));
    describe(1, 3, GL_FLOAT, stride, offsetof(fw_model_vertex, normal));
    describe(2, 2, GL_FLOAT, stride, offsetof(fw_model_vertex, uv));

    paint *paints = FW_NEW_ARRAY(FW_MEM_RENDER, paint, data->vertices.count);
    for (uint32_t i = 0; i < model->look_count; i++) {
        paint_mesh(model, i, paints);
    }
    fill_buffer(GL_ARRAY_BUFFER, &model->paints, paints, data->vertices.count * sizeof *paints);
    describe(10, 4, GL_UNSIGNED_BYTE, sizeof *paints, offsetof(paint, color));
    describe(11, 3, GL_UNSIGNED_BYTE, sizeof *paints, offsetof(paint, glow));
    fw_free(paints);
    join_plain_looks(model);
}
