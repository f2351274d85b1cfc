#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The front end treats the plugin's trees differently under each standard.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >program.cc <<'END'
extern "C" int printf(const char *, ...);
struct noisy {
    int uses;
    noisy() : uses(0) { printf("+"); }
    ~noisy() { printf("-"); }
};
noisy outside[2];
#pragma hls node(outside)
template <typename T> void use() {
    static T inside[1];
#pragma hls node(inside)
#pragma hls single(inside)
    printf("%d", ++inside[0].uses);
#pragma hls barrier(outside)
}
int main() { use<noisy>(); }
END
declare -i accepted=0
for standard in 98 11 14 17 20 23 26; do
    hlscxx -std=c++$standard -E -x c++ /dev/null &>/dev/null || continue
    accepted+=1
    hlscxx -std=c++$standard -Wall -Werror -fchecking program.cc -o program
    expect_equal '+++---1' "$(hlsrun -n 3 ./program | fold -w1 | LC_ALL=C sort | tr -d '\n')"
done
((accepted >= 5)) || fail "only $accepted standards were accepted"
