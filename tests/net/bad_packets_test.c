#include "net/channel_state.h"
#include "net/wire.h"
#include "rig.h"

static const fw_link_conditions perfect = {0};

static void send_from(fw_port *port, const fw_port *to, double now, fw_datagram datagram) {
    datagram.peer = to->address;
    port->send(port, now, &datagram, 1);
}

static void send_spoiled_copies(fw_port *port, const fw_port *to, double now, const fw_datagram *genuine) {
    for (uint16_t i = 0; i < genuine->size; i++) {
        fw_datagram copy = *genuine;
        copy.size = i;
        send_from(port, to, now, copy);
        copy.size = genuine->size;
        copy.data[i] ^= (uint8_t)(1 << i % 8);
        send_from(port, to, now, copy);
    }
}

static uint64_t hash_of(const fw_channel *channel) {
    return fw_hash_bytes(FW_HASH_START, channel, sizeof *channel);
}

static void replayed_truncated_and_changed_datagrams_change_nothing(void **unused) {
    (void)unused;
    rig *test = rig_new(2, NULL);
    test->is_recording = true;
    client *player = rig_connect(test, perfect, 0);
    side *server = &test->slots[0];
    for (int tick = 0; tick < 300; tick++) {
        test->is_recording = tick < 3 || tick > 296; // Both behind the replay window and inside it
        assert_true(send_message(server, 20) && send_payload(server, test->now, tick == 299 ? 1300 : 30));
        assert_true(send_message(&player->side, 20) && send_payload(&player->side, test->now, 30));
        rig_tick(test);
    }
    test->is_recording = false;
    uint64_t before[] = {hash_of(server->channel), hash_of(player->side.channel)};
    for (uint32_t i = 0; i < test->to_server.count; i++) {
        send_from(player->port, &test->tap, test->now, test->to_server.items[i]);
        send_spoiled_copies(player->port, &test->tap, test->now, &test->to_server.items[i]);
        send_from(test->server_port, player->port, test->now, test->to_server.items[i]); // Reflected
    }
    for (uint32_t i = 0; i < test->from_server.count; i++) {
        send_from(test->server_port, player->port, test->now, test->from_server.items[i]);
        send_spoiled_copies(test->server_port, player->port, test->now, &test->from_server.items[i]);
        fw_dialer_poll(player->dialer, test->now);
    }
    fw_acceptor_poll(test->acceptor, test->now);
    assert_int_equal(hash_of(server->channel), before[0]);
    assert_int_equal(hash_of(player->side.channel), before[1]);
    rig_run(test, 1);
    assert_int_equal(server->connections + test->slots[1].connections, 1);
    assert_int_equal(server->endings + player->side.endings, 0);
    rig_free(test);
}

// The client's next packet, with its real key but any contents.
static fw_datagram forge(fw_channel *channel, const void *contents, size_t size) {
    fw_datagram packet = {0};
    fw_put_u16(&packet, FW_PACKET_MARK);
    fw_put_u32(&packet, channel->next_sequence);
    fw_seal(&channel->keys.sending, channel->next_sequence++, packet.data, packet.size, contents, size,
            packet.data + packet.size);
    packet.size = (uint16_t)(packet.size + size + FW_TAG_SIZE);
    return packet;
}

static void a_new_packet_counts_only_whole_and_from_its_own_address(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, perfect, 0);
    static const char goodbye[] = "\x30\0\0\0\0\0\0\0\0\0"
                                  "%s\x1b[2J\nquit\xff";
    fw_datagram packet = forge(player->side.channel, goodbye, sizeof goodbye - 1);
    uint64_t before = hash_of(test->slots[0].channel);
    send_spoiled_copies(player->port, &test->tap, test->now, &packet);
    send_from(test->server_port, &test->tap, test->now, packet);
    fw_acceptor_poll(test->acceptor, test->now);
    assert_int_equal(hash_of(test->slots[0].channel), before);

    send_from(player->port, &test->tap, test->now, packet);
    rig_tick(test);
    assert_string_equal(test->slots[0].ending.text, "%s?[2J quit?");
    rig_free(test);
}

static void a_peer_that_breaks_the_format_is_dropped(void **unused) {
    (void)unused;
    static const struct {
        uint8_t bytes[24];
        size_t size;
        const char *reason;
    } cases[] = {
        {{0}, 9, "malformed"},
        {{0x40}, 10, "malformed"},
        {{0, 99}, 10, "malformed"}, // Acknowledges a packet that was never sent
        {{FW_HAS_CHUNK, [14] = 200}, 20, "malformed"},
        {{FW_HAS_CHUNK, [10] = FW_CHUNK_WINDOW, [14] = 1}, 17, "chunk was out of bounds"},
        {{FW_HAS_CHUNK, [14] = 4, [16] = 1, 0, 0x10, 0}, 20, "over the limit"},
        {{FW_BODY_FRAGMENT, [11] = 255}, 20, "fragment was out of bounds"},
        {{FW_BODY_FRAGMENT, [11] = 2}, 20, "fragment was out of bounds"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        rig *test = rig_new(1, NULL);
        client *player = rig_connect(test, perfect, 0);
        send_from(player->port, &test->tap, test->now, forge(player->side.channel, cases[i].bytes, cases[i].size));
        rig_run(test, 0.1);
        assert_int_equal(test->slots[0].ending.cause, FW_END_VIOLATION);
        assert_contains(player->side.ending.text, cases[i].reason);
        rig_free(test);
    }
}

static void random_contents_under_the_right_key_are_taken_or_refused(void **unused) {
    (void)unused;
    fw_random random = {9};
    fw_session_keys keys = {0};
    fw_channel_setup setup = {.keys = &keys, .handler = &(fw_net_handler){0}};
    int taken = 0;
    for (int round = 0; round < 3000; round++) {
        fw_channel *from = fw_channel_new(&setup, 0);
        fw_channel *to = fw_channel_new(&setup, 0);
        from->next_sequence = to->next_sequence = 4;
        for (int i = 0; i < 50 && to->phase == FW_CHANNEL_OPEN; i++) {
            uint8_t contents[12 + FW_FRAGMENT_SIZE] = {(uint8_t)(fw_random_below(&random, 6) * 8)};
            for (int j = 0; j < 6; j++) {
                contents[5 + fw_random_below(&random, 16)] = (uint8_t)fw_random_below(&random, 4);
            }
            contents[1] = (uint8_t)fw_random_below(&random, 4);
            fw_datagram packet = forge(from, contents, i % 2 ? 10 + fw_random_below(&random, 20) : sizeof contents);
            fw_channel_receive(to, 0, &packet);
            taken += to->phase == FW_CHANNEL_OPEN;
        }
        assert_true(to->phase == FW_CHANNEL_OPEN || to->ending.cause == FW_END_VIOLATION);
        fw_channel_free(from);
        fw_channel_free(to);
    }
    assert_true(taken > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replayed_truncated_and_changed_datagrams_change_nothing),
        cmocka_unit_test(a_new_packet_counts_only_whole_and_from_its_own_address),
        cmocka_unit_test(a_peer_that_breaks_the_format_is_dropped),
        cmocka_unit_test(random_contents_under_the_right_key_are_taken_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
