#include "base/udp.h"

#include <errno.h>
#include <unistd.h>

#include "base/system_address.h"

enum {
    // Room for a tick's packets of hundreds of clients. The system may grant less.
    BUFFER_SIZE = 4 << 20
};

typedef struct batch {
    struct mmsghdr messages[FW_DATAGRAM_BATCH];
    struct iovec buffers[FW_DATAGRAM_BATCH];
    fw_system_address peers[FW_DATAGRAM_BATCH];
} batch;

static int new_socket(int family) {
    return socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

bool fw_udp_open(fw_udp *udp, const fw_address *local, fw_error *error) {
    *udp = (fw_udp){.is_v4 = fw_address_is_v4(local), .address = *local};
    udp->descriptor = new_socket(udp->is_v4 ? AF_INET : AF_INET6);
    if (udp->descriptor < 0 && errno == EAFNOSUPPORT && fw_address_equal(local, &(fw_address){.port = local->port})) {
        *udp = (fw_udp){new_socket(AF_INET), true, fw_address_v4(0, 0, 0, 0, local->port)};
    }
    if (udp->descriptor >= 0) {
        if (!udp->is_v4) {
            setsockopt(udp->descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
        }
        setsockopt(udp->descriptor, SOL_SOCKET, SO_RCVBUF, &(int){BUFFER_SIZE}, sizeof(int));
        setsockopt(udp->descriptor, SOL_SOCKET, SO_SNDBUF, &(int){BUFFER_SIZE}, sizeof(int));
        fw_system_address bound;
        socklen_t size = fw_to_system_address(udp->is_v4, &udp->address, &bound);
        if (bind(udp->descriptor, &bound.any, size) == 0 && getsockname(udp->descriptor, &bound.any, &size) == 0) {
            udp->address = fw_from_system_address(udp->is_v4, &bound);
            return true;
        }
    }
    const char *cause = strerror(errno);
    fw_udp_close(udp);
    char text[FW_ADDRESS_TEXT_SIZE];
    return fw_fail(error, "cannot open UDP port %s: %s", fw_address_print(local, text), cause);
}

void fw_udp_allow_broadcast(fw_udp *udp) {
    setsockopt(udp->descriptor, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
}

void fw_udp_close(fw_udp *udp) {
    if (udp->descriptor >= 0) {
        close(udp->descriptor);
    }
    udp->descriptor = -1;
}

static void describe(batch *call, int i, const uint8_t *data, size_t size, socklen_t peer_size) {
    call->buffers[i] = (struct iovec){(void *)data, size};
    call->messages[i].msg_hdr = (struct msghdr){
        .msg_name = &call->peers[i], .msg_namelen = peer_size, .msg_iov = &call->buffers[i], .msg_iovlen = 1};
}

int fw_udp_receive(fw_udp *udp, fw_datagram *datagrams, int capacity) {
    batch call;
    capacity = capacity < FW_DATAGRAM_BATCH ? capacity : FW_DATAGRAM_BATCH;
    for (int i = 0; i < capacity; i++) {
        describe(&call, i, datagrams[i].data, FW_DATAGRAM_SIZE, sizeof(fw_system_address));
    }
    int count = recvmmsg(udp->descriptor, call.messages, (unsigned)capacity, 0, NULL);
    for (int i = 0; i < count && i < capacity; i++) {
        datagrams[i].peer = fw_from_system_address(udp->is_v4, &call.peers[i]);
        datagrams[i].size = (uint16_t)(call.messages[i].msg_hdr.msg_flags & MSG_TRUNC ? 0 : call.messages[i].msg_len);
    }
    return count < 0 ? 0 : count;
}

// False once the system has no more room.
static bool send_batch(fw_udp *udp, const fw_datagram *datagrams, int count) {
    batch call;
    for (int i = 0; i < count; i++) {
        describe(&call, i, datagrams[i].data, datagrams[i].size,
                 fw_to_system_address(udp->is_v4, &datagrams[i].peer, &call.peers[i]));
    }
    for (int done = 0; done < count;) {
        int sent = sendmmsg(udp->descriptor, call.messages + done, (unsigned)(count - done), 0);
        if (sent < 0 && errno == EAGAIN) {
            return false;
        }
        done += sent > 0 ? sent : 1; // One unreachable peer must not cost the others their packets
    }
    return true;
}

void fw_udp_send(fw_udp *udp, const fw_datagram *datagrams, int count) {
    for (int done = 0; done < count; done += FW_DATAGRAM_BATCH) {
        if (!send_batch(udp, datagrams + done, count - done < FW_DATAGRAM_BATCH ? count - done : FW_DATAGRAM_BATCH)) {
            return;
        }
    }
}
