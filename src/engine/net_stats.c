#include "engine/internal.h"

fw_net_readout fw_engine_net_readout(const fw_engine *engine) {
    fw_net_readout readout = {.tick_rate = fw_server_tick_rate(engine->server)};
    if (engine->client) {
        readout.client.commands = engine->client->stats.commands;
        readout.client.snapshots = engine->client->stats.snapshots;
    }
    return readout;
}
