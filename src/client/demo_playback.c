#include "client/demo_playback.h"

#include "base/text.h"
#include "client/client.h"
#include "client/demo_prediction.h"
#include "hud/hud.h"
#include "net/session_messages.h"

enum {
    // Work is counted in decoded words. A call with more stops short of its goal, and a frame with more is refused.
    WORK_PER_CALL = 1 << 27,
    WORK_PER_FRAME = 1 << 27,
    WORK_PER_RECORD = 64,
    WORK_PER_CHAT_LINE = 1 << 14,
    WORK_PER_MAP = 1 << 23,
    CHAT_LINE_SIZE = 512,
};

typedef enum delivery {
    DELIVER_ALL,
    DELIVER_STATE, // On the way of a seek
    DELIVER_NOTHING,
} delivery;

struct fw_playback {
    fw_playback_desc desc;
    fw_demo_file file;
    double tick_rate, position;
    bool has_started, is_seeking;
    uint64_t work;

    fw_demo_map map;
    uint32_t map_offset;
    fw_replica *terms; // For its schema, which the tapes need before and apart from the client

    uint32_t chunk;
    fw_reader records; // What is left of it
    fw_sight_coder coder;
    fw_tape snapshots, predictions;
    fw_snapshot snapshot;
    fw_texts predicted_texts;

    // The position lies between two frames. The next one's records are given once the picture has left the last tick.
    fw_sight last, next, shown;
    bool has_next, next_is_given;
};

static const fw_demo_chunk *chunk_at(const fw_playback *playback, uint32_t number) {
    return &playback->file.chunks.items[number];
}

static bool refuse(const fw_playback *playback, fw_error *error, const char *what) {
    return fw_fail(error, "%s before byte %zu", what,
                   chunk_at(playback, playback->chunk)->offset + playback->records.position);
}

static bool read_map(fw_playback *playback, const fw_demo_chunk *chunk, fw_error *error) {
    if (chunk->map_offset == playback->map_offset) {
        return true;
    }
    if (!fw_read_demo_map(fw_reader_of(playback->file.bytes.data + chunk->map_offset, chunk->map_size), &playback->map,
                          error)) {
        return false;
    }
    fw_reader world = playback->map.world;
    if (fw_read_u8(&world) != FW_MESSAGE_WORLD) {
        return fw_fail(error, "its map at byte %u has no description", chunk->map_offset);
    }
    fw_replica_destroy(playback->terms);
    playback->terms = fw_replica_create(&world, playback->desc.client->desc.registry, error);
    playback->map_offset = chunk->map_offset;
    return playback->terms != NULL;
}

static void open_chunk(fw_playback *playback, uint32_t number) {
    const fw_demo_chunk *chunk = chunk_at(playback, number);
    playback->chunk = number;
    playback->records = fw_reader_of(playback->file.bytes.data + chunk->offset, chunk->size);
    if (chunk->is_keyframe) {
        playback->coder = (fw_sight_coder){0};
        fw_tape_rewind(&playback->snapshots, fw_replica_schema(playback->terms));
        fw_tape_rewind(&playback->predictions, fw_replica_schema(playback->terms));
    }
}

static bool read_sight(fw_playback *playback, fw_sight *sight, fw_error *error) {
    fw_reader record;
    return (fw_read_record(&playback->records, &record) == FW_RECORD_SIGHT &&
            fw_read_sight(&playback->coder, record, sight) && sight->time >= 0 &&
            sight->time <= chunk_at(playback, playback->chunk)->time) ||
           refuse(playback, error, "a frame is malformed");
}

// The client checks what it is given, but a demo's first frame is checked before there is a client to give it to.
static bool is_sound_message(fw_playback *playback, fw_reader message) {
    int kind = fw_read_u8(&message);
    fw_roster_entry entry;
    fw_user_message user_message;
    fw_event_list_clear(&playback->snapshot.events);
    if (kind == FW_MESSAGE_ROSTER) {
        return fw_read_roster_entry(&message, &entry) &&
               entry.info.entity.index <= fw_replica_info(playback->terms)->player_slots;
    }
    return (kind == FW_MESSAGE_EVENT && fw_read_event(&message, &playback->snapshot.events)) ||
           (kind == FW_MESSAGE_USER && fw_read_user_message(&message, &user_message));
}

static bool give_message(fw_playback *playback, fw_reader message, delivery how) {
    if (!is_sound_message(playback, message)) {
        return false;
    }
    if (how != DELIVER_NOTHING) {
        fw_client_read_state_message(playback->desc.client, message);
    }
    if (how == DELIVER_ALL) {
        fw_client_read_news_message(playback->desc.client, message);
    }
    return true;
}

static void give_chat(const fw_playback *playback, fw_reader text) {
    char raw[CHAT_LINE_SIZE] = "", line[CHAT_LINE_SIZE];
    memcpy(raw, text.data, text.size < sizeof raw ? text.size : sizeof raw - 1);
    fw_copy_line(line, sizeof line, raw);
    playback->desc.chat(playback->desc.user, line);
}

static bool give_record(fw_playback *playback, int kind, fw_reader record, delivery how) {
    fw_client *client = playback->desc.client;
    fw_snapshot *snapshot = &playback->snapshot;
    if (kind == FW_RECORD_MESSAGE) {
        return give_message(playback, record, how);
    }
    if (kind == FW_RECORD_CHAT && how == DELIVER_ALL) {
        playback->work += WORK_PER_CHAT_LINE;
        give_chat(playback, record);
    }
    if (kind != FW_RECORD_SNAPSHOT && kind != FW_RECORD_PREDICTION) {
        return true;
    }
    if (!fw_tape_read(kind == FW_RECORD_SNAPSHOT ? &playback->snapshots : &playback->predictions, record, snapshot)) {
        return false;
    }
    playback->work += snapshot->words.count + snapshot->updates.count + snapshot->texts.bytes;
    if (how != DELIVER_NOTHING && kind == FW_RECORD_SNAPSHOT) {
        fw_client_read_snapshot(client, snapshot);
    } else if (how != DELIVER_NOTHING) {
        fw_unpack_prediction(client, snapshot, &playback->predicted_texts);
    }
    return true;
}

// Those up to the next sight.
static bool give_records(fw_playback *playback, delivery how, fw_error *error) {
    fw_reader *records = &playback->records;
    uint64_t work_limit = playback->work + WORK_PER_FRAME;
    while (fw_reader_left(records) > 0 && records->data[records->position] != FW_RECORD_SIGHT) {
        fw_reader record;
        int kind = fw_read_record(records, &record);
        playback->work += WORK_PER_RECORD;
        if (record.overrun || !give_record(playback, kind, record, how) ||
            (how != DELIVER_NOTHING && fw_client_fault(playback->desc.client))) {
            return refuse(playback, error, "a record is malformed or too large");
        }
        if (playback->work > work_limit) {
            return refuse(playback, error, "a frame holds too much");
        }
    }
    return true;
}

static bool give_next_frame(fw_playback *playback, fw_error *error) {
    if (playback->next_is_given) {
        return true;
    }
    playback->next_is_given = true;
    playback->shown = playback->next;
    return give_records(playback, playback->is_seeking ? DELIVER_STATE : DELIVER_ALL, error);
}

// Draws the tick before, so that movers have a pose to be blended from.
static void prepare_picture(fw_playback *playback) {
    fw_client *client = playback->desc.client;
    if (fw_client_is_playing(client)) {
        client->map.seen = fw_client_view_time_at(client, playback->shown.view_time);
        client->map.prediction.course.tick = fw_tick_in_sight(&playback->shown) - 1;
        fw_client_draw_entities(client, playback->shown.eye.origin, 1, 0);
    }
}

static bool start_at_keyframe(fw_playback *playback, uint32_t number, fw_error *error) {
    fw_client *client = playback->desc.client;
    if (!read_map(playback, chunk_at(playback, number), error) ||
        !playback->desc.start_map(playback->desc.user, &playback->map, error)) {
        return false;
    }
    fw_texts_clear(&playback->predicted_texts);
    client->map.replayed = &playback->shown;
    fw_client_read_state_message(client, playback->map.world);
    open_chunk(playback, number);
    playback->work += WORK_PER_MAP;
    playback->has_started = true;
    playback->has_next = playback->next_is_given = false;
    if (!read_sight(playback, &playback->next, error) || !give_next_frame(playback, error)) {
        return false;
    }
    playback->last = playback->next;
    if (!playback->is_seeking) {
        prepare_picture(playback);
    }
    return true;
}

// Finds none at the demo's end, nor where another map starts after `time`.
static bool find_next_frame(fw_playback *playback, int64_t time, fw_error *error) {
    while (!playback->has_next && playback->work < WORK_PER_CALL) {
        uint32_t following = playback->chunk + 1;
        if (fw_reader_left(&playback->records) > 0) {
            playback->has_next = true;
            playback->next_is_given = false;
            return read_sight(playback, &playback->next, error) &&
                   (playback->next.time >= playback->last.time || refuse(playback, error, "its time runs backwards"));
        }
        if (following == playback->file.chunks.count) {
            break;
        }
        const fw_demo_chunk *chunk = chunk_at(playback, following);
        if (chunk->map_offset != playback->map_offset) {
            if (chunk->time > time) {
                break;
            }
            if (!start_at_keyframe(playback, following, error)) {
                return false;
            }
            continue;
        }
        open_chunk(playback, following);
        // The client knows all that this keyframe has, but the tapes go on from it.
        fw_sight repeated;
        if (chunk->is_keyframe &&
            (!read_sight(playback, &repeated, error) || !give_records(playback, DELIVER_NOTHING, error))) {
            return false;
        }
    }
    return true;
}

static bool show_between_frames(fw_playback *playback, int64_t time, fw_error *error) {
    const fw_sight *last = &playback->last, *next = &playback->next;
    double share = time > last->time ? (double)(time - last->time) / (double)(next->time - last->time) : 0;
    fw_sight sight = fw_sight_lerp(last, next, share);
    if (fw_tick_in_sight(&sight) > fw_tick_in_sight(last) && !give_next_frame(playback, error)) {
        return false;
    }
    const fw_sight *given = playback->next_is_given ? next : last;
    sight.eye.origin = next->jumped ? given->eye.origin : sight.eye.origin;
    sight.eye.angles = next->was_aimed ? given->eye.angles : sight.eye.angles;
    sight.is_predicted = given->is_predicted;
    playback->shown = sight;
    playback->desc.client->map.replayed_tick = fw_tick_in_sight(given);
    return true;
}

static bool play_until(fw_playback *playback, double position, fw_error *error) {
    fw_client *client = playback->desc.client;
    double length = fw_playback_length(playback);
    playback->position = position < length - 0.5 / FW_DEMO_STEPS_A_SECOND ? fmax(position, 0) : length;
    int64_t time = llround(playback->position * FW_DEMO_STEPS_A_SECOND);
    while (find_next_frame(playback, time, error)) {
        if (!playback->has_next) {
            playback->shown = playback->last;
            client->map.replayed_tick = fw_tick_in_sight(&playback->last);
            if (playback->work >= WORK_PER_CALL) {
                playback->position = (double)playback->last.time / FW_DEMO_STEPS_A_SECOND;
            }
            return true;
        }
        if (playback->next.time > time) {
            return show_between_frames(playback, time, error);
        }
        // Only so many events can wait, and no picture comes on the way to fire them.
        if (playback->is_seeking || client->map.event_stamps.count > FW_EVENTS_PER_SNAPSHOT / 2) {
            playback->work += client->map.event_stamps.count;
            fw_client_fire_temporary_events(client, fw_events_due_in(&playback->last));
        }
        if (!give_next_frame(playback, error)) {
            return false;
        }
        playback->last = playback->next;
        playback->has_next = false;
        playback->work += WORK_PER_RECORD;
    }
    return false;
}

bool fw_playback_advance(fw_playback *playback, double seconds, fw_error *error) {
    playback->work = 0;
    if (!playback->has_started) {
        return start_at_keyframe(playback, 0, error) && play_until(playback, 0, error);
    }
    return play_until(playback, playback->position + seconds, error);
}

static void tell_of_all(fw_client *client, fw_entity_news news) {
    const fw_mirrored_list *all = &client->map.mirror.by_object;
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->items[i]) {
            fw_client_tell_news(client, &all->items[i]->shown, news);
        }
    }
}

static uint32_t keyframe_before(const fw_playback *playback, double position) {
    uint32_t number = playback->file.chunks.count - 1;
    while (number > 0 && (!chunk_at(playback, number)->is_keyframe ||
                          (double)chunk_at(playback, number)->time > position * FW_DEMO_STEPS_A_SECOND + 0.5)) {
        number--;
    }
    return number;
}

bool fw_playback_seek(fw_playback *playback, double position, fw_error *error) {
    static const fw_client_hooks no_hooks;
    fw_client *client = playback->desc.client;
    fw_client_desc usual = client->desc;
    fw_stage_tracer unprinted = {0};
    if (playback->has_started) {
        tell_of_all(client, FW_ENTITY_LEFT);
    }
    client->desc.hooks = &no_hooks;
    client->desc.stages = &unprinted;
    playback->is_seeking = true;
    playback->work = 0;
    bool arrived = start_at_keyframe(playback, keyframe_before(playback, position), error) &&
                   play_until(playback, position, error);
    if (arrived) {
        prepare_picture(playback);
        fw_client_fire_temporary_events(client, fw_events_due_in(&playback->shown));
        fw_hush(&client->hearing, false);
        fw_effects_reset(&client->effects.all, client->map.level);
        if (client->hud) {
            fw_hud_forget_map(client->hud);
        }
    }
    playback->is_seeking = false;
    client->desc = usual;
    if (arrived) {
        tell_of_all(client, FW_ENTITY_ENTERED);
    }
    return arrived;
}

fw_playback *fw_playback_open(const fw_playback_desc *desc, fw_bytes bytes, fw_error *error) {
    fw_playback *playback = FW_NEW(FW_MEM_CLIENT, fw_playback);
    playback->desc = *desc;
    if (fw_demo_file_open(&playback->file, bytes, error) && read_map(playback, chunk_at(playback, 0), error)) {
        playback->tick_rate = fw_replica_info(playback->terms)->tick_rate;
        open_chunk(playback, 0);
        if (read_sight(playback, &playback->next, error) && give_records(playback, DELIVER_NOTHING, error)) {
            return playback;
        }
    }
    fw_playback_close(playback);
    return NULL;
}

void fw_playback_close(fw_playback *playback) {
    if (playback) {
        fw_demo_file_close(&playback->file);
        fw_replica_destroy(playback->terms);
        fw_tape_free(&playback->snapshots);
        fw_tape_free(&playback->predictions);
        fw_snapshot_free(&playback->snapshot);
        fw_texts_free(&playback->predicted_texts);
        fw_free(playback);
    }
}

const fw_demo_file *fw_playback_file(const fw_playback *playback) {
    return &playback->file;
}

const fw_demo_map *fw_playback_map(const fw_playback *playback) {
    return &playback->map;
}

double fw_playback_tick_rate(const fw_playback *playback) {
    return playback->tick_rate;
}

double fw_playback_length(const fw_playback *playback) {
    return (double)chunk_at(playback, playback->file.chunks.count - 1)->time / FW_DEMO_STEPS_A_SECOND;
}

double fw_playback_position(const fw_playback *playback) {
    return playback->position;
}
