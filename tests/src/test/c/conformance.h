/* The frame of a conformance program: PROGRAM SITE [--plain] [CASE...]
 *
 * The first and the last site need two ranks or more. Each case runs twice, on MPI_COMM_WORLD and
 * on its mirror image, so that both sites, and so both MPIs, play each part. --plain leaves out the
 * cases that claim more than the MPI standard does, to check the others against a plain mpirun. */
#ifndef CONFORMANCE_H
#define CONFORMANCE_H

#include "assertions.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

typedef struct {
    const char *name;
    void (*run)(void);
    int beyond_standard;
} test_case;

#define CASE(function)                                                                             \
    { #function, function, 0 }
#define GRIDSPAN_CASE(function)                                                                    \
    { #function, function, 1 }
#define NO_STATUS MPI_STATUS_IGNORE
#define MAX_RANKS 32
/* MPICH 4.0 misplaces a window that is not aligned to 16 bytes. */
#define WINDOW_ALIGNED _Alignas(16)

/* `comm` spans the sites and `site_comm` is its part at this site. Rank `near` shares a site with
 * rank 0; ranks `far` and `far - 1` share another. */
static MPI_Comm comm, site_comm;
static int rank, size, far;
static const int near = 1;
static int site_of[MAX_RANKS];

static char signal_folder[32] = "signals-XXXXXX";
static int case_number;

/* Files order the ranks' actions without calling MPI, and so without making it progress. */
static inline const char *signal_path(int number) {
    static char path[64];
    snprintf(path, sizeof path, "%s/%d-%d", signal_folder, case_number, number);
    return path;
}

static inline void raise_signal(int number) {
    int file = creat(signal_path(number), 0600);
    CHECK(file >= 0);
    close(file);
}

static inline int is_raised(int number) { return access(signal_path(number), F_OK) == 0; }

static inline void await_signal(int number) {
    for (int waited_ms = 0; !is_raised(number); waited_ms++) {
        CHECK(waited_ms < 60 * 1000);
        usleep(1000);
    }
}

static inline void send_int(int value, int to, int tag, MPI_Comm on) {
    CHECK_EQ(MPI_Send(&value, 1, MPI_INT, to, tag, on), MPI_SUCCESS);
}

static inline int receive_int(int from, int tag, MPI_Comm on) {
    int value = INT_MIN;
    CHECK_EQ(MPI_Recv(&value, 1, MPI_INT, from, tag, on, NO_STATUS), MPI_SUCCESS);
    return value;
}

static inline void send_filled(int bytes, uint64_t key, int to, int tag, MPI_Comm on) {
    void *data = filled((size_t)bytes, key);
    CHECK_EQ(MPI_Send(data, bytes, MPI_BYTE, to, tag, on), MPI_SUCCESS);
    free(data);
}

static inline void receive_filled(int bytes, uint64_t key, int from, int tag, MPI_Comm on) {
    void *data = allocate((size_t)bytes);
    MPI_Status status;
    CHECK_EQ(MPI_Recv(data, bytes, MPI_BYTE, from, tag, on, &status), MPI_SUCCESS);
    CHECK_EQ(count_of(&status, MPI_BYTE), bytes);
    CHECK(is_filled(data, (size_t)bytes, key));
    free(data);
}

static inline int is_complete(MPI_Request *request) {
    int done;
    MPI_Test(request, &done, NO_STATUS);
    return done;
}

static inline int is_waiting(int from, int tag, MPI_Comm on) {
    int found;
    MPI_Iprobe(from, tag, on, &found, NO_STATUS);
    return found;
}

static inline int sum_over(MPI_Comm on, int value) {
    int sum;
    CHECK_EQ(MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, on), MPI_SUCCESS);
    return sum;
}

/* Checks, by collectives and by messages, that `made` holds these ranks of `comm` in this order. */
static inline void check_members(MPI_Comm made, int count, const int *members) {
    CHECK_EQ(size_of(made), count);
    int me = rank_in(made), found[MAX_RANKS], before = (me + count - 1) % count, heard;
    CHECK_EQ(members[me], rank);
    MPI_Allgather(&rank, 1, MPI_INT, found, 1, MPI_INT, made);
    CHECK(memcmp(found, members, (size_t)count * sizeof(int)) == 0);
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, (me + 1) % count, 0, &heard, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                 made, &status);
    CHECK_EQ(status.MPI_SOURCE, before);
    CHECK_EQ(heard, members[before]);
}

/* Runs a dialogue between rank 0 and a rank of its site, then between it and one of another. */
static inline void with_each_peer(void (*at_rank_0)(int peer), void (*at_peer)(void)) {
    const int peers[] = {near, far};
    for (int i = 0; i < COUNT_OF(peers); i++) {
        if (rank == 0) {
            at_rank_0(peers[i]);
        } else if (rank == peers[i]) {
            at_peer();
        }
        MPI_Barrier(comm);
        case_number++;
    }
}

/* The ranks of `comm`, dealt so that neighbours are at different sites as far as possible. */
static inline MPI_Comm interleaved(void) {
    MPI_Comm made;
    MPI_Comm_split(comm, 0, rank_in(site_comm), &made);
    return made;
}

static inline void enter_stage(MPI_Comm stage, const char *site) {
    comm = stage;
    rank = rank_in(comm);
    size = size_of(comm);
    far = size - 1;
    CHECK(size >= 4 && size <= MAX_RANKS);
    int mine = 0;
    for (; *site; site++) {
        mine = (mine * 31 + *site) % 1000003;
    }
    MPI_Allgather(&mine, 1, MPI_INT, site_of, 1, MPI_INT, comm);
    CHECK(site_of[0] == site_of[near] && site_of[far] == site_of[far - 1]);
    CHECK(site_of[0] != site_of[far]);
    MPI_Comm_split(comm, mine, rank, &site_comm);
}

static inline int is_chosen(const test_case *candidate, int argc, char **argv) {
    int first = 2;
    if (argc > first && strcmp(argv[first], "--plain") == 0) {
        first++;
        if (candidate->beyond_standard) {
            return 0;
        }
    }
    for (int i = first; i < argc; i++) {
        if (strcmp(argv[i], candidate->name) == 0) {
            return 1;
        }
    }
    return argc == first;
}

static inline void run_case(const test_case *chosen) {
    snprintf(activity, sizeof activity, "%s, rank %d of the %s", chosen->name, rank,
             comm == MPI_COMM_WORLD ? "world" : "mirrored world");
    if (rank == 0 && getenv("CONFORMANCE_VERBOSE")) {
        fprintf(stderr, "%s\n", activity);
    }
    case_number++;
    chosen->run();
    /* No case leaves a message behind, and no internal message shows. */
    MPI_Barrier(comm);
    CHECK(!is_waiting(MPI_ANY_SOURCE, MPI_ANY_TAG, comm));
    MPI_Barrier(comm);
}

static inline void remove_signals(void) {
    DIR *folder = opendir(signal_folder);
    CHECK(folder != NULL);
    for (struct dirent *entry; (entry = readdir(folder));) {
        unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
    rmdir(signal_folder);
}

/* Call between MPI_Init and MPI_Finalize. */
static inline void run_cases(int argc, char **argv, const char *topic, const test_case *cases,
                             int count) {
    CHECK(argc >= 2);
    int leader = rank_in(MPI_COMM_WORLD) == 0, ran = 0;
    CHECK(!leader || mkdtemp(signal_folder));
    MPI_Bcast(signal_folder, sizeof signal_folder, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Comm stages[2] = {MPI_COMM_WORLD};
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank_in(MPI_COMM_WORLD), &stages[1]);
    for (int stage = 0; stage < COUNT_OF(stages); stage++) {
        enter_stage(stages[stage], argv[1]);
        for (int i = 0; i < count; i++) {
            if (is_chosen(&cases[i], argc, argv)) {
                run_case(&cases[i]);
                ran++;
            }
        }
        MPI_Comm_free(&site_comm);
    }
    MPI_Comm_free(&stages[1]);
    CHECK(ran > 0);
    if (leader) {
        remove_signals();
        printf("%s: ok on %d ranks\n", topic, size);
        fflush(stdout);
    }
}

#define CONFORMANCE_MAIN(topic, ...)                                                               \
    int main(int argc, char **argv) {                                                              \
        static const test_case cases[] = {__VA_ARGS__};                                            \
        MPI_Init(&argc, &argv);                                                                    \
        run_cases(argc, argv, topic, cases, COUNT_OF(cases));                                      \
        return MPI_Finalize();                                                                     \
    }

#endif
