#include "q3_rig.h"

#include "entity/sounds.h"
#include "server/server.h"

enum {
    EVENT_KINDS = 32
};

static fw_game_event latest[EVENT_KINDS];

static fw_game_event *slot_for(const char *name) {
    int slot = 0;
    while (slot < EVENT_KINDS - 1 && latest[slot].name && strcmp(latest[slot].name, name) != 0) {
        slot++;
    }
    return &latest[slot];
}

static void hear(fw_world *world, const fw_game_event *event, void *user) {
    (void)user;
    fw_print("%s %s", event->name, event->text ? event->text : "");
    fw_game_event *kept = slot_for(event->name);
    *kept = *event;
    kept->name = fw_keep_text(world, event->name);
}

// Games never see a sound, so this reads those that are about to be sent.
static void listen(fw_world *world, void *user) {
    (void)user;
    const fw_event_list *sent = &world->desc.server->replication.temporary_events;
    for (uint32_t i = 0; i < sent->items.count; i++) {
        if (strcmp(sent->items.items[i].name, FW_SOUND_EVENT) == 0) {
            fw_print("play_sound %s", sent->items.items[i].text);
        }
    }
}

static void add_listener(fw_engine *engine) {
    fw_add_system(engine, &(fw_system){.name = "listener", .event = hear, .pre_client_update = listen});
}

void q3_play_faulty(const char *entities) {
    static const fw_game game = {.setup = add_listener};
    fw_string map = {0};
    fw_string_format(&map, "%s%s", strstr(entities, "worldspawn") ? "" : FLAT_WORLD, entities);
    memset(latest, 0, sizeof latest);
    play_start(&(play_desc){.map = map.items, .game = &game, .commands = "maxplayers 2; mp_respawn_time 100"});
    fw_array_free(&map);
}

void q3_play(const char *entities) {
    q3_play_faulty(entities);
    assert_lacks(captured_log(), "test.map:");
}

const fw_game_event *q3_event(const char *name) {
    const fw_game_event *event = slot_for(name);
    require(event->name, "there was no event '%s' in:\n%s", name, captured_log());
    return event;
}

int q3_count(const char *text) {
    return count_occurrences(captured_log(), text);
}

void q3_use(const char *target) {
    fw_fire(play_world(), target, "Use", &(fw_signal){.activator = play_player()->entity}, 0);
    play_ticks(1);
}

void q3_put_player(float x, float y, float z) {
    fw_teleport(play_world(), play_player()->entity, &(fw_vec3){x, y, z + FW_TRACE_STAND_OFF}, NULL, &(fw_vec3){0});
}

float q3_health(void) {
    return play_number("!player", "health");
}
