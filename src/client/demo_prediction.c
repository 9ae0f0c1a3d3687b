#include "client/demo_prediction.h"

#include "client/client.h"

// It is left out if the server has no such class.
static void pack(const fw_schema *schema, fw_layout_kind kind, const fw_entity_class *type, const void *state,
                 const void *data, fw_snapshot *snapshot) {
    for (uint32_t layout = 0; layout < schema->packings.count; layout++) {
        const fw_packing *packing = &schema->packings.items[layout];
        if (packing->layout.type == type && packing->layout.kind == kind) {
            uint32_t *words = fw_snapshot_add(snapshot, schema, snapshot->updates.count, layout);
            fw_pack_state(packing, state, data, &snapshot->texts, words);
            return;
        }
    }
}

void fw_pack_prediction(const fw_client *client, fw_stamp stamp, fw_snapshot *snapshot) {
    const fw_prediction *prediction = &client->map.prediction;
    const fw_schema *schema = fw_replica_schema(client->map.mirror.replica);
    fw_snapshot_clear(snapshot);
    snapshot->stamp = stamp;
    pack(schema, FW_LAYOUT_OWNER, fw_find_class(client->desc.registry, "player"),
         &(fw_owner_state){.player = prediction->player, .handling = prediction->handling}, prediction->fields,
         snapshot);
    for (uint32_t i = 0; i < prediction->flights.count; i++) {
        const fw_flight *flight = &prediction->flights.items[i];
        const fw_projectile *shared = &flight->shared;
        fw_projectile_state before = {.pose = flight->previous_pose, .model = ""};
        fw_projectile_state after = {shared->pose, shared->velocity, shared->age, .entity = shared->entity,
                                     .model = shared->model ? shared->model : ""};
        pack(schema, FW_LAYOUT_PROJECTILE, flight->type, &before, flight->type->defaults, snapshot);
        pack(schema, FW_LAYOUT_PROJECTILE, flight->type, &after, shared->data, snapshot);
    }
}

static void add_flight(fw_prediction *prediction, const fw_packing *packing, const uint32_t *words,
                       const fw_texts *texts, fw_pose before) {
    const fw_entity_class *type = packing->layout.type;
    fw_flight *flight = type ? fw_flights_add(&prediction->flights) : NULL;
    if (!flight) {
        return;
    }
    size_t size = type->desc.size;
    void *data = size ? memcpy(fw_arena_alloc(&prediction->flight_data, size), type->defaults, size) : NULL;
    fw_projectile_state state;
    fw_unpack_state(packing, words, texts, &state, data);
    *flight = (fw_flight){{state.entity, data, state.pose, state.velocity, state.age, false,
                           fw_arena_strdup(&prediction->flight_data, state.model)},
                          type,
                          before};
}

void fw_unpack_prediction(fw_client *client, fw_snapshot *snapshot, fw_texts *texts) {
    fw_prediction *prediction = &client->map.prediction;
    const fw_schema *schema = fw_replica_schema(client->map.mirror.replica);
    if (!fw_client_is_playing(client)) {
        return;
    }
    prediction->flights.count = 0;
    fw_arena_reset(&prediction->flight_data);
    fw_projectile_state before = {0};
    for (uint32_t i = 0, projectiles = 0; i < snapshot->updates.count && !snapshot->updates.items[i].is_absent; i++) {
        const fw_update *update = &snapshot->updates.items[i];
        const fw_packing *packing = &schema->packings.items[update->layout];
        uint32_t *words = snapshot->words.items + update->first_word;
        fw_move_texts(packing, words, &snapshot->texts, texts);
        if (packing->layout.kind == FW_LAYOUT_OWNER) {
            bool is_player = packing->layout.type == fw_find_class(client->desc.registry, "player");
            fw_owner_state owner;
            fw_unpack_state(packing, words, texts, &owner, is_player ? prediction->fields : NULL);
            prediction->player = owner.player;
            prediction->handling = owner.handling;
        } else if (packing->layout.kind == FW_LAYOUT_PROJECTILE) {
            if (projectiles++ % 2 == 0) {
                fw_unpack_state(packing, words, texts, &before, NULL);
            } else {
                add_flight(prediction, packing, words, texts, before.pose);
            }
        }
    }
    fw_client_list_flights(client, 1);
}
