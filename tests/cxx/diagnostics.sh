#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What cannot work in C++ is one error, on its line.
# shellcheck source=../plugin/helpers.bash
source "$TESTS/plugin/helpers.bash"

expect_diagnostics scopes.cc -std=gnu++17 <<'END'
int plain, pair[2];
int &reference = plain;
#pragma hls node(reference) // error: it is a reference
auto [left, right] = pair;
#pragma hls node(left) // error: names a part of another object
static union { int member; };
#pragma hls node(member) // error: names a part of another object
thread_local int per_thread;
#pragma hls node(per_thread) // error: it is thread-local
template <typename T> T generic;
#pragma hls node(generic) // error: variable template 'generic' cannot be an HLS variable
template <typename T> struct box { static int value; };
#pragma hls node(box<int>::value) // error: takes no template arguments
namespace space {}
#pragma hls node(space::missing) // error: 'missing' is undeclared
#pragma hls node(plain::missing) // error: 'missing' is undeclared
#pragma hls node(space) // error: it is not a variable
#pragma hls node(space::) // error: expected the name of a variable
#pragma hls nod(plain) // error: unknown HLS pragma
struct record {
    int field;
    void method();
#pragma hls node(field) // error: it is not a variable
#pragma hls node(method) // error: not a variable
};
template <typename T> void pattern() {
    T automatic;
#pragma hls node(automatic) // error: it is automatic
#pragma hls node(T::value) // error: depends on a template parameter
    static T twice;
#pragma hls node(twice)
#pragma hls core(twice) // error: it already has scope 'node'
}
template void pattern<int>();
struct view { const int &target; };
int compute();
view outside = {compute()};
#pragma hls node(outside) // error: keeps a temporary alive
void function() {
    static view inside = {compute()};
#pragma hls node(inside) // error: keeps a temporary alive
}
END

expect_diagnostics regions.cc -fopenmp <<'END'
int a, b, unshared;
#pragma hls node(a)
#pragma hls core(b)
struct with_private { static int value; };
struct with_function { static void value(); };
template <typename T> void dependent() {
#pragma hls barrier(T::value) // error: 'with_private::value' is not an HLS variable
}
template void dependent<with_private>();
template <typename T> void other() {
#pragma hls barrier(T::value) // error: lists a member that is not a variable
}
template void other<with_function>();
int misuse() {
    struct local {
#pragma hls barrier(a) // error: must be inside a function
    };
#pragma hls single(unshared) // error: 'unshared' is not an HLS variable
    a++;
#pragma hls single(a, b) // error: 'a' has 'node' and 'b' has 'core'
    a++;
    for (int element : "ab") {
#pragma hls single(a)
        if (element)
            break; // error: 'break' jumps out of a 'single'
    }
#pragma omp parallel
    {
#pragma hls barrier(a) // error: inside an OpenMP parallel region
    }
#pragma hls single(a)
    a = [] { return 1; }();
#pragma hls single(a)
    return 1; // error: 'return' jumps out of a 'single'
    return 0;
}
END

for option in -fno-threadsafe-statics -fno-use-cxa-atexit; do
    expect_diagnostics options.cc "$option" <<END
int compute();
int function() {
    static int constant = 1, computed = compute();
#pragma hls node(constant, computed) // error: 'computed' cannot be constructed under '$option'
    return constant + computed;
}
END
done

expect_diagnostics coroutine.cc -std=c++20 -fcoroutines <<'END'
#include <coroutine>
struct task {
    struct promise_type {
        task get_return_object();
        std::suspend_never initial_suspend(), final_suspend() noexcept;
        void return_void(), unhandled_exception();
    };
};
task resumable() {
    static int count;
#pragma hls node(count) // error: cannot be in a coroutine
    co_return;
}
END

# A file that lacks the pragma of an inline variable would have a private one.
echo 'inline int twin; int other() { return twin; }' >without.cc
printf 'inline int twin;\n#pragma hls node(twin)\nint main() { return twin; }\n' >with.cc
expect_error twin hlscxx with.cc without.cc

expect_diagnostics names.cc <<'END'
namespace first { extern "C" { int counter; } }
#pragma hls node(first::counter)
extern int renamed asm("counter"); // error: 'renamed' is another name for .* 'first::counter'
int read() { return renamed; }
END
