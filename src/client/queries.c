// What a game's client hooks may ask about the map that is being played.
#include "base/text.h"
#include "client/client.h"
#include "entity/registry.h"

const void *fw_client_data_of(const fw_client *client, const fw_client_entity *entity, const char *class_name) {
    const fw_entity_class *type =
        entity && entity->data ? fw_find_class(client->desc.registry, entity->classname) : NULL;
    while (type && !fw_name_equal(type->desc.name, class_name)) {
        type = type->base;
    }
    return type ? entity->data : NULL;
}

const fw_player_info *fw_client_player_info(const fw_client *client, fw_entity player) {
    const fw_player_info *info =
        player.index < client->map.roster.count ? &client->map.roster.items[player.index] : NULL;
    return info && !fw_entity_is_none(player) && fw_entity_equal(info->entity, player) ? info : NULL;
}

double fw_client_tick(const fw_client *client) {
    return client->map.own_time;
}

float fw_client_tick_interval(const fw_client *client) {
    return client->map.info.tick_rate > 0 ? (float)(1 / client->map.info.tick_rate) : 0;
}

fw_view fw_client_view(const fw_client *client) {
    return client->camera;
}

fw_trace fw_client_trace(fw_client *client, const fw_sweep *sweep) {
    if (!client->map.mirror.replica || !fw_vec3_is_finite(sweep->start) || !fw_vec3_is_finite(sweep->end)) {
        return (fw_trace){.fraction = 1, .end = sweep->end};
    }
    fw_sweep past_players = *sweep;
    past_players.mask &= ~(uint32_t)FW_CONTENTS_PLAYER;
    return fw_space_trace(&client->map.mirror.space, &past_players, &(fw_trace_filter){0});
}
