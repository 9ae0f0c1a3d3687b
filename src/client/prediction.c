// The own player: the server's last word on it, with the unanswered commands run over that.
#include "base/hash.h"
#include "client/client.h"
#include "entity/value.h"
#include "move/move.h"

// Units. A smaller error cannot be seen, and a larger one is a teleport.
#define LEAST_SMOOTHED 0.5f
#define MOST_SMOOTHED 64.0f

void fw_prediction_free(fw_prediction *prediction) {
    fw_free(prediction->confirmed_fields);
    fw_free(prediction->fields);
    fw_flights_free(&prediction->flights);
    fw_arena_free(&prediction->flight_data);
}

void fw_client_take_owner(fw_client *client, fw_version version) {
    fw_client_map *map = &client->map;
    fw_prediction *prediction = &map->prediction;
    const fw_entity_class *type = fw_find_class(client->desc.registry, "player");
    if (version.stamp < prediction->stamp) {
        return;
    }
    if (!prediction->fields) {
        prediction->fields = fw_alloc(FW_MEM_CLIENT, type->desc.size);
        prediction->confirmed_fields = fw_alloc(FW_MEM_CLIENT, type->desc.size);
        prediction->flight_data.tag = FW_MEM_CLIENT;
    }
    fw_owner_state *confirmed = &prediction->confirmed;
    bool is_player = fw_layout_at(fw_replica_schema(map->mirror.replica), version.layout)->type == type;
    fw_replica_unpack(map->mirror.replica, version, confirmed, is_player ? prediction->confirmed_fields : NULL);
    int64_t tick = fw_tick_of_stamp(map, version.stamp);
    if (confirmed->tick > tick || confirmed->tick < tick - FW_COMMAND_HISTORY) {
        confirmed->tick = tick;
    }
    prediction->stamp = version.stamp;
    prediction->is_stale = true;
}

static bool is_predicted(const fw_class_field *field) {
    return field->declarer && field->desc.kind == FW_FIELD_VALUE && (field->desc.flags & FW_PREDICTED);
}

static uint64_t hash_fields(uint64_t hash, const fw_entity_class *type, const void *data) {
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const fw_class_field *field = &type->fields.items[i];
        if (is_predicted(field)) {
            fw_value value = fw_load_value((const char *)data + field->desc.offset, field->desc.type);
            hash = fw_hash_field_value(hash, &value);
        }
    }
    return hash;
}

static uint64_t hash_projectile(uint64_t hash, const fw_entity_class *type, const fw_projectile *projectile) {
    return hash_fields(fw_hash_value(fw_hash_value(hash, projectile->pose), projectile->velocity), type,
                       projectile->data);
}

static uint64_t hash_player(const fw_client *client, const fw_move_state *move, const void *fields) {
    return hash_fields(fw_hash_move_state(FW_HASH_START, move), fw_find_class(client->desc.registry, "player"), fields);
}

static bool can_fly(const fw_mirrored *entity) {
    return entity->type && entity->type->desc.simulate;
}

static fw_projectile projectile_of(const fw_mirrored *entity) {
    const fw_projectile_state *state = &entity->state.projectile;
    return (fw_projectile){state->entity, entity->data, state->pose, state->velocity, state->age, false, state->model};
}

static uint64_t hash_confirmed(const fw_client *client) {
    const fw_prediction *prediction = &client->map.prediction;
    const fw_mirrored_list *projectiles = &client->map.mirror.projectiles;
    uint64_t hash = hash_player(client, &prediction->confirmed.player.move, prediction->confirmed_fields);
    for (uint32_t i = 0; i < projectiles->count; i++) {
        fw_projectile projectile = projectile_of(projectiles->items[i]);
        hash = can_fly(projectiles->items[i]) ? hash_projectile(hash, projectiles->items[i]->type, &projectile) : hash;
    }
    return hash;
}

static uint64_t hash_predicted(const fw_client *client) {
    const fw_prediction *prediction = &client->map.prediction;
    uint64_t hash = hash_player(client, &prediction->player.move, prediction->fields);
    for (uint32_t i = 0; i < prediction->flights.count; i++) {
        hash = hash_projectile(hash, prediction->flights.items[i].type, &prediction->flights.items[i].shared);
    }
    return hash;
}

static uint16_t mark_of(const fw_class_field *field, const void *data) {
    fw_value value = fw_load_value((const char *)data + field->desc.offset, field->desc.type);
    uint64_t hash = fw_hash_field_value(FW_HASH_START, &value);
    return (uint16_t)(hash ^ hash >> 32);
}

static void mark_fields(const fw_client *client, fw_field_marks *marks) {
    marks->count = 0;
    if (!fw_convar_bool(client->convars.show_error)) {
        return;
    }
    const fw_entity_class *type = fw_find_class(client->desc.registry, "player");
    for (uint32_t i = 0; i < type->fields.count && marks->count < FW_COUNT(marks->hashes); i++) {
        if (is_predicted(&type->fields.items[i])) {
            marks->hashes[marks->count++] = mark_of(&type->fields.items[i], client->map.prediction.fields);
        }
    }
}

// NULL if none is known to be.
static const char *wrong_field(const fw_client *client, const fw_field_marks *marks, const void *actual) {
    const fw_entity_class *type = fw_find_class(client->desc.registry, "player");
    for (uint32_t i = 0, mark = 0; i < type->fields.count && mark < marks->count; i++) {
        const fw_class_field *field = &type->fields.items[i];
        if (is_predicted(field) && marks->hashes[mark++] != mark_of(field, actual)) {
            return field->desc.member;
        }
    }
    return NULL;
}

// Whether the server's answer shows it or a replay does, one wrong guess counts once.
static void note_error(fw_client *client, const fw_pending_command *guess, const fw_move_state *actual,
                       const void *actual_fields) {
    client->map.prediction.was_wrong = true;
    client->stats.prediction_errors++;
    client->stats.last_error = fw_distance(guess->outcome.origin, actual->origin);
    if (fw_convar_bool(client->convars.show_error)) {
        bool moved_alike = fw_hash_move_state(0, &guess->outcome) == fw_hash_move_state(0, actual);
        const char *field = wrong_field(client, &guess->marks, actual_fields);
        const char *cause = guess->outcome.dead != actual->dead ? (actual->dead ? ", at a death" : ", at a respawn")
                            : field                             ? ", in the game's fields: "
                            : moved_alike                       ? ", in the game's fields or projectiles"
                                                                : "";
        fw_print("prediction error at command %u: %.3f units, %.3f units a second%s%s", guess->sent.command.number,
                 client->stats.last_error, fw_distance(guess->outcome.velocity, actual->velocity), cause,
                 field && guess->outcome.dead == actual->dead ? field : "");
    }
}

static void *copy_data(fw_prediction *prediction, const fw_entity_class *type, const void *data) {
    return type->desc.size ? memcpy(fw_arena_alloc(&prediction->flight_data, type->desc.size), data, type->desc.size)
                           : NULL;
}

static void rewind_to_confirmed(fw_client *client) {
    fw_client_map *map = &client->map;
    fw_prediction *prediction = &map->prediction;
    const fw_owner_state *confirmed = &prediction->confirmed;
    fw_player *player = &prediction->player;
    *player = confirmed->player;
    if (map->history.answered > 0) {
        player->command = fw_command_numbered(&map->history, map->history.answered)->sent.command;
        player->command.buttons = confirmed->player.command.buttons;
        fw_sanitize_command(&player->command);
    }
    if (client->channel) {
        player->view_angles = map->history.answered > 0 ? player->command.view_angles : confirmed->forced_view;
    }
    prediction->course = (fw_course){confirmed->tick, confirmed->view_serial, confirmed->forced_view,
                                     .carried_yaw = confirmed->carried_yaw};
    prediction->previous_eye = client->channel ? fw_player_eye(player) : confirmed->previous_eye;
    memcpy(prediction->fields, prediction->confirmed_fields, client->desc.player_hooks->size);
    prediction->flights.count = 0;
    fw_arena_reset(&prediction->flight_data);
    for (uint32_t i = 0; i < map->mirror.projectiles.count; i++) {
        const fw_mirrored *entity = map->mirror.projectiles.items[i];
        fw_flight *flight = can_fly(entity) ? fw_flights_add(&prediction->flights) : NULL;
        if (flight) {
            *flight = (fw_flight){projectile_of(entity), entity->type, fw_client_projectile_before(map, entity)};
            flight->shared.data = copy_data(prediction, entity->type, entity->data);
        }
    }
    fw_client_rewind_props(map);
    prediction->is_stale = false;
    prediction->timeline_is_ready = false;
}

// A step moves the feet at once. The eye is left behind by as much, to catch up over the next frames.
static void note_stairs(fw_client *client, int64_t ticks) {
    fw_prediction *prediction = &client->map.prediction;
    const fw_move_state *before = &prediction->shown.move;
    const fw_move_state *after = &prediction->player.move;
    float rise = after->origin.z - before->origin.z;
    float step = prediction->player.params.step_size;
    bool walked = fw_entity_is_none(prediction->player.camera) && fw_convar_bool(client->convars.smooth_stairs) &&
                  fw_entity_equal(before->ground, FW_WORLD_ENTITY) && fw_entity_equal(after->ground, FW_WORLD_ENTITY);
    // No slope that can be walked is this steep.
    float run = fw_length(fw_v3(after->origin.x - before->origin.x, after->origin.y - before->origin.y, 0));
    bool stepped = walked && fabsf(rise) > 1.05f * run + 0.5f && fabsf(rise) <= step + 1;
    prediction->stair_lag = stepped ? fw_clamp(prediction->stair_lag + rise, -step, step) : prediction->stair_lag;
    prediction->stair_rise = stepped && ticks == 1 ? rise : 0;
}

// Hands the view what it has not had yet: turns, a setting of its angles, and steps.
static void show(fw_client *client) {
    fw_prediction *prediction = &client->map.prediction;
    const fw_course *course = &prediction->course;
    const struct fw_shown_prediction *shown = &prediction->shown;
    fw_angles *angles = &client->controls.view_angles;
    float turn = fw_wrap_angle(course->carried_yaw - shown->carried_yaw);
    angles->yaw = fw_wrap_angle(angles->yaw + turn);
    if (!shown->exists || course->view_serial != shown->view_serial) {
        *angles = course->forced_view;
    }
    if (shown->exists && course->tick > shown->tick) {
        prediction->unturned_yaw = turn / (float)(course->tick - shown->tick);
        note_stairs(client, course->tick - shown->tick);
    }
    prediction->shown = (struct fw_shown_prediction){true, course->tick, course->view_serial, course->carried_yaw,
                                                     prediction->player.move};
    fw_client_list_flights(client, 1);
}

static void smooth_correction(fw_client *client, fw_vec3 believed) {
    fw_prediction *prediction = &client->map.prediction;
    fw_vec3 actual = fw_player_eye(&prediction->player);
    float size = fw_distance(believed, actual);
    prediction->shown.move = prediction->player.move;
    if (size > MOST_SMOOTHED) {
        prediction->smoothing.left = 0;
    } else if (size > LEAST_SMOOTHED) {
        fw_smooth_from(&prediction->smoothing, (fw_pose){.origin = believed}, (fw_pose){.origin = actual});
    }
}

static bool has_effect(void *client, fw_entity trigger, fw_entity player) {
    (void)player;
    return fw_client_effect_of(&((const fw_client *)client)->map, trigger) != NULL;
}

static bool effect_of(void *client, fw_entity source, fw_entity player, fw_move_effect *effect) {
    (void)player;
    const fw_move_effect *known = fw_client_effect_of(&((const fw_client *)client)->map, source);
    *effect = known ? *known : *effect;
    return known != NULL;
}

// The local server's own event comes by the end of the frame.
static void hear(void *owner, fw_entity player, const fw_game_event *event) {
    fw_client *client = owner;
    if (client->channel && (fw_entity_is_none(event->recipient) || fw_entity_equal(event->recipient, player))) {
        fw_record_predicted_event(client, event);
        fw_client_hear_event(client, event);
    }
}

static bool create_projectile(void *client, fw_entity player, fw_flight *flight) {
    (void)player;
    flight->shared.data = copy_data(&((fw_client *)client)->map.prediction, flight->type, flight->type->defaults);
    return true;
}

static void try_players(void *client, fw_shot_search *search) {
    const fw_client_map *map = &((const fw_client *)client)->map;
    for (const fw_mirrored *player = NULL; (player = fw_mirror_next_player(&map->mirror, player));) {
        fw_drawn_player drawn = fw_client_player_at(map, player, map->prediction.seen, true);
        if (drawn.state.solid) {
            fw_shot_try_player(search, player->shown.entity, &drawn.stance);
        }
    }
}

static void run_command(fw_client *client, fw_pending_command *pending, bool first_time) {
    fw_client_map *map = &client->map;
    fw_prediction *prediction = &map->prediction;
    fw_mirror *mirror = &map->mirror;
    fw_player *player = &prediction->player;
    fw_user_command command = pending->sent.command;
    fw_sanitize_command(&command);
    if (!prediction->timeline_is_ready) {
        fw_mirror_start_timeline(mirror, prediction->course.tick);
        prediction->timeline_is_ready = true;
    }
    fw_timeline_advance(&mirror->timeline, &mirror->space, command.tick - 1, player, &prediction->course);
    prediction->previous_eye = fw_player_eye(player);
    fw_timeline_advance(&mirror->timeline, &mirror->space, command.tick, player, &prediction->course);
    prediction->seen = pending->sent.seen;
    fw_command_context context = {
        .space = &mirror->space,
        .level = map->level,
        .registry = client->desc.registry,
        .hooks = client->desc.player_hooks,
        .console = client->desc.console,
        .first_time = first_time,
        .course = &prediction->course,
        .flights = &prediction->flights,
        .handling = &prediction->handling,
        .view_serial = pending->sent.view_serial,
        .owner = client,
        .admits = has_effect,
        .effect_of = effect_of,
        .emit = hear,
        .create_projectile = create_projectile,
        .try_players = try_players,
    };
    fw_command_result result;
    fw_run_player_command(&context, player, prediction->fields, &command, &result);
    fw_flights_drop_finished(&prediction->flights);
    if (result.teleported) {
        player->move.head_start = fw_v3(0, 0, 0);
        prediction->previous_eye = fw_player_eye(player);
    }
    fw_announce_move(&context, player, &result.events);
    fw_client_step_props(map, &result);
    pending->outcome = player->move;
    pending->outcome_hash = hash_predicted(client);
    mark_fields(client, &pending->marks);
}

static void replay(fw_client *client) {
    fw_prediction *prediction = &client->map.prediction;
    const fw_command_history *history = &client->map.history;
    fw_vec3 believed = fw_player_eye(&prediction->player);
    int64_t tick = prediction->course.tick;
    const fw_pending_command *newest = fw_command_numbered(history, history->predicted);
    fw_pending_command guess = *newest;
    rewind_to_confirmed(client);
    for (uint32_t number = history->answered + 1; number <= history->predicted; number++) {
        run_command(client, fw_command_numbered(history, number), false);
    }
    if (!prediction->was_wrong && newest->outcome_hash != guess.outcome_hash) {
        note_error(client, &guess, &newest->outcome, prediction->fields);
    }
    prediction->was_wrong = false;
    if (prediction->shown.exists && prediction->course.tick == tick && prediction->was_predicted) {
        smooth_correction(client, believed);
    }
    prediction->was_predicted = history->predicted > history->answered;
}

void fw_client_reconcile(fw_client *client) {
    fw_prediction *prediction = &client->map.prediction;
    fw_command_history *history = &client->map.history;
    const fw_sight *replayed = client->map.replayed;
    if (prediction->stamp == 0 || (replayed && replayed->is_predicted && prediction->shown.exists)) {
        return;
    }
    int64_t tick = prediction->confirmed.tick;
    uint32_t first = history->answered;
    while (history->answered < history->made &&
           fw_command_numbered(history, history->answered + 1)->sent.command.tick <= tick) {
        history->answered++;
    }
    const fw_pending_command *newest = fw_command_numbered(history, history->answered);
    if (history->answered > first && history->answered <= history->predicted && newest->sent.command.tick == tick &&
        !prediction->was_wrong && newest->outcome_hash != hash_confirmed(client)) {
        note_error(client, newest, &prediction->confirmed.player.move, prediction->confirmed_fields);
    }
    history->predicted = history->predicted > history->answered ? history->predicted : history->answered;
    history->last_tick = history->last_tick > tick ? history->last_tick : tick;
    // Other entities may have changed, even if the player has not.
    prediction->is_stale = true;
    if (history->predicted == history->answered) {
        replay(client);
        show(client);
    }
}

void fw_client_predict(fw_client *client) {
    fw_prediction *prediction = &client->map.prediction;
    fw_command_history *history = &client->map.history;
    if (!fw_client_is_playing(client) || client->map.replayed ||
        (!prediction->is_stale && history->predicted == history->made)) {
        return;
    }
    // The list points into what a replay replaces.
    prediction->shown_flight_count = 0;
    if (prediction->is_stale) {
        replay(client);
    }
    while (history->predicted < history->made) {
        run_command(client, fw_command_numbered(history, ++history->predicted), true);
        prediction->was_predicted = true;
        client->stats.predicted_commands++;
    }
    if (prediction->timeline_is_ready) {
        fw_mirror_expect_trajectories(&client->map.mirror);
    }
    show(client);
}
