/* The one arbiter between receives and messages, whichever way a message came: through the gateway
 * (remote.h), the program's own communicator (local.h), the shadow communicator (shadow.h), or from
 * the rank itself (self.h). */
#pragma once

#include "base/map.h"
#include "comm/comm.h"
#include "p2p/request.h"

/* The start of each route's own record of a message. */
typedef struct gs_message gs_message;
struct gs_message {
    gs_node among_all, among_senders;
    gs_envelope envelope;
    int64_t bytes;
    int guest;                    /* the sender's endpoint if that is a portable rank, else 0 */
    struct gs_queues *waiting_in; /* NULL once a receive or matched probe has it */
    /* Moves the payload into the receive, completes that sooner or later, and frees the message. */
    void (*deliver)(gs_message *, gs_request *);
};

/* The queues of one context. They are kept per sender, so that a rank that runs ahead does not
 * slow the search for the messages of others. */
typedef struct gs_queues {
    uint64_t context;
    gs_map senders;
    gs_list wildcards;  /* posted receives from any source */
    gs_list unexpected; /* from all senders, in order of arrival */
    uint64_t postings;
    /* For a program's context: its communicator, and how many of the posted receives could match a
     * message from this site. While there are any, the queues are in the list of watched ones. */
    gs_comm *comm;
    int held;
    gs_node watched;
    gs_comm *owner;  /* for both contexts of a communicator */
    gs_loose *loose; /* the same, if that is loose */
    bool drops;      /* messages that find no receive */
} gs_queues;

/* Makes them on first use: a message may arrive before its communicator exists here. */
gs_queues *gs_queues_of(uint64_t context);
gs_queues *gs_queues_find(uint64_t context);
void gs_queues_forget(gs_queues *queues);

/* The queues that hold a receive for a message from this site. */
extern gs_list gs_watched_queues;

/* The oldest unexpected message that matches, or NULL. */
gs_message *gs_match_peek(gs_queues *queues, gs_envelope pattern);
void gs_match_take(gs_message *message);

/* Gives the message to the oldest receive that matches, and says whether there was one. If not,
 * the message waits. */
bool gs_match_arrival(gs_message *message);

/* Gives the receive the oldest message that matches, or lets it wait. */
void gs_match_receive(gs_queues *queues, gs_request *receive);

/* Receives a message into nothing, which frees its sender. The second does so with all that wait
 * in the queues, or would. */
void gs_match_drop(gs_message *message);
void gs_match_drop_from_now_on(gs_queues *queues);

/* Whether no message can come for the pattern, since ranks are lost. If so, a wildcard becomes the
 * rank to blame. The second ends the receives that wait for such a message. */
bool gs_match_is_hopeless(const gs_queues *queues, gs_envelope *pattern);
void gs_match_fail_hopeless(gs_queues *queues);

/* For routes that carry packed bytes. Opening notes the match and any truncation, and returns where
 * the first `receive->bytes` bytes go; closing unpacks them and completes the receive. */
char *gs_receive_open(gs_request *receive, const gs_message *message);
void gs_receive_close(gs_request *receive);
