#include "engine/hud.h"

#include "engine/internal.h"

void fw_engine_set_hud(fw_engine *engine, fw_hud *hud) {
    engine->client->hud = hud;
}

void fw_engine_record_hud(fw_engine *engine, bool has_scene, float dt) {
    fw_client *client = engine->client;
    if (!client->hud) {
        return;
    }
    fw_hud_begin(client->hud, client->camera, dt);
    if (has_scene && fw_convar_bool(client->convars.draw_hud)) {
        if (engine->game->client.hud_draw) {
            engine->game->client.hud_draw(client, client->hud);
        }
        fw_hud_add_captions(client->hud);
    }
}

void fw_engine_say(fw_engine *engine, const char *text, bool to_team) {
    const fw_player *player = fw_client_player(engine->client);
    if (!player || engine->demos.current.playback || !*fw_skip_space(text)) {
        return;
    }
    // Quotes around it all would be taken for the console's own, and dropped, if nothing came after them.
    bool looks_quoted = *fw_skip_space(text) == '"' && fw_name_ends_with(text, "\"");
    char command[FW_CONSOLE_COMMAND_SIZE];
    fw_format(command, sizeof command, "%s %s%s", to_team ? "say_team" : "say", text, looks_quoted ? " " : "");
    fw_console_run_for_player(engine->console, command, player->entity);
}
