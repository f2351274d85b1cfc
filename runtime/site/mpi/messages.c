// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls with buffers, other than the collectives of a communicator's members.
#include "runtime/site/mpi/files.h"
#include "runtime/site/mpi/requests.h"
#include "runtime/site/mpi/windows.h"

#include <sys/param.h>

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

#define SEND_LATER(Name)                                                            \
    READER(Name, (INPUT, int target, int tag, MPI_Comm comm, MPI_Request *request), \
           (THE_INPUT, target, tag, comm, request))
SEND_LATER(Isend)
SEND_LATER(Ibsend)
SEND_LATER(Irsend)
SEND_LATER(Issend)
SEND_LATER(Send_init)
SEND_LATER(Bsend_init)
SEND_LATER(Rsend_init)
SEND_LATER(Ssend_init)

#define RECEIVE_LATER(Name)                                                          \
    WRITER(Name, (OUTPUT, int source, int tag, MPI_Comm comm, MPI_Request *request), \
           (THE_OUTPUT, source, tag, comm, request), FROM(source))
RECEIVE_LATER(Irecv)
RECEIVE_LATER(Recv_init)

// While a reduction is postponed, those that block are made of a start and our wait, which polls.
#define SEND(Name, Iname)                                                     \
    INTERCEPT_UNLESS(Name, (INPUT, int target, int tag, MPI_Comm comm),       \
                     (THE_INPUT, target, tag, comm), !may_be_shared(input)) { \
        READ(input, count, type);                                             \
        if (!postponed_count)                                                 \
            return real_##Name(THE_INPUT, target, tag, comm);                 \
        MPI_Request request;                                                  \
        int error = real_##Iname(THE_INPUT, target, tag, comm, &request);     \
        return error ?: PMPI_Wait(&request, MPI_STATUS_IGNORE);               \
    }
SEND(Send, Isend)
SEND(Bsend, Ibsend)
SEND(Rsend, Irsend)
SEND(Ssend, Issend)

INTERCEPT_UNLESS(Recv, (OUTPUT, int source, int tag, MPI_Comm comm, MPI_Status *status),
                 (THE_OUTPUT, source, tag, comm, status), !may_be_shared(output)) {
    output = view_to_write(output, FROM(source), output_type, "MPI_Recv");
    if (!postponed_count || source == MPI_PROC_NULL) // MPICH's wait gives that another status.
        return real_Recv(THE_OUTPUT, source, tag, comm, status);
    MPI_Request request;
    return real_Irecv(THE_OUTPUT, source, tag, comm, &request) ?: PMPI_Wait(&request, status);
}

#define SWAPPED INPUT, int target, int tag, OUTPUT, int source, int source_tag, MPI_Comm comm
#define THE_SWAPPED THE_INPUT, target, tag, THE_OUTPUT, source, source_tag, comm
#define REPLACED OUTPUT, int target, int tag, int source, int source_tag, MPI_Comm comm
#define THE_REPLACED THE_OUTPUT, target, tag, source, source_tag, comm

INTERCEPT_UNLESS(Sendrecv, (SWAPPED, MPI_Status *status), (THE_SWAPPED, status),
                 !may_be_shared(input) && !may_be_shared(output)) {
    READ(input, count, type);
    output = view_to_write(output, FROM(source), output_type, "MPI_Sendrecv");
    if (!postponed_count)
        return real_Sendrecv(THE_SWAPPED, status);
    MPI_Request sent;
    int error = real_Isend(THE_INPUT, target, tag, comm, &sent);
    if (error)
        return error;
    error = intercept_Recv(THE_OUTPUT, source, source_tag, comm, status);
    return PMPI_Wait(&sent, MPI_STATUS_IGNORE) ?: error;
}

WITH_VIEWS(Sendrecv_replace, (REPLACED, MPI_Status *status), (THE_REPLACED, status),
           may_be_shared(output), await_launches(NULL);
           WRITE(output, FROM(source), output_type))
READER_AND_WRITER(Isendrecv, (SWAPPED, MPI_Request *request), (THE_SWAPPED, request), FROM(source))
WRITER(Isendrecv_replace, (REPLACED, MPI_Request *request), (THE_REPLACED, request), FROM(source))

#define RECEIVE_MATCHED(Name, Result)                                                             \
    WRITER(Name, (OUTPUT, MPI_Message * message, Result * result), (THE_OUTPUT, message, result), \
           output_count)
RECEIVE_MATCHED(Mrecv, MPI_Status)
RECEIVE_MATCHED(Imrecv, MPI_Request)

// Announces what a call packs at `position`, if that fits.
static void *view_to_pack(void *output, MPI_Count room, MPI_Count position, MPI_Count count,
                          MPI_Datatype type, const char *call) {
    MPI_Count size = 0;
    if (!hls_range_holds(hls_segment.data, output) || measure(NULL, count, type).span == 0)
        return output;
    PMPI_Type_size_x(type, &size);
    char *start = (char *)output + position;
    return (char *)view_to_write(start, MIN(count * size, room - position), MPI_BYTE, call) -
           position;
}

#define PACKER(Name, parameters, arguments)                                    \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(output) && position, \
               output = view_to_pack(output, room, *position, count, type, call))
PACKER(Pack, (INPUT, void *output, COUNT room, COUNT *position, MPI_Comm comm),
       (THE_INPUT, output, room, position, comm))
PACKER(Pack_external, (const char *format, INPUT, void *output, SIZE room, SIZE *position),
       (format, THE_INPUT, output, room, position))
WRITER(Unpack_external, (const char *format, const void *input, SIZE size, SIZE *position, OUTPUT),
       (format, input, size, position, THE_OUTPUT), output_count)
WRITER(Unpack, (const void *input, COUNT size, COUNT *position, OUTPUT, MPI_Comm comm),
       (input, size, position, THE_OUTPUT, comm), output_count)
WRITER(Reduce_local, (const void *input, OUTPUT, MPI_Op op), (input, THE_OUTPUT, op), output_count)

#define TARGET int target, MPI_Aint place, COUNT target_count, MPI_Datatype target_type
#define THE_TARGET target, place, target_count, target_type
#define CHANGER(Name, parameters, arguments, buffer, change, changes_target)                      \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(buffer) || may_be_shared_target(place), \
               change;                                                                            \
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
READ_FILE(read_shared, MPI_Status)
READ_FILE(iread, MPI_Request)
READ_FILE(iread_all, MPI_Request)
READ_FILE(iread_shared, MPI_Request)
READ_FILE_AT(read_at, MPI_Status)
READ_FILE_AT(iread_at, MPI_Request)
READ_FILE_AT(iread_at_all, MPI_Request)

#define FILE_COLLECTIVE(Read, Write, Place, place, Last, last)                             \
    WITH_VIEWS(Read, (MPI_File file, LIST Place OUTPUT LIST Last),                         \
               (file, LIST place THE_OUTPUT LIST last), true, enter_file_collective(file); \
               if (may_be_shared(output)) WRITE(output, output_count, output_type))        \
    ON_FILE(Write, (MPI_File file, LIST Place INPUT LIST Last),                            \
            (file, LIST place THE_INPUT LIST last))
#define FILE_COLLECTIVES(how, Place, place)                                                   \
    FILE_COLLECTIVE(File_read_##how, File_write_##how, Place, place, (, MPI_Status * status), \
                    (, status))                                                               \
    FILE_COLLECTIVE(File_read_##how##_begin, File_write_##how##_begin, Place, place, (), ())
FILE_COLLECTIVES(all, (), ())
FILE_COLLECTIVES(ordered, (), ())
FILE_COLLECTIVES(at_all, (MPI_Offset place, ), (place, ))

#define ALLOCATE_WINDOW(Name)                                                                   \
    AFTER_LAUNCHES(Name,                                                                        \
                   (MPI_Aint size, DISPLACEMENT unit, MPI_Info info, MPI_Comm comm, void *base, \
                    MPI_Win *window),                                                           \
                   (size, unit, info, comm, base, window))
ALLOCATE_WINDOW(Win_allocate)
ALLOCATE_WINDOW(Win_allocate_shared)

INTERCEPT(Win_create,
          (void *base, MPI_Aint size, DISPLACEMENT unit, MPI_Info info, MPI_Comm comm,
           MPI_Win *window),
          (base, size, unit, info, comm, window)) {
    struct party *party = show_window(comm, &base, size, unit);
    return keep_window(party, real_Win_create(base, size, unit, info, comm, window), window);
}

#ifndef LARGE_COUNTS

#define ATOMIC(Name, parameters, arguments, changes_target)                                       \
    WITH_VIEWS(Name, parameters, arguments, may_be_shared(output) || may_be_shared_target(place), \
               WRITE(output, target != MPI_PROC_NULL, type);                                      \
               if (changes_target) announce_remote_write(window, target, place, 1, type, call))
ATOMIC(Fetch_and_op,
       (const void *input, void *output, MPI_Datatype type, int target, MPI_Aint place, MPI_Op op,
        MPI_Win window),
       (input, output, type, target, place, op, window), op != MPI_NO_OP)
ATOMIC(Compare_and_swap,
       (const void *input, const void *expected, void *output, MPI_Datatype type, int target,
        MPI_Aint place, MPI_Win window),
       (input, expected, output, type, target, place, window), true)
WRITER(Precv_init,
       (void *output, int parts, MPI_Count count, MPI_Datatype output_type, int source, int tag,
        MPI_Comm comm, MPI_Info info, MPI_Request *request),
       (output, parts, count, output_type, source, tag, comm, info, request), parts *count)

#endif
