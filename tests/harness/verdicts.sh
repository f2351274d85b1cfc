#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# tests/run fails on a failure, a time-out, a skip that is not expected, and when nothing ran.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

mkdir -p tests/some
cp "$TESTS"/{run,run-program,lib.sh} tests
while read -r name commands; do
    echo "source \"\$TESTS/lib.sh\"; $commands" >"tests/some/$name.sh"
done <<'TABLE'
passes true
skips  skip it lacks something
fails  false
stray  echo aborted; exit 77
hangs  sleep 60
TABLE
printf '# %s: 1\n' timeout >>tests/some/hangs.sh
printf '// %s: \nint main(void) {}\n' ranks >tests/some/no-counts.c
unset MAY_SKIP

expect_status 0 tests/run tests/some/{passes,skips}.sh
expect_match '^SKIP tests/some/skips.sh: it lacks something$' out
expect_equal '1 passed, 0 failed' "$(tail -n 1 out)"
MAY_SKIP=$'tests/other.sh\ntests/some/s*' expect_status 0 tests/run tests/some/{passes,skips}.sh
for allowed in '' tests/some/passes.sh; do
    MAY_SKIP=$allowed expect_status 1 tests/run tests/some/{passes,skips}.sh
    expect_match '^FAIL tests/some/skips.sh .*MAY_SKIP.* it lacks something' out
done

expect_status 1 tests/run
expect_equal '1 passed, 4 failed' "$(tail -n 1 out)"
expect_status 1 tests/run tests/some/skips.sh
expect_status 1 tests/run tests/some/{passes,missing}.sh
