// What a banned client is told.
#pragma once

#include "base/address.h"

enum {
    FW_BAN_NOTICE_TEXT = 64
};

typedef struct fw_ban_notice {
    uint32_t minutes; // That are left; 0 for ever
    char reason[FW_BAN_NOTICE_TEXT + 1];
} fw_ban_notice;

// Whether the address is banned. If so it fills in the notice.
typedef bool fw_ban_check(void *user, const fw_address *address, fw_ban_notice *notice);

// As one printable line, whatever the notice holds.
void fw_describe_ban(const fw_ban_notice *notice, char *text, size_t size);
