#include "classes/rig.h"

#include "entity/sounds.h"
#include "server/server.h"

static fw_game_event latest;

static void log_event(fw_world *world, const fw_game_event *event, void *user) {
    (void)world;
    (void)user;
    if (strstr("player_spawn player_hurt player_death footstep jump land", event->name)) {
        return;
    }
    latest = *event;
    fw_string line = {0};
    fw_string_format(&line, "event %s '%s' to ", event->name, event->text);
    if (fw_entity_is_none(event->recipient)) {
        fw_string_format(&line, "all:");
    } else {
        fw_string_format(&line, "#%u:", event->recipient.index);
    }
    size_t count = FW_COUNT(event->values);
    while (count > 0 && event->values[count - 1] == 0) {
        count--;
    }
    for (size_t i = 0; i < count; i++) {
        fw_string_format(&line, " %g", event->values[i] + 0.0f);
    }
    fw_print("%s", line.items);
    fw_array_free(&line);
}

static void set_up(fw_engine *engine) {
    fw_add_system(engine, &(fw_system){.name = "event log", .event = log_event});
}

void rig_start(const char *commands, bool may_warn, const char *const *entities) {
    fw_string map = {0};
    fw_string_format(&map, "%s", FLAT_WORLD PROBE("p"));
    for (; *entities; entities++) {
        fw_string_format(&map, "%s", *entities);
    }
    play_start(&(play_desc){.map = map.items, .commands = commands, .game = &(fw_game){.setup = set_up}});
    fw_array_free(&map);
    if (!may_warn) {
        assert_lacks(captured_log(), "test.map:");
    }
}

void queue_input(const char *target, const char *input, const char *value) {
    fw_fire(play_world(), target, input,
            &(fw_signal){.value = FW_STRING_VALUE(value), .activator = play_player()->entity}, 0);
}

const char *log_of_ticks(int count) {
    capture_log();
    play_ticks(count);
    return captured_log();
}

const char *send_input(const char *target, const char *input, const char *value) {
    queue_input(target, input, value);
    return log_of_ticks(1);
}

const char *strike(const char *target, float amount, uint32_t type) {
    capture_log();
    fw_deal_damage(play_world(), play_entity(target),
                   &(fw_damage){.amount = amount, .type = type, .attacker = play_player()->entity});
    play_ticks(1);
    return captured_log();
}

static void log_request(void *user, const fw_request *request) {
    (void)user;
    fw_print("request %s %s", request->kind, request->payload);
}

const char *requests_of(const char *target, const char *input, const char *value) {
    capture_log();
    queue_input(target, input, value);
    const fw_event_list *sent = &play_world()->desc.server->replication.temporary_events;
    uint32_t next = sent->items.count;
    fw_run_events(play_world());
    for (; next < sent->items.count; next++) {
        if (strcmp(sent->items.items[next].name, FW_SOUND_EVENT) == 0) {
            fw_print("sound %s", sent->items.items[next].text);
        }
    }
    fw_server_answer_requests(play_world()->desc.server, log_request, NULL);
    return captured_log();
}

const fw_game_event *latest_event(void) {
    return &latest;
}

int count_entities(const char *target) {
    return fw_find_all(play_world(), target, NULL, NULL, 0);
}
