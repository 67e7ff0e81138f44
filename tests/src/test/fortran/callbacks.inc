! What the MPI calls back, and what those calls have seen.
module callbacks
  use binding
  implicit none
  integer, volatile :: copies = 0, deletions = 0, ranks_seen = 0, errors = 0, last_error = 0
  COMM, volatile :: failed_on

contains

  subroutine copy_doubled(original, key, extra, value, copy, is_copied, ierror)
    COMM :: original
    integer :: key, ierror
    integer(MPI_ADDRESS_KIND) :: extra, value, copy
    logical :: is_copied
    copies = copies + 1
    copy = 2 * value + extra
    is_copied = .true.
    call MPI_Comm_size(original, ranks_seen, ierror)
  end subroutine

  subroutine count_deletion(holder, key, value, extra, ierror)
    COMM :: holder
    integer :: key, ierror
    integer(MPI_ADDRESS_KIND) :: value, extra
    deletions = deletions + 1
#ifndef MPICH
    ! Open MPI gives this callback a wrong handle, under any launcher.
    call MPI_Comm_size(MPI_COMM_WORLD, ranks_seen, ierror)
#else
    call MPI_Comm_size(holder, ranks_seen, ierror)
#endif
  end subroutine

  subroutine note_error(holder, code)
    COMM :: holder
    integer :: code
    errors = errors + 1
    last_error = code
    failed_on = holder
  end subroutine

  ! Appends the right operand's decimal digits to the left's, which does not commute.
#ifdef F08
  subroutine append_digits(left_address, right_address, count, element)
    use, intrinsic :: iso_c_binding, only: c_ptr, c_f_pointer
    type(c_ptr), value :: left_address, right_address
    integer :: count, i
    DATATYPE :: element
    integer, pointer :: left(:), right(:)
    call c_f_pointer(left_address, left, [count])
    call c_f_pointer(right_address, right, [count])
#else
  subroutine append_digits(left, right, count, element)
    integer :: count, i, left(count), right(count)
    DATATYPE :: element
#endif
    do i = 1, count
      right(i) = left(i) * 10**(1 + int(log10(right(i) + 0.5))) + right(i)
      if (element /= MPI_INTEGER) right(i) = 0
    end do
  end subroutine

end module
