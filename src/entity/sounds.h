// How sounds travel: what plays once as an event that games never see, and a loop as an entity.
#pragma once

#include "entity/registry.h"
#include "flywheel/sound.h"

#define FW_SOUND_EVENT "fw.sound"
#define FW_SOUND_CHANGE_EVENT "fw.sound_change"
#define FW_SOUND_LOOP_CLASS "sound_loop"

#define FW_USUAL_SOUND_RADIUS 1500.0f
#define FW_STEP_RADIUS 1100.0f

// With the defaults filled in, and every number in its range.
fw_sound fw_whole_sound(const fw_sound *sound);
bool fw_is_sound_name(const char *name);

// Its numbers are rounded, and cost nothing while they are the defaults.
fw_game_event fw_event_of_sound(const fw_sound *sound);
fw_sound fw_sound_of_event(const fw_game_event *event);
// A volume of 0 stops it.
fw_game_event fw_event_of_sound_change(const fw_sound *change);
fw_sound fw_sound_change_of_event(const fw_game_event *event);
// Whether it is of either kind.
bool fw_is_sound_event(const fw_game_event *event);
// How far away a client gets it, whatever is in between. 0 for an event that makes no sound.
float fw_earshot_of(const fw_game_event *event);

// The loop's parent is what it follows.
typedef struct fw_sound_loop {
    const char *name, *intro;
    float volume, old_volume, fade, pitch, radius;
    int priority, repeat;
    bool everywhere, is_music;
    fw_entity recipient;
    fw_vec3 place; // For a client that is not sent the parent
    int64_t start_tick, fade_tick;
} fw_sound_loop;

void fw_register_sound_loop(fw_registry *registry);
// False also for a game's own class of that name. `type` may be NULL.
bool fw_is_sound_loop(const fw_entity_class *type);
float fw_loop_volume_at(const fw_sound_loop *loop, double tick, double tick_rate);
// Thinks when it has faded out, and now and then while it follows a player.
void fw_plan_sound_loop(fw_self self);
