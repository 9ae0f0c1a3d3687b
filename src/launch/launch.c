// From `main` to the exit status.
#include <stdio.h>

#include "base/crash.h"
#include "base/tty.h"
#include "launch/front.h"
#include "launch/loops.h"
#include "launch/new_game.h"
#include "launch/project.h"

#define CONFIG_PATH "cfg/config.cfg"

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_WRONG_ARGUMENT
};

typedef struct launcher {
    const fw_front *front;
    fw_console *console;
    fw_binds *binds;
    fw_host *host;
    const char *user_folder;
    fw_terminal *terminal;
} launcher;

static void add_commands(void *user, fw_console *console) {
    launcher *self = user;
    self->console = console;
    self->binds = fw_binds_create(console);
    if (self->front) {
        self->host = self->front->create(console, self->binds);
    }
}

static bool takes_request(void *user, const char *kind) {
    const launcher *self = user;
    return fw_binds_take(kind) || (self->front && self->front->takes(kind));
}

static void answer_request(void *user, const fw_request *request) {
    const launcher *self = user;
    if (fw_binds_take(request->kind)) {
        fw_binds_answer(self->binds, request);
    } else {
        self->front->answer(self->host, request);
    }
}

static void keep_default_binds(void *user) {
    fw_binds_keep_as_defaults(((launcher *)user)->binds);
}

// A config that could not be read holds settings that this run never had, so it is not written over.
static void save_config(const launcher *self, fw_engine *engine) {
    fw_error error;
    if (!fw_engine_can_read_config(engine, CONFIG_PATH, &error)) {
        fw_warn("settings are not saved, since " CONFIG_PATH " could not be read; mend it or remove it");
        return;
    }
    fw_string config = {0};
    fw_string_format(&config, "// Written on exit. Your own commands belong in autoexec.cfg.\n");
    fw_binds_save(self->binds, &config);
    fw_console_save_convars(self->console, &config);
    if (!fw_vfs_write(fw_engine_vfs(engine), CONFIG_PATH, config.items, config.count, &error)) {
        fw_log(FW_LOG_ERROR, "settings are not saved: %s", error.message);
    }
    fw_array_free(&config);
}

// The project's name in plain letters, under the XDG data folder. A server has its own, as it has other convars.
static bool default_user_folder(const char *project_name, bool dedicated, char path[FW_OS_PATH_SIZE]) {
    const char *data = fw_os_environment("XDG_DATA_HOME");
    const char *home = fw_os_environment("HOME");
    char name[128];
    fw_format(name, sizeof name, "%s%s", project_name, dedicated ? "-server" : "");
    for (char *c = name; *c; c++) {
        *c = fw_lower(*c);
        *c = (char)((*c >= 'a' && *c <= 'z') || fw_is_digit(*c) || (*c & 0x80) ? *c : '-');
    }
    if (data && *data == '/') {
        return fw_format(path, FW_OS_PATH_SIZE, "%s/%s", data, name);
    }
    return home && fw_format(path, FW_OS_PATH_SIZE, "%s/.local/share/%s", home, name);
}

static bool run_frames(launcher *self, fw_engine *engine, int64_t headless_frames, const char *title) {
    fw_error error;
    if (headless_frames >= 0) {
        fw_run_headless(engine, headless_frames);
    } else if (!self->front) {
        fw_run_in_real_time(engine, self->terminal);
    } else if (!self->front->has_display()) {
        fw_warn("There is no display, so this runs headless. Type commands here; `quit` ends it.");
        self->terminal = fw_terminal_start(self->user_folder);
        fw_run_in_real_time(engine, self->terminal);
    } else if (!self->front->run(self->host, engine, title, &error)) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
        return false;
    }
    return !fw_engine_first_map_failed(engine);
}

static int run_engine(const fw_game *game, const fw_front *front, const fw_arguments *arguments, fw_project *project) {
    char default_folder[FW_OS_PATH_SIZE];
    const char *user_folder = arguments->user_folder;
    if (!user_folder && default_user_folder(project->name, !front, default_folder)) {
        user_folder = default_folder;
    }
    fw_error error;
    if (user_folder && fw_os_make_folders(user_folder, &error)) {
        fw_set_crash_log_folder(user_folder);
    } else {
        fw_warn("nothing will be saved: %s", user_folder ? error.message : "HOME is not set; give --user-dir");
        user_folder = NULL;
    }
    for (uint32_t i = 0; i < arguments->content.count; i++) {
        fw_array_push(&project->content, FW_MEM_GENERAL, arguments->content.items[i]);
    }
    fw_string settings = {0};
    fw_string_format(&settings, "%s\n%s", front ? "execifexists config_default.cfg" : "", project->settings);

    launcher self = {.front = front, .user_folder = user_folder};
    if (!front && arguments->headless_frames < 0) {
        self.terminal = fw_terminal_start(user_folder);
    }
    fw_engine_desc desc = {
        .game = game,
        .role = front ? FW_ROLE_LISTEN : FW_ROLE_DEDICATED,
        .content = project->content.items,
        .content_count = (int)project->content.count,
        .vaults = arguments->vaults.items,
        .vault_count = (int)arguments->vaults.count,
        .user_folder = user_folder,
        .commands = arguments->commands.items,
    };
    fw_engine *engine = fw_engine_create_owned(
        &desc, &(fw_engine_owner){&self, add_commands, takes_request, answer_request, settings.items,
                                  !front && project->server_map ? project->server_map : project->start_map,
                                  arguments->first_map, arguments->headless_frames < 0 || arguments->names_port,
                                  keep_default_binds, project->name});
    bool succeeded = engine && run_frames(&self, engine, arguments->headless_frames, project->name);
    if (engine && front && user_folder) {
        save_config(&self, engine);
    }
    fw_engine_destroy(engine);
    if (front && self.host) {
        front->destroy(self.host);
    }
    if (self.binds) {
        fw_binds_destroy(self.binds);
    }
    fw_terminal_stop(self.terminal);
    fw_array_free(&settings);
    return succeeded ? EXIT_DONE : EXIT_FAILED;
}

static int export_editor_config(const fw_game *game, const char *folder, const char *name) {
    fw_engine *engine = fw_engine_create(&(fw_engine_desc){.game = game, .role = FW_ROLE_DEDICATED});
    fw_error error;
    bool is_written = engine && fw_engine_export_editor_config(engine, folder, name, &error);
    if (is_written) {
        fw_print("Wrote GameConfig.cfg, trenchbroom.fgd, hammer.fgd and the tool textures to %s", folder);
    } else if (engine) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    fw_engine_destroy(engine);
    return is_written ? EXIT_DONE : EXIT_FAILED;
}

static int write_new_game(const char *folder) {
    fw_error error;
    if (!fw_write_new_game(folder, &error)) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
        return EXIT_FAILED;
    }
    return EXIT_DONE;
}

static int run_project(const fw_game *game, const fw_front *front, const fw_arguments *arguments,
                       const char *project_file) {
    fw_project project;
    fw_error error;
    int status = EXIT_FAILED;
    if (fw_load_project(project_file, &arguments->content, &project, &error)) {
        status = arguments->editor_folder ? export_editor_config(game, arguments->editor_folder, project.name)
                                          : run_engine(game, front, arguments, &project);
    } else {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    fw_project_free(&project);
    return status;
}

int fw_launch_with_front(const fw_game *game, const fw_launch_options *options, const fw_front *front) {
    fw_fill_standard_descriptors();
    fw_install_crash_handler();
    const char *program = options->argc > 0 ? options->argv[0] : "flywheel";
    fw_arguments arguments;
    fw_error error;
    int status = EXIT_DONE;
    fw_string usage = {0};
    fw_write_usage(program, !front, options->offers_new_game, &usage);
    if (!fw_parse_arguments(options->argc, options->argv, !front, &arguments, &error) ||
        (arguments.new_game_folder && !options->offers_new_game && !fw_fail(&error, "unknown argument '--new-game'"))) {
        fw_make_printable(error.message);
        fprintf(stderr, "%s\n%s\n", error.message, usage.items);
        status = EXIT_WRONG_ARGUMENT;
    } else if (arguments.wants_help) {
        fw_print("%s", usage.items);
    } else if (arguments.wants_version) {
        fw_print("Flywheel %s", FW_VERSION);
    } else if (arguments.new_game_folder) {
        status = write_new_game(arguments.new_game_folder);
    } else {
        status = run_project(game, front, &arguments, options->project_file);
    }
    fw_arguments_free(&arguments);
    fw_array_free(&usage);
    return status;
}
