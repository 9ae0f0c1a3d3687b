// Particles, sprites, beams, lights, decals and shakes as they age, and the scene that they make. It needs no GPU, and
// takes any numbers: what is not finite is dropped, and what is too large is clamped.
#pragma once

#include "base/name_map.h"
#include "effects/decals.h"
#include "effects/particles.h"

enum {
    FW_FRAME_SPRITE_LIMIT = 4096, // Sprites and beams that are drawn for one frame
    FW_FRAME_LIGHT_LIMIT = 256,
    FW_FLASH_LIMIT = 512,
    FW_SHAKE_LIMIT = 8,
};

// A beam or a light that fades out.
typedef struct fw_flash {
    fw_lifetime life;
    bool is_light;
    union {
        fw_scene_sprite beam;
        fw_scene_light light;
    };
} fw_flash;

typedef struct fw_shake {
    fw_lifetime life;
    float amplitude, frequency;
} fw_shake;

// Start one as zero, with fw_effects_reset().
typedef struct fw_effects {
    const fw_level *level; // It may be replaced by one that differs only in its light
    fw_particle_pool particles;
    fw_decal_pool decals;
    fw_flash *flashes;
    fw_ring flash_ring;
    fw_shake shakes[FW_SHAKE_LIMIT];
    fw_ring shake_ring;

    const char *images[FW_EFFECT_IMAGE_LIMIT];
    uint32_t image_count, image_era;
    fw_name_map images_by_name;
    fw_arena names;

    fw_scene_sprites sprites, listed_sprites; // For the next scene, and in the last
    struct fw_scene_lights {
        fw_scene_light *items;
        uint32_t count, capacity;
    } lights, listed_lights;
    fw_scene_effects scene;
} fw_effects;

// Ends every effect and frees all memory. `level` may be NULL, and then nothing may be added.
void fw_effects_reset(fw_effects *effects, const fw_level *level);

// With `is_scaled`, the size is a factor on the image's width in texels.
void fw_effects_add_sprite(fw_effects *effects, const fw_sprite *sprite, bool is_scaled);
// With no `seconds` these two are in the next scene alone.
void fw_effects_add_beam(fw_effects *effects, const fw_beam *beam, float seconds);
void fw_effects_add_light(fw_effects *effects, const fw_dynamic_light *light, float seconds);
void fw_effects_add_particles(fw_effects *effects, const fw_particles *particles);
// On one of the level's brush models, which is now at `pose`.
void fw_effects_add_decal(fw_effects *effects, const fw_decal *decal, uint32_t model, fw_pose pose);
void fw_effects_add_shake(fw_effects *effects, float amplitude, float frequency, float seconds);

typedef struct fw_effects_frame {
    float dt; // What is new is shown first as it was added, however long this is
    uint32_t decal_limit;
    fw_find_pose *find_pose;
    void *user;
} fw_effects_frame;

// Valid until the next call.
const fw_scene_effects *fw_effects_advance(fw_effects *effects, const fw_effects_frame *frame);
// Where the shakes have moved the eye to, in its own frame.
fw_vec3 fw_effects_shake(const fw_effects *effects);
