#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The build refuses a compiler for a processor that has no folder in runtime/arch.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

unset MAKEFLAGS
printf '#!/bin/sh\necho riscv64-linux-gnu\n' >cross-gcc
chmod +x cross-gcc
expect_error 'cross-gcc compiles for riscv64, but HLS runs only on x86-64' \
    make -C "$SOURCE" runtime BUILD="$PWD/made" CC="$PWD/cross-gcc"
