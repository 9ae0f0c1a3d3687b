#include "ui/ui.h"

#include "base/os.h"
#include "ui/console_panel.h"
#include "ui/menu.h"
#include "ui/net_graph.h"
#include "ui/news.h"
#include "ui/painter.h"
#include "ui/profile_overlay.h"
#include "ui/readouts.h"
#include "ui/stream_map.h"

enum {
    FONT_SIZE_LIMIT = 16 << 20,
    FRAMES_TO_TAKE_FOCUS = 3,
};

struct fw_ui {
    const char *progress_text;
    float progress;
    fw_ui_desc desc;
    fw_convar *scale, *stream_overlay, *profile_overlay;
    bool console_open, menu_open;
    bool unsettled; // A panel has just opened or been clicked, and its widgets have yet to take the keyboard
    fw_console_panel console;
    fw_menu *menu;
    fw_readouts readouts;
    fw_net_graph net_graph;
    fw_gui_input input;
    fw_gui *gui;
    float gui_scale, menu_scale; // The latter is 0 until the menu is first opened
    fw_ui_painter *painter;
};

static void clear(const fw_command_call *call) {
    fw_console_panel_clear(call->user);
}

fw_ui *fw_ui_create(fw_console *console) {
    fw_ui *ui = FW_NEW(FW_MEM_UI, fw_ui);
    ui->console.line.console = console;
    fw_add_command(
        console, &(fw_command_desc){.name = "clear", .help = "Empty the console", .run = clear, .user = &ui->console});
    ui->scale =
        fw_add_convar(console, &(fw_convar_desc){
                                   .name = "ui_scale",
                                   .initial = "1",
                                   .help = "Size of the console, menu and chat, which also follows the window's",
                                   .flags = FW_CVAR_ARCHIVE,
                                   .min = 0.5,
                                   .max = 3,
                               });
    ui->menu = fw_menu_create(console);
    fw_readouts_add_convars(&ui->readouts, console);
    fw_net_graph_add_convar(&ui->net_graph, console);
    ui->profile_overlay = fw_profile_overlay_add_convar(console);
    ui->stream_overlay = fw_stream_map_add_convar(console);
    return ui;
}

void fw_ui_destroy(fw_ui *ui) {
    if (ui) {
        fw_command_line_free(&ui->console.line);
        fw_menu_destroy(ui->menu);
        fw_free(ui);
    }
}

void fw_ui_start(fw_ui *ui, const fw_ui_desc *desc) {
    ui->desc = *desc;
    fw_menu_start(ui->menu, &(fw_menu_desc){desc->engine, desc->binds, desc->title, desc->devices});
}

void fw_ui_stop(fw_ui *ui) {
    fw_ui_painter_destroy(ui->painter);
    fw_gui_destroy(ui->gui);
    ui->painter = NULL;
    ui->gui = NULL;
}

void fw_ui_set_size(fw_ui *ui, int width, int height) {
    ui->input.width = (float)width;
    ui->input.height = (float)height;
}

bool fw_ui_console_is_open(const fw_ui *ui) {
    return ui->console_open;
}

bool fw_ui_menu_is_open(const fw_ui *ui) {
    return ui->menu_open;
}

bool fw_ui_has_input(const fw_ui *ui) {
    return ui->console_open || ui->menu_open;
}

void fw_ui_show_console(fw_ui *ui, bool open) {
    fw_menu_leave(ui->menu);
    ui->console_open = open;
    ui->input.mouse_down = false;
    ui->unsettled = true;
}

void fw_ui_show_menu(fw_ui *ui, bool open) {
    if (open) {
        fw_menu_open(ui->menu, "");
    } else {
        fw_menu_leave(ui->menu);
    }
    ui->menu_open = open;
    ui->input.mouse_down = false;
    ui->unsettled = true;
}

void fw_ui_show_page(fw_ui *ui, const char *page) {
    fw_ui_show_console(ui, false);
    ui->menu_open = true;
    fw_menu_open(ui->menu, page);
}

fw_menu *fw_ui_menu(const fw_ui *ui) {
    return ui->menu;
}

// It moves in steps, so that resizing the window seldom rebuilds the font.
static float wanted_scale(const fw_ui *ui) {
    float fit = fminf(ui->input.width / 640, ui->input.height / 480);
    float scale = fminf(fmaxf(1, ui->input.height / 864), fit) * fw_convar_float(ui->scale);
    return fminf(fmaxf(floorf(scale * 8) / 8, 0.5f), 6);
}

// Empty if the system does not have it.
static fw_bytes read_font(const char *name) {
    static const char *const folders[] = {"truetype/dejavu", "dejavu-sans-mono-fonts", "dejavu-sans-fonts", "TTF"};
    for (size_t i = 0; i < FW_COUNT(folders); i++) {
        char path[FW_OS_PATH_SIZE];
        fw_format(path, sizeof path, "/usr/share/fonts/%s/%s.ttf", folders[i], name);
        fw_bytes font;
        fw_error error;
        if (fw_os_read_file(path, FONT_SIZE_LIMIT, &font, &error)) {
            return font;
        }
    }
    return (fw_bytes){0};
}

static fw_gui *create_gui(const fw_ui *ui) {
    static const char *const names[FW_FACE_COUNT] = {"DejaVuSansMono", "DejaVuSans", "DejaVuSans-Bold"};
    fw_gui_desc desc = {.scale = ui->gui_scale, .menu_scale = ui->menu_scale, .clipboard = ui->desc.clipboard};
    fw_bytes files[FW_FACE_COUNT] = {0};
    for (int i = 0; i < (ui->menu_scale > 0 ? FW_FACE_COUNT : 1); i++) {
        files[i] = read_font(names[i]);
        desc.faces[i].data = files[i].data;
        desc.faces[i].size = files[i].size;
    }
    fw_gui *gui = fw_gui_create(&desc);
    for (int i = 0; i < FW_FACE_COUNT; i++) {
        fw_free(files[i].data);
    }
    return gui;
}

// Lays out the panels and lets them act on the input. Only the last pass of a frame, which has the scene and the
// seconds, is painted.
static void run_panels(fw_ui *ui, const fw_scene *scene, float seconds) {
    float scale = ui->gui_scale;
    ui->input.seconds = seconds;
    fw_gui_begin_frame(ui->gui, &ui->input);
    if (scene) {
        fw_readouts_show_labels(scene, ui->desc.renderer);
    }
    if (fw_convar_bool(ui->profile_overlay)) {
        fw_profile_overlay_show(ui->desc.engine, floorf((fw_convar_bool(ui->stream_overlay) ? 236.0f : 10.0f) * scale),
                                scale);
    }
    if (scene && fw_convar_bool(ui->stream_overlay)) {
        fw_stream_map_show(ui->desc.renderer, fw_engine_level(ui->desc.engine), scene->eye, scale);
    }
    if (ui->progress_text) {
        fw_show_progress(ui->progress_text, ui->progress, &ui->input, scale);
    }
    float top = 0;
    if (ui->console_open) {
        top = fw_console_panel_show(&ui->console, &ui->input, scale);
    } else if (ui->menu_open) {
        fw_menu_outcome choice = fw_menu_show(ui->menu, &ui->input, ui->menu_scale, seconds > 0);
        if (choice == FW_MENU_CLOSE) {
            fw_ui_show_menu(ui, false);
        } else if (choice == FW_MENU_CONSOLE) {
            fw_ui_show_console(ui, true);
        }
    } else {
        fw_show_notice(ui->desc.engine, &ui->input, scale);
    }
    float margin = floorf(10 * scale);
    fw_readouts_show(&ui->readouts, ui->desc.engine, ui->input.width - margin, top + margin, scale);
    fw_net_graph_show(&ui->net_graph, ui->readouts.shown_mean, ui->input.width - margin, ui->input.height - margin,
                      scale);
    fw_gui_end_frame();
    ui->input.key = FW_KEY_NONE;
    ui->input.text = NULL;
    ui->input.ctrl = ui->input.shift = false;
}

static void prepare(fw_ui *ui) {
    float menu_scale =
        ui->menu_open ? fw_menu_scale(ui->input.width, ui->input.height, fw_convar_float(ui->scale)) : ui->menu_scale;
    if (!ui->gui || ui->gui_scale != wanted_scale(ui) || ui->menu_scale != menu_scale) {
        fw_ui_stop(ui);
        ui->gui_scale = wanted_scale(ui);
        ui->menu_scale = menu_scale;
        ui->gui = create_gui(ui);
        ui->unsettled = true;
    }
    if (ui->unsettled) {
        ui->unsettled = false;
        for (int i = 0; i < FRAMES_TO_TAKE_FOCUS; i++) {
            run_panels(ui, NULL, 0);
        }
    }
}

void fw_ui_key(fw_ui *ui, fw_key key, bool ctrl, bool shift) {
    prepare(ui);
    ui->input.key = key;
    ui->input.ctrl = ctrl;
    ui->input.shift = shift;
    if (ui->console_open && fw_console_panel_key(&ui->console, &ui->input, &ui->desc.clipboard)) {
        ui->input.key = FW_KEY_NONE;
    }
    run_panels(ui, NULL, 0);
    run_panels(ui, NULL, 0); // The release
    ui->unsettled |= !ui->console_open;
}

void fw_ui_text(fw_ui *ui, const char *text) {
    if (fw_ui_has_input(ui)) {
        prepare(ui);
        ui->input.text = text;
        run_panels(ui, NULL, 0);
        ui->unsettled |= !ui->console_open;
    }
}

void fw_ui_move_mouse(fw_ui *ui, float x, float y) {
    ui->input.mouse_x = x;
    ui->input.mouse_y = y;
}

void fw_ui_mouse_button(fw_ui *ui, bool down) {
    prepare(ui);
    run_panels(ui, NULL, 0); // The pointer arrives before it presses, and drags before it lets go
    ui->input.mouse_down = down;
    run_panels(ui, NULL, 0);
    ui->unsettled = true;
}

void fw_ui_show_progress(fw_ui *ui, const char *text, float share) {
    ui->progress_text = text;
    ui->progress = share;
}

void fw_ui_draw(fw_ui *ui, const fw_scene *scene, double seconds) {
    int width = (int)ui->input.width;
    int height = (int)ui->input.height;
    fw_readouts_count_frame(&ui->readouts, seconds);
    fw_net_graph_sample(&ui->net_graph, ui->desc.engine);
    if (!fw_ui_has_input(ui)) {
        if (fw_readouts_is_empty(&ui->readouts, scene) && !ui->progress_text && !fw_has_news(ui->desc.engine) &&
            !ui->net_graph.is_running && !fw_convar_bool(ui->stream_overlay) && !fw_convar_bool(ui->profile_overlay)) {
            return;
        }
    }
    prepare(ui);
    run_panels(ui, scene, (float)seconds);
    ui->painter = ui->painter ? ui->painter : fw_ui_painter_create(ui->gui);
    fw_ui_painter_draw(ui->painter, width, height);
}
