// Telling each client what triggers and floors do to its player. The answer may depend on the player and on any other
// entity, so it is asked again: often of those nearby, and of the others in turn.
#include "server/server.h"

enum {
    NEARBY_PERIOD = 4 // Rounds
};
// Units, to which a second's travel is added.
#define NEARBY_REACH 384.0f

bool fw_trigger_admits(void *world, fw_entity trigger, fw_entity player) {
    const fw_common *common = fw_common_of(world, trigger);
    return common && !common->removed && fw_admits(world, trigger, player, NULL);
}

bool fw_effect_of(void *world, fw_entity source, fw_entity player, fw_move_effect *effect) {
    const fw_entity_record *record = fw_record_of(world, source);
    return record && record->type->desc.move_effect &&
           record->type->desc.move_effect(fw_self_for(world, record), player, effect);
}

static void review(fw_feed *feed, uint32_t number) {
    fw_world *world = feed->server->world;
    fw_replication *replication = &feed->server->replication;
    fw_effect_entry entry = {.source = replication->effect_sources.items[number].entity};
    const fw_common *source = fw_common_of(world, entry.source);
    fw_entity player = fw_feed_player(feed);
    if (!source) {
        return;
    }
    entry.has_effect = (source->solid != FW_SOLID_TRIGGER || fw_trigger_admits(world, entry.source, player)) &&
                       fw_effect_of(world, entry.source, player, &entry.effect);
    fw_write_effect_entry(&replication->scratch, &entry);
    uint64_t hash =
        entry.has_effect ? fw_hash_bytes(FW_HASH_START, replication->scratch.items, replication->scratch.count) : 0;
    if (feed->sent_effects.items[number] != hash) {
        feed->sent_effects.items[number] = hash;
        fw_feed_send_scratch(feed);
    }
}

void fw_feed_review_known_effects(fw_feed *feed) {
    for (uint32_t i = 0; i < feed->sent_effects.count; i++) {
        review(feed, i);
    }
}

void fw_feed_review_effects(fw_feed *feed) {
    const fw_replication *replication = &feed->server->replication;
    uint32_t count = replication->effect_sources.count;
    while (feed->sent_effects.count < count) {
        fw_array_push(&feed->sent_effects, FW_MEM_SERVER, 0);
        review(feed, feed->sent_effects.count - 1);
    }
    if (count == 0 || ++feed->effect_turn % NEARBY_PERIOD != 0) {
        return;
    }
    const fw_move_state *move = &feed->player->shared.move;
    fw_bounds nearby =
        fw_bounds_expand((fw_bounds){move->origin, move->origin}, NEARBY_REACH + fw_length(move->velocity));
    uint32_t in_turn = feed->effect_turn / NEARBY_PERIOD % count;
    for (uint32_t i = 0; i < count; i++) {
        if (i == in_turn || fw_bounds_overlap(nearby, replication->effect_sources.items[i].bounds)) {
            review(feed, i);
        }
    }
}
