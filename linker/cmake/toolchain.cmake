# SPDX-License-Identifier: GPL-3.0-or-later
# Builds and tests an unchanged MPI project with HLS: cmake -DCMAKE_TOOLCHAIN_FILE=this-file

include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
set(CMAKE_C_COMPILER "${HLS_C_COMPILER}")
set(CMAKE_CXX_COMPILER "${HLS_CXX_COMPILER}")
set(CMAKE_Fortran_COMPILER "${HLS_Fortran_COMPILER}")
set(MPIEXEC_EXECUTABLE "${HLS_RUN_EXECUTABLE}" CACHE FILEPATH "Starts MPI programs")
