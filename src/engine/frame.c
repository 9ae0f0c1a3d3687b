// One frame, top to bottom.
#include "base/log.h"
#include "engine/hud.h"
#include "engine/internal.h"
#include "engine/monitoring.h"
#include "engine/remote.h"

// Frames that add up to a tick exactly must not fall short of it by their rounding.
#define TICK_TOLERANCE 1e-9
// Seconds. While a remote client plays, acks ride on its commands unless none has gone for so long.
#define LONGEST_ACK_DELAY 0.11

void fw_engine_mark_stage(fw_engine *engine, fw_stage stage) {
    fw_mark_stage(&engine->stages, stage);
}

static void take_input(fw_engine *engine, const fw_input *input) {
    bool taken = input->console_open || input->menu_open || input->in_background;
    if (engine->client) {
        fw_controls *controls = &engine->client->controls;
        if (taken && !engine->input_was_taken) {
            fw_controls_release_all(controls);
        }
        float unused_motion = controls->input.mouse_x;
        controls->input = taken ? (fw_input){0} : *input;
        controls->input.mouse_x += taken ? 0 : unused_motion;
    }
    engine->input_was_taken = taken;
    const fw_network *network = &engine->network;
    bool is_alone = !network->session && network->peers.all.count == 0;
    engine->paused = taken && is_alone && engine->client && fw_convar_bool(engine->pause_on_menu);
}

static int take_due_ticks(fw_engine *engine, double real_dt, bool one_tick) {
    if (!engine->level || engine->paused || engine->hibernating) {
        engine->due_ticks = 0;
        return 0;
    }
    engine->due_ticks += one_tick ? 1 : real_dt * fw_server_tick_rate(engine->server);
    engine->due_ticks = fmin(engine->due_ticks, FW_TICKS_PER_FRAME_LIMIT);
    int count = (int)(engine->due_ticks + TICK_TOLERANCE);
    engine->due_ticks -= count;
    return count;
}

static void send_input(fw_engine *engine) {
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_HUD);
    fw_client_show_hud_input(engine->client);
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_CONSOLE);
    fw_console_run_due(engine->console);
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_CREATE_MOVE);
    fw_client_create_move(engine->client);
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_SEND);
    fw_client_send_command(engine->client, engine->network.clock);
}

static void update_clients(fw_engine *engine) {
    fw_server *server = engine->server;
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_PRE_CLIENT_UPDATE);
    FW_RUN_SYSTEMS(&engine->systems, pre_client_update, server->world)
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_SEND_QUEUED);
    fw_server_send_messages(server);
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_VISIBILITY);
    fw_server_find_viewpoints(server);
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_CHECK_TRANSMIT);
    fw_server_check_transmit(server);
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_SNAPSHOT);
    fw_server_send_snapshot(server, engine->network.clock);
    fw_peers_flush(&engine->network.peers, engine->network.clock);
    engine->world_was_edited = false;
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_POST_SEND);
    if (engine->game->post_send) {
        engine->game->post_send(server->world);
    }
}

void fw_poll_peers(fw_engine *engine) {
    fw_engine_mark_stage(engine, FW_STAGE_NET_POLL);
    fw_peers_poll(&engine->network.peers, engine->network.clock);
}

void fw_run_server_stages(fw_engine *engine, bool is_last_tick) {
    if (is_last_tick) {
        fw_engine_mark_stage(engine, FW_STAGE_SERVER_THINK);
        if (engine->game->server_think) {
            engine->game->server_think(engine->server->world);
        }
    }
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_READ);
    fw_peers_read(&engine->network.peers);
    fw_server_read_commands(engine->server);
    fw_engine_mark_stage(engine, FW_STAGE_SERVER_PLUGINS);
    fw_run_plugins(engine);
    fw_run_tick(engine);
    if (is_last_tick) {
        update_clients(engine);
    }
}

static void run_due_tick(fw_engine *engine, bool last) {
    fw_poll_peers(engine);
    if (engine->client) {
        send_input(engine);
    }
    fw_run_server_stages(engine, last);
    if (engine->client) {
        fw_engine_mark_stage(engine, FW_STAGE_CLIENT_READ);
        fw_client_read(engine->client);
    }
}

static void run_server_ticks(fw_engine *engine, int ticks) {
    fw_network *network = &engine->network;
    for (int number = 1; number <= ticks; number++) {
        double start = fw_os_time();
        run_due_tick(engine, number == ticks);
        fw_time_tick(engine, start);
    }
    if (ticks == 0) {
        fw_poll_peers(engine);
    }
    if (engine->paused || engine->hibernating) {
        fw_peers_flush(&network->peers, network->clock); // So that a first client can connect, which ends the pause
    }
    if (engine->world_was_edited) {
        fw_refresh_client(engine);
    }
}

// A frame with no tick goes round once, without the input.
static void run_remote_ticks(fw_engine *engine, fw_session *session) {
    fw_network *network = &engine->network;
    int ticks = fw_client_take_due_ticks(engine->client, network->clock);
    for (int done = 0; done == 0 || (done < ticks && !session->has_ended); done++) {
        fw_engine_mark_stage(engine, FW_STAGE_NET_POLL);
        fw_session_poll(session, network->clock);
        if (ticks > 0) {
            send_input(engine);
        }
        if (ticks > 0 || !fw_client_is_playing(engine->client) ||
            network->clock - network->flushed_at > LONGEST_ACK_DELAY) {
            fw_session_flush(session, network->clock);
            network->flushed_at = network->clock;
        }
        fw_engine_mark_stage(engine, FW_STAGE_CLIENT_READ);
        fw_session_read(session);
    }
}

static void update_view(fw_engine *engine, float dt) {
    fw_engine_mark_stage(engine, FW_STAGE_CLIENT_PREDICT);
    fw_client_predict(engine->client);
    fw_engine_mark_stage(engine, FW_STAGE_CLIENT_VIEW_ANGLES);
    fw_controls_sample_sticks(&engine->client->controls, dt);
    fw_engine_mark_stage(engine, FW_STAGE_CLIENT_EXTRA_MOUSE_SAMPLE);
    fw_controls_sample_mouse(&engine->client->controls);
    fw_engine_mark_stage(engine, FW_STAGE_CLIENT_LISTENER);
    fw_client_listen(engine->client, dt);
}

// False if the frame ends here, to quit.
static bool serve_host(fw_engine *engine) {
    const fw_host_hooks *host = &engine->host;
    fw_engine_mark_stage(engine, FW_STAGE_HOST_REQUESTS);
    fw_hand_requests_to_host(engine);
    if (engine->wants_quit && !(host->has_unfinished_work && host->has_unfinished_work(host->user))) {
        return false;
    }
    fw_engine_mark_stage(engine, FW_STAGE_HOST_RESOURCES);
    host->update_resources(host->user);
    return true;
}

static void present(fw_engine *engine, float dt) {
    fw_client *client = engine->client;
    fw_engine_mark_stage(engine, FW_STAGE_RENDER_START);
    fw_client_tell_stage(client, FW_FRAME_RENDER_START);
    // With the accumulator emptied by a pause, blending would show the tick before the last.
    const fw_scene *scene = fw_client_build_scene(client, engine->paused ? 1 : fw_engine_alpha(engine), dt);
    fw_engine_record_hud(engine, scene != NULL, dt);
    if (engine->has_host) {
        fw_engine_mark_stage(engine, FW_STAGE_RENDER_VIEW);
        engine->host.draw(engine->host.user, scene);
    }
    fw_engine_mark_stage(engine, FW_STAGE_RENDER_END);
    fw_client_tell_stage(client, FW_FRAME_RENDER_END);
    if (engine->has_host) {
        fw_engine_mark_stage(engine, FW_STAGE_SOUND);
        fw_run_sound_stage(engine, dt);
    }
    fw_engine_mark_stage(engine, FW_STAGE_HUD_UPDATE);
    if (engine->game->client.hud_update) {
        engine->game->client.hud_update(client, dt);
    }
    FW_RUN_SYSTEMS(&engine->systems, client_update, client, dt)
}

static void run_frame(fw_engine *engine, double real_dt, bool one_tick, const fw_input *input) {
    engine->network.clock += real_dt;
    fw_engine_mark_stage(engine, FW_STAGE_FRAME_LOGS);
    fw_log_drain();
    fw_engine_mark_stage(engine, FW_STAGE_FRAME_CONSOLE);
    fw_console_run(engine->console);
    take_input(engine, input);
    fw_engine_mark_stage(engine, FW_STAGE_FRAME_PENDING_MAP);
    fw_load_pending_map(engine);
    fw_reload_changed_files(engine);
    fw_operate(engine);
    fw_serve_remote(engine);

    int ticks =
        engine->network.session || engine->demos.current.playback ? 0 : take_due_ticks(engine, real_dt, one_tick);
    bool forks = fw_choose_thread_mode(engine) && ticks > 0;
    if (engine->demos.current.playback) {
        real_dt = fw_play_demo_frame(engine, real_dt);
    } else if (engine->network.session) {
        run_remote_ticks(engine, engine->network.session);
    } else if (forks) {
        fw_fork_ticks(engine, ticks);
    } else {
        run_server_ticks(engine, ticks);
    }

    if (engine->client) {
        update_view(engine, (float)real_dt);
        if (!engine->has_host || serve_host(engine)) {
            present(engine, engine->paused ? 0 : (float)real_dt);
        }
    }
    if (forks) {
        fw_join_ticks(engine);
    }
}

static void guard_frame(fw_engine *engine, double real_dt, bool one_tick, const fw_input *input) {
    if (engine->in_frame) {
        fw_log(FW_LOG_ERROR, "fw_engine_frame() is skipped: it was called from inside the engine");
        return;
    }
    engine->in_frame = true;
    run_frame(engine, real_dt > 0 ? fmin(real_dt, 3600) : 0, one_tick, input ? input : &(fw_input){0});
    fw_tell_plugins_of_departures(engine); // No tick may follow the last client
    fw_monitor(engine);
    fw_end_stages(&engine->stages);
    fw_follow_profile_convar(engine);
    engine->in_frame = false;
}

void fw_engine_frame(fw_engine *engine, double real_dt, const fw_input *input) {
    guard_frame(engine, real_dt, false, input);
}

void fw_engine_step(fw_engine *engine) {
    guard_frame(engine, fw_engine_tick_interval(engine), true, NULL);
}

float fw_engine_alpha(const fw_engine *engine) {
    return engine->network.session ? fw_client_alpha(engine->client) : fw_clamp((float)engine->due_ticks, 0, 1);
}

double fw_engine_tick_interval(const fw_engine *engine) {
    if ((engine->network.session || engine->demos.current.playback) && fw_client_tick_rate(engine->client) > 0) {
        return 1 / fw_client_tick_rate(engine->client);
    }
    return 1 / (fw_engine_map_is_pending(engine) ? fw_convar_float(engine->server->tick_rate)
                                                 : fw_server_tick_rate(engine->server));
}

bool fw_engine_is_paused(const fw_engine *engine) {
    return engine->paused;
}
