#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Input goes to rank 0, output comes in whole lines, and a rank can redirect its own.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main pieces -O2 -D_FORTIFY_SOURCE=2 -w <<'END'
    for (int line = 0; line < 50; line++) {
        printf("%d", rank);
        fflush(stdout);
        fprintf(stderr, "%d", rank);
        MPI_Barrier(MPI_COMM_WORLD);
        write(1, "-", 1);
        dprintf(1, "%d", rank);
        putchar('\n');
        perror(NULL);
    }
    int number = -1;
    assert(scanf("%d", &number) == (rank == 0 ? 1 : EOF));
    fprintf(stdout, "read %d\n", number);
END
expect_status 0 hlsrun -n 3 ./pieces <<<42
expect_equal '50 0-0,50 1-1,50 2-2,2 read -1,1 read 42' "$(sort out | uniq -c | sed 's/^ *//' | paste -sd,)"
expect_equal 150 "$(grep -c '^[012][A-Z][a-z]' err)"

build_main redirect <<'END'
    if (rank == 1)
        assert(freopen("1.txt", "w", stdout) == stdout);
    if (rank == 2)
        assert(dup2(creat("2.txt", 0600), 1) == 1);
    if (rank == 3)
        assert(close(1) == 0 && open("3.txt", O_CREAT | O_WRONLY, 0600) == 1);
    if (rank == 4)
        fclose(stdout);
    MPI_Barrier(MPI_COMM_WORLD);
    printf("from %d\n", rank);
    fflush(NULL);
    if (rank != 4)
        assert(system("echo child of $OMPI_COMM_WORLD_RANK") == 0);
    if (rank == 0)
        printf("no newline");
END
expect_status 0 hlsrun -n 5 ./redirect
expect_equal 'from 0,child of 0,no newline' "$(paste -sd, out)"
for rank in 1 2 3; do
    expect_equal "from $rank,child of $rank" "$(paste -sd, $rank.txt)"
done

cat >streams.cc <<'END'
#include <iostream>
int main() {
    int number = -1;
    std::wcin >> number;
    std::cout << "read " << number << std::endl;
    std::wcerr << L"wide " << number << std::endl;
}
END
g++ streams.cc -o streams
expect_status 0 hlsrun -n 2 ./streams <<<7
expect_equal 'read -1,read 7,wide -1,wide 7' "$(sort out err | paste -sd,)"
