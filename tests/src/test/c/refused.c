/* No silent local answer: what cannot span sites fails by name there, and works inside a site. */
#include "conformance.h"

static void check_refused(int code, const char *name) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    CHECK_CLASS(code, MPI_ERR_UNSUPPORTED_OPERATION);
    MPI_Error_string(code, text, &length);
    if (!strstr(text, name)) {
        fprintf(stderr, "the error of %s reads: %s\n", name, text);
    }
    CHECK(strstr(text, name));
}

#define CHECK_REFUSED(function, ...) check_refused(function(__VA_ARGS__), #function)

static void refused_by_name_across_sites(void) {
    MPI_Comm quiet, made;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    CHECK_REFUSED(MPI_Comm_spawn, "true", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, quiet, &made,
                  MPI_ERRCODES_IGNORE);
    CHECK_EQ(sum_over(quiet, 1), size);
    MPI_Comm_free(&quiet);
}

static void window_inside_a_site(void) {
    WINDOW_ALIGNED int exposed = rank_in(site_comm);
    int fetched = -1;
    MPI_Win window;
    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, site_comm, &window);
    MPI_Win_fence(0, window);
    MPI_Get(&fetched, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK_EQ(fetched, 1);
    MPI_Win_free(&window);
}

static void file_inside_a_site(void) {
    int me = rank_in(site_comm), read_back = -1;
    MPI_File file;
    CHECK_EQ(MPI_File_open(site_comm, signal_path(site_of[rank]), MPI_MODE_CREATE | MPI_MODE_RDWR,
                           MPI_INFO_NULL, &file),
             MPI_SUCCESS);
    MPI_File_write_at_all(file, 4 * me, &me, 1, MPI_INT, NO_STATUS);
    MPI_File_sync(file);
    MPI_Barrier(site_comm);
    MPI_File_sync(file);
    MPI_File_read_at_all(file, 4, &read_back, 1, MPI_INT, NO_STATUS);
    CHECK_EQ(read_back, 1);
    MPI_File_close(&file);
}

static void persistent_requests_inside_a_site(void) {
    int me = rank_in(site_comm), members = size_of(site_comm), out, in;
    MPI_Request requests[2];
    MPI_Send_init(&out, 1, MPI_INT, (me + 1) % members, 0, site_comm, &requests[0]);
    MPI_Recv_init(&in, 1, MPI_INT, (me + members - 1) % members, 0, site_comm, &requests[1]);
    for (out = 0; out < 3; out++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK_EQ(in, out);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void graph_inside_a_site(void) {
    MPI_Comm graph;
    MPI_Graph_create(site_comm, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &graph);
    if (graph != MPI_COMM_NULL) {
        int neighbour;
        MPI_Graph_neighbors(graph, rank_in(graph), 1, &neighbour);
        CHECK_EQ(neighbour, 1 - rank_in(graph));
        MPI_Comm_free(&graph);
    }
}

static void intercommunicator_inside_a_site(void) {
    int side = rank_in(site_comm) > 0, remote_size, first_remote;
    MPI_Comm half, bridge, merged;
    MPI_Group remote, whole;
    MPI_Comm_split(site_comm, side, 0, &half);
    MPI_Intercomm_create(half, 0, site_comm, 1 - side, 0, &bridge);
    MPI_Comm_remote_size(bridge, &remote_size);
    CHECK_EQ(remote_size, size_of(site_comm) - size_of(half));
    CHECK_EQ(sum_over(bridge, 1), remote_size);
    MPI_Comm_remote_group(bridge, &remote);
    MPI_Comm_group(comm, &whole);
    MPI_Group_translate_ranks(remote, 1, &(int){0}, whole, &first_remote);
    CHECK_EQ(first_remote, rank - rank_in(site_comm) + 1 - side);
    MPI_Intercomm_merge(bridge, side, &merged);
    CHECK_EQ(rank_in(merged), rank_in(site_comm));
    MPI_Group_free(&remote);
    MPI_Group_free(&whole);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
}

CONFORMANCE_MAIN("refused", GRIDSPAN_CASE(refused_by_name_across_sites), CASE(window_inside_a_site),
                 CASE(file_inside_a_site), CASE(persistent_requests_inside_a_site),
                 CASE(graph_inside_a_site), CASE(intercommunicator_inside_a_site))
