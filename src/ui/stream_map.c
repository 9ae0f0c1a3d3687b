#include "ui/stream_map.h"

#include "base/text.h"
#include "ui/gui.h"

// In the order of drawing, so that where sections lie above each other the more telling one shows.
static const struct legend {
    fw_section_state state;
    const char *name;
    fw_ui_color color;
} legends[] = {
    {FW_SECTION_ABSENT, "absent", FW_RGBA(0x566273u, 255)},
    {FW_SECTION_LINGERING, "lingering", FW_RGBA(0x9b86c9u, 255)},
    {FW_SECTION_READY, "ready", FW_RGBA(0x4f9fe0u, 255)},
    {FW_SECTION_IN_VIEW, "in view", FW_RGBA(0x6fd08cu, 255)},
    {FW_SECTION_LOADING, "loading", FW_COLOR_ACCENT},
};

typedef struct map_frame {
    fw_rect area;
    fw_vec3 center;
    float pixels_per_unit;
} map_frame;

fw_convar *fw_stream_map_add_convar(fw_console *console) {
    return fw_add_convar(console, &(fw_convar_desc){.name = "stream_overlay",
                                                    .initial = "0",
                                                    .help = "Show a map of the level's sections, and their memory",
                                                    .flags = FW_CVAR_INTEGER,
                                                    .max = 1});
}

// +X is to the right and +Y is up.
static fw_vec3 to_pixels(const map_frame *frame, fw_vec3 point) {
    fw_vec3 offset = fw_scale(fw_sub(point, frame->center), frame->pixels_per_unit);
    float half = frame->area.width / 2;
    return fw_v3(floorf(frame->area.x + half + fw_clamp(offset.x, -half, half)),
                 floorf(frame->area.y + half - fw_clamp(offset.y, -half, half)), 0);
}

static void show_section(const map_frame *frame, fw_bounds bounds, fw_ui_color color) {
    fw_vec3 low = to_pixels(frame, bounds.min), high = to_pixels(frame, bounds.max);
    fw_rect box = {low.x, high.y, fmaxf(high.x - low.x, 3), fmaxf(low.y - high.y, 3)};
    fw_gui_fill(box, FW_COLOR_FIELD, 0);
    fw_gui_fill((fw_rect){box.x + 1, box.y + 1, box.width - 2, box.height - 2}, color, 0);
}

// A dot, and smaller ones the way that it looks.
static void show_eye(const map_frame *frame, fw_pose eye, float scale) {
    fw_vec3 place = to_pixels(frame, eye.origin), way = fw_angles_to_axes((fw_angles){.yaw = eye.angles.yaw}).forward;
    for (int i = 0; i < 4; i++) {
        float radius = (i == 0 ? 3.5f : 1.5f) * scale, out = 4 * scale * (float)i;
        fw_gui_fill((fw_rect){place.x + way.x * out - radius, place.y - way.y * out - radius, 2 * radius, 2 * radius},
                    FW_RGBA(0xffffffu, 255), radius);
    }
}

void fw_stream_map_show(const fw_renderer *renderer, const fw_level *level, fw_pose eye, float scale) {
    fw_stream_report report = fw_renderer_stream_report(renderer);
    if (!level || report.section_count == 0) {
        return;
    }
    char text[96];
    fw_format(text, sizeof text, "GPU   %7.1f MiB\npeak  %7.1f MiB\nwaits %7llu", (double)report.gpu_bytes / (1 << 20),
              (double)report.peak_gpu_bytes / (1 << 20), (unsigned long long)report.counts.waits);
    fw_rect figures = fw_gui_measure(text, 0);
    float pad = floorf(8 * scale), side = floorf(200 * scale), corner = floorf(10 * scale) + pad;
    fw_bounds world = level->models.items[0].bounds;
    map_frame frame = {{corner, corner, side, side},
                       fw_bounds_center(world),
                       side / fmaxf(1, fmaxf(world.max.x - world.min.x, world.max.y - world.min.y))};
    fw_gui_fill((fw_rect){corner - pad, corner - pad, side + figures.width + 3 * pad, side + 2 * pad}, FW_COLOR_PANEL,
                4 * scale);
    float x = corner + side + pad, y = corner;
    fw_gui_text(x, corner + side - figures.height, FW_FONT_BODY, FW_COLOR_TEXT, 0, text);
    for (const struct legend *legend = legends; legend < legends + FW_COUNT(legends); legend++) {
        // Section 0 of a cut level is everywhere, and would hide the others.
        for (uint32_t i = report.section_count > 1; i < report.section_count; i++) {
            fw_bounds bounds = level->sections.items[i].bounds;
            if (bounds.min.x <= bounds.max.x && fw_renderer_section_state(renderer, i) == legend->state) {
                show_section(&frame, bounds, legend->color);
            }
        }
        fw_format(text, sizeof text, "%-9s%4u", legend->name, report.sections[legend->state]);
        fw_gui_text(x, y, FW_FONT_BODY, legend->color, 0, text);
        y += fw_gui_measure(text, 0).height;
    }
    show_eye(&frame, eye, scale);
}
