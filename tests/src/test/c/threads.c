/* MPI_THREAD_MULTIPLE: a thread that waits leaves MPI open to the others. */
#include "conformance.h"

#include <pthread.h>

enum { THREADS = 3, ROUNDS = 40 };

static MPI_Comm own[THREADS];

static void in_threads(void *(*work)(void *)) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        CHECK_EQ(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static void *exchange(void *number) {
    int tag = *(int *)number;
    for (int round = 0; round < ROUNDS; round++) {
        int bytes = round % 8 ? 64 : 300 * KIB, from = (rank + size - round % size) % size;
        char *data = filled((size_t)bytes, (uint64_t)(rank * THREADS + tag));
        MPI_Request request;
        MPI_Issend(data, bytes, MPI_BYTE, (rank + round) % size, round * THREADS + tag, comm,
                   &request);
        receive_filled(bytes, (uint64_t)(from * THREADS + tag), round % 2 ? MPI_ANY_SOURCE : from,
                       round * THREADS + tag, comm);
        MPI_Wait(&request, NO_STATUS);
        free(data);
    }
    return NULL;
}

static void threads_share_a_communicator(void) { in_threads(exchange); }

static void *reduce_and_duplicate(void *number) {
    int me = *(int *)number;
    for (int round = 0; round < 5; round++) {
        MPI_Comm copy;
        MPI_Comm_dup(own[me], &copy);
        CHECK_EQ(sum_over(copy, me + round), size * (me + round));
        MPI_Comm_free(&copy);
    }
    return NULL;
}

static void threads_run_collectives_side_by_side(void) {
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_dup(comm, &own[i]);
    }
    in_threads(reduce_and_duplicate);
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_free(&own[i]);
    }
}

/* Each thread blocks until the one before it, at the mirror rank, has passed the token on. */
static void *pass_token(void *number) {
    int me = THREADS - 1 - *(int *)number;
    if (me > 0) {
        CHECK_EQ(receive_int(far - rank, me, comm), me);
    }
    if (me + 1 < THREADS) {
        MPI_Ssend(&(int){me + 1}, 1, MPI_INT, far - rank, me + 1, comm);
    }
    return NULL;
}

static void blocked_thread_lets_others_send(void) { in_threads(pass_token); }

static int errors_heard;

static void hear(MPI_Comm *on, int *code, ...) {
    (void)on, (void)code;
    errors_heard++;
}

/* At this thread level MPICH calls the handler with its own lock held. */
static void handler_hears_an_error_of_the_sites_mpi(void) {
    MPI_Comm copy;
    MPI_Errhandler handler;
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_create_errhandler(hear, &handler);
    MPI_Comm_set_errhandler(copy, handler);
    errors_heard = 0;
    int error = MPI_Comm_delete_attr(copy, MPI_TAG_UB);
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 50000000
    /* It calls the handler and then reports success, under its own launcher too. */
    (void)error;
    CHECK_EQ(errors_heard, 1);
#else
    CHECK_EQ(errors_heard, error != MPI_SUCCESS);
#endif
    MPI_Comm_call_errhandler(copy, MPI_ERR_OTHER);
    CHECK(errors_heard > 0);
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&copy);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        CASE(threads_share_a_communicator),
        CASE(threads_run_collectives_side_by_side),
        CASE(blocked_thread_lets_others_send),
        CASE(handler_hears_an_error_of_the_sites_mpi),
    };
    int provided, queried;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Query_thread(&queried);
    CHECK(provided == MPI_THREAD_MULTIPLE && queried == provided);
    run_cases(argc, argv, "threads", cases, COUNT_OF(cases));
    return MPI_Finalize();
}
