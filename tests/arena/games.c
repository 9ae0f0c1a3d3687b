#include "games.h"

static fw_game games[8];
static size_t game_count;

static const fw_game *new_game(void) {
    require(game_count < FW_COUNT(games), "too many engines");
    games[game_count] = arena_create();
    return &games[game_count++];
}

int arena_stop(void **state) {
    (void)state;
    play_stop();
    match_stop();
    while (game_count > 0) {
        arena_destroy(&games[--game_count]);
    }
    return 0;
}

fw_engine *arena_play(const char *map, const char *commands) {
    char text[512];
    fw_format(text, sizeof text, "maxplayers 8; %s", commands);
    arena_stop(NULL);
    fw_engine *engine = play_start(&(play_desc){map, .commands = text, .game = new_game()});
    play_ticks(2);
    return engine;
}

void arena_serve(const char *map, const char *commands) {
    arena_stop(NULL);
    match_start(&(match_desc){map, .commands = commands, .game = new_game()});
}

match_node *arena_join(const char *name, int round_trip_ms) {
    char text[128];
    fw_format(text, sizeof text, "name %s", name);
    return match_join(&(match_client_desc){text, new_game(), .link = MATCH_LINK(round_trip_ms, 0, 0)});
}

arena_player *fields_of(fw_world *world, fw_entity player) {
    return fw_self_of(world, player, "player").data;
}

const arena_match *match_in(fw_world *world) {
    return fw_self_of(world, fw_find(world, "arena_match", NULL), "arena_match").data;
}

fw_entity add_dummy(fw_world *world, float x) {
    fw_entity dummy = fw_add_bot(world, "Dummy");
    require(!fw_entity_is_none(dummy), "no place for a bot");
    fw_teleport(world, dummy, &(fw_vec3){x, 0, 0.1f}, NULL, NULL);
    return dummy;
}
