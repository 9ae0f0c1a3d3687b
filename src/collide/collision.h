// Traces and contents queries against a level's models. Once built it never changes, so any thread may query it.
// Queries allocate nothing, and give the same bits on the AVX2 and the portable path.
#pragma once

#include "base/jobs.h"
#include "level/level.h"

typedef struct fw_collision fw_collision;

typedef struct fw_collision_options {
    fw_jobs *jobs;
    bool portable;       // Do not use AVX2, even if the processor has it
    bool skip_triangles; // Brushes only
    bool world_turns;    // Model 0 too will be traced at a pose
} fw_collision_options;

// The level must outlive the result.
fw_collision *fw_collision_build(const fw_level *level, const fw_collision_options *options);
void fw_collision_destroy(fw_collision *collision);
// The path that its queries take: "avx2" or "portable".
const char *fw_collision_path(const fw_collision *collision);

// Against model 0. A hit's entity is FW_WORLD_ENTITY.
fw_trace fw_trace_world(const fw_collision *collision, const fw_sweep *sweep);
uint32_t fw_world_contents(const fw_collision *collision, fw_vec3 point);

// Against one model, moved and rotated to `pose`. The swept box stays aligned with the world's axes, and the result is
// in world space. The caller fills in the entity.
fw_trace fw_trace_model(const fw_collision *collision, uint32_t model, const fw_pose *pose, const fw_sweep *sweep);
uint32_t fw_model_contents(const fw_collision *collision, uint32_t model, const fw_pose *pose, fw_vec3 point);

// Against an axis-aligned box of the given contents, such as a player's hull. The caller fills in the entity.
fw_trace fw_trace_box(fw_bounds box, uint32_t contents, const fw_sweep *sweep);

// Folds another result of the same sweep into `nearest`: the earlier hit wins, the first on a tie, and either may
// make it start in solid.
void fw_trace_merge(fw_trace *nearest, const fw_trace *other);
