#include "sim/player_command.h"

#include "console/console.h"
#include "console/mistakes.h"
#include "move/move.h"

#define WISH_LIMIT 10000.0f

void fw_sanitize_command(fw_user_command *command) {
    fw_angles *view = &command->view_angles;
    *view = (fw_angles){fw_limited(fw_wrap_angle(view->pitch), FW_PITCH_LIMIT), fw_wrap_angle(view->yaw),
                        fw_wrap_angle(view->roll)};
    command->forward = fw_limited(command->forward, WISH_LIMIT);
    command->side = fw_limited(command->side, WISH_LIMIT);
    command->up = fw_limited(command->up, WISH_LIMIT);
}

typedef struct player_view {
    const fw_space *space;
    fw_trace_filter filter;
} player_view;

static fw_trace view_trace(void *context, const fw_sweep *sweep) {
    const player_view *view = context;
    return fw_space_trace(view->space, sweep, &view->filter);
}

static uint32_t view_contents(void *context, fw_vec3 point) {
    const player_view *view = context;
    return fw_space_contents(view->space, point, &view->filter);
}

static fw_vec3 view_surface_velocity(void *context, fw_entity entity, fw_vec3 point) {
    return fw_space_surface_velocity(((const player_view *)context)->space, entity, point);
}

fw_trace fw_move_trace(const fw_player_move *move, const fw_sweep *sweep) {
    return move->view->trace(move->view->context, sweep);
}

fw_shot fw_move_trace_shot(const fw_player_move *move, fw_vec3 start, fw_vec3 end) {
    fw_shot_search search = fw_begin_shot(move->context->space, move->player, start, end);
    move->context->try_players(move->context->owner, &search);
    return search.nearest;
}

void fw_default_move(fw_player_move *move) {
    move->events = fw_move(move->state, &move->command, &move->params, move->view, move->dt);
}

fw_vec3 fw_move_eye(const fw_player_move *move) {
    return fw_add(move->state->origin, fw_v3(0, 0, move->state->eye_height));
}

fw_vec3 fw_move_aim(const fw_player_move *move) {
    return fw_angles_to_axes(move->command.view_angles).forward;
}

const fw_convar *fw_move_convar(const fw_player_move *move, const char *name) {
    const fw_convar *convar = fw_expect_convar(move->context->console, name);
    if (convar && !move->world && !(fw_convar_flags(convar) & FW_CVAR_REPLICATED)) {
        fw_console_warn_once(move->context->console, name,
                             "is read by a move hook but is not FW_CVAR_REPLICATED, so prediction may go wrong");
    }
    return convar;
}

fw_vec3 fw_player_eye(const fw_player *player) {
    return fw_add(player->move.origin, fw_v3(0, 0, player->move.eye_height));
}

typedef struct touch_search {
    const fw_command_context *context;
    const fw_player_move *move;
    fw_sweep path;
    bool reaches_floor;
    fw_command_result *result;
} touch_search;

static bool comes_first(fw_touch a, fw_touch b) {
    return a.fraction != b.fraction ? a.fraction < b.fraction : a.trigger.index < b.trigger.index;
}

static void insert_touch(fw_command_result *result, fw_touch touch) {
    if (result->touch_count == FW_TOUCH_LIMIT && !comes_first(touch, result->touches[FW_TOUCH_LIMIT - 1])) {
        return;
    }
    uint32_t place = result->touch_count < FW_TOUCH_LIMIT ? result->touch_count++ : FW_TOUCH_LIMIT - 1;
    for (; place > 0 && comes_first(touch, result->touches[place - 1]); place--) {
        result->touches[place] = result->touches[place - 1];
    }
    result->touches[place] = touch;
}

// A landing may end above the floor and jump again from there, which would skip a trigger lying on it.
static void reach_floor(touch_search *search) {
    const fw_move_state *state = search->move->state;
    if (!search->reaches_floor && !fw_entity_is_none(state->ground)) {
        fw_sweep down = {state->origin, fw_sub(state->origin, fw_v3(0, 0, FW_GROUND_REACH)),
                         fw_move_box(state, &search->move->params), FW_MASK_PLAYER_SOLID};
        search->path.end = fw_move_trace(search->move, &down).end;
    }
    search->reaches_floor = true;
}

static void test_trigger(const fw_body *trigger, void *user) {
    touch_search *search = user;
    const fw_command_context *context = search->context;
    reach_floor(search);
    fw_sweep at_end = search->path;
    at_end.start = at_end.end;
    fw_trace trace = fw_body_trace(context->space, trigger, &search->path);
    bool inside = fw_body_trace(context->space, trigger, &at_end).start_solid;
    // Coming to rest against a trigger, as on a floor that is level with its top, is not entering it.
    bool crossed = trace.fraction < 1 && !trace.start_solid &&
                   fw_dot(fw_sub(trace.end, search->path.end), trace.normal) > 2 * FW_TRACE_STAND_OFF;
    if ((inside || crossed) && context->admits(context->owner, trigger->entity, search->move->player)) {
        insert_touch(search->result, (fw_touch){trigger->entity, trace.start_solid ? 0 : trace.fraction, inside});
    }
}

static void find_touches(const fw_command_context *context, const fw_player_move *move, fw_vec3 start,
                         fw_command_result *result) {
    result->touch_count = 0;
    if (move->state->dead || move->state->mode == FW_MOVE_NOCLIP) {
        return;
    }
    touch_search search = {context,
                           move,
                           {start, move->state->origin, fw_move_box(move->state, &move->params), FW_MASK_ALL},
                           .result = result};
    fw_sweep reach = search.path;
    reach.box.min.z -= FW_GROUND_REACH;
    fw_space_visit(context->space, &context->space->triggers, &reach, test_trigger, &search);
}

// Where nearly all of a command's traces stay: a tick's travel, and room to speed up, step and stand.
static fw_bounds likely_reach(const fw_player *player, float tick_rate) {
    float travel = (fw_length(player->move.velocity) + player->params.max_speed) / tick_rate;
    fw_bounds hull = fw_bounds_move(fw_move_box(&player->move, &player->params), player->move.origin);
    hull.min.z -= player->params.step_size;
    hull.max.z += player->params.step_size;
    return fw_bounds_expand(hull, travel + 2 * FW_GROUND_REACH);
}

static bool may_meet_props(const fw_nearby *nearby) {
    bool found = nearby->count == FW_NEARBY_LIMIT;
    for (uint32_t i = 0; i < nearby->count && !found; i++) {
        found = nearby->bodies[i]->is_prop;
    }
    return found;
}

void fw_run_player_command(const fw_command_context *context, fw_player *player, void *fields,
                           const fw_user_command *command, fw_command_result *result) {
    fw_nearby nearby;
    fw_space_find_nearby(context->space, likely_reach(player, context->space->tick_rate), player->entity, &nearby);
    bool has_props = may_meet_props(&nearby);
    fw_passed_props passed = has_props ? fw_get_clear_of_props(context->space, player, context->course)
                                       : (fw_passed_props){.held = player->held};
    bool passes_any = passed.count > 0 || !fw_entity_is_none(passed.held);
    player_view surroundings = {context->space,
                                {player->entity, true, passes_any ? fw_passes_prop : NULL, &passed, &nearby}};
    fw_collision_view view = {&surroundings, view_trace, view_contents, view_surface_velocity,
                              .no_ladders = !context->space->has_ladders};
    fw_player_move move = {
        .player = player->entity,
        .command = *command,
        .params = player->params,
        .state = &player->move,
        .fields = fields,
        .dt = 1 / context->space->tick_rate,
        .first_time = context->first_time,
        .view = &view,
        .world = context->world,
        .context = context,
        .held = player->held,
    };
    result->release = fw_read_hands(player, context->handling, &move.command);
    move.pressed = move.command.buttons & ~player->move.old_buttons;
    fw_course *course = context->course;
    if (context->view_serial != course->view_serial) {
        move.command.view_angles = course->forced_view;
    }
    fw_vec3 start = fw_sub(player->move.origin, course->carried);
    course->carried = fw_v3(0, 0, 0);
    course->tick = command->tick;
    course->was_placed = false;
    int view_serial = course->view_serial;
    const fw_player_desc *hooks = context->hooks;
    int water_level = player->move.water_level;
    fw_vec3 velocity = player->move.velocity;

    if (hooks->pre_think) {
        hooks->pre_think(&move);
    }
    (hooks->move ? hooks->move : fw_default_move)(&move);
    if (hooks->post_think) {
        hooks->post_think(&move);
    }

    fw_flights_simulate(context->flights, &move);
    // On the server, a hook may have teleported the player.
    start = course->was_placed ? player->move.origin : start;
    move.command.view_angles = course->view_serial != view_serial ? course->forced_view : move.command.view_angles;
    result->events = move.events;
    result->lean = has_props ? fw_find_lean(context->space, &surroundings.filter, &move) : (fw_lean){0};
    result->pressed = move.command.buttons & ~player->command.buttons;
    result->teleported = result->view_was_set = false;
    player->command = move.command;
    player->view_angles = move.command.view_angles;
    find_touches(context, &move, start, result);
    fw_sound_splash(&move, water_level, velocity);
    fw_vec3 end = player->move.origin, end_velocity = player->move.velocity;
    fw_apply_move_effects(context, player, result);
    fw_sound_move_effects(&move, result, end, end_velocity);
    if (result->view_was_set) {
        fw_force_view(player, course, player->view_angles);
    }
}

void fw_run_bare_move(const fw_command_context *context, fw_player *player, fw_trace_filter filter, float dt,
                      fw_command_result *result) {
    fw_nearby nearby;
    fw_space_find_nearby(context->space, likely_reach(player, 1 / dt), player->entity, &nearby);
    filter.nearby = &nearby;
    player_view surroundings = {context->space, filter};
    fw_collision_view view = {&surroundings, view_trace, view_contents, .no_ladders = !context->space->has_ladders};
    fw_player_move move = {player->entity, player->command, player->params, &player->move, .dt = dt, .view = &view};
    fw_vec3 start = player->move.origin;
    fw_default_move(&move);
    result->events = move.events;
    result->teleported = result->view_was_set = false;
    find_touches(context, &move, start, result);
}

void fw_force_view(fw_player *player, fw_course *course, fw_angles angles) {
    fw_user_command clamped = {.view_angles = angles};
    fw_sanitize_command(&clamped);
    player->view_angles = course->forced_view = clamped.view_angles;
    course->view_serial = (int)(((uint32_t)course->view_serial + 1) & INT32_MAX);
}

static void emit(const fw_command_context *context, fw_entity player, const fw_game_event *event) {
    if (context->first_time) {
        fw_game_event whole = *event;
        whole.name = event->name ? event->name : "";
        whole.text = event->text ? event->text : "";
        whole.temporary = true;
        context->emit(context->owner, player, &whole);
    }
}

void fw_move_emit_event(const fw_player_move *move, const fw_game_event *event) {
    emit(move->context, move->player, event);
}

void fw_announce_move(const fw_command_context *context, const fw_player *player, const fw_move_events *events) {
    fw_game_event event = {.entity = player->entity, .origin = player->move.origin};
    const fw_level *level = context->level;
    if (events->jumped) {
        event.name = "jump";
        emit(context, player->entity, &event);
    }
    if (events->landed || events->footstep) {
        event.name = events->landed ? "land" : "footstep";
        event.text = events->material < level->materials.count ? level->materials.items[events->material].name : "";
        event.values[0] = events->landed ? events->landing_speed : fw_length(player->move.velocity);
        event.values[1] = (float)events->surface_flags;
        emit(context, player->entity, &event);
    }
}
