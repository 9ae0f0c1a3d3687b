#include "entity/sounds.h"

#include "entity/world.h"

#define LARGEST_RADIUS 1e6f
#define LONGEST_FADE 3600.0f
#define HIGHEST_PRIORITY 100.0f
// Seconds between reports of where a player's loop is.
#define PLACE_INTERVAL 0.125f

// Among an event's values, the likeliest first.
enum {
    VOLUME,
    RADIUS,
    PITCH,
    FADE,
    PRIORITY,
    EVERYWHERE,
};

fw_sound fw_whole_sound(const fw_sound *sound) {
    fw_sound whole = *sound;
    whole.name = sound->name ? sound->name : "";
    whole.origin = fw_length(sound->origin) < FW_PLACE_LIMIT ? sound->origin : fw_v3(0, 0, 0);
    whole.volume = sound->volume == 0 ? 1 : fw_clamp(sound->volume, 0.001f, 1);
    whole.pitch = sound->pitch == 0 ? 1 : fw_clamp(sound->pitch, 0.1f, 4);
    whole.radius = sound->radius == 0 ? FW_USUAL_SOUND_RADIUS : fw_clamp(sound->radius, 1, LARGEST_RADIUS);
    whole.priority = (int)fw_clamp((float)sound->priority, -HIGHEST_PRIORITY, HIGHEST_PRIORITY);
    whole.repeat = (unsigned)sound->repeat <= FW_SOUND_AS_MARKED ? sound->repeat : FW_SOUND_ONCE;
    whole.fade = fw_clamp(sound->fade, 0, LONGEST_FADE);
    return whole;
}

bool fw_is_sound_name(const char *name) {
    return name && *name && strnlen(name, FW_SOUND_NAME_SIZE) < FW_SOUND_NAME_SIZE;
}

static float rounded(float value, float usual, float steps) {
    return value == usual ? 0 : fw_max(rintf(value * steps), 1);
}

fw_game_event fw_event_of_sound(const fw_sound *sound) {
    fw_sound whole = fw_whole_sound(sound);
    return (fw_game_event){
        .name = FW_SOUND_EVENT,
        .entity = whole.entity,
        .recipient = whole.recipient,
        .origin = whole.origin,
        .text = whole.name,
        .values = {[VOLUME] = rounded(whole.volume, 1, 100),
                   [RADIUS] = rounded(whole.radius, FW_USUAL_SOUND_RADIUS, 1),
                   [PITCH] = rounded(whole.pitch, 1, 100),
                   [FADE] = rounded(whole.fade, 0, 100),
                   [PRIORITY] = (float)whole.priority,
                   [EVERYWHERE] = whole.everywhere},
        .temporary = true,
    };
}

fw_sound fw_sound_of_event(const fw_game_event *event) {
    return fw_whole_sound(&(fw_sound){
        .name = event->text,
        .entity = event->entity,
        .origin = event->origin,
        .everywhere = event->values[EVERYWHERE] != 0,
        .volume = event->values[VOLUME] / 100,
        .pitch = event->values[PITCH] / 100,
        .radius = event->values[RADIUS],
        .priority = (int)fw_clamp(event->values[PRIORITY], -HIGHEST_PRIORITY, HIGHEST_PRIORITY),
        .fade = event->values[FADE] / 100,
    });
}

fw_game_event fw_event_of_sound_change(const fw_sound *change) {
    fw_game_event event =
        fw_event_of_sound(&(fw_sound){change->name, change->entity, .pitch = change->pitch, .fade = change->fade});
    event.name = FW_SOUND_CHANGE_EVENT;
    event.values[VOLUME] = rounded(change->volume, 0, 100);
    return event;
}

fw_sound fw_sound_change_of_event(const fw_game_event *event) {
    fw_sound change = fw_sound_of_event(event);
    change.volume = fw_clamp(event->values[VOLUME] / 100, 0, 1);
    return change;
}

bool fw_is_sound_event(const fw_game_event *event) {
    return event->name && (strcmp(event->name, FW_SOUND_EVENT) == 0 || strcmp(event->name, FW_SOUND_CHANGE_EVENT) == 0);
}

float fw_earshot_of(const fw_game_event *event) {
    const char *name = event->name ? event->name : "";
    if (strcmp(name, "footstep") == 0 || strcmp(name, "jump") == 0 || strcmp(name, "land") == 0) {
        return FW_STEP_RADIUS;
    }
    if (strcmp(name, "impact") == 0) {
        return event->values[0] > 0 ? FW_USUAL_SOUND_RADIUS : 0;
    }
    if (strcmp(name, FW_SOUND_EVENT) == 0) {
        fw_sound sound = fw_sound_of_event(event);
        return sound.everywhere ? INFINITY : sound.radius;
    }
    return strcmp(name, FW_SOUND_CHANGE_EVENT) == 0 ? INFINITY : 0;
}

float fw_loop_volume_at(const fw_sound_loop *loop, double tick, double tick_rate) {
    double seconds = (tick - (double)loop->fade_tick) / tick_rate;
    float share = loop->fade > 0 ? (float)fmax(0, fmin(seconds / loop->fade, 1)) : 1;
    return fw_clamp(loop->old_volume + (loop->volume - loop->old_volume) * share, 0, 1);
}

void fw_plan_sound_loop(fw_self self) {
    const fw_sound_loop *loop = self.data;
    if (loop->volume <= 0) {
        fw_think_after(self, loop->fade);
    } else if (fw_is_player_slot(self.world, fw_common_of(self.world, self.entity)->parent.index)) {
        fw_think_after(self, PLACE_INTERVAL);
    } else {
        fw_cancel_think(self);
    }
}

static void think(fw_self self) {
    fw_sound_loop *loop = self.data;
    if (loop->volume <= 0) {
        fw_remove(self.world, self.entity);
        return;
    }
    const fw_common *player = fw_common_of(self.world, fw_common_of(self.world, self.entity)->parent);
    loop->place = player ? fw_add(player->pose.origin, fw_bounds_center(player->bounds)) : loop->place;
    fw_plan_sound_loop(self);
}

static void reparented(fw_self self, fw_pose old_local_pose) {
    (void)old_local_pose;
    if (fw_entity_is_none(fw_common_of(self.world, self.entity)->parent)) {
        fw_remove(self.world, self.entity);
    }
}

#define SENT .flags = (FW_NETWORKED | FW_READ_ONLY)
static const fw_field fields[] = {
    FW_STRING(fw_sound_loop, name, .key = "sound", SENT, .help = "What plays"),
    FW_STRING(fw_sound_loop, intro, SENT),
    FW_FLOAT(fw_sound_loop, volume, .key = "volume", SENT, .help = "What it is at, or fades to"),
    FW_FLOAT(fw_sound_loop, old_volume, SENT),
    FW_FLOAT(fw_sound_loop, fade, SENT),
    FW_FLOAT(fw_sound_loop, pitch, SENT),
    FW_FLOAT(fw_sound_loop, radius, SENT),
    FW_INT(fw_sound_loop, priority, SENT),
    FW_INT(fw_sound_loop, repeat, SENT),
    FW_BOOL(fw_sound_loop, everywhere, SENT),
    FW_BOOL(fw_sound_loop, is_music, SENT),
    FW_ENTITY(fw_sound_loop, recipient, SENT),
    FW_VEC3(fw_sound_loop, place, SENT, .precision = 1),
    FW_TICK(fw_sound_loop, start_tick, SENT),
    FW_TICK(fw_sound_loop, fade_tick, SENT),
};

void fw_register_sound_loop(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = FW_SOUND_LOOP_CLASS,
                                    .help = "A loop or music that is playing. The engine makes it, as a child of what "
                                            "it follows.",
                                    .size = sizeof(fw_sound_loop),
                                    FW_FIELDS(fields),
                                    .flags = FW_CLASS_ALWAYS_SENT,
                                    .think = think,
                                    .reparented = reparented,
                                });
}

bool fw_is_sound_loop(const fw_entity_class *type) {
    return type && type->desc.think == think;
}
