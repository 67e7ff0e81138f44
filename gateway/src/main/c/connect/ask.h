/* Asking this site's gateway about ports and names. Nothing here raises an error. */
#pragma once

#include "base/grid.h"
#include "comm/group.h"
#include "connect/frame.h"
#include "link/frame.h"

typedef struct {
    gs_port_type type;
    MPI_Info info; /* for its timeout */
    uint64_t number;
    const char *name, *port;
    gs_group members;
} gs_port_question;

/* Error classes differ between MPIs, so ranks tell each other this instead.
 * Those up to GS_VERDICT_FULL are the gateway's. */
typedef enum {
    GS_VERDICT_DONE,
    GS_VERDICT_BAD_NAME,
    GS_VERDICT_BAD_SERVICE,
    GS_VERDICT_BAD_PORT,
    GS_VERDICT_LOST,
    GS_VERDICT_FULL,
    GS_VERDICT_BAD_ARGUMENT,
    GS_VERDICT_BAD_INFO
} gs_verdict;

/* It is the same under every MPI, so that a root can broadcast it. */
typedef struct {
    uint64_t number, departures;
    int32_t verdict, member_count;
    char text[GS_PORT_MAX_PORT + 1]; /* a port, or the cause of an error */
} gs_port_answer;

static inline gs_frame gs_port_frame(gs_port_type type) {
    return (gs_frame){.channel = GS_CHANNEL_PORTS,
                      .type = (uint8_t)type,
                      .destination = (uint32_t)gs_grid.endpoint};
}

/* Waits for the answer. The caller frees the answer's members, if it asks for them. */
gs_port_answer gs_port_ask(gs_port_question question, int **members);

/* An answer that the gateway is not needed for. */
gs_port_answer gs_port_refusal(gs_verdict verdict, const char *cause);

/* The error class, or MPI_SUCCESS. */
int gs_verdict_class(gs_verdict verdict);

/* Reads the body of an ANSWER. */
void gs_port_on_answer(const gs_frame *frame);

/* One round of a wait that began at `since` and may last for hours, so it sleeps on any machine. */
void gs_port_doze(int64_t since);
