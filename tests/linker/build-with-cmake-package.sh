#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# HLS::HLS builds and relaxes all three languages, from a tree moved to a path with a space. The
# programs are tested under hlsrun, and still find their libraries once installed.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

mkdir 'new place'
cp -a "$BUILD"/{bin,include,lib} 'new place'
use_plugin_compilers
cmake -S "$HERE/project" -B . -DLANGUAGES='C;CXX;Fortran' -DPACKAGES=HLS -DUSE=HLS \
    -DCMAKE_PREFIX_PATH="$PWD/new place"
cmake --build .
expect_ctest 3

cmake --install . --prefix installed
for program in installed/bin/{in_c,in_cxx,in_fortran}; do
    expect_relaxed "$program"
    ldd "$program" >libraries
    expect_match 'libmpi.so.40 => .*/new place/lib/hls/' libraries
    expect_no_match "$BUILD|not found" libraries
done
