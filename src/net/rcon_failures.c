#include "net/rcon_failures.h"

#include "net/hosts.h"

static fw_rcon_suspect *find(const fw_rcon_suspects *suspects, const fw_address *address) {
    fw_address host = fw_host_of(address);
    for (uint32_t i = 0; i < suspects->count; i++) {
        if (fw_address_equal(&suspects->items[i].host, &host)) {
            return &suspects->items[i];
        }
    }
    return NULL;
}

static bool serves_ban(const fw_rcon_suspect *suspect, const fw_rcon_ban_rules *rules, double now) {
    return suspect->is_banned && (rules->ban_seconds == 0 || now - suspect->times[0] < rules->ban_seconds);
}

bool fw_rcon_is_banned(const fw_rcon_suspects *suspects, const fw_rcon_ban_rules *rules, const fw_address *address,
                       double now) {
    const fw_rcon_suspect *suspect = find(suspects, address);
    return suspect && serves_ban(suspect, rules, now);
}

static fw_rcon_suspect *make_room(fw_rcon_suspects *suspects, const fw_rcon_ban_rules *rules, double now) {
    if (suspects->count < FW_RCON_SUSPECT_LIMIT) {
        fw_array_push(suspects, FW_MEM_NET, (fw_rcon_suspect){0});
        return &suspects->items[suspects->count - 1];
    }
    fw_rcon_suspect *stalest = suspects->items;
    for (fw_rcon_suspect *next = stalest + 1; next < suspects->items + suspects->count; next++) {
        int order = serves_ban(next, rules, now) - serves_ban(stalest, rules, now);
        stalest = order < 0 || (order == 0 && next->times[0] < stalest->times[0]) ? next : stalest;
    }
    return stalest;
}

bool fw_rcon_count_failure(fw_rcon_suspects *suspects, const fw_rcon_ban_rules *rules, const fw_address *address,
                           double now) {
    fw_rcon_suspect *suspect = find(suspects, address);
    if (!suspect || suspect->is_banned) {
        suspect = suspect ? suspect : make_room(suspects, rules, now);
        *suspect = (fw_rcon_suspect){.host = fw_host_of(address)};
    }
    memmove(suspect->times + 1, suspect->times, sizeof suspect->times - sizeof *suspect->times);
    suspect->times[0] = now;
    suspect->failures++;
    suspect->is_banned = suspect->failures >= rules->max_failures ||
                         (suspect->failures >= rules->min_failures &&
                          now - suspect->times[rules->min_failures - 1] <= rules->failure_seconds);
    return suspect->is_banned;
}

void fw_rcon_forgive(fw_rcon_suspects *suspects, const fw_address *address) {
    fw_rcon_suspect *suspect = find(suspects, address);
    if (suspect) {
        *suspect = suspects->items[--suspects->count];
    }
}
