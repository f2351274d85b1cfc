#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Files must agree on whether a COMMON block is HLS, and on its scope and size.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

cat >main.f90 <<'END'
common /mesh/ x(10)
!$hls node(/mesh/)
call other
end
END
build() {
    printf 'subroutine other\ncommon /mesh/ x(%s)\n%s\nif (x(1) /= 0) error stop\nend\n' "$1" "$2" >other.f90
    hlsfort main.f90 other.f90
}
build 10 "!\$hls node(/mesh/)"
hlsrun -n 2 ./a.out
expect_error mesh_ build 10 ''
build 10 "!\$hls core(/mesh/)"
expect_error 'mesh.*scope|scope.*mesh' hlsrun -n 2 ./a.out
build 20 "!\$hls node(/mesh/)"
expect_error 'the HLS block /mesh/ is larger in other.f90 than in another file' hlsrun -n 2 ./a.out
