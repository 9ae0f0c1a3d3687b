// Ports, and the convars about them.
#include "engine/internal.h"
#include "net/link_model.h"

static fw_link_conditions fake_conditions(const fw_network *network) {
    return (fw_link_conditions){
        .lag = fw_convar_float(network->fake_lag) / 2000.0, // Half each way
        .jitter = fw_convar_float(network->fake_jitter) / 1000.0,
        .loss = fw_convar_float(network->fake_loss) / 100.0,
        .duplication = fw_convar_float(network->fake_duplication) / 100.0,
        .reordering = fw_convar_float(network->fake_reordering) / 100.0,
    };
}

static void follow_fake_link(fw_convar *convar, void *user) {
    (void)convar;
    const fw_network *network = user;
    fw_port *port = network->session ? network->session->desc.port : network->peers.port;
    if (port) {
        fw_link_model_set(port, fake_conditions(network));
    }
}

static fw_convar *add_fake(fw_engine *engine, const char *name, double most, const char *help) {
    return fw_add_convar(engine->console, &(fw_convar_desc){name, "0", help, FW_CVAR_CHEAT, 0, most, follow_fake_link,
                                                            &engine->network});
}

static void follow_timeout(fw_convar *timeout, void *user) {
    const fw_session *session = ((fw_network *)user)->session;
    if (session && session->channel) {
        fw_channel_set_timeout(session->channel, fw_convar_float(timeout));
    }
}

static void note_open_port(fw_convar *convar, void *user) {
    (void)convar;
    if (((const fw_network *)user)->peers.port) {
        fw_print("This takes effect after a disconnect, when the server next opens its port.");
    }
}

void fw_name_local_player(fw_engine *engine) {
    fw_network *network = &engine->network;
    fw_rename_player(&network->peers, NULL, fw_convar_text(network->name), network->local_name);
    fw_name_player(engine->server, engine->server->local_player, network->local_name);
}

static void follow_name(fw_convar *name, void *user) {
    (void)name;
    fw_engine *engine = user;
    if (engine->server->local_player) {
        fw_name_local_player(engine);
    }
}

static void add_client_convars(fw_engine *engine) {
    fw_network *network = &engine->network;
    fw_console *console = engine->console;
    network->name = fw_add_convar(console, &(fw_convar_desc){"name", "Player", "What other players know you as",
                                                             FW_CVAR_ARCHIVE | FW_CVAR_USERINFO, .changed = follow_name,
                                                             .user = engine});
    network->password = fw_add_convar(
        console, &(fw_convar_desc){"password", "", "For a server that has an sv_password", .flags = FW_CVAR_PROTECTED});
    network->timeout = fw_add_convar(console, &(fw_convar_desc){"cl_timeout", "30",
                                                                "Seconds of silence after which a server is given up",
                                                                FW_CVAR_ARCHIVE, 1, 3600, follow_timeout, network});
}

void fw_start_network(fw_engine *engine) {
    fw_network *network = &engine->network;
    fw_console *console = engine->console;
    fw_peers_start(&network->peers, engine->server, fw_announce, engine);
    network->ip =
        fw_add_convar(console, &(fw_convar_desc){"ip", "", "The address to serve on; empty is all of this machine's",
                                                 .changed = note_open_port, .user = network});
    network->host_port =
        fw_add_convar(console, &(fw_convar_desc){"hostport", "27015", "The UDP port to serve on; 0 picks a free one",
                                                 FW_CVAR_INTEGER, 0, UINT16_MAX, note_open_port, network});
    network->fake_lag = add_fake(engine, "net_fakelag", 5000, "Milliseconds added to the round trip");
    network->fake_jitter =
        add_fake(engine, "net_fakejitter", 1000, "Milliseconds by which each packet may be early or late");
    network->fake_loss = add_fake(engine, "net_fakeloss", 100, "Percentage of packets that are dropped, each way");
    network->fake_duplication = add_fake(engine, "net_fakedup", 100, "Percentage of packets that arrive twice");
    network->fake_reordering =
        add_fake(engine, "net_fakereorder", 100, "Percentage of packets that later ones overtake");
    if (engine->client) {
        add_client_convars(engine);
    }
}

void fw_engine_set_port_opener(fw_engine *engine, fw_port_opener opener) {
    engine->network.opener = opener;
}

fw_port *fw_open_port(fw_engine *engine, const fw_address *local, fw_error *error) {
    const fw_port_opener *opener = &engine->network.opener;
    fw_port *port = opener->open ? opener->open(opener->user, local, error) : fw_udp_port_open(local, error);
    if (port && !opener->open) {
        fw_note_port(engine, fw_udp_port_descriptor(port));
    }
    return port ? fw_link_model_open(port, fake_conditions(&engine->network), engine->load_generation) : NULL;
}

bool fw_may_listen(const fw_engine *engine) {
    const fw_network *network = &engine->network;
    return engine->owner.may_listen || !fw_convar_is_default(network->ip) || !fw_convar_is_default(network->host_port);
}

static bool wants_port(const fw_engine *engine) {
    return (fw_may_listen(engine) || engine->network.opener.open) &&
           (!engine->client || fw_convar_int(engine->server->max_players) > 1);
}

bool fw_find_server_address(const fw_engine *engine, fw_address *address, fw_error *error) {
    const char *ip = fw_convar_text(engine->network.ip);
    *address = (fw_address){.port = (uint16_t)fw_convar_int(engine->network.host_port)};
    return !*ip || fw_address_resolve(ip, address->port, address, error);
}

static bool open_server_port(fw_engine *engine, fw_error *error) {
    fw_network *network = &engine->network;
    fw_address address;
    if (!fw_find_server_address(engine, &address, error)) {
        return false;
    }
    fw_port *port = fw_open_port(engine, &address, error);
    return port && fw_peers_listen(&network->peers, port, error);
}

bool fw_update_server_port(fw_engine *engine) {
    fw_peers *peers = &engine->network.peers;
    fw_error error;
    if (!wants_port(engine)) {
        fw_peers_close(peers, "the server no longer takes other players");
    } else if (!peers->port) {
        if (!open_server_port(engine, &error)) {
            fw_log(FW_LOG_ERROR, "nobody can connect: %s", error.message);
            return false;
        }
        char address[FW_ADDRESS_TEXT_SIZE];
        fw_print("Listening on %s", fw_address_print(&peers->port->address, address));
    }
    return true;
}

void fw_leave_network(fw_engine *engine, const char *client_reason, const char *server_reason) {
    fw_network *network = &engine->network;
    fw_session *session = network->session;
    fw_peers_close(&network->peers, server_reason);
    fw_unload_map(engine);
    fw_end_showing(engine);
    *network->local_name = 0;
    if (session) {
        network->session = NULL;
        fw_session_free(session, client_reason);
        fw_console_unbind_convars(engine->console);
    }
}

void fw_tell_convar_change(void *user, const fw_convar *convar) {
    fw_network *network = &((fw_engine *)user)->network;
    fw_stir(user, NULL);
    if (network->session) {
        fw_session_tell_convar(network->session, convar);
    } else {
        fw_peers_tell_convar(&network->peers, convar);
    }
}

bool fw_engine_is_remote(const fw_engine *engine) {
    return engine->network.session != NULL;
}

bool fw_engine_has_company(const fw_engine *engine) {
    const fw_network *network = &engine->network;
    const fw_peers *peers = &network->peers;
    return network->session || network->connect_pending || peers->all.count > 0 ||
           (peers->acceptor && fw_acceptor_is_greeting(peers->acceptor, network->clock));
}
