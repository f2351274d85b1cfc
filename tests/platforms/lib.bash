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
