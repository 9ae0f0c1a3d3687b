#include "client/models.h"

#include <stdlib.h>
#include <string.h>

#include "client/view_model.h"

#define GROWING_SECONDS 0.35f
#define RECOIL_SECONDS 0.5f // By then the clip is back at rest
#define CHASE_DISTANCE 110.0f
#define CAMERA_RADIUS 6.0f
#define NEAREST_CAMERA 36.0f // To the middle of a figure that is still drawn

enum {
    // Players have the first entities. One past this is drawn without recoil.
    RECOIL_LIMIT = 1024
};

typedef struct pickup {
    fw_entity entity;
    bool is_present;
    double return_time;
} pickup;

struct arena_models {
    arena_view_model view_model;
    pickup *pickups; // Those that the server sends
    int pickup_count, pickup_capacity;
    double shot_times[RECOIL_LIMIT]; // 0 before a player's first
    bool has_loaded;
};

arena_models *arena_models_create(void) {
    arena_models *self = calloc(1, sizeof *self);
    if (!self) {
        abort();
    }
    return self;
}

void arena_models_destroy(arena_models *self) {
    free(self->pickups);
    free(self);
}

void arena_models_map_changed(arena_models *self) {
    *self = (arena_models){.pickups = self->pickups, .pickup_capacity = self->pickup_capacity};
}

void arena_models_rewind(arena_models *self) {
    self->view_model = (arena_view_model){0};
    memset(self->shot_times, 0, sizeof self->shot_times);
    for (int i = 0; i < self->pickup_count; i++) {
        self->pickups[i].return_time = -INFINITY;
    }
}

// It stops in a pause, and a demo has the same.
static double game_seconds(const fw_client *client) {
    return fw_client_tick(client) * fw_client_tick_interval(client);
}

static void add_pickup(arena_models *self, pickup added) {
    if (self->pickup_count == self->pickup_capacity) {
        self->pickup_capacity = 2 * self->pickup_capacity + 64;
        pickup *grown = realloc(self->pickups, (size_t)self->pickup_capacity * sizeof *grown);
        if (!grown) {
            abort();
        }
        self->pickups = grown;
    }
    self->pickups[self->pickup_count++] = added;
}

void arena_models_entity(arena_models *self, fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    const arena_item *item =
        news == FW_ENTITY_ENTERED || news == FW_ENTITY_LEFT ? fw_client_data_of(client, entity, "arena_item") : NULL;
    if (item && news == FW_ENTITY_ENTERED) {
        add_pickup(self, (pickup){entity->entity, item->present, -INFINITY});
        return;
    }
    for (int i = 0; item && i < self->pickup_count; i++) {
        if (fw_entity_equal(self->pickups[i].entity, entity->entity)) {
            self->pickups[i] = self->pickups[--self->pickup_count];
        }
    }
}

void arena_models_event(arena_models *self, fw_client *client, const fw_game_event *event) {
    if (!fw_name_matches(ARENA_EVENT_SHOT, event->name)) {
        return;
    }
    const fw_player *own = fw_client_player(client);
    if (own && fw_entity_equal(event->entity, own->entity)) {
        arena_view_model_fire(&self->view_model, game_seconds(client));
    }
    if (event->entity.index < RECOIL_LIMIT) {
        self->shot_times[event->entity.index] = game_seconds(client);
    }
}

static fw_vec3 as_far_as(fw_client *client, fw_vec3 from, fw_vec3 to) {
    fw_sweep sweep = {from, to, fw_bounds_expand((fw_bounds){.min.x = 0}, CAMERA_RADIUS), FW_CONTENTS_SOLID};
    return fw_client_trace(client, &sweep).end;
}

void arena_models_view(fw_client *client, fw_view *view) {
    const arena_player *own = fw_client_player_fields(client);
    const fw_client_entity *watched = own ? fw_client_find_entity(client, own->watched) : NULL;
    if (!watched || !watched->is_player) {
        return;
    }
    // Over the shoulder, so that the head does not hide what they aim at.
    fw_angles angles = {0.8f * watched->pose.angles.pitch + 6, watched->pose.angles.yaw, 0};
    fw_axes axes = fw_angles_to_axes(angles);
    fw_vec3 neck = fw_add(watched->pose.origin, fw_v3(0, 0, fw_max(watched->height - 10, 2 * CAMERA_RADIUS)));
    fw_vec3 behind = fw_rotate(&axes, fw_v3(-CHASE_DISTANCE, -20, 14));
    view->eye = (fw_pose){as_far_as(client, neck, fw_add(neck, behind)), angles};
}

// It overshoots a little, and settles.
static float growth(float share) {
    float left = 1 - fw_clamp(share, 0, 1);
    return 1 + left * left * (1.7f - 2.7f * left);
}

static void draw_pickup(fw_client *client, pickup *own, double now) {
    const fw_client_entity *entity = fw_client_find_entity(client, own->entity);
    const arena_item *item = entity ? entity->data : NULL;
    if (!item) {
        return;
    }
    own->return_time = item->present && !own->is_present ? now : own->return_time;
    own->is_present = item->present;
    float scale = growth((float)(now - own->return_time) / GROWING_SECONDS);
    if (!item->present || scale < 0.01f) {
        return;
    }
    // Those in a row make a wave.
    fw_vec3 place = entity->pose.origin;
    float turn = (float)fmod(100 * now, 360) + 0.4f * (place.x + place.y), rise, unused;
    fw_sin_cos(2 * turn, &rise, &unused);
    fw_drawn_model model = {
        item->look, {fw_add(place, fw_v3(0, 0, 2.5f * rise)), {.yaw = fw_wrap_angle(turn)}}, .scale = scale};
    if (item->kind == ARENA_WEAPON) {
        // A weapon's origin is its grip, and it should turn about its middle.
        model.scale *= 1.2f;
        model.pose.angles.pitch = -15;
        model.pose.origin =
            fw_add_scaled(model.pose.origin, fw_angles_to_axes(model.pose.angles).forward, -8 * model.scale);
    }
    fw_draw_model(client, &model);
}

// So that no file is read in the middle of a fight.
static void load_models(fw_client *client) {
    for (int weapon = 0; weapon < ARENA_WEAPON_COUNT; weapon++) {
        fw_clip_seconds(client, arena_weapon_of(weapon)->model, "fire");
    }
    fw_clip_seconds(client, "models/player.gltf", "fire");
}

void arena_models_think(arena_models *self, fw_client *client) {
    if (!self->has_loaded) {
        self->has_loaded = true;
        load_models(client);
    }
    double now = game_seconds(client);
    for (int i = 0; i < self->pickup_count; i++) {
        draw_pickup(client, &self->pickups[i], now);
    }
    arena_view_model_draw(&self->view_model, client, now);
}

// A wall behind the watched player has pushed the camera into them.
static bool fills_view(const fw_client *client, const fw_client_entity *player) {
    const arena_player *own = fw_client_player_fields(client);
    fw_vec3 way = fw_sub(fw_client_view(client).eye.origin, player->pose.origin);
    return own && fw_entity_equal(own->watched, player->entity) && hypotf(way.x, way.y) < NEAREST_CAMERA && way.z > 0 &&
           way.z < player->height + NEAREST_CAMERA / 2;
}

void arena_models_figure(arena_models *self, fw_client *client, const fw_client_entity *player, fw_figure *figure) {
    const arena_player *fields = player->data;
    fw_drawn_model *body = &figure->body;
    if (player->team == ARENA_SPECTATORS || fills_view(client, player)) {
        body->model = NULL;
        return;
    }
    body->color = arena_color_of(fw_client_player_info(client, player->entity));
    figure->held_model = fields && !player->dead && !fields->unarmed ? arena_weapon_of(fields->weapon)->model : NULL;
    double shot_time = player->entity.index < RECOIL_LIMIT ? self->shot_times[player->entity.index] : 0;
    float since_shot = (float)(game_seconds(client) - shot_time);
    if (shot_time > 0 && !player->dead && since_shot < RECOIL_SECONDS) {
        body->layers[body->layer_count++] = (fw_animation_layer){"fire", since_shot, .weight = 1, .adds = true};
    }
}
