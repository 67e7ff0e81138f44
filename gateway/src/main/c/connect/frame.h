/* The frames of the port channel, as docs/coupling-protocol.md defines them. */
#pragma once

#include <stdint.h>

typedef enum {
    GS_PORT_OPEN = 1,
    GS_PORT_CLOSE,
    GS_PORT_PUBLISH,
    GS_PORT_UNPUBLISH,
    GS_PORT_LOOKUP,
    GS_PORT_ACCEPT,
    GS_PORT_CONNECT,
    GS_PORT_MEET,
    GS_PORT_ANSWER,
    GS_PORT_GONE,
    GS_PORT_HEARD
} gs_port_type;

enum { GS_PORT_MAX_NAME = 1024, GS_PORT_MAX_PORT = 255, GS_PORT_MAX_RUNS = 32000 };
enum { GS_PORT_NO_TIMEOUT = -1 };

/* The name, the port and the members follow. */
typedef struct {
    uint32_t id;
    int32_t timeout_ms;
    uint64_t number;
} gs_port_request_body;

/* The text and the members follow. */
typedef struct {
    uint32_t id, verdict;
    uint64_t number, departures;
} gs_port_answer_body;

typedef struct {
    uint32_t first, count;
} gs_port_run;

typedef struct {
    uint32_t site, zero;
    uint64_t departures;
} gs_port_gone_body;
