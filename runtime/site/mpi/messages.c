// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls with buffers, other than the collectives of a communicator's members.
#include "runtime/site/mpi/pieces.h"
#include "runtime/site/mpi/windows.h"

#define WITH_VIEWS(Name, parameters, arguments, condition, changes) \
    INTERCEPT_UNLESS(Name, parameters, arguments, !(condition)) {   \
        __attribute__((unused)) const char *call = "MPI_" #Name;    \
        changes;                                                    \
        return real_##Name arguments;                               \
    }

#define READ(input, count, type) input = view_to_read(input, count, type)
#define WRITE(output, count, type) output = view_to_write(output, count, type, call)

// These three name their buffers alike.
#define READER(Name, parameters, arguments) \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(input), READ(input, count, type))
#define WRITER(Name, parameters, arguments, written)               \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(output), \
               WRITE(output, written, output_type))
#define READER_AND_WRITER(Name, parameters, arguments, written)                            \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(input) || may_be_shared(output), \
               READ(input, count, type);                                                   \
               WRITE(output, written, output_type))

#define INPUT const void *input, COUNT count, MPI_Datatype type
#define OUTPUT void *output, COUNT output_count, MPI_Datatype output_type
#define THE_INPUT input, count, type
#define THE_OUTPUT output, output_count, output_type
#define FROM(source) (source == MPI_PROC_NULL ? 0 : output_count)

#define SEND(Name) \
    READER(Name, (INPUT, int target, int tag, MPI_Comm comm), (THE_INPUT, target, tag, comm))
#define SEND_LATER(Name)                                                            \
    READER(Name, (INPUT, int target, int tag, MPI_Comm comm, MPI_Request *request), \
           (THE_INPUT, target, tag, comm, request))
SEND(Send)
SEND(Bsend)
SEND(Rsend)
SEND(Ssend)
SEND_LATER(Isend)
SEND_LATER(Ibsend)
SEND_LATER(Irsend)
SEND_LATER(Issend)
SEND_LATER(Send_init)
SEND_LATER(Bsend_init)
SEND_LATER(Rsend_init)
SEND_LATER(Ssend_init)

#define RECEIVE(Name, Result)                                                  \
    WRITER(Name, (OUTPUT, int source, int tag, MPI_Comm comm, Result *result), \
           (THE_OUTPUT, source, tag, comm, result), FROM(source))
RECEIVE(Recv, MPI_Status)
RECEIVE(Irecv, MPI_Request)
RECEIVE(Recv_init, MPI_Request)

#define RECEIVE_MATCHED(Name, Result)                                                             \
    WRITER(Name, (OUTPUT, MPI_Message * message, Result * result), (THE_OUTPUT, message, result), \
           output_count)
RECEIVE_MATCHED(Mrecv, MPI_Status)
RECEIVE_MATCHED(Imrecv, MPI_Request)

#define SWAP(Name, Result)                                                                        \
    READER_AND_WRITER(Name,                                                                       \
                      (INPUT, int target, int tag, OUTPUT, int source, int source_tag,            \
                       MPI_Comm comm, Result *result),                                            \
                      (THE_INPUT, target, tag, THE_OUTPUT, source, source_tag, comm, result),     \
                      FROM(source))                                                               \
    WRITER(                                                                                       \
        Name##_replace,                                                                           \
        (OUTPUT, int target, int tag, int source, int source_tag, MPI_Comm comm, Result *result), \
        (THE_OUTPUT, target, tag, source, source_tag, comm, result), FROM(source))
SWAP(Sendrecv, MPI_Status)
SWAP(Isendrecv, MPI_Request)

WRITER(Unpack, (const void *input, COUNT size, COUNT *position, OUTPUT, MPI_Comm comm),
       (input, size, position, THE_OUTPUT, comm), output_count)
WRITER(Reduce_local, (const void *input, OUTPUT, MPI_Op op), (input, THE_OUTPUT, op), output_count)

#define TARGET int target, MPI_Aint place, COUNT target_count, MPI_Datatype target_type
#define THE_TARGET target, place, target_count, target_type
#define CHANGER(Name, parameters, arguments, buffer, change, changes_target)                     \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(buffer) || has_shared_windows, change; \
               if (changes_target) announce_remote_write(window, THE_TARGET, call))
#define ONE_SIDED(Put, Get, Accumulate, Get_accumulate, last, the_last)                        \
    CHANGER(Put, (INPUT, TARGET, LIST last), (THE_INPUT, THE_TARGET, LIST the_last), input,    \
            READ(input, count, type), true)                                                    \
    WRITER(Get, (OUTPUT, TARGET, LIST last), (THE_OUTPUT, THE_TARGET, LIST the_last),          \
           FROM(target))                                                                       \
    CHANGER(Accumulate, (INPUT, TARGET, MPI_Op op, LIST last),                                 \
            (THE_INPUT, THE_TARGET, op, LIST the_last), input, READ(input, count, type), true) \
    CHANGER(Get_accumulate, (INPUT, OUTPUT, TARGET, MPI_Op op, LIST last),                     \
            (THE_INPUT, THE_OUTPUT, THE_TARGET, op, LIST the_last), output,                    \
            WRITE(output, FROM(target), output_type), op != MPI_NO_OP)
ONE_SIDED(Put, Get, Accumulate, Get_accumulate, (MPI_Win window), (window))
ONE_SIDED(Rput, Rget, Raccumulate, Rget_accumulate, (MPI_Win window, MPI_Request *request),
          (window, request))

#define READ_FILE(Name, Result)                                                               \
    WRITER(File_##Name, (MPI_File file, OUTPUT, Result * result), (file, THE_OUTPUT, result), \
           output_count)
#define READ_FILE_AT(Name, Result)                                                  \
    WRITER(File_##Name, (MPI_File file, MPI_Offset place, OUTPUT, Result * result), \
           (file, place, THE_OUTPUT, result), output_count)
READ_FILE(read, MPI_Status)
READ_FILE(read_all, MPI_Status)
READ_FILE(read_ordered, MPI_Status)
READ_FILE(read_shared, MPI_Status)
READ_FILE(iread, MPI_Request)
READ_FILE(iread_all, MPI_Request)
READ_FILE(iread_shared, MPI_Request)
READ_FILE_AT(read_at, MPI_Status)
READ_FILE_AT(read_at_all, MPI_Status)
READ_FILE_AT(iread_at, MPI_Request)
READ_FILE_AT(iread_at_all, MPI_Request)
WRITER(File_read_all_begin, (MPI_File file, OUTPUT), (file, THE_OUTPUT), output_count)
WRITER(File_read_ordered_begin, (MPI_File file, OUTPUT), (file, THE_OUTPUT), output_count)
WRITER(File_read_at_all_begin, (MPI_File file, MPI_Offset place, OUTPUT), (file, place, THE_OUTPUT),
       output_count)

// A neighbourhood collective is a message for each edge. The checks hear of none.
#define NEIGHBOURS(Name, Iname, parameters, arguments)                                     \
    NEIGHBOUR_CALL(Name, (LIST parameters, MPI_Comm comm), (LIST arguments, comm))         \
    NEIGHBOUR_CALL(Iname, (LIST parameters, MPI_Comm comm, MPI_Request * request),         \
                   (LIST arguments, comm, request))                                        \
    NEIGHBOUR_CALL(Name##_init,                                                            \
                   (LIST parameters, MPI_Comm comm, MPI_Info info, MPI_Request * request), \
                   (LIST arguments, comm, info, request))
#define NEIGHBOUR_CALL(Name, parameters, arguments)                                        \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(input) || may_be_shared(output), \
               READ(input, 1, MPI_BYTE);                                                   \
               output = (void *)view_to_read(output, 1, MPI_BYTE))
#define BLOCKS(side, Place, Type) \
    const COUNT side##_counts[], const Place side##_places[], Type side##_types
#define THE_BLOCKS(side) side, side##_counts, side##_places, side##_types
NEIGHBOURS(Neighbor_allgather, Ineighbor_allgather, (INPUT, OUTPUT), (THE_INPUT, THE_OUTPUT))
NEIGHBOURS(Neighbor_alltoall, Ineighbor_alltoall, (INPUT, OUTPUT), (THE_INPUT, THE_OUTPUT))
NEIGHBOURS(Neighbor_allgatherv, Ineighbor_allgatherv,
           (INPUT, void *output, BLOCKS(output, DISPLACEMENT, MPI_Datatype)),
           (THE_INPUT, THE_BLOCKS(output)))
NEIGHBOURS(Neighbor_alltoallv, Ineighbor_alltoallv,
           (const void *input, BLOCKS(input, DISPLACEMENT, MPI_Datatype), void *output,
            BLOCKS(output, DISPLACEMENT, MPI_Datatype)),
           (THE_BLOCKS(input), THE_BLOCKS(output)))
NEIGHBOURS(Neighbor_alltoallw, Ineighbor_alltoallw,
           (const void *input, BLOCKS(input, MPI_Aint, const MPI_Datatype *), void *output,
            BLOCKS(output, MPI_Aint, const MPI_Datatype *)),
           (THE_BLOCKS(input), THE_BLOCKS(output)))

INTERCEPT(Win_create,
          (void *base, MPI_Aint size, DISPLACEMENT unit, MPI_Info info, MPI_Comm comm,
           MPI_Win *window),
          (base, size, unit, info, comm, window)) {
    struct party *party = show_window(comm, &base, size, unit);
    return keep_window(party, real_Win_create(base, size, unit, info, comm, window), window);
}

#ifndef LARGE_COUNTS

WRITER(Fetch_and_op,
       (const void *input, void *output, MPI_Datatype output_type, int target, MPI_Aint place,
        MPI_Op op, MPI_Win window),
       (input, output, output_type, target, place, op, window), 1)
WRITER(Compare_and_swap,
       (const void *input, const void *expected, void *output, MPI_Datatype output_type, int target,
        MPI_Aint place, MPI_Win window),
       (input, expected, output, output_type, target, place, window), 1)
WRITER(Precv_init,
       (void *output, int parts, MPI_Count count, MPI_Datatype output_type, int source, int tag,
        MPI_Comm comm, MPI_Info info, MPI_Request *request),
       (output, parts, count, output_type, source, tag, comm, info, request), parts *count)

#endif
