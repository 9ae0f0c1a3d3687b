#include "collide/collision.h"

#include "base/os.h"
#include "collide/queries.h"

struct fw_collision {
    const fw_queries *queries;
    uint32_t model_count;
    fw_solids models[];
};

typedef struct build {
    fw_collision *collision;
    const fw_level *level;
    bool skip_triangles, world_turns;
} build;

static void build_model(void *user, uint32_t model) {
    const build *work = user;
    fw_solids_build(&work->collision->models[model], work->level, model, work->skip_triangles,
                    model != 0 || work->world_turns);
}

fw_collision *fw_collision_build(const fw_level *level, const fw_collision_options *options) {
    const fw_collision_options chosen = options ? *options : (fw_collision_options){0};
    fw_collision *collision = fw_alloc(FW_MEM_COLLISION, sizeof *collision + level->models.count * sizeof(fw_solids));
    const fw_queries *wide = !chosen.portable && fw_os_has_avx2() ? fw_avx2_queries() : NULL;
    collision->queries = wide ? wide : fw_portable_queries();
    collision->model_count = level->models.count;
    build work = {collision, level, chosen.skip_triangles, chosen.world_turns};
    fw_job_group group = {0};
    fw_jobs_submit(chosen.jobs, &group, build_model, &work, collision->model_count);
    fw_jobs_wait(chosen.jobs, &group);
    return collision;
}

void fw_collision_destroy(fw_collision *collision) {
    for (uint32_t i = 0; collision && i < collision->model_count; i++) {
        fw_solids_free(&collision->models[i]);
    }
    fw_free(collision);
}

const char *fw_collision_path(const fw_collision *collision) {
    return collision->queries->name;
}

fw_trace fw_trace_world(const fw_collision *collision, const fw_sweep *sweep) {
    return collision->queries->trace(&collision->models[0], NULL, sweep);
}

uint32_t fw_world_contents(const fw_collision *collision, fw_vec3 point) {
    return collision->queries->contents(&collision->models[0], NULL, point);
}

static fw_placement placement_of(const fw_pose *pose) {
    fw_placement placement = {.origin = pose->origin, .turned = !fw_angles_are_zero(pose->angles)};
    if (placement.turned) {
        placement.axes = fw_angles_to_axes(pose->angles);
    }
    return placement;
}

fw_trace fw_trace_model(const fw_collision *collision, uint32_t model, const fw_pose *pose, const fw_sweep *sweep) {
    fw_placement placement = placement_of(pose);
    return collision->queries->trace(&collision->models[model], &placement, sweep);
}

uint32_t fw_model_contents(const fw_collision *collision, uint32_t model, const fw_pose *pose, fw_vec3 point) {
    fw_placement placement = placement_of(pose);
    return collision->queries->contents(&collision->models[model], &placement, point);
}

// A model of one brush, so that a box follows the same rules as everything else.
fw_trace fw_trace_box(fw_bounds box, uint32_t contents, const fw_sweep *sweep) {
    fw_bounds swept = fw_bounds_add_point((fw_bounds){sweep->start, sweep->start}, sweep->end);
    swept = fw_bounds_expand((fw_bounds){fw_add(swept.min, sweep->box.min), fw_add(swept.max, sweep->box.max)}, 1);
    if (!fw_bounds_overlap(swept, box) && fw_sweep_magnitude(sweep) < FW_MAGNITUDE_LIMIT) {
        return (fw_trace){.fraction = 1, .end = sweep->end};
    }
    fw_vec3 size = fw_sub(box.max, box.min);
    union {
        fw_packed_brush brush;
        char room[sizeof(fw_packed_brush) + sizeof(fw_plane_block)];
    } packed = {.brush = {.origin = box.min, .contents = contents, .block_count = 1}};
    packed.brush.blocks[0] = (fw_plane_block){
        .normal = {{-1, 1}, {0, 0, -1, 1}, {0, 0, 0, 0, -1, 1}},
        .distance = {0, size.x, 0, size.y, 0, size.z, FW_NO_PLANE, FW_NO_PLANE},
    };
    fw_tree_node root = {
        .bounds = {{{box.min.x}, {box.min.y}, {box.min.z}}, {{box.max.x}, {box.max.y}, {box.max.z}}},
        .contents = {contents},
        .children = {FW_TREE_LEAF},
    };
    return fw_portable_queries()->trace(&(fw_solids){.nodes = &root, .brushes = &packed.brush}, NULL, sweep);
}

void fw_trace_merge(fw_trace *nearest, const fw_trace *other) {
    bool start_solid = nearest->start_solid || other->start_solid;
    bool traps = other->all_solid && !nearest->all_solid;
    bool only_finding = other->start_solid && !nearest->start_solid && nearest->fraction == 1;
    if (other->fraction < nearest->fraction || traps || only_finding) {
        *nearest = *other;
    }
    nearest->start_solid = start_solid;
}
