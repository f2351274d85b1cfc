// SPDX-License-Identifier: LGPL-3.0-or-later
// The collectives that have buffers, each in its three forms.
#include "runtime/site/mpi/persistent.h"
#include "runtime/site/mpi/requests.h"

#define PLAN(interception, Name, text, arguments, description)                           \
    interception {                                                                       \
        struct call call = {text, LIST description, .comm = comm};                       \
        struct persistent *persistent = plan_persistent(&call, &INPUT_OF_CALL, &output); \
        return keep_persistent(persistent, real_##Name arguments, request);              \
    }

// Open MPI 4 has the persistent ones as an extension.
#ifdef FOR_MPICH
#define EXTENSION(...)
#else
#define EXTENSION(Name, parameters, arguments, description)                                        \
    PLAN(INTERCEPT_AS(MPIX_##Name, X##Name, parameters, arguments, false), X##Name, "MPIX_" #Name, \
         arguments, description)
#endif

#define PERSISTENT(Name, parameters, arguments, description)                                 \
    PLAN(INTERCEPT(Name, parameters, arguments), Name, "MPI_" #Name, arguments, description) \
    EXTENSION(Name, parameters, arguments, description)

// `conclusion` calls the MPI, with the buffers that the exchange has chosen.
#define FORM(Name, parameters, arguments, description, does_block, conclusion)                   \
    INTERCEPT_UNLESS(Name, parameters, arguments,                                                \
                     !may_be_shared(INPUT_OF_CALL) && !may_be_shared(output) &&                  \
                         pass_quickly(comm)) {                                                   \
        struct call call = {"MPI_" #Name, LIST description, .comm = comm, .blocks = does_block}; \
        struct exchange *exchange = begin_exchange(&call, &INPUT_OF_CALL, &output);              \
        return conclusion;                                                                       \
    }

// `description` begins a struct call, from its kind on. `later` is only needed by a reduction.
#define FORMS(Name, Iname, parameters, arguments, description, later)                              \
    FORM(Name, (LIST parameters, MPI_Comm comm), (LIST arguments, comm), description, true,        \
         finish_exchange(exchange,                                                                 \
                         needs_mpi(exchange) ? real_##Name(LIST arguments, comm) : MPI_SUCCESS))   \
    FORM(Iname, (LIST parameters, MPI_Comm comm, MPI_Request * request),                           \
         (LIST arguments, comm, request), description, false,                                      \
         is_ready_for_mpi(exchange)                                                                \
             ? defer_exchange(exchange, real_##Iname(LIST arguments, comm, request), request)      \
             : postpone_exchange(exchange, (struct launch){later, INPUT_OF_CALL, output}, request, \
                                 false))                                                           \
    PERSISTENT(Name##_init,                                                                        \
               (LIST parameters, MPI_Comm comm, MPI_Info info, MPI_Request * request),             \
               (LIST arguments, comm, info, request), description)

#define COLLECTIVE(...) FORMS(__VA_ARGS__, NULL)

#define REDUCTION(Name, Iname, parameters, arguments, description)                          \
    static launcher launch_##Iname;                                                         \
    FORMS(Name, Iname, parameters, arguments, (LIST description, .op = op), launch_##Iname) \
    static int launch_##Iname(const struct call *call, const void *input, void *output,     \
                              MPI_Request *request) {                                       \
        __attribute__((unused)) const COUNT count = (COUNT)call->count,                     \
                                            *counts = call->counts.items;                   \
        __attribute__((unused)) int root = call->root;                                      \
        MPI_Datatype type = call->type;                                                     \
        MPI_Op op = call->op;                                                               \
        return real_##Iname(LIST arguments, call->comm, request);                           \
    }

#define OUTPUT void *output, COUNT count, MPI_Datatype type
#define THE_OUTPUT output, count, type

// A broadcast has just one buffer, and a barrier none. Any private address stands in.
#define INPUT_OF_CALL ((const void *){""})
COLLECTIVE(Bcast, Ibcast, (OUTPUT, int root), (THE_OUTPUT, root),
           (BCAST, count, type, .root = root))
#ifndef LARGE_COUNTS
#define output ((void *){""})
PERSISTENT(Barrier_init, (MPI_Comm comm, MPI_Info info, MPI_Request *request),
           (comm, info, request), (BCAST))
#undef output
#endif
#undef INPUT_OF_CALL
#define INPUT_OF_CALL input

#define INPUT const void *input, COUNT input_count, MPI_Datatype input_type
#define THE_INPUT input, input_count, input_type
#define INPUTS(Type)                                                                  \
    const void *input, const COUNT input_counts[], const DISPLACEMENT input_places[], \
        Type input_type
#define THE_INPUTS input, input_counts, input_places, input_type
#define OUTPUTS(Type) void *output, const COUNT counts[], const DISPLACEMENT places[], Type type
#define THE_OUTPUTS output, counts, places, type
#define BLOCKS .counts = NUMBERS(counts), .places = NUMBERS(places)

COLLECTIVE(Gather, Igather, (INPUT, OUTPUT, int root), (THE_INPUT, THE_OUTPUT, root),
           (GATHER, count, type, .root = root))
COLLECTIVE(Gatherv, Igatherv, (INPUT, OUTPUTS(MPI_Datatype), int root),
           (THE_INPUT, THE_OUTPUTS, root), (GATHER, .type = type, BLOCKS, .root = root))
COLLECTIVE(Scatter, Iscatter, (INPUT, OUTPUT, int root), (THE_INPUT, THE_OUTPUT, root),
           (SCATTER, count, type, .root = root))
COLLECTIVE(Scatterv, Iscatterv, (INPUTS(MPI_Datatype), OUTPUT, int root),
           (THE_INPUTS, THE_OUTPUT, root), (SCATTER, count, type, .root = root))
COLLECTIVE(Allgather, Iallgather, (INPUT, OUTPUT), (THE_INPUT, THE_OUTPUT),
           (ALLGATHER, count, type))
COLLECTIVE(Allgatherv, Iallgatherv, (INPUT, OUTPUTS(MPI_Datatype)), (THE_INPUT, THE_OUTPUTS),
           (ALLGATHER, .type = type, BLOCKS))
COLLECTIVE(Alltoall, Ialltoall, (INPUT, OUTPUT), (THE_INPUT, THE_OUTPUT), (ALLTOALL, count, type))
COLLECTIVE(Alltoallv, Ialltoallv, (INPUTS(MPI_Datatype), OUTPUTS(MPI_Datatype)),
           (THE_INPUTS, THE_OUTPUTS), (ALLTOALL, .type = type, BLOCKS))
COLLECTIVE(Alltoallw, Ialltoallw, (INPUTS(const MPI_Datatype *), OUTPUTS(const MPI_Datatype *)),
           (THE_INPUTS, THE_OUTPUTS), (ALLTOALL, BLOCKS, .types = type))

#define OPERANDS const void *input, OUTPUT, MPI_Op op
#define THE_OPERANDS input, THE_OUTPUT, op

REDUCTION(Reduce, Ireduce, (OPERANDS, int root), (THE_OPERANDS, root),
          (REDUCE, count, type, .root = root))
REDUCTION(Allreduce, Iallreduce, (OPERANDS), (THE_OPERANDS), (ALLREDUCE, count, type))
REDUCTION(Scan, Iscan, (OPERANDS), (THE_OPERANDS), (SCAN, count, type))
REDUCTION(Exscan, Iexscan, (OPERANDS), (THE_OPERANDS), (EXSCAN, count, type))
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block, (OPERANDS), (THE_OPERANDS),
          (REDUCE_SCATTER, count, type))
REDUCTION(Reduce_scatter, Ireduce_scatter,
          (const void *input, void *output, const COUNT counts[], MPI_Datatype type, MPI_Op op),
          (input, output, counts, type, op),
          (REDUCE_SCATTER, .type = type, .counts = NUMBERS(counts)))
