#include "client/client.h"

#include <stdlib.h>

#include "client/effects.h"
#include "client/hud.h"
#include "client/models.h"

#define LEAST_REWIND 0.1 // Seconds

static arena_client *self_of(const fw_client *client) {
    return fw_client_user(client);
}

static void change_map(fw_client *client) {
    self_of(client)->time = 0;
    arena_hud_forget_map(self_of(client)->hud);
    arena_effects_reset(self_of(client)->effects);
    arena_models_map_changed(self_of(client)->models);
}

static void hear(fw_client *client, const fw_game_event *event) {
    arena_hud_hear(self_of(client)->hud, client, event);
    arena_effects_event(self_of(client)->effects, client, event);
    arena_models_event(self_of(client)->models, client, event);
}

// After a seek in a demo, what was heard has yet to happen.
static void notice_rewind(fw_client *client) {
    arena_client *self = self_of(client);
    double now = fw_client_tick(client) * fw_client_tick_interval(client);
    if (now < self->time - LEAST_REWIND) {
        arena_hud_forget_map(self->hud);
        arena_models_rewind(self->models);
    }
    self->time = now;
}

static void think(fw_client *client, float dt) {
    notice_rewind(client);
    arena_effects_think(self_of(client)->effects, client, dt);
    arena_models_think(self_of(client)->models, client);
}

static void hear_of_entity(fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    arena_models_entity(self_of(client)->models, client, entity, news);
}

static void dress_figure(fw_client *client, const fw_client_entity *player, fw_figure *figure) {
    arena_models_figure(self_of(client)->models, client, player, figure);
}

static void see_buttons(fw_client *client, uint32_t buttons) {
    arena_hud_see_buttons(self_of(client)->hud, buttons);
}

static void update_hud(fw_client *client, float dt) {
    arena_hud_update(self_of(client)->hud, client, dt);
}

static void draw_hud(fw_client *client, fw_hud *hud) {
    arena_hud_draw(self_of(client)->hud, client, hud);
}

fw_client_hooks arena_client_create(void) {
    arena_client *self = calloc(1, sizeof *self);
    if (!self) {
        abort();
    }
    self->hud = arena_hud_create();
    self->effects = arena_effects_create();
    self->models = arena_models_create();
    return (fw_client_hooks){
        .user = self,
        .map_changed = change_map,
        .event = hear,
        .view = arena_models_view,
        .think = think,
        .entity = hear_of_entity,
        .figure = dress_figure,
        .hud_input = see_buttons,
        .hud_update = update_hud,
        .hud_draw = draw_hud,
    };
}

void arena_client_set_up(arena_client *self, fw_console *console) {
    arena_hud_set_up(self->hud, console);
}

void arena_client_destroy(arena_client *self) {
    arena_hud_destroy(self->hud);
    free(self->effects);
    arena_models_destroy(self->models);
    free(self);
}
