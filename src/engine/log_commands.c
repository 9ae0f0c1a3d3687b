// `log`, and the convars about its files.
#include "engine/operation.h"

static bool read_settings(fw_engine *engine, fw_log_file_settings *settings, fw_error *error) {
    const fw_operation *operation = engine->operation;
    const char *folder = fw_convar_text(operation->logs_folder);
    settings->file_size = (uint64_t)(fw_convar_float(operation->log_file_size) * (1 << 20));
    settings->total_size = (uint64_t)(fw_convar_float(operation->logs_size) * (1 << 20));
    return *folder == '/' ? fw_copy_text(settings->folder, sizeof settings->folder, folder)
                          : fw_vfs_user_path(engine->vfs, folder, settings->folder, error);
}

// With a folder that will not do, a log that is on stays where it is.
static void start_logging(fw_engine *engine) {
    fw_operation *operation = engine->operation;
    fw_log_file_settings settings;
    fw_error error;
    if (!read_settings(engine, &settings, &error) || !fw_os_make_folders(settings.folder, &error)) {
        fw_log(FW_LOG_ERROR, "cannot log to sv_logsdir: %s", error.message);
        return;
    }
    fw_log_file_close(operation->log_file);
    operation->log_file = fw_log_file_open(&settings);
    if (operation->log_file) {
        fw_print("Flywheel %s is logging to %s", FW_VERSION, settings.folder);
    } else {
        fw_log(FW_LOG_ERROR, "cannot log: the system refuses a thread");
    }
}

static void follow_setting(fw_convar *convar, void *user) {
    (void)convar;
    if (((fw_engine *)user)->operation->log_file) {
        start_logging(user);
    }
}

void fw_add_log_convars(fw_engine *engine) {
    fw_operation *operation = engine->operation;
    operation->logs_folder =
        fw_add_convar(engine->console, &(fw_convar_desc){"sv_logsdir", "logs",
                                                         "The folder of log files: absolute, or in the user folder",
                                                         .changed = follow_setting, .user = engine});
    operation->log_file_size = fw_add_convar(
        engine->console, &(fw_convar_desc){"sv_logfile_mb", "64", "MiB at which a new log file is started", 0, 0.01,
                                           1e6, follow_setting, engine});
    operation->logs_size = fw_add_convar(
        engine->console, &(fw_convar_desc){"sv_logsdir_mb", "1024", "MiB of log files to keep; the oldest are removed",
                                           0, 0.01, 1e9, follow_setting, engine});
}

static bool switch_log(const fw_engine_call *call) {
    fw_operation *operation = call->engine->operation;
    const char *wish = call->count ? call->arguments[0] : NULL;
    if (!wish) {
        fw_print("Logging is %s", operation->log_file ? "on" : "off");
    } else if (fw_name_equal(wish, "on") || fw_name_equal(wish, "1")) {
        if (!operation->log_file) {
            start_logging(call->engine);
        }
    } else if (fw_name_equal(wish, "off") || fw_name_equal(wish, "0")) {
        if (operation->log_file) {
            fw_print("Logging is off");
        }
        fw_log_file_close(operation->log_file);
        operation->log_file = NULL;
    } else {
        return false;
    }
    return true;
}

const fw_engine_command fw_log_commands[] = {
    {"log", "[on|off]", "copy the console's output to files in sv_logsdir", .run = switch_log},
    {0},
};
