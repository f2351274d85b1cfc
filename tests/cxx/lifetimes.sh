#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Objects are constructed once per instance, and destroyed in reverse order by its last rank to exit.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >noisy.h <<'END'
#include <stdio.h>
inline int rank = -1;
struct noisy {
    const char *name;
    bool alive = true;
    noisy(const char *name = "element") : name(name) { printf("+%s\n", name); }
    ~noisy() { alive = false; printf("-%s by %d\n", name, rank); }
};
inline noisy in_header("inline");
#pragma hls node(in_header)
template <int> struct holder {
    static noisy member;
#pragma hls node(member)
};
template <int n> noisy holder<n>::member("template");
inline noisy &local() {
    static noisy object("local");
#pragma hls node(object)
    return object;
}
extern noisy declared_first;
#pragma hls node(declared_first)
extern int gone;
#pragma hls node(gone) concurrent
bool same_in_library(noisy *, noisy *, noisy *);
END
cat >library.cc <<'END'
#include "noisy.h"
noisy declared_first("extern");
bool same_in_library(noisy *a, noisy *b, noisy *c) {
    return a == &in_header && b == &holder<1>::member && c == &local();
}

static struct server { volatile bool is_up = true; ~server() { is_up = false; } } server;
static struct client { ~client() { printf("-client %s\n", server.is_up ? "served" : "late"); } } client;
#pragma hls node(client)

// Makes rank 1 the last to exit: the others have run all their handlers when they count. A process
// runs a library's only after the program's destructors.
int gone;
__attribute__((destructor(101))) static void leave() {
    __atomic_add_fetch(&gone, 1, __ATOMIC_SEQ_CST);
}
END
cat >main.cc <<'END'
#include "noisy.h"
#include "tests/check.h"
#include <mpi.h>
#include <unistd.h>

noisy array[2], per_core("core");
struct constant { int *address; ~constant() { printf("-constant %d\n", *address); } };
int attempts;
constant with_address = {&attempts};
#pragma hls node(array, attempts, with_address)
#pragma hls core(per_core)

// Only the rank that constructs the user passes the definition of what it uses.
noisy &used() {
    static noisy objects[1] = {"used"};
#pragma hls node(objects)
    return objects[0];
}
struct user {
    noisy &target = used();
    user() { if (++attempts == 1) throw 1; }
    ~user() { printf("-user of %s\n", target.alive ? "the living" : "the dead"); }
};
void retry() {
    static user object;
#pragma hls node(object)
}

int main() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CHECK(same_in_library(&in_header, &holder<1>::member, &local()));
    if (rank == 2)
        try { retry(); } catch (int) { printf("%s, once\n", "thrown"); } // puts may write twice.
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 3)
        retry();
    MPI_Barrier(MPI_COMM_WORLD);
    retry();
    MPI_Finalize();
    while (rank == 1 && __atomic_load_n(&gone, __ATOMIC_SEQ_CST) < 3)
        usleep(1000);
    CHECK(declared_first.alive && array[1].alive && local().alive && per_core.alive);
}
END

flags=(-std=gnu++17 -Wall -Werror -fchecking -DOMPI_SKIP_MPICXX -I"$SOURCE")
hlscxx "${flags[@]}" -O0 -g main.cc library.cc -o together
hlscxx "${flags[@]}" -O2 -fPIC -shared library.cc -o library.so
hlscxx "${flags[@]}" -O2 -std=gnu++20 -flto main.cc "$PWD/library.so" -o apart
for program in together apart; do
    hlsrun -n 4 --topology 'pack:1 core:2 pu:2' "./$program" >out
    expect_equal '+core +core +element +element +extern +inline +local +template +used thrown, once' \
        "$(grep -v '^-' out | LC_ALL=C sort | xargs)"
    expect_equal 2 "$(grep -c '^-core' out)"
    expect_equal '-user of the living,-used by 1,-local by 1,-constant 2,-element by 1,-element by 1' \
        "$(grep -E '^-(use|local|constant|element)' out | paste -sd,)"
    expect_equal '-extern by 1,-inline by 1,-template by 1' \
        "$(grep -E '^-(extern|inline|template)' out | sort | paste -sd,)"
    expect_equal '-client served' "$(grep '^-client' out)"
done

# The last rank builds its own object after the shared ones are there, yet defines it earlier.
cat >order.cc <<'END'
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>
void define(int rank) {
    static struct own { ~own() { puts("own"); } } own;
#pragma hls core(own)
    static struct server { volatile bool is_up = true; ~server() { is_up = false; } } server;
    static struct client { ~client() { puts(server.is_up ? "served" : "late"); } } client;
#pragma hls node(client)
    if (rank == 0) {
        static struct rare { ~rare() { puts("rare"); } } rare;
#pragma hls node(rare)
    }
}
int main() {
    int rank;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int turn = 0; turn < 2; turn++, MPI_Barrier(MPI_COMM_WORLD))
        if (turn == rank)
            define(rank);
    MPI_Finalize();
    usleep(rank * 100000);
}
END
hlscxx "${flags[@]}" order.cc -o order
expect_equal 'own own rare served' "$(hlsrun -n 2 --topology 'pack:1 core:2 pu:1' ./order | sort | xargs)"

# One rank has used the object, and the others come to it only as they exit.
cat >late.cc <<'END'
#include "noisy.h"
struct last_words {
    bool has_used;
    void use() { has_used = local().alive; }
    ~last_words() { if (!has_used) puts(local().alive ? "alive" : "dead"); }
} speaker;
int main() {
#pragma hls single(in_header)
    speaker.use();
}
END
hlscxx -std=gnu++17 late.cc -o late
hlsrun -n 3 ./late >out
expect_equal 2 "$(grep -c alive out)"
expect_equal "$(grep -c '^+local' out)" "$(grep -c '^-local' out)"
hlsrun --check -n 3 ./late >out # Constructors and destructors may write.

cat >waits.cc <<'END'
int count;
#pragma hls node(count)
struct waiter {
    waiter() {
#pragma hls barrier(count)
    }
} object;
#pragma hls node(object)
int main() {}
END
hlscxx waits.cc -o waits
expect_error "reached 'barrier' \(waits.cc:5\) while constructing 'object'" hlsrun -n 2 ./waits

cat >leaves.cc <<'END'
extern "C" void exit(int);
int value = (exit(0), 1);
#pragma hls node(value)
int main() {}
END
hlscxx leaves.cc -o leaves
expect_error "rank . exited while initialising 'value', which other ranks wait for" hlsrun -n 2 ./leaves

cat >collective.cc <<'END'
#include <mpi.h>
int main() {
    MPI_Init(nullptr, nullptr);
    static int result = MPI_Barrier(MPI_COMM_WORLD);
#pragma hls node(result)
    return result + MPI_Finalize();
}
END
hlscxx "${flags[@]}" collective.cc -o collective
expect_error "(for the rank that constructs or destroys|MPI_Barrier.* while constructing) 'result'" \
    hlsrun -n 2 ./collective
