#include "p2p/shadow.h"

#include <string.h>

#include "base/fail.h"
#include "base/grid.h"
#include "link/bell.h"
#include "p2p/match.h"

/* A piece is below the eager limit of the usual MPIs. A few of them cost less than a rendezvous,
 * in which the sender has to wait for the receiver to wake. */
enum { PIECE_BYTES = 3584, INLINE_BYTES = 4 * PIECE_BYTES, MAX_BATCH = 64 };

typedef struct {
    gs_envelope envelope;
    int64_t bytes;
    int sender, payload_tag; /* the tag is 0 if the payload comes with headers */
    char payload[];
} header;

typedef struct {
    gs_message message;
    int sender, payload_tag;
    int64_t arrived;
    char payload[];
} shadow_message;

static header *inbox;
static MPI_Request listening;
/* By sender: the message of which more pieces are to come. */
static shadow_message **unfinished;
/* The own MPI's. A machine that joins a job takes over the job's, which may be higher. */
static int tag_limit;

static void listen_again(void) {
    GS_MUST(native.Irecv(inbox, sizeof *inbox + PIECE_BYTES, MPI_BYTE, MPI_ANY_SOURCE,
                         GS_SHADOW_HEADER_TAG, gs_grid.shadow, &listening));
}

void gs_shadow_start(void) {
    tag_limit = gs_grid.tag_limit;
    inbox = gs_alloc(sizeof *inbox + PIECE_BYTES);
    int ranks;
    GS_MUST(native.Comm_size(gs_grid.shadow, &ranks));
    unfinished = gs_zeroed((size_t)ranks, sizeof *unfinished);
    listen_again();
}

void gs_shadow_stop(void) {
    GS_MUST(native.Cancel(&listening));
    GS_MUST(native.Wait(&listening, MPI_STATUS_IGNORE));
    free(inbox);
    free(unfinished);
}

static int64_t inline_bytes(const header *head) { return head->payload_tag ? 0 : head->bytes; }

static int next_payload_tag(void) {
    static int tag = GS_SHADOW_FIRST_PAYLOAD_TAG;
    return tag = tag < tag_limit ? tag + 1 : GS_SHADOW_FIRST_PAYLOAD_TAG;
}

static void send_bytes(gs_request *send, const void *bytes, int64_t count, int rank, int tag) {
    gs_packed packed = gs_packed_of(count);
    GS_MUST((send->synchronous ? native.Issend : native.Isend)(
        bytes, packed.count, packed.type, rank, tag, gs_grid.shadow, &send->inner));
    gs_packed_release(packed);
    gs_request_follow(send);
}

/* Sends a header with so many bytes of the payload. Without a carrier, nobody waits for it. */
static void send_piece(gs_request *carrier, const header *head, const char *payload, int64_t bytes,
                       int rank) {
    header *piece = memcpy(gs_alloc(sizeof *piece + (size_t)bytes), head, sizeof *head);
    if (bytes) memcpy(piece->payload, payload, (size_t)bytes);
    if (!carrier) gs_request_detach(carrier = gs_request_empty(), NULL, NULL);
    carrier->staging = (char *)piece;
    send_bytes(carrier, piece, (int64_t)sizeof *piece + bytes, rank, GS_SHADOW_HEADER_TAG);
}

static void send_inline(gs_request *send, const header *head, int rank) {
    char packed[INLINE_BYTES];
    const char *next = send->data.type->dense ? send->data.base : packed;
    if (next == packed) gs_pack(send->data, packed);
    int64_t left = head->bytes;
    for (; left > PIECE_BYTES; left -= PIECE_BYTES, next += PIECE_BYTES)
        send_piece(NULL, head, next, PIECE_BYTES, rank);
    send_piece(send, head, next, left, rank);
}

static void send_apart(gs_request *send, header *head, int rank) {
    head->payload_tag = next_payload_tag();
    send_piece(NULL, head, NULL, 0, rank);
    if (!send->data.type->dense) gs_pack(send->data, send->staging = gs_alloc((size_t)head->bytes));
    send_bytes(send, send->staging ? send->staging : send->data.base, head->bytes, rank,
               head->payload_tag);
}

void gs_shadow_send(gs_request *send, int endpoint) {
    header head;
    memset(&head, 0, sizeof head);
    head.envelope = send->envelope;
    head.bytes = gs_bytes(send->data);
    head.sender = gs_site_rank(gs_grid.endpoint);
    if (head.bytes <= INLINE_BYTES && !send->synchronous)
        send_inline(send, &head, gs_site_rank(endpoint));
    else
        send_apart(send, &head, gs_site_rank(endpoint));
    if (gs_bells_work && head.envelope.context % 2 == 1) gs_bell_ring(endpoint);
}

static void deliver(gs_message *message, gs_request *receive) {
    shadow_message *arrival = (shadow_message *)message;
    char *destination = gs_receive_open(receive, message);
    if (!arrival->payload_tag) {
        if (receive->bytes) memcpy(destination, arrival->payload, (size_t)receive->bytes);
        gs_receive_close(receive);
    } else {
        if (receive->bytes < message->bytes)
            destination = receive->staging = gs_resize(receive->staging, (size_t)message->bytes, 1);
        gs_packed packed = gs_packed_of(message->bytes);
        GS_MUST(native.Irecv(destination, packed.count, packed.type, arrival->sender,
                             arrival->payload_tag, gs_grid.shadow, &receive->inner));
        gs_packed_release(packed);
        gs_request_follow(receive);
    }
    free(message);
}

static shadow_message *begin_arrival(const header *head) {
    shadow_message *arrival = gs_alloc(sizeof *arrival + (size_t)inline_bytes(head));
    *arrival = (shadow_message){
        .message = {.envelope = head->envelope, .bytes = head->bytes, .deliver = deliver},
        .sender = head->sender,
        .payload_tag = head->payload_tag};
    return arrival;
}

static bool collect_one(void) {
    int arrived;
    GS_MUST(native.Test(&listening, &arrived, MPI_STATUS_IGNORE));
    if (!arrived) return false;
    shadow_message **open = &unfinished[inbox->sender];
    shadow_message *arrival = *open ? *open : begin_arrival(inbox);
    int64_t left = inline_bytes(inbox) - arrival->arrived, bytes = GS_MIN(left, PIECE_BYTES);
    memcpy(arrival->payload + arrival->arrived, inbox->payload, (size_t)bytes);
    arrival->arrived += bytes;
    *open = bytes < left ? arrival : NULL;
    listen_again();
    if (bytes == left) gs_match_arrival(&arrival->message);
    return true;
}

bool gs_shadow_progress(void) {
    int count = 0;
    while (count < MAX_BATCH && collect_one()) count++;
    return count > 0;
}
