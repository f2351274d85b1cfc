#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The headline is the fall in the peak: of what lives at once and is in memory, for each way to share.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
enum { MIB = 1 << 20 };

static char *filled(int mebibytes, int byte) {
    return memset(malloc(mebibytes * MIB), byte, mebibytes * MIB);
}

int main(int argc, char **argv) {
    int rank, count = 0;
    char *table;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    switch (*argv[1]) {
    case 's': // Scratch arrays, one after another.
        free(filled(8, 1)), free(filled(8, 2)), free(filled(8, 3));
        break;
    case 'm': // So many that hlsshare gives up, unless they take seconds.
        free(filled(8, 1)), free(filled(8, 2)), free(filled(8, 3)), free(filled(8, 4));
        free(filled(8, 5)), free(filled(8, 6)), free(filled(8, 7));
        break;
    case 'e': // Private data has its peak earlier than the table.
        for (int i = 0; i < 8; i++)
            free(filled(i < 7 ? 4 : 6, 10 + rank));
        filled(8, 1);
        break;
    case 'h': // Half of an array is equal, and all of one on two ranks.
        memset(filled(8, 1), 10 + rank, 4 * MIB), filled(4, 2 + rank / 2);
        break;
    case 'u': // Little of the table is touched.
        memset(malloc(1024 * MIB), 1, 8 * MIB);
        break;
    case 'b': // Each rank broadcasts its part.
        table = malloc(24 * MIB);
        memset(table + rank * 8 * MIB, 1 + rank, 8 * MIB);
        for (int root = 0; root < 3; root++)
            MPI_Bcast(table + root * 8 * MIB, 8 * MIB, MPI_BYTE, root, MPI_COMM_WORLD);
        break;
    case 'l': // A list, whose links of 16 bytes take 32 each.
        for (void **list = NULL, **link; count++ < MIB / 8; list = link)
            *(link = calloc(2, sizeof *link)) = list;
        break;
    case 'r': // It is equal only after the peak.
        MPI_Allreduce(MPI_IN_PLACE, filled(8, 1 << rank), 8 * MIB, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
END
mpicc.openmpi -g app.c -o app
cat >small-pages.c <<'END'
#include <sys/prctl.h>
#include <unistd.h>
int main(int argc, char **argv) {
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    return execvp(argv[1], argv + 1);
}
END
gcc small-pages.c -o small-pages

# headline CASE: the peak and its fall with pragmas and under hlsshare, in MiB. That is taken
# to lag by 2.5 MiB on each rank.
headline() {
    record -- ./small-pages hlsrun -n 3 ./app "$1"
    query 'SELECT (peak + 500000) >> 20, (saved_by_pragmas + 500000) >> 20,
                  (saved_by_auto_share + 250000) >> 20 FROM headline'
}

expect_equal 24:16:8 "$(headline scratch)"
expect_equal 3:0 "$(query 'SELECT count(*), (SELECT count(*) FROM lifetimes a, lifetimes b
                                              WHERE a.born < b.born AND a.died > b.born)
                           FROM sharing JOIN lifetimes USING (object) WHERE died > born')"
[[ $(headline many) = 24:16:0 || $(query 'SELECT max(born) - min(born) > 1 FROM lifetimes
                                            JOIN sharing USING (object)') = 1 ]] ||
    fail "hlsshare is expected to merge a seventh scratch array"
expect_equal 24:6:6 "$(headline earlier)"
expect_equal 36:0:4 "$(headline half)"
expect_equal 24:16:8 "$(headline untouched)"
expect_equal 12:8:0 "$(headline list)"
expect_equal 24:16:0 "$(headline reduced)"
expect_equal 72:48:40 "$(headline broadcast)"
