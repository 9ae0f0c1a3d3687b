// A line is `ADDRESS[/PREFIX] [UNTIL [REASON [NAME]]]`, `version 1`, a comment or empty.
#include "base/calendar.h"
#include "server/ban_list.h"

#define HEADING                                                                                                        \
    "version 1\n"                                                                                                      \
    "# ADDRESS[/PREFIX]  permanent or until 2031-07-04T18:30:00Z  \"reason\"  \"name\"\n"

enum {
    COMPLAINT_LIMIT = 10
};

typedef enum line_kind {
    REMARK,
    VERSION,
    OTHER_VERSION,
    BAN,
    FAULT,
} line_kind;

typedef struct ban_line {
    fw_ban ban;
    char reason[FW_BAN_NOTE_SIZE], name[FW_BAN_NOTE_SIZE];
    fw_error fault;
} ban_line;

const char *fw_ban_print(const fw_ban *ban, char line[FW_BAN_LINE_SIZE]) {
    char range[FW_ADDRESS_TEXT_SIZE], date[FW_DATE_SIZE];
    fw_format(line, FW_BAN_LINE_SIZE, "%s %s \"%s\"%s%s%s", fw_ip_range_print(&ban->range, range),
              ban->until == FW_BAN_FOR_EVER ? "permanent" : fw_date_print(ban->until, date), ban->reason,
              *ban->name ? " \"" : "", ban->name, *ban->name ? "\"" : "");
    return line;
}

// Unless it is quoted, a field runs to one of `ends`. A comment ends the line.
static const char *take_field(const char *text, const char *ends, char field[FW_BAN_NOTE_SIZE]) {
    text += strspn(text, " \t");
    bool is_comment = *text == '#' || (text[0] == '/' && text[1] == '/'), is_quoted = *text == '"';
    text += is_quoted;
    size_t length = is_comment ? 0 : strcspn(text, is_quoted ? "\"\r\n" : ends);
    size_t kept = length < FW_BAN_NOTE_SIZE ? length : FW_BAN_NOTE_SIZE - 1;
    memcpy(field, text, kept);
    field[kept] = 0;
    return text + length + (is_quoted && text[length] == '"');
}

static line_kind read_line(const char *text, ban_line *line) {
    char first[FW_BAN_NOTE_SIZE], second[FW_BAN_NOTE_SIZE];
    text = take_field(take_field(text, " \t\r\n", first), " \t\r\n", second);
    if (!*first) {
        return REMARK;
    }
    if (fw_name_equal(first, "version")) {
        return strcmp(second, "1") == 0 ? VERSION : OTHER_VERSION;
    }
    take_field(take_field(text, "\r\n", line->reason), "\r\n", line->name);
    line->ban = (fw_ban){.until = FW_BAN_FOR_EVER, .reason = line->reason, .name = line->name};
    if (!fw_ip_range_parse(first, &line->ban.range, &line->fault)) {
        return FAULT;
    }
    if (*second && !fw_name_equal(second, "permanent") && !fw_date_parse(second, &line->ban.until)) {
        fw_error_set(&line->fault, "\"%.60s\" is neither `permanent` nor a time such as 2031-07-04T18:30:00Z", second);
        return FAULT;
    }
    return BAN;
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    text += *text == '\r';
    return text + (*text == '\n');
}

bool fw_read_bans(const char *text, const char *file_name, fw_ban_list *list, fw_string *complaints, fw_error *error) {
    uint32_t faults = 0;
    ban_line line;
    for (uint32_t number = 1; *text; text = next_line(text), number++) {
        line_kind kind = read_line(text, &line);
        fw_ban earlier;
        if (kind == OTHER_VERSION) {
            return fw_fail(error, "%s:%u: this program reads only version 1", file_name, number);
        }
        if (kind == BAN && (!fw_ban_list_get(list, &line.ban.range, &earlier) || earlier.until < line.ban.until)) {
            fw_ban_list_set(list, &line.ban);
        } else if (kind == FAULT && ++faults <= COMPLAINT_LIMIT) {
            fw_string_format(complaints, "%s:%u: %s; the line is kept, and bans nobody\n", file_name, number,
                             line.fault.message);
        }
        if (list->bans.count > FW_BAN_LIMIT) {
            return fw_fail(error, "%s:%u: over the limit of %d bans", file_name, number, FW_BAN_LIMIT);
        }
    }
    if (faults > COMPLAINT_LIMIT) {
        fw_string_format(complaints, "%s: %u more lines are bad\n", file_name, faults - COMPLAINT_LIMIT);
    }
    return true;
}

static bool has_version(const char *text) {
    ban_line line;
    while (*text && read_line(text, &line) != VERSION) {
        text = next_line(text);
    }
    return *text != 0;
}

void fw_rewrite_bans(const char *text, const fw_ban_list *changes, int64_t now, fw_string *rewritten) {
    const char *line_end = text[strcspn(text, "\r\n")] == '\r' ? "\r\n" : "\n";
    fw_string_format(rewritten, "%s", has_version(text) ? "" : HEADING);
    ban_line line;
    fw_ban change;
    for (; *text; text = next_line(text)) {
        if (read_line(text, &line) != BAN ||
            (line.ban.until > now && !fw_ban_list_get(changes, &line.ban.range, &change))) {
            fw_string_append(rewritten, text, strcspn(text, "\r\n"));
            fw_string_append(rewritten, line_end, strlen(line_end));
        }
    }
    for (uint32_t i = 0; i < changes->bans.count; i++) {
        char printed[FW_BAN_LINE_SIZE];
        change = fw_ban_list_at(changes, i);
        if (change.until > now) {
            fw_string_format(rewritten, "%s%s", fw_ban_print(&change, printed), line_end);
        }
    }
}
