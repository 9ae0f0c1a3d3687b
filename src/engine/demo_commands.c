// The commands that record and play demos.
#include "engine/internal.h"

enum {
    NAME_LIMIT = 200,
    NUMBERED_NAME_LIMIT = 9999,
};

static bool has_client(const fw_engine_call *call) {
    if (!call->engine->client) {
        fw_warn("a dedicated server has no demos: they are a client's");
    }
    return call->engine->client != NULL;
}

// The name without ".dem".
static bool take_name(const char *given, char name[NAME_LIMIT + 1]) {
    bool fits = fw_copy_text(name, NAME_LIMIT + 1, given);
    if (fw_name_ends_with(name, ".dem")) {
        name[strlen(name) - strlen(".dem")] = 0;
    }
    if (!fits || !fw_is_harmless_name(name)) {
        fw_warn("a demo's name has 1 to %d bytes of printable text without \\ or :, and stays inside demos/",
                NAME_LIMIT);
        return false;
    }
    return true;
}

static fw_showing *newest_showing(fw_engine *engine) {
    fw_demos *demos = &engine->demos;
    return demos->requested.playback ? &demos->requested : demos->current.playback ? &demos->current : NULL;
}

static fw_showing *showing_for(const fw_engine_call *call) {
    fw_showing *showing = newest_showing(call->engine);
    if (!showing) {
        fw_warn("no demo is playing");
    }
    return showing;
}

static void record_to_free_name(fw_engine *engine, const char *name) {
    char path[FW_VFS_PATH_SIZE];
    fw_format(path, sizeof path, "demos/%s.dem", name);
    int number = 1;
    while (number < NUMBERED_NAME_LIMIT && fw_vfs_exists(engine->vfs, path)) {
        fw_format(path, sizeof path, "demos/%s_%d.dem", name, ++number);
    }
    fw_error error;
    fw_os_stream *file = fw_vfs_create_stream(engine->vfs, path, &error);
    if (!file) {
        fw_log(FW_LOG_ERROR, "cannot record: %s", error.message);
        return;
    }
    if (number > 1) {
        fw_print("demos/%s.dem exists, and is kept", name);
    }
    fw_print("Recording to %s", path);
    fw_start_recording(engine->client, file, path);
}

static bool record(const fw_engine_call *call) {
    fw_engine *engine = call->engine;
    char name[NAME_LIMIT + 1];
    if (call->count != 1 || !has_client(call) || !take_name(call->arguments[0], name)) {
        return call->count == 1;
    }
    bool leaves = engine->unload_pending || engine->network.connect_pending || fw_engine_map_is_pending(engine);
    if (engine->client->recorder) {
        fw_warn("record: a demo is being recorded already; `stop` ends it");
    } else if (newest_showing(engine) && !leaves) {
        fw_warn("record: a demo is playing; `stopdemo` ends it");
    } else {
        record_to_free_name(engine, name);
    }
    return true;
}

static bool stop(const fw_engine_call *call) {
    if (call->engine->client && call->engine->client->recorder) {
        fw_stop_recording(call->engine->client);
    } else {
        fw_warn("stop: no demo is being recorded");
    }
    return true;
}

static bool request(const fw_engine_call *call, bool is_timed, bool quits) {
    char name[NAME_LIMIT + 1], path[FW_VFS_PATH_SIZE];
    fw_showing *showing = NULL;
    if (call->count == 1 && has_client(call) && take_name(call->arguments[0], name)) {
        fw_format(path, sizeof path, "demos/%s.dem", name);
        showing = fw_request_demo(call->engine, path);
    }
    if (showing) {
        showing->is_timed = is_timed;
        showing->quits_at_end = quits;
    }
    call->engine->wants_quit |= quits && !showing && call->count == 1;
    return call->count == 1;
}

static bool play(const fw_engine_call *call) {
    return request(call, false, false);
}

static bool time_demo(const fw_engine_call *call) {
    return request(call, true, false);
}

static bool time_and_quit(const fw_engine_call *call) {
    return request(call, true, true);
}

static bool stop_playing(const fw_engine_call *call) {
    if (showing_for(call)) {
        fw_drop_requested_demo(call->engine);
        call->engine->unload_pending |= call->engine->demos.current.playback != NULL;
    }
    return true;
}

static bool set_paused(const fw_engine_call *call, bool if_paused, bool if_running) {
    fw_showing *showing = showing_for(call);
    if (showing) {
        showing->is_paused = showing->is_paused ? if_paused : if_running;
    }
    return true;
}

static bool pause_demo(const fw_engine_call *call) {
    return set_paused(call, true, true);
}

static bool resume_demo(const fw_engine_call *call) {
    return set_paused(call, false, false);
}

static bool toggle_pause(const fw_engine_call *call) {
    return set_paused(call, false, true);
}

static void ask_for_seek(fw_showing *showing, double seconds, bool is_relative) {
    double from = showing->wants_seek ? showing->seek_goal : fw_playback_position(showing->playback);
    showing->seek_goal = fmin(fmax(seconds + (is_relative ? from : 0), 0), fw_playback_length(showing->playback));
    showing->wants_seek = true;
}

static bool go_to_tick(const fw_engine_call *call) {
    double numbers[3] = {0};
    bool is_sound = call->count >= 1 && call->count <= 3;
    for (int i = 0; is_sound && i < call->count; i++) {
        is_sound = fw_parse_number(call->arguments[i], &numbers[i]);
    }
    fw_showing *showing = is_sound ? showing_for(call) : NULL;
    if (showing) {
        ask_for_seek(showing, numbers[0] / fw_playback_tick_rate(showing->playback), numbers[1] != 0);
        showing->is_paused |= numbers[2] != 0;
    }
    return is_sound;
}

// SECONDS, MINUTES:SECONDS or HOURS:MINUTES:SECONDS.
static bool parse_time(const char *text, double *seconds) {
    *seconds = 0;
    for (int parts = 0; parts < 3; parts++) {
        double part;
        text = fw_scan_number(text, &part);
        if (!text || part < 0) {
            return false;
        }
        *seconds = *seconds * 60 + part;
        if (*text != ':') {
            return !*fw_skip_space(text);
        }
        text++;
    }
    return false;
}

static bool seek(const fw_engine_call *call) {
    const char *text = call->count == 1 ? call->arguments[0] : fw_skip_space(call->raw);
    bool is_relative = *text == '+' || *text == '-';
    double seconds;
    if (!parse_time(text + is_relative, &seconds)) {
        return false;
    }
    fw_showing *showing = showing_for(call);
    if (showing) {
        ask_for_seek(showing, *text == '-' ? -seconds : seconds, is_relative);
    }
    return true;
}

static bool print_info(const fw_engine_call *call) {
    const fw_showing *showing = newest_showing(call->engine);
    if (showing) {
        char text[FW_NOTICE_SIZE];
        fw_describe_showing(call->engine, showing, text);
        fw_print("%s  %s  on %s", showing->path, text, fw_playback_map(showing->playback)->name);
    } else if (call->engine->client && call->engine->client->recorder) {
        fw_print_recording(call->engine->client);
    } else {
        fw_print("No demo is playing or being recorded.");
    }
    return true;
}

// clang-format off
const fw_engine_command fw_demo_commands[] = {
    {"record", "NAME", "record what you see to demos/NAME.dem, until `stop`", .run = record},
    {"stop", "", "end the recording of a demo", .run = stop},
    {"playdemo", "NAME", "play demos/NAME.dem", .run = play},
    {"timedemo", "NAME", "play it as fast as possible, one frame for each tick, and print the frame rate", .run = time_demo},
    {"timedemoquit", "NAME", "do a timedemo, then stop the program", .run = time_and_quit},
    {"stopdemo", "", "stop playing a demo", .run = stop_playing},
    {"demo_pause", "", "hold the demo still", .run = pause_demo},
    {"demo_resume", "", "let the demo go on", .run = resume_demo},
    {"demo_togglepause", "", "hold the demo still, or let it go on", .run = toggle_pause},
    {"demo_gototick", "TICK [RELATIVE] [PAUSE]", "go to a tick of the demo; the others are 0 or 1", .run = go_to_tick},
    {"demo_seek", "[+|-][MINUTES:]SECONDS", "go to a time in the demo; with a sign, from here", .run = seek},
    {"demo_info", "", "print the demo's position and length", .run = print_info},
    {0},
};
// clang-format on

typedef struct listing {
    fw_visit_text *visit;
    void *user;
} listing;

static void visit_demo(const char *path, void *user) {
    const listing *list = user;
    char name[FW_VFS_PATH_SIZE];
    fw_format(name, sizeof name, "%.*s", (int)(strlen(path) - strlen("demos/.dem")), path + strlen("demos/"));
    list->visit(name, list->user);
}

static void list_demos(void *engine, fw_visit_text *visit, void *user) {
    fw_vfs_list(((fw_engine *)engine)->vfs, "demos", ".dem", visit_demo, &(listing){visit, user});
}

void fw_add_demo_settings(fw_engine *engine) {
    fw_console *console = engine->console;
    fw_console_set_completer(console, "playdemo", list_demos, engine);
    fw_console_set_completer(console, "timedemo", list_demos, engine);
    fw_console_set_completer(console, "timedemoquit", list_demos, engine);
    engine->demos.timescale = fw_add_convar(
        console, &(fw_convar_desc){"demo_timescale", "1", "The speed at which demos play", .min = 0.001, .max = 100});
    engine->demos.show_info =
        fw_add_convar(console, &(fw_convar_desc){"demo_showinfo", "1", "Show a demo's position and length as it plays",
                                                 FW_CVAR_ARCHIVE | FW_CVAR_INTEGER, .max = 1});
}
