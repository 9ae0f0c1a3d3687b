// What an operator's server has beside the game: hibernation, bans and log files.
#pragma once

#include "base/log_file.h"
#include "engine/internal.h"
#include "server/ban_list.h"

// A range's entry in an earlier list hides that in a later one.
enum {
    FW_BANS_CHANGED,
    FW_BANS_BEING_SAVED,
    FW_BANS_IN_FILE,
    FW_BAN_LISTS,
};

typedef struct fw_bans {
    fw_ban_list lists[FW_BAN_LISTS];
    bool were_loaded;
    char path[FW_OS_PATH_SIZE]; // Empty without a user folder
    struct fw_ban_errand *errand;
    uint64_t stamp, complaints_hash;
    double next_look, next_retry;
    bool must_save, reports_saving, is_failing;
    bool needs_sweep;
    int swept_user_id;
} fw_bans;

typedef struct fw_operation {
    char user_folder[FW_OS_PATH_SIZE]; // Empty if there is none
    FW_ARRAY(int) wakers;
    int port_descriptor; // Of the last UDP port that was opened
    fw_convar *hibernates, *hibernation_delay;
    double stirred_at;
    uint32_t load_generation;
    bool was_stirred;

    fw_bans bans;

    fw_convar *logs_folder, *log_file_size, *logs_size;
    fw_log_file *log_file;
} fw_operation;

// hibernation.c
void fw_add_hibernation_convars(fw_engine *engine);

// bans.c
// Reads the file, unless that has been done.
void fw_load_bans(fw_engine *engine);
// Starts saving what has changed, follows the file, and drops the clients who are banned.
void fw_tend_bans(fw_engine *engine);
// Saves what is left.
void fw_close_bans(fw_bans *bans);
// The acceptor's fw_ban_check.
bool fw_check_ban(void *user, const fw_address *address, fw_ban_notice *notice);

// log_commands.c
void fw_add_log_convars(fw_engine *engine);
