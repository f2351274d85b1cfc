#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# However a job ends, its file is readable and says so, and a good file is never replaced by it.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

build_main app <<'END'
static char table[1 << 20];
memset(table, 1, sizeof table);
MPI_Barrier(MPI_COMM_WORLD);
if (rank == 1 && argc > 1) {
    if (strcmp(argv[1], "crash") == 0) *(volatile int *)0 = 1;
    if (strcmp(argv[1], "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    if (strcmp(argv[1], "wait") == 0) puts("waiting"), fflush(stdout), sleep(100);
    if (strcmp(argv[1], "kill") == 0) raise(SIGKILL);
}
MPI_Barrier(MPI_COMM_WORLD);
if (argc > 1) return MPI_Finalize() + 3;
END

# expect_partial FILE STATUS
expect_partial() {
    hlsprof report "$1" >text
    expect_match '^PARTIAL' text
    expect_match '^table: saves 1.0 MiB' text
    expect_equal "[true,$2]" "$(hlsprof report --json "$1" | jq -c '[.partial, .status]')"
}

expect_status 139 hlsprof record -- hlsrun -n 2 ./app crash
expect_partial run.db 139

record -- hlsrun -n 2 ./app
expect_no_match PARTIAL text
cp run.db good.db
for ending in crash:139 abort:7 kill:137; do
    expect_status "${ending#*:}" hlsprof record -- hlsrun -n 2 ./app "${ending%:*}"
    expect_match 'kept run.db.* run.db.partial' err
    expect_partial run.db.partial "${ending#*:}"
done

hlsprof record -- hlsrun -n 2 ./app wait >out &
until grep -q waiting out; do sleep 0.1; done
kill $!
wait $! && fail "an interrupted job succeeded"
expect_partial run.db.partial 143

expect_status 3 hlsprof record -- hlsrun -n 2 ./app refuse
expect_error 'started no ranks' hlsprof record -- true
expect_status 127 hlsprof record -- hlsrun -n 2 ./missing
expect_match 'started no ranks' err
expect_status 127 hlsprof record -- ./missing
cmp run.db good.db
expect_equal 'run.db run.db.partial' "$(echo run.db*)"
