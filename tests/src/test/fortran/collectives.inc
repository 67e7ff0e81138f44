! Collectives with arrays of counts or datatypes, MPI_BOTTOM, and persistent requests.

  subroutine run_and_free(kept)
    REQUEST :: kept
    call MPI_Start(kept, ierror)
    call MPI_Wait(kept, MPI_STATUS_IGNORE, ierror)
    call check(kept /= MPI_REQUEST_NULL, 'a persistent request outlives its run')
    call MPI_Request_free(kept, ierror)
  end subroutine

  ! Rank i has one number, at place ranks - 1 - i. Round 1 blocks, 2 does not, and 3 is persistent.
  subroutine check_varied_collectives()
    integer, volatile :: ones(ranks), places(ranks), mine(1), numbers(ranks), others(ranks)
    integer :: falling(ranks), round, i
    REQUEST :: pending
    ones = 1
    falling = [(i, i = ranks - 1, 0, -1)]
    places = falling
#define EACH_FORM(name, immediate, arguments, over) \
    if (round == 1) call MPI_/**/name(arguments, over, ierror); \
    if (round == 2) call immediate(arguments, over, pending, ierror); \
    if (round == 2) call MPI_Wait(pending, MPI_STATUS_IGNORE, ierror); \
    if (round == 3) call INIT(name)(arguments, over, MPI_INFO_NULL, pending, ierror); \
    if (round == 3) call run_and_free(pending)
#define GATHERED mine, 1, MPI_INTEGER, numbers, ones, places, MPI_INTEGER, ranks - 1
#define GATHERED_IN_PLACE MPI_IN_PLACE, 0, MPI_INTEGER, numbers, ones, places, MPI_INTEGER
#define SCATTERED numbers, ones, places, MPI_INTEGER, mine, 1, MPI_INTEGER, 0
#define EXCHANGED others, ones, places, MPI_INTEGER, numbers, ones, places, MPI_INTEGER
#define REDUCED_IN_PLACE MPI_IN_PLACE, numbers, ones, MPI_INTEGER, MPI_SUM
    do round = 1, 3
      mine = rank
      numbers = -1
      EACH_FORM(Gatherv, MPI_Igatherv, GATHERED, MPI_COMM_WORLD)
      call check(mirror > 0 .or. all(numbers == falling), 'gatherv')
      numbers = merge(rank, -1, falling == rank)
      EACH_FORM(Allgatherv, MPI_Iallgatherv, GATHERED_IN_PLACE, MPI_COMM_WORLD)
      call check(all(numbers == falling), 'allgatherv in place')
      numbers = 7 * falling
      EACH_FORM(Scatterv, MPI_Iscatterv, SCATTERED, MPI_COMM_WORLD)
      call check(mine(1) == 7 * rank, 'scatterv')
      others = 100 * rank + falling
      EACH_FORM(Alltoallv, MPI_Ialltoallv, EXCHANGED, MPI_COMM_WORLD)
      call check(all(numbers == 100 * falling + rank), 'alltoallv')
      numbers = falling
      EACH_FORM(Reduce_scatter, MPI_Ireduce_scatter, REDUCED_IN_PLACE, MPI_COMM_WORLD)
      call check(numbers(1) == ranks * mirror, 'reduce-scatter in place')
    end do
  end subroutine

  ! Ranks exchange a pair as two integers, or as one element of MPI_2INTEGER.
  subroutine check_alltoallw()
    integer, volatile :: counts(ranks), places(ranks), sent(2, ranks), heard(2, ranks)
    DATATYPE, volatile :: types(ranks)
    REQUEST :: pending
    integer :: round, i
    do i = 1, ranks
      counts(i) = 1 + modulo(i + rank, 2)
      types(i) = merge(MPI_2INTEGER, MPI_INTEGER, counts(i) == 1)
      places(i) = 8 * (i - 1)
      sent(:, i) = [rank, i - 1]
    end do
#define TYPED sent, counts, places, types, heard, counts, places, types
#define TYPED_IN_PLACE MPI_IN_PLACE, counts, places, types, heard, counts, places, types
    do round = 1, 3
      heard = -1
      EACH_FORM(Alltoallw, MPI_Ialltoallw, TYPED, MPI_COMM_WORLD)
      call check(all(heard == sent(2:1:-1, :)), 'alltoallw')
      EACH_FORM(Alltoallw, MPI_Ialltoallw, TYPED_IN_PLACE, MPI_COMM_WORLD)
      call check(all(heard == sent), 'alltoallw in place')
    end do
  end subroutine

  subroutine check_bottom()
    integer, volatile :: number, numbers(ranks), ones(ranks), zeros(ranks)
    double precision, volatile :: fraction
    integer(MPI_ADDRESS_KIND) :: addresses(2)
    DATATYPE :: both, types(ranks)
    integer :: i
    number = rank
    fraction = rank / 4d0
    call MPI_Get_address(number, addresses(1), ierror)
    call MPI_Get_address(fraction, addresses(2), ierror)
    call MPI_Type_create_struct(2, [1, 1], addresses, [MPI_INTEGER, MPI_DOUBLE_PRECISION], both, &
                                ierror)
    call MPI_Type_commit(both, ierror)
    call MPI_Sendrecv_replace(MPI_BOTTOM, 1, both, mirror, 0, mirror, 0, MPI_COMM_WORLD, &
                              MPI_STATUS_IGNORE, ierror)
    call check(number == mirror .and. nint(4 * fraction) == mirror, 'message from the bottom')
    call MPI_Bcast(MPI_BOTTOM, 1, both, 0, MPI_COMM_WORLD, ierror)
    call check(number == ranks - 1 .and. nint(4 * fraction) == ranks - 1, 'broadcast from it')
    call MPI_Type_free(both, ierror)

    do i = 1, ranks
      call MPI_Get_address(numbers(i), addresses(1), ierror)
      call MPI_Type_create_hindexed(1, [1], addresses, MPI_INTEGER, types(i), ierror)
      call MPI_Type_commit(types(i), ierror)
    end do
    ones = 1
    zeros = 0
    call MPI_Alltoallw([rank], ones, zeros, [(MPI_INTEGER, i = 1, ranks)], MPI_BOTTOM, ones, &
                       zeros, types, MPI_COMM_WORLD, ierror)
    call check(all(numbers == [(i, i = 0, ranks - 1)]), 'alltoallw to the bottom')
    do i = 1, ranks
      call MPI_Type_free(types(i), ierror)
    end do
  end subroutine

  subroutine check_persistent_messages()
    integer, volatile :: sent(1), heard(1), total(1)
    REQUEST :: kept(3)
    STATUS(found)
    integer :: round, index, count, indices(3)
    logical :: is_done
    call MPI_Recv_init(heard, 1, MPI_INTEGER, MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, kept(1), ierror)
    call MPI_Send_init(sent, 1, MPI_INTEGER, modulo(rank + 1, ranks), 9, MPI_COMM_WORLD, kept(2), &
                       ierror)
    call INIT(Allreduce)(sent, total, 1, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, MPI_INFO_NULL, &
                         kept(3), ierror)
    do round = 1, 3
      sent = 10 * rank + round
      call MPI_Startall(3, kept, ierror)
      is_done = round /= 2
      do while (.not. is_done)
        call MPI_Testall(3, kept, is_done, MPI_STATUSES_IGNORE, ierror)
      end do
      if (round == 3) call MPI_Waitany(1, kept, index, found, ierror)
      if (round == 3) call check(SOURCE_OF(found) == modulo(rank - 1, ranks), 'persistent status')
      if (round /= 2) call MPI_Waitall(3, kept, MPI_STATUSES_IGNORE, ierror)
      call check(heard(1) == 10 * modulo(rank - 1, ranks) + round, 'persistent message')
      call check(total(1) == 10 * (ranks - 1) + round, 'persistent allreduce')
    end do
    call MPI_Waitsome(3, kept, count, indices, MPI_STATUSES_IGNORE, ierror)
    call check(count == MPI_UNDEFINED, 'inactive requests')
    do index = 1, 3
      call MPI_Request_free(kept(index), ierror)
      call check(kept(index) == MPI_REQUEST_NULL, 'freed request')
    end do
  end subroutine

  ! The even ranks face the odd ones.
  subroutine check_intercommunicator()
    COMM :: side, across, merged
    integer :: heard(ranks), others, found, i
    logical :: is_inter
    call MPI_Comm_split(MPI_COMM_WORLD, modulo(rank, 2), rank, side, ierror)
    call MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, 1 - modulo(rank, 2), 5, across, ierror)
    call MPI_Comm_test_inter(across, is_inter, ierror)
    call MPI_Comm_remote_size(across, others, ierror)
    call check(is_inter .and. others == (ranks + modulo(rank, 2)) / 2, 'intercommunicator')
    call MPI_Allgatherv([rank], 1, MPI_INTEGER, heard, [(1, i = 1, ranks)], &
                        [(i, i = 0, ranks - 1)], MPI_INTEGER, across, ierror)
    call check(all(heard(:others) == [(2 * i - 1 - modulo(rank, 2), i = 1, others)]), 'its gather')
#ifndef F08
    ! MPICH's mpi_f08 passes on as many datatypes as the caller's own side has ranks, under any launcher.
    heard = -1
    call MPI_Alltoallw([rank], [(1, i = 1, ranks)], [(0, i = 1, ranks)], &
                       [(MPI_INTEGER, i = 1, ranks)], heard, [(1, i = 1, ranks)], &
                       [(4 * i, i = 0, ranks - 1)], [(MPI_INTEGER, i = 1, ranks)], across, ierror)
    call check(all(heard(:others) == [(2 * i - 1 - modulo(rank, 2), i = 1, others)]), 'its exchange')
#endif
    call MPI_Intercomm_merge(across, modulo(rank, 2) == 0, merged, ierror)
    call MPI_Comm_rank(merged, found, ierror)
    call check(found == rank / 2 + merge(others, 0, modulo(rank, 2) == 0), 'merged rank')
    call MPI_Comm_free(merged, ierror)
    call MPI_Comm_free(across, ierror)
    call MPI_Comm_free(side, ierror)
  end subroutine
