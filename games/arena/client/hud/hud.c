// Hands events to the HUD's parts, and says which of them are drawn when.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/hud/parts.h"

// The clock starts here, so that whatever has the time 0 has run out.
#define FIRST_TIME 1000.0

arena_hud *arena_hud_create(void) {
    arena_hud *self = calloc(1, sizeof *self);
    if (!self) {
        abort();
    }
    self->now = FIRST_TIME;
    return self;
}

void arena_hud_set_up(arena_hud *self, fw_console *console) {
    const uint32_t flags = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER;
    self->hints = fw_add_convar(
        console, &(fw_convar_desc){"hud_hints", "1", "Show the keys in the first seconds of play", flags, .max = 1});
    self->speedometer = fw_add_convar(
        console, &(fw_convar_desc){"hud_speedometer", "0", "Show your speed outside timed runs too", flags, .max = 1});
}

void arena_hud_destroy(arena_hud *self) {
    free(self);
}

void arena_hud_forget_map(arena_hud *self) {
    self->memory = (arena_hud_memory){0};
}

void arena_hud_hear(arena_hud *self, fw_client *client, const fw_game_event *event) {
    if (strcmp(event->name, "player_hurt") == 0) {
        arena_hear_hurt(self, client, event);
    } else if (strcmp(event->name, "player_say") == 0) {
        fw_client_play_sound(client, &(fw_sound){"ui/chat", .everywhere = true, .volume = 0.5f});
    } else if (strcmp(event->name, "player_spawn") == 0 && fw_entity_equal(event->entity, self->memory.me)) {
        self->memory.own_death = (arena_kill){0};
    } else if (strcmp(event->name, ARENA_EVENT_KILL) == 0) {
        arena_hear_kill(self, client, event);
    } else if (strcmp(event->name, ARENA_EVENT_PICKUP) == 0) {
        arena_hear_pickup(self, event);
    } else if (strcmp(event->name, ARENA_EVENT_FINISH) == 0) {
        arena_hear_finish(self, event);
    }
}

void arena_hud_see_buttons(arena_hud *self, uint32_t buttons) {
    self->wants_scores = buttons & FW_BUTTON_SCORE;
}

void arena_hud_update(arena_hud *self, const fw_client *client, float dt) {
    const fw_player *player = fw_client_player(client);
    self->now += dt;
    if (player) {
        self->memory.me = player->entity;
        self->seconds_played += dt;
    }
}

// It is looked for only until it is found, since a map may have thousands of entities.
static const arena_match *find_match(arena_hud_memory *memory, const fw_client *client) {
    const fw_client_entity *entity = fw_client_find_entity(client, memory->match);
    for (entity = entity ? entity : fw_client_next_entity(client, NULL); entity;
         entity = fw_client_next_entity(client, entity)) {
        if (entity->data && strcmp(entity->classname, "arena_match") == 0) {
            memory->match = entity->entity;
            return entity->data;
        }
    }
    return NULL;
}

static void draw_own_state(const arena_hud *self, const arena_hud_frame *frame) {
    bool is_run = frame->match->mode == ARENA_TIMED_RUN;
    const fw_convar *crosshair = fw_client_convar(frame->client, "crosshair");
    if (!crosshair || fw_convar_bool(crosshair)) {
        arena_draw_crosshair(frame);
    }
    arena_draw_target_name(frame);
    arena_draw_pickups(frame);
    if (!is_run || fw_client_health(frame->client) < frame->player->max_health) {
        arena_draw_vitals(frame);
    }
    if (!frame->fields->unarmed) {
        arena_draw_weapons(frame);
    }
    if (is_run) {
        arena_draw_run_timer(frame);
    }
    if (is_run || fw_convar_bool(self->speedometer)) {
        arena_draw_speedometer(frame);
    }
}

void arena_hud_draw(arena_hud *self, fw_client *client, fw_hud *hud) {
    fw_hud_hide_crosshair(hud);
    const fw_player *player = fw_client_player(client);
    const arena_hud_frame frame = {
        .hud = hud,
        .client = client,
        .memory = &self->memory,
        .player = player,
        .fields = fw_client_player_fields(client),
        .info = player ? fw_client_player_info(client, player->entity) : NULL,
        .match = find_match(&self->memory, client),
        .now = self->now,
        .width = fw_hud_width(hud),
    };
    if (!player || !frame.fields || !frame.info || !frame.match) {
        return;
    }
    arena_draw_damage(&frame);
    if (self->wants_scores || frame.match->is_over) {
        arena_draw_scoreboard(&frame);
        return;
    }
    if (frame.info->team == ARENA_SPECTATORS) {
        arena_draw_spectator_note(&frame);
    } else if (player->move.dead) {
        arena_draw_death_note(&frame);
    } else if (fw_entity_is_none(player->camera)) {
        draw_own_state(self, &frame);
    }
    arena_draw_hit_marker(&frame);
    arena_draw_feed(&frame);
    arena_draw_notices(&frame);
    float top = arena_draw_standing(&frame);
    if (fw_convar_bool(self->hints)) {
        arena_draw_hints(&frame, top, self->seconds_played);
    }
}
