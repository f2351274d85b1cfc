#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Code that was built without the plugin calls a shared function with the calling rank's globals.
# shellcheck source=helpers.bash
source "$TESTS/pointers/helpers.bash"

cat >plain.h <<'END'
#include <streambuf>
struct methods { double (*sum)(int count, ...); int *(*where)(); };
struct left { virtual int *first() = 0; long pad; };
struct right { virtual int *second() = 0; };
int *of_library();
right *make_in_library();
bool calls_own(const methods *, int *global);
bool calls_own(left *, int *global);
END
cat >plain.cc <<'END'
#include "plain.h"
static int global;
int *of_library() { return &global; }
struct hidden : right { int *second() override { return &global; } };
right *make_in_library() { return new hidden; }
bool calls_own(const methods *m, int *own) { return m->where() == own && m->sum(2, 1., 2.) == 3; }
bool calls_own(left *object, int *own) {
    return object->first() == own && dynamic_cast<right *>(object)->second() == own;
}
extern "C" bool calls_library(right *object) { return object->second() == &global; }
END
cat >main.cc <<'END'
#include "plain.h"
#include <cassert>
#include <cstdarg>
extern "C" bool calls_library(right *);
static int global, flushes;
static int *where() { return &global; }
static double sum(int count, ...) {
    va_list list;
    va_start(list, count);
    double total = 0;
    while (count--)
        total += va_arg(list, double);
    return total;
}
struct both : left, virtual right {
    int *first() override { return &global; }
    int *second() override { return &global; }
};
struct buffer : std::streambuf {
    std::streamsize showmanyc() override { return ++flushes; }
};
static methods fixed = {sum, where}, *changing;
static left *object = new both;
static right *foreign = make_in_library();
static buffer stream;
#pragma hls node(fixed, changing, object, foreign, stream)
int main() {
    assert(calls_own(&fixed, &global) && fixed.where == where);
    assert(calls_own(object, &global) && calls_library(foreign));
    assert(dynamic_cast<both *>(object) && object->first() == &global);
    // Not inlined, this is libstdc++'s own code.
    std::streamsize (std::streambuf::*volatile available)() = &std::streambuf::in_avail;
    assert((stream.*available)() == 1 && flushes == 1);
    for (int turn = 0; turn < 20; turn++) {
#pragma hls single(changing)
        changing = new methods{sum, turn % 2 ? where : of_library};
        assert(calls_own(changing, turn % 2 ? &global : of_library()));
    }
}
END
read -ra compiler < <(hlscxx --showme:command)
read -ra libraries < <(PKG_CONFIG_PATH=$BUILD/lib/pkgconfig pkg-config --libs hls)
hlscxx -O2 -flto -fchecking -c main.cc plain.cc
"${compiler[@]}" -O2 -flto -pie main.o plain.o "${libraries[@]}" -o linked-plainly
"${compiler[@]}" -O2 -shared -fPIC plain.cc -o libplain.so
hlscxx main.o ./libplain.so -o with-library
hlsrun -n 3 ./linked-plainly
hlsrun -n 3 ./with-library
hlsrun -n 3 --no-check ./with-library
hlsrun -n 3 --check ./with-library
