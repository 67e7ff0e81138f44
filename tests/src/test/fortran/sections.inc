! Array sections that are not contiguous, which MPICH's mpi_f08 turns into datatypes, and large counts.

  subroutine check_sections()
    integer, asynchronous :: sent(4, 6), heard(4, 6)
    integer :: expected(4, 6), i
    REQUEST :: pending(2)
    sent = reshape([(100 * rank + i, i = 1, 24)], [4, 6])
    expected = 0
    expected(2:4:2, 1:5:2) = sent(1:3:2, 2:6:2) + 100 * (mirror - rank)
    heard = 0
    call MPI_Sendrecv(sent(1:3:2, 2:6:2), 6, MPI_INTEGER, mirror, 3, heard(2:4:2, 1:5:2), 6, &
                      MPI_INTEGER, mirror, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call check(all(heard == expected), 'sections')
    heard = sent
    call MPI_Bcast(heard(3, :), 6, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    call check(all(heard(3, :) == sent(3, :) - 100 * rank) .and. all(heard(4, :) == sent(4, :)), &
               'broadcast of a row')
    heard = 0
    if (MPI_SUBARRAYS_SUPPORTED) then
      call MPI_Irecv(heard(2:4:2, 1:5:2), 6, MPI_INTEGER, mirror, 4, MPI_COMM_WORLD, pending(1), &
                     ierror)
      call MPI_Barrier(MPI_COMM_WORLD, ierror)
      call MPI_Isend(sent(1:3:2, 2:6:2), 6, MPI_INTEGER, mirror, 4, MPI_COMM_WORLD, pending(2), &
                     ierror)
      call MPI_Waitall(2, pending, MPI_STATUSES_IGNORE, ierror)
    else
      call MPI_Barrier(MPI_COMM_WORLD, ierror)
      call MPI_Sendrecv(sent(1:3:2, 2:6:2), 6, MPI_INTEGER, mirror, 4, heard(2:4:2, 1:5:2), 6, &
                        MPI_INTEGER, mirror, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    end if
    call check(all(heard == expected), 'sections without blocking')
    call check_large_counts()
  end subroutine

  ! A rank whose MPI has no such forms makes the same calls with plain counts.
  subroutine check_large_counts()
#if defined(F08) && defined(MPICH)
    integer(MPI_COUNT_KIND) :: one, ones(ranks)
    integer(MPI_ADDRESS_KIND) :: places(ranks)
#else
    integer :: one, ones(ranks), places(ranks)
#endif
    integer :: heard(ranks), i
    one = 1
    ones = 1
    places = [(i, i = ranks - 1, 0, -1)]
    call MPI_Sendrecv([rank], one, MPI_INTEGER, mirror, 5, heard, one, MPI_INTEGER, mirror, 5, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call check(heard(1) == mirror, 'message with a large count')
    call MPI_Allgatherv([rank], one, MPI_INTEGER, heard, ones, places, MPI_INTEGER, &
                        MPI_COMM_WORLD, ierror)
    call check(all(heard == places), 'allgatherv with large counts')
  end subroutine
