// Plays the game with no window, as fast as it goes. The same commands always give the same result.
#include <stdio.h>
#include <stdlib.h>

#include "game.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", __FILE__, line, condition);
        exit(1);
    }
}

// Enters console commands, and lets so many seconds of the game pass.
static void play(fw_engine *engine, const char *commands, double seconds) {
    fw_console_queue(fw_engine_console(engine), commands);
    double interval = fw_engine_tick_interval(engine);
    for (int tick = 0; tick * interval < seconds; tick++) {
        fw_engine_frame(engine, interval, NULL);
    }
}

// A member of the first entity of that name or class.
static fw_value field(fw_engine *engine, const char *entity, const char *member) {
    fw_world *world = fw_engine_world(engine);
    return fw_get_field(world, fw_find(world, entity, NULL), member);
}

static void a_gem_is_collected_and_comes_back(fw_engine *engine) {
    play(engine, "gem_return_time 3; map yard", 0.5);
    CHECK(fw_engine_world(engine) != NULL);
    CHECK(field(engine, "player", "gems").integer == 0);

    play(engine, "+forward", 0.6);
    play(engine, "-forward; setpos -448 0 0", 1);
    CHECK(field(engine, "player", "gems").integer == 1);

    play(engine, "", 3); // It is back
    play(engine, "+forward", 0.6);
    play(engine, "-forward", 1);
    CHECK(field(engine, "player", "gems").integer == 2);
}

int main(void) {
    const char *content = "content";
    fw_engine *engine = fw_engine_create(
        &(fw_engine_desc){.game = &game, .content = &content, .content_count = 1, .commands = "sv_cheats 1"});
    CHECK(engine != NULL);
    a_gem_is_collected_and_comes_back(engine);
    fw_engine_destroy(engine);
    return 0;
}
