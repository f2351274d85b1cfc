#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The ELF readers accept or refuse a damaged file, without a sanitizer report, a crash or a hang.
# shellcheck source=../linker/helpers.bash
source "$TESTS/linker/helpers.bash"

mkdir intact
link_sites intact/sites
link_sites intact/stripped -s
link_sites intact/fixed -no-pie
build_library() {
    gcc -O2 -shared -fPIC -nostartfiles "$TESTS/fuzz/library.c" "$HERE/sites.S" "$STUB" -o "$@"
}
build_library intact/library -Wl,-soname,libdamaged.so
build_library intact/packed -Wl,-z,pack-relative-relocs,-z,now -mtls-dialect=gnu2
build_library intact/compact -Wl,-z,noseparate-code,-z,norelro -ftls-model=initial-exec
build_main mpi </dev/null
mv mpi intact

for fuzzer in relax loading; do
    "$BUILD/asan/fuzz/$fuzzer" "${FUZZ_SECONDS:-3}" "${FUZZ_SEED:-1}" intact/*
done
