// A model that is not a static prop is stored a quarter turn, and perhaps more, away from how its sequences show it.
#include "base/turn.h"
#include "formats/mdl.h"
#include "formats/vtf_pixels.h"

enum {
    HEADER_FLAGS = 152,
    HEADER_BONES = 156,
    HEADER_ANIMATIONS = 180,
    HEADER_SEQUENCES = 188,
    IS_STATIC_PROP = 0x10,

    BONE_SIZE = 216,
    BONE_PARENT = 4,
    BONE_POSITION = 32,

    SEQUENCE_SIZE = 212,
    SEQUENCE_ANIMATIONS = 60,

    ANIMATION_SIZE = 100,
    ANIMATION_FLAGS = 12,
    ANIMATION_BLOCK = 52, // Then the offset of its tracks
    ANIMATION_SECTIONS = 80,
    IS_ADDED = 0x04,
    IS_STORED_BY_FRAME = 0x40,

    HAS_FIXED_POSITION = 0x01,
    HAS_SHORT_TURN = 0x02,
    HAS_MOVING_POSITION = 0x04,
    HAS_MOVING_TURN = 0x08,
    HAS_LONG_TURN = 0x20,
};

typedef struct bone {
    int32_t parent;
    fw_mdl_transform local, from_stored;
    fw_vec3 radians, position_step, radians_step; // A track counts steps from the bone's own position and radians
} bone;

// Three parts of a unit quaternion, the last perhaps a bit shorter, and the sign of the fourth.
static fw_axes read_packed_turn(fw_reader *track, int bits, int last_bits) {
    uint64_t packed = fw_read_u32(track);
    packed |= (uint64_t)(bits > 16 ? fw_read_u32(track) : fw_read_u16(track)) << 32;
    float parts[3];
    for (int i = 0; i < 3; i++) {
        int width = i < 2 ? bits : last_bits;
        parts[i] = (float)(packed & ((UINT64_C(1) << width) - 1)) / (float)(1 << (width - 1)) - 1;
        packed >>= width;
    }
    fw_vec3 axis = {parts[0], parts[1], parts[2]};
    float w = sqrtf(fw_max(1 - fw_dot(axis, axis), 0));
    return fw_turn_to_axes((fw_turn){axis, packed & 1 ? -w : w});
}

// Three offsets, each to runs of values; the first value follows the first run's two counts.
static fw_vec3 read_first_values(fw_reader *track, fw_vec3 rest, fw_vec3 step) {
    size_t base = track->position;
    float values[3];
    for (int i = 0; i < 3; i++) {
        size_t offset = fw_read_u16(track);
        fw_reader value = fw_reader_slice(track, base + offset + 2, 2);
        values[i] = fw_vec3_at(rest, i) + (offset ? (float)(int16_t)fw_read_u16(&value) * fw_vec3_at(step, i) : 0);
    }
    return fw_v3(values[0], values[1], values[2]);
}

static float degrees_of(float radians) {
    return fabsf(radians) < 1000 ? radians / FW_RADIANS_PER_DEGREE : 0;
}

static void read_track(fw_reader track, uint8_t flags, bone *moved) {
    if (flags & (HAS_SHORT_TURN | HAS_LONG_TURN)) {
        moved->local.axes = flags & HAS_LONG_TURN ? read_packed_turn(&track, 21, 21) : read_packed_turn(&track, 16, 15);
    } else if (flags & HAS_MOVING_TURN) {
        fw_vec3 radians = read_first_values(&track, moved->radians, moved->radians_step);
        moved->local.axes = fw_angles_to_axes(
            (fw_angles){.pitch = degrees_of(radians.y), .yaw = degrees_of(radians.z), .roll = degrees_of(radians.x)});
    }
    if (flags & HAS_FIXED_POSITION) {
        moved->local.origin.x = fw_half_to_float(fw_read_u16(&track));
        moved->local.origin.y = fw_half_to_float(fw_read_u16(&track));
        moved->local.origin.z = fw_half_to_float(fw_read_u16(&track));
    } else if (flags & HAS_MOVING_POSITION) {
        moved->local.origin = read_first_values(&track, moved->local.origin, moved->position_step);
    }
}

// Zero if they are in another file, or of a kind that is not read. The bones then stay at rest.
static int64_t find_first_tracks(const fw_bytes *mdl) {
    fw_mdl_table sequences, animations;
    fw_mdl_find_table(mdl, 0, HEADER_SEQUENCES, SEQUENCE_SIZE, &sequences);
    fw_mdl_find_table(mdl, 0, HEADER_ANIMATIONS, ANIMATION_SIZE, &animations);
    fw_reader blend = fw_mdl_at(mdl, sequences.start + fw_mdl_number(mdl, sequences.start + SEQUENCE_ANIMATIONS));
    uint16_t index = fw_read_u16(&blend);
    int64_t animation = fw_mdl_row(&animations, index);
    if (sequences.count == 0 || index >= animations.count ||
        fw_mdl_number(mdl, animation + ANIMATION_FLAGS) & (IS_ADDED | IS_STORED_BY_FRAME)) {
        return 0;
    }
    int32_t sections = fw_mdl_number(mdl, animation + ANIMATION_SECTIONS);
    int64_t block = animation + (sections ? sections : ANIMATION_BLOCK);
    int32_t offset = fw_mdl_number(mdl, block + 4);
    return fw_mdl_number(mdl, block) == 0 && offset != 0 ? animation + offset : 0;
}

static void take_first_frame(const fw_bytes *mdl, bone *bones, uint32_t count) {
    int64_t place = find_first_tracks(mdl);
    for (uint32_t i = 0; place != 0 && i < count; i++) {
        fw_reader track = fw_mdl_at(mdl, place);
        uint8_t index = fw_read_u8(&track), flags = fw_read_u8(&track);
        uint16_t next = fw_read_u16(&track);
        if (index < count) {
            read_track(track, flags, &bones[index]);
        }
        place = next ? place + next : 0;
    }
}

static bone read_bone(const fw_bytes *mdl, int64_t start) {
    bone read = {.parent = fw_mdl_number(mdl, start + BONE_PARENT)};
    fw_reader reader = fw_mdl_at(mdl, start + BONE_POSITION);
    read.local.origin = fw_read_vec3(&reader);
    fw_vec3 axis = fw_read_vec3(&reader);
    read.local.axes = fw_turn_to_axes((fw_turn){axis, fw_read_f32(&reader)});
    read.radians = fw_read_vec3(&reader);
    read.position_step = fw_read_vec3(&reader);
    read.radians_step = fw_read_vec3(&reader);
    float m[12];
    for (int i = 0; i < 12; i++) {
        m[i] = fw_read_f32(&reader);
    }
    read.from_stored =
        (fw_mdl_transform){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[3], m[7], m[11]}};
    return read;
}

static fw_mdl_transform chained(const fw_mdl_transform *outer, const fw_mdl_transform *inner) {
    return (fw_mdl_transform){{fw_rotate(&outer->axes, inner->axes.forward), fw_rotate(&outer->axes, inner->axes.left),
                               fw_rotate(&outer->axes, inner->axes.up)},
                              fw_mdl_place(outer, inner->origin)};
}

bool fw_read_mdl_pose(const fw_bytes *mdl, fw_mdl_pose *pose, fw_error *error) {
    fw_mdl_table table;
    if (!fw_mdl_find_table(mdl, 0, HEADER_BONES, BONE_SIZE, &table)) {
        return fw_fail(error, "its bones lie outside the file");
    }
    if (table.count > FW_MDL_BONE_LIMIT) {
        return fw_fail(error, "%d bones is over the limit of %d", (int)table.count, FW_MDL_BONE_LIMIT);
    }
    uint32_t count = pose->bone_count = fw_mdl_number(mdl, HEADER_FLAGS) & IS_STATIC_PROP ? 0 : (uint32_t)table.count;
    bone bones[FW_MDL_BONE_LIMIT];
    for (uint32_t i = 0; i < count; i++) {
        bones[i] = read_bone(mdl, fw_mdl_row(&table, i));
        if (bones[i].parent >= (int32_t)i) {
            return fw_fail(error, "bone %u comes before its parent", i);
        }
    }
    take_first_frame(mdl, bones, count);
    for (uint32_t i = 0; i < count; i++) {
        pose->bones[i] = bones[i].parent < 0 ? bones[i].local : chained(&pose->bones[bones[i].parent], &bones[i].local);
        pose->skins[i] = chained(&pose->bones[i], &bones[i].from_stored);
    }
    return true;
}
