// Plays seeded keys and bots on the playground, the start map and, if they are installed, on some of OpenArena's.
// Prints state hashes.
#include <stdio.h>

#include "base/hash.h"
#include "support/play.h"

#define OPENARENA "/usr/share/games/openarena/baseoa"

enum {
    BOTS = 7,
    ROUNDS = 160,
    TICKS_PER_ROUND = 24
};

static void press_some_keys(fw_random *random) {
    static const char *const buttons[] = {"back", "moveleft", "moveright", "left",   "right",
                                          "jump", "duck",     "use",       "lookup", "lookdown"};
    for (size_t i = 0; i < FW_COUNT(buttons); i++) {
        play_run("%c%s", fw_random_below(random, 4) == 0 ? '+' : '-', buttons[i]);
    }
}

static void steer_bots(fw_random *random) {
    for (fw_entity bot = FW_NO_ENTITY; (bot = fw_next_player(play_world(), bot)).generation;) {
        fw_user_command command = {.forward = 450};
        command.view_angles.yaw = fw_random_between(random, -180, 180);
        command.side = fw_random_between(random, -450, 450);
        command.buttons = fw_random_below(random, 64);
        fw_set_bot_command(play_world(), bot, &command);
    }
}

static void play(const char *content, const char *commands) {
    play_start(&(play_desc){.content = content, .commands = commands});
    for (int i = 0; i < BOTS; i++) {
        fw_add_bot(play_world(), "bot");
    }
    fw_random random = {1};
    play_run("+forward; sv_autobunnyhopping 1");
    for (int round = 1; round <= ROUNDS; round++) {
        press_some_keys(&random);
        steer_bots(&random);
        play_ticks(TICKS_PER_ROUND);
        if (round % 40 == 0) {
            capture_log();
            play_run("getpos_exact; sv_state_hash");
            assert_contains(captured_log(), "state_hash");
            fputs(captured_log(), stdout);
        }
    }
}

int main(void) {
    play(PLAYGROUND_CONTENT, "maxplayers 8; map playground");
    play(PLAYGROUND_CONTENT, "maxplayers 8; sv_tickrate 100; exec surf; map playground");
    play(NULL, "maxplayers 8; map start");
    if (fw_os_path_kind(OPENARENA) == FW_PATH_FOLDER) {
        play(OPENARENA, "maxplayers 8; map oa_spirit3");
        play(OPENARENA, "maxplayers 8; map oa_dm4");
    }
    return 0;
}
