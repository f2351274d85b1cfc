#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Other ways to the standard streams lead to the rank's own, and leave the job's log whole.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main aliases -include poll.h -include spawn.h -include sys/wait.h <<'END'
    puts("before");
    MPI_Barrier(MPI_COMM_WORLD);
    FILE *named = fopen("/dev/stdout", "w");
    fputs("named\n", named);
    fclose(named);

    int saved = dup(1);
    dup2(open("/dev/null", O_WRONLY), 1);
    puts("silenced");
    dup2(saved, 1);
    close(saved);
    puts("restored");

    char line[16] = "";
    if (rank == 1) {
        assert(poll(&(struct pollfd){0, POLLIN}, 1, 0) == 1 && !fgets(line, 16, fopen("/dev/stdin", "r")));
        assert(posix_spawnp(NULL, "cat", NULL, NULL, (char *[]){"cat", NULL}, environ) == 0 && wait(NULL) > 0);
        assert(close(0) == 0 && open("input", O_RDONLY) >= 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    fputs(fgets(line, sizeof line, stdin), stdout);
END
echo file >input
expect_status 0 hlsrun -n 2 --tag-output ./aliases < <(echo pipe)
expect_equal before,named,restored,pipe "$(sed -n 's/^\[1,0\]<stdout>://p' out | paste -sd,)"
expect_equal before,named,restored,file "$(sed -n 's/^\[1,1\]<stdout>://p' out | paste -sd,)"
expect_equal 8 "$(wc -l <out)"
