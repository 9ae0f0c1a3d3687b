#include "host/live_light.h"

#include "base/crash.h"
#include "base/text.h"

enum {
    BAKE_NEVER,
    BAKE_WHILE_PLAYING,
    BAKE_BEFORE_PLAYING,
};

// A bake that is over by then is never announced.
#define QUIET_SECONDS 0.5

static void print_status(const fw_command_call *call) {
    const fw_live_light *light = call->user;
    if (!light->lighting) {
        fw_print("bake_status: nothing to bake: %s", !light->renderer ? "there is no window"
                                                     : fw_convar_int(light->mode) == BAKE_NEVER
                                                         ? "bake_light is 0"
                                                         : "no uncompiled map with lights is loaded");
        return;
    }
    fw_bake_progress progress = fw_lighting_progress(light->lighting);
    fw_print("bake_status: %s, %d%%, %u texels, %u probes",
             progress.was_stored ? "stored" : fw_bake_stage_name(progress.stage), (int)(100 * progress.share),
             progress.texels, progress.probes);
}

void fw_live_light_add_commands(fw_live_light *light, fw_console *console) {
    const uint32_t flags = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER;
    light->mode = fw_add_convar(
        console,
        &(fw_convar_desc){"bake_light", "1",
                          "Light uncompiled maps, from the next load: 0 never, 1 while playing, 2 before playing",
                          flags, .max = 2});
    light->threads =
        fw_add_convar(console, &(fw_convar_desc){"bake_threads", "0",
                                                 "Threads that bake light, from the next load; 0 is one for each core",
                                                 flags, .max = 256});
    light->shows_progress = fw_add_convar(
        console, &(fw_convar_desc){"bake_show_progress", "1", "Show a bar while light is baked", flags, .max = 1});
    fw_add_command(console, &(fw_command_desc){"bake_status", "Print how far the map's light has been baked",
                                               FW_CVAR_NEEDS_MAP, print_status, light});
}

void fw_live_light_open(fw_live_light *light, fw_engine *engine, fw_renderer *renderer, fw_ui *ui) {
    light->engine = engine;
    light->renderer = renderer;
    light->ui = ui;
}

void fw_live_light_close(fw_live_light *light) {
    fw_live_light_show_level(light, NULL);
    fw_live_light_open(light, NULL, NULL, NULL);
}

void fw_live_light_show_level(fw_live_light *light, const fw_level *level) {
    fw_renderer_set_level(light->renderer, NULL);
    fw_engine_set_lit_level(light->engine, NULL);
    fw_ui_show_progress(light->ui, NULL, 0);
    fw_lighting_stop(light->lighting);
    light->lighting = NULL;
    int mode = fw_convar_int(light->mode);
    if (level && mode != BAKE_NEVER) {
        fw_player_readout player = {0};
        fw_engine_player_readout(light->engine, &player);
        light->lighting = fw_lighting_start(&(fw_lighting_desc){level, fw_engine_vfs(light->engine), player.origin,
                                                                .threads = fw_convar_int(light->threads)});
    }
    if (light->lighting) {
        while (mode == BAKE_BEFORE_PLAYING && !fw_lighting_wait(light->lighting, 0.1) && !fw_termination_asked()) {
        }
        fw_lighting_update(light->lighting);
        level = fw_lighting_level(light->lighting);
        fw_engine_set_lit_level(light->engine, level);
    }
    fw_renderer_set_level(light->renderer, level);
    light->start_time = fw_os_time();
}

void fw_live_light_update(fw_live_light *light) {
    if (!light->lighting) {
        return;
    }
    if (fw_lighting_update(light->lighting)) {
        const fw_level *lit = fw_lighting_level(light->lighting);
        fw_renderer_relight(light->renderer, lit, NULL, lit->sections.count);
        fw_engine_set_lit_level(light->engine, lit);
    }
    fw_bake_progress progress = fw_lighting_progress(light->lighting);
    bool shows = progress.stage != FW_BAKE_CHECKING && progress.stage != FW_BAKE_DONE &&
                 fw_convar_bool(light->shows_progress) && fw_os_time() > light->start_time + QUIET_SECONDS;
    if (shows) {
        fw_format(light->text, sizeof light->text, "Baking: %s, %d%%", fw_bake_stage_name(progress.stage),
                  (int)(100 * progress.share));
    }
    fw_ui_show_progress(light->ui, shows ? light->text : NULL, progress.share);
}
