#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 600
# Boots the machine of numa-guest once, and runs each checks/NAME.bash, or those named in CHECKS.
# Such a file defines two functions, which share an empty folder and the helpers of helpers.bash:
# `prepare` runs here and builds, and `check` runs in the guest, where everything is slow.
# shellcheck source=helpers.bash
source "$TESTS/numa/helpers.bash"

# run_all FUNCTION: goes on after a failure, since another boot costs more.
run_all() {
    local name
    local -i status=0
    for name in "${names[@]}"; do
        mkdir -p "$name"
        SECONDS=0
        # shellcheck disable=SC2016 # The new shell expands them.
        bash -c 'source "$TESTS/numa/helpers.bash"; source "$TESTS/numa/checks/$0.bash"; cd "$0"; $1' \
            "$name" "$1" || status=1
        echo "$1 $name: ${SECONDS}s"
    done
    return $status
}

declare -a names
read -ra names <<<"${CHECKS:-$(basename --suffix=.bash "$TESTS"/numa/checks/*.bash | xargs)}"
if [[ ${1-} == --inside ]]; then
    # Or two ranks' neighbouring blocks from the C library could share a huge page.
    echo madvise >/sys/kernel/mm/transparent_hugepage/enabled
    # The shared folder of Linux 6.12 loses bytes that several write to one file at once.
    for name in "${names[@]}"; do
        ln -s /dev/shm/out /dev/shm/err "$name"
    done
    run_all check
    exit
fi

command -v apt-get >/dev/null || skip "the guest's kernel comes from Debian, and there is no apt"
run_all prepare
CHECKS=${names[*]} "$TESTS/numa/numa-guest" bash "$TESTS/numa/guest.sh" --inside
