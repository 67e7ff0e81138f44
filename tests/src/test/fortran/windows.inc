! One-sided communication.

  function window_attribute(shared, key) result(value)
    WINDOW :: shared
    integer, intent(in) :: key
    integer(MPI_ADDRESS_KIND) :: value
    logical :: found
    call MPI_Win_get_attr(shared, key, value, found, ierror)
    if (.not. found) value = -1
  end function

  subroutine check_window()
    WINDOW :: shared
    double precision, volatile :: memory(3 + rank), sent(2), before(1)
    integer(MPI_ADDRESS_KIND) :: address, bytes, first = 0, second = 1, third = 2
    integer :: key
    memory = 0
    sent = [rank, 1]
    bytes = 8 * size(memory)
    call MPI_Win_create(memory, bytes, 8, MPI_INFO_NULL, MPI_COMM_WORLD, shared, ierror)
    call MPI_Get_address(memory, address, ierror)
    call check(window_attribute(shared, MPI_WIN_BASE) == address, 'base of the window')
    call check(window_attribute(shared, MPI_WIN_SIZE) == bytes, 'size of the window')
    call check(window_attribute(shared, MPI_WIN_DISP_UNIT) == 8, 'unit of the window')
    call check(window_attribute(shared, MPI_WIN_CREATE_FLAVOR) == MPI_WIN_FLAVOR_CREATE, 'flavour')
    call MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, key, first, ierror)
    call MPI_Win_set_attr(shared, key, address + 1, ierror)
    call check(window_attribute(shared, key) == address + 1, 'own attribute of the window')

    call MPI_Win_fence(MPI_MODE_NOPRECEDE, shared, ierror)
    call MPI_Put(sent, 1, MPI_DOUBLE_PRECISION, mirror, first, 1, MPI_DOUBLE_PRECISION, shared, &
                 ierror)
    call MPI_Accumulate(sent, 1, MPI_DOUBLE_PRECISION, 0, second, 1, MPI_DOUBLE_PRECISION, &
                        MPI_SUM, shared, ierror)
    call MPI_Win_fence(MPI_MODE_NOSUCCEED, shared, ierror)
    call check(nint(memory(1)) == mirror, 'put')
    call check(rank > 0 .or. nint(memory(2)) == ranks * (ranks - 1) / 2, 'accumulate')

    call MPI_Win_lock(MPI_LOCK_EXCLUSIVE, ranks - 1, 0, shared, ierror)
    call MPI_Fetch_and_op(sent(2), before, MPI_DOUBLE_PRECISION, ranks - 1, third, MPI_SUM, &
                          shared, ierror)
    call MPI_Win_unlock(ranks - 1, shared, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, before, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
    call check(nint(before(1)) == ranks * (ranks - 1) / 2, 'each ticket is drawn once')
    call MPI_Win_free(shared, ierror)
    call check(shared == MPI_WIN_NULL, 'freed window')
    call MPI_Win_free_keyval(key, ierror)
  end subroutine
