// Asking where the time goes.
#include "base/profile.h"
#include "engine/internal.h"

void fw_add_profile_convar(fw_engine *engine) {
    engine->profiling = fw_add_convar(
        engine->console, &(fw_convar_desc){"host_profile", "1", "Time every stage, for `profile` and `profile_dump`",
                                           FW_CVAR_INTEGER, .max = 1});
}

void fw_follow_profile_convar(fw_engine *engine) {
    bool is_wanted = fw_convar_bool(engine->profiling);
    if (is_wanted != (engine->stages.profile != NULL)) {
        fw_profile_destroy(engine->stages.profile);
        engine->stages.profile = is_wanted ? fw_profile_create() : NULL;
    }
}

const struct fw_profile_summary *fw_engine_profile(const fw_engine *engine) {
    return engine->stages.profile ? fw_profile_summary_of(engine->stages.profile) : NULL;
}

static bool print_profile(const fw_engine_call *call) {
    const fw_profile_summary *summary = fw_engine_profile(call->engine);
    if (!summary || summary->frames == 0) {
        fw_warn("profile: %s", summary ? "the first second is not over yet" : "host_profile is 0");
        return true;
    }
    fw_print("%u frames in %.2f s\n%-26s %10s %10s %7s", summary->frames, summary->seconds, "stage", "ms/frame",
             "longest", "share");
    for (const fw_stage_cost *cost = summary->costs; cost < summary->costs + summary->count; cost++) {
        fw_print("%-26s %10.4f %10.4f %6.2f%%", fw_stage_name(cost->stage), 1000 * cost->seconds / summary->frames,
                 1000 * cost->longest, 100 * cost->seconds / summary->seconds);
    }
    return true;
}

static bool dump_profile(const fw_engine_call *call) {
    fw_engine *engine = call->engine;
    const char *name = call->count > 0 ? call->arguments[0] : "profile";
    size_t length = strlen(name);
    char path[FW_VFS_PATH_SIZE], os_path[FW_OS_PATH_SIZE];
    bool has_extension = length > strlen(".json") && fw_name_equal(name + length - strlen(".json"), ".json");
    if (call->count > 1 || !fw_format(path, sizeof path, "%s%s", name, has_extension ? "" : ".json")) {
        return false;
    }
    if (!engine->stages.profile) {
        fw_warn("profile_dump: host_profile is 0");
        return true;
    }
    fw_settle_server(engine);
    fw_string json = {0};
    fw_error error;
    double seconds = fw_profile_write_trace(engine->stages.profile, &json);
    if (fw_vfs_user_path(engine->vfs, path, os_path, &error) &&
        fw_vfs_write(engine->vfs, path, json.items, json.count, &error)) {
        fw_print("Wrote the last %.1f s to %s", seconds, os_path);
    } else {
        fw_log(FW_LOG_ERROR, "profile_dump: %s", error.message);
    }
    fw_array_free(&json);
    return true;
}

const fw_engine_command fw_profile_commands[] = {
    {"profile", "", "print what each stage took in the last second", .run = print_profile},
    {"profile_dump", "[FILE]", "save the last seconds' stages in Chrome's trace format", .run = dump_profile},
    {0},
};
