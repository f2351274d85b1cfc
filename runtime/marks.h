// SPDX-License-Identifier: 0BSD
// Strings in a program's .comment section, which tell how it was built.
#pragma once

#define HLS_LINK_MARK "HLS: linked"
#define HLS_C_FAMILY_MARK "HLS: compiled C or C++"
#define HLS_FORTRAN_MARK "HLS: compiled Fortran"
