// The HUD's one set of margins, type sizes and colours, and the pieces that several parts draw.
#pragma once

#include "shared.h"

#define MARGIN 24.0f // From the edges of the picture
#define PAD 12.0f    // Inside a panel
#define GAP 6.0f     // Between panels
#define RADIUS 5.0f
#define MIDDLE (FW_HUD_HEIGHT / 2.0f)

#define TYPE_SMALL 14.0f
#define TYPE_BODY 17.0f
#define TYPE_LARGE 26.0f
#define TYPE_HUGE 40.0f

#define PANEL ((fw_color){18, 22, 28, 190})
#define DEEP_PANEL ((fw_color){18, 22, 28, 236})
#define TRACK ((fw_color){255, 255, 255, 36})
#define OUTLINE ((fw_color){10, 12, 16, 170})
#define INK ((fw_color){18, 22, 28, 255})
#define WHITE ((fw_color){245, 247, 250, 255})
#define DIM ((fw_color){172, 181, 193, 255})
#define ACCENT ((fw_color){255, 138, 30, 255})
#define TEAL ((fw_color){40, 200, 190, 255})
#define DANGER ((fw_color){255, 92, 80, 255})

// 1 while something of this age is shown, falling to 0 at the end of its life.
float arena_presence(double age, float life);
// One line, whose middle is at `y`. Gives its width.
float arena_label(fw_hud *hud, float x, float y, fw_text_style style, const char *text);
float arena_number(fw_hud *hud, float x, float y, fw_text_style style, int number);
// A line in a panel of its own, centred on the picture and on `y`.
void arena_banner(fw_hud *hud, float y, fw_text_style style, float presence, const char *text);

typedef struct arena_text {
    char text[64];
} arena_text;

// Such as 1:05, and 1:05.250.
arena_text arena_clock_text(double seconds);
arena_text arena_run_text(double seconds);
// What is printed on the key that is bound to the command. Empty if none is.
arena_text arena_key_text(const fw_hud *hud, const char *command);
