// A demo's outer form: a magic, a version, and checked chunks of records. See docs/demos.md.
#pragma once

#include "replica/messages.h"

enum {
    // Demos embed the encodings of src/replica. Changing those, or these, takes a new version and keeps the old reader.
    FW_DEMO_VERSION = 1,
    FW_DEMO_SIZE_LIMIT = 1 << 30,
    FW_DEMO_STEPS_A_SECOND = 1000000,
    FW_DEMO_MAP_NAME_SIZE = 512,
};

// A reader passes over kinds of chunk and of record that it does not know.
typedef enum fw_chunk_kind {
    FW_CHUNK_MAP = 1,
    FW_CHUNK_KEYFRAME, // One frame that needs only its map's chunk
    FW_CHUNK_FRAMES,
    FW_CHUNK_END,
} fw_chunk_kind;

// A frame is a sight, and then what the client was given since the frame before.
typedef enum fw_record_kind {
    FW_RECORD_SIGHT = 1,
    FW_RECORD_SNAPSHOT,
    FW_RECORD_MESSAGE,    // Of the roster, an event or a user message
    FW_RECORD_PREDICTION, // A snapshot on its own tape: the own player, then each projectile before and after its tick
    FW_RECORD_CHAT,
} fw_record_kind;

typedef struct fw_demo_map {
    char name[FW_DEMO_MAP_NAME_SIZE]; // In maps/, with its extension
    uint64_t checksum;
    fw_reader world; // A whole FW_MESSAGE_WORLD
} fw_demo_map;

// These append to `out`.
void fw_add_demo_header(fw_buffer_of_bytes *out);
// `time` is that of its last frame.
void fw_add_chunk(fw_buffer_of_bytes *out, fw_chunk_kind kind, int64_t time, const fw_buffer_of_bytes *body);
void fw_add_demo_map(fw_buffer_of_bytes *out, const fw_demo_map *map);
void fw_add_record(fw_buffer_of_bytes *out, fw_record_kind kind, const void *data, size_t size);
void fw_add_bytes(fw_buffer_of_bytes *out, const void *data, size_t size);

// Gives its kind. A malformed one leaves `record` overrun.
int fw_read_record(fw_reader *records, fw_reader *record);
bool fw_read_demo_map(fw_reader body, fw_demo_map *map, fw_error *error);
// Whether it is printable, and stays in the folder that it is looked for in.
bool fw_is_harmless_name(const char *name);

typedef struct fw_demo_chunk {
    int64_t time;
    uint32_t offset, size;         // Of its body
    uint32_t map_offset, map_size; // Of the body of the map's chunk that it follows
    bool is_keyframe;
} fw_demo_chunk;

typedef struct fw_demo_file {
    fw_bytes bytes;
    FW_ARRAY(fw_demo_chunk) chunks; // Those with frames. Each map's first is a keyframe
    const char *flaw;               // Why the rest cannot be played, or NULL if it has its end
    size_t flaw_offset;
} fw_demo_file;

// Takes over the bytes, also when it fails. It fails if not even one frame is whole.
bool fw_demo_file_open(fw_demo_file *file, fw_bytes bytes, fw_error *error);
void fw_demo_file_close(fw_demo_file *file);
