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
