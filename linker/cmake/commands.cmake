# SPDX-License-Identifier: GPL-3.0-or-later
# The commands of the tree that holds this file.

# Links are resolved before going up, since /lib may be a link to /usr/lib.
get_filename_component(HLS_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(HLS_PREFIX "${HLS_PREFIX}/../../.." ABSOLUTE)
set(HLS_C_COMPILER "${HLS_PREFIX}/bin/hlscc")
set(HLS_CXX_COMPILER "${HLS_PREFIX}/bin/hlscxx")
set(HLS_Fortran_COMPILER "${HLS_PREFIX}/bin/hlsfort")
set(HLS_RUN_EXECUTABLE "${HLS_PREFIX}/bin/hlsrun")
