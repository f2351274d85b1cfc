#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A library that asks to be constructed before all others is still constructed once per rank.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >eager.c <<'END'
#include <unistd.h>
__attribute__((constructor)) static void begin(void) { write(1, "begin\n", 6); }
END
gcc -shared -fPIC -Wl,-z,initfirst eager.c -o libeager.so
build_main program -Wl,--no-as-needed -L. -leager "-Wl,-rpath,$PWD" </dev/null
expect_equal 'begin begin begin' "$(hlsrun -n 3 ./program | paste -sd' ')"
