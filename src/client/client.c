// The client's life, and what a game may ask of it.
#include "client/client.h"

#include "console/mistakes.h"
#include "hud/hud.h"

static void add_convars(struct fw_client_convars *convars, fw_console *console) {
    const uint32_t saved = FW_CVAR_ARCHIVE;
    const uint32_t saved_whole = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER;
    const struct {
        fw_convar **convar;
        fw_convar_desc desc;
    } table[] = {
        {&convars->fov,
         {"fov", "90", "Degrees across a 4:3 picture; a wider window sees more", saved, .min = 10, .max = 150}},
        {&convars->smooth_stairs, {"cl_smoothstairs", "1", "Ease the view up and down steps", saved_whole, .max = 1}},
        {&convars->smooth, {"cl_smooth", "1", "Fade prediction errors out instead of jumping", saved_whole, .max = 1}},
        {&convars->smooth_time, {"cl_smoothtime", "0.1", "Seconds that this takes", saved, .min = 0.01, .max = 2}},
        {&convars->show_error, {"cl_showerror", "0", "Print each prediction error", FW_CVAR_INTEGER, .max = 2}},
        {&convars->draw_hud,
         {"cl_drawhud", "1", "Show the HUD, the crosshair and the chat", FW_CVAR_INTEGER, .max = 1}},
        {&convars->interp,
         {"cl_interp", "0", "Others are drawn at least so many seconds behind their snapshots",
          saved | FW_CVAR_USERINFO, .max = 0.5}},
        {&convars->interp_ratio,
         {"cl_interp_ratio", "2", "And at least so many snapshots, to which jitter adds", saved | FW_CVAR_USERINFO,
          .min = 1, .max = 5}},
        {&convars->extrapolate,
         {"cl_extrapolate_amount", "0.25", "Seconds that others move on for when no snapshot comes", saved,
          .max = 0.25}},
        {&convars->command_rate,
         {"cl_cmdrate", "0", "Packets of commands a second; 0 is one each tick", saved | FW_CVAR_USERINFO,
          .max = 1000}},
        {NULL,
         {"cl_updaterate", "0", "Snapshots a second from a remote server; 0 is one each tick", saved | FW_CVAR_USERINFO,
          .max = 1000}},
        {NULL,
         {"cl_lagcompensation", "1", "Have your shots judged by what you saw", FW_CVAR_USERINFO | FW_CVAR_INTEGER,
          .max = 1}},
        {NULL,
         {"rate", "786432", "Most bytes a second from a remote server; the local link has no limit",
          saved_whole | FW_CVAR_USERINFO, .min = 1000, .max = 1e8}},
    };
    for (size_t i = 0; i < FW_COUNT(table); i++) {
        fw_convar *convar = fw_add_convar(console, &table[i].desc);
        if (table[i].convar) {
            *table[i].convar = convar;
        }
    }
}

fw_client *fw_client_create(const fw_client_desc *desc) {
    fw_client *client = FW_NEW(FW_MEM_CLIENT, fw_client);
    client->desc = *desc;
    fw_controls_start(&client->controls, desc->console);
    add_convars(&client->convars, desc->console);
    fw_add_actor_convars(&client->actor_convars, desc->console);
    fw_hearing_start(&client->hearing, desc->console);
    fw_shown_effects_start(&client->effects, desc->console);
    return client;
}

static void free_map(fw_client_map *map) {
    fw_mirror_free(&map->mirror);
    fw_actors_free(&map->actors);
    fw_parcels_free(&map->inbox.messages);
    fw_parcels_free(&map->inbox.payloads);
    fw_array_free(&map->inbox.arrivals);
    fw_snapshot_free(&map->snapshot);
    fw_array_free(&map->stamps);
    fw_array_free(&map->roster);
    fw_array_free(&map->effects);
    fw_event_list_free(&map->temporary_events);
    fw_event_list_free(&map->later_events);
    fw_array_free(&map->event_stamps);
    fw_array_free(&map->world_message);
    fw_free(map->history.ring);
    fw_prediction_free(&map->prediction);
}

void fw_client_destroy(fw_client *client) {
    fw_stop_recording(client);
    free_map(&client->map);
    fw_array_free(&client->scratch);
    fw_event_list_free(&client->heard);
    fw_hearing_free(&client->hearing);
    fw_shown_effects_reset(&client->effects, NULL);
    fw_array_free(&client->debug.shapes);
    fw_array_free(&client->server_debug.shapes);
    fw_array_free(&client->scene_boxes);
    fw_array_free(&client->scene_lines);
    fw_array_free(&client->scene_labels);
    fw_free(client);
}

void fw_client_start_map(fw_client *client, const fw_level *level, const fw_collision *collision) {
    fw_record_end_of_map(client);
    free_map(&client->map);
    client->map = (fw_client_map){.level = level, .collision = collision};
    fw_hearing_reset(&client->hearing);
    fw_shown_effects_reset(&client->effects, level);
    if (client->hud) {
        fw_hud_forget_map(client->hud);
    }
    client->debug.shapes.count = client->server_debug.shapes.count = 0;
    if (client->desc.hooks->map_changed) {
        client->desc.hooks->map_changed(client);
    }
}

void fw_client_set_channel(fw_client *client, fw_channel *channel) {
    client->channel = channel;
}

void fw_client_tell_stage(fw_client *client, fw_frame_stage stage) {
    if (client->desc.hooks->frame_stage) {
        client->desc.hooks->frame_stage(client, stage);
    }
}

void fw_client_tell_news(void *client, const fw_client_entity *entity, fw_entity_news news) {
    const fw_client_hooks *hooks = ((fw_client *)client)->desc.hooks;
    if (news == FW_ENTITY_ENTERED) {
        fw_hear_entity(client, entity);
    }
    fw_note_placed_effect(client, entity, news);
    if (hooks->entity) {
        hooks->entity(client, entity, news);
    }
}

const char *fw_client_fault(const fw_client *client) {
    return *client->map.fault.message ? client->map.fault.message : NULL;
}

double fw_client_tick_rate(const fw_client *client) {
    return client->map.info.tick_rate;
}

bool fw_client_is_playing(const fw_client *client) {
    return client->map.prediction.shown.exists;
}

fw_client_stats fw_client_stats_of(const fw_client *client) {
    fw_client_stats stats = client->stats;
    stats.pending_commands = client->map.history.made - client->map.history.answered;
    for (const fw_client_entity *entity = NULL; (entity = fw_client_next_entity(client, entity));) {
        stats.entities++;
    }
    return stats;
}

void *fw_client_user(const fw_client *client) {
    return client->desc.hooks->user;
}

const fw_convar *fw_client_convar(const fw_client *client, const char *name) {
    return fw_expect_convar(client->desc.console, name);
}

const fw_player *fw_client_player(const fw_client *client) {
    return client->map.poses_valid ? &client->map.prediction.player : NULL;
}

const void *fw_client_player_fields(const fw_client *client) {
    return client->map.poses_valid ? client->map.prediction.fields : NULL;
}

int fw_client_health(const fw_client *client) {
    return client->map.prediction.confirmed.health;
}

const fw_client_entity *fw_client_find_entity(const fw_client *client, fw_entity entity) {
    const fw_client_map *map = &client->map;
    if (!map->poses_valid || fw_entity_is_none(entity)) {
        return NULL;
    }
    const fw_mirrored *found = fw_mirror_find(&map->mirror, entity);
    for (uint32_t i = 0; !found && i < map->prediction.shown_flight_count; i++) {
        if (fw_entity_equal(map->prediction.shown_flights[i].entity, entity)) {
            return &map->prediction.shown_flights[i];
        }
    }
    return found ? &found->shown : NULL;
}

// The own projectiles come first.
const fw_client_entity *fw_client_next_entity(const fw_client *client, const fw_client_entity *previous) {
    const fw_client_map *map = &client->map;
    const fw_client_entity *flights = map->prediction.shown_flights;
    uintptr_t flight = previous ? ((uintptr_t)previous - (uintptr_t)flights) / sizeof *flights + 1 : 0;
    if (!map->poses_valid) {
        return NULL;
    }
    if (flight < map->prediction.shown_flight_count) {
        return &flights[flight];
    }
    uint32_t first = previous && flight > FW_PROJECTILE_LIMIT ? ((const fw_mirrored *)previous)->object + 1 : 0;
    for (uint32_t i = first; i < map->mirror.by_object.count; i++) {
        const fw_mirrored *entity = map->mirror.by_object.items[i];
        if (entity && entity->kind != FW_LAYOUT_PROJECTILE) {
            return &entity->shown;
        }
    }
    return NULL;
}

const fw_player_info *fw_client_next_player(const fw_client *client, const fw_player_info *previous) {
    for (uint32_t i = previous ? previous->entity.index + 1 : 0; i < client->map.roster.count; i++) {
        if (!fw_entity_is_none(client->map.roster.items[i].entity)) {
            return &client->map.roster.items[i];
        }
    }
    return NULL;
}

void fw_client_command(fw_client *client, const char *text) {
    fw_console_queue(client->desc.console, text);
}

fw_debug_draw *fw_client_debug_draw(fw_client *client) {
    return &client->debug;
}
