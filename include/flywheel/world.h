// The server's world as a whole: its clock, its space, damage, events and requests.
#ifndef FLYWHEEL_WORLD_H
#define FLYWHEEL_WORLD_H

#include "flywheel/console.h"
#include "flywheel/entity.h"

/// The game's `user`.
void *fw_world_user(const fw_world *world);
/// NULL, and a warning the first time, if there is none. It is one look-up in a hash table.
const fw_convar *fw_world_convar(const fw_world *world, const char *name);
/// The tick that is running, or the last that ran.
int64_t fw_tick(const fw_world *world);
/// Seconds a tick.
float fw_tick_interval(const fw_world *world);
/// How many ticks it takes for so long to pass, rounded up.
int64_t fw_ticks_in(const fw_world *world, float seconds);
/// Seeded anew with each map, so that a run can be repeated.
float fw_random_float(fw_world *world, float low, float high);
/// Both ends included.
int fw_random_int(fw_world *world, int low, int high);

/// Against the level and every solid entity but `ignored`.
fw_trace fw_trace_sweep(fw_world *world, const fw_sweep *sweep, fw_entity ignored);
/// FW_CONTENTS_* of the level and of solid entities at a point.
uint32_t fw_contents_at(fw_world *world, fw_vec3 point);
/// Writes up to `capacity` of the solid entities and triggers whose bounds meet a box, lowest index first, and gives
/// how many there are.
int fw_find_in_box(fw_world *world, fw_bounds box, fw_entity *found, int capacity);
/// The same for the entities that are inside a trigger.
int fw_find_touchers(const fw_world *world, fw_entity trigger, fw_entity *found, int capacity);
/// The box around an entity as it is placed now.
fw_bounds fw_world_bounds(const fw_world *world, fw_entity entity);

/// What a trigger or a filter says of `other`; true if it has no `admits`, or does not exist.
bool fw_admits(fw_world *world, fw_entity judge, fw_entity other, const fw_damage *damage);
/// Passes the victim's damage filter, then reaches its `damaged`. False if it was refused or the victim takes none.
bool fw_deal_damage(fw_world *world, fw_entity victim, const fw_damage *damage);

/// Something that happened, for game systems and clients to hear of. Later releases add members at the end.
typedef struct fw_game_event {
    /// The engine's own are player_spawn, player_hurt, player_death, player_say, footstep, jump, land and impact.
    const char *name;
    fw_entity entity;    ///< Whom it is about
    fw_entity other;     ///< Who caused it
    fw_entity recipient; ///< The one player whose client hears it; none for all
    fw_vec3 origin;
    const char *text; ///< NULL arrives as ""
    fw_color color;
    float values[8];
    /// An effect rather than news: it goes only to clients that may see or hear it, may be lost, and is heard at
    /// `render.start` when the picture of others has come to its tick.
    bool temporary;
} fw_game_event;

/// Game systems hear it at once; clients with the next snapshot, of which each carries at most 4096.
void fw_emit_event(fw_world *world, const fw_game_event *event);
enum {
    FW_USER_MESSAGE_LIMIT = 512 * 1024
};

/// Bytes of the game's own. Later releases add members at the end.
typedef struct fw_user_message {
    const char *name; ///< Up to 255 bytes
    const void *data; ///< It may lie at any address
    size_t size;
    fw_entity recipient; ///< None for all
} fw_user_message;

/// Each client gets it once, in order with game events, or is dropped with a reason. False past the limit.
bool fw_send_message(fw_world *world, const fw_user_message *message);

enum {
    FW_PLAYER_NAME_SIZE = 32,
    FW_VIEWPOINT_LIMIT = 8,
};

/// What every client knows of every player, in sight or not. Later releases add members at the end.
typedef struct fw_player_info {
    fw_entity entity;
    char name[FW_PLAYER_NAME_SIZE]; ///< One line of printable UTF-8
    bool is_bot;
    int team; ///< From fw_set_team()
    int score, deaths;
    int ping; ///< Milliseconds there and back, renewed every few seconds
} fw_player_info;

/// NULL if the entity is not a player.
const fw_player_info *fw_player_info_of(const fw_world *world, fw_entity player);
/// For scoreboards and server queries. Both start at 0 on each map.
void fw_set_score(fw_world *world, fw_entity player, int score, int deaths);
/// The value that a player's client has for an FW_CVAR_USERINFO convar: one printable line, which a remote client may
/// have made up. NULL if it gave none, and for a bot. Valid until the tick ends or the value changes.
const char *fw_userinfo(const fw_world *world, fw_entity player, const char *name);

/// A client gets what may be seen from any of these.
typedef struct fw_viewpoints {
    int count;
    fw_vec3 points[FW_VIEWPOINT_LIMIT];
} fw_viewpoints;

/// The entities that one client is about to get.
typedef struct fw_transmit_set fw_transmit_set;

bool fw_is_transmitted(const fw_transmit_set *set, fw_entity entity);
/// For this snapshot. It does nothing to an entity that is not networked, or to the client's own player.
void fw_set_transmitted(fw_transmit_set *set, fw_entity entity, bool transmitted);

/// Copies both strings. It is answered at `tick.requests`.
void fw_post_entity_request(fw_self self, const char *kind, const char *payload, fw_entity activator);
/// The same for a request that an input causes. It carries the signal's caller as well as its activator.
void fw_post_input_request(fw_self self, const char *kind, const char *payload, const fw_signal *signal);
/// Logs a warning that names the entity and its place in the map. The same format warns once for each class.
void fw_warn_once(fw_self self, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
