// Waking and stopping props, from the console and by an entity's request.
#include "engine/internal.h"
#include "server/props.h"

typedef void prop_action(fw_world *world, fw_entity entity);

// With no target, on every prop.
static void act_on(fw_world *world, const char *target, const fw_signal *context, prop_action *action) {
    if (!*target) {
        for (fw_entity entity = FW_NO_ENTITY; (entity = fw_next_entity(world, entity)).generation;) {
            action(world, entity);
        }
        return;
    }
    int count = fw_find_all(world, target, context, NULL, 0);
    fw_entity *found = FW_NEW_ARRAY(FW_MEM_PROPS, fw_entity, count);
    fw_find_all(world, target, context, found, count);
    for (int i = 0; i < count; i++) {
        action(world, found[i]);
    }
    fw_free(found);
}

static bool run_action(const fw_engine_call *call, prop_action *action) {
    fw_entity player = call->player ? call->player->shared.entity : FW_NO_ENTITY;
    if (call->count <= 1) {
        act_on(call->world, call->count ? call->arguments[0] : "", &(fw_signal){.caller = player, .activator = player},
               action);
    }
    return call->count <= 1;
}

static bool wake(const fw_engine_call *call) {
    return run_action(call, fw_wake_physics);
}

static bool put_to_sleep(const fw_engine_call *call) {
    return run_action(call, fw_sleep_physics);
}

static bool print_status(const fw_engine_call *call) {
    const fw_server *server = call->engine->server;
    const fw_rigid_scene *scene = server->props ? server->props->scene : &(fw_rigid_scene){0};
    uint32_t awake = 0, joints = 0;
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        awake += scene->awake.items[i] != 0;
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        joints += scene->joints.items[i].bodies[0] != 0;
    }
    fw_print("props %u awake %u contacts %u constraints %u sections_with_hulls %u of %u",
             server->props ? server->props->prop_count : 0, awake, scene->contacts.count, joints,
             fw_resident_hull_sections(server), call->world->desc.level->sections.count);
    return true;
}

bool fw_answer_physics_request(fw_engine *engine, const fw_request *request) {
    prop_action *action = fw_name_equal(request->kind, "phys_wake")    ? fw_wake_physics
                          : fw_name_equal(request->kind, "phys_sleep") ? fw_sleep_physics
                                                                       : NULL;
    if (action && *request->payload) {
        act_on(engine->server->world, request->payload,
               &(fw_signal){.caller = request->caller, .activator = request->activator}, action);
    } else if (action) {
        action(engine->server->world, request->caller);
    }
    return action;
}

const fw_engine_command fw_physics_commands[] = {
    {"phys_wake", "[TARGET]", "wake those props, or all", wake, FW_NEEDS_WORLD, FW_CVAR_CHEAT},
    {"phys_sleep", "[TARGET]", "stop those props where they are, or all", put_to_sleep, FW_NEEDS_WORLD, FW_CVAR_CHEAT},
    {"phys_status", "", "count props, contacts, constraints and the sections that have hulls", print_status,
     FW_NEEDS_WORLD, 0},
    {0},
};
