#include "base/link.h"

#include <unistd.h>

#include "base/text.h"

enum {
    CHAIN_LIMIT = 40 // As the system's
};

void fw_follow_links(const char *path, char end[FW_OS_PATH_SIZE]) {
    fw_copy_text(end, FW_OS_PATH_SIZE, path);
    for (int i = 0; i < CHAIN_LIMIT; i++) {
        char target[FW_OS_PATH_SIZE], next[FW_OS_PATH_SIZE];
        int length = (int)readlink(end, target, sizeof target);
        int folder_length = length > 0 && *target != '/' ? (int)(fw_last_part(end) - end) : 0;
        if (length <= 0 || !fw_format(next, sizeof next, "%.*s%.*s", folder_length, end, length, target)) {
            return;
        }
        fw_copy_text(end, FW_OS_PATH_SIZE, next);
    }
}
