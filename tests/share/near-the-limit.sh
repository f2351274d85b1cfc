#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# With no room left, a program cannot outrun its helper, and none waits for ever. The guest has real
# limits, in tests/numa/checks/auto-share.bash.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_tampered
build_plain filling
build_plain steps
export CRAMPED=1
DROWSY=1 tampered/bin/hlsshare ./filling blocks read pread fread peer direct
tampered/bin/hlsshare hlsrun -n 1 ./filling read fread

expect_status 0 openmpi_run -n 2 tampered/bin/hlsshare ./steps heap static rows meet
STUCK=1 tampered/bin/hlsshare ./steps many
