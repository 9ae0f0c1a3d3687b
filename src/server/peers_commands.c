// Console commands from remote clients, and the way back for what they print.
#include "base/log.h"
#include "server/peers.h"

enum {
    WAITING_LIMIT = 64 << 10, // Bytes
    COMMANDS_A_SECOND = 40,   // And as many at once
    LINES_PER_COMMAND = 16,   // So much output costs as much as a command
    BACKLOG_LIMIT = 256 << 10,
};

bool fw_peer_keep_command(fw_peer *peer, const char *text) {
    size_t size = strlen(text) + 1;
    if (peer->commands.count + size > WAITING_LIMIT) {
        return false;
    }
    fw_string_append(&peer->commands, text, size);
    return true;
}

static void send_line(const char *line, void *user) {
    fw_peer *peer = user;
    fw_send_session_message(peer->channel, &(fw_session_message){FW_SESSION_PRINT, .text = line});
    peer->command_quota.used += 1.0 / LINES_PER_COMMAND;
}

void fw_peer_run_commands(fw_peers *peers, fw_peer *peer) {
    fw_string *waiting = &peer->commands;
    uint32_t done = 0;
    while (done < waiting->count && !peer->is_leaving &&
           fw_quota_take(&peer->command_quota, peers->now, COMMANDS_A_SECOND, COMMANDS_A_SECOND) &&
           fw_channel_stats_of(peer->channel).backlog < BACKLOG_LIMIT) {
        const char *command = waiting->items + done;
        fw_log_diversion before = fw_log_divert((fw_log_diversion){send_line, peer});
        if (!peers->doorman.take_command(peers->doorman.user, peer, command)) {
            fw_console_run_for_player(peers->server->desc.console, command, fw_feed_player(peer->feed));
        }
        fw_log_divert(before);
        done += (uint32_t)strlen(command) + 1;
    }
    if (done > 0) {
        waiting->count -= done;
        memmove(waiting->items, waiting->items + done, waiting->count);
    }
}
