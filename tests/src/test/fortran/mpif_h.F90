#include "integer_handles.inc"
#define BINDING 'mpif_h'
program with_mpif_h
  implicit none
  include 'mpif.h'
#include "checks.inc"
end program
