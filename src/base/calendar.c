#include "base/calendar.h"

#include <time.h>

#include "base/text.h"

double fw_calendar_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const char *fw_date_print(int64_t time, char text[FW_DATE_SIZE]) {
    struct tm date = {0};
    gmtime_r(&(time_t){time}, &date);
    fw_format(text, FW_DATE_SIZE, "%04d-%02d-%02dT%02d:%02d:%02dZ", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday,
              date.tm_hour, date.tm_min, date.tm_sec);
    return text;
}

bool fw_date_parse(const char *text, int64_t *time) {
    static const char before[] = " --t::";
    int parts[6] = {0}, count = 0;
    for (; count < 6 && (count == 0 || fw_lower(*text) == before[count]); count++) {
        text += count > 0;
        for (int digits = count == 0 ? 4 : 2; digits > 0; digits--) {
            if (!fw_is_digit(*text)) {
                return false;
            }
            parts[count] = 10 * parts[count] + (*text++ - '0');
        }
    }
    struct tm date = {.tm_year = parts[0] - 1900,
                      .tm_mon = parts[1] - 1,
                      .tm_mday = parts[2],
                      .tm_hour = parts[3],
                      .tm_min = parts[4],
                      .tm_sec = parts[5]};
    *time = timegm(&date); // It carries what is out of range into the next field
    return count >= 3 && count != 4 && !text[fw_lower(*text) == 'z'] && date.tm_mon == parts[1] - 1 &&
           date.tm_mday == parts[2] && date.tm_hour == parts[3] && date.tm_min == parts[4];
}
