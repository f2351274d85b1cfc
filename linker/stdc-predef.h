/* SPDX-License-Identifier: 0BSD
 * GCC reads a header of this name before each C or C++ file. This one's folder is among the flags
 * that the wrappers print, so it notices a build that takes their folders but drops the plugin, as
 * many CMake projects do. A #warning would stop a file that has no pragmas under -Werror. */
#pragma once
#pragma GCC system_header
#include_next <stdc-predef.h>

#if !defined _HLS && !defined __ASSEMBLER__
#pragma message "the HLS plugin is not loaded, so no '#pragma hls' has any effect; in CMake, \
link to MPI::MPI_<LANG> or HLS::HLS, or compile with hlscc, hlscxx and hlsfort"
#endif
