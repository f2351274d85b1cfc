#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Errors and gdb name the user's lines, and gdb prints shared data.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

cat >main.f90 <<'END'
module tables
    integer :: table(4)
    !$hls node(table)
end module
program main
    use tables
    integer :: saved = 1
    common /block/ first, member
    !$hls node(saved, /block/)
    !$hls single(table, saved, member)
    table = [11, 12, 13, 14]
    saved = 15
    member = 16
    !$hls end single
    call abort
end program
END
hlsfort -g main.f90
need_gdb
gdb -batch -nx -ex 'set breakpoint pending on' -ex 'break _gfortran_abort' -ex run -ex backtrace -ex up \
    -ex 'print table(3)' -ex 'print saved' -ex 'print member' --args hlsrun -n 1 ./a.out >out 2>&1 || true
expect_match 'at main.f90:15$' out
expect_match '^[$]1 = 13$' out
expect_match '^[$]2 = 15$' out
expect_match '^[$]3 = 16$' out

sed -i 's/call abort/call 1/' main.f90
expect_error '^main.f90:15:' hlsfort main.f90
