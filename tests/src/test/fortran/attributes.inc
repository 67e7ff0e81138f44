! Attributes, and the other things that call the program back.

  function attribute(holder, key) result(value)
    COMM :: holder
    integer, intent(in) :: key
    integer(MPI_ADDRESS_KIND) :: value
    logical :: found
    call MPI_Comm_get_attr(holder, key, value, found, ierror)
    if (.not. found) value = -1
  end function

  subroutine check_predefined_attributes()
    integer :: limit(1), least(1), heard(1)
    logical :: found
    ! MPICH's launcher does not set it.
    call check(any(attribute(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE) == [ranks, -1]), 'universe')
    call check(attribute(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL) == 0, 'global time')
    limit = int(attribute(MPI_COMM_WORLD, MPI_TAG_UB))
    call MPI_Allreduce(limit, least, 1, MPI_INTEGER, MPI_MIN, MPI_COMM_WORLD, ierror)
    call check(limit(1) == least(1) .and. limit(1) >= 32767, 'one greatest tag')
    call MPI_Sendrecv([rank], 1, MPI_INTEGER, mirror, limit(1), heard, 1, MPI_INTEGER, mirror, &
                      limit(1), MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call check(heard(1) == mirror, 'message with the greatest tag')
#ifndef F08
    call MPI_Attr_get(MPI_COMM_WORLD, MPI_TAG_UB, least(1), found, ierror)
    call check(found .and. limit(1) == least(1), 'greatest tag in the old way')
#endif
  end subroutine

  subroutine check_own_attributes()
    COMM :: first, second, third
    REQUEST :: copying
    integer(MPI_ADDRESS_KIND) :: extra = 1, large = 2_MPI_ADDRESS_KIND**40
    integer :: key, found
    call MPI_Comm_create_keyval(copy_doubled, count_deletion, key, extra, ierror)
    call MPI_Comm_dup(MPI_COMM_WORLD, first, ierror)
    call check(attribute(first, key) == -1, 'attribute that is not set')
    call MPI_Comm_set_attr(first, key, large, ierror)
    call MPI_Comm_dup(first, second, ierror)
    call check(attribute(second, key) == 2 * large + 1, 'copied attribute')
    call check(copies == 1 .and. ranks_seen == ranks, 'what the copy callback saw')
    call MPI_Comm_idup(second, third, copying, ierror)
    call MPI_Wait(copying, MPI_STATUS_IGNORE, ierror)
    call MPI_Comm_rank(third, found, ierror)
    call check(found == rank .and. copies == 2, 'nonblocking duplicate')
    call check(attribute(third, key) == 4 * large + 3, 'its attribute')
    call MPI_Barrier(third, ierror)
    call MPI_Comm_delete_attr(first, key, ierror)
    call MPI_Comm_free(first, ierror)
    call MPI_Comm_free(second, ierror)
    ranks_seen = 0
    call MPI_Comm_free(third, ierror)
    call check(deletions == 3 .and. ranks_seen == ranks, 'what the delete callback saw')
    call MPI_Comm_free_keyval(key, ierror)
  end subroutine

  subroutine check_own_operation()
    OPERATION :: append
    REQUEST :: reducing
    integer, volatile :: digits(2)
    integer :: i
    call MPI_Op_create(append_digits, .false., append, ierror)
    digits = rank + 1
    call MPI_Iallreduce(MPI_IN_PLACE, digits, 2, MPI_INTEGER, append, MPI_COMM_WORLD, reducing, &
                        ierror)
    call MPI_Wait(reducing, MPI_STATUS_IGNORE, ierror)
    call check(all(digits == sum([(i * 10**(ranks - i), i = 1, ranks)])), 'own operation')
    digits = rank + 1
    call MPI_Scan(MPI_IN_PLACE, digits, 2, MPI_INTEGER, append, MPI_COMM_WORLD, ierror)
    call check(all(digits == sum([(i * 10**(rank + 1 - i), i = 1, rank + 1)])), 'own scan')
    call MPI_Op_free(append, ierror)
  end subroutine

  ! Around the ring, some messages stay inside a site and some cross.
  subroutine check_own_handler()
    COMM :: ring
    HANDLER :: noting
    REQUEST :: sending
    integer, volatile :: sent(2)
    integer :: heard(1), class, code
    sent = 0
    call MPI_Comm_dup(MPI_COMM_WORLD, ring, ierror)
    call MPI_Comm_create_errhandler(note_error, noting, ierror)
    call MPI_Comm_set_errhandler(ring, noting, ierror)
    call MPI_Errhandler_free(noting, ierror)
    call MPI_Send(sent, 1, MPI_INTEGER, ranks, 0, ring, code)
    call MPI_Error_class(last_error, class, ierror)
    call check(errors == 1 .and. class == MPI_ERR_RANK .and. code /= MPI_SUCCESS, 'wrong rank')
    call check(failed_on == ring, 'communicator that the handler got')
    call MPI_Isend(sent, 2, MPI_INTEGER, modulo(rank + 1, ranks), 0, ring, sending, ierror)
    call MPI_Recv(heard, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, ring, MPI_STATUS_IGNORE, code)
    call MPI_Wait(sending, MPI_STATUS_IGNORE, ierror)
    call MPI_Error_class(last_error, class, ierror)
    call check(errors == 2 .and. class == MPI_ERR_TRUNCATE, 'truncation is told once')
    call MPI_Comm_free(ring, ierror)
  end subroutine
