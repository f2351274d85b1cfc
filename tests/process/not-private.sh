#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What would change all ranks at once stops the job with the reason.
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
int call(char which) {
    int status;
    switch (which) {
    case 's': return setsid();
    case 'k': return kill(0, SIGURG);
    case 'l': return setrlimit(RLIMIT_CPU, &(struct rlimit){100, 100});
    default: return fork() ? wait(&status) < 0 || status : (_exit(setsid() < 0), 0);
    }
}
END
gcc -g -shared -fPIC calls.c -o libcalls.so
build_main caller -L. -lcalls -Wl,-rpath,"$PWD" <<<'int call(char); assert(call(*argv[1]) == 0);'
expect_error 'rank . called setsid \(calls.c:8\), which ranks that are threads' hlsrun -n 2 ./caller s
expect_error 'rank . called kill for its process group' hlsrun -n 2 ./caller k
expect_error 'rank . called setrlimit' hlsrun -n 2 ./caller l
hlsrun -n 2 ./caller in-a-child
