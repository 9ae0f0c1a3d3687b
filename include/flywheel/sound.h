// Sounds and music. The engine only says what should sound; a client with a window plays it.
#ifndef FLYWHEEL_SOUND_H
#define FLYWHEEL_SOUND_H

#include "flywheel/player.h"

typedef struct fw_client fw_client;

enum {
    FW_SOUND_NAME_SIZE = 192,
    FW_SOUND_LOOP_LIMIT = 2048,
};

typedef enum fw_sound_repeat {
    FW_SOUND_ONCE,      ///< An event: who is out of earshot or joins later does not hear it
    FW_SOUND_LOOP,      ///< State: every client has it until it is stopped, or its entity goes
    FW_SOUND_AS_MARKED, ///< State too, but it repeats only if its file has loop points
} fw_sound_repeat;

/// Zero means the default. Later releases add members at the end.
typedef struct fw_sound {
    const char *name; ///< A file in sound/, with or without its extension
    fw_entity entity; ///< It comes from the middle of this entity, and follows it...
    fw_vec3 origin;   ///< ...or, with none, from here...
    bool everywhere;  ///< ...or from no place, equally loud for all
    float volume;     ///< Up to 1, the default
    float pitch;      ///< A factor on its speed, from 0.1 to 4
    float radius;     ///< Where it has faded to silence; by default 1500
    int priority;     ///< From -100 to 100. With too few voices a higher one wins, and then the louder
    fw_sound_repeat repeat;
    float fade;          ///< Seconds to reach its volume
    fw_entity recipient; ///< The one player who hears it; none for all
} fw_sound;

/// A loop that is already playing there is changed instead. False if the name is empty or too long, the entity is gone,
/// or there are too many loops.
bool fw_play_sound(fw_world *world, const fw_sound *sound);
/// Gives what plays under its `name` on its `entity` its `pitch` at once, and its `volume` over `fade`.
void fw_change_sound(fw_world *world, const fw_sound *sound);
/// Ends what was played under this name on this entity, or on none, over so many seconds.
void fw_stop_sound(fw_world *world, fw_entity entity, const char *name, float fade);

/// Later releases add members at the end.
typedef struct fw_music {
    const char *name;  ///< It repeats. NULL is silence
    const char *intro; ///< Played once before it; may be NULL
    float volume;      ///< Up to 1, the default
    float fade;        ///< Seconds in which it takes over from the music before
} fw_music;

/// For all players, in step, until the map ends.
void fw_play_music(fw_world *world, const fw_music *music);

/// From a move hook or `simulate`, once: the player's own client hears it when it first predicts the command. For an
/// entity other than the player, give its `origin` too.
void fw_move_play_sound(const fw_player_move *move, const fw_sound *sound);

/// For this client alone, until the map ends. `recipient` is ignored.
void fw_client_play_sound(fw_client *client, const fw_sound *sound);
/// Ends what fw_client_play_sound() began.
void fw_client_stop_sound(fw_client *client, fw_entity entity, const char *name, float fade);

#endif
