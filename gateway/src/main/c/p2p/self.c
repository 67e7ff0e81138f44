#include "p2p/self.h"

#include "base/fail.h"
#include "p2p/match.h"

/* Standard sends up to this size are copied and complete at once. */
enum { BUFFERED_BYTES = 64 * 1024 };

typedef struct {
    gs_message message;
    gs_request *send; /* NULL if the payload is here */
    char payload[];
} self_message;

static void deliver(gs_message *message, gs_request *receive) {
    self_message *own = (self_message *)message;
    char *destination = gs_receive_open(receive, message);
    gs_data from = own->send ? own->send->data : gs_raw(own->payload, message->bytes, GS_UNKNOWN);
    gs_copy(from, gs_raw(destination, receive->bytes, GS_UNKNOWN));
    gs_receive_close(receive);
    if (own->send) gs_request_complete(own->send);
    free(own);
}

static void cancel(gs_request *send) {
    self_message *own = send->self_message;
    if (!own->message.waiting_in) return;
    gs_match_take(&own->message);
    free(own);
    send->cancelled = true;
    gs_request_complete(send);
}

void gs_self_send(gs_request *send) {
    int64_t bytes = gs_bytes(send->data);
    bool buffered = bytes <= BUFFERED_BYTES && !send->synchronous;
    self_message *own = gs_alloc(sizeof *own + (buffered ? (size_t)bytes : 0));
    own->message = (gs_message){.envelope = send->envelope, .bytes = bytes, .deliver = deliver};
    own->send = buffered ? NULL : send;
    if (buffered) {
        gs_pack(send->data, own->payload);
        gs_request_complete(send);
    } else {
        send->self_message = own;
        send->cancel = cancel;
        gs_request_expect(send);
    }
    gs_match_arrival(&own->message);
}
