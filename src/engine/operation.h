// What an operator's server has beside the game: hibernation, bans and log files.
#pragma once

#include "engine/engine.h"
#include "server/ban_list.h"

// A range's entry in an earlier list hides that in a later one.
enum {
    FW_BANS_CHANGED,
    FW_BANS_BEING_SAVED,
    FW_BANS_IN_FILE,
    FW_BAN_LISTS,
};

typedef struct fw_operation {
    FW_ARRAY(int) wakers;
    fw_ban_list bans[FW_BAN_LISTS];
} fw_operation;
