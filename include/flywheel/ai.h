// What a game's bots need besides fw_add_bot(): places to play in, and a way to try a move before making it.
#ifndef FLYWHEEL_AI_H
#define FLYWHEEL_AI_H

#include "flywheel/engine.h"
#include "flywheel/move.h"

/// From the next map on, a single-player game (`maxplayers 1`) has room for so many bots. It still opens no port.
void fw_reserve_bot_places(fw_engine *engine, int count);
/// When the server is full, a person who joins takes the place of such a bot, the one with the highest index first.
void fw_let_bot_give_way(fw_world *world, fw_entity bot);

/// An imagined player. Later releases add members at the end.
typedef struct fw_rehearsal {
    fw_entity player;    ///< Whose parameters it moves with, and whom triggers take it for
    fw_move_state state; ///< Start with a copy of that player's, and change what you like
    /// True has it pass through a solid entity, such as a door that would open. NULL passes through none.
    bool (*passes)(fw_entity solid, void *user);
    void *user;

    // Of the last command
    fw_move_events events;
    fw_vec3 reached; ///< Where the move ended, before any teleport
    bool launched, teleported;
    int trigger_count;
    fw_entity triggers[8]; ///< The first on its way that admit the player
} fw_rehearsal;

/// Runs one command on the imagined player, with fw_default_move() and the move effects of triggers and floors.
/// Entities stand still, no hook of the game runs, and nothing in the world changes. `seconds`, up to 0.25, may be more
/// than a tick, which is cheaper and less exact. False, and nothing done, if `player` is no player.
bool fw_rehearse(fw_world *world, fw_rehearsal *rehearsal, const fw_user_command *command, float seconds);

#endif
