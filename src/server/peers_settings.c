// Convars that cross a connection: each client's userinfo, and the server's replicated ones.
#include "server/peers.h"

enum {
    ASSUMED_RATE = 786432,
    RENAME_BURST = 3,
};

static const double renames_a_second = 0.2;

static fw_peer_setting *find_setting(const fw_peer *peer, const char *name) {
    for (uint32_t i = 0; i < peer->settings.count; i++) {
        if (fw_name_equal(peer->settings.items[i].name, name)) {
            return &peer->settings.items[i];
        }
    }
    return NULL;
}

bool fw_peer_keep_setting(fw_peer *peer, const char *name, const char *text) {
    fw_peer_setting *setting = find_setting(peer, name);
    if (!setting) {
        if (peer->settings.count == FW_USERINFO_LIMIT) {
            return false;
        }
        fw_array_push(&peer->settings, FW_MEM_SERVER, (fw_peer_setting){0});
        setting = &peer->settings.items[peer->settings.count - 1];
        fw_copy_text(setting->name, sizeof setting->name, name);
    }
    fw_free(setting->text);
    setting->text = fw_strdup(FW_MEM_SERVER, text);
    peer->settings_changed = true;
    return true;
}

const char *fw_userinfo(const fw_world *world, fw_entity player, const char *name) {
    const fw_server *server = world->desc.server;
    const fw_peer *peer = fw_peer_of(server, player);
    if (peer) {
        const fw_peer_setting *setting = find_setting(peer, name);
        return setting ? setting->text : NULL;
    }
    const fw_convar *convar = fw_find_convar(server->desc.console, name);
    bool is_local = server->local_player && fw_entity_equal(server->local_player->shared.entity, player);
    return is_local && convar && fw_convar_flags(convar) & FW_CVAR_USERINFO ? fw_convar_text(convar) : NULL;
}

static double number_setting(const fw_peer *peer, const char *name, double fallback) {
    const fw_peer_setting *setting = find_setting(peer, name);
    double number;
    return setting && fw_parse_number(setting->text, &number) ? fmin(fmax(number, 0), 1e8) : fallback;
}

static bool name_is_taken(const fw_peers *peers, const fw_peer *self, const char *name) {
    bool taken = fw_name_equal(name, "Console");
    for (uint32_t i = 0; i < peers->all.count && !taken; i++) {
        taken = peers->all.items[i] != self && fw_name_equal(peers->all.items[i]->name, name);
    }
    const fw_server *server = peers->server;
    for (uint32_t i = 0; i < server->players.count && !taken; i++) {
        const fw_server_player *player = server->players.items[i];
        if (player->shared.is_bot || (self && player == server->local_player)) {
            const fw_player_info *info = fw_player_info_of(server->world, player->shared.entity);
            taken = info && fw_name_equal(info->name, name);
        }
    }
    return taken;
}

static void copy_trimmed(char name[FW_PLAYER_NAME_SIZE], const char *text) {
    fw_copy_line(name, FW_PLAYER_NAME_SIZE, fw_skip_space(text));
    for (size_t length = strlen(name); length > 0 && name[length - 1] == ' ';) {
        name[--length] = 0;
    }
}

static void choose_name(const fw_peers *peers, const fw_peer *self, const char *wanted,
                        char name[FW_PLAYER_NAME_SIZE]) {
    char plain[FW_PLAYER_NAME_SIZE];
    copy_trimmed(plain, *fw_skip_space(wanted) ? wanted : "Player");
    copy_trimmed(name, plain);
    // A user id is nobody else's, so the first try seldom fails however many want one name.
    for (int number = self ? self->user_id : FW_LOCAL_USER_ID; name_is_taken(peers, self, name); number++) {
        char numbered[2 * FW_PLAYER_NAME_SIZE];
        fw_format(numbered, sizeof numbered, "(%d)%s", number, plain);
        copy_trimmed(name, numbered);
    }
}

// False if a change has to wait.
static bool apply_name(fw_peers *peers, fw_peer *peer) {
    const fw_peer_setting *setting = find_setting(peer, "name");
    char wanted[FW_PLAYER_NAME_SIZE];
    copy_trimmed(wanted, setting ? setting->text : "");
    if (*peer->name && strcmp(wanted, peer->wanted_name) == 0) {
        return true;
    }
    if (*peer->name && !fw_quota_take(&peer->rename_quota, peers->now, RENAME_BURST, renames_a_second)) {
        return false;
    }
    memcpy(peer->wanted_name, wanted, sizeof wanted);
    fw_rename_player(peers, peer, wanted, peer->name);
    return true;
}

void fw_rename_player(fw_peers *peers, const fw_peer *self, const char *wanted, char name[FW_PLAYER_NAME_SIZE]) {
    char next[FW_PLAYER_NAME_SIZE];
    choose_name(peers, self, wanted, next);
    if (*name && strcmp(name, next) != 0 && peers->acceptor) {
        char line[FW_SESSION_TEXT_SIZE];
        fw_format(line, sizeof line, "%s is now known as %s", name, next);
        peers->announce(peers->user, line);
    }
    fw_copy_text(name, FW_PLAYER_NAME_SIZE, next);
}

fw_feed_settings fw_peer_apply_settings(fw_peers *peers, fw_peer *peer) {
    peer->settings_changed = !apply_name(peers, peer);
    double rate = fmax(number_setting(peer, "rate", ASSUMED_RATE), fw_convar_int(peers->min_rate));
    int most = fw_convar_int(peers->max_rate);
    fw_channel_set_rate(peer->channel, (uint32_t)(most > 0 ? fmin(rate, most) : rate));
    return (fw_feed_settings){.name = peer->name,
                              .update_rate = (float)number_setting(peer, "cl_updaterate", 0),
                              .lag_compensation = number_setting(peer, "cl_lagcompensation", 1) != 0,
                              .command_rate = (float)number_setting(peer, "cl_cmdrate", 0),
                              .interp = (float)number_setting(peer, "cl_interp", 0),
                              .interp_ratio = (float)number_setting(peer, "cl_interp_ratio", 2)};
}

static void send_convar(fw_convar *convar, void *peer) {
    if (!(fw_convar_flags(convar) & FW_CVAR_PROTECTED)) {
        fw_send_session_message(
            ((fw_peer *)peer)->channel,
            &(fw_session_message){FW_SESSION_CONVAR, .name = fw_convar_name(convar), .text = fw_convar_text(convar)});
    }
}

void fw_peer_send_convars(const fw_peers *peers, fw_peer *peer) {
    fw_console_visit_convars(peers->server->desc.console, FW_CVAR_REPLICATED, send_convar, peer);
}

void fw_peers_tell_convar(fw_peers *peers, const fw_convar *convar) {
    uint32_t flags = fw_convar_flags(convar);
    for (uint32_t i = 0; i < peers->all.count && flags & FW_CVAR_REPLICATED; i++) {
        send_convar((fw_convar *)convar, peers->all.items[i]);
    }
    if (flags & FW_CVAR_NOTIFY) {
        char line[FW_SESSION_TEXT_SIZE];
        fw_format(line, sizeof line, FW_NOTIFY_FORMAT, fw_convar_name(convar), fw_convar_shown_text(convar));
        fw_peers_broadcast(peers, &(fw_session_message){FW_SESSION_PRINT, .text = line});
    }
}
