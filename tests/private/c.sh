#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A single that changes private state in C is stopped, and one that only seems to is not.
# shellcheck source=helpers.bash
source "$TESTS/private/helpers.bash"

echo 1 2 3 >numbers
build() {
    hlscc -Wall -Werror -fchecking -fopenmp "$@" "$programs"/{mistakes,library}.c -o mistakes
}
export OMP_NUM_THREADS=2

build -O2 -D_FORTIFY_SOURCE=2
expect_stops ./mistakes "$programs/mistakes.c"
for checks in --no-check '' --check; do
    expect_equal 'table of 70' "$(hlsrun -n 3 $checks ./mistakes 0)"
done
expect_status 0 hlsrun -n 1 ./mistakes 1
expect_equal '0 10' "$(hlsrun -n 2 --no-check ./mistakes 1 | sort | xargs)"
expect_error "'entries'" hlsrun -n 2 --check ./mistakes 1
expect_match '^10$' out

for flags in '-O2 -flto' '-O0 -fsanitize=address'; do
    read -ra words <<<"$flags"
    build "${words[@]}"
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 expect_status 0 hlsrun -n 2 ./mistakes 0
    expect_error "variable 'hidden'" hlsrun -n 2 ./mistakes 2
    expect_error "'grid' leads to" hlsrun -n 2 ./mistakes 4
done

# A file without pragmas needs no runtime.
echo 'int rand(void); int main(void) { return rand() < 0; }' >plain.c
hlscc -c plain.c
gcc plain.o -o plain
./plain
