#include "link/dial.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000, ATTEMPT_MS = 5000, RETRY_MS = 10, UNIX_BUFFER_BYTES = 4 << 20 };

static long now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

bool gs_write_frame(int socket, gs_frame frame, const void *head, size_t head_bytes,
                    const void *tail, size_t tail_bytes) {
    frame.length = (uint32_t)(head_bytes + tail_bytes);
    struct iovec parts[] = {
        {&frame, sizeof frame}, {(void *)head, head_bytes}, {(void *)tail, tail_bytes}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 3};
    for (size_t left = sizeof frame + frame.length; left > 0;) {
        ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return false;
        left -= (size_t)sent;
        for (int i = 0; i < 3 && sent > 0; i++) {
            size_t done = (size_t)sent < parts[i].iov_len ? (size_t)sent : parts[i].iov_len;
            if (done)
                parts[i] =
                    (struct iovec){(char *)parts[i].iov_base + done, parts[i].iov_len - done};
            sent -= (ssize_t)done;
        }
    }
    return true;
}

void gs_await_close(int socket) {
    char discarded[4096];
    struct pollfd input = {.fd = socket, .events = POLLIN};
    for (long end = now_ms() + PATIENCE_MS; now_ms() < end;)
        if (poll(&input, 1, 1000) > 0 && recv(socket, discarded, sizeof discarded, 0) <= 0) return;
}

static int start_connection(const struct sockaddr *address, socklen_t length) {
    int fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || connect(fd, address, length) == 0 || errno == EINPROGRESS) return fd;
    close(fd);
    return -1;
}

static int start_unix(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!path[0] || strlen(path) >= sizeof address.sun_path) return -1;
    strcpy(address.sun_path, path);
    int fd = start_connection((struct sockaddr *)&address, sizeof address);
    /* Unlike TCP, a Unix socket never grows its buffer by itself. */
    if (fd >= 0) setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){UNIX_BUFFER_BYTES}, sizeof(int));
    return fd;
}

static int start_tcp(const char *host, const char *port) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    if (getaddrinfo(host, port, &hints, &found) != 0) return -1;
    int fd = start_connection(found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    if (fd >= 0) setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return fd;
}

/* A private address may lead to some other machine, which must not be given the token. */
static bool greets_as(int fd, const gs_job_file *job) {
    struct {
        gs_frame frame;
        gs_greeting_body body;
    } greeting;
    struct timeval limit = {.tv_sec = 1}, none = {0};
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) & ~O_NONBLOCK);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    ssize_t received = recv(fd, &greeting, sizeof greeting, MSG_WAITALL);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &none, sizeof none);
    return received == sizeof greeting && greeting.body.magic == GS_MAGIC &&
           greeting.body.version == GS_PROTOCOL_VERSION &&
           !memcmp(greeting.body.id, job->id, sizeof job->id);
}

/* Keeps the first connection that is greeted by our gateway, and closes the others. */
static int first_greeted(struct pollfd *attempts, int count, const gs_job_file *job) {
    int winner = -1, open = 0;
    for (int i = 0; i < count; i++) open += attempts[i].fd >= 0;
    for (long end = now_ms() + ATTEMPT_MS; winner < 0 && open > 0 && now_ms() < end;) {
        if (poll(attempts, (nfds_t)count, 100) <= 0) continue;
        for (int i = 0; i < count && winner < 0; i++) {
            if (!attempts[i].revents) continue;
            if (greets_as(attempts[i].fd, job))
                winner = attempts[i].fd;
            else
                close(attempts[i].fd);
            attempts[i].fd = -1;
            open--;
        }
    }
    for (int i = 0; i < count; i++)
        if (attempts[i].fd >= 0) close(attempts[i].fd);
    return winner;
}

static int try_unix(const gs_job_file *job) {
    return first_greeted(&(struct pollfd){.fd = start_unix(job->socket), .events = POLLIN}, 1, job);
}

static int try_tcp(const gs_job_file *job) {
    struct pollfd attempts[GS_MAX_ADDRESSES];
    for (int i = 0; i < job->address_count; i++) {
        int fd = start_tcp(job->addresses[i].host, job->addresses[i].port);
        attempts[i] = (struct pollfd){.fd = fd, .events = POLLIN};
    }
    return first_greeted(attempts, job->address_count, job);
}

static void explain(const gs_job_file *job, const char *host, char *problem, size_t capacity) {
    size_t used =
        (size_t)snprintf(problem, capacity, "%s cannot reach the gateway of site %s at %s", host,
                         job->site, job->socket);
    for (int i = 0; i < job->address_count && used < capacity; i++)
        used += (size_t)snprintf(problem + used, capacity - used, ", %s:%s", job->addresses[i].host,
                                 job->addresses[i].port);
}

int gs_dial(const char *job_path, const gs_job_file *job, gs_hello_body hello, char *problem,
            size_t capacity) {
    char host[GS_NAME_BYTES] = "";
    gethostname(host, sizeof host - 1);
    bool same_host = !strcmp(host, job->host);
    memcpy(hello.token, job->token, sizeof hello.token);
    hello.pid = (uint32_t)getpid();
    /* A launcher may be quicker than the gateway; a job that has ended removes its file. */
    for (long end = now_ms() + PATIENCE_MS; now_ms() < end && access(job_path, F_OK) == 0;) {
        int fd = same_host ? try_unix(job) : try_tcp(job);
        if (fd < 0) fd = same_host ? try_tcp(job) : try_unix(job);
        gs_frame frame = {.channel = GS_CHANNEL_CONTROL, .type = GS_HELLO};
        if (fd >= 0 && gs_write_frame(fd, frame, &hello, sizeof hello, host, strlen(host)))
            return fd;
        if (fd >= 0) close(fd);
        poll(NULL, 0, RETRY_MS);
    }
    explain(job, host, problem, capacity);
    return -1;
}
