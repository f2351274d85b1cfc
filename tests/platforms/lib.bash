#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the script of each kind of platform sources. Such a script takes a version, builds HLS for
# that platform and runs tests. It prints a line "platform: ..." with the exact versions, and ends
# with the totals of tests/run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Compilers, MPIs and trees are kept outside the checkout, since they take gigabytes.
readonly PLATFORMS=${HLS_PLATFORMS:-/var/tmp/hls-platforms}

# conda_prefix NAME PACKAGE...: installs from conda-forge on first use, and prints the folder.
conda_prefix() {
    local -r prefix=$PLATFORMS/$1
    if [[ ! -e $prefix/.ready ]]; then
        micromamba create --quiet --yes --prefix "$prefix" --override-channels \
            --channel conda-forge "${@:2}" >&2 || return
        touch "$prefix/.ready"
    fi
    echo "$prefix"
}

# name_like_debian PREFIX FOLDER: the tests call Open MPI's commands by Debian's names.
name_like_debian() {
    local name
    mkdir -p "$2"
    for name in mpicc mpicxx mpif90 mpirun; do
        printf '#!/bin/sh\nexec "%s" "$@"\n' "$1/bin/$name" >"$2/$name.openmpi"
        chmod +x "$2/$name.openmpi"
    done
}

# need_root ARGUMENT...: starts the script again with sudo, unless it is root already.
need_root() {
    ((EUID == 0)) ||
        exec sudo env PATH="$PATH" HLS_PLATFORMS="$PLATFORMS" "tests/platforms/${0##*/}" "$@"
    mkdir -p "$PLATFORMS"
}

# in_root FOLDER COMMAND...: runs it with that folder as the root, and with each FROM:TO of MOUNTS
# mounted. Its mounts and processes end with it.
in_root() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    unshare --mount --pid --fork --kill-child bash -ec '
        mount --bind "$0" "$0" && mkdir -p "$0"/{proc,dev,sys} && mount -t proc proc "$0/proc"
        for pair in /dev:/dev /sys:/sys ${MOUNTS-}; do mount --rbind "${pair%:*}" "$0${pair#*:}"; done
        chroot "$0" "$@" || exit' "$@"
}
