// The commands about sound, and the frame's `sound` stage.
#include "engine/internal.h"

// Seconds in which one piece of music gives way to the next.
#define MUSIC_FADE 1.0f

static bool play(const fw_engine_call *call) {
    fw_sound sound = {call->count > 0 ? call->arguments[0] : "", .everywhere = true, .priority = 100};
    if (!*sound.name || call->count > 3 || (call->count > 1 && !fw_call_floats(call, 1, &sound.volume, 1)) ||
        (call->count > 2 && !fw_call_floats(call, 2, &sound.pitch, 1))) {
        return false;
    }
    fw_client *client = call->engine->client;
    fw_sound_source *source = client ? fw_hear_sound(client, &sound, FW_ROUTE_CLIENT) : NULL;
    if (source) {
        source->ignores_pause = true;
    }
    return true;
}

static bool stop_all(const fw_engine_call *call) {
    if (call->engine->client) {
        fw_hush(&call->engine->client->hearing, true);
    }
    return true;
}

static bool play_or_stop(const fw_engine_call *call, bool plays) {
    if (call->count < 1 || call->count > 2) {
        return false;
    }
    fw_entity player = call->player ? call->player->shared.entity : FW_NO_ENTITY;
    fw_entity entity = call->count == 1 ? FW_WORLD_ENTITY
                                        : fw_find(call->world, call->arguments[1],
                                                  &(fw_signal){.caller = player, .activator = player});
    if (fw_entity_is_none(entity)) {
        fw_warn("nothing is named '%s'", call->arguments[1]);
    } else if (plays) {
        fw_play_sound(call->world, &(fw_sound){call->arguments[0], .entity = entity});
    } else {
        fw_stop_sound(call->world, entity, call->arguments[0], 0);
    }
    return true;
}

static bool play_sound(const fw_engine_call *call) {
    return play_or_stop(call, true);
}

static bool stop_sound(const fw_engine_call *call) {
    return play_or_stop(call, false);
}

static bool play_music(const fw_engine_call *call) {
    if (call->count <= 1) {
        fw_play_music(call->world, &(fw_music){call->count ? call->arguments[0] : NULL, .fade = MUSIC_FADE});
    }
    return call->count <= 1;
}

// clang-format off
const fw_engine_command fw_sound_commands[] = {
    {"play", "NAME [VOLUME [PITCH]]", "play a sound for yourself", .run = play},
    {"stopsound", "", "silence all that you hear now", .run = stop_all},
    {"play_sound", "NAME [TARGET]", "play a sound for all, everywhere or from an entity", play_sound, .needs = FW_NEEDS_WORLD},
    {"stop_sound", "NAME [TARGET]", "stop it", stop_sound, .needs = FW_NEEDS_WORLD},
    {"play_music", "[NAME]", "fade to this music for all, or to none", play_music, .needs = FW_NEEDS_WORLD},
    {0},
};
// clang-format on

void fw_run_sound_stage(fw_engine *engine, float dt) {
    fw_hearing *hearing = &engine->client->hearing;
    if (!hearing->is_on) {
        return;
    }
    fw_soundscape *scape = fw_client_build_soundscape(engine->client, dt);
    scape->dt = (float)(engine->network.clock - engine->sounded_at);
    engine->sounded_at = engine->network.clock;
    scape->generation = engine->load_generation;
    scape->is_paused = engine->paused || (engine->demos.current.playback && engine->demos.current.is_paused);
    engine->host.sound(engine->host.user, scape);
}
