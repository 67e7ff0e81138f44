/* Cartesian topologies. With four or five ranks, the rows and columns of the grid lie both inside
 * sites and across them. */
#include "conformance.h"

/* A grid of size / 2 rows that wrap around and two columns that do not. */
static MPI_Comm make_grid(void) {
    MPI_Comm grid;
    MPI_Cart_create(comm, 2, (int[]){size / 2, 2}, (int[]){1, 0}, 0, &grid);
    CHECK_EQ(grid == MPI_COMM_NULL, rank >= size / 2 * 2);
    return grid;
}

static void check_shape(MPI_Comm grid, int count, const int *sizes, const int *periods,
                        const int *coordinates) {
    int kind, found_count, found[3][3];
    MPI_Topo_test(grid, &kind);
    MPI_Cartdim_get(grid, &found_count);
    CHECK(kind == MPI_CART && found_count == count);
    MPI_Cart_get(grid, 3, found[0], found[1], found[2]);
    for (int i = 0; i < count; i++) {
        CHECK_EQ(found[0][i], sizes[i]);
        CHECK_EQ(!!found[1][i], periods[i]);
        CHECK_EQ(found[2][i], coordinates[i]);
    }
}

static void coordinates_and_ranks(void) {
    MPI_Comm grid = make_grid(), copy;
    if (grid == MPI_COMM_NULL) {
        return;
    }
    int rows = size / 2;
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    check_shape(copy, 2, (int[]){rows, 2}, (int[]){1, 0}, (int[]){rank / 2, rank % 2});
    for (int member = 0; member < 2 * rows; member++) {
        int place[2], found;
        MPI_Cart_coords(copy, member, 2, place);
        CHECK(place[0] == member / 2 && place[1] == member % 2);
        place[0] += (member % 2 ? -3 : 2) * rows;
        MPI_Cart_rank(copy, place, &found);
        CHECK_EQ(found, member);
    }
    int kind;
    MPI_Comm_split(copy, 0, 0, &grid);
    MPI_Topo_test(grid, &kind);
    CHECK_EQ(kind, MPI_UNDEFINED);
    MPI_Comm_free(&grid);
    MPI_Comm_free(&copy);
}

static void shifts(void) {
    MPI_Comm grid = make_grid();
    if (grid == MPI_COMM_NULL) {
        return;
    }
    int members = size_of(grid), from, to;
    for (int distance = -3; distance <= 3; distance++) {
        int value = rank;
        MPI_Cart_shift(grid, 0, distance, &from, &to);
        CHECK_EQ(to, (rank + 2 * distance + 6 * members) % members);
        MPI_Sendrecv_replace(&value, 1, MPI_INT, to, 0, from, 0, grid, NO_STATUS);
        CHECK_EQ(value, (rank - 2 * distance + 6 * members) % members);
    }
    MPI_Cart_shift(grid, 1, 1, &from, &to);
    CHECK_EQ(from, rank % 2 ? rank - 1 : MPI_PROC_NULL);
    CHECK_EQ(to, rank % 2 ? MPI_PROC_NULL : rank + 1);
    MPI_Comm_free(&grid);
}

static void rows_and_columns(void) {
    MPI_Comm grid = make_grid(), row, column, point;
    if (grid == MPI_COMM_NULL) {
        return;
    }
    int rows = size / 2, members[MAX_RANKS];
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    check_shape(row, 1, (int[]){2}, (int[]){0}, (int[]){rank % 2});
    check_members(row, 2, (int[]){rank / 2 * 2, rank / 2 * 2 + 1});
    MPI_Cart_sub(grid, (int[]){1, 0}, &column);
    check_shape(column, 1, &rows, (int[]){1}, (int[]){rank / 2});
    for (int i = 0; i < rows; i++) {
        members[i] = 2 * i + rank % 2;
    }
    check_members(column, rows, members);
    MPI_Cart_sub(column, (int[]){0}, &point);
    if (point != MPI_COMM_NULL) { /* MPICH gives it to rank 0 only */
        check_members(point, 1, &rank);
        MPI_Comm_free(&point);
    }
    MPI_Comm_free(&row);
    MPI_Comm_free(&column);
    MPI_Comm_free(&grid);
}

/* The result is the site's own communicator, whose MPI must know the topology. */
static void grid_that_fits_in_one_site(void) {
    MPI_Comm line;
    MPI_Cart_create(comm, 1, (int[]){2}, (int[]){0}, 0, &line);
    CHECK_EQ(line != MPI_COMM_NULL, rank <= near);
    if (line != MPI_COMM_NULL) {
        int neighbours[2] = {-1, -1};
        check_shape(line, 1, (int[]){2}, (int[]){0}, &rank);
        MPI_Neighbor_allgather(&rank, 1, MPI_INT, neighbours, 1, MPI_INT, line);
        CHECK(neighbours[rank] == -1 && neighbours[1 - rank] == 1 - rank);
        MPI_Comm_free(&line);
    }
}

static void reordered_grid_is_a_permutation(void) {
    int sizes[3] = {0}, place[3], mapped, found;
    MPI_Comm grid;
    MPI_Dims_create(size, 3, sizes);
    MPI_Cart_create(comm, 3, sizes, (int[]){1, 1, 1}, 1, &grid);
    MPI_Cart_coords(grid, rank_in(grid), 3, place);
    check_shape(grid, 3, sizes, (int[]){1, 1, 1}, place);
    MPI_Cart_rank(grid, place, &found);
    CHECK_EQ(sum_over(comm, 1 << found), (1 << size) - 1);
    MPI_Cart_map(comm, 3, sizes, (int[]){1, 1, 1}, &mapped);
    CHECK_EQ(sum_over(grid, 1 << mapped), (1 << size) - 1);
    MPI_Comm_free(&grid);
}

static void bad_arguments(void) {
    MPI_Comm quiet, line;
    int found;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Cartdim_get(quiet, &found), MPI_ERR_TOPOLOGY);
    CHECK(MPI_Cart_create(quiet, 1, (int[]){size + 1}, (int[]){0}, 0, &line) != MPI_SUCCESS);
    MPI_Cart_create(quiet, 1, &size, (int[]){0}, 0, &line);
    MPI_Comm_set_errhandler(line, MPI_ERRORS_RETURN);
    CHECK(MPI_Cart_rank(line, &size, &found) != MPI_SUCCESS);
    CHECK(MPI_Cart_coords(line, -9, 1, &found) != MPI_SUCCESS);
    MPI_Comm_free(&line);
    MPI_Comm_free(&quiet);
}

CONFORMANCE_MAIN("topology", CASE(coordinates_and_ranks), CASE(shifts), CASE(rows_and_columns),
                 CASE(grid_that_fits_in_one_site), CASE(reordered_grid_is_a_permutation),
                 CASE(bad_arguments))
