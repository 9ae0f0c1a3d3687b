// What the engine's own events sound like. They are chosen here, so they add nothing to the wire.
#include "base/hash.h"
#include "client/client.h"
#include "entity/sounds.h"
#include "hud/hud.h"
#include "level/surface_kinds.h"

// Units a second at which each is loudest.
#define RUNNING_SPEED 320.0f
#define HARD_LANDING 600.0f
#define HARD_IMPACT 500.0f
// A slower one is a player settling where they were put.
#define SOFTEST_LANDING 50.0f
// Kilograms. What is heavier sounds deeper.
#define USUAL_MASS 30.0f

// For each kind of surface, the names of its built-in sounds.
static const struct {
    const char *step, *impact;
} surface_sounds[FW_KIND_COUNT] = {
    [FW_KIND_STONE] = {"step/stone", "impact/stone"}, [FW_KIND_METAL] = {"step/metal", "impact/metal"},
    [FW_KIND_WOOD] = {"step/wood", "impact/wood"},    [FW_KIND_GLASS] = {"step/stone", "impact/glass"},
    [FW_KIND_DIRT] = {"step/dirt", "impact/soft"},    [FW_KIND_FLESH] = {"step/dirt", "impact/soft"},
    [FW_KIND_PLASTIC] = {"step/wood", "impact/wood"}, [FW_KIND_RUBBER] = {"step/dirt", "impact/soft"},
    [FW_KIND_ICE] = {"step/stone", "impact/glass"},
};

static uint32_t whole_value(float value, uint32_t limit) {
    return value >= 0 && value < (float)limit ? (uint32_t)value : 0;
}

// So that no two in a row are quite alike.
static float varied_pitch(const fw_client *client) {
    return fw_random_between(&(fw_random){client->hearing.last_id}, 0.94f, 1.06f);
}

static void play_at_player(fw_client *client, const fw_game_event *event, const char *name, float volume) {
    fw_hear_sound(client,
                  &(fw_sound){name, event->entity, fw_add(event->origin, fw_v3(0, 0, 24)), .volume = volume,
                              .pitch = varied_pitch(client), .radius = FW_STEP_RADIUS},
                  FW_ROUTE_TEMPORARY);
}

static void play_step(fw_client *client, const fw_game_event *event, float volume) {
    uint32_t flags = whole_value(event->values[1], 1 << 16);
    uint32_t contents =
        fw_space_contents(&client->map.mirror.space, fw_add(event->origin, fw_v3(0, 0, 1)), &(fw_trace_filter){0});
    fw_surface_kind kind = flags & FW_SURFACE_LADDER ? FW_KIND_METAL : fw_surface_kind_of(event->text, flags);
    if (!(flags & FW_SURFACE_NO_STEPS)) {
        play_at_player(client, event, contents & FW_MASK_LIQUID ? "step/water" : surface_sounds[kind].step, volume);
    }
}

static void play_movement(fw_client *client, const fw_game_event *event) {
    float speed = event->values[0];
    if (strcmp(event->name, "footstep") == 0) {
        play_step(client, event, 0.5f * fw_clamp(speed / RUNNING_SPEED, 0.3f, 1));
    } else if (strcmp(event->name, "jump") == 0) {
        play_at_player(client, event, "player/jump", 0.4f);
    } else if (strcmp(event->name, "land") == 0 && speed > SOFTEST_LANDING) {
        float force = fw_clamp(speed / HARD_LANDING, 0.1f, 1);
        play_step(client, event, 0.3f + 0.5f * force);
        if (force > 0.3f) {
            play_at_player(client, event, "player/land", force);
        }
    }
}

// Its values are the speed, the kinds of the two surfaces, and the mass.
static void play_impact(fw_client *client, const fw_game_event *event) {
    float mass = event->values[3] > 0 ? event->values[3] : USUAL_MASS;
    fw_hear_sound(client,
                  &(fw_sound){surface_sounds[whole_value(event->values[1], FW_KIND_COUNT)].impact,
                              .origin = event->origin, .volume = fw_clamp(event->values[0] / HARD_IMPACT, 0.1f, 1),
                              .pitch = varied_pitch(client) * fw_clamp(powf(USUAL_MASS / mass, 0.12f), 0.7f, 1.4f)},
                  FW_ROUTE_TEMPORARY);
}

static void play_event(fw_client *client, const fw_game_event *event) {
    if (strcmp(event->name, "impact") == 0 && event->values[0] > 0) {
        play_impact(client, event);
    } else if (strcmp(event->name, "player_death") == 0) {
        play_at_player(client, event, "player/death", 0.9f);
    } else if (strcmp(event->name, "player_hurt") == 0 && event->values[0] > 0 && event->values[1] > 0) {
        // Damage may come in every tick, and one voice cannot cry twice at once.
        for (uint32_t i = 0; i < client->hearing.sources.count; i++) {
            if (fw_entity_equal(client->hearing.tracks.items[i].entity, event->entity) &&
                strcmp(client->hearing.sources.items[i].name, "player/hurt") == 0) {
                return;
            }
        }
        play_at_player(client, event, "player/hurt", 0.7f);
    } else if (fw_convar_bool(client->hearing.footsteps)) {
        play_movement(client, event);
    }
}

void fw_client_hear_event(fw_client *client, const fw_game_event *event) {
    fw_sound_route route = event->temporary ? FW_ROUTE_TEMPORARY : FW_ROUTE_RELIABLE;
    if (strcmp(event->name, FW_SOUND_EVENT) == 0) {
        fw_sound sound = fw_sound_of_event(event);
        fw_hear_sound(client, &sound, route);
        return;
    }
    if (strcmp(event->name, FW_SOUND_CHANGE_EVENT) == 0) {
        fw_sound change = fw_sound_change_of_event(event);
        fw_hear_change(&client->hearing, &change, route);
        return;
    }
    if (client->hearing.is_on && fw_client_is_playing(client)) {
        play_event(client, event);
    }
    if (client->hud) {
        fw_hud_hear_event(client->hud, event);
    }
    fw_client_show_event(client, event);
    if (client->desc.hooks->event) {
        client->desc.hooks->event(client, event);
    }
}
