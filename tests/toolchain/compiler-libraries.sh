#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program finds its compiler's libraries, which may be newer than the system's.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >maps.cc <<'END'
#include <fstream>
#include <iostream>
#include <mpi.h>
int main() {
    MPI_Init(nullptr, nullptr);
    std::cout << std::ifstream("/proc/self/maps").rdbuf();
    return MPI_Finalize();
}
END
cat >maps.f90 <<'END'
use mpi
character(1000) :: line
call MPI_Init(i)
open (10, file='/proc/self/maps', action='read')
do
    read (10, '(a)', iostat=i) line
    if (i /= 0) exit
    print '(a)', trim(line)
end do
call MPI_Finalize(i)
end
END

symbol_versions() {
    nm --dynamic --defined-only "$1" | awk '$2 == "A" { print $3 }' | sort
}

# expect_new_enough WRAPPER SOURCE LIBRARY: what is loaded has all that a program may link to.
expect_new_enough() {
    "$1" "$2" -o program
    hlsrun -n 1 ./program >out
    symbol_versions "$("$1" -print-file-name="$3")" >linked
    symbol_versions "$(grep -F "/$3" out | sed 's|[^/]*||' | sort -u)" >loaded
    expect_match '^(GLIBCXX|GFORTRAN)_' linked
    expect_no_output comm -23 linked loaded
}
expect_new_enough hlscxx maps.cc libstdc++.so.6
expect_new_enough hlsfort maps.f90 libgfortran.so.5
