#include "replica/replica.h"

#include "replica/format.h"
#include "replica/publisher.h"
#include "replica/tape.h"
#include "replica/versions.h"

enum {
    VERSION_BYTE_LIMIT = 512 << 20
};

struct fw_replica {
    fw_world_terms terms;
    fw_schema *schema;
    fw_texts texts;
    FW_ARRAY(fw_versions) objects;
    fw_stamp newest;
    size_t bytes_left;
};

fw_replica *fw_replica_create(fw_reader *message, const fw_registry *registry, fw_error *error) {
    fw_replica *replica = FW_NEW(FW_MEM_NET, fw_replica);
    fw_bit_reader in = fw_bits_from(message);
    replica->bytes_left = VERSION_BYTE_LIMIT;
    if (fw_get_world_terms(&in, &replica->terms, error)) {
        replica->schema = fw_get_schema(&in, registry);
        if (replica->schema && fw_bits_ended_well(&in)) {
            return replica;
        }
        fw_error_set(error, "its schema is malformed or too large");
    }
    fw_error_set(error, "cannot read the server's description of the map: %s", error->message);
    fw_replica_destroy(replica);
    return NULL;
}

void fw_replica_destroy(fw_replica *replica) {
    if (!replica) {
        return;
    }
    for (uint32_t i = 0; i < replica->objects.count; i++) {
        fw_free(replica->objects.items[i].ring);
    }
    fw_array_free(&replica->objects);
    fw_texts_free(&replica->texts);
    fw_texts_free(&replica->terms.dictionary);
    fw_schema_destroy(replica->schema);
    fw_free(replica);
}

const fw_world_info *fw_replica_info(const fw_replica *replica) {
    return &replica->terms.info;
}

const fw_schema *fw_replica_schema(const fw_replica *replica) {
    return replica->schema;
}

uint32_t fw_replica_object_limit(const fw_replica *replica) {
    return replica->objects.count;
}

const fw_texts *fw_replica_texts(const fw_replica *replica) {
    return &replica->texts;
}

fw_version fw_replica_version(const fw_replica *replica, uint32_t object, fw_stamp stamp) {
    return object < replica->objects.count ? fw_version_before(&replica->objects.items[object], stamp)
                                           : (fw_version){.is_absent = true};
}

void fw_replica_recall(const fw_replica *replica, fw_stamp after, fw_stamp stamp, fw_snapshot *snapshot) {
    fw_snapshot_clear(snapshot);
    snapshot->stamp = stamp;
    for (uint32_t object = 0; object < replica->objects.count; object++) {
        fw_version version = fw_replica_version(replica, object, stamp);
        if (version.stamp > after && !version.is_absent) {
            const fw_packing *packing = &replica->schema->packings.items[version.layout];
            uint32_t *words = fw_snapshot_add(snapshot, replica->schema, object, version.layout);
            memcpy(words, version.words, packing->word_count * sizeof *words);
            fw_move_texts(packing, words, &replica->texts, &snapshot->texts);
        } else if (version.stamp > after && after > 0) {
            fw_array_push(&snapshot->updates, FW_MEM_NET, (fw_update){.object = object, .is_absent = true});
        }
    }
}

void fw_replica_unpack(const fw_replica *replica, fw_version version, void *state, void *data) {
    fw_unpack_state(&replica->schema->packings.items[version.layout], version.words, &replica->texts, state, data);
}

// Fills in an update that has its object. A fault of the bits themselves is left in `in`.
static fw_decoding get_update(const fw_replica *replica, fw_bit_reader *in, const fw_snapshot_header *header,
                              fw_update *update, fw_snapshot *snapshot) {
    fw_update_mode mode = fw_get_flag(in) ? FW_UPDATE_USUAL : (fw_update_mode)fw_get_bits(in, FW_MODE_BITS);
    fw_version base = {0}, before = {0};
    fw_stamp baseline = header->baseline;
    uint32_t trend_age = mode == FW_UPDATE_USUAL && header->has_trend ? header->stamp - baseline : 0;
    if (mode == FW_UPDATE_ABSENT) {
        update->is_absent = true;
        return FW_DECODED;
    }
    if (mode == FW_UPDATE_WHOLE) {
        base.layout = fw_get_number(in, FW_LAYOUT_ORDER);
    } else {
        if (mode != FW_UPDATE_USUAL) {
            baseline = snapshot->stamp - 1 - fw_get_number_to(in, FW_AGE_ORDER, snapshot->stamp - 1);
        }
        if (in->failed || baseline == 0) {
            return FW_DECODING_MALFORMED;
        }
        base = fw_replica_version(replica, update->object, baseline);
        before = trend_age ? fw_replica_version(replica, update->object, baseline - 1) : base;
        if (base.stamp != baseline || base.is_absent ||
            (trend_age && (before.stamp != baseline - 1 || before.is_absent || before.layout != base.layout))) {
            return FW_DECODING_NO_BASELINE;
        }
    }
    if (base.layout >= replica->schema->packings.count) {
        return FW_DECODING_MALFORMED;
    }
    const fw_packing *packing = &replica->schema->packings.items[base.layout];
    update->layout = base.layout;
    update->first_word = snapshot->words.count;
    if (update->first_word + packing->word_count > FW_SNAPSHOT_WORD_LIMIT) {
        return FW_DECODING_MALFORMED;
    }
    snapshot->words.count += packing->word_count;
    fw_array_reserve(&snapshot->words, FW_MEM_NET, snapshot->words.count + 1);
    uint32_t *words = snapshot->words.items + update->first_word;
    if (base.words) {
        memcpy(words, base.words, packing->word_count * sizeof *words);
        if (!fw_move_texts(packing, words, &replica->texts, &snapshot->texts)) {
            return FW_DECODING_MALFORMED;
        }
    } else {
        memset(words, 0, packing->word_count * sizeof *words);
    }
    if (trend_age) {
        fw_follow_trend(packing, words, before.words, trend_age);
    }
    fw_get_trend_changes(in, packing, mode == FW_UPDATE_PATCH, trend_age, words, &replica->terms.dictionary,
                         &snapshot->texts);
    return FW_DECODED;
}

static void get_place_of_player(const fw_replica *replica, fw_bit_reader *in, const fw_snapshot *snapshot,
                                fw_game_event *event) {
    uint64_t place = fw_get_bits(in, fw_update_place_bits(snapshot->updates.count));
    const fw_update *update = place < snapshot->updates.count ? &snapshot->updates.items[place] : NULL;
    if (!update || update->is_absent || fw_layout_at(replica->schema, update->layout)->kind != FW_LAYOUT_PLAYER) {
        fw_bits_fail(in);
        return;
    }
    fw_player_state player;
    fw_unpack_state(&replica->schema->packings.items[update->layout], snapshot->words.items + update->first_word,
                    &snapshot->texts, &player, NULL);
    event->entity = player.entity;
    event->origin = player.origin;
}

static void get_events(const fw_replica *replica, fw_bit_reader *in, fw_snapshot *snapshot) {
    while (fw_get_flag(in)) {
        fw_game_event event = {.temporary = true};
        if (snapshot->events.items.count == FW_EVENTS_PER_SNAPSHOT) {
            fw_bits_fail(in);
        } else if (fw_get_flag(in)) {
            get_place_of_player(replica, in, snapshot, &event);
        } else {
            fw_get_event_place(in, &event);
        }
        fw_get_event_rest(in, &replica->terms.dictionary, &event, &snapshot->events);
    }
}

static fw_decoding get_snapshot(const fw_replica *replica, fw_bit_reader *in, fw_snapshot *snapshot) {
    if (fw_get_bits(in, 8) != replica->terms.info.epoch) {
        return in->failed ? FW_DECODING_MALFORMED : FW_DECODING_OTHER_MAP;
    }
    fw_snapshot_header header = fw_get_snapshot_header(in, &replica->terms.info);
    snapshot->stamp = header.stamp;
    snapshot->timing = header.timing;
    for (uint32_t i = 0, next = 0; i < header.update_count && !in->failed; i++) {
        fw_update update = {.object = next + fw_get_number_to(in, 0, FW_OBJECT_LIMIT)};
        fw_decoding result = update.object < FW_OBJECT_LIMIT ? get_update(replica, in, &header, &update, snapshot)
                                                             : FW_DECODING_MALFORMED;
        if (result != FW_DECODED) {
            return result;
        }
        fw_array_push(&snapshot->updates, FW_MEM_NET, update);
        next = update.object + 1;
    }
    get_events(replica, in, snapshot);
    return fw_bits_ended_well(in) ? FW_DECODED : FW_DECODING_MALFORMED;
}

fw_decoding fw_replica_decode(fw_replica *replica, fw_reader payload, fw_snapshot *snapshot) {
    fw_bit_reader in = fw_bits_from(&payload);
    fw_snapshot_clear(snapshot);
    fw_decoding result = get_snapshot(replica, &in, snapshot);
    if (result != FW_DECODED) {
        fw_stamp stamp = snapshot->stamp;
        fw_snapshot_clear(snapshot);
        snapshot->stamp = stamp;
    }
    return result;
}

static bool store_update(fw_replica *replica, const fw_snapshot *snapshot, const fw_update *update) {
    while (replica->objects.count <= update->object) {
        fw_array_push(&replica->objects, FW_MEM_NET, (fw_versions){0});
    }
    fw_versions *versions = &replica->objects.items[update->object];
    const fw_packing *packing = update->is_absent ? NULL : &replica->schema->packings.items[update->layout];
    fw_version version = {snapshot->stamp, update->is_absent, update->layout, NULL};
    uint32_t *words = fw_versions_put(versions, version, packing ? packing->word_count : 0, &replica->bytes_left);
    bool fits = words != NULL;
    if (words && packing) {
        memcpy(words, snapshot->words.items + update->first_word, packing->word_count * sizeof *words);
        fits = fw_move_texts(packing, words, &snapshot->texts, &replica->texts);
    }
    if (replica->newest > replica->terms.kept_stamps) {
        fw_versions_trim(versions, replica->newest - replica->terms.kept_stamps);
    }
    return fits;
}

bool fw_replica_store(fw_replica *replica, const fw_snapshot *snapshot) {
    replica->newest = snapshot->stamp > replica->newest ? snapshot->stamp : replica->newest;
    for (uint32_t i = 0; i < snapshot->updates.count; i++) {
        if (!store_update(replica, snapshot, &snapshot->updates.items[i])) {
            return false;
        }
    }
    return true;
}
