/* Graph topologies, and the neighbourhood collectives on every kind of topology. */
#include "conformance.h"
#include "newer_calls.h"

/* The constants for weights are small addresses, which GCC takes for arrays of size 0. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

static int kind_of(MPI_Comm of) {
    int kind;
    MPI_Topo_test(of, &kind);
    return kind;
}

/* A star around the last rank, which names rank 0 twice, as that names it. */
static void whole_graph(void) {
    int index[MAX_RANKS], edges[2 * MAX_RANKS], count = 0, found[3 * MAX_RANKS], nodes, length;
    for (int node = 0; node < size; index[node++] = count) {
        for (int i = 0; i < (node == far ? size : node == 0 ? 2 : 1); i++) {
            edges[count++] = node == far ? i % far : far;
        }
    }
    MPI_Comm made, graph;
    MPI_Graph_create(comm, size, index, edges, 0, &made);
    MPI_Comm_dup(made, &graph);
    MPI_Comm_free(&made);
    MPI_Graphdims_get(graph, &nodes, &length);
    CHECK(kind_of(graph) == MPI_GRAPH && nodes == size && length == count);
    MPI_Graph_get(graph, size, count, found, found + size);
    CHECK(memcmp(found, index, (size_t)size * sizeof(int)) == 0);
    CHECK(memcmp(found + size, edges, (size_t)count * sizeof(int)) == 0);

    int neighbours[MAX_RANKS], out[MAX_RANKS];
    MPI_Graph_neighbors_count(graph, rank, &count);
    MPI_Graph_neighbors(graph, rank, count, neighbours);
    CHECK(memcmp(neighbours, edges + index[rank] - count, (size_t)count * sizeof(int)) == 0);
    for (int i = 0; i < count; i++) {
        out[i] = 100 * rank + i;
    }
    MPI_Neighbor_alltoall(out, 1, MPI_INT, found, 1, MPI_INT, graph);
    for (int i = 0; i < count; i++) {
        CHECK_EQ(found[i], rank == far ? 100 * (i % far) + i / far : 100 * far + rank + i * far);
    }
    MPI_Comm_free(&graph);
}

/* Each rank has an edge to every later one. Their weight is 10 * source + destination. */
static void check_triangle(MPI_Comm graph) {
    int in, out, weighted, ranks[2][MAX_RANKS], weights[2][MAX_RANKS], seen = 1 << rank;
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
    CHECK(kind_of(graph) == MPI_DIST_GRAPH && in == rank && out == far - rank && weighted);
    MPI_Dist_graph_neighbors(graph, in, ranks[0], weights[0], out, ranks[1], weights[1]);
    MPI_Datatype types[MAX_RANKS];
    MPI_Aint offsets[MAX_RANKS];
    int ones[MAX_RANKS], heard[MAX_RANKS];
    for (int i = 0; i < size; i++) {
        types[i] = MPI_INT, offsets[i] = i * (MPI_Aint)sizeof(int), ones[i] = 1;
    }
    MPI_Request request;
    MPI_Ineighbor_alltoallw(weights[1], ones, offsets, types, heard, ones, offsets, types, graph,
                            &request);
    MPI_Wait(&request, NO_STATUS);
    for (int i = 0; i < in; i++) {
        CHECK(weights[0][i] == 10 * ranks[0][i] + rank && heard[i] == weights[0][i]);
        seen |= 1 << ranks[0][i];
    }
    for (int i = 0; i < out; i++) {
        CHECK_EQ(weights[1][i], 10 * rank + ranks[1][i]);
        seen |= 1 << ranks[1][i];
    }
    CHECK_EQ(seen, (1 << size) - 1);
    MPI_Comm_free(&graph);
}

static void adjacent_graph(void) {
    int ranks[MAX_RANKS], weights[MAX_RANKS];
    for (int i = 0; i < size; i++) {
        ranks[i] = i, weights[i] = i < rank ? 10 * i + rank : 10 * rank + i;
    }
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(comm, rank, ranks, rank ? weights : MPI_WEIGHTS_EMPTY,
                                   far - rank, ranks + rank + 1, weights + rank + 1, MPI_INFO_NULL,
                                   0, &graph);
    check_triangle(graph);
}

/* A rank states the edges of its mirror image, which is mostly at another site. */
static void graph_that_others_describe(void) {
    int source = far - rank, ranks[MAX_RANKS], weights[MAX_RANKS];
    for (int i = 0; i < rank; i++) {
        ranks[i] = far - i, weights[i] = 10 * source + far - i;
    }
    MPI_Comm graph;
    MPI_Dist_graph_create(comm, 1, &source, &rank, ranks, weights, MPI_INFO_NULL, 0, &graph);
    check_triangle(graph);
}

/* On the first axis both neighbours are one rank, on the second oneself, and the third has ends. */
static void short_periodic_axes_keep_their_directions(void) {
    MPI_Comm grid;
    MPI_Cart_create(comm, 3, (int[]){2, 1, size / 2}, (int[]){1, 1, 0}, 0, &grid);
    if (grid == MPI_COMM_NULL) {
        return;
    }
    int out[6], in[6], ranks[6];
    MPI_Request request;
    PERSISTENT(Neighbor_alltoall)(out, 1, MPI_INT, in, 1, MPI_INT, grid, MPI_INFO_NULL, &request);
    for (int run = 0; run < 2; run++) {
        for (int i = 0; i < 6; i++) {
            out[i] = 100 * rank + 10 * i + run, in[i] = -1;
            MPI_Cart_shift(grid, i / 2, 1, &ranks[i & ~1], &ranks[i | 1]);
        }
        MPI_Start(&request);
        MPI_Wait(&request, NO_STATUS);
        for (int i = 0; i < 6; i++) {
            CHECK_EQ(in[i], ranks[i] == MPI_PROC_NULL ? -1 : 100 * ranks[i] + 10 * (i ^ 1) + run);
        }
    }
    MPI_Request_free(&request);
    MPI_Comm_free(&grid);
}

static void long_blocks_around_a_ring(void) {
    enum { UNIT = 200 * KIB };
    MPI_Comm ring;
    int sides[2];
    MPI_Cart_create(comm, 1, &size, (int[]){1}, 0, &ring);
    MPI_Cart_shift(ring, 0, 1, &sides[0], &sides[1]);
    large_count counts[] = {sides[0] * UNIT, sides[1] * UNIT};
    large_offset starts[] = {counts[1], 0};
    char *mine = filled((size_t)rank * UNIT, (uint64_t)rank),
         *both = allocate(2 * (size_t)size * UNIT);
    LARGE(Neighbor_allgatherv)(mine, rank * UNIT, MPI_BYTE, both, counts, starts, MPI_BYTE, ring);
    for (int i = 0; i < 2; i++) {
        CHECK(is_filled(both + starts[i], (size_t)counts[i], (uint64_t)sides[i]));
    }
    free(mine);
    free(both);
    MPI_Comm_free(&ring);
}

static void bad_arguments(void) {
    MPI_Comm quiet, made;
    int found[2];
    MPI_Comm_split(comm, 0, 0, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Graphdims_get(quiet, found, found), MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Neighbor_allgather(&rank, 1, MPI_INT, found, 1, MPI_INT, quiet),
                MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Graph_create(quiet, 2, (int[]){1, 2}, (int[]){1, 2}, 0, &made), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Graph_create(quiet, 2, (int[]){2, 1}, (int[]){1, 0}, 0, &made), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Dist_graph_create(quiet, 1, &rank, &(int){1}, &size, MPI_UNWEIGHTED,
                                      MPI_INFO_NULL, 0, &made),
                MPI_ERR_RANK);
    CHECK_EQ(sum_over(quiet, 1), size);
    MPI_Comm_free(&quiet);
}

CONFORMANCE_MAIN("graphs", CASE(whole_graph), CASE(adjacent_graph),
                 CASE(graph_that_others_describe),
                 GRIDSPAN_CASE(short_periodic_axes_keep_their_directions),
                 CASE(long_blocks_around_a_ring), GRIDSPAN_CASE(bad_arguments))
