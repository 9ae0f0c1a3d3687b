// The list of servers on the local network.
#include "engine/internal.h"
#include "engine/remote.h"

typedef struct fw_lan {
    fw_convar *addresses;
    fw_lan_search search;
    char game[FW_QUERY_TEXT_SIZE];
    bool is_to_be_printed;
} fw_lan;

void fw_start_lan(fw_engine *engine) {
    fw_lan *lan = engine->lan = FW_NEW(FW_MEM_NET, fw_lan);
    lan->addresses = fw_add_convar(
        engine->console,
        &(fw_convar_desc){"cl_lan_addresses", "255.255.255.255 127.0.0.1",
                          "The IP addresses that the LAN list asks, each on ports 27015 to 27020 unless it has a :PORT",
                          .flags = FW_CVAR_ARCHIVE});
    fw_copy_line(lan->game, sizeof lan->game, fw_engine_game_name(engine));
    lan->search = (fw_lan_search){.folder = FW_QUERY_FOLDER, .game = lan->game};
}

void fw_stop_lan(fw_engine *engine) {
    if (engine->lan) {
        fw_lan_search_clear(&engine->lan->search);
    }
    fw_free(engine->lan);
}

bool fw_engine_search_lan(fw_engine *engine, fw_error *error) {
    fw_lan_search *search = &engine->lan->search;
    fw_lan_search_clear(search);
    if (!fw_lan_search_aim(search, fw_convar_text(engine->lan->addresses), error)) {
        return fw_fail(error, "cl_lan_addresses: %s", error->message);
    }
    if (search->targets.count == 0) {
        return true;
    }
    const fw_port_opener *opener = &engine->network.opener;
    fw_address local = fw_lan_search_origin(search);
    fw_port *port = opener->open ? opener->open(opener->user, &local, error) : fw_broadcast_port_open(&local, error);
    fw_lan_search_start(search, port, engine->network.clock);
    return port != NULL;
}

const fw_lan_search *fw_engine_lan(const fw_engine *engine) {
    return &engine->lan->search;
}

static void print_servers(const fw_lan_search *search) {
    for (uint32_t i = 0; i < search->servers.count; i++) {
        const fw_lan_server *server = &search->servers.items[i];
        char address[FW_ADDRESS_TEXT_SIZE];
        fw_print("%-21s %3d/%-3d %4.0f ms %-6s %-16s \"%s\"", fw_address_print(&server->address, address),
                 server->info.players, server->info.max_players, 1000 * server->ping,
                 server->info.has_password ? "locked" : "open", server->info.map, server->info.name);
    }
    fw_print("%u server%s found", search->servers.count, search->servers.count == 1 ? "" : "s");
}

void fw_poll_lan(fw_engine *engine) {
    fw_lan *lan = engine->lan;
    if (lan->search.port) {
        fw_lan_search_poll(&lan->search, engine->network.clock);
    }
    if (lan->is_to_be_printed && !lan->search.port) {
        lan->is_to_be_printed = false;
        print_servers(&lan->search);
    }
}

static bool list_servers(const fw_engine_call *call) {
    fw_error error;
    call->engine->lan->is_to_be_printed = fw_engine_search_lan(call->engine, &error);
    if (!call->engine->lan->is_to_be_printed) {
        fw_warn("%s", error.message);
    }
    return true;
}

const fw_engine_command fw_lan_commands[] = {
    {"lan_servers", "", "look for this game's servers on the local network, and list them", .run = list_servers},
    {0},
};
