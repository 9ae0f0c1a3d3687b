// The game as the engine sees it: a struct of hooks, each of them optional. <flywheel/game.h> lists them all.
#include "game.h"

// The table gives the members to the network, to scripts and to `ent_dump`.
static const fw_field player_fields[] = {
    FW_INT(player_data, gems, .flags = FW_NETWORKED),
};

static void register_classes(fw_registry *registry) {
    register_gem(registry);
}

static void add_convars(fw_engine *engine) {
    fw_console *console = fw_engine_console(engine);
    fw_add_convar(console, &(fw_convar_desc){
                               .name = "gem_return_time",
                               .initial = "10",
                               .help = "Seconds until a gem that was taken is back",
                               .max = 3600,
                           });
}

const fw_game game = {
    .classes = register_classes,
    .setup = add_convars,
    .player = {.size = sizeof(player_data), FW_FIELDS(player_fields)},
    .client.hud_draw = draw_hud,
};
