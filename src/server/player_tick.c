// A player's turn in the tick.
#include "server/server.h"

static void emit_from_command(void *world, fw_entity player, const fw_game_event *event) {
    fw_emit_predicted_event(world, event, player);
}

static void note_touches(fw_server_player *player, const fw_command_result *result) {
    fw_move_events *contacts = &player->contacts;
    for (int i = 0; i < result->events.touch_count && contacts->touch_count < (int)FW_COUNT(contacts->touches); i++) {
        contacts->touches[contacts->touch_count++] = result->events.touches[i];
    }
    for (uint32_t i = 0; i < result->touch_count; i++) {
        fw_array_push(&player->met, FW_MEM_SERVER, result->touches[i]);
    }
    player->has_moved = true;
}

void fw_run_command(fw_server *server, fw_server_player *player, const fw_sent_command *sent) {
    fw_world *world = server->world;
    fw_player *shared = &player->shared;
    fw_gather_projectiles(world, player);
    player->seen = player->feed && player->feed->lag_compensation ? sent->seen : (fw_view_time){0};
    fw_command_context context = {
        .space = fw_server_space(server),
        .level = world->desc.level,
        .registry = server->desc.registry,
        .hooks = &server->desc.game->player,
        .world = world,
        .console = server->desc.console,
        .first_time = true,
        .course = &player->course,
        .flights = &player->flights,
        .handling = &player->hands.shared,
        .view_serial = sent->view_serial,
        .owner = world,
        .admits = fw_trigger_admits,
        .effect_of = fw_effect_of,
        .emit = emit_from_command,
        .create_projectile = fw_create_projectile,
        .try_players = fw_try_players,
    };
    fw_command_result result;
    fw_run_player_command(&context, shared, player->fields, &sent->command, &result);
    fw_follow_entity(world, player);
    fw_publish_player(world, player, result.teleported);
    fw_publish_projectiles(world, player);
    note_touches(player, &result);
    fw_announce_move(&context, shared, &result.events);
    if (result.events.fall_damage > 0) {
        fw_deal_damage(world, shared->entity,
                       &(fw_damage){.amount = result.events.fall_damage,
                                    .type = FW_DAMAGE_FALL,
                                    .attacker = FW_WORLD_ENTITY,
                                    .inflictor = FW_WORLD_ENTITY});
    }
    player->hands.lean = result.lean;
    if (result.release != FW_RELEASE_NONE) {
        fw_release_prop(world, player, result.release);
    } else if ((result.pressed & FW_BUTTON_USE) && !shared->move.dead) {
        fw_player_use(world, shared);
    }
}

static void run_bot(fw_server *server, fw_server_player *player) {
    fw_sent_command sent = {.command = player->bot_command, .view_serial = player->course.view_serial};
    sent.command.number = player->shared.command.number + 1;
    sent.command.tick = server->world->tick;
    fw_run_command(server, player, &sent);
}

void fw_server_run_players(fw_server *server) {
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_server_player *player = server->players.items[i];
        fw_follow_entity(server->world, player);
        fw_update_player_params(server, player);
        fw_update_standing(server, player);
        if (player->feed) {
            fw_wait_unless_on_time(server, player);
        }
    }
    fw_server_advance_movers(server);
    // By place rather than through the list, which a hook that adds a bot would shift.
    for (fw_entity entity = FW_NO_ENTITY; (entity = fw_next_player(server->world, entity)).generation;) {
        fw_server_player *player = fw_server_player_of(server->world, entity);
        fw_watch_health(server, player);
        fw_follow_entity(server->world, player);
        if (player->shared.is_bot) {
            run_bot(server, player);
        } else if (player->feed) {
            fw_run_due_commands(server, player);
        }
    }
}
