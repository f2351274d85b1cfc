#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# again SITE TEST...: runs other tests, by their paths below tests/, on ranks that are processes.
again() {
    local test
    for test in "${@:2}"; do
        SITE=$1 "$TESTS/run" --one "tests/$test"
    done >verdicts
    ! matches '^FAIL' verdicts || fail "$(grep -v '^PASS' verdicts && echo in all: && grep '^FAIL' verdicts)"
    ! matches '^SKIP' verdicts || skip "$(grep -m1 '^SKIP' verdicts)"
    expect_equal $(($# - 1)) "$(grep -c '^PASS' verdicts)"
}

# All the tests of what the pragmas mean.
# shellcheck disable=SC2034 # Those in tests/debian-apps use it.
readonly PRAGMA_TESTS=(
    check/{allowed-writes.c,cxx-objects.sh,fortran-writes.sh,freeing.sh,heap-blocks.sh}
    check/{left-alone.sh,outside-single.sh,overlaps.sh,ranks-and-lines.sh,reading-files.sh}
    check/{rescale-in-place.sh,signals-and-stops.sh,silent-on-apps.sh,sums-of-parts.c}
    check/{frequent-singles.sh,late-parts.c,rarer-calls.sh,tools.sh,unknown-sums.sh}
    cxx/{block-declarations.cc,containers-and-virtual-calls.cc,declarations.cc,lifetimes.sh}
    cxx/racing-threads.cc
    fortran/{collectives.sh,local-data.f90,module-data.f90,procedure-components.f90}
    fortran/write-outside-single.sh
    mpi/collectives/{hls-buffers.c,hls-operands.c,hls-mixed-types.c,hls-persistent.c}
    mpi/p2p/hls-buffers.c
    placement/{calls.c,forked-child.c} process/{forked-view.c,shared-stream.sh}
    plugin/{address-initializers.c,files-and-libraries.sh,function-pointers.c,openmp.c}
    plugin/{scopes.sh,statements.c}
    pointers/{c.sh,callbacks.sh,cxx.sh,fortran.sh} private/{c.sh,cxx.sh,fortran.sh}
    scopes/{dlsym.sh,regions.c,report.sh,waiting-in-vain.sh} toolchain/shared-libraries.sh
)

# And those that Open MPI 4 cannot run.
# shellcheck disable=SC2034
readonly MPI_4_TESTS=(mpi/collectives/hls-sessions.c)

open_mpi() {
    openmpi_run --mca pml ob1 --mca btl self,vader --mca odls_base_sigkill_timeout 0 "$@"
}

mpich() {
    UCX_TLS=self,posix UCX_LOG_LEVEL=error mpirun.mpich "$@"
}

# build_count OUTPUT [FLAG...]: each rank of this program prints how many share with it. It then
# runs its argument, if it has one, as a shell command inside a `single`.
build_count() {
    hlscc -g "$TESTS/site/count.c" -o "$@"
}

# expect_counts COUNTS COMMAND...
expect_counts() {
    expect_status 0 "${@:2}"
    expect_equal "$1" "$(sort out | xargs)"
}
