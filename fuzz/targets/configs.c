// What an operator or a mapper writes: console text, the project file, the map cycle, entities and Lua.
#include "launch/project.h"
#include "rig.h"
#include "server/ban_list.h"
#include "vfs/files.h"

static bool play(rig *self, const char *commands, int frames) {
    rig_run(self, commands);
    rig_frames(self, frames);
    const char *log = fuzz_log();
    return fw_engine_level(self->engine) && !strstr(log, "Unknown command") && !strstr(log, "usage:") &&
           !strstr(log, ".lua:");
}

static bool run_settings(fw_role role, const char *commands) {
    rig *self = rig_start(role, commands);
    bool is_accepted = play(self, "exec a", 3);
    rig_stop(self);
    return is_accepted;
}

static bool run_map(fw_role role, const char *first, const char *then, int frames) {
    rig *self = rig_borrow(role, first);
    bool is_accepted = play(self, then, frames);
    rig_give_back(self);
    return is_accepted;
}

static bool run_as_player(fw_vfs *vfs, const char *path) {
    (void)vfs, (void)path;
    return run_settings(FW_ROLE_LISTEN, "maxplayers 4; map yard");
}

static bool run_as_operator(fw_vfs *vfs, const char *path) {
    (void)vfs, (void)path;
    return run_settings(FW_ROLE_DEDICATED, "mp_chattime 0; map yard");
}

static bool read_project(fw_vfs *vfs, const char *path) {
    (void)vfs;
    fw_project project;
    fw_error error;
    bool is_read = fw_load_project(path_in(fuzz_folder(), path), NULL, &project, &error);
    fw_project_free(&project);
    return is_read;
}

// A list that is rewritten must hold the same bans.
static bool read_bans(fw_vfs *vfs, const char *path) {
    fw_bytes text = {0};
    fw_ban_list list = {0}, again = {0};
    fw_string complaints = {0}, rewritten = {0};
    fw_error error;
    bool is_read = fw_vfs_read_text(vfs, path, FW_BAN_FILE_LIMIT, &text, &error) &&
                   fw_read_bans((const char *)text.data, path, &list, &complaints, &error);
    bool is_accepted = is_read && complaints.count == 0;
    if (is_read) {
        fw_rewrite_bans((const char *)text.data, &list, 1, &rewritten);
        require(fw_read_bans(rewritten.items, path, &again, &complaints, &error), "%s", error.message);
    }
    for (uint32_t i = 0; is_read && i < list.bans.count; i++) {
        fw_ban ban = fw_ban_list_at(&list, i), kept;
        require(ban.until <= 1 || (fw_ban_list_get(&again, &ban.range, &kept) && kept.until == ban.until),
                "a ban was lost");
    }
    fw_array_free(&rewritten);
    fw_array_free(&complaints);
    fw_ban_list_free(&again);
    fw_ban_list_free(&list);
    fw_free(text.data);
    return is_accepted;
}

static bool run_config(fw_reader input) {
    static const fuzz_format formats[] = {
        {run_as_player, .files = {"cfg/a.cfg", "cfg/b.cfg"}},
        {run_as_operator, .files = {"cfg/a.cfg", "cfg/mapcycle.txt"}},
        {read_project, .files = {"flywheel.project", "settings.cfg"}},
        {read_bans, .files = {"bans.txt"}},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

// The file is entities, which follow the yard's own.
static bool run_entities(fw_vfs *vfs, const char *path) {
    fw_bytes yard = fuzz_read_own_file("fuzz/yard.map"), entities;
    fw_error error;
    require(fw_vfs_read(vfs, path, SIZE_MAX, &entities, &error), "%s", error.message);
    fw_string map = {0};
    fw_string_format(&map, "%s%s", (const char *)yard.data, (const char *)entities.data);
    fuzz_write(path, map.items, map.count);
    fw_array_free(&map);
    fw_free(entities.data);
    fw_free(yard.data);
    return run_map(FW_ROLE_LISTEN, "map a", "+forward; +use", 6);
}

static bool run_lua(fw_vfs *vfs, const char *path) {
    (void)vfs, (void)path;
    return run_map(FW_ROLE_DEDICATED, "map yard", "sv_state_hash", 2);
}

static bool run_script(fw_reader input) {
    static const fuzz_format formats[] = {
        {run_lua, .files = {"maps/yard.lua"}},
        {run_entities, .files = {"maps/a.map"}},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

const fuzz_target fuzz_configs = {"configs", run_config, NULL, 2 << 10};
const fuzz_target fuzz_scripts = {"scripts", run_script, NULL, 3 << 10};
