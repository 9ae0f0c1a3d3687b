// What a client shows beside entities. None of it touches the simulation, and with no window it is dropped.
// fw_draw_*() lasts for one frame and belongs in the client hook `think`; the rest may be called from any client hook,
// and lasts for its time or until the map ends. Zero means the default, and later releases add members at the end.
#ifndef FLYWHEEL_EFFECTS_H
#define FLYWHEEL_EFFECTS_H

#include "flywheel/client.h"

/// An `image` is an image file or a material of the game's content, or one of these, which the engine makes.
#define FW_IMAGE_GLOW "*glow" ///< A soft dot, and the default
#define FW_IMAGE_SMOKE "*smoke"
#define FW_IMAGE_FLASH "*flash" ///< A star
#define FW_IMAGE_RING "*ring"
#define FW_IMAGE_HOLE "*hole"
#define FW_IMAGE_SCORCH "*scorch"
#define FW_IMAGE_SPARK "*spark" ///< A hard dot
#define FW_IMAGE_CHIP "*chip"   ///< A splinter

typedef enum fw_blend {
    FW_BLEND_ADD,   ///< It gives light
    FW_BLEND_ALPHA, ///< It covers what is behind it
    FW_BLEND_LIT,   ///< The same, in the level's light where it starts: for smoke, dust and debris
    FW_BLEND_FLAME, ///< It gives light and partly covers, so that it keeps its colour before a bright wall
} fw_blend;

/// A picture that faces the eye.
typedef struct fw_sprite {
    const char *image;
    fw_vec3 origin;
    float size;     ///< Its width
    float rotation; ///< Degrees
    fw_color color; ///< By default white
    fw_blend blend;
    bool in_view_model; ///< `origin` is in the eye's frame, and it is drawn with the view models
    fw_vec3 normal;     ///< Unless it is zero, the picture faces this way and not the eye
} fw_sprite;

void fw_draw_sprite(fw_client *client, const fw_sprite *sprite);

/// A band between two points, with its flat side to the eye.
typedef struct fw_beam {
    const char *image;
    fw_vec3 from, to;
    float width;
    fw_color color;
    fw_blend blend;
} fw_beam;

void fw_draw_beam(fw_client *client, const fw_beam *beam);
/// The same, fading out over so long.
void fw_flash_beam(fw_client *client, const fw_beam *beam, float seconds);

/// It lights the level and models, and casts no shadow.
typedef struct fw_dynamic_light {
    fw_vec3 origin;
    float radius; ///< Where it has faded to nothing
    fw_color color;
    float brightness; ///< By default 1, which is as bright as a fully lit surface
} fw_dynamic_light;

void fw_draw_light(fw_client *client, const fw_dynamic_light *light);
/// The same, fading out over so long.
void fw_flash_light(fw_client *client, const fw_dynamic_light *light, float seconds);

/// One burst. Each particle's size and colour go evenly from the first value to the second. Without
/// `end_size` it keeps its size, and without `end_color` it fades out. They pass through walls.
typedef struct fw_particles {
    const char *image;
    int count; ///< By default 1
    fw_vec3 origin;
    float scatter; ///< They start within this distance
    fw_vec3 velocity;
    float spread;  ///< Each adds a speed of up to this, in a direction of its own
    float gravity; ///< Units a second squared; below zero they rise
    float drag;    ///< The speed falls to 1/e in 1/drag seconds
    float seconds; ///< Each lives for half of this to all of it; by default 1
    float size, end_size;
    fw_color color, end_color;
    fw_blend blend;
    float streak;   ///< It is drawn as long as the way that it goes in so many seconds
    float spin;     ///< Each turns at up to so many degrees a second
    fw_vec3 normal; ///< As a sprite's
    float age;      ///< They start as if so many seconds old, which keeps a trail even at any frame rate
} fw_particles;

void fw_emit_particles(fw_client *client, const fw_particles *particles);

/// A mark on the surfaces of the level, and of a brush entity, near a point. It multiplies their colour.
typedef struct fw_decal {
    const char *image; ///< By default FW_IMAGE_HOLE
    fw_vec3 origin, normal;
    fw_entity entity; ///< What was hit. The mark moves with a brush entity; other entities take none
    float size;
    float rotation; ///< Degrees
    fw_color color;
    float seconds; ///< By default it stays until newer ones need its place
} fw_decal;

void fw_add_decal(fw_client *client, const fw_decal *decal);

/// Moves the view by up to `amplitude` units, so many times a second, dying away. The aim does not move.
void fw_shake_view(fw_client *client, float amplitude, float frequency, float seconds);

/// False with no window, when a game may as well skip the traces and sums behind its effects.
bool fw_effects_are_shown(const fw_client *client);

#endif
