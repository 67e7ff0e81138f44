#include "p2p/shadow.h"

#include <string.h>

#include "base/fail.h"
#include "base/grid.h"
#include "link/bell.h"
#include "p2p/match.h"

/* Below the eager limit of the usual MPIs. */
enum { INLINE_BYTES = 2048, MAX_BATCH = 64 };

typedef struct {
    gs_envelope envelope;
    int64_t bytes;
    int sender, payload_tag; /* the tag is 0 if the payload is here */
    char payload[];
} header;

typedef struct {
    gs_message message;
    int sender, payload_tag;
    char payload[];
} shadow_message;

static header *inbox;
static MPI_Request listening;
/* The own MPI's. A machine that joins a job takes over the job's, which may be higher. */
static int tag_limit;

static void listen_again(void) {
    GS_MUST(native.Irecv(inbox, sizeof *inbox + INLINE_BYTES, MPI_BYTE, MPI_ANY_SOURCE,
                         GS_SHADOW_HEADER_TAG, gs_grid.shadow, &listening));
}

void gs_shadow_start(void) {
    tag_limit = gs_grid.tag_limit;
    inbox = gs_alloc(sizeof *inbox + INLINE_BYTES);
    listen_again();
}

void gs_shadow_stop(void) {
    GS_MUST(native.Cancel(&listening));
    GS_MUST(native.Wait(&listening, MPI_STATUS_IGNORE));
    free(inbox);
}

static size_t inline_bytes(const header *head) {
    return head->payload_tag ? 0 : (size_t)head->bytes;
}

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

void gs_shadow_send(gs_request *send, int endpoint) {
    int64_t bytes = gs_bytes(send->data);
    int rank = gs_site_rank(endpoint);
    bool is_inline = bytes <= INLINE_BYTES && !send->synchronous;
    size_t header_bytes = sizeof(header) + (is_inline ? (size_t)bytes : 0);
    header *head = gs_alloc(header_bytes);
    memset(head, 0, sizeof *head);
    head->envelope = send->envelope;
    head->bytes = bytes;
    head->sender = gs_site_rank(gs_grid.endpoint);
    gs_request *carrier = send;
    if (is_inline) {
        gs_pack(send->data, head->payload);
    } else {
        head->payload_tag = next_payload_tag();
        gs_request_detach(carrier = gs_request_empty(), NULL, NULL);
    }
    carrier->staging = (char *)head;
    send_bytes(carrier, head, (int64_t)header_bytes, rank, GS_SHADOW_HEADER_TAG);
    if (gs_bells_work && send->envelope.context % 2 == 1) gs_bell_ring(endpoint);
    if (carrier == send) return;
    if (!send->data.type->dense) gs_pack(send->data, send->staging = gs_alloc((size_t)bytes));
    send_bytes(send, send->staging ? send->staging : send->data.base, bytes, rank,
               head->payload_tag);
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

static bool collect_one(void) {
    int arrived;
    GS_MUST(native.Test(&listening, &arrived, MPI_STATUS_IGNORE));
    if (!arrived) return false;
    shadow_message *arrival = gs_alloc(sizeof *arrival + inline_bytes(inbox));
    arrival->message =
        (gs_message){.envelope = inbox->envelope, .bytes = inbox->bytes, .deliver = deliver};
    arrival->sender = inbox->sender;
    arrival->payload_tag = inbox->payload_tag;
    memcpy(arrival->payload, inbox->payload, inline_bytes(inbox));
    listen_again();
    gs_match_arrival(&arrival->message);
    return true;
}

bool gs_shadow_progress(void) {
    int count = 0;
    while (count < MAX_BATCH && collect_one()) count++;
    return count > 0;
}
