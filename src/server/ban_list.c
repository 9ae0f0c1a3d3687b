#include "server/ban_list.h"

#include "base/hash.h"

enum {
    V4_OFFSET = 96
};

fw_ip_range fw_ip_range_of(const fw_address *address, int bits) {
    fw_ip_range range = {.bits = (uint8_t)bits};
    memcpy(range.ip, address->ip, (size_t)bits / 8);
    if (bits % 8) {
        range.ip[bits / 8] = (uint8_t)(address->ip[bits / 8] & 0xff00 >> bits % 8);
    }
    return range;
}

bool fw_ip_range_parse(const char *text, fw_ip_range *range, fw_error *error) {
    char host[FW_ADDRESS_TEXT_SIZE];
    size_t length = strcspn(text, "/");
    fw_address address;
    if (!fw_format(host, sizeof host, "%.*s", (int)length, text) || !fw_address_parse(host, 0, &address, error)) {
        return fw_fail(error, "\"%.60s\" is not an IPv4 or IPv6 address", text);
    }
    int offset = strchr(host, ':') == strrchr(host, ':') ? V4_OFFSET : 0;
    double bits = 128 - offset;
    if (text[length] &&
        (!fw_parse_number(text + length + 1, &bits) || bits < 0 || bits > 128 - offset || bits != floor(bits))) {
        return fw_fail(error, "the prefix of \"%.60s\" must be a number from 0 to %d", text, 128 - offset);
    }
    *range = fw_ip_range_of(&address, offset + (int)bits);
    return true;
}

const char *fw_ip_range_print(const fw_ip_range *range, char text[FW_ADDRESS_TEXT_SIZE]) {
    fw_address address = {0};
    memcpy(address.ip, range->ip, sizeof address.ip);
    bool is_v4 = fw_address_is_v4(&address);
    char whole[FW_ADDRESS_TEXT_SIZE];
    const char *host = fw_address_print(&address, whole) + !is_v4;
    fw_format(text, FW_ADDRESS_TEXT_SIZE, "%.*s", (int)strcspn(host, is_v4 ? ":" : "]"), host);
    if (range->bits < 128) {
        size_t length = strlen(text);
        fw_format(text + length, FW_ADDRESS_TEXT_SIZE - length, "/%d", range->bits - (is_v4 ? V4_OFFSET : 0));
    }
    return text;
}

static uint32_t *slot_of(const fw_ban_list *list, const fw_ip_range *range) {
    uint64_t hash = fw_hash_bytes(FW_HASH_START, range, sizeof *range);
    for (uint32_t i = (uint32_t)(hash ^ hash >> 32);; i++) {
        uint32_t *slot = &list->slots.items[i & (list->slots.count - 1)];
        if (!*slot || memcmp(&list->bans.items[*slot - 1].range, range, sizeof *range) == 0) {
            return slot;
        }
    }
}

static void grow_table(fw_ban_list *list) {
    uint32_t count = list->slots.count ? 2 * list->slots.count : 16;
    fw_array_reserve(&list->slots, FW_MEM_SERVER, count);
    list->slots.count = count;
    memset(list->slots.items, 0, count * sizeof *list->slots.items);
    for (uint32_t i = 0; i < list->bans.count; i++) {
        *slot_of(list, &list->bans.items[i].range) = i + 1;
    }
}

// Without what would end its field or its line in the file.
static void add_note(fw_ban_list *list, const char *text) {
    fw_array_reserve(&list->notes, FW_MEM_SERVER, (size_t)list->notes.count + FW_BAN_NOTE_SIZE);
    char *note = list->notes.items + list->notes.count;
    fw_copy_text(note, FW_BAN_NOTE_SIZE, text ? text : "");
    fw_make_printable(note);
    for (char *c = note; *c; c++) {
        *c = (char)(*c == '"' ? '\'' : fw_is_space(*c) ? ' ' : *c);
    }
    list->notes.count += (uint32_t)strlen(note) + 1;
}

void fw_ban_list_set(fw_ban_list *list, const fw_ban *ban) {
    if (2 * list->bans.count >= list->slots.count) {
        grow_table(list);
    }
    uint32_t *slot = slot_of(list, &ban->range);
    if (!*slot) {
        fw_array_push(&list->bans, FW_MEM_SERVER, (fw_kept_ban){0});
        *slot = list->bans.count;
    }
    list->bans.items[*slot - 1] = (fw_kept_ban){ban->range, list->notes.count, ban->until};
    list->has_prefix[ban->range.bits] = true;
    add_note(list, ban->reason);
    add_note(list, ban->name);
}

fw_ban fw_ban_list_at(const fw_ban_list *list, uint32_t index) {
    const fw_kept_ban *kept = &list->bans.items[index];
    const char *reason = list->notes.items + kept->notes;
    return (fw_ban){kept->range, kept->until, reason, reason + strlen(reason) + 1};
}

bool fw_ban_list_get(const fw_ban_list *list, const fw_ip_range *range, fw_ban *ban) {
    uint32_t place = list->has_prefix[range->bits] ? *slot_of(list, range) : 0;
    if (place) {
        *ban = fw_ban_list_at(list, place - 1);
    }
    return place != 0;
}

void fw_ban_list_free(fw_ban_list *list) {
    fw_array_free(&list->bans);
    fw_array_free(&list->slots);
    fw_array_free(&list->notes);
    *list = (fw_ban_list){0};
}

bool fw_find_ban(const fw_ban_list *lists, size_t count, const fw_address *address, int64_t now, fw_ban *ban) {
    // A short IPv6 prefix says nothing of IPv4, although that is held inside it.
    int shortest = fw_address_is_v4(address) ? V4_OFFSET : 0;
    for (int bits = 128; bits >= shortest; bits--) {
        bool is_listed = false;
        for (size_t i = 0; i < count && !is_listed; i++) {
            if (lists[i].has_prefix[bits]) {
                fw_ip_range range = fw_ip_range_of(address, bits);
                is_listed = fw_ban_list_get(&lists[i], &range, ban);
            }
        }
        if (is_listed && ban->until > now) {
            return true;
        }
    }
    return false;
}
