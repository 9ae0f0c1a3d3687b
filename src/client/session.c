#include "client/session.h"

#include "client/client.h"
#include "replica/messages.h"

enum {
    // A poll cannot bring as much, so only a client that has stopped reading could reach it.
    INBOX_LIMIT = 16 << 20
};

#define BROKE_PROTOCOL "the server broke the protocol"

void fw_session_close(fw_session *session, const char *reason) {
    if (session->channel) {
        fw_channel_close(session->channel, reason);
    }
}

void fw_session_tell_convar(fw_session *session, const fw_convar *convar) {
    if (session->channel && fw_convar_flags(convar) & FW_CVAR_USERINFO) {
        fw_send_session_message(
            session->channel,
            &(fw_session_message){FW_SESSION_SETTING, .name = fw_convar_name(convar), .text = fw_convar_text(convar)});
    }
}

static void send_setting(fw_convar *convar, void *session) {
    fw_session_tell_convar(session, convar);
}

static void take_channel(void *user, int slot, fw_channel *channel) {
    (void)slot;
    fw_session *session = user;
    session->channel = channel;
    session->was_connected = true;
    fw_client_set_channel(session->desc.client, channel);
    fw_console_visit_convars(session->desc.console, FW_CVAR_USERINFO, send_setting, session);
}

static void take_payload(void *user, int slot, fw_reader bytes, bool is_late) {
    (void)slot, (void)is_late;
    fw_session *session = user;
    fw_client_take_payload(session->desc.client, session->now, bytes);
}

static void take_message(void *user, int slot, fw_reader bytes) {
    (void)slot;
    fw_session *session = user;
    fw_session_message message;
    uint16_t size = (uint16_t)fw_reader_left(&bytes);
    uint32_t used = session->inbox.count;
    if (!fw_is_session_message(bytes)) {
        fw_client_take_message(session->desc.client, bytes);
    } else if (fw_read_session_message(bytes, &message) && used < INBOX_LIMIT) {
        session->inbox.count += 2u + size;
        uint8_t *end = fw_array_reserve(&session->inbox, FW_MEM_CLIENT, session->inbox.count);
        end += used;
        end[0] = (uint8_t)size;
        end[1] = (uint8_t)(size >> 8);
        memcpy(end + 2, bytes.data + bytes.position, size);
    } else {
        fw_session_close(session, BROKE_PROTOCOL);
    }
}

static void take_ending(void *user, int slot, const fw_ending *ending) {
    (void)slot;
    fw_session *session = user;
    session->has_ended = true;
    session->ending = *ending;
    session->channel = NULL;
}

fw_session *fw_session_open(const fw_session_desc *desc, double now, fw_error *error) {
    fw_session *session = FW_NEW(FW_MEM_CLIENT, fw_session);
    session->desc = *desc;
    session->now = now;
    fw_dialer_options options = {desc->server,
                                 FW_PROTOCOL_VERSION,
                                 desc->password,
                                 desc->timeout,
                                 {session, take_channel, take_payload, take_message, .ended = take_ending}};
    session->dialer = fw_dialer_new(desc->port, &options, now, error);
    if (!session->dialer) {
        fw_session_free(session, "");
        return NULL;
    }
    return session;
}

void fw_session_free(fw_session *session, const char *reason) {
    fw_client_set_channel(session->desc.client, NULL);
    fw_dialer_free(session->dialer, session->now, reason);
    session->desc.port->close(session->desc.port);
    fw_array_free(&session->inbox);
    fw_free(session);
}

void fw_session_poll(fw_session *session, double now) {
    session->now = now;
    fw_dialer_poll(session->dialer, now);
}

void fw_session_flush(fw_session *session, double now) {
    fw_dialer_flush(session->dialer, now);
}

static bool stays_in_folder(const char *name) {
    bool stays = !strchr(name, ':');
    for (const char *part = name; stays; part++) {
        size_t length = strcspn(part, "/\\");
        stays = length > 0 && !(length == 2 && part[0] == '.' && part[1] == '.');
        part += length;
        if (!*part) {
            break;
        }
    }
    return stays;
}

static void take_map(fw_session *session, const fw_session_message *message) {
    session->wants_map = stays_in_folder(message->text);
    session->map_serial = message->serial;
    session->map_checksum = message->checksum;
    fw_copy_text(session->map, sizeof session->map, message->text);
    if (!session->wants_map) {
        char reason[FW_REASON_SIZE];
        fw_format(reason, sizeof reason, "the server named a map outside maps/: %s", message->text);
        fw_session_close(session, reason);
    }
}

static void act_on(fw_session *session, const fw_session_message *message) {
    switch (message->kind) {
    case FW_SESSION_MAP:
        take_map(session, message);
        break;
    case FW_SESSION_CONVAR:
        fw_console_bind_convar(session->desc.console, message->name, message->text);
        break;
    case FW_SESSION_COMMAND:
        fw_console_run_for_server(session->desc.console, message->text);
        break;
    case FW_SESSION_PRINT:
        fw_print("%s", message->text);
        break;
    case FW_SESSION_CHAT:
        session->desc.chat(session->desc.user, message->text);
        break;
    default:
        fw_session_close(session, BROKE_PROTOCOL);
    }
}

void fw_session_read(fw_session *session) {
    fw_reader inbox = fw_reader_of(session->inbox.items, session->inbox.count);
    while (fw_reader_left(&inbox) > 0) {
        size_t size = fw_read_u16(&inbox);
        fw_session_message message;
        if (fw_read_session_message(fw_reader_of(fw_read_span(&inbox, size), size), &message)) {
            act_on(session, &message);
        }
    }
    session->inbox.count = 0;
    fw_client_read(session->desc.client);
    const char *fault = fw_client_fault(session->desc.client);
    if (fault) {
        fw_session_close(session, fault);
    }
}

void fw_session_say_ready(fw_session *session) {
    if (session->channel) {
        fw_send_session_message(session->channel,
                                &(fw_session_message){FW_SESSION_READY, .serial = session->map_serial});
    }
}

void fw_session_send_command(fw_session *session, const char *command) {
    if (strlen(command) >= FW_SESSION_TEXT_SIZE) {
        fw_warn("Not sent, as it is over %d bytes: %.32s...", FW_SESSION_TEXT_SIZE - 1, command);
    } else if (session->channel) {
        fw_send_session_message(session->channel, &(fw_session_message){FW_SESSION_COMMAND, .text = command});
    }
}
