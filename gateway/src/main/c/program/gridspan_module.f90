! gridspan_update, regions and global files for Fortran; gridspan.h says what they do.
! Communicators and datatypes are integer handles: with mpi_f08, pass comm%MPI_VAL.
module gridspan
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
  implicit none
  private
  public :: gridspan_members, gridspan_update, gridspan_id, gridspan_err_lost
  public :: gridspan_region_begin, gridspan_region_end
  public :: MPI_Conn_getfile, MPI_Conn_getfile_view, MPI_Conn_releasefile

  type :: gridspan_members
    integer :: fixed = 0, portable = 0 ! ranks of each kind now
    integer :: joined = 0, left = 0    ! since the last call
    integer, allocatable :: ids(:)     ! by rank, from 0
  end type gridspan_members

  interface gridspan_update
    module procedure update_members
    subroutine update_counts(comm, fixed, portable, joined, left, ierror) &
        bind(C, name='gridspan_update_')
      import :: c_int
      integer(c_int), intent(inout) :: comm
      integer(c_int), intent(out) :: fixed, portable, joined, left, ierror
    end subroutine update_counts
  end interface gridspan_update

  interface
    ! The id of a rank as of the last update, or -1 if there is no such rank.
    integer(c_int) function gridspan_id(rank) bind(C, name='gridspan_id_')
      import :: c_int
      integer(c_int), intent(in) :: rank
    end function gridspan_id

    integer(c_int) function gridspan_err_lost() bind(C, name='gridspan_err_lost_')
      import :: c_int
    end function gridspan_err_lost

    subroutine gridspan_region_begin(name)
      character(*), intent(in) :: name
    end subroutine gridspan_region_begin

    subroutine gridspan_region_end(name)
      character(*), intent(in) :: name
    end subroutine gridspan_region_end

    ! A size is an integer(MPI_OFFSET_KIND).
    subroutine MPI_Conn_getfile(global, local, size, comm, ierror)
      import :: c_int64_t
      character(*), intent(in) :: global, local
      integer(c_int64_t), intent(out) :: size
      integer, intent(in) :: comm
      integer, intent(out) :: ierror
    end subroutine MPI_Conn_getfile

    subroutine MPI_Conn_getfile_view(global, local, my_app, num_apps, datatype, size, comm, ierror)
      import :: c_int64_t
      character(*), intent(in) :: global, local
      integer, intent(in) :: my_app, num_apps, datatype, comm
      integer(c_int64_t), intent(out) :: size
      integer, intent(out) :: ierror
    end subroutine MPI_Conn_getfile_view

    subroutine MPI_Conn_releasefile(local, comm, ierror)
      character(*), intent(in) :: local
      integer, intent(in) :: comm
      integer, intent(out) :: ierror
    end subroutine MPI_Conn_releasefile
  end interface

contains

  subroutine update_members(comm, members, ierror)
    integer, intent(inout) :: comm
    type(gridspan_members), intent(inout) :: members
    integer, intent(out) :: ierror
    integer :: rank, ranks

    call update_counts(comm, members%fixed, members%portable, members%joined, members%left, ierror)
    ranks = members%fixed + members%portable
    if (allocated(members%ids)) then
      if (size(members%ids) /= ranks) deallocate (members%ids)
    end if
    if (.not. allocated(members%ids)) allocate (members%ids(0:ranks - 1))
    do rank = 0, ranks - 1
      members%ids(rank) = gridspan_id(rank)
    end do
  end subroutine update_members

end module gridspan
