# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.18)
project(answer ${LANGUAGES})
find_package(MPI 3.1 REQUIRED)

add_executable(in_c main.c)
target_link_libraries(in_c MPI::MPI_C)

if(CXX IN_LIST LANGUAGES)
    add_executable(in_cxx main.cc)
    target_link_libraries(in_cxx MPI::MPI_CXX)
endif()

if(Fortran IN_LIST LANGUAGES)
    add_executable(in_fortran main.f90)
    target_link_libraries(in_fortran MPI::MPI_Fortran)
endif()
