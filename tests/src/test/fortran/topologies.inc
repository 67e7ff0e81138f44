! Topologies and their neighbourhood collectives.

  ! Every neighbour gets this rank's number, so `sources` is what must arrive.
  subroutine check_neighbours(shaped, sources, destinations)
    COMM :: shaped
    integer, intent(in) :: sources(:), destinations
    integer, volatile :: mine(1), heard(size(sources)), ones(99), zeros(99), places(99)
    integer(MPI_ADDRESS_KIND), volatile :: starts(destinations), bytes(size(sources))
    DATATYPE, volatile :: outgoing(destinations), incoming(size(sources))
    REQUEST :: pending
    integer :: round, kind, i
    mine = rank
    ones = 1
    zeros = 0
    places = [(i, i = 0, 98)]
    starts = 0
    bytes = 4 * places(:size(sources))
    outgoing = MPI_INTEGER
    incoming = MPI_INTEGER
#define FROM_ALL mine, 1, MPI_INTEGER, heard, ones, places, MPI_INTEGER
#define FROM_EACH mine, ones, zeros, MPI_INTEGER, heard, ones, places, MPI_INTEGER
#define FROM_EACH_TYPED mine, ones, starts, outgoing, heard, ones, bytes, incoming
    do round = 1, 3
      heard = MPI_PROC_NULL
      EACH_FORM(Neighbor_allgatherv, MPI_Ineighbor_allgatherv, FROM_ALL, shaped)
      call check(all(heard == sources), 'neighbours allgatherv')
#ifdef F08
      ! MPICH's mpi_f08 takes every topology for a distributed graph here, under any launcher.
      call MPI_Topo_test(shaped, kind, ierror)
      if (kind /= MPI_DIST_GRAPH) cycle
#endif
      heard = MPI_PROC_NULL
      EACH_FORM(Neighbor_alltoallv, MPI_Ineighbor_alltoallv, FROM_EACH, shaped)
      call check(all(heard == sources), 'neighbours alltoallv')
      heard = MPI_PROC_NULL
      EACH_FORM(Neighbor_alltoallw, MPI_Ineighbor_alltoallw, FROM_EACH_TYPED, shaped)
      call check(all(heard == sources), 'neighbours alltoallw')
    end do
  end subroutine

  ! It has more neighbours than the job has ranks.
  subroutine check_cartesian()
    COMM :: box, line
    integer :: sizes(3), place(3), neighbours(6), axis, found
    logical :: wraps(3)
    call MPI_Cart_create(MPI_COMM_WORLD, 3, [1, ranks, 1], [.true., .false., .true.], .true., box, &
                         ierror)
    call MPI_Cart_get(box, 3, sizes, wraps, place, ierror)
    call check(all(sizes == [1, ranks, 1]) .and. all(place == [0, rank, 0]), 'place in the box')
    call check(all(wraps .eqv. [.true., .false., .true.]), 'periods')
    call MPI_Cart_rank(box, [3, mirror, -1], found, ierror)
    call check(found == mirror, 'rank of a place')
    do axis = 0, 2
      call MPI_Cart_shift(box, axis, 1, neighbours(2 * axis + 1), neighbours(2 * axis + 2), ierror)
    end do
    call check_neighbours(box, neighbours, 6)
    call MPI_Cart_sub(box, [.false., .true., .false.], line, ierror)
    call MPI_Comm_size(line, found, ierror)
    call check(found == ranks, 'line through the box')
    call MPI_Comm_free(line, ierror)
    call MPI_Comm_free(box, ierror)
  end subroutine

  subroutine check_graphs()
    COMM :: graph
    integer :: sources(ranks), destinations(ranks), weights(ranks), unused(ranks)
    integer :: incoming, outgoing, kind, i
    logical :: is_weighted
    call MPI_Graph_create(MPI_COMM_WORLD, ranks, [(2 * i, i = 1, ranks)], &
                          [(modulo([i - 1, i + 1], ranks), i = 0, ranks - 1)], .false., graph, ierror)
    call MPI_Topo_test(graph, kind, ierror)
    call MPI_Graph_neighbors(graph, rank, 2, sources, ierror)
    call check(kind == MPI_GRAPH .and. all(sources(:2) == modulo(rank + [-1, 1], ranks)), 'graph')
    call check_neighbours(graph, sources(:2), 2)
    call MPI_Comm_free(graph, ierror)

    ! Each rank hears from all lower ones.
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank, [(i, i = 0, ranks)], MPI_UNWEIGHTED, &
                                        mirror, [(i, i = rank + 1, ranks)], MPI_UNWEIGHTED, &
                                        MPI_INFO_NULL, .false., graph, ierror)
    call MPI_Dist_graph_neighbors_count(graph, incoming, outgoing, is_weighted, ierror)
    call check(incoming == rank .and. outgoing == mirror .and. .not. is_weighted, 'unweighted')
    call check_neighbours(graph, [(i, i = 0, rank - 1)], mirror)
    call MPI_Comm_free(graph, ierror)

    call MPI_Dist_graph_create(MPI_COMM_WORLD, 1, [mirror], [1], [rank], [10 + rank], &
                               MPI_INFO_NULL, .false., graph, ierror)
    call MPI_Dist_graph_neighbors_count(graph, incoming, outgoing, is_weighted, ierror)
    call MPI_Dist_graph_neighbors(graph, 1, sources, weights, 1, destinations, unused, ierror)
    call check(is_weighted .and. sources(1) == mirror .and. weights(1) == 10 + rank, 'weighted')
    call MPI_Comm_free(graph, ierror)
  end subroutine
