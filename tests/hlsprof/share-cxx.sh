#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# C++ objects get the names that a pragma needs, and the user's lines rather than the library's.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.cc <<'END'
#define OMPI_SKIP_MPICXX
#include <map>
#include <mpi.h>
#include <string>
#include <vector>
namespace physics {
std::vector<double> table; // table
}
std::map<int, std::string> names; // names
struct Mesh {
    static int weights[32768];
};
int Mesh::weights[32768]; // weights
template <typename Real> struct Grid {
    static inline Real steps[32768]; // steps
};

int main() {
    int rank;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 1 << 17; i++)
        physics::table.push_back(1.5); // append
    for (int i = 0; i < 4096; i++)
        names[i] = std::string(40, 'a' + i % 26);
    for (int i = 0; i < 32768; i++)
        Grid<double>::steps[i] = Mesh::weights[i] = i;
    std::vector<int> own(1 << 17, rank + 1);
    return MPI_Finalize() + own[rank] - rank - 1;
}
END
mpicxx.openmpi -O2 -g app.cc -o app
record -- hlsrun -n 2 ./app
expect_equal "$(line_of table app.cc):#pragma hls node(physics::table) \
$(line_of names app.cc):#pragma hls node(names) \
$(line_of weights app.cc):#pragma hls node(Mesh::weights) \
$(line_of steps app.cc):#pragma hls node(steps)" "$(pragmas)"
expect_match "^heap from app.cc:$(line_of append app.cc): saves 1.0 MiB" text
expect_match 'declaration of physics::table at' text
expect_match 'Inside the class template of Grid<double>::steps' text
expect_no_match 'No common global' text
expect_match '#pragma hls single\(physics::table\)' text

# The advice compiles where it is meant to go.
sqlite3 run.db "SELECT DISTINCT line || 'a' || \"pragma\" FROM sharing JOIN objects ON id = variable" |
    sed -f - app.cc >advised.cc
hlscxx advised.cc -c
expect_equal 4 "$(nm advised.o | grep -c '\.hls$')"
