#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Letter case, continuation, CRLF, macros and both kinds of included file.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

mkdir headers
cat >headers/data.inc <<'END'
integer :: a
common /included/ a
!$HLS NODE(/INCLUDED/)
END
cat >headers/data.h <<'END'
integer, save :: b = 0, long_name = 0
	!$Hls node (NAME, & ! A comment.

! Another.
  !$hls   long_&
  !$hls&name)
END
cat >main.F90 <<'END'
#define NAME b
implicit none
include 'data.inc'
#include "data.h"
#if !_HLS
!$hls not compiled
#endif
!$hls single(a, NAME, long_name)
a = a + 1; b = b + 1; long_name = long_name + 1 !$hls a mere comment
!$hls end single
print '(3i1, a)', a, b, long_name, '&
    &!$hls text'
end
END
for ending in '' '\r'; do
    sed -i "s/\$/$ending/" main.F90 headers/*
    hlsfort -Iheaders main.F90
    expect_equal $'111!$hls text\n111!$hls text' "$(hlsrun -n 2 ./a.out)"
done
hlsfort -Iheaders -E main.F90 >preprocessed.f90
hlsfort -Iheaders preprocessed.f90
expect_equal $'111!$hls text\n111!$hls text' "$(hlsrun -n 2 ./a.out)"

echo "!\$hls wrong" | tee -a headers/data.inc >>headers/data.h
expect_error '^(headers/)?data.inc:4:' hlsfort -Iheaders main.F90
expect_match '^headers/data.h:7:' err
