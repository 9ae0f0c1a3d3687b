// The date and the time of day, in UTC, as seconds since 1970.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FW_DATE_SIZE = 32
};

// It may jump, so it is for showing and storing, never for measuring.
double fw_calendar_time(void);
// As 2031-07-04T18:30:00Z. Gives `text`.
const char *fw_date_print(int64_t time, char text[FW_DATE_SIZE]);
// Reads that, also without the Z, the seconds or the time of day.
bool fw_date_parse(const char *text, int64_t *time);
