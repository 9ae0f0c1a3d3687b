// The one look of everything on screen: graphite and white, with an orange accent.
#pragma once

#include <stdint.h>

// Red is the lowest byte, as in Dear ImGui.
typedef uint32_t fw_ui_color;
#define FW_RGBA(rgb, alpha)                                                                                            \
    ((fw_ui_color)(alpha) << 24 | ((rgb)&0xffu) << 16 | ((rgb)&0xff00u) | ((rgb)&0xff0000u) >> 16)

#define FW_COLOR_PANEL FW_RGBA(0x12161cu, 244)
#define FW_COLOR_VEIL FW_RGBA(0x080a0du, 150)
#define FW_COLOR_FIELD FW_RGBA(0x1e252eu, 255)
#define FW_COLOR_HOVER FW_RGBA(0x2d3744u, 255)
#define FW_COLOR_PRESSED FW_RGBA(0x3d4a5bu, 255)
#define FW_COLOR_ACCENT FW_RGBA(0xff8a1eu, 255)
#define FW_COLOR_SELECTION FW_RGBA(0xff8a1eu, 90)
#define FW_COLOR_TEXT FW_RGBA(0xf0f2f5u, 255)
#define FW_COLOR_DIM FW_RGBA(0x96a0adu, 255)
#define FW_COLOR_WARNING FW_RGBA(0xf2cf66u, 255)
#define FW_COLOR_ERROR FW_RGBA(0xff7a70u, 255)
#define FW_COLOR_ACCENT_LIGHT FW_RGBA(0xffa34fu, 255)
#define FW_COLOR_ON_ACCENT FW_RGBA(0x12161cu, 255)
// The menu's panels, what lies over the game behind them, and the marks on its rows.
#define FW_COLOR_GLASS FW_RGBA(0x12161cu, 232)
#define FW_COLOR_SHADE FW_RGBA(0x080a0du, 60)
#define FW_COLOR_FOCUS_WASH FW_RGBA(0xffffffu, 22)
#define FW_COLOR_HOVER_WASH FW_RGBA(0xffffffu, 10)
