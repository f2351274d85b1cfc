// SPDX-License-Identifier: LGPL-3.0-or-later
// What the three kinds of topology have in common. Each extends `struct topology` within one
// block. Ranks keep their order, whatever `reorder` allows.
#pragma once

#include "mpi-shim/object/topology.h"

// A zeroed block of `bytes` that starts with a topology, with room for the neighbours' ranks.
void *topology_new(int kind, size_t bytes, int source_count, int destination_count);

// Splits `parent`, and gives `topology` to the result or releases it.
int topology_split(MPI_Comm parent, int color, struct topology *topology, MPI_Comm *comm);

int check_topology_kind(MPI_Comm comm, int kind);
int check_member(int rank, int size);

// An array may be NULL when it is empty.
int check_array_named(const int *array, int length, const char *name);
#define check_array(array, length) check_array_named(array, length, #array)

// Copies as many of `count` numbers as there is room for.
void copy_numbers(int *to, int room, const int *from, int count);
