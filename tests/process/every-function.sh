#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each function of this glibc is replaced for each rank, harmless to share, or known to be neither.
# Its headers turn a call into one of several symbols, and where one is replaced, so are all.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

exported() {
    nm --dynamic --defined-only --with-symbol-versions "$@" |
        awk '$2 ~ /^[TWi]$/ && $3 !~ /@GLIBC_PRIVATE/ { sub(/@.*/, "", $3); print $3 }' | sort -u
}

# libraries NAME...: their paths, where this glibc has them.
libraries() {
    local folder name
    folder=$(dirname "$(ldd "$BUILD/lib/hls/libhls-rank.so" | awk '$1 ~ /^libc\.so/ { print $3 }')")
    for name; do
        find "$folder/" -maxdepth 1 -name "lib$name.so.?"
    done
}

# with_stems EXPRESSIONS: puts before each name what is left of it without its variant.
with_stems() {
    sed -E 'h; s/^__isoc[0-9]+_//; s/^__(.*)_(chk|2)$/\1/; s/_unlocked$//
            s/^__(f|l)?xstat(64)?$/\1stat/; '"$1"'; G; s/\n/ /'
}

cat >unlisted.c <<'END'
#include "runtime/glibc/unshareable.h"
#include <stdio.h>
int main(void) {
    for (char stem[99], name[99]; scanf("%98s %98s", stem, name) == 2;)
        if (!hls_is_unshareable(name))
            printf("%s %s\n", stem, name);
}
END
gcc -I"$SOURCE" unlisted.c -o unlisted

exported "$BUILD/lib/hls/libhls-rank.so" | sed -n 's/^hls_libc_//p' >replaced
mapfile -t general < <(libraries c pthread dl rt util resolv anl)
{
    exported "${general[@]}" | with_stems 's/64$//; s/^(stdc_.*)_u[cilos]+$/\1/'
    exported "$(libraries m)" | with_stems 's/^__(.*)_finite$/\1/; s/f(32|64|128)x?//g'
} | ./unlisted >functions
expect_match '^printf __printf_chk$' functions
expect_match '^cos cosf128$' functions
expect_no_match ' daemon$' functions

grep -v '^#' "$TESTS/process/harmless-functions.txt" | tr -s " " "\n" | grep . | sort >harmless
expect_no_output comm -12 harmless <(sort replaced)
awk 'FILENAME != "functions" { known[FILENAME, $1]; next }
     { double = $1; sub(/[fl]$/, "", double) }
     !(("replaced", $2) in known || ("harmless", $1) in known || ("harmless", double) in known) {
         print $2 }' \
    replaced harmless functions >unseen
expect_no_output xargs -ra unseen
