#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The ranks of a node count MPI_Wtime from the same moment, even if they load MPI a second apart.
# shellcheck source=../../lib.sh
source "$TESTS/lib.sh"

cat >late.c <<'C'
#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    if (mkdir("first", 0700) != 0)
        usleep(1100000);
    double (*wtime)(void) = dlsym(dlopen("libmpi.so.40", RTLD_NOW), "MPI_Wtime");
    struct timespec before, after;
    double time;
    do {
        clock_gettime(CLOCK_MONOTONIC, &before);
        time = wtime();
        clock_gettime(CLOCK_MONOTONIC, &after);
    } while (before.tv_sec != after.tv_sec);
    printf("%ld\n", after.tv_sec - (long)time);
}
C
gcc late.c -o late -ldl
hlsrun -n 2 ./late >origins
expect_equal 2 "$(uniq -c origins | awk '{ print $1 }')"
