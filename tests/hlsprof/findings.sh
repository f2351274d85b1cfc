#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The page and the text give the same findings, word for word, and those can be followed.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"
# shellcheck source=browser.bash
source "$TESTS/hlsprof/browser.bash"

mkdir ocean air
for part in ocean air; do
    cat >$part/set-up.cc <<END
#include <cstdlib>
#include <cstring>
static char *grid;
void set_up_$part() {
    grid = (char *)memset(malloc(1 << 20), '${part::1}', 1 << 20);
}
END
done
cat >app.cc <<'END'
#define OMPI_SKIP_MPICXX
#include <cstdlib>
#include <cstring>
#include <mpi.h>
#include <sys/mman.h>
#define MIB (1 << 20)
void set_up_ocean(), set_up_air();
static struct { char *coefficients, *field; } model;
template <typename Real> struct Grid {
    static Real steps[MIB]; // member
}; // template
template <typename Real> Real Grid<Real>::steps[MIB];
char t1[MIB], t2[MIB], t3[MIB], t4[MIB], t5[MIB], own[MIB], half[2 * MIB], trifle[8192];

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memset(own, 1 + rank, MIB);
    if (argc > 1 && *argv[1] == 'f')
        return MPI_Finalize() + 3;
    memset(half, 1, MIB), memset(half + MIB, 3 + rank, MIB);
    if (argc > 1 && *argv[1] == 'm')
        memset(mmap(0, MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 9, MIB);
    if (argc > 1)
        return MPI_Finalize();
    set_up_ocean(), set_up_air();
    memset(t1, 11, MIB), memset(t2, 12, MIB), memset(t3, 13, MIB), memset(t4, 14, MIB);
    memset(t5, 15, MIB), memset(trifle, 16, sizeof trifle);
    memset(Grid<char>::steps, 17, MIB); // write
    model.coefficients = (char *)memset(malloc(4 * MIB), 18, 4 * MIB);
    model.field = (char *)calloc(2, MIB);
    memset(model.field + rank * MIB, 19 + rank, MIB);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, model.field, MIB, MPI_BYTE, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
END
mpicxx.openmpi -g app.cc {ocean,air}/set-up.cc -o app

texts() {
    evaluate "[...document.querySelectorAll('$1')].map(element => element.textContent).join('\n')"
}

# compare RUN: leaves the findings in the file `page`.
compare() {
    hlsprof report "$1" >text
    hlsprof report "$1" --html run.html
    show run.html 1200 light
    texts '#advice h3, #advice p, #advice pre' >page
    [[ -s page ]] || fail "the page of $1 has no findings"
    expect_equal "$(cat page)" "$(sed 's/^ *//' text | grep -Fxf page)"
    expect_no_match 'nothing to change' page
}

state_of() {
    texts '#memory td:is(:first-child, :nth-child(5))' | grep -A1 -x "$1" | tail -n 1
}

open_browser
record -- hlsrun -n 2 ./app
compare run.db
expect_equal "$(sed -n '/^What to share/,$s/^ *//p' text | tail -n +2 | grep .)" "$(cat page)"
expect_equal 10 "$(grep -c ': saves' <(texts '#advice h3'))"
sed -n '/^model: saves 6.0 MiB/,/^It changed/p' page >card
expect_match '^#pragma hls node\(model\) concurrent$' card
expect_match 'ranks differed as late as on entering MPI_Allgather' card
expect_match 'must stay outside every single' card
for part in ocean air; do
    expect_match "^heap from set-up.cc:5 > .* in $PWD/$part/set-up.cc: saves" page
    expect_match "^$PWD/$part/set-up.cc:5$" <(texts '#memory td')
done
expect_match '^Before each statement that writes it, add$' page
expect_equal "$(query "SELECT printf('peaked at %.1f MiB|by %.1f MiB|by %.1f MiB', peak / 1048576.0,
                       saved_by_pragmas / 1048576.0, saved_by_auto_share / 1048576.0) FROM headline")" \
    "$(head -n 3 page | grep -Eo '(peaked at|by) [0-9.]+ MiB' | paste -sd'|')"
expect_match '^by 14.0 MiB with the pragmas$' page
expect_match '^1 smaller object would save at most 8.0 KiB' page
expect_match '^Rebuild with hlscc' page
expect_equal 'equal on all ranks' "$(state_of t1)"

sed -n '/^Grid<char>::steps: /,/^It changed/p' page >card
sed "$(line_of member app.cc)a $(grep 'hls node' card)
     $(line_of template app.cc)a $(grep ^using card)
     $(line_of write app.cc)i $(grep 'hls single' card)" app.cc >advised.cc
hlscxx advised.cc {ocean,air}/set-up.cc -o advised
expect_status 0 hlsrun --check -n 2 ./advised

record -- hlsrun -n 2 ./app parts
compare run.db
expect_match '^half: saves 1.0 MiB' page
expect_match 'equal only in part' page

record -- hlsrun -n 2 ./app maps
compare run.db
expect_match 'comes from mmap, which a single does not share' page

expect_status 3 hlsprof record -o failed.db -- hlsrun -n 2 ./app fails
compare failed.db
expect_match '^The job failed with status 3' page

record -- hlsrun -n 1 ./app parts
compare run.db
expect_match '^Nothing was compared' page
expect_no_match 'found to be equal' page
expect_equal 'not compared' "$(state_of own)"

record --counters sde:::HLS::COLLECTIVE_BYTES -- hlsrun -n 2 ./app
compare run.db
expect_match '^The ranks were not compared' page
expect_equal 'Bytes given to collectives' "$(texts '#timeline h3')"
expect_match '^Amount per second\|peak [0-9.]+ .iB\|0\|0 s\|.*\|Time since the start$' \
    <(texts '#timeline figure :is(p, span, figcaption)' | paste -sd'|')

sqlite3 "Ann's run.db" <"$TESTS/hlsprof/all-measurements-0.1.0.sql"
compare "Ann's run.db"
expect_match 'misses of the level 2 cache \(64.0 KiB\)' <(texts '#misses p')
expect_match 'misses of the level 2 cache \(64.0 KiB\), which' text
printf '%s\n' high_bw,1,1,2M default,4,4,1G >memories.csv
expect_status 0 bash -c "$(grep '^hlsprof advise' page) --memory memories.csv"

expect_no_match '"(Runtime.(exceptionThrown|consoleAPICalled)|Log.entryAdded)"' events
