#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Pointers to private data are found in containers, closures and derived classes.
# shellcheck source=helpers.bash
source "$TESTS/pointers/helpers.bash"

cat >program.cc <<'END'
#include <functional>
#include <list>
#include <locale>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <unordered_map>
#include <vector>
struct base { virtual ~base() = default; };
struct other { virtual ~other() = default; };
struct derived : other, virtual base { const int *data = nullptr; };
static int global, mode;
static const std::string constant(100, 'c');
static struct {
    std::function<int()> function;
    std::vector<double> values;
    std::vector<const int *> pointers;
    std::map<std::string, const int *> map;
    std::unordered_map<int, std::list<const int *>> lists;
    std::shared_ptr<base> object;
    std::optional<const int *> maybe;
    const std::string *name;
    std::locale locale;
} all;
#pragma hls node(all)

static void fill(int number, const int *local) {
    auto pick = [&](int which) { return number == which ? local : nullptr; };
    for (int i = 0; i < 50; i++) {
        all.map[std::to_string(i)] = i == 33 ? pick(4) : nullptr;
        all.lists[i] = {nullptr, i == 33 ? pick(5) : nullptr};
    }
    auto object = std::make_shared<derived>();
    object->data = pick(6);
    all.object = object;
    all.pointers = {nullptr, local};
    all.pointers.pop_back();
    all.maybe = local;
    all.maybe.reset();
    all.name = &constant;
    all.function = [copy = *local] { return copy; };
}

int main(int, char **argv) {
    int local = mode = atoi(argv[1]);
    std::vector<double> values(10);
    if (mode == 0) {
#pragma hls single(all)
        {
            fill(0, &local);
            std::thread([] { all.values.resize(10); }).join();
        }
    } else if (mode == 1) {
#pragma hls single(all) // stop 1: all a local variable
        all.function = [&] { return local; };
    } else if (mode == 2) {
#pragma hls single(all) // stop 2: all a local variable
        all.function = [&, text = constant] { return local + text[0]; };
    } else if (mode == 3) {
#pragma hls single(all) // stop 3: all its private heap
        all.values = std::move(values);
    } else if (mode == 4) {
#pragma hls single(all) // stop 4: all a local variable
        fill(4, &local);
    } else if (mode == 5) {
#pragma hls single(all) // stop 5: all a global variable
        fill(5, &global);
    } else if (mode == 6) {
#pragma hls single(all) // stop 6: all a local variable
        fill(6, &local);
    } else if (mode == 7) {
        static auto code = std::make_error_code(std::errc(mode)); // stop 7: code std::error_code
#pragma hls node(code)
    } else {
        static std::vector<int *> own = {&local}; // stop 8: own a local variable
#pragma hls node(own)
    }
}
END
hlscxx -std=c++17 -O1 -fchecking -pthread program.cc -o program
expect_stops program.cc ./program
