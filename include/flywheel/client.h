// The client side of a game. It sees only what the server sent, never the server's world.
#ifndef FLYWHEEL_CLIENT_H
#define FLYWHEEL_CLIENT_H

#include "flywheel/player.h"
#include "flywheel/world.h"

typedef struct fw_client fw_client;
typedef struct fw_hud fw_hud;
typedef struct fw_figure fw_figure;

typedef enum fw_frame_stage {
    FW_FRAME_UPDATE_START, ///< Poses are not valid from here...
    FW_FRAME_UPDATE_PRE_DATA,
    FW_FRAME_UPDATE_POST_DATA_START,
    FW_FRAME_UPDATE_POST_DATA,
    FW_FRAME_UPDATE_POST_DATA_END,
    FW_FRAME_UPDATE_TRANSMIT_CHANGES,
    FW_FRAME_UPDATE_END, ///< ...to here
    FW_FRAME_RENDER_START,
    FW_FRAME_RENDER_END,
} fw_frame_stage;

/// Later releases add members at the end.
typedef struct fw_view {
    fw_pose eye;
    float fov; ///< Degrees across a 4:3 picture
} fw_view;

/// An entity that the server sends. Later releases add members at the end.
typedef struct fw_client_entity {
    fw_entity entity; ///< None for an own projectile that the server has yet to confirm
    const char *classname, *model;
    const void
        *data;    ///< Its class's struct, with the newest networked fields; NULL if the class has none or is unknown
    fw_pose pose; ///< As last drawn. A player's angles are where they look
    fw_vec3 velocity; ///< Of a player, a projectile, or anything else that is interpolated
    fw_bounds bounds; ///< Around its origin
    fw_entity parent, owner;
    fw_color color;
    int team;
    bool visible;
    bool is_player, on_ground, ducked, dead;
    float height; ///< Of a player's figure, which sinks as they duck
} fw_client_entity;

typedef enum fw_entity_news {
    FW_ENTITY_CHANGING, ///< At `update.pre_data`: it still has its old fields
    FW_ENTITY_ENTERED,  ///< At `update.transmit_changes`: it was made, or came into sight
    FW_ENTITY_LEFT,     ///< The same: it was removed, or went out of sight
    FW_ENTITY_CHANGED,  ///< At `render.start`, once for any number of changes
} fw_entity_news;

/// Every hook is optional. Later releases add members at the end.
typedef struct fw_client_hooks {
    void *user;
    /// A key that the UI did not take, under its name in binds. True keeps it from the binds.
    bool (*key)(fw_client *client, const char *key, bool down);
    void (*hud_input)(fw_client *client, uint32_t buttons); ///< At `input.hud`, with the FW_BUTTON_* that are held
    void (*create_move)(fw_client *client, fw_user_command *command);
    void (*frame_stage)(fw_client *client, fw_frame_stage stage);
    void (*event)(fw_client *client, const fw_game_event *event);
    void (*view)(fw_client *client, fw_view *view); ///< At `render.start`; it may move the camera
    void (*think)(fw_client *client, float dt);     ///< Later in `render.start`
    void (*hud_update)(fw_client *client, float dt);
    void (*message)(fw_client *client, const fw_user_message *message);
    void (*entity)(fw_client *client, const fw_client_entity *entity, fw_entity_news news);
    /// A map begins or, once it is over, none does: forget what was kept of the last one.
    void (*map_changed)(fw_client *client);
    /// After `think`, for each player who is about to be drawn.
    void (*figure)(fw_client *client, const fw_client_entity *player, fw_figure *figure);
    void (*hud_draw)(fw_client *client, fw_hud *hud); ///< At the end of `render.start`, unless `cl_drawhud` is 0
} fw_client_hooks;

/// The hooks' `user`.
void *fw_client_user(const fw_client *client);
/// NULL, and a warning the first time, if there is none.
const fw_convar *fw_client_convar(const fw_client *client, const char *name);
/// The local player, as predicted. NULL before the first snapshot, and while poses are not valid.
const fw_player *fw_client_player(const fw_client *client);
/// Its copy of the game's own player struct, with the networked, owner-only and predicted fields. NULL likewise.
const void *fw_client_player_fields(const fw_client *client);
int fw_client_health(const fw_client *client);
/// NULL if the server does not send it, and while poses are not valid. It is good until the next snapshot is read.
const fw_client_entity *fw_client_find_entity(const fw_client *client, fw_entity entity);
/// Each in turn: start with NULL, and stop at NULL.
const fw_client_entity *fw_client_next_entity(const fw_client *client, const fw_client_entity *previous);
/// Every player on the server in the same way.
const fw_player_info *fw_client_next_player(const fw_client *client, const fw_player_info *previous);

/// The entity's `data` if its class is `class_name` or based on it, else NULL. `entity` may be NULL.
const void *fw_client_data_of(const fw_client *client, const fw_client_entity *entity, const char *class_name);
/// NULL if the entity is not a player.
const fw_player_info *fw_client_player_info(const fw_client *client, fw_entity player);

/// The server's tick that the own player is drawn at, with its fraction.
double fw_client_tick(const fw_client *client);
/// Seconds a tick; 0 before the first snapshot.
float fw_client_tick_interval(const fw_client *client);
/// This frame's camera, once the `view` hook has run.
fw_view fw_client_view(const fw_client *client);
/// Against the level and the solid entities other than players, as this client has them.
fw_trace fw_client_trace(fw_client *client, const fw_sweep *sweep);

/// Queues console text, as a bind would.
void fw_client_command(fw_client *client, const char *text);

#endif
