#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each directive that cannot be understood is one error, on its line.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

expect_diagnostics free.f90 <<'END'
integer, save :: a
!$hls nod(a) ! Error: unknown HLS directive
!$hls ! Error: unknown HLS directive
!$hls node a ! Error: expected '\(' in '!\$hls node'
!$hls node() ! Error: expected a variable or a /common/ block
!$hls node(a(1)) ! Error: expected '\)'
!$hls node(/a) ! Error: expected '/'
!$hls node(a) level(2) ! Error: scope 'node' has no levels
!$hls cache(a) level(6) ! Error: from 1 to 5, or llc
!$hls numa(a) level(llc) ! Error: from 1 to 5$
!$hls numa(a) level(1) level(2) ! Error: unexpected 'level\(2\)'.*once each
!$hls node(a) kind(hbm) ! Error: 'hbm' is not a kind
!$hls single(a) wait ! Error: unexpected 'wait'.*nowait, copyprivate and local
!$hls end single nowait ! Error: unexpected .nowait.; .* takes no clause
!$hls barrier(a) nowait ! Error: takes no clause
!$hls barrier(a, & ! Error: the next line must start with
end
END
expect_diagnostics fixed.f <<'SOURCE'
      SAVE A
C$HLSNODE(A) ! Error: this line continues no directive
      END PROGRAM
SOURCE
expect_diagnostics pairs.f90 <<'END'
integer, save :: a
!$hls node(a)
!$hls end single ! Error: without '!\$hls single'
!$hls single(a) ! Error: without '!\$hls end single'
end
END

printf 'integer, save :: a\n%-140s level(2)\na = 1\nend\n' "!\$hls cache(a)" >long.f90
expect_error 'longer than 132 characters' hlsfort -ffree-line-length-132 -c long.f90
hlsfort -ffree-line-length-none -c long.f90
