// `net_graph`: the figures of the connection, and a graph of the last few seconds.
#pragma once

#include "engine/engine.h"

enum {
    FW_NET_GRAPH_COLUMNS = 192
};

// What happened in one column's time.
typedef struct fw_net_column {
    uint32_t snapshot_bytes; // The largest
    bool mispredicted, extrapolated;
} fw_net_column;

typedef struct fw_net_rates {
    double bytes_in, bytes_out, packets_out, snapshots; // A second
    double choke;                                       // The share of payloads that `rate` held back
} fw_net_rates;

typedef struct fw_net_graph {
    fw_convar *level;
    bool is_running;
    fw_net_readout newest, at_rates; // The latter as the rates were last worked out
    fw_net_rates rates;
    int64_t column; // The newest, counted from the clock's start
    fw_net_column columns[FW_NET_GRAPH_COLUMNS];
} fw_net_graph;

void fw_net_graph_add_convar(fw_net_graph *graph, fw_console *console);
// Once a frame.
void fw_net_graph_sample(fw_net_graph *graph, const fw_engine *engine);
// It stands on this point, which is its bottom right corner.
void fw_net_graph_show(const fw_net_graph *graph, double frame_seconds, float right, float bottom, float scale);
