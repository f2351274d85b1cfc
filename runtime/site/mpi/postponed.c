// SPDX-License-Identifier: LGPL-3.0-or-later
// What calls without buffers do while a reduction is postponed. See requests.h.
#include "runtime/site/mpi/requests.h"

#define POLLING(Name, parameters, arguments)                          \
    INTERCEPT_UNLESS(Name, parameters, arguments, !postponed_count) { \
        advance_exchanges();                                          \
        return real_##Name arguments;                                 \
    }

#define PROBE(Name, Iname, Results, results)                                                \
    POLLING(Iname, (int source, int tag, MPI_Comm comm, int *is_found, LIST Results),       \
            (source, tag, comm, is_found, LIST results))                                    \
    INTERCEPT_UNLESS(Name, (int source, int tag, MPI_Comm comm, LIST Results),              \
                     (source, tag, comm, LIST results), !postponed_count) {                 \
        for (unsigned polls = 0; postponed_count; wait_in_call(&polls)) {                   \
            int is_found, error = real_##Iname(source, tag, comm, &is_found, LIST results); \
            if (error || is_found)                                                          \
                return error;                                                               \
        }                                                                                   \
        return real_##Name(source, tag, comm, LIST results);                                \
    }

PROBE(Probe, Iprobe, (MPI_Status * status), (status))
PROBE(Mprobe, Improbe, (MPI_Message * message, MPI_Status *status), (message, status))
POLLING(Win_test, (MPI_Win window, int *is_done), (window, is_done))

// The reduction has yet to take hold of its objects.
AFTER_LAUNCHES(Type_free, (MPI_Datatype * type), (type))
AFTER_LAUNCHES(Op_free, (MPI_Op * op), (op))
AFTER_LAUNCHES(Comm_free, (MPI_Comm * comm), (comm))
AFTER_LAUNCHES(Comm_disconnect, (MPI_Comm * comm), (comm))

// The MPI must get the collectives of a communicator in their order.
AFTER_LAUNCHES(Comm_set_info, (MPI_Comm comm, MPI_Info info), (comm, info))
AFTER_LAUNCHES(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *result),
               (comm, info, result))
AFTER_LAUNCHES(Comm_idup, (MPI_Comm comm, MPI_Comm *result, MPI_Request *request),
               (comm, result, request))
AFTER_LAUNCHES(Comm_idup_with_info,
               (MPI_Comm comm, MPI_Info info, MPI_Comm *result, MPI_Request *request),
               (comm, info, result, request))

// These may wait for a rank that waits for the reduction.
AFTER_LAUNCHES(Win_start, (MPI_Group group, int promises, MPI_Win window),
               (group, promises, window))
AFTER_LAUNCHES(Win_complete, (MPI_Win window), (window))
AFTER_LAUNCHES(Win_wait, (MPI_Win window), (window))
AFTER_LAUNCHES(Win_free, (MPI_Win * window), (window))
