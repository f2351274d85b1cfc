#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Parallel HDF5 writes the file that it writes under mpirun, byte for byte, and reads it back.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

read -ra flags < <(pkg-config --cflags --libs hdf5-openmpi)
mpicc.openmpi -O1 -I"$SOURCE" "$TESTS/debian-apps/hdf5.c" "${flags[@]}" -o program
openmpi_run -n 4 ./program theirs.h5
hlsrun -n 4 ./program ours.h5
cmp theirs.h5 ours.h5
