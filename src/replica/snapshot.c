#include "replica/snapshot.h"

void fw_snapshot_clear(fw_snapshot *snapshot) {
    snapshot->stamp = 0;
    snapshot->timing = (fw_command_timing){0};
    snapshot->updates.count = snapshot->words.count = 0;
    fw_event_list_clear(&snapshot->events);
    fw_texts_clear(&snapshot->texts);
}

void fw_snapshot_free(fw_snapshot *snapshot) {
    fw_array_free(&snapshot->updates);
    fw_array_free(&snapshot->words);
    fw_event_list_free(&snapshot->events);
    fw_texts_free(&snapshot->texts);
}
