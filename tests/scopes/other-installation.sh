#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program gets the runtime of the hlsrun that starts it, not that of the hlscc that built it.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

build_cases cases <<'C'
    char command[100];
    sprintf(command, "grep -o '/.*libhls.so.0' /proc/%d/maps", getpid());
    system(command);
C
mkdir other
cp -a "$BUILD/bin" "$BUILD/lib" other
expect_status 0 other/bin/hlsrun -n 2 ./cases
expect_equal "$(pwd -P)/other/lib/libhls.so.0" "$(sort -u out)"
