#include "client/effects.h"

#include <stdlib.h>
#include <string.h>

#define GRAVITY 800.0f
#define TRACER_SPEED 6000.0f
#define TRAIL_PERIOD (1 / 110.0f)
#define LONGEST_FRAME 0.1f
// A figure is narrower than its hull.
#define BODY_SHARE 0.7f
#define SHAKE_RADIUS 520.0f
#define CLEAR_DISTANCE 100.0f
#define ITEM_HEIGHT 20.0f
#define ROCKET_SOUND "weapon/rocket_fly"

enum {
    HUMMING_LIMIT = 16
};

static const fw_color hot = {255, 236, 170, 255}, ember = {255, 100, 15, 190}, fire = {255, 160, 70, 255};
static const fw_color teal = {40, 200, 190, 255};

struct arena_effects {
    uint32_t random;
    float clock;      // It starts again each minute, to stay exact
    float since_puff; // Seconds since every rocket left its last
    fw_entity humming[HUMMING_LIMIT];
};

arena_effects *arena_effects_create(void) {
    arena_effects *self = calloc(1, sizeof *self);
    if (!self) {
        abort();
    }
    return self;
}

void arena_effects_reset(arena_effects *self) {
    *self = (arena_effects){0};
}

// From 0 to 1.
static float chance(arena_effects *self) {
    self->random = self->random * 1664525 + 1013904223;
    return (float)(self->random >> 8) / (1 << 24);
}

static fw_color with_alpha(fw_color color, float alpha) {
    color.a = (uint8_t)fw_clamp(alpha, 0, 255);
    return color;
}

static fw_color color_of_player(const fw_client *client, fw_entity player) {
    const fw_player_info *info = fw_client_player_info(client, player);
    return info ? arena_color_of(info) : teal;
}

static void throw_sparks(fw_client *client, fw_vec3 origin, fw_vec3 velocity, float spread, int count, float size) {
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SPARK, count, origin, .velocity = velocity, .spread = spread,
                                              .gravity = GRAVITY, .drag = 2, .seconds = 0.2f + 0.28f * size,
                                              .size = size, .end_size = size / 2, .color = hot, .end_color = ember,
                                              .blend = FW_BLEND_FLAME, .streak = 0.028f});
}

// Shots

// Shortens the trace to the nearest other player in its way. The server has already judged the shot; this is for show.
static bool meet_player(const fw_client *client, fw_entity shooter, fw_vec3 start, fw_trace *trace) {
    fw_vec3 way = fw_sub(trace->end, start);
    float nearest = 1;
    for (const fw_player_info *info = NULL; (info = fw_client_next_player(client, info));) {
        const fw_client_entity *player = fw_client_find_entity(client, info->entity);
        if (!player || !player->visible || player->dead || fw_entity_equal(info->entity, shooter)) {
            continue;
        }
        float enter = 0, leave = 1;
        for (int axis = 0; axis < 3; axis++) {
            float share = axis < 2 ? BODY_SHARE : 1, offset = fw_vec3_at(fw_sub(player->pose.origin, start), axis);
            float low = (offset + share * fw_vec3_at(player->bounds.min, axis)) / fw_vec3_at(way, axis);
            float high = (offset + share * fw_vec3_at(player->bounds.max, axis)) / fw_vec3_at(way, axis);
            enter = fw_max(fw_min(low, high), enter);
            leave = fw_min(fw_max(low, high), leave);
        }
        if (enter <= leave && enter < nearest) {
            nearest = enter;
            trace->entity = info->entity;
        }
    }
    trace->end = fw_add_scaled(start, way, nearest);
    return nearest < 1;
}

static void strike_player(fw_client *client, const fw_trace *hit, fw_vec3 direction, bool is_pellet) {
    throw_sparks(client, hit->end, fw_add_scaled(fw_v3(0, 0, 90), direction, -90), 230, is_pellet ? 4 : 12, 1.3f);
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_FLASH, 1, hit->end, .seconds = 0.14f,
                                              .size = is_pellet ? 12 : 20, .color = hot, .blend = FW_BLEND_FLAME});
    fw_color paint = color_of_player(client, hit->entity);
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_CHIP, is_pellet ? 1 : 3, hit->end, .velocity = {0, 0, 110},
                                              .spread = 140, .gravity = GRAVITY, .seconds = 0.7f, .size = 3,
                                              .color = paint, .end_color = paint, .blend = FW_BLEND_LIT, .spin = 900});
}

static void strike_wall(arena_effects *self, fw_client *client, const fw_trace *hit, fw_vec3 direction,
                        bool is_pellet) {
    fw_vec3 place = fw_add(hit->end, hit->normal);
    fw_vec3 bounce = fw_add_scaled(direction, hit->normal, -2 * fw_dot(direction, hit->normal));
    throw_sparks(client, place, fw_add_scaled(fw_scale(bounce, 110), hit->normal, 90), 170, is_pellet ? 3 : 7, 0.9f);
    fw_emit_particles(
        client, &(fw_particles){FW_IMAGE_FLASH, 1, place, .seconds = 0.09f, .size = is_pellet ? 9 : 14, .color = hot});
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, is_pellet ? 1 : 3, place,
                                              .velocity = fw_scale(hit->normal, 65), .spread = 30, .gravity = 15,
                                              .drag = 4.5f, .seconds = 0.8f, .size = 6, .end_size = 22,
                                              .color = {165, 160, 152, 130}, .blend = FW_BLEND_LIT, .spin = 60});
    float size = 4.5f + 2 * chance(self);
    fw_add_decal(client,
                 &(fw_decal){FW_IMAGE_HOLE, hit->end, hit->normal, hit->entity, size, .rotation = 360 * chance(self)});
    if (chance(self) < (is_pellet ? 0.05f : 0.25f)) {
        const char *sound = chance(self) < 0.5f ? "weapon/ricochet1" : "weapon/ricochet2";
        fw_client_play_sound(client, &(fw_sound){sound, .origin = place, .volume = 0.5f,
                                                 .pitch = 0.9f + 0.2f * chance(self), .radius = 900, .priority = -10});
    }
}

static void draw_tracer(fw_client *client, fw_vec3 from, fw_vec3 to, bool is_pellet) {
    fw_flash_beam(
        client,
        &(fw_beam){
            FW_IMAGE_GLOW, from, to, is_pellet ? 0.9f : 1.6f, {255, 190, 90, is_pellet ? 120 : 170}, FW_BLEND_FLAME},
        0.09f);
    float seconds = fw_distance(from, to) / TRACER_SPEED;
    if (!is_pellet && seconds > 0.02f) {
        fw_emit_particles(client,
                          &(fw_particles){FW_IMAGE_SPARK, 1, from, .velocity = fw_scale(fw_sub(to, from), 1 / seconds),
                                          .seconds = seconds, .size = 1.6f, .color = hot, .end_color = fire,
                                          .blend = FW_BLEND_FLAME, .streak = 0.025f});
    }
}

static void show_shot(arena_effects *self, fw_client *client, const fw_game_event *event) {
    int weapon = (int)fw_clamp(event->values[0], 0, ARENA_WEAPON_COUNT - 1), pellets = arena_weapon_of(weapon)->pellets;
    fw_angles aim = {fw_clamp(event->values[1], -90, 90), fw_clamp(event->values[2], -1e6f, 1e6f), 0};
    uint32_t seed = (uint32_t)fw_clamp(event->values[3], 0, 1 << 24);
    fw_axes axes = fw_angles_to_axes(aim);

    // The eye that this frame is seen from is not quite where the shot left it.
    const fw_client_entity *shooter = fw_client_find_entity(client, event->entity);
    fw_vec3 eye = fw_client_view(client).eye.origin;
    bool is_own_view =
        shooter && fw_distance(fw_v3(eye.x, eye.y, 0), fw_v3(shooter->pose.origin.x, shooter->pose.origin.y, 0)) < 16 &&
        fabsf(eye.z - event->origin.z) < 40;
    fw_vec3 muzzle = is_own_view ? fw_add(eye, fw_rotate(&axes, fw_v3(30, -8, -8)))
                                 : fw_add(event->origin, fw_rotate(&axes, fw_v3(36, -5, -10)));
    fw_flash_light(
        client,
        &(fw_dynamic_light){
            fw_add_scaled(event->origin, axes.forward, 14), pellets == 1 ? 170 : 220, {255, 205, 140, 255}, 1.1f},
        0.08f);
    if (!is_own_view) {
        fw_emit_particles(client,
                          &(fw_particles){FW_IMAGE_FLASH, 1, muzzle, .seconds = 0.1f, .size = pellets == 1 ? 22 : 32,
                                          .color = hot, .end_color = fire, .blend = FW_BLEND_FLAME});
    }
    for (int pellet = 0; pellet < pellets; pellet++) {
        fw_vec3 direction = arena_pellet_direction(weapon, aim, seed, pellet);
        fw_trace hit = fw_client_trace(client, &(fw_sweep){event->origin,
                                                           fw_add_scaled(event->origin, direction, ARENA_SHOT_RANGE),
                                                           .mask = FW_CONTENTS_SOLID});
        if (meet_player(client, event->entity, event->origin, &hit)) {
            strike_player(client, &hit, direction, pellets > 1);
        } else if (hit.fraction < 1 && !hit.start_solid && !(hit.surface_flags & FW_SURFACE_SKY)) {
            strike_wall(self, client, &hit, direction, pellets > 1);
        }
        if (fw_dot(fw_sub(hit.end, muzzle), direction) > 0) {
            draw_tracer(client, muzzle, hit.end, pellets > 1);
        }
    }
}

// Rockets

static void show_blast(arena_effects *self, fw_client *client, const fw_game_event *event) {
    fw_vec3 normal = fw_normalize(fw_v3(event->values[0], event->values[1], event->values[2]));
    if (!fw_vec3_is_finite(normal)) {
        return;
    }
    fw_vec3 middle = fw_add_scaled(event->origin, normal, 14);
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 10, middle, 14, fw_scale(normal, 70), 190, .gravity = -80,
                                              .drag = 3.2f, .seconds = 1.8f, .size = 30, .end_size = 90,
                                              .color = {70, 52, 42, 190}, .end_color = {120, 126, 132, 0},
                                              .blend = FW_BLEND_LIT, .spin = 45});
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 14, middle, 10, fw_scale(normal, 140), 440,
                                              .gravity = -160, .drag = 8, .seconds = 0.62f, .size = 42, .end_size = 74,
                                              .color = {255, 170, 50, 255}, .end_color = {150, 25, 0, 0},
                                              .blend = FW_BLEND_FLAME, .spin = 140});
    fw_emit_particles(client,
                      &(fw_particles){FW_IMAGE_SMOKE, 7, fw_add_scaled(middle, normal, 6), 8, fw_scale(normal, 170),
                                      260, .drag = 8, .seconds = 0.42f, .size = 40, .end_size = 60,
                                      .color = {255, 235, 160, 255}, .end_color = {255, 130, 20, 0}, .spin = 140});
    fw_emit_particles(client,
                      &(fw_particles){.origin = middle, .seconds = 0.2f, .size = 190, .color = {255, 215, 150, 255}});
    fw_emit_particles(client,
                      &(fw_particles){FW_IMAGE_RING, 1, fw_add_scaled(event->origin, normal, 2), .seconds = 0.36f,
                                      .size = 40, .end_size = 2.2f * ARENA_SPLASH_RADIUS, .color = {255, 205, 140, 210},
                                      .blend = FW_BLEND_FLAME, .normal = normal});
    throw_sparks(client, middle, fw_add_scaled(fw_v3(0, 0, 100), normal, 220), 620, 36, 2.2f);
    fw_flash_light(client, &(fw_dynamic_light){fw_add_scaled(middle, normal, 20), 320, {255, 150, 70, 255}, 2.4f},
                   0.42f);

    float near = 1 - fw_distance(fw_client_view(client).eye.origin, middle) / SHAKE_RADIUS;
    fw_shake_view(client, 3.5f * near, 16, 0.38f);
    if (!fw_vec3_is_zero(normal)) {
        fw_trace hit =
            fw_client_trace(client, &(fw_sweep){fw_add(event->origin, normal),
                                                fw_add_scaled(event->origin, normal, -16), .mask = FW_CONTENTS_SOLID});
        fw_add_decal(client, &(fw_decal){FW_IMAGE_SCORCH, hit.end, hit.normal, hit.entity, 84, 360 * chance(self),
                                         .seconds = 45});
    }
}

static void hum(arena_effects *self, fw_client *client, fw_entity rocket) {
    fw_entity *vacant = NULL;
    for (int i = 0; i < HUMMING_LIMIT; i++) {
        if (fw_entity_equal(self->humming[i], rocket)) {
            return;
        }
        vacant = fw_entity_is_none(self->humming[i]) ? &self->humming[i] : vacant;
    }
    if (vacant && !fw_entity_is_none(rocket)) {
        *vacant = rocket;
        fw_client_play_sound(client,
                             &(fw_sound){ROCKET_SOUND, rocket, .volume = 0.6f, .radius = 800, .repeat = FW_SOUND_LOOP});
    }
}

static void silence_the_gone(arena_effects *self, fw_client *client) {
    for (int i = 0; i < HUMMING_LIMIT; i++) {
        const fw_client_entity *rocket = fw_client_find_entity(client, self->humming[i]);
        if (!fw_entity_is_none(self->humming[i]) && (!rocket || !rocket->visible)) {
            fw_client_stop_sound(client, self->humming[i], ROCKET_SOUND, 0.05f);
            self->humming[i] = FW_NO_ENTITY;
        }
    }
}

// Each puff starts where the rocket was when it fell due, so the trail is the same at any frame rate.
static void show_rocket(arena_effects *self, fw_client *client, const fw_client_entity *rocket, int puffs) {
    fw_vec3 tail = fw_add_scaled(rocket->pose.origin, fw_normalize(rocket->velocity), -10);
    fw_draw_sprite(client, &(fw_sprite){.origin = tail, .size = 34 + 8 * chance(self), .color = fire});
    fw_draw_sprite(client, &(fw_sprite){FW_IMAGE_FLASH, tail, 16, 360 * chance(self), hot, .blend = FW_BLEND_FLAME});
    fw_draw_light(client, &(fw_dynamic_light){tail, 190, fire, 1.7f});
    // Seen along its length, as its owner does, a whole trail would hide the rocket and what it is aimed at.
    fw_vec3 ray = fw_sub(tail, fw_client_view(client).eye.origin);
    float sideways = fw_length(fw_cross(fw_normalize(ray), fw_normalize(rocket->velocity)));
    float density = fw_length(ray) < CLEAR_DISTANCE ? 0 : 0.15f + 2.5f * sideways;
    for (int i = 0; i < puffs; i++) {
        float age = self->since_puff + (float)i * TRAIL_PERIOD;
        fw_vec3 place = fw_add_scaled(tail, rocket->velocity, -age);
        if (chance(self) < density) {
            fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 1, place, 1, .spread = 12, .gravity = -14,
                                                      .seconds = 0.9f, .size = 13, .end_size = 30,
                                                      .color = {170, 168, 166, 150}, .end_color = {225, 225, 228, 0},
                                                      .blend = FW_BLEND_LIT, .spin = 70, .age = age});
            fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 1, place, .seconds = 0.07f, .size = 18,
                                                      .end_size = 12, .color = hot, .end_color = {255, 80, 0, 0},
                                                      .blend = FW_BLEND_FLAME, .age = age});
        }
    }
    hum(self, client, rocket->entity);
}

// Pickups and players

static fw_color color_of_item(const arena_item *item) {
    return item->kind == ARENA_HEALTH  ? teal
           : item->kind == ARENA_ARMOR ? (fw_color){110, 170, 255, 255}
                                       : arena_weapon_of(item->weapon)->color;
}

static void show_item(const arena_effects *self, fw_client *client, const fw_client_entity *entity) {
    const arena_item *item = entity->data;
    fw_vec3 floor = fw_sub(entity->pose.origin, fw_v3(0, 0, ITEM_HEIGHT - 0.75f));
    fw_color color = color_of_item(item);
    float size = item->kind == ARENA_WEAPON || (item->kind != ARENA_AMMO && item->amount >= 50) ? 62 : 44, pulse,
          unused;
    fw_sin_cos(180 * self->clock + floor.x + floor.y, &pulse, &unused);
    if (item->present) {
        fw_draw_sprite(client,
                       &(fw_sprite){FW_IMAGE_GLOW, floor, size * 1.25f, .color = with_alpha(color, 190 + 40 * pulse),
                                    .blend = FW_BLEND_FLAME, .normal = {0, 0, 1}});
    }
    // The ring stays, to show where it will come back.
    fw_draw_sprite(client, &(fw_sprite){FW_IMAGE_RING, floor, size * 0.65f,
                                        .color = with_alpha(color, item->present ? 170 : 50), .blend = FW_BLEND_FLAME,
                                        .normal = {0, 0, 1}});
}

static void show_spawn(fw_client *client, const fw_game_event *event) {
    const fw_player_info *info = fw_client_player_info(client, event->entity);
    if (info && info->team == ARENA_SPECTATORS) {
        return;
    }
    fw_color color = color_of_player(client, event->entity);
    for (int i = 0; i < 3; i++) {
        fw_emit_particles(client, &(fw_particles){FW_IMAGE_RING, 1, fw_add(event->origin, fw_v3(0, 0, 2)),
                                                  .velocity = {0, 0, 70 * (float)i}, .drag = 2.5f, .seconds = 0.7f,
                                                  .size = 70, .end_size = 34, .color = color, .blend = FW_BLEND_FLAME,
                                                  .normal = {0, 0, 1}});
    }
    fw_emit_particles(client,
                      &(fw_particles){FW_IMAGE_SPARK, 28, fw_add(event->origin, fw_v3(0, 0, 22)), 22,
                                      .velocity = {0, 0, 60}, .spread = 15, .gravity = -130, .seconds = 0.7f,
                                      .size = 1.4f, .color = {235, 255, 255, 255}, .end_color = with_alpha(color, 0),
                                      .blend = FW_BLEND_FLAME, .streak = 0.08f});
    fw_flash_light(client, &(fw_dynamic_light){fw_add(event->origin, fw_v3(0, 0, 40)), 170, color, 1.3f}, 0.5f);
}

static void show_death(fw_client *client, const fw_game_event *event) {
    fw_vec3 chest = fw_add(event->origin, fw_v3(0, 0, 42));
    fw_color paint = color_of_player(client, event->entity), graphite = {70, 74, 82, 255};
    throw_sparks(client, chest, fw_v3(0, 0, 170), 340, 36, 1.6f);
    for (int i = 0; i < 2; i++) {
        fw_color color = i ? paint : graphite;
        fw_emit_particles(client, &(fw_particles){FW_IMAGE_CHIP, 9, chest, 14, .velocity = {0, 0, 190}, .spread = 200,
                                                  .gravity = GRAVITY, .seconds = 1.1f, .size = 6, .color = color,
                                                  .end_color = color, .blend = FW_BLEND_LIT, .spin = 800});
    }
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 6, chest, 12, .spread = 50, .gravity = -60, .drag = 2,
                                              .seconds = 1.4f, .size = 16, .end_size = 50, .color = {60, 60, 64, 130},
                                              .blend = FW_BLEND_LIT, .spin = 50});
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_RING, 1, chest, .seconds = 0.3f, .size = 16, .end_size = 100,
                                              .color = paint, .blend = FW_BLEND_FLAME});
    fw_flash_light(client, &(fw_dynamic_light){chest, 180, fire, 1.5f}, 0.3f);
}

void arena_effects_event(arena_effects *self, fw_client *client, const fw_game_event *event) {
    if (!fw_effects_are_shown(client) || !fw_vec3_is_finite(event->origin)) {
        return;
    }
    if (strcmp(event->name, ARENA_EVENT_SHOT) == 0) {
        show_shot(self, client, event);
    } else if (strcmp(event->name, ARENA_EVENT_BLAST) == 0) {
        show_blast(self, client, event);
    } else if (strcmp(event->name, "player_spawn") == 0) {
        show_spawn(client, event);
    } else if (strcmp(event->name, "player_death") == 0) {
        show_death(client, event);
    }
}

void arena_effects_think(arena_effects *self, fw_client *client, float dt) {
    if (!fw_effects_are_shown(client)) {
        return;
    }
    self->clock = fmodf(self->clock + dt, 60);
    self->since_puff += fw_min(dt, LONGEST_FRAME);
    int puffs = (int)(self->since_puff / TRAIL_PERIOD);
    self->since_puff -= (float)puffs * TRAIL_PERIOD;
    silence_the_gone(self, client);
    for (const fw_client_entity *entity = NULL; (entity = fw_client_next_entity(client, entity));) {
        if (entity->visible && *entity->model && strcmp(entity->classname, "arena_rocket") == 0) {
            show_rocket(self, client, entity, puffs);
        } else if (fw_client_data_of(client, entity, "arena_item")) {
            show_item(self, client, entity);
        }
    }
}
