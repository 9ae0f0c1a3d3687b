// Eight bots play whole matches, watched from outside. Given the names of OpenArena maps, it plays those instead.
#include <stdio.h>
#include <time.h>

#include "games.h"

enum {
    BOTS = 8
};

#define STUCK_RADIUS 64.0f
#define STUCK_SECONDS 10.0f
#define MATCH_RULES "bot_quota 8; mp_fraglimit 20; mp_timelimit 4"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

typedef struct tally {
    fw_vec3 place; // It has been alive and near here since `place_tick`
    int64_t place_tick;
    int kills;
} tally;

static struct {
    tally bots[BOTS + 1];
    int kills, mishaps, blunders; // Deaths by others, by the map and by one's own rocket
    float longest_stay;
    fw_vec3 where;
} seen;

static void count_kill(fw_world *world, const fw_game_event *event, void *user) {
    (void)world, (void)user;
    if (strcmp(event->name, ARENA_EVENT_KILL) != 0) {
        return;
    }
    if (fw_entity_is_none(event->other)) {
        seen.mishaps++;
    } else if (fw_entity_equal(event->other, event->entity)) {
        seen.blunders++;
    } else {
        seen.kills++;
        seen.bots[event->other.index].kills++;
    }
}

static void watch_places(fw_world *world, void *user) {
    (void)user;
    for (fw_entity at = FW_NO_ENTITY; !fw_entity_is_none(at = fw_next_player(world, at));) {
        const fw_move_state *state = &fw_player_of(world, at)->move;
        tally *bot = &seen.bots[at.index];
        if (bot->place_tick == 0 || state->dead || fw_distance(state->origin, bot->place) > STUCK_RADIUS) {
            bot->place = state->origin;
            bot->place_tick = fw_tick(world);
        }
        float stay = (float)(fw_tick(world) - bot->place_tick) * fw_tick_interval(world);
        if (stay > seen.longest_stay) {
            seen.longest_stay = stay;
            seen.where = bot->place;
        }
    }
}

static void add_watcher(fw_engine *engine) {
    fw_add_system(engine, &(fw_system){"watcher", .post_think = watch_places, .event = count_kill});
}

static bool plays_well(const char *content, const char *map) {
    char commands[256];
    fw_format(commands, sizeof commands, "maxplayers %d; " MATCH_RULES "; map %s", BOTS, map);
    memset(&seen, 0, sizeof seen);
    fw_game game = arena_create();
    game.modules = add_watcher;
    play_start(&(play_desc){.content = content, .commands = commands, .game = &game, .role = FW_ROLE_DEDICATED});
    fw_world *world = play_world();
    const arena_match *match = match_in(world);
    clock_t start = clock();
    while (!match->is_over) {
        require(fw_tick(world) < fw_ticks_in(world, 600), "the match on %s does not end", map);
        play_ticks(1);
    }
    double microseconds = 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)(fw_tick(world) * BOTS);
    int fewest = seen.kills;
    for (int i = 1; i <= BOTS; i++) {
        fewest = seen.bots[i].kills < fewest ? seen.bots[i].kills : fewest;
    }
    bool passes = fewest > 0 && seen.longest_stay <= STUCK_SECONDS;
    printf("%s %-15s %3.0f s, %3d kills (fewest %2d), %2d deaths by the map, %2d by own rockets, %4.1f us a bot and "
           "tick, longest stay %4.1f s at %.0f %.0f %.0f\n",
           passes ? "ok  " : "FAIL", map, (float)fw_tick(world) * fw_tick_interval(world), seen.kills, fewest,
           seen.mishaps, seen.blunders, microseconds, seen.longest_stay, seen.where.x, seen.where.y, seen.where.z);
    play_stop();
    arena_destroy(&game);
    return passes;
}

static int count_failures(const char *const *maps, size_t count) {
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        failures += !plays_well(openarena_folder(), maps[i]);
    }
    return failures;
}

static void all_score_and_none_is_stuck_on_ten_openarena_maps(void **state) {
    (void)state;
    static const char *const maps[] = {"wrackdm17", "oa_dm1",    "aggressor", "am_lavaarena", "oa_dm4",
                                       "oa_dm3",    "oa_shouse", "czest1dm",  "slimefac",     "oacmpdm1"};
    assert_int_equal(count_failures(maps, SANITIZED ? 1 : FW_COUNT(maps)), 0);
}

static void all_score_and_none_is_stuck_in_the_arena(void **state) {
    (void)state;
    assert_true(plays_well(TEST_SOURCE_DIR "/content", "arena"));
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return count_failures((const char *const *)argv + 1, (size_t)argc - 1) > 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_score_and_none_is_stuck_in_the_arena),
        cmocka_unit_test(all_score_and_none_is_stuck_on_ten_openarena_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
