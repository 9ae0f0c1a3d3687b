#include "effects/effects.h"

#define BRIGHTNESS_LIMIT 16.0f
#define AMPLITUDE_LIMIT 16.0f
#define FREQUENCY_LIMIT 255.0f
// So that smoke in a dark corner still shows.
#define LEAST_LIGHT 0.2f

enum {
    IMAGE_NAME_LIMIT = 255
};

_Static_assert(FW_FRAME_SPRITE_LIMIT + FW_FLASH_LIMIT + FW_PARTICLE_LIMIT <= FW_SCENE_SPRITE_LIMIT,
               "a scene holds all");

void fw_effects_reset(fw_effects *effects, const fw_level *level) {
    fw_particle_pool_free(&effects->particles);
    fw_decal_pool_free(&effects->decals);
    fw_free(effects->flashes);
    fw_name_map_free(&effects->images_by_name);
    fw_arena_free(&effects->names);
    fw_array_free(&effects->sprites);
    fw_array_free(&effects->listed_sprites);
    fw_array_free(&effects->lights);
    fw_array_free(&effects->listed_lights);
    *effects = (fw_effects){
        .level = level,
        .images = {[FW_MADE_GLOW] = FW_IMAGE_GLOW,
                   [FW_MADE_SMOKE] = FW_IMAGE_SMOKE,
                   [FW_MADE_FLASH] = FW_IMAGE_FLASH,
                   [FW_MADE_RING] = FW_IMAGE_RING,
                   [FW_MADE_HOLE] = FW_IMAGE_HOLE,
                   [FW_MADE_SCORCH] = FW_IMAGE_SCORCH,
                   [FW_MADE_SPARK] = FW_IMAGE_SPARK,
                   [FW_MADE_CHIP] = FW_IMAGE_CHIP},
        .image_era = effects->image_era + 1,
        .images_by_name = {.tag = FW_MEM_CLIENT},
        .names = {.tag = FW_MEM_CLIENT},
    };
}

static uint8_t number_image(fw_effects *effects, const char *name, fw_made_image fallback) {
    if (!name || !*name) {
        return (uint8_t)fallback;
    }
    for (; effects->image_count < FW_MADE_IMAGE_COUNT; effects->image_count++) {
        fw_name_map_set(&effects->images_by_name, effects->images[effects->image_count], effects->image_count);
    }
    uint32_t number = fallback;
    if (!fw_name_map_get(&effects->images_by_name, name, &number) && effects->image_count < FW_EFFECT_IMAGE_LIMIT &&
        strlen(name) <= IMAGE_NAME_LIMIT) {
        number = effects->image_count++;
        effects->images[number] = fw_arena_strdup(&effects->names, name);
        fw_name_map_set(&effects->images_by_name, effects->images[number], number);
    }
    return (uint8_t)number;
}

static fw_vec3 light_for(const fw_effects *effects, fw_blend blend, fw_vec3 place) {
    if (blend != FW_BLEND_LIT) {
        return fw_v3(1, 1, 1);
    }
    fw_light_sample sample = fw_level_light_at(effects->level, place);
    fw_vec3 light = fw_add_scaled(sample.ambient, sample.directed, 0.6f);
    light = fw_v3(fw_max(light.x, LEAST_LIGHT), fw_max(light.y, LEAST_LIGHT), fw_max(light.z, LEAST_LIGHT));
    return fw_scale(light, 1 / fw_max(fw_max(light.x, light.y), fw_max(light.z, 1)));
}

static fw_color in_light(fw_color color, fw_vec3 light) {
    return (fw_color){(uint8_t)((float)color.r * light.x), (uint8_t)((float)color.g * light.y),
                      (uint8_t)((float)color.b * light.z), color.a};
}

static void add_for_one_frame(fw_effects *effects, fw_scene_sprite sprite) {
    if (effects->sprites.count < FW_FRAME_SPRITE_LIMIT) {
        fw_array_push(&effects->sprites, FW_MEM_CLIENT, sprite);
    }
}

static void add_flash(fw_effects *effects, fw_flash flash) {
    if (!effects->flashes) {
        effects->flashes = FW_NEW_ARRAY(FW_MEM_CLIENT, fw_flash, FW_FLASH_LIMIT);
    }
    effects->flashes[fw_ring_add(&effects->flash_ring, FW_FLASH_LIMIT)] = flash;
}

void fw_effects_add_sprite(fw_effects *effects, const fw_sprite *sprite, bool is_scaled) {
    if (!(sprite->size > 0) || !fw_is_within_reach(sprite->origin) || !fw_is_within_reach(sprite->normal)) {
        return;
    }
    fw_vec3 light = sprite->in_view_model ? fw_v3(1, 1, 1) : light_for(effects, sprite->blend, sprite->origin);
    fw_vec3 normal = fw_normalize(sprite->normal);
    add_for_one_frame(effects, (fw_scene_sprite){
                                   .origin = sprite->origin,
                                   .axis = normal,
                                   .size = fw_min(sprite->size, FW_EFFECT_SIZE_LIMIT),
                                   .rotation = fw_within(sprite->rotation, 1e6f),
                                   .color = in_light(fw_color_or_white(sprite->color), light),
                                   .image = number_image(effects, sprite->image, FW_MADE_GLOW),
                                   .shape = sprite->in_view_model     ? FW_SPRITE_IN_VIEW_MODEL
                                            : is_scaled               ? FW_SPRITE_SCALED
                                            : fw_vec3_is_zero(normal) ? FW_SPRITE_FACING
                                                                      : FW_SPRITE_FLAT,
                                   .cover = fw_cover_of(sprite->blend),
                               });
}

void fw_effects_add_beam(fw_effects *effects, const fw_beam *beam, float seconds) {
    if (!(beam->width > 0) || !fw_is_within_reach(beam->from) || !fw_is_within_reach(beam->to)) {
        return;
    }
    fw_scene_sprite sprite = {
        .origin = beam->from,
        .axis = fw_sub(beam->to, beam->from),
        .size = fw_min(beam->width, FW_EFFECT_SIZE_LIMIT),
        .color = in_light(fw_color_or_white(beam->color), light_for(effects, beam->blend, beam->from)),
        .image = number_image(effects, beam->image, FW_MADE_GLOW),
        .shape = FW_SPRITE_BEAM,
        .cover = fw_cover_of(beam->blend),
    };
    if (seconds > 0) {
        add_flash(effects, (fw_flash){fw_lifetime_of(seconds), .beam = sprite});
    } else {
        add_for_one_frame(effects, sprite);
    }
}

void fw_effects_add_light(fw_effects *effects, const fw_dynamic_light *light, float seconds) {
    float brightness = light->brightness == 0 ? 1 : fw_clamp(light->brightness, 0, BRIGHTNESS_LIMIT);
    if (!(light->radius >= 1) || !fw_is_within_reach(light->origin) || brightness == 0) {
        return;
    }
    fw_color color = fw_color_or_white(light->color);
    fw_scene_light shown = {light->origin, fw_min(light->radius, FW_EFFECT_SIZE_LIMIT),
                            fw_scale(fw_v3(color.r, color.g, color.b), brightness / 255)};
    if (seconds > 0) {
        add_flash(effects, (fw_flash){fw_lifetime_of(seconds), .is_light = true, .light = shown});
    } else if (effects->lights.count < FW_FRAME_LIGHT_LIMIT) {
        fw_array_push(&effects->lights, FW_MEM_CLIENT, shown);
    }
}

void fw_effects_add_particles(fw_effects *effects, const fw_particles *particles) {
    if (!fw_is_within_reach(particles->origin)) {
        return;
    }
    fw_particles lit = *particles;
    fw_vec3 light = light_for(effects, lit.blend, lit.origin);
    lit.color = in_light(fw_color_or_white(lit.color), light);
    lit.end_color = fw_color_is_zero(lit.end_color) ? (fw_color){lit.color.r, lit.color.g, lit.color.b, 0}
                                                    : in_light(lit.end_color, light);
    fw_add_burst(&effects->particles, &lit, number_image(effects, lit.image, FW_MADE_GLOW));
}

void fw_effects_add_decal(fw_effects *effects, const fw_decal *decal, uint32_t model, fw_pose pose) {
    fw_axes axes = fw_angles_to_axes(pose.angles);
    fw_decal local = *decal;
    local.origin = fw_unrotate(&axes, fw_sub(decal->origin, pose.origin));
    local.normal = fw_unrotate(&axes, decal->normal);
    fw_cut_decal(&effects->decals, effects->level, &local, model, number_image(effects, decal->image, FW_MADE_HOLE));
}

void fw_effects_add_shake(fw_effects *effects, float amplitude, float frequency, float seconds) {
    if (amplitude > 0 && frequency > 0 && seconds > 0) {
        effects->shakes[fw_ring_add(&effects->shake_ring, FW_SHAKE_LIMIT)] =
            (fw_shake){fw_lifetime_of(seconds), fw_min(amplitude, AMPLITUDE_LIMIT), fw_min(frequency, FREQUENCY_LIMIT)};
    }
}

static void list_flashes(fw_effects *effects, float dt) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < effects->flash_ring.count; i++) {
        fw_flash flash = effects->flashes[fw_ring_at(effects->flash_ring, i, FW_FLASH_LIMIT)];
        if (!fw_live_on(&flash.life, dt)) {
            continue;
        }
        effects->flashes[fw_ring_at(effects->flash_ring, kept++, FW_FLASH_LIMIT)] = flash;
        if (flash.is_light) {
            flash.light.color = fw_scale(flash.light.color, fw_life_left(&flash.life));
            fw_array_push(&effects->lights, FW_MEM_CLIENT, flash.light);
        } else {
            flash.beam.color.a = (uint8_t)((float)flash.beam.color.a * fw_life_left(&flash.life));
            fw_array_push(&effects->sprites, FW_MEM_CLIENT, flash.beam);
        }
    }
    effects->flash_ring.count = kept;
}

static void age_shakes(fw_effects *effects, float dt) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < effects->shake_ring.count; i++) {
        fw_shake shake = effects->shakes[fw_ring_at(effects->shake_ring, i, FW_SHAKE_LIMIT)];
        if (fw_live_on(&shake.life, dt)) {
            effects->shakes[fw_ring_at(effects->shake_ring, kept++, FW_SHAKE_LIMIT)] = shake;
        }
    }
    effects->shake_ring.count = kept;
}

const fw_scene_effects *fw_effects_advance(fw_effects *effects, const fw_effects_frame *frame) {
    list_flashes(effects, frame->dt);
    age_shakes(effects, frame->dt);
    fw_list_particles(&effects->particles, frame->dt, &effects->sprites);
    fw_list_decals(&effects->decals, frame->dt, frame->decal_limit, frame->find_pose, frame->user);
    // Hooks that run before the scene is drawn may add to the next one.
    fw_scene_sprites sprites = effects->sprites;
    struct fw_scene_lights lights = effects->lights;
    effects->sprites = effects->listed_sprites;
    effects->lights = effects->listed_lights;
    effects->sprites.count = effects->lights.count = 0;
    effects->listed_sprites = sprites;
    effects->listed_lights = lights;
    effects->scene = (fw_scene_effects){.sprites = sprites.items,
                                        .decals = effects->decals.listed.items,
                                        .lights = lights.items,
                                        .sprite_count = sprites.count,
                                        .decal_count = effects->decals.listed.count,
                                        .light_count = lights.count,
                                        .images = effects->images,
                                        .image_era = effects->image_era};
    return &effects->scene;
}

fw_vec3 fw_effects_shake(const fw_effects *effects) {
    fw_vec3 sum = {0};
    for (uint32_t i = 0; i < effects->shake_ring.count; i++) {
        const fw_shake *shake = &effects->shakes[fw_ring_at(effects->shake_ring, i, FW_SHAKE_LIMIT)];
        float turn = 2 * (float)FW_PI * shake->frequency * shake->life.age, left = fw_life_left(&shake->life);
        // The three rates share no period, so the path does not look like a swing.
        fw_vec3 way = {0.3f * sinf(0.61f * turn), 0.6f * sinf(0.83f * turn), 0.74f * sinf(turn)};
        sum = fw_add_scaled(sum, way, shake->amplitude * left);
    }
    return fw_scale(sum, AMPLITUDE_LIMIT / fw_max(fw_length(sum), AMPLITUDE_LIMIT));
}
