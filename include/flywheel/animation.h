// Models that a client draws and animates for itself: figures, view models, anything that needs no entity.
// With no window no file is loaded for them, so they have no joints and no clips.
// Zero means the default, and later releases add members at the end.
#ifndef FLYWHEEL_ANIMATION_H
#define FLYWHEEL_ANIMATION_H

#include "flywheel/client.h"

enum {
    FW_ANIMATION_LAYER_LIMIT = 12
};

/// One of a model's animations at one instant, mixed over the layers before it, or over the rest pose.
typedef struct fw_animation_layer {
    const char *clip; ///< Its name in the file. One that the model lacks does nothing
    float seconds;
    bool loops;        ///< Else it holds its last pose
    float weight;      ///< 1 replaces what is below; 0 does nothing
    const char *joint; ///< It moves only this joint and those that hang from it. NULL: all
    bool adds;         ///< Its difference from the rest pose is added to what is below
} fw_animation_layer;

typedef struct fw_drawn_model {
    const char *model; ///< A model file
    fw_pose pose;
    float scale;
    fw_color color; ///< A tint. In a model with a material named "team", of that material alone
    int layer_count;
    fw_animation_layer layers[FW_ANIMATION_LAYER_LIMIT];
    /// `pose` is in the eye's frame (+X ahead, +Y left). It is drawn over the world, through `viewmodel_fov`, and only
    /// while the view is from the player's own eyes.
    bool is_view_model;
} fw_drawn_model;

/// For this frame, from the client hook `think`.
void fw_draw_model(fw_client *client, const fw_drawn_model *model);
/// Where a joint, or any named node, is in that pose, in the frame that `pose` is in. False if there is no such joint.
bool fw_joint_pose(fw_client *client, const fw_drawn_model *model, const char *joint, fw_pose *pose);
/// 0 if there is no such animation.
float fw_clip_seconds(fw_client *client, const char *model, const char *clip);

/// How a player is drawn. The engine fills it in from their motion, and the client hook `figure` may change it.
struct fw_figure {
    fw_drawn_model body;    ///< With no `model`, nothing is drawn. There is room for three more layers
    const char *held_model; ///< Drawn at the joint "hand"
};

/// What an entity's model plays, on the server. Clients play it by their own clocks, so it costs nothing as it runs.
typedef struct fw_animation {
    const char *clip; ///< NULL, or one that the model lacks, is the rest pose
    float seconds;    ///< Where it starts
    float rate;       ///< 1 is its own speed, and 0 holds it still. Below 0 it runs backwards
    bool loops;       ///< Else it holds its last pose
} fw_animation;

/// It starts now, and takes 0.2 s to replace the one before. The entity's shape stays that of the rest pose.
void fw_set_animation(fw_world *world, fw_entity entity, const fw_animation *animation);
/// What it plays, with the `seconds` that it has come to.
fw_animation fw_animation_of(const fw_world *world, fw_entity entity);
/// Of a clip of the entity's model; 0 if there is none.
float fw_animation_seconds(const fw_world *world, fw_entity entity, const char *clip);

#endif
