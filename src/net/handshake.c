#include "net/handshake.h"

#include <sodium.h>

#include "base/memory.h"
#include "net/wire.h"

enum {
    STRETCH_PASSES = 2,
    STRETCH_MEMORY = 32 << 20,
};
_Static_assert(FW_SALT_SIZE == crypto_pwhash_SALTBYTES, "Argon2id's salt");

int fw_handshake_open(const fw_datagram *datagram, fw_reader *body) {
    static const uint8_t sizes[] = {
        [FW_HELLO] = FW_HELLO_SIZE,   [FW_CHALLENGE] = FW_CHALLENGE_SIZE, [FW_OFFER] = FW_OFFER_SIZE,
        [FW_ANSWER] = FW_ANSWER_SIZE, [FW_PROOF] = FW_PROOF_SIZE,         [FW_REFUSAL] = FW_REFUSAL_SIZE,
        [FW_BAN] = FW_BAN_SIZE,
    };
    *body = fw_reader_of(datagram->data, datagram->size);
    uint8_t kind = fw_read_u8(body);
    return fw_read_span(body, FW_TOKEN_SIZE) && kind < FW_COUNT(sizes) && datagram->size == sizes[kind] ? kind : 0;
}

void fw_handshake_begin(fw_datagram *datagram, fw_handshake_kind kind, const uint8_t *token) {
    datagram->size = 0;
    fw_put_u8(datagram, kind);
    fw_put_bytes(datagram, token, FW_TOKEN_SIZE);
}

bool fw_start_cryptography(fw_error *error) {
    return sodium_init() >= 0 || fw_fail(error, "libsodium could not start");
}

void fw_handshake_start_noise(fw_noise *noise, bool is_initiator, uint32_t version, const uint8_t *token,
                              const uint8_t *salt) {
    fw_datagram prologue = {0};
    fw_put_u32(&prologue, FW_HELLO_MAGIC);
    fw_put_u32(&prologue, version);
    fw_put_bytes(&prologue, token, FW_TOKEN_SIZE);
    fw_put_bytes(&prologue, salt, FW_SALT_SIZE);
    fw_key ephemeral;
    randombytes_buf(&ephemeral, sizeof ephemeral);
    fw_noise_start(noise, is_initiator, prologue.data, prologue.size, &ephemeral);
    sodium_memzero(&ephemeral, sizeof ephemeral);
}

bool fw_stretch_password(const char *password, const uint8_t *salt, fw_key *psk, fw_error *error) {
    fw_key stretched = {0};
    if (*password && crypto_pwhash(stretched.bytes, FW_KEY_SIZE, password, strlen(password), salt, STRETCH_PASSES,
                                   STRETCH_MEMORY, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        return fw_fail(error, "there is not enough memory to prepare the password");
    }
    *psk = stretched;
    sodium_memzero(&stretched, sizeof stretched);
    return true;
}
