#include "skimmer.h"

#include "replica/format.h"
#include "replica/publisher.h"
#include "replica/versions.h"

enum {
    LATE_STAMPS = 4 // Baselines only rise, except in a snapshot that was overtaken
};

struct skimmer {
    fw_world_terms terms;
    fw_schema *schema;
    fw_texts texts;
    FW_ARRAY(uint32_t) layouts; // By object
    uint32_t own_object;        // UINT32_MAX until it has come
    fw_versions own;
    skimmed_lengths *lengths;
};

skimmer *skimmer_create(fw_reader message, const fw_registry *registry, skimmed_lengths *lengths) {
    skimmer *self = FW_NEW(FW_MEM_GENERAL, skimmer);
    fw_bit_reader in = fw_bits_from(&message);
    fw_error error;
    self->own_object = UINT32_MAX;
    self->lengths = lengths;
    self->schema = fw_get_world_terms(&in, &self->terms, &error) ? fw_get_schema(&in, registry) : NULL;
    if (!self->schema) {
        skimmer_destroy(self);
        return NULL;
    }
    return self;
}

void skimmer_destroy(skimmer *self) {
    if (self) {
        fw_texts_free(&self->terms.dictionary);
        fw_texts_free(&self->texts);
        fw_schema_destroy(self->schema);
        fw_array_free(&self->layouts);
        fw_free(self->own.ring);
        fw_free(self);
    }
}

typedef struct update_lead {
    fw_update_mode mode;
    fw_stamp baseline;
    uint32_t layout, trend_age;
} update_lead;

static update_lead get_lead(skimmer *self, fw_bit_reader *in, const fw_snapshot_header *header, uint32_t object) {
    while (self->layouts.count <= object) {
        fw_array_push(&self->layouts, FW_MEM_GENERAL, 0);
    }
    update_lead lead = {FW_UPDATE_USUAL, header->baseline, self->layouts.items[object], 0};
    if (fw_get_flag(in)) {
        lead.trend_age = header->has_trend ? header->stamp - header->baseline : 0;
    } else {
        lead.mode = (fw_update_mode)fw_get_bits(in, FW_MODE_BITS);
        if (lead.mode == FW_UPDATE_WHOLE) {
            lead.baseline = 0;
            lead.layout = self->layouts.items[object] =
                fw_get_number_to(in, FW_LAYOUT_ORDER, self->schema->packings.count - 1);
        } else if (lead.mode != FW_UPDATE_ABSENT) {
            lead.baseline = header->stamp - 1 - fw_get_number(in, FW_AGE_ORDER);
        }
    }
    return lead;
}

static bool get_own_state(skimmer *self, fw_bit_reader *in, fw_stamp stamp, update_lead lead, fw_owner_state *own) {
    const fw_packing *packing = &self->schema->packings.items[lead.layout];
    uint32_t words[FW_STATE_WORD_LIMIT];
    size_t size = packing->word_count * sizeof *words, room = SIZE_MAX;
    fw_version base = fw_version_before(&self->own, lead.baseline);
    fw_version before = fw_version_before(&self->own, lead.baseline - 1);
    if (base.stamp != lead.baseline || (lead.trend_age && before.stamp != lead.baseline - 1)) {
        return false;
    }
    base.words ? memcpy(words, base.words, size) : memset(words, 0, size);
    if (lead.trend_age) {
        fw_follow_trend(packing, words, before.words, lead.trend_age);
    }
    fw_get_trend_changes(in, packing, lead.mode == FW_UPDATE_PATCH, lead.trend_age, words, &self->terms.dictionary,
                         &self->texts);
    fw_versions_trim(&self->own, lead.baseline > LATE_STAMPS ? lead.baseline - LATE_STAMPS : 0);
    memcpy(fw_versions_put(&self->own, (fw_version){stamp, .layout = lead.layout}, packing->word_count, &room), words,
           size);
    fw_unpack_state(packing, words, &self->texts, own, NULL);
    return !in->failed;
}

static void skip_changes(skimmer *self, fw_bit_reader *in, update_lead lead) {
    uint32_t unused[FW_STATE_WORD_LIMIT];
    const fw_packing *packing = &self->schema->packings.items[lead.layout];
    fw_get_trend_changes(in, packing, true, lead.trend_age, unused, &self->terms.dictionary, &self->texts);
}

bool skimmer_read(skimmer *self, fw_reader payload, fw_snapshot *snapshot, fw_owner_state *own, bool *has_own) {
    fw_bit_reader in = fw_bits_from(&payload);
    fw_get_bits(&in, 8);
    fw_snapshot_header header = fw_get_snapshot_header(&in, &self->terms.info);
    snapshot->stamp = header.stamp;
    snapshot->timing = header.timing;
    *has_own = false;
    skimmed_length *lengths =
        self->lengths->items[(2 * header.baseline + header.has_trend) % FW_COUNT(self->lengths->items)];
    for (uint32_t i = 0, next = 0; i < header.update_count && !in.failed; i++) {
        uint32_t object = next + fw_get_number_to(&in, 0, FW_OBJECT_LIMIT);
        if (object > self->own_object) {
            break;
        }
        next = object + 1;
        update_lead lead = get_lead(self, &in, &header, object);
        skimmed_length *known = &lengths[object % FW_COUNT(self->lengths->items[0])];
        if (lead.mode == FW_UPDATE_USUAL && known->stamp == header.stamp && known->baseline == lead.baseline &&
            known->object == object && known->trend_age == lead.trend_age && known->bits <= in.size * 8 - in.position) {
            in.position += known->bits;
        } else if (lead.mode != FW_UPDATE_ABSENT && fw_layout_at(self->schema, lead.layout)->kind == FW_LAYOUT_OWNER) {
            self->own_object = object;
            return *has_own = get_own_state(self, &in, header.stamp, lead, own);
        } else if (lead.mode != FW_UPDATE_ABSENT) {
            size_t start = in.position;
            skip_changes(self, &in, lead);
            if (lead.mode == FW_UPDATE_USUAL && in.position - start <= UINT16_MAX) {
                *known = (skimmed_length){header.stamp, lead.baseline, object, (uint16_t)lead.trend_age,
                                          (uint16_t)(in.position - start)};
            }
        }
    }
    return !in.failed;
}
