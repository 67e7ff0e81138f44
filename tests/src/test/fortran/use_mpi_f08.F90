#define COMM type(MPI_Comm)
#define REQUEST type(MPI_Request)
#define DATATYPE type(MPI_Datatype)
#define GROUP type(MPI_Group)
#define FILE_HANDLE type(MPI_File)
#define OPERATION type(MPI_Op)
#define HANDLER type(MPI_Errhandler)
#define WINDOW type(MPI_Win)
#define STATUS(name) type(MPI_Status) :: name
#define SOURCE_OF(name) name%MPI_SOURCE
#define BINDING 'use_mpi_f08'
#define F08
module binding
  use mpi_f08
#ifdef OPEN_MPI_4
  use mpi_f08_ext
#endif
end module
#include "checks.inc"
