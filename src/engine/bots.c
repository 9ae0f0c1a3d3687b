// Places for a game's bots.
#include "engine/internal.h"
#include "flywheel/ai.h"

void fw_reserve_bot_places(fw_engine *engine, int count) {
    engine->server->bot_places = count < 0 ? 0 : count < FW_PLAYER_LIMIT ? count : FW_PLAYER_LIMIT - 1;
}
