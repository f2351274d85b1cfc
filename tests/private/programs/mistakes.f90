! SPDX-License-Identifier: GPL-3.0-or-later
! With 0 it is correct, though it looks much like the mistakes that other numbers choose.
module tables
    implicit none
    real :: table(8)
    !$hls node(table)
    integer :: entries = 0
    type grid
        real, allocatable :: values(:)
    end type
contains
    subroutine count_into(count)
        integer, intent(out) :: count
        count = 10
    end subroutine

    subroutine make(values)
        real, allocatable, intent(inout) :: values(:)
        allocate (values(0:3), source=2.0)
    end subroutine

    subroutine load()
        entries = 10
    end subroutine

    real function total(count)
        integer :: count, i, limit
        real :: work(8)
        common /scratch/ i, work, limit
        do i = 1, count
            work(i) = real(i)
        end do
        total = sum(work(:count)) + real(limit)
    end function

    subroutine share(row, n, values)
        integer :: n
        real :: row(n)
        real, allocatable :: values(:)
        !$hls single(table) copyprivate(row, values)
        row = 3
        call make(values)
        !$hls end single
    end subroutine
end module

program mistakes
    use tables
    implicit none
    character(2) :: argument
    integer :: steps = 0
    call get_command_argument(1, argument)
    open (10, file='numbers', action='read')
    select case (argument)
    case ('0')
        call be_right()
    case ('7')
        !$hls single(table) ! stops 7: variable 'steps'
        call step()
        !$hls end single
        print *, steps
    case default
        call err(argument)
    end select
contains
    subroutine step()
        steps = steps + 1
    end subroutine

    subroutine err(mistake)
        character(*) :: mistake
        integer :: count
        real, allocatable :: values(:)
        real :: number
        character(20) :: text
        namelist /input/ count
        count = 0
        text = '&input count=3 /'
        select case (mistake)
        case ('1')
            !$hls single(table) ! stops 1: variable 'count'
            call count_into(count)
            !$hls end single
            print *, count
        case ('2')
            !$hls single(table) ! stops 2: variable 'count'
            read (text, nml=input)
            !$hls end single
            print *, count
        case ('3')
            !$hls single(table) ! stops 3: variable 'values'
            call make(values)
            !$hls end single
            print *, values
        case ('4')
            !$hls single(table) ! stops 4: unit 10
            read (10, *) table(1)
            !$hls end single
            read (10, *) number
        case ('5')
            !$hls single(table) ! stops 5: 'random_number'
            call random_number(table)
            !$hls end single
            call random_number(number)
        case ('6')
            !$hls single(table) ! stops 6: variable 'entries'
            call load()
            !$hls end single
            print *, entries
        case ('8')
            allocate (values(4), source=0.0)
            !$hls single(table) ! stops 8: data that 'values' leads to
            values(3) = 1
            !$hls end single
            print *, values(3)
        case ('9')
            !$hls single(table) ! stops 9: unit 11
            open (11, file='numbers')
            !$hls end single
            read (11, *) number
        end select
    end subroutine

    subroutine be_right()
        integer :: i, status, count
        real, allocatable :: scratch(:), values(:)
        real :: number, row(3)
        character(20) :: label
        type(grid) :: mesh
        !$hls single(table)
        allocate (scratch(4))
        read (10, *, iostat=status) scratch(1)
        if (status /= 0) error stop
        do i = 1, 4
            table(i) = scratch(1)*total(i)
        end do
        write (label, *) status
        print *, label
        !$hls end single
        rewind (10)
        read (10, *, iostat=status) number
        do i = 1, 4
            if (status /= 0 .or. table(i) /= number*total(i)) error stop
        end do
        !$hls single(table) copyprivate(count, mesh, label, entries) local(number)
        call count_into(count)
        call make(mesh%values)
        call load()
        label = 'copied'
        number = 0
        !$hls end single
        call share(row, 3, values)
        values = values + 1
        mesh%values = mesh%values + 1
        !$hls barrier(table)
        if (count /= 10 .or. entries /= 10 .or. label /= 'copied' .or. number > 1) error stop
        if (any([row, values, mesh%values] /= 3) .or. lbound(values, 1) /= 0) error stop
    end subroutine
end program
