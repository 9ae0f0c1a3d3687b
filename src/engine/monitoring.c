#include "engine/monitoring.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "base/process.h"
#include "fleet/agones.h"
#include "fleet/metrics.h"
#include "fleet/recent.h"

typedef struct fw_monitoring {
    double began, began_on_calendar;
    fw_tick_totals ticks;
    double longest_tick; // Since the last reading
    fw_recent recent;
    uint64_t maps;
    uint32_t load_generation;

    // The rest is a dedicated server's.
    fw_convar *hostname, *metrics_port, *metrics_ip, *allocates, *empty_timeout;
    bool metrics_were_set;
    fw_address metrics_address;
    fw_metrics *metrics;
    uint16_t agones_port; // Until the first frame
    fw_agones *agones;
    bool has_had_players;
    double needed_at; // When it last had a player, or was allocated; 0 before either
} fw_monitoring;

static void note_metrics_setting(fw_convar *convar, void *monitoring) {
    (void)convar;
    ((fw_monitoring *)monitoring)->metrics_were_set = true;
}

static uint16_t find_agones_port(void) {
    const char *text = fw_os_environment("AGONES_SDK_HTTP_PORT");
    double port = 0;
    if (text && !(fw_parse_number(text, &port) && port >= 1 && port <= UINT16_MAX && port == floor(port))) {
        fw_log(FW_LOG_ERROR, "Agones is told nothing: AGONES_SDK_HTTP_PORT must be a number from 1 to 65535");
        return 0;
    }
    return (uint16_t)port;
}

void fw_start_monitoring(fw_engine *engine) {
    fw_monitoring *m = engine->monitoring = FW_NEW(FW_MEM_GENERAL, fw_monitoring);
    fw_console *console = engine->console;
    m->began = fw_os_time();
    m->began_on_calendar = fw_calendar_time();
    m->hostname = fw_find_convar(console, "hostname");
    if (engine->client) {
        return;
    }
    m->metrics_port =
        fw_add_convar(console, &(fw_convar_desc){"metrics_port", "0", "The TCP port for Prometheus's metrics; 0 is off",
                                                 FW_CVAR_INTEGER, 0, UINT16_MAX, note_metrics_setting, m});
    m->metrics_ip =
        fw_add_convar(console, &(fw_convar_desc){"metrics_ip", "127.0.0.1", "The address to serve metrics on",
                                                 .changed = note_metrics_setting, .user = m});
    m->allocates =
        fw_add_convar(console, &(fw_convar_desc){"agones_allocate", "0",
                                                 "Have Agones mark the server allocated once a player connects",
                                                 FW_CVAR_INTEGER, .max = 1});
    m->empty_timeout = fw_add_convar(
        console,
        &(fw_convar_desc){"agones_empty_timeout", "0",
                          "Under Agones, quit after so many empty seconds once allocated or played on; 0 is never",
                          .max = 604800});
    m->agones_port = find_agones_port();
}

void fw_stop_monitoring(fw_engine *engine) {
    if (engine->monitoring) {
        fw_agones_stop(engine->monitoring->agones);
        fw_metrics_stop(engine->monitoring->metrics);
        fw_free(engine->monitoring);
        engine->monitoring = NULL;
    }
}

void fw_time_tick(fw_engine *engine, double start) {
    fw_monitoring *m = engine->monitoring;
    double seconds = fw_os_time() - start;
    fw_count_tick_time(&engine->network.tick_times, seconds);
    fw_add_tick(&m->ticks, seconds, 1 / fw_server_tick_rate(engine->server));
    m->longest_tick = fmax(m->longest_tick, seconds);
}

static fw_figures gather_figures(const fw_engine *engine, double now) {
    const fw_monitoring *m = engine->monitoring;
    const fw_server *server = engine->server;
    const fw_peers *peers = &engine->network.peers;
    fw_channel_stats traffic = fw_peers_stats(peers);
    fw_figures figures = {
        .time = now,
        .started_at = m->began_on_calendar,
        .is_loading = fw_engine_map_is_pending(engine),
        .is_hibernating = fw_engine_is_hibernating(engine),
        .is_serving = server->world && peers->port,
        .wants_allocation = m->has_had_players && fw_convar_bool(m->allocates),
        .players = peers->all.count + (server->local_player != NULL),
        .slots = server->world ? server->world->desc.player_slots : 0,
        .entities = server->world ? server->world->entity_count : 0,
        .map_changes = m->maps - (m->maps > 0),
        .connections = (uint64_t)(peers->last_user_id - FW_LOCAL_USER_ID),
        .bytes_in = traffic.bytes_received,
        .bytes_out = traffic.bytes_sent,
        .packets_in = traffic.packets_received,
        .packets_out = traffic.packets_sent,
        .tick_rate = 1 / fw_engine_tick_interval(engine),
        .ping = traffic.round_trip,
        .loss = traffic.loss,
        .ticks = m->ticks,
        .version = FW_VERSION,
    };
    for (uint32_t i = 0; i < server->players.count; i++) {
        figures.bots += server->players.items[i]->shared.is_bot;
    }
    fw_copy_text(figures.map, sizeof figures.map, engine->map_name);
    fw_copy_text(figures.hostname, sizeof figures.hostname, fw_convar_text(m->hostname));
    return figures;
}

static fw_reading take_reading(const fw_monitoring *m, const fw_figures *figures) {
    return (fw_reading){figures->time,      fw_process_time(), figures->bytes_in,
                        figures->bytes_out, m->ticks,          m->longest_tick};
}

static void follow_metrics_settings(fw_monitoring *m, const fw_figures *figures) {
    uint16_t port = (uint16_t)fw_convar_int(m->metrics_port);
    fw_address address = {0};
    fw_error error;
    m->metrics_were_set = false;
    bool is_wanted = port != 0 && fw_address_parse(fw_convar_text(m->metrics_ip), port, &address, &error);
    if (port != 0 && !is_wanted) {
        fw_log(FW_LOG_ERROR, "cannot serve metrics: metrics_ip: %s", error.message);
    }
    address.port = port;
    if (is_wanted && m->metrics && !fw_metrics_has_failed(m->metrics) &&
        fw_address_equal(&address, &m->metrics_address)) {
        return;
    }
    fw_metrics_stop(m->metrics);
    m->metrics = is_wanted ? fw_metrics_start(&address, figures) : NULL;
    m->metrics_address = address;
}

// An allocation counts as use, so that a server whose players never come is recycled too.
static void end_spent_session(fw_engine *engine, double now) {
    fw_monitoring *m = engine->monitoring;
    bool has_players = engine->network.peers.all.count > 0;
    m->has_had_players |= has_players;
    if (has_players || (m->needed_at == 0 && fw_agones_is_allocated(m->agones))) {
        m->needed_at = now;
    }
    double timeout = fw_convar_float(m->empty_timeout);
    if (timeout > 0 && m->needed_at != 0 && now - m->needed_at > timeout && !engine->wants_quit) {
        fw_print("Agones: quitting after %g s with no players", timeout);
        engine->wants_quit = true;
    }
}

void fw_monitor(fw_engine *engine) {
    fw_monitoring *m = engine->monitoring;
    if (engine->server->world && m->load_generation != engine->load_generation) {
        m->load_generation = engine->load_generation;
        m->maps++;
    }
    double now = fw_os_time();
    bool reads = fw_wants_reading(&m->recent, now);
    if (!reads && !m->metrics && !m->metrics_were_set && !m->agones) {
        return;
    }
    if (m->agones) {
        end_spent_session(engine, now);
    }
    fw_figures figures = gather_figures(engine, now);
    if (reads) {
        fw_reading reading = take_reading(m, &figures);
        fw_keep_reading(&m->recent, &reading);
        m->longest_tick = 0;
    }
    if (m->metrics_were_set) {
        follow_metrics_settings(m, &figures);
    }
    if (m->metrics) {
        fw_metrics_post(m->metrics, &figures);
    }
    if (m->agones) {
        fw_agones_post(m->agones, &figures);
    } else if (m->agones_port) {
        m->agones = fw_agones_start(m->agones_port, FW_AGONES_PERIOD, &figures);
        m->agones_port = 0;
    }
}

static bool print_stats(const fw_engine_call *call) {
    if (call->count > 0) {
        return false;
    }
    fw_settle_server(call->engine);
    const fw_monitoring *m = call->engine->monitoring;
    fw_figures figures = gather_figures(call->engine, fw_os_time());
    fw_reading reading = take_reading(m, &figures);
    fw_rates rates = fw_rates_until(&m->recent, &reading);
    fw_print(
        "   CPU In_(KB/s) Out_(KB/s) Uptime Map_changes     FPS Players Connects    Svms    +-ms  Max_ms Mem_(MB)");
    fw_print("%6.2f %9.2f %10.2f %6.0f %11" PRIu64 " %7.2f %7u %8" PRIu64 " %7.3f %7.3f %7.3f %8.1f", 100 * rates.cpu,
             rates.bytes_in / 1000, rates.bytes_out / 1000, floor((figures.time - m->began) / 60), figures.map_changes,
             rates.ticks, figures.players, figures.connections, 1000 * rates.tick_mean, 1000 * rates.tick_deviation,
             1000 * rates.longest_tick, (double)fw_os_resident_bytes() / 1e6);
    return true;
}

const fw_engine_command fw_monitoring_commands[] = {
    {"stats", "", "print the server's load over the last ten seconds", .run = print_stats},
    {0},
};
