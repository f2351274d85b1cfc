#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Before Linux 5.9 there is no close_range, and a rank's descriptors are closed one by one.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

gcc -w -shared -fPIC -x c - -o libold-kernel.so -ldl <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <sys/stat.h>
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    if (number != 436)
        return next(number, a, b, c, d, e, f);
    mkdir("refused", 0700);
    errno = ENOSYS;
    return -1;
}
END
mpicc.openmpi -D_GNU_SOURCE -I"$SOURCE" "$TESTS/process/descriptors.c" -o descriptors
LD_PRELOAD=$PWD/libold-kernel.so hlsrun -n 4 ./descriptors
[[ -d refused ]] || fail "nothing asked for close_range"
