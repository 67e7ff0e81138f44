/* Invariant 1: every wait advances both the native and the remote side.
 *
 * Rank 0 starts transfers and then blocks in some call. The rank that could release it first waits
 * for those transfers to end, so the job hangs unless the blocked call advances them. */
#include "conformance.h"

enum { OUTGOING = 1, INCOMING, WILDCARD, RELEASE, BLOCKER };
#define LARGE (2 * MIB)

typedef void (*blocker)(MPI_Comm on);

static void serve_transfers(void) {
    int value = rank;
    char *data = filled(LARGE, INCOMING);
    MPI_Ssend(&value, 1, MPI_INT, 0, WILDCARD, comm);
    MPI_Ssend(data, LARGE, MPI_BYTE, 0, INCOMING, comm);
    receive_filled(LARGE, OUTGOING, 0, OUTGOING, comm);
    free(data);
}

/* `partner` ends the transfers, then lets `releaser` enter the call, which is on `on`. */
static void block(blocker call, MPI_Comm on, int partner, int releaser) {
    case_number++;
    if (rank == 0) {
        char *out = filled(LARGE, OUTGOING), *in = allocate(LARGE);
        int heard;
        MPI_Request requests[3];
        MPI_Irecv(&heard, 1, MPI_INT, MPI_ANY_SOURCE, WILDCARD, comm, &requests[0]);
        MPI_Irecv(in, LARGE, MPI_BYTE, partner, INCOMING, comm, &requests[1]);
        MPI_Isend(out, LARGE, MPI_BYTE, partner, OUTGOING, comm, &requests[2]);
        raise_signal(0);
        call(on);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        CHECK_EQ(heard, partner);
        CHECK(is_filled(in, LARGE, INCOMING));
        free(out);
        free(in);
    } else {
        if (rank == partner) {
            await_signal(0);
            serve_transfers();
            send_int(0, releaser, RELEASE, comm);
        }
        if (rank == releaser) {
            receive_int(partner, RELEASE, comm);
        }
        if (on == comm || site_of[rank] == site_of[0]) {
            call(on);
        }
    }
    MPI_Barrier(comm);
}

static void in_recv(MPI_Comm on) {
    if (rank == 0) {
        CHECK_EQ(receive_int(near, BLOCKER, on), 5);
    } else if (rank == near) {
        send_int(5, 0, BLOCKER, on);
    }
}

static void in_ssend(MPI_Comm on) {
    if (rank == 0) {
        MPI_Ssend(&size, 1, MPI_INT, near, BLOCKER, on);
    } else if (rank == near) {
        CHECK_EQ(receive_int(0, BLOCKER, on), size);
    }
}

static void in_large_send(MPI_Comm on) {
    if (rank == 0) {
        send_filled(MIB, 1, near, BLOCKER, on);
    } else if (rank == near) {
        receive_filled(MIB, 1, 0, BLOCKER, on);
    }
}

static void in_buffer_detach(MPI_Comm on) {
    if (rank == 0) {
        int room = MIB + MPI_BSEND_OVERHEAD;
        void *data = filled(MIB, 1), *attached = allocate((size_t)room);
        MPI_Buffer_attach(attached, room);
        MPI_Bsend(data, MIB, MPI_BYTE, near, BLOCKER, on);
        MPI_Buffer_detach(&attached, &room);
        free(data);
        free(attached);
    } else if (rank == near) {
        receive_filled(MIB, 1, 0, BLOCKER, on);
    }
}

static void in_sendrecv(MPI_Comm on) {
    if (rank <= near) {
        int value = rank;
        MPI_Sendrecv_replace(&value, 1, MPI_INT, 1 - rank, BLOCKER, 1 - rank, BLOCKER, on,
                             NO_STATUS);
        CHECK_EQ(value, 1 - rank);
    }
}

static void in_probe(MPI_Comm on) {
    if (rank == 0) {
        MPI_Probe(near, BLOCKER, on, NO_STATUS);
    }
    in_recv(on);
}

static void in_iprobe_loop(MPI_Comm on) {
    while (rank == 0 && !is_waiting(near, BLOCKER, on)) {
    }
    in_recv(on);
}

static void in_mprobe(MPI_Comm on) {
    if (rank == 0) {
        MPI_Message message;
        int value;
        MPI_Mprobe(near, BLOCKER, on, &message, NO_STATUS);
        MPI_Mrecv(&value, 1, MPI_INT, &message, NO_STATUS);
        CHECK_EQ(value, 5);
    } else {
        in_recv(on);
    }
}

static int completion_call;

static void in_completion(MPI_Comm on) {
    if (rank != 0) {
        in_recv(on);
        return;
    }
    int value, index, done = 0;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, near, BLOCKER, on, &request);
    while (request != MPI_REQUEST_NULL) {
        switch (completion_call) {
        case 0:
            MPI_Wait(&request, NO_STATUS);
            break;
        case 1:
            MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
            break;
        case 2:
            MPI_Waitany(1, &request, &index, NO_STATUS);
            break;
        case 3:
            MPI_Waitsome(1, &request, &done, &index, MPI_STATUSES_IGNORE);
            break;
        case 4:
            MPI_Test(&request, &done, NO_STATUS);
            break;
        case 5:
            MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
            break;
        case 6:
            MPI_Testany(1, &request, &index, &done, NO_STATUS);
            break;
        case 7:
            MPI_Testsome(1, &request, &done, &index, MPI_STATUSES_IGNORE);
            break;
        default:
            done ? MPI_Wait(&request, NO_STATUS)
                 : MPI_Request_get_status(request, &done, NO_STATUS);
        }
    }
    CHECK_EQ(value, 5);
}

static void in_barrier(MPI_Comm on) { MPI_Barrier(on); }

static void in_bcast(MPI_Comm on) {
    int value = rank;
    MPI_Bcast(&value, 1, MPI_INT, near, on);
    CHECK_EQ(value, near);
}

static void in_allreduce(MPI_Comm on) { CHECK_EQ(sum_over(on, 1), size_of(on)); }

static void in_gather(MPI_Comm on) {
    int all[MAX_RANKS];
    MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, on);
    CHECK(rank != 0 || all[near] == near);
}

static void in_alltoall(MPI_Comm on) {
    int all[MAX_RANKS] = {rank};
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT, all, 1, MPI_INT, on);
    CHECK(rank != 0 || all[near] == near);
}

static int creation_call;

static void in_creation(MPI_Comm on) {
    MPI_Comm made;
    MPI_Group group;
    int expected = rank_in(on);
    MPI_Comm_group(on, &group);
    switch (creation_call) {
    case 0:
        MPI_Comm_dup(on, &made);
        break;
    case 1:
        MPI_Comm_split(on, 0, 0, &made);
        break;
    case 2:
        MPI_Comm_create(on, group, &made);
        break;
    case 3:
        MPI_Comm_create_group(on, group, 1, &made);
        break;
    case 4:
        MPI_Cart_create(on, 1, (int[]){size_of(on)}, (int[]){1}, 0, &made);
        break;
    default:
        MPI_Comm_split_type(on, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
        expected = rank_in(site_of[rank] == site_of[0] ? site_comm : made);
    }
    CHECK_EQ(rank_in(made), expected);
    MPI_Group_free(&group);
    MPI_Comm_free(&made);
}

static MPI_Win window;
static WINDOW_ALIGNED int exposed;

static void in_win_create(MPI_Comm on) {
    exposed = 0;
    MPI_Win_create(&exposed, sizeof exposed, sizeof exposed, MPI_INFO_NULL, on, &window);
    MPI_Win_fence(0, window);
}

static void in_win_fence(MPI_Comm on) {
    if (rank_in(on) == near) {
        MPI_Put(&size, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    }
    MPI_Win_fence(0, window);
    CHECK_EQ(exposed, rank == 0 ? size : 0);
}

static void in_win_free(MPI_Comm on) {
    (void)on;
    MPI_Win_free(&window);
}

static void in_file_calls(MPI_Comm on) {
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    CHECK_EQ(MPI_File_open(on, signal_path(1), mode, MPI_INFO_NULL, &file), MPI_SUCCESS);
    CHECK_EQ(MPI_File_write_at_all(file, 4 * rank, &rank, 1, MPI_INT, NO_STATUS), MPI_SUCCESS);
    MPI_File_close(&file);
}

/* With a remote partner the call must drive the link. With a local one it must match a wildcard
 * receive against the site's own MPI. */
static void block_in_all_ways(blocker call) {
    block(call, comm, far, near);
    block(call, site_comm, far, near);
    block(call, site_comm, near, near);
}

static void point_to_point(void) {
    const blocker calls[] = {in_recv,  in_ssend,       in_large_send, in_buffer_detach,
                             in_probe, in_iprobe_loop, in_mprobe,     in_sendrecv};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        block_in_all_ways(calls[i]);
    }
}

static void completions(void) {
    for (completion_call = 0; completion_call < 9; completion_call++) {
        block(in_completion, completion_call % 2 ? comm : site_comm, far, near);
    }
}

static void collectives(void) {
    const blocker calls[] = {in_barrier, in_bcast, in_allreduce, in_gather, in_alltoall};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        block_in_all_ways(calls[i]);
    }
}

static void communicator_creation(void) {
    for (creation_call = 0; creation_call < 6; creation_call++) {
        block_in_all_ways(in_creation);
        block(in_creation, comm, near, far);
    }
}

static void one_site_windows_and_files(void) {
    const blocker calls[] = {in_win_create, in_win_fence, in_win_free, in_file_calls};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        block(calls[i], site_comm, far, near);
    }
}

static void in_remote_recv(MPI_Comm on) {
    if (rank == 0) {
        CHECK_EQ(receive_int(far, BLOCKER, on), 5);
    } else if (rank == far) {
        send_int(5, 0, BLOCKER, on);
    }
}

static void in_remote_ssend(MPI_Comm on) {
    if (rank == 0) {
        MPI_Ssend(&size, 1, MPI_INT, far, BLOCKER, on);
    } else if (rank == far) {
        CHECK_EQ(receive_int(0, BLOCKER, on), size);
    }
}

static void remote_waits_drive_the_site(void) {
    const blocker calls[] = {in_remote_recv, in_remote_ssend, in_barrier, in_allreduce};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        block(calls[i], comm, near, far);
    }
}

/* The other ranks need rank 0's steps of a collective that it has only started. */
static void started_collective_advances_in_local_wait(void) {
    int sum;
    MPI_Request request;
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm, &request);
    if (rank == 0) {
        receive_int(near, BLOCKER, site_comm);
    }
    MPI_Wait(&request, NO_STATUS);
    if (rank == far) {
        send_int(0, near, RELEASE, comm);
    } else if (rank == near) {
        send_int(receive_int(far, RELEASE, comm), 0, BLOCKER, site_comm);
    }
    CHECK_EQ(sum, size * (size - 1) / 2);
}

/* Rank `near` opens its epoch only once rank 0, which does nothing but test, has taken a message.
 */
static void testing_a_window(void) {
    WINDOW_ALIGNED int cell = 0;
    int value = 0, done = 0, other = 1 - rank_in(site_comm);
    MPI_Win window;
    MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, site_comm, &window);
    if (rank <= near) {
        MPI_Group site, partner;
        MPI_Comm_group(site_comm, &site);
        MPI_Group_incl(site, 1, &other, &partner);
        MPI_Request request;
        if (rank == 0) {
            MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &request);
            MPI_Win_post(partner, 0, window);
            while (!done) {
                MPI_Win_test(window, &done);
            }
            MPI_Wait(&request, NO_STATUS);
            CHECK_EQ(value, near);
        } else {
            MPI_Ssend(&rank, 1, MPI_INT, 0, 0, comm);
            MPI_Win_start(partner, 0, window);
            MPI_Win_complete(window);
        }
        MPI_Group_free(&partner);
        MPI_Group_free(&site);
    }
    MPI_Win_free(&window);
}

CONFORMANCE_MAIN("progress", CASE(testing_a_window), CASE(point_to_point), CASE(completions),
                 CASE(collectives), CASE(communicator_creation), CASE(one_site_windows_and_files),
                 CASE(remote_waits_drive_the_site), CASE(started_collective_advances_in_local_wait))
