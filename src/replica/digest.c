#include "replica/digest.h"

#include "base/hash.h"
#include "replica/publisher_state.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// The two ends number their texts differently.
static uint64_t add_object(uint64_t hash, const fw_schema *schema, uint32_t object, fw_version version,
                           const fw_texts *texts) {
    const fw_packing *packing = &schema->packings.items[version.layout];
    hash = mix(mix(hash, object), version.layout);
    for (uint32_t i = 0; i < packing->word_count; i++) {
        const char *text = packing->codes[i] == FW_CODE_TEXT ? fw_text_at(texts, version.words[i]) : NULL;
        hash = mix(hash, text ? fw_hash_bytes(FW_HASH_START, text, strlen(text)) : version.words[i]);
    }
    return hash;
}

bool fw_subscriber_digest(const fw_subscriber *subscriber, uint32_t *digest) {
    const fw_publisher *publisher = subscriber->publisher;
    uint64_t hash = FW_HASH_START;
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        for (uint64_t left = subscriber->blocks.items[i].visible; left; left &= left - 1) {
            uint32_t number = i * FW_BLOCK_SIZE + fw_lowest_bit(left);
            const fw_object *object = &publisher->objects.items[number];
            hash = add_object(hash, publisher->schema, number,
                              (fw_version){.layout = object->layout, .words = object->words.items}, &publisher->texts);
        }
    }
    *digest = (uint32_t)hash;
    return subscriber->complete == publisher->stamp;
}

uint32_t fw_replica_digest(const fw_replica *replica, fw_stamp stamp) {
    uint64_t hash = FW_HASH_START;
    for (uint32_t object = 0; object < fw_replica_object_limit(replica); object++) {
        fw_version version = fw_replica_version(replica, object, stamp);
        if (!version.is_absent) {
            hash = add_object(hash, fw_replica_schema(replica), object, version, fw_replica_texts(replica));
        }
    }
    return (uint32_t)hash;
}
