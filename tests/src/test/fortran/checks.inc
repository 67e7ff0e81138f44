! The program that the three bindings share. Each has a module `binding`, and macros for its handles.
! The compiler is given MPICH or OPEN_MPI_4 if it is that one's.
#ifdef OPEN_MPI_4
#define INIT(name) MPIX_/**/name/**/_init
#else
#define INIT(name) MPI_/**/name/**/_init
#endif

#include "callbacks.inc"

program checks
  use binding
  use callbacks
  implicit none
  integer :: rank, ranks, mirror, ierror

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  mirror = ranks - 1 - rank
  call check_messages()
  call check_strided_message()
  call check_collectives()
  call check_communicators()
  call check_file()
  call check_varied_collectives()
  call check_alltoallw()
  call check_bottom()
  call check_persistent_messages()
  call check_intercommunicator()
  call check_cartesian()
  call check_graphs()
  call check_predefined_attributes()
  call check_own_attributes()
  call check_own_operation()
  call check_own_handler()
  call check_window()
  call check_sections()
  call MPI_Barrier(MPI_COMM_WORLD, ierror)
  if (rank == 0) print '(a, a, i0, a)', BINDING, ': ok on ', ranks, ' ranks'
  call MPI_Finalize(ierror)

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds .and. ierror == MPI_SUCCESS) return
    print '(a, i0, a, a)', 'FAILED at rank ', rank, ': ', what
    call MPI_Abort(MPI_COMM_WORLD, 1, ierror)
  end subroutine

  subroutine check_messages()
    integer, volatile :: sent(3), heard(5)
    integer :: count, index
    REQUEST :: requests(2)
    STATUS(found)
    sent = [rank, 2, 3]
    call MPI_Issend(sent, 3, MPI_INTEGER, mirror, 7, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, found, ierror)
    call MPI_Get_count(found, MPI_INTEGER, count, ierror)
    call check(SOURCE_OF(found) == mirror .and. count == 3, 'probe')
    call MPI_Irecv(heard, 5, MPI_INTEGER, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, requests(2), ierror)
    call MPI_Waitany(1, requests(2:2), index, found, ierror)
    call check(SOURCE_OF(found) == mirror .and. heard(1) == mirror, 'receive')
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)
    call check(requests(1) == MPI_REQUEST_NULL, 'completed request')
    call MPI_Recv(heard, 5, MPI_INTEGER, MPI_PROC_NULL, 7, MPI_COMM_WORLD, found, ierror)
    call check(SOURCE_OF(found) == MPI_PROC_NULL, 'null process')
  end subroutine

  subroutine check_strided_message()
    double precision :: matrix(3, 4), row(4)
    DATATYPE :: row_type
    matrix = 0
    matrix(1, :) = [1, 2, 3, 4] + 10 * rank
    call MPI_Type_vector(4, 1, 3, MPI_DOUBLE_PRECISION, row_type, ierror)
    call MPI_Type_commit(row_type, ierror)
    call MPI_Sendrecv(matrix, 1, row_type, mirror, 8, row, 4, MPI_DOUBLE_PRECISION, mirror, 8, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call check(all(nint(row) == [1, 2, 3, 4] + 10 * mirror), 'strided message')
    call MPI_Type_free(row_type, ierror)
  end subroutine

  subroutine check_collectives()
    integer :: numbers(ranks), best(2), i
    logical :: everyone(1)
    complex :: total(1)
    character(5) :: word
    numbers = 0
    numbers(rank + 1) = rank
    call MPI_Allreduce(MPI_IN_PLACE, numbers, ranks, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
    call check(all(numbers == [(i, i = 0, ranks - 1)]), 'allreduce in place')
    call MPI_Allgather([mirror], 1, MPI_INTEGER, numbers, 1, MPI_INTEGER, MPI_COMM_WORLD, ierror)
    call check(all(numbers == [(i, i = ranks - 1, 0, -1)]), 'allgather')
    call MPI_Allreduce([mirror, rank], best, 1, MPI_2INTEGER, MPI_MINLOC, MPI_COMM_WORLD, ierror)
    call check(all(best == [0, ranks - 1]), 'minloc')
    call MPI_Allreduce([mirror > 0], everyone, 1, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD, ierror)
    call check(.not. everyone(1), 'logical and')
    call MPI_Scan([(1.0, 2.0)], total, 1, MPI_COMPLEX, MPI_SUM, MPI_COMM_WORLD, ierror)
    call check(nint(aimag(total(1))) == 2 * (rank + 1), 'complex scan')
    word = merge('hello', '     ', mirror == 0)
    call MPI_Bcast(word, 5, MPI_CHARACTER, ranks - 1, MPI_COMM_WORLD, ierror)
    call check(word == 'hello', 'broadcast')
  end subroutine

  subroutine check_communicators()
    COMM :: reversed, ring
    GROUP :: members
    integer :: found, before, after
    call MPI_Comm_split(MPI_COMM_WORLD, 0, mirror, reversed, ierror)
    call MPI_Comm_group(reversed, members, ierror)
    call MPI_Group_rank(members, found, ierror)
    call check(found == mirror, 'group of a split')
    call MPI_Cart_create(reversed, 1, [ranks], [.true.], .false., ring, ierror)
    call MPI_Cart_shift(ring, 0, 1, before, after, ierror)
    call check(after == mod(mirror + 1, ranks), 'shift')
    call MPI_Group_free(members, ierror)
    call MPI_Comm_free(ring, ierror)
    call MPI_Comm_free(reversed, ierror)
    call check(reversed == MPI_COMM_NULL, 'freed communicator')
  end subroutine

  subroutine check_file()
    FILE_HANDLE :: field
    DATATYPE :: column
    REQUEST :: reading
    STATUS(found)
    integer(MPI_OFFSET_KIND) :: zero = 0, bytes
    integer, volatile :: whole(ranks, 2)
    integer :: count, class, i
    call MPI_File_open(MPI_COMM_WORLD, 'absent', MPI_MODE_RDONLY, MPI_INFO_NULL, field, ierror)
    call MPI_Error_class(ierror + 0, class, ierror)
    call check(class == MPI_ERR_NO_SUCH_FILE, 'missing file')
    call MPI_File_open(MPI_COMM_WORLD, 'field  ', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, &
                       field, ierror)
    call MPI_Type_create_subarray(2, [ranks, 2], [1, 2], [rank, 0], MPI_ORDER_FORTRAN, &
                                  MPI_INTEGER, column, ierror)
    call MPI_Type_commit(column, ierror)
    call MPI_File_set_view(field, zero, MPI_INTEGER, column, 'native', MPI_INFO_NULL, ierror)
    call MPI_File_write_all(field, [rank, rank + ranks], 2, MPI_INTEGER, found, ierror)
    call MPI_Get_count(found, MPI_INTEGER, count, ierror)
    call check(count == 2, 'collective write')
    call MPI_Type_free(column, ierror)
    call MPI_File_close(field, ierror)
    call check(field == MPI_FILE_NULL, 'closed file')

    call MPI_File_open(MPI_COMM_WORLD, 'field', MPI_MODE_RDONLY + MPI_MODE_DELETE_ON_CLOSE, &
                       MPI_INFO_NULL, field, ierror)
    call MPI_File_get_size(field, bytes, ierror)
    call check(bytes == 8 * ranks, 'size of the file')
    call MPI_File_iread_at(field, zero, whole, 2 * ranks, MPI_INTEGER, reading, ierror)
    call MPI_Wait(reading, MPI_STATUS_IGNORE, ierror)
    call check(all([whole] == [(i, i = 0, 2 * ranks - 1)]), 'nonblocking read')
    call MPI_File_close(field, ierror)
  end subroutine

#include "collectives.inc"
#include "topologies.inc"
#include "attributes.inc"
#include "windows.inc"
#include "sections.inc"
end program
