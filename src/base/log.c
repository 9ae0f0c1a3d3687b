#include "base/log.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"

enum {
    MESSAGE_SIZE = 4096,
    DEFERRED_LIMIT = 256,
};

static struct {
    pthread_mutex_t mutex;
    fw_log_sink *sink, *tap;
    void *user, *tap_user;
} output = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static struct {
    fw_log_line history[FW_LOG_HISTORY];
    uint64_t count;
    fw_log_line deferred[DEFERRED_LIMIT];
    unsigned deferred_count;
} lines;

static _Thread_local bool thread_defers;
static _Thread_local fw_log_diversion thread_diversion, thread_listener;

static void print_line(fw_log_level level, const char *text) {
    static const char *const colours[] = {[FW_LOG_WARNING] = "33", [FW_LOG_ERROR] = "31", [FW_LOG_DEBUG] = "2"};
    if (colours[level] && isatty(STDOUT_FILENO)) {
        printf("\033[%sm%s\033[0m\n", colours[level], text);
    } else {
        puts(text);
    }
    fflush(stdout);
}

static void keep(fw_log_line *line, fw_log_level level, const char *text) {
    line->level = level;
    if (!fw_copy_text(line->text, sizeof line->text, text)) {
        fw_make_printable(line->text);
    }
}

static void publish(fw_log_level level, const char *text) {
    keep(&lines.history[lines.count++ % FW_LOG_HISTORY], level, text);
    if (output.tap) {
        output.tap(level, text, output.tap_user);
    }
    if (output.sink) {
        output.sink(level, text, output.user);
    } else {
        print_line(level, text);
    }
}

static void publish_deferred(void) {
    for (unsigned i = 0; i < lines.deferred_count; i++) {
        publish(lines.deferred[i].level, lines.deferred[i].text);
    }
    lines.deferred_count = 0;
}

static void add_line(fw_log_level level, const char *text) {
    if (thread_diversion.take && (level == FW_LOG_INFO || level == FW_LOG_WARNING)) {
        thread_diversion.take(text, thread_diversion.user);
        return;
    }
    if (thread_listener.take) {
        thread_listener.take(text, thread_listener.user);
    }
    if (!thread_defers) {
        publish(level, text);
        return;
    }
    // What cannot wait whole goes out now, after all that came before it.
    if (lines.deferred_count == DEFERRED_LIMIT || strlen(text) >= FW_LOG_LINE_SIZE) {
        publish_deferred();
        publish(level, text);
    } else {
        keep(&lines.deferred[lines.deferred_count++], level, text);
    }
}

void fw_log(fw_log_level level, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    fw_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    fw_make_printable(message);

    pthread_mutex_lock(&output.mutex);
    char *rest = message;
    do {
        add_line(level > FW_LOG_DEBUG ? FW_LOG_INFO : level, strsep(&rest, "\n"));
    } while (rest && *rest);
    pthread_mutex_unlock(&output.mutex);
}

void fw_log_set_sink(fw_log_sink *sink, void *user) {
    pthread_mutex_lock(&output.mutex);
    output.sink = sink;
    output.user = user;
    pthread_mutex_unlock(&output.mutex);
}

void fw_log_set_tap(fw_log_sink *tap, void *user) {
    pthread_mutex_lock(&output.mutex);
    output.tap = tap;
    output.tap_user = user;
    pthread_mutex_unlock(&output.mutex);
}

void fw_log_defer_this_thread(void) {
    thread_defers = true;
}

fw_log_diversion fw_log_divert(fw_log_diversion next) {
    fw_log_diversion previous = thread_diversion;
    thread_diversion = next;
    return previous;
}

void fw_log_overhear(fw_log_diversion listener) {
    thread_listener = listener;
}

void fw_log_drain(void) {
    pthread_mutex_lock(&output.mutex);
    publish_deferred();
    pthread_mutex_unlock(&output.mutex);
}

uint64_t fw_log_line_count(void) {
    pthread_mutex_lock(&output.mutex);
    uint64_t count = lines.count;
    pthread_mutex_unlock(&output.mutex);
    return count;
}

bool fw_log_get_line(uint64_t number, fw_log_line *line) {
    pthread_mutex_lock(&output.mutex);
    bool kept = number < lines.count && lines.count - number <= FW_LOG_HISTORY;
    if (kept) {
        *line = lines.history[number % FW_LOG_HISTORY];
    }
    pthread_mutex_unlock(&output.mutex);
    return kept;
}

static bool write_line(int descriptor, const fw_log_line *line) {
    return write(descriptor, line->text, strnlen(line->text, sizeof line->text)) >= 0 &&
           write(descriptor, "\n", 1) >= 0;
}

void fw_log_write_last_lines(int descriptor, unsigned count) {
    uint64_t number = lines.count > count ? lines.count - count : 0;
    while (number < lines.count && write_line(descriptor, &lines.history[number % FW_LOG_HISTORY])) {
        number++;
    }
    unsigned waiting = 0;
    while (waiting < lines.deferred_count && write_line(descriptor, &lines.deferred[waiting])) {
        waiting++;
    }
}
