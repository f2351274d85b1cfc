#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Every scope reaches other files through renames, `only`, a second module and a submodule.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

scopes=(node socket 'numa level(2)' numa 'cache level(llc)' 'cache level(3)' 'cache level(2)'
    cache core 'cache level(5)' 'numa level(5)')
{
    echo 'module first'
    for i in "${!scopes[@]}"; do
        read -r scope level <<<"${scopes[i]}"
        echo "integer :: v$i, c$i; common /b$i/ c$i"
        echo "!\$hls $scope(v$i, /b$i/) $level concurrent"
    done
    echo 'interface; module subroutine count; end subroutine; end interface; end module'
} >first.f90
{
    echo 'submodule (first) counting; contains; module subroutine count'
    for i in "${!scopes[@]}"; do
        printf "!\$omp atomic\n%s = %s + 1\n" "v$i" "v$i" "c$i" "c$i"
    done
    echo 'end subroutine; end submodule'
} >counting.f90
echo 'module second; use first, renamed => v0; end module' >second.f90
cat >main.f90 <<'END'
use second, only: count, whole => renamed, c0
call count
!$hls barrier(whole)
!$hls single(c0)
call show
!$hls end single
end
subroutine show
    use second
    print '(*(i0, 1x))', renamed, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10
    print '(*(i0, 1x))', c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10
end subroutine
END
readonly sharers='32 16 16 8 4 4 2 1 1 16 32'
for level in -O0 '-O3 -flto'; do
    read -ra flags <<<"$level"
    hlsfort "${flags[@]}" -g -fopenmp -fchecking first.f90 counting.f90 second.f90 main.f90
    expect_equal "$sharers"$'\n'"$sharers" \
        "$(hlsrun -n 32 --topology 'pack:2 numa:2 l3:2 l2:2 l1:2 core:1 pu:1' ./a.out)"
done
