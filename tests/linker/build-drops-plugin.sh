#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlsrun says when a makefile has taken HLS's libraries but not its plugin, and only then.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

use_plugin_compilers
read -ra cc <<<"$CC"
read -ra fc <<<"$FC"
read -ra c_folders < <(hlscc --showme:incdirs)
read -ra fortran_folders < <(hlsfort --showme:incdirs)

expect_told() {
    expect_status 0 hlsrun -n 2 "$1"
    expect_equal 1 "$(grep -c "^hlsrun: $1 .* without its plugin.* compile with hlscc" err)"
}

expect_silence() {
    expect_status 0 hlsrun -n 2 "$1"
    expect_no_output cat err
}

"${cc[@]}" -fPIE -c "${c_folders[@]/#/-I}" "$HERE/project/main.c"
for linker in $(linkers); do
    gcc -fuse-ld="$linker" -s -Wl,--gc-sections main.o -L"$BUILD/lib/hls" -lmpi -o bare
    expect_told ./bare
done

echo 'int main(void) { return 0; }' >empty.c
hlscc empty.c -o no-pragmas
expect_silence ./no-pragmas
hlscc -flto empty.c -o optimised
expect_silence ./optimised
"${cc[@]}" -fPIE -flto -c empty.c
hlscc -flto empty.o -o late
expect_told ./late
mpicc.openmpi main.o -o foreign
expect_silence ./foreign

echo 'void helper(void) {}' >helper.c
hlscc -c helper.c
"${fc[@]}" -fPIE -c "${fortran_folders[@]/#/-I}" "$HERE/project/main.f90" -o fortran.o
hlsfort fortran.o helper.o -o mixed
expect_told ./mixed

# An object of release 0.1 has no mark.
hlscc -c "$HERE/project/main.c" -o old.o
objcopy --remove-section=.comment old.o
hlscc old.o -o old
expect_silence ./old
