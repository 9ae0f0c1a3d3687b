// Playing a demo: its maps, its clock and its end.
#include <inttypes.h>

#include "bake/stored_visibility.h"
#include "engine/internal.h"
#include "formats/level_file.h"

static fw_level *read_level(fw_engine *engine, const fw_demo_map *map, fw_error *error) {
    fw_level *level = fw_load_baked_level(engine->vfs, map->name, error);
    if (!level) {
        fw_error_set(error, "cannot load its map: %s", error->message);
    } else if (level->checksum != map->checksum) {
        fw_warn("%s differs from the one that the demo was recorded on (checksum %016" PRIx64 ", not %016" PRIx64
                "), so the demo may look wrong",
                level->path, level->checksum, map->checksum);
    }
    return level;
}

static bool start_map(void *user, const fw_demo_map *map, fw_error *error) {
    fw_engine *engine = user;
    if (!engine->level || !fw_name_equal(engine->level->path + strlen("maps/"), map->name)) {
        fw_level *level = read_level(engine, map, error);
        if (!level) {
            return false;
        }
        fw_adopt_level(engine, level);
    }
    fw_client_start_map(engine->client, engine->level, engine->collision);
    return true;
}

void fw_drop_requested_demo(fw_engine *engine) {
    fw_demos *demos = &engine->demos;
    fw_playback_close(demos->requested.playback);
    if (demos->requested_level) {
        fw_level_destroy(demos->requested_level);
    }
    demos->requested = (fw_showing){0};
    demos->requested_level = NULL;
}

fw_showing *fw_request_demo(fw_engine *engine, const char *path) {
    fw_error error;
    fw_bytes bytes;
    if (fw_is_recording_to(engine->client, path)) {
        fw_stop_recording(engine->client);
    }
    if (!fw_vfs_read(engine->vfs, path, FW_DEMO_SIZE_LIMIT, &bytes, &error)) {
        fw_log(FW_LOG_ERROR, "cannot play %s", error.message);
        return NULL;
    }
    fw_playback *playback =
        fw_playback_open(&(fw_playback_desc){engine->client, engine, start_map, fw_announce}, bytes, &error);
    fw_level *level = playback ? read_level(engine, fw_playback_map(playback), &error) : NULL;
    if (!level) {
        fw_log(FW_LOG_ERROR, "cannot play %s: %s", path, error.message);
        fw_playback_close(playback);
        return NULL;
    }
    fw_drop_requested_demo(engine);
    fw_showing *showing = &engine->demos.requested;
    showing->playback = playback;
    fw_copy_text(showing->path, sizeof showing->path, path);
    engine->demos.requested_level = level;
    engine->pending_map[0] = 0;
    engine->unload_pending = engine->network.connect_pending = false;
    return showing;
}

void fw_start_requested_demo(fw_engine *engine) {
    fw_demos *demos = &engine->demos;
    if (!demos->requested.playback) {
        return;
    }
    if (fw_engine_map_is_pending(engine) || engine->unload_pending || engine->network.connect_pending) {
        fw_drop_requested_demo(engine);
        return;
    }
    fw_stop_recording(engine->client);
    fw_leave_network(engine, "watching a demo", "the host has left");
    *engine->network.farewell = 0;
    engine->network.chat_count = 0;
    fw_adopt_level(engine, demos->requested_level);
    demos->current = demos->requested;
    demos->requested = (fw_showing){0};
    demos->requested_level = NULL;

    const fw_playback *playback = demos->current.playback;
    const fw_demo_file *file = fw_playback_file(playback);
    fw_print("Playing %s: %.1f s on %s", demos->current.path, fw_playback_length(playback), engine->map_name);
    if (file->flaw) {
        fw_warn("%s is %s at byte %zu, and plays up to there", demos->current.path, file->flaw, file->flaw_offset);
    }
}

void fw_end_showing(fw_engine *engine) {
    fw_playback_close(engine->demos.current.playback);
    engine->demos.current = (fw_showing){0};
}

static bool is_at_end(const fw_showing *showing) {
    return fw_playback_position(showing->playback) >= fw_playback_length(showing->playback);
}

static void leave(fw_engine *engine) {
    engine->wants_quit |= engine->demos.current.quits_at_end;
    fw_leave_network(engine, "", "");
}

// The first frame is left out: it also loads the map's pictures.
static double time_frame(fw_engine *engine, fw_showing *showing) {
    if (showing->frames == 1) {
        showing->start_time = fw_os_time();
    }
    if (showing->frames > 1 && is_at_end(showing)) {
        double seconds = fw_os_time() - showing->start_time, frames = (double)showing->frames - 1;
        fw_print("timedemo %s: %.0f frames, %.3f seconds, %.1f fps", showing->path, frames, seconds, frames / seconds);
        leave(engine);
        return 0;
    }
    engine->paused = false;
    return fw_engine_tick_interval(engine);
}

double fw_play_demo_frame(fw_engine *engine, double real_dt) {
    fw_showing *showing = &engine->demos.current;
    double dt = engine->paused || showing->is_paused ? 0 : real_dt * fw_convar_float(engine->demos.timescale);
    dt = showing->is_timed ? time_frame(engine, showing) : dt;
    if (!showing->playback) {
        return 0;
    }
    fw_engine_mark_stage(engine, FW_STAGE_CLIENT_READ);
    fw_error error;
    bool seeks = showing->wants_seek;
    double before = fw_playback_position(showing->playback);
    showing->wants_seek = false;
    showing->frames++;
    if (seeks ? !fw_playback_seek(showing->playback, showing->seek_goal, &error)
              : !fw_playback_advance(showing->playback, dt, &error)) {
        fw_log(FW_LOG_ERROR, "cannot play %s further: %s", showing->path, error.message);
        leave(engine);
        return 0;
    }
    if (is_at_end(showing) && !showing->has_told_end && !showing->is_timed) {
        const char *flaw = fw_playback_file(showing->playback)->flaw;
        fw_print("%s has ended%s%s", showing->path, flaw ? " where it is " : "", flaw ? flaw : "");
    }
    showing->has_told_end = is_at_end(showing);
    return seeks ? 0 : fmax(fw_playback_position(showing->playback) - before, 0);
}

static void append_time(char text[FW_NOTICE_SIZE], const char *lead, double seconds) {
    int64_t tenths = llround(seconds * 10);
    size_t used = strlen(text);
    fw_format(text + used, FW_NOTICE_SIZE - used, "%s%" PRId64 ":%02d.%d", lead, tenths / 600, (int)(tenths / 10 % 60),
              (int)(tenths % 10));
}

void fw_describe_showing(const fw_engine *engine, const fw_showing *showing, char text[FW_NOTICE_SIZE]) {
    double length = fw_playback_length(showing->playback), rate = fw_playback_tick_rate(showing->playback);
    double position = showing->wants_seek ? showing->seek_goal : fw_playback_position(showing->playback);
    const char *flaw = fw_playback_file(showing->playback)->flaw;
    const char *state = position >= length ? "  ended" : showing->is_paused ? "  paused" : "";
    *text = 0;
    append_time(text, "", position);
    append_time(text, " / ", length);
    size_t used = strlen(text);
    fw_format(text + used, FW_NOTICE_SIZE - used, "  tick %.0f / %.0f  speed %s%s%s%s", position * rate, length * rate,
              fw_convar_text(engine->demos.timescale), state, flaw ? "  " : "", flaw ? flaw : "");
}

bool fw_engine_demo_line(const fw_engine *engine, char text[FW_NOTICE_SIZE]) {
    const fw_showing *showing = &engine->demos.current;
    bool is_shown = showing->playback && !showing->is_timed && fw_convar_bool(engine->demos.show_info);
    if (is_shown) {
        fw_describe_showing(engine, showing, text);
    }
    return is_shown;
}

bool fw_engine_is_timing_demo(const fw_engine *engine) {
    return engine->demos.current.is_timed;
}
