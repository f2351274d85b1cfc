#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each misuse of `single` or `barrier` is one error, on its line.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

expect_diagnostics pragmas.c -fopenmp <<'END'
int a, b, private;
#pragma hls node(a)
#pragma hls numa(b) level(2)
#pragma hls single(a) // error: must be inside a function
#pragma hls barrier(a) // error: must be inside a function
void misuse(void) {
#pragma hls single(private) // error: 'private' is not an HLS variable
    a++;
#pragma hls single(a, b) // error: 'a' has 'node' and 'b' has 'numa level\(2\)'
    a++;
#pragma hls single(a) wait // error: unknown clause 'wait'
    a++;
#pragma hls barrier(a, b)
#pragma hls barrier(a, private) // error: 'private' is not an HLS variable
#pragma hls barrier(a) nowait // error: unknown clause 'nowait'
#pragma hls barrier // error: expected '\('
#pragma omp parallel
    {
#pragma hls single(a) // error: inside an OpenMP parallel region
        a++;
#pragma hls barrier(a) // error: inside an OpenMP parallel region
    }
}
void without_statement(void) {
#pragma hls single(a)
} // error: expected
END

expect_diagnostics jumps.c <<'END'
int a;
#pragma hls node(a)
int leave(int n) {
    while (n--) {
#pragma hls single(a)
        {
            if (n == 1) break; // error: 'break' jumps out of a 'single'
            if (n == 2) continue; // error: 'continue' jumps out of
            if (n == 3) return 1; // error: 'return' jumps out of
            if (n == 4) goto end; // error: 'goto' jumps out of
            switch (n) { case 5: continue; } // error: 'continue' jumps out of
            int value = ({ if (n == 6) return 2; 1; }); // error: 'return' jumps out of
            asm goto("" :::: end); // error: 'goto' jumps out of
        }
    }
end:
    return 0;
}
void without_loop(void) {
#pragma hls single(a)
    break; // error: 'break' jumps out of
}
void enter(int n) {
    if (n) goto inside; // error: 'goto' jumps into a 'single'
    switch (n) {
    case 0:
#pragma hls single(a)
        {
        inside:
        case 1: // error: 'switch' jumps into
            a++;
        }
    }
}
void computed(void) {
    void *target = &&end;
#pragma hls single(a)
    goto *target; // error: 'goto' jumps out of
end:;
}
void nested_functions(void) {
    void inner(void) {
#pragma hls single(a)
        return; // error: 'return' jumps out of
    }
#pragma hls single(a)
    {
        int one(void) { return 1; }
        a = one();
    }
}
END

(($(gcc_major) >= 12)) || expect_diagnostics unbraced.c -O -g <<'END'
int a;
#pragma hls node(a)
void unbraced(int n) {
    if (n)
#pragma hls single(a) // error: before GCC 12, .* put braces
        a++;
    while (n--)
#pragma hls barrier(a) // error: before GCC 12, .* put braces
#pragma hls barrier(a)
        a++;
#pragma hls single(a) // error: before GCC 12, .* put braces
#pragma GCC diagnostic push
    a++;
    if (n)
#pragma hls node(a) // error: before GCC 12, .* put braces
        a++;
}
END

(($(gcc_major) < 15)) || expect_diagnostics named-loops.c -std=gnu2y <<'END'
int a;
#pragma hls node(a)
void named(int n) {
outer:
    while (n--) {
#pragma hls single(a)
        {
        middle:
            while (a--) {
                for (;;) {
                    if (n == 1) break outer; // error: 'break' jumps out of a 'single'
                    if (n == 2) continue outer; // error: 'continue' jumps out of a 'single'
                    if (n == 3) continue middle;
                    break middle;
                }
            }
        }
    }
}
END
