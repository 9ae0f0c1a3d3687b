#include "engine/operation.h"

#include "vfs/path.h"

void fw_start_operation(fw_engine *engine, const char *user_folder) {
    engine->operation = FW_NEW(FW_MEM_GENERAL, fw_operation);
    engine->operation->port_descriptor = -1;
    fw_copy_text(engine->operation->user_folder, FW_OS_PATH_SIZE, user_folder ? user_folder : "");
}

bool fw_operator_path(fw_engine *engine, const char *path, char os_path[FW_OS_PATH_SIZE]) {
    const char *folder = engine->operation->user_folder;
    char clean[FW_VFS_PATH_SIZE];
    if (!*folder || fw_vfs_clean_path(path, clean)) {
        return false;
    }
    return fw_vfs_user_path(engine->vfs, clean, os_path, &(fw_error){0}) ||
           fw_format(os_path, FW_OS_PATH_SIZE, "%s/%s", folder, clean);
}

void fw_add_operation_convars(fw_engine *engine) {
    fw_add_hibernation_convars(engine);
    fw_add_log_convars(engine);
}

void fw_operate(fw_engine *engine) {
    fw_acceptor *acceptor = engine->network.peers.acceptor;
    // The remote console needs them even with no map.
    if (acceptor || (!engine->client && fw_may_listen(engine))) {
        fw_load_bans(engine);
    }
    if (acceptor) {
        fw_acceptor_set_ban_check(acceptor, fw_check_ban, engine);
    }
    fw_tend_bans(engine);
}

void fw_stop_operation(fw_engine *engine) {
    fw_operation *operation = engine->operation;
    fw_close_bans(&operation->bans);
    fw_log_file_close(operation->log_file);
    fw_array_free(&operation->wakers);
    fw_free(operation);
}

bool fw_excuses_unknown_command(void *user, const char *config) {
    fw_engine *engine = user;
    // Only a client writes config.cfg, so a folder that has one is a client's.
    return !engine->client && (fw_name_equal(config, "cfg/config.cfg") || fw_name_equal(config, "cfg/autoexec.cfg")) &&
           fw_vfs_exists(engine->vfs, "cfg/config.cfg");
}
