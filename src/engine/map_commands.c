// Console commands from maps. A map is a stranger's file, so it runs only what the operator allows.
#include "console/syntax.h"
#include "engine/internal.h"

static bool list_has(const char *list, const char *name) {
    fw_words words;
    bool found = false;
    for (int i = 0, count = fw_split_words(list, &words) ? words.count : 0; i < count; i++) {
        found |= fw_name_equal(words.items[i], name);
    }
    return found;
}

static void run_allowed(fw_engine *engine, const fw_request *request, const char *name, const char *command) {
    bool is_for_client = fw_name_equal(request->kind, "client_command");
    const fw_peer *peer = is_for_client ? fw_peer_of(engine->server, request->activator) : NULL;
    if (peer) {
        fw_send_session_message(peer->channel,
                                &(fw_session_message){FW_SESSION_COMMAND, .text = fw_skip_space(command)});
    } else if (!is_for_client && fw_name_equal(name, "say")) {
        // A listen server's `say` would be its player's.
        char text[FW_CONSOLE_COMMAND_SIZE];
        fw_format(text, sizeof text, "sv_say %s", fw_after_first_word(command));
        fw_console_queue(engine->console, text);
    } else {
        fw_console_queue(engine->console, command);
    }
}

static void run_one(fw_engine *engine, const fw_request *request, const char *command) {
    fw_words words;
    if (!fw_split_words(command, &words) || words.count == 0) {
        return;
    }
    const char *name = words.items[0];
    if (list_has("echo say", name) || list_has(fw_convar_text(engine->map_commands), name)) {
        run_allowed(engine, request, name, command);
    } else if (fw_first_warning(engine->server->world, name, "map command")) {
        char label[FW_LABEL_SIZE];
        fw_warn("%s: %s may not run '%s'; sv_allow_map_commands lists what maps may", engine->level->path,
                fw_entity_label(engine->server->world, request->caller, label), name);
    }
}

void fw_run_map_command(fw_engine *engine, const fw_request *request) {
    const fw_server_player *local = engine->server->local_player;
    if (fw_name_equal(request->kind, "client_command") && !fw_peer_of(engine->server, request->activator) &&
        !(local && fw_entity_equal(request->activator, local->shared.entity))) {
        return;
    }
    char text[FW_CONSOLE_COMMAND_SIZE];
    fw_copy_text(text, sizeof text, request->payload);
    fw_make_printable(text);
    // Cutting at every semicolon, quoted or not, leaves the console nothing to read as a second command.
    for (char *rest = text; rest;) {
        run_one(engine, request, strsep(&rest, ";\n"));
    }
}
