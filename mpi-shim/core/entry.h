// SPDX-License-Identifier: LGPL-3.0-or-later
// The edge between programs and the shim. A source gives only the body of an MPI function:
//
//     DEFINE_CALL(Comm_rank, comm, rank) {
//         return give(rank, comm->rank);
//     }
//
// Its row in bindings/functions.txt, `Comm_rank comm out:int`, gives the types and all the rest:
//
//     int PMPI_Comm_rank(MPI_Comm comm, int *rank) {
//         ENTER_MPI();
//         return comm_result(comm, check_comm(comm) ?: check_given(rank) ?: BODY(comm, rank));
//     }
//
// The rows that share the body get their entry points at the same place. Among them are the
// non-blocking twins, so a body's `request` is NULL in a call that blocks.
#pragma once

#include "entry-points.h"
#include "mpi-shim/core/call.h"
#include "mpi-shim/core/mpi-4.h"

// Each entry point has its own copy, so that sharing a body costs no instruction.
#define CALL_BODY static INLINED int

#define DEFINE_CALL(Name, ...) DEFINE_CALL_##Name(__VA_ARGS__)
