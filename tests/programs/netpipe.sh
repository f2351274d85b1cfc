#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Debian's NetPIPE binary finds its messages intact, from a few bytes to a megabyte.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

hlsrun -n 2 NPopenmpi -i -n 5 -u 1100000 &>log
expect_match ' 1048577 bytes .* Integrity check passed' log
expect_no_match 'failed' log
