#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each misuse of a scope pragma is one error, on its line.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

expect_diagnostics scopes.c <<'END'
int a, b, function(void);
typedef int type;
enum { CONSTANT };
__thread int local;
int placed __attribute__((section(".mine")));
#define BAD_LEVEL 6
#pragma hls rack(a) // error: unknown HLS pragma; expected node, numa
#pragma hls // error: unknown HLS pragma
#pragma hls node // error: expected '\('
#pragma hls node() // error: expected the name of a variable
#pragma hls node(a,) // error: expected the name of a variable
#pragma hls node(a[2]) // error: expected '\)'
#pragma hls node(missing) // error: 'missing' is undeclared
#pragma hls node(function) // error: not a variable
#pragma hls node(type) // error: not a variable
#pragma hls node(CONSTANT) // error: not a variable
#pragma hls node(local) // error: 'local' cannot be an HLS variable: it is thread-local
#pragma hls node(placed) // error: named section
#pragma hls node(a) nowait // error: unknown clause 'nowait'
#pragma hls node(a); // error: expected a clause or the end
#pragma hls node(a) level(1) // error: scope 'node' has no levels
#pragma hls cache(a) level(0) // error: from 1 to 5, or llc
#pragma hls cache(a) level(BAD_LEVEL) // error: from 1 to 5
#pragma hls cache(a) level(1.0) // error: from 1 to 5
#pragma hls cache(a) level() // error: from 1 to 5
#pragma hls numa(a) level(llc) // error: from 1 to 5$
#pragma hls cache(a) level(1) level(2) // error: clause 'level' appears twice
#pragma hls node(a) kind(hbm) // error: 'hbm' is not a kind; use one of default, high_bw, low_lat
#pragma hls node(a) policy(strict) // error: 'strict' is not a policy
#pragma hls node(a) kind(3) // error: expected a name
#pragma hls cache(b) kind(default) policy(preferred) concurrent
#pragma hls cache(b) kind(high_bw)
#pragma hls cache(b) kind(low_lat) // error: 'b' cannot have kind 'low_lat': it already has 'high_bw'
#pragma hls cache(b) level(1)
#pragma hls cache(b) level(2) // error: scope 'cache level\(2\)': it already has scope 'cache'
#pragma of another compiler
void automatic(int parameter) {
    int variable;
#pragma hls node(variable) // error: 'variable' cannot be an HLS variable: it is automatic
#pragma hls node(parameter) // error: it is automatic
}
END
expect_match '^scopes.c:[0-9]+:[0-9]+: note: its scope was given here' err

expect_diagnostics storage.c <<'END'
register long fixed __asm__("r15");
int target;
extern int second __attribute__((alias("target")));
#pragma hls node(fixed) // error: it lives in a register
#pragma hls node(second) // error: it is an alias
END

expect_diagnostics later.c -fopenmp <<'END'
int per_thread, aliased, offloaded;
extern int optional;
#pragma hls node(per_thread) // error: it is thread-local
#pragma hls node(optional) // error: it is a weak reference
#pragma hls node(aliased)
#pragma hls node(offloaded) // error: it is declared for an accelerator
#pragma omp declare target(offloaded)
#pragma omp threadprivate(per_thread)
extern int optional __attribute__((weak));
extern int other __attribute__((alias("aliased"))); // error: 'aliased' cannot have an alias
END

expect_diagnostics initializers.c <<'END'
int shared;
#pragma hls node(shared)
__thread int *local = &shared; // error: thread-local variable 'local' cannot be initialized
__attribute__((weak)) int *fallback = &shared; // error: weak variable 'fallback' cannot
END

expect_diagnostics precompiled.h <<'END'
extern int shared;
#pragma hls node(shared) // error: cannot be in a precompiled header
END

expect_diagnostics narrow.c -m32 <<'END'
int shared;
#pragma hls node(shared) // error: only 64-bit x86
END

expect_diagnostics foreign.c -Wunknown-pragmas <<'END'
#pragma other thing // warning: ignoring '#pragma other thing'
END
