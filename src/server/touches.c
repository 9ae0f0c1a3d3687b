// Telling triggers and solids who touched them.
#include "server/props.h"

static int place_in(const fw_touch_list *list, fw_entity trigger) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (fw_entity_equal(list->items[i].trigger, trigger)) {
            return (int)i;
        }
    }
    return -1;
}

void fw_tell_touched(fw_world *world, fw_entity touched, fw_touch_phase phase, fw_entity other) {
    const fw_entity_record *record = fw_record_of(world, touched);
    if (!record || record->common.removed) {
        return;
    }
    const fw_class *type = &record->type->desc;
    void (*const callbacks[])(fw_self, fw_entity) = {type->start_touch, type->touch, type->end_touch};
    if (callbacks[phase]) {
        callbacks[phase](fw_self_for(world, record), other);
    }
}

static void end_touch(fw_world *world, fw_server_player *player, uint32_t place) {
    fw_touch *touch = &player->within.items[place];
    fw_entity trigger = touch->trigger;
    memmove(touch, touch + 1, (--player->within.count - place) * sizeof *touch);
    fw_tell_touched(world, trigger, FW_TOUCH_END, player->shared.entity);
}

void fw_end_touches(fw_world *world, fw_server_player *player) {
    while (player->within.count > 0) {
        end_touch(world, player, 0);
    }
}

// Ends come first, so that crossing from one zone into the next reads in that order.
static void run_touches(fw_world *world, fw_server_player *player) {
    fw_entity entity = player->shared.entity;
    for (uint32_t i = 0; i < player->within.count;) {
        if (place_in(&player->met, player->within.items[i].trigger) < 0) {
            end_touch(world, player, i);
        } else {
            i++;
        }
    }
    for (uint32_t i = 0; i < player->met.count; i++) {
        fw_touch touch = player->met.items[i];
        if (place_in(&player->within, touch.trigger) < 0) {
            fw_array_push(&player->within, FW_MEM_SERVER, touch);
            fw_tell_touched(world, touch.trigger, FW_TOUCH_START, entity);
        }
        fw_tell_touched(world, touch.trigger, FW_TOUCH_ONGOING, entity);
        if (!touch.inside) {
            end_touch(world, player, (uint32_t)place_in(&player->within, touch.trigger));
        }
    }
    player->met.count = 0;
    fw_entity pusher = player->course.pusher;
    player->course.pusher = FW_NO_ENTITY;
    for (int i = 0; i < player->contacts.touch_count && !player->shared.move.dead; i++) {
        pusher = fw_entity_equal(pusher, player->contacts.touches[i]) ? FW_NO_ENTITY : pusher;
        fw_tell_touched(world, player->contacts.touches[i], FW_TOUCH_ONGOING, entity);
    }
    player->contacts.touch_count = 0;
    if (!player->shared.move.dead) {
        fw_tell_touched(world, pusher, FW_TOUCH_ONGOING, entity);
    }
}

void fw_server_run_touches(fw_server *server) {
    for (fw_entity entity = FW_NO_ENTITY; (entity = fw_next_player(server->world, entity)).generation;) {
        fw_server_player *player = fw_server_player_of(server->world, entity);
        // One who waits for commands stays in the triggers that they are in.
        if (player->has_moved) {
            player->has_moved = false;
            run_touches(server->world, player);
        }
    }
}

int fw_find_touchers(const fw_world *world, fw_entity trigger, fw_entity *found, int capacity) {
    const fw_server *server = world->desc.server;
    int count = 0;
    for (uint32_t i = 0; i < server->players.count; i++) {
        if (place_in(&server->players.items[i]->within, trigger) >= 0 && count++ < capacity) {
            found[count - 1] = server->players.items[i]->shared.entity;
        }
    }
    return fw_find_touching_props(server->props, trigger, found, count, capacity);
}
