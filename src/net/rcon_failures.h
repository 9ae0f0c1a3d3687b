// Who has given the remote console wrong passwords, and is banned from it for that.
#pragma once

#include "base/address.h"
#include "base/array.h"

enum {
    FW_RCON_SUSPECT_LIMIT = 1024,
    FW_RCON_FAILURE_LIMIT = 20,
};

typedef struct fw_rcon_ban_rules {
    int min_failures; // Within `failure_seconds`. At most FW_RCON_FAILURE_LIMIT
    double failure_seconds;
    int max_failures;   // Since the last success
    double ban_seconds; // 0 has no end
} fw_rcon_ban_rules;

typedef struct fw_rcon_suspect {
    fw_address host;
    int failures;
    bool is_banned;
    double times[FW_RCON_FAILURE_LIMIT]; // The newest first
} fw_rcon_suspect;

// The zero value is empty.
typedef FW_ARRAY(fw_rcon_suspect) fw_rcon_suspects;

bool fw_rcon_is_banned(const fw_rcon_suspects *suspects, const fw_rcon_ban_rules *rules, const fw_address *address,
                       double now);
// True if that bans it. In a full list the stalest gives way, and one that is banned only if all are.
bool fw_rcon_count_failure(fw_rcon_suspects *suspects, const fw_rcon_ban_rules *rules, const fw_address *address,
                           double now);
void fw_rcon_forgive(fw_rcon_suspects *suspects, const fw_address *address);
