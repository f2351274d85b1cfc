#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# glibc's headers turn a call into one of several symbols, and new releases add more. Where a
# function is kept per rank, so is each of its variants that this glibc has.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

exported() {
    nm --dynamic --defined-only "$@" | awk '$2 ~ /^[TWi]$/ { sub(/@.*/, "", $3); print $3 }' | sort -u
}

exported "$BUILD/lib/hls/libhls-rank.so" | sed -n 's/^hls_libc_//p' >replaced
mapfile -t glibc < <(ldd "$BUILD/lib/hls/libhls-rank.so" | awk '$1 ~ /^lib(c|pthread)\.so/ { print $3 }')
exported "${glibc[@]}" >all
expect_match '^printf$' replaced

sed -E 'h; s/^__isoc[0-9]+_//; s/^__(.*)_(chk|2)$/\1/; s/_unlocked$//; s/64$//
        s/^__(f|l)?xstat$/\1stat/; G; s/\n/ /' all >variants
expect_match '^printf __printf_chk$' variants
awk 'NR == FNR { replaced[$1]; next } $1 in replaced && !($2 in replaced) { print $2 }' \
    replaced variants >missing
expect_no_output paste -s missing
