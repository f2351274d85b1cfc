#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each kind of memory is shared, also in a fixed program with OpenMP that a script starts.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_plain steps -fopenmp
expect_status 0 openmpi_run -n 2 hlsshare ./steps heap static rows meet
expect_no_output cat err
hlsshare ./steps rewrite zeros
hlsshare ./steps gap
hlsshare ./steps advise
LD_PRELOAD=$(jemalloc) hlsshare ./steps shrink

rm meetings
build_plain steps -fopenmp -no-pie -fno-pie
printf '#!/bin/sh\nls >/dev/null\n./steps "$@"\n' >script
chmod +x script
expect_status 0 openmpi_run -n 2 hlsshare ./script heap static meet
expect_equal 2 "$(grep -c 'done' out)"
