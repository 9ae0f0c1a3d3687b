#include "sim/flights.h"

#include "console/mistakes.h"
#include "sim/player_command.h"

fw_flight *fw_flights_add(fw_flights *flights) {
    if (flights->count == FW_PROJECTILE_LIMIT) {
        return NULL;
    }
    flights->items = flights->items ? flights->items : FW_NEW_ARRAY(FW_MEM_ENTITIES, fw_flight, FW_PROJECTILE_LIMIT);
    flights->items[flights->count] = (fw_flight){0};
    return &flights->items[flights->count++];
}

fw_projectile *fw_move_launch(fw_player_move *move, const char *classname) {
    const fw_command_context *context = move->context;
    const fw_entity_class *type = fw_find_class(context->registry, classname);
    bool can_fly = type && type->desc.simulate && !(type->desc.flags & FW_CLASS_ABSTRACT);
    if (!can_fly) {
        fw_console_warn_once(context->console, classname,
                             type ? "cannot be launched: it is abstract, or has no `simulate`"
                                  : "cannot be launched: there is no such class");
        return NULL;
    }
    fw_flight *flight = fw_flights_add(context->flights);
    if (!flight) {
        return NULL;
    }
    flight->type = type;
    flight->shared.model = "";
    flight->shared.pose = (fw_pose){fw_move_eye(move), move->command.view_angles};
    if (!context->create_projectile(context->owner, move->player, flight)) {
        context->flights->count--;
        return NULL;
    }
    return &flight->shared;
}

void fw_flights_simulate(fw_flights *flights, fw_player_move *move) {
    for (uint32_t i = 0; i < flights->count; i++) {
        fw_flight *flight = &flights->items[i];
        if (!flight->shared.finished) {
            flight->previous_pose = flight->shared.pose;
            flight->type->desc.simulate(&flight->shared, move);
            flight->shared.age += flight->shared.age < INT32_MAX;
        }
    }
}

void fw_flights_drop_finished(fw_flights *flights) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < flights->count; i++) {
        if (!flights->items[i].shared.finished) {
            flights->items[kept++] = flights->items[i];
        }
    }
    flights->count = kept;
}

void fw_flights_free(fw_flights *flights) {
    fw_free(flights->items);
    *flights = (fw_flights){0};
}
