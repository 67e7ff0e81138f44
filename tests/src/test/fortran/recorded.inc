  integer :: rank, ranks, error, i, mine(8), theirs(8), ones(8), places(8)
  integer(MPI_ADDRESS_KIND) :: limit
  logical :: found
  character(16) :: name = 'exchange'

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, limit, found, error)
  call MPI_Type_contiguous(2, MPI_INTEGER, pair, error)
  call MPI_Type_commit(pair, error)
  mine = rank
  ones = 1
  places = [(i, i = 0, 7)]
  call gridspan_region_begin(name)
  call MPI_Sendrecv(mine(1:8:2), 2, pair, mod(rank + 1, ranks), 5, theirs, 8, MPI_INTEGER, &
                    MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Alltoallv(mine, ones, places, MPI_INTEGER, theirs, ones, places, MPI_INTEGER, &
                     MPI_COMM_WORLD, error)
  call gridspan_region_end('exchange')
  if (MPI_Wtime() >= 0 .and. rank == 0) print '(a, i0, a)', 'recorded: ok on ', ranks, ' ranks'
  call MPI_Finalize(error)
