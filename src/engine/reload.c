// With `developer` on, a file that the running map uses is loaded again when it is saved.
#include "bake/stored_visibility.h"
#include "engine/internal.h"
#include "formats/material_check.h"
#include "formats/model.h"

// Seconds between searches. A file must look the same in two.
#define SEARCH_PERIOD 0.05

enum {
    CHANGES_PER_SEARCH = 256
};

typedef struct wishes {
    bool map, looks, sounds;
} wishes;

static bool has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    char word[16];
    return dot && fw_format(word, sizeof word, "%s ", dot) && fw_name_contains(endings, word);
}

static bool check_model(fw_vfs *vfs, const char *path, fw_error *error) {
    fw_model_data *model = fw_load_model(vfs, path, error);
    if (model) {
        fw_model_destroy(model);
    }
    return model != NULL;
}

// False if the file is broken. A map is checked by loading it.
static bool consider(fw_engine *engine, const char *path, wishes *wanted, fw_error *error) {
    bool *wish = NULL;
    bool is_sound = true;
    if (has_ending(path, ".map .vmf .bsp .mtl .bin .vvd .vtx .phy ")) {
        wish = &wanted->map;
    } else if (has_ending(path, ".lua ")) {
        wish = &wanted->map;
        is_sound = fw_scripts_check_file(engine->scripts, path, error);
    } else if (fw_model_format_of(path) != FW_MODEL_NONE) {
        wish = &wanted->map;
        is_sound = check_model(engine->vfs, path, error);
    } else if (has_ending(path, ".png .tga .jpg .jpeg .vtf .vmt .shader .wad ")) {
        wish = &wanted->looks;
        is_sound = fw_check_material_file(engine->vfs, path, error);
    } else if (has_ending(path, ".wav .ogg .flac .mp3 ") && engine->host.check_sound) {
        wish = &wanted->sounds;
        is_sound = engine->host.check_sound(engine->host.user, path, error);
    }
    if (wish && is_sound) {
        fw_print("%s has changed", path);
        *wish = true;
    }
    return is_sound;
}

static void complain(fw_engine *engine, const fw_error *error) {
    fw_log(FW_LOG_ERROR, "not reloaded: %s", error->message);
    fw_format(engine->reload.complaint, sizeof engine->reload.complaint, "Not reloaded: %s", error->message);
}

static void put_back(fw_engine *engine, fw_move_state move, fw_angles view, bool invulnerable) {
    fw_world *world = engine->server->world;
    fw_server_player *player = engine->server->local_player;
    fw_entity entity = player->shared.entity;
    if (move.ducked) {
        fw_force_duck(world, entity);
    }
    player->invulnerable = invulnerable;
    fw_set_move_mode(world, entity, move.mode == FW_MOVE_NOCLIP ? FW_MOVE_NOCLIP : FW_MOVE_WALK);
    if (move.mode == FW_MOVE_NOCLIP || fw_find_room_for(world, entity, &move.origin)) {
        fw_teleport(world, entity, &move.origin, &view, &move.velocity);
    } else {
        fw_print("Where you stood is solid now");
    }
    fw_refresh_client(engine);
}

static void reload_map(fw_engine *engine) {
    fw_error error;
    uint32_t era = fw_vfs_begin_era(engine->vfs);
    fw_level *level = fw_load_baked_level(engine->vfs, engine->level->path + strlen("maps/"), &error);
    if (!level) {
        complain(engine, &error);
        return;
    }
    const fw_server_player *player = engine->server->local_player;
    bool stays = player && !player->shared.move.dead;
    fw_move_state move = stays ? player->shared.move : (fw_move_state){0};
    fw_angles view = stays ? engine->client->controls.view_angles : (fw_angles){0};
    bool invulnerable = stays && player->invulnerable;
    fw_start_map(engine, level);
    engine->reload.era = era;
    if (stays) {
        put_back(engine, move, view, invulnerable);
    }
}

void fw_reload_changed_files(fw_engine *engine) {
    fw_reload *reload = &engine->reload;
    if (!engine->level || !fw_convar_bool(engine->server->developer) || engine->network.clock < reload->next_search) {
        return;
    }
    reload->next_search = engine->network.clock + SEARCH_PERIOD;
    wishes wanted = {0};
    char path[FW_VFS_PATH_SIZE];
    bool has_complained = false;
    for (int i = 0; i < CHANGES_PER_SEARCH && fw_vfs_find_change(engine->vfs, reload->era, path); i++) {
        fw_error error;
        if (!consider(engine, path, &wanted, &error)) {
            complain(engine, &error);
            has_complained = true;
        }
    }
    if ((wanted.map || wanted.looks || wanted.sounds) && !has_complained) {
        *reload->complaint = 0;
    }
    // A remote client's or a demo's map is not its own to change.
    if (wanted.map && engine->server->world) {
        reload_map(engine);
    } else if ((wanted.looks || wanted.sounds) && engine->host.reload) {
        engine->host.reload(engine->host.user, wanted.looks, wanted.sounds);
    }
}

const char *fw_engine_reload_complaint(const fw_engine *engine) {
    return engine->level && fw_convar_bool(engine->server->developer) ? engine->reload.complaint : "";
}
