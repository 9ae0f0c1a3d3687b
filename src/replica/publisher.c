#include "base/text.h"
#include "entity/sounds.h"
#include "replica/publisher_state.h"

enum {
    FEWEST_KEPT_STAMPS = 32,
    LONGEST_HISTORY = 192,
    FIRST_ENCODING_SLOTS = 256,
    UNDOS_A_LINE = 5, // Of the cache
    UNDOS_AHEAD = 15, // More than a moving player changes in a tick
};

static void add_to_dictionary(fw_texts *dictionary, const char *text) {
    size_t length = strlen(text);
    if (length <= FW_DICTIONARY_TEXT_LIMIT && dictionary->items.count < FW_DICTIONARY_LIMIT) {
        fw_texts_add(dictionary, text, length);
    }
}

// Those of the engine and the stock classes, and what the map's keys name.
static void add_sounds(fw_texts *dictionary, const fw_level *level) {
    static const char *const built_in[] = {
        FW_SOUND_EVENT, FW_SOUND_CHANGE_EVENT, "player/splash", "world/pad", "world/teleport", "explosion", "spark",
    };
    for (size_t i = 0; i < FW_COUNT(built_in); i++) {
        add_to_dictionary(dictionary, built_in[i]);
    }
    for (uint32_t i = 0; i < level->keys.count; i++) {
        const fw_key_value *pair = &level->keys.items[i];
        if (fw_name_starts_with(pair->key, "noise") || fw_name_ends_with(pair->key, "sound") ||
            fw_name_ends_with(pair->value, ".wav") || fw_name_ends_with(pair->value, ".mp3")) {
            add_to_dictionary(dictionary, pair->value);
        }
    }
}

fw_publisher *fw_publisher_create(const fw_schema *schema, const fw_level *level, const fw_world_info *info) {
    fw_publisher *publisher = FW_NEW(FW_MEM_NET, fw_publisher);
    uint32_t kept = (uint32_t)fw_clamp((float)info->tick_rate, FEWEST_KEPT_STAMPS, FW_KEPT_STAMP_LIMIT);
    uint32_t fitting_updates = FW_SNAPSHOT_WORD_LIMIT / schema->widest;
    *publisher = (fw_publisher){
        .schema = schema,
        .level = level,
        .terms = {.info = *info, .kept_stamps = kept},
        .history = kept * 3 / 4 < LONGEST_HISTORY ? kept * 3 / 4 : LONGEST_HISTORY,
        .update_limit = fitting_updates < FW_UPDATE_LIMIT ? fitting_updates : FW_UPDATE_LIMIT,
        .stamp = 1,
        .round = 1,
        .encodings = FW_NEW_ARRAY(FW_MEM_NET, fw_encoding, FIRST_ENCODING_SLOTS),
        .encoding_mask = FIRST_ENCODING_SLOTS - 1,
        .player_places = FW_NEW_ARRAY(FW_MEM_NET, fw_player_place, info->player_slots + 1),
    };
    static const char *const event_names[] = {"footstep", "jump", "land"};
    for (size_t i = 0; i < FW_COUNT(event_names); i++) {
        add_to_dictionary(&publisher->terms.dictionary, event_names[i]);
    }
    for (uint32_t i = 0; i < level->materials.count; i++) {
        add_to_dictionary(&publisher->terms.dictionary, level->materials.items[i].name);
    }
    add_sounds(&publisher->terms.dictionary, level);
    return publisher;
}

void fw_publisher_destroy(fw_publisher *publisher) {
    if (!publisher) {
        return;
    }
    for (uint32_t i = 0; i < publisher->objects.count; i++) {
        fw_array_free(&publisher->objects.items[i].words);
        fw_free(publisher->objects.items[i].undos);
    }
    fw_array_free(&publisher->objects);
    fw_array_free(&publisher->blocks);
    fw_array_free(&publisher->subscribers);
    fw_array_free(&publisher->encoded);
    fw_array_free(&publisher->events);
    fw_array_free(&publisher->event_bytes);
    fw_array_free(&publisher->ranking);
    fw_array_free(&publisher->payload);
    fw_texts_free(&publisher->texts);
    fw_texts_free(&publisher->terms.dictionary);
    fw_free(publisher->views);
    fw_free(publisher->view_sets);
    fw_free(publisher->encodings);
    fw_free(publisher->player_places);
    fw_free(publisher);
}

void fw_write_world(fw_buffer_of_bytes *out, const fw_publisher *publisher) {
    fw_bit_writer bits = fw_bits_replace(out);
    fw_put_bits(&bits, FW_MESSAGE_WORLD, 8);
    fw_put_world_terms(&bits, &publisher->terms);
    fw_put_schema(&bits, publisher->schema);
    fw_bits_finish(&bits);
}

uint64_t fw_publisher_encodings(const fw_publisher *publisher) {
    return publisher->encodings_made;
}

void fw_publisher_begin(fw_publisher *publisher, fw_stamp stamp) {
    for (uint32_t i = 0; publisher->events.count > 0 && i < publisher->subscribers.count; i++) {
        fw_subscriber_take_events(publisher->subscribers.items[i]);
        publisher->subscribers.items[i]->events_taken = 0;
    }
    for (uint32_t i = 0; i < publisher->blocks.count; i++) {
        publisher->blocks.items[i].changed = publisher->blocks.items[i].moved = 0;
    }
    publisher->events.count = publisher->event_bytes.count = 0;
    publisher->encoding_count = publisher->encoded.count = 0;
    publisher->stamp = stamp;
    publisher->round++;
}

static uint32_t open_block(fw_publisher *publisher, fw_layout_kind kind) {
    uint32_t *place = &publisher->first_open_block[kind];
    for (; *place < publisher->blocks.count; ++*place) {
        const fw_block *block = &publisher->blocks.items[*place];
        if (block->used == 0 || (block->kind == kind && block->used != UINT64_MAX)) {
            return *place;
        }
    }
    if (publisher->objects.count < FW_OBJECT_LIMIT) {
        fw_array_push(&publisher->blocks, FW_MEM_NET, (fw_block){0});
        for (int i = 0; i < FW_BLOCK_SIZE; i++) {
            fw_array_push(&publisher->objects, FW_MEM_NET, (fw_object){0});
        }
    }
    return *place;
}

uint32_t fw_object_add(fw_publisher *publisher, uint32_t layout) {
    const fw_packing *packing = &publisher->schema->packings.items[layout];
    uint32_t place = open_block(publisher, packing->layout.kind);
    if (place == publisher->blocks.count) {
        return FW_NO_OBJECT;
    }
    fw_block *block = &publisher->blocks.items[place];
    uint32_t number = place * FW_BLOCK_SIZE + fw_lowest_bit(~block->used);
    block->kind = packing->layout.kind;
    block->used |= fw_bit_of(number);
    block->changed |= fw_bit_of(number);

    fw_object *object = &publisher->objects.items[number];
    object->layout = layout;
    object->born = object->changed = object->history_start = publisher->stamp;
    object->undo_count = 0;
    object->audience = (fw_audience){.kind = FW_AUDIENCE_OWNER};
    object->words.count = 2 * packing->word_count;
    fw_array_reserve(&object->words, FW_MEM_NET, object->words.count);
    memset(object->words.items, 0, object->words.count * sizeof(uint32_t));
    return number;
}

void fw_object_remove(fw_publisher *publisher, uint32_t object) {
    uint32_t place = object / FW_BLOCK_SIZE;
    fw_clear_audience(publisher, object);
    publisher->blocks.items[place].used &= ~fw_bit_of(object);
    for (int kind = 0; kind < FW_LAYOUT_KINDS; kind++) {
        if (place < publisher->first_open_block[kind]) {
            publisher->first_open_block[kind] = place;
        }
    }
}

static void forget_undos(fw_object *object, fw_stamp now, uint32_t history) {
    while (object->undo_count > 0 && now - object->undos[object->first_undo].stamp >= history) {
        object->history_start = object->undos[object->first_undo].stamp;
        object->first_undo = (object->first_undo + 1) & (object->undo_capacity - 1);
        object->undo_count--;
    }
}

static void add_undo(fw_object *object, fw_undo undo) {
    if (object->undo_count == object->undo_capacity) {
        object->undo_capacity = object->undo_capacity ? 2 * object->undo_capacity : 16;
        object->undos = fw_realloc(FW_MEM_NET, object->undos, object->undo_capacity * sizeof undo);
        memcpy(object->undos + object->undo_count, object->undos, object->first_undo * sizeof undo);
    }
    object->undos[(object->first_undo + object->undo_count++) & (object->undo_capacity - 1)] = undo;
}

// Both ends of the ring were last used many ticks ago, and have left the cache.
FW_PREFETCHER void prefetch_undos(const fw_object *object) {
    for (uint32_t ahead = 0; ahead < UNDOS_AHEAD && ahead < object->undo_capacity; ahead += UNDOS_A_LINE) {
        uint32_t mask = object->undo_capacity - 1;
        __builtin_prefetch(&object->undos[(object->first_undo + ahead) & mask]);
        __builtin_prefetch(&object->undos[(object->first_undo + object->undo_count + ahead) & mask], 1);
    }
}

void fw_object_set(fw_publisher *publisher, uint32_t object, const void *state, const void *data) {
    fw_object *held = &publisher->objects.items[object];
    const fw_packing *packing = fw_packing_of(publisher, held);
    prefetch_undos(held);
    uint32_t fresh[FW_STATE_WORD_LIMIT], *words = held->words.items, count = packing->word_count;
    memcpy(fresh, words, count * sizeof *words);
    if (!fw_pack_state(packing, state, data, &publisher->texts, fresh) && !publisher->has_lost_texts) {
        fw_log(FW_LOG_WARNING, "networked fields have held over %d MiB of texts on this map: new ones arrive empty",
               FW_TEXTS_LIMIT >> 20);
        publisher->has_lost_texts = true;
    }
    const fw_player_state *player = packing->layout.kind == FW_LAYOUT_PLAYER ? state : NULL;
    if (player && player->entity.index <= publisher->terms.info.player_slots) {
        publisher->player_places[player->entity.index] =
            (fw_player_place){player->entity, player->origin, object, publisher->round};
    }
    uint32_t first = fw_next_difference(fresh, words, 0, count);
    if (first == count) {
        return;
    }
    fw_stamp now = publisher->stamp;
    publisher->blocks.items[object / FW_BLOCK_SIZE].changed |= fw_bit_of(object);
    held->changed = now;
    forget_undos(held, now, publisher->history);
    for (uint32_t i = first; i < count; i = fw_next_difference(fresh, words, i + 1, count)) {
        if (held->born != now) {
            add_undo(held, (fw_undo){now, i, words[i]});
        }
        words[i] = fresh[i];
        words[count + i] = now;
    }
}
