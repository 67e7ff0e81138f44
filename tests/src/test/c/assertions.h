/* Assertions for the MPI test programs. They stay on in every build and end the whole job. */
#ifndef ASSERTIONS_H
#define ASSERTIONS_H

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MPICH's MPI_STATUSES_IGNORE is the address 1, which GCC takes for an array of size 0. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define KIB 1024
#define MIB (1024 * KIB)

#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define CHECK_EQ(found, expected) check_equal((found), (expected), #found, __FILE__, __LINE__)
#define CHECK_CLASS(code, expected)                                                                \
    check_equal(error_class(code), (expected), "class of " #code, __FILE__, __LINE__)

/* What the rank is doing, for the message of a failed check. */
static char activity[160] = "start";

static inline void check_equal(long long found, long long expected, const char *what,
                               const char *file, int line) {
    if (found == expected) {
        return;
    }
    fprintf(stderr, "%s:%d: FAILED in %s: %s is %lld, expected %lld\n", file, line, activity, what,
            found, expected);
    int finalized;
    MPI_Finalized(&finalized);
    if (!finalized) {
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    exit(1);
}

static inline int error_class(int code) {
    int found = -1;
    MPI_Error_class(code, &found);
    return found;
}

static inline void *allocate(size_t bytes) {
    void *memory = calloc(bytes ? bytes : 1, 1);
    CHECK(memory != NULL);
    return memory;
}

static inline int rank_in(MPI_Comm of) {
    int found;
    MPI_Comm_rank(of, &found);
    return found;
}

static inline int size_of(MPI_Comm of) {
    int found;
    MPI_Comm_size(of, &found);
    return found;
}

static inline int count_of(const MPI_Status *status, MPI_Datatype type) {
    int found;
    MPI_Get_count(status, type, &found);
    return found;
}

/* The output function of SplitMix64: a cheap hash with no structure that a compressor finds. */
static inline uint64_t scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

/* Fills memory with incompressible bytes that depend on the key and on their position. */
static inline void fill(void *memory, size_t bytes, uint64_t key) {
    uint64_t start = scramble(key);
    size_t at = 0;
    for (; at + 8 <= bytes; at += 8) {
        uint64_t word = scramble(start + at);
        memcpy((char *)memory + at, &word, 8);
    }
    uint64_t last = scramble(start + at);
    memcpy((char *)memory + at, &last, bytes - at);
}

static inline int is_filled(const void *memory, size_t bytes, uint64_t key) {
    uint64_t start = scramble(key);
    size_t at = 0;
    for (; at + 8 <= bytes; at += 8) {
        uint64_t word = scramble(start + at);
        if (memcmp((const char *)memory + at, &word, 8) != 0) {
            return 0;
        }
    }
    uint64_t last = scramble(start + at);
    return memcmp((const char *)memory + at, &last, bytes - at) == 0;
}

static inline void *filled(size_t bytes, uint64_t key) {
    void *memory = allocate(bytes);
    fill(memory, bytes, key);
    return memory;
}

#endif
