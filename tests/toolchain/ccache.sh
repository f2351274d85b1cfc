#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# ccache reuses an object, but not after the pragma or the plugin has changed.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

unset "${!CCACHE_@}"
export CCACHE_DIR=$PWD/cache CCACHE_CONFIGPATH=/dev/null
declare -a compiler

# expect_misses COUNT: compiles, after which the cache has missed so many times in all.
expect_misses() {
    "${compiler[@]}" -O2 -c count.c
    expect_equal "$1" "$(ccache --print-stats | awk '$1 == "cache_miss" { print $2 }')"
}

# check_cache WORD...: starts anew with that command as the compiler.
check_cache() {
    compiler=("$@")
    rm -rf cache
    cat >count.c <<'END'
int count;
#pragma hls node(count) concurrent
int main(void) {
    __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
#pragma hls barrier(count)
    return count != 3;
}
END
    expect_misses 1
    rm count.o
    expect_misses 1
    hlscc count.o
    hlsrun -n 3 ./a.out
    sed -i 's/node(/socket(/' count.c
    expect_misses 2
}

check_cache ccache hlscc

# Behind the wrapper, ccache sees the plugin too. That of this copy can be changed.
mkdir -p prefix/bin prefix/lib
cp "$BUILD/bin/hlscc" prefix/bin
cp "$BUILD/lib/hls.so" prefix/lib
check_cache env HLS_CC="ccache $(hlscc --showme:command)" prefix/bin/hlscc
echo >>prefix/lib/hls.so
expect_misses 3
