#include "base/log_file.h"

#include "base/calendar.h"
#include "base/log.h"
#include "base/spool.h"
#include "base/waiting.h"

// Each 0 stands for a digit. No file of another name is ever removed.
#define NAME_PATTERN "0000-00-00_000000_000.log"

enum {
    DAY_LENGTH = sizeof "0000-00-00" - 1,
    STAMP_SIZE = 64,
    FILES_A_SECOND = 1000,
};

struct fw_log_file {
    fw_log_file_settings settings;
    fw_spool spool;
    fw_thread *thread;

    // The rest is the thread's.
    fw_os_stream *stream;
    char day[DAY_LENGTH];
    uint64_t size;
    int64_t named_at;
    int serial;
    bool is_failing;
    uint64_t lost;
};

static const char *stamp(fw_log_level level, char text[STAMP_SIZE]) {
    static const char *const levels[] = {
        [FW_LOG_INFO] = "I", [FW_LOG_WARNING] = "W", [FW_LOG_ERROR] = "E", [FW_LOG_DEBUG] = "D"};
    double now = fw_calendar_time();
    char date[FW_DATE_SIZE];
    fw_format(text, STAMP_SIZE, "%.19s.%03dZ %s ", fw_date_print((int64_t)now, date), (int)(1000 * (now - floor(now))),
              levels[level]);
    return text;
}

static void take_line(fw_log_level level, const char *line, void *user) {
    char before[STAMP_SIZE];
    fw_spool_add(&((fw_log_file *)user)->spool, stamp(level, before), line, "");
}

typedef struct pruning {
    const char *folder;
    uint64_t total, allowed;
    bool removes;
} pruning;

static void weigh_or_remove(const char *name, void *user) {
    pruning *state = user;
    for (size_t i = 0; i < sizeof NAME_PATTERN; i++) {
        if (NAME_PATTERN[i] == '0' ? !fw_is_digit(name[i]) : name[i] != NAME_PATTERN[i]) {
            return;
        }
    }
    char path[FW_OS_PATH_SIZE];
    uint64_t size;
    double written;
    if (!fw_format(path, sizeof path, "%s/%s", state->folder, name) || !fw_os_file_facts(path, &size, &written)) {
        return;
    }
    if (!state->removes) {
        state->total += size;
    } else if (state->total > state->allowed && fw_os_remove_file(path)) {
        state->total -= size < state->total ? size : state->total;
    }
}

// For one more file. Names sort by age.
static void make_room(const fw_log_file_settings *settings) {
    pruning state = {settings->folder, .allowed = settings->total_size - settings->file_size};
    fw_os_list_folder(settings->folder, weigh_or_remove, &state);
    state.removes = true;
    fw_os_list_folder(settings->folder, weigh_or_remove, &state);
}

static bool start_file(fw_log_file *file, const char *first_line, fw_error *error) {
    if (file->stream) {
        fw_os_close_stream(file->stream);
    }
    make_room(&file->settings);
    int64_t now = (int64_t)fw_calendar_time();
    file->serial = now == file->named_at ? file->serial : 0;
    file->named_at = now;
    char date[FW_DATE_SIZE], path[FW_OS_PATH_SIZE + sizeof NAME_PATTERN];
    fw_date_print(now, date);
    do {
        fw_format(path, sizeof path, "%s/%.10s_%.2s%.2s%.2s_%03d.log", file->settings.folder, date, date + 11,
                  date + 14, date + 17, file->serial++ % FILES_A_SECOND);
        file->stream = fw_os_create_stream(path, error);
    } while (!file->stream && fw_os_path_kind(path) != FW_PATH_MISSING && file->serial < FILES_A_SECOND);
    memcpy(file->day, first_line, DAY_LENGTH);
    file->size = 0;
    return file->stream != NULL;
}

static size_t line_size(const char *line) {
    return strcspn(line, "\n") + 1;
}

// The size of the whole lines at the start of the text that belong in the open file.
static size_t fitting_size(const fw_log_file *file, const char *text) {
    size_t size = 0;
    while (file->stream && strncmp(text + size, file->day, DAY_LENGTH) == 0 &&
           (file->size + size == 0 || file->size + size + line_size(text + size) <= file->settings.file_size)) {
        size += line_size(text + size);
    }
    return size;
}

// Gives what could not be written.
static const char *append_lines(fw_log_file *file, const char *text, fw_error *error) {
    while (*text) {
        size_t size = fitting_size(file, text);
        if (size == 0 ? !start_file(file, text, error) : !fw_os_append(file->stream, text, size, error)) {
            break;
        }
        file->size += size;
        text += size;
    }
    return text;
}

static bool note_loss(fw_log_file *file, fw_error *error) {
    char before[STAMP_SIZE], note[2 * STAMP_SIZE];
    // The write that failed may have left part of a line.
    if (file->is_failing && file->stream && !fw_os_append(file->stream, "\n", 1, error)) {
        return false;
    }
    fw_format(note, sizeof note, "%sUp to %llu lines are missing here\n", stamp(FW_LOG_WARNING, before),
              (unsigned long long)file->lost);
    file->lost = *append_lines(file, note, error) ? file->lost : 0;
    return file->lost == 0;
}

static void write_lines(fw_log_file *file, const char *text) {
    fw_error error;
    const char *rest = file->lost && !note_loss(file, &error) ? text : append_lines(file, text, &error);
    if (*rest && !file->is_failing) {
        fw_log(FW_LOG_ERROR, "log lines are being lost, and the server goes on: %s", error.message);
    }
    file->is_failing = *rest != 0;
    for (; *rest; rest += line_size(rest)) {
        file->lost++;
    }
}

static void run_writer(void *user) {
    fw_log_file *file = user;
    fw_string text = {0};
    for (bool goes_on = true; goes_on;) {
        fw_wait_for_input(&file->spool.bell, 1, INFINITY);
        uint64_t dropped;
        goes_on = fw_spool_take(&file->spool, &text, &dropped);
        if (text.count) {
            write_lines(file, text.items);
        }
        file->lost += dropped;
    }
    fw_array_free(&text);
    if (file->stream) {
        fw_os_close_stream(file->stream);
    }
}

fw_log_file *fw_log_file_open(const fw_log_file_settings *settings) {
    fw_log_file *file = FW_NEW(FW_MEM_FILES, fw_log_file);
    file->settings = *settings;
    file->settings.file_size = settings->file_size < settings->total_size ? settings->file_size : settings->total_size;
    file->thread = fw_spool_open(&file->spool) ? fw_thread_start("log file", run_writer, file) : NULL;
    if (!file->thread) {
        fw_spool_free(&file->spool);
        fw_free(file);
        return NULL;
    }
    fw_log_set_tap(take_line, file);
    return file;
}

void fw_log_file_close(fw_log_file *file) {
    if (!file) {
        return;
    }
    fw_log_drain();
    fw_log_set_tap(NULL, NULL);
    fw_spool_close(&file->spool);
    if (fw_thread_join(file->thread, fw_os_time() + FW_THREAD_STOP_SECONDS)) {
        fw_spool_free(&file->spool);
        fw_free(file);
    }
}
