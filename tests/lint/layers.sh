#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `make lint` refuses an include of a higher layer, and a folder that is in no layer.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

check() {
    "$SOURCE/build-aux/check-layers" core/layers.txt shim/layers.txt
}

mkdir -p core/{low,high/inner,new} shim/calls
printf '# From the lowest up.\nlow  A remark\n\nhigh\n' >core/layers.txt
echo calls >shim/layers.txt
printf '#include "core/%s.h"\n' export low/a high/b | tee core/high/inner/c.c >shim/calls/d.c
check

echo '#include "core/high/inner/c.h"' >core/low/a.h
expect_error '^core/low/a.h:1: core/low may not include core/high/inner/c.h' check
echo '#include "shim/calls/d.h"' >core/low/a.h
expect_error '^core/low/a.h:1: core/low may not include shim/calls/d.h' check
mv core/low/a.h core/new
expect_error '^core/new/a.h:1: core/new is in no list of layers' check
