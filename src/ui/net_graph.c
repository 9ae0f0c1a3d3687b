#include "ui/net_graph.h"

#include "ui/gui.h"

#define RATE_SECONDS 0.5
#define COLUMNS_PER_SECOND 32

void fw_net_graph_add_convar(fw_net_graph *graph, fw_console *console) {
    graph->level = fw_add_convar(console, &(fw_convar_desc){
                                              .name = "net_graph",
                                              .initial = "0",
                                              .help = "1 shows the connection's figures, and 2 a graph as well",
                                              .flags = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER,
                                              .max = 2,
                                          });
}

// Counts start again with each connection and map.
static double growth(uint64_t before, uint64_t after) {
    return after > before ? (double)(after - before) : 0;
}

static fw_net_rates rates_between(const fw_net_readout *before, const fw_net_readout *after) {
    const fw_channel_stats *from = &before->channel, *to = &after->channel;
    double seconds = after->clock - before->clock;
    double sent = growth(from->packets_sent, to->packets_sent);
    double choked = growth(from->payloads_choked, to->payloads_choked);
    return (fw_net_rates){
        .bytes_in = growth(from->bytes_received, to->bytes_received) / seconds,
        .bytes_out = growth(from->bytes_sent, to->bytes_sent) / seconds,
        .packets_out = sent / seconds,
        .snapshots = growth(before->client.snapshots, after->client.snapshots) / seconds,
        .choke = choked / fmax(sent + choked, 1),
    };
}

// A frame that spans several columns fills them all, so that a slow frame does not look like loss.
static void add_to_columns(fw_net_graph *graph, const fw_client_stats *before, const fw_client_stats *after,
                           int64_t newest) {
    int64_t passed = newest - graph->column;
    for (int64_t back = 0; back == 0 || (back < passed && back < FW_NET_GRAPH_COLUMNS); back++) {
        fw_net_column *column = &graph->columns[(newest - back) % FW_NET_GRAPH_COLUMNS];
        *column = passed > 0 ? (fw_net_column){0} : *column;
        if (after->snapshots > before->snapshots && after->snapshot_bytes > column->snapshot_bytes) {
            column->snapshot_bytes = after->snapshot_bytes;
        }
        column->mispredicted |= back == 0 && after->prediction_errors > before->prediction_errors;
        column->extrapolated |= after->extrapolated_frames > before->extrapolated_frames;
    }
    graph->column = newest;
}

void fw_net_graph_sample(fw_net_graph *graph, const fw_engine *engine) {
    if (!fw_convar_bool(graph->level)) {
        graph->is_running = false;
        return;
    }
    fw_net_readout readout = fw_engine_net_readout(engine);
    int64_t column = (int64_t)(readout.clock * COLUMNS_PER_SECOND);
    if (!graph->is_running) {
        *graph = (fw_net_graph){graph->level, true, readout, readout, .column = column};
    }
    add_to_columns(graph, &graph->newest.client, &readout.client, column);
    graph->newest = readout;
    if (readout.clock - graph->at_rates.clock >= RATE_SECONDS) {
        graph->rates = rates_between(&graph->at_rates, &readout);
        graph->at_rates = readout;
    }
}

// The figures change only with the rates, so that they can be read.
static void write_figures(const fw_net_graph *graph, double frame_seconds, char *text, size_t size) {
    const fw_net_readout *net = &graph->at_rates;
    const fw_net_rates *rates = &graph->rates;
    fw_format(text, size,
              "fps  %6.0f       tick   %5.0f Hz\n"
              "ping %6.0f ms    jitter %5.1f ms\n"
              "loss %6.1f %%     choke  %5.1f %%\n"
              "in   %6.1f kB/s  snaps  %5.0f /s\n"
              "out  %6.1f kB/s  sent   %5.0f /s\n"
              "lerp %6.1f ms    lead   %5.1f ms\n"
              "errors %4llu       last   %5.1f u",
              frame_seconds > 0 ? 1 / frame_seconds : 0, net->tick_rate, 1000 * net->channel.round_trip,
              1000 * net->channel.jitter, 100 * net->channel.loss, 100 * rates->choke, rates->bytes_in / 1000,
              rates->snapshots, rates->bytes_out / 1000, rates->packets_out, 1000 * net->client.interpolation_delay,
              1000 * net->client.command_lead, (unsigned long long)net->client.prediction_errors,
              net->client.last_error);
}

static void show_columns(const fw_net_graph *graph, fw_rect area, float scale) {
    uint32_t full = 64;
    for (int i = 0; i < FW_NET_GRAPH_COLUMNS; i++) {
        while (full < graph->columns[i].snapshot_bytes && full < 1u << 30) {
            full *= 2;
        }
    }
    char label[32];
    fw_format(label, sizeof label, "%u B", full);
    fw_gui_text(area.x, area.y, FW_FONT_BODY, FW_COLOR_DIM, 0, label);
    float x = area.x + area.width - fw_gui_measure("error", 0).width;
    fw_gui_text(x, area.y, FW_FONT_BODY, FW_COLOR_ERROR, 0, "error");
    fw_gui_text(x - fw_gui_measure("late  ", 0).width, area.y, FW_FONT_BODY, FW_COLOR_WARNING, 0, "late");

    float top = area.y + fw_gui_measure(label, 0).height + floorf(2 * scale);
    float mark = ceilf(3 * scale), base = area.y + area.height - mark, span = base - top;
    fw_gui_fill((fw_rect){area.x, top, area.width, span}, FW_COLOR_VEIL, 0);
    for (int i = 0; i < FW_NET_GRAPH_COLUMNS; i++) {
        const fw_net_column *column = &graph->columns[(graph->column + 1 + i) % FW_NET_GRAPH_COLUMNS];
        float left = floorf(area.x + area.width * (float)i / FW_NET_GRAPH_COLUMNS);
        float width = fmaxf(floorf(area.x + area.width * (float)(i + 1) / FW_NET_GRAPH_COLUMNS) - left, 1);
        float height = ceilf(span * (float)column->snapshot_bytes / (float)full);
        if (column->mispredicted) {
            fw_gui_fill((fw_rect){left, top, width, span}, FW_COLOR_ERROR, 0);
        } else if (height > 0) {
            fw_gui_fill((fw_rect){left, base - height, width, height}, FW_COLOR_DIM, 0);
        }
        if (column->extrapolated) {
            fw_gui_fill((fw_rect){left, base, width, mark}, FW_COLOR_WARNING, 0);
        }
    }
}

void fw_net_graph_show(const fw_net_graph *graph, double frame_seconds, float right, float bottom, float scale) {
    if (!graph->is_running) {
        return;
    }
    char text[512];
    write_figures(graph, frame_seconds, text, sizeof text);
    fw_rect size = fw_gui_measure(text, 0);
    float pad = floorf(8 * scale);
    float plot_height = fw_convar_int(graph->level) == 2 ? floorf(84 * scale) : 0;
    float height = size.height + (plot_height > 0 ? plot_height + pad : 0);
    float x = right - pad - size.width, y = bottom - pad - height;
    fw_gui_fill((fw_rect){x - pad, y - pad, size.width + 2 * pad, height + 2 * pad}, FW_COLOR_VEIL, 4 * scale);
    fw_gui_text(x, y + height - size.height, FW_FONT_BODY, FW_COLOR_TEXT, 0, text);
    if (plot_height > 0) {
        show_columns(graph, (fw_rect){x, y, size.width, plot_height}, scale);
    }
}
