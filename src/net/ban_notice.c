#include "net/ban_notice.h"

#include "base/text.h"
#include "net/session_messages.h"

void fw_describe_ban(const fw_ban_notice *notice, char *text, size_t size) {
    char length[32] = "", reason[sizeof notice->reason];
    if (notice->minutes) {
        fw_format(length, sizeof length, " for %u minute%s", notice->minutes, notice->minutes == 1 ? "" : "s");
    }
    fw_copy_line(reason, sizeof reason, notice->reason);
    fw_format(text, size, "banned from this server%s%s%s", length, *reason ? ": " : "", reason);
}
