// The named stages of the frame and the tick, and the markers that `host_trace` prints and the profile times.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define FW_STAGES(X) \
    X(HOST_INPUT, "host.input") \
    X(FRAME_LOGS, "frame.logs") \
    X(FRAME_CONSOLE, "frame.console") \
    X(FRAME_PENDING_MAP, "frame.pending_map") \
    X(NET_POLL, "net.poll") \
    X(INPUT_HUD, "input.hud") \
    X(INPUT_CONSOLE, "input.console") \
    X(INPUT_CREATE_MOVE, "input.create_move") \
    X(INPUT_SEND, "input.send") \
    X(FRAME_FORK, "frame.fork") \
    X(SERVER_THINK, "server.think") \
    X(SERVER_READ, "server.read") \
    X(SERVER_PLUGINS, "server.plugins") \
    X(TICK_BEGIN, "tick.begin") \
    X(TICK_PRE_TICK, "tick.pre_tick") \
    X(TICK_SYSTEMS_PRE, "tick.systems_pre") \
    X(TICK_RULES, "tick.rules") \
    X(TICK_PLAYERS, "tick.players") \
    X(TICK_POSES, "tick.poses") \
    X(TICK_TRIGGERS, "tick.triggers") \
    X(TICK_ENTITIES, "tick.entities") \
    X(TICK_REQUESTS, "tick.requests") \
    X(TICK_GAME, "tick.game") \
    X(TICK_PROPS, "tick.props") \
    X(TICK_SYSTEMS_POST, "tick.systems_post") \
    X(TICK_STREAMING, "tick.streaming") \
    X(TICK_SCRIPT, "tick.script") \
    X(SERVER_PRE_CLIENT_UPDATE, "server.pre_client_update") \
    X(SERVER_SEND_QUEUED, "server.send_queued") \
    X(SERVER_VISIBILITY, "server.visibility") \
    X(SERVER_CHECK_TRANSMIT, "server.check_transmit") \
    X(SERVER_SNAPSHOT, "server.snapshot") \
    X(SERVER_POST_SEND, "server.post_send") \
    X(CLIENT_READ, "client.read") \
    X(PREDICT_PRE_PACKET, "predict.pre_packet") \
    X(UPDATE_START, "update.start") \
    X(UPDATE_PRE_DATA, "update.pre_data") \
    X(UPDATE_POST_DATA_START, "update.post_data_start") \
    X(UPDATE_POST_DATA, "update.post_data") \
    X(UPDATE_POST_DATA_END, "update.post_data_end") \
    X(PREDICT_POST_PACKET, "predict.post_packet") \
    X(UPDATE_TRANSMIT_CHANGES, "update.transmit_changes") \
    X(UPDATE_END, "update.end") \
    X(PREDICT_POST_NETWORK, "predict.post_network") \
    X(CLIENT_PREDICT, "client.predict") \
    X(CLIENT_VIEW_ANGLES, "client.view_angles") \
    X(CLIENT_EXTRA_MOUSE_SAMPLE, "client.extra_mouse_sample") \
    X(CLIENT_LISTENER, "client.listener") \
    X(HOST_REQUESTS, "host.requests") \
    X(HOST_RESOURCES, "host.resources") \
    X(RENDER_START, "render.start") \
    X(RENDER_VIEW, "render.view") \
    X(RENDER_END, "render.end") \
    X(SOUND, "sound") \
    X(HUD_UPDATE, "hud.update") \
    X(FRAME_JOIN, "frame.join") \
    X(HOST_SLEEP, "host.sleep")
// clang-format on

#define FW_STAGE_ENUMERATOR(id, name) FW_STAGE_##id,
typedef enum fw_stage {
    FW_STAGES(FW_STAGE_ENUMERATOR) FW_STAGE_COUNT
} fw_stage;
#undef FW_STAGE_ENUMERATOR

const char *fw_stage_name(fw_stage stage);

typedef struct fw_profile fw_profile;

// The zero value traces nothing.
typedef struct fw_stage_tracer {
    uint32_t frames_wanted; // After the current one
    bool printing;
    bool after_host_input;
    fw_profile *profile; // NULL unless stages are timed
} fw_stage_tracer;

void fw_trace_stage(fw_stage_tracer *tracer, fw_stage stage);

// The calling thread has no stage to run for now.
void fw_end_stages(fw_stage_tracer *tracer);

// Called where a stage begins. One other thread may mark those after `frame.logs`.
static inline void fw_mark_stage(fw_stage_tracer *tracer, fw_stage stage) {
    if (tracer->printing || tracer->profile || stage <= FW_STAGE_FRAME_LOGS) {
        fw_trace_stage(tracer, stage);
    }
}
