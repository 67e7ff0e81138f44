! Each rank says where it runs, and rank 0 counts the answers.
program hello
  use mpi
  implicit none
  integer :: rank, ranks, length, answers, error
  character(len=MPI_MAX_PROCESSOR_NAME) :: host

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call MPI_Get_processor_name(host, length, error)
  print '(a, i0, a, i0, 2a)', 'Hello from rank ', rank, ' of ', ranks, ' on ', host(1:length)

  call MPI_Reduce(1, answers, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
  if (rank == 0) print '(i0, a)', answers, ' ranks answered'
  call MPI_Finalize(error)
end program hello
