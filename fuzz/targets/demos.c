// Demos, played by the arena's client. An input is a whole file, or the records that follow a sound start.
#include "base/hash.h"
#include "client/demo_file.h"
#include "rig.h"

enum {
    WHOLE,
    RECORDS,
};

enum {
    HEADER_SIZE = 12,
    CHUNK_HEAD_SIZE = 13,
    CHECKSUM_SIZE = 8,
    NEW_CHUNK = 0x80, // Plus its kind, in place of a record's. Its time follows
    SEED_TICKS = 14,
};

static fw_demo_file recorded;

static const fw_demo_file *own_demo(void) {
    if (!recorded.bytes.data) {
        fuzz_excuse_kept_memory();
        // A remote client's demo has its prediction too.
        rig *server = rig_start(FW_ROLE_DEDICATED, "maxplayers 2; bot_quota 1; map sights");
        rig *self = rig_start(FW_ROLE_LISTEN, "connect 10.0.0.1");
        for (int tick = 0; !fw_client_player(self->engine->client); tick++) {
            require(tick < 200, "the client did not get to play:\n%s", fuzz_log());
            rig_frames(server, 1);
            rig_frames(self, 1);
        }
        rig_run(self, "record a");
        for (int tick = 0; tick < SEED_TICKS; tick++) {
            rig_frames(server, 1);
            rig_play(self, tick);
        }
        rig_run(self, "stop");
        fw_bytes bytes;
        fw_error error;
        require(fw_vfs_read(fw_engine_vfs(self->engine), "demos/a.dem", SIZE_MAX, &bytes, &error) &&
                    fw_demo_file_open(&recorded, bytes, &error),
                "%s\n%s", error.message, fuzz_log());
        rig_stop(self);
        rig_stop(server);
    }
    return &recorded;
}

static void mend_checksums(fw_buffer_of_bytes *file) {
    fw_reader in = fw_reader_of(file->items, file->count);
    for (fw_read_span(&in, HEADER_SIZE);;) {
        size_t start = in.position;
        fw_read_u8(&in);
        fw_read_span(&in, (size_t)fw_read_u32(&in) + sizeof(int64_t) + CHECKSUM_SIZE);
        if (in.overrun) {
            return;
        }
        uint64_t checksum = fw_hash_file(FW_HASH_START, in.data + start, in.position - CHECKSUM_SIZE - start);
        memcpy(file->items + in.position - CHECKSUM_SIZE, &checksum, CHECKSUM_SIZE);
    }
}

static void add_records(fw_buffer_of_bytes *file, fw_reader input) {
    const fw_demo_chunk *first = own_demo()->chunks.items;
    fw_add_bytes(file, recorded.bytes.data, first->map_offset + first->map_size + CHECKSUM_SIZE);
    fw_buffer_of_bytes body = {0};
    for (fw_reader part; fuzz_next_part(&input, &part);) {
        int kind = fw_read_u8(&part);
        if (kind & NEW_CHUNK) {
            fw_add_chunk(file, (fw_chunk_kind)(kind & 7), fw_read_u32(&part), &body);
            body.count = 0;
        } else {
            fw_add_record(&body, (fw_record_kind)kind, part.data + part.position, fw_reader_left(&part));
        }
    }
    fw_add_chunk(file, FW_CHUNK_END, UINT32_MAX, &body);
    fw_array_free(&body);
}

static bool run(fw_reader input) {
    fw_buffer_of_bytes file = {0};
    if (fw_read_u8(&input) % 2 == RECORDS) {
        add_records(&file, input);
    } else {
        fw_add_bytes(&file, input.data + input.position, fw_reader_left(&input));
        mend_checksums(&file);
    }
    if (file.count == 0) {
        return false;
    }
    fuzz_write("demos/a.dem", file.items, file.count);
    fw_array_free(&file);

    rig *self = rig_borrow(FW_ROLE_LISTEN, "playdemo a; +showscores");
    for (int frame = 0; frame < 6 && self->engine->demos.current.playback; frame++) {
        fw_engine_frame(self->engine, 2.1 * RIG_TICK, NULL);
    }
    rig_run(self, "demo_info; demo_seek 0.1");
    bool plays = fw_client_player(self->engine->client) != NULL;
    rig_give_back(self);
    fuzz_remove("demos/a.dem");
    return plays;
}

static void seed(fuzz_seeds *seeds) {
    const fw_demo_file *demo = own_demo();
    fuzz_seed(seeds, "whole", WHOLE, demo->bytes.data, demo->bytes.size);
    fuzz_begin_seed(seeds, RECORDS);
    for (uint32_t i = 0; i < demo->chunks.count; i++) {
        const fw_demo_chunk *chunk = &demo->chunks.items[i];
        fw_reader records = fw_reader_of(demo->bytes.data + chunk->offset, chunk->size), record;
        while (fw_reader_left(&records) > 0) {
            int kind = fw_read_record(&records, &record);
            fuzz_add_step(&seeds->input, kind, record);
        }
        fuzz_add_step(&seeds->input, NEW_CHUNK + demo->bytes.data[chunk->offset - CHUNK_HEAD_SIZE],
                      fw_reader_of(&chunk->time, 4));
    }
    fuzz_end_seed(seeds, "records");
}

const fuzz_target fuzz_demos = {"demos", run, seed, 32 << 10};
