#include "ui/readouts.h"

void fw_readouts_add_convars(fw_readouts *readouts, fw_console *console) {
    readouts->show_fps = fw_add_convar(console, &(fw_convar_desc){
                                                    .name = "cl_showfps",
                                                    .initial = "0",
                                                    .help = "Show the frame rate, and the mean and longest frame",
                                                    .flags = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER,
                                                });
    readouts->show_position = fw_add_convar(console, &(fw_convar_desc){
                                                         .name = "cl_showpos",
                                                         .initial = "0",
                                                         .help = "Show your position, view angles and horizontal speed",
                                                         .flags = FW_CVAR_INTEGER,
                                                     });
}

void fw_readouts_count_frame(fw_readouts *readouts, double seconds) {
    readouts->seconds += seconds;
    readouts->longest = fmax(readouts->longest, seconds);
    readouts->frames++;
    if (readouts->seconds >= 0.5 || readouts->shown_mean == 0) {
        readouts->shown_mean = readouts->seconds / readouts->frames;
        readouts->shown_longest = readouts->longest;
        readouts->seconds = readouts->longest = 0;
        readouts->frames = 0;
    }
}

bool fw_readouts_is_empty(const fw_readouts *readouts, const fw_scene *scene) {
    return !fw_convar_bool(readouts->show_fps) && !fw_convar_bool(readouts->show_position) &&
           !(scene && scene->label_count);
}

void fw_readouts_show_labels(const fw_scene *scene, const fw_renderer *renderer) {
    for (uint32_t i = 0; i < scene->label_count; i++) {
        const fw_scene_label *label = &scene->labels[i];
        float x, y;
        if (!fw_renderer_project(renderer, label->position, &x, &y)) {
            continue;
        }
        char text[sizeof label->text];
        fw_format(text, sizeof text, "%.*s", (int)sizeof text - 1, label->text);
        fw_rect size = fw_gui_measure(text, 0);
        x -= size.width / 2;
        y -= size.height / 2;
        const uint8_t *color = label->color;
        uint32_t rgb = (uint32_t)(color[0] << 16 | color[1] << 8 | color[2]);
        fw_gui_text(x + 1, y + 1, FW_FONT_BODY, FW_RGBA(0u, color[3]), 0, text);
        fw_gui_text(x, y, FW_FONT_BODY, FW_RGBA(rgb, color[3]), 0, text);
    }
}

// Gives where the next one starts.
static float show_readout(const char *text, float right, float top, float scale) {
    float pad = floorf(6 * scale);
    fw_rect size = fw_gui_measure(text, 0);
    fw_rect box = {right - size.width - 3 * pad, top, size.width + 3 * pad, size.height + 2 * pad};
    fw_gui_fill(box, FW_COLOR_VEIL, 4 * scale);
    fw_gui_text(box.x + 1.5f * pad, top + pad, FW_FONT_BODY, FW_COLOR_TEXT, 0, text);
    return top + box.height + pad;
}

void fw_readouts_show(const fw_readouts *readouts, const fw_engine *engine, float right, float top, float scale) {
    char text[256];
    if (fw_convar_bool(readouts->show_fps) && readouts->shown_mean > 0) {
        fw_format(text, sizeof text, "%.0f fps  %.1f ms  max %.1f", 1 / readouts->shown_mean,
                  1000 * readouts->shown_mean, 1000 * readouts->shown_longest);
        top = show_readout(text, right, top, scale);
    }
    fw_player_readout player;
    if (fw_convar_bool(readouts->show_position) && fw_engine_player_readout(engine, &player)) {
        fw_format(text, sizeof text, "pos %9.2f %9.2f %9.2f\nang %9.2f %9.2f %9.2f\nvel %9.2f", player.origin.x,
                  player.origin.y, player.origin.z, player.view_angles.pitch, player.view_angles.yaw,
                  player.view_angles.roll, hypotf(player.velocity.x, player.velocity.y));
        show_readout(text, right, top, scale);
    }
}
