// Timed runs. The clock goes by the ticks that the runner's commands are for, so ping does not count.
#include <stdio.h>

#include "server.h"

enum {
    ZONE_LIMIT = 64,        // Of each name
    NEIGHBOUR_LIMIT = 1024, // Every player may be in one place
};

static void get_ready(fw_world *world, fw_entity player) {
    arena_player *runner = arena_player_of(world, player);
    if (runner) {
        runner->run_state = ARENA_RUN_READY;
    }
}

// Late commands run together in one tick, and a zone is only found to be left in the next. Any of them but the first
// may have left it, so the clock starts with the second: holding commands back must gain nothing.
void arena_note_command(const fw_player_move *move) {
    arena_player *runner = move->fields;
    if (runner->moved_tick != fw_tick(move->world)) {
        runner->moved_tick = fw_tick(move->world);
        runner->earliest_start = runner->first_command_tick > 0 ? runner->first_command_tick + 1 : move->command.tick;
        runner->first_command_tick = move->command.tick;
    }
}

static int64_t tick_of_start(const fw_world *world, fw_entity player, const arena_player *runner) {
    const fw_user_command *last = &fw_player_of(world, player)->command;
    if (runner->moved_tick == fw_tick(world)) {
        return runner->earliest_start;
    }
    return last->tick > 0 ? last->tick : fw_tick(world);
}

// A start may be made of several zones, and then the last that is left counts.
static void set_off(fw_world *world, fw_entity player) {
    arena_player *runner = arena_player_of(world, player);
    if (runner && (runner->run_state == ARENA_RUN_READY || runner->run_state == ARENA_RUN_GOING)) {
        runner->run_state = ARENA_RUN_GOING;
        runner->run_start = tick_of_start(world, player, runner);
        fw_play_sound(world, &(fw_sound){"ui/start", .everywhere = true, .volume = 0.5f, .recipient = player});
    }
}

static void finish(fw_world *world, fw_entity player) {
    arena_server *server = arena_server_of(world);
    arena_player *runner = arena_player_of(world, player);
    if (!runner || runner->run_state != ARENA_RUN_GOING) {
        return;
    }
    int64_t ticks = fw_player_of(world, player)->command.tick - runner->run_start;
    float seconds = (float)(ticks > 0 ? ticks : 1) * fw_tick_interval(world), best = runner->best_run;
    const char *name = fw_player_info_of(world, player)->name;
    bool is_record = server->match.record == 0 || seconds < server->match.record;
    runner->run_state = ARENA_RUN_FINISHED;
    runner->last_run = seconds;
    runner->best_run = best > 0 ? fw_min(best, seconds) : seconds;
    if (is_record) {
        server->match.record = seconds;
        server->match.record_holder = fw_keep_text(world, name);
    }
    arena_add_score(world, player, 1, 0);
    fw_emit_event(world, &(fw_game_event){ARENA_EVENT_FINISH, player, .values = {seconds, best, is_record}});
    fw_play_sound(world, &(fw_sound){"ui/finish", .everywhere = true, .recipient = player});
    char line[FW_PLAYER_NAME_SIZE + 64];
    int64_t milliseconds = (int64_t)(1000.0 * seconds + 0.5);
    snprintf(line, sizeof line, "%s finished in %d:%02d.%03d%s", name, (int)(milliseconds / 60000),
             (int)(milliseconds / 1000 % 60), (int)(milliseconds % 1000), is_record ? ", a record" : "");
    fw_engine_chat(server->engine, FW_NO_ENTITY, line);
}

static void make_zone(fw_self self) {
    fw_set_solid(self.world, self.entity, FW_SOLID_TRIGGER);
    fw_set_visible(self.world, self.entity, false);
}

static void enter_start(fw_self self, fw_entity other) {
    get_ready(self.world, other);
}

static void leave_start(fw_self self, fw_entity other) {
    set_off(self.world, other);
}

static void enter_end(fw_self self, fw_entity other) {
    finish(self.world, other);
}

static void use_start(fw_self self, const fw_signal *signal) {
    get_ready(self.world, signal->activator);
    set_off(self.world, signal->activator);
}

static void use_stop(fw_self self, const fw_signal *signal) {
    finish(self.world, signal->activator);
}

void arena_register_run_zones(fw_registry *registry) {
    const fw_class classes[] = {
        {"trigger_run_start", .help = "Makes the map a timed run. The clock starts as a player leaves it.",
         .flags = FW_CLASS_BRUSH, .spawn = make_zone, .start_touch = enter_start, .end_touch = leave_start},
        {"trigger_run_end", .help = "Stops a runner's clock.", .flags = FW_CLASS_BRUSH, .spawn = make_zone,
         .start_touch = enter_end},
        {"target_startTimer", "q3_entity", "Makes the map a timed run. Use starts the activator's clock.",
         .use = use_start},
        {"target_stopTimer", "q3_entity", "Use stops the activator's clock.", .use = use_stop},
    };
    for (int i = 0; i < ARENA_COUNT(classes); i++) {
        fw_register_class(registry, &classes[i]);
    }
}

// Source's surf and bhop maps mark their zones by the names of plain triggers.
static const struct named_zone {
    const char *name, *output;
    void (*act)(fw_world *world, fw_entity player);
} named_zones[] = {
    {"mod_zone_start", "OnStartTouch", get_ready},
    {"mod_zone_start", "OnEndTouch", set_off},
    {"mod_zone_end", "OnStartTouch", finish},
};

static void hear_zone(fw_world *world, const fw_signal *signal, void *user, int64_t token) {
    (void)user;
    named_zones[token].act(world, signal->activator);
}

bool arena_find_run_zones(fw_world *world) {
    for (int zone = 0; zone < ARENA_COUNT(named_zones); zone++) {
        fw_entity found[ZONE_LIMIT];
        int count = fw_find_all(world, named_zones[zone].name, NULL, found, ZONE_LIMIT);
        for (int i = 0; i < count && i < ZONE_LIMIT; i++) {
            fw_listen(world, found[i], named_zones[zone].output, hear_zone, NULL, zone);
        }
    }
    static const char *const starts[] = {"trigger_run_start", "target_startTimer", "mod_zone_start"};
    bool has_start = false;
    for (int i = 0; i < ARENA_COUNT(starts); i++) {
        has_start |= !fw_entity_is_none(fw_find(world, starts[i], NULL));
    }
    return has_start;
}

bool arena_is_at_start(fw_world *world, fw_entity player) {
    fw_entity found[NEIGHBOUR_LIMIT];
    int count = fw_find_in_box(world, fw_world_bounds(world, player), found, NEIGHBOUR_LIMIT);
    for (int i = 0; i < count && i < NEIGHBOUR_LIMIT; i++) {
        const fw_common *zone = fw_common_of(world, found[i]);
        if (fw_name_matches("trigger_run_start", zone->classname) || fw_name_matches("mod_zone_start", zone->name)) {
            return true;
        }
    }
    return false;
}

void arena_set_run_movement(fw_world *world, fw_entity player, fw_move_params *params) {
    const arena_server *server = arena_server_of(world);
    if (server->match.mode != ARENA_TIMED_RUN) {
        return;
    }
    float air_accelerate = fw_convar_float(server->convars.run_air_accelerate);
    params->air_accelerate = air_accelerate > 0 ? air_accelerate : params->air_accelerate;
    params->auto_bunny_hop |= fw_convar_bool(server->convars.run_auto_hop);
    params->passes_players = true;
    if (fw_player_of(world, player)->move.mode == FW_MOVE_NOCLIP) {
        arena_player_of(world, player)->run_state = ARENA_RUN_IDLE;
    }
}

void arena_send_finishers(fw_world *world, fw_entity player, fw_transmit_set *set) {
    (void)player;
    if (arena_server_of(world)->match.record == 0) {
        return;
    }
    ARENA_EACH_PLAYER(other, world) {
        if (fw_player_info_of(world, other)->score > 0) {
            fw_set_transmitted(set, other, true);
        }
    }
}
