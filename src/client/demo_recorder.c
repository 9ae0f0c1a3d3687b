#include "client/demo_recorder.h"

#include "base/text.h"
#include "client/client.h"
#include "client/demo_file.h"
#include "client/demo_prediction.h"

enum {
    // Microseconds
    SHORTEST_FRAME = 3900,
    WRITE_PERIOD = 500000,
    KEYFRAME_PERIOD = 10000000,
    // A keyframe also comes after so many words of snapshots, so that a seek is quick in the busiest world.
    KEYFRAME_WORDS = 1 << 25,
    // Of the records that wait for a frame
    WAITING_BYTE_LIMIT = 256 << 20,
};
// Units that the eye may move in a frame beyond what its speed explains, and still be blended.
#define LONGEST_STRIDE 48.0f

struct fw_recorder {
    fw_os_stream *file;
    char *path;
    size_t size;
    fw_error failure;

    bool has_map, has_frames;
    double clock;                // Seconds
    fw_sight sight;              // The newest
    bool sight_is_kept;          // It has its frame
    int view_serial, placements; // With it
    int64_t kept_time, keyframe_time, write_time;
    uint64_t words_since_keyframe;

    fw_sight_coder coder;
    fw_tape snapshots, predictions;
    fw_snapshot snapshot;
    // Records wait for their frame, frames for their chunk, and chunks for the file.
    fw_buffer_of_bytes record, waiting, frames, chunks;
};

static void write_chunks(fw_recorder *recorder) {
    fw_buffer_of_bytes *chunks = &recorder->chunks;
    if (chunks->count > 0 && !*recorder->failure.message) {
        if (recorder->size + chunks->count > FW_DEMO_SIZE_LIMIT) {
            fw_error_set(&recorder->failure, "a demo holds at most %d MiB", FW_DEMO_SIZE_LIMIT >> 20);
        } else if (fw_os_append(recorder->file, chunks->items, chunks->count, &recorder->failure)) {
            recorder->size += chunks->count;
            recorder->write_time = recorder->kept_time;
        }
    }
    chunks->count = 0;
}

static void end_chunk(fw_recorder *recorder, fw_chunk_kind kind) {
    if (recorder->frames.count > 0 || kind == FW_CHUNK_END) {
        fw_add_chunk(&recorder->chunks, kind, recorder->kept_time, &recorder->frames);
        recorder->frames.count = 0;
    }
}

static void close_recorder(fw_client *client) {
    fw_recorder *recorder = client->recorder;
    client->recorder = NULL;
    if (*recorder->failure.message) {
        fw_log(FW_LOG_ERROR, "the recording of %s has stopped, and plays up to %.1f s: %s", recorder->path,
               (double)recorder->write_time / FW_DEMO_STEPS_A_SECOND, recorder->failure.message);
    } else {
        fw_print("Recorded %s: %.1f s, %zu bytes", recorder->path, recorder->clock, recorder->size);
    }
    fw_os_close_stream(recorder->file);
    fw_tape_free(&recorder->snapshots);
    fw_tape_free(&recorder->predictions);
    fw_snapshot_free(&recorder->snapshot);
    fw_array_free(&recorder->record);
    fw_array_free(&recorder->waiting);
    fw_array_free(&recorder->frames);
    fw_array_free(&recorder->chunks);
    fw_free(recorder->path);
    fw_free(recorder);
}

static void stop_if_failed(fw_client *client) {
    fw_recorder *recorder = client->recorder;
    if (recorder->waiting.count > WAITING_BYTE_LIMIT) {
        fw_error_set(&recorder->failure, "over %d MiB came in one frame", WAITING_BYTE_LIMIT >> 20);
    }
    if (*recorder->failure.message) {
        close_recorder(client);
    }
}

void fw_start_recording(fw_client *client, fw_os_stream *file, const char *path) {
    fw_recorder *recorder = client->recorder = FW_NEW(FW_MEM_CLIENT, fw_recorder);
    recorder->file = file;
    recorder->path = fw_strdup(FW_MEM_CLIENT, path);
    fw_add_demo_header(&recorder->chunks);
    write_chunks(recorder);
    stop_if_failed(client);
}

bool fw_is_recording_to(const fw_client *client, const char *path) {
    return client->recorder && fw_name_equal(client->recorder->path, path);
}

void fw_print_recording(const fw_client *client) {
    const fw_recorder *recorder = client->recorder;
    if (recorder) {
        fw_print("Recording %s: %.3f s, %zu bytes", recorder->path, recorder->clock, recorder->size);
    }
}

static void add_record(fw_recorder *recorder, fw_buffer_of_bytes *out, fw_record_kind kind) {
    fw_add_record(out, kind, recorder->record.items, recorder->record.count);
}

static void add_snapshot(fw_recorder *recorder, fw_buffer_of_bytes *out, fw_record_kind kind,
                         const fw_snapshot *snapshot) {
    fw_tape *tape = kind == FW_RECORD_SNAPSHOT ? &recorder->snapshots : &recorder->predictions;
    if (!fw_tape_write(tape, snapshot, &recorder->record)) {
        fw_error_set(&recorder->failure, "the entities take more memory than a demo allows");
    }
    add_record(recorder, out, kind);
    recorder->words_since_keyframe += snapshot->words.count;
}

static void add_prediction(const fw_client *client, fw_recorder *recorder) {
    if (recorder->sight.is_predicted) {
        fw_pack_prediction(client, recorder->predictions.stamp + 1, &recorder->snapshot);
        add_snapshot(recorder, &recorder->frames, FW_RECORD_PREDICTION, &recorder->snapshot);
    }
}

static void begin_frame(fw_recorder *recorder) {
    fw_write_sight(&recorder->coder, &recorder->sight, &recorder->record);
    add_record(recorder, &recorder->frames, FW_RECORD_SIGHT);
    recorder->kept_time = recorder->sight.time;
    recorder->sight_is_kept = true;
}

static void add_waiting_records(fw_recorder *recorder) {
    fw_add_bytes(&recorder->frames, recorder->waiting.items, recorder->waiting.count);
    recorder->waiting.count = 0;
}

static void add_frame(const fw_client *client, fw_recorder *recorder) {
    begin_frame(recorder);
    add_waiting_records(recorder);
    add_prediction(client, recorder);
}

// The snapshots that others are drawn between, and those since, with the temporary events that have yet to be fired.
static void add_recent_snapshots(const fw_client_map *map, fw_recorder *recorder) {
    uint32_t first = map->stamps.count - 1;
    while (first > 0 && fw_tick_of_stamp(map, map->stamps.items[first]) >= map->seen.from) {
        first--;
    }
    fw_stamp after = 0;
    for (uint32_t i = first; i < map->stamps.count; after = map->stamps.items[i++]) {
        fw_replica_recall(map->mirror.replica, after, map->stamps.items[i], &recorder->snapshot);
        for (uint32_t event = 0; event < map->event_stamps.count; event++) {
            if (map->event_stamps.items[event] > after && map->event_stamps.items[event] <= map->stamps.items[i]) {
                fw_event_list_add(&recorder->snapshot.events, &map->temporary_events.items.items[event]);
            }
        }
        add_snapshot(recorder, &recorder->frames, FW_RECORD_SNAPSHOT, &recorder->snapshot);
    }
}

static void add_keyframe(const fw_client *client, fw_recorder *recorder) {
    const fw_schema *schema = fw_replica_schema(client->map.mirror.replica);
    fw_tape_rewind(&recorder->snapshots, schema);
    fw_tape_rewind(&recorder->predictions, schema);
    recorder->coder = (fw_sight_coder){0};
    begin_frame(recorder);
    for (const fw_player_info *info = NULL; (info = fw_client_next_player(client, info));) {
        fw_write_roster_entry(&recorder->record, &(fw_roster_entry){.info = *info});
        add_record(recorder, &recorder->frames, FW_RECORD_MESSAGE);
    }
    add_recent_snapshots(&client->map, recorder);
    add_waiting_records(recorder);
    add_prediction(client, recorder);
    end_chunk(recorder, FW_CHUNK_KEYFRAME);
    recorder->keyframe_time = recorder->sight.time;
    recorder->words_since_keyframe = 0;
}

static void add_map(const fw_client_map *map, fw_recorder *recorder) {
    fw_demo_map about = {.checksum = map->level->checksum,
                         .world = fw_reader_of(map->world_message.items, map->world_message.count)};
    fw_copy_text(about.name, sizeof about.name, map->level->path + strlen("maps/"));
    fw_add_demo_map(&recorder->frames, &about);
    end_chunk(recorder, FW_CHUNK_MAP);
    recorder->has_map = true;
}

static void take_sight(const fw_prediction *prediction, fw_recorder *recorder, fw_sight sight, float dt) {
    const fw_sight *last = &recorder->sight;
    recorder->clock += recorder->has_frames ? dt : 0;
    recorder->has_frames = true;
    sight.time = llround(recorder->clock * FW_DEMO_STEPS_A_SECOND);
    float stride = LONGEST_STRIDE + 2 * dt * fw_length(prediction->player.move.velocity);
    // A predicted teleport is confirmed only later, and is known by its length.
    sight.jumped = fw_distance(sight.eye.origin, last->eye.origin) > stride ||
                   (!sight.is_predicted && prediction->confirmed.placements != recorder->placements);
    sight.was_aimed = prediction->shown.view_serial != recorder->view_serial;
    if (!recorder->sight_is_kept) {
        sight.jumped |= last->jumped;
        sight.was_aimed |= last->was_aimed;
    }
    recorder->placements = prediction->confirmed.placements;
    recorder->view_serial = prediction->shown.view_serial;
    recorder->sight = sight;
    recorder->sight_is_kept = false;
}

void fw_record_sight(fw_client *client, const fw_sight *sight, float dt) {
    fw_recorder *recorder = client->recorder;
    if (!recorder) {
        return;
    }
    take_sight(&client->map.prediction, recorder, *sight, dt);
    int64_t time = recorder->sight.time;
    if (!recorder->has_map) {
        add_map(&client->map, recorder);
        add_keyframe(client, recorder);
    } else if (time - recorder->kept_time >= SHORTEST_FRAME) {
        add_frame(client, recorder);
        if (time - recorder->keyframe_time >= KEYFRAME_PERIOD || recorder->words_since_keyframe > KEYFRAME_WORDS) {
            end_chunk(recorder, FW_CHUNK_FRAMES);
            add_keyframe(client, recorder);
        }
    }
    // In a pause the next write would never be due.
    if (time - recorder->write_time >= WRITE_PERIOD || dt == 0) {
        end_chunk(recorder, FW_CHUNK_FRAMES);
    }
    write_chunks(recorder);
    stop_if_failed(client);
}

void fw_record_snapshot(fw_client *client, const fw_snapshot *snapshot) {
    fw_recorder *recorder = client->recorder;
    if (recorder && recorder->has_map) {
        add_snapshot(recorder, &recorder->waiting, FW_RECORD_SNAPSHOT, snapshot);
        stop_if_failed(client);
    }
}

void fw_record_message(fw_client *client, fw_reader message) {
    if (client->recorder) {
        fw_add_record(&client->recorder->waiting, FW_RECORD_MESSAGE, message.data, message.size);
        stop_if_failed(client);
    }
}

void fw_record_predicted_event(fw_client *client, const fw_game_event *event) {
    if (client->recorder) {
        fw_buffer_of_bytes *message = &client->recorder->record;
        fw_write_event(message, event);
        fw_record_message(client, fw_reader_of(message->items, message->count));
    }
}

void fw_record_chat(fw_client *client, const char *line) {
    if (client->recorder) {
        fw_add_record(&client->recorder->waiting, FW_RECORD_CHAT, line, strlen(line));
        stop_if_failed(client);
    }
}

static void end_map(const fw_client *client, fw_recorder *recorder) {
    if (recorder->has_map && (!recorder->sight_is_kept || recorder->waiting.count > 0)) {
        add_frame(client, recorder);
    }
    end_chunk(recorder, FW_CHUNK_FRAMES);
    recorder->waiting.count = 0;
    recorder->has_map = false;
}

void fw_record_end_of_map(fw_client *client) {
    if (client->recorder) {
        end_map(client, client->recorder);
        write_chunks(client->recorder);
        stop_if_failed(client);
    }
}

void fw_stop_recording(fw_client *client) {
    if (client->recorder) {
        end_map(client, client->recorder);
        end_chunk(client->recorder, FW_CHUNK_END);
        write_chunks(client->recorder);
        close_recorder(client);
    }
}
