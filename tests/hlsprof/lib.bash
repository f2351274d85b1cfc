#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of hlsprof source. They record into run.db.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# query SQL: prints the rows on one line, with colons between columns.
query() {
    sqlite3 -readonly -separator : run.db "$1" | paste -sd ' ' || fail "cannot query: $1"
}

# record ARGUMENT...: leaves the job's output in `out`, and the report in `text`.
record() {
    expect_status 0 hlsprof record "$@"
    hlsprof report run.db >text
}

# line_of MARK FILE: the number of the line that ends in this comment.
line_of() {
    grep -nE "(//|!) $1\$" "$2" | cut -d: -f1 || fail "no line of $2 is marked $1"
}

# expect_near PERCENT EXPECTED ACTUAL WHAT
expect_near() {
    [[ $2$3 =~ ^[0-9]+$ && -n $2 && -n $3 ]] || fail "$4: '$2' and '$3' are not both numbers"
    local -ri difference=$(($3 - $2))
    ((100 * ${difference#-} <= $1 * $2)) || fail "$4: $3 is not within $1% of $2"
}

# The names and verdicts of what --share found, in alphabetical order.
verdicts() {
    query 'SELECT name, verdict FROM sharing JOIN objects ON id = object ORDER BY name'
}

# Each pragma that --share advises, with the line that it should follow.
pragmas() {
    query 'SELECT DISTINCT line, "pragma" FROM sharing JOIN objects ON id = variable ORDER BY line'
}

# misses_of NAME: loads and stores together.
misses_of() {
    query "SELECT ifnull(sum(loads + stores), 0) FROM misses JOIN objects ON id = object
           WHERE name GLOB '$1'"
}

need_perf_events() {
    need_system_call perf_event_open '&(struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_PAGE_FAULTS, .exclude_kernel = 1}, 0, -1, -1, 0'
}

# Makes ./paranoid, which runs a command that may not use perf_event_open. Root is exempt from
# perf_event_paranoid, so a filter gives the same error.
build_paranoid() {
    cat >paranoid.c <<'C'
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int argc, char **argv) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_perf_event_open, 0, 1),
                                  BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EACCES),
                                  BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps});
    return execvp(argv[1], argv + 1);
}
C
    gcc paranoid.c -o paranoid
}
