#include "base/spool.h"

#include "base/waiting.h"

bool fw_spool_open(fw_spool *spool) {
    *spool = (fw_spool){.bell = fw_bell_open()};
    return spool->bell >= 0;
}

void fw_spool_free(fw_spool *spool) {
    fw_bell_close(spool->bell);
    fw_array_free(&spool->text);
}

void fw_spool_add(fw_spool *spool, const char *before, const char *line, const char *after) {
    fw_lock(&spool->mutex);
    bool was_empty = spool->text.count == 0;
    if (spool->text.count < FW_SPOOL_LIMIT) {
        fw_string_format(&spool->text, "%s%s%s\n", before, line, after);
    } else {
        spool->dropped++;
    }
    fw_unlock(&spool->mutex);
    if (was_empty) {
        fw_bell_ring(spool->bell);
    }
}

void fw_spool_close(fw_spool *spool) {
    fw_lock(&spool->mutex);
    spool->is_closed = true;
    fw_unlock(&spool->mutex);
    fw_bell_ring(spool->bell);
}

bool fw_spool_take(fw_spool *spool, fw_string *text, uint64_t *dropped) {
    fw_bell_hush(spool->bell);
    fw_lock(&spool->mutex);
    fw_string waiting = spool->text;
    spool->text = *text;
    spool->text.count = 0;
    *text = waiting;
    *dropped = spool->dropped;
    spool->dropped = 0;
    bool goes_on = !spool->is_closed;
    fw_unlock(&spool->mutex);
    return goes_on;
}
