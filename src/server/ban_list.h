// Banned ranges of addresses, and the text file that holds them. Times are seconds since 1970.
#pragma once

#include "base/address.h"
#include "base/text.h"

enum {
    FW_BAN_LIMIT = 1000000,
    FW_BAN_FILE_LIMIT = 256 << 20,
    FW_BAN_NOTE_SIZE = 128, // Of a reason or a name
    FW_BAN_LINE_SIZE = 384,
};

#define FW_BAN_FOR_EVER INT64_MAX
#define FW_BAN_LIFTED INT64_C(0)

typedef struct fw_ip_range {
    uint8_t ip[16]; // Zeros after the prefix
    uint8_t bits;   // Of the prefix; 96 more than is written for IPv4
} fw_ip_range;

typedef struct fw_ban {
    fw_ip_range range;
    int64_t until;
    const char *reason, *name; // Of one that was read from a list: good until that changes
} fw_ban;

typedef struct fw_kept_ban {
    fw_ip_range range;
    uint32_t notes; // Where the reason starts; the name follows it
    int64_t until;
} fw_kept_ban;

// The zero value is empty.
typedef struct fw_ban_list {
    FW_ARRAY(fw_kept_ban) bans; // In the order they came
    FW_ARRAY(uint32_t) slots;   // A hash table of their places, from 1
    FW_ARRAY(char) notes;
    bool has_prefix[129];
} fw_ban_list;

// ban_list.c
fw_ip_range fw_ip_range_of(const fw_address *address, int bits);
// Reads ADDRESS or ADDRESS/PREFIX.
bool fw_ip_range_parse(const char *text, fw_ip_range *range, fw_error *error);
const char *fw_ip_range_print(const fw_ip_range *range, char text[FW_ADDRESS_TEXT_SIZE]);

// It takes the place of any ban of the same range.
void fw_ban_list_set(fw_ban_list *list, const fw_ban *ban);
bool fw_ban_list_get(const fw_ban_list *list, const fw_ip_range *range, fw_ban *ban);
fw_ban fw_ban_list_at(const fw_ban_list *list, uint32_t index);
void fw_ban_list_free(fw_ban_list *list);
// The narrowest ban in force on an address. For each range, the first of the lists that has it decides.
bool fw_find_ban(const fw_ban_list *lists, size_t count, const fw_address *address, int64_t now, fw_ban *ban);

// ban_file.c
// As a line of the file, without its end.
const char *fw_ban_print(const fw_ban *ban, char line[FW_BAN_LINE_SIZE]);
// Adds the bans of a decoded file to `list`, and a line for each of the first few faults to `complaints`. False if it
// is of another version, or too long.
bool fw_read_bans(const char *text, const char *file_name, fw_ban_list *list, fw_string *complaints, fw_error *error);
// Appends the file as it is with the changes, and without the bans that have run out. Every other line stays.
void fw_rewrite_bans(const char *text, const fw_ban_list *changes, int64_t now, fw_string *rewritten);
