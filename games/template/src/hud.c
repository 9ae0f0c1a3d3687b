// This runs on the client, which knows only what the server sent. The picture is always FW_HUD_HEIGHT units high.
#include "game.h"

void draw_hud(fw_client *client, fw_hud *hud) {
    const player_data *player = fw_client_player_fields(client);
    if (!player) {
        return; // Nothing has arrived yet
    }
    fw_hud_box panel = {24, FW_HUD_HEIGHT - 80, 170, 56};
    fw_hud_fill(hud, panel, (fw_color){24, 28, 34, 200}, 8);
    fw_hud_text(hud, panel.x + 18, panel.y + 12, &(fw_text_style){.size = 32, .bold = true}, "Gems %d", player->gems);
}
