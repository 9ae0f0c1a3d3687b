// The models that the client poses in each frame: what a game draws, entities that play a clip, and players' figures.
#pragma once

#include "client/mirror.h"
#include "flywheel/animation.h"

typedef struct fw_actor_convars {
    fw_convar *view_model_fov, *draws_view_model, *camera_distance, *camera_yaw;
    bool is_third_person;
} fw_actor_convars;

// How one player has been moving. The shares ease between 0 and 1.
typedef struct fw_gait {
    fw_entity player;
    double tick; // When it was last drawn
    float standing_height;
    fw_entity carrier;
    fw_vec3 seat;
    fw_vec3 velocity; // Eased, in the figure's own frame
    float phase;      // In cycles
    float airborne, swimming;
    float dead_seconds;
} fw_gait;

// It ends with the map.
typedef struct fw_actors {
    FW_ARRAY(fw_scene_actor) listed;
    fw_arena names;
    fw_name_map by_name; // It spares each frame the cache's lock
    FW_ARRAY(const fw_model_data *) models;
    FW_ARRAY(fw_gait) gaits; // By entity index
    const fw_model_data *measured_figure;
    float crouch_height; // Of that
    bool is_open;        // The list is being made, and no scene points into it
    bool shows_view_models, was_full;
} fw_actors;

// actors.c
void fw_actors_free(fw_actors *actors);
// Before the game's hooks draw.
void fw_begin_actors(fw_client *client, bool is_from_own_eyes);
// Also of what plays a clip, and of `view_model_fov`.
void fw_put_actors_in_scene(fw_client *client);
// NULL with no window, and for a name that is not a model file's.
const fw_model_data *fw_client_model(fw_client *client, const char *name);
// NULL if it is not drawn. It is good until the next one.
fw_scene_actor *fw_add_actor(fw_client *client, const fw_drawn_model *drawn);
// After its state has changed, and it has its model.
void fw_mirror_take_clip(fw_mirror *mirror, fw_mirrored *entity);

// gait.c: false if there is no model to draw them with.
bool fw_draw_figure(fw_client *client, const fw_mirrored *player);

// third_person.c
void fw_add_actor_convars(fw_actor_convars *convars, fw_console *console);
// False if the view stays at the eyes.
bool fw_look_from_behind(fw_client *client, fw_view *view);
