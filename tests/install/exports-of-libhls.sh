#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# libhls exports what its headers promise, and privately only what HLS's own libraries import. A
# program that was linked when it had no versions still runs.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

readonly libhls=$BUILD/lib/libhls.so.0

# symbols SECTION VERSION FILE...: the dynamic symbols whose columns match these patterns.
symbols() {
    objdump --dynamic-syms "${@:3}" |
        awk -v section="$1" -v version="$2" \
            'NF > 4 && $NF !~ /^HLS_/ && $(NF - 3) ~ section && $(NF - 1) ~ version { print $NF }' | sort -u
}

{
    grep -Ehv '^(static|struct|typedef| |//)' \
        "$SOURCE"/{include/hls.h,runtime/abi.h,runtime/record/profile.h} |
        grep -Eo 'hls_[a-z_]+[(;]' | tr -d '(;'
    printf '%s\n' hls_profile_start_ hls_profile_stop_
} | sort -u >promised
expect_match '^hls_attach$' promised
expect_equal "$(xargs <promised)" "$(symbols '^[.]' '^HLS_[0-9]+$' "$libhls" | xargs)"

symbols '^[.]' . "$libhls" | comm -23 - promised >private
expect_match '^hls_stop$' private
mapfile -t libraries < <(grep --files-with-matches $'^\x7fELF' "$BUILD"/lib/hls/*.so*)
symbols UND HLS_PRIVATE "${libraries[@]}" >imported
# The preload calls some only with an older glibc.
grep -Eoh 'hls_[a-z_]+' "$SOURCE"/runtime/preload/*.c | sort -u - imported >needed
expect_no_output comm -23 private needed

cat >old.c <<'END'
#include "include/hls.h"
#include "runtime/abi.h"

int main(void) {
    hls_barrier(1 << HLS_SCOPE_NODE, "old.c:5");
    return !hls_malloc(HLS_KIND_DEFAULT, 1);
}
END
sed 's/.*/void &(void) {}/' promised >stub.c
gcc -shared -fPIC -Wl,-soname,libhls.so.0 stub.c -o unversioned.so
gcc -I"$SOURCE" -fPIE -pie old.c unversioned.so -Wl,-rpath,"$BUILD/lib" -o old
expect_no_output symbols UND HLS_ old
hlsrun -n 2 ./old
./old
