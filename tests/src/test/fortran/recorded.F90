! Calls that the Fortran bindings serve themselves, or with the help of others. The first argument
! starts with the name of the binding.
program recorded
  implicit none
  character(16) :: binding
  call get_command_argument(1, binding)
  if (binding(1:7) == 'mpi_f08') then
    call with_mpi_f08
  else
    call with_mpi
  end if
end program recorded

subroutine with_mpi
  use mpi
  implicit none
  integer :: pair
  include 'recorded.inc'
end subroutine with_mpi

subroutine with_mpi_f08
  use mpi_f08
  implicit none
  type(MPI_Datatype) :: pair
  include 'recorded.inc'
end subroutine with_mpi_f08
