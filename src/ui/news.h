// What the engine has to tell: the state of the connection, of a demo, or of work in the background.
#pragma once

#include "engine/engine.h"
#include "ui/gui.h"

bool fw_has_news(const fw_engine *engine);
void fw_show_notice(const fw_engine *engine, const fw_gui_input *input, float scale);
// A line of text over a bar, near the top of the window.
void fw_show_progress(const char *text, float share, const fw_gui_input *input, float scale);
