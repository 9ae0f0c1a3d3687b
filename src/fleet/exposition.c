#include "fleet/exposition.h"

#include <inttypes.h>

#include "base/os.h"
#include "base/process.h"

static void describe(fw_string *page, const char *name, const char *type, const char *help) {
    fw_string_format(page, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void add(fw_string *page, const char *name, double value, const char *help) {
    describe(page, name, fw_name_ends_with(name, "_total") ? "counter" : "gauge", help);
    fw_string_format(page, "%s %.15g\n", name, value);
}

// One byte of broken UTF-8 would fail the whole scrape.
static void add_label(fw_string *page, const char *opening, const char *text) {
    char clean[FW_FIGURE_TEXT_SIZE];
    fw_copy_text(clean, sizeof clean, text ? text : "");
    fw_make_printable(clean);
    fw_string_format(page, "%s=\"", opening);
    for (const char *c = clean; *c; c++) {
        if (*c == '\n' || *c == '"' || *c == '\\') {
            fw_string_append(page, "\\", 1);
        }
        fw_string_append(page, *c == '\n' ? "n" : c, 1);
    }
    fw_string_append(page, "\"", 1);
}

static void add_info(fw_string *page, const fw_figures *figures) {
    describe(page, "flywheel_info", "gauge", "Always 1, with the server's description as labels.");
    add_label(page, "flywheel_info{version", figures->version);
    add_label(page, ",map", figures->map);
    add_label(page, ",hostname", figures->hostname);
    fw_string_format(page, "} 1\n");
}

static void add_histogram(fw_string *page, const fw_tick_totals *ticks) {
    const char *name = "flywheel_tick_duration_seconds";
    describe(page, name, "histogram", "How long ticks took, from receiving to sending.");
    uint64_t below = 0;
    for (int i = 0; i < FW_TICK_BUCKETS - 1; i++) {
        below += ticks->buckets[i];
        fw_string_format(page, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, fw_tick_bucket_edges[i], below);
    }
    fw_string_format(page, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, ticks->count);
    fw_string_format(page, "%s_sum %.15g\n%s_count %" PRIu64 "\n", name, ticks->seconds, name, ticks->count);
}

static void add_process(fw_string *page, const fw_figures *figures) {
    describe(page, "flywheel_heap_bytes", "gauge", "Memory that the engine has allocated, by what it is for.");
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        fw_memory_usage usage = fw_memory_usage_of((fw_memory_tag)tag);
        fw_string_format(page, "flywheel_heap_bytes{tag=\"%s\"} %zu\n", usage.name, usage.bytes);
    }
    add(page, "process_resident_memory_bytes", (double)fw_os_resident_bytes(), "Resident memory.");
    add(page, "process_cpu_seconds_total", fw_process_time(), "CPU time of all threads.");
    add(page, "process_start_time_seconds", figures->started_at, "When the server started, since 1970.");
}

void fw_write_metrics(const fw_figures *f, double now, fw_string *page) {
    add_info(page, f);
    add_histogram(page, &f->ticks);
    add(page, "flywheel_tick_overruns_total", (double)f->ticks.overruns, "Ticks that took longer than their interval.");
    add(page, "flywheel_tick_rate_hertz", f->tick_rate, "The tick rate that is aimed at.");
    add(page, "flywheel_frame_age_seconds", now - f->time, "Time since the frame that these figures are from.");
    add(page, "flywheel_hibernating", f->is_hibernating, "1 while the server is empty and runs no ticks.");
    add(page, "flywheel_players", f->players, "Connected people, with those who are loading the map.");
    add(page, "flywheel_bots", f->bots, "Bots.");
    add(page, "flywheel_player_slots", f->slots, "Places for people and bots.");
    add(page, "flywheel_entities", f->entities, "Entities in the world.");
    add(page, "flywheel_connections_total", (double)f->connections, "Clients that have connected.");
    add(page, "flywheel_map_changes_total", (double)f->map_changes, "Maps loaded after the first.");
    add(page, "flywheel_received_bytes_total", (double)f->bytes_in, "From clients, with UDP and IPv4 headers.");
    add(page, "flywheel_sent_bytes_total", (double)f->bytes_out, "To clients, with UDP and IPv4 headers.");
    add(page, "flywheel_received_packets_total", (double)f->packets_in, "Packets from clients.");
    add(page, "flywheel_sent_packets_total", (double)f->packets_out, "Packets to clients.");
    add(page, "flywheel_packet_loss_ratio", f->loss,
        "The mean share of recent packets that clients did not acknowledge.");
    add(page, "flywheel_ping_seconds", f->ping, "The clients' mean round trip.");
    add_process(page, f);
}
