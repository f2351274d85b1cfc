#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A dynamic linker that breaks one of the loader's assumptions stops the job before `main`. Auditors
# that miss some of its calls stand in for such a glibc.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main program <<<'puts("main");'
mkdir tree
cp -a "$BUILD"/{bin,lib} tree

# passing_on CONDITION: the auditor hears that objects are ready only while the condition holds.
passing_on() {
    cat >auditor.c <<END
#include <link.h>
#define la_activity heard
#include "runtime/preload/audit.c"
#undef la_activity
void la_activity(uintptr_t *cookie, unsigned activity) {
    static int calls;
    if (activity == LA_ACT_CONSISTENT && (++calls, $1))
        heard(cookie, activity);
}
END
    gcc -D_GNU_SOURCE -I"$SOURCE" -I"$SOURCE/runtime/arch/x86-64" \
        -ffreestanding -fno-stack-protector -fPIC -shared -nostdlib \
        -Wl,-Bsymbolic auditor.c -o tree/lib/hls/libhls-audit.so
}

stops() {
    expect_status 1 tree/bin/hlsrun -n 2 ./program
    expect_match "$1" err
    expect_no_output cat out
}

passing_on 'calls > 0'
expect_equal 'main main' "$(tree/bin/hlsrun -n 2 ./program | paste -sd' ')"
LD_PROFILE=libabsent.so stops 'LD_PROFILE keeps one profile per process; unset it'

passing_on 'calls == 0'
stops "glibc 2\.[0-9]+ does not call an auditor before the program's constructors"
passing_on 'calls == 1'
stops 'does not let an auditor hold back constructors in dlopen'

passing_on 'calls > 0'
rm tree/lib/hls/libhls-canary.so
stops 'libhls-canary.so.*reinstall HLS'
