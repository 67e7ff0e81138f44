#include "integer_handles.inc"
#define BINDING 'use_mpi'
module binding
  use mpi
end module
#include "checks.inc"
