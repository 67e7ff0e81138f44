/* The numbers of a whole graph are the index of its lengths[0] nodes, and then its lengths[1]
 * edges. Those of a distributed one are lengths[0] sources and their weights, and then lengths[1]
 * destinations and theirs. */
#include "comm/graph.h"

#include <string.h>

#include "base/errors.h"
#include "coll/schedule.h"
#include "comm/native_call.h"

enum { NODES, EDGES };
enum { SOURCES, DESTINATIONS };

static gs_graph *new_graph(int kind, int first, int second) {
    size_t count = ((size_t)first + (size_t)second) * (kind == MPI_GRAPH ? 1 : 2);
    gs_graph *graph = gs_zeroed(1, sizeof *graph + count * sizeof(int));
    *graph = (gs_graph){.kind = kind, .lengths = {first, second}, .count = count};
    return graph;
}

static void copy_some(int *to, int room, const int *from, int count) {
    if (room > 0 && count > 0) memcpy(to, from, (size_t)GS_MIN(room, count) * sizeof(int));
}

static int require(const gs_comm *comm, int kind) {
    if (comm->graph && comm->graph->kind == kind) return MPI_SUCCESS;
    return gs_raise(comm->handle, MPI_ERR_TOPOLOGY, "it has no %sgraph topology",
                    kind == MPI_GRAPH ? "" : "distributed ");
}

static int check_ranks(const gs_comm *comm, int count, const int ranks[], int limit) {
    if (count < 0 || (count > 0 && !ranks))
        return gs_raise(comm->handle, MPI_ERR_ARG, "a list of %d ranks is missing", count);
    for (int i = 0; i < count; i++)
        if (ranks[i] < 0 || ranks[i] >= limit)
            return gs_raise(comm->handle, MPI_ERR_RANK, "a graph of %d has no node %d", limit,
                            ranks[i]);
    return MPI_SUCCESS;
}

static int check_graph(const gs_comm *comm, int nodes, const int index[], const int edges[]) {
    if (comm->is_inter) return gs_no_inter(comm);
    if (nodes < 0 || nodes > comm->size)
        return gs_raise(comm->handle, MPI_ERR_ARG, "a graph of %d nodes does not fit %d ranks",
                        nodes, comm->size);
    for (int i = 0; i < nodes; i++)
        if (index[i] < (i ? index[i - 1] : 0))
            return gs_raise(comm->handle, MPI_ERR_ARG, "the index decreases at node %d", i);
    return check_ranks(comm, nodes ? index[nodes - 1] : 0, edges, nodes);
}

int gs_Graph_create(gs_comm *comm, int nodes, const int index[], const int edges[], int reorder,
                    MPI_Comm *result) {
    (void)reorder;
    int error = check_graph(comm, nodes, index, edges);
    if (!error) error = gs_Comm_split(comm, comm->rank < nodes ? 0 : MPI_UNDEFINED, 0, result);
    if (error || *result == MPI_COMM_NULL) return error;
    gs_comm *spanning = gs_comm_find(*result);
    if (spanning) {
        gs_graph *graph = spanning->graph = new_graph(MPI_GRAPH, nodes, index[nodes - 1]);
        copy_some(graph->numbers, nodes, index, nodes);
        copy_some(graph->numbers + nodes, index[nodes - 1], edges, index[nodes - 1]);
        return MPI_SUCCESS;
    }
    /* A result inside one site is native, so the site's MPI must know its topology. */
    MPI_Comm plain = *result;
    gs_absence absence = gs_native_call_begin(true);
    error = native.Graph_create(plain, nodes, index, edges, 0, result);
    native.Comm_free(&plain);
    return gs_native_call_end(absence, error);
}

int gs_Graph_map(gs_comm *comm, int nodes, const int index[], const int edges[], int *rank) {
    int error = check_graph(comm, nodes, index, edges);
    if (!error) *rank = comm->rank < nodes ? comm->rank : MPI_UNDEFINED;
    return error;
}

int gs_Graphdims_get(gs_comm *comm, int *nodes, int *edges) {
    int error = require(comm, MPI_GRAPH);
    if (!error) *nodes = comm->graph->lengths[NODES], *edges = comm->graph->lengths[EDGES];
    return error;
}

int gs_Graph_get(gs_comm *comm, int index_room, int edge_room, int index[], int edges[]) {
    int error = require(comm, MPI_GRAPH);
    if (error) return error;
    const gs_graph *graph = comm->graph;
    copy_some(index, index_room, graph->numbers, graph->lengths[NODES]);
    copy_some(edges, edge_room, graph->numbers + graph->lengths[NODES], graph->lengths[EDGES]);
    return MPI_SUCCESS;
}

static gs_neighbours neighbours_in(const gs_graph *graph, int node) {
    int first = node ? graph->numbers[node - 1] : 0, count = graph->numbers[node] - first;
    const int *ranks = graph->numbers + graph->lengths[NODES] + first;
    return (gs_neighbours){ranks, ranks, count, count};
}

int gs_Graph_neighbors_count(gs_comm *comm, int rank, int *count) {
    int error = require(comm, MPI_GRAPH);
    if (error) return error;
    if (!gs_comm_has(comm, rank)) return gs_comm_bad_rank(comm, MPI_ERR_RANK, rank);
    *count = neighbours_in(comm->graph, rank).source_count;
    return MPI_SUCCESS;
}

int gs_Graph_neighbors(gs_comm *comm, int rank, int room, int ranks[]) {
    int count = 0, error = gs_Graph_neighbors_count(comm, rank, &count);
    if (!error) copy_some(ranks, room, neighbours_in(comm->graph, rank).sources, count);
    return error;
}

/* In a distributed graph. Their weights follow them. */
static int *ranks_at(gs_graph *graph, int end) {
    return graph->numbers + (end == SOURCES ? 0 : 2 * graph->lengths[SOURCES]);
}

gs_neighbours gs_graph_neighbours(const gs_comm *comm) {
    gs_graph *graph = comm->graph;
    if (graph->kind == MPI_GRAPH) return neighbours_in(graph, comm->rank);
    return (gs_neighbours){ranks_at(graph, SOURCES), ranks_at(graph, DESTINATIONS),
                           graph->lengths[SOURCES], graph->lengths[DESTINATIONS]};
}

static int check_edges(const gs_comm *comm, int count, const int ranks[], const int *weights) {
    int error = check_ranks(comm, count, ranks, comm->size);
    if (error || weights == MPI_UNWEIGHTED) return error;
    for (int i = 0; i < count; i++)
        if (!weights || weights == MPI_WEIGHTS_EMPTY || weights[i] < 0)
            return gs_raise(comm->handle, MPI_ERR_ARG, "weight %d is missing or negative", i);
    return MPI_SUCCESS;
}

/* Takes over the graph. The result has all members, so it has a side table too. */
static int copy_with(gs_comm *comm, gs_graph *graph, MPI_Comm *result) {
    int error = gs_Comm_split(comm, 0, 0, result);
    if (error) return free(graph), error;
    gs_comm_find(*result)->graph = graph;
    return MPI_SUCCESS;
}

static void set_edges(gs_graph *graph, int end, const int *ranks, const int *weights) {
    int count = graph->lengths[end];
    copy_some(ranks_at(graph, end), count, ranks, count);
    if (weights != MPI_UNWEIGHTED) copy_some(ranks_at(graph, end) + count, count, weights, count);
}

int gs_Dist_graph_create_adjacent(gs_comm *comm, int in, const int sources[],
                                  const int source_weights[], int out, const int destinations[],
                                  const int destination_weights[], MPI_Info info, int reorder,
                                  MPI_Comm *result) {
    (void)info, (void)reorder;
    int error = comm->is_inter ? gs_no_inter(comm) : check_edges(comm, in, sources, source_weights);
    if (error || (error = check_edges(comm, out, destinations, destination_weights))) return error;
    gs_graph *graph = new_graph(MPI_DIST_GRAPH, in, out);
    graph->weighted = source_weights != MPI_UNWEIGHTED;
    set_edges(graph, SOURCES, sources, source_weights);
    set_edges(graph, DESTINATIONS, destinations, destination_weights);
    return copy_with(comm, graph, result);
}

/* What one end of an edge is told. */
typedef struct {
    int end, rank, weight;
} notice;

enum { NOTICE_INTS = sizeof(notice) / sizeof(int) };

/* The notices for or from each rank, counted in ints. */
typedef struct {
    int *counts, *starts;
    notice *all;
    int total;
} mail;

static mail new_mail(int ranks) {
    int *counts = gs_zeroed(2 * (size_t)ranks, sizeof(int));
    return (mail){.counts = counts, .starts = counts + ranks};
}

static void make_room(mail *box, int ranks) {
    for (int rank = 0; rank < ranks; rank++) {
        box->starts[rank] = box->total * NOTICE_INTS;
        box->total += box->counts[rank] / NOTICE_INTS;
    }
    box->all = gs_zeroed((size_t)box->total, sizeof *box->all);
}

static void address(mail *box, int rank, notice content) {
    if (box->all) box->all[(box->starts[rank] + box->counts[rank]) / NOTICE_INTS] = content;
    box->counts[rank] += NOTICE_INTS;
}

static mail write_notices(int ranks, int count, const int sources[], const int degrees[],
                          const int destinations[], const int *weights) {
    mail box = new_mail(ranks);
    for (int filling = 0; filling <= 1; filling++) {
        if (filling) make_room(&box, ranks);
        memset(box.counts, 0, (size_t)ranks * sizeof(int));
        for (int i = 0, edge = 0; i < count; i++) {
            for (int last = edge + degrees[i]; edge < last; edge++) {
                int weight = weights == MPI_UNWEIGHTED ? 0 : weights[edge];
                address(&box, sources[i], (notice){DESTINATIONS, destinations[edge], weight});
                address(&box, destinations[edge], (notice){SOURCES, sources[i], weight});
            }
        }
    }
    return box;
}

static int trade_notices(gs_comm *comm, mail out, mail *in) {
    gs_schedule *plan = gs_schedule_new(comm);
    int error = gs_schedule_run(
        plan, gs_plan_Alltoall(out.counts, 1, MPI_INT, in->counts, 1, MPI_INT, plan));
    if (error) return error;
    make_room(in, comm->size);
    plan = gs_schedule_new(comm);
    return gs_schedule_run(plan,
                           gs_plan_Alltoallv(out.all, GS_COUNTS(out.counts), GS_COUNTS(out.starts),
                                             MPI_INT, in->all, GS_COUNTS(in->counts),
                                             GS_COUNTS(in->starts), MPI_INT, plan));
}

static gs_graph *read_notices(mail in) {
    int lengths[2] = {0}, filled[2] = {0};
    for (int i = 0; i < in.total; i++) lengths[in.all[i].end]++;
    gs_graph *graph = new_graph(MPI_DIST_GRAPH, lengths[SOURCES], lengths[DESTINATIONS]);
    for (const notice *next = in.all; next < in.all + in.total; next++) {
        int *rank = ranks_at(graph, next->end) + filled[next->end]++;
        rank[0] = next->rank;
        rank[lengths[next->end]] = next->weight;
    }
    return graph;
}

int gs_Dist_graph_create(gs_comm *comm, int count, const int sources[], const int degrees[],
                         const int destinations[], const int weights[], MPI_Info info, int reorder,
                         MPI_Comm *result) {
    (void)info, (void)reorder;
    int edges = 0;
    int error = comm->is_inter ? gs_no_inter(comm) : check_ranks(comm, count, sources, comm->size);
    for (int i = 0; i < count && !error; edges += degrees[i++])
        if (degrees[i] < 0) return gs_raise(comm->handle, MPI_ERR_ARG, "degree %d is negative", i);
    if (error || (error = check_edges(comm, edges, destinations, weights))) return error;
    mail out = write_notices(comm->size, count, sources, degrees, destinations, weights);
    mail in = new_mail(comm->size);
    if (!(error = trade_notices(comm, out, &in))) {
        gs_graph *graph = read_notices(in);
        graph->weighted = weights != MPI_UNWEIGHTED;
        error = copy_with(comm, graph, result);
    }
    free(out.counts), free(out.all), free(in.counts), free(in.all);
    return error;
}

int gs_Dist_graph_neighbors_count(gs_comm *comm, int *in, int *out, int *weighted) {
    int error = require(comm, MPI_DIST_GRAPH);
    if (error) return error;
    *in = comm->graph->lengths[SOURCES];
    *out = comm->graph->lengths[DESTINATIONS];
    *weighted = comm->graph->weighted;
    return MPI_SUCCESS;
}

static void get_edges(gs_graph *graph, int end, int room, int *ranks, int *weights) {
    int count = graph->lengths[end];
    copy_some(ranks, room, ranks_at(graph, end), count);
    if (graph->weighted && weights != MPI_UNWEIGHTED)
        copy_some(weights, room, ranks_at(graph, end) + count, count);
}

int gs_Dist_graph_neighbors(gs_comm *comm, int in, int sources[], int source_weights[], int out,
                            int destinations[], int destination_weights[]) {
    int error = require(comm, MPI_DIST_GRAPH);
    if (error) return error;
    get_edges(comm->graph, SOURCES, in, sources, source_weights);
    get_edges(comm->graph, DESTINATIONS, out, destinations, destination_weights);
    return MPI_SUCCESS;
}
