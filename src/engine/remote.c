#include "engine/remote.h"

void fw_start_remote(fw_engine *engine) {
    fw_start_queries(engine);
    fw_start_lan(engine);
    fw_start_rcon(engine);
    fw_start_rcon_command(engine);
}

void fw_stop_remote(fw_engine *engine) {
    fw_stop_rcon_command(engine);
    fw_stop_rcon(engine);
    fw_stop_lan(engine);
    fw_stop_queries(engine);
}

void fw_serve_remote(fw_engine *engine) {
    fw_serve_rcon(engine);
    fw_poll_rcon_command(engine);
    fw_poll_lan(engine);
}
