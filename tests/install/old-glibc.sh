#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# With too old a glibc, the build says which it needs before it compiles anything.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

unset MAKEFLAGS
printf '#include <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 17\n' >old.h
expect_error 'HLS needs glibc 2.28 or later' \
    make -C "$SOURCE" runtime BUILD="$PWD/made" CPPFLAGS="-include $PWD/old.h"
expect_error 'HLS needs glibc 2.32 or later, or one from 2.28 on that has the tunable' \
    make -C "$SOURCE" runtime BUILD="$PWD/made" DYNAMIC_LINKER="$PWD/old.h"
expect_no_match '^  CC ' out
