// What the moving brush classes share.
#pragma once

#include "classes/shorthand.h"
#include "classes/stock.h"

// A straight slide or a turn from a home pose, in the parent's frame. Position 0 is home and 1 is the far end.
typedef struct fw_stroke {
    fw_pose home, offset;
} fw_stroke;

// The table rows for a member `stroke`.
#define FW_STROKE_FIELDS(owner)                                                                                        \
    FW_VEC3(owner, stroke.home.origin, .flags = FW_READ_ONLY),                                                         \
        FW_ANGLES(owner, stroke.home.angles, .flags = FW_READ_ONLY),                                                   \
        FW_VEC3(owner, stroke.offset.origin, .flags = FW_READ_ONLY),                                                   \
        FW_ANGLES(owner, stroke.offset.angles, .flags = FW_READ_ONLY)

// From where the entity is now, along a direction in the world.
fw_stroke fw_sliding_stroke(fw_self self, fw_angles direction, float distance);
fw_pose fw_stroke_pose(const fw_stroke *stroke, float position);
// Sets off at `speed`, in units or degrees a second. The class's `arrived` hears of the end.
void fw_stroke_go(fw_self self, const fw_stroke *stroke, float position, float speed);
// The `reparented` callback of a class whose struct starts with its stroke.
void fw_stroke_reparented(fw_self self, fw_pose old_local_pose);

// How far the entity's brushes reach from end to end along a direction in the world.
float fw_size_along(fw_self self, fw_angles direction);
void fw_crush(fw_self self, fw_entity victim, float amount);
// A blank name is silence.
void fw_start_sound(fw_self self, const char *name, fw_sound_repeat repeat);
void fw_end_sound(fw_self self, const char *name);
// The `usable` callback of a class that only the input Use works.
bool fw_never_usable(fw_self self);
