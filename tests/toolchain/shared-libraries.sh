#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A library's variable is one instance in the libraries that link to it or are opened later.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

printf 'extern int visits;\n#pragma hls node(visits) concurrent\n' >visits.h
printf '#include "visits.h"\nint visits = 10;\n' >defines.c
cat >uses.c <<'END'
#include "visits.h"
static int calls = 100;
#pragma hls node(calls) concurrent
int visit(void) {
    __atomic_add_fetch(&visits, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
#pragma hls barrier(visits, calls)
    int sum = visits + calls;
#pragma hls barrier(visits, calls)
    return sum;
}
END
for flags in -O0 -flto; do
    hlscc -O2 "$flags" -fPIC -shared defines.c -o libdefines.so
    hlscc -O2 "$flags" -fPIC -shared uses.c "$PWD/libdefines.so" -o libuses.so
    cp libuses.so opened.so
    build_main linked "$PWD/libuses.so" <<'END'
int visit(void);
assert(visit() == 13 + 103);
int (*opened)(void) = dlsym(dlopen("./opened.so", RTLD_NOW), "visit");
assert(opened() == 16 + 103);
END
    hlsrun -n 3 ./linked || fail "status $? with $flags"
done

# Here the definition too arrives with dlopen, in a program that knows nothing of HLS.
build_main opens <<'END'
int (*opened)(void) = dlsym(dlopen("./opened.so", RTLD_LAZY), "visit");
assert(opened() == 13 + 103);
END
if ranks_are_threads; then
    hlsrun -n 3 ./opens
else
    hlsrun -n 3 -x LD_PRELOAD="$PWD/opened.so" ./opens
fi

# The other ranks would run the library with rank 0's globals.
echo 'static int calls; int count(void) { return ++calls; }' >counter.c
gcc -fPIC -shared counter.c -o counter.so
build_main opens-once <<'END'
static int (*count)(void);
#pragma hls node(count)
#pragma hls single(count)
count = dlsym(dlopen("./counter.so", RTLD_NOW), "count");
count();
END
hlscc -g opens-once.c -o opens-once -ldl
complaint='rank 1 reached a function of .*counter.so .*call dlopen on every rank'
ranks_are_threads || complaint="left 'count' with a pointer into a library from dlopen"
expect_error "$complaint" hlsrun -n 2 ./opens-once
