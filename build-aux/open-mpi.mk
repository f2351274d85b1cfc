# SPDX-License-Identifier: GPL-3.0-or-later
# The Open MPI whose headers HLS is built with, and which carries messages between nodes.

# By its own name, because `mpicc` may be MPICH's. Expanded late: `make deps` may yet install it.
OPENMPI_INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I ompi-c))
MPI_C_INCLUDES = $(strip $(shell pkg-config --cflags-only-I ompi-c))
# Debian keeps mpi.mod in a folder per module format, which its Cflags leave out.
MPI_MODULES = $(realpath $(shell pkg-config --variable=fortrandir ompi-fort)-mod-15/openmpi)
MPI_FORTRAN_INCLUDES = $(strip $(MPI_MODULES:%=-I%) $(shell pkg-config --cflags-only-I ompi-fort))
MPI_CXX_LIBRARY := -lmpi_cxx
