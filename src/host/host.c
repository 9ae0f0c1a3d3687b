#include "host/host.h"

#include <inttypes.h>
#include <limits.h>

#include "audio/audio.h"
#include "base/crash.h"
#include "base/os.h"
#include "host/events.h"
#include "host/live_light.h"
#include "host/screenshots.h"

static const double occluded_sleep = 0.02;

struct fw_host {
    fw_convar *fps_max, *developer;
    fw_window window;
    fw_events events;
    fw_screenshots screenshots;
    fw_live_light light;
    fw_ui *ui;
    fw_hud_display display;
    char *clipboard_text;
    char menu_page[FW_CONSOLE_NAME_SIZE];
    bool wants_menu; // It opens after a map that came in the same frame has closed it
    double creation_time;

    // While the window is open
    fw_engine *engine;
    fw_renderer *renderer;
    fw_audio *audio;
    uint32_t load_generation;
    double frame_start, frame_seconds;
    bool gamepads_started, level_shown;
};

fw_host *fw_host_create(fw_console *console, fw_binds *binds) {
    fw_host *host = FW_NEW(FW_MEM_UI, fw_host);
    host->creation_time = fw_os_time();
    host->ui = fw_ui_create(console);
    host->events =
        (fw_events){.window = &host->window, .router = {.binds = binds, .ui = host->ui, .display = &host->display}};
    fw_hud_display_add_commands(&host->display, console);
    host->developer = fw_find_convar(console, "developer");
    host->fps_max = fw_add_convar(console, &(fw_convar_desc){
                                               .name = "fps_max",
                                               .initial = "300",
                                               .help = "Most frames a second; 0 is no limit",
                                               .flags = FW_CVAR_ARCHIVE,
                                               .max = 10000,
                                           });
    fw_add_command(console, &(fw_command_desc){.name = "toggleconsole", .help = "Open or close the console"});
    fw_add_command(console, &(fw_command_desc){
                                .name = "screenshot",
                                .help = "screenshot [FILE]: save the next frame as a PNG under the user folder",
                                .flags = FW_CVAR_NEEDS_MAP,
                            });
    fw_window_add_convars(&host->window, console);
    fw_events_add_convars(&host->events, console);
    fw_renderer_add_convars(console);
    fw_live_light_add_commands(&host->light, console);
    fw_audio_add_convars(console);
    return host;
}

void fw_host_destroy(fw_host *host) {
    if (!host) {
        return;
    }
    if (host->screenshots.count) {
        fw_warn("screenshot: not taken, since no frame was drawn");
    }
    fw_ui_destroy(host->ui);
    fw_free(host);
}

bool fw_host_takes(const char *kind) {
    return fw_name_equal(kind, "toggleconsole") || fw_name_equal(kind, "screenshot") || fw_name_equal(kind, "menu") ||
           fw_binds_take(kind) || fw_audio_takes(kind) || fw_chat_takes(kind);
}

void fw_host_answer(fw_host *host, const fw_request *request) {
    if (fw_name_equal(request->kind, "toggleconsole")) {
        fw_router_toggle_console(&host->events.router);
    } else if (fw_name_equal(request->kind, "screenshot")) {
        fw_screenshots_ask(&host->screenshots, request->payload);
    } else if (fw_name_equal(request->kind, "menu")) {
        fw_words words;
        bool names_page = fw_split_words(request->payload, &words) && words.count > 0;
        fw_copy_text(host->menu_page, sizeof host->menu_page, names_page ? words.items[0] : "");
        host->wants_menu = true;
    } else if (fw_chat_takes(request->kind)) {
        if (host->display.hud) {
            fw_router_open_chat(&host->events.router, request->kind);
        }
    } else if (fw_audio_takes(request->kind)) {
        fw_audio_answer(host->audio, request);
    } else if (fw_binds_take(request->kind)) {
        fw_binds_answer(host->events.router.binds, request);
    }
}

bool fw_host_has_display(void) {
    return fw_window_has_display();
}

static void answer_request(void *user, const fw_request *request) {
    fw_host_answer(user, request);
}

static bool has_unfinished_work(void *user) {
    const fw_host *host = user;
    return host->screenshots.count > 0;
}

static void update_resources(void *user) {
    fw_host *host = user;
    fw_window_follow_convars(&host->window);
    const fw_level *level = fw_engine_level(host->engine);
    if (host->load_generation != fw_engine_load_generation(host->engine)) {
        host->load_generation = fw_engine_load_generation(host->engine);
        fw_live_light_show_level(&host->light, level);
        fw_menu_map_changed(fw_ui_menu(host->ui));
        if (level) {
            fw_ui_show_menu(host->ui, false);
        } else if (fw_ui_menu_is_open(host->ui)) {
            fw_ui_show_menu(host->ui, true); // At what there is to say of the connection
        }
    }
    if (host->wants_menu) {
        host->wants_menu = false;
        fw_router_open_page(&host->events.router, host->menu_page);
    }
    fw_live_light_update(&host->light);
    fw_renderer_stream(host->renderer, fmin(host->frame_seconds, FW_LONGEST_FRAME));
    // With no map there is nothing else to look at.
    if (!level && !fw_engine_map_is_pending(host->engine) && !fw_ui_has_input(host->ui)) {
        fw_router_toggle_menu(&host->events.router);
    }
}

static void release_level(void *user) {
    fw_live_light_show_level(&((fw_host *)user)->light, NULL);
}

static bool check_sound(void *user, const char *path, fw_error *error) {
    return fw_audio_check_file(fw_engine_vfs(((fw_host *)user)->engine), path, error);
}

static void reload(void *user, bool looks, bool sounds) {
    fw_host *host = user;
    if (looks) {
        fw_hud_forget_files(host->display.hud);
        fw_renderer_set_level(host->renderer, fw_engine_level(host->engine));
    }
    if (sounds) {
        fw_audio_forget_files(host->audio);
    }
}

static void print_streaming(void *user) {
    fw_stream_report report = fw_renderer_stream_report(((fw_host *)user)->renderer);
    const uint32_t *sections = report.sections;
    fw_print("stream_sections in_view %u ready %u loading %u lingering %u absent %u", sections[FW_SECTION_IN_VIEW],
             sections[FW_SECTION_READY], sections[FW_SECTION_LOADING], sections[FW_SECTION_LINGERING],
             sections[FW_SECTION_ABSENT]);
    fw_print("stream_gpu bytes %zu peak_bytes %zu texture_bytes %zu banks %u builds %" PRIu64 " drops %" PRIu64
             " waits %" PRIu64,
             report.gpu_bytes, report.peak_gpu_bytes, report.texture_bytes, report.banks, report.counts.builds,
             report.counts.drops, report.counts.waits);
}

static void measure_window(fw_host *host, int *width, int *height) {
    SDL_GL_GetDrawableSize(host->window.handle, width, height);
    fw_ui_set_size(host->ui, *width, *height);
    fw_hud_set_size(host->display.hud, *width, *height);
}

static void draw(void *user, const fw_scene *scene) {
    fw_host *host = user;
    if (fw_window_is_occluded(&host->window) && !host->screenshots.count) {
        fw_os_sleep_until(fw_os_time() + occluded_sleep);
        return;
    }
    int width, height;
    measure_window(host, &width, &height);
    fw_renderer_draw(host->renderer, scene ? scene : &(fw_scene){.fov = 90}, width, height);
    host->display.painter.is_hidden = fw_ui_menu_is_open(host->ui);
    fw_hud_display_draw(&host->display, scene && !fw_ui_has_input(host->ui), width, height);
    fw_ui_draw(host->ui, scene, host->frame_seconds);
    if (host->screenshots.count) {
        fw_screenshots_take(&host->screenshots, host->engine, width, height);
    }
    SDL_GL_SwapWindow(host->window.handle);
    if (scene && !host->level_shown) {
        host->level_shown = true;
        if (fw_convar_bool(host->developer)) {
            fw_print("first frame after %.3f s", fw_os_time() - host->creation_time);
        }
    }
}

static void sound(void *user, fw_soundscape *scape) {
    fw_audio_update(((fw_host *)user)->audio, scape);
}

static const char *get_plain_clipboard(void *user) {
    fw_host *host = user;
    SDL_free(host->clipboard_text);
    host->clipboard_text = SDL_GetClipboardText();
    return host->clipboard_text;
}

static const char *get_clipboard(void *user) {
    fw_host *host = user;
    get_plain_clipboard(host);
    // The input line has no lines, and the pasted ones must stay separate commands.
    for (char *c = host->clipboard_text; c && (c = strchr(c, '\n'));) {
        *c = c[1] ? ';' : 0;
    }
    return host->clipboard_text;
}

static void set_clipboard(void *user, const char *text) {
    (void)user;
    SDL_SetClipboardText(text);
}

static void measure_screen(void *user, int *width, int *height) {
    SDL_DisplayMode mode = {.w = INT_MAX, .h = INT_MAX};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(((fw_host *)user)->window.handle), &mode);
    *width = mode.w;
    *height = mode.h;
}

static void list_sound_devices(void *user, fw_visit_text *visit, void *visitor) {
    fw_audio_list_devices(((fw_host *)user)->audio, visit, visitor);
}

bool fw_host_open(fw_host *host, fw_engine *engine, const char *title, fw_error *error) {
    if (!fw_window_open(&host->window, title, error)) {
        return false;
    }
    fw_renderer_desc renderer = {
        .console = fw_engine_console(engine), .vfs = fw_engine_vfs(engine), .jobs = fw_engine_jobs(engine)};
    host->renderer = fw_renderer_create(&renderer, error);
    if (!host->renderer) {
        fw_window_close(&host->window);
        return false;
    }
    host->audio = fw_audio_create(&(fw_audio_desc){.console = renderer.console, .vfs = renderer.vfs});
    host->engine = host->events.router.engine = engine;
    fw_live_light_open(&host->light, engine, host->renderer, host->ui);
    host->load_generation = fw_engine_load_generation(engine) - 1;
    host->gamepads_started = host->level_shown = false;
    fw_hud_display_open(&host->display, engine, host->events.router.binds,
                        (fw_clipboard){.user = host, .get = get_plain_clipboard});
    fw_ui_start(host->ui, &(fw_ui_desc){
                              .engine = engine,
                              .renderer = host->renderer,
                              .title = title,
                              .clipboard = {.user = host, .get = get_clipboard, .set = set_clipboard},
                              .binds = host->events.router.binds,
                              .devices = {host, measure_screen, list_sound_devices},
                          });
    int width, height;
    measure_window(host, &width, &height);
    fw_events_start(&host->events);
    fw_engine_set_host_hooks(engine, &(fw_host_hooks){
                                         .user = host,
                                         .answer_request = answer_request,
                                         .has_unfinished_work = has_unfinished_work,
                                         .update_resources = update_resources,
                                         .release_level = release_level,
                                         .print_streaming = print_streaming,
                                         .draw = draw,
                                         .sound = sound,
                                         .check_sound = check_sound,
                                         .reload = reload,
                                     });
    host->frame_start = fw_os_time() - fw_engine_tick_interval(engine);
    return true;
}

void fw_host_close(fw_host *host) {
    fw_engine_set_host_hooks(host->engine, NULL);
    fw_events_stop(&host->events);
    fw_live_light_close(&host->light);
    fw_ui_stop(host->ui);
    fw_hud_display_close(&host->display);
    fw_renderer_destroy(host->renderer);
    fw_audio_destroy(host->audio);
    host->audio = NULL;
    SDL_free(host->clipboard_text);
    host->clipboard_text = NULL;
    fw_window_close(&host->window);
}

bool fw_host_frame(fw_host *host) {
    double now = fw_os_time();
    host->frame_seconds = now - host->frame_start;
    host->frame_start = now;

    fw_engine_mark_stage(host->engine, FW_STAGE_HOST_INPUT);
    fw_input input = fw_events_poll(&host->events);
    fw_engine_frame(host->engine, fmin(host->frame_seconds, FW_LONGEST_FRAME), &input);
    if (fw_engine_wants_quit(host->engine) || host->events.close_asked || fw_termination_asked()) {
        return false;
    }
    // Looking for gamepads is slow, so it comes after the first picture.
    if (!host->gamepads_started) {
        host->gamepads_started = true;
        fw_gamepads_start();
    }

    fw_engine_mark_stage(host->engine, FW_STAGE_HOST_SLEEP);
    double fps_max = fw_convar_float(host->fps_max);
    if (fps_max > 0 && !fw_engine_is_timing_demo(host->engine)) {
        fw_os_sleep_until(host->frame_start + 1 / fmax(fps_max, 1));
    }
    return true;
}

bool fw_host_run(fw_host *host, fw_engine *engine, const char *title, fw_error *error) {
    if (!fw_host_open(host, engine, title, error)) {
        return false;
    }
    while (fw_host_frame(host)) {
    }
    fw_host_close(host);
    return true;
}
