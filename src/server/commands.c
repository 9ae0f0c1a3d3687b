// When a client's commands run. One that is on time runs in its tick. Without it the player waits, though movers still
// carry them, and when it comes they are taken back to where the wait began and catch up against the movers as they
// were. So lateness never makes a prediction wrong, up to sv_maxusrcmdprocessticks.
#include "move/move.h"
#include "server/server.h"

// Until then a silent player's last command is repeated, and from then on an empty one runs.
#define SILENCE_SECONDS 3.0f
// Units around a player's travel in which movers are wound back.
#define REWIND_MARGIN 64.0f

void fw_hold_player(fw_server_player *player) {
    player->held = (fw_held_place){player->shared.move.origin, player->shared.move.head_start, player->course.carried,
                                   player->course.carried_yaw};
}

void fw_wait_unless_on_time(fw_server *server, fw_server_player *player) {
    const fw_command_queue *queue = &player->feed->commands;
    if (!player->is_waiting && !(queue->count > 0 && queue->items[0].command.tick == server->world->tick)) {
        player->is_waiting = true;
        fw_hold_player(player);
    }
}

static fw_sent_command take_first(fw_command_queue *queue) {
    fw_sent_command first = queue->items[0];
    memmove(queue->items, queue->items + 1, --queue->count * sizeof first);
    return first;
}

static void add_family(fw_server *server, const fw_entity_record *record, uint32_t parent) {
    fw_timeline_part part = {fw_body_of(server->world, record), parent, fw_motion_of(record), record->mover_order,
                             .unstoppable = record->unstoppable};
    uint32_t number = fw_timeline_add(&server->timeline, &part);
    for (uint32_t child = record->first_child; child != FW_NO_INDEX;
         child = fw_record_at(server->world, child)->next_sibling) {
        add_family(server, fw_record_at(server->world, child), number);
    }
}

// How far from its origin an entity and its children may have been at any tick since `tick`.
static float radius_since(const fw_world *world, const fw_entity_record *record, int64_t tick) {
    const fw_common *common = &record->common;
    const fw_trajectory *trajectory = &record->trajectory;
    float radius = fw_length(common->bounds.min) + fw_length(common->bounds.max);
    for (uint32_t index = record->first_child; index != FW_NO_INDEX; index = fw_record_at(world, index)->next_sibling) {
        const fw_entity_record *child = fw_record_at(world, index);
        radius = fw_max(radius, fw_length(child->common.local_pose.origin) + radius_since(world, child, tick));
    }
    if (!common->moving) {
        return radius;
    }
    fw_vec3 then = fw_trajectory_pose(trajectory, fw_moment_of_tick(tick)).origin;
    return radius + (trajectory->kind == FW_TRAJECTORY_SWING ? 2 * fw_length(trajectory->goal.origin)
                                                             : fw_distance(then, common->local_pose.origin));
}

static bool is_listed(const fw_timeline *timeline, fw_entity entity) {
    bool found = false;
    for (uint32_t i = 0; i < timeline->parts.count && !found; i++) {
        found = fw_entity_equal(timeline->parts.items[i].body.entity, entity);
    }
    return found;
}

// Winds back the movers that the player may meet. Its projectiles may be anywhere.
static void wind_back(fw_server *server, const fw_server_player *player) {
    const fw_world *world = server->world;
    const fw_player *shared = &player->shared;
    int64_t tick = player->course.tick;
    float seconds = (float)(world->tick - tick) * fw_tick_interval(world);
    float reach = (fw_length(shared->move.velocity) + shared->params.max_speed) * seconds + REWIND_MARGIN +
                  shared->params.hull.height;
    fw_server_space(server);
    fw_timeline_clear(&server->timeline);
    for (uint32_t i = 0; i < world->movers.count; i++) {
        uint32_t index = world->movers.items[i];
        const fw_entity_record *root = index == FW_NO_INDEX ? NULL : fw_root_of(world, fw_record_at(world, index));
        if (root && !fw_is_player_slot(world, root->handle.index) &&
            (player->flights.count > 0 ||
             fw_distance(root->common.pose.origin, shared->move.origin) < reach + radius_since(world, root, tick)) &&
            !is_listed(&server->timeline, root->handle)) {
            add_family(server, root, FW_NO_PART);
        }
    }
    fw_timeline_start(&server->timeline, &server->space, tick);
}

static void wind_forward(fw_server *server) {
    server->space.tick = server->world->tick;
    for (uint32_t i = 0; i < server->timeline.parts.count; i++) {
        fw_entity entity = server->timeline.parts.items[i].body.entity;
        fw_note_change(server->world, fw_record_at(server->world, entity.index));
    }
}

static void carry_to(fw_server *server, fw_server_player *player, int64_t tick) {
    if (server->space.tick < tick) {
        fw_timeline_advance(&server->timeline, &server->space, tick, &player->shared, &player->course);
    }
}

// Whether the movers, wound back, take the player from where the wait began to where they are. Only a mover's present
// trajectory is known, so they do not if one has stopped or turned since.
static bool can_retrace_wait(fw_server *server, const fw_server_player *player) {
    if (fw_vec3_equal(player->held.origin, player->shared.move.origin)) {
        return true;
    }
    fw_player trial = player->shared;
    fw_course course = player->course;
    trial.move.origin = player->held.origin;
    wind_back(server, player);
    fw_timeline_advance(&server->timeline, &server->space, server->world->tick, &trial, &course);
    wind_forward(server);
    return fw_vec3_equal(trial.move.origin, player->shared.move.origin);
}

// Where that cannot be done, the commands run from the present place and against the present movers.
static void return_to_start_of_wait(fw_server *server, fw_server_player *player) {
    if (can_retrace_wait(server, player)) {
        player->shared.move.origin = player->held.origin;
        player->shared.move.head_start = player->held.head_start;
        player->course.carried = player->held.carried;
        player->course.carried_yaw = player->held.carried_yaw;
        wind_back(server, player);
    } else {
        fw_timeline_clear(&server->timeline);
    }
}

static void stand_in(fw_server *server, fw_server_player *player) {
    const fw_feed *feed = player->feed;
    const fw_user_command *last = &player->shared.command;
    int64_t tick = player->course.tick + 1;
    bool is_silent = server->world->tick - feed->heard_tick > fw_ticks_in(server->world, SILENCE_SECONDS);
    carry_to(server, player, tick);
    // Before its first command a client predicts no motion of its own.
    if (last->number == 0 && !is_silent) {
        player->course.tick = tick;
        return;
    }
    fw_sent_command sent = {is_silent ? (fw_user_command){.number = last->number} : *last, player->course.view_serial,
                            player->seen};
    sent.command.tick = tick;
    sent.command.view_angles = player->shared.view_angles;
    sent.command.impulse = 0;
    fw_run_command(server, player, &sent);
}

static void catch_up(fw_server *server, fw_server_player *player, int64_t overdue) {
    fw_command_queue *queue = &player->feed->commands;
    int64_t now = server->world->tick;
    return_to_start_of_wait(server, player);
    // Game code that a command runs may close the feed.
    while (player->feed && queue->count > 0 && queue->items[0].command.tick <= now) {
        fw_sent_command sent = take_first(queue);
        carry_to(server, player, sent.command.tick);
        fw_run_command(server, player, &sent);
        fw_follow_entity(server->world, player);
    }
    while (player->feed && player->course.tick < overdue) {
        stand_in(server, player);
        fw_follow_entity(server->world, player);
    }
    player->is_waiting = player->course.tick < now;
    fw_hold_player(player);
    carry_to(server, player, now);
    fw_publish_player(server->world, player, false);
    wind_forward(server);
}

void fw_run_due_commands(fw_server *server, fw_server_player *player) {
    fw_command_queue *queue = &player->feed->commands;
    int64_t now = server->world->tick;
    bool has_command = queue->count > 0 && queue->items[0].command.tick <= now;
    if (has_command && !player->is_waiting) {
        fw_sent_command sent = take_first(queue);
        fw_run_command(server, player, &sent);
        return;
    }
    int patience = fw_convar_int(server->command_patience);
    int64_t overdue = now - (patience > 0 ? patience : FW_LONGEST_WAIT);
    if (has_command || player->course.tick < overdue) {
        catch_up(server, player, overdue);
    }
}
