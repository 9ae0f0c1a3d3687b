// The server: the world, its players, and their stages of the frame and the tick.
#pragma once

#include "console/console.h"
#include "entity/world.h"
#include "flywheel/game.h"
#include "server/feed_state.h"
#include "server/handling.h"
#include "server/history.h"
#include "sim/player_command.h"
#include "sim/timeline.h"

enum {
    FW_PLAYER_LIMIT = 512,
    FW_LONGEST_WAIT = 1000, // Ticks that a player waits for late commands
};

typedef FW_ARRAY(fw_system) fw_systems;

typedef struct fw_server_desc {
    fw_console *console;
    const fw_game *game;
    const fw_registry *registry;
    const fw_systems *systems;
    fw_local_link *link; // NULL on a dedicated server
    fw_model_cache *models;
} fw_server_desc;

typedef FW_ARRAY(fw_touch) fw_touch_list;

// What movers change of a player who waits for commands, as it was when the wait began.
typedef struct fw_held_place {
    fw_vec3 origin, head_start, carried;
    float carried_yaw;
} fw_held_place;

// It follows the game's own struct in the data of a player's entity.
typedef struct fw_server_player {
    fw_player shared;
    fw_course course;
    fw_player_info info;
    void *fields;
    fw_feed *feed; // NULL for a bot, and once its client has gone
    fw_user_command bot_command;
    fw_view_time seen; // By its running or last command; zero without lag compensation
    bool is_waiting;
    fw_held_place held;
    fw_flights flights;
    fw_hands hands;
    uint32_t launches;
    bool has_moved;       // In this tick
    fw_touch_list met;    // The triggers on this tick's path
    fw_touch_list within; // Those that it has started to touch and not ended
    fw_move_events contacts;
    fw_vec3 previous_eye;
    fw_seat seat;
    int64_t seated_tick; // When it last stood on its carrier
    uint32_t placements; // Its entity's count when they last agreed on where it is
    float unpaid_damage; // Health is whole, so fractions wait here
    uint32_t life;       // No other spawning of any player has this number
    int64_t joined_tick, death_tick;
    bool invulnerable;
    bool gives_way; // A bot whose place a person may take
    bool leaving;   // With the next removals, when no loop over the players is under way
} fw_server_player;

typedef struct fw_move_convars {
    FW_ARRAY(fw_convar *) settings; // As fw_move_settings() lists them
    fw_convar *hull[5];
    bool changed;
    fw_move_params params;
} fw_move_convars;

typedef struct fw_shots {
    fw_convar *max_unlag, *show_impacts, *show_hitboxes;
    fw_history history;
    uint32_t lives;
} fw_shots;

typedef struct fw_server {
    fw_server_desc desc;
    fw_convar *tick_rate, *max_players, *start_time, *respawn_time, *command_patience, *developer;
    fw_convar *stream_linger, *props_debug;
    fw_move_convars movement;
    fw_shots shots;
    int bot_places; // Besides the one player of a single-player game

    // Of the running map; `world` is NULL without one.
    fw_world *world;
    fw_space space;
    struct fw_props *props;               // NULL until the map has a prop
    FW_ARRAY(fw_server_player *) players; // In the order of their entities
    fw_server_player *local_player;
    uint32_t spawns_made;
    int damage_depth, event_depth;
    FW_ARRAY(fw_request) requests;
    fw_arena request_texts;
    fw_replication replication;
    fw_debug_draw debug;

    // Scratch lists, kept to spare allocations.
    FW_ARRAY(fw_moved_body) moved_bodies;
    FW_ARRAY(fw_carry) carries;
    FW_ARRAY(fw_entity) found;
    fw_timeline timeline;
} fw_server;

// server.c
fw_server *fw_server_create(const fw_server_desc *desc);
void fw_server_destroy(fw_server *server);
// The level and its collision must last until the map ends. Players join afterwards.
void fw_server_start_map(fw_server *server, const fw_level *level, const fw_collision *collision);
void fw_server_end_map(fw_server *server);
// Of the running map, else of the next.
double fw_server_tick_rate(const fw_server *server);
void fw_server_begin_tick(fw_server *server);
void fw_server_run_entities(fw_server *server);
// Those posted meanwhile wait for the next tick.
void fw_server_answer_requests(fw_server *server, void (*answer)(void *user, const fw_request *request), void *user);
uint64_t fw_server_state_hash(fw_server *server);

// Calls one hook of each game system.
#define FW_RUN_SYSTEMS(systems, hook, ...)                                                                             \
    for (uint32_t system_index = 0; system_index < (systems)->count; system_index++) {                                 \
        if ((systems)->items[system_index].hook) {                                                                     \
            (systems)->items[system_index].hook(__VA_ARGS__, (systems)->items[system_index].user);                     \
        }                                                                                                              \
    }

// move_convars.c
void fw_add_move_convars(fw_move_convars *convars, fw_console *console);
const fw_move_params *fw_current_move_params(fw_move_convars *convars, fw_level_dialect dialect);

// queries.c: brings the space up to date with the entities, and gives it.
const fw_space *fw_server_space(fw_server *server);
fw_body fw_body_of(const fw_world *world, const fw_entity_record *record);
fw_entity fw_find_by_sight(fw_world *world, fw_target_kind kind, const fw_signal *context);

// player_class.c: comes before the game's classes, so that they can build on it.
float fw_level_gravity_factor(const fw_world *world);
void fw_register_engine_classes(const fw_player_desc *game, fw_registry *registry);
// NULL if the entity is not a player.
fw_server_player *fw_server_player_of(const fw_world *world, fw_entity entity);

// players.c
void fw_server_join_local_player(fw_server *server);
// None on a dedicated server, or with no map.
fw_entity fw_server_local_entity(const fw_server *server);
// 0 if there is none for a bot or a remote client.
uint32_t fw_free_player_slot(const fw_server *server);
// The same for a person, to whom a bot may give way. Only between ticks.
uint32_t fw_make_room_for_person(fw_server *server);
// Without a feed it is a bot.
fw_server_player *fw_server_join(fw_server *server, uint32_t slot, const char *name, fw_feed *feed);
// Each tick: tells clients of a new team, and now and then of a new ping.
void fw_update_standing(fw_server *server, fw_server_player *player);
void fw_name_player(fw_server *server, fw_server_player *player, const char *name);
void fw_server_drop_player(fw_server *server, fw_server_player *player);
// Writes the player's place and hull to its entity.
void fw_publish_player(fw_world *world, fw_server_player *player, bool jumped);
// If something has placed the player's entity, the player goes there.
void fw_follow_entity(fw_world *world, fw_server_player *player);

// spawning.c
void fw_update_player_params(fw_server *server, fw_server_player *player);

// health.c
void fw_player_damaged(fw_self self, const fw_damage *damage);
// Past the rules' refusal and invulnerability.
void fw_kill_player(fw_world *world, fw_server_player *player, const fw_damage *damage);
// Each tick: harmful liquids, death by a health that was set to nothing, and respawning.
void fw_watch_health(fw_server *server, fw_server_player *player);

// player_tick.c
void fw_server_run_players(fw_server *server);
void fw_run_command(fw_server *server, fw_server_player *player, const fw_sent_command *sent);

// commands.c, for a player with a feed: the first comes before the movers step, and the second after.
void fw_wait_unless_on_time(fw_server *server, fw_server_player *player);
void fw_run_due_commands(fw_server *server, fw_server_player *player);
void fw_hold_player(fw_server_player *player);

// projectiles.c: gathering comes before a command, and publishing after it.
bool fw_create_projectile(void *owner, fw_entity player, fw_flight *flight);
void fw_gather_projectiles(fw_world *world, fw_server_player *player);
void fw_publish_projectiles(fw_world *world, fw_server_player *player);
void fw_remove_projectiles(fw_world *world, fw_server_player *player);

// shots.c
void fw_add_shot_convars(fw_shots *shots, fw_console *console);
// At the end of each tick.
void fw_server_record_stances(fw_server *server);
void fw_try_players(void *owner, fw_shot_search *search);

// seats.c: at the end of each tick.
void fw_update_seat(fw_server *server, fw_server_player *player);

// sounds.c: answered at once, since the entity may be gone by `tick.requests`. False for another kind.
bool fw_take_sound_request(fw_self self, const char *kind, const char *name);

// holding.c
void fw_release_prop(fw_world *world, fw_server_player *player, fw_release how);

// use.c
void fw_player_use(fw_world *world, const fw_player *player);

// movers.c
void fw_server_advance_movers(fw_server *server);
void fw_server_finish_movers(fw_server *server);
void fw_server_catch_up_movers(fw_server *server);

// touches.c
typedef enum fw_touch_phase {
    FW_TOUCH_START,
    FW_TOUCH_ONGOING,
    FW_TOUCH_END
} fw_touch_phase;
void fw_tell_touched(fw_world *world, fw_entity touched, fw_touch_phase phase, fw_entity other);
void fw_server_run_touches(fw_server *server);
void fw_end_touches(fw_world *world, fw_server_player *player);

// feed.c
fw_feed *fw_feed_of(const fw_world *world, fw_entity player);
void fw_server_read_commands(fw_server *server);

// messages.c
void fw_server_send_messages(fw_server *server);
// Sends the message in the replication's `scratch`, ahead of those that are queued.
void fw_feed_send_scratch(const fw_feed *feed);
void fw_feed_send_roster(const fw_feed *feed);
void fw_announce_player(fw_server *server, const fw_server_player *player, bool has_left);
// A temporary event does not go to the remote client that has predicted it.
void fw_emit_predicted_event(fw_world *world, const fw_game_event *event, fw_entity predicted_by);

// effects.c
bool fw_trigger_admits(void *world, fw_entity trigger, fw_entity player);
bool fw_effect_of(void *world, fw_entity source, fw_entity player, fw_move_effect *effect);
void fw_feed_review_effects(fw_feed *feed);
// All at once, after a time without reviews.
void fw_feed_review_known_effects(fw_feed *feed);

// capture.c
void fw_capture_world(fw_server *server);
// Valid until the next call.
fw_capture *fw_capture_of(fw_server *server, fw_entity entity);
// FW_NO_OBJECT if it is not networked.
uint32_t fw_object_of(const fw_server *server, fw_entity entity);
// Has every client get it from now on.
void fw_pin_entity(fw_server *server, fw_entity entity);

// snapshot.c: the last three are the stages of one round.
void fw_replication_start(fw_server *server);
void fw_replication_end(fw_server *server);
// A whole round outside the tick, with nothing sent to remote clients but messages.
void fw_server_refresh_local_client(fw_server *server);
void fw_server_find_viewpoints(fw_server *server);
void fw_server_check_transmit(fw_server *server);
void fw_server_send_snapshot(fw_server *server, double now);
