#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A crash prints the calls that led to it, with source lines where there are any.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

ulimit -c 0
printf 'namespace deep {\nvoid poke(int *place) {\n    *place = 1;\n}\n}\n' >library.cc
cat >crash.cc <<'END'
#include <cstdlib>
namespace deep { void poke(int *place); }
int main() {
    if (atoi(getenv("OMPI_COMM_WORLD_RANK")) == 1)
        deep::poke(nullptr);
    return 0;
}
END
g++ -g -shared -fPIC library.cc -o libdeep.so
g++ -g crash.cc "$PWD/libdeep.so" -o crash
expect_status 139 hlsrun -n 3 ./crash
expect_equal 'hlsrun: rank 1 was killed by signal 11 (Segmentation fault)
  #0 deep::poke(int*) at library.cc:3
  #1 main at crash.cc:5' "$(cat err)"

# Calls that were inlined are frames too, wherever the sources lie.
g++ -g -O2 -flto -fdebug-prefix-map="$PWD"=/usr/src/app crash.cc library.cc -o inlined
expect_status 139 hlsrun -n 3 ./inlined
expect_match '^  #0 (deep::)?poke.* at library.cc:3$' err
expect_match '^  #1 main.* at crash.cc:5$' err

strip libdeep.so crash
expect_status 139 hlsrun -n 3 ./crash
expect_match '^  #0 deep::poke\(int\*\)\+0x[0-9a-f]+ in libdeep.so$' err
expect_match '^  #1 0x[0-9a-f]+ in crash$' err

cat >null.c <<'END'
static void (*volatile nowhere)(void);
static void jump(void) {
    nowhere();
}
int main(void) {
    jump();
}
END
gcc -g null.c -o null
expect_status 139 hlsrun -n 1 ./null
expect_equal 'hlsrun: rank 0 was killed by signal 11 (Segmentation fault)
  #0 jump at null.c:3
  #1 main at null.c:6' "$(cat err)"

# Debug information lists a lambda's code within its class.
cat >lambda.cc <<'END'
__attribute__((always_inline)) inline void poke() { *(volatile int *)8 = 1; }
int main() {
    [] { poke(); }();
}
END
g++ -g lambda.cc -o lambda
expect_status 139 hlsrun -n 1 ./lambda
expect_match '^  #0 poke.* at lambda.cc:1$' err
expect_match '^  #1 .* at lambda.cc:3$' err
