// Snapshots as a demo keeps them: each object as its differences from what the tape last held of it, so that they need
// no acknowledged baseline. A writer and a reader that were rewound at the same place stay in step.
//
// Stored demos hold these bits, and those of format.h, values.h, messages.h and the schema. To change any of them takes
// a new FW_DEMO_VERSION, with the old reader kept.
#pragma once

#include "replica/format.h"

typedef struct fw_taped_object {
    uint32_t layout; // Plus one; 0 while it is absent
    uint32_t first_word, room;
} fw_taped_object;

// The zero value is ready to be rewound.
typedef struct fw_tape {
    const fw_schema *schema;
    fw_stamp stamp;
    FW_ARRAY(fw_taped_object) objects;
    FW_ARRAY(uint32_t) words;
    fw_texts texts;      // That the words name
    fw_texts dictionary; // Of the events so far
} fw_tape;

// Forgets all that it held.
void fw_tape_rewind(fw_tape *tape, const fw_schema *schema);
void fw_tape_free(fw_tape *tape);
// Replaces what `out` holds. False if the tape has grown past its limit.
bool fw_tape_write(fw_tape *tape, const fw_snapshot *snapshot, fw_buffer_of_bytes *out);
// Replaces what the snapshot holds. False if the bytes are malformed, after which the tape must be rewound.
bool fw_tape_read(fw_tape *tape, fw_reader bytes, fw_snapshot *snapshot);

// Adds an update to a snapshot, and gives its words, which are zeros.
uint32_t *fw_snapshot_add(fw_snapshot *snapshot, const fw_schema *schema, uint32_t object, uint32_t layout);
