! Handles and statuses as mpif.h and the mpi module have them.
#define COMM integer
#define REQUEST integer
#define DATATYPE integer
#define GROUP integer
#define FILE_HANDLE integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define SOURCE_OF(name) name(MPI_SOURCE)
#define OPERATION integer
#define HANDLER integer
#define WINDOW integer
