! gridspan_update through the module and as an external subroutine, with each of MPI's bindings.
program members_test
  use mpi
  use gridspan
  implicit none
  type(gridspan_members) :: members
  integer :: comm, rank, ranks, error, i

  call MPI_Init(error)
  comm = MPI_COMM_WORLD
  call gridspan_update(comm, members, error)
  if (error /= MPI_SUCCESS) error stop 'update failed'
  call MPI_Comm_rank(comm, rank, error)
  call MPI_Comm_size(comm, ranks, error)
  if (members%fixed /= ranks .or. members%portable /= 0) error stop 'wrong counts'
  if (members%joined /= 0 .or. members%left /= 0) error stop 'wrong changes'
  if (lbound(members%ids, 1) /= 0) error stop 'ids do not start at rank 0'
  if (any(members%ids /= [(i, i=0, ranks - 1)])) error stop 'wrong ids'
  if (gridspan_err_lost() == MPI_SUCCESS) error stop 'no error class'
  call gridspan_region_begin('bindings')
  call with_f08(ranks)
  call without_modules(ranks, gridspan_err_lost())
  call gridspan_region_end('bindings')
  if (rank == 0) print '(a, i0, a)', 'members: ok on ', ranks, ' ranks'
  call MPI_Finalize(error)
end program members_test

subroutine with_f08(ranks)
  use mpi_f08
  use gridspan
  implicit none
  integer :: ranks, fixed, portable, joined, left, error, total
  type(MPI_Comm) :: comm

  comm = MPI_COMM_WORLD
  call gridspan_update(comm%MPI_VAL, fixed, portable, joined, left, error)
  call MPI_Allreduce(1, total, 1, MPI_INTEGER, MPI_SUM, comm)
  if (error /= MPI_SUCCESS .or. fixed /= ranks .or. total /= ranks) error stop 'wrong with mpi_f08'
end subroutine with_f08

subroutine without_modules(ranks, lost)
  implicit none
  include 'mpif.h'
  integer :: ranks, lost, comm, fixed, portable, joined, left, error
  integer, external :: gridspan_id, gridspan_err_lost

  comm = MPI_COMM_WORLD
  call gridspan_update(comm, fixed, portable, joined, left, error)
  if (error /= MPI_SUCCESS .or. fixed /= ranks .or. portable /= 0) error stop 'wrong with mpif.h'
  if (gridspan_id(ranks - 1) /= ranks - 1 .or. gridspan_id(ranks) /= -1) error stop 'wrong id'
  if (gridspan_err_lost() /= lost) error stop 'another error class'
end subroutine without_modules
