#include "net/dialer.h"

#include <sodium.h>

#include "base/text.h"
#include "net/channel_state.h"
#include "net/handshake.h"
#include "net/wire.h"

// Seconds
static const double repeat_interval = 0.25;
static const double restart_interval = 5; // The server may have restarted, or forgotten the attempt

struct fw_dialer {
    uint32_t version;
    char *password;
    double timeout, started_at;
    fw_net_handler handler;
    bool has_given_up;

    fw_datagram request; // Repeated until it is answered; its kind says how far the handshake is
    double repeat_at, restart_at;
    uint8_t token[FW_TOKEN_SIZE], salt[FW_SALT_SIZE];
    bool has_psk;
    fw_key psk;
    fw_noise noise;

    fw_channel *channel;
    fw_outbox outbox;
};

static bool is_connecting(const fw_dialer *dialer) {
    return !dialer->has_given_up && (!dialer->channel || dialer->channel->phase == FW_CHANNEL_UNCONFIRMED);
}

static void give_up(fw_dialer *dialer, fw_end_cause cause, const char *text) {
    dialer->has_given_up = true;
    fw_ending ending;
    fw_ending_set(&ending, cause, text);
    if (dialer->handler.ended) {
        dialer->handler.ended(dialer->handler.user, -1, &ending);
    }
}

static void begin_request(fw_dialer *dialer, double now, fw_handshake_kind kind) {
    fw_handshake_begin(&dialer->request, kind, dialer->token);
    dialer->repeat_at = now;
    dialer->restart_at = now + restart_interval;
}

static void say_hello(fw_dialer *dialer, double now) {
    fw_channel_free(dialer->channel);
    dialer->channel = NULL;
    randombytes_buf(dialer->token, sizeof dialer->token);
    begin_request(dialer, now, FW_HELLO);
    fw_put_u32(&dialer->request, FW_HELLO_MAGIC);
    fw_put_u32(&dialer->request, dialer->version);
    while (dialer->request.size < FW_HELLO_SIZE) {
        fw_put_u8(&dialer->request, 0);
    }
}

static bool prepare_psk(fw_dialer *dialer, const uint8_t *salt, fw_error *error) {
    if (!dialer->has_psk || memcmp(dialer->salt, salt, FW_SALT_SIZE) != 0) {
        memcpy(dialer->salt, salt, FW_SALT_SIZE);
        dialer->has_psk = fw_stretch_password(dialer->password, salt, &dialer->psk, error);
    }
    return dialer->has_psk;
}

static void take_challenge(fw_dialer *dialer, double now, const uint8_t *cookie) {
    const uint8_t *salt = cookie + FW_COOKIE_SIZE;
    bool wants_password = salt[FW_SALT_SIZE];
    // To go on without our password would let anyone pose as the server by saying that it has none.
    if (wants_password != (*dialer->password != 0)) {
        give_up(dialer, FW_END_PASSWORD,
                wants_password ? "the server needs a password" : "a password was given, but the server has none");
        return;
    }
    fw_error error;
    if (!prepare_psk(dialer, salt, &error)) {
        give_up(dialer, FW_END_CLOSED, error.message);
        return;
    }
    uint8_t message[FW_NOISE_OPENING_SIZE];
    fw_handshake_start_noise(&dialer->noise, true, dialer->version, dialer->token, salt);
    fw_noise_write_opening(&dialer->noise, &(uint8_t){0}, 0, message);
    begin_request(dialer, now, FW_OFFER);
    fw_put_bytes(&dialer->request, cookie, FW_COOKIE_SIZE);
    fw_put_bytes(&dialer->request, message, sizeof message);
}

static void take_answer(fw_dialer *dialer, double now, fw_reader body) {
    uint16_t attempt = fw_read_u16(&body);
    uint8_t nothing = 0;
    uint8_t message[FW_NOISE_FINAL_SIZE];
    fw_session_keys keys;
    fw_key identity; // The pattern's static key. It is used once, so that players cannot be followed by it.
    randombytes_buf(&identity, sizeof identity);
    if (fw_noise_read_opening(&dialer->noise, body.data + body.position, &nothing, 0) &&
        fw_noise_write_final(&dialer->noise, &identity, &dialer->psk, &nothing, 0, message, &keys)) {
        begin_request(dialer, now, FW_PROOF);
        fw_put_u16(&dialer->request, attempt);
        fw_put_bytes(&dialer->request, message, sizeof message);
        fw_channel_setup setup = {-1, dialer->request.peer, &keys, &dialer->outbox, &dialer->handler, dialer->timeout};
        dialer->channel = fw_channel_new(&setup, now);
        sodium_memzero(&dialer->noise, sizeof dialer->noise);
    }
    sodium_memzero(&identity, sizeof identity);
    sodium_memzero(&keys, sizeof keys);
}

static void take_refusal(fw_dialer *dialer, fw_reader body) {
    uint8_t refusal = fw_read_u8(&body);
    uint32_t version = fw_read_u32(&body);
    if (refusal == FW_REFUSED_VERSION) {
        char text[FW_REASON_SIZE] = "the server has another revision of the transport";
        if (version != dialer->version) {
            fw_format(text, sizeof text, "the server has protocol version %u, and this client has %u", version,
                      dialer->version);
        }
        give_up(dialer, FW_END_VERSION, text);
    } else if (refusal == FW_REFUSED_PASSWORD) {
        give_up(dialer, FW_END_PASSWORD, "the password is wrong");
    } else if (refusal == FW_REFUSED_FULL) {
        give_up(dialer, FW_END_FULL, "the server is full");
    }
}

static void take_ban(fw_dialer *dialer, fw_reader body) {
    fw_ban_notice notice = {.minutes = fw_read_u32(&body)};
    memcpy(notice.reason, body.data + body.position, FW_BAN_NOTICE_TEXT);
    char text[FW_REASON_SIZE];
    fw_describe_ban(&notice, text, sizeof text);
    give_up(dialer, FW_END_BANNED, text);
}

static void take_datagram(void *user, double now, const fw_datagram *datagram) {
    fw_dialer *dialer = user;
    if (dialer->has_given_up || !fw_address_equal(&datagram->peer, &dialer->request.peer)) {
        return;
    }
    if (dialer->channel) {
        fw_channel_receive(dialer->channel, now, datagram);
    }
    fw_reader body;
    int kind = fw_handshake_open(datagram, &body);
    if (!kind || !is_connecting(dialer) || sodium_memcmp(datagram->data + 1, dialer->token, FW_TOKEN_SIZE) != 0) {
        return;
    }
    int asked = dialer->request.data[0];
    if (kind == FW_CHALLENGE && asked == FW_HELLO) {
        take_challenge(dialer, now, body.data + body.position);
    } else if (kind == FW_ANSWER && asked == FW_OFFER) {
        take_answer(dialer, now, body);
    } else if (kind == FW_REFUSAL) {
        take_refusal(dialer, body);
    } else if (kind == FW_BAN && asked == FW_OFFER) {
        take_ban(dialer, body);
    }
}

void fw_dialer_poll(fw_dialer *dialer, double now) {
    fw_port_drain(dialer->outbox.port, now, take_datagram, dialer);
}

static void keep_connecting(fw_dialer *dialer, double now) {
    if (now - dialer->started_at > dialer->timeout) {
        char address[FW_ADDRESS_TEXT_SIZE];
        char text[FW_REASON_SIZE];
        fw_format(text, sizeof text, "timed out: no connection to %s after %.0f s",
                  fw_address_print(&dialer->request.peer, address), dialer->timeout);
        give_up(dialer, FW_END_TIMED_OUT, text);
        return;
    }
    if (now >= dialer->restart_at) {
        say_hello(dialer, now);
    }
    if (now >= dialer->repeat_at) {
        *fw_outbox_add(&dialer->outbox, now, &dialer->request.peer) = dialer->request;
        dialer->repeat_at = now + repeat_interval;
    }
}

void fw_dialer_flush(fw_dialer *dialer, double now) {
    if (is_connecting(dialer)) {
        keep_connecting(dialer, now);
    } else if (dialer->channel) {
        fw_channel_flush(dialer->channel, now);
    }
    fw_outbox_flush(&dialer->outbox, now);
}

fw_dialer *fw_dialer_new(fw_port *port, const fw_dialer_options *options, double now, fw_error *error) {
    if (!fw_start_cryptography(error)) {
        return NULL;
    }
    fw_dialer *dialer = FW_NEW(FW_MEM_NET, fw_dialer);
    dialer->version = options->version;
    dialer->password = fw_strdup(FW_MEM_NET, options->password ? options->password : "");
    dialer->timeout = options->timeout > 0 ? options->timeout : FW_DEFAULT_TIMEOUT;
    dialer->started_at = now;
    dialer->handler = options->handler;
    dialer->request.peer = options->server;
    dialer->outbox.port = port;
    say_hello(dialer, now);
    return dialer;
}

void fw_dialer_free(fw_dialer *dialer, double now, const char *reason) {
    if (!dialer) {
        return;
    }
    if (is_connecting(dialer)) {
        give_up(dialer, FW_END_CLOSED, reason);
    } else if (dialer->channel) {
        fw_channel_close(dialer->channel, reason);
    }
    fw_dialer_flush(dialer, now);
    fw_channel_free(dialer->channel);
    sodium_memzero(dialer->password, strlen(dialer->password));
    fw_free(dialer->password);
    sodium_memzero(dialer, sizeof *dialer);
    fw_free(dialer);
}
