#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What every shell test sources. It starts in an empty folder with the built commands on PATH,
# and SOURCE, TESTS and BUILD name the project's folders.
set -euo pipefail
shopt -s inherit_errexit

# SITE has the same tests run on ranks that are processes. See docs/testing.md.
if [[ -n ${SITE-} ]]; then
    PATH=$TESTS/site/bin:$PATH
    case $SITE in
    plain | srun-pmix) ;;
    open-mpi) export HLS_MPICC=mpicc.openmpi HLS_MPICXX=mpicxx.openmpi HLS_MPIFORT=mpif90.openmpi ;;
    mpich | srun-pmi2) export HLS_MPICC=mpicc.mpich HLS_MPICXX=mpicxx.mpich HLS_MPIFORT=mpif90.mpich ;;
    *) echo "SITE is '$SITE'; give plain, open-mpi, mpich, srun-pmix or srun-pmi2" >&2 && exit 1 ;;
    esac
    # Starting takes much longer if the MPI tries every network.
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0
    # Only between hosts, as two-nodes has it: Open MPI 5 complains of some interfaces.
    [[ $SITE != srun* ]] || OMPI_MCA_btl+=,tcp
    export OMPI_MCA_osc=^ucx OMPI_MCA_mpi_yield_when_idle=1
    export UCX_TLS=self,posix UCX_LOG_LEVEL=error # With tcp, MPICH 4.0 may hang in MPI_Finalize.
fi

# The launcher's status when a rank dies of SIGSEGV.
crash_status() {
    [[ ${SITE-} == mpich ]] && echo 11 || echo 139
}

ranks_are_threads() {
    [[ -z ${SITE-} ]]
}

# It ends the test from a subshell too, whose status may be lost.
fail() {
    echo "failed: $*" >&2
    ((BASHPID == $$)) || kill $$
    exit 1
}

# skip REASON: only for what the machine lacks, found out without asking HLS.
skip() {
    echo "skipped: $*"
    exit 77
}

# expect_equal EXPECTED ACTUAL
expect_equal() {
    [[ -n $1 ]] || fail "the expected value is empty; if that is meant, use expect_no_output"
    [[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# expect_no_output COMMAND...: it succeeds, and prints nothing on stdout.
expect_no_output() {
    local output
    output=$("$@") || fail "status $? from $*"
    [[ -z $output ]] || fail "$* printed: $output"
}

# matches REGEX FILE: fails the test if it cannot tell. FILE may be <(COMMAND), which must succeed.
matches() {
    local -i status=0
    local count
    [[ -n $1 ]] || fail "the pattern is empty"
    count=$(grep -Ec -- "$1" "$2") || status=$?
    ((status < 2)) || fail "cannot search $2 for '$1'"
    status=0
    [[ $2 != /dev/fd/* ]] || wait $! || status=$?
    # Now and then bash loses the status of such a command, and gives -1.
    ((status <= 0)) || fail "status $status from the command to be searched for '$1'"
    ((count > 0))
}

# expect_match REGEX FILE
expect_match() {
    matches "$1" "$2" || fail "no line matches '$1' in: $(cat "$2")"
}

# expect_no_match REGEX FILE
expect_no_match() {
    ! matches "$1" "$2" || fail "a line of $2 matches '$1': $(grep -E -- "$1" "$2")"
}

# capture COMMAND...: sets `status`, and leaves the output in the files out and err. Left of a ||,
# a function would go on after a failure.
capture() {
    set +e
    (set -e; "$@" >out 2>err)
    status=$?
    set -e
}

# expect_status STATUS COMMAND...: leaves the command's output in the files out and err.
expect_status() {
    local -i status
    capture "${@:2}"
    ((status == $1)) || fail "status $status, not $1, from ${*:2}: $(cat out err)"
}

# expect_error REGEX COMMAND...: the command refuses with status 1 or 2, and says why on stderr
# (left in err). Any other end, such as a crash or a time-out, is for expect_status.
expect_error() {
    # Compilers, make and the sanitizers turn a crash into one of those statuses.
    local -r crash='internal compiler error|confused by earlier errors|terminated with signal'
    local -i status
    capture "${@:2}"
    ((status == 1 || status == 2)) || fail "status $status, not 1 or 2, from ${*:2}: $(cat out err)"
    expect_no_match "$crash|Segmentation fault|Aborted|core dumped|ERROR: [A-Za-z]+Sanitizer" err
    expect_match "$1" err
}

# compile_marked MARK COMPILER FILE [FLAG...]: compiles stdin as FILE, and leaves its diagnostics in
# err. The file `marked` gets the number and comment of each line that has MARK and "error: " or
# "warning: ", in either case. There must be as many diagnostics, and a failure only for errors.
compile_marked() {
    local -i status
    cat >"$3"
    sed -En "s#.*$1 ((error|warning): )#\\1#I; T; =; p" "$3" | paste -d' ' - - >marked
    capture "$2" -fchecking -fno-diagnostics-show-caret -c "${@:3}"
    expect_no_match 'internal compiler error|confused by earlier errors' err
    ((status == $(grep -cim1 '^[0-9]* error' marked))) || fail "status $status: $(cat err)"
    [[ $(grep -ciE '(error|warning): ' err) == $(wc -l <marked) ]] ||
        fail "not $(wc -l <marked) diagnostics: $(cat err)"
}

# The GCC that the build was given for the plugin.
plugin_compiler() {
    head -n 1 "$BUILD/obj/gcc-release"
}

checks_work_under_thread_sanitizer() {
    (($("$(plugin_compiler)" -dumpversion | cut -d. -f1) < 13))
}

# GNU ld, and those of gold, lld and mold that both the system's GCC and the plugin's can run.
linkers() {
    local linker
    echo bfd
    for linker in gold lld mold; do
        gcc -fuse-ld=$linker -Wl,--version &>/dev/null || continue
        ! "$(plugin_compiler)" -fuse-ld=$linker -Wl,--version &>/dev/null || echo $linker
    done
}

# need_command NAME: for the few that some releases of Debian lack.
need_command() {
    command -v "$1" >/dev/null || skip "this system has no $1"
}

need_gdb() {
    command -v gdb >/dev/null || fail "there is no gdb"
    [[ $(gdb -q -batch -ex run /bin/true 2>&1) == *"exited normally"* ]] || skip 'ptrace is forbidden here'
    # shellcheck disable=SC2016 # It is gdb's variable.
    (($(gdb -q -batch -ex 'output $_gdb_major') >= 13)) || skip "gdb sees the ranks from release 13 on"
}

# need_system_call NAME ARGUMENTS: the kernel accepts that call, with the arguments in C.
need_system_call() {
    printf '#include <%s.h>\n' linux/perf_event sys/syscall unistd >"$1.c"
    echo "int main(void) { return syscall(SYS_$1, $2) < 0; }" >>"$1.c"
    gcc "$1.c" -o "$1"
    "./$1" || skip "this system forbids $1"
}

openmpi_run() {
    mpirun.openmpi --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 "$@"
}

# Open MPI 4 has them only if it was configured so, and 5 has none.
has_cxx_bindings() {
    [[ $(mpicxx.openmpi --showme:libs) == *mpi_cxx* ]]
}

# Debian 13's mpirun crashes on any job of several programs.
mpirun_takes_several_programs() {
    [[ $(mpirun.openmpi --version) != *' 5.0.7'* ]] || openmpi_run -n 1 true : -n 1 true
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
    if [[ ${SITE-} == srun* ]]; then
        hlsrun --layout "$@"
        return
    fi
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
