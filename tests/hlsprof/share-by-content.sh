#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Objects are matched by what they hold, whatever line or call allocated them.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.cc <<'END'
#define OMPI_SKIP_MPICXX
#include <cstdlib>
#include <cstring>
#include <mpi.h>
#include <sys/mman.h>
#include <vector>
enum { MIB = 1 << 20, PAGE = 4096, ROWS = 300, COUNT = 100001 };
char *table;    // table
char **rows;    // rows
char *mapped;   // mapped
char *appended; // appended
char *late;     // late
char *differs, **private_rows, *sent, *received;

static char *filled(size_t size, int byte) {
    return (char *)memset(malloc(size), byte, size);
}

static char **make_rows(int byte) {
    char **made = (char **)malloc(ROWS * 16 * sizeof *made);
    for (int i = 0; i < ROWS * 16; i++)
        made[i] = filled(200, byte + i);
    return made;
}

static char *map(size_t size) {
    return (char *)mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main() {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::vector<int> grown;
    if (rank == 0) {
        table = filled(MIB, 1), rows = make_rows(1), private_rows = make_rows(2);
        differs = filled(MIB, 2);
        for (int i = 0; i < COUNT; i++)
            grown.push_back(i); // grow
    } else {
        table = (char *)malloc(MIB), rows = make_rows(1), private_rows = make_rows(2 + rank);
        differs = filled(MIB, 2 + rank / 2);
        grown.resize(COUNT);
    }
    MPI_Bcast(table, MIB, MPI_BYTE, 0, MPI_COMM_WORLD);
    MPI_Bcast(grown.data(), COUNT, MPI_INT, 0, MPI_COMM_WORLD);
    sent = filled(MIB, 10 + rank % 2), received = filled(MIB, 11 - rank % 2);

    // Trimmed differently on each rank, and with a guard page.
    mapped = map(3 * MIB);
    munmap(mapped, rank * PAGE), mapped += rank * PAGE;
    munmap(mapped + 2 * MIB, MIB - rank * PAGE);
    memset(mapped, 5, 2 * MIB);
    mprotect(mapped + 2 * MIB - PAGE, PAGE, PROT_NONE);
    char *moved = (char *)mremap(map(PAGE), PAGE, MIB, MREMAP_MAYMOVE); // remap
    munmap(memset(moved, 6, MIB), MIB);
    char *halves = (char *)memset(map(2 * MIB), 7, 2 * MIB);
    halves[0] = (char)rank, munmap(halves, MIB), munmap(halves + MIB, MIB);

    for (int i = 0; i < 64; i++)
        appended = (char *)realloc(appended, (i + 1) * PAGE), memset(appended + i * PAGE, 8, PAGE);
    for (int i = 0; i <= 20 + rank; i++)
        free(late), late = filled(i < 20 + rank ? 100 : MIB, 9);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
END
mpicxx.openmpi -g app.cc -o app

# saving NAME: in KiB, of the objects that the variable leads to.
saving() {
    query "SELECT sum(saved) >> 10 FROM sharing JOIN objects ON id = variable WHERE name = '$1'"
}

for launcher in hlsrun 'hlsrun --processes'; do
    # shellcheck disable=SC2086 # It is two words.
    record -- $launcher -n 3 ./app
    expect_equal 'appended late mapped rows table' "$(query 'SELECT DISTINCT name FROM sharing
        JOIN objects ON id = variable ORDER BY name')"
    expect_equal '2048 4088 512 2048' \
        "$(saving table) $(saving mapped) $(saving appended) $(saving late)"
    expect_equal $((2 * 4800 * (208 + 8) >> 10)) "$(saving rows)" # With what malloc adds.
    expect_equal "$(line_of grow app.cc) $(line_of remap app.cc)" "$(query "SELECT line FROM sharing
        JOIN objects ON id = object WHERE variable IS NULL AND verdict != 'parts' ORDER BY 1")"
    expect_equal 4:2 "$(query 'SELECT (SELECT count(*) FROM twins), count(*) FROM mappings
                               JOIN sharing USING (object)')"
done
