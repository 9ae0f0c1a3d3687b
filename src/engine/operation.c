#include "engine/operation.h"
#include "base/calendar.h"
#include "engine/internal.h"

void fw_engine_wake_on(fw_engine *engine, int descriptor, bool wakes) {
    fw_operation *operation = engine->operation;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < operation->wakers.count; i++) {
        operation->wakers.items[kept] = operation->wakers.items[i];
        kept += operation->wakers.items[i] != descriptor;
    }
    operation->wakers.count = kept;
    if (wakes) {
        fw_array_push(&operation->wakers, FW_MEM_GENERAL, descriptor);
    }
}

bool fw_engine_is_banned(const fw_engine *engine, const fw_address *address) {
    fw_ban ban;
    return fw_find_ban(engine->operation->bans, FW_BAN_LISTS, address, (int64_t)fw_calendar_time(), &ban);
}

void fw_start_operation(fw_engine *engine) {
    engine->operation = FW_NEW(FW_MEM_GENERAL, fw_operation);
}

void fw_stop_operation(fw_engine *engine) {
    fw_array_free(&engine->operation->wakers);
    fw_free(engine->operation);
}

bool fw_engine_is_hibernating(const fw_engine *engine) {
    return engine->hibernating;
}
