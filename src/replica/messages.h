// The reliable messages about a running map. The first byte of a message is its kind.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "flywheel/world.h"
#include "replica/schema.h"

enum {
    FW_PROTOCOL_VERSION = 1,
    FW_EVENTS_PER_SNAPSHOT = 4096,
};

// Lower kinds are about the connection.
typedef enum fw_world_message {
    FW_MESSAGE_WORLD = 64,
    FW_MESSAGE_ROSTER,
    FW_MESSAGE_EFFECT,
    FW_MESSAGE_EVENT,
    FW_MESSAGE_USER,
    FW_MESSAGE_RESYNC, // The only one from a client
} fw_world_message;

typedef FW_ARRAY(uint8_t) fw_buffer_of_bytes;

// The zero value is empty.
typedef struct fw_event_list {
    fw_arena texts;
    FW_ARRAY(fw_game_event) items;
} fw_event_list;

// Copies the event and its texts. Dropped past FW_EVENTS_PER_SNAPSHOT.
void fw_event_list_add(fw_event_list *list, const fw_game_event *event);
void fw_event_list_clear(fw_event_list *list);
void fw_event_list_free(fw_event_list *list);

// FW_MESSAGE_WORLD, which also carries the schema.
typedef struct fw_world_info {
    uint8_t epoch; // Differs from the last map's, and marks this one's payloads
    double tick_rate;
    int64_t first_tick; // That of stamp 1
    uint32_t player_slots;
} fw_world_info;

typedef struct fw_roster_entry {
    fw_player_info info; // `entity` has its index even when it left
    bool has_left;
} fw_roster_entry;

// What a trigger or a floor does to this client's player.
typedef struct fw_effect_entry {
    fw_entity source;
    bool has_effect;
    fw_move_effect effect;
} fw_effect_entry;

// Writers replace what `out` holds with a whole message. Readers start after the kind, and give false for one that is
// malformed, which includes numbers that are not finite. What they give points into the message, or the list.
void fw_write_roster_entry(fw_buffer_of_bytes *out, const fw_roster_entry *entry);
bool fw_read_roster_entry(fw_reader *message, fw_roster_entry *entry);
// Equal effects give equal bytes.
void fw_write_effect_entry(fw_buffer_of_bytes *out, const fw_effect_entry *entry);
bool fw_read_effect_entry(fw_reader *message, fw_effect_entry *entry);
void fw_write_event(fw_buffer_of_bytes *out, const fw_game_event *event);
bool fw_read_event(fw_reader *message, fw_event_list *list);
void fw_write_user_message(fw_buffer_of_bytes *out, const fw_user_message *user_message);
bool fw_read_user_message(fw_reader *message, fw_user_message *user_message);
// The snapshot that could not be decoded.
void fw_write_resync(fw_buffer_of_bytes *out, uint32_t stamp);
bool fw_read_resync(fw_reader *message, uint32_t *stamp);
