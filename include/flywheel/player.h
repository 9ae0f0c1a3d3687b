// Players on the server, and the hooks that shape their commands.
#ifndef FLYWHEEL_PLAYER_H
#define FLYWHEEL_PLAYER_H

#include "flywheel/entity.h"
#include "flywheel/move.h"
#include "flywheel/world.h"

/// Later releases add members at the end.
typedef struct fw_player {
    fw_entity entity;
    fw_move_state move;
    fw_move_params params;   ///< As of its last command
    fw_user_command command; ///< The last that ran
    fw_angles view_angles;
    fw_entity camera; ///< What it sees through; none for its own eyes
    int max_health;
    bool is_bot;
    fw_entity held; ///< The prop in its hands, or none
} fw_player;

/// NULL if the entity is not a player. Valid until the player leaves or the map ends.
const fw_player *fw_player_of(const fw_world *world, fw_entity entity);
/// Every player in turn: start with none, and stop at none.
fw_entity fw_next_player(const fw_world *world, fw_entity previous);
/// The player in whose program the server runs. None on a dedicated server.
fw_entity fw_host_player(const fw_world *world);
fw_vec3 fw_player_eye(const fw_player *player);

/// Moves any entity at once, touching nothing on the way. A player's `angles` are its view. NULL leaves that part be.
void fw_teleport(fw_world *world, fw_entity entity, const fw_vec3 *origin, const fw_angles *angles,
                 const fw_vec3 *velocity);
/// Moves `feet` to the nearest place, within a few steps, where the player's hull is free of all but other players.
/// False, and `feet` unchanged, if there is none.
bool fw_find_room_for(fw_world *world, fw_entity player, fw_vec3 *feet);
/// Until the player dies or respawns.
void fw_set_move_mode(fw_world *world, fw_entity entity, fw_move_mode mode);
/// Gives it the short hull at once; it stands again when there is room.
void fw_force_duck(fw_world *world, fw_entity entity);
/// None gives it back its own eyes.
void fw_set_camera(fw_world *world, fw_entity entity, fw_entity camera);
/// Alive or dead, it starts afresh at a spawn point.
void fw_respawn(fw_world *world, fw_entity entity);

/// A player that the game steers. None if every place is taken: those of `maxplayers`, or of fw_reserve_bot_places().
/// It leaves with the map.
fw_entity fw_add_bot(fw_world *world, const char *name);
void fw_remove_bot(fw_world *world, fw_entity bot); ///< It leaves at the end of the tick
/// The bot runs this command every tick until it gets another.
void fw_set_bot_command(fw_world *world, fw_entity bot, const fw_user_command *command);

/// One command of one player, as the move hooks see it. They may change `command`, `params`, `state` and `fields`, and
/// should read nothing else, so that a client can run them too and get the same answer.
struct fw_player_move {
    fw_entity player;
    fw_user_command command;
    fw_move_params params; ///< A change lasts for this command
    fw_move_state *state;
    void *fields;          ///< The struct of the game's `player` description
    fw_move_events events; ///< Filled by the move
    float dt;
    bool first_time; ///< False when a client replays the command: make no sounds or effects then
    const struct fw_collision_view *view;
    fw_world *world; ///< NULL on a client. For what is not predicted, such as damage to others
    const struct fw_command_context *context;
    /// The prop in the player's hands as the command began, or none. `command` has no FW_BUTTON_ATTACK then, nor after
    /// a throw until the button is let go.
    fw_entity held;
    uint32_t pressed; ///< The buttons of `command` that the last move did not have. It is the same in every hook
};

/// Where the player's eye is now, and the direction that the command looks in.
fw_vec3 fw_move_eye(const fw_player_move *move);
fw_vec3 fw_move_aim(const fw_player_move *move);
/// This side's convar of that name, or NULL and a warning. Both sides agree on one that is FW_CVAR_REPLICATED.
const fw_convar *fw_move_convar(const fw_player_move *move, const char *name);

/// Against what is solid to this player.
fw_trace fw_move_trace(const fw_player_move *move, const fw_sweep *sweep);
/// Source movement, for a `move` hook to wrap.
void fw_default_move(fw_player_move *move);

/// An effect that the player's own client hears when it first predicts the command, and others as a temporary event.
void fw_move_emit_event(const fw_player_move *move, const fw_game_event *event);

enum {
    FW_PROJECTILE_LIMIT = 64 ///< For each player
};

/// An entity that moves with its owner's commands, so that the owner predicts it. Later releases add members at the
/// end.
struct fw_projectile {
    fw_entity entity; ///< None on a client until the server has confirmed it
    void *data;       ///< Its class's struct
    fw_pose pose;
    fw_vec3 velocity;  ///< For the class to use
    int age;           ///< How often it has been simulated
    bool finished;     ///< Set it to have the entity removed
    const char *model; ///< A model file to draw it as, or "". The text must outlast it, as a literal does
};

/// From a move hook or `simulate`: a new projectile at the player's eye, to fill in before returning. It is first
/// simulated after this command's move. NULL past the limit, or with a warning if the class has no `simulate`.
fw_projectile *fw_move_launch(fw_player_move *move, const char *classname);

/// What a game adds to players. Later releases add members at the end.
typedef struct fw_player_desc {
    size_t size; ///< Of the game's own struct for each player, which is the `data` of the class "player"
    const fw_field *fields;
    int field_count;
    void (*pre_think)(fw_player_move *move);
    void (*move)(fw_player_move *move); ///< Instead of fw_default_move()
    void (*post_think)(fw_player_move *move);
} fw_player_desc;

#endif
