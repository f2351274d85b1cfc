#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The helpers that tests share fail whenever they cannot vouch for a result.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Each line is the status that a test must end with, and its commands. It does not rely on the
# helpers that it tests. A failure in a subshell ends the test with SIGTERM.
check() {
    local wanted commands
    local -i status
    while read -r wanted commands; do
        status=0
        bash -c "source '$TESTS/$1'; $commands; :" </dev/null &>log || status=$?
        ((status == wanted)) || { echo "status $status from $commands: $(cat log)" && exit 1; }
    done
}

echo text >file
check lib.sh <<'TABLE'
0   expect_equal a a
1   expect_equal a b
1   expect_equal "$(false)" "$(false)"
0   expect_no_output true
1   expect_no_output false
1   expect_no_output echo text
0   expect_match ^te file; expect_match ^1$ <(seq 100000)
1   expect_match other file
1   expect_match '' file
1   expect_match text missing
1   expect_match text <(echo text; false)
0   expect_no_match other file; expect_no_match other <(echo text)
1   expect_no_match text file
1   expect_no_match text missing
1   expect_no_match '(' file
1   expect_no_match text <(false)
0   expect_status 3 sh -c 'exit 3'
1   expect_status 0 false
1   steps() { false; true; }; expect_status 0 steps
1   expect_status 0 true; false
0   expect_error why sh -c 'echo why >&2; exit 1'; expect_error why sh -c 'echo why >&2; exit 2'
1   expect_error why sh -c 'echo why; exit 1'
1   expect_error why sh -c 'echo why >&2'
1   expect_error why sh -c 'echo why >&2; kill -KILL $$'
1   expect_error why sh -c 'echo why >&2; exit 110'
1   expect_error absent ./absent
1   expect_error why sh -c 'echo why: internal compiler error >&2; exit 1'
1   expect_error why sh -c 'echo why ERROR: AddressSanitizer >&2; exit 1'
143 echo "$(fail lost)"
1   value=$(false; echo text)
0   need_system_call getpid 0
77  need_system_call close -1
1   need_system_call absent 0
TABLE
check linker/helpers.bash <<'TABLE'
0   link_sites program; expect_unrelaxed program; expect_relaxes 4 program; expect_relaxed program
1   link_sites program; expect_relaxed program
143 expect_relaxed missing
143 expect_relaxed file
143 expect_shared ./missing
TABLE
check plugin/helpers.bash <<'TABLE'
0   expect_diagnostics a.c <<<'int a = b; // error: undeclared'
1   expect_diagnostics a.c <<<'int a = b; // error: another'
1   expect_diagnostics a.c <<<'int a = b;'
1   expect_diagnostics a.c <<<'int a; // warning: any'
1   hlscc() { return 139; }; expect_diagnostics a.c <<<'int a;'
TABLE
check hlsprof/lib.bash <<'TABLE'
0   expect_near 2 100 98 count
1   expect_near 2 100 97 count
1   expect_near 2 0 '' count
143 expect_no_output query 'SELECT 1'
143 echo "$(line_of absent file)"
TABLE
check numa/helpers.bash <<<'1 expect_pages </dev/null'
