#include "ui/profile_overlay.h"

#include "base/profile.h"
#include "ui/gui.h"

enum {
    ROW_LIMIT = 12
};

fw_convar *fw_profile_overlay_add_convar(fw_console *console) {
    return fw_add_convar(console, &(fw_convar_desc){"profile_overlay", "0", "Show the stages that take longest",
                                                    FW_CVAR_INTEGER, .max = 1});
}

void fw_profile_overlay_show(const fw_engine *engine, float top, float scale) {
    const fw_profile_summary *summary = fw_engine_profile(engine);
    uint32_t rows = !summary ? 0 : summary->count < ROW_LIMIT ? summary->count : ROW_LIMIT;
    char text[96];
    fw_format(text, sizeof text, "%-26s%9s%9s", summary ? "stage" : "host_profile is 0", "ms/frame", "longest");
    fw_rect row = fw_gui_measure(text, 0);
    float pad = floorf(8 * scale);
    row.x = floorf(10 * scale) + pad;
    row.y = top + pad;
    fw_gui_fill((fw_rect){row.x - pad, top, row.width + 2 * pad, (float)(rows + 1) * row.height + 2 * pad},
                FW_COLOR_PANEL, 4 * scale);
    fw_gui_text(row.x, row.y, FW_FONT_BODY, FW_COLOR_DIM, 0, text);
    for (uint32_t i = 0; i < rows; i++) {
        const fw_stage_cost *cost = &summary->costs[i];
        row.y += row.height;
        float share = (float)(cost->seconds / summary->costs[0].seconds);
        fw_gui_fill((fw_rect){row.x, row.y + 1, row.width * share, row.height - 2}, FW_COLOR_SELECTION, 0);
        fw_format(text, sizeof text, "%-26s%9.3f%9.3f", fw_stage_name(cost->stage),
                  1000 * cost->seconds / summary->frames, 1000 * cost->longest);
        fw_gui_text(row.x, row.y, FW_FONT_BODY, FW_COLOR_TEXT, 0, text);
    }
}
