// Doors, lifts and traps, told apart by their classes and fields.
#include "nav.h"

#define LEAST_LIFT_WIDTH 40.0f
#define LEAST_LIFT_TRAVEL 32.0f

static bool is_a(const arena_nav *nav, fw_entity entity, const char *class_name) {
    return !fw_entity_is_none(fw_self_of(nav->world, entity, class_name).entity);
}

static bool read_vector(const arena_nav *nav, fw_entity entity, const char *name, fw_vec3 *vector) {
    fw_value value = fw_get_field(nav->world, entity, name);
    if (value.type == FW_TYPE_VEC3) {
        *vector = value.vector;
    }
    return value.type == FW_TYPE_VEC3;
}

static bool is_positive(const arena_nav *nav, fw_entity entity, const char *name) {
    fw_value value = fw_get_field(nav->world, entity, name);
    return value.type == FW_TYPE_FLOAT && value.number > 0;
}

// Whatever slides straight up, and is wide enough to stand on.
static bool note_lift(arena_nav *nav, fw_entity entity) {
    fw_vec3 home = {0}, way = {0};
    if (read_vector(nav, entity, "home", &home) && read_vector(nav, entity, "away", &way)) {
        way = fw_sub(way, home);
    } else if (!read_vector(nav, entity, "stroke.home.origin", &home) ||
               !read_vector(nav, entity, "stroke.offset.origin", &way)) {
        return false;
    }
    fw_bounds box = fw_world_bounds(nav->world, entity);
    fw_vec3 size = fw_sub(box.max, box.min);
    if (way.z < LEAST_LIFT_TRAVEL || fw_length(arena_flat(way)) > 1 || fw_min(size.x, size.y) < LEAST_LIFT_WIDTH ||
        nav->lift_count == ARENA_LIFT_LIMIT) {
        return false;
    }
    nav->lifts[nav->lift_count++] = (arena_lift){entity, home.z, way.z};
    return true;
}

static bool is_trapdoor(const arena_nav *nav, fw_entity door) {
    fw_bounds box = fw_world_bounds(nav->world, door);
    fw_vec3 size = fw_sub(box.max, box.min);
    return size.z < fw_min(size.x, size.y);
}

static arena_role role_of(arena_nav *nav, fw_entity entity, const fw_common *common) {
    if (is_positive(nav, entity, is_a(nav, entity, "q3_trigger_hurt") ? "dmg" : "damage") &&
        fw_name_matches("trigger_hurt", common->classname)) {
        return ARENA_HAZARD;
    }
    if (common->solid != FW_SOLID_BLOCKS || !(common->has_brushes || common->has_model_shape)) {
        return ARENA_PLAIN;
    }
    if (note_lift(nav, entity)) {
        return ARENA_LIFT;
    }
    if (is_a(nav, entity, "q3_func_door")) {
        return *common->name || common->health > 0 || is_trapdoor(nav, entity) ? ARENA_PLAIN : ARENA_PASSABLE;
    }
    if (is_a(nav, entity, "any_door")) {
        return is_trapdoor(nav, entity) ? ARENA_PLAIN : ARENA_PASSABLE;
    }
    return is_a(nav, entity, "func_train") || is_a(nav, entity, "func_pendulum") ? ARENA_PASSABLE : ARENA_PLAIN;
}

// A named Quake 3 door is a wall, unless walking into a trigger opens it.
static void follow_wires(arena_nav *nav, fw_entity trigger, const char *target) {
    fw_entity found[32];
    int count = fw_find_all(nav->world, target, NULL, found, ARENA_COUNT(found));
    for (int i = 0; i < count && i < ARENA_COUNT(found); i++) {
        uint8_t *role = &nav->roles[found[i].index];
        if (is_a(nav, found[i], "target_kill")) {
            nav->roles[trigger.index] = ARENA_HAZARD;
        } else if (is_a(nav, found[i], "q3_func_door") && *role == ARENA_PLAIN && !is_trapdoor(nav, found[i])) {
            *role = ARENA_PASSABLE;
        }
    }
}

void arena_note_fixtures(arena_nav *nav) {
    for (fw_entity at = FW_NO_ENTITY; !fw_entity_is_none(at = fw_next_entity(nav->world, at));) {
        nav->roles[at.index] = (uint8_t)role_of(nav, at, fw_common_of(nav->world, at));
    }
    for (fw_entity at = FW_NO_ENTITY; !fw_entity_is_none(at = fw_next_entity(nav->world, at));) {
        const fw_common *common = fw_common_of(nav->world, at);
        if (*common->target && is_a(nav, at, "q3_trigger_multiple")) {
            follow_wires(nav, at, common->target);
        }
    }
}

bool arena_is_passable(fw_entity solid, void *nav) {
    const arena_nav *graph = nav;
    return graph->roles[solid.index] == ARENA_PASSABLE || fw_player_of(graph->world, solid);
}

int arena_lift_number(const arena_nav *nav, fw_entity entity) {
    for (int i = 0; i < nav->lift_count && nav->roles[entity.index] == ARENA_LIFT; i++) {
        if (fw_entity_equal(nav->lifts[i].entity, entity)) {
            return i;
        }
    }
    return -1;
}

bool arena_lift_is_down(const arena_nav *nav, int lift) {
    const fw_common *common = fw_common_of(nav->world, nav->lifts[lift].entity);
    return !common || common->local_pose.origin.z < nav->lifts[lift].bottom + 4;
}
