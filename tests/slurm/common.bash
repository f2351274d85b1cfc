#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A test that sources this goes on at the cluster's login host, with the program ./where.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

if [[ ${SLURM_CONF-} != /run/test-slurm.conf ]]; then
    need_hosts
    "$TESTS/two-nodes" --shell unshare --pid --fork --mount-proc true ||
        skip "the cluster cannot have its own mounts; in a chroot, bind the root onto itself"
    dpkg-query --status slurm-wlm-basic-plugins &>/dev/null ||
        skip "the daemons come from Debian, and need its slurm-wlm-basic-plugins"
    exec "$TESTS/slurm/cluster" bash "$0"
fi

build_main where <<'END'
    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(host, &(int){0});
    printf("rank %d %s\n", rank, host);
END

# Each of these runs the shell commands $1 in the allocation that the other arguments ask for.
in_batch() {
    rm -f ended
    # sbatch --wait looks only every few seconds.
    mkfifo ended
    sbatch --quiet --output=batch.log "${@:2}" --wrap "($1); echo \$? >ended"
    local -i status
    status=$(<ended)
    cat batch.log
    return "$status"
}

on_login_host() {
    salloc --quiet "${@:2}" sh -c "$1"
}

in_salloc_shell() {
    type_into "$1" salloc --quiet "${@:2}"
}

in_srun_shell() {
    type_into "$1" srun --quiet "${@:2}" --pty sh
}

# The terminal stays open until the shell ends, and carries only what is typed.
type_into() {
    local -i status=0
    rm -f keyboard shell.log
    mkfifo keyboard
    exec 3<>keyboard
    echo "($1) >shell.log 2>&1; exit" >&3
    SHELL=/bin/sh script --quiet --return --command "${*:2}" terminal.log <&3 >/dev/null ||
        status=$?
    exec 3<&-
    cat shell.log || cat terminal.log
    return "$status"
}

# places 'n01:2 n02:1' COMMAND...: the ranks of ./where, in order, are on those hosts.
places() {
    expect_status 0 "${@:2}"
    expect_equal "$1" "$(grep ^rank out | sort -k2n | cut -d' ' -f3 | uniq -c |
        awk '{ print $2 ":" $1 }' | paste -sd' ')"
}
