// The arena's rows in the engine's menu.
#include "client/client.h"

static const fw_menu_choice difficulties[] = {{"Easy", "0"}, {"Normal", "1"}, {"Hard", "2"}, {"Expert", "3"}, {0}};

static const fw_menu_setting settings[] = {
    {"Bots", "bot_quota", .section = FW_MENU_MATCH, .control = FW_MENU_SLIDER, .max = 16, .zero_label = "None"},
    {"Bot skill", "bot_difficulty", "How well the bots aim and react", FW_MENU_MATCH, FW_MENU_CHOICE,
     .choices = difficulties},
    {"Frag limit", "mp_fraglimit", "The score that wins the match", FW_MENU_MATCH, FW_MENU_SLIDER, .max = 100,
     .step = 5, .zero_label = "None"},
    {"Time limit", "mp_timelimit", "The longest that a match lasts", FW_MENU_MATCH, FW_MENU_SLIDER, .max = 60,
     .unit = " min", .zero_label = "None"},
    {"Teams", "mp_teamplay", "Red against blue, instead of all against all", .section = FW_MENU_MATCH},
};

static const fw_menu_command actions[] = {
    {"Rifle", "impulse 1", .group = "Weapons"},
    {"Shotgun", "impulse 2", .group = "Weapons"},
    {"Rocket launcher", "impulse 3", .group = "Weapons"},
    {"Next weapon", "impulse 10", .group = "Weapons"},
    {"Previous weapon", "impulse 11", .group = "Weapons"},
    {"Scores", "+showscores", .group = "Match"},
    {"Chat", "messagemode", .group = "Match"},
    {"Team chat", "messagemode2", .group = "Match"},
    {"Restart the run", "run_restart", .group = "Match"},
};

static const fw_menu_command buttons[] = {
    {"Join the match", "jointeam auto", .group = "Side"},
    {"Join red", "jointeam red", "Side", .only_with = "mp_teamplay"},
    {"Join blue", "jointeam blue", "Side", .only_with = "mp_teamplay"},
    {"Spectate", "spectate", .group = "Side"},
};

void arena_menu_set_up(fw_engine *engine) {
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        fw_menu_add_setting(engine, &settings[i]);
    }
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        fw_menu_add_action(engine, &actions[i]);
    }
    for (size_t i = 0; i < sizeof buttons / sizeof *buttons; i++) {
        fw_menu_add_button(engine, &buttons[i]);
    }
}
