#include "ui/news.h"

enum {
    // Lengths at scale 1
    PAD = 6,
    NOTICE_WIDTH = 590,
    PROGRESS_WIDTH = 260,
    PROGRESS_TOP = 100, // Below a notice, and clear of the edges, where games put their figures
};

bool fw_has_news(const fw_engine *engine) {
    char notice[FW_NOTICE_SIZE];
    return fw_engine_notice(engine, notice) || fw_engine_demo_line(engine, notice) ||
           *fw_engine_reload_complaint(engine);
}

static void show_notice(const char *text, fw_ui_color color, const fw_gui_input *input, float scale) {
    float pad = floorf(2 * PAD * scale);
    float wrap = fminf(NOTICE_WIDTH * scale, input->width - 4 * pad);
    fw_rect size = fw_gui_measure(text, wrap);
    float left = floorf((input->width - size.width) / 2);
    fw_gui_fill((fw_rect){left - pad, pad, size.width + 2 * pad, size.height + 2 * pad}, FW_COLOR_FIELD, 4 * scale);
    fw_gui_text(left, 2 * pad, FW_FONT_BODY, color, wrap, text);
}

void fw_show_notice(const fw_engine *engine, const fw_gui_input *input, float scale) {
    char notice[FW_NOTICE_SIZE];
    if (fw_engine_notice(engine, notice)) {
        show_notice(notice, FW_COLOR_WARNING, input, scale);
    } else if (*fw_engine_reload_complaint(engine)) {
        show_notice(fw_engine_reload_complaint(engine), FW_COLOR_WARNING, input, scale);
    } else if (fw_engine_demo_line(engine, notice)) {
        show_notice(notice, FW_COLOR_TEXT, input, scale);
    }
}

void fw_show_progress(const char *text, float share, const fw_gui_input *input, float scale) {
    float pad = floorf(PAD * scale), width = floorf(PROGRESS_WIDTH * scale), bar = floorf(3 * scale);
    fw_rect size = fw_gui_measure(text, width);
    float left = floorf((input->width - width) / 2), top = floorf(PROGRESS_TOP * scale);
    fw_gui_fill((fw_rect){left - pad, top - pad, width + 2 * pad, size.height + bar + 3 * pad}, FW_COLOR_VEIL,
                4 * scale);
    fw_gui_text(left, top, FW_FONT_BODY, FW_COLOR_TEXT, width, text);
    fw_gui_fill((fw_rect){left, top + size.height + pad, floorf(width * share), bar}, FW_COLOR_TEXT, 0);
}
