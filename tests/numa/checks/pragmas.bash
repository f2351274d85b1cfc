#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each kind and policy as a clause, for the variable and for what its `single` allocates.

readonly KINDS=(default high_bw low_lat large_cap) POLICIES=(preferred bind interleave)

prepare() {
    local kind policy
    {
        cat <<'C'
#include "tests/numa/pages.h"
#include <stdlib.h>
#define PRAGMA(text) _Pragma(#text)
#define CASE(name, scope, clauses) { \
    static char name[MIB / 16], *name##_heap; \
    PRAGMA(hls scope(name, name##_heap) clauses) \
    PRAGMA(hls single(name, name##_heap)) \
    name##_heap = malloc(6 * MIB); \
    SHOW(name); \
    show_pages(#name "_heap", name##_heap, 6 * MIB); }
int main(void) {
    CASE(spanning_default, node, )
    CASE(spanning_high_bw, node, kind(high_bw) policy(bind))
    CASE(per_core, core, kind(large_cap))
    static int small[1] = {1};
#pragma hls socket(small) kind(high_bw)
    SHOW(small);
C
        for kind in "${KINDS[@]}"; do
            for policy in "${POLICIES[@]}"; do
                echo "CASE(${kind}_$policy, numa, kind($kind) policy($policy))"
            done
        done
        echo '}'
    } >c.c
    build hlscc c.c

    cat >cxx.cc <<'C'
#include "tests/numa/pages.h"
#include <vector>
std::vector<char> built(MIB), filled;
#pragma hls numa(built) kind(high_bw) policy(bind)
#pragma hls numa(filled) kind(large_cap)
template <class T> struct table {
    static inline T cells[MIB / 16];
#pragma hls socket(cells) kind(high_bw) policy(interleave)
};
int main() {
#pragma hls single(filled)
    filled.resize(MIB);
    show_pages("built", built.data(), MIB);
    show_pages("filled", filled.data(), MIB);
    SHOW(table<int>::cells);
}
C
    build hlscxx cxx.cc

    cat >fortran.f90 <<'F'
module tables
  real(8) :: fixed(8192)
  real(8), allocatable :: grown(:)
  !$hls numa(fixed) kind(high_bw) policy(bind)
  !$hls numa(grown) KIND(LARGE_CAP)
end module
program main
  use tables
  use iso_c_binding
  interface
    subroutine show_pages(name, start, size) bind(c)
      import
      character :: name(*)
      real(c_double) :: start(*)
      integer(c_size_t), value :: size
    end subroutine
  end interface
  real(8) :: spread(8192)
  common /mixed/ spread
  !$hls socket(/mixed/) kind(high_bw) policy(interleave)
  !$hls single(grown)
  allocate(grown(8192))
  !$hls end single
  call show_pages('fixed' // c_null_char, fixed, sizeof(fixed))
  call show_pages('grown' // c_null_char, grown, sizeof(grown))
  call show_pages('spread' // c_null_char, spread, sizeof(spread))
end program
F
    build hlsfort fortran.f90
}

# as_processes PROGRAM: does what a launcher would, with a rank on each socket.
as_processes() {
    local -x PMIX_NAMESPACE=$PWD OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=2 HLS_REPORT=1
    PMIX_RANK=0 OMPI_COMM_WORLD_RANK=0 taskset --cpu-list 0 "$1" &
    PMIX_RANK=1 OMPI_COMM_WORLD_RANK=1 taskset --cpu-list "$(($(nproc) - 1))" "$1"
    wait $!
}

check_c() {
    expect_status 0 "$@" ./c
    {
        every_kind
        printf '%s\n' 'spanning_default 0,1 0,1' 'spanning_high_bw 2,3 2,3' 'per_core 4 5'
    } | sed 'p; s/ /_heap /' | expect_pages
    expect_pages <<<'small 2 3'
    expect_match 'high_bw_bind +high_bw +bind +2-3 +0 B +64.0 KiB on node 2, 64.0 KiB on node 3$' err
    expect_match 'heap of .*per_core +large_cap +preferred +4-5 +0 B +6.0 MiB on node 4, 6.0 MiB on node 5$' err
}

check() {
    check_c hlsrun -n 2 --report
    check_c as_processes

    expect_status 0 hlsrun -n 2 ./cxx
    expect_pages <<'TABLE'
built             2   3
filled            4   5
table<int>::cells 0,2 1,3
TABLE
    expect_status 0 hlsrun -n 2 ./fortran
    expect_pages <<'TABLE'
fixed  2   3
grown  4   5
spread 0,2 1,3
TABLE
}
