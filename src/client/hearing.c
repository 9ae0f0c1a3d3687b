#include "base/text.h"
#include "client/client.h"
#include "entity/sounds.h"

enum {
    OWN_SOUND_LIMIT = 512, // Of all but the server's loops
    FIRST_MEASURES_PER_FRAME = 16,
};
// Seconds that a wall takes to come between, and units a second.
#define MUFFLING_TIME 0.15f
#define FASTEST 4000.0f

void fw_hearing_start(fw_hearing *hearing, fw_console *console) {
    hearing->footsteps =
        fw_add_convar(console, &(fw_convar_desc){"cl_footsteps", "1", "Play footsteps, jumps and landings",
                                                 FW_CVAR_INTEGER, .max = 1});
    hearing->show = fw_add_convar(console, &(fw_convar_desc){"snd_show", "0", "Label the sounds that are in earshot",
                                                             FW_CVAR_INTEGER | FW_CVAR_CHEAT, .max = 1});
}

void fw_hearing_free(fw_hearing *hearing) {
    fw_array_free(&hearing->sources);
    fw_array_free(&hearing->tracks);
}

void fw_hearing_reset(fw_hearing *hearing) {
    hearing->sources.count = hearing->tracks.count = 0;
    hearing->probe = (fw_room_probe){0};
    hearing->scape = (fw_soundscape){0};
    hearing->has_ears = false;
}

static void drop_ended(fw_hearing *hearing) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hearing->sources.count; i++) {
        if (!hearing->sources.items[i].has_ended && kept++ != i) {
            hearing->sources.items[kept - 1] = hearing->sources.items[i];
            hearing->tracks.items[kept - 1] = hearing->tracks.items[i];
        }
    }
    hearing->sources.count = hearing->tracks.count = kept;
}

static fw_sound_source *add_source(fw_hearing *hearing, fw_sound_track track) {
    fw_array_push(&hearing->tracks, FW_MEM_SOUND, track);
    fw_array_push(&hearing->sources, FW_MEM_SOUND, (fw_sound_source){.id = ++hearing->last_id, .radius = 1});
    return &hearing->sources.items[hearing->sources.count - 1];
}

// Source marks music with '#'.
static void describe(fw_sound_source *source, const fw_sound *sound) {
    if (!*source->name) {
        fw_copy_text(source->name, sizeof source->name, sound->name);
        source->is_music = *sound->name == '#' || fw_name_contains(sound->name, "music/");
    }
    source->repeat = sound->repeat;
    source->origin = sound->origin;
    source->pitch = sound->pitch;
    source->radius = sound->radius;
    source->priority = sound->priority;
}

// Past the limit the oldest of the lowest priority gives way, unless that is above the newcomer's.
static bool make_room(fw_hearing *hearing, int priority) {
    uint32_t count = 0;
    fw_sound_source *weakest = NULL;
    for (uint32_t i = 0; i < hearing->sources.count; i++) {
        fw_sound_source *source = &hearing->sources.items[i];
        if (hearing->tracks.items[i].route != FW_ROUTE_STATE) {
            count++;
            bool plays_once = source->repeat == FW_SOUND_ONCE;
            weakest = plays_once && (!weakest || source->priority < weakest->priority) ? source : weakest;
        }
    }
    if (count >= OWN_SOUND_LIMIT && weakest && weakest->priority <= priority) {
        weakest->has_ended = true;
        drop_ended(hearing);
        return true;
    }
    return count < OWN_SOUND_LIMIT;
}

fw_sound_source *fw_hear_sound(fw_client *client, const fw_sound *sound, fw_sound_route route) {
    fw_hearing *hearing = &client->hearing;
    fw_sound whole = fw_whole_sound(sound);
    if (!hearing->is_on || !fw_is_sound_name(whole.name) || !make_room(hearing, whole.priority)) {
        return NULL;
    }
    fw_sound_source *source =
        add_source(hearing, (fw_sound_track){route, .entity = whole.entity, .everywhere = whole.everywhere,
                                             .volume = whole.volume, .fade = whole.fade});
    describe(source, &whole);
    return source;
}

static float volume_of(const fw_sound_track *track) {
    float share = track->faded < track->fade ? track->faded / track->fade : 1;
    return track->old_volume + (track->volume - track->old_volume) * share;
}

static bool is_named(const fw_hearing *hearing, uint32_t number, const fw_sound *sound, fw_sound_route route) {
    const fw_sound_track *track = &hearing->tracks.items[number];
    return track->route == route && fw_entity_equal(track->entity, sound->entity) &&
           fw_name_equal(hearing->sources.items[number].name, sound->name);
}

void fw_hear_change(fw_hearing *hearing, const fw_sound *change, fw_sound_route route) {
    for (uint32_t i = 0; i < hearing->sources.count; i++) {
        fw_sound_track *track = &hearing->tracks.items[i];
        if (!is_named(hearing, i, change, route)) {
            continue;
        }
        if (change->volume > 0) {
            hearing->sources.items[i].pitch = change->pitch;
        }
        if (change->volume != track->volume || change->volume == 0) {
            track->old_volume = volume_of(track);
            track->volume = change->volume;
            track->fade = change->fade;
            track->faded = 0;
        }
    }
}

void fw_client_play_sound(fw_client *client, const fw_sound *sound) {
    fw_hearing *hearing = &client->hearing;
    fw_sound whole = fw_whole_sound(sound);
    for (uint32_t i = 0; i < hearing->sources.count && whole.repeat != FW_SOUND_ONCE; i++) {
        const fw_sound_source *source = &hearing->sources.items[i];
        if (source->repeat != FW_SOUND_ONCE && !source->has_ended && is_named(hearing, i, &whole, FW_ROUTE_CLIENT) &&
            (!fw_entity_is_none(whole.entity) || fw_vec3_equal(source->origin, whole.origin))) {
            fw_hear_change(hearing, &whole, FW_ROUTE_CLIENT);
            return;
        }
    }
    fw_hear_sound(client, &whole, FW_ROUTE_CLIENT);
}

void fw_client_stop_sound(fw_client *client, fw_entity entity, const char *name, float fade) {
    fw_sound change = fw_whole_sound(&(fw_sound){name, entity, .fade = fade});
    change.volume = 0;
    fw_hear_change(&client->hearing, &change, FW_ROUTE_CLIENT);
}

static const fw_sound_loop *loop_of(const fw_client *client, fw_entity entity) {
    const fw_mirrored *found = fw_mirror_find(&client->map.mirror, entity);
    return found && fw_is_sound_loop(found->type) ? found->data : NULL;
}

void fw_hear_entity(fw_client *client, const fw_client_entity *entity) {
    fw_hearing *hearing = &client->hearing;
    if (!loop_of(client, entity->entity)) {
        return;
    }
    uint32_t count = 0;
    bool is_known = false;
    for (uint32_t i = 0; i < hearing->tracks.count; i++) {
        const fw_sound_track *track = &hearing->tracks.items[i];
        if (track->route == FW_ROUTE_STATE) {
            hearing->sources.items[i].has_ended |= !loop_of(client, track->loop);
            count += !hearing->sources.items[i].has_ended;
            is_known |= fw_entity_equal(track->loop, entity->entity);
        }
    }
    drop_ended(hearing);
    if (!is_known && count < FW_SOUND_LOOP_LIMIT) {
        add_source(hearing, (fw_sound_track){FW_ROUTE_STATE, .loop = entity->entity});
    }
}

void fw_hush(fw_hearing *hearing, bool with_loops) {
    for (uint32_t i = 0; i < hearing->sources.count; i++) {
        hearing->sources.items[i].has_ended |= hearing->tracks.items[i].route != FW_ROUTE_STATE;
        hearing->tracks.items[i].is_muted |= with_loops;
    }
    drop_ended(hearing);
}

// A loop keeps the time at which others are drawn.
static void follow_loop(const fw_client *client, fw_sound_source *source, fw_sound_track *track) {
    const fw_client_map *map = &client->map;
    const fw_sound_loop *loop = loop_of(client, track->loop);
    if (!loop) {
        source->has_ended = true;
        return;
    }
    fw_sound sound = fw_whole_sound(&(fw_sound){
        .name = loop->name,
        .origin = loop->place,
        .pitch = loop->pitch,
        .radius = loop->radius,
        .priority = loop->priority,
        .repeat = loop->repeat == FW_SOUND_AS_MARKED ? FW_SOUND_AS_MARKED : FW_SOUND_LOOP,
    });
    describe(source, &sound);
    fw_copy_text(source->intro, sizeof source->intro, loop->intro);
    source->is_music |= loop->is_music;
    track->entity = fw_mirror_find(&map->mirror, track->loop)->shown.parent;
    track->everywhere = loop->everywhere;

    double tick = (double)map->seen.from + (double)(map->seen.to - map->seen.from) * map->seen.fraction;
    source->age = fmax(0, (tick - (double)loop->start_tick) / map->info.tick_rate);
    bool is_for_us =
        fw_entity_is_none(loop->recipient) || fw_entity_equal(loop->recipient, map->prediction.player.entity);
    source->volume = is_for_us && !track->is_muted ? fw_loop_volume_at(loop, tick, map->info.tick_rate) : 0;
}

static void follow_fade(fw_sound_source *source, fw_sound_track *track, float dt) {
    source->volume = volume_of(track);
    source->has_ended |= track->volume <= 0 && track->faded >= track->fade;
    source->age += dt;
    track->faded += dt;
}

static fw_vec3 within_reason(fw_vec3 velocity) {
    return fw_length(velocity) < FASTEST ? velocity : fw_v3(0, 0, 0);
}

static void place(const fw_client *client, fw_sound_source *source, fw_sound_track *track, bool is_in_own_head) {
    const fw_client_entity *entity = fw_client_find_entity(client, track->entity);
    bool is_own = is_in_own_head && fw_entity_equal(track->entity, client->map.prediction.player.entity);
    source->place = track->everywhere ? FW_SOUND_EVERYWHERE : is_own ? FW_SOUND_AT_THE_EARS : FW_SOUND_IN_THE_WORLD;
    source->velocity = entity ? within_reason(entity->velocity) : fw_v3(0, 0, 0);
    if (entity) {
        fw_pose pose = entity->pose;
        pose.angles = entity->is_player ? (fw_angles){0} : pose.angles;
        fw_bounds bounds = fw_bounds_at_pose(entity->bounds, pose);
        // What has lost its parent has no place of its own.
        bool has_place = fw_entity_is_none(entity->parent) || fw_client_find_entity(client, entity->parent);
        if (has_place && fw_vec3_is_finite(fw_bounds_center(bounds))) {
            source->origin = fw_bounds_center(bounds);
            track->extent = entity->is_player ? 0 : fw_distance(bounds.min, bounds.max) / 2;
        }
    }
}

// Whether they are the own player's.
static bool place_ears(fw_client *client) {
    fw_soundscape *scape = &client->hearing.scape;
    const fw_player *player = &client->map.prediction.player;
    client->hearing.has_ears = fw_client_is_playing(client) && fw_vec3_is_finite(client->camera.eye.origin);
    if (!client->hearing.has_ears) {
        return false;
    }
    scape->ears = client->camera.eye;
    const fw_client_entity *figure = fw_client_find_entity(client, player->entity);
    fw_vec3 eye = fw_add(figure ? figure->pose.origin : player->move.origin, fw_v3(0, 0, player->move.eye_height));
    bool are_own = fw_distance(scape->ears.origin, eye) < 2 * player->params.hull.width;
    scape->velocity = are_own ? within_reason(player->move.velocity) : fw_v3(0, 0, 0);
    scape->is_under_water =
        fw_space_contents(&client->map.mirror.space, scape->ears.origin, &(fw_trace_filter){0}) & FW_MASK_LIQUID;
    return are_own;
}

static void label(fw_client *client, const fw_sound_source *source, float falloff) {
    char name[FW_SOUND_NAME_SIZE];
    fw_copy_text(name, sizeof name, source->name);
    fw_make_printable(name);
    uint8_t clear = (uint8_t)(255 - 160 * source->obstruction);
    fw_debug_text(&client->debug, source->origin, (fw_color){255, clear, 64, 255}, 0, "%s %.2f", name,
                  source->volume * falloff);
}

fw_soundscape *fw_client_build_soundscape(fw_client *client, float dt) {
    fw_hearing *hearing = &client->hearing;
    fw_soundscape *scape = &hearing->scape;
    bool is_in_own_head = place_ears(client);
    int first_measures = 0;
    for (uint32_t i = 0; i < hearing->sources.count; i++) {
        fw_sound_source *source = &hearing->sources.items[i];
        fw_sound_track *track = &hearing->tracks.items[i];
        if (track->route == FW_ROUTE_STATE) {
            follow_loop(client, source, track);
        } else {
            follow_fade(source, track, dt);
        }
        place(client, source, track, is_in_own_head);
        float falloff = fw_sound_falloff(source, scape->ears.origin);
        if (source->place != FW_SOUND_IN_THE_WORLD || falloff <= 0 || !hearing->has_ears) {
            track->is_measured = false;
            source->obstruction = 0;
            continue;
        }
        if (!track->is_measured && first_measures++ < FIRST_MEASURES_PER_FRAME) {
            fw_measure_obstruction(&client->map.mirror.space, scape->ears.origin, source, track);
            source->obstruction = track->obstruction;
        }
        source->obstruction +=
            fw_clamp(track->obstruction - source->obstruction, -dt / MUFFLING_TIME, dt / MUFFLING_TIME);
        if (fw_convar_bool(hearing->show)) {
            label(client, source, falloff);
        }
    }
    drop_ended(hearing);
    scape->sources = hearing->sources.items;
    scape->source_count = hearing->sources.count;
    return scape;
}
