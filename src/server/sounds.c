// Playing sounds on the server.
#include "entity/sounds.h"
#include "server/server.h"

typedef struct loop_list {
    int count;
    fw_entity items[FW_SOUND_LOOP_LIMIT];
} loop_list;

// NULL unless it is a loop that stays.
static const fw_sound_loop *loop_of(const fw_world *world, fw_entity entity) {
    const fw_entity_record *record = fw_record_of(world, entity);
    return record && fw_is_sound_loop(record->type) && !record->common.removed ? record->data : NULL;
}

// The world can be no parent, so its sounds are those of no entity.
static fw_entity owner_of(const fw_sound *sound) {
    return fw_entity_equal(sound->entity, FW_WORLD_ENTITY) ? FW_NO_ENTITY : sound->entity;
}

// With no name, the music.
static void find_loops(fw_world *world, fw_entity owner, const char *name, loop_list *list) {
    int count = 0;
    if (fw_entity_is_none(owner)) {
        count = fw_find_all(world, FW_SOUND_LOOP_CLASS, NULL, list->items, FW_SOUND_LOOP_LIMIT);
    } else {
        for (fw_entity child = FW_NO_ENTITY;
             count < FW_SOUND_LOOP_LIMIT && !fw_entity_is_none(child = fw_next_child(world, owner, child));) {
            list->items[count] = child;
            count += loop_of(world, child) != NULL;
        }
    }
    list->count = 0;
    for (int i = 0; i < count && i < FW_SOUND_LOOP_LIMIT; i++) {
        const fw_sound_loop *loop = loop_of(world, list->items[i]);
        if (loop && fw_entity_equal(fw_common_of(world, list->items[i])->parent, owner) &&
            (name ? fw_name_equal(loop->name, name) : loop->is_music)) {
            list->items[list->count++] = list->items[i];
        }
    }
}

static void fade_loop(fw_world *world, fw_entity entity, float volume, float pitch, float seconds) {
    fw_self self = fw_self_of(world, entity, NULL);
    fw_sound_loop *loop = self.data;
    if (volume <= 0 && seconds <= 0) {
        fw_remove(world, entity);
        return;
    }
    loop->pitch = volume > 0 ? pitch : loop->pitch;
    // A change of pitch alone leaves a fade to go on.
    if (volume != loop->volume) {
        loop->old_volume = fw_loop_volume_at(loop, (double)world->tick, world->desc.tick_rate);
        loop->volume = volume;
        loop->fade = seconds;
        loop->fade_tick = world->tick;
        fw_plan_sound_loop(self);
    }
}

static fw_sound_loop *start_loop(fw_world *world, const fw_sound *sound) {
    if (fw_find_all(world, FW_SOUND_LOOP_CLASS, NULL, NULL, 0) >= FW_SOUND_LOOP_LIMIT) {
        fw_warn_once(fw_self_of(world, FW_WORLD_ENTITY, NULL), "the loop '%s' is dropped: the limit is %d", sound->name,
                     FW_SOUND_LOOP_LIMIT);
        return NULL;
    }
    fw_entity entity = fw_spawn(world, FW_SOUND_LOOP_CLASS, NULL, 0);
    if (!loop_of(world, entity)) {
        fw_remove(world, entity);
        return NULL;
    }
    fw_self self = fw_self_of(world, entity, NULL);
    fw_sound_loop *loop = self.data;
    *loop = (fw_sound_loop){
        .name = fw_keep_text(world, sound->name),
        .intro = "",
        .volume = sound->volume,
        .fade = sound->fade,
        .pitch = sound->pitch,
        .radius = sound->radius,
        .priority = sound->priority,
        .repeat = (int)sound->repeat,
        .everywhere = sound->everywhere,
        .recipient = sound->recipient,
        .place = sound->origin,
        .start_tick = world->tick,
        .fade_tick = world->tick,
    };
    if (!fw_entity_is_none(sound->entity)) {
        fw_set_parent(world, entity, sound->entity);
    }
    fw_plan_sound_loop(self);
    return loop;
}

static bool play_loop(fw_world *world, const fw_sound *sound) {
    loop_list same;
    find_loops(world, sound->entity, sound->name, &same);
    for (int i = 0; i < same.count; i++) {
        const fw_sound_loop *loop = loop_of(world, same.items[i]);
        if (fw_entity_equal(loop->recipient, sound->recipient) && loop->everywhere == sound->everywhere &&
            (!fw_entity_is_none(sound->entity) || fw_vec3_equal(loop->place, sound->origin))) {
            fade_loop(world, same.items[i], sound->volume, sound->pitch, sound->fade);
            return true;
        }
    }
    return start_loop(world, sound) != NULL;
}

static bool check_name(fw_world *world, const char *name) {
    if (name && *name && !fw_is_sound_name(name)) {
        fw_warn_once(fw_self_of(world, FW_WORLD_ENTITY, NULL),
                     "the sound '%.40s...' is dropped: its name is over %d bytes", name, FW_SOUND_NAME_SIZE - 1);
    }
    return fw_is_sound_name(name);
}

bool fw_play_sound(fw_world *world, const fw_sound *sound) {
    fw_sound whole = fw_whole_sound(sound);
    whole.everywhere |= fw_entity_equal(sound->entity, FW_WORLD_ENTITY);
    whole.entity = owner_of(sound);
    if (!world || !check_name(world, whole.name)) {
        return false;
    }
    if (!fw_entity_is_none(whole.entity)) {
        if (!fw_exists(world, whole.entity)) {
            return false;
        }
        // A snapshot that has the player's own origin need not repeat it.
        const fw_player *player = fw_player_of(world, whole.entity);
        whole.origin = player ? player->move.origin : fw_bounds_center(fw_world_bounds(world, whole.entity));
    }
    if (whole.repeat != FW_SOUND_ONCE) {
        return play_loop(world, &whole);
    }
    fw_game_event event = fw_event_of_sound(&whole);
    event.temporary = !whole.everywhere;
    fw_emit_event(world, &event);
    return true;
}

static void change(fw_world *world, const fw_sound *sound) {
    if (!world || !fw_is_sound_name(sound->name)) {
        return;
    }
    loop_list loops;
    find_loops(world, sound->entity, sound->name, &loops);
    for (int i = 0; i < loops.count; i++) {
        fade_loop(world, loops.items[i], sound->volume, sound->pitch, sound->fade);
    }
    if (loops.count == 0) {
        // Once by each way that a sound may have gone, since only what goes the same way keeps its order.
        fw_game_event event = fw_event_of_sound_change(sound);
        fw_emit_event(world, &event);
        event.temporary = false;
        fw_emit_event(world, &event);
    }
}

void fw_change_sound(fw_world *world, const fw_sound *sound) {
    fw_sound whole = fw_whole_sound(sound);
    whole.entity = owner_of(sound);
    change(world, &whole);
}

void fw_stop_sound(fw_world *world, fw_entity entity, const char *name, float fade) {
    fw_sound whole = fw_whole_sound(&(fw_sound){name, entity, .fade = fade});
    whole.entity = owner_of(&whole);
    whole.volume = 0;
    change(world, &whole);
}

void fw_play_music(fw_world *world, const fw_music *music) {
    if (!world) {
        return;
    }
    fw_sound sound = fw_whole_sound(&(fw_sound){music->name, .everywhere = true, .volume = music->volume,
                                                .priority = 100, .repeat = FW_SOUND_LOOP, .fade = music->fade});
    loop_list playing;
    find_loops(world, FW_NO_ENTITY, NULL, &playing);
    bool goes_on = false;
    for (int i = 0; i < playing.count; i++) {
        bool is_same = fw_name_equal(loop_of(world, playing.items[i])->name, sound.name);
        fade_loop(world, playing.items[i], is_same ? sound.volume : 0, 1, sound.fade);
        goes_on |= is_same;
    }
    fw_sound_loop *loop = !goes_on && check_name(world, sound.name) ? start_loop(world, &sound) : NULL;
    if (loop) {
        loop->is_music = true;
        loop->intro = check_name(world, music->intro) ? fw_keep_text(world, music->intro) : "";
    }
}

bool fw_take_sound_request(fw_self self, const char *kind, const char *name) {
    if (fw_name_equal(kind, "play_sound")) {
        fw_play_sound(self.world, &(fw_sound){name, self.entity, .everywhere = fw_entity_is_none(self.entity)});
        return true;
    }
    if (fw_name_equal(kind, "stop_sound")) {
        fw_stop_sound(self.world, self.entity, name, 0);
        return true;
    }
    return false;
}
