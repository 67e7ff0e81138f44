#define COMM type(MPI_Comm)
#define REQUEST type(MPI_Request)
#define DATATYPE type(MPI_Datatype)
#define GROUP type(MPI_Group)
#define FILE_HANDLE type(MPI_File)
#define STATUS(name) type(MPI_Status) :: name
#define SOURCE_OF(name) name%MPI_SOURCE
#define BINDING 'use_mpi_f08'
program with_use_mpi_f08
  use mpi_f08
  implicit none
#include "checks.inc"
end program
