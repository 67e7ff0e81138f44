! Global files through the module. Two ranks are two applications, which double their integers.
#include "gridspan_module.f90"

program global_files
  use mpi
  use gridspan
  implicit none
  character(20) :: local
  integer :: rank, error, numbers(3), unit
  integer(MPI_OFFSET_KIND) :: bytes

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  write (local, '(a, i0)') 'local', rank
  call MPI_Conn_getfile_view('numbers ', local, rank, 2, MPI_INTEGER, bytes, MPI_COMM_SELF, error)
  if (error /= 0 .or. bytes /= 12) error stop 'wrong share'
  open (newunit=unit, file=local, access='stream')
  read (unit) numbers
  if (any(numbers /= [1, 3, 5] + rank)) error stop 'wrong stripes'
  write (unit, pos=1) 2*numbers
  close (unit)
  call MPI_Conn_releasefile(local, MPI_COMM_SELF, error)

  call MPI_Conn_getfile('numbers', 'all', bytes, MPI_COMM_WORLD, error)
  open (newunit=unit, file='all', access='stream')
  read (unit) numbers
  close (unit)
  if (bytes /= 24 .or. any(numbers /= [2, 4, 6])) error stop 'not written back'
  call MPI_Conn_releasefile('all', MPI_COMM_WORLD, error)
  if (rank == 0) print '(a)', 'global_files: ok on 2 ranks'
  call MPI_Finalize(error)
end program global_files
