#include "base/switchboard.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/system_address.h"

enum {
    BACKLOG = 128
};

static bool watch(const fw_switchboard *board, int descriptor) {
    return epoll_ctl(board->descriptor, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN}) == 0;
}

static bool start_listening(fw_switchboard *board) {
    board->listener = socket(board->is_v4 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (board->listener < 0) {
        return false;
    }
    if (!board->is_v4) {
        setsockopt(board->listener, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    }
    // So that a restarted server need not wait for its old connections to fade. Connections inherit the second.
    setsockopt(board->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(board->listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    fw_system_address bound;
    socklen_t size = fw_to_system_address(board->is_v4, &board->address, &bound);
    if (bind(board->listener, &bound.any, size) != 0 || listen(board->listener, BACKLOG) != 0 ||
        getsockname(board->listener, &bound.any, &size) != 0) {
        return false;
    }
    board->address = fw_from_system_address(board->is_v4, &bound);
    board->descriptor = epoll_create1(EPOLL_CLOEXEC);
    board->alarm = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return board->descriptor >= 0 && board->alarm >= 0 && watch(board, board->listener) && watch(board, board->alarm);
}

bool fw_switchboard_open(fw_switchboard *board, const fw_address *local, fw_error *error) {
    *board = (fw_switchboard){-1, -1, -1, fw_address_is_v4(local), *local};
    if (start_listening(board)) {
        return true;
    }
    const char *cause = strerror(errno);
    fw_switchboard_close(board);
    char text[FW_ADDRESS_TEXT_SIZE];
    return fw_fail(error, "cannot open TCP port %s: %s", fw_address_print(local, text), cause);
}

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

void fw_switchboard_close(fw_switchboard *board) {
    close_descriptor(&board->descriptor);
    close_descriptor(&board->listener);
    close_descriptor(&board->alarm);
}

bool fw_switchboard_has_work(const fw_switchboard *board) {
    struct epoll_event event;
    return epoll_wait(board->descriptor, &event, 1, 0) > 0;
}

void fw_switchboard_set_alarm(fw_switchboard *board, int milliseconds) {
    struct itimerspec when = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L}};
    timerfd_settime(board->alarm, 0, &when, NULL);
}

bool fw_switchboard_accept(fw_switchboard *board, fw_caller *caller) {
    fw_system_address peer = {.v6 = {0}};
    int descriptor = accept4(board->listener, &peer.any, &(socklen_t){sizeof peer}, SOCK_NONBLOCK | SOCK_CLOEXEC);
    *caller = (fw_caller){descriptor, EPOLLIN, fw_from_system_address(board->is_v4, &peer)};
    if (descriptor >= 0 && !watch(board, descriptor)) {
        fw_caller_close(caller);
    }
    return caller->descriptor >= 0;
}

bool fw_caller_dial(fw_caller *caller, const fw_address *peer, fw_error *error) {
    fw_system_address target;
    socklen_t size = fw_to_system_address(true, peer, &target);
    *caller = (fw_caller){socket(target.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), .peer = *peer};
    if (caller->descriptor >= 0 && (connect(caller->descriptor, &target.any, size) == 0 || errno == EINPROGRESS)) {
        return true;
    }
    const char *cause = strerror(errno);
    fw_caller_close(caller);
    char text[FW_ADDRESS_TEXT_SIZE];
    return fw_fail(error, "cannot connect to %s: %s", fw_address_print(peer, text), cause);
}

void fw_caller_await(const fw_switchboard *board, fw_caller *caller, bool input, bool room_to_send) {
    uint32_t events = (input ? EPOLLIN : 0U) | (room_to_send ? EPOLLOUT : 0U);
    if (events != caller->awaited) {
        epoll_ctl(board->descriptor, EPOLL_CTL_MOD, caller->descriptor, &(struct epoll_event){.events = events});
        caller->awaited = events;
    }
}

static int count_of(ssize_t result) {
    return result > 0 ? (int)result : result < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
}

int fw_caller_receive(const fw_caller *caller, void *bytes, size_t size) {
    return size ? count_of(recv(caller->descriptor, bytes, size, 0)) : 0;
}

int fw_caller_send(const fw_caller *caller, const void *bytes, size_t size) {
    return size ? count_of(send(caller->descriptor, bytes, size, MSG_NOSIGNAL)) : 0;
}

void fw_caller_close(fw_caller *caller) {
    close_descriptor(&caller->descriptor);
}
