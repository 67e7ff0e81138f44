#include "coll/exchange.h"

#include <string.h>

#include "base/fail.h"
#include "elastic/loose.h"

/* The largest block in a bundle; less if a hub would otherwise hold more than HUB_BYTES. */
enum { BUNDLED_BYTES = 8 * 1024, HUB_BYTES = 16 << 20 };

enum { BUNDLED_LANE, DIRECT_LANE, LANES };

/* A bundle is a sequence of these, each followed by its bytes and padded to eight. */
typedef struct {
    int32_t from, to;
    int32_t bytes, is_direct;
} record;

typedef struct {
    gs_exchange blocks;
    int64_t bundled_bytes;
    gs_blob *bundles; /* what this rank has received in the current stage */
    int bundle_count;
} exchange;

static bool includes(int party, int rank) { return party == GS_EVERYONE || party == rank; }

static bool is_at(const gs_comm *comm, int party, int site) {
    return party == GS_EVERYONE || comm->members[party].site == site;
}

/* The root, where there is one, saves its site a step by being the hub. */
static int hub_of(const gs_comm *comm, const exchange *call, int site) {
    int root = GS_MAX(call->blocks.sender, call->blocks.receiver);
    return root != GS_EVERYONE && is_at(comm, root, site) ? root : comm->sites[site].ranks[0];
}

static bool has_bundle(const gs_comm *comm, const exchange *call, int from_site, int to_site) {
    return from_site != to_site && is_at(comm, call->blocks.sender, from_site) &&
           is_at(comm, call->blocks.receiver, to_site);
}

static gs_data block_for(const exchange *call, int rank) {
    return call->blocks.outgoing[call->blocks.receiver == GS_EVERYONE ? rank : 0];
}

static gs_data block_from(const exchange *call, int rank) {
    return call->blocks.incoming[call->blocks.sender == GS_EVERYONE ? rank : 0];
}

static int64_t length_of(record entry) { return (int64_t)sizeof entry + ((entry.bytes + 7) & ~7); }

static gs_data data_of(gs_blob bundle, gs_element element) {
    return gs_raw(bundle.bytes, bundle.size, element);
}

/* What a site's blocks hold, as far as its hub can tell from its own. Records keep the elements
 * aligned, so the compressor can use that. */
static gs_element element_sent(const gs_comm *comm, const exchange *call) {
    if (!includes(call->blocks.sender, comm->rank)) return GS_UNKNOWN;
    gs_data largest = gs_raw(NULL, 0, block_for(call, 0).type->element);
    for (int rank = 0; rank < comm->size; rank++) {
        gs_data block = block_for(call, rank);
        if (!gs_comm_is_local(comm, rank) && gs_bytes(block) > gs_bytes(largest)) largest = block;
    }
    return largest.type->element;
}

/* The record at *offset, which moves on; NULL at the end. */
static const record *next_record(const gs_comm *comm, gs_blob bundle, int64_t *offset) {
    if (*offset == bundle.size) return NULL;
    const record *entry = (const record *)(bundle.bytes + *offset);
    if (bundle.size - *offset < (int64_t)sizeof *entry || entry->bytes < 0 ||
        entry->bytes > BUNDLED_BYTES || (*offset += length_of(*entry)) > bundle.size ||
        !gs_comm_has(comm, entry->from) || !gs_comm_has(comm, entry->to))
        gs_die(1, "the ranks of a communicator called different collectives at the same time");
    return entry;
}

/* Sorts the received records into `count` new bundles, by their receiver's site or place in it. */
static gs_blob *resort(gs_lane *lane, const exchange *call, bool by_site, int count) {
    const gs_comm *comm = gs_lane_comm(lane);
    gs_blob *sorted = gs_lane_alloc(lane, (size_t)count, sizeof *sorted);
    for (int filling = 0; filling <= 1; filling++) {
        for (int i = 0; filling && i < count; i++)
            sorted[i] = (gs_blob){gs_lane_alloc(lane, (size_t)sorted[i].size, 1), 0};
        for (int i = 0; i < call->bundle_count; i++) {
            const record *entry;
            for (int64_t offset = 0; (entry = next_record(comm, call->bundles[i], &offset));) {
                const gs_member *to = &comm->members[entry->to];
                gs_blob *bundle = &sorted[by_site ? to->site : to->index];
                if (filling) memcpy(bundle->bytes + bundle->size, entry, (size_t)length_of(*entry));
                bundle->size += length_of(*entry);
            }
        }
    }
    return sorted;
}

static gs_blob pack_own(gs_lane *lane, const exchange *call) {
    const gs_comm *comm = gs_lane_comm(lane);
    gs_blob bundle = {0};
    for (int filling = 0; filling <= 1; filling++) {
        if (filling) bundle = (gs_blob){gs_lane_alloc(lane, (size_t)bundle.size, 1), 0};
        for (int to = 0; to < comm->size; to++) {
            if (!includes(call->blocks.receiver, to) || gs_comm_is_local(comm, to)) continue;
            int64_t bytes = gs_bytes(block_for(call, to));
            if (bytes == 0) continue;
            bool is_direct = bytes > call->bundled_bytes;
            record entry = {comm->rank, to, is_direct ? 0 : (int32_t)bytes, is_direct};
            if (filling) memcpy(bundle.bytes + bundle.size, &entry, sizeof entry);
            if (filling && !is_direct)
                gs_pack(block_for(call, to), bundle.bytes + bundle.size + sizeof entry);
            bundle.size += length_of(entry);
        }
    }
    return bundle;
}

/* Whether this rank has room for a direct block from another site, and so awaits one. */
static bool awaits_direct(const gs_comm *comm, const exchange *call, int from) {
    return includes(call->blocks.sender, from) && !gs_comm_is_local(comm, from) &&
           gs_bytes(block_from(call, from)) > call->bundled_bytes;
}

/* The last stage, at every receiver. Programs get away with more room than a block needs, and too
 * little must be reported, so the records decide which way each block has come. */
static void unpack_own(gs_lane *lane, void *state) {
    const exchange *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    bool *is_direct = gs_lane_alloc(lane, (size_t)comm->size, sizeof *is_direct);
    const record *entry;
    for (int64_t offset = 0; (entry = next_record(comm, call->bundles[0], &offset));) {
        gs_data block = block_from(call, entry->from);
        is_direct[entry->from] = entry->is_direct;
        if (!entry->is_direct)
            gs_lane_fail(lane,
                         gs_copy(gs_raw((void *)(entry + 1), entry->bytes, GS_UNKNOWN), block));
        else if (!awaits_direct(comm, call, entry->from))
            gs_lane_receive_from_lane(lane, block, entry->from, DIRECT_LANE);
    }
    for (int from = 0; includes(call->blocks.receiver, comm->rank) && from < comm->size; from++)
        if (!is_direct[from] && awaits_direct(comm, call, from))
            gs_lane_withdraw(lane, from, DIRECT_LANE);
}

static void expect_bundles(gs_lane *lane, exchange *call, int count) {
    call->bundles = gs_lane_alloc(lane, (size_t)count, sizeof *call->bundles);
    call->bundle_count = count;
}

static void hand_out(gs_lane *lane, void *state) {
    exchange *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    gs_blob *sorted = resort(lane, call, false, comm->here->size);
    for (int i = 0; i < comm->here->size; i++) {
        int rank = comm->here->ranks[i];
        if (rank != comm->rank && includes(call->blocks.receiver, rank))
            gs_lane_send(lane, data_of(sorted[i], GS_UNKNOWN), rank);
    }
    call->bundles = &sorted[comm->members[comm->rank].index];
    unpack_own(lane, call);
}

static void cross(gs_lane *lane, void *state) {
    exchange *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    int here = comm->members[comm->rank].site;
    gs_blob *sorted = resort(lane, call, true, comm->site_count);
    expect_bundles(lane, call, comm->site_count);
    gs_element element = element_sent(comm, call);
    bool receives = false;
    for (int site = 0; site < comm->site_count; site++) {
        int hub = hub_of(comm, call, site);
        if (has_bundle(comm, call, here, site))
            gs_lane_send(lane, data_of(sorted[site], element), hub);
        if (!has_bundle(comm, call, site, here)) continue;
        gs_lane_receive_blob(lane, &call->bundles[site], hub);
        receives = true;
    }
    if (receives) gs_lane_call(lane, hand_out, call);
}

static void build_bundled(gs_lane *lane, exchange *call) {
    const gs_comm *comm = gs_lane_comm(lane);
    int here = comm->members[comm->rank].site, hub = hub_of(comm, call, here);
    bool site_sends = false, site_receives = false;
    for (int site = 0; site < comm->site_count; site++) {
        site_sends |= has_bundle(comm, call, here, site);
        site_receives |= has_bundle(comm, call, site, here);
    }
    bool sends = site_sends && includes(call->blocks.sender, comm->rank);
    gs_blob own = sends ? pack_own(lane, call) : (gs_blob){0};
    if (comm->rank != hub) {
        if (sends) gs_lane_send(lane, data_of(own, GS_UNKNOWN), hub);
        if (!site_receives || !includes(call->blocks.receiver, comm->rank)) return;
        expect_bundles(lane, call, 1);
        gs_lane_receive_blob(lane, call->bundles, hub);
        gs_lane_call(lane, unpack_own, call);
        return;
    }
    expect_bundles(lane, call, comm->here->size);
    for (int i = 0; site_sends && i < comm->here->size; i++) {
        int rank = comm->here->ranks[i];
        if (rank == hub)
            call->bundles[i] = own;
        else if (includes(call->blocks.sender, rank))
            gs_lane_receive_blob(lane, &call->bundles[i], rank);
    }
    gs_lane_call(lane, cross, call);
}

static void build_direct(gs_lane *lane, const exchange *call) {
    const gs_comm *comm = gs_lane_comm(lane);
    bool sends = includes(call->blocks.sender, comm->rank);
    bool receives = includes(call->blocks.receiver, comm->rank);
    if (sends && receives)
        gs_lane_copy(lane, block_for(call, comm->rank), block_from(call, comm->rank));
    /* Each rank starts with its neighbour, so that they do not all send to the same one first. */
    for (int distance = 1; distance < comm->size; distance++) {
        int rank = (comm->rank + distance) % comm->size;
        bool unbundled = gs_comm_is_local(comm, rank) || call->blocks.direct;
        int64_t limit = unbundled ? 0 : call->bundled_bytes;
        if (receives && includes(call->blocks.sender, rank) &&
            gs_bytes(block_from(call, rank)) > limit)
            gs_lane_receive(lane, block_from(call, rank), rank);
        if (!sends || !includes(call->blocks.receiver, rank)) continue;
        gs_data block = block_for(call, rank);
        if (gs_bytes(block) > limit) gs_lane_send(lane, block, rank);
    }
}

static void build(gs_lane *lane, void *state) {
    if (gs_lane_index(lane) == DIRECT_LANE)
        build_direct(lane, state);
    else if (!((exchange *)state)->blocks.direct)
        build_bundled(lane, state);
}

void gs_plan_exchange(gs_schedule *plan, gs_exchange blocks) {
    const gs_comm *comm = gs_schedule_comm(plan);
    int64_t pairs = (int64_t)(blocks.sender == GS_EVERYONE ? comm->size : 1) *
                    (blocks.receiver == GS_EVERYONE ? comm->size : 1);
    blocks.direct |= gs_comm_has_guests(comm);
    exchange *call = gs_plan_alloc(plan, 1, sizeof *call);
    /* A hub sees at most a quarter of all pairs. */
    *call = (exchange){.blocks = blocks,
                       .bundled_bytes = GS_MIN(BUNDLED_BYTES, 4 * (int64_t)HUB_BYTES / pairs)};
    gs_plan_lanes(plan, LANES, build, call);
}
