#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Vectors, smart pointers and virtual calls are seen through.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >main.cc <<'C'
#include <memory>
#include <vector>
const int size = 1 << 18;
namespace mesh { double cells[size]; }
struct task {
    virtual double run() = 0;
    virtual void never() = 0;
};
struct summing : task {
    std::vector<double> values = std::vector<double>(size);
    double run() override {
        double sum = 0;
        for (int step = 0; step < 2; step++)
            for (int i = 0; i < size; i++) sum += values[i] * mesh::cells[i];
        return sum;
    }
    void never() override { for (double &cell : mesh::cells) cell = 1; }
};
int main(int argc, char **) {
    std::vector<double> cold(size);
    std::unique_ptr<task> work(new summing);
    double sum = 0;
    for (int i = 0; i < argc; i++) sum += work->run();
    for (double value : cold) sum += value;
    return sum > 0;
}
C
hlscxx --analyze -O2 main.cc -o app
advise --static app --memory memories.csv
expect_score cells 1 1.76e+04 3 1/0/0 0/0/0
expect_placed {_ZN4mesh5cellsE,main.cc:9}' @ high_bw'
expect_all_lines_match ./app

# The C++ bindings of MPI have classes with hundreds of methods. Open MPI 5 has none.
[[ $(mpicxx.openmpi --showme:libs) == *mpi_cxx* ]] || exit 0
hlscxx --analyze -I"$SOURCE" -c "$TESTS/bindings/cxx-exceptions.cc" -o bindings.o
advise --static bindings.o --memory memories.csv
expect_no_output cat err
