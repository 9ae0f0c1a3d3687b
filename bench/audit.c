#include "audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/text.h"
#include "replica/digest.h"

// The allocator keeps freed memory, and how much depends on the order of requests.
#define RESIDENT_ALLOWANCE (2.0 * (1 << 20))
#define LEAST_SHARE_COMPARED 0.5

enum {
    VIEWS_BEFORE_SPOILING = 5
};

static audit_entry *entry_for(step_audit *audit, uint8_t epoch, fw_stamp stamp, uint32_t slot) {
    audit_entry *entry = &audit->entries[(stamp / AUDIT_PERIOD + epoch * 101u) % AUDIT_ROWS][slot % AUDIT_SLOTS];
    if (entry->epoch != epoch || entry->stamp != stamp) {
        *entry = (audit_entry){.epoch = epoch, .stamp = stamp};
    }
    return entry;
}

static bool compare(step_audit *audit, audit_entry *entry, uint32_t slot) {
    if (!entry->has_server || !entry->has_client) {
        return false;
    }
    audit->compared++;
    if (entry->server != entry->client && audit->wrong++ == 0) {
        fw_error_set(&audit->first_fault, "player %u is out of step at stamp %u of epoch %u", slot, entry->stamp,
                     entry->epoch);
    }
    *entry = (audit_entry){0};
    return true;
}

bool audit_take_line(step_audit *audit, const char *line) {
    static const char start[] = "digests ";
    if (strncmp(line, start, strlen(start)) != 0) {
        return false;
    }
    char *next;
    uint8_t epoch = (uint8_t)strtoul(line + strlen(start), &next, 10);
    fw_stamp stamp = (fw_stamp)strtoul(next, &next, 10);
    for (uint32_t slot; *next == ' ' && (slot = (uint32_t)strtoul(next, &next, 10)) > 0 && *next == ':';) {
        audit_entry *entry = entry_for(audit, epoch, stamp, slot);
        entry->server = (uint32_t)strtoul(next + 1, &next, 16);
        entry->has_server = true;
        compare(audit, entry, slot);
    }
    return true;
}

static void spoil(const fw_replica *replica, fw_stamp stamp) {
    for (uint32_t object = 0; object < fw_replica_object_limit(replica); object++) {
        fw_version version = fw_replica_version(replica, object, stamp);
        if (!version.is_absent && fw_layout_at(fw_replica_schema(replica), version.layout)->kind == FW_LAYOUT_PLAYER) {
            *(uint32_t *)version.words ^= 1; // The last bit of its origin's X
            return;
        }
    }
}

bool audit_take_view(step_audit *audit, const fw_replica *replica, fw_stamp stamp, uint32_t slot) {
    if (stamp % AUDIT_PERIOD != 0) {
        return false;
    }
    if (++audit->views == VIEWS_BEFORE_SPOILING && audit->spoils) {
        spoil(replica, stamp);
    }
    audit_entry *entry = entry_for(audit, fw_replica_info(replica)->epoch, stamp, slot);
    entry->client = fw_replica_digest(replica, stamp);
    entry->has_client = true;
    return compare(audit, entry, slot);
}

bool audit_passes(const step_audit *audit, fw_error *error) {
    if (audit->wrong > 0) {
        return fw_fail(error, "%s", audit->first_fault.message);
    }
    return (double)audit->compared > LEAST_SHARE_COMPARED * (double)audit->views ||
           fw_fail(error, "only %" PRIu64 " of %" PRIu64 " views could be compared", audit->compared, audit->views);
}

memory_reading read_own_memory(void) {
    memory_reading reading = {.resident = (double)fw_os_resident_bytes()};
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        reading.total += reading.tags[tag] = (double)fw_memory_usage_of((fw_memory_tag)tag).bytes;
    }
    return reading;
}

static bool read_row(const char *line, const char *name, double *value) {
    size_t length = strlen(name);
    return strncmp(line, name, length) == 0 && line[length] == ' ' &&
           fw_scan_number(fw_skip_space(line + length), value);
}

bool read_memory_line(const char *line, memory_reading *reading) {
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        read_row(line, fw_memory_usage_of((fw_memory_tag)tag).name, &reading->tags[tag]);
    }
    read_row(line, "total", &reading->total);
    return read_row(line, "resident", &reading->resident);
}

void print_memory_series(const char *name, const memory_series *series) {
    for (int is_resident = 0; is_resident < 2; is_resident++) {
        printf(",\"%s_%s_kib\":[", name, is_resident ? "resident" : "tagged");
        for (uint32_t i = 0; i < series->count; i++) {
            printf("%s%.1f", i ? "," : "", (is_resident ? series->items[i].resident : series->items[i].total) / 1024);
        }
        putchar(']');
    }
}

bool memory_is_steady(const memory_series *series, double allowed_bytes, fw_error *error) {
    if (series->count < 3) {
        return true;
    }
    const memory_reading *early = &series->items[series->count / 3], *late = &series->items[series->count - 1];
    int worst = 0;
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        worst = late->tags[tag] - early->tags[tag] > late->tags[worst] - early->tags[worst] ? tag : worst;
    }
    if (late->total - early->total > allowed_bytes) {
        return fw_fail(error, "memory has grown by %.0f bytes, %.0f of them under the tag '%s'",
                       late->total - early->total, late->tags[worst] - early->tags[worst],
                       fw_memory_usage_of((fw_memory_tag)worst).name);
    }
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
    return true; // It holds freed memory back on purpose
#endif
#endif
    return late->resident - early->resident <= RESIDENT_ALLOWANCE ||
           fw_fail(error, "the resident size has grown by %.0f bytes", late->resident - early->resident);
}
