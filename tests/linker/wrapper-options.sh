#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the wrappers print is enough to build with, and the compiler can be replaced.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

main=$HERE/project/main.c
eval "$(hlscc --showme "$main" -o "'whole' \$name")"
expect_unrelaxed "'whole' \$name"
eval "$(hlscc --showme:command) $(hlscc --showme:compile) -c \"\$main\""
eval "gcc main.o $(hlscc -showme:link) -o parts"
expect_shared ./parts

expect_equal "$(hlscc --showme)" "$(hlscc -show)"
expect_equal "$(! has_cxx_bindings || echo 'mpi_cxx ')"'mpi hls hls_stub' "$(hlscxx --showme:libs)"
expect_equal "$BUILD/lib/hls $BUILD/lib" "$(hlscc --showme:libdirs | xargs)"
read -r folder _ < <(hlsfort --showme:incdirs)
[[ -f $folder/mpi.mod ]] || fail "no mpi.mod in $folder"
expect_error 'unknown --showme:all; use compile' hlscc --showme:all

for command in hlscc hlscxx hlsfort hls-relax; do
    expect_status 0 "$command" --help
    expect_match "^Usage: $command " out
    expect_status 0 "$command" --version
    expect_match "^$command \(HLS\) [0-9]" out
done

echo CHOSEN >chosen.c
expect_equal yes "$(HLS_CC="$(hlscc --showme:command) -DCHOSEN=yes" hlscc -E -P chosen.c)"
HLS_CXX=absent expect_error "cannot find the compiler 'absent'.*HLS_CXX" hlscxx chosen.c
HLS_FC=absent expect_error "cannot find the compiler 'absent'.*HLS_FC" hlsfort chosen.c
