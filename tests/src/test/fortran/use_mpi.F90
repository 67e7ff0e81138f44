#include "integer_handles.inc"
#define BINDING 'use_mpi'
program with_use_mpi
  use mpi
  implicit none
#include "checks.inc"
end program
