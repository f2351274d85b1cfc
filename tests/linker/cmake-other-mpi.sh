#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# With HLS first on PATH, a project of the site's MPI keeps that MPI's wrapper and launcher.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

mkdir -p site/bin
for command in mpicc mpiexec; do
    printf '#!/bin/sh\necho %s >>"%s"\nexec %s "$@"\n' "$command" "$PWD/called" "$command.openmpi" \
        >"site/bin/$command"
done
chmod +x site/bin/*
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
with_site=$BUILD/bin:$PWD/site/bin:$PATH

expect_equal "$PWD/site/bin/mpiexec" "$(PATH=$with_site command -v mpiexec)"
PATH=$with_site cmake -S "$HERE/project" -B build -DLANGUAGES=C
expect_match "^MPI_C_COMPILER:FILEPATH=$PWD/site/bin/mpicc$" build/CMakeCache.txt
cmake --build build

# The site's MPI has left PATH by now. It ignores the pragmas, so the project's own test fails.
(cd build && expect_status 8 ctest --output-on-failure && expect_match '^1 of 3 ranks see 42' out)
expect_equal 1 "$(grep -c mpiexec called)"

# Outside a CMake build, the program decides. Another installation's script is passed over.
mkdir other
cp -a "$BUILD/bin" other
PATH=$PWD/other/bin/sbin:$with_site expect_status 0 "$BUILD/bin/sbin/mpiexec" -n 1 build/in_c
expect_equal 2 "$(grep -c mpiexec called)"
hlscc "$HERE/project/main.c" -o shared
expect_equal '3 of 3 ranks see 42' "$(PATH=$with_site "$BUILD/bin/sbin/mpiexec" -n 3 ./shared)"
