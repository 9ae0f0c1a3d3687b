#include "net/rcon_client.h"

#include "base/lookup.h"
#include "base/switchboard.h"
#include "net/rcon_frame.h"

enum {
    PATIENCE_SECONDS = 30,
    WAITING_LIMIT = 256, // Commands
    OUTPUT_LIMIT = 8 << 20,
    READS_A_POLL = 16,
    LINE_SIZE = 4096,

    LOGIN_ID = 1,
    COMMAND_ID = 2,
    FIRST_MARK_ID = 3, // Each command's end mark has the next
};

struct fw_rcon_client {
    fw_lookup *lookup; // Until it dials
    fw_caller caller;
    double heard_at;
    fw_string unsent;
    int32_t next_mark, awaited_mark;
    size_t printed, line_length, received;
    char line[LINE_SIZE];
    uint8_t input[2 * FW_RCON_FRAME_LIMIT];
};

fw_rcon_client *fw_rcon_client_start(const char *host, uint16_t default_port, const char *password, double now) {
    fw_rcon_client *client = FW_NEW(FW_MEM_NET, fw_rcon_client);
    client->lookup = fw_lookup_start(host, default_port);
    client->caller.descriptor = -1;
    client->heard_at = now;
    client->next_mark = client->awaited_mark = FIRST_MARK_ID;
    fw_write_rcon_frames(&client->unsent, &(fw_rcon_frame){LOGIN_ID, FW_RCON_LOGIN, password, strlen(password)});
    return client;
}

void fw_rcon_client_free(fw_rcon_client *client) {
    if (client) {
        fw_lookup_free(client->lookup);
        fw_caller_close(&client->caller);
        fw_array_free(&client->unsent);
        fw_free(client);
    }
}

bool fw_rcon_client_add(fw_rcon_client *client, const char *command) {
    if (strlen(command) > FW_RCON_BODY_LIMIT || client->next_mark - client->awaited_mark == WAITING_LIMIT) {
        return false;
    }
    fw_write_rcon_frames(&client->unsent, &(fw_rcon_frame){COMMAND_ID, FW_RCON_COMMAND, command, strlen(command)});
    fw_write_rcon_frames(&client->unsent, &(fw_rcon_frame){client->next_mark++, FW_RCON_OUTPUT, "", 0});
    return true;
}

static void print_line(fw_rcon_client *client) {
    fw_print("%.*s", (int)client->line_length, client->line);
    client->line_length = 0;
}

static bool take_frame(fw_rcon_client *client, const fw_rcon_frame *frame, fw_error *error) {
    if (frame->id == FW_RCON_REFUSED_ID) {
        return fw_fail(error, "the server refused rcon_password");
    }
    for (size_t i = 0; frame->id == COMMAND_ID && i < frame->length; i++) {
        if (frame->body[i] != '\n') {
            client->line[client->line_length++] = frame->body[i];
        }
        if (frame->body[i] == '\n' || client->line_length == sizeof client->line - 1) {
            print_line(client);
        }
    }
    client->printed += frame->length + 1;
    if (frame->id == client->awaited_mark && client->awaited_mark < client->next_mark) {
        client->awaited_mark++;
        client->printed = 0;
        if (client->line_length > 0) {
            print_line(client);
        }
    }
    return client->printed <= OUTPUT_LIMIT || fw_fail(error, "the output is over %d MiB", OUTPUT_LIMIT >> 20);
}

static bool take_frames(fw_rcon_client *client, fw_error *error) {
    fw_reader stream = fw_reader_of(client->input, client->received);
    fw_rcon_frame frame;
    fw_rcon_reading reading;
    while ((reading = fw_read_rcon_frame(&stream, &frame)) == FW_RCON_WHOLE) {
        if (!take_frame(client, &frame, error)) {
            return false;
        }
    }
    client->received = fw_reader_left(&stream);
    memmove(client->input, client->input + stream.position, client->received);
    return reading == FW_RCON_PARTIAL || fw_fail(error, "the server sent a malformed frame");
}

static bool exchange(fw_rcon_client *client, double now, fw_error *error) {
    int count = fw_caller_send(&client->caller, client->unsent.items, client->unsent.count);
    if (count > 0) {
        client->unsent.count -= (uint32_t)count;
        memmove(client->unsent.items, client->unsent.items + count, client->unsent.count);
    }
    for (int i = 0; i < READS_A_POLL && client->awaited_mark < client->next_mark; i++) {
        count = fw_caller_receive(&client->caller, client->input + client->received,
                                  sizeof client->input - client->received);
        if (count <= 0) {
            char address[FW_ADDRESS_TEXT_SIZE];
            return count == 0 || fw_fail(error, "%s has no remote console, has banned this address, or has closed it",
                                         fw_address_print(&client->caller.peer, address));
        }
        client->received += (size_t)count;
        client->heard_at = now;
        if (!take_frames(client, error)) {
            return false;
        }
    }
    return true;
}

static bool advance(fw_rcon_client *client, double now, fw_error *error) {
    if (client->lookup && fw_lookup_is_done(client->lookup)) {
        fw_address address;
        if (!fw_lookup_result(client->lookup, &address, error) || !fw_caller_dial(&client->caller, &address, error)) {
            return false;
        }
        fw_lookup_free(client->lookup);
        client->lookup = NULL;
    }
    return (client->lookup || exchange(client, now, error)) &&
           (now - client->heard_at < PATIENCE_SECONDS || fw_fail(error, "no answer in %d s", PATIENCE_SECONDS));
}

bool fw_rcon_client_poll(fw_rcon_client *client, double now) {
    fw_error error;
    if (!advance(client, now, &error)) {
        fw_warn("rcon: %s", error.message);
        return false;
    }
    return client->awaited_mark < client->next_mark;
}
