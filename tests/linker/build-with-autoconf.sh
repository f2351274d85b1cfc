#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlscc serves as CC in configure, whose checks run programs without hlsrun, and in make.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

cp "$HERE"/project/{configure.ac,Makefile.in,main.c} .
autoconf
./configure CC=hlscc
MAKEFLAGS='' make
expect_relaxed main
expect_shared ./main
