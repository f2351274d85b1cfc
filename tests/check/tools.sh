#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Under gdb and the sanitizers, a correct program runs through and a mistake is reported.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

cat >source <<'EOF'
static int table[5000], parts[5000];
#pragma hls node(table)
#pragma hls node(parts) concurrent
static void run(void) {
#pragma hls single(table)
    table[0] = 1;
    for (int i = rank; i < 5000; i += size)
        parts[i] = 1;
    MPI_Allreduce(MPI_IN_PLACE, parts, 5000, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(parts[4999] == 1);
    CASE(write) table[1] = 2; // write
    CASE(crash) *(volatile char *)"constant" = 0; // crash
}
EOF
sanitize() {
    CASE=none expect_status 0 hlsrun -n 4 ./program
    expect_stop write "wrote to 'table' outside"
}
[[ ${SITE:-mpich} == mpich ]] || export ASAN_OPTIONS=detect_leaks=0 # Open MPI has many.
# Otherwise Open MPI 5 fails under ThreadSanitizer, HLS or not.
export PMIX_MCA_gds=hash
unset OMPI_MCA_osc
for sanitizer in address,undefined thread; do
    [[ $sanitizer,${SITE-} != thread,mpich ]] || continue # Debian's crashes under it, HLS or not.
    [[ $sanitizer != thread ]] || checks_work_under_thread_sanitizer || continue
    build -O1 -fsanitize=$sanitizer <source
    sanitize
done

ranks_are_threads || exit 0
need_gdb
build <source
debug() {
    CASE=none hlsrun -n 2 --gdb ./program >out 2>&1 <<<'run'
    expect_match 'exited normally' out
    CASE='write' hlsrun -n 2 --gdb ./program >out 2>&1 <<<'run'
    expect_match "wrote to 'table' outside 'single' at program.c:$(line_of write)" out
}
each_way debug
CASE=crash hlsrun -n 1 --gdb ./program >out 2>&1 <<<$'run\nbacktrace'
expect_match "#0 .*run \(\) at program.c:$(line_of crash)" out
