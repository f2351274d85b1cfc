#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A project that takes FindMPI's folders and libraries, but not its flags, is told what it loses.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

use_plugin_compilers
cmake -S "$HERE/project" -B . -DLANGUAGES='C;CXX' -DUSE=VARIABLES -DMPI_C_COMPILER=hlscc \
    -DMPI_CXX_COMPILER=hlscxx
for program in in_c in_cxx; do
    expect_status 0 cmake --build . --target "$program"
    expect_equal 1 "$(grep -c 'warning: .*the HLS plugin is not loaded' err)"
done
