#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What would reach all ranks at once makes them processes, or stops the job with the reason.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main misuse <<'END'
    if (rank == 1 && argv[1][0] == 'e')
        execl("/bin/true", "true", NULL);
    if (rank == 1 && argv[1][0] == 'd')
        dlmopen(LM_ID_NEWLM, "libm.so.6", RTLD_NOW);
END
expect_error 'rank 1 tried to replace itself.*/bin/true; fork first' hlsrun -n 2 ./misuse exec
expect_error 'rank 1 called dlmopen' hlsrun -n 2 ./misuse dlmopen

cat >calls.c <<'END'
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <stdio.h>
#include <wchar.h>
int step(void) { return 0; }
int call(char which) {
    int status;
    switch (which) {
    case 's': return setsid();
    case 'k': return kill(0, SIGURG);
    case 'l': return setrlimit(RLIMIT_CPU, &(struct rlimit){100, 100});
    case 'w': return fwscanf(stdin, L"%d", &status);
    case 'g': return status = getpgrp(), setpgid(0, 0) || getpgrp() != status;
    default: return fork() ? wait(&status) < 0 || status : (_exit(setsid() < 0), 0);
    }
}
END
gcc -g -shared -fPIC calls.c -o libcalls.so
build_main caller -L. -lcalls -Wl,-rpath,"$PWD" \
    <<<'int call(char), step(void); assert(call(*argv[1]) == step());'
expect_error 'rank . called setsid \(calls.c:11\), which ranks that are threads' hlsrun -n 2 ./caller s
expect_error 'rank . called kill for its process group' hlsrun -n 2 ./caller k
expect_error 'rank . called setrlimit' hlsrun -n 2 ./caller l
expect_error 'rank . called fwscanf on stdin' hlsrun -n 2 ./caller w
setsid --wait bash -c 'hlsrun -n 2 ./caller group; exit'
expect_status 0 hlsrun -n 2 ./caller in-a-child
expect_no_output cat err

build_main shells <<'END'
    char *first = strdup(getusershell());
    MPI_Barrier(MPI_COMM_WORLD);
    setusershell();
    assert(strcmp(first, getusershell()) == 0);
END
expect_status 0 hlsrun -n 2 ./shells
expect_match '^hlsrun: ./shells uses [gs]etusershell, which threads cannot keep apart, so .* as processes' err
expect_error 'rank . called getusershell .*; give --processes' hlsrun -n 2 --threads ./shells

ulimit -t 1000
expect_status 0 hlsrun -n 2 ./misuse nothing
expect_match "has a 'ulimit -t' that threads would share, so .* as processes" err
expect_status 0 hlsrun -n 2 --threads ./misuse nothing
expect_match "^hlsrun: 2 ranks that are threads share the 1000 s of 'ulimit -t'" err
