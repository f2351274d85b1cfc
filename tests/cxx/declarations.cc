// SPDX-License-Identifier: GPL-3.0-or-later
// Every kind of static variable is shared, and `single` works in every kind of function.
// Each rank adds to each variable outside `single`, so the checks are off.
// hlsrun: --no-check
// ranks: 1 3
// flags: -std=gnu++17 -Wall -Wextra -Werror -fchecking -DOMPI_SKIP_MPICXX
#include "tests/check.h"

#include <mpi.h>

static int size;

namespace outer::inner {
int plain = 10;
#pragma hls node(plain)
int named_from_outside;
inline int inline_variable;
#pragma hls node(inline_variable)
} // namespace outer::inner
#pragma hls node(::outer::inner::named_from_outside)

namespace {
int anonymous;
#pragma hls node(anonymous)
} // namespace

struct holder {
    static int member;
    static inline int inline_member;
#pragma hls node(member, inline_member)
    static int named_from_outside;

    holder() {
        static int in_constructor;
#pragma hls node(in_constructor)
#pragma hls single(in_constructor, member)
        in_constructor++;
        CHECK_EQUAL(1, in_constructor);
    }
};
int holder::member;
int holder::named_from_outside;
#pragma hls node(holder::named_from_outside)

template <typename T> struct table {
    static T values[4];
    static inline T count;
#pragma hls node(values, count)

    static void fill(T value) {
#pragma hls single(values)
        for (T &element : values)
            element += value;
    }
};
template <typename T> T table<T>::values[4] = {1, 2, 3, 4};
template <> short table<short>::values[4] = {5};

template <typename T> T &function_static() {
    static T value;
#pragma hls node(value)
    return value;
}

inline int &inline_static() {
    static int value;
#pragma hls node(value)
    return value;
}

inline int never_called() {
    static int value;
#pragma hls node(value)
    return value;
}

int declared_in_block;

// Addresses in constant data, with a range of equal elements.
struct cursor {
    int *target = &anonymous;
};
cursor cursors[20];
inline int *inline_pointer = &table<int>::count;
int &reference = anonymous;

template <typename T> static void expect_shared(T &variable) {
    T before = variable;
#pragma hls barrier(anonymous)
    __atomic_add_fetch(&variable, 1, __ATOMIC_RELAXED);
#pragma hls barrier(anonymous)
    CHECK_EQUAL(before + size, variable);
}

static void test_variables() {
    extern int declared_in_block; // NOLINT(readability-redundant-declaration)
#pragma hls node(declared_in_block)
    CHECK_EQUAL(10, outer::inner::plain);
    int *all[] = {&outer::inner::plain,
                  &outer::inner::named_from_outside,
                  &outer::inner::inline_variable,
                  &anonymous,
                  &holder::member,
                  &holder::inline_member,
                  &holder::named_from_outside,
                  &table<int>::count,
                  &function_static<int>(),
                  &inline_static(),
                  &declared_in_block,
                  &::declared_in_block,
                  cursors[0].target,
                  cursors[19].target,
                  inline_pointer,
                  &reference};
    for (int *variable : all)
        expect_shared(*variable);
    expect_shared(function_static<long>());
    expect_shared(table<long>::count);
    CHECK_EQUAL(size, function_static<long>());
}

template <typename Table> static void count_once() {
#pragma hls single(Table::count) nowait
    Table::count += 100;
#pragma hls barrier(Table::count)
}

static void test_templates() {
    table<int>::fill(10);
    table<double>::fill(20);
    table<short>::fill(30);
    CHECK_EQUAL(14, table<int>::values[3]);
    CHECK_EQUAL(24, table<double>::values[3]);
    CHECK_EQUAL(35, table<short>::values[0]);
    using doubles = table<double>;
    count_once<doubles>();
#pragma hls single(doubles::count)
    doubles::count++;
    CHECK_EQUAL(101, doubles::count);
}

template <typename T> static void test_lambdas() {
    static T total;
#pragma hls node(total)
    T step = 2;
    [&] {
#pragma hls single(total)
        total += [&] { return step; }();
    }();
    auto generic = [](auto amount) {
        static decltype(amount) own;
#pragma hls node(own)
        if (amount > 0)
#pragma hls single(own, total)
            total += own += amount;
        else
            abort();
    };
    generic(3);
    generic(4L);
    CHECK_EQUAL(9, total);
}

static void test_exception(int rank) {
    int caught = 0;
    try {
#pragma hls single(anonymous) local
        {
            anonymous = -1;
            throw 7;
        }
    } catch (int thrown) {
        caught = thrown;
    }
    CHECK_EQUAL(rank == 0 ? 7 : 0, caught);
    CHECK_EQUAL(-1, anonymous);
    expect_shared(anonymous);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    holder constructed;
    test_variables();
    test_templates();
    test_lambdas<int>();
    test_lambdas<float>();
    test_exception(rank);
    MPI_Finalize();
}
