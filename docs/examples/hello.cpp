// Each rank says where it runs, and rank 0 counts the answers.
#include <mpi.h>

#include <iostream>
#include <string>

int main(int argc, char **argv) {
    int rank, size, length, one = 1, answers;
    std::string host(MPI_MAX_PROCESSOR_NAME, '\0');
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_processor_name(&host[0], &length);
    host.resize(length);
    std::cout << "Hello from rank " << rank << " of " << size << " on " << host << std::endl;

    MPI_Reduce(&one, &answers, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        std::cout << answers << " ranks answered\n";
    }
    return MPI_Finalize();
}
