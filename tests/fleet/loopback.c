#include "loopback.h"

#include <netinet/in.h>
#include <sys/socket.h>

int hold_port(uint16_t *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int held = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    require(held >= 0 && bind(held, (struct sockaddr *)&address, size) == 0, "no port is free");
    require(getsockname(held, (struct sockaddr *)&address, &size) == 0, "the port has no number");
    *port = ntohs(address.sin_port);
    return held;
}

int connect_to(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    require(connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) == 0, "cannot connect");
    return connection;
}

void pause_for(double seconds) {
    fw_os_sleep_until(fw_os_time() + seconds);
}
