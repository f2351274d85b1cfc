#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What every shell test sources. It starts in an empty folder with the built commands on PATH,
# and SOURCE, TESTS and BUILD name the project's folders.
set -euo pipefail

fail() {
    echo "failed: $*" >&2
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

# expect_equal EXPECTED ACTUAL
expect_equal() {
    [[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# expect_match REGEX FILE
expect_match() {
    grep -Eq -- "$1" "$2" || fail "no line matches '$1' in: $(cat "$2")"
}

# expect_no_match REGEX FILE
expect_no_match() {
    ! grep -E -- "$1" "$2" || fail "a line of $2 matches '$1'"
}

# expect_status STATUS COMMAND...: leaves the command's output in the files out and err.
expect_status() {
    local -i status=0
    "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "status $status, not $1, from ${*:2}: $(cat out err)"
}

# expect_error REGEX COMMAND...: the command fails, and says so on stderr (left in err).
expect_error() {
    ! "${@:2}" >out 2>err || fail "succeeded: ${*:2}"
    expect_match "$1" err
}

# Those of GNU ld, gold, lld and mold that are installed and that both gcc and hlscc can run.
linkers() {
    local linker
    for linker in bfd gold lld mold; do
        gcc -fuse-ld=$linker -Wl,--version &>/dev/null || continue
        ! hlscc -fuse-ld=$linker -Wl,--version &>/dev/null || echo $linker
    done
}

# need_command NAME: for the few that some releases of Debian lack.
need_command() {
    command -v "$1" >/dev/null || skip "this system has no $1"
}

need_gdb() {
    [[ $(gdb -q -batch -ex run /bin/true 2>&1) == *"exited normally"* ]] || skip 'ptrace is forbidden here'
    # shellcheck disable=SC2016 # It is gdb's variable.
    (($(gdb -q -batch -ex 'output $_gdb_major') >= 13)) || skip "gdb sees the ranks from release 13 on"
}

openmpi_run() {
    mpirun.openmpi --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 "$@"
}

# Open MPI 4 has them only if it was configured so, and 5 has none.
has_cxx_bindings() {
    [[ $(mpicxx.openmpi --showme:libs) == *mpi_cxx* ]]
}

# open_mpi_library NAME: prints the path of Open MPI's own.
open_mpi_library() {
    local folder
    for folder in $(mpicc.openmpi --showme:libdirs); do
        [[ ! -e $folder/$1 ]] || { realpath "$folder/$1" && return; }
    done
    realpath -e "$(gcc -print-file-name="$1")"
}

need_hosts() {
    "$TESTS/two-nodes" --shell true || skip "this user may not make the namespaces of pretend hosts"
}

# on_hosts LAYOUT ARGUMENT...: hlsrun on pretend hosts. The layout 2+1 gives them 2 ranks and 1.
on_hosts() {
    "$TESTS/two-nodes" --layout "$1" hlsrun "${@:2}"
}

# build_main NAME [FLAG...]: makes a program of the statements on stdin. They run between MPI_Init
# and MPI_Finalize, and can use `rank`, `size`, `argc` and `argv`.
build_main() {
    {
        printf '#include <%s.h>\n' assert dlfcn fcntl mpi signal stdio stdlib string unistd
        echo 'int main(int argc, char **argv) { int rank, size; MPI_Init(&argc, &argv);'
        echo 'MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI_Comm_size(MPI_COMM_WORLD, &size);'
        cat
        echo 'return MPI_Finalize(); }'
    } >"$1.c"
    mpicc.openmpi -g -D_GNU_SOURCE "$1.c" -o "$1" "${@:2}" -pthread -ldl -lrt
}
