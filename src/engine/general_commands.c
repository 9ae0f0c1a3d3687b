// The commands about the engine as a whole.
#include <inttypes.h>

#include "engine/internal.h"
#include "formats/level_file.h"
#include "level/sections.h"
#include "server/props.h"

static bool load_map(const fw_engine_call *call) {
    if (call->count == 0 || !*call->arguments[0]) {
        return false;
    }
    // That file runs with each load, so the server would load maps for ever.
    const char *config = fw_console_running_config(call->engine->console);
    if (config && fw_name_equal(config, "cfg/server.cfg") && !call->engine->client &&
        (call->engine->level || call->engine->runs_server_config)) {
        fw_print("%s does not change the map, as it runs with every map", config);
    } else {
        fw_engine_request_map(call->engine, call->arguments[0]);
    }
    return true;
}

static bool change_level(const fw_engine_call *call) {
    if (fw_engine_is_remote(call->engine)) {
        fw_warn("changelevel: only the server can do that");
        return true;
    }
    return load_map(call);
}

static bool restart(const fw_engine_call *call) {
    fw_engine_request_map(call->engine, call->engine->level->path + strlen("maps/"));
    return true;
}

static bool quit(const fw_engine_call *call) {
    call->engine->wants_quit = true;
    return true;
}

static void print_if_it_has(const char *name, void *part) {
    if (fw_name_contains(name, part)) {
        fw_print("%s", name);
    }
}

static bool list_maps(const fw_engine_call *call) {
    bool all = call->count == 0 || strcmp(call->arguments[0], "*") == 0;
    fw_list_levels(call->engine->vfs, print_if_it_has, (void *)(all ? "" : call->arguments[0]));
    return true;
}

static bool print_mounts(const fw_engine_call *call) {
    fw_vfs_print_mounts(call->engine->vfs);
    return true;
}

static bool print_version(const fw_engine_call *call) {
    (void)call;
    fw_print("Flywheel %s", FW_VERSION);
    return true;
}

static bool print_memory(const fw_engine_call *call) {
    (void)call;
    size_t total = 0;
    fw_print("%-10s %12s %12s %8s %12s", "tag", "bytes", "peak", "blocks", "allocations");
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        fw_memory_usage usage = fw_memory_usage_of((fw_memory_tag)tag);
        fw_print("%-10s %12zu %12zu %8zu %12" PRIu64, usage.name, usage.bytes, usage.peak_bytes, usage.blocks,
                 usage.allocations);
        total += usage.bytes;
    }
    fw_print("%-10s %12zu\n%-10s %12zu", "total", total, "resident", fw_os_resident_bytes());
    return true;
}

static bool trace_stages(const fw_engine_call *call) {
    float frames = 1;
    if (call->count > 0 && !fw_call_floats(call, 0, &frames, 1)) {
        return false;
    }
    call->engine->stages.frames_wanted = (uint32_t)fw_clamp(frames, 0, 1e9f);
    return true;
}

static bool print_state_hash(const fw_engine_call *call) {
    fw_print("state_hash %" PRId64 " %016" PRIx64, call->world->tick,
             fw_scripts_hash(call->engine->scripts, fw_server_state_hash(call->engine->server)));
    return true;
}

static bool print_streaming(const fw_engine_call *call) {
    fw_engine *engine = call->engine;
    if (!engine->level) {
        fw_warn("stream_status: no map is loaded");
        return true;
    }
    fw_print("stream_level sections %u by %s", engine->level->sections.count,
             fw_level_has_visibility(engine->level) ? "visibility" : "distance");
    if (call->world) {
        fw_print("stream_hulls sections %u", fw_resident_hull_sections(engine->server));
    }
    if (engine->host.print_streaming && !engine->thread.is_away) {
        engine->host.print_streaming(engine->host.user);
    }
    return true;
}

static bool trace_world(const fw_engine_call *call) {
    float n[12] = {0};
    if ((call->count != 6 && call->count != 12) || !fw_call_floats(call, 0, n, call->count)) {
        return false;
    }
    fw_sweep sweep = {
        {n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {{n[6], n[7], n[8]}, {n[9], n[10], n[11]}}, FW_MASK_PLAYER_SOLID};
    fw_trace trace = fw_trace_world(call->engine->collision, &sweep);
    // Adding zero turns -0 into 0.
    fw_print("trace fraction %.9g normal %.9g %.9g %.9g startsolid %d allsolid %d", trace.fraction,
             trace.normal.x + 0.0f, trace.normal.y + 0.0f, trace.normal.z + 0.0f, trace.start_solid, trace.all_solid);
    return true;
}

// clang-format off
const fw_engine_command fw_general_commands[] = {
    {"map", "NAME", "load a map from maps/", .run = load_map},
    {"changelevel", "NAME", "go on to another map, with the same clients", .run = change_level},
    {"restart", "", "load the running map again", restart, .needs = FW_NEEDS_WORLD},
    {"quit", "", "stop the program", .run = quit},
    {"exit", "", "stop the program", .run = quit},
    {"maps", "[TEXT]", "list the maps, or those with this in their name", .run = list_maps},
    {"path", "", "list the mounted folders and archives, the strongest first", .run = print_mounts},
    {"version", "", "print the engine's version", .run = print_version},
    {"mem", "", "print the memory in use, by tag", .run = print_memory},
    {"host_trace", "[FRAMES]", "print every stage of the next frames", .run = trace_stages},
    {"sv_state_hash", "", "print the tick and a hash of the simulation", print_state_hash, .needs = FW_NEEDS_WORLD},
    {"stream_status", "", "print which of the level's sections are loaded, and their memory", .run = print_streaming,
     .flags = FW_CVAR_NEEDS_MAP},
    {"trace_world", "SX SY SZ EX EY EZ [MINS MAXS]", "sweep a ray or a box through what is solid to players in the level",
     trace_world, .needs = FW_NEEDS_WORLD},
    {0},
};
// clang-format on
