#include "connect/news.h"

#include "base/fail.h"
#include "connect/ask.h"
#include "connect/connect.h"
#include "p2p/departure.h"
#include "p2p/peer.h"

enum { MAX_SITES = 64 };

static uint64_t last_departure[MAX_SITES];

uint64_t gs_sites_gone_since(uint64_t departures) {
    uint64_t gone = 0;
    for (int site = 0; site < MAX_SITES; site++)
        gone |= (uint64_t)(last_departure[site] > departures) << site;
    return gone;
}

static void on_gone(const gs_frame *frame) {
    gs_port_gone_body body;
    if (!gs_peer_read_body(frame, &body, sizeof body, NULL)) return;
    if (body.site >= (uint32_t)GS_MIN(gs_grid.site_count, MAX_SITES))
        gs_peer_broke_protocol(frame, 0);
    last_departure[body.site] = body.departures;
    gs_site_departed((int)body.site);
    /* Until it has this, the gateway drops what is sent to that site. */
    gs_link_send(gs_port_frame(GS_PORT_HEARD), &body.site, sizeof body.site, NULL, 0);
}

void gs_connect_on_frame(const gs_frame *frame) {
    if (frame->channel == GS_CHANNEL_PORTS && frame->type == GS_PORT_ANSWER)
        gs_port_on_answer(frame);
    else if (frame->channel == GS_CHANNEL_PORTS && frame->type == GS_PORT_GONE)
        on_gone(frame);
    else
        gs_peer_broke_protocol(frame, frame->length);
}
