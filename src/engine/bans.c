// The file is the record. A change holds at once, and a thread then merges it into the file as that is by then, so
// neither a long list nor a slow disk holds up a tick, and nothing written by hand or by another server is lost.
#include <stdatomic.h>

#include "base/calendar.h"
#include "base/hash.h"
#include "base/link.h"
#include "base/thread.h"
#include "base/waiting.h"
#include "engine/operation.h"

// Seconds.
#define LOOK_PERIOD 1.0
#define RETRY_PERIOD 30.0
#define LAST_SAVE_PATIENCE 30.0

enum {
    LONG_LIST = 10000
};

typedef struct fw_ban_errand {
    char path[FW_OS_PATH_SIZE];
    fw_ban_list changes;
    bool saves;
    fw_thread *thread;
    atomic_bool is_done;

    bool has_succeeded;
    fw_ban_list list;
    fw_string complaints;
    fw_error error;
} fw_ban_errand;

static bool read_text(const char *path, fw_bytes *text, fw_error *error) {
    return fw_os_path_kind(path) == FW_PATH_MISSING ||
           (fw_os_read_file(path, FW_BAN_FILE_LIMIT, text, error) && fw_decode_text(text, path, error));
}

static void do_errand(fw_ban_errand *errand) {
    char path[FW_OS_PATH_SIZE];
    fw_follow_links(errand->path, path); // So that a link stays one
    int lock = errand->saves ? fw_lock_folder_of(path) : -1;
    fw_bytes bytes = {0};
    fw_string rewritten = {0};
    bool succeeds = read_text(path, &bytes, &errand->error);
    const char *text = bytes.data ? (const char *)bytes.data : "";
    if (succeeds && errand->saves) {
        fw_rewrite_bans(text, &errand->changes, (int64_t)fw_calendar_time(), &rewritten);
    }
    succeeds = succeeds && fw_read_bans(rewritten.items ? rewritten.items : text, path, &errand->list,
                                        &errand->complaints, &errand->error);
    if (succeeds && rewritten.items && strcmp(rewritten.items, text) != 0) {
        succeeds = fw_os_write_file(path, rewritten.items, rewritten.count, &errand->error);
    }
    fw_unlock_folder(lock);
    fw_free(bytes.data);
    fw_array_free(&rewritten);
    errand->has_succeeded = succeeds;
    errand->is_done = true;
}

static void run_errand(void *errand) {
    fw_thread_give_way();
    do_errand(errand);
}

static void swap(fw_ban_list *a, fw_ban_list *b) {
    fw_ban_list kept = *a;
    *a = *b;
    *b = kept;
}

static void start_errand(fw_bans *bans, bool may_wait) {
    fw_ban_errand *errand = bans->errand = FW_NEW(FW_MEM_SERVER, fw_ban_errand);
    memcpy(errand->path, bans->path, sizeof errand->path);
    swap(&bans->lists[FW_BANS_CHANGED], &bans->lists[FW_BANS_BEING_SAVED]);
    errand->changes = bans->lists[FW_BANS_BEING_SAVED];
    errand->saves = bans->must_save || errand->changes.bans.count > 0;
    bans->must_save = false;
    bans->stamp = fw_os_change_stamp(bans->path);
    errand->thread = may_wait ? NULL : fw_thread_start("bans", run_errand, errand);
    if (!errand->thread) {
        do_errand(errand);
    }
}

static void report(fw_bans *bans, const fw_ban_errand *errand) {
    if (!errand->has_succeeded) {
        if (!bans->is_failing) {
            fw_log(FW_LOG_ERROR, "%s, and the file is left as it is: %s",
                   errand->saves ? "changes to the bans hold but are not saved" : "the bans are not read",
                   errand->error.message);
        }
        return;
    }
    uint64_t hash = fw_hash_bytes(FW_HASH_START, errand->complaints.items, errand->complaints.count);
    if (errand->complaints.count && hash != bans->complaints_hash) {
        fw_warn("%s", errand->complaints.items);
    }
    bans->complaints_hash = hash;
    if (errand->saves && (bans->is_failing || bans->reports_saving)) {
        fw_print("Saved %u bans in %s", errand->list.bans.count, bans->path);
        bans->reports_saving = false;
    }
}

static void free_errand(void *user) {
    fw_ban_errand *errand = user;
    fw_ban_list_free(&errand->list);
    fw_array_free(&errand->complaints);
    fw_free(errand);
}

// False if its thread is stuck, and so must keep what it has.
static bool finish_errand(fw_bans *bans) {
    fw_ban_errand *errand = bans->errand;
    if (errand->thread && !fw_thread_join(errand->thread, fw_os_time() + LAST_SAVE_PATIENCE)) {
        return false;
    }
    report(bans, errand);
    fw_ban_list *changed = &bans->lists[FW_BANS_CHANGED], *being_saved = &bans->lists[FW_BANS_BEING_SAVED];
    if (errand->has_succeeded) {
        swap(&bans->lists[FW_BANS_IN_FILE], &errand->list);
        bans->needs_sweep = true;
    } else {
        for (uint32_t i = 0; i < changed->bans.count; i++) {
            fw_ban ban = fw_ban_list_at(changed, i);
            fw_ban_list_set(being_saved, &ban);
        }
        swap(changed, being_saved);
    }
    bans->is_failing = !errand->has_succeeded;
    fw_ban_list_free(being_saved);
    // Even giving a long list's memory back would show in a tick.
    if (errand->list.bans.count < LONG_LIST || !fw_thread_start_detached("old bans", free_errand, errand)) {
        free_errand(errand);
    }
    bans->errand = NULL;
    return true;
}

void fw_load_bans(fw_engine *engine) {
    fw_bans *bans = &engine->operation->bans;
    if (bans->were_loaded) {
        return;
    }
    bans->were_loaded = true;
    if (fw_operator_path(engine, "cfg/bans.txt", bans->path)) {
        start_errand(bans, true);
        finish_errand(bans);
    } else {
        *bans->path = 0;
    }
}

static bool has_file_changed(fw_bans *bans, double clock) {
    if (clock < bans->next_look) {
        return false;
    }
    bans->next_look = clock + LOOK_PERIOD;
    uint64_t stamp = fw_os_change_stamp(bans->path);
    bool has_gone = bans->lists[FW_BANS_IN_FILE].bans.count > 0 && fw_os_path_kind(bans->path) == FW_PATH_MISSING;
    return stamp ? stamp != bans->stamp : has_gone;
}

static void drop_the_banned(fw_engine *engine) {
    const fw_peers *peers = &engine->network.peers;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        fw_peer *peer = peers->all.items[i];
        fw_ban_notice notice;
        if (!peer->is_leaving && fw_check_ban(engine, fw_channel_peer(peer->channel), &notice)) {
            char reason[FW_REASON_SIZE];
            fw_describe_ban(&notice, reason, sizeof reason);
            fw_peer_drop(peer, reason);
        }
    }
}

void fw_tend_bans(fw_engine *engine) {
    fw_bans *bans = &engine->operation->bans;
    double clock = engine->network.clock;
    if (bans->errand && bans->errand->is_done) {
        finish_errand(bans);
        bans->next_retry = clock + RETRY_PERIOD;
    }
    bool retries = bans->lists[FW_BANS_CHANGED].bans.count > 0 && clock >= bans->next_retry;
    if (*bans->path && !bans->errand && (bans->must_save || retries || has_file_changed(bans, clock))) {
        start_errand(bans, false);
    }
    // A newcomer may have been in the middle of the handshake when the ban came.
    if (bans->needs_sweep || bans->swept_user_id != engine->network.peers.last_user_id) {
        bans->needs_sweep = false;
        bans->swept_user_id = engine->network.peers.last_user_id;
        drop_the_banned(engine);
    }
}

void fw_close_bans(fw_bans *bans) {
    if (bans->errand && !finish_errand(bans)) {
        return;
    }
    if (*bans->path && (bans->must_save || bans->lists[FW_BANS_CHANGED].bans.count > 0)) {
        start_errand(bans, true);
        finish_errand(bans);
    }
    for (int i = 0; i < FW_BAN_LISTS; i++) {
        fw_ban_list_free(&bans->lists[i]);
    }
}

bool fw_check_ban(void *user, const fw_address *address, fw_ban_notice *notice) {
    int64_t now = (int64_t)fw_calendar_time();
    fw_ban ban;
    if (!fw_find_ban(((fw_engine *)user)->operation->bans.lists, FW_BAN_LISTS, address, now, &ban)) {
        return false;
    }
    notice->minutes = ban.until == FW_BAN_FOR_EVER ? 0 : (uint32_t)fmin(ceil((double)(ban.until - now) / 60), 4e9);
    fw_copy_line(notice->reason, sizeof notice->reason, ban.reason);
    return true;
}

bool fw_engine_is_banned(const fw_engine *engine, const fw_address *address) {
    fw_ban ban;
    return fw_find_ban(engine->operation->bans.lists, FW_BAN_LISTS, address, (int64_t)fw_calendar_time(), &ban);
}
