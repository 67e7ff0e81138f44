#include "integer_handles.inc"
#define BINDING 'mpif_h'
module binding
  implicit none
  include 'mpif.h'
end module
#include "checks.inc"
