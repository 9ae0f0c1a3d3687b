// The .mdl and the .vtx have the same tree of body parts, choices and meshes. The first gives each mesh its share of
// the .vvd's vertices, and the second its triangles, in strips that come in groups.
#include "formats/mdl.h"

enum {
    MDL_VERSION = 4,
    MDL_PARTS = 232,
    MDL_PART_SIZE = 16,
    MDL_PART_CHOICE_COUNT = 4,
    MDL_PART_CHOICES = 12,
    MDL_CHOICE_MESHES = 72,
    MDL_CHOICE_VERTICES = 84, // In bytes
    MDL_MESH_SIZE = 116,
    MDL_MESH_VERTEX_COUNT = 8,
    MDL_MESH_VERTICES = 12,

    VVD_VERTEX_COUNT = 16,
    VVD_RUNS = 48,
    VVD_VERTICES = 56,
    VVD_RUN_SIZE = 12,
    VVD_VERTEX_SIZE = 48,

    VTX_PARTS = 28,
    VTX_PART_SIZE = 8,
    VTX_CHOICE_SIZE = 8,
    VTX_DETAIL_SIZE = 12,
    VTX_MESH_SIZE = 9,
    VTX_GROUP_SIZE = 25,
    VTX_GROUP_INDICES = 8,
    VTX_GROUP_STRIPS = 16,
    VTX_STRIP_SIZE = 27,
    VTX_STRIP_FLAGS = 18,
    VTX_CORNER_SIZE = 9,
    VTX_CORNER_VERTEX = 4,
    VTX_WIDENING = 8, // Some games add this to groups and strips, and no field says so
    IS_FOLDED = 0x02, // Each index after the second makes a triangle

    STEP_LIMIT = 4 * FW_MODEL_TRIANGLE_LIMIT,
};

typedef struct mesh_reader {
    const fw_mdl_files *files;
    const fw_mdl_pose *pose;
    fw_model_data *model;
    fw_error *error;
    FW_ARRAY(uint32_t) stored_at; // Each vertex's offset in the .vvd, in the meshes' order
    int64_t widening, steps;
} mesh_reader;

static bool find_in_vtx(mesh_reader *self, int64_t base, int64_t field, int64_t stride, fw_mdl_table *table) {
    return fw_mdl_find_table(&self->files->vtx, base, field, stride, table) ||
           fw_fail(self->error, "its .vtx is damaged: the table at byte %lld lies outside the file",
                   (long long)(base + field));
}

// Tables may overlap, so a small file can ask for any amount of work.
static bool take_steps(mesh_reader *self, int64_t count) {
    self->steps += count;
    return self->steps <= STEP_LIMIT ||
           fw_fail(self->error, "its strips and triangles are over the limit of %d", STEP_LIMIT);
}

static bool add_run(mesh_reader *self, int64_t first, int64_t count) {
    int64_t start = fw_mdl_number(&self->files->vvd, VVD_VERTICES) + first * VVD_VERTEX_SIZE;
    if (count < 0 || start < 0 || start + count * VVD_VERTEX_SIZE > (int64_t)self->files->vvd.size) {
        return fw_fail(self->error, "its .vvd ends before its last vertex");
    }
    if (self->stored_at.count + count > FW_MODEL_VERTEX_LIMIT) {
        return fw_fail(self->error, "its vertices are over the limit of %d", FW_MODEL_VERTEX_LIMIT);
    }
    for (int64_t i = 0; i < count; i++) {
        fw_array_push(&self->stored_at, FW_MEM_MODELS, (uint32_t)(start + i * VVD_VERTEX_SIZE));
    }
    return true;
}

// With several levels of detail, vertices are stored by level, and runs put them back in order.
static bool order_vertices(mesh_reader *self) {
    const fw_bytes *vvd = &self->files->vvd;
    fw_mdl_table runs;
    if (!fw_mdl_find_table(vvd, 0, VVD_RUNS, VVD_RUN_SIZE, &runs)) {
        return fw_fail(self->error, "its .vvd is damaged: its runs of vertices lie outside the file");
    }
    for (int64_t i = 0; i < runs.count; i++) {
        int64_t run = fw_mdl_row(&runs, i);
        if (!add_run(self, fw_mdl_number(vvd, run + 4), fw_mdl_number(vvd, run + 8))) {
            return false;
        }
    }
    return runs.count > 0 || add_run(self, 0, fw_mdl_number(vvd, VVD_VERTEX_COUNT));
}

static fw_model_vertex read_vertex(const mesh_reader *self, uint32_t offset) {
    fw_reader reader = fw_mdl_at(&self->files->vvd, offset);
    fw_vec3 weights = fw_read_vec3(&reader);
    uint32_t bones = fw_read_u32(&reader); // Three, and how many of them count
    fw_model_vertex stored = {.position = fw_read_vec3(&reader)}, posed = {0};
    stored.normal = fw_read_vec3(&reader);
    for (int i = 0; i < 2; i++) {
        float value = fw_read_f32(&reader);
        stored.uv[i] = posed.uv[i] = fabsf(value) < 1e6f ? value : 0;
    }
    bool is_posed = false;
    for (uint32_t i = 0; i < 3 && i < bones >> 24; i++) {
        uint32_t bone = bones >> 8 * i & 255;
        if (bone < self->pose->bone_count) {
            const fw_mdl_transform *skin = &self->pose->skins[bone];
            float weight = fw_vec3_at(weights, (int)i);
            posed.position = fw_add_scaled(posed.position, fw_mdl_place(skin, stored.position), weight);
            posed.normal = fw_add_scaled(posed.normal, fw_rotate(&skin->axes, stored.normal), weight);
            is_posed = true;
        }
    }
    fw_model_vertex vertex = is_posed ? posed : stored;
    float length = fw_length(vertex.normal);
    vertex.normal = length > 1e-6f && length < 1e6f ? fw_scale(vertex.normal, 1 / length) : fw_v3(0, 0, 1);
    return vertex;
}

static uint16_t short_at(const fw_bytes *file, int64_t offset) {
    fw_reader reader = fw_mdl_at(file, offset);
    return fw_read_u16(&reader);
}

typedef struct strip_group {
    fw_mdl_table corners, indices;
    fw_range vertices; // Its mesh's, in the model
} strip_group;

static bool add_triangle(mesh_reader *self, const strip_group *group, int64_t first, bool is_flipped) {
    const fw_bytes *vtx = &self->files->vtx;
    uint32_t found[3];
    for (int i = 0; i < 3; i++) {
        uint16_t corner = short_at(vtx, fw_mdl_row(&group->indices, first + i));
        found[i] = short_at(vtx, fw_mdl_row(&group->corners, corner) + VTX_CORNER_VERTEX);
        if (corner >= group->corners.count || found[i] >= group->vertices.count) {
            return fw_fail(self->error, "its .vtx is damaged: a triangle names a vertex that is not there");
        }
    }
    if (self->model->indices.count == 3 * FW_MODEL_TRIANGLE_LIMIT) {
        return fw_fail(self->error, "its triangles are over the limit of %d", FW_MODEL_TRIANGLE_LIMIT);
    }
    // They are stored clockwise.
    for (int i = 0; i < 3 && found[0] != found[1] && found[1] != found[2] && found[2] != found[0]; i++) {
        fw_array_push(&self->model->indices, FW_MEM_MODELS, group->vertices.first + found[is_flipped ? i : 2 - i]);
    }
    return true;
}

static bool add_group(mesh_reader *self, int64_t start, fw_range vertices) {
    const fw_bytes *vtx = &self->files->vtx;
    strip_group group = {.vertices = vertices};
    fw_mdl_table strips;
    if (!find_in_vtx(self, start, 0, VTX_CORNER_SIZE, &group.corners) ||
        !find_in_vtx(self, start, VTX_GROUP_INDICES, 2, &group.indices) ||
        !find_in_vtx(self, start, VTX_GROUP_STRIPS, VTX_STRIP_SIZE + self->widening, &strips)) {
        return false;
    }
    int64_t covered = 0;
    for (int64_t i = 0; i < strips.count; i++) {
        int64_t strip = fw_mdl_row(&strips, i);
        int64_t count = fw_mdl_number(vtx, strip), first = fw_mdl_number(vtx, strip + 4);
        bool is_folded = short_at(vtx, strip + VTX_STRIP_FLAGS) & IS_FOLDED;
        if (count < 0 || first < 0 || first + count > group.indices.count) {
            return fw_fail(self->error, "its .vtx is damaged: a strip lies outside its indices");
        }
        if (!take_steps(self, 1 + (is_folded ? count : count / 3))) {
            return false;
        }
        for (int64_t next = 0; next + 3 <= count; next += is_folded ? 1 : 3) {
            if (!add_triangle(self, &group, first + next, is_folded && next % 2)) {
                return false;
            }
        }
        covered += count;
    }
    return covered == group.indices.count || fw_fail(self->error, "its .vtx is damaged: some indices are in no strip");
}

static bool add_mesh(mesh_reader *self, int64_t in_mdl, int64_t in_vtx, int64_t first_of_choice) {
    const fw_bytes *mdl = &self->files->mdl;
    fw_model_data *model = self->model;
    int64_t count = fw_mdl_number(mdl, in_mdl + MDL_MESH_VERTEX_COUNT);
    int64_t first = first_of_choice + fw_mdl_number(mdl, in_mdl + MDL_MESH_VERTICES);
    if (count < 0 || first < 0 || first + count > self->stored_at.count) {
        return fw_fail(self->error, "mesh %u has vertices that its .vvd lacks", model->meshes.count);
    }
    if (model->vertices.count + count > FW_MODEL_VERTEX_LIMIT || model->meshes.count == FW_MODEL_PART_LIMIT) {
        return fw_fail(self->error, "it is over the limit of %d vertices or %d meshes", FW_MODEL_VERTEX_LIMIT,
                       FW_MODEL_PART_LIMIT);
    }
    fw_range vertices = {model->vertices.count, (uint32_t)count};
    for (int64_t i = 0; i < count; i++) {
        fw_array_push(&model->vertices, FW_MEM_MODELS, read_vertex(self, self->stored_at.items[first + i]));
    }
    fw_model_mesh mesh = {{model->indices.count, 0}, (uint32_t)fw_mdl_number(mdl, in_mdl)};
    fw_mdl_table groups;
    bool is_sound =
        find_in_vtx(self, in_vtx, 0, VTX_GROUP_SIZE + self->widening, &groups) && take_steps(self, groups.count);
    for (int64_t i = 0; is_sound && i < groups.count; i++) {
        is_sound = add_group(self, fw_mdl_row(&groups, i), vertices);
    }
    mesh.indices.count = model->indices.count - mesh.indices.first;
    fw_array_push(&model->meshes, FW_MEM_MODELS, mesh);
    return is_sound;
}

static bool add_part(mesh_reader *self, int64_t in_mdl, int64_t in_vtx) {
    const fw_bytes *mdl = &self->files->mdl;
    if (fw_mdl_number(mdl, in_mdl + MDL_PART_CHOICE_COUNT) <= 0) {
        return true;
    }
    int64_t choice = in_mdl + fw_mdl_number(mdl, in_mdl + MDL_PART_CHOICES);
    fw_mdl_table meshes, choices, details, strips = {0};
    if (!fw_mdl_find_table(mdl, choice, MDL_CHOICE_MESHES, MDL_MESH_SIZE, &meshes)) {
        return fw_fail(self->error, "its meshes lie outside the file");
    }
    if (meshes.count == 0) {
        return true;
    }
    if (!find_in_vtx(self, in_vtx, 0, VTX_CHOICE_SIZE, &choices) ||
        !find_in_vtx(self, choices.start, 0, VTX_DETAIL_SIZE, &details) ||
        !find_in_vtx(self, details.start, 0, VTX_MESH_SIZE, &strips)) {
        return false;
    }
    if (choices.count == 0 || details.count == 0 || strips.count != meshes.count) {
        return fw_fail(self->error, "its .vtx has other meshes than it has");
    }
    int64_t first_vertex = fw_mdl_number(mdl, choice + MDL_CHOICE_VERTICES) / VVD_VERTEX_SIZE;
    for (int64_t i = 0; i < meshes.count; i++) {
        if (!add_mesh(self, fw_mdl_row(&meshes, i), fw_mdl_row(&strips, i), first_vertex)) {
            return false;
        }
    }
    return true;
}

static bool add_parts(mesh_reader *self, bool is_widened) {
    fw_model_data *model = self->model;
    model->vertices.count = model->indices.count = model->meshes.count = 0;
    self->widening = is_widened ? VTX_WIDENING : 0;
    self->steps = 0;
    fw_mdl_table parts, strip_parts;
    if (!fw_mdl_find_table(&self->files->mdl, 0, MDL_PARTS, MDL_PART_SIZE, &parts)) {
        return fw_fail(self->error, "its body parts lie outside the file");
    }
    if (!find_in_vtx(self, 0, VTX_PARTS, VTX_PART_SIZE, &strip_parts)) {
        return false;
    }
    if (strip_parts.count != parts.count) {
        return fw_fail(self->error, "its .vtx has other body parts than it has");
    }
    for (int64_t i = 0; i < parts.count; i++) {
        if (!add_part(self, fw_mdl_row(&parts, i), fw_mdl_row(&strip_parts, i))) {
            return false;
        }
    }
    return true;
}

bool fw_read_mdl_meshes(const fw_mdl_files *files, const fw_mdl_pose *pose, fw_model_data *model, fw_error *error) {
    mesh_reader self = {.files = files, .pose = pose, .model = model, .error = error};
    bool may_be_widened = fw_mdl_number(&files->mdl, MDL_VERSION) >= 49;
    bool is_read = order_vertices(&self) && ((may_be_widened && add_parts(&self, true)) || add_parts(&self, false));
    fw_array_free(&self.stored_at);
    return is_read;
}
