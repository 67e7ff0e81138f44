/* A bell is a datagram socket with an abstract name. A ring carries nothing and is not trusted: the
 * rank only looks once more for what it waits for. */
#include "link/bell.h"

#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/grid.h"
#include "link/link.h"
#include "link/socket.h"

/* More than this do not share a node, and each would try all the others. */
enum { MAX_RANKS = 512 };

bool gs_bells_work;

static int bell = -1;

static socklen_t name_of(int endpoint, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    char *next = address->sun_path + 1;
    next += sprintf(next, "gridspan-%d-", endpoint);
    for (int i = 0; i < GS_ID_BYTES; i++) {
        *next++ = "0123456789abcdef"[gs_socket_job_id()[i] >> 4];
        *next++ = "0123456789abcdef"[gs_socket_job_id()[i] & 15];
    }
    return (socklen_t)(next - (char *)address);
}

void gs_bell_hang(void) {
    struct sockaddr_un address;
    socklen_t length = name_of(gs_grid.endpoint, &address);
    bell = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bell >= 0 && bind(bell, (struct sockaddr *)&address, length) != 0) gs_bell_close();
}

void gs_bells_try(void) {
    int caller = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    gs_bells_work = bell >= 0 && caller >= 0 && gs_grid.here.ranks <= MAX_RANKS;
    for (int i = 0; gs_bells_work && i < gs_grid.here.ranks; i++) {
        struct sockaddr_un address;
        socklen_t length = name_of(gs_grid.here.first + i, &address);
        gs_bells_work = connect(caller, (struct sockaddr *)&address, length) == 0;
    }
    if (caller >= 0) close(caller);
}

void gs_bell_close(void) {
    if (bell >= 0) close(bell);
    bell = -1;
    gs_bells_work = false;
}

/* If it fails, that bell has rung already, or its rank has gone. */
void gs_bell_ring(int endpoint) {
    struct sockaddr_un address;
    socklen_t length = name_of(endpoint, &address);
    sendto(bell, "", 1, MSG_NOSIGNAL, (struct sockaddr *)&address, length);
}

bool gs_bell_sleep(long nanoseconds) {
    enum { MAX_RINGS = 64 };
    struct pollfd inputs[] = {{.fd = bell, .events = POLLIN},
                              {.fd = gs_socket_descriptor(), .events = POLLIN}};
    if (gs_link_has_unread() ||
        ppoll(inputs, 2, &(struct timespec){.tv_nsec = nanoseconds}, NULL) <= 0 ||
        !inputs[0].revents)
        return false;
    char ring;
    for (int i = 0; i < MAX_RINGS && recv(bell, &ring, 1, 0) >= 0;) i++;
    return true;
}
