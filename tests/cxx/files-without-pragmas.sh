#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Code that has no pragma, and so keeps link-time optimisation, may be handed a shared object.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >animals.cc <<'END'
#include <typeinfo>
struct animal { virtual const int *global() const = 0; };
static int per_rank;
namespace {
struct cat : animal { const int *global() const override { return &per_rank; } };
struct dog : animal { const int *global() const override { return nullptr; } };
}
animal *make(bool is_cat) { return is_cat ? static_cast<animal *>(new cat) : new dog; }
int faults(animal *pet) {
    return (pet->global() != &per_rank) + 2 * !dynamic_cast<cat *>(pet) +
           4 * (typeid(*pet) != typeid(cat));
}
END
cat >main.cc <<'END'
struct animal *make(bool);
int faults(animal *);
animal *pet = make(true);
#pragma hls node(pet)
int main() { return faults(pet); }
END
for level in -O0 -O3; do
    hlscxx -std=c++11 "$level" -flto -fchecking main.cc animals.cc
    hlsrun -n 3 ./a.out
done
