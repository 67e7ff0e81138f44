/* Partitioned communication on a spanning communicator. A run is one message, which leaves when all
 * its partitions are ready, as the standard allows. The n-th send and the n-th receive that two
 * ranks make for a tag belong together, which the internal tag says. */
#include <string.h>

#include "base/errors.h"
#include "p2p/address.h"
#include "p2p/internal.h"
#include "p2p/persistent.h"
#include "p2p/progress.h"

#ifdef GS_HAS_Psend_init

/* Between the tags of creation (1 << 62) and of notices (3 << 61). */
#define PARTITIONED_TAGS (INT64_C(5) << 60)

typedef struct {
    gs_persistent persistent;
    bool receives;
    gs_data data;
    int rank; /* in the whole communicator, or MPI_PROC_NULL */
    int64_t tag;
    int partitions, unready;
    bool is_ready[];
} transfer;

static void conclude(gs_request *message) {
    gs_request *run = message->owner;
    run->error = message->error;
    run->bytes = message->bytes;
    gs_request_complete(run);
}

static void move(const transfer *own, gs_request *run) {
    const gs_comm *comm = own->persistent.comm;
    gs_request *message = gs_request_new(own->data, NULL);
    message->envelope = (gs_envelope){.context = gs_comm_internal_context(comm),
                                      .tag = own->tag,
                                      .source = own->receives ? own->rank : comm->rank};
    gs_request_detach(message, conclude, run);
    if (own->rank == MPI_PROC_NULL)
        gs_request_complete(message);
    else if (own->receives)
        gs_internal_receive(message);
    else
        gs_internal_send(message, comm->members[own->rank].endpoint);
}

static int start(gs_persistent *persistent, gs_request **run) {
    transfer *own = (transfer *)persistent;
    *run = gs_request_new(gs_raw(NULL, 0, GS_UNKNOWN), persistent->comm);
    (*run)->is_receive = own->receives && own->rank != MPI_PROC_NULL;
    (*run)->envelope = (gs_envelope){.tag = own->tag & INT32_MAX, .source = own->rank};
    gs_request_expect(*run);
    own->unready = own->receives ? 0 : own->partitions;
    memset(own->is_ready, 0, (size_t)own->partitions * sizeof(bool));
    if (own->unready == 0) move(own, *run);
    return MPI_SUCCESS;
}

static void release(gs_persistent *persistent) {
    gs_type_release(((transfer *)persistent)->data.type);
    free(persistent);
}

static int64_t next_tag(gs_comm *comm, bool receives, int rank, int tag) {
    uint64_t key = (uint64_t)receives << 63 | (uint64_t)(uint32_t)rank << 31 | (uint64_t)tag;
    int64_t *made = gs_map_get(&comm->partitioned, key);
    if (!made) gs_map_put(&comm->partitioned, key, made = gs_zeroed(1, sizeof *made));
    return PARTITIONED_TAGS | ((*made)++ & 0xFFFFFFF) << 31 | tag;
}

static int keep(bool receives, const void *buffer, int partitions, MPI_Count count,
                MPI_Datatype type, int rank, int tag, gs_comm *comm, MPI_Request *handle) {
    if (partitions < 0 || count < 0 || (partitions && count > INT64_MAX / partitions))
        return gs_raise(comm->handle, MPI_ERR_COUNT,
                        "%d partitions of %lld elements are impossible", partitions,
                        (long long)count);
    gs_data data;
    int error = gs_data_describe(comm->handle, buffer, partitions && count, type, &data);
    if (!error && rank != MPI_PROC_NULL) error = gs_check_destination(comm, &rank, tag);
    if (error) return error;
    data.count = partitions * count;
    transfer *own = gs_alloc(sizeof *own + (size_t)partitions * sizeof(bool));
    *own = (transfer){.persistent = {.start = start, .release = release, .comm = comm},
                      .receives = receives,
                      .data = data,
                      .rank = rank,
                      .tag = rank == MPI_PROC_NULL ? 0 : next_tag(comm, receives, rank, tag),
                      .partitions = partitions};
    gs_type_retain(data.type);
    *handle = gs_persistent_publish(&own->persistent);
    return MPI_SUCCESS;
}

int gs_Psend_init(const void *buffer, int partitions, MPI_Count count, MPI_Datatype type, int to,
                  int tag, gs_comm *comm, MPI_Info info, MPI_Request *handle) {
    (void)info;
    return keep(false, buffer, partitions, count, type, to, tag, comm, handle);
}

int gs_Precv_init(void *buffer, int partitions, MPI_Count count, MPI_Datatype type, int source,
                  int tag, gs_comm *comm, MPI_Info info, MPI_Request *handle) {
    (void)info;
    return keep(true, buffer, partitions, count, type, source, tag, comm, handle);
}

static int check_partition(const gs_persistent *persistent, bool receives, int partition) {
    const transfer *own = (const transfer *)persistent;
    MPI_Comm comm = persistent->comm->handle;
    if (persistent->start != start || own->receives != receives)
        return gs_raise(comm, MPI_ERR_REQUEST, "the request is no partitioned %s",
                        receives ? "receive" : "send");
    if (partition >= 0 && partition < own->partitions) return MPI_SUCCESS;
    return gs_raise(comm, MPI_ERR_ARG, "there is no partition %d of %d", partition,
                    own->partitions);
}

int gs_Pready(int partition, MPI_Request handle) {
    gs_persistent *persistent = gs_persistent_find(handle);
    if (!persistent) return native.Pready(partition, handle);
    int error = check_partition(persistent, false, partition);
    if (error) return error;
    transfer *own = (transfer *)persistent;
    gs_request *run = gs_request_find(handle);
    if (!run || own->is_ready[partition])
        return gs_raise(persistent->comm->handle, MPI_ERR_REQUEST,
                        "the request is not started, or partition %d is ready already", partition);
    own->is_ready[partition] = true;
    if (--own->unready == 0) move(own, run);
    return MPI_SUCCESS;
}

int gs_Pready_range(int low, int high, MPI_Request handle) {
    if (!gs_persistent_find(handle)) return native.Pready_range(low, high, handle);
    int error = MPI_SUCCESS;
    for (int partition = low; partition <= high && !error; partition++)
        error = gs_Pready(partition, handle);
    return error;
}

int gs_Pready_list(int count, const int partitions[], MPI_Request handle) {
    if (!gs_persistent_find(handle)) return native.Pready_list(count, (int *)partitions, handle);
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++) error = gs_Pready(partitions[i], handle);
    return error;
}

int gs_Parrived(MPI_Request handle, int partition, int *flag) {
    const gs_persistent *persistent = gs_persistent_find(handle);
    if (!persistent) {
        gs_tick();
        gs_missed();
        return native.Parrived(handle, partition, flag);
    }
    int error = check_partition(persistent, true, partition);
    return error ? error : gs_Request_get_status(handle, flag, MPI_STATUS_IGNORE);
}

#endif
