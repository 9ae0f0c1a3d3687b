// The remote console: when its port is open, and what its commands do.
#include "base/log.h"
#include "console/syntax.h"
#include "engine/internal.h"
#include "engine/remote.h"
#include "net/rcon_server.h"

enum {
    OUTPUT_LIMIT = 4 << 20, // Of one command
    RETRY_SECONDS = 5,
};

typedef struct fw_rcon {
    fw_convar *password, *min_failures, *failure_time, *max_failures, *penalty, *whitelist;
    fw_rcon_server *server; // NULL while it is off
    double retry_at;
    bool has_complained;
} fw_rcon;

typedef struct secret_search {
    const char *command;
    size_t shown; // Bytes of it
} secret_search;

static void cut_after_name(fw_convar *secret, void *user) {
    secret_search *search = user;
    const char *name = fw_convar_name(secret);
    for (size_t i = 0; i + strlen(name) < search->shown; i++) {
        if (fw_name_starts_with(search->command + i, name)) {
            search->shown = i + strlen(name);
        }
    }
}

// Whatever follows a protected convar's name in a command is left out, so an alias does not give its value away either.
static void log_commands(const fw_engine *engine, const fw_address *peer, const char *text) {
    fw_string shown = {0};
    uint32_t lines = 0;
    for (const char *command = fw_skip_to_command(text, &lines); *command;) {
        size_t length = fw_command_length(command);
        secret_search search = {command, length};
        fw_console_visit_convars(engine->console, FW_CVAR_PROTECTED, cut_after_name, &search);
        fw_string_format(&shown, "%s%.*s%s", shown.count ? "; " : "", (int)search.shown, command,
                         search.shown < length ? " ***" : "");
        command = fw_skip_to_command(command + length, &lines);
    }
    // In pieces that the log does not cut, so that nothing hides behind a long command.
    char address[FW_ADDRESS_TEXT_SIZE], line[FW_CONSOLE_VALUE_SIZE];
    for (size_t done = 0; done < shown.count; done += *line ? strlen(line) : 1) {
        fw_copy_line(line, sizeof line, shown.items + done);
        fw_print("rcon from %s: %s", fw_address_print(peer, address), line);
    }
    fw_array_free(&shown);
}

static void keep_line(const char *line, void *user) {
    fw_string *output = user;
    if (output->count < OUTPUT_LIMIT) {
        fw_string_format(output, "%s\n", line);
        if (output->count >= OUTPUT_LIMIT) {
            fw_string_format(output, "(cut: rcon gives at most %d MiB for a command)\n", OUTPUT_LIMIT >> 20);
        }
    }
}

// Plain output goes only to the operator. Errors, and news such as chat and changes of map, are in the log too.
static void run(void *user, const fw_address *peer, const char *command, fw_string *output) {
    fw_engine *engine = user;
    log_commands(engine, peer, command);
    fw_log_diversion keeper = {keep_line, output};
    fw_log_overhear(keeper);
    fw_log_diversion before = fw_log_divert(keeper);
    fw_console_run_first(engine->console, command);
    fw_log_divert(before);
    if (fw_engine_map_is_pending(engine) || engine->unload_pending) {
        fw_load_pending_map(engine);
        fw_log_divert(keeper);
        fw_console_run_due(engine->console); // What has waited for the map
        fw_log_divert(before);
    }
    fw_log_overhear((fw_log_diversion){0});
}

static bool refuses(void *engine, const fw_address *peer) {
    return fw_engine_is_banned(engine, peer);
}

static bool trusts(void *engine, const fw_address *peer) {
    fw_address trusted;
    fw_error error;
    return fw_address_parse(fw_convar_text(((fw_engine *)engine)->rcon->whitelist), 0, &trusted, &error) &&
           memcmp(trusted.ip, peer->ip, sizeof trusted.ip) == 0;
}

static void check_whitelist(fw_convar *whitelist, void *user) {
    (void)user;
    fw_address address;
    fw_error error;
    if (*fw_convar_text(whitelist) && !fw_address_parse(fw_convar_text(whitelist), 0, &address, &error)) {
        fw_warn("sv_rcon_whitelist_address has no effect: %s", error.message);
    }
}

static void follow_password(fw_convar *password, void *user) {
    fw_rcon *rcon = user;
    rcon->retry_at = 0;
    if (rcon->server) {
        fw_rcon_server_set_password(rcon->server, fw_convar_text(password));
    }
}

void fw_start_rcon(fw_engine *engine) {
    fw_console *console = engine->console;
    fw_rcon *rcon = engine->rcon = FW_NEW(FW_MEM_NET, fw_rcon);
    rcon->password = fw_add_convar(
        console, &(fw_convar_desc){"rcon_password", "", "The remote console's password; without one there is none",
                                   FW_CVAR_PROTECTED, .changed = follow_password, .user = rcon});
    rcon->min_failures = fw_add_convar(
        console, &(fw_convar_desc){"sv_rcon_minfailures", "5",
                                   "Wrong passwords within sv_rcon_minfailuretime that ban an address from rcon",
                                   FW_CVAR_INTEGER, .min = 1, .max = FW_RCON_FAILURE_LIMIT});
    rcon->failure_time = fw_add_convar(console, &(fw_convar_desc){"sv_rcon_minfailuretime", "30",
                                                                  "Seconds over which sv_rcon_minfailures are counted",
                                                                  .min = 1, .max = 86400});
    rcon->max_failures =
        fw_add_convar(console, &(fw_convar_desc){"sv_rcon_maxfailures", "10",
                                                 "Wrong passwords in a row that ban an address from rcon",
                                                 FW_CVAR_INTEGER, .min = 1, .max = FW_RCON_FAILURE_LIMIT});
    rcon->penalty = fw_add_convar(
        console, &(fw_convar_desc){"sv_rcon_banpenalty", "0",
                                   "Minutes that a ban from rcon lasts; 0 is until rcon_password changes", .max = 1e7});
    rcon->whitelist = fw_add_convar(console, &(fw_convar_desc){"sv_rcon_whitelist_address", "",
                                                               "An IP address that wrong rcon passwords never ban",
                                                               .changed = check_whitelist});
}

static void close_port(fw_engine *engine) {
    fw_rcon *rcon = engine->rcon;
    if (rcon->server) {
        fw_engine_wake_on(engine, fw_rcon_server_descriptor(rcon->server), false);
        fw_rcon_server_close(rcon->server);
        rcon->server = NULL;
    }
}

void fw_stop_rcon(fw_engine *engine) {
    if (engine->rcon) {
        close_port(engine);
    }
    fw_free(engine->rcon);
}

// A dedicated server can be reached without a map, so that it can be given one.
static bool wants_port(const fw_engine *engine) {
    const fw_network *network = &engine->network;
    return *fw_convar_text(engine->rcon->password) && !network->opener.open && fw_may_listen(engine) &&
           (network->peers.port || (!engine->client && (engine->rcon->server || fw_convar_int(network->host_port))));
}

static void open_port(fw_engine *engine) {
    fw_rcon *rcon = engine->rcon;
    const fw_port *game_port = engine->network.peers.port;
    fw_address address = game_port ? game_port->address : (fw_address){0};
    fw_error error;
    if (game_port || fw_find_server_address(engine, &address, &error)) {
        rcon->server = fw_rcon_server_open(&address, &(fw_rcon_owner){engine, refuses, trusts, run}, &error);
    }
    if (rcon->server) {
        char text[FW_ADDRESS_TEXT_SIZE];
        fw_rcon_server_set_password(rcon->server, fw_convar_text(rcon->password));
        fw_engine_wake_on(engine, fw_rcon_server_descriptor(rcon->server), true);
        fw_print("The remote console is on TCP port %s", fw_address_print(&address, text));
    } else if (!rcon->has_complained) {
        fw_log(FW_LOG_ERROR, "there is no remote console for now: %s", error.message);
    }
    rcon->has_complained = !rcon->server;
    rcon->retry_at = rcon->server ? 0 : engine->network.clock + RETRY_SECONDS;
}

void fw_serve_rcon(fw_engine *engine) {
    fw_rcon *rcon = engine->rcon;
    const fw_port *game_port = engine->network.peers.port;
    bool is_wanted = wants_port(engine);
    if (rcon->server &&
        (!is_wanted || (game_port && !fw_address_equal(&game_port->address, fw_rcon_server_address(rcon->server))))) {
        close_port(engine);
        fw_print("The remote console has closed its port");
    }
    if (is_wanted && !rcon->server && engine->network.clock >= rcon->retry_at) {
        open_port(engine);
    }
    if (rcon->server) {
        fw_rcon_ban_rules rules = {fw_convar_int(rcon->min_failures), fw_convar_float(rcon->failure_time),
                                   fw_convar_int(rcon->max_failures), 60.0 * fw_convar_float(rcon->penalty)};
        fw_rcon_serve(rcon->server, &rules, engine->network.clock);
    }
}
