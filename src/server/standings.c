// What every client knows of how each player is doing: team, score and ping.
#include <stdlib.h>

#include "server/server.h"

#define PING_PERIOD 4.0f

void fw_set_score(fw_world *world, fw_entity player, int score, int deaths) {
    fw_server_player *found = fw_server_player_of(world, player);
    if (found && (found->info.score != score || found->info.deaths != deaths)) {
        found->info.score = score;
        found->info.deaths = deaths;
        fw_announce_player(world->desc.server, found, false);
    }
}

// Each change goes to every client, so players take turns, and a small one is not told.
static int ping_to_show(const fw_world *world, const fw_server_player *player) {
    int shown = player->info.ping;
    if (!player->feed || !player->feed->channel ||
        (world->tick + player->info.entity.index) % (int64_t)(PING_PERIOD * world->desc.tick_rate) != 0) {
        return shown;
    }
    int ping = (int)(1000 * fw_channel_stats_of(player->feed->channel).round_trip + 0.5);
    return shown == 0 || abs(ping - shown) > 4 + shown / 10 ? ping : shown;
}

void fw_update_standing(fw_server *server, fw_server_player *player) {
    int team = fw_record_at(server->world, player->info.entity.index)->common.team;
    int ping = ping_to_show(server->world, player);
    if (team != player->info.team || ping != player->info.ping) {
        player->info.team = team;
        player->info.ping = ping;
        fw_announce_player(server, player, false);
    }
}
