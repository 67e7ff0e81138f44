/* Runs cases that each cost the job one portable rank, the victim. After each, an update must drop
 * exactly that rank, and give the survivors one communicator that works. */
#ifndef ELASTIC_H
#define ELASTIC_H
#include <gridspan.h>
#include <time.h>

#include "assertions.h"

/* Guests that outlive all cases. */
#define SPARE_GUESTS 2

#define CHECK_LOST(code) CHECK_CLASS(code, GRIDSPAN_ERR_LOST)

typedef struct {
    const char *name;
    void (*body)(void);
} named_case;

#define CASE(body)                                                                                 \
    { #body, body }

static MPI_Comm comm;
static gridspan_members members;
static int rank, size, victim;

static inline void update(void) {
    CHECK_EQ(gridspan_update(&comm, &members), MPI_SUCCESS);
    CHECK(comm != MPI_COMM_NULL);
    rank = rank_in(comm);
    size = size_of(comm);
    CHECK_EQ(size, members.fixed + members.portable);
}

static inline void check_survivors(void) {
    int *ids = allocate((size_t)size * sizeof(int));
    CHECK_EQ(MPI_Allgather(&members.ids[rank], 1, MPI_INT, ids, 1, MPI_INT, comm), MPI_SUCCESS);
    CHECK(memcmp(ids, members.ids, (size_t)size * sizeof(int)) == 0);
    for (int i = 0; i < members.fixed; i++) CHECK_EQ(ids[i], i);
    free(ids);
}

static inline void admit(int cases) {
    comm = MPI_COMM_WORLD;
    update();
    if (rank == 0) {
        printf("wants %d guests\n", cases + SPARE_GUESTS);
        fflush(stdout);
    }
    for (; members.portable < cases + SPARE_GUESTS; update())
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    check_survivors();
}

/* The victim must not return from the body. */
static inline void run_case(const char *name, void (*body)(void), int victims_rank) {
    snprintf(activity, sizeof activity, "%s at rank %d", name, rank);
    victim = victims_rank;
    int victims_id = members.ids[victim], own_id = members.ids[rank], old_size = size;
    body();
    CHECK(rank != victim);
    update();
    CHECK_EQ(members.left, 1);
    CHECK_EQ(members.joined, 0);
    CHECK_EQ(size, old_size - 1);
    CHECK_EQ(members.ids[rank], own_id);
    for (int i = 0; i < size; i++) CHECK(members.ids[i] != victims_id);
    check_survivors();
    if (rank == 0) {
        printf("%s: survived id %d\n", name, victims_id);
        fflush(stdout);
    }
}

/* A different place among the portable ranks for each case. */
static inline int some_guest(int number) {
    return members.fixed + (int)(scramble((uint64_t)number) % (uint64_t)members.portable);
}

static inline int is_victim(void) { return rank == victim; }

/* Without MPI_Finalize, which to the others is like a killed tab. */
static inline void victim_dies(void) {
    if (is_victim()) exit(0);
}

static inline int finish(void) {
    if (rank == 0) printf("all cases passed with %d ranks\n", size);
    return MPI_Finalize();
}

#endif
