#include "client/placed_effects.h"

#include "client/client.h"

#define RATE_LIMIT 100.0f
#define LONGEST_JET_SECONDS 20.0f
// So that a long frame brings no flood of puffs.
#define LONGEST_FRAME 0.25f
#define JITTERS_A_SECOND 20

enum {
    BEAM_SEGMENTS = 12
};

// What was read of its fields when they last changed. Each kind uses a few.
typedef struct fw_placed_effect {
    fw_entity entity;
    const struct kind *kind;
    bool adds_light;
    int opacity;
    fw_color color;
    float size, end_size, brightness, near, far, noise;
    float speed, spread, rate, length, scatter, wind_yaw, wind_speed;
    fw_entity start, end;
    fw_vec3 from, to;
    float due; // Puffs
} placed;

typedef struct kind {
    const char *class_name;
    void (*show)(fw_client *client, placed *self, const fw_mirrored *entity, float dt);
    const struct field {
        const char *name;
        fw_type type;
        size_t offset, size;
    } * fields;
} kind;

static fw_color thinned(fw_color color, float share) {
    color.a = (uint8_t)fw_clamp(255 * share, 1, 255);
    return color;
}

static void show_sprite(fw_client *client, placed *self, const fw_mirrored *entity, float dt) {
    (void)dt;
    const fw_client_entity *shown = &entity->shown;
    if (shown->color.a > 0) {
        fw_effects_add_sprite(fw_client_effects(client),
                              &(fw_sprite){shown->model, shown->pose.origin, self->size > 0 ? self->size : 1,
                                           .color = shown->color,
                                           .blend = self->adds_light ? FW_BLEND_ADD : FW_BLEND_ALPHA},
                              true);
    }
}

static void show_glow(fw_client *client, placed *self, const fw_mirrored *entity, float dt) {
    (void)dt;
    fw_vec3 origin = entity->shown.pose.origin;
    float share = (fw_distance(origin, client->camera.eye.origin) - self->near) / fw_max(self->far - self->near, 1);
    if (share > 0) {
        fw_draw_sprite(
            client,
            &(fw_sprite){.origin = origin, .size = 2 * self->size, .color = thinned(entity->shown.color, share)});
    }
}

static void show_light(fw_client *client, placed *self, const fw_mirrored *entity, float dt) {
    (void)dt;
    fw_draw_light(client, &(fw_dynamic_light){entity->shown.pose.origin, self->size, thinned(self->color, 1),
                                              exp2f(fw_within(self->brightness, 16) / 4)});
}

static fw_vec3 place_of(const fw_client *client, fw_entity end, fw_vec3 fallback) {
    const fw_mirrored *found = fw_mirror_find(&client->map.mirror, end);
    return found ? found->shown.pose.origin : fallback;
}

static void show_beam(fw_client *client, placed *self, const fw_mirrored *entity, float dt) {
    (void)dt;
    fw_vec3 from = place_of(client, self->start, self->from), to = place_of(client, self->end, self->to);
    fw_beam beam = {
        .to = from, .width = 2 * self->size, .color = thinned(entity->shown.color, (float)self->opacity / 255)};
    fw_read_mirrored_field(entity, "texture", FW_TYPE_STRING, (void *)&beam.image, sizeof beam.image);
    fw_random random = {(uint64_t)(JITTERS_A_SECOND * fabs(fmod(client->scene.time, 3600))) << 20 | self->entity.index};
    int segments = self->noise > 0 ? BEAM_SEGMENTS : 1;
    for (int i = 1; i <= segments; i++) {
        float share = (float)i / (float)segments, reach = self->noise * 4 * share * (1 - share);
        beam.from = beam.to;
        beam.to = fw_lerp(from, to, share);
        beam.to.x += fw_random_between(&random, -reach, reach);
        beam.to.y += fw_random_between(&random, -reach, reach);
        beam.to.z += fw_random_between(&random, -reach, reach);
        fw_draw_beam(client, &beam);
    }
}

static void puff(fw_client *client, placed *self, const fw_mirrored *entity, fw_vec3 velocity, float dt) {
    float rate = fw_clamp(self->rate, 0, RATE_LIMIT);
    self->due += rate * fw_min(dt, LONGEST_FRAME);
    while (self->due >= 1) {
        self->due--;
        fw_emit_particles(client,
                          &(fw_particles){FW_IMAGE_SMOKE, .origin = entity->shown.pose.origin, .scatter = self->scatter,
                                          .velocity = velocity, .spread = self->spread,
                                          .seconds = fw_clamp(self->length / self->speed, 0.05f, LONGEST_JET_SECONDS),
                                          .size = 2 * self->size, .end_size = 2 * self->end_size,
                                          .color = thinned(entity->shown.color, 0.6f * (float)self->opacity / 255),
                                          .blend = FW_BLEND_LIT, .spin = 40, .age = self->due / rate});
    }
}

static void show_steam(fw_client *client, placed *self, const fw_mirrored *entity, float dt) {
    puff(client, self, entity, fw_scale(fw_angles_to_axes(entity->shown.pose.angles).forward, self->speed), dt);
}

static void show_stack(fw_client *client, placed *self, const fw_mirrored *entity, float dt) {
    fw_vec3 wind = fw_angles_to_axes((fw_angles){.yaw = fw_within(self->wind_yaw, 1e6f)}).forward;
    puff(client, self, entity, fw_add_scaled(fw_v3(0, 0, self->speed), wind, self->wind_speed), dt);
}

#define FIELD(name, type, member)                                                                                      \
    { name, FW_TYPE_##type, offsetof(placed, member), sizeof(((placed *)0)->member) }

static const struct field sprite_fields[] = {FIELD("scale", FLOAT, size), FIELD("adds_light", BOOL, adds_light), {0}};
static const struct field glow_fields[] = {
    FIELD("HorizontalGlowSize", FLOAT, size), FIELD("MinDist", FLOAT, near), FIELD("MaxDist", FLOAT, far), {0}};
static const struct field light_fields[] = {
    FIELD("distance", FLOAT, size), FIELD("brightness", FLOAT, brightness), FIELD("_light", COLOR, color), {0}};
static const struct field beam_fields[] = {
    FIELD("BoltWidth", FLOAT, size),  FIELD("width", FLOAT, size),   FIELD("NoiseAmplitude", FLOAT, noise),
    FIELD("renderamt", INT, opacity), FIELD("start", ENTITY, start), FIELD("end", ENTITY, end),
    FIELD("from", VEC3, from),        FIELD("to", VEC3, to),         {0}};
static const struct field jet_fields[] = {FIELD("StartSize", FLOAT, size),
                                          FIELD("EndSize", FLOAT, end_size),
                                          FIELD("Speed", FLOAT, speed),
                                          FIELD("SpreadSpeed", FLOAT, spread),
                                          FIELD("Rate", FLOAT, rate),
                                          FIELD("JetLength", FLOAT, length),
                                          FIELD("renderamt", INT, opacity),
                                          FIELD("BaseSpread", FLOAT, scatter),
                                          FIELD("WindAngle", FLOAT, wind_yaw),
                                          FIELD("WindSpeed", FLOAT, wind_speed),
                                          {0}};

static const kind kinds[] = {
    {"env_sprite", show_sprite, sprite_fields},  {"env_lightglow", show_glow, glow_fields},
    {"light_dynamic", show_light, light_fields}, {"env_beam", show_beam, beam_fields},
    {"env_laser", show_beam, beam_fields},       {"env_steam", show_steam, jet_fields},
    {"env_smokestack", show_stack, jet_fields},
};

// A game's class that is based on one of these shows too.
static const kind *kind_of(const fw_mirrored *entity) {
    if (!entity || entity->kind != FW_LAYOUT_ENTITY || !entity->data) {
        return NULL;
    }
    for (const fw_entity_class *type = entity->type; type; type = type->base) {
        for (size_t i = 0; i < FW_COUNT(kinds); i++) {
            if (strcmp(type->desc.name, kinds[i].class_name) == 0) {
                return &kinds[i];
            }
        }
    }
    return NULL;
}

void fw_note_placed_effect(fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    // A window may yet be opened on what enters now.
    if (news != FW_ENTITY_ENTERED && (news != FW_ENTITY_CHANGED || !client->effects.is_on)) {
        return;
    }
    const fw_mirrored *mirrored = fw_mirror_find(&client->map.mirror, entity->entity);
    const kind *found = kind_of(mirrored);
    if (!found) {
        return;
    }
    fw_placed_effects *all = &client->effects.placed;
    uint32_t place = 0;
    while (place < all->count && all->items[place].entity.index != entity->entity.index) {
        place++;
    }
    if (place == FW_PLACED_EFFECT_LIMIT) {
        return;
    }
    if (place == all->count) {
        fw_array_push(all, FW_MEM_CLIENT, (placed){0});
    }
    placed *self = &all->items[place];
    *self = (placed){entity->entity, found, .due = self->due};
    for (const struct field *field = found->fields; field->name; field++) {
        fw_read_mirrored_field(mirrored, field->name, field->type, (char *)self + field->offset, field->size);
    }
}

void fw_show_placed_effects(fw_client *client, float dt) {
    fw_placed_effects *all = &client->effects.placed;
    for (uint32_t i = all->count; i-- > 0;) {
        placed *self = &all->items[i];
        const fw_mirrored *entity = fw_mirror_find(&client->map.mirror, self->entity);
        if (!entity || !entity->data || entity->kind != FW_LAYOUT_ENTITY) {
            *self = all->items[--all->count];
        } else if (entity->shown.visible) {
            self->kind->show(client, self, entity, dt);
        }
    }
}
