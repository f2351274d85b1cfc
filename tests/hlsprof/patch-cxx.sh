#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Containers, namespaces, static members and templates are ported.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

cat >app.cc <<'END'
#define OMPI_SKIP_MPICXX
#include <cstdio>
#include <mpi.h>
#include <numeric>
#include <vector>
constexpr int N = 32'768;
const char *const usage = R"(unpaired: { ")";

namespace physics {
std::vector<double> grown;
std::vector<double> built(N, 1.5);
} // namespace physics

template <typename Real> struct Grid {
    static inline std::vector<Real> steps;
    static void load() {
        steps.resize(N);
        std::iota(steps.begin(), steps.end(), 2);
    }
};

template <typename Real> struct Open {
    static inline Real cells[N];
};

class Model {
public:
    Model() : entries{0} {
        weights = new double[N];
        for (int i = 0; i < N; i++) {
            weights[i] = 3 * i;
            entries++;
        }
    }
    static double *weights;
    int entries;
};
double *Model::weights;

struct Walker {
    double *path = nullptr;
    int taken = 0;
    void lay() { path = new double[N], std::iota(path, path + N, 8); }
    void walk() { taken++; }
};

template <typename Range> double sum(const Range &range) {
    return std::accumulate(std::begin(range), std::end(range), 0.0);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    for (int i = 0; i < N; i++)
        physics::grown.push_back(4 * i);
    for (auto &item : physics::built)
        item *= 5;
    Grid<double>::load();
    for (int i = 0; i < N; i++)
        Open<double>::cells[i] = 6 * i;
    Model model;
    Walker walker;
    walker.lay();
    walker.walk();
    std::printf("%f\n", walker.path[walker.taken]);
    std::vector<double> local(N);
    for (int i = 0; i < N; i++)
        local[i] = 7 * i;
    std::printf("%f %f %f %f %f %f %d\n", sum(physics::grown), sum(physics::built), sum(local),
                sum(Grid<double>::steps), sum(Open<double>::cells), Model::weights[9], model.entries);
    delete[] Model::weights;
    return MPI_Finalize();
}
END
port mpicxx.openmpi hlscxx '-std=c++17 -O1 app.cc'
expect_equal 'Grid<double>::steps Model::weights local physics::built physics::grown' "$(shared)"
expect_added '#pragma hls single(weights) copyprivate(entries)'
expect_left_alone walker 'does not show writes to locals'
expect_left_alone 'Open<double>::cells' 'cannot name it'
