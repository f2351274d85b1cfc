#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What is not a whole, linked x86-64 file is refused with the reason, and left alone.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

# refused REGEX FILE
refused() {
    cp "$2" original
    expect_status 1 hls-relax "$2"
    expect_match "^hls-relax: $2: .*$1" err
    cmp original "$2"
}

# patched OFFSET BYTES: makes the file `patched` from the program.
patched() {
    cp program patched
    printf '%b' "$2" | dd of=patched bs=1 seek="$1" conv=notrunc status=none
}

link_sites program
expect_error 'missing: No such file' hls-relax missing
expect_error 'not a regular file' hls-relax .
mkfifo pipe
expect_error 'not a regular file' hls-relax pipe

touch empty
refused 'not an ELF file' empty
echo 'some text' >text
refused 'not an ELF file' text
gcc -c "$HERE/sites.S"
refused 'object file is not linked' sites.o
ar qcs sites.a sites.o
refused 'archive is not linked' sites.a

for size in 4 63 100 5000 -1; do
    head --bytes=$size program >short
    refused truncated short
done
patched 4 '\x01' # 32-bit
refused 'another machine' patched
patched 18 '\xb7' # AArch64
refused 'another machine' patched
patched 16 '\x04' # A core dump
refused 'neither a program nor' patched
patched $((64 + 32)) '\xff\xff\xff\xff\xff\xff\xff\xff' # The first segment's size
refused damaged patched

expect_status 2 hls-relax
expect_status 2 hls-relax program program
expect_match '^hls-relax: name one linked program' err
expect_status 2 hls-relax --fast program
expect_match '^hls-relax: unknown option; the options are' err
expect_unrelaxed program
