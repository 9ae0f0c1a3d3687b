// The operator's commands about plugins.
#include "engine/internal.h"

static bool load(const fw_engine_call *call) {
    fw_error error;
    if (call->count == 1 && !fw_load_plugin(call->engine, call->arguments[0], &error)) {
        fw_log(FW_LOG_ERROR, "cannot load the plugin '%.64s': %s", call->arguments[0], error.message);
    }
    return call->count == 1;
}

static bool unload(const fw_engine_call *call) {
    if (call->count == 1 && !fw_unload_plugin(call->engine, call->arguments[0])) {
        fw_warn("plugin_unload: no plugin '%.64s' is loaded", call->arguments[0]);
    }
    return call->count == 1;
}

static bool print(const fw_engine_call *call) {
    const fw_plugins *plugins = &call->engine->plugins;
    fw_print("plugins: %u", plugins->loaded.count);
    for (uint32_t i = 0; i < plugins->loaded.count; i++) {
        const fw_plugin_host *host = plugins->loaded.items[i];
        fw_print("%s: %s", host->name, host->plugin->description ? host->plugin->description : "");
    }
    return true;
}

const fw_engine_command fw_plugin_commands[] = {
    {"plugin_load", "NAME", "load plugins/NAME.so from the user folder", .run = load},
    {"plugin_unload", "NAME", "unload a plugin, with its commands and convars", .run = unload},
    {"plugin_print", "", "list the plugins that are loaded", .run = print},
    {0},
};
