// The `rcon` command, which uses another server's remote console.
#include "engine/internal.h"
#include "engine/remote.h"
#include "net/rcon_client.h"

typedef struct fw_rcon_visit {
    fw_convar *address;
    fw_rcon_client *client; // NULL between visits
    char host[FW_CONSOLE_VALUE_SIZE];
} fw_rcon_visit;

void fw_start_rcon_command(fw_engine *engine) {
    engine->rcon_visit = FW_NEW(FW_MEM_NET, fw_rcon_visit);
    engine->rcon_visit->address = fw_add_convar(
        engine->console,
        &(fw_convar_desc){"rcon_address", "", .help = "The HOST[:PORT] that rcon goes to; empty is the joined server"});
}

void fw_stop_rcon_command(fw_engine *engine) {
    if (engine->rcon_visit) {
        fw_rcon_client_free(engine->rcon_visit->client);
    }
    fw_free(engine->rcon_visit);
}

void fw_poll_rcon_command(fw_engine *engine) {
    fw_rcon_visit *visit = engine->rcon_visit;
    if (visit->client && !fw_rcon_client_poll(visit->client, engine->network.clock)) {
        fw_rcon_client_free(visit->client);
        visit->client = NULL;
    }
}

static bool send_command(const fw_engine_call *call) {
    fw_engine *engine = call->engine;
    fw_rcon_visit *visit = engine->rcon_visit;
    const char *host =
        *fw_convar_text(visit->address) ? fw_convar_text(visit->address) : fw_engine_server_address(engine);
    const char *password = fw_convar_text(fw_find_convar(engine->console, "rcon_password"));
    if (!*call->raw) {
        return false;
    }
    if (!*host || !*password) {
        fw_warn("rcon: %s", *host ? "set rcon_password first" : "join a server or set rcon_address first");
        return true;
    }
    if (!visit->client) {
        fw_copy_text(visit->host, sizeof visit->host, host);
        visit->client = fw_rcon_client_start(host, FW_LAN_FIRST_PORT, password, engine->network.clock);
    }
    if (strcmp(visit->host, host) != 0) {
        fw_warn("rcon: not sent, as %s has yet to answer", visit->host);
    } else if (!fw_rcon_client_add(visit->client,
                                   call->count == 1 && *call->raw == '"' ? call->arguments[0] : call->raw)) {
        fw_warn("rcon: not sent, as it is too long or too many commands wait");
    }
    return true;
}

const fw_engine_command fw_rcon_commands[] = {
    {"rcon", "COMMAND", "run it on a server's remote console, with rcon_password", .run = send_command},
    {0},
};
