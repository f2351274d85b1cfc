// SPDX-License-Identifier: GPL-3.0-or-later
// Objects that one rank makes serve all, and their code runs with the calling rank's globals.
// ranks: 3
// hosts: 2+1
// flags: -O2 -Wall -Wextra -Werror -fchecking -fnon-call-exceptions -DOMPI_SKIP_MPICXX
#include "tests/check.h"

#include <functional>
#include <map>
#include <mpi.h>
#include <string>
#include <typeinfo>
#include <vector>

static int rank;

// Types without linkage are told apart by address.
namespace {
struct shape {
    virtual ~shape() = default;
    virtual int owner() const = 0;
    int direct() const {
        return rank;
    }
};

struct labelled {
    virtual int label() const {
        return 100 + rank;
    }
};

struct circle : virtual shape, labelled {
    int owner() const override {
        return rank;
    }
};

struct square : shape {
    int owner() const override {
        return -rank;
    }
};
} // namespace

static std::vector<int> primes = {2, 3, 5};
static std::map<std::string, std::vector<double>> curves;
static std::vector<shape *> shapes;
static std::function<int()> callback;
static int (shape::*methods[2])() const;
static square constant_square;
#pragma hls node(primes, curves, shapes, callback, methods, constant_square)

static void fill() {
    primes.push_back(7);
    curves["a name too long to lie inside its string"].assign(1000, 1.5);
    shapes = {new circle, new square, &constant_square};
    callback = [] { return rank; };
    methods[0] = &shape::owner;
    methods[1] = &shape::direct;
}

static void check_polymorphism() {
    std::string cleaned_up = std::to_string(rank); // Lets the loads below end their blocks.
    CHECK_EQUAL(rank, shapes[0]->owner());
    CHECK_EQUAL(-rank, shapes[1]->owner());
    CHECK_EQUAL(-rank, shapes[2]->owner());
    CHECK_EQUAL(-rank, (shapes[1]->*methods[0])());
    CHECK_EQUAL(rank, (shapes[1]->*methods[1])());
    CHECK_EQUAL(rank, callback());
    CHECK(dynamic_cast<circle *>(shapes[0]));
    CHECK(!dynamic_cast<circle *>(shapes[1]));
    CHECK_EQUAL(100 + rank, dynamic_cast<labelled &>(*shapes[0]).label());
    shape &second = *shapes[1];
    CHECK(typeid(second) == typeid(square));
    CHECK(typeid(second) != typeid(circle));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma hls single(curves)
    fill();
    CHECK_EQUAL(4, primes.size());
    CHECK_EQUAL(7, primes[3]);
    CHECK(curves.at("a name too long to lie inside its string")[999] == 1.5);
    check_polymorphism();
#pragma hls barrier(shapes)
    if (rank == 2)
        delete shapes[0];
    MPI_Finalize();
}
