! Waits for a machine and adds up the ranks. Then only the machine's first rank calls MPI_Finalize,
! and the next update drops the others with it.
program machines_test
  use mpi
  use gridspan
  implicit none
  type(gridspan_members) :: members
  integer :: comm, rank, total, error

  call MPI_Init(error)
  comm = MPI_COMM_WORLD
  do
    call gridspan_update(comm, members, error)
    if (members%portable > 0) exit
    call sleep(1)
  end do
  call MPI_Comm_rank(comm, rank, error)
  call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, comm, error)
  if (rank == 0) print '(a, i0)', 'the ranks add up to ', total

  if (rank /= members%fixed) then
    call gridspan_update(comm, members, error)
    if ((comm == MPI_COMM_NULL) .neqv. (rank >= members%fixed)) error stop 'the wrong ranks have left'
    if (rank == 0) print '(i0, a)', members%left, ' left together'
  end if
  call MPI_Finalize(error)
end program machines_test
