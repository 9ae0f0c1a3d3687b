// One tick of the simulation.
#include "engine/internal.h"
#include "server/props.h"

void fw_run_tick(fw_engine *engine) {
    fw_stage_tracer *stages = &engine->stages;
    fw_server *server = engine->server;
    const fw_game *game = engine->game;

    fw_mark_stage(stages, FW_STAGE_TICK_BEGIN);
    fw_server_begin_tick(server);
    fw_mark_stage(stages, FW_STAGE_TICK_PRE_TICK);
    fw_call_hook(engine, game->pre_tick, "pre_tick");
    fw_mark_stage(stages, FW_STAGE_TICK_SYSTEMS_PRE);
    FW_RUN_SYSTEMS(&engine->systems, pre_think, server->world)
    fw_mark_stage(stages, FW_STAGE_TICK_RULES);
    if (game->rules.think) {
        game->rules.think(server->world);
    }
    fw_mark_stage(stages, FW_STAGE_TICK_PLAYERS);
    fw_server_run_players(server);
    // Each entity keeps its previous pose as it first moves in a tick; here the space catches up with them all.
    fw_mark_stage(stages, FW_STAGE_TICK_POSES);
    fw_server_space(server);
    fw_mark_stage(stages, FW_STAGE_TICK_TRIGGERS);
    fw_server_run_touches(server);
    fw_mark_stage(stages, FW_STAGE_TICK_ENTITIES);
    fw_server_run_entities(server);
    fw_mark_stage(stages, FW_STAGE_TICK_REQUESTS);
    fw_server_answer_requests(server, fw_answer_entity_request, engine);
    fw_mark_stage(stages, FW_STAGE_TICK_GAME);
    fw_call_hook(engine, game->tick, "tick");
    fw_mark_stage(stages, FW_STAGE_TICK_PROPS);
    fw_server_run_props(server);
    fw_mark_stage(stages, FW_STAGE_TICK_SYSTEMS_POST);
    FW_RUN_SYSTEMS(&engine->systems, post_think, server->world)
    fw_mark_stage(stages, FW_STAGE_TICK_STREAMING);
    fw_server_keep_hulls(server);
    fw_mark_stage(stages, FW_STAGE_TICK_SCRIPT);
    fw_scripts_tick(engine->scripts);
    fw_server_record_stances(server);
}
