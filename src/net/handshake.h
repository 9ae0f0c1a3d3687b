// What the two sides of the handshake agree on. Each of its datagrams starts with its kind and the attempt's token.
#pragma once

#include "base/bytes.h"
#include "net/ban_notice.h"
#include "net/noise.h"
#include "net/port.h"

// "FWN", and the revision of the transport's own format.
#define FW_HELLO_MAGIC UINT32_C(0x014e5746)

typedef enum fw_handshake_kind {
    FW_HELLO = 1,
    FW_CHALLENGE,
    FW_OFFER,
    FW_ANSWER,
    FW_PROOF,
    FW_REFUSAL,
    FW_BAN,
} fw_handshake_kind;

typedef enum fw_refusal {
    FW_NOT_REFUSED,
    FW_REFUSED_VERSION,
    FW_REFUSED_PASSWORD,
    FW_REFUSED_FULL,
} fw_refusal;

enum {
    FW_TOKEN_SIZE = 8,
    FW_SALT_SIZE = 16,
    FW_COOKIE_SIZE = 4 + 16, // When it was made, and its MAC

    FW_HANDSHAKE_HEADER_SIZE = 1 + FW_TOKEN_SIZE,
    FW_HELLO_SIZE = 64,
    FW_CHALLENGE_SIZE = FW_HANDSHAKE_HEADER_SIZE + FW_COOKIE_SIZE + FW_SALT_SIZE + 1,
    FW_OFFER_SIZE = FW_HANDSHAKE_HEADER_SIZE + FW_COOKIE_SIZE + FW_NOISE_OPENING_SIZE,
    FW_ANSWER_SIZE = FW_HANDSHAKE_HEADER_SIZE + 2 + FW_NOISE_OPENING_SIZE,
    FW_PROOF_SIZE = FW_HANDSHAKE_HEADER_SIZE + 2 + FW_NOISE_FINAL_SIZE,
    FW_REFUSAL_SIZE = FW_HANDSHAKE_HEADER_SIZE + 1 + 4,
    FW_BAN_SIZE = FW_HANDSHAKE_HEADER_SIZE + 4 + FW_BAN_NOTICE_TEXT,
};
_Static_assert(FW_CHALLENGE_SIZE <= FW_HELLO_SIZE && FW_ANSWER_SIZE <= FW_OFFER_SIZE &&
                   FW_REFUSAL_SIZE <= FW_HELLO_SIZE && FW_REFUSAL_SIZE <= FW_PROOF_SIZE && FW_BAN_SIZE <= FW_OFFER_SIZE,
               "no reply may be longer than its request");

// The datagram's kind, or 0 unless it has that kind's size. Its token is at data + 1, and `body` is what follows.
int fw_handshake_open(const fw_datagram *datagram, fw_reader *body);
void fw_handshake_begin(fw_datagram *datagram, fw_handshake_kind kind, const uint8_t *token);

// Before any other use of libsodium.
bool fw_start_cryptography(fw_error *error);
// With a fresh ephemeral key, and a prologue of all that was settled in clear.
void fw_handshake_start_noise(fw_noise *noise, bool is_initiator, uint32_t version, const uint8_t *token,
                              const uint8_t *salt);
// Slow on purpose, unless the password is empty.
bool fw_stretch_password(const char *password, const uint8_t *salt, fw_key *psk, fw_error *error);
