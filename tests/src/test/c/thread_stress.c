/* Threads that use every part of the engine at once: thread_stress SEED ROUNDS
 *
 * Threads with the same number are partners, and draw the same steps. They share the world for
 * messages, and have a duplicate each for all that is collective. */
#include "assertions.h"

#include <pthread.h>

enum { THREADS = 4 };

typedef struct {
    int number, rank, size, next, before;
    MPI_Comm own;
    uint64_t state;
    int counted;
} worker;

static int rounds;
static MPI_Win counters;

static int draw(worker *self, int bound) {
    return (int)(scramble(self->state++) % (uint64_t)bound);
}

static int draw_bytes(worker *self) {
    return draw(self, 4) ? draw(self, 3000) : draw(self, 400 * KIB);
}

static void check_from_before(const worker *self, char *data, int bytes) {
    CHECK(is_filled(data, (size_t)bytes, self->state + (uint64_t)self->before));
    free(data);
}

/* A wildcard can meet only this step's message, since no tag is used twice. */
static void matched_probe(worker *self, int tag) {
    int bytes = draw_bytes(self), wild = draw(self, 2);
    char *out = filled((size_t)bytes, self->state + (uint64_t)self->rank),
         *in = allocate((size_t)bytes);
    MPI_Request request;
    MPI_Message message;
    MPI_Issend(out, bytes, MPI_BYTE, self->next, tag, MPI_COMM_WORLD, &request);
    MPI_Mprobe(wild ? MPI_ANY_SOURCE : self->before, tag, MPI_COMM_WORLD, &message,
               MPI_STATUS_IGNORE);
    MPI_Mrecv(in, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check_from_before(self, in, bytes);
    free(out);
}

static void persistent_with_own_type(worker *self, int tag) {
    int bytes = draw_bytes(self);
    char *out = filled((size_t)bytes, self->state + (uint64_t)self->rank),
         *in = allocate((size_t)bytes);
    MPI_Datatype type;
    MPI_Request requests[2];
    MPI_Type_create_hindexed(1, &bytes, &(MPI_Aint){0}, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Recv_init(in, 1, type, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(out, 1, type, self->next, tag, MPI_COMM_WORLD, &requests[1]);
    MPI_Type_free(&type);
    MPI_Startall(2, requests);
    for (int done = 0; !done;) {
        MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    check_from_before(self, in, bytes);
    free(out);
}

static void add(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) {
        ((int *)right)[i] += ((int *)left)[i];
    }
}

static void check_sum(MPI_Comm on, int expected) {
    int sum;
    MPI_Op op;
    MPI_Request request;
    MPI_Op_create(add, 1, &op);
    MPI_Iallreduce(&(int){1}, &sum, 1, MPI_INT, op, on, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Op_free(&op);
    CHECK_EQ(sum, expected);
}

static void broadcast(worker *self, int tag) {
    int bytes = draw_bytes(self), root = tag % self->size;
    char *data = filled((size_t)bytes, (uint64_t)self->rank);
    MPI_Bcast(data, bytes, MPI_BYTE, root, self->own);
    CHECK(is_filled(data, (size_t)bytes, (uint64_t)root));
    free(data);
}

static void communicators(worker *self, int tag) {
    MPI_Comm copy, half, inter;
    int odd = self->rank % 2;
    MPI_Comm_dup(self->own, &copy);
    MPI_Comm_split(copy, odd, 0, &half);
    MPI_Intercomm_create(half, 0, copy, !odd, tag, &inter);
    check_sum(inter, self->size - size_of(half));
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
    MPI_Comm_free(&copy);
}

/* All threads of all ranks add to one counter per rank, in an epoch that they share. */
static void count_up(worker *self, int tag) {
    int target = (self->rank + tag) % self->size, before;
    MPI_Fetch_and_op(&(int){1}, &before, MPI_INT, target, 0, MPI_SUM, counters);
    MPI_Win_flush(target, counters);
    CHECK(before >= 0 && before < rounds * THREADS * self->size);
    self->counted++;
}

static void own_window(worker *self, int tag) {
    (void)tag;
    int bytes = draw_bytes(self);
    char *out = filled((size_t)bytes, self->state + (uint64_t)self->rank),
         *in = allocate((size_t)bytes);
    MPI_Win window;
    MPI_Win_create(in, bytes, 1, MPI_INFO_NULL, self->own, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, bytes, MPI_BYTE, self->next, 0, bytes, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    check_from_before(self, in, bytes);
    free(out);
}

static void own_file(worker *self, int tag) {
    char name[32];
    int found;
    MPI_File file;
    snprintf(name, sizeof name, "stress-%d", tag);
    CHECK(!MPI_File_open(self->own, name,
                         MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                         &file));
    MPI_File_write_at_all(file, 4 * self->rank, &self->rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(self->own);
    MPI_File_sync(file);
    MPI_File_read_at_all(file, 4 * self->next, &found, 1, MPI_INT, MPI_STATUS_IGNORE);
    CHECK_EQ(found, self->next);
    MPI_File_close(&file);
}

static void *work(void *argument) {
    static void (*const steps[])(worker *, int) = {matched_probe,
                                                   matched_probe,
                                                   persistent_with_own_type,
                                                   persistent_with_own_type,
                                                   broadcast,
                                                   communicators,
                                                   count_up,
                                                   count_up,
                                                   own_window,
                                                   own_file};
    worker *self = argument;
    for (int round = 0; round < rounds; round++) {
        steps[draw(self, COUNT_OF(steps))](self, round * THREADS + self->number);
    }
    check_sum(self->own, self->size);
    return NULL;
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    CHECK(provided == MPI_THREAD_MULTIPLE && argc == 3);
    rounds = atoi(argv[2]);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){i,
                              rank,
                              size,
                              (rank + 1) % size,
                              (rank + size - 1) % size,
                              MPI_COMM_NULL,
                              scramble(strtoull(argv[1], NULL, 10) * THREADS + (uint64_t)i),
                              0};
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].own);
    }
    int counter = 0, counted = 0, total;
    MPI_Win_create(&counter, sizeof counter, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &counters);
    MPI_Win_lock_all(0, counters);
    for (int i = 0; i < THREADS; i++) {
        CHECK_EQ(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_free(&workers[i].own);
        counted += workers[i].counted;
    }
    MPI_Win_unlock_all(counters);
    MPI_Win_free(&counters);
    MPI_Allreduce(&counter, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQ(total, counted * size);
    if (rank == 0) {
        printf("thread_stress: ok on %d ranks\n", size);
    }
    return MPI_Finalize();
}
