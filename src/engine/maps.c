// Changing maps. The new one is read whole before the old one goes, so a bad file costs nothing.
#include "bake/stored_visibility.h"
#include "base/process.h"
#include "engine/internal.h"
#include "engine/monitoring.h"
#include "formats/level_file.h"

static void request_map(fw_engine *engine, const fw_request *request) {
    fw_engine_request_map(engine, request->payload);
}

void fw_engine_request_map(fw_engine *engine, const char *name) {
    if (fw_leave_errand(engine, request_map, &(fw_request){"map", .payload = name})) {
        return;
    }
    fw_settle_server(engine);
    if (strlen(name) >= sizeof engine->pending_map) {
        fw_log(FW_LOG_ERROR, "cannot load the map '%.60s...': its name is over %zu bytes", name,
               sizeof engine->pending_map - 1);
        return;
    }
    fw_copy_text(engine->pending_map, sizeof engine->pending_map, name);
    engine->network.connect_pending = false;
}

void fw_unload_map(fw_engine *engine) {
    if (!engine->level) {
        return;
    }
    if (engine->host.release_level) {
        engine->host.release_level(engine->host.user);
    }
    fw_peers_end_map(&engine->network.peers);
    fw_server_end_map(engine->server);
    fw_scripts_end_map(engine->scripts);
    fw_link_free(&engine->link);
    if (engine->client) {
        fw_client_start_map(engine->client, NULL, NULL);
    }
    fw_model_cache_clear(engine->models);
    fw_collision_destroy(engine->collision);
    fw_mount_level_files(engine->vfs, NULL);
    fw_level_destroy(engine->level);
    engine->collision = NULL;
    engine->level = NULL;
    engine->map_name[0] = engine->reload.complaint[0] = 0;
    engine->load_generation++;
}

void fw_refresh_client(fw_engine *engine) {
    // The worker cannot reach the client. Its next snapshot, or else the join, shows the change.
    engine->world_was_edited = engine->thread.is_away;
    if (engine->client && engine->level && !engine->thread.is_away) {
        // These are no stages of the frame.
        fw_stage_tracer stages = engine->stages;
        engine->stages = (fw_stage_tracer){0};
        if (engine->link.snapshot_sent) {
            fw_client_read(engine->client); // The worker's, after an early join
        }
        fw_server_refresh_local_client(engine->server);
        fw_client_read(engine->client);
        engine->stages = stages;
    }
}

void fw_adopt_level(fw_engine *engine, fw_level *level) {
    fw_unload_map(engine);
    engine->level = level;
    fw_mount_level_files(engine->vfs, level);
    engine->collision = fw_collision_build(level, &(fw_collision_options){.jobs = engine->jobs});
    engine->load_generation++;
    engine->due_ticks = 0;
    fw_copy_text(engine->map_name, sizeof engine->map_name, level->path + strlen("maps/"));
    char *extension = strrchr(engine->map_name, '.');
    if (extension) {
        *extension = 0;
    }
}

void fw_start_map(fw_engine *engine, fw_level *level) {
    fw_adopt_level(engine, level);
    fw_server_start_map(engine->server, level, engine->collision);
    fw_print("Loaded %s", level->path);
    fw_call_hook(engine, engine->game->map_loaded, "map_loaded");
    fw_scripts_start_map(engine->scripts, engine->server->world);
    if (engine->client) {
        fw_client_start_map(engine->client, level, engine->collision);
        fw_server_join_local_player(engine->server);
        fw_name_local_player(engine);
        fw_choose_thread_mode(engine);
        fw_refresh_client(engine);
    }
    fw_peers_start_map(&engine->network.peers);
    fw_process_shrink(); // Or a server would stay as large as its largest map
}

// Starting without it could leave a private server open to all. A running server keeps the settings that it has.
static bool lacks_server_config(fw_engine *engine) {
    fw_error error;
    if (engine->client || engine->load_generation > 0 || fw_engine_can_read_config(engine, "cfg/server.cfg", &error)) {
        return false;
    }
    fw_log(FW_LOG_ERROR, "the server does not start without its settings: %s", error.message);
    return true;
}

// The map still counts as pending, so that commands which need it wait. False if a dedicated server cannot start.
static bool prepare_to_serve(fw_engine *engine) {
    if (fw_engine_is_remote(engine) || engine->demos.current.playback) {
        fw_leave_network(engine, "disconnected", "");
    }
    *engine->network.farewell = 0;
    if (lacks_server_config(engine) || (!fw_update_server_port(engine) && !engine->client)) {
        engine->first_map_failed = true;
        engine->wants_quit |= engine->has_owner;
        return false;
    }
    if (!engine->client) {
        engine->runs_server_config = true;
        fw_console_run_first(engine->console, "execifexists server.cfg");
        engine->runs_server_config = false;
    }
    return true;
}

void fw_load_pending_map(fw_engine *engine) {
    fw_start_requested_demo(engine);
    if (engine->unload_pending) {
        engine->unload_pending = false;
        if (fw_engine_is_remote(engine)) {
            fw_print("Disconnected from %s", engine->network.host);
        }
        fw_leave_network(engine, "disconnected", "the server has closed the game");
    }
    fw_follow_connection(engine);
    if (!fw_engine_map_is_pending(engine)) {
        return;
    }
    fw_monitor(engine); // So that a long load is not taken for a hang
    bool required = engine->owner.required_map && fw_name_equal(engine->owner.required_map, engine->pending_map);
    if (required) {
        engine->owner.required_map = NULL;
    }
    fw_error error;
    uint32_t era = fw_vfs_begin_era(engine->vfs);
    fw_level *level = fw_load_baked_level(engine->vfs, engine->pending_map, &error);
    if (!level) {
        fw_log(FW_LOG_ERROR, "cannot load the map '%s': %s", engine->pending_map, error.message);
        engine->first_map_failed |= required || engine->load_generation == 0;
        engine->wants_quit |= engine->load_generation == 0 && engine->has_owner;
    } else if (!prepare_to_serve(engine)) {
        fw_level_destroy(level);
        level = NULL;
    }
    engine->pending_map[0] = 0;
    if (level) {
        fw_start_map(engine, level);
        engine->reload.era = era;
    }
}

const fw_level *fw_engine_level(const fw_engine *engine) {
    return engine->level;
}

void fw_engine_set_lit_level(fw_engine *engine, const fw_level *lit) {
    if (engine->client) {
        engine->client->lit_level = lit;
    }
}

uint32_t fw_engine_load_generation(const fw_engine *engine) {
    return engine->load_generation;
}

const char *fw_engine_map_name(const fw_engine *engine) {
    return engine->map_name;
}

bool fw_engine_map_is_pending(const fw_engine *engine) {
    return engine->pending_map[0] != 0;
}

bool fw_engine_first_map_failed(const fw_engine *engine) {
    return engine->first_map_failed;
}
