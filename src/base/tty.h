// The standard descriptors, and the terminal that may be behind them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    FW_STANDARD_INPUT = 0
};

// Puts /dev/null in the place of any that is closed, lest a socket or a file take its number.
void fw_fill_standard_descriptors(void);
// Waits for as long as the reader takes. What cannot be written is lost.
void fw_write_output(const char *text, size_t size);
// Whether standard input is a terminal that another job has.
bool fw_tty_is_lent(void);
// Whether both input and output are a terminal that can move its cursor.
bool fw_tty_can_edit(void);
int fw_tty_columns(void);

// Notes the terminal's modes, which from now on come back on Ctrl-Z and when a signal ends the process. The bell is
// rung when the process continues.
void fw_tty_guard(int bell);
// Puts them back for good.
void fw_tty_unguard(void);
// Notes the modes that the editor has set.
void fw_tty_note_editing(void);
// Whether the terminal is in those. It is not after a stop, until it is taken back.
bool fw_tty_is_held(void);
// False while another job has it.
bool fw_tty_take_back(void);
