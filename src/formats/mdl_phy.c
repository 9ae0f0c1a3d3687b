// A .phy holds a solid for each bone that has one, or one for the whole model. A solid is a tree whose leaves are
// convex pieces.
#include "formats/mdl.h"

#define UNITS_PER_METRE (1 / 0.0254f)

enum {
    FILE_SOLID_COUNT = 8,
    WRAPPER_SIZE = 28, // Of a solid's first header, which older files lack
    SOLID_TREE = 32,
    NODE_SIZE = 28,
    PIECE_BONE = 4, // One more than its index
    PIECE_TRIANGLE_COUNT = 12,
    PIECE_SIZE = 16,
    TRIANGLE_SIZE = 16,
    POINT_SIZE = 16,
    POINT_LIMIT = 1 << 16,
    DEPTH_LIMIT = 2 * FW_MODEL_PIECE_LIMIT,
};

typedef struct phy_reader {
    const fw_bytes *file;
    const fw_mdl_pose *pose; // NULL if the pieces are in the model's space
    fw_model_data *model;
    bool has_too_many;
} phy_reader;

static fw_vec3 read_point(const phy_reader *self, int64_t piece, fw_reader *point) {
    fw_vec3 stored = fw_scale(fw_read_vec3(point), UNITS_PER_METRE);
    fw_vec3 place = {stored.x, stored.z, -stored.y};
    uint32_t bone = (uint32_t)fw_mdl_number(self->file, piece + PIECE_BONE) - 1;
    return self->pose && bone < self->pose->bone_count ? fw_mdl_place(&self->pose->bones[bone], place) : place;
}

// Pieces share their points, so its own are those that its triangles' edges start at.
static bool add_piece(phy_reader *self, int64_t piece) {
    fw_model_data *model = self->model;
    int64_t points = piece + fw_mdl_number(self->file, piece);
    uint32_t triangle_count = (uint32_t)fw_mdl_number(self->file, piece + PIECE_TRIANGLE_COUNT) & 0xffff;
    fw_reader triangles = fw_mdl_at(self->file, piece + PIECE_SIZE);
    uint8_t is_taken[POINT_LIMIT / 8] = {0};
    fw_range range = {model->piece_points.count, 0};
    for (uint32_t word = 0; word < triangle_count * TRIANGLE_SIZE / 4; word++) {
        uint32_t index = fw_read_u32(&triangles) % POINT_LIMIT;
        if (word % 4 == 0 || is_taken[index / 8] >> index % 8 & 1) {
            continue;
        }
        is_taken[index / 8] |= (uint8_t)(1 << index % 8);
        fw_reader point = fw_mdl_at(self->file, points + (int64_t)index * POINT_SIZE);
        fw_array_push(&model->piece_points, FW_MEM_MODELS, read_point(self, piece, &point));
        if (point.overrun) {
            return false;
        }
        range.count++;
    }
    fw_array_push(&model->pieces, FW_MEM_MODELS, range);
    return range.count >= 3 && !triangles.overrun;
}

// One child follows its node, which gives the offset of the other.
static bool add_tree(phy_reader *self, int64_t node, int depth) {
    self->has_too_many |= self->model->pieces.count == FW_MODEL_PIECE_LIMIT || depth == DEPTH_LIMIT;
    if (self->has_too_many) {
        return true;
    }
    fw_reader reader = fw_mdl_at(self->file, node);
    int64_t other = fw_read_i32(&reader), piece = fw_read_i32(&reader);
    if (reader.overrun || other < 0) {
        return false;
    }
    return other == 0 ? add_piece(self, node + piece)
                      : add_tree(self, node + NODE_SIZE, depth + 1) && add_tree(self, node + other, depth + 1);
}

bool fw_read_phy(const fw_bytes *phy, const fw_mdl_pose *pose, fw_model_data *model, fw_error *error) {
    int32_t count = fw_mdl_number(phy, FILE_SOLID_COUNT);
    phy_reader self = {.file = phy, .pose = count > 1 ? pose : NULL, .model = model};
    int64_t solid = fw_mdl_number(phy, 0);
    for (int32_t i = 0; i < count && !self.has_too_many; i++) {
        fw_reader reader = fw_mdl_at(phy, solid);
        size_t size = fw_read_u32(&reader);
        const uint8_t *bytes = fw_read_span(&reader, size);
        if (!bytes || size < WRAPPER_SIZE + SOLID_TREE) {
            return fw_fail(error, "its .phy ends within solid %d", i);
        }
        int64_t start = solid + 4 + (memcmp(bytes, "VPHY", 4) == 0 ? WRAPPER_SIZE : 0);
        if (!add_tree(&self, start + fw_mdl_number(phy, start + SOLID_TREE), 0)) {
            return fw_fail(error, "its .phy is damaged: solid %d has a piece that is empty or outside the file", i);
        }
        solid += 4 + (int64_t)size;
    }
    if (self.has_too_many) {
        model->pieces.count = model->piece_points.count = 0;
    }
    return true;
}
