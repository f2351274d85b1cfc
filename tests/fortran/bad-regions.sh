#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each misuse of `single` or `barrier` is one diagnostic, on its line.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

cat >shared.f90 <<'END'
module shared
    integer :: a, b, own
    !$hls node(a)
    !$hls numa(b) level(2)
end module
END
hlsfort -c shared.f90
expect_diagnostics directives.f90 -fopenmp <<'END'
use shared
!$hls barrier(own) ! Error: 'own' is not an HLS variable
!$hls barrier(/none/) ! Error: '/none/' is not an HLS variable
!$hls single(a, b) ! Error: 'a' has 'node' and 'b' has 'numa level\(2\)'
!$hls end single
!$omp parallel
!$hls barrier(a) ! Error: inside an OpenMP parallel region
!$omp end parallel
if (own > 0) then
    !$hls single(a) ! Error: must be in the same block
end if
!$hls end single
end
END
expect_diagnostics jumps.f90 -std=legacy <<'END'
subroutine jumps
    use shared
    if (own > 0) go to 10 ! Error: jumps into a 'single'
    do i = 1, 2
        !$hls single(a)
        if (a == 1) exit ! Error: jumps out of a 'single'
        if (a == 2) cycle ! Error: jumps out of a 'single'
        if (a == 3) return ! Error: jumps out of a 'single'
        read (*, *, end=20) a ! Error: jumps out of a 'single'
10      do j = 1, 2
            select case (a)
            case (1)
                exit
            case (2)
                cycle
            end select
        end do
        !$hls end single
    end do
20  continue
end subroutine
END
expect_match "^jumps.f90:5:.*the 'single' is here" err
expect_diagnostics private.f90 <<'END'
use shared
!$hls single(a)
n = 5 ! Error: 'n' is private and is assigned inside 'single'
!$hls end single
a = n
end
subroutine load(unit)
    use shared
    integer :: unit, rows, columns, skipped, shown
    real, allocatable :: scratch(:), kept(:), freed(:)
    shown = 1
    !$hls single(a)
    read (unit, *) rows, skipped
    read (unit, *) columns
    allocate (scratch(rows), freed(rows))
    allocate (kept(rows)) ! Error: 'kept' is private
    print *, shown
    deallocate (freed)
    !$hls end single
    print *, rows + kept(1), columns, shown
end
END
expect_diagnostics clauses.f90 <<'END'
subroutine misuse(n, rows, object)
    use shared
    integer :: n, rows(:)
    class(*), allocatable :: object
    !$hls single(a) copyprivate(n) nowait ! Error: does not go with nowait
    !$hls end single
    !$hls single(a) local(b) ! Error: it is an HLS variable
    !$hls end single
    !$hls single(a) copyprivate(rows) ! Error: it has an assumed shape
    !$hls end single
    !$hls single(a) copyprivate(object) ! Error: it is polymorphic
    !$hls end single
end
END
